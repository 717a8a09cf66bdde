"""The workflows that users get, and this repository's own."""

import subprocess
from pathlib import Path

import pytest
import yaml

from docsbot.forges.workflows import workflow_files
from docsbot.model.errors import DocsbotError

ROOT = Path(__file__).parents[2]
SOURCE = "git+https://git.example.invalid/tools/docsbot@0123abc"


def parsed(forge):
    return {Path(path).name: yaml.safe_load(text) for path, text in workflow_files(forge, SOURCE, probe=True).items()}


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
def test_no_job_that_can_write_checks_anything_out(forge):
    for name, workflow in parsed(forge).items():
        for job in workflow["jobs"].values():
            can_write = "write" in job.get("permissions", workflow["permissions"]).values() or "secrets." in str(job)
            checks_out = any("checkout" in step.get("uses", "") for step in job["steps"])
            assert not (can_write and checks_out), name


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
    assert "display_title" in job["steps"][-1]["env"]["DOCSBOT_PULL_REQUEST"]


def test_triage_may_create_its_label():
    assert parsed("github")["docsbot-triage.yml"]["jobs"]["triage"]["permissions"]["issues"] == "write"


def test_gitcodes_workflows_keep_to_the_syntax_that_it_accepts():
    for workflow in parsed("gitcode").values():
        for job in workflow["jobs"].values():
            assert job["name"]
            assert isinstance(job["runs-on"], list)
            assert all(step["name"] and "/" not in step.get("uses", "") for step in job["steps"])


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
        repo.commit(workflow_files("github", SOURCE, probe=True))
    done = subprocess.run(linter + ["."] * (linter[0] == "zizmor"), cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
