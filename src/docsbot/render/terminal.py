"""A report for the terminal."""

import os
import re
import sys
from collections.abc import Iterator, Sequence

from docsbot.model.findings import Finding
from docsbot.model.messages import Message
from docsbot.model.report import Report
from docsbot.pages.markup import width
from docsbot.render.causes import Group, causes
from docsbot.render.claims import Table, edit_table, grid_table, mapping_table, next_steps, notices, some
from docsbot.render.verdict import headline

_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "bold": "1", "faint": "2", "good": "1;32", "new": "32"}
_MOST_ROWS = 40

_MORE_ROWS = Message(
    "… and {count} more; --format json lists them all.", "…… 另有 {count} 行，完整列表见 --format json。"
)
_DO_ONE = Message("To back {apis}, any one of these will do:", "请为 {apis} 补充测试依据，以下方式任选其一：")
_RUN_SYNC = Message("`docsbot sync` writes the missing copies.", "运行 `docsbot sync` 可自动补齐缺少的修改。")
_RUN_FIX = Message("`docsbot fix` applies the suggestions.", "运行 `docsbot fix` 可应用修改建议。")


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))


def printable(text: str) -> str:
    """`text` without the control characters through which a page or a file name could drive the terminal."""
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", "\ufffd", text)


def render_terminal(report: Report, *, colour: bool) -> str:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text

    language = report.language
    sections: list[Sequence[str]] = [
        list(table_lines(table(report), report)) for table in (edit_table, mapping_table, grid_table)
    ]
    listed: list[str] = []
    for group in _said_once(report.findings):
        first = group[0]
        message = printable(first.message.render(language))
        lines = [f"{paint('bold', _place(first))}: {paint(first.severity, first.severity)}: {message}"]
        lines[0] += " " + paint("faint", f"[{first.rule}]")
        others = (
            _place(each) + (f" ({printable(each.api)})" if each.api and each.api != first.api else "") for each in group
        )
        lines += [f"  {place}" for place in list(dict.fromkeys(others))[1:]]
        if first.suggestion is not None:
            lines += [paint("new", f"  + {printable(line)}") for line in first.suggestion.split("\n")]
        listed += lines
    sections.append(listed)
    for steps, apis in next_steps(report).items():
        sections.append([_DO_ONE.format(language, apis=some(apis, language)), *(f"  - {step}" for step in steps)])
    sections.append(notices(report))
    notice = [report.preview_notice.render(language)] if report.preview_notice else []
    sections.append([*notice, *(printable(preview.url) for preview in report.previews)])
    has_fixes = any(finding.suggestion is not None for finding in report.findings)
    hints = [
        hint.format(language) for hint, applies in ((_RUN_SYNC, report.can_sync), (_RUN_FIX, has_fixes)) if applies
    ]
    sections.append([paint("error" if report.failed else "good", headline(report)), *hints])
    return "\n\n".join("\n".join(section) for section in sections if section)


def table_lines(table: Table, report: Report) -> Iterator[str]:
    header, rows = table
    if not rows:
        return
    cells = [[cell.replace("`", "").replace("**", "") for cell in row] for row in [header, *rows[:_MOST_ROWS]]]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(cell + " " * (widest - width(cell)) for cell, widest in zip(row, widths, strict=True)).rstrip()
    if len(rows) > _MOST_ROWS:
        yield _MORE_ROWS.format(report.language, count=len(rows) - _MOST_ROWS)


def _said_once(findings: Sequence[Finding]) -> Iterator[Group]:
    """Untested claims differ only in their API, which the table above details. Other findings each need their words."""
    for cause in causes(findings):
        yield from [[each for group in cause for each in group]] if "untested" in cause[0][0].tags else cause


def _place(finding: Finding) -> str:
    return f"{printable(finding.path)}:{finding.line}"
