"""The pages that `review.pages` holds to the rules of style, with their markup parsed."""

import re
from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property
from itertools import count, takewhile

from msgspec import Struct

from docsbot.model.settings.review import ReviewSettings
from docsbot.pages.markdown_blocks import CodeBlock, Heading, MarkdownBlock, hard_breaks, parse_blocks
from docsbot.pages.markup import plain
from docsbot.pages.rst_inline import Markup, scan
from docsbot.review.declaring_page import DeclaringPage
from docsbot.review.page import DocsPage


class TextPage(DocsPage):
    @classmethod
    def takes(cls, path: str, settings: ReviewSettings) -> bool:
        return path.endswith((".rst", ".md")) and settings.covers(path)

    @cached_property
    def blocks(self) -> list[MarkdownBlock]:
        return parse_blocks(self.text)

    @cached_property
    def hard_breaks(self) -> Collection[int]:
        return hard_breaks(self.text) if self.path.endswith(".md") else ()

    @cached_property
    def verbatim_lines(self) -> set[int]:
        """The lines of code in which even a space at the end may count."""
        blocks = (
            block
            for block in self.blocks
            if isinstance(block, CodeBlock) and not is_plain_code(block.language, block.code)
        )
        return {block.line + offset for block in blocks for offset in range(block.code.count("\n"))}

    def title_at(self, number: int) -> str | None:
        """The words of the heading on this line, from which sites make its anchor."""
        is_heading = any(isinstance(block, Heading) and block.line == number for block in self.blocks)
        return plain(self.line(number)) if is_heading else None


def is_plain_code(language: str, code: str) -> bool:
    """Whether its comments start with `#`, and it has no long string or here-document, in which they would be data."""
    return language in ("python", "py", "pycon", "bash", "sh", "shell") and not re.search("\"\"\"|'''|<<", code)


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


class RstPage(TextPage, DeclaringPage):
    @classmethod
    def takes(cls, path: str, settings: ReviewSettings) -> bool:
        return path.endswith(".rst") and settings.covers(path)

    @property
    def underlined_titles(self) -> Collection[int]:
        return self.rst.titles

    @cached_property
    def verbatim_lines(self) -> set[int]:
        lines = {number for number, kind in self.rst.kinds.items() if kind == "verbatim"}
        for directive in self.rst.directives:
            body = list(takewhile(lambda n: self.rst.kinds.get(n) in ("verbatim", "blank"), count(directive.line + 1)))
            is_code = "code" in directive.name or directive.name in ("parsed-literal", "raw")
            if not is_code or is_plain_code(directive.argument, "\n".join(map(self.line, body))):
                lines.difference_update(body)
        return lines

    def title_at(self, number: int) -> str | None:
        return self.rst.titles.get(number)

    @cached_property
    def passages(self) -> list[Passage]:
        others = {p.line: p.text for p in self.other.rst.paragraphs} if isinstance(self.other, RstPage) else {}
        return [
            Passage(p.line, p.text, p.is_csv_row, tuple(scan(p.text)))
            for p in self.rst.paragraphs
            if others.get(self._kept.get(p.line, 0)) != p.text
            or any(p.line + offset in self.own_lines for offset in range(p.text.count("\n") + 1))
        ]
