"""Triage on a stand-in whose clock moves."""

from datetime import timedelta

from docsbot.bot.triage.run import triage_repository
from tests.standins.project import connect

CLOSING = "triage:\n  close_after_days: 7\n"
STALE = "docsbot-stale"


def wait(forge, days):
    forge.now += timedelta(days=days)


def triage(forge, **options):
    """Runs share a clone, as the server's do."""
    return triage_repository(connect(forge), forge.store.root.parent / "cache", now=forge.now, **options)


def actions(forge, after=0, **options):
    """What a run does after so many days, by pull request."""
    wait(forge, after)
    digest = triage(forge, **options)
    assert not digest.problems
    return {item.number: [action.kind for action in item.actions] for item in digest.pulls if item.actions}


def diary(forge, days, happenings=None):
    """Run daily. Gives the actions on the first pull request by day; `happenings` are functions by day."""
    written = {}
    for day in range(1, days + 1):
        wait(forge, 1)
        (happenings or {}).get(day, lambda: None)()
        if done := actions(forge).get(1):
            written[day] = done
    return written


def notices(pull):
    """What triage's comments show."""
    return [
        note.body.partition("-->")[2].strip() for note in pull.comments if note.body.startswith("<!-- docsbot:triage:")
    ]
