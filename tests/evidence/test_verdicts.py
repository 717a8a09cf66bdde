import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsbot.evidence.inputs import Acceptance, ChangedTest, LinkedPullRequest
from tests.helpers.claims import SETTINGS, outcome, pages, review, run_of
from tests.helpers.junit import case
from tests.helpers.repos import Repo

VAR = "torch.var|是<br>暂不支持Ascend 950DT|支持bf16，fp16"
BOTH = ["bf16", "fp16"]
PASS = case("torch.var", dtype=BOTH)
TEST = "import torch\n\n\ndef test_spread():\n    assert torch.var(torch.ones(2).npu()) == 0\n"


@pytest.fixture(scope="module")
def claim(tmp_path_factory):
    """A change that adds VAR to two versions. Tests only read it."""
    repo = Repo(tmp_path_factory.mktemp("claim"))
    repo.propose(pages(), pages(VAR))
    return repo


@pytest.mark.parametrize(
    ("cases", "verdict"),
    [
        ([PASS], "passed"),
        ([case("torch.var", dtype="torch.bfloat16"), case("torch.var", dtype="Float16")], "passed"),
        ([case("torch.var", dtype=BOTH, version="2.7.1+cpu", hardware="Atlas A3 训练系列产品")], "passed"),
        ([PASS, case("torch.var", "failed", dtype="bool")], "passed"),
        ([PASS, case("torch.var", "failed", hardware="950DT")], "passed"),
        ([PASS, case("torch.var", "failed", version="2.13.0")], "passed"),
        ([PASS, case("torch.var", "failed", dtype="fp16", version="2.7.1", hardware="A3")], "failed"),
        ([PASS, case("torch.var", "failed")], "failed"),
        ([case("torch.var", dtype="bf16")], "unverified"),
        ([case("torch.var")], "unverified"),
        ([case("torch.var", "skipped", dtype=BOTH)], "unverified"),
        ([case("torch.var_mean", dtype=BOTH), case("torch.Tensor.var", dtype=BOTH)], "unverified"),
        ([case("torch.var", dtype=BOTH, hardware="cpu")], "unverified"),
        ([case("torch.var", dtype=BOTH, hardware="Ascend 950DT")], "unverified"),
        ([case("torch.var", dtype=BOTH, version="2.1.2")], "unverified"),
        ([case("torch.var", dtype=BOTH, version="2.12.1")], "unverified"),
        ([], "unverified"),
    ],
)
def test_which_results_count(claim, cases, verdict):
    assert outcome(review(claim, runs=(run_of(*cases),))) == (verdict, None if verdict == "passed" else "error")


@pytest.mark.parametrize("missing", ["version", "hardware"])
def test_a_result_that_does_not_say_where_it_ran_proves_nothing(claim, missing):
    assert outcome(review(claim, runs=(run_of(PASS, **{missing: []}),)))[0] == "unverified"


any_case = st.fixed_dictionaries(
    {
        "api": st.sampled_from(["torch.var", "torch.std"]),
        "outcome": st.sampled_from(["passed", "passed", "failed", "skipped"]),
        "dtype": st.sampled_from(BOTH),
        "version": st.sampled_from(["2.12.0", "2.7.1", "2.9.0"]),
        "hardware": st.sampled_from(["A2", "A3", "cpu"]),
    }
)


@given(st.lists(any_case, max_size=12))
def test_passed_takes_a_pass_in_each_dtype_and_no_failure(claim, cases):
    ours = [c for c in cases if c["api"] == "torch.var" and c["version"] != "2.9.0" and c["hardware"] != "cpu"]
    passed = {c["dtype"] for c in ours if c["outcome"] == "passed"} == set(BOTH)
    expected = "failed" if any(c["outcome"] == "failed" for c in ours) else "passed" if passed else "unverified"
    assert (
        outcome(review(claim, runs=(run_of(*(case(name=f"test_{n}", **c) for n, c in enumerate(cases))),)))[0]
        == expected
    )


def test_the_grid_marks_the_cells_that_no_test_ran_in(claim):
    (judged,) = review(claim, runs=(run_of(PASS),)).claims
    assert [cell.verdict for cell in judged.cells] == ["unverified", "unverified", "passed", "unverified"]
    assert [(proof.description, proof.url) for proof in judged.proofs] == [
        ("`test_it` passed (`bf16`, `fp16`, `2.12.0`, `A2`, `nightly`)", "https://ci.invalid/7")
    ]


def test_new_hardware_needs_a_pass_on_some_of_it(repo):
    repo.propose(pages(VAR), pages("torch.var|是|支持bf16，fp16，fp32"))
    added_dtype = run_of(case("torch.var", dtype="fp32"))
    (finding,) = review(repo, runs=(added_dtype,)).findings
    assert finding.message == "`torch.var`: no test of it passed on the newly claimed `Ascend 950DT`."
    new_hardware = run_of(case("torch.var", dtype="fp16"), hardware="950DT")
    assert outcome(review(repo, runs=(new_hardware,)))[0] == "unverified"
    assert outcome(review(repo, runs=(added_dtype, new_hardware)))[0] == "passed"


@pytest.mark.parametrize("result", ["passed", "failed"])
def test_a_result_in_a_dtype_that_is_ruled_out_counts_for_nothing(repo, result):
    repo.propose(pages(), pages("torch.var|是|不支持fp64"))
    assert outcome(review(repo, runs=(run_of(case("torch.var", result, dtype="torch.double")),)))[0] == "unverified"
    assert outcome(review(repo, runs=(run_of(case("torch.var", result, dtype="fp32")),)))[0] == result


def test_a_short_name_is_the_api_that_its_link_shows(repo):
    repo.propose(pages(), pages("[relu](https://a.invalid/nn.html#torch.nn.functional.relu)|是|-"))
    assert outcome(review(repo, runs=(run_of(case("torch.relu")),)))[0] == "unverified"
    assert outcome(review(repo, runs=(run_of(case("torch.nn.functional.relu")),)))[0] == "passed"


OWN = "versions: {dirs: [docs]}\n"
OWN += "support: {labels: {api: [Op], status: [Status]}, supported: [y], unsupported: [n], partial: [some]"


@pytest.mark.parametrize(
    ("hardware", "version", "ran_on", "verdict"),
    [
        ("", "2.1.3", "cpu", "passed"),
        ("", "2.0.0", "cpu", "unverified"),
        (", hardware: [{name: V100}]", "2.1", "V100", "passed"),
        (", hardware: [{name: V100}]", "2.1", "cpu", "unverified"),
    ],
)
def test_a_result_counts_for_the_column_of_its_version(repo, hardware, version, ran_on, verdict):
    head = "| Op | 2.0 | v2.1 |\n|-|-|-|\n"
    repo.propose({"docs/a.md": f"{head}| moo | n | n |\n"}, {"docs/a.md": f"{head}| moo | n | y |\n"})
    run = run_of(case("moo"), version=version, hardware=ran_on)
    assert outcome(review(repo, settings=f"{OWN}{hardware}}}", runs=(run,)))[0] == verdict


@pytest.mark.parametrize(("before", "after", "claims"), [("some", "y", 1), ("y", "some", 0)])
def test_full_support_is_a_claim_beyond_partial_support(repo, before, after, claims):
    repo.propose(*({"docs/a.md": f"| Op | Status |\n|-|-|\n| moo | {status} |\n"} for status in (before, after)))
    assert len(review(repo, settings=OWN + "}").claims) == claims


def test_a_project_with_no_tests_configured_is_not_asked_for_them(claim):
    settings = (
        "versions: {dirs: [docs/pytorch_*]}\nsupport: {labels: {api: [API名称], status: [是否支持]}, supported: [是]}"
    )
    reviewed = review(claim, settings=settings)
    assert ([(each.verdict, each.next_steps) for each in reviewed.claims], list(reviewed.findings)) == (
        [("unverified", ())],
        [],
    )
    assert outcome(review(claim, settings=settings, runs=(run_of(),))) == ("unverified", "error")
    assert outcome(review(claim, settings=settings + "\nevidence: {tests: [t/*]}")) == ("unverified", "warning")


def test_a_setting_requires_every_cell(claim):
    settings = SETTINGS + "evidence: {every_cell: true}"
    runs = [run_of(PASS, version=version, hardware=chip) for version in ("2.7.1", "2.12") for chip in ("A2", "A3")]
    short = review(claim, settings=settings, runs=tuple(runs[1:]))
    assert "1 of 4 have none, such as `2.7.1 Atlas A2 训练系列产品`" in short.findings[0].message
    assert outcome(review(claim, settings=settings, runs=tuple(runs))) == ("passed", None)


def test_the_finding_says_which_dtype_is_untested(claim):
    (finding,) = review(claim, runs=(run_of(case("torch.var", dtype="bf16")),)).findings
    assert finding.message == "`torch.var`: no test of it passed in `fp16`."


@pytest.mark.parametrize(
    ("settings", "severities"),
    [("", ["warning", "note", "note"]), ("evidence: {workflow: probe.yml}", ["error", "warning", "warning"])],
)
def test_severities_rise_once_there_is_a_source_of_results(claim, settings, severities):
    linked = LinkedPullRequest(
        reference="acme/torch#7", url="u", branch="v2.7.1", state="open", tests=(ChangedTest("test/a.py", TEST),)
    )
    sources = [{}, {"linked": (linked,)}, {"pasted": ("test/test_ops.py::test_var PASSED",)}]
    found = [outcome(review(claim, settings=SETTINGS + settings, **source)) for source in sources]
    assert found == list(zip(["unverified", "linked", "reported"], severities, strict=True))


@pytest.mark.parametrize("state", ["open", "merged", "closed"])
def test_a_linked_test_is_shown_with_its_branch_and_state(claim, state):
    tests = (ChangedTest("test/a.py", TEST), ChangedTest("test/b.py", "torch.std(x)"))
    linked = LinkedPullRequest(reference="acme/torch#7", url="u", branch="v2.7.1", state=state, tests=tests)
    ((proof,),) = [judged.proofs for judged in review(claim, linked=(linked,)).claims]
    assert (proof.description, proof.url) == (f"`test/a.py` in `acme/torch#7` (branch `v2.7.1`, {state}) tests it", "u")


def test_a_row_added_with_its_test_is_linked_and_not_red(repo):
    repo.propose(pages(), pages(VAR) | {"test/test_spread.py": TEST})
    assert outcome(review(repo)) == ("linked", "note")


def test_an_old_test_in_an_edited_file_is_not_this_changes_evidence(repo):
    edited = TEST + "\n\ndef test_other():\n    torch.std(x)\n"
    repo.propose(pages() | {"test/test_spread.py": TEST}, pages(VAR) | {"test/test_spread.py": edited})
    assert outcome(review(repo)) == ("unverified", "warning")


@pytest.mark.parametrize(
    ("description", "verdict"),
    [
        ("```\ndocsbot probe: A2, torch 2.12.0\npassed   torch.var  bf16, fp16\n1 passed\n```", "reported"),
        ("docsbot probe: A2\r\npassed   torch.var  bf16\r\nfailed   torch.var  fp16: no\r\n1 passed", "unverified"),
        ("```\ndocsbot probe: A2\npassed   torch.std\nskipped  torch.var: no samples\n1 passed\n```", "unverified"),
        ("【功能验证】\n$ python test/test_var.py\n...\nRan 3 tests in 1.2s\n\nOK\n", "reported"),
        ("test_var (__main__.TestOps) ... ok", "reported"),
        ("```text\nchecking torch.var on npu\n== 4 passed in 2s ==\n```", "reported"),
        ("Adds torch.var.\n```\ntest/test_std.py ....\n== 4 passed in 2s ==\n```", "unverified"),
        ("Adds torch.var. The tests are OK, all 4 of them.", "unverified"),
        ("```\na.py::test_var FAILED\na.py::test_std PASSED\n1 failed, 1 passed\n```", "unverified"),
        ("```\na.py::test_var SKIPPED\na.py::test_var_mean PASSED\n1 passed\n```", "unverified"),
        ("$ python test/test_var.py\nss\nRan 2 tests in 0.1s\n\nOK (skipped=2)\n", "unverified"),
        ("$ python test/test_var.py\n.s\nRan 2 tests in 0.1s\n\nOK (skipped=1)\n", "reported"),
        ("<!-- a.py::test_var PASSED -->", "unverified"),
    ],
)
def test_pasted_runs(claim, description, verdict):
    assert outcome(review(claim, description))[0] == verdict


@pytest.mark.parametrize(
    ("description", "says_so"),
    [
        ("## 【功能验证】\n已在 A2 上验证，不涉及接口变更。", True),
        ("本地自测均通过", True),
        ("- [x] Tested on A2. No code changes.", True),
        ("【功能验证】验证结果：符合预期", True),
        ("# 已验证的内容\n验证结果：\n<!-- 已测试 -->\n- [ ] 已自测\n是否已验证\n请确认已测试", False),
        ("尚未测试通过", False),
        ("This hasn't been tested. It should be verified on A3.", False),
        ("How was this tested?\n> Verified on A2", False),
    ],
)
def test_an_author_who_says_that_it_was_tested_is_asked_only_for_the_output(claim, description, says_so):
    reviewed = review(claim, description)
    assert outcome(reviewed) == ("unverified", "warning")
    assert ("says that it was tested" in reviewed.findings[0].message) == says_so


def test_a_run_that_is_still_going_is_pending(claim):
    assert outcome(review(claim, pending=True, results_expected=True)) == ("pending", "note")


@pytest.mark.parametrize("file", [".docsbot.yml", ".github/workflows/probe.yml", "ci/probe.sh"])
def test_a_change_to_the_run_itself_gets_reported_at_best(repo, file):
    repo.propose(pages(), pages(VAR) | {file: "# edited\n"})
    settings = SETTINGS + "evidence: {workflow: probe.yml, harness: [ci/*]}"
    reviewed = review(repo, settings=settings, runs=(run_of(PASS),))
    assert outcome(reviewed) == ("reported", "warning")
    assert f"edits `{file}`" in reviewed.findings[0].message
    assert "passed" not in {cell.verdict for cell in reviewed.claims[0].cells}
    assert outcome(review(repo, settings=settings, runs=(run_of(case("torch.var", "failed")),)))[0] == "failed"


def test_an_acceptance_outlives_a_sync_and_lapses_with_a_new_dtype(repo):
    repo.propose(pages(), pages(VAR, versions=["2-12-0"]))
    accepted = (
        Acceptance(api="torch.var", fingerprint=review(repo).claims[0].fingerprint, by="keeper", reason="seen"),
    )
    repo.commit(pages(VAR))
    reviewed = review(repo, acceptances=accepted, results_expected=True)
    assert outcome(reviewed) == ("waived", "note")
    assert reviewed.findings[0].message == "`torch.var`: accepted by `keeper`: `seen`."
    repo.commit(pages(VAR + "，fp32"))
    assert outcome(review(repo, acceptances=accepted))[0] == "unverified"


def test_text_from_results_stays_text(claim):
    (finding,) = review(claim, runs=(run_of(case("torch.var", "failed", name="@all `x`&#10;/lgtm")),)).findings
    assert "`` @all `x` /lgtm `` failed" in finding.message


def test_a_local_check_says_that_it_did_not_follow_links(claim):
    assert "does not read them" in review(claim, "Tests: acme/torch#7").notices[0]
    assert review(claim, "Tests: acme/torch#7", linked=()).notices == ()


def test_a_fingerprint_stored_by_an_earlier_release_still_fits(repo):
    repo.propose(pages(), pages(VAR))
    assert review(repo).claims[0].fingerprint == "fc315a5b1d5bf17c"
