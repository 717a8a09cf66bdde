"""One page as the rules see it. Each view of it is worked out when a rule first asks."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING
from unicodedata import normalize

from msgspec import Struct

from docsbot.model.settings.review import ApiSettings, Category, MappingSettings
from docsbot.pages.align import align
from docsbot.pages.markup import squeezed
from docsbot.pages.rst import Outline, parse_rst
from docsbot.pages.rst_inline import Markup, scan
from docsbot.pages.signatures import Signature
from docsbot.site.docs_tree import DocsTree, first_signature

if TYPE_CHECKING:
    from docsbot.pages.markdown_blocks import MarkdownBlock
    from docsbot.projects.paddle.mapping_page import MappingPage

# These do not depend on the other side of the change.
_VIEWS_OF_THE_TEXT = ("rst", "headings", "blocks", "mapping")


class Passage(Struct, frozen=True, dict=True):
    """A paragraph of reStructuredText with its inline markup."""

    line: int
    text: str
    is_csv_row: bool
    markup: tuple[Markup, ...]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def place(self, offset: int) -> tuple[int, int]:
        """The page's line and column at this offset."""
        index = bisect_right(self._line_starts, offset) - 1
        return self.line + index, offset - self._line_starts[index]


class TextPage:
    def __init__(self, path: str, text: str, site: DocsTree) -> None:
        self.path = path
        self.text = text
        self.lines = text.split("\n")
        self.site = site
        self.settings = site.settings
        self.other: TextPage | None = None
        """The same page on the other side of the change. Prose that both have is not read again."""
        self._kept: dict[int, int] = {}
        """Each line that the change left alone, with its number on the other side."""
        self._as_reworded: Collection[int] = ()

    def compare_with(self, other: "TextPage", as_reworded: Collection[int] = ()) -> None:
        """`as_reworded` are lines to treat as if the change had reworded them too."""
        self.other, other.other = other, self
        pairs = align(other.lines, self.lines)
        self._kept = {new + 1: old + 1 for old, new in pairs if new + 1 not in as_reworded}
        other._kept = {old: new for new, old in self._kept.items()}
        self._as_reworded = as_reworded

    def with_reworded(self, numbers: Collection[int]) -> "TextPage":
        assert self.other
        page, other = (open_page(side.path, side.text, side.site) for side in (self, self.other))
        for fresh, side in ((page, self), (other, self.other)):
            vars(fresh).update({view: value for view, value in vars(side).items() if view in _VIEWS_OF_THE_TEXT})
        page.compare_with(other, numbers)
        return page

    @property
    def has_new_path(self) -> bool:
        return not self.other or self.other.path != self.path

    def line(self, number: int) -> str:
        """That line, counted from 1, or "" beyond either end."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    @cached_property
    def own_lines(self) -> dict[int, str]:
        """The lines that differ from the other side."""
        return {number: line for number, line in enumerate(self.lines, 1) if number not in self._kept}

    @cached_property
    def reworded(self) -> set[int]:
        """Those of them that were not merely moved or spaced differently."""
        old = {squeezed(line) for line in self.other.own_lines.values()} if self.other else set()
        return {number for number, line in self.own_lines.items() if squeezed(line) not in old}.union(self._as_reworded)

    @cached_property
    def blocks(self) -> list["MarkdownBlock"]:
        from docsbot.pages.markdown_blocks import parse_blocks

        return parse_blocks(self.text)

    @cached_property
    def hard_breaks(self) -> Collection[int]:
        if not self.path.endswith(".md"):
            return ()
        from docsbot.pages.markdown_blocks import hard_breaks

        return hard_breaks(self.text)


class RstPage(TextPage):
    @cached_property
    def rst(self) -> Outline:
        return parse_rst(self.lines)

    @cached_property
    def passages(self) -> list[Passage]:
        others = {p.line: p.text for p in self.other.rst.paragraphs} if isinstance(self.other, RstPage) else {}
        return [
            Passage(p.line, p.text, p.is_csv_row, tuple(scan(p.text)))
            for p in self.rst.paragraphs
            if others.get(self._kept.get(p.line, 0)) != p.text
            or any(p.line + offset in self.own_lines for offset in range(p.text.count("\n") + 1))
        ]


class ApiPage(RstPage):
    def __init__(self, path: str, text: str, site: DocsTree, api: str, style: ApiSettings) -> None:
        super().__init__(path, text, site)
        self.api = api
        self.style = style

    @cached_property
    def signature(self) -> Signature | None:
        return first_signature(self.rst, self.lines)

    @cached_property
    def headings(self) -> dict[int, str]:
        """The titles, and the lines such as `**参数**` that stand for titles in a method's section."""
        known = self.style.section_headings
        headings = {}
        for number, kind in self.rst.kinds.items():
            if kind in ("title", "text"):
                text = self.lines[number - 1].rstrip().rstrip(" :：")
                is_bold = text.startswith("**") and text.endswith("**") and text.count("**") == 2
                if kind == "title" or is_bold or text in known:
                    headings[number] = text.strip("* :：")
        return headings

    def lines_under(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[int, range]]:
        """Each wanted heading's line, with the lines from there to the next heading."""
        for start, end in pairwise([*self.headings, len(self.lines) + 1]):
            if is_wanted(self.headings[start]):
                yield start, range(start + 1, end)


class MapPage(TextPage):
    """A mapping page."""

    def __init__(self, path: str, text: str, site: DocsTree, api: str, style: MappingSettings) -> None:
        super().__init__(path, text, site)
        self.api = api
        self.style = style

    @cached_property
    def mapping(self) -> "MappingPage":
        from docsbot.projects.paddle.mapping_page import parse_mapping

        return parse_mapping(self.text, self.blocks)

    @cached_property
    def spelled_category(self) -> tuple[str, Category] | None:
        """The category that the title means, and how to spell it: case, spaces and look-alike letters aside."""

        def folded(name: str) -> str:
            return "".join(normalize("NFKC", name).casefold().split())

        known = {folded(name): (name, c) for c in self.style.categories for name in (c.name, *c.aliases)}
        return known.get(folded(self.mapping.category or ""))

    @property
    def category(self) -> Category | None:
        return self.spelled_category[1] if self.spelled_category else None


def open_page(path: str, text: str, site: DocsTree) -> TextPage:
    """A page of the kind that its path says."""
    settings = site.settings
    if settings.api and (api := settings.api.api_of(path)):
        return ApiPage(path, text, site, api, settings.api)
    if settings.mapping and (api := settings.mapping.api_of(path)):
        return MapPage(path, text, site, api, settings.mapping)
    return RstPage(path, text, site) if path.endswith(".rst") else TextPage(path, text, site)
