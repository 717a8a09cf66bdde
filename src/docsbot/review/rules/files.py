"""Faults that any file can have: it cannot be read, it holds conflict markers, or it breaks docsbot's settings."""

from collections.abc import Iterator

from docsbot.model.errors import DocsbotError
from docsbot.model.findings import Violation
from docsbot.model.messages import Message, Trusted
from docsbot.model.settings import SETTINGS_FILE
from docsbot.model.settings.loading import load_settings
from docsbot.pages.conflicts import conflict_lines
from docsbot.pages.markup import masked
from docsbot.review.catalog import require_known_rules
from docsbot.review.context import Review
from docsbot.review.page import DocsPage
from docsbot.review.rule import rule, violation

_CANNOT_READ = Message("This page was not reviewed: {reason}.", "无法读取此页面，未做检查：{reason}。")
_LEFT_IN = Message("A conflict marker was left in. Finish the merge.", "冲突标记未清除，请先解决冲突。")
_INVALID = Message(
    "Once merged, these settings would stop every check: {problem}", "该配置合入后将导致所有检查无法运行：{problem}"
)


@rule(
    "merge/conflict-marker",
    "error",
    DocsPage,
    Message(
        "A merge's conflict marker was left in. In a code fence, where it may be an example, a warning.",
        "合并留下的冲突标记未清除。若位于代码块中（可能是示例），只给警告。",
    ),
    "fatal",
    "blocks sync",
    bad="<<<<<<< HEAD\n|torch.abs|是|-|",
    good="|torch.abs|是|-|",
)
def conflict_marker(page: DocsPage) -> Iterator[Violation]:
    numbers = conflict_lines(page.text)
    visible = masked(page.text).split("\n") if numbers else []
    for number in numbers:
        yield violation(number, _LEFT_IN, severity="warning" if "\0" in visible[number - 1] else None)


@rule(
    "text/unreadable",
    "error",
    Review,
    Message("A page is not a UTF-8 file within the size limit.", "页面不是 UTF-8 编码的文件，或超过了大小上限。"),
)
def unreadable(review: Review) -> Iterator[Violation]:
    for path, reason in review.site.unreadable.items():
        yield Violation(1, _CANNOT_READ(reason=Trusted(reason)), path=path)


@rule(
    "settings/invalid",
    "error",
    Review,
    Message("The change leaves docsbot's settings unusable.", "本次变更使 docsbot 的配置无法使用。"),
    bad="langauge: zh",
    good="language: zh",
)
def invalid_settings(review: Review) -> Iterator[Violation]:
    """Proposed settings are only tried for faults. They take effect once they are merged."""
    if any(file.path == SETTINGS_FILE for file in review.change.files):
        try:
            require_known_rules(load_settings(review.change.head.text(SETTINGS_FILE)))
        except DocsbotError as error:
            yield Violation(1, _INVALID(problem=str(error)), path=SETTINGS_FILE)
