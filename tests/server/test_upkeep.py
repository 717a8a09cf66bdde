"""Settings, the schedule, heartbeats and the cache."""

import os
from datetime import UTC, datetime

import pytest

from docsbot.git.remote import Clone
from docsbot.model.errors import DocsbotError
from docsbot.server import cache as cache_module
from docsbot.server.cache import GitCache
from docsbot.server.database import Database
from docsbot.server.schedule import due_jobs
from docsbot.server.settings import read_settings
from docsbot.server.workers import MISSED_BEATS, Heartbeat


@pytest.fixture
def settings(github):
    usual = {"GITCODE_API_URL": github.url, "DOCSBOT_WEBHOOK_SECRET": "secret", "DOCSBOT_REPOS": "project/docs"}
    return lambda **environment: read_settings({**github.environment, **usual, **environment})


def test_repositories_are_read_as_people_list_them(settings):
    found = settings(DOCSBOT_REPOS=" Project/Docs ,\ngithub:other/site，project/Docs,")
    assert [served.repository for served in found.served] == ["project/Docs", "other/site"]
    assert found.find("github", "OTHER/site").certain
    assert not found.find("gitcode", "other/site")


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({"DOCSBOT_REPOS": ""}, "set DOCSBOT_REPOS"),
        ({"DOCSBOT_REPOS": "project/*"}, "not a repository's owner/name"),
        ({"DOCSBOT_REPOS": "https://forge.invalid/project/docs"}, "takes owner/name"),
        ({"DOCSBOT_REPOS": "gitcode:project/docs"}, "GITCODE_TOKEN is not set"),
        ({"GITHUB_TOKEN": ""}, "set GITHUB_TOKEN, GITCODE_TOKEN"),
        ({"DOCSBOT_TRIAGE_HOUR": "24"}, "0 to 23"),
        ({"DOCSBOT_JOBS": "0"}, "above zero"),
    ],
)
def test_a_wrong_setting_is_named(settings, environment, cause):
    with pytest.raises(DocsbotError, match=cause):
        settings(**environment)


def test_triage_is_due_once_a_day_even_across_midnight(settings):
    def causes(hour, *moments):
        found = settings(DOCSBOT_TRIAGE_HOUR=hour)
        due = (due_jobs(found.served[0], found, datetime(2030, 1, day, at, tzinfo=UTC)) for day, at in moments)
        return [next((cause for job, cause in jobs if job.kind == "triage"), None) for jobs in due]

    moments = (1, 22), (1, 23), (2, 1), (2, 2), (2, 23)
    assert causes("23", *moments) == [None, "2030-01-01", "2030-01-01", None, "2030-01-02"]
    assert causes("off", *moments) == [None] * 5


class Holdings:
    """The part of the queue that a heartbeat uses."""

    def __init__(self, *workers):
        self.workers = set(workers)

    def busy_workers(self):
        return set(self.workers)

    def take_over(self, worker):
        self.workers.remove(worker)


def test_only_a_silent_workers_jobs_are_taken_over(tmp_path):
    database = Database("", tmp_path)
    watcher, alive, dead = (Heartbeat(database, made(tmp_path / name)) for name in "abc")
    queue = Holdings(watcher.worker, alive.worker, dead.worker)
    for beat in range(MISSED_BEATS * 3):
        assert (dead.worker in queue.workers) == (beat <= MISSED_BEATS)
        if beat % (MISSED_BEATS - 1) == 0:
            alive.beat()
        watcher.watch(queue)
    assert queue.workers == {watcher.worker, alive.worker}


def test_a_restart_takes_over_from_its_forerunner_at_once(tmp_path):
    database = Database("", tmp_path)
    queue = Holdings(Heartbeat(database, tmp_path).worker)
    Heartbeat(database, tmp_path).watch(queue)
    assert not queue.workers


def made(directory):
    directory.mkdir()
    return directory


def clone_of(data, name, size, age):
    path = Clone(data / "git/host/owner" / f"{name}.git").path
    (path / "objects/filler").write_bytes(bytes(size))
    for file in path.rglob("*"):
        os.utime(file, (1e9 - age, 1e9 - age))
    return path


def test_the_clones_unused_for_longest_go_but_never_under_a_job(tmp_path, monkeypatch):
    clones = [clone_of(tmp_path, name, 40_000, age) for name, age in (("a", 2), ("b", 3), ("c", 1))]
    cache = GitCache(tmp_path, 100_000)
    monkeypatch.setattr(cache_module, "LONGEST_PAUSE_SECONDS", 0.01)
    with cache.use():
        cache.tidy()
    assert [clone.exists() for clone in clones] == [True, True, True]
    cache.tidy()
    assert [clone.exists() for clone in clones] == [True, False, True]
    assert sum(file.stat().st_size for file in tmp_path.rglob("filler")) == 80_000


def test_the_oldest_refs_go(tmp_path, monkeypatch):
    clone = Clone(clone_of(tmp_path, "a", 0, 0))
    commit = clone.run("commit-tree", "-m", "Start", clone.run("mktree").decode().strip()).decode().strip()
    for number in (1, 2, 3):
        clone.run("update-ref", f"refs/pulls/{number}/head", commit)
        os.utime(clone.path / f"refs/pulls/{number}/head", (1e9 - number, 1e9 - number))
    monkeypatch.setattr(cache_module, "MAX_REFS", 2)
    GitCache(tmp_path, 10**9).tidy()
    assert clone.run("for-each-ref", "--format=%(refname)").split() == [b"refs/pulls/1/head", b"refs/pulls/2/head"]
