"""The cells of one table row, in each syntax that a table can have."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, zip_longest
from textwrap import wrap
from typing import Literal

from msgspec import Struct

from docsbot.pages.markup import cell_text, row_texts, split_row, width

Syntax = Literal["pipe", "html", "grid", "list"]
"""Markdown's pipe table, an HTML table, and the grid table and the `list-table` of reStructuredText."""

GRID_BORDER = r"[ \t]*+(?:\+|\|.*?\+)[-=]{2,}+\+.*"
"""A line between two rows. It starts with a pipe where the first cell runs on into the next row."""


class Field(Struct, frozen=True, gc=False):
    """`prefix` is the pipe, the tag or the label that comes before the value."""

    prefix: str
    value: str


def split_cells(text: str, syntax: Syntax) -> tuple[list[Field], str]:
    """A row's cells, and what ends it. In order they are its text again, except in a grid, where cells span lines."""
    if syntax == "pipe":
        cells, closing = split_row(text)
        prefixes = (cell[: cell.find("|") + 1] if cell_text(cell) != cell.strip() else "" for cell in cells)
        return [Field(prefix, cell[len(prefix) :]) for prefix, cell in zip(prefixes, cells, strict=True)], closing
    if syntax == "grid":
        return [Field("", unwrapped("\n".join(lines))) for lines in _grid_cells(text)[0]], ""
    spans = list(_html_cells(text) if syntax == "html" else _list_cells(text))
    ends = [0, *(end for _, end in spans)]
    return [Field(text[at:start], text[start:end]) for at, (start, end) in zip(ends, spans, strict=False)], text[
        ends[-1] :
    ]


def cell_values(text: str, syntax: Syntax) -> list[str]:
    if syntax == "pipe":
        return row_texts(text)
    return [as_markdown(cell.value, syntax) for cell in split_cells(text, syntax)[0]]


def as_markdown(value: str, syntax: Syntax) -> str:
    """A cell on one line, with its links and code as Markdown writes them."""
    if syntax == "pipe":
        return value.strip()
    value = " ".join(value.split())
    if syntax == "html":
        return re.sub(
            r"""(?i)<a\b[^<>]*?\bhref=["']([^"'<>]*+)["'][^<>]*+>((?:(?!</?a\b).)*+)</a>""", r"[\2](\1)", value
        )
    value = re.sub(r"(?<!`)`([^`<]+?) ?<([^`>]++)>`__?", r"[\1](\2)", value)
    return re.sub(r"``([^`]++)``|(?::[\w:]+:)?`[~!]?([^`<]+?)(?: ?<[^`>]*+>)?`_{0,2}", r"`\1\2`", value)


def unwrapped(value: str) -> str:
    """A cell of several lines, with a line break only where a bullet or a paragraph starts."""
    lines = "\n".join(line.strip() for line in value.split("\n")).strip()
    return re.sub(r"(?<!\n)\n(?!\n|[-*+] )", " ", lines)


def html_tags(names: str, text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """The tags with these names, as (slash, name), up to the end of the table and outside any table within it."""
    depth = 0
    for tag in re.compile(rf"<!--(?s:.*?)(?:-->|\Z)|<(/?)(table|{names})\b[^<>]*+>", re.I).finditer(text, start):
        if (tag[2] or "").lower() == "table":
            depth += -1 if tag[1] else 1
        if tag[2] and (depth < 0 or (depth == 0 and tag[2].lower() != "table")):
            yield tag
        if depth < 0:
            return


def is_aligned(text: str) -> bool:
    """Whether the pipes of a grid row stand under the corners of its border, without which it is no table."""
    return _grid_cells(text)[1]


def redrawn(text: str, values: Sequence[str]) -> str:
    """A grid row with these values. Those that it has already keep their lines, and others are wrapped to fit."""
    border = text.rpartition("\n")[2]
    widths = [len(part) for part in re.split("[+|]", border.strip())[1:-1]]
    cells = [
        lines
        if unwrapped("\n".join(lines)) == value
        else [f" {line}" for line in wrap(value, max(room - 2, 1), break_long_words=False, break_on_hyphens=False)]
        for lines, value, room in zip(_grid_cells(text)[0], values, widths, strict=False)
    ]
    indent = border[: len(border) - len(border.lstrip())]
    lines = (
        "|".join(piece + " " * (room - _width(piece)) for piece, room in zip(line, widths, strict=False))
        for line in zip_longest(*cells, fillvalue="")
    )
    return "".join(f"{indent}|{line}|\n" for line in lines) + border


def _html_cells(text: str) -> Iterator[tuple[int, int]]:
    tags = [*html_tags("t[dhr]", text), None]
    for tag, following in pairwise(tags):
        if tag and not tag[1] and tag[2].lower() != "tr":
            yield _trimmed(text, tag.end(), following.start() if following else len(text))


def _list_cells(text: str) -> Iterator[tuple[int, int]]:
    first = re.match(r"(\s*+[-*+]\s++)[-*+](?!\S)", text)
    if first:
        indent = len(first[1].rpartition("\n")[2])
        bullets = [first, *re.compile(rf"\n {{{indent}}}[-*+](?!\S)").finditer(text, first.end())]
        for bullet, end in zip(bullets, [*(bullet.start() for bullet in bullets[1:]), len(text)], strict=True):
            yield _trimmed(text, bullet.end(), end)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without its spacing. An empty one lies at its start."""
    inner = text[start:end]
    start += len(inner) - len(inner.lstrip()) if inner.strip() else 0
    return start, start + len(inner.strip())


def _grid_cells(text: str) -> tuple[list[list[str]], bool]:
    """The lines of each cell, cut at the corners of the row's lower border, and whether they all fit those."""
    lines = text.split("\n")
    corners = [column for column, character in _by_column(lines[-1]) if character in "+|"]
    rows, aligned = [], bool(re.fullmatch(GRID_BORDER, lines[-1]))
    for line in (line.rstrip() for line in lines if not re.fullmatch(GRID_BORDER, line)):
        pipes = {column: index for index, (column, character) in enumerate(_by_column(line)) if character == "|"}
        cuts = [pipes[column] for column in corners if column in pipes]
        # A cell that spans columns lacks a pipe. One that was pushed out of line has it elsewhere.
        is_whole = cuts and corners[0] in pipes and pipes.get(corners[-1]) == len(line) - 1
        if not is_whole or len(cuts) < len(corners) <= len(pipes):
            aligned = False
            rows.append([line[left + 1 : right] for left, right in pairwise(pipes.values())])
        else:
            ends = dict(pairwise(cuts))
            rows.append([line[pipes[at] + 1 : ends[pipes[at]]] if at in pipes else "" for at in corners[:-1]])
    return [list(cell) for cell in zip_longest(*rows, fillvalue="")], aligned


def _by_column(line: str) -> Iterator[tuple[int, str]]:
    columns = range(len(line)) if line.isascii() else accumulate(map(_width, line), initial=0)
    return zip(columns, line, strict=False)


def _width(text: str) -> int:
    return width(f"{text}|") - 1
