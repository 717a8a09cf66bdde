"""What docsbot would have said about the latest commits to the docs."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from docsbot.git import Change, Commit
from docsbot.model.errors import DocsbotError
from docsbot.model.report import Report
from docsbot.model.settings import Settings
from docsbot.review.check import check
from docsbot.site.versions import find_sets

COMMITS = 20
# Not every commit below a docs directory touches a page.
_CANDIDATES = 10 * COMMITS


class Rehearsed(Struct, frozen=True):
    commit: str
    """Abbreviated."""
    subject: str
    outcome: Report | str
    """Or why there is none."""


def replay(head: Commit, settings: Settings) -> Iterator[Rehearsed]:
    """Newest first. Each is compared with its first parent, so a merge stands for its whole pull request."""
    return islice(_rehearse_all(head, settings), COMMITS)


def _rehearse_all(head: Commit, settings: Settings) -> Iterator[Rehearsed]:
    places = [version.directory or "." for found in find_sets(head, settings.versions) for version in found]
    places += [settings.review.root or "."] if settings.review.pages else []
    if not places:
        return
    options = ("--first-parent", "--min-parents=1", f"--max-count={_CANDIDATES}", "--encoding=UTF-8")
    listed = head.repository.run("rev-list", *options, "--format=%h %B%x00", head.id, "--", *places)
    for record in listed.decode(errors="replace").split("\0")[:-1]:
        _, commit, short, *message = record.split(maxsplit=3)
        subject, _, body = "".join(message).partition("\n")
        try:
            report = check(Change(head.repository, f"{commit}^", commit), settings, description=body)
        except DocsbotError as error:
            yield Rehearsed(short, subject, str(error))
            continue
        if report.pages:
            yield Rehearsed(short, subject, report)
