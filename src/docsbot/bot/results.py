"""Test results that another CI system hands over, and that the pull request then remembers."""

from collections.abc import Sequence

from msgspec import Struct

from docsbot.bot.state import StoredResults, records
from docsbot.evidence.codec import pack_results, unpack_results
from docsbot.evidence.inputs import Result, Run
from docsbot.forges.protocol import Conversation
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Language, Message

RECEIVED = Message(
    "Received test results for {head}: {files}. The summary takes them into account.",
    "已收到 {head} 的测试结果：{files}，并已计入汇总评论。",
)


class TooManyResultsError(DocsbotError):
    """The caller's trouble, and no reason to mark the pull request."""


class Handover(Struct, frozen=True):
    tested: str
    """The full id of the commit that the tests ran on."""
    runs: tuple[Run, ...]


def remembered(conversation: Conversation) -> list[StoredResults]:
    return [record for _, record in records(conversation, StoredResults) if record.head == conversation.pull.head_sha]


def runs_in(kept: Sequence[StoredResults]) -> tuple[Run, ...]:
    """A file handed over again replaces what it said of the same API, dtypes, version and hardware, and no more."""
    files: dict[str, list[Result]] = {}
    for record in kept:
        for name, packed in record.files.items():
            later = unpack_results(packed)
            retested = set(map(_cell, later))
            files[name] = [result for result in files.get(name, ()) if _cell(result) not in retested] + list(later)
    return tuple(Run(name, tuple(sorted(results, key=_cell))) for name, results in files.items())


def news(handover: Handover | None, conversation: Conversation, apis: Sequence[str]) -> StoredResults | None:
    """The record to add, if the hand-over is for this head and says something that is not yet remembered."""
    if not (handover and handover.tested == conversation.pull.head_sha):
        return None
    by_name: dict[str, list[Result]] = {}
    for run in handover.runs:
        by_name.setdefault(run.name, []).extend(run.results)
    try:
        record = StoredResults(
            handover.tested, {name: pack_results(results, apis) for name, results in by_name.items()}
        )
    except DocsbotError as error:
        raise TooManyResultsError(str(error)) from None
    kept = remembered(conversation)
    return record if runs_in([*kept, record]) != runs_in(kept) else None


def receipt(record: StoredResults, language: Language, limit: int) -> str:
    body = record.above(RECEIVED.format(language, head=record.head[:12], files=list(record.files)))
    if len(body.encode()) > limit:
        raise TooManyResultsError(f"the results do not fit a comment of {limit:,} bytes; hand them over in parts")
    return body


def _cell(result: Result) -> tuple[str, tuple[str, ...], str, str]:
    return result.api, result.dtypes, result.version, result.hardware
