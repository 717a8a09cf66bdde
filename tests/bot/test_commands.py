"""Who may give a command, and what each one does."""

import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from docsbot.bot.state import snoozed_until
from docsbot.forges.transport import TemporaryError
from tests.standins.project import (
    ALL_VERSIONS,
    MIDDLE,
    NEWEST,
    OLDEST,
    ONE_VERSION,
    PAGES,
    SUPPORTED,
    assert_settled,
    command,
    connect,
    page,
    start,
    update,
)

NEEDS_RESULTS = "evidence:\n  workflow: docsbot-probe.yml\n"


@pytest.fixture
def pull(forge):
    start(forge)
    return forge.open_pull(ONE_VERSION)


@pytest.mark.parametrize(
    ("login", "allowed"), [("contributor", True), ("maintainer", True), ("reporter", False), ("passer-by", False)]
)
def test_a_waiver_is_for_the_author_and_writers(pull, login, allowed):
    answer = command(pull, "/docsbot skip-versions 2.7.1 2.11", login)
    assert ("Not run" not in answer, pull.status) == (allowed, "success" if allowed else "failure")
    assert_settled(pull)


def test_quotes_code_and_robots_give_no_commands(forge):
    start(forge, "bot:\n  robots: [CI-Robot]\n")
    pull = forge.open_pull(ONE_VERSION)
    for text in ("> /docsbot help", "```\n/docsbot help\n```", "Try /docsbot help", "`/docsbot help`"):
        pull.comment(text)
    pull.comment("/docsbot help", by="ci-robot")
    pull.comment("/docsbot help", by="other[bot]")
    update(pull)
    assert pull.answers == []


def test_a_command_edited_into_a_comment_is_not_run(pull):
    pull.comment("/docsbot skip-versions 2.7.1 2.11").edited_at = pull.forge.now + timedelta(minutes=1)
    update(pull)
    assert "edited" in pull.answers[0].body
    assert pull.status == "failure"


def test_a_person_who_lends_the_bot_their_account_can_still_command_it(pull):
    pull.forge.tokens[pull.forge.token] = pull.forge.bot = "maintainer"
    assert "left out" in command(pull, "/docsbot skip-versions 2.7.1", "maintainer")
    assert_settled(pull)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("/docsbot sync-version", "Did you mean `/docsbot sync-versions`?"),
        ("/docsbot", "| `/docsbot accept-evidence [API...] -- reason` |"),
        ("/DocsBot Recheck\r\nThanks", "Checked"),
        ("/docsbot skip-versions", "Name the versions"),
        ("/docsbot skip-versions 2.8", "no version `2.8`. There are `2.7.1`, `2.11.0`, `2.12.0`"),
        ("/docsbot sync-versions 9.9", "no version `9.9`"),
        ("/docsbot sync-versions --from 9.9", "no version `9.9`"),
        ("/docsbot sync-versions --from", "takes one version"),
        ("/docsbot sync-versions --from 2.11,2.12", "takes one version"),
        ("/docsbot fix", "nothing to write"),
        ("/docsbot snooze forever", "up to 180 days"),
        ("/docsbot snooze 181d", "up to 180 days"),
        ("/docsbot skip-versions " + "2.7.1 " * 400, "longer than the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_every_command_is_answered(github, text, answer):
    start(github)
    assert answer in command(github.open_pull(ONE_VERSION), text)


def test_a_comment_holds_only_so_many_commands(pull):
    pull.comment("/docsbot help\n" * 50)
    update(pull)
    assert len(pull.answers) == 6
    assert "can hold 5 commands" in pull.answers[-1].body
    assert_settled(pull)


def test_a_command_on_a_closed_pull_request_does_not_wait_for_its_reopening(pull):
    pull.close()
    assert "not open" in command(pull, "/docsbot skip-versions 2.7.1 2.11")
    pull.state = "open"
    update(pull)
    assert pull.status == "failure"


def test_a_command_in_a_thread_is_answered_once(pull):
    thread = pull.comment("Does it apply everywhere?", "maintainer", path=NEWEST, line=8)
    pull.reply(thread, "/docsbot skip-versions 2.7.1 2.11")
    update(pull)
    assert (len(pull.answers), pull.status) == (1, "success")
    assert_settled(pull)


def test_a_command_in_a_review_counts_once_it_is_sent(github):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    pull.comment("/docsbot sync-versions", "maintainer", path=NEWEST, line=8, unsent=True)
    pull.review("PENDING", "maintainer", "/docsbot sync-versions", at=None)
    pull.review("APPROVED", "maintainer", "/docsbot skip-versions 2.7.1 2.11")
    update(pull)
    assert (len(pull.answers), len(pull.subjects), pull.status) == (1, 1, "success")


def test_the_latest_snooze_is_recorded(pull):
    command(pull, "/docsbot snooze 30d")
    command(pull, "/docsbot snooze 2w")
    command(pull, "/docsbot snooze 90d", "passer-by")
    assert snoozed_until(connect(pull.forge).conversation(1)) == pull.forge.now + timedelta(days=14)


def test_accepted_evidence_needs_write_access_and_a_reason_and_lapses(forge):
    start(forge, NEEDS_RESULTS)
    pull = forge.open_pull(ALL_VERSIONS)
    assert "write access" in command(pull, "/docsbot accept-evidence -- trust me")
    assert "give the reason" in command(pull, "/docsbot accept-evidence torch.var", "maintainer")
    assert "no claim about `torch.vra`" in command(pull, "/docsbot accept-evidence torch.vra -- ran it", "maintainer")
    assert pull.status == "failure"
    assert "Accepted" in command(pull, "/docsbot accept-evidence torch.var -- ran it", "maintainer")
    pull.push({"src/main.py": "unrelated = True\n"})
    assert [claim.verdict for claim in update(pull).report.claims] == ["waived"]
    assert pull.status == "success"
    pull.push(dict.fromkeys(PAGES, page(var="是|支持bf16")))
    update(pull)
    assert pull.status == "failure"


@pytest.mark.parametrize("reviews_between", [0, 2])
def test_claims_pushed_after_the_command_are_not_accepted_unseen(forge, reviews_between):
    start(forge, NEEDS_RESULTS)
    pull = forge.open_pull(ALL_VERSIONS)
    update(pull)
    pull.comment("/docsbot accept-evidence -- ran it", "maintainer")
    pull.push(dict.fromkeys(PAGES, page(var="是|支持bf16")))
    for _ in range(reviews_between):
        update(pull, commands=False)
    update(pull)
    assert "has changed" in pull.answers[0].body
    assert pull.status == "failure"
    assert "Accepted" in command(pull, "/docsbot accept-evidence -- ran that too", "maintainer")


def test_sync_goes_to_the_named_versions_and_to_the_fork_only(github):
    base = start(github)
    pull = github.open_pull(ONE_VERSION)
    analysed = pull.head
    answer = command(pull, "/docsbot sync-versions 2.11")
    assert pull.git("rev-parse", f"{pull.head}^").strip() == analysed
    assert pull.git("diff", "--name-only", analysed, pull.head).split() == [MIDDLE]
    assert pull.git("for-each-ref", "--format=%(objectname)", "refs/heads").split() == [base]
    assert "torch.var" in answer
    assert_settled(pull)


@pytest.mark.parametrize("arguments", ["--from 2.12 2.11", "--to 2.11 ——from=2.12"])
def test_the_other_copies_follow_a_correction(github, arguments):
    start(github)
    pull = github.open_pull(dict.fromkeys(PAGES, first := page(mean="是|first wording")))
    pull.push({NEWEST: (second := page(mean="是|second wording"))})
    assert "first wording" in command(pull, f"/docsbot sync-versions {arguments}")
    assert [pull.read(path) for path in PAGES] == [first, second, second]


def test_the_local_command_names_the_source_too(gitcode):
    start(gitcode)
    answer = command(gitcode.open_pull(ONE_VERSION), "/docsbot sync-versions 2.11 --from 2.12")
    assert "docsbot sync --from 2.12 --to 2.11 --base" in answer


def test_sync_says_what_it_left(github):
    start(github)
    pull = github.open_pull({NEWEST: page(mean="是|one note"), MIDDLE: page(mean="是|another note")})
    assert "by hand" in command(pull, "/docsbot sync-versions")
    assert pull.read(OLDEST) == page()


@pytest.mark.parametrize(
    ("opened", "settings", "reason"),
    [
        ({"maintainer_edits": False}, "", "Allow edits by maintainers"),
        ({"fork": "company"}, "", "an organisation"),
        ({"fork": False}, "", "you have no write access"),
        ({}, "bot:\n  push: false\n", "switched off"),
    ],
)
def test_where_it_may_not_push_it_does_not_try(github, opened, settings, reason):
    start(github, settings)
    pull = github.open_pull(ONE_VERSION, **opened)
    answer = command(pull, "/docsbot sync-versions")
    assert reason in answer
    assert f"+++ b/{OLDEST}" in answer
    assert f"git add --all -- {MIDDLE} {OLDEST} && git commit --amend" in answer
    assert not any(request.is_git for request in github.writes)


def test_the_default_branch_is_never_pushed_to(forge):
    forge.commit({}, "release", onto=start(forge))
    pull = forge.open_pull(ONE_VERSION, author="maintainer", fork=False, branch="main", base="release")
    assert "default branch" in command(pull, "/docsbot sync-versions")
    assert len(pull.subjects) == 1


def test_a_refused_push_gives_the_patch(github):
    start(github)
    github.can_push = False
    answer = command(github.open_pull(ONE_VERSION), "/docsbot sync-versions")
    assert "refused the push" in answer
    assert "```diff" in answer


def test_a_deleted_branch_is_not_brought_back(github):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    github.store.point(pull.head_repository, f"refs/heads/{pull.branch}", None)
    assert "deleted" in command(pull, "/docsbot sync-versions")
    assert github.store.tip(pull.head_repository, pull.branch) is None


def test_a_run_that_ends_between_push_and_reply_is_finished_by_the_next(github):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    pull.comment("/docsbot sync-versions")
    outage = github.fail("POST", "/comments$", 503, times=99)
    with pytest.raises(TemporaryError):
        update(pull)
    outage.times = 0
    update(pull)
    assert (len(pull.subjects), pull.status) == (2, "success")
    assert f"Pushed {pull.head[:12]}" in pull.answers[0].body


@pytest.mark.parametrize("settings_on", ["the branch", "its target", "the default branch"])
def test_the_local_command_does_what_the_push_would(gitcode, tmp_path, settings_on):
    before = gitcode.commit(dict.fromkeys(PAGES, page()))
    gitcode.commit({}, "release", onto=before)
    start(gitcode)
    place = {"the branch": {}, "its target": {"onto": before}, "the default branch": {"base": "release"}}
    pull = gitcode.open_pull(ONE_VERSION, **place[settings_on])
    command(pull, "/docsbot skip-versions 2.7.1 torch.var")
    script = re.search(r"```sh\n(.*)", command(pull, "/docsbot sync-versions"))[1]
    script = script.replace(f"{gitcode.repository_url}.git", str(gitcode.store.path(gitcode.repository)))
    work = pull.clone(tmp_path / "work")
    subprocess.run(["sh", "-c", f"PATH={Path(sys.executable).parent}:$PATH; {script}"], cwd=work, check=True)
    assert [(work / path).read_text() for path in PAGES] == [page(), SUPPORTED, SUPPORTED]


def test_a_patch_cannot_command_another_robot(gitcode):
    start(gitcode)
    gitcode.commit(dict.fromkeys(PAGES, page() + "\n/approve\n"))
    pull = gitcode.open_pull({NEWEST: SUPPORTED + "\n/approve\n"})
    answer = command(pull, "/docsbot sync-versions")
    assert "docsbot sync" in answer
    assert "/approve" not in answer


def test_a_maintainer_can_sync_and_accept_in_one_comment(github):
    start(github, NEEDS_RESULTS)
    pull = github.open_pull(ONE_VERSION)
    update(pull)
    pull.comment("/docsbot sync-versions\n/docsbot accept-evidence -- ran it", "maintainer")
    update(pull)
    assert (len(pull.answers), pull.status) == (2, "success")


def test_a_passing_fault_in_git_does_not_use_up_the_command(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION, author="maintainer", fork=False)
    forge.fail("GET", "info/refs", 502, skip=1)
    assert "Pushed" in command(pull, "/docsbot sync-versions")
