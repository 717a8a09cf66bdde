"""One page as the rules see it. Each view of it is worked out when a rule first asks."""

from collections.abc import Collection, Iterable
from copy import copy
from functools import cached_property
from itertools import product

from docsbot.model.settings.review import ReviewSettings
from docsbot.pages.align import align
from docsbot.pages.markup import squeezed
from docsbot.pages.page import Page
from docsbot.review.context import Review
from docsbot.site.docs_tree import DocsTree
from docsbot.site.versions import Version


class DocsPage:
    """Any page of the docs. A rule whose scope is a subclass sees only the pages that the subclass takes."""

    review: Review
    """For a rule that needs more than the page and its own side of the change."""

    def __init__(
        self, path: str, text: str, site: DocsTree, parsed: Page | None = None, version: Version | None = None
    ) -> None:
        self.path = path
        self.text = text
        self.site = site
        self.settings = site.settings
        self.parsed = parsed
        """In a version directory: the page as blocks and entries, with placeholders for the version's number."""
        self.version = version
        self.other: DocsPage | None = None
        """The same page on the other side of the change. Prose that both have is not read again."""
        self.is_base = False
        self._as_reworded: Collection[int] = ()

    @classmethod
    def takes(cls, path: str, settings: ReviewSettings) -> bool:
        return True

    def compare_with(self, base: "DocsPage") -> None:
        self.other, base.other, base.is_base = base, self, True

    def with_reworded(self, numbers: Collection[int]) -> "DocsPage":
        """A copy that treats these lines as if the change had reworded them too."""
        assert self.other
        page, base = copy(self), copy(self.other)
        for side, view in product((page, base), ("_kept", "own_lines", "reworded", "passages")):
            vars(side).pop(view, None)
        page.compare_with(base)
        page._as_reworded = numbers
        return page

    @cached_property
    def api(self) -> str:
        """What the page is about, where each API has a page of its own."""
        return ""

    @property
    def has_new_path(self) -> bool:
        return not self.other or self.other.path != self.path

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        """That line, counted from 1, or "" beyond either end."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    @cached_property
    def _kept(self) -> dict[int, int]:
        """Each line that the change left alone, with its number on the other side."""
        if self.other and self.is_base:
            return {old: new for new, old in self.other._kept.items()}
        pairs = align(self.other.lines, self.lines) if self.other else []
        return {new + 1: old + 1 for old, new in pairs if new + 1 not in self._as_reworded}

    @cached_property
    def own_lines(self) -> dict[int, str]:
        """The lines that differ from the other side."""
        return {number: line for number, line in enumerate(self.lines, 1) if number not in self._kept}

    @cached_property
    def reworded(self) -> set[int]:
        """Those of them that were not merely moved or spaced differently."""
        old = {squeezed(line) for line in self.other.own_lines.values()} if self.other else set()
        return {number for number, line in self.own_lines.items() if squeezed(line) not in old}.union(self._as_reworded)

    @property
    def underlined_titles(self) -> Collection[int]:
        """The lines whose underline has to grow with them."""
        return ()


def most_specific(kinds: Iterable[type[DocsPage]], path: str, site: DocsTree) -> type[DocsPage]:
    taking = (kind for kind in set(kinds) if kind.takes(path, site.settings))
    return max(taking, key=lambda kind: len(kind.__mro__), default=DocsPage)
