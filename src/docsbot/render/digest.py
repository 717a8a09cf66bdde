"""A triage digest for the terminal and for a CI job's summary."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from docsbot.model.digest import ActionKind, ActionResult, Digest, DigestItem, Turn
from docsbot.model.messages import Message, quote
from docsbot.render import markdown
from docsbot.render.terminal import printable

MOST_ROWS = 200
"""In a section of Markdown, since a job's summary may not pass a megabyte."""
_LONGEST_TITLE = 80
_MOST_NUMBERS = 10

_OFF = Message(
    "{repository} was not triaged: its settings name no docs, or switch triage off.",
    "未巡检 {repository}：其配置未指定文档，或已关闭巡检。",
)
_TOTALS = Message(
    "{repository}: {docs} of {open} open pull requests touch the docs.",
    "{repository}：{open} 个未关闭的 PR 中，有 {docs} 个涉及文档。",
)
_DRY_RUN = Message(" This was a dry run or a trial, so nothing was written.", "本次为试运行，未写入任何内容。")
_TURNS: dict[Turn, Message] = {
    "reviewers": Message("Waiting for reviewers, longest first", "等待评审者（等待最久的在前）"),
    "author": Message("Waiting for authors", "等待作者"),
    "exempt": Message("Left alone", "不做处理"),
}
_ACTIONS_TITLE = Message("Actions", "操作")
_PROBLEMS_TITLE = Message("Failures", "失败")
_ACTIONS: dict[ActionKind, Message] = {
    "unlabel": Message("remove the stale label", "移除 stale 标签"),
    "explain": Message("say why it is stuck", "说明受阻原因"),
    "remind": Message("remind the author", "提醒作者"),
    "label": Message("add the stale label", "添加 stale 标签"),
    "warn": Message("warn of closing", "发出关闭提醒"),
    "close": Message("close", "关闭"),
}
_RESULTS: dict[ActionResult, Message] = {
    "done": Message("Done: {action}", "已完成：{action}"),
    "planned": Message("Would {action}", "将会：{action}"),
    "deferred": Message("Left for a later run: {action}", "留待下次运行：{action}"),
    "failed": Message("Failed: {action}", "失败：{action}"),
}
_DAYS = Message("{days} d", "{days} 天")
_PULL, _WAIT, _WHY = Message("Pull request", "PR"), Message("Wait", "等待时间"), Message("Why", "原因")
_WHAT = Message("Action", "操作")
_MORE = Message("… and {count} more; --format json lists them all.", "…… 另有 {count} 项，完整列表见 --format json。")


class _DigestSection(Struct, frozen=True):
    title: Message
    header: tuple[Message, ...]
    rows: list[tuple[list[str], list[str]]]
    """The first cells of each, and the sentences of its last."""


def digest_text(digest: Digest) -> str:
    lines = [_headline(digest)]
    for section in _sections(digest, lambda item: f"#{item.number}"):
        lines += ["", f"{section.title.format(digest.language)} ({len(section.rows)})"]
        for cells, sentences in section.rows:
            lines += [f"  {'  '.join(cells)}", *(f"      {sentence}" for sentence in sentences)]
    return "\n".join(map(printable, lines))


def digest_markdown(digest: Digest) -> str:
    language = digest.language
    parts = [_headline(digest)]
    for section in _sections(digest, lambda item: markdown.link(f"#{item.number}", item.url)):
        rows = [[*cells, "<br>".join(sentences)] for cells, sentences in section.rows[:MOST_ROWS]]
        parts.append(f"### {section.title.format(language)} ({len(section.rows)})")
        parts.append(markdown.table([name.format(language) for name in section.header], rows))
        parts += [_MORE.format(language, count=len(section.rows) - MOST_ROWS)] * (len(section.rows) > MOST_ROWS)
    return "\n\n".join(parts)


def _headline(digest: Digest) -> str:
    language = digest.language
    if not digest.enabled:
        return _OFF.format(language, repository=digest.repository)
    totals = _TOTALS.format(language, repository=digest.repository, docs=len(digest.pulls), open=digest.open)
    return totals + _DRY_RUN.format(language) * digest.dry_run


def _sections(digest: Digest, name: Callable[[DigestItem], str]) -> Iterator[_DigestSection]:
    language = digest.language
    sections = []
    for turn, title in _TURNS.items():
        rows = [
            (
                [f"{name(item)} {quote(item.title, _LONGEST_TITLE)}", _DAYS.format(language, days=item.days)],
                [item.reason, *(obstacle.message for obstacle in item.stuck)],
            )
            for item in digest.pulls
            if item.turn == turn
        ]
        sections.append(_DigestSection(title, (_PULL, _WAIT, _WHY), rows))
    actions = [
        ([name(item), _RESULTS[action.result].format(language, action=_ACTIONS[action.kind])], [action.reason])
        for result in ("failed", "done", "planned", "deferred")
        for item in digest.pulls
        for action in item.actions
        if action.result == result
    ]
    problems = [([_numbers(problem.pulls)], [str(quote(problem.error, 500))]) for problem in digest.problems]
    sections += [
        _DigestSection(_ACTIONS_TITLE, (_PULL, _WHAT, _WHY), actions),
        _DigestSection(_PROBLEMS_TITLE, (_PULL, _WHY), problems),
    ]
    return (section for section in sections if section.rows)


def _numbers(pulls: tuple[int, ...]) -> str:
    rest = f" (+{len(pulls) - _MOST_NUMBERS})" * (len(pulls) > _MOST_NUMBERS)
    return ", ".join(f"#{number}" for number in pulls[:_MOST_NUMBERS]) + rest
