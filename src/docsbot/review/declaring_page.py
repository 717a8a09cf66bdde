"""A page as far as it says what a Python package has."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from docsbot.model.settings.review import ReviewSettings
from docsbot.pages.declarations import Declaration, find_declarations
from docsbot.pages.parameter_lists import ListedParameter, aliases_in, fields
from docsbot.pages.python import Call
from docsbot.pages.rst import Outline, parse_rst
from docsbot.review.page import DocsPage


class DeclaringPage(DocsPage):
    """Any Sphinx page. A project's own kinds of page may declare things in other ways."""

    checks_own_lists = False
    """Whether other rules hold its parameter lists to its signatures."""

    @classmethod
    def takes(cls, path: str, settings: ReviewSettings) -> bool:
        return path.endswith(".rst")

    @cached_property
    def rst(self) -> Outline:
        return parse_rst(self.lines)

    @cached_property
    def declarations(self) -> list[Declaration]:
        return find_declarations(self.rst, self.lines)

    @cached_property
    def overloads(self) -> dict[str, list[Declaration]]:
        """The declarations of each API."""
        found: dict[str, list[Declaration]] = {}
        for declaration in self.declarations:
            found.setdefault(declaration.api, []).append(declaration)
        return found

    @cached_property
    def calls(self) -> list[Call]:
        """Those in its examples."""
        return []

    def meanings(self, api: str) -> Sequence[str]:
        """What a declared name may be meant as, the likeliest first."""
        return [api]

    def may_be_argument(self, name: str) -> bool:
        """Whether `name=…` in a signature may be a value that callers should pass, and not the default."""
        return False

    def listed(self, declaration: Declaration) -> list[ListedParameter]:
        """The parameters that are described below the declaration."""
        return fields(self.rst, self.lines, declaration.body)

    def aliases(self, api: str) -> Mapping[str, str]:
        """The further keywords that the docs give the API, each with the parameter that it stands for."""
        declarations = self.overloads.get(api, ())
        lines = [self.line(number) for declaration in declarations for number in declaration.body]
        return aliases_in(lines, (item for declaration in declarations for item in self.listed(declaration)))
