"""How evidence gets from the forge to the verdicts."""

import pytest
from msgspec.structs import replace

from docsbot.bot.results import Handover, TooManyResultsError, runs_in
from docsbot.bot.state import StoredResults
from docsbot.evidence.codec import pack_results
from docsbot.evidence.inputs import Result
from docsbot.forges.transport import TemporaryError
from tests.helpers.claims import run_of
from tests.helpers.junit import case, junit
from tests.standins.project import ALL_VERSIONS, assert_settled, start, update

WORKFLOW = "docsbot-probe.yml"
PASSING = {"results.xml": junit(case("torch.var"), version="2.12.0", hardware="A2")}
FAILING = {"results.xml": junit(case("torch.var", "failed"), version="2.12.0", hardware="A2")}
TEST = {"test/test_var.py": "import torch\n\n\ndef test_var():\n    assert torch.var(torch.ones(2)) == 0\n"}


def verdict(pull, **options):
    (claim,) = update(pull, **options).report.claims
    return claim.verdict


def hand_over(pull, outcome, hardware="A2"):
    return verdict(pull, handover=Handover(pull.head, (run_of(case("torch.var", outcome), hardware=hardware),)))


@pytest.fixture
def pull(forge):
    start(forge)
    return forge.open_pull(ALL_VERSIONS)


@pytest.fixture
def probed(github):
    start(github, f"evidence:\n  workflow: {WORKFLOW}\n")
    return github.open_pull(ALL_VERSIONS)


def test_handed_over_results_are_remembered_for_that_head_only(pull):
    assert hand_over(pull, "passed") == "passed"
    assert hand_over(pull, "passed") == "passed"
    assert len(pull.comments) == 2
    pull.comments.remove(pull.summary)
    assert verdict(pull) == "passed"
    pull.push({"src/main.py": "changed = True\n"})
    assert (verdict(pull), pull.status) == ("unverified", "failure")


def test_a_rerun_replaces_its_own_results_and_no_others(pull):
    assert hand_over(pull, "failed", "A2") == "failed"
    assert '"failing":["torch.var"]' in pull.summary.body
    assert hand_over(pull, "passed", "A3") == "failed"
    assert hand_over(pull, "passed", "A2") == "passed"
    assert hand_over(pull, "failed", "A2") == "failed"
    assert_settled(pull)


def shard(pull, *outcomes, file="results.xml"):
    """Hands over one file, with a result for each `test:outcome`."""
    cases = (case("torch.var", outcome, name) for name, outcome in (each.split(":") for each in outcomes))
    return verdict(pull, handover=Handover(pull.head, (replace(run_of(*cases), name=file),)))


def test_a_handed_over_failure_stands_until_the_same_test_passes(pull):
    assert shard(pull, "a:failed", "b:failed") == "failed"
    assert shard(pull, "c:passed") == "failed"
    assert shard(pull, "a:skipped", "b:skipped") == "failed"
    assert shard(pull, "c:passed", "a:passed", file="retry.xml") == "failed"
    assert shard(pull, "c:passed", "b:passed", file="another.xml") == "passed"
    assert_settled(pull)


def test_a_crash_of_a_whole_file_ends_when_a_test_in_it_runs(pull):
    def named(*cases):
        return verdict(pull, handover=Handover(pull.head, (run_of(*(case("torch.var", *each) for each in cases)),)))

    assert named(("failed", "a.py")) == "failed"
    assert named(("passed", "b.py::test_1"), ("skipped", "a.py::test_all[x]")) == "failed"
    assert named(("passed", "b.py::test_1"), ("passed", "a.py::test_all[x]")) == "passed"


def test_a_failure_in_several_dtypes_ends_when_the_test_has_passed_in_each(pull):
    def ran(outcome, **values):
        return verdict(pull, handover=Handover(pull.head, (run_of(case("torch.var", outcome, **values)),)))

    assert ran("failed", dtype=["fp16", "fp32"]) == "failed"
    assert ran("passed", dtype="fp16") == "failed"
    assert ran("passed", call=["torch.var|fp16|", "torch.var|fp32|", "torch.abs|fp16|"]) == "passed"


@pytest.mark.parametrize(
    ("before", "after", "left"),
    [("torch 2.9, converter v1", "torch 2.9, converter v2", ["passed"]), ("2.7.1", "2.12.0", ["failed", "passed"])],
)
def test_a_pass_with_a_mended_converter_ends_a_failure_but_one_on_another_release_does_not(before, after, left):
    stored = [
        StoredResults("head", {"a.xml": pack_results([Result("torch.var", outcome, "test", version=version)])})
        for outcome, version in (("failed", before), ("passed", after))
    ]
    assert [result.outcome for run in runs_in(stored) for result in run.results] == left


def test_a_test_that_passes_and_fails_in_one_handover_has_failed(pull):
    assert shard(pull, "c:passed", "a:passed", "a:failed") == "failed"
    assert shard(pull, "c:passed", "a:passed", "a:failed") == "failed"
    assert len(pull.comments) == 2


def test_only_results_for_the_claims_are_remembered(pull):
    others = [case(f"torch.f{hash((n, 0.1))}", name=f"test_{hash((n, 0.2))}") for n in range(4000)]
    alike = [case("torch.var", name=f"test_{hash((n, 0.3))}") for n in range(4000)]
    assert verdict(pull, handover=Handover(pull.head, (run_of(*others, *alike),))) == "passed"
    assert len(pull.comments[0].body) < 1000


@pytest.mark.parametrize(
    "later",
    [None, {}, {"results.xml": junit(case("torch.var", name="test_other"), version="2.12.0", hardware="A2")}],
    ids=["still running", "no upload", "another test"],
)
def test_a_workflows_failure_stands_until_the_same_test_passes(github, probed, later):
    probed.describe("test/test_var.py::test_var PASSED")
    run = github.run_workflow(probed, WORKFLOW, FAILING)
    assert verdict(probed) == "failed"
    github.uploads[run["id"]]["expired"] = True
    assert (verdict(probed), probed.status) == ("failed", "failure")
    github.run_workflow(probed, WORKFLOW, later)
    assert (verdict(probed), probed.status) == ("failed", "failure")
    assert_settled(probed)
    github.run_workflow(probed, WORKFLOW, PASSING)
    assert (verdict(probed), len(probed.comments)) == ("passed", 1)


@pytest.mark.parametrize("cure", ["push", "handover"])
def test_a_remembered_failure_ends_with_its_head_or_a_handed_over_pass(github, probed, cure):
    run = github.run_workflow(probed, WORKFLOW, FAILING)
    assert verdict(probed) == "failed"
    github.uploads[run["id"]]["expired"] = True
    if cure == "push":
        probed.push({"src/main.py": "changed = True\n"})
    else:
        assert hand_over(probed, "passed") == "passed"
    assert verdict(probed) == ("unverified" if cure == "push" else "passed")


def test_thousands_of_failures_leave_room_for_the_summary(github, probed):
    cases = [case("torch.var", "failed", f"test_{hash((n, 0.1))}") for n in range(5000)]
    run = github.run_workflow(probed, WORKFLOW, {"results.xml": junit(*cases, version="2.12.0", hardware="A2")})
    assert verdict(probed) == "failed"
    assert len(probed.summary.body) < 10_000
    github.uploads[run["id"]]["expired"] = True
    assert verdict(probed) == "failed"


@pytest.mark.parametrize(
    ("other", "with_a_pass"),
    [
        (b'<!DOCTYPE coverage SYSTEM "c.dtd"><coverage/>', "passed"),
        (b"", "passed"),
        (b"<testsuite><test", "unverified"),
    ],
    ids=["coverage", "empty", "cut short"],
)
def test_other_files_in_an_artifact_hide_no_failure(github, probed, other, with_a_pass):
    github.run_workflow(probed, WORKFLOW, {"other.xml": other} | PASSING)
    assert verdict(probed) == with_a_pass
    github.run_workflow(probed, WORKFLOW, {"other.xml": other} | FAILING)
    assert verdict(probed) == "failed"


def test_too_many_results_are_refused_without_marking_the_pull_request(pull):
    cases = [case("torch.var", name=f"test_{hash((n, 0.1))}_{hash((n, 0.2))}", dtype=f"d{n}") for n in range(4000)]
    with pytest.raises(TooManyResultsError):
        update(pull, handover=Handover(pull.head, (run_of(*cases),)))
    assert pull.forge.writes == []


def test_a_run_is_pending_and_then_counts(github, probed):
    run = github.run_workflow(probed, WORKFLOW)
    assert (verdict(probed), probed.status) == ("pending", "pending")
    assert run["html_url"] in probed.summary.body
    run = github.run_workflow(probed, WORKFLOW, PASSING)
    assert (verdict(probed), probed.status) == ("passed", "success")
    assert run["html_url"] in probed.summary.body


@pytest.mark.parametrize(
    "difference",
    [
        {"head_sha": "0" * 40},
        {"path": ".github/workflows/other.yml"},
        {"event": "issue_comment"},
        {"head_repository": {"full_name": "someone/docs"}},
        {"artifact": "coverage"},
    ],
    ids=lambda difference: next(iter(difference)),
)
def test_other_runs_and_artifacts_do_not_count(github, probed, difference):
    github.run_workflow(probed, WORKFLOW, PASSING, **difference)
    assert (verdict(probed), probed.status) == ("unverified", "failure")


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ({"expired": True}, "left no results"),
        ({"content": b"not an archive"}, "could not be read"),
        ({"content": bytes(20_000_001)}, "larger than the limit"),
    ],
    ids=["expired", "damaged", "large"],
)
def test_results_that_cannot_be_read_are_named_and_never_pass(github, probed, damage, said):
    github.uploads[github.run_workflow(probed, WORKFLOW, PASSING)["id"]] |= damage
    assert verdict(probed) == "unverified"
    assert said in probed.summary.body


def test_a_run_that_waits_for_approval_says_so(github, probed):
    github.run_workflow(probed, WORKFLOW, {}, conclusion="action_required")
    assert verdict(probed) == "unverified"
    assert "waits for a maintainer to approve" in probed.summary.body


def test_a_change_to_the_workflow_cannot_vouch_for_itself(github, probed):
    probed.push({f".github/workflows/{WORKFLOW}": "name: mine\n"})
    github.run_workflow(probed, WORKFLOW, PASSING)
    assert verdict(probed) == "reported"


def test_a_test_in_a_linked_pull_request_is_shown_with_its_branch(forge, pull):
    forge.commit({"src/main.py": ""}, "v2.12.0")
    linked = forge.open_pull(TEST, base="v2.12.0")
    linked.close(merged=True)
    pull.describe(f"v2.12.0: {linked.url}, also #{linked.number}; see #77 and #{pull.number}")
    assert verdict(pull) == "linked"
    assert all(word in pull.summary.body for word in (linked.url, "v2.12.0", "merged"))
    assert sum(request.path.endswith("/files") for request in forge.requests) == 1


@pytest.mark.parametrize(("private", "expected"), [(False, "linked"), (True, "unverified")])
def test_a_link_to_another_repository_is_followed_unless_it_is_private(forge, pull, private, expected):
    forge.commit({"README.md": ""}, repository="project/tests")
    linked = forge.open_pull(TEST, repository="project/tests")
    forge.private = {"project/tests"} if private else set()
    pull.describe(linked.url)
    assert verdict(pull) == expected


def test_a_link_to_another_host_is_not_followed(github, gitcode):
    start(github)
    start(gitcode)
    github.open_pull(TEST)
    pull = github.open_pull(ALL_VERSIONS, description=gitcode.open_pull(TEST).url)
    assert (verdict(pull), gitcode.traffic) == ("unverified", [])


def test_an_outage_is_not_taken_for_missing_evidence(forge, pull):
    pull.describe(forge.open_pull(TEST).url)
    forge.fail("GET", "/files$", 502, times=99)
    with pytest.raises(TemporaryError):
        update(pull)
    assert pull.status == "error"
