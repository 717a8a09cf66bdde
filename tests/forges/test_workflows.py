"""The workflows that users get, and this repository's own."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from docsbot.forges.workflows import workflow_files
from docsbot.model.errors import DocsbotError
from tests.standins.project import ALL_VERSIONS, start, update

ROOT = Path(__file__).parents[2]
SOURCE = "git+https://git.example.invalid/tools/docsbot@0123abc"


def parsed(forge):
    files = workflow_files(forge, SOURCE, probe=True, update=True)
    return {Path(path).name: yaml.safe_load(text) for path, text in files.items()}


def step_named(workflow, name):
    steps = [step for job in workflow["jobs"].values() for step in job["steps"]]
    return next(step for step in steps if name in (step.get("name"), step.get("id")))


def run_step(step, expressions, **variables):
    """Run a step's script as a runner would. An expression gets its value from `expressions`, or is empty."""

    def filled(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: str(expressions.get(found[1], "")), text)

    environment = os.environ | variables | {name: filled(value) for name, value in step["env"].items()}
    return subprocess.run(["bash", "-e", "-c", step["run"]], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    "source", ["docsbot", "", 'https://host/a"\nrun: x', "https://me:secret@host/a", "https://h/${{x}}"]
)
def test_the_source_must_be_a_plain_address(source):
    with pytest.raises(DocsbotError, match="install docsbot from"):
        workflow_files("github", source)


@pytest.mark.parametrize("forge", ["github", "gitcode"])
def test_the_probe_comes_only_when_asked_for_and_the_source_is_filled_in(forge):
    files = workflow_files(forge, SOURCE)
    assert workflow_files(forge, SOURCE, probe=True).keys() - files.keys() == {f".{forge}/workflows/docsbot-probe.yml"}
    assert all(SOURCE in text for text in files.values() if "pip install" in text)


@pytest.mark.parametrize("forge", ["github", "gitcode"])
def test_no_job_that_can_write_checks_a_pull_request_out(forge):
    for name, workflow in parsed(forge).items():
        for job in workflow["jobs"].values():
            can_write = "write" in job.get("permissions", workflow["permissions"]).values() or "secrets." in str(job)
            checks_out = any("checkout" in step.get("uses", "") for step in job["steps"])
            # Under these events there is no pull request to check out.
            is_unprovoked = workflow[True].keys() <= {"schedule", "workflow_dispatch"}
            assert is_unprovoked or not (can_write and checks_out), name


def test_the_review_follows_workflows_that_exist():
    workflows = parsed("github")
    # YAML reads the key `on` as true.
    followed = workflows["docsbot-review.yml"][True]["workflow_run"]["workflows"]
    assert followed == [workflows[f"docsbot-{name}.yml"]["name"] for name in ("trigger", "probe")]
    assert not any("pull_request_target" in workflow[True] for workflow in workflows.values())


def test_commands_in_threads_reach_the_one_job_that_answers():
    threads, commands = (parsed("github")[f"docsbot-{name}.yml"] for name in ("threads", "commands"))
    assert commands[True]["workflow_run"]["workflows"] == [threads["name"]]
    assert threads["run-name"] == "${{ github.event.pull_request.number }}"
    job = commands["jobs"]["commands"]
    assert "display_title" in job["concurrency"]["group"]
    assert "display_title" in step_named(commands, "docsbot")["env"]["DOCSBOT_PULL_REQUEST"]


def test_triage_may_create_its_label():
    assert parsed("github")["docsbot-triage.yml"]["jobs"]["triage"]["permissions"]["issues"] == "write"


def test_gitcodes_workflows_keep_to_the_syntax_that_it_accepts():
    for workflow in parsed("gitcode").values():
        for job in workflow["jobs"].values():
            assert job["name"]
            assert isinstance(job["runs-on"], list)
            assert all(step["name"] and "/" not in step.get("uses", "") for step in job["steps"])
            assert all(re.fullmatch(r"[\w ,;:./()-]+", step["name"]) for step in job["steps"])
            assert {step.get("if") for step in job["steps"]} <= {None, "${{ always() }}"}
        for event in workflow[True].keys() & {"pull_request", "pull_request_target"}:
            assert workflow[True][event]["branches"] == ["**"]


@pytest.mark.parametrize("match", [re.search, re.fullmatch])
def test_gitcodes_filter_takes_commands_and_not_the_bots_advice(match):
    (pattern,) = parsed("gitcode")["docsbot.yml"][True]["pull_request_comment"]["comments"]
    assert all(match(pattern, text) for text in ("/docsbot fix", "Thanks.\r\n/docsbot fix\r\nMore."))
    assert not match(pattern, "<!-- docsbot:summary:1 {} -->\n\nComment `/docsbot fix`.")


@pytest.mark.parametrize("forge", ["github", "gitcode"])
def test_an_unset_source_is_explained(forge):
    text = workflow_files(forge, None)[f".{forge}/workflows/docsbot-unreviewed.yml"]
    done = run_step(step_named(yaml.safe_load(text), "Install docsbot"), {})
    assert done.returncode
    assert "DOCSBOT_SOURCE: set this Actions variable" in done.stderr


def run_on_github(github, step, pull):
    expressions = {
        "github.token": github.token,
        "github.server_url": github.url,
        "github.repository": github.repository,
        "github.run_id": 55,
        "inputs.token": github.token,
        "github.event.workflow_run.head_sha || github.event.pull_request.head.sha": pull.head,
        "github.event.issue.number": pull.number,
        "github.event.workflow_run.head_sha": pull.head,
        "github.event.merge_group.head_sha": "0" * 40,
    }
    done = run_step(step, expressions, GITHUB_API_URL=github.api_url, GITHUB_REPOSITORY=github.repository)
    assert done.returncode == 0, done.stderr


def test_a_job_that_fails_before_docsbot_starts_says_so_on_the_pull_request(github):
    start(github)
    pull = github.open_pull(ALL_VERSIONS)
    for name in ("review", "commands"):
        step = step_named(parsed("github")[f"docsbot-{name}.yml"], "Say that docsbot could not start")
        assert step["if"].startswith("failure() && steps.docsbot.outcome == 'skipped'")
        run_on_github(github, step, pull)
    run = f"{github.repository_url}/actions/runs/55"
    assert (pull.status, github.statuses[pull.head]["docsbot"]["target_url"]) == ("error", run)
    assert pull.comments[0].body.endswith(run)


def test_the_action_says_so_too(github):
    start(github)
    pull = github.open_pull(ALL_VERSIONS)
    run_on_github(github, yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1], pull)
    assert pull.status == "error"


def test_the_merge_queue_gets_its_status(github):
    start(github)
    review = parsed("github")["docsbot-review.yml"]
    assert "merge_group" in review[True]
    run_on_github(github, review["jobs"]["queue"]["steps"][0], github.open_pull(ALL_VERSIONS))
    assert github.statuses["0" * 40]["docsbot"]["state"] == "success"


@pytest.mark.parametrize(("is_installed", "status"), [(False, "error"), (True, "success")])
def test_a_failed_install_leaves_no_pass_behind_on_gitcode(gitcode, tmp_path, is_installed, status):
    start(gitcode)
    update(pull := gitcode.open_pull(ALL_VERSIONS))
    (docsbot := tmp_path / "docsbot").write_text(f"#!/bin/sh\nexit {int(not is_installed)}\n")
    docsbot.chmod(0o755)
    done = run_step(
        step_named(parsed("gitcode")["docsbot.yml"], "Say if docsbot could not start"),
        {"secrets.DOCSBOT_TOKEN": gitcode.token, "atomgit.event.pull_request.number": 1},
        ATOMGIT_API_URL=gitcode.url,
        ATOMGIT_REPOSITORY=gitcode.repository,
        PATH=f"{tmp_path}:{os.environ['PATH']}",
    )
    assert (done.returncode, pull.status) == (0, status), done.stderr


@pytest.mark.slow
def test_the_install_step_gives_the_locked_dependencies_whatever_is_checked_out(tmp_path, monkeypatch):
    (checkout := tmp_path / "checkout").mkdir()
    (checkout / "uv.toml").write_text('required-version = "==0.1.0"\n')
    monkeypatch.chdir(checkout)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    step = step_named(parsed("github")["docsbot-review.yml"], "Install docsbot")
    path = f"{tmp_path}/venv/bin:{os.environ['PATH']}"
    done = run_step(step | {"env": {"DOCSBOT_SOURCE": ROOT.as_uri()}}, {}, PATH=path)
    assert done.returncode == 0, done.stderr
    subprocess.run([tmp_path / "venv/bin/docsbot", "action", "--help"], check=True, capture_output=True)
    listed = subprocess.check_output([tmp_path / "venv/bin/pip", "list", "--format=freeze"], text=True)
    installed = dict(line.lower().replace("_", "-").split("==") for line in listed.split())
    locked = {item["name"]: item["version"] for item in tomllib.loads((ROOT / "uv.lock").read_text())["package"]}
    assert installed.keys() - locked.keys() <= {"pip", "setuptools", "uv"}
    assert all(locked.get(name, version) == version for name, version in installed.items())


@pytest.mark.slow
@pytest.mark.parametrize("whose", ["users'", "own"])
@pytest.mark.parametrize(
    "linter", [["actionlint"], ["zizmor", "--offline", "--persona=pedantic", "--strict-collection"]]
)
def test_the_linters_pass(repo, linter, whose):
    if whose == "own":
        files = [ROOT / "action.yml", *ROOT.glob(".github/workflows/*")]
        repo.commit({str(file.relative_to(ROOT)): file.read_bytes() for file in files})
    else:
        repo.commit(workflow_files("github", SOURCE, probe=True, update=True))
    done = subprocess.run(linter + ["."] * (linter[0] == "zizmor"), cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
