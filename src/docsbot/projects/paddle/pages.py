"""API pages and mapping pages, as their rules see them."""

import ast
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from unicodedata import normalize

from docsbot.model.settings.review import ApiSettings, Category, MappingSettings, ReviewSettings
from docsbot.pages.markdown_blocks import CodeBlock
from docsbot.pages.signatures import Signature
from docsbot.projects.paddle.example_code import parse_example
from docsbot.projects.paddle.mapping_page import MappingPage, parse_mapping
from docsbot.review.styled_page import RstPage, TextPage
from docsbot.site.docs_tree import first_signature


class ApiPage(RstPage):
    @classmethod
    def takes(cls, path: str, settings: ReviewSettings) -> bool:
        return super().takes(path, settings) and bool(settings.api and settings.api.api_of(path))

    @cached_property
    def style(self) -> ApiSettings:
        assert self.settings.api
        return self.settings.api

    @cached_property
    def api(self) -> str:
        return self.style.api_of(self.path) or ""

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

    @classmethod
    def takes(cls, path: str, settings: ReviewSettings) -> bool:
        return super().takes(path, settings) and bool(settings.mapping and settings.mapping.api_of(path))

    @cached_property
    def style(self) -> MappingSettings:
        assert self.settings.mapping
        return self.settings.mapping

    @cached_property
    def api(self) -> str:
        return self.style.api_of(self.path) or ""

    @cached_property
    def mapping(self) -> MappingPage:
        return parse_mapping(self.text, self.blocks)

    @cached_property
    def parsed_examples(self) -> list[tuple[CodeBlock, ast.Module | SyntaxError]]:
        return [(example, parsed) for example in self.mapping.examples if (parsed := parse_example(example))]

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


def after_comma(words: str) -> str:
    """The words, following a comma of their own language."""
    return f", {words}" if words.isascii() else f"，{words}"
