"""What a run costs. benchmarks/triage.py measures the same at full size."""

from docsbot.git import Repository
from tests.bot.triage.days import triage
from tests.standins.crowd import crowd


def test_requests_and_git_processes_follow_the_docs_pull_requests_alone(forge, monkeypatch):
    crowd(forge, total=400, docs=20)
    processes, run = [], Repository.run
    monkeypatch.setattr(Repository, "run", lambda *words, **more: processes.append(words[1]) or run(*words, **more))
    digest = triage(forge)
    assert (digest.open, len(digest.pulls), digest.problems) == (400, 20, ())
    acted = sum(bool(item.actions) for item in digest.pulls)
    assert acted
    # The list, the histories and the last looks; on GitCode also its own login and the members.
    expected = {"github": 4 + 2 + acted, "gitcode": 4 + 20 + 3 * acted + 2}
    assert sum(not request.is_write for request in forge.requests) == expected[forge.name]
    assert len(processes) < 20 + 10 * 20
