"""The scheduled review of pull requests that no event has served."""

import json
from datetime import timedelta

import pytest

from docsbot.bot import unreviewed
from docsbot.cli import main
from tests.standins.project import ALL_VERSIONS, ONE_VERSION, start, update


@pytest.fixture
def scheduled(forge, monkeypatch, tmp_path):
    """Runs `docsbot action` as the forge's schedule does, and returns its exit status."""
    (event := tmp_path / "event.json").write_text(json.dumps({"schedule": "41 * * * *"}))
    variables = {
        "github": {"GITHUB_REPOSITORY": forge.repository, "GITHUB_EVENT_PATH": str(event)},
        "gitcode": {"ATOMGIT_REPOSITORY": forge.repository, "ATOMGIT_EVENT_NAME": "Schedule"},
    }
    for name, value in (forge.environment | variables[forge.name]).items():
        monkeypatch.setenv(name, value)
    return lambda *options: main(["action", "--no-commands", *options])


def test_a_pull_request_into_an_older_branch_is_reviewed_and_one_with_a_verdict_is_not_read(forge, scheduled):
    forge.commit({}, "release", onto=start(forge))
    forge.now -= timedelta(days=9)
    update(forge.open_pull(ALL_VERSIONS))
    older, closed = forge.open_pull(ONE_VERSION, base="release"), forge.open_pull(ONE_VERSION)
    closed.close()
    forge.traffic.clear()
    assert scheduled() == 0
    assert (older.status, len(older.summaries), closed.status) == ("failure", 1, None)
    assert not any("/pulls/1/" in request.path or b"p1:" in request.body for request in forge.requests)
    forge.traffic.clear()
    assert (scheduled(), forge.writes) == (0, [])


def test_a_verdict_on_an_earlier_head_does_not_count(forge, scheduled):
    start(forge)
    update(pull := forge.open_pull(ALL_VERSIONS))
    pull.push(ONE_VERSION | {"docs/pytorch_2-7-1/torch.md": pull.git("show", "main:docs/pytorch_2-7-1/torch.md")})
    assert (scheduled(), pull.status) == (0, "failure")


def test_each_run_takes_the_latest_and_the_next_goes_on(forge, scheduled, monkeypatch):
    monkeypatch.setattr(unreviewed, "MAX_REVIEWS", 1)
    start(forge)
    first = forge.open_pull(ONE_VERSION)
    forge.now += timedelta(minutes=1)
    second = forge.open_pull(ONE_VERSION)
    scheduled()
    assert (first.status, second.status) == (None, "failure")
    scheduled()
    assert first.status == "failure"


def test_an_abandoned_pull_request_is_left_alone_until_it_moves_again(forge, scheduled):
    start(forge)
    forge.now -= timedelta(days=40)
    abandoned = forge.open_pull(ONE_VERSION)
    forge.now += timedelta(days=20)
    recent = forge.open_pull(ONE_VERSION)
    assert scheduled("--max-idle-days", "30") == 0
    assert (abandoned.status, abandoned.comments, recent.status) == (None, [], "failure")
    abandoned.push({"src/main.py": "changed = True\n"})
    assert (scheduled("--max-idle-days", "30"), abandoned.status) == (0, "failure")


def test_broken_settings_fail_the_job_and_comment_nowhere(forge, scheduled, capsys):
    forge.commit({".docsbot.yml": "bots: 1\n"}, "broken", onto=start(forge))
    good, bad = forge.open_pull(ONE_VERSION), forge.open_pull(ONE_VERSION, base="broken")
    assert scheduled() == 2
    assert (good.status, bad.status, bad.comments) == ("failure", None, [])
    assert f"{bad.url} could not be checked" in capsys.readouterr().out
