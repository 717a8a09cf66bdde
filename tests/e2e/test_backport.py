"""A backport from the command to the pull requests, by real processes that are killed on the way."""

import json
import os
import signal
import subprocess
from contextlib import suppress

from tests.helpers.branches import EDITS, INSTALL, OWN_WORDS, UPGRADE, backports, start_branches
from tests.helpers.repos import DOCSBOT
from tests.helpers.serving import Service, held, hide_from_sweep, wait_for
from tests.standins.webhooks import hook_for

COMMAND = "/docsbot backport release-1 release-2"


def assert_exactly_two(forge):
    opened = backports(forge)
    assert {base: (pull.draft, len(pull.subjects), pull.status) for base, pull in opened.items()} == {
        "release-1": (False, 1, "success"),
        "release-2": (True, 1, "success"),
    }
    assert {path: opened["release-1"].read(path) for path in EDITS} == EDITS
    assert {path: opened["release-2"].read(path) for path in EDITS} == {INSTALL: EDITS[INSTALL], **OWN_WORDS}
    assert UPGRADE in opened["release-2"].description


def test_from_a_workflow_with_a_kill_and_a_502(forge, tmp_path):
    start_branches(forge)
    pull = forge.open_pull(EDITS)
    (event := tmp_path / "event.json").write_text(json.dumps({"pull_request": {"number": pull.number}}))
    prefix = "GITHUB" if forge.name == "github" else "ATOMGIT"
    job = {f"{prefix}_EVENT_PATH": str(event), f"{prefix}_REPOSITORY": forge.repository}

    pull.comment(COMMAND, "maintainer")
    assert forge.docsbot("action", **job).returncode == 0
    assert "a draft would be opened" in pull.answers[0].body
    assert not backports(forge)

    pull.merge("squash")
    # The first branch is pushed, and the process dies before it hears what became of the pull request.
    with held(forge, "POST", "/pulls$") as arrived:
        environment = {**os.environ, **forge.environment, **job, "TMPDIR": str(tmp_path)}
        process = subprocess.Popen([*DOCSBOT, "action"], env=environment, start_new_session=True)
        try:
            wait_for(lambda: arrived or process.poll() is not None)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        assert process.wait() == -signal.SIGKILL

    lost = forge.fail("POST", "/pulls$", 502, stored=True)
    for _ in range(2):
        done = forge.docsbot("action", **job)
        assert done.returncode == 0, done.stderr
        assert_exactly_two(forge)
    assert lost.times == 0


def test_from_the_server_with_a_kill_and_a_502(forge, tmp_path):
    start_branches(forge)
    hide_from_sweep(forge)
    pull = forge.open_pull(EDITS)
    with Service(tmp_path / "service", forge) as service:
        pull.comment(COMMAND, "maintainer")
        service.start().deliver(hook_for(pull))
        service.wait_for(lambda: pull.answers)
        service.settle()
        pull.merge("rebase")
        with held(forge, "POST", "/pulls$") as arrived:
            service.deliver(hook_for(pull))
            service.wait_for(lambda: arrived)
            service.kill()
        lost = forge.fail("POST", "/pulls$", 502, stored=True)
        service.start().wait_for(lambda: len(backports(forge)) == 2)
        for opened in backports(forge).values():
            service.deliver(hook_for(opened))
        service.deliver(hook_for(pull))
        service.settle()
    assert_exactly_two(forge)
    assert lost.times == 0
