"""Combining the edits of a page's violations, so that each line has one suggestion that holds them all."""

from collections import defaultdict
from collections.abc import Sequence

from docsbot.model.findings import TextEdit, Violation
from docsbot.pages.markup import width
from docsbot.review.page import DocsPage


class Suggestions:
    def __init__(self, page: DocsPage, violations: Sequence[Violation]) -> None:
        self._page = page
        self._edits: dict[int, dict[TextEdit, None]] = defaultdict(dict)
        self._claimed: set[tuple[int, int]] = set()
        self._joined: set[int] = set()
        """Lines that must change together with the next."""
        for found in violations:
            if found.edits and all(map(self._fits, found.edits)):
                self._accept(found)
        self._lines = {line: _applied(page.line(line), list(edits)) for line, edits in self._edits.items() if edits}
        self._keep_titles_underlined(page)

    def cures(self, found: Violation) -> bool:
        """False for a violation without edits, and for one whose edits gave way to an earlier violation's."""
        return bool(found.edits) and all(edit in self._edits[edit.line] for edit in found.edits)

    def around(self, line: int) -> tuple[int, int, str]:
        """The first line, the last line and the new text of the suggestion that holds this line."""
        first = last = line
        while first - 1 in self._joined:
            first -= 1
        while last in self._joined:
            last += 1
        return first, last, "\n".join(self._lines.get(n, self._page.line(n)) for n in range(first, last + 1))

    def _fits(self, edit: TextEdit) -> bool:
        return edit in self._edits[edit.line] or self._claimed.isdisjoint(_footprint(edit))

    def _accept(self, found: Violation) -> None:
        for edit in found.edits:
            self._edits[edit.line][edit] = None
            if edit.start < edit.end:
                self._claimed.update(_footprint(edit))
            self._joined.update(range(min(edit.line, found.line), max(edit.line, found.line)))

    def _keep_titles_underlined(self, page: DocsPage) -> None:
        for line in [line for line in self._lines if line in page.underlined_titles]:
            needed = width(self._lines[line].rpartition("\n")[2])
            underline = self._lines.get(line + 1, page.line(line + 1))
            if needed > max(len(underline), width(page.line(line))):
                for adornment in (line - 1, line + 1):
                    if page.line(adornment).strip() == page.line(line + 1).strip():
                        self._lines[adornment] = underline[0] * needed
                        self._joined.add(min(line, adornment))


def _footprint(edit: TextEdit) -> list[tuple[int, int]]:
    """Counted in half columns: an insertion clashes with an edit around it, but not with one beside it."""
    halves = range(2 * edit.start + 1, 2 * edit.end) if edit.start < edit.end else [2 * edit.start]
    return [(edit.line, half) for half in halves]


def _applied(line: str, edits: Sequence[TextEdit]) -> str:
    pieces, position = [], 0
    # An inserted line break belongs outside whatever else is inserted at its place.
    for edit in sorted(edits, key=lambda e: (e.start, e.end if e.text != "\n" or not e.start else len(line) + 1)):
        pieces += [line[position : edit.start], edit.text]
        position = max(position, edit.end)
    return "".join([*pieces, line[position:]])
