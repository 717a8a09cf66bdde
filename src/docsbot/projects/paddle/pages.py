"""API pages and mapping pages, as their rules see them."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from unicodedata import normalize

from docsbot.model.cache import scoped_cache
from docsbot.model.settings.review import ApiSettings, Category, MappingSettings, ReviewSettings
from docsbot.pages.declarations import Declaration
from docsbot.pages.markdown_blocks import CodeBlock
from docsbot.pages.parameter_lists import ListedParameter, bullets
from docsbot.pages.python import Call, calls_in
from docsbot.pages.signatures import Signature
from docsbot.projects.paddle.example_code import parse_example
from docsbot.projects.paddle.mapping_page import ParsedMapping, parse_mapping
from docsbot.review.declaring_page import DeclaringPage
from docsbot.review.styled_page import RstPage, TextPage
from docsbot.site.docs_tree import DocsTree


class ApiPage(RstPage):
    checks_own_lists = True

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
    def own_declaration(self) -> Declaration | None:
        return next(iter(self.declarations), None)

    @property
    def signature(self) -> Signature | None:
        return self.own_declaration.signature if self.own_declaration else None

    def meanings(self, api: str) -> Sequence[str]:
        """Where the signature and the path disagree, either may be wrong, unless the page is a copy of a sibling."""
        if not (self.own_declaration and self.own_declaration.api == api):
            return [api]
        return [self.api] if self.site.api_page(api) else [self.api, api]

    @cached_property
    def parameter_lists(self) -> dict[int, list[ListedParameter]]:
        """The lists are keyed by the line of their heading."""
        known = {name for declaration in self.declarations for name in declaration.signature.names}
        sections = self.lines_under(lambda title: title in self.style.parameter_headings)
        return {start: bullets(self.rst, self.lines, lines, known) for start, lines in sections}

    def listed(self, declaration: Declaration) -> list[ListedParameter]:
        """The parameters come before the first method, and end where another kind of section begins."""
        start = 0 if declaration == self.declarations[0] else declaration.body.start
        found: list[ListedParameter] = []
        has_begun = False
        for line, title in self.headings.items():
            if not start <= line < declaration.body.stop:
                continue
            if line in self.parameter_lists:
                found += self.parameter_lists[line]
                has_begun = True
            elif has_begun or (title.isascii() and line != next(iter(self.headings))):
                break
        return found or super().listed(declaration)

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


class MappingPage(TextPage, DeclaringPage):
    """This page says how to replace one API of the source framework."""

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
    def mapping(self) -> ParsedMapping:
        return parse_mapping(self.text, self.blocks)

    @cached_property
    def parsed_examples(self) -> list[tuple[CodeBlock, ast.Module | SyntaxError]]:
        return [(example, parsed) for example in self.mapping.examples if (parsed := parse_example(example))]

    @cached_property
    def declarations(self) -> list[Declaration]:
        """The signatures of the target framework. One that its heading contradicts may be about to change."""
        targets = (comparison.target for comparison in self.mapping.comparisons if comparison.target)
        return [
            Declaration(target.name, "function", target.signature, range(0))
            for target in targets
            if target.signature and target.signature.name == target.name
        ]

    @cached_property
    def calls(self) -> list[Call]:
        modules = ((example, parsed) for example, parsed in self.parsed_examples if isinstance(parsed, ast.Module))
        return sorted((call for each, module in modules for call in calls_in(module, each.line)), key=lambda c: c.line)

    def may_be_argument(self, name: str) -> bool:
        """A page may map `torch.BoolTensor(data)` to `paddle.to_tensor(data, dtype='bool')`, for example."""
        return not any(row.source and name in row.target for row in self.mapping.rows)

    def listed(self, declaration: Declaration) -> list[ListedParameter]:
        return []  # The table is held to the signature.

    def aliases(self, api: str) -> Mapping[str, str]:
        return documented_aliases(self.site, api)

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


@scoped_cache(256)
def api_page(docs: DocsTree, api: str) -> ApiPage | None:
    path = docs.api_page(api)
    return ApiPage(path, docs.text(path), docs) if path else None


def documented_aliases(docs: DocsTree, api: str) -> Mapping[str, str]:
    page = api_page(docs, api)
    return page.aliases(page.own_declaration.api) if page and page.own_declaration else {}


def after_comma(words: str) -> str:
    """The words, following a comma of their own language."""
    return f", {words}" if words.isascii() else f"，{words}"
