"""Rows of the mapping index that a new page has made stale."""

import re
from collections.abc import Iterator

from docsbot.model.findings import Violation
from docsbot.model.messages import Message, Value
from docsbot.review.context import Review
from docsbot.review.page import DocsPage
from docsbot.review.rule import rule
from docsbot.review.silencing import is_silenced

STALE_ROWS = Message(
    "These APIs now have pages, so remove their placeholder rows from the index: {rows}.",
    "以下 API 已有映射文档，请从索引中删除它们的占位行：{rows}。",
)
ROW = Message("{api} (line {line})", "{api}（第 {line} 行）")
MOST_LISTED = 30


@rule(
    "mapping/index",
    "warning",
    Review,
    Message(
        "The index still has a placeholder row for an API that now has a page.",
        "API 已有映射文档，索引中却仍留有它的占位行。",
    ),
)
def stale_index_rows(review: Review) -> Iterator[Violation]:
    """One finding for the whole change, since one edit to the index settles it."""
    files, head = review.files, review.head
    style = head.settings.mapping
    if not (style and style.index and style.index_placeholders):
        return
    new = {style.api_of(file.path) for file in files if file.status in ("added", "renamed")}
    new -= {None, *(style.api_of(file.old_path) for file in files if file.old_path)}
    page = DocsPage(style.index, head.text(style.index) if new else "", head)
    placeholder = re.compile(rf"(?:{'|'.join(map(re.escape, style.index_placeholders))})\(`([^`]++)`")
    stale = {
        number: row[1]
        for number, line in enumerate(page.lines, 1)
        if (row := placeholder.search(line)) and row[1] in new and not is_silenced(stale_index_rows, page, number, ())
    }
    if stale:
        rows: list[Value] = [ROW(api=api, line=line) for line, api in stale.items()]
        listed = rows if len(rows) <= MOST_LISTED else [*rows[:MOST_LISTED], "…"]
        yield Violation(min(stale), STALE_ROWS(rows=listed), path=style.index)
