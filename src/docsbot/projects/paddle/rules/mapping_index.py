"""Rows of the mapping index that a new page has made stale."""

import re
from collections.abc import Iterator, Sequence

from docsbot.git import FileChange
from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Language, Message
from docsbot.review.silencing import is_silenced
from docsbot.site.docs_tree import DocsTree

STALE_INDEX = Rule(
    "mapping/index",
    "warning",
    Message(
        "The index still has a placeholder row for an API that now has a page.",
        "API 已有映射文档，索引中却仍留有它的占位行。",
    ),
)
STALE_ROWS = Message(
    "These APIs now have pages, so remove their placeholder rows from the index: {rows}.",
    "以下 API 已有映射文档，请从索引中删除它们的占位行：{rows}。",
)
ROW = Message("{api} (line {line})", "{api}（第 {line} 行）")
MOST_LISTED = 30


def stale_index_rows(files: Sequence[FileChange], head: DocsTree, language: Language) -> Iterator[Finding]:
    """One finding for the whole change, since one edit to the index settles it."""
    style = head.settings.mapping
    if not (style and style.index and style.index_placeholders):
        return
    new = {style.api_of(file.path) for file in files if file.status in ("added", "renamed")}
    new -= {None, *(style.api_of(file.old_path) for file in files if file.old_path)}
    lines = head.text(style.index).split("\n") if new else []
    placeholder = re.compile(rf"(?:{'|'.join(map(re.escape, style.index_placeholders))})\(`([^`]++)`")
    stale = {
        number: row[1]
        for number, line in enumerate(lines, 1)
        if (row := placeholder.search(line)) and row[1] in new and not is_silenced(STALE_INDEX.id, lines, number, ())
    }
    if stale:
        rows = [ROW.format(language, api=api, line=line) for line, api in stale.items()]
        listed = rows if len(rows) <= MOST_LISTED else [*rows[:MOST_LISTED], "…"]
        yield STALE_INDEX.finding(STALE_ROWS.format(language, rows=listed), style.index, min(stale))
