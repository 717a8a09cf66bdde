"""What triage says: its comments on a pull request, and its reasons in the digest."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from docsbot.bot.triage.decision import Decision, day
from docsbot.bot.triage.notices import Notice, topics
from docsbot.forges.protocol import Event, PullRequest
from docsbot.model.digest import Action, ActionKind
from docsbot.model.messages import Message, Trusted, Value
from docsbot.model.settings import Settings
from docsbot.render.claims import some
from docsbot.render.markdown import paragraphs

_MOST_ERRORS = 5
_LONGEST_ERROR = 1_500

_REMINDER = Message(
    "{mention}This pull request is waiting for you, and has been quiet for {days} days. Still open:",
    "{mention}此 PR 正在等待你处理，已有 {days} 天没有进展。待处理事项：",
)
_HAND_BACK = Message("A push or a reply hands it back to the reviewers. ", "推送提交或回复评论后，将转回评审者处理。")
_MORE_TIME = Message(
    "If you need more time, comment `/docsbot snooze 30d`.", "如需更多时间，请评论 `/docsbot snooze 30d`。"
)
_ASKED = Message("{who} asked for changes on {day}.", "{who} 于 {day} 要求修改。")
_COMMENTED = Message("{who} commented on {day}, with no reply yet.", "{who} 于 {day} 发表的评论尚未得到回复。")
_THREADS = Message("Review threads with no reply: {count}{pages}.", "{count} 条评审意见尚未回复{pages}。")
_ON_PAGES = Message(", on {pages}", "，涉及 {pages}")
_FAILING = Message(
    "The evidence for {apis} does not hold; the summary says why. If that is mistaken, reply asking a maintainer for "
    "`accept-evidence`.",
    "{apis} 的验证未通过，原因见汇总评论。如属误报，请回复并请维护者执行 `accept-evidence`。",
)
_MORE_ERRORS = Message(
    "More errors, which `docsbot check` lists: {count}.", "另有 {count} 处错误，见 `docsbot check`。"
)
_STILL_DRAFT = Message("It is still a draft.", "此 PR 仍是草稿。")
_WARNING = Message(
    "{mention}Nothing has happened here since the reminder, so docsbot will close this pull request on or after "
    "{day}. A push, a reply or `/docsbot snooze 30d` keeps it open.",
    "{mention}提醒之后此 PR 仍无进展，docsbot 将在 {day} 或之后将其关闭。推送提交、回复评论或评论 "
    "`/docsbot snooze 30d` 均可保留此 PR。",
)
_CLOSED = Message(
    "Closed, as nothing has happened since the warning. Thank you for your work. The branch is untouched: to carry "
    "on, reopen this pull request or open a new one.",
    "发出关闭提醒后仍无进展，此 PR 已关闭。感谢你的贡献！分支未做任何改动；如需继续，可重新打开此 PR 或另行提交。",
)

_NO_REQUEST = Message("Nothing is asked of the author.", "没有需要作者处理的事项。")
_APPROVED = Message("Approved, and not yet merged.", "已获批准，尚未合入。")
_HAS_ERRORS = Message("The review has errors that the author can fix.", "检查发现了作者可以修复的错误。")
_REASONS: dict[ActionKind, Message] = {
    "unlabel": Message("It no longer waits on a silent author.", "已不再处于作者长期未响应的状态。"),
    "explain": Message("The author has not been told why it is stuck.", "尚未告知作者受阻的原因。"),
    "remind": Message("The author's turn, and quiet for {days} days.", "轮到作者，已有 {days} 天没有进展。"),
    "label": Message("Reminded, and quiet for {days} days.", "已提醒，{days} 天没有进展。"),
    "warn": Message("Stale, and closing is switched on.", "长期无进展，且启用了自动关闭。"),
    "close": Message("Warned, and quiet for {days} days.", "已发出关闭提醒，{days} 天没有进展。"),
}


class Wording:
    def __init__(self, pull: PullRequest, decision: Decision, settings: Settings, now: datetime) -> None:
        self._pull, self._decision, self._settings, self._now = pull, decision, settings, now
        self._days = (now - decision.wait_state.quiet_since).days

    def reason(self) -> str:
        """For the turn."""
        decision = self._decision
        if decision.exemption:
            return decision.exemption
        if not decision.wait_state.authors_turn:
            return self._say(_APPROVED if decision.wait_state.approved else _NO_REQUEST)
        fallback = _HAS_ERRORS if decision.errors or decision.failing else _STILL_DRAFT
        return next(self._requests(), None) or self._say(fallback)

    def action(self, kind: ActionKind) -> Action:
        return Action(kind, self._say(_REASONS[kind], days=self._days), comment=self._comment(kind))

    def _comment(self, kind: ActionKind) -> str | None:
        decision, head = self._decision, self._pull.head_sha
        said = tuple(topic for obstacle in decision.unsaid for topic in topics(obstacle))
        obstacles = paragraphs(*(obstacle.message for obstacle in decision.unsaid))
        if kind == "explain":
            return Notice(kind, head, said).above(self._mention() + obstacles)
        if kind == "remind":
            opening = self._say(_REMINDER, mention=self._mention(), days=self._days)
            items = "\n".join(f"- {item}" for item in self._open_items())
            is_enough = not (decision.errors or decision.failing or self._pull.draft)
            closing = self._say(_HAND_BACK) * is_enough + self._say(_MORE_TIME)
            return Notice(kind, head, said).above(paragraphs(opening, items, obstacles, closing))
        if kind == "warn":
            closes_at = self._now + timedelta(days=self._settings.triage.close_after_days or 0)
            text = self._say(_WARNING, mention=self._mention(), day=day(closes_at))
            return Notice(kind, head, closes_at=closes_at).above(text)
        return Notice(kind, head).above(self._say(_CLOSED)) if kind == "close" else None

    def _open_items(self) -> Iterator[str]:
        decision = self._decision
        yield from self._requests()
        shown = [error for error in decision.errors if len(error) <= _LONGEST_ERROR][:_MOST_ERRORS]
        yield from shown
        if len(decision.errors) > len(shown):
            yield self._say(_MORE_ERRORS, count=len(decision.errors) - len(shown))
        if decision.failing:
            yield self._say(_FAILING, apis=self._some(decision.failing))
        if self._pull.draft:
            yield self._say(_STILL_DRAFT)

    def _requests(self) -> Iterator[str]:
        wait_state = self._decision.wait_state
        for message, kinds in ((_ASKED, ("change request",)), (_COMMENTED, ("comment", "review"))):
            if asked := [event for event in wait_state.requests if event.kind in kinds]:
                yield self._say(message, who=self._some([event.actor for event in asked]), day=day(asked[-1].at))
        lines = [event for event in wait_state.requests if event.kind == "line comment"]
        if threads := {event.thread: event for event in (*wait_state.threads, *lines)}:
            yield self._threads(list(threads.values()))

    def _threads(self, threads: Sequence[Event]) -> str:
        names = [thread.path.rpartition("/")[2] for thread in threads if thread.path]
        pages = self._say(_ON_PAGES, pages=self._some(names)) if names else Trusted()
        return self._say(_THREADS, count=len(threads), pages=pages)

    def _mention(self) -> Trusted:
        """The only mention that triage makes. `ghost` stands for a deleted account."""
        author = self._pull.author
        return Trusted(f"@{author} " if re.fullmatch(r"[\w-]+", author, re.ASCII) and author != "ghost" else "")

    def _some(self, names: Sequence[str]) -> Trusted:
        return some(list(dict.fromkeys(names)), self._settings.language, 5)

    def _say(self, message: Message, /, **values: Value) -> Trusted:
        return message.format(self._settings.language, **values)
