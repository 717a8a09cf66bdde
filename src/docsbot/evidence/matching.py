"""Which test results speak for a support claim."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from msgspec import Struct

from docsbot.evidence.claims import SupportClaim, allows, dotted_name
from docsbot.evidence.dtypes import listed_name
from docsbot.evidence.inputs import Result, Run
from docsbot.model.claims import Cell, Verdict
from docsbot.model.settings import Settings
from docsbot.model.settings.support import SupportSettings
from docsbot.pages.entries import Entry
from docsbot.pages.markup import squeezed
from docsbot.pages.vocabulary import ANY_HARDWARE, Vocabulary, column_version
from docsbot.site.versions import Version, split_version


class RunResult(Struct, frozen=True):
    """A result, and the run that it comes from."""

    result: Result
    run: Run


class ClaimResults(Struct, frozen=True, kw_only=True):
    """What the results say about one claim."""

    passes: tuple[RunResult, ...] = ()
    failures: tuple[RunResult, ...] = ()
    others: tuple[RunResult, ...] = ()
    """Results for the API that were skipped, or ran where nothing is claimed."""
    cells: tuple[Cell, ...] = ()
    untested_dtypes: tuple[str, ...] = ()
    untested_hardware: tuple[str, ...] = ()
    """The new hardware, if no test passed on any of it."""


class ResultIndex:
    def __init__(self, runs: Iterable[Run], settings: Settings) -> None:
        self._settings = settings
        self._by_api: defaultdict[str, list[RunResult]] = defaultdict(list)
        for run in runs:
            for result in run.results:
                self._by_api[result.api].append(RunResult(result, run))
        self._hardware = {
            _folded(name): _folded(kind.name) for kind in settings.support.hardware for name in kind.aliases
        }
        self.vocabulary = Vocabulary(settings.support)
        self._hardware_named = cache(self._find_hardware)

    def of(self, names: Iterable[str]) -> list[RunResult]:
        return [each for name in names for each in self._by_api.get(name, ())]

    def test(self, claim: SupportClaim) -> ClaimResults:
        results = self.of(names_of([each.entry for each in claim.statements], self._settings.evidence.probe.packages))
        cells: dict[tuple[str, str], Verdict] = {}
        counted: dict[int, RunResult] = {}
        proven: set[str] = set()
        untested_hardware = {name: None for statement in claim.statements for name in statement.new_hardware}
        for statement in claim.statements:
            for hardware in statement.hardware:
                here = self.within(statement.entry, self.ran_on(results, statement.version, hardware))
                counted |= {id(each): each for each in here}
                passes = with_outcome("passed", here)
                dtypes = self.dtypes(passes).intersection(statement.dtypes)
                proven |= dtypes
                if passes and hardware in statement.new_hardware:
                    untested_hardware = {}
                is_complete = bool(passes) and dtypes == set(statement.dtypes)
                verdict: Verdict = "failed" if len(passes) < len(here) else "passed" if is_complete else "unverified"
                # Two sets of pages, such as two languages, can state one cell. The worse of them stands.
                cell = (statement.version.label, hardware)
                cells[cell] = min(verdict, cells.get(cell, verdict), key=("failed", "unverified", "passed").index)
        return ClaimResults(
            passes=with_outcome("passed", counted.values()),
            failures=with_outcome("failed", counted.values()),
            others=tuple(each for each in results if id(each) not in counted),
            cells=tuple(Cell(*cell, verdict) for cell, verdict in cells.items()),
            untested_dtypes=tuple(dtype for dtype in claim.dtypes if dtype not in proven),
            untested_hardware=tuple(untested_hardware),
        )

    def ran_on(self, results: Iterable[RunResult], version: Version, column: str) -> list[RunResult]:
        """Picks the passes and failures for one column of an entry, which may name hardware, a version or neither."""
        hardware = {_folded(column)}
        if not is_hardware(column, self._settings.support):
            version = version_of_column(column) or version
            hardware = {_folded(kind.name) for kind in self._settings.support.hardware}
        return [
            each
            for each in results
            if each.result.outcome != "skipped"
            and (not hardware or self._hardware_named(each.result.hardware) in hardware)
            and version.has_release(each.result.version)
        ]

    def within(self, entry: Entry, results: Iterable[RunResult]) -> list[RunResult]:
        """Leaves out the results whose every dtype the entry rules out."""
        return [
            each
            for each in results
            if not each.result.dtypes or any(allows(entry, dtype) for dtype in self.dtypes([each]))
        ]

    def dtypes(self, results: Iterable[RunResult]) -> set[str]:
        """Collects the dtypes that the results ran in, as the pages name them."""
        return {listed_name(dtype, self.vocabulary) for each in results for dtype in each.result.dtypes}

    def _find_hardware(self, name: str) -> str:
        folded = _folded(self._settings.evidence.probe.hardware(name))
        return self._hardware.get(folded, folded)


def names_of(entries: Iterable[Entry], packages: Sequence[str]) -> Collection[str]:
    """Lists every name under which a test may know the API of these entries."""
    names: dict[str, None] = {}
    for entry in entries:
        dotted = dotted_name(entry, packages)
        own = (entry.name, entry.qualified_name, dotted)
        names |= dict.fromkeys(filter(None, (*own, entry.device_name)))
        # Where a link shows that `relu` is in a submodule, the package's own `relu` is another API.
        short = (*(own if dotted.partition(".")[0] not in packages else ()), entry.device_name)
        names |= {f"{packages[0]}.{name}": None for name in short if name and name.partition(".")[0] not in packages}
    return names


def is_hardware(column: str, settings: SupportSettings) -> bool:
    """`V100` looks like a version, unless the settings name it."""
    is_named = any(kind.name == column for kind in settings.hardware)
    return is_named or not (column == ANY_HARDWARE or column_version(column))


def version_of_column(column: str) -> Version | None:
    return split_version(name)[1] if (name := column_version(column)) else None


def with_outcome(outcome: str, results: Iterable[RunResult]) -> tuple[RunResult, ...]:
    return tuple(each for each in results if each.result.outcome == outcome)


def _folded(name: str) -> str:
    return squeezed(name).casefold()
