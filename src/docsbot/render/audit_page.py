"""An audit as one HTML page that loads nothing. The page's script builds every element from JSON, as text."""

import base64
import hashlib
import os
from pathlib import Path
from string import Template
from urllib.parse import quote

from docsbot.model.messages import Message
from docsbot.model.settings import Settings
from docsbot.pages.markup import plain
from docsbot.render.audit import LIKELY_MISTAKES, summary
from docsbot.render.json import json_text
from docsbot.review.audit import Audit
from docsbot.review.audit.differences import LIKELY
from docsbot.review.audit.matrix import Listing, Matrix, MatrixRow
from docsbot.site.placeholders import expand
from docsbot.site.versions import Version

_ASSETS = Path(__file__).parent / "audit_assets"
_WORDS = {
    "title": Message("API support matrix", "API 支持矩阵"),
    "search": Message("Search APIs and pages", "搜索 API 或页面"),
    "show": Message("Show", "筛选"),
    "all": Message("All APIs", "全部 API"),
    "likely": LIKELY_MISTAKES,
    "different": Message("Any difference", "存在差异"),
    "unsupported": Message("Unsupported somewhere", "存在不支持"),
    "tested": Message("Tested", "已测试"),
    "untested": Message("Supported but untested", "支持但未测试"),
    "allHardware": Message("All hardware", "全部硬件"),
    "yes": Message("supported", "支持"),
    "no": Message("unsupported", "不支持"),
    "silent": Message("not listed", "未列出"),
    "passed": Message("passed a test", "测试通过"),
    "failed": Message("failed a test", "测试失败"),
    "more": Message("Show more", "显示更多"),
    "none": Message("Nothing matches.", "没有符合条件的结果。"),
    "pages": Message("Pages", "页面"),
}


def audit_html(audit: Audit, settings: Settings, file_url: str) -> str:
    """`file_url` is the address of a source line, with `{path}` and `{line}` in it."""
    short_names = {kind.name: min((kind.name, *kind.aliases), key=len) for kind in settings.support.hardware}
    paths: dict[str, int] = {}
    notes: dict[str, int] = {}
    by_place: dict[tuple[str, str | None], list[int]] = {}
    for index, difference in enumerate(audit.differences):
        by_place.setdefault((difference.path, difference.api), []).append(index)

    def cell(row: MatrixRow, version: Version, listing: Listing, hardware: list[str]) -> list[object]:
        entry = listing.entry
        marks = "".join(_mark(entry.support.get(name), row.tested.get((version.label, name))) for name in hardware)
        note = notes.setdefault(expand(entry.notes, version), len(notes))
        return [marks, paths.setdefault(listing.path, len(paths)), entry.line, note]

    def table(matrix: Matrix) -> dict[str, object]:
        hardware = matrix.hardware
        rows = [
            [
                row.api,
                [cell(row, v, row.listings[v], hardware) if v in row.listings else None for v in matrix.versions],
                sorted(
                    index
                    for each in row.listings.values()
                    for name in {row.api, each.entry.name}
                    for index in by_place.pop((each.path, name), ())
                ),
            ]
            for row in matrix.rows
        ]
        columns = [(name, short_names.get(name, name)) for name in hardware]
        return {"versions": [version.label for version in matrix.versions], "hardware": columns, "rows": rows}

    data = {
        "words": {name: message.format(audit.language) for name, message in _WORDS.items()},
        "summary": summary(audit),
        "matrices": [table(matrix) for matrix in audit.matrices],
        "differences": [
            [each.message, each.likelihood >= LIKELY, paths.setdefault(each.path, len(paths)), each.line]
            for each in audit.differences
        ],
        "notes": [plain(note.replace("<br>", "\n")) for note in notes],
        "paths": [[path, file_url.replace("{path}", quote(os.fsencode(path)))] for path in paths],
    }
    style, script, page = ((_ASSETS / f"page.{kind}").read_text("utf-8") for kind in ("css", "js", "html"))
    return Template(page).substitute(
        language=audit.language,
        title=_WORDS["title"].format(audit.language),
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        style=style,
        script=script,
        # Inside a script element, only `<` can end the data early.
        data=json_text(data, audit.language).replace("<", "\\u003c"),
    )


def _mark(supported: bool | None, verdict: str | None) -> str:
    if verdict:
        return "P" if verdict == "passed" else "F"
    return "-" if supported is None else "Y" if supported else "N"


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
