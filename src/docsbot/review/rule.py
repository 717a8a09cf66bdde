"""How a rule is written: a function from a page, or from the whole review, to its violations."""

from collections.abc import Callable, Iterable
from textwrap import dedent
from typing import Any, TypeVar

from msgspec import Struct

from docsbot.model.findings import Severity, Tag, TextEdit, Violation
from docsbot.model.messages import Message, Value

Scope = TypeVar("Scope")


class Rule(Struct, frozen=True):
    id: str
    severity: Severity
    scope: type
    """What `check` is given: the `Review`, or each page of one kind, on both sides of the change."""
    about: Message
    check: Callable[[Any], Iterable[Violation]]
    tags: tuple[Tag, ...] = ()
    bad: str = ""
    good: str = ""


def rule(
    name: str, severity: Severity, scope: type[Scope], about: Message, *tags: Tag, bad: str = "", good: str = ""
) -> Callable[[Callable[[Scope], Iterable[Violation]]], Rule]:
    """Make a function a rule. It is found by being in one of the modules that `catalog` lists."""
    bad, good = (dedent(example).removeprefix("\n") for example in (bad, good))
    return lambda check: Rule(name, severity, scope, about, check, tags, bad, good)


def violation(
    line: int, message: Message, *edits: TextEdit | None, severity: Severity | None = None, **values: Value
) -> Violation:
    """The short form for a page's rule. `values` fill the message."""
    return Violation(line, message(**values), tuple(edit for edit in edits if edit), severity)


def replace(line: int, column: int, old: str, new: str) -> TextEdit:
    return TextEdit(line, column, column + len(old), new)


def insert(line: int, column: int, text: str) -> TextEdit:
    return TextEdit(line, column, column, text)
