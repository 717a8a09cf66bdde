"""Opening and finding pull requests, and what is known of a merged one."""

import pytest

from docsbot.forges.transport import ForbiddenError, OutcomeUnknownError, RejectedError
from tests.standins.project import NEWEST, ONE_VERSION, SUPPORTED, connect, start


def open_pull(forge, **fields):
    return connect(forge).open_pull(
        **{"head": "copy", "base": "main", "title": "Copy", "body": "Why.", "draft": False} | fields
    )


def test_an_opened_pull_request_is_found_in_any_state_and_a_forks_namesake_is_not(forge):
    head = forge.commit(ONE_VERSION, "copy", onto=start(forge))
    forge.open_pull(ONE_VERSION, branch="copy", author=forge.bot, fork="someone")
    pull = open_pull(forge, draft=True)
    assert (pull.number, pull.author, pull.head_sha, pull.draft, pull.description) == (2, forge.bot, head, True, "Why.")
    forge.pulls[forge.repository, 2].close()
    assert [(found.number, found.state) for found in connect(forge).pulls_from("copy", "main")] == [(2, "closed")]
    assert connect(forge).pulls_from("copy", "release") == connect(forge).pulls_from("other", "main") == []


def test_a_lost_answer_and_a_repeat_both_ask_for_another_look(forge):
    forge.commit(ONE_VERSION, "copy", onto=start(forge))
    forge.fail("POST", "/pulls$", 502, stored=True)
    for _ in range(2):
        with pytest.raises(OutcomeUnknownError):
            open_pull(forge)
    assert len(forge.pulls) == 1


def test_a_missing_branch_is_a_refusal(forge):
    start(forge)
    with pytest.raises(RejectedError):
        open_pull(forge)


def test_githubs_refusals_name_their_cause(github):
    github.commit(ONE_VERSION, "copy", onto=start(github))
    github.allows_drafts = False
    with pytest.raises(RejectedError, match="Draft pull requests are not supported"):
        open_pull(github, draft=True)
    github.may_open_pulls = False
    with pytest.raises(ForbiddenError, match="not permitted to create"):
        open_pull(github)


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_a_merged_pull_request_keeps_its_commits(forge, how):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    commits = {pull.head, pull.push({"src/new.py": ""})}
    forge.commit({"src/main.py": "moved = True\n"})
    tip = pull.merge(how)
    found = connect(forge).pull_request(1)
    assert (found.state, found.merge_commit) == ("merged", tip if forge.name == "github" else None)
    assert set(connect(forge).commits(1)) == commits
    assert pull.git("show", f"main:{NEWEST}") == SUPPORTED
