"""What a page refers to, and what in it can be referred to, whatever its syntax."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

ReferenceKind = Literal["link", "image", "html", "include", "document", "label", "entry"]
"""`html` is an attribute, which reaches the browser as it is. `include` names a file that the build reads, `document`
names a page in the generator's own terms (`:doc:`, `ref`), and `entry` does so in a menu."""


class Reference(Struct, frozen=True):
    kind: ReferenceKind
    address: str
    """With the syntax's escapes undone."""
    line: int
    column: int
    written: str
    """The address as it stands at that place."""


class Hypertext(Struct, frozen=True):
    references: tuple[Reference, ...] = ()
    headings: tuple[tuple[int, str], ...] = ()
    """Their level and plain text, with any `{#id}` still at the end."""
    ids: tuple[str, ...] = ()
    """The anchors that are written out, such as `<a id>` and labels."""
    macros: frozenset[str] = frozenset()
    """Components, shortcodes and directives that may add anchors when the site is built."""


class Positions:
    """Turns offsets in a text into lines and columns."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(newline.end() for newline in re.finditer("\n", text))]

    def of(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1]

    def reference(self, kind: ReferenceKind, found: re.Match[str], group: int | str = 1) -> Reference:
        return Reference(kind, found[group], *self.of(found.start(group)), found[group])


def with_addresses(text: str, addresses: Iterable[tuple[Reference, str]]) -> str:
    """`text` with each of these references leading to its new address."""
    lines = text.split("\n")
    by_place = {(reference.line, reference.column): (reference.written, new) for reference, new in addresses}
    for (number, column), (old, new) in sorted(by_place.items(), reverse=True):
        lines[number - 1] = lines[number - 1][:column] + new + lines[number - 1][column + len(old) :]
    return "\n".join(lines)
