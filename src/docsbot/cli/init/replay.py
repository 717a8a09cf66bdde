"""What docsbot would have said about the latest commits to the docs."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from docsbot.git import Change, Commit
from docsbot.git.history import commits_touching
from docsbot.model.errors import DocsbotError
from docsbot.model.report import Report
from docsbot.model.settings import Settings
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from docsbot.site.versions import find_sets

COMMITS = 20
# Not every commit below a docs directory touches a page.
_CANDIDATES = 10 * COMMITS


class Replayed(Struct, frozen=True):
    commit: str
    """Abbreviated."""
    subject: str
    outcome: Report | str
    """Or why there is none."""


def replay(head: Commit, settings: Settings) -> Iterator[Replayed]:
    """Newest first. Each is compared with its first parent, so a merge stands for its whole pull request."""
    return islice(_replay_all(head, settings), COMMITS)


def _replay_all(head: Commit, settings: Settings) -> Iterator[Replayed]:
    places = [version.directory or "." for found in find_sets(head, settings.versions) for version in found]
    places += [settings.review.root or "."] if settings.review.pages else []
    # Git's own `*` crosses slashes too.
    places += [*settings.docs, *settings.support.pages]
    if not places:
        return
    for commit, short, message in commits_touching(head, places, _CANDIDATES):
        subject, _, body = message.partition("\n")
        try:
            report = check(Change(head.repository, f"{commit}^", commit), settings, ReviewInputs(description=body))
        except DocsbotError as error:
            yield Replayed(short, subject, str(error))
            continue
        if report.pages:
            yield Replayed(short, subject, report)
