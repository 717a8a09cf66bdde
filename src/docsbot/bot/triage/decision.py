"""What to do about one pull request: a pure function of its history, its content, the settings and the time."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property

from msgspec import Struct

from docsbot.bot import state
from docsbot.bot.triage.notices import Notice, topics
from docsbot.bot.triage.turns import WaitState, asks_for_waiver, by_people, last_push, wait_state
from docsbot.forges.protocol import Conversation, PullRequest
from docsbot.git.graph import Revision
from docsbot.model.digest import ActionKind, Obstacle
from docsbot.model.messages import Message, Trusted
from docsbot.model.settings import Settings

_DRAFT = Message("It is a draft.", "这是草稿。")
_LABELLED = Message("It has the label {label}.", "带有标签 {label}。")
_SNOOZED = Message("It is snoozed until {day}.", "{day} 之前暂停提醒。")


class PullContent(Struct, frozen=True, kw_only=True):
    """What git says of a pull request."""

    revisions: tuple[Revision, ...] = ()
    """Newest first."""
    errors: tuple[str, ...] = ()
    """Those of the review that the author can fix, evidence aside."""
    obstacles: tuple[Obstacle, ...] = ()
    entries: frozenset[tuple[str, str]] = frozenset()
    """The page and name of each entry that it changes. An API with a page of its own needs no page."""


class Decision(Struct, frozen=True, kw_only=True):
    wait_state: WaitState
    exemption: str | None
    errors: tuple[str, ...]
    failing: tuple[str, ...]
    """The APIs whose evidence the author has to put right."""
    unsaid: tuple[Obstacle, ...]
    actions: tuple[ActionKind, ...]


def exemption(pull: PullRequest, settings: Settings) -> str | None:
    """Why triage leaves this pull request alone, as far as the list of open ones tells."""
    if pull.draft and not settings.triage.drafts:
        return _DRAFT.format(settings.language)
    label = next((label for label in settings.triage.exempt_labels if has_label(pull, label)), None)
    return label and _LABELLED.format(settings.language, label=label)


def has_label(pull: PullRequest, label: str) -> bool:
    return label.lower() in map(str.lower, pull.labels)


def day(moment: datetime) -> Trusted:
    return Trusted(moment.astimezone(UTC).date().isoformat())


def decide(conversation: Conversation, content: PullContent, settings: Settings, now: datetime) -> Decision:
    decider = _Decider(conversation, content, settings, now)
    return Decision(
        wait_state=decider.wait_state,
        exemption=decider.exemption,
        errors=content.errors,
        failing=decider.failing,
        unsaid=decider.unsaid,
        actions=tuple(decider.actions()) if decider.pull.state == "open" else (),
    )


class _Decider:
    def __init__(self, conversation: Conversation, content: PullContent, settings: Settings, now: datetime) -> None:
        self.conversation, self.content, self.settings, self.now = conversation, content, settings, now
        self.pull = pull = conversation.pull
        self.notices = [(comment.created_at, notice) for comment, notice in state.records(conversation, Notice)]
        self.summaries = list(state.records(conversation, state.Summary))
        self.snoozed_until = state.snoozed_until(conversation) or pull.created_at
        events = by_people(conversation, settings)
        known_heads = [(event.head, event.at) for event in events] + [(notice.head, at) for at, notice in self.notices]
        events += filter(None, [last_push(content.revisions, known_heads, settings, now)])
        current = (summary.failing for _, summary in self.summaries if summary.head == pull.head_sha)
        self.failing = () if asks_for_waiver(events, pull.author) else next(current, ())
        blocked = bool(content.errors or self.failing or pull.draft)
        self.wait_state = wait_state(events, pull.author, pull.created_at, settings, blocked=blocked)

    @cached_property
    def exemption(self) -> str | None:
        if self.now < self.snoozed_until and self.snoozed_until > self.pull.created_at:
            return _SNOOZED.format(self.settings.language, day=day(self.snoozed_until))
        return exemption(self.pull, self.settings)

    @cached_property
    def unsaid(self) -> tuple[Obstacle, ...]:
        said = {topic for _, notice in self.notices for topic in notice.said}
        # An edit notifies nobody, so the summary counts only if it was posted with these words.
        posted = "".join(comment.body for comment, _ in self.summaries if not comment.edited)
        obstacles = self.content.obstacles
        return tuple(found for found in obstacles if not said.issuperset(topics(found)) and found.message not in posted)

    def actions(self) -> Iterator[ActionKind]:
        running = self.wait_state.authors_turn and not self.exemption
        reminded = self._notice("remind", max(self.wait_state.since, self.snoozed_until)) if running else None
        labelled = has_label(self.pull, self.settings.triage.stale_label)
        if labelled and not reminded:
            yield "unlabel"
        if self.exemption or not self.settings.bot.comment:
            return
        quiet_since = max(self.wait_state.quiet_since, self.snoozed_until)
        if running and not reminded and self._has_passed(quiet_since, self.settings.triage.remind_after_days):
            yield "remind"
            return
        steps = list(self._escalation(reminded[0], labelled)) if reminded else []
        if self.unsaid and "close" not in steps:
            yield "explain"
        yield from steps

    def _escalation(self, reminded_at: datetime, labelled: bool) -> Iterator[ActionKind]:
        triage, quiet_since = self.settings.triage, max(reminded_at, self.wait_state.quiet_since)
        if not self._has_passed(quiet_since, triage.stale_after_days):
            return
        if not labelled:
            if self._was_labelled(reminded_at):
                return  # Someone took the label off, and docsbot does not argue.
            yield "label"
        # A draft, or a comment that may have asked for nothing, earns a reminder and a label, and no more.
        if triage.close_after_days is None or not (self.wait_state.is_concrete or self.content.errors or self.failing):
            return
        # Whatever a person says after a warning calls for a new one.
        if not (warning := self._notice("warn", quiet_since)):
            yield "warn"
            return
        warned_at, notice = warning
        is_due = self._has_passed(warned_at, triage.close_after_days) and self.now >= (notice.closes_at or warned_at)
        if labelled and is_due and not self._notice("close", warned_at):
            yield "close"

    def _notice(self, step: str, after: datetime) -> tuple[datetime, Notice] | None:
        return next(((at, notice) for at, notice in self.notices if notice.step == step and at > after), None)

    def _was_labelled(self, after: datetime) -> bool:
        wanted = ("label", self.conversation.login.lower(), self.settings.triage.stale_label.lower())
        events = self.conversation.events
        return any(
            (event.kind, event.actor.lower(), event.text.lower()) == wanted and event.at > after for event in events
        )

    def _has_passed(self, start: datetime, days: int) -> bool:
        return self.now >= start + timedelta(days=days)
