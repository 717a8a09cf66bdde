"""Which test results speak for a support claim."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from docsbot.evidence.claims import Statement, SupportClaim, dotted_name
from docsbot.evidence.dtypes import listed_name
from docsbot.evidence.inputs import Result, Run
from docsbot.model.claims import Cell, Verdict
from docsbot.model.settings import Settings
from docsbot.pages.markup import squeezed
from docsbot.pages.vocabulary import ANY_HARDWARE, Vocabulary


class RunResult(Struct, frozen=True):
    """A result, and the run that it comes from."""

    result: Result
    run: Run


class Tested(Struct, frozen=True, kw_only=True):
    """What the results say about one claim."""

    passes: tuple[RunResult, ...] = ()
    failures: tuple[RunResult, ...] = ()
    others: tuple[RunResult, ...] = ()
    """Results for the API that were skipped, or ran where nothing is claimed."""
    cells: tuple[Cell, ...] = ()
    untested_dtypes: tuple[str, ...] = ()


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
        self._vocabulary = Vocabulary(settings.support)

    def of(self, names: Iterable[str]) -> list[RunResult]:
        return [each for name in names for each in self._by_api.get(name, ())]

    def test(self, claim: SupportClaim) -> Tested:
        results = self.of(names_of(claim, self._settings.evidence.probe.packages))
        cells: dict[tuple[str, str], Verdict] = {}
        counted: dict[int, RunResult] = {}
        proven: set[str] = set()
        for statement in claim.statements:
            for hardware in statement.hardware:
                here = [each for each in results if self._counts(each.result, statement, hardware)]
                counted |= {id(each): each for each in here}
                passed = {self._dtype(dtype) for each in with_outcome("passed", here) for dtype in each.result.dtypes}
                dtypes = {dtype for dtype in statement.dtypes if dtype in passed}
                proven |= dtypes
                is_complete = bool(here) and dtypes == set(statement.dtypes)
                verdict: Verdict = (
                    "failed" if with_outcome("failed", here) else "passed" if is_complete else "unverified"
                )
                # Two sets of pages, such as two languages, can state one cell. The worse of them stands.
                cell = (statement.version.label, hardware)
                cells[cell] = min(verdict, cells.get(cell, verdict), key=("failed", "unverified", "passed").index)
        return Tested(
            passes=with_outcome("passed", counted.values()),
            failures=with_outcome("failed", counted.values()),
            others=tuple(each for each in results if id(each) not in counted),
            cells=tuple(Cell(*cell, verdict) for cell, verdict in cells.items()),
            untested_dtypes=tuple(dtype for dtype in claim.dtypes if dtype not in proven),
        )

    def _counts(self, result: Result, statement: Statement, hardware: str) -> bool:
        if result.outcome == "skipped" or not statement.version.has_release(result.version):
            return False
        if hardware != ANY_HARDWARE and self._hardware_named(result.hardware) != _folded(hardware):
            return False
        # A dtype that the entry leaves out of its list is one that it does not claim.
        listed = set(statement.entry.dtypes)
        return not (listed and result.dtypes) or not listed.isdisjoint(map(self._dtype, result.dtypes))

    def _hardware_named(self, name: str) -> str:
        folded = _folded(self._settings.evidence.probe.hardware(name))
        return self._hardware.get(folded, folded)

    def _dtype(self, name: str) -> str:
        return listed_name(name, self._vocabulary)


def names_of(claim: SupportClaim, packages: Sequence[str]) -> Collection[str]:
    """Every name under which a test may know the API."""
    names: dict[str, None] = {}
    for entry in (statement.entry for statement in claim.statements):
        for name in filter(None, (entry.name, entry.qualified_name, dotted_name(entry, packages), entry.device_name)):
            names[name] = None
            if name.partition(".")[0] not in packages:
                names[f"{packages[0]}.{name}"] = None
    return names


def with_outcome(outcome: str, results: Iterable[RunResult]) -> tuple[RunResult, ...]:
    return tuple(each for each in results if each.result.outcome == outcome)


def _folded(name: str) -> str:
    return squeezed(name).casefold()
