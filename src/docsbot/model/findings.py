"""What a rule finds, and what a review then reports."""

from typing import Literal, get_args

from msgspec import Struct

from docsbot.model.messages import Text

Severity = Literal["error", "warning", "note"]
GRAVEST_FIRST: tuple[Severity, ...] = get_args(Severity)

Tag = Literal[
    "mirror",  # Versions are out of step. The summary shows it, and only a waiver silences it.
    "differs",  # Each copy has an edit, and they disagree.
    "moved",  # The target branch keeps the edited pages elsewhere.
    "superseded",  # The target branch has the edits already.
    "loss",  # It asks whether something that the table of edits shows as gone was meant to go.
    "evidence",  # It is about a claim. Only a maintainer can accept that.
    "untested",  # It repeats a verdict that the table of claims shows.
    "test failed",
    "needs author",  # Triage takes it for the author's turn.
    "blocks sync",  # The page says something wrong, so sync does not copy from it.
    "fatal",  # As an error it makes other rules misread the page, so they are not run.
    "general",  # It gives way to another rule's error on the same line, which knows more.
    "quotes its fix",  # Its message says what to write, so the comment does not show the suggestion again.
    "prose",  # The project's own skip markers silence it.
]


class TextEdit(Struct, frozen=True):
    """Replaces the columns from `start` up to `end` of one line. Edits are small so that they can be combined."""

    line: int
    start: int
    end: int
    text: str


class Violation(Struct, frozen=True):
    """What a rule yields. The runner decides whether it is new, and adds the rule, the severity and the suggestion."""

    line: int
    message: Text
    edits: tuple[TextEdit, ...] = ()
    severity: Severity | None = None
    """In place of the rule's, for a case that is less certain or less serious."""
    path: str = ""
    """Needed from a rule that reads the whole change."""
    api: str | None = None
    target: str | None = None
    key: str | None = None
    """What tells it from others on the two sides of a change, where its API and message do not."""
    syncs: bool = False
    """Whether sync would cure it."""


class Finding(Struct, frozen=True, kw_only=True):
    rule: str
    severity: Severity
    path: str
    line: int
    end_line: int
    api: str | None = None
    target: str | None = None
    """The other page that it concerns, such as another version's copy."""
    suggestion: str | None = None
    """Replaces the lines from `line` to `end_line`."""
    message: Text
    syncs: bool = False
    tags: tuple[Tag, ...] = ()
