"""`docsbot doctor` names each fault that a set-up can have, and writes nothing."""

from argparse import ArgumentParser

import pytest

from docsbot.bot.doctor import access
from docsbot.cli import doctor as command
from docsbot.forges.workflows import workflow_files
from tests.standins.project import ONE_VERSION, start
from tests.standins.server import Server


class Website(Server):
    """Stands in for a docsbot server, and for wherever docsbot's package is kept."""

    def answer(self, request):
        return 200, b"ok", {}


def run_doctor(*arguments):
    command.add_arguments(parser := ArgumentParser())
    return command.run(parser.parse_args(arguments))


@pytest.fixture
def site():
    with Website() as website:
        yield website


@pytest.fixture
def doctor(monkeypatch, capsys):
    """Returns the lines that are not plainly good, as one text, after checking what holds for every run."""

    def run(pull, *arguments, **variables):
        forge = pull.forge
        for name, value in (forge.environment | variables).items():
            monkeypatch.setenv(name, value)
        status = run_doctor(pull.url, *arguments)
        run.output = output = capsys.readouterr().out
        assert status == ("\n✗" in f"\n{output}")
        assert [request for request in forge.writes if not request.path.endswith("/access_tokens")] == []
        assert not any(secret in output for secret in (*forge.tokens, "echoed-secret", "hunter2"))
        return "\n".join(line for line in output.splitlines()[:-1] if not line.startswith("✓"))

    return run


def set_up(forge, settings="", *, source=None, without=(), edit=str, **pull):
    """A repository in which nothing is amiss. Returns a pull request from one of its branches."""
    start(forge, settings)
    files = workflow_files(forge.name, source)
    forge.commit({path: edit(text) for path, text in files.items() if not path.endswith(tuple(without))})
    forge.commit({"pyproject.toml": ""}, repository="tools/docsbot")
    forge.public.add("tools/docsbot")
    forge.scopes, forge.run_results, forge.comments_after_merge = "repo", ["COMPLETED"], True
    forge.variables = {"DOCSBOT_SOURCE": f"git+{forge.url}/tools/docsbot.git@0123abc"}
    return forge.open_pull(ONE_VERSION, **{"fork": False} | pull)


@pytest.fixture(autouse=True)
def http_sources(monkeypatch):
    """Sources must be https, and the stand-ins speak http."""
    monkeypatch.setattr("docsbot.bot.doctor.workflows.is_source", lambda text: "hunter2" not in text)


def in_job(forge):
    return {"DOCSBOT_SOURCE": forge.variables["DOCSBOT_SOURCE"]}


def test_a_sound_set_up_has_nothing_to_say(forge, doctor):
    assert doctor(set_up(forge), **in_job(forge)) == ""
    topics = {line[2:].partition(":")[0] for line in doctor.output.splitlines()[:-1]}
    assert topics == {"Machine", "Identity", "Settings", "Git", "Reads", "Workflows", "Merge rules", "Server"}


def test_it_speaks_the_projects_language(github, doctor, tmp_path):
    (settings := tmp_path / "settings.yml").write_text("extends: ascend\n")
    doctor(set_up(github), "--config", str(settings))
    assert doctor.output.endswith("问题 0 个，警告 0 个，无法判断 0 个。\n")


def test_a_token_that_is_refused(forge, doctor):
    pull = set_up(forge)
    forge.tokens = {}
    assert "Make a new one" in doctor(pull)


def test_an_old_git(github, doctor, monkeypatch):
    monkeypatch.setattr(access, "git_version", lambda _: (2, 30))
    assert "git 2.30 is too old. Install git 2.38" in doctor(set_up(github))


def test_a_gitcode_developer_cannot_label(gitcode, doctor):
    pull = set_up(gitcode)
    gitcode.bot_role = "write"
    assert "✗ Identity: It may not set the status" in doctor(pull)
    assert "Pull Request: update" in doctor.output


@pytest.mark.parametrize(
    ("scopes", "role", "line"),
    [
        ("repo", "read", "✗ Identity: It may not"),
        ("gist, read:org", "admin", "✗ Identity: It may not"),
        (None, "read", "✗ Identity: It may not"),
        (None, "admin", "? Identity: Only a write"),
    ],
)
def test_a_github_token_without_write_access(github, doctor, scopes, role, line):
    pull = set_up(github)
    github.scopes, github.bot_role = scopes, role
    assert line in doctor(pull)


def test_an_app_is_held_to_its_permissions_and_its_own_webhook(github, doctor, site, tmp_path):
    pull = set_up(github, without=[".yml"])
    github.app_permissions["statuses"] = "read"
    github.hooks = [{"url": f"{site.url}/webhooks/github", "lacks": ["push"], "answer": 202}]
    found = doctor(pull, **github.install_app(tmp_path))
    assert "may not set the status" in found
    assert "does not send `push`" in found


def test_what_only_an_administrator_sees_is_left_open(github, doctor):
    pull = set_up(github)
    github.bot_role, github.requests_left = "write", 7
    found = doctor(pull)
    assert [line[0] for line in found.splitlines()] == list("!????")
    assert "7 requests are left" in found


@pytest.mark.parametrize(("status", "body", "remedy"), [(403, {}, "let the token read"), (200, [{}], "report this")])
def test_a_read_that_is_refused_or_has_another_shape(forge, doctor, status, body, remedy):
    pull = set_up(forge)
    forge.fail("GET", "/files$", status, body=body)
    (line,) = doctor(pull, **in_job(forge)).splitlines()
    assert line.startswith("✗ Reads: `files` failed")
    assert remedy in line


def test_git_is_refused(forge, doctor):
    pull = set_up(forge)
    forge.fail("GET", "/info/refs", 403, times=9)
    assert "✗ Git: The pull request cannot be fetched" in doctor(pull)


@pytest.mark.parametrize(("text", "line"), [("bots: 1\n", "bots"), (None, "names no docs")])
def test_bad_or_missing_settings(github, doctor, text, line):
    pull = set_up(github)
    github.commit({".docsbot.yml": text})
    github.workflow_states["docsbot-review.yml"] = "disabled_manually"
    first, second = doctor(pull).splitlines()
    assert (first.startswith("✗ Settings"), line in first, "switched off" in second) == (True, True, True)


def test_pushes_that_would_not_work(github, doctor):
    pull = set_up(github, fork=True)
    assert doctor(pull) == ""
    github.can_push = False
    assert "refused the push" in doctor(pull)
    github.hidden.add(pull.head_repository)
    assert "cannot see the fork" in doctor(pull)


def test_the_source(github, doctor):
    pull = set_up(github)
    github.public.clear()
    assert "cannot be fetched without a password" in doctor(pull)
    github.variables["DOCSBOT_SOURCE"] = "git+https://me:hunter2@host.invalid/docsbot"
    assert "is not a plain address" in doctor(pull)
    github.variables.clear()
    assert "✗ Workflows: The Actions variable `DOCSBOT_SOURCE` is not set" in doctor(pull)


def test_a_source_that_is_a_file(github, doctor, site):
    pull = set_up(github)
    assert doctor(pull, DOCSBOT_SOURCE=f"{site.url}/docsbot.whl") == ""
    site.fail("GET", "/", 404)
    assert "HTTP 404" in doctor(pull)


@pytest.mark.parametrize(
    ("without", "line"),
    [
        (["review.yml"], "✗ Workflows: The default branch lacks `docsbot-review.yml`"),
        (["threads.yml"], "! Workflows: The default branch lacks `docsbot-threads.yml`"),
        ([".yml"], "✗ Server: No workflow and no webhook"),
    ],
)
def test_missing_workflows(github, doctor, without, line):
    assert line in doctor(set_up(github, without=without))


@pytest.mark.parametrize(("without", "line"), [([], "wait for the scheduled"), (["unreviewed.yml"], "are never")])
def test_a_target_branch_that_is_older_than_the_workflows(github, doctor, without, line):
    github.commit({}, "release/1.0", onto=start(github))
    pull = set_up(github, without=without)
    github.open_pull(ONE_VERSION, base="release/1.0")
    assert f"into `release/1.0` {line}" in doctor(pull)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("statuses: write", "statuses: read", "may not write `statuses`"), ("jobs:", "jobs: [", "not a valid workflow")],
)
def test_a_workflow_that_was_edited_badly(github, doctor, old, new, line):
    assert line in doctor(set_up(github, edit=lambda text: text.replace(old, new)))


def test_the_probe_that_the_settings_name_is_missing(github, doctor):
    assert "which the default branch lacks" in doctor(set_up(github, "evidence:\n  workflow: probe.yml\n"))


def test_gitcode_rejects_a_trigger_without_branches(gitcode, doctor):
    pull = set_up(gitcode, edit=lambda text: text.replace('    branches: ["**"]\n', ""))
    gitcode.run_results = []
    found = doctor(pull)
    assert "rejects `docsbot.yml`" in found
    assert "No run of docsbot has started" in found
    gitcode.run_results = ["COMPLETED", "FAILED"]
    assert "The latest run of `docsbot.yml` failed" in doctor(pull)


def test_runs_that_failed_or_wait_and_what_actions_may_not_do(github, doctor):
    pull = set_up(github)
    github.run_workflow(pull, "docsbot-commands.yml", {}, conclusion="failure")
    github.run_workflow(pull, "docsbot-commands.yml", {})
    failed = github.run_workflow(pull, "docsbot-review.yml", {}, conclusion="failure")
    github.run_workflow(pull, "docsbot-review.yml", {}, conclusion="cancelled")
    github.run_workflow(pull, "docsbot-trigger.yml", {}, conclusion="action_required")
    rules = [{"type": "restrict_action_events", "parameters": {"allowed_events": ["pull_request", "push"]}}]
    github.policies = [{"name": state, "enforcement": state, "rules": rules} for state in ("active", "evaluate")]
    github.may_open_pulls = False
    lines = doctor(pull).splitlines()
    expected = (failed["html_url"], "waits for approval", "`active` does not allow `issue_comment`", "backports")
    assert [part in line for part, line in zip(expected, lines, strict=True)] == [True] * 4


@pytest.mark.parametrize(
    ("settings", "marks"), [("", "!"), ("bot: {trial: true}", ""), ("bot: {trial: true, max_inline: 5}", "✗")]
)
def test_threads_that_block_a_merge(forge, doctor, settings, marks):
    forge.merge_rules = {"threads"}
    assert doctor(set_up(forge, settings), **in_job(forge))[:1] == marks


@pytest.mark.parametrize("uses_rulesets", [False, True])
def test_githubs_other_merge_rules(github, doctor, uses_rulesets):
    github.merge_rules, github.uses_rulesets = {"signatures", "queue", "status", "threads"}, uses_rulesets
    pull = set_up(github, "bot: {status: false}", edit=lambda text: text.replace("  merge_group:\n", ""))
    found = doctor(pull)
    assert all(part in found for part in ("Every thread", "must be signed", "merge queue", "`bot.status` is off"))


def test_a_server(forge, doctor, site):
    pull = set_up(forge, without=[".yml"])
    url = site.url.replace("//", "//me:hunter2@") + f"/webhooks/{forge.name}?key=hunter2"
    forge.hooks = [{"url": f"{site.url}/another/robot"}, hook := {"url": url, "answer": 202}]
    assert doctor(pull) == ""
    assert [(request.path, request.headers["Authorization"]) for request in site.traffic] == [("/healthz", None)]
    hook |= {"answer": 401, "lacks": ["issue_comment", "note_events"]}
    site.fail("GET", "/healthz", 503)
    found = doctor(pull)
    assert all(part in found for part in ("does not send", "DOCSBOT_WEBHOOK_SECRET", "answered with 503"))


def test_a_server_beside_workflows(github, doctor, site):
    github.hooks = [{"url": f"{site.url}/webhooks/github", "active": False}]
    found = doctor(set_up(github))
    assert "Both a server and workflows" in found
    assert "is switched off" in found


def test_a_device_is_checked_with_no_forge(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".docsbot.yml").write_text("language: zh\n")
    assert run_doctor("--device", "absent") == 1
    assert "探测无法启动" in capsys.readouterr().out
