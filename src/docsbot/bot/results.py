"""The test results that a pull request remembers: those that another CI system hands over, and a workflow's failures.

A result stands for its head until the same test runs again there, and a skip is no run.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import astuple, replace

from docsbot.bot.state import StoredResults, Summary, records
from docsbot.evidence.codec import pack_results, unpack_results
from docsbot.evidence.inputs import Result, Run
from docsbot.forges.protocol import Conversation
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Language, Message

MAX_FAILURES = 500
MAX_FAILURE_CHARACTERS = 4_000
"""The workflow's failures are kept in the summary, and take their room from its text."""

RECEIVED = Message(
    "Received test results for {head}: {files}. The summary takes them into account.",
    "已收到提交 {head} 的测试结果（{files}），检查结论见汇总评论。",
)


class TooManyResultsError(DocsbotError):
    """This is the caller's mistake, and no reason to mark the pull request."""


class Handover(Struct, frozen=True):
    tested: str
    """The full id of the commit that the tests ran on."""
    runs: tuple[Run, ...]


def remembered(conversation: Conversation) -> list[StoredResults]:
    return [record for _, record in records(conversation, StoredResults) if record.head == conversation.pull.head_sha]


def runs_in(kept: Sequence[StoredResults]) -> tuple[Run, ...]:
    """Gives the results that still stand, grouped by the file that brought them."""
    files: dict[str, list[Result]] = {}
    for record in kept:
        later = {name: unpack_results(packed) for name, packed in record.files.items()}
        rerun = _covered(result for results in later.values() for result in results)
        for name in {**files, **later}:
            files[name] = [each for each in files.get(name, ()) if not _subjects(each) <= rerun]
            files[name] += later.get(name, ())
    return tuple(Run(name, tuple(sorted(set(results), key=astuple))) for name, results in files.items())


def new_record(handover: Handover | None, conversation: Conversation, apis: Sequence[str]) -> StoredResults | None:
    """Makes the record to add, if the hand-over is for this head and says something that is not yet remembered."""
    if not (handover and handover.tested == conversation.pull.head_sha):
        return None
    kept = remembered(conversation)
    standing = runs_in(kept)
    by_name: dict[str, list[Result]] = {}
    for run in handover.runs:
        by_name.setdefault(run.name, []).extend(_about(apis, run.results))
    failed_before = set().union(*map(_subjects, _failures(standing)))
    failed_before.difference_update(*map(_subjects, _failures(handover.runs)))
    try:
        files = {name: pack_results(_condensed(results, failed_before)) for name, results in by_name.items()}
    except DocsbotError as error:
        raise TooManyResultsError(str(error)) from None
    record = StoredResults(handover.tested, files)
    return record if runs_in([*kept, record]) != standing else None


def earlier_failures(conversation: Conversation, later: Iterable[Run]) -> tuple[Result, ...]:
    """Gives the workflow's remembered failures on this head, except for tests that the later runs repeat."""
    summaries = (record for _, record in records(conversation, Summary) if record.head == conversation.pull.head_sha)
    packed = next(summaries, Summary()).failures
    rerun = _covered(result for run in later for result in run.results)
    return tuple(result for result in (unpack_results(packed) if packed else ()) if not _subjects(result) <= rerun)


def pack_failures(runs: Iterable[Run], apis: Sequence[str]) -> str:
    """Packs as many failures as fit the summary, starting with one for each API."""
    failures = _condensed(sorted(set(_about(apis, _failures(runs))), key=astuple), set())
    firsts = {failure.api: failure for failure in reversed(failures)}
    failures = sorted(failures, key=lambda failure: firsts[failure.api] is not failure)[:MAX_FAILURES]
    while len(pack_results(failures)) > MAX_FAILURE_CHARACTERS:
        failures = failures[: len(failures) * 3 // 4]
    return pack_results(failures) if failures else ""


def receipt(record: StoredResults, language: Language, limit: int) -> str:
    body = record.above(RECEIVED.format(language, head=record.head[:12], files=list(record.files)))
    if len(body.encode()) > limit:
        raise TooManyResultsError(f"the results do not fit a comment of {limit:,} bytes; hand them over in parts")
    return body


def _about(apis: Sequence[str], results: Iterable[Result]) -> Iterator[Result]:
    # Pages and tests spell the start of a name differently, so only its last part can rule a result out.
    endings = {api.rpartition(".")[2] for api in apis}
    return (result for result in results if result.api.rpartition(".")[2] in endings)


def _condensed(results: Iterable[Result], failed_before: set[object]) -> list[Result]:
    """Keeps the first of the tests that say the same thing, and also each failure and each pass that ends one."""
    condensed, said = [], set()
    for result in results:
        statement = replace(result, test="", detail="")
        if statement not in said:
            condensed.append(result)
        elif result.outcome == "failed" or not failed_before.isdisjoint(_covered([result])):
            condensed.append(replace(result, detail=""))
        said.add(statement)
    return condensed


def _failures(runs: Iterable[Run]) -> Iterator[Result]:
    return (result for run in runs for result in run.results if result.outcome == "failed")


def _subjects(result: Result) -> set[object]:
    """Says what a result is about, with one item for each dtype, since a later run may report those apart."""
    # A mapping is mended by changing the converter, so another list of packages is still the same place.
    release = "" if " " in result.version else result.version
    return {(result.api, result.test, dtype, release, result.hardware) for dtype in result.dtypes or [""]}


def _covered(results: Iterable[Result]) -> set[object]:
    """Collects what these results run again. A crash may be named after a whole file, which any test in it reruns."""
    return {
        subject
        for result in results
        if result.outcome != "skipped"
        for end in re.finditer("::|$", result.test)
        for subject in _subjects(replace(result, test=result.test[: end.start()]))
    }
