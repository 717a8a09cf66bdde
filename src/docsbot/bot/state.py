"""The bot's memory, which is the first line of each of its own comments.

That line is `<!-- docsbot:KIND:FORMAT JSON -->`. It counts only there, and only from the token's own account, so
nothing quoted further down can forge it. A later format may add fields and kinds, but not change these.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import ClassVar, TypeVar

import msgspec
from msgspec import Struct

from docsbot.evidence.inputs import Acceptance
from docsbot.forges.protocol import Comment, Conversation
from docsbot.model.report import Waiver

FORMAT = 1

MARKER_START = "<!-- docsbot:"
_MARKER = MARKER_START + r"([a-z-]+):\d+ ([^\r\n]*?) -->"
# These occur only inside JSON's strings, where they could end the comment or, if it shows, mention and link.
_UNSAFE = "[<>@&`#()\x85\u2028\u2029]"


class Record(Struct, frozen=True, omit_defaults=True):
    kind: ClassVar[str]

    def above(self, text: str) -> str:
        """A comment that holds this record and shows `text`."""
        data = msgspec.json.encode(self, enc_hook=str.__str__).decode()
        inert = re.sub(_UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", data)
        return f"{MARKER_START}{self.kind}:{FORMAT} {inert} -->\n\n{text.strip()}"


class Summary(Record, frozen=True):
    """Holds no decision of anyone's, so deleting the summary loses none."""

    kind = "summary"
    head: str = ""
    unplaced: tuple[str, ...] = ()
    """Inline comments that the forge refused on this head."""
    refused: str = ""
    """The digest of a full text that the forge refused."""
    failing: tuple[str, ...] = ()
    """APIs whose evidence the author has to put right, which saves triage from gathering it again."""
    overtaken: tuple[int, ...] = ()
    """Comments whose `accept-evidence` was still unanswered when this head was first reported."""
    failures: str = ""
    """The workflow's tests that failed on this head and have not passed since, packed. They outlive its artifacts."""
    status_refused: bool = False
    """The text says that the token may not set the status."""


class Accepted(Struct, frozen=True):
    by: str
    reason: str
    claims: tuple[tuple[str, str], ...]
    """The API and the fingerprint of each."""


class CommandReply(Record, frozen=True):
    """The reply to one command, and the command's lasting effect."""

    kind = "answer"
    comment: int
    index: int = 0
    """Which of that comment's commands."""
    waivers: tuple[Waiver, ...] = ()
    accepted: Accepted | None = None
    snoozed_until: datetime | None = None
    backports: tuple[str, ...] = ()
    """The branches that a writer asked for."""


class StoredResults(Record, frozen=True):
    kind = "results"
    head: str
    files: dict[str, str]
    """Packed results by the name of their file."""


class Inline(Record, frozen=True):
    kind = "inline"
    fingerprint: str
    ordinal: int = 0
    """Tells apart equal findings on equal lines of one page."""


_Kind = TypeVar("_Kind", bound=Record)


def is_own(comment: Comment, login: str) -> bool:
    """The account alone does not tell: workflows share one, and a person may lend the bot theirs."""
    return comment.author.lower() == login.lower() and bool(re.match(_MARKER, comment.body))


def record_in(comment: Comment, login: str, kind: type[_Kind]) -> _Kind | None:
    marker = re.match(_MARKER, comment.body)
    if not (marker and marker[1] == kind.kind and is_own(comment, login)):
        return None
    try:
        return msgspec.json.decode(marker[2], type=kind)
    except msgspec.DecodeError:
        return None


def records(conversation: Conversation, kind: type[_Kind]) -> Iterator[tuple[Comment, _Kind]]:
    for comment in conversation.comments:
        if (record := record_in(comment, conversation.login, kind)) is not None:
            yield comment, record


def answers(conversation: Conversation) -> list[CommandReply]:
    return [answer for _, answer in records(conversation, CommandReply)]


def waivers(conversation: Conversation) -> list[Waiver]:
    """Lists the waivers that commands gave. The description has its own."""
    return list(dict.fromkeys(waiver for answer in answers(conversation) for waiver in answer.waivers))


def acceptances(conversation: Conversation) -> tuple[Acceptance, ...]:
    return tuple(
        Acceptance(api=api, fingerprint=fingerprint, by=answer.accepted.by, reason=answer.accepted.reason)
        for answer in answers(conversation)
        if answer.accepted
        for api, fingerprint in answer.accepted.claims
    )


def snoozed_until(conversation: Conversation) -> datetime | None:
    """The latest `snooze` stands, so a shorter one ends a longer one."""
    return next((answer.snoozed_until for answer in reversed(answers(conversation)) if answer.snoozed_until), None)
