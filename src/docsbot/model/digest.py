"""What a triage run found and did. Its sentences come from `Message.format`, so they are safe in Markdown."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from docsbot.model.messages import Language

Turn = Literal["author", "reviewers", "exempt"]
ActionKind = Literal["unlabel", "explain", "remind", "label", "warn", "close"]
ActionResult = Literal["done", "planned", "deferred", "failed"]
"""`planned` in a dry run; `deferred` to a later run by the cap on writes."""


class Obstacle(Struct, frozen=True):
    """One reason why a pull request is stuck."""

    kind: Literal["moved", "superseded", "duplicate", "conflicts"]
    message: str
    pulls: tuple[int, ...] = ()
    """The others, for a duplicate."""


class Action(Struct, frozen=True):
    kind: ActionKind
    reason: str
    result: ActionResult = "planned"
    comment: str | None = None


class DigestItem(Struct, frozen=True, kw_only=True):
    number: int
    url: str
    title: str
    author: str
    turn: Turn
    since: datetime
    days: int
    reason: str
    stuck: tuple[Obstacle, ...] = ()
    actions: tuple[Action, ...] = ()


class Problem(Struct, frozen=True):
    """Why some pull requests were passed over, or a write to one failed. `error` is plain text."""

    pulls: tuple[int, ...]
    error: str


class Digest(Struct, frozen=True, kw_only=True):
    repository: str
    language: Language
    at: datetime
    dry_run: bool = False
    enabled: bool = True
    open: int = 0
    """Docs or not."""
    pulls: tuple[DigestItem, ...] = ()
    """Longest wait first."""
    problems: tuple[Problem, ...] = ()
