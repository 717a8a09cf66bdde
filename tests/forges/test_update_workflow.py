"""The script of the scheduled update, run with real git and a stand-in for GitHub's command line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from docsbot.forges.workflows import workflow_files
from tests.helpers.claims import SETTINGS, pages
from tests.helpers.junit import case, junit

BRANCH, PAGE = "docsbot/update", "docs/pytorch_2-12-0/torch.md"
GH = """#!/bin/sh
case "$1 $2" in
  "run download") mkdir -p "$RUNNER_TEMP/results/one" && cp "$FORGE/results.xml" "$RUNNER_TEMP/results/one" ;;
  "pr list") [ ! -e "$FORGE/open" ] || echo 7 ;;
  "pr create") touch "$FORGE/open"; echo create >> "$FORGE/log" ;;
  "pr edit") echo edit >> "$FORGE/log" ;;
  "pr close") rm "$FORGE/open"; echo close >> "$FORGE/log" ;;
esac
"""


@pytest.fixture
def jobs():
    files = workflow_files("github", "git+https://git.example.invalid/tools/docsbot@0123abc", update=True)
    return yaml.safe_load(files[".github/workflows/docsbot-update.yml"])["jobs"]


@pytest.fixture
def propose(jobs, repo, tmp_path):
    """Runs the script on a fresh clone, with these APIs passing. Gives all that was asked of GitHub so far."""
    repo.commit({".docsbot.yml": SETTINGS} | pages("torch.var|否|-", "torch.std|否|-", versions=["2-12-0"]))
    forge, step = tmp_path / "forge", jobs["propose"]["steps"][-1]
    forge.mkdir()
    (forge / "log").touch()
    (forge / "gh").write_text(GH)
    (forge / "gh").chmod(0o755)

    def run(*apis):
        cases = (case(api, hardware=hardware) for api in apis for hardware in ("A2", "A3", "950DT"))
        (forge / "results.xml").write_bytes(junit(*cases, version="2.12.0"))
        runner = tmp_path / f"run-{len(list(tmp_path.iterdir()))}"
        repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), runner / "checkout")
        variables = {key: value for key, value in os.environ.items() if not key.startswith("GIT_AUTHOR")} | step["env"]
        variables |= {"FORGE": forge, "RUNNER_TEMP": runner, "GITHUB_STEP_SUMMARY": runner / "summary"}
        variables |= {"GITHUB_RUN_ID": "1", "GITHUB_REF_NAME": "main"}
        variables["PATH"] = os.pathsep.join([str(forge), str(Path(sys.executable).parent), os.environ["PATH"]])
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        subprocess.run(command, cwd=runner / "checkout", env=variables, check=True)
        return (forge / "log").read_text().split()

    return run


def test_the_job_that_runs_tests_can_only_read(jobs):
    assert jobs["discover"]["permissions"] == {"contents": "read"}
    assert "docsbot probe" not in str(jobs["propose"])


def test_one_pull_request_follows_the_results(repo, propose):
    assert propose() == []
    assert propose("torch.var") == ["create"]
    first = repo.git("rev-parse", BRANCH)
    assert propose("torch.var") == ["create", "edit"]
    assert repo.git("rev-parse", BRANCH) == first
    assert propose("torch.var", "torch.std") == ["create", "edit", "edit"]
    assert "否|-" not in repo.git("show", f"{BRANCH}:{PAGE}")
    assert repo.git("rev-parse", f"{BRANCH}^") == repo.git("rev-parse", "main")
    assert propose()[-1] == "close"


def test_a_branch_that_someone_has_worked_on_is_left_alone(repo, propose):
    propose("torch.var")
    repo.git("checkout", "-q", BRANCH)
    theirs = repo.commit({"README.md": "Mine.\n"})
    repo.git("checkout", "-q", "main")
    assert propose("torch.var", "torch.std") == propose() == ["create"]
    assert repo.git("rev-parse", BRANCH) == theirs
