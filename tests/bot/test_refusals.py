"""What the bot does when the forge will not take a status, a summary or a review."""

from tests.standins.project import (
    ALL_VERSIONS,
    GUIDE,
    ONE_VERSION,
    assert_settled,
    command,
    faulty,
    guide,
    start,
    start_guides,
    update,
)

TOO_QUICK = {"message": "Unprocessable Entity", "errors": ["was submitted too quickly"]}


def test_a_gitcode_developer_says_in_the_summary_that_it_cannot_label(gitcode):
    start(gitcode)
    gitcode.bot_role = "write"
    pull = gitcode.open_pull(ALL_VERSIONS)
    assert "Maintainer" in update(pull).forbidden[0]
    assert "may not set its status" in pull.summary.body
    assert pull.status is None
    gitcode.traffic.clear()
    update(pull)
    assert [request.path.rpartition("/")[2] for request in gitcode.writes] == ["labels", "labels"]
    gitcode.bot_role = "maintain"
    update(pull)
    assert (pull.status, "may not" in pull.summary.body) == ("success", False)
    assert_settled(pull)


def test_githubs_404_for_no_write_access_is_not_taken_for_a_race(github):
    start(github)
    github.scopes, github.bot_role = "repo", "read"
    pull = github.open_pull(ONE_VERSION)
    assert update(pull).forbidden == (
        "set the status to failure (which needs write access with “Commit statuses: write”)",
    )
    assert sum("/statuses/" in request.path for request in github.writes) == 1
    assert "may not set its status" in pull.summary.body


def test_a_token_with_no_scopes_tries_each_write_once(github):
    start_guides(github)
    github.scopes = ""
    assert len(update(github.open_pull({GUIDE: guide(faulty(1))})).forbidden) == len(github.writes) == 3


def test_a_404_for_a_head_that_has_gone_is_still_a_race(github):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    github.fail("POST", "/statuses/", 404, before=lambda: pull.push(ALL_VERSIONS))
    assert (update(pull).forbidden, pull.status) == ((), "success")


def test_writing_too_quickly_loses_neither_the_suggestions_nor_the_summary(github):
    start_guides(github)
    github.fail("POST", "/reviews$", 422, body=TOO_QUICK)
    github.fail("POST", "/comments$", 422, body=TOO_QUICK)
    update(pull := github.open_pull({GUIDE: guide(faulty(1))}))
    assert (len(pull.threads), "refused the full report" in pull.summary.body) == (1, False)


def test_recheck_sends_again_what_was_refused(github):
    start_guides(github)
    github.fail("POST", "/reviews$", 422)
    github.fail("POST", "/comments$", 422)
    update(pull := github.open_pull({GUIDE: guide(faulty(1))}))
    assert_settled(pull)
    assert (pull.threads, "refused the full report" in pull.summary.body) == ([], True)
    command(pull, "/docsbot recheck")
    assert (len(pull.threads), "refused the full report" in pull.summary.body) == (1, False)


def test_recheck_sends_again_the_very_text_that_was_refused(forge):
    start(forge)
    forge.fail("POST", "/comments$", 422)
    update(pull := forge.open_pull(ONE_VERSION))
    assert "torch.var" not in pull.summary.body
    command(pull, "/docsbot recheck")
    assert "torch.var" in pull.summary.body


def test_gits_reason_for_refusing_a_push_is_logged(github, caplog):
    start(github)
    github.can_push = False
    command(github.open_pull(ONE_VERSION), "/docsbot sync-versions")
    assert "the push was refused" in caplog.text
    assert "403" in caplog.text


def test_a_forge_that_rewrites_comments_gets_no_second_summary(gitcode):
    start(gitcode)
    update(pull := gitcode.open_pull(ONE_VERSION))
    pull.summary.body = pull.summary.body.replace("\n\n", "\n \n")
    assert update(pull).writes == ("edit the summary",)
    assert len(pull.summaries) == 1
