"""The four texts of a comparison, and how their blocks correspond."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from docsbot.model.cache import scoped_cache
from docsbot.pages.page import Page
from docsbot.pages.pairing import Pairing, pair_blocks


class MergeInputs:
    """A source page before and after the change, and a target page before and after it.

    Throughout the merge, `i` is a block of `source_before`, `j` one of `source_after` and `k` one of `target_after`.
    """

    def __init__(
        self,
        source_before: Page,
        source_after: Page,
        target_before: Page,
        target_after: Page,
        addresses: frozenset[str] | bool,
    ) -> None:
        self._addresses = addresses
        self.source_before, self.source_after = source_before, source_after
        self.target_before, self.target_after = target_before, target_after
        self.vocabulary = source_after.vocabulary
        self.source_map = pair_blocks(source_before, source_after, edited=True)
        self.target_map = pair_blocks(target_before, target_after, edited=True)
        self.base_map = pair_blocks(source_before, target_before, edited=False)

    @cached_property
    def head_map(self) -> Pairing:
        return pair_blocks(self.source_after, self.target_after, edited=False)

    def follows_address(self, api: str) -> bool:
        return self._addresses if isinstance(self._addresses, bool) else api in self._addresses

    def follow(self, base_index: int | None) -> int | None:
        """Where a block of the source's base is in the target now."""
        across = None if base_index is None else self.base_map.forward.get(base_index)
        return None if across is None else self.target_map.forward.get(across)

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each block of the source's head is in the target now, for those that it has."""
        theirs = self.target_map.forward
        followed = {i: theirs[across] for i, across in self.base_map.forward.items() if across in theirs}
        kept = {j: followed[i] for j, i in self.source_map.backward.items() if i in followed}
        # A line that the source moved is still in its old place in the target, and about to go from there.
        taken = {
            k for i, k in followed.items() if i in self.source_map.forward or not self.source_before.blocks[i].name
        }
        return {j: k for j, k in self.head_map.forward.items() if k not in taken} | kept

    @cached_property
    def landmarks(self) -> list[int]:
        """The blocks of the source's head by which new ones can be placed."""
        return sorted(self.places.keys() - self.source_map.moved)

    @cached_property
    def share_a_layout(self) -> bool:
        """Whether the text of a new entry can be copied as it is."""
        ours, theirs = self.source_after.usual_layout, self.target_after.usual_layout
        return theirs is None or ours == theirs

    @cached_property
    def follows_moves(self) -> bool:
        """Entries are moved only in a target that has them in the source's old order."""
        return not self.base_map.moved and not self.target_map.moved

    def heading_above(self, page: Page, index: int) -> str:
        """The key of the heading above a block of either head, if both have that heading."""
        section = page.section(index - 1)
        key = page.blocks[section.start].key if section else ""
        return key if key in self.source_after.keys and key in self.target_after.keys else ""

    def is_written_in_target(self, j: int) -> bool:
        """Whether the change wrote this line of the source in the target too, and not under some other heading."""
        headings = self._headings_written_in_target.get(self.source_after.blocks[j].key, ())
        return under_one_heading(self.heading_above(self.source_after, j), headings)

    @cached_property
    def _headings_written_in_target(self) -> dict[str, set[str]]:
        headings = defaultdict(set)
        for k in self.written_in_target:
            headings[self.target_after.blocks[k].key].add(self.heading_above(self.target_after, k))
        return headings

    @cached_property
    def own_writing(self) -> list[int]:
        """The blocks that the change wrote in the target and not in the source."""
        return sorted(
            k for k in self.written_in_target if self.target_after.blocks[k].key not in self.keys_written_in_source
        )

    @cached_property
    def keys_moved_without_target(self) -> set[str]:
        """The lines that left their place in the source, and that the target did not have."""
        gone = (
            i
            for i in range(len(self.source_before.blocks))
            if i not in self.source_map.forward and i not in self.base_map.forward
        )
        return {self.source_before.blocks[i].key for i in gone}

    @cached_property
    def own_prose(self) -> dict[str, list[int]]:
        """The old lines that only the target has, by each of their words."""
        lines = defaultdict(list)
        for k, block in enumerate(self.target_after.blocks):
            if not block.name and k not in self.written_in_target and k not in self.head_map.backward:
                for word in set(block.text.split()):
                    lines[word].append(k)
        return lines

    @cached_property
    def written_in_source(self) -> set[int]:
        return _written(self.source_before, self.source_after)

    @cached_property
    def written_in_target(self) -> set[int]:
        return _written(self.target_before, self.target_after)

    @cached_property
    def keys_written_in_source(self) -> set[str]:
        return {self.source_after.blocks[j].key for j in self.written_in_source}


def under_one_heading(ours: str, theirs: Collection[str]) -> bool:
    """Both come from `MergeInputs.heading_above`. A heading that only one page has rules nothing out."""
    return bool(theirs) and (not ours or ours in theirs or "" in theirs)


@scoped_cache(128)
def _written(old: Page, new: Page) -> set[int]:
    """The blocks that are new or, if they are prose, reworded."""
    pairing = pair_blocks(old, new, edited=True)
    return {
        j
        for j, block in enumerate(new.blocks)
        if j not in pairing.backward or old.blocks[pairing.backward[j]].key != block.key
    }
