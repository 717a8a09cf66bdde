"""Whole runs on both stand-ins."""

import json

import pytest

from docsbot.bot.results import Handover
from docsbot.evidence.inputs import Result, Run
from docsbot.forges.transport import TemporaryError
from docsbot.render.digest import digest_markdown, digest_text
from tests.bot.triage.days import CLOSING, STALE, actions, notices, triage, wait
from tests.bot.triage.pages import MAPPINGS
from tests.standins.project import (
    ALL_VERSIONS,
    GUIDE_SETTINGS,
    NEWEST,
    ONE_VERSION,
    PAGES,
    SETTINGS,
    command,
    page,
    start,
    update,
)


def prose(text):
    return dict.fromkeys(PAGES, page() + f"\n{text}\n")


def asked(forge, **more):
    """A sound pull request on which a maintainer has asked for something."""
    pull = forge.open_pull(prose(f"Note {len(forge.pulls)}."), **more)
    wait(forge, 1)
    pull.comment("Please say more.", by="maintainer")
    return pull


def stale(forge, settings=""):
    start(forge, settings)
    pull = asked(forge)
    assert actions(forge, after=14) == {1: ["remind"]}
    assert actions(forge, after=14)[1][0] == "label"
    assert STALE in pull.labels
    return pull


def test_by_default_nothing_is_ever_closed(forge):
    pull = stale(forge)
    assert actions(forge, after=1000) == {}
    assert (pull.state, len(notices(pull))) == ("open", 1)


@pytest.mark.parametrize(
    ("settings", "needs_opt_in", "writes"),
    [
        ("", False, True),
        ("", True, False),
        ("triage: {enabled: true}\n", True, True),
        ("triage: {enabled: true}\nbot: {trial: true}\n", False, False),
    ],
    ids=["asked for", "unasked", "opted in", "on trial"],
)
def test_it_writes_only_where_a_project_wants_it(forge, settings, needs_opt_in, writes):
    start(forge, settings)
    asked(forge)
    wait(forge, 14)
    digest = triage(forge, needs_opt_in=needs_opt_in)
    assert [action.result for action in digest.pulls[0].actions] == ["done" if writes else "planned"]
    assert (bool(forge.writes), digest.dry_run) == (writes, not writes)


def test_a_trial_on_the_target_branch_alone_holds_too(forge):
    forge.commit({".docsbot.yml": SETTINGS + "bot: {trial: true}\n"}, "release", onto=start(forge))
    asked(forge, base="release")
    assert (actions(forge, after=14), forge.writes) == ({1: ["remind"]}, [])


def push_an_old_commit(pull):
    today, pull.forge.now = pull.forge.now, pull.created_at
    pull.push(prose("More."))
    pull.forge.now = today


@pytest.mark.parametrize(
    "move",
    [lambda pull: pull.comment("Done."), lambda pull: pull.describe("Now with reasons."), push_an_old_commit],
    ids=["comment", "description", "push"],
)
def test_the_label_goes_at_the_authors_next_move(forge, move):
    pull = stale(forge, CLOSING)
    wait(forge, 1)
    move(pull)
    assert actions(forge, after=30) == {1: ["unlabel"]}
    assert actions(forge, after=30) == {}
    assert (pull.state, pull.labels) == ("open", [])


def test_the_ordinary_review_takes_the_label_off_only_after_such_a_move(forge):
    pull = stale(forge)
    update(pull)
    assert STALE in pull.labels
    wait(forge, 1)
    pull.push(prose("More."))
    update(pull)
    assert STALE not in pull.labels


def test_the_last_look_saves_a_pull_request_that_is_answered_during_the_run(forge):
    pull = stale(forge, CLOSING)
    reads = ("POST", "graphql", 2) if forge.name == "github" else ("GET", "/comments", 1)
    forge.fail(*reads[:2], skip=reads[2], before=lambda: pull.comment("Back now."))
    assert actions(forge, after=7) == {1: ["unlabel"]}
    assert pull.state == "open"


def test_a_reopened_pull_request_is_not_closed_again(forge):
    pull = stale(forge, CLOSING)
    assert actions(forge, after=7) == {1: ["close"]}
    wait(forge, 1)
    pull.state = "open"
    pull.record("reopened", "maintainer")
    assert actions(forge, after=1) == {1: ["unlabel"]}
    assert actions(forge, after=100) == {}


def test_a_label_that_a_person_took_off_stays_off(forge):
    pull = stale(forge, CLOSING)
    pull.unlabel(STALE, by="maintainer")
    assert actions(forge, after=30) == {}


@pytest.mark.parametrize("by", ["contributor", "maintainer"])
def test_snooze_pauses_the_clock(forge, by):
    pull = stale(forge, CLOSING)
    wait(forge, 1)
    command(pull, "/docsbot snooze 30d", by)
    assert STALE not in pull.labels
    assert [actions(forge, after=days) for days in (1, 28, 14, 1)] == [{}, {}, {}, {1: ["remind"]}]


def test_an_error_is_the_authors_until_it_is_fixed_or_waived(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    assert actions(forge, after=14) == {1: ["remind"]}
    assert "- `torch.md:8`: This edit to `torch.var` is missing in `2.7.1`, `2.11.0`." in notices(pull)[0]
    command(pull, "/docsbot skip-versions 2.7.1 2.11.0", "maintainer")
    assert actions(forge, after=100) == {}


def test_waiting_for_a_hardware_run_or_a_waiver_is_not_the_authors_turn(forge):
    start(forge, "evidence:\n  workflow: probe.yml\n")
    pull = forge.open_pull(ALL_VERSIONS)
    update(pull)
    assert pull.status == "failure"
    assert actions(forge, after=100) == {}
    update(
        pull,
        handover=Handover(
            pull.head, (Run("npu", (Result("torch.var", "failed", "t", version="2.12.0", hardware="A2"),)),)
        ),
    )
    assert actions(forge) == {1: ["remind"]}
    assert "The evidence for `torch.var`" in notices(pull)[0]
    pull.comment("The runner was broken. Could you accept-evidence?")
    assert actions(forge, after=100) == {}


def test_drafts_exempt_labels_and_code_cost_no_request_of_their_own(forge):
    start(forge, "triage:\n  exempt_labels: [On-Hold]\n")
    asked(forge, draft=True)
    asked(forge, labels=["on-hold"])
    forge.open_pull({"src/main.py": "pass\n", "src/notes.md": "Beside the code.\n"})
    wait(forge, 100)
    digest = triage(forge)
    assert [(item.number, item.turn, item.actions) for item in digest.pulls] == [(1, "exempt", ()), (2, "exempt", ())]
    assert (digest.open, len(forge.requests)) == (3, 1)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("triage: {drafts: true, remind_after_days: 3}", {1: ["remind"]}),
        ("triage: {drafts: true, remind_after_days: 3, enabled: false}", {}),
        ("triage: {drafts: true, remind_after_days: 3}\nbot: {comment: false}", {}),
    ],
)
def test_settings_come_from_the_target_branch_and_never_from_the_change(forge, settings, expected):
    start(forge, settings)
    forge.open_pull(ALL_VERSIONS | {".docsbot.yml": SETTINGS + "triage: {remind_after_days: 999}"}, draft=True)
    assert actions(forge, after=3) == expected


def test_conflicts_and_duplicates_are_each_said_once(forge):
    root = start(forge)
    first, second = (forge.open_pull(dict.fromkeys(PAGES, page(var=f"否|{note}"))) for note in ("较慢", "试验中"))
    forge.open_pull(dict.fromkeys(PAGES, page(mean="否|-")))
    forge.commit({"src/main.py": "pass\n"}, "release", onto=root)
    forge.open_pull(ALL_VERSIONS, base="release")
    assert actions(forge) == {1: ["explain"], 2: ["explain"]}
    assert f"`torch.var`: also changed by [#2]({second.url})" in notices(first)[0]
    assert f"[#1]({first.url})" in notices(second)[0]
    second.close()
    forge.commit({NEWEST: page(var="否|即将支持")})
    assert actions(forge, after=1) == {1: ["explain"]}
    assert f"conflicts with the target branch in `{NEWEST}`." in notices(first)[1]
    assert actions(forge, after=1) == {}


def test_a_pull_request_built_on_another_is_no_duplicate(forge):
    start(forge)
    forge.open_pull({"src/main.py": "pass\n"}, onto=forge.open_pull(ALL_VERSIONS).head)
    assert actions(forge) == {}


def test_pages_of_one_api_are_duplicates_in_whichever_folder(forge):
    forge.commit({".docsbot.yml": GUIDE_SETTINGS})
    for folder, api in (("cuda", "torch.cuda.wait"), ("others", "torch.cuda.wait"), ("cuda", "torch.cuda.go")):
        forge.open_pull({f"{MAPPINGS}/{folder}/{api}.md": f"## [ 功能缺失 ]{api}\n"})
    assert actions(forge) == {1: ["explain"], 2: ["explain"]}


def test_broken_settings_on_one_branch_stop_only_its_pull_requests(forge):
    forge.commit({".docsbot.yml": "triage: {drafs: true}"}, "release", onto=start(forge))
    asked(forge, base="release")
    asked(forge)
    wait(forge, 14)
    digest = triage(forge)
    assert [item.number for item in digest.pulls] == [2]
    assert digest.problems[0].pulls == (1,)
    assert digest.problems[0].error.startswith(".docsbot.yml on release: unknown key `triage.drafs`")


def test_a_pull_request_still_counts_after_the_docs_and_the_settings_have_moved(forge):
    start(forge)
    pull = forge.open_pull(ALL_VERSIONS)
    moved = {path.replace("docs/", "site/"): page() for path in PAGES}
    forge.commit(dict.fromkeys(PAGES) | moved | {".docsbot.yml": SETTINGS.replace("docs/", "site/")})
    assert actions(forge) == {1: ["explain"]}
    assert "moved to `site/pytorch_2-12-0/torch.md`" in notices(pull)[0]


def test_superseded(forge):
    start(forge)
    pull = forge.open_pull(ALL_VERSIONS)
    forge.commit(dict.fromkeys(PAGES, page(var="是|-", mean="否|-")))
    assert actions(forge, after=1) == {1: ["explain"]}
    assert "already has every edit" in notices(pull)[0]


def test_docs_that_came_with_a_merge_of_the_target_are_not_the_pull_requests(forge):
    start(forge)
    pull = forge.open_pull({"src/main.py": "pass\n"})
    tip = forge.commit(ALL_VERSIONS)
    tree = pull.git("merge-tree", "--write-tree", pull.head, tip).strip()
    merge = pull.git("commit-tree", "-m", "Merge", "-p", pull.head, "-p", tip, tree).strip()
    pull.push({"src/other.py": ""}, onto=merge)
    assert triage(forge).pulls == ()


def test_writes_are_capped_longest_wait_first_and_a_dry_run_makes_none(forge):
    start(forge, "triage: {max_writes: 2}")
    pulls = [asked(forge) for _ in range(3)]
    wait(forge, 14)
    for options, result in (({"dry_run": True}, "planned"), ({}, "done")):
        assert not forge.writes
        assert [item.actions[0].result for item in triage(forge, **options).pulls] == [result, result, "deferred"]
    assert actions(forge) == {3: ["remind"]}
    assert actions(forge) == {}
    assert [len(notices(pull)) for pull in pulls] == [1, 1, 1]


@pytest.mark.parametrize("stored", [False, True])
def test_a_failed_write_stops_no_other_and_is_never_doubled(forge, stored):
    start(forge)
    pulls = [asked(forge), asked(forge)]
    forge.fail("POST", "/1/comments", 502, stored=stored)
    wait(forge, 14)
    digest = triage(forge)
    assert [item.actions[0].result for item in digest.pulls] == ["failed", "done"]
    assert [problem.pulls for problem in digest.problems] == [(1,)]
    actions(forge)
    assert [len(notices(pull)) for pull in pulls] == [1, 1]


def test_a_history_that_cannot_be_read_whole_gets_no_action(forge):
    start(forge)
    first, _, third = asked(forge), asked(forge), asked(forge)
    thread = first.comment("Why?", by="maintainer", path=NEWEST, line=1)
    for _ in range(100):
        first.reply(thread, "Still running.", by="ci[bot]")
    forge.fail("GET", "/1/comments", 502, times=100)
    forge.store.point(forge.repository, forge.head_ref.format(third.number), None)
    wait(forge, 14)
    digest = triage(forge)
    assert [(item.number, item.actions[0].result) for item in digest.pulls] == [(2, "done")]
    assert sorted(problem.pulls for problem in digest.problems) == [(1,), (3,)]


def test_an_answer_past_the_first_page_counts(forge):
    start(forge)
    pull = asked(forge)
    for number in range(250):
        pull.comment("Done.") if number == 120 else pull.comment("Still running.", by="ci[bot]")
    assert actions(forge, after=100) == {}


def test_a_forge_that_goes_down_ends_the_run_without_a_write(forge):
    start(forge)
    for _ in range(8):
        asked(forge)
    forge.fail("", "graphql|/comments", 502, times=1000, skip=1)
    wait(forge, 14)
    with pytest.raises(TemporaryError):
        triage(forge)
    assert not forge.writes


def test_a_title_stays_text_in_the_digest(forge):
    start(forge)
    asked(forge, title="@all | <img src=x>\n/lgtm \x1b[2J")
    digest = triage(forge)
    assert "`@all \\| <img src=x> /lgtm [2J` | 0 d |" in digest_markdown(digest)
    assert "\x1b" not in digest_text(digest)


def test_the_command(forge, tmp_path):
    wait(forge, -40)
    start(forge)
    forge.open_pull(prose("Never reviewed."))
    pull = asked(forge)
    summary = tmp_path / "summary.md"
    done = forge.docsbot("triage", forge.repository_url, "--dry-run", GITHUB_STEP_SUMMARY=summary)
    assert (done.returncode, forge.writes) == (0, [])
    assert "Waiting for reviewers, longest first (1)\n  #1 `Update the docs`  40 d" in done.stdout
    assert (
        f"| [#2]({pull.url}) | Would remind the author | The author's turn, and quiet for 39 days. |"
        in summary.read_text()
    )

    forge.read_only = True
    done = forge.docsbot("triage", forge.repository_url, "--format", "json")
    digest = json.loads(done.stdout)
    assert (done.returncode, digest["pulls"][1]["actions"][0]["result"]) == (1, "failed")
    assert "403" in digest["problems"][0]["error"]

    for url, cause in ((pull.url, "give the repository's"), (f"{forge.url}/no/such", "cannot fetch no/such")):
        done = forge.docsbot("triage", url)
        assert (done.returncode, cause in done.stderr, done.stderr.count("\n")) == (2, True, 1)


def test_a_promise_to_review_never_leads_to_a_reminder(forge):
    start(forge, CLOSING)
    pull = forge.open_pull(prose("A note."))
    wait(forge, 1)
    pull.comment("I will review this next week.", by="maintainer")
    assert actions(forge, after=100) == {}


def test_a_maintainers_request_for_review_stops_the_authors_clock(github):
    pull = stale(github, CLOSING)
    wait(github, 1)
    pull.record("review-requested", "maintainer")
    assert [actions(github, after=days) for days in (1, 100)] == [{1: ["unlabel"]}, {}]


def test_a_draft_of_which_nothing_was_asked_is_never_closed(forge):
    start(forge, CLOSING + "  drafts: true\n")
    forge.open_pull(prose("A note."), draft=True)
    assert [actions(forge, after=days) for days in (14, 14, 100)] == [{1: ["remind"]}, {1: ["label"]}, {}]


def test_a_damaged_clone_costs_no_pull_request(github):
    start(github)
    pull = asked(github)
    assert actions(github) == {}
    (file,) = github.store.root.parent.glob(f"cache/*/*/*.git/objects/{pull.head[:2]}/{pull.head[2:]}")
    file.unlink()
    file.touch()
    assert actions(github, after=14) == {1: ["remind"]}
