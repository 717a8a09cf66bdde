"""A converter laid out as PaConvert is, read as data. None of its code is run here."""

import ast
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import basename
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from docsbot.evidence.source.scopes import SourceModule
from docsbot.model.errors import DocsbotError
from docsbot.model.tree import Tree
from docsbot.projects.paddle.converter_cases import Case, read_cases

CALLS = "paconvert/api_mapping.json"
ATTRIBUTES = "paconvert/attribute_mapping.json"
ALIASES = "paconvert/api_alias_mapping.json"
WILDCARDS = "paconvert/api_wildcard_mapping.json"
MATCHERS = "paconvert/api_matcher.py"
PACKAGES = "paconvert/global_var.py"
TESTS = "tests"
MAX_TEST_FILES = 20_000

_Value = TypeVar("_Value")


class MappingEntry(Struct, frozen=True):
    matcher: str | None = field(default=None, name="Matcher")
    """An entry without one records that the API is not converted."""
    target: str | None = field(default=None, name="paddle_api")
    renames: dict[str, str | list[str]] = field(default_factory=dict, name="kwargs_change")
    arguments: tuple[str, ...] = field(default=(), name="args_list")
    refused: tuple[str, ...] = field(default=(), name="unsupport_args")
    disable: bool = False


class Converter:
    def __init__(self, snapshot: Tree) -> None:
        self._snapshot = snapshot
        if not snapshot.kind(CALLS):
            raise DocsbotError(f"the matcher repository has no {CALLS}, so it is not a checkout of PaConvert")
        snapshot.prefetch([CALLS, ATTRIBUTES, WILDCARDS, ALIASES, MATCHERS, PACKAGES])
        self._calls, self._attributes, self._wildcards = (
            self._table(path, dict[str, MappingEntry]) for path in (CALLS, ATTRIBUTES, WILDCARDS)
        )
        self._aliases = self._table(ALIASES, dict[str, str])
        self._cases: dict[str, list[Case]] = {}

    def main_name(self, api: str) -> str:
        return self._aliases.get(api, api)

    def with_target_package(self, api: str) -> str:
        """`torch.abs` becomes `paddle.abs`. A table in the converter's code has the packages that go elsewhere."""
        package, _, rest = api.partition(".")
        table = self._snapshot.text_or_empty(PACKAGES).partition("TORCH_PACKAGE_MAPPING")[2].partition("}")[0]
        target = re.search(rf"""["']{re.escape(package)}["']: *["']([\w.]+)""", table)
        return f"{target[1] if target else 'paddle'}.{rest}"

    def matcher_code(self, matcher: str) -> str:
        """The Matcher's class as `ast` writes it, or an empty string when it cannot be found."""
        nodes = (self._matchers.whole(binding.statement) for binding in self._matchers.scope.bindings(matcher))
        return next((ast.unparse(node) for node in nodes if isinstance(node, ast.ClassDef)), "")

    @cached_property
    def _matchers(self) -> SourceModule:
        return SourceModule(MATCHERS, MATCHERS, self._snapshot.text_or_empty(MATCHERS))

    def entry(self, api: str) -> MappingEntry | None:
        """The entry that converts this API, if any does."""
        main = self.main_name(api)
        candidates = [table[name] for name in (main, api) for table in (self._calls, self._attributes) if name in table]
        candidates = candidates or [entry for glob, entry in self._wildcards.items() if fnmatchcase(main, glob)]
        return next((entry for entry in candidates if entry.matcher and not entry.disable), None)

    def cases(self, api: str) -> list[Case]:
        """The API's own test cases. An alias with no live one has those of its main name."""
        own = self._cases_named(api)
        if api not in self._aliases or any(case.live for case in own):
            return own
        return self._cases_named(self._aliases[api]) or own

    def _cases_named(self, api: str) -> list[Case]:
        # The convention for file names has exceptions, and so do the declarations in the files.
        conventional = f"test_{api.removeprefix('torch.').replace('.', '_')}.py"
        cases = []
        for path in dict.fromkeys([*self._test_files.get(conventional, ()), *self._test_files.get(api, ())]):
            for case in self._cases_in(path):
                uses_it = basename(path).removeprefix("_") == conventional and api.rpartition(".")[2] in case.words
                if api in case.apis or uses_it:
                    cases.append(case)
        return cases

    @cached_property
    def _test_files(self) -> dict[str, list[str]]:
        """Paths by file name, and by each dotted name that the file has as a string."""
        paths = [path for path in self._snapshot.files(TESTS) if re.fullmatch(r"_?test_\w+\.py", basename(path))]
        if len(paths) > MAX_TEST_FILES:
            raise DocsbotError(f"the matcher repository has more than the limit of {MAX_TEST_FILES:,} test files")
        self._snapshot.prefetch(paths)
        index = defaultdict(list)
        for path in sorted(paths):
            named = re.findall(r"""["'](\w++\.[\w.]++)["']""", self._snapshot.text_or_empty(path))
            for key in {basename(path).removeprefix("_"), *named}:
                index[key].append(path)
        return index

    def _cases_in(self, path: str) -> list[Case]:
        """One file's table may hold the cases of a hundred APIs."""
        if path not in self._cases:
            self._cases[path] = list(read_cases(path, self._snapshot.text_or_empty(path)))
        return self._cases[path]

    def _table(self, path: str, shape: type[dict[str, _Value]]) -> dict[str, _Value]:
        try:
            return msgspec.json.decode(self._snapshot.text(path) or "{}", type=shape)
        except (msgspec.DecodeError, RecursionError) as error:
            raise DocsbotError(f"cannot read {path} in the matcher repository: {error}") from None
