"""`docsbot action`, as a process, with the variables and event files of each forge's runners."""

import json

import pytest

from docsbot.forges import ci_job
from tests.standins.project import ALL_VERSIONS, ONE_VERSION, PAGES, SUPPORTED, start


@pytest.fixture
def action(github, tmp_path):
    start(github)

    def run(event, *arguments):
        (file := tmp_path / "event.json").write_text(json.dumps(event))
        variables = {"GITHUB_EVENT_PATH": file, "GITHUB_STEP_SUMMARY": tmp_path / "summary.md"}
        done = github.docsbot("action", *arguments, GITHUB_REPOSITORY=github.repository, **variables)
        assert "Traceback" not in done.stderr
        return done

    return run


def test_a_workflow_run_finds_the_forks_pull_request(github, action):
    other = github.open_pull(ALL_VERSIONS, author="someone", branch="docs")
    pull = github.open_pull(ONE_VERSION, branch="docs")
    run = github.run_workflow(pull, "docsbot-trigger.yml", {})
    assert run["pull_requests"] == []
    assert action({"workflow_run": run}, "--exit-zero-if-posted").returncode == 0
    assert (pull.status, other.status) == ("failure", None)


def test_a_workflow_run_for_an_old_head_reviews_the_new_one(github, action):
    """It may have displaced the run that waited to do so."""
    pull = github.open_pull(ONE_VERSION)
    run = github.run_workflow(pull, "docsbot-trigger.yml", {})
    pull.push(ALL_VERSIONS)
    assert action({"workflow_run": run}).returncode == 0
    assert (list(github.statuses), pull.status) == ([pull.head], "success")


def test_repeated_and_reordered_events_act_once(github, action):
    pull = github.open_pull(ONE_VERSION)
    opened = {"pull_request": {"number": pull.number, "head": {"sha": pull.head}}}
    note = pull.comment("/docsbot sync-versions")
    commented = {"issue": {"number": pull.number, "pull_request": {}}, "comment": {"id": note.id}}
    for event in (commented, opened, commented):
        assert action(event).returncode == 0
    assert (len(pull.subjects), len(pull.answers), len(pull.summaries), pull.status) == (2, 1, 1, "success")
    assert [pull.read(path) for path in PAGES] == [SUPPORTED] * 3
    assert "waiting for a maintainer's approval" in pull.answers[0].body


def test_the_review_job_leaves_commands_alone(github, action):
    pull = github.open_pull(ONE_VERSION)
    pull.comment("/docsbot sync-versions")
    assert action({"pull_request": {"number": 1}}, "--no-commands").returncode == 1
    assert (pull.answers, pull.status) == ([], "failure")


def test_a_comment_on_an_issue_is_not_a_pull_request(github, action):
    assert action({"issue": {"number": 1}}).returncode == 0
    assert github.traffic == []


def test_a_read_only_token_gives_annotations_and_a_job_summary(github, action, tmp_path):
    pull = github.open_pull(ONE_VERSION)
    github.read_only = True
    done = action({"pull_request": {"number": 1}}, "--exit-zero-if-posted")
    assert done.returncode == 1
    assert "\n::error file=docs/pytorch_2-12-0/torch.md," in done.stdout
    assert "`torch.var`" in (tmp_path / "summary.md").read_text()
    assert pull.comments == []


def test_an_event_without_a_pull_request_is_explained(action):
    done = action({"ref": "refs/heads/main"})
    assert done.returncode == 2
    assert "DOCSBOT_PULL_REQUEST" in done.stderr


def test_a_passing_change_passes_a_forks_read_only_job(github, action):
    github.open_pull(ALL_VERSIONS)
    github.read_only = True
    assert action({"pull_request": {"number": 1}}).returncode == 0


@pytest.mark.parametrize("files", [ALL_VERSIONS, {"src/main.py": "pass\n"}], ids=["docs", "code"])
def test_a_job_that_cannot_label_fails_although_the_change_passes(gitcode, files):
    start(gitcode)
    gitcode.open_pull(files)
    gitcode.bot_role = "write"
    done = gitcode.docsbot(
        "action", "--exit-zero-if-posted", ATOMGIT_REPOSITORY=gitcode.repository, DOCSBOT_PULL_REQUEST=1
    )
    assert (done.returncode, "needs the role Maintainer" in done.stderr) == (2, True)


@pytest.mark.parametrize("source", ["variable", "pull_request", "issue", "run"])
def test_gitcode_names_its_pull_request_in_any_of_four_ways(gitcode, tmp_path, source):
    start(gitcode)
    pull = gitcode.open_pull(ONE_VERSION)
    event = tmp_path / "event.json"
    if source in ("pull_request", "issue"):
        event.write_text(json.dumps({source: {"number": 1}}))
    gitcode.runs["abc"] = "1" if source == "run" else None
    job = ci_job(
        gitcode.environment
        | {
            "ATOMGIT_REPOSITORY": gitcode.repository,
            "ATOMGIT_EVENT_NAME": "pull_request_comment",
            "ATOMGIT_EVENT_PATH": str(event),
            "ATOMGIT_RUN_ID": "abc",
            "GITCODE_API_URL": gitcode.url,
            "GITHUB_REPOSITORY": "also/set",
            "DOCSBOT_PULL_REQUEST": "1" if source == "variable" else "${{ atomgit.event.pull_request.number }}",
        }
    )
    assert [job.forge.pull_request(number).url for number in job.numbers] == [pull.url]
