"""What triage and the server's sweep need from a forge, and the values that cross that line."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal, Protocol

from msgspec import Struct

from docsbot.forges.protocol import Comment, PullRequest

EventKind = Literal[
    "comment", "line comment", "approval", "change request", "review", "push", "edit", "opening", "label"
]
"""An `opening` reopens it or takes it out of draft. An `edit` is any other step, such as a new description."""


class OpenPull(Struct, frozen=True):
    pull: PullRequest
    created_at: datetime
    updated_at: datetime
    """Robots move it too, so it only tells that something may have changed."""


def dated(pull: PullRequest, created: str, updated: str) -> OpenPull:
    return OpenPull(pull, datetime.fromisoformat(created), datetime.fromisoformat(updated or created))


class Event(Struct, frozen=True):
    kind: EventKind
    actor: str
    at: datetime
    text: str = ""
    """What was written, or the name of the label that was added."""
    by_member: bool = False
    path: str = ""
    """Of a line comment, where the forge tells."""
    thread: str = ""
    resolved: bool = False
    head: str = ""
    """The commit that a review was of."""


class History(Struct, frozen=True):
    """A pull request and what was done on it, in any order. Ordinary pushes are read from git."""

    listed: OpenPull
    login: str
    """Whom the token speaks as."""
    comments: tuple[Comment, ...]
    """Oldest first."""
    events: tuple[Event, ...]


class Tracker(Protocol):
    batch_size: int
    """How many pull requests `histories` can read for the price of one."""

    def open_pulls(self) -> list[OpenPull]:
        """Oldest first, at one request for each hundred. A page that cannot be read fails the whole list."""

    def histories(self, pulls: Sequence[OpenPull], thorough: Collection[int]) -> list[History]:
        """Whole or not at all. Events that cost a request of their own come only for the `thorough` numbers."""

    def refetch(self, number: int) -> History:
        """Everything, read afresh."""

    def add_label(self, number: int, label: str) -> None: ...

    def remove_label(self, number: int, label: str) -> None: ...

    def close(self, listed: OpenPull) -> None: ...
