"""The four texts of a comparison, and how their blocks correspond."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from docsbot.model.cache import scoped_cache
from docsbot.pages.page import Page
from docsbot.pages.pairing import Pairing, pair_blocks


class MergeInputs:
    """A source page before and after the change, and a target page before and after it."""

    def __init__(self, base: Page, new: Page, target_base: Page, target: Page) -> None:
        self.base, self.new, self.target_base, self.target = base, new, target_base, target
        self.vocabulary = new.vocabulary
        self.ours = pair_blocks(base, new, edited=True)
        self.theirs = pair_blocks(target_base, target, edited=True)
        self.before = pair_blocks(base, target_base, edited=False)

    @cached_property
    def after(self) -> Pairing:
        return pair_blocks(self.new, self.target, edited=False)

    def follow(self, base_index: int | None) -> int | None:
        """Where a block of the source's base is in the target now."""
        across = None if base_index is None else self.before.forward.get(base_index)
        return None if across is None else self.theirs.forward.get(across)

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each block of the source's head is in the target now, for those that it has."""
        theirs = self.theirs.forward
        followed = {i: theirs[across] for i, across in self.before.forward.items() if across in theirs}
        kept = {j: followed[i] for j, i in self.ours.backward.items() if i in followed}
        # A line that the source moved is still in its old place in the target, and about to go from there.
        taken = {k for i, k in followed.items() if i in self.ours.forward or not self.base.blocks[i].name}
        return {j: k for j, k in self.after.forward.items() if k not in taken} | kept

    @cached_property
    def landmarks(self) -> list[int]:
        """The blocks of the source's head by which new ones can be placed."""
        return sorted(self.places.keys() - self.ours.moved)

    @cached_property
    def share_a_layout(self) -> bool:
        """An entry cannot be copied into a page that writes its entries another way than the source does."""
        ours, theirs = self.new.usual_layout, self.target.usual_layout
        return theirs is None or ours == theirs

    @cached_property
    def follows_moves(self) -> bool:
        """Entries are moved only in a target that has them in the source's old order."""
        return not self.before.moved and not self.theirs.moved

    def heading_above(self, page: Page, index: int) -> str:
        """The key of the heading above a block of either head, if both have that heading."""
        section = page.section(index - 1)
        key = page.blocks[section.start].key if section else ""
        return key if key in self.new.keys and key in self.target.keys else ""

    def is_written_in_target(self, j: int) -> bool:
        """Whether the change wrote this line of the source in the target too, and not under some other heading."""
        headings = self._headings_written_in_target.get(self.new.blocks[j].key, ())
        return under_one_heading(self.heading_above(self.new, j), headings)

    @cached_property
    def _headings_written_in_target(self) -> dict[str, set[str]]:
        headings = defaultdict(set)
        for k in self.written_in_target:
            headings[self.target.blocks[k].key].add(self.heading_above(self.target, k))
        return headings

    @cached_property
    def own_writing(self) -> list[int]:
        """The blocks that the change wrote in the target and not in the source."""
        return sorted(k for k in self.written_in_target if self.target.blocks[k].key not in self.keys_written_in_source)

    @cached_property
    def keys_moved_without_target(self) -> set[str]:
        """The lines that left their place in the source, and that the target did not have."""
        gone = (i for i in range(len(self.base.blocks)) if i not in self.ours.forward and i not in self.before.forward)
        return {self.base.blocks[i].key for i in gone}

    @cached_property
    def own_prose(self) -> dict[str, list[int]]:
        """The old lines that only the target has, by each of their words."""
        lines = defaultdict(list)
        for k, block in enumerate(self.target.blocks):
            if not block.name and k not in self.written_in_target and k not in self.after.backward:
                for word in set(block.text.split()):
                    lines[word].append(k)
        return lines

    @cached_property
    def written_in_source(self) -> set[int]:
        return _written(self.base, self.new)

    @cached_property
    def written_in_target(self) -> set[int]:
        return _written(self.target_base, self.target)

    @cached_property
    def keys_written_in_source(self) -> set[str]:
        return {self.new.blocks[j].key for j in self.written_in_source}


def under_one_heading(ours: str, theirs: Collection[str]) -> bool:
    """From `Quartet.heading_above`. A heading that only one page has rules nothing out."""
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
