"""Whose turn it is, from what people did. Nothing here reads a forge or a clock."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from docsbot.bot.publishing import WITHDRAWN
from docsbot.bot.state import MARKER_START
from docsbot.bot.triage.intent import Intent, approves, intent_of
from docsbot.forges.protocol import Conversation, Event
from docsbot.git.graph import Revision
from docsbot.model.settings import Settings
from docsbot.pages.markup import visible_text
from docsbot.pages.slash_commands import command_lines

EventMeaning = Literal["answer", "postponement", "request", "unclear", "approval", "remark"]
"""The turn is handed to the reviewers, or the author asks for time. Someone else asks for work, says something that
may call for a reply, approves, or asks nothing.
"""

# Within one second an answer goes last, so that a tie never counts against the author.
_ORDER: tuple[EventMeaning, ...] = ("remark", "unclear", "request", "approval", "postponement", "answer")
_BY_INTENT: dict[Intent, EventMeaning] = {"nothing": "remark", "unclear": "unclear", "work": "request"}
_PUSH_DELAY = timedelta(seconds=1)


class WaitState(Struct, frozen=True, kw_only=True):
    authors_turn: bool
    since: datetime
    """When this turn began."""
    quiet_since: datetime
    requests: tuple[Event, ...] = ()
    """Those that the author has not answered."""
    is_concrete: bool = False
    """Whether one of them plainly asks for work."""
    threads: tuple[Event, ...] = ()
    """The last word in each open thread where it is not the author's."""
    approved: bool = False


def by_people(conversation: Conversation, settings: Settings) -> list[Event]:
    """The events that count. A person may have lent docsbot their account, so its own posts are told by their form."""

    def is_docsbots(event: Event) -> bool:
        marked = event.text.startswith((MARKER_START, WITHDRAWN)) or event.kind in ("review", "push")
        return marked and event.actor.lower() == conversation.login.lower()

    events = (event for event in conversation.events if event.kind != "label")
    return [event for event in events if not (settings.bot.is_robot(event.actor) or is_docsbots(event))]


def last_push(
    revisions: Sequence[Revision], known_heads: Iterable[tuple[str, datetime]], settings: Settings, now: datetime
) -> Event | None:
    """`revisions` are newest first; `known_heads` say which commit was the head at some moment.

    Neither forge tells when a commit was pushed. Its own date may be far earlier, but it came after any moment at
    which the head lacked it.
    """
    recent = set()
    for revision in revisions:
        recent.add(revision.id)
        if not any(name == "docsbot" or settings.bot.is_robot(name) for name in revision.names):
            bounds = [at + _PUSH_DELAY for head, at in known_heads if head and head not in recent]
            return Event("push", "", max([min(revision.at, now), *bounds]))
    return None


def wait_state(
    events: Iterable[Event], author: str, opened: datetime, settings: Settings, *, blocked: bool
) -> WaitState:
    """`events` are by people. `blocked` says that the author has something to do even if nobody asked."""
    moves = [(event, _meaning(event, author, settings)) for event in events if event.at >= opened]
    moves.sort(key=lambda move: (move[0].at, _ORDER.index(move[1])))
    requests: list[Event] = []
    last_words: dict[str, Event] = {}
    waiting_since = authors_move = quiet_since = opened
    approved = False
    for event, meaning in moves:
        quiet_since = event.at
        if event.kind == "line comment":
            last_words[event.thread] = event
        if meaning in ("answer", "postponement"):
            authors_move = event.at
        # Talk after an approval is mostly thanks, or about when to merge.
        if meaning in ("request", "unclear") and not (approved and event.kind == "comment"):
            requests.append(event)
            approved = False
        elif meaning in ("answer", "approval"):
            # A further push or a nudge does not send a pull request to the back of the reviewers' queue.
            waiting_since = event.at if requests or event.kind == "opening" else waiting_since
            requests = [] if meaning == "answer" else [asked for asked in requests if _outlives(asked, event)]
            approved = meaning == "approval" or (approved and event.kind != "push")
    return WaitState(
        authors_turn=blocked or bool(requests),
        since=authors_move if blocked else max(requests[0].at, authors_move) if requests else waiting_since,
        quiet_since=quiet_since,
        requests=tuple(requests),
        is_concrete=any(_meaning(asked, author, settings) == "request" for asked in requests),
        threads=tuple(word for word in last_words.values() if _meaning(word, author, settings) == "request"),
        approved=approved,
    )


def asks_for_waiver(events: Sequence[Event], author: str) -> bool:
    """Whether the author has asked, since the last push, that a maintainer accept the evidence."""
    pushes = [event.at for event in events if event.kind == "push"]
    return any(
        _same(event.actor, author)
        and "accept-evidence" in visible_text(event.text)
        and all(event.at >= at for at in pushes)
        for event in events
    )


def _meaning(event: Event, author: str, settings: Settings) -> EventMeaning:
    if event.kind in ("push", "opening", "review request"):
        return "answer"
    if _same(event.actor, author):
        return "postponement" if any(name == "snooze" for name, _ in command_lines(event.text)) else "answer"
    if event.kind in ("approval", "change request"):
        return "approval" if event.kind == "approval" else "request"
    visible = re.sub(r"(?m)\0|^(?: {4}|\t).*", "", visible_text(event.text))  # An indented line is code too.
    lines = [line.strip() for line in visible.lower().splitlines()]
    if any(approves(line, settings.triage.approvals) for line in lines):
        return "approval" if event.by_member else "remark"
    commands = {command.lower() for command in settings.triage.robot_commands}
    words = "\n".join(line for line in lines if not re.match(r"/[a-z][\w-]*(?!\S)", line) and line not in commands)
    named = re.findall(r"(?<![\w`])@([\w-]+)", words, re.ASCII)
    # The words around a waiver or a snooze give its reason.
    for_author = not any(command_lines(event.text)) and (not named or author.lower() in named)
    # Anyone may review lines, but a passer-by's "any news?" asks nothing of the author.
    on_a_line = event.kind == "line comment"
    if not (for_author and (on_a_line or event.by_member)) or event.resolved:
        return "remark"
    if on_a_line and "```" in event.text:
        return "request"
    return _BY_INTENT[intent_of(words, on_a_line=on_a_line)]


def _outlives(request: Event, approval: Event) -> bool:
    """An approval settles the talk before it, but not what another reviewer formally asked for."""
    return request.kind in ("change request", "line comment") and not _same(request.actor, approval.actor)


def _same(login: str, other: str) -> bool:
    return login.lower() == other.lower()
