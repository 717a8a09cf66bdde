"""Faults that any kind of page can have: it cannot be read, or it holds conflict markers."""

import re

from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Language, Message, Trusted
from docsbot.pages.markup import masked

CONFLICT_MARKER = Rule(
    "merge/conflict-marker",
    "error",
    Message(
        "A merge's conflict marker was left in. In a code fence, where it may be an example, a warning.",
        "合并留下的冲突标记未清除。若位于代码块中（可能是示例），只给警告。",
    ),
    bad="<<<<<<< HEAD\n|torch.abs|是|-|",
    good="|torch.abs|是|-|",
)
UNREADABLE = Rule(
    "text/unreadable",
    "error",
    Message("A page is not a UTF-8 file within the size limit.", "页面不是 UTF-8 编码的文件，或超过了大小上限。"),
)
_CANNOT_READ = Message("This page was not reviewed: {reason}.", "无法读取此页面，未做检查：{reason}。")
_LEFT_IN = Message("A conflict marker was left in. Finish the merge.", "冲突标记未清除，请先解决冲突。")


def unreadable_finding(path: str, reason: str, language: Language) -> Finding:
    return UNREADABLE.finding(_CANNOT_READ.format(language, reason=Trusted(reason)), path)


def conflict_lines(old: str, new: str) -> list[int]:
    """The line of each conflict that `new` holds and `old` did not."""
    if new.count("<" * 7) <= old.count("<" * 7) and new.count(">" * 7) <= old.count(">" * 7):
        return []
    lines, is_open = [], False
    for number, line in enumerate(new.split("\n"), 1):
        if re.match(r"[ |]*(?:<{7}|>{7})(?![<>])(?: |$)", line):
            opens = "<" * 7 in line
            lines += [number] * (opens or not is_open)
            is_open = opens
    return lines


def conflict_findings(path: str, old: str, new: str, language: Language) -> list[Finding]:
    numbers = conflict_lines(old, new)
    visible = masked(new).split("\n") if numbers else []
    return [
        CONFLICT_MARKER.finding(
            _LEFT_IN.format(language), path, number, severity="warning" if "\0" in visible[number - 1] else None
        )
        for number in numbers
    ]
