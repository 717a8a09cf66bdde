"""Cutting a page into blocks: one for each entry, and one for each line of the prose between entries."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.markup import (
    LINK,
    cell_text,
    is_delimiter_row,
    is_left_open,
    line_starts,
    masked,
    plain,
    split_row,
    squeezed,
)
from docsbot.pages.vocabulary import Vocabulary

BlockKind = Literal["prose", "heading", "header", "row", "section", "member", "closer"]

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
    """The role of each column, for the rows and the header of a support table."""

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


@scoped_cache(8192)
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
    seen = plain(link[1] if link else re.split("<br", text, maxsplit=1)[0])
    name = _NAME.match(seen)
    # Words after a dotted name are a remark. Without a dot, they are part of the name.
    return name[0] if name and ("." in name[0] or seen[name.end() :].startswith("(")) else seen


@scoped_cache(8192)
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
    lines = [found.span() for found in re.compile(r"(?m)^[^\S\n]*+\S.*").finditer(stretch, start)]
    columns: tuple[str, ...] = ()
    in_table = False
    for (begin, end), below in zip(lines, [*lines[1:], (0, 0)], strict=True):
        line, seen = stretch[begin:end], visible[begin:end]
        line_below = stretch[slice(*below)] if below[0] == end + 1 else ""
        if closes and seen.strip().lower() == "</div>":
            yield Block("closer", line, closer_key(closes), closes), begin
            closes = ""
        elif "|" not in seen or not vocabulary.reads_entries:
            is_heading = re.match(_HEADING, seen) or re.fullmatch(r"([=~^*+#:-])\1{2,}+\s*", line_below)
            yield Block("heading" if is_heading else "prose", line, squeezed(line)), begin
        else:
            if (header := _columns(line, vocabulary)) or is_delimiter_row(line_below):
                columns, in_table = header, True
            if columns and (header or is_delimiter_row(line)):
                yield Block("header", line, squeezed(line), columns=columns), begin
            elif columns and (in_table or line.lstrip().startswith("|")):
                yield row_block(line, columns), begin
            else:
                yield Block("prose", line, squeezed(line)), begin
        in_table = in_table and bool(line_below)


def _columns(line: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The roles of a header's cells, or nothing if it is not a support table's header."""
    if "](" in line:
        return ()
    labels = [cell_text(cell).partition("<br")[0] for cell in split_row(line)[0]]
    roles = tuple(vocabulary.role(label) or f"column {plain(label)}" for label in labels)
    return roles if "api" in roles and any(role.startswith("status") for role in roles) else ()


@scoped_cache(8192)
def row_block(line: str, columns: tuple[str, ...]) -> Block:
    cells = dict(zip(columns, split_row(line)[0], strict=False))
    if name := name_in(cell_text(cells.get("api", ""))):
        return Block("row", line, entry_key(name), name, columns=columns)
    return Block("prose", line, squeezed(line), columns=columns)
