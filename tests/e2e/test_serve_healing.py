"""`docsbot serve`, as a process, recovering with nobody's help."""

import resource
import sys

import pytest

from tests.helpers.serving import Service, hide_from_sweep
from tests.standins.project import ALL_VERSIONS, ONE_VERSION, start
from tests.standins.webhooks import hook_for, push_hook


@pytest.fixture
def server(github, tmp_path):
    start(github)
    hide_from_sweep(github)
    with Service(tmp_path / "server", github) as service:
        yield service.start().settle()


def deliver(server, hook):
    server.deliver(hook)
    server.settle()


def test_a_clone_with_an_empty_file_is_fetched_afresh(github, server):
    deliver(server, hook_for(pull := github.open_pull(ONE_VERSION)))
    (file,) = server.data.glob(f"git/*/*/*.git/objects/{pull.head[:2]}/{pull.head[2:]}")
    file.unlink()
    file.touch()
    pull.push(ALL_VERSIONS)
    deliver(server, hook_for(pull))
    assert (pull.status, server.log.count("is damaged"), "tried again" in server.log) == ("success", 1, False)


def test_a_review_that_lacked_a_permission_is_tried_by_each_sweep_until_it_works(github, server):
    github.read_only = True
    pull, closed = github.open_pull(ONE_VERSION), github.open_pull(ONE_VERSION, author="other")
    deliver(server, hook_for(pull))
    deliver(server, hook_for(closed))
    closed.close()
    deliver(server, push_hook(github))
    assert (pull.status, server.log.count("#1 failed"), server.log.count("#2 failed")) == (None, 2, 1)
    github.read_only = False
    deliver(server, push_hook(github))
    assert (pull.status, len(pull.summaries)) == ("failure", 1)
    deliver(server, push_hook(github))
    assert server.log.count("#1: failure") == 1
    assert server.sql("SELECT * FROM docsbot_notes WHERE topic LIKE 'refused/%'") == []


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_health_follows_a_disk_that_fills_and_is_cleared(github, server):
    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    hook = hook_for(pull := github.open_pull(ONE_VERSION))
    assert server.health() == 200
    limit_files(1)
    assert (server.post(hook).status_code, server.health()) == (503, 503)
    limit_files(resource.RLIM_INFINITY)
    assert server.health() == 200
    server.deliver(hook)
    assert server.wait_for(lambda: pull.status) == "failure"
    limit_files(1)
    server.wait_for(lambda: server.health() == 503)  # With no webhook to show it.


def test_an_apps_revoked_token_is_replaced(github, tmp_path):
    start(github)
    hide_from_sweep(github)
    with Service(tmp_path / "server", github, **github.install_app(tmp_path)).start().settle() as server:
        github.revoke_grants()
        deliver(server, hook_for(pull := github.open_pull(ONE_VERSION)))
        assert pull.status == "failure"
