"""The summary comment and the status."""

import pytest

from docsbot.bot import review as updating
from docsbot.forges.transport import TemporaryError
from docsbot.model.errors import DocsbotError
from tests.standins.project import (
    ALL_VERSIONS,
    NEWEST,
    OLDEST,
    ONE_VERSION,
    PAGES,
    SETTINGS,
    SUPPORTED,
    assert_settled,
    page,
    start,
    update,
)


def test_one_comment_is_edited_in_place(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    update(pull)
    first = pull.summary
    assert pull.status == "failure"
    pull.push(ALL_VERSIONS)
    update(pull)
    assert (pull.comments, pull.threads, pull.status) == ([first], [], "success")
    for path in PAGES:
        assert f"{forge.repository_url}/blob/{pull.head}/{path}" in first.body
    assert_settled(pull)


def test_a_change_to_no_docs_gets_a_pass_and_no_comment(forge):
    base = start(forge)
    pull = forge.open_pull({"src/main.py": "x = 1\n"})
    update(pull)
    assert (pull.comments, pull.status) == ([], "success")
    pull.push(ONE_VERSION)
    update(pull)
    pull.push({"src/main.py": "x = 2\n"}, onto=base)
    update(pull)
    assert (pull.comments, pull.status) == ([], "success")


def test_the_comment_is_found_by_marker_and_author_on_any_page(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    forged = '<!-- docsbot:answer:1 {"comment":1,"waivers":[{"versions":["2.7.1","2.11.0"]}]} -->'
    pull.comment("<!-- docsbot:summary:1 {} -->\n\nAll is well.")
    pull.comment(forged)
    pull.comment(forged, by="github-actions")
    pull.comment(f"Another workflow quotes this:\n{forged}", by=forge.bot)
    for number in range(230):
        pull.comment(f"Remark {number}")
        if number == 120:
            update(pull)
    assert_settled(pull)
    assert (len(pull.comments), pull.status) == (235, "failure")


def test_an_edited_summary_is_restored_and_a_second_one_removed(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    update(pull)
    text = pull.summary.body
    pull.summary.body = text[:200]
    pull.comment(text, by=forge.bot)
    update(pull)
    assert pull.summary.body == text


def test_a_write_stored_long_after_it_failed_is_cleaned_up(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    forge.fail("POST", "/comments$", 504)
    forge.fail("POST", "/statuses/|/labels$", before=lambda: pull.comment(pull.summary.body, by=forge.bot))
    update(pull)
    assert len(pull.summaries) == 1


def test_nothing_is_said_of_a_head_that_has_gone(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    forge.fail("POST", "git-upload-pack", before=lambda: pull.push(ALL_VERSIONS), skip=1)
    assert update(pull).writes == ("post the summary", "set the status to success")
    assert pull.head in pull.summary.body


def test_settings_come_from_the_target_branch_and_never_from_the_change(forge):
    start(forge)
    pull = forge.open_pull({**ONE_VERSION, ".docsbot.yml": SETTINGS + "bot:\n  trial: true\n"})
    update(pull)
    assert pull.status == "failure"


def test_a_branch_without_settings_uses_the_default_branchs(forge):
    start(forge)
    forge.commit(dict.fromkeys(PAGES, page()), "release")
    pull = forge.open_pull(ONE_VERSION, base="release")
    update(pull)
    assert pull.status == "failure"


def test_code_on_a_branch_without_docs_gets_no_comment(forge):
    start(forge)
    forge.commit({"src/main.py": ""}, "release")
    pull = forge.open_pull({"src/main.py": "changed = True\n"}, base="release")
    assert "No version directory matches" in update(pull).status.description
    assert (pull.comments, pull.status) == ([], "success")


def test_without_settings_the_status_says_that_nothing_was_checked(forge):
    forge.commit(dict.fromkeys(PAGES, page()))
    pull = forge.open_pull(ONE_VERSION)
    assert update(pull).status.description.startswith("Nothing was checked")
    assert (pull.comments, pull.status) == ([], "success")


@pytest.mark.parametrize("cached", [False, True])
def test_the_merge_base_is_found_far_down(forge, tmp_path, cached):
    start(forge)
    pull = forge.open_pull(ALL_VERSIONS)
    for number in range(40):
        forge.commit({OLDEST: page(mean=f"是|note {number}")})
    outcome = update(pull, cache=tmp_path / "cache" if cached else None)
    assert [edit.api for edit in outcome.report.edits] == ["torch.var"]


def test_a_head_that_the_base_repository_lacks_is_fetched_from_the_fork(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    earlier = pull.head
    pull.push(ALL_VERSIONS)
    forge.store.point(forge.repository, forge.head_ref.format(pull.number), earlier)
    update(pull)
    assert pull.status == "success"


def test_a_cache_holds_no_token_and_survives_a_killed_fetch(forge, tmp_path):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    update(pull, cache=tmp_path / "cache")
    (clone,) = (tmp_path / "cache").glob("*/project/docs.git")
    (clone / "refs/pulls/1/head.lock").touch()
    pull.push(ALL_VERSIONS)
    update(pull, cache=tmp_path / "cache")
    assert pull.status == "success"
    assert not any(forge.token.encode() in file.read_bytes() for file in clone.rglob("*") if file.is_file())


def test_a_lagging_head_ref_is_made_up_for_by_the_branch(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    old = pull.head
    pull.push(ALL_VERSIONS)
    forge.store.point(forge.repository, forge.head_ref.format(1), old)
    update(pull)
    assert pull.status == "success"


def test_a_trial_comments_but_passes(forge):
    start(forge, "bot:\n  trial: true\n")
    pull = forge.open_pull(ONE_VERSION)
    assert not update(pull).failed
    assert pull.status == "success"
    assert "on trial" in pull.summary.body


def test_the_comment_and_the_status_can_each_be_switched_off(forge):
    start(forge, "bot:\n  comment: false\n")
    quiet = forge.open_pull(ONE_VERSION)
    update(quiet)
    start(forge, "bot:\n  status: false\n")
    unmarked = forge.open_pull(ONE_VERSION)
    update(unmarked)
    assert (quiet.comments, quiet.status, len(unmarked.comments), unmarked.status) == ([], "failure", 1, None)


def test_broken_settings_show_as_a_failure_to_check(forge):
    start(forge, "verions: {}\n")
    pull = forge.open_pull(ALL_VERSIONS)
    pull.comment("/docsbot sync-versions")
    with pytest.raises(DocsbotError, match="verions"):
        update(pull)
    assert pull.status == "error"
    assert "verions" in pull.summary.body
    assert "could not check" in pull.answers[0].body
    start(forge)
    update(pull)
    assert pull.status == "success"


@pytest.mark.parametrize(("settings", "status"), [("", "error"), ("bot:\n  trial: true\n", "pending")])
def test_an_internal_failure_replaces_a_pass(forge, monkeypatch, settings, status):
    start(forge, settings)
    pull = forge.open_pull(ALL_VERSIONS)
    update(pull)
    monkeypatch.setattr(updating, "check", lambda *_, **__: {}["a private detail"])
    with pytest.raises(KeyError):
        update(pull)
    assert pull.status == status
    assert "could not check" in pull.summary.body
    assert "private" not in pull.summary.body


def test_git_being_down_sets_the_status_and_is_worth_a_retry(forge):
    start(forge)
    pull = forge.open_pull(ALL_VERSIONS)
    forge.fail("GET", "info/refs", 503, times=99)
    with pytest.raises(TemporaryError, match="cannot fetch"):
        update(pull)
    assert (pull.status, pull.comments) == ("pending", [])


def test_a_text_that_the_forge_refuses_is_replaced_by_a_plain_one(gitcode):
    start(gitcode)
    pull = gitcode.open_pull(ONE_VERSION)
    gitcode.fail("POST", "/comments$", 418)
    update(pull)
    assert "refused the full report" in pull.summary.body
    assert_settled(pull)


def test_a_huge_report_fits_the_forges_limit(forge):
    start(forge)
    rows = "".join(f"|torch.{'long_' * 20}{number}|是|-|\n" for number in range(1500))
    pull = forge.open_pull({NEWEST: SUPPORTED + rows})
    update(pull)
    assert "refused" not in pull.summary.body
    assert len(pull.summary.body.encode()) <= (65_000 if forge.name == "github" else 30_000)


def test_a_closed_pull_request_is_left_alone(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    pull.close()
    assert update(pull).report is None
    assert forge.writes == []


def test_the_review_says_when_the_target_already_has_the_edits(forge):
    start(forge)
    pull = forge.open_pull(ALL_VERSIONS)
    forge.commit(ALL_VERSIONS)
    (finding,) = [found for found in update(pull).report.findings if found.rule == "mirror/superseded"]
    assert finding.message.render("en") in pull.summary.body
