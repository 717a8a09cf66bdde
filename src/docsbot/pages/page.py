"""A page as blocks, with the entries among them read on demand."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from docsbot.model.cache import scoped_cache
from docsbot.pages.blocks import ENTRY_KINDS, Block, cut
from docsbot.pages.entries import LAYOUTS, Entry, Layout, read_entry
from docsbot.pages.markup import masked, plain
from docsbot.pages.vocabulary import Vocabulary

# As MkDocs, Sphinx, MyST and Docusaurus start a tab.
_TAB = r"""\s*+(?:===\+? "|\.\. [\w-]*tab(?:-item)?:: |:+\{tab-item\} |<TabItem\b.*\blabel=")([^"]++)"""


class Page:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.blocks: list[Block]
        self.gaps: list[str]
        """`gaps[i]` comes before `blocks[i]`, and one more ends the page."""
        self.blocks, self.gaps = cut(text, vocabulary)

    def line(self, index: int) -> int:
        """The first line of a block. An index past the last block stands for the page's end."""
        return self._lines[min(index, len(self.blocks) - 1)] if self.blocks else 1

    def name_at(self, line: int) -> str:
        """The name of the entry that a line is in, if any."""
        return self.blocks[max(bisect_right(self._lines, line, hi=len(self.blocks)) - 1, 0)].name

    def section(self, index: int) -> range:
        """The blocks from the heading above this one to the next heading; none if no heading is above it."""
        return _stretch(self.heading_indexes, index, len(self.blocks))

    def passage(self, index: int) -> range:
        """The blocks of the paragraph, list, table or code fence that this one is in."""
        return _stretch(self._passage_starts, index, len(self.blocks))

    def table(self, index: int) -> range:
        """The blocks from the header of the support table that this one is in, up to the next such header."""
        return _stretch(self.table_starts, index, len(self.blocks)) if self.blocks[index].columns else range(0)

    def table_rows(self, index: int) -> list[Block]:
        """The rows of that table, also those that name no API."""
        table = self.table(index)
        return [block for block in self.blocks[table.start : table.stop] if block.columns and block.kind != "header"]

    def table_title(self, index: int) -> str:
        """The title of the tab that holds this block's table, or else the heading above it."""
        start = self.table(index).start
        for block in reversed(self.blocks[max(start - 20, 0) : start]):
            if tab := re.match(_TAB, block.text):
                return plain(tab[1])
            if block.kind == "heading":
                return plain(block.text).strip("# ")
        return ""

    def entry(self, index: int) -> Entry:
        return read_entry(self.blocks[index], self.line(index), self.vocabulary)

    def entries(self) -> Iterator[Entry]:
        return map(self.entry, self.entry_indexes)

    @cached_property
    def entry_indexes(self) -> list[int]:
        return [index for index, block in enumerate(self.blocks) if block.kind in ENTRY_KINDS]

    @cached_property
    def keys(self) -> Counter[str]:
        return Counter(block.key for block in self.blocks)

    @cached_property
    def named(self) -> dict[str, list[int]]:
        """The indexes of the entries and closers, by key."""
        named: dict[str, list[int]] = {}
        for index, block in enumerate(self.blocks):
            if block.name:
                named.setdefault(block.key, []).append(index)
        return named

    @cached_property
    def repeated_keys(self) -> set[str]:
        return {key for key, indexes in self.named.items() if len(indexes) > 1}

    @cached_property
    def table_starts(self) -> list[int]:
        headers = {index for index, block in enumerate(self.blocks) if block.kind == "header"}
        return sorted(index for index in headers if index - 1 not in headers)

    @cached_property
    def heading_indexes(self) -> list[int]:
        return [index for index, block in enumerate(self.blocks) if block.kind == "heading"]

    @cached_property
    def members(self) -> dict[str, list[int]]:
        """The indexes of each class's members."""
        members: dict[str, list[int]] = {}
        for index in self.entry_indexes:
            members.setdefault(self.blocks[index].owner, []).append(index)
        return members

    @cached_property
    def usual_layout(self) -> Layout | None:
        """The layout of most entries, judged by a sample; of two that are as common, the newer."""
        sample = (self.entry(index) for index in self.entry_indexes[:: len(self.entry_indexes) // 20 + 1])
        counts = Counter(entry.layout for entry in sample if entry.support)
        usual: Layout = max(reversed(LAYOUTS), key=lambda layout: counts[layout])
        return usual if counts else None

    @cached_property
    def _passage_starts(self) -> list[int]:
        # A blank line is padded, so that masking blots it out when it is inside a fence.
        lines = masked(re.sub(r"(?m)^(?=[ \t]*$)", " ", self.text)).split("\n")
        return [index for index in range(len(self.blocks)) if index == 0 or not lines[self._lines[index] - 2].strip()]

    @cached_property
    def _lines(self) -> list[int]:
        breaks = [
            block.text.count("\n") + gap.count("\n") for block, gap in zip(self.blocks, self.gaps[1:], strict=True)
        ]
        return list(accumulate(breaks, initial=1 + self.gaps[0].count("\n")))


def _stretch(starts: list[int], index: int, end: int) -> range:
    following = bisect_right(starts, index)
    return (
        range(starts[following - 1], starts[following] if following < len(starts) else end) if following else range(0)
    )


@scoped_cache(64)
def parse_page(text: str, vocabulary: Vocabulary) -> Page:
    """Equal texts give the same Page, so whatever is worked out for one copy serves the others."""
    return Page(text, vocabulary)
