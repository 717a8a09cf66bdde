"""What is particular to each forge: addresses, signing in and its oddities."""

from datetime import timedelta

import pytest

from docsbot.bot.review import update_pull_request
from docsbot.forges import FORGES, locate
from docsbot.forges.protocol import Status
from docsbot.forges.transport import OutcomeUnknownError, TemporaryError, web_address
from docsbot.model.errors import DocsbotError
from tests.standins.project import NEWEST, ONE_VERSION, command, connect, start, update


@pytest.mark.parametrize(
    "tail", ["/pull/12", "/pull/12/files?w=1", "/merge_requests/12#note_1", "/pulls/12/", "", ".git"]
)
def test_addresses_as_people_copy_them(forge, tail):
    found, number = locate(f" {forge.repository_url}{tail}\n", forge.environment)
    assert (found.repository, number) == (forge.repository, 12 if "12" in tail else None)


def test_an_address_cannot_send_a_token_elsewhere(github, gitcode):
    with pytest.raises(DocsbotError, match="not a configured forge"):
        locate(f"{gitcode.repository_url}/pull/1", github.environment)
    with pytest.raises(DocsbotError, match="owner/name"):
        locate(f"{github.url}/../docs/pull/1", github.environment)


def test_the_web_address_follows_from_the_apis():
    assert web_address("https://api.forge.invalid/api/v5") == "https://forge.invalid"
    assert web_address("https://code.invalid:8443/api/v3") == "https://code.invalid:8443"


@pytest.fixture
def app(github, tmp_path):
    return github.install_app(tmp_path)


def grants(github):
    return [request.json for request in github.requests if request.path.endswith("/access_tokens")]


def test_an_app_reviews_and_pushes_with_one_narrowed_token(github, app):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    pull.comment("/docsbot sync-versions")
    host = FORGES["github"].connect(app)
    for _ in range(2):
        update_pull_request(host.forge(github.repository), 1)
    assert (len(pull.subjects), len(pull.summaries), pull.status) == (2, 1, "success")
    assert grants(github) == [{"repositories": ["docs"]}]


def test_an_apps_token_is_renewed_before_it_runs_out(github, app):
    start(github)
    github.grant_lifetime = timedelta(minutes=5)
    forge = FORGES["github"].connect(app).forge(github.repository)
    assert forge.remote(github.repository).token != forge.remote(github.repository).token


def test_an_apps_revoked_token_is_not_used_again(github, app):
    start(github)
    github.open_pull(ONE_VERSION)
    forge = FORGES["github"].connect(app).forge(github.repository)
    forge.pull_request(1)
    github.revoke_grants()
    with pytest.raises(TemporaryError, match="revoked"):
        forge.pull_request(1)
    assert (forge.pull_request(1).number, len(grants(github))) == (1, 2)


def test_an_apps_token_that_lacks_a_permission_is_not_kept(github, app):
    start(github)
    github.open_pull(ONE_VERSION)
    github.fail("POST", "/statuses/", 403)
    host = FORGES["github"].connect(app)
    assert update_pull_request(host.forge(github.repository), 1).forbidden
    assert len(grants(github)) == 2


@pytest.mark.parametrize("content", [None, "", "not a key"])
def test_a_bad_app_key_is_explained(app, tmp_path, content):
    if content is not None:
        (tmp_path / "bad.pem").write_text(content)
    with pytest.raises(DocsbotError, match="RSA private key"):
        FORGES["github"].connect({**app, "GITHUB_APP_KEY_FILE": str(tmp_path / "bad.pem")})


def test_a_renamed_repository_is_written_to_under_its_new_name(github):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    github.renamed["project/old"] = github.repository
    with pytest.raises(OutcomeUnknownError, match="307"):
        FORGES["github"].connect(github.environment).forge("project/old").post_comment(1, "Lost?")
    update_pull_request(FORGES["github"].connect(github.environment).forge("project/old"), 1)
    assert (pull.comments, pull.status) == ([pull.summary], "failure")


def test_a_status_is_cut_to_what_github_takes(github):
    start(github)
    github.open_pull(ONE_VERSION)
    forge, status = connect(github), Status("success", "🎉" + "好" * 200)
    forge.set_status(forge.pull_request(1), status)
    assert forge.shows_status(forge.conversation(1), status)


def test_triages_reading_needs_no_access_to_statuses(github):
    start(github)
    github.open_pull(ONE_VERSION).record("review-requested", "maintainer")
    github.may_read_statuses = False
    forge = connect(github)
    (conversation,) = forge.conversations(forge.open_pulls(), ())
    assert [event.kind for event in conversation.events] == ["review request"]


def test_a_deleted_fork_is_still_reviewed(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    forge.repositories.remove(pull.head_repository)
    pull.comment("/docsbot sync-versions", "maintainer")
    update(pull)
    assert "deleted" in pull.answers[0].body
    assert pull.status == "failure"


def test_a_private_fork_is_not_called_deleted_and_its_runs_count(github):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    github.hidden.add(pull.head_repository)
    assert "cannot see the fork" in command(pull, "/docsbot sync-versions")
    run, forge = github.run_workflow(pull, "probe.yml", {}), connect(github)
    assert forge.workflow_run(forge.pull_request(1), "probe.yml").id == run["id"]


def test_a_run_that_waits_for_approval_is_held(github):
    start(github)
    github.run_workflow(github.open_pull(ONE_VERSION), "probe.yml", {}, conclusion="action_required")
    run = (forge := connect(github)).workflow_run(forge.pull_request(1), "probe.yml")
    assert (run.held, run.running) == (True, False)


def test_on_gitcode_a_command_whose_thread_was_resolved_is_not_edited(gitcode):
    start(gitcode)
    pull = gitcode.open_pull(ONE_VERSION)
    pull.comment("/docsbot skip-versions 2.7.1 2.11", path=NEWEST, line=8, resolved=True)
    update(pull)
    assert pull.status == "success"


def test_gitcodes_login_can_be_given_when_the_token_may_not_ask(gitcode):
    start(gitcode)
    gitcode.open_pull(ONE_VERSION)
    assert connect(gitcode, GITCODE_LOGIN="mistaken").conversation(1).login == gitcode.bot
    gitcode.may_read_user = False
    assert connect(gitcode, GITCODE_LOGIN="given").conversation(1).login == "given"
    with pytest.raises(DocsbotError, match="GITCODE_LOGIN"):
        connect(gitcode).conversation(1)


def test_without_an_access_level_gitcode_trusts_only_admins(gitcode):
    start(gitcode)
    gitcode.roles["owner"] = "admin"
    gitcode.fail("GET", "/collaborators$", 403, times=9)
    assert [connect(gitcode).can_write(login) for login in ("owner", "maintainer", "reporter")] == [True, False, False]


def test_gitcodes_own_reply_to_a_changed_line_is_no_answer(gitcode):
    start(gitcode)
    pull = gitcode.open_pull(ONE_VERSION)
    pull.reply(pull.comment("Why?", "maintainer", path="page.md", line=1), "changed this line on [0123abc](link)")
    assert connect(gitcode).conversation(1).threads[0].replies == 0
