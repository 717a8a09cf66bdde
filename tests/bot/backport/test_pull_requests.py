"""`/docsbot backport` and its label, from the request to the pull requests."""

import random
from contextlib import suppress

import pytest

from docsbot.forges.transport import TemporaryError
from tests.helpers.branches import EDITS, INSTALL, OWN_WORDS, UPGRADE, backports, guide, start_branches
from tests.standins.project import ALL_VERSIONS, NEWEST, ONE_VERSION, assert_settled, command, start, update

BOTH = "/docsbot backport release-1 release-2"
BRANCH = "docsbot/backport-1-to-release-1"


@pytest.fixture
def forge(forge):
    forge.comments_after_merge = True
    return forge


def merged(forge, files=EDITS, asking="/docsbot backport release-1", **more):
    pull = forge.open_pull(files, **more)
    pull.merge()
    pull.comment(asking, "maintainer")
    return pull


def said(pull):
    return "\n".join(note.body for note in pull.comments if note.body.startswith("<!-- docsbot:backport:"))


def changed(pull):
    return pull.git("diff", "--name-only", pull.fork_point, pull.head).split()


def test_an_open_pull_request_is_told_what_would_be_carried_and_nothing_is_pushed(forge):
    start_branches(forge)
    reply = command(forge.open_pull(EDITS), f"{BOTH} release-9 main", "maintainer")
    first, second, missing, own = reply.split("**`")[1:]
    assert "a pull request would be opened" in first
    assert UPGRADE in first
    assert "a draft would be opened" in second
    assert "+Step 4 of the upgrade guide checks part 4." in second
    assert "no such branch" in missing
    assert "own target" in own
    assert not any(request.is_git for request in forge.writes)


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_the_merge_opens_one_pull_request_for_each_branch(forge, how):
    start_branches(forge)
    pull = forge.open_pull({INSTALL: EDITS[INSTALL], "src/main.py": "new = 1\n"}, title="Check the parts")
    command(pull, BOTH, "maintainer")
    pull.push({UPGRADE: EDITS[UPGRADE]})
    forge.commit({"docs/other.md": "# Someone else's page\n"})
    pull.merge(how)
    forge.commit({INSTALL: guide("Install", step6="A later edit.")})
    update(pull)
    whole, draft = backports(forge).values()
    assert (whole.draft, changed(whole), [whole.read(path) for path in EDITS]) == (False, [*EDITS], [*EDITS.values()])
    assert (draft.draft, changed(draft)) == (True, [INSTALL])
    assert f"`{UPGRADE}` was left alone" in draft.description
    assert whole.title == "[release-1] Check the parts"
    assert all(text in whole.description for text in (pull.url, "@contributor", "`src/main.py`"))
    assert "Co-authored-by: contributor <" in whole.git("log", "-1", "--format=%B", whole.head)
    assert whole.status == draft.status == "success"
    assert whole.url in said(pull)
    assert_settled(pull)


def test_what_a_branch_merged_from_its_target_is_not_carried(forge):
    start_branches(forge)
    pull = forge.open_pull({INSTALL: EDITS[INSTALL]})
    later = forge.commit({UPGRADE: EDITS[UPGRADE]})
    tree = pull.git("merge-tree", "--write-tree", pull.head, later).strip()
    pull.push({}, onto=pull.git("commit-tree", "-p", pull.head, "-p", later, "-m", "Merge main", tree).strip())
    pull.merge()
    command(pull, "/docsbot backport release-1", "maintainer")
    assert changed(backports(forge)["release-1"]) == [INSTALL]


def test_a_branch_with_more_commits_than_a_shallow_fetch_brings(github):
    start_branches(github)
    pull = github.open_pull(EDITS)
    for number in range(35):
        pull.push({"src/main.py": f"step = {number}\n"})
    pull.merge()
    command(pull, "/docsbot backport release-1", "maintainer")
    assert changed(backports(github)["release-1"]) == [*EDITS]


def test_a_pull_request_that_is_closed_unmerged_is_not_carried(forge):
    start_branches(forge)
    command(pull := forge.open_pull(EDITS), BOTH, "maintainer")
    pull.close()
    assert "not open" in command(pull, BOTH, "maintainer")
    assert not backports(forge)


@pytest.mark.parametrize("who", ["contributor", "reporter"])
def test_only_writers_can_ask_by_command_or_by_label(forge, who):
    start_branches(forge)
    pull = forge.open_pull(EDITS)
    assert "write access" in command(pull, BOTH, who)
    pull.label("backport release-1", who)
    pull.merge()
    update(pull)
    assert not backports(forge)
    assert "not put on by someone with write access" in said(pull)


def test_a_label_with_the_projects_own_prefix(forge):
    start_branches(forge, "bot: {backport_label: needs-cherry-pick-}\n")
    pull = forge.open_pull(EDITS)
    for label in ("needs-cherry-pick-release-1", "needs-cherry-pick-release-2", "backport release-2"):
        pull.label(label, "maintainer")
    update(pull)
    assert "a draft would be opened" in said(pull)
    assert_settled(pull)
    pull.unlabel("needs-cherry-pick-release-2", "maintainer")
    pull.merge()
    update(pull)
    assert list(backports(forge)) == ["release-1"]


def test_each_branch_succeeds_or_fails_alone(forge):
    base = start_branches(forge)
    forge.commit({".docsbot.yml": "docs: 3\n"}, "broken", onto=base)
    forge.commit(EDITS, "done", onto=base)
    forge.commit(OWN_WORDS | {INSTALL: None}, "by-hand", onto=base)
    update(pull := merged(forge, asking="/docsbot backport broken gone* done by-hand release-1"))
    broken, gone, done, by_hand, _ = said(pull).split("**`")[1:]
    assert list(backports(forge)) == ["release-1"]
    assert ".docsbot.yml" in broken
    assert "no such branch" in gone
    assert "nothing to carry" in done
    assert f"`{UPGRADE}` was left alone" in by_hand


def test_files_that_steer_the_bot_are_never_docs(forge):
    start_branches(forge)
    for branch in ("main", "release-1"):
        forge.commit({".docsbot.yml": "docs: ['*']\n"}, branch)
    update(merged(forge, EDITS | {".github/notes.md": "# Notes\n", ".docsbot.yml": "docs: ['*', x]\n"}))
    assert changed(backports(forge)["release-1"]) == [*EDITS]


@pytest.mark.parametrize("state", ["open", "closed", "merged"])
def test_asking_again_opens_nothing(forge, state):
    start_branches(forge)
    update(pull := merged(forge))
    first = backports(forge)["release-1"]
    head = first.push({INSTALL: guide("Install", step1="A person's edit.")}, by="maintainer")
    if state != "open":
        first.close(merged=state == "merged")
    command(pull, "/docsbot backport release-1", "maintainer")
    assert backports(forge) == {"release-1": first}
    assert forge.store.tip(forge.repository, BRANCH) == head
    assert ("Reopen" in said(pull)) == (state == "closed")


def test_a_branch_left_by_a_crash_is_opened_with_what_a_person_has_added(forge):
    start_branches(forge)
    pull = merged(forge)
    forge.fail("POST", "/pulls$", 502, times=1000)
    with pytest.raises(TemporaryError):
        update(pull)
    forge.faults.clear()
    head = forge.commit({"docs/more.md": "# More\n"}, BRANCH)
    forge.commit({"src/main.py": "old = 2\n"}, "release-1")
    update(pull)
    assert backports(forge)["release-1"].head == head


def test_someone_elses_branch_of_that_name_is_left_alone(forge):
    theirs = forge.commit({"src/main.py": "mine\n"}, BRANCH, onto=start_branches(forge))
    update(pull := merged(forge))
    assert (backports(forge), forge.store.tip(forge.repository, BRANCH)) == ({}, theirs)
    assert "without docsbot's commit" in said(pull)


def test_a_refusal_is_said_once_and_can_be_tried_again(forge):
    start_branches(forge)
    forge.can_push = False
    update(pull := merged(forge))
    assert "refused the push" in said(pull)
    forge.can_push = True
    assert_settled(pull)
    command(pull, "/docsbot backport release-1", "maintainer")
    assert list(backports(forge)) == ["release-1"]


def test_without_drafts_the_description_says_that_it_is_not_complete(github):
    start_branches(github)
    github.allows_drafts = False
    update(merged(github, asking="/docsbot backport release-2"))
    assert "not complete" in backports(github)["release-2"].description


def test_with_pushing_switched_off_the_answer_is_a_command(forge):
    base = start_branches(forge, "bot: {push: false}\n")
    update(pull := merged(forge))
    assert f"docsbot backport {base[:12]}..{pull.head[:12]}" in said(pull)
    assert not any(request.is_git for request in forge.writes)


def test_a_dry_run_writes_nothing(forge):
    start_branches(forge)
    pull = forge.open_pull(EDITS)
    pull.label("backport release-1", "maintainer")
    pull.merge()
    assert update(pull, dry_run=True).writes == ("backport to release-1",)
    assert forge.writes == []


def test_gitcode_may_take_no_comment_after_the_merge(gitcode):
    start_branches(gitcode)
    pull = gitcode.open_pull(EDITS)
    pull.comment(BOTH, "maintainer")
    pull.merge()
    gitcode.fail("POST", "/pulls$", 502, stored=True)
    update(pull)
    update(pull)
    assert list(backports(gitcode)) == ["release-1", "release-2"]


def test_claims_are_untested_on_the_new_branch_whatever_the_original_had(forge):
    forge.commit({}, "release-1", onto=start(forge))
    pull = forge.open_pull(ALL_VERSIONS)
    command(pull, "/docsbot accept-evidence -- tested by hand", "maintainer")
    pull.merge()
    command(pull, "/docsbot backport release-1", "maintainer")
    opened = backports(forge)["release-1"]
    assert "not tested there" in opened.description
    assert [(claim.api, claim.verdict) for claim in update(opened).report.claims] == [("torch.var", "unverified")]
    assert "No test result" in opened.summary.body


def test_the_originals_waivers_go_with_it(forge):
    forge.commit({}, "release-1", onto=start(forge))
    update(merged(forge, ONE_VERSION, description="/docsbot skip-versions 2.7.1 2.11\n\nFixes #7"))
    opened = backports(forge)["release-1"]
    assert (changed(opened), opened.status) == ([NEWEST], "success")
    assert "Fixes" not in opened.description


def test_a_merge_that_nobody_asked_about_fetches_nothing(forge):
    start_branches(forge)
    (pull := forge.open_pull(EDITS)).merge()
    update(pull)
    assert not any(request.is_git for request in forge.traffic)


def test_requests_do_not_grow_with_the_pages(forge):
    pages = {f"docs/{number}.md": guide(f"Page{number}") for number in range(30)}
    base = start_branches(forge)
    forge.commit(pages, "release-1", onto=base)
    forge.commit(pages)
    costs = []
    for edited in (list(pages)[:2], list(pages)[2:4], list(pages)[4:]):
        pull, before = merged(forge, {path: pages[path] + "\nDone.\n" for path in edited}), len(forge.traffic)
        update(pull)
        costs.append(len(forge.traffic) - before)
    assert costs[2] <= costs[1]


@pytest.mark.parametrize("seed", range(3))
def test_random_faults_leave_exactly_two(forge, seed):
    chance = random.Random(seed)
    start_branches(forge)
    pull = merged(forge, asking=BOTH)
    for _ in range(5):
        forge.fail(".", ".", 502, stored=chance.random() < 0.6, skip=chance.randrange(60))
    with suppress(TemporaryError):
        update(pull)
    forge.faults.clear()
    update(pull)
    assert [(each.draft, len(each.subjects)) for each in backports(forge).values()] in (
        [(False, 1), (True, 1)],
        [(True, 1), (False, 1)],
    )
    assert said(pull).count("release-1`**") == 1
    assert_settled(pull)
