"""Cutting a page into blocks: one for each entry, and one for each line of the prose between entries."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import Literal

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.columns import Columns, column_role, is_labelled, read_columns
from docsbot.pages.markup import LINK, is_delimiter_row, is_left_open, label_text, line_starts, masked, plain, squeezed
from docsbot.pages.rows import Syntax, cell_values
from docsbot.pages.tables import MultilineTable, find_tables
from docsbot.pages.vocabulary import Vocabulary

BlockKind = Literal["prose", "heading", "header", "row", "section", "member", "closer"]

MOST_BLOCKS_CACHED = 50_000
"""Copies of a page share most of their blocks. This holds both sides of a rewrite of every entry of a large site."""
ENTRY_KINDS = ("row", "section", "member")
LABEL = re.compile(r"\n *+\*\*([^*\n]{1,60}?)(?:[：:]\*\*|\*\* ?[：:])")

_HEADING = r" {0,3}#{1,6}[ \t]"
_DIV = re.compile(r"\n *+<(/?)div\b[^\n]*", re.IGNORECASE)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*+(?:(?:\.|::|-)[A-Za-z0-9_]++)*+")


class Block(Struct, frozen=True, gc=False):
    """A block knows nothing of its position, so that equal stretches of different pages are cut only once."""

    kind: BlockKind
    text: str
    key: str
    """Equal for blocks that are the same thing: an entry's name, or a line without its spacing."""
    name: str = ""
    """Of an entry, or of the section that a closer ends."""
    owner: str = ""
    """The name of the section that a member belongs to."""
    columns: tuple[str, ...] = ()
    """The role of each column, for the rows and the header of a support table. An unreadable header has none."""
    syntax: Syntax = "pipe"
    given: tuple[tuple[str, str], ...] = ()
    """The role and value of each field that a row has without a cell of its own, as when a cell above spans it."""

    @property
    def is_entry(self) -> bool:
        return self.kind in ENTRY_KINDS


Cut = tuple[tuple[Block, ...], tuple[str, ...]]
"""Blocks, and the line breaks and blank lines after each."""


def cut(text: str, vocabulary: Vocabulary) -> tuple[list[Block], list[str]]:
    """The blocks, and the gap before each one and after the last. Interleaved, they are `text` again."""
    content = re.search(r"\S", text)
    start = text.rfind("\n", 0, content.start()) + 1 if content else len(text)
    blocks: list[Block] = []
    gaps = [text[:start]]
    for part in _parts(text, start):
        found_blocks, found_gaps = _cut_part(part, vocabulary)
        blocks += found_blocks
        gaps += found_gaps
    return blocks, gaps


def _parts(text: str, start: int) -> Iterator[str]:
    """The text in pieces that can be cut apart from each other, and that copies of a page mostly share."""
    ends = [found.start() + 1 for found in re.compile(r"\n#{1,6}[ \t]").finditer(text, start)] + [len(text)]
    index = 0
    while index < len(ends):
        # What looked like a heading may be inside a fence. Taking too much is harmless, and doubling keeps it linear.
        step = 1
        while index < len(ends) - 1 and is_left_open(text[start : ends[index]]):
            index, step = min(index + step, len(ends) - 1), step * 2
        yield text[start : ends[index]]
        start, index = ends[index], index + 1


@scoped_cache(MOST_BLOCKS_CACHED)
def _cut_part(part: str, vocabulary: Vocabulary) -> Cut:
    member = f"| *(?:{vocabulary.settings.member})" if vocabulary.settings.member else ""
    titles = [at for at in line_starts(rf"{_HEADING}{member}", part) if at]
    blocks: list[Block] = []
    gaps: list[str] = []
    owner = ""
    for begin, end in pairwise([0, *titles, len(part)]):
        stretch = part[begin:end]
        is_heading = stretch[:4].lstrip().startswith("#")
        owner = "" if is_heading else owner
        has_members = is_heading and end < len(part) and "#" not in part[end : end + 4]
        found_blocks, found_gaps = _cut_stretch(stretch, owner, has_members, vocabulary)
        blocks += found_blocks
        gaps += found_gaps
        if found_blocks and found_blocks[0].kind == "section":
            owner = found_blocks[0].name
    return tuple(blocks), tuple(gaps)


def entry_key(name: str) -> str:
    return f"\0{name}"


def closer_key(section: str) -> str:
    return f"\1{section}"


def title_name(title: str, vocabulary: Vocabulary) -> str:
    """The name in a section's heading, after any word such as "class", or in a member's label."""
    if vocabulary.settings.member and (member := re.match(vocabulary.settings.member, title.lstrip())):
        title = member[1]
    return name_in(plain(title).partition("(")[0].rstrip(" #").rpartition(" ")[2])


def name_in(text: str) -> str:
    """The API name that a cell or a link starts with."""
    if _NAME.fullmatch(text):
        return text
    text = text.strip()
    link = LINK.match(text)
    seen = label_text(link[1] if link else re.split("<br", text, maxsplit=1)[0])
    name = _NAME.match(seen)
    # Words after a dotted name are a remark. After any other, such as `Model-2.5`, they are part of the name.
    return name[0] if name and (re.search(r"\.[A-Za-z_]", name[0]) or seen[name.end() :].startswith("(")) else seen


@scoped_cache(MOST_BLOCKS_CACHED)
def _cut_stretch(stretch: str, owner: str, has_members: bool, vocabulary: Vocabulary) -> Cut:
    """Cut the text from one title to the next."""
    visible = masked(stretch)
    entry = _section(stretch, visible, owner, has_members, vocabulary) if vocabulary.reads_entries else None
    found, start = ([(entry, 0)], len(entry.text)) if entry else ([], 0)
    if stretch[start:].strip():
        closes = entry.name if entry and entry.kind == "section" else owner
        found += _lines(stretch, visible, start, closes, vocabulary)
    ends = [begin for _, begin in found[1:]] + [len(stretch)]
    gaps = (stretch[begin + len(block.text) : end] for (block, begin), end in zip(found, ends, strict=False))
    return tuple(block for block, _ in found), tuple(gaps)


def _section(stretch: str, visible: str, owner: str, has_members: bool, vocabulary: Vocabulary) -> Block | None:
    labels = {vocabulary.role(label[1]): label for label in LABEL.finditer(visible)}
    # A class that only holds members is an entry that states no support of its own.
    if "status" not in labels and "link" not in labels and not has_members:
        return None
    is_member = not stretch.lstrip().startswith("#")
    end, depth = len(stretch), 0
    for div in _DIV.finditer(visible):
        depth += -1 if div[1] else 1
        if depth <= 0:
            # A section's own closing tag is a block apart, because members go in before it.
            end = div.end() if is_member and depth == 0 else div.start()
            break
    line_end = stretch.find("\n", len(stretch[:end].rstrip()))
    text = stretch[:line_end] if line_end >= 0 else stretch
    if link := labels.get("link"):
        name = name_in(text[link.end() :].partition("\n")[0].strip().removeprefix("[").partition("](")[0])
    if not link or not name:
        name = title_name(text.partition("\n")[0], vocabulary)
        name = f"{owner}.{name}" if owner else name
    if not name:
        return None
    return Block("member" if is_member else "section", text, entry_key(name), name, owner)


def _lines(stretch: str, visible: str, start: int, closes: str, vocabulary: Vocabulary) -> Iterator[tuple[Block, int]]:
    """The blocks below a stretch's entry: one for each row of a support table, and one for each other line."""
    may_hold_tables = vocabulary.reads_entries and re.search(r"<(?i:table)|\+--|list-table", stretch)
    for table in find_tables(stretch) if may_hold_tables else ():
        for block, begin in _table_blocks(table, stretch, vocabulary) if table.header[0].start >= start else ():
            yield from _single_lines(stretch, visible, start, begin, "", vocabulary)
            yield block, begin
            start = begin + len(block.text)
    yield from _single_lines(stretch, visible, start, len(stretch), closes, vocabulary)


def _table_blocks(table: MultilineTable, stretch: str, vocabulary: Vocabulary) -> Iterator[tuple[Block, int]]:
    labels = zip_longest(*(row.values for row in table.header), fillvalue="")
    roles = [column_role([label for label in column if label] or [""], vocabulary) for column in labels]
    # A row with one value across all columns is the title of the rows below it.
    rows = [row for row in table.rows if len(set(row.values)) > 1 or not row.spanned]
    columns = read_columns(roles, (row.values for row in rows), _above(stretch, table.header[0].start), vocabulary)
    for row in table.header if columns.roles or columns.is_unreadable else ():
        text = stretch[row.start : row.end]
        yield Block("header", text, squeezed(text), columns=columns.roles, syntax=table.syntax), row.start
    for row in rows if columns.roles else ():
        own = tuple(role for index, role in enumerate(columns.roles) if index not in row.spanned)
        spanned = [(role, row.values[index]) for index, role in enumerate(columns.roles) if index in row.spanned]
        if "api" in own or vocabulary.reads_any_table:
            yield row_block(stretch[row.start : row.end], own, table.syntax, (*columns.given, *spanned)), row.start


def _single_lines(
    stretch: str, visible: str, start: int, stop: int, closes: str, vocabulary: Vocabulary
) -> Iterator[tuple[Block, int]]:
    """Prose, and the rows of pipe tables. A row that is cut off from its table is a row all the same."""
    lines = [found.span() for found in re.compile(r"[^\S\n]*+\S.*").finditer(stretch, start, stop)]
    columns, in_table = Columns(), False
    for (begin, end), below in pairwise([*lines, (0, 0)]):
        line, seen = stretch[begin:end], visible[begin:end]
        line_below = stretch[slice(*below)] if below[0] == end + 1 else ""
        if closes and seen.strip().lower() == "</div>":
            yield Block("closer", line, closer_key(closes), closes), begin
            closes = ""
        elif "|" not in seen or not vocabulary.reads_entries or line_below.lstrip().startswith(("+--", "+==")):
            is_heading = re.match(_HEADING, seen) or re.fullmatch(r"([=~^*+#:-])\1{2,}+\s*", line_below)
            yield Block("heading" if is_heading else "prose", line, squeezed(line)), begin
        else:
            is_header = is_delimiter_row(line_below) and not (in_table and is_delimiter_row(line))
            if is_header:
                rows = (cell_values(row, "pipe") for row in _rows_from(stretch, below[1]))
                columns = read_columns(_roles(line, vocabulary), rows, _above(stretch, begin), vocabulary)
            elif not in_table and "](" not in line and is_labelled(roles := _roles(line, vocabulary)):
                columns, is_header = Columns(roles), True
            in_table = in_table or is_header
            if (columns.roles and (is_header or is_delimiter_row(line))) or (is_header and columns.is_unreadable):
                yield Block("header", line, squeezed(line), columns=columns.roles), begin
            elif columns.roles and (in_table or line.lstrip("> \t").startswith("|")):
                yield row_block(line, columns.roles, "pipe", columns.given), begin
            else:
                yield Block("prose", line, squeezed(line)), begin
        in_table = in_table and bool(line_below.strip("> \t"))


def _roles(line: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    return tuple(column_role([label], vocabulary) for label in cell_values(line, "pipe"))


def _rows_from(stretch: str, end: int) -> Iterator[str]:
    while (line := re.compile(r"\n([^|\n]*+\|.*)").match(stretch, end)) and not is_delimiter_row(line[1]):
        yield line[1]
        end = line.end()


def _above(stretch: str, table_start: int) -> str:
    return stretch[max(table_start - 2000, 0) : table_start]


@scoped_cache(MOST_BLOCKS_CACHED)
def row_block(text: str, columns: tuple[str, ...], syntax: Syntax, given: tuple[tuple[str, str], ...]) -> Block:
    """A row that names no API is prose, and so is a bold title that has no status."""
    values = cell_values(text, syntax)
    cell = values[columns.index("api")] if "api" in columns[: len(values)] else ""
    is_title = len(columns) > 1 and not given and cell == "".join(values) and cell.startswith(("**", "<b>", "<strong>"))
    name = "" if is_title else name_in(cell)
    kind: BlockKind = "row" if name else "prose"
    return Block(kind, text, entry_key(name) if name else squeezed(text), name, "", columns, syntax, given)
