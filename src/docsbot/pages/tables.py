"""Finding the tables whose rows may span lines: HTML tables, and the grid and list tables of reStructuredText."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from msgspec import Struct

from docsbot.pages.markup import is_left_open, masked
from docsbot.pages.rows import GRID_BORDER, Syntax, as_markdown, html_tags, split_cells

_MOST_SPANNED = 100
_START = (
    r"(?im)(?P<html><table\b[^<>]*+>)"
    r"|^ *+(?:(?P<grid>\+-[-+]*+ *+$)|\.\. +list-table::|[:`]{3,}+\{list-table\})"
)


class TableRow(Struct, frozen=True):
    start: int
    end: int
    values: list[str]
    """As Markdown, one for each column. A cell that spans rows or columns stands in each of them."""
    spanned: frozenset[int]
    """The columns in which a cell of another row or column stands."""


class Table(Struct, frozen=True):
    syntax: Syntax
    header: list[TableRow]
    rows: list[TableRow]


Spans = list[tuple[int, int]]


def find_tables(text: str) -> Iterator[Table]:
    """In the order of the page. A table within another one is a part of its cell."""
    # What underlines a title in reStructuredText is no code fence.
    text = re.sub(r"(?m)(?<=\S\n)([~`])\1{3,}+$", lambda found: "-" * len(found[0]), text)
    visible, end = masked(text), 0
    for found in re.finditer(_START, text):
        is_fence = found[0].lstrip().startswith("`") and not is_left_open(text[: found.start()])
        if found.start() < end or (visible[found.start()] == "\0" and not is_fence) or _is_literal(text, found):
            continue
        syntax: Syntax = "html" if found["html"] else "grid" if found["grid"] else "list"
        spans, header_rows = {"html": _html, "grid": _grid, "list": _list}[syntax](text, found)
        if rows := _laid_out(text, spans, syntax):
            end = spans[-1][1]
            yield Table(syntax, rows[:header_rows], rows[header_rows:])


def _is_literal(text: str, start: re.Match[str]) -> bool:
    """Whether an indented table of reStructuredText is an example, or is commented out."""
    indent = len(start[0]) - len(start[0].lstrip())
    above = reversed(text[max(start.start() - 2000, 0) : start.start()].split("\n")) if indent else ()
    parent = next((line.strip() for line in above if line[:indent].strip()), "")
    return bool(re.match(r"\.\. +(?:code|sourcecode|parsed-literal)|\.\.(?!.*::)|(?!\.\. ).*::$", parent))


def _html(text: str, start: re.Match[str]) -> tuple[Spans, int]:
    spans = []
    for tag, following in pairwise([*html_tags("tr|thead|tbody|tfoot", text, start.end()), None]):
        if tag and not tag[1]:
            is_closed = following and following[1] and following[2].lower() == "tr"
            stop = (following.end() if is_closed else following.start()) if following else len(text)
            if split_cells(text[tag.start() : stop], "html")[0]:
                line_start = text.rfind("\n", max(tag.start() - 200, 0), tag.start()) + 1
                begin = line_start if line_start and not text[line_start : tag.start()].strip() else tag.start()
                spans.append((begin, begin + len(text[begin:stop].rstrip())))
    # A second row of headers names the columns under a group. A lone header cell is the title of some rows.
    more = takewhile(lambda row: row.count("<th") > 1 and "<td" not in row, (text[a:b].lower() for a, b in spans[1:]))
    return spans, 1 + len(list(more))


def _grid(text: str, start: re.Match[str]) -> tuple[Spans, int]:
    """Each row ends with the border below it, and the first begins with the border above."""
    spans, begin, end, header_rows = [], start.start(), start.end(), 1
    while line := re.compile(r"\n[ \t]*+[+|].*").match(text, end):
        end = line.end()
        if re.fullmatch(GRID_BORDER, line[0][1:]):
            spans.append((begin, end))
            begin, header_rows = end + 1, len(spans) if "+=" in line[0] else header_rows
    return spans + [(begin, end)] * (begin < end), header_rows


def _list(text: str, start: re.Match[str]) -> tuple[Spans, int]:
    indent = len(start[0]) - len(start[0].lstrip())
    closing = rf"\n {{0,{indent}}}\S" if ".." in start[0] else r"\n *+[:`]{3}"
    end = found.start() if (found := re.compile(closing).search(text, start.end())) else len(text)
    bullets = list(re.compile(r"(?m)^( *+)[-*+](?!\S)").finditer(text, start.end(), end))
    begins = [bullet.start() for bullet in bullets if len(bullet[1]) <= len(bullets[0][1])]
    count = re.compile(r"header-rows: *+([1-9])").search(text, start.end(), begins[0] if begins else end)
    return [(a, a + len(text[a:b].rstrip())) for a, b in pairwise([*begins, end])], int(count[1]) if count else 1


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
            for covered in range(column, column + _span("colspan", cell.prefix)):
                values[covered] = value
                above |= {covered: (value, height - 1)} if height > 1 else {}
        listed = [values.get(column, "") for column in range(max(values, default=-1) + 1)]
        rows.append(TableRow(start, end, listed, frozenset(values.keys() - own)))
    return rows


def _span(attribute: str, tag: str) -> int:
    found = "<" in tag and re.search(rf"""(?i)\b{attribute}=["'{{]?([1-9][0-9]{{0,3}})""", tag)
    return min(int(found[1]), _MOST_SPANNED if attribute == "colspan" else 9999) if found else 1
