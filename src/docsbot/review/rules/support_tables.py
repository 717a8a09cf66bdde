"""Support tables that do not render as meant, or that cannot be read. What renders as meant is at most a warning."""

from collections.abc import Iterator

from docsbot.model.findings import Severity, Violation
from docsbot.model.messages import Message, Text
from docsbot.model.paths import matches
from docsbot.pages.blocks import Block
from docsbot.pages.columns import column_role, known_roles
from docsbot.pages.markup import is_delimiter_row, label_text, split_row, without_comments
from docsbot.pages.page import Page
from docsbot.pages.rows import cell_values, is_aligned
from docsbot.pages.vocabulary import Vocabulary
from docsbot.review.context import Review
from docsbot.review.rule import rule
from docsbot.review.rules.support_form import (
    EXAMPLE_ROW,
    EXAMPLE_TABLE,
    block_rule,
    is_attached,
    is_joined_above,
    is_usual,
)

Faults = Iterator[Text | tuple[Text, Severity]]

_CELLS = Message(
    "This row has {found} cells and its table {wanted}.", "该行有 {found} 个单元格，而表头有 {wanted} 个。"
)
_NO_CLOSING_PIPE = Message("The row of {api} lacks its closing `|`.", "{api} 所在的行缺少结尾的 `|`。")
_CUT_OFF = Message(
    "A blank line cuts the row of {api} off from its table, so it will show as plain text.",
    "{api} 所在的行与表格之间有空行，会显示为普通文本。",
)
_INTERRUPTED = Message(
    "{line} stands between the row of {api} and its table, and breaks the table. Move it out, or into a cell.",
    "{api} 所在的行与表格之间插入了 {line}，表格会因此断开。请把它移到表格之外或单元格之内。",
)
_OUTSIDE = Message(
    "The row of {api} is not indented or quoted like the row above, so it falls out of the table.",
    "{api} 所在行的缩进或引用符号与上一行不同，会落到表格之外。",
)
_MISALIGNED = Message(
    "The `|` of this row are not in line with the `+` of its borders, so the table will not render.",
    "该行的 `|` 没有与边框的 `+` 对齐，表格将无法渲染。",
)
_FULL_WIDTH_PIPES = Message(
    "This row uses the full-width `｜`. A table needs `|`.", "该行使用了全角的 `｜`，表格需要半角的 `|`。"
)
_NO_API = Message("This row names no API.", "该行没有 API 名称。")


@block_rule(
    "support/broken-row",
    Message("A row does not fit its table.", "表格行与表头不符。"),
    bad=f"{EXAMPLE_TABLE}{EXAMPLE_ROW}a",
    good=EXAMPLE_TABLE + EXAMPLE_ROW,
)
def _broken_row(page: Page, index: int, api: str) -> Faults:
    block = page.blocks[index]
    if block.text.lstrip().startswith("｜") and index and page.blocks[index - 1].columns:
        yield _FULL_WIDTH_PIPES()
    if block.columns and block.syntax == "grid" and not is_aligned(block.text):
        yield _MISALIGNED()
    elif block.columns and block.kind != "header":
        yield from _uneven(page, index, api)
        if block.syntax == "pipe" and block.is_entry:
            yield from _detached(page, index, api)


def _uneven(page: Page, index: int, api: str) -> Faults:
    block = page.blocks[index]
    values = cell_values(without_comments(block.text), block.syntax)
    cells = _CELLS(found=len(values), wanted=len(block.columns))
    # Markdown drops surplus cells and fills in missing ones. A list table does neither.
    if any(values[len(block.columns) :]) or (block.syntax == "list" and len(values) != len(block.columns)):
        yield cells
        return
    for trait, message in ((_is_nameless, _NO_API()), (_is_short, cells), (_is_left_open, _NO_CLOSING_PIPE(api=api))):
        if trait(block, page.vocabulary):
            if not is_usual(page, index, trait):
                yield message, "note" if trait is _is_left_open else "warning"
            return


def _is_nameless(row: Block, _: Vocabulary) -> bool:
    return not dict(zip(row.columns, cell_values(row.text, row.syntax), strict=False)).get("api")


def _is_short(row: Block, _: Vocabulary) -> bool:
    return row.is_entry and len(cell_values(row.text, row.syntax)) < len(row.columns)


def _is_left_open(row: Block, _: Vocabulary) -> bool:
    text = without_comments(row.text).strip("> \t")
    return row.syntax == "pipe" and text.startswith("|") and not text.endswith("|")


def _detached(page: Page, index: int, api: str) -> Faults:
    above, row = page.blocks[index - 1 : index + 1]
    if not is_attached(page, index):
        is_blank = above.columns or not above.text.strip("> \t")
        yield _CUT_OFF(api=api) if is_blank else _INTERRUPTED(api=api, line=above.text)
    elif above.columns:
        ours, theirs = (text[: len(text) - len(text.lstrip("> \t"))].expandtabs(4) for text in (row.text, above.text))
        is_shifted = abs(len(ours) - len(theirs)) > 3 and row.text.lstrip("> \t").startswith("|")
        if is_shifted or ours.count(">") != theirs.count(">"):
            yield _OUTSIDE(api=api)


_EXTRA_IN_HEADER = Message(
    "The header cell {cell} holds more than a column's name.", "表头单元格 {cell} 中混入了列名以外的内容。"
)
_NO_DELIMITER = Message(
    "The header needs a row of {wanted} `--` cells right below it, or the table will show as plain text.",
    "表头下一行必须是 {wanted} 个 `--` 单元格，否则表格会显示为普通文本。",
)
_UNKNOWN_HEADER = Message(
    "This header lacks the API or the status column, so the rows below it cannot be checked.",
    "表头缺少 API 名称列或是否支持列，无法检查下面的各行。",
)


@block_rule(
    "support/broken-header",
    Message("A support table's header is damaged.", "支持表格的表头有误。"),
    bad=EXAMPLE_TABLE.replace("是否支持", "是否支持<br>暂不支持") + EXAMPLE_ROW,
    good=EXAMPLE_TABLE + EXAMPLE_ROW,
)
def _broken_header(page: Page, index: int, api: str) -> Faults:
    block, vocabulary = page.blocks[index], page.vocabulary
    if block.kind != "header" or is_delimiter_row(block.text):
        return
    cells = cell_values(block.text, block.syntax)
    if not block.columns:
        # A page that the settings name may well hold other tables, with some of the same words.
        is_sure = known_roles([column_role([cell], vocabulary) for cell in cells]) > 1 and not vocabulary.settings.pages
        yield _UNKNOWN_HEADER(), "error" if is_sure else "warning"
    elif block.syntax == "pipe":
        yield from (_EXTRA_IN_HEADER(cell=cell) for cell in cells if _denies(cell.partition("<br")[2], vocabulary))
        is_followed = index + 1 < len(page.blocks) and is_joined_above(page, index + 1)
        below = page.blocks[index + 1].text if is_followed else ""
        if not is_delimiter_row(below) or len(split_row(below)[0]) != len(cells):
            yield _NO_DELIMITER(wanted=len(cells))


def _denies(text: str, vocabulary: Vocabulary) -> bool:
    return bool(text) and vocabulary.affirms(text) == "unsupported"


_NO_TABLE = Message(
    "`support.pages` names this page, but no support table was found in it, so nothing on it is checked.",
    "`support.pages` 列出了本页，但页面中没有找到支持情况表格，因此未做任何检查。",
)
_UNREAD_TABLE = Message(
    "No entry was read from this page, so nothing on it is checked. Its table has the columns {labels}: "
    "name those of the API and the status in `support.labels`.",
    "未能从本页读出任何条目，因此未做任何检查。表格的列为 {labels}，请在 `support.labels` 中指明 API 列和支持情况列。",
)


@rule(
    "support/no-entries",
    "warning",
    Review,
    Message("A page that `support.pages` names yields no entry.", "`support.pages` 列出的页面中读不出任何条目。"),
)
def no_entries(review: Review) -> Iterator[Violation]:
    tree = review.site.head
    for path in (path for path in review.paths if matches(path, review.settings.support.pages)):
        if (
            path not in review.site.unreadable
            and (place := tree.place(path))
            and (page := tree.page(place.version, path))
        ):
            yield from unread_page(path, page)


def unread_page(path: str, page: Page) -> Iterator[Violation]:
    """A glob may well match a page of prose, which is then only worth a note."""
    settings = page.vocabulary.settings
    if page.entry_indexes or not matches(path, settings.pages):
        return
    tables = Page(page.text, Vocabulary(settings, reads_any_table=True))
    if tables.table_starts:
        header = tables.blocks[tables.table_starts[0]]
        labels = [label_text(cell) for cell in cell_values(header.text, header.syntax)]
        yield Violation(tables.line(tables.table_starts[0]), _UNREAD_TABLE(labels=labels[:8]), path=path)
    else:
        yield Violation(1, _NO_TABLE(), severity=None if path in settings.pages else "note", path=path)
