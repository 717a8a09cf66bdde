"""How a page rule is written: a function from a page to its faults."""

from collections.abc import Callable, Iterable, Sequence
from textwrap import dedent
from typing import Any, TypeVar

from msgspec import Struct

from docsbot.model.findings import Rule, Severity
from docsbot.model.messages import Message, Value
from docsbot.review.page import TextPage

P = TypeVar("P", bound=TextPage)


class TextEdit(Struct, frozen=True):
    """Replaces the columns from `start` up to `end` of one line. Edits are small so that they can be combined."""

    line: int
    start: int
    end: int
    text: str


class Violation(Struct, frozen=True):
    line: int
    message: Message
    values: dict[str, Value]
    """With the message, these tell a fault from others when the two sides of a change are compared."""
    edits: tuple[TextEdit, ...]
    severity: Severity | None
    """In place of the rule's, for a fault that is less certain or less serious."""


def violation(
    line: int, message: Message, *edits: TextEdit | None, severity: Severity | None = None, **values: Value
) -> Violation:
    return Violation(line, message, values, tuple(edit for edit in edits if edit), severity)


def replace(line: int, column: int, old: str, new: str) -> TextEdit:
    return TextEdit(line, column, column + len(old), new)


def insert(line: int, column: int, text: str) -> TextEdit:
    return TextEdit(line, column, column, text)


class PageRule(Struct, frozen=True):
    rule: Rule
    kind: type[TextPage]
    find: Callable[[Any], Iterable[Violation]]


def rule(
    name: str, severity: Severity, kind: type[P], about: Message, *, bad: str, good: str
) -> Callable[[Callable[[P], Iterable[Violation]]], PageRule]:
    """Make a function a rule for pages of that kind. It is found by being in one of the modules in `registry`."""
    examples: Sequence[str] = [dedent(example).removeprefix("\n") for example in (bad, good)]
    return lambda find: PageRule(Rule(name, severity, about, *examples), kind, find)
