"""Finding the tables whose rows may span lines: HTML tables, and the grid and list tables of reStructuredText."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from msgspec import Struct

from docsbot.pages.markup import masked
from docsbot.pages.rows import GRID_BORDER, Syntax, as_markdown, html_tags, split_cells

_MOST_COLUMNS = 200
_START = (
    r"(?im)(?P<html><table\b[^<>]*+>)"
    r"|^ *+(?:(?P<grid>\+-[-+]*+ *+$)|\.\. +list-table::|:{3,}+\{list-table\})"
)


class TableRow(Struct, frozen=True):
    start: int
    end: int
    values: list[str]
    """As Markdown, one for each column. A cell that spans rows or columns stands in each of them."""
    spanned: frozenset[int]
    """The columns in which a cell of another row or column stands."""


class MultilineTable(Struct, frozen=True):
    syntax: Syntax
    header: list[TableRow]
    rows: list[TableRow]


Extent = tuple[list[tuple[int, int]], int, int]
"""Where each row of a table starts and ends, how many rows are its header, and where the table ends."""


def find_tables(text: str) -> Iterator[MultilineTable]:
    """In the order of the page. A table within another one is a part of its cell."""
    text = _without_false_fences(text)
    end = 0
    for found in re.finditer(_START, masked(text)):
        if found.start() >= end and not _is_literal(text, found):
            syntax: Syntax = "html" if found["html"] else "grid" if found["grid"] else "list"
            spans, header_rows, end = {"html": _html, "grid": _grid, "list": _list}[syntax](text, found)
            if rows := _laid_out(text, spans, syntax):
                yield MultilineTable(syntax, rows[:header_rows], rows[header_rows:])


def _without_false_fences(text: str) -> str:
    """The text, at the same length, with other marks for a title's tildes and for MyST's fence around a table."""

    def underlined(found: re.Match[str]) -> str:
        return f"{found[1]}\n{'-' * len(found[2])}" if len(found[2]) >= len(found[1]) else found[0]

    def with_colons(found: re.Match[str]) -> str:
        return ":" * len(found[1]) + found[2] + ":" * len(found[3])

    text = re.sub(r"(?m)(?:\A|(?<=\n\n))(.++)\n(~{3,}+)$", underlined, text)
    return re.sub(r"(?s)(?<!`)(`{3,}+)(\{list-table\}.*?)(\1|\Z)", with_colons, text)


def _is_literal(text: str, start: re.Match[str]) -> bool:
    """Whether an indented table of reStructuredText is an example, or is commented out."""
    indent = len(start[0]) - len(start[0].lstrip())
    above = reversed(text[max(start.start() - 2000, 0) : start.start()].split("\n")) if indent else ()
    parent = next((line.strip() for line in above if line[:indent].strip()), "")
    return bool(re.match(r"\.\. +(?:code|sourcecode|parsed-literal)|\.\.(?!.*::)|(?!\.\. ).*::$", parent))


def _html(text: str, start: re.Match[str]) -> Extent:
    spans, tags = [], list(html_tags("tr|thead|tbody|tfoot", text, start.end()))
    for tag, following in pairwise([*tags, None]):
        if tag and not tag[1]:
            is_closed = following and following[1] and following[2].lower() == "tr"
            stop = (following.end() if is_closed else following.start()) if following else len(text)
            if split_cells(text[tag.start() : stop], "html")[0]:
                line_start = text.rfind("\n", max(tag.start() - 200, 0), tag.start()) + 1
                begin = line_start if line_start and not text[line_start : tag.start()].strip() else tag.start()
                spans.append((begin, begin + len(text[begin:stop].rstrip())))
    # A second row of headers names the columns under a group. A lone header cell is the title of some rows.
    more = takewhile(lambda row: row.count("<th") > 1 and "<td" not in row, (text[a:b].lower() for a, b in spans[1:]))
    return spans, 1 + len(list(more)), tags[-1].end() if tags and tags[-1][2].lower() == "table" else len(text)


def _grid(text: str, start: re.Match[str]) -> Extent:
    """Each row ends with the border below it, and the first begins with the border above."""
    spans, begin, end, header_rows = [], start.start(), start.end(), 1
    while line := re.compile(r"\n[ \t]*+[+|].*").match(text, end):
        end = line.end()
        if re.fullmatch(GRID_BORDER, line[0][1:]):
            spans.append((begin, end))
            begin, header_rows = end + 1, len(spans) if "+=" in line[0] else header_rows
    return spans + [(begin, end)] * (begin < end), header_rows, end


def _list(text: str, start: re.Match[str]) -> Extent:
    indent = len(start[0]) - len(start[0].lstrip())
    closing = rf"\n {{0,{indent}}}\S" if ".." in start[0] else r"\n *+:::"
    end = found.start() if (found := re.compile(closing).search(text, start.end())) else len(text)
    bullets = list(re.compile(r"(?m)^( *+)[-*+](?!\S)").finditer(text, start.end(), end))
    begins = [bullet.start() for bullet in bullets if len(bullet[1]) <= len(bullets[0][1])]
    count = re.compile(r"header-rows: *+([1-9])").search(text, start.end(), begins[0] if begins else end)
    spans = [(a, a + len(text[a:b].rstrip())) for a, b in pairwise([*begins, end])]
    return spans, int(count[1]) if count else 1, end


def _laid_out(text: str, spans: Sequence[tuple[int, int]], syntax: Syntax) -> list[TableRow]:
    rows: list[TableRow] = []
    above: dict[int, tuple[str, int]] = {}
    for start, end in spans:
        values = {column: value for column, (value, _) in above.items()}
        above = {column: (value, left - 1) for column, (value, left) in above.items() if left > 1}
        own, column = set(), 0
        for cell in split_cells(text[start:end], syntax)[0]:
            while column in values:
                column += 1
            own.add(column)
            value, height = as_markdown(cell.value, syntax), _span("rowspan", cell.prefix)
            for covered in range(column, min(column + _span("colspan", cell.prefix), _MOST_COLUMNS)):
                values[covered] = value
                above |= {covered: (value, height - 1)} if height > 1 else {}
        listed = [values.get(column, "") for column in range(max(values, default=-1) + 1)]
        rows.append(TableRow(start, end, listed, frozenset(values.keys() - own)))
    return rows


def _span(attribute: str, tag: str) -> int:
    found = "<" in tag and re.search(rf"""(?i)\b{attribute}=["'{{]?([1-9][0-9]{{0,3}})""", tag)
    return int(found[1]) if found else 1
