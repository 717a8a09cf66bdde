"""A page's own edits, and telling whether another copy's edits change the same words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.align import Pair, gaps
from docsbot.pages.blocks import Block
from docsbot.pages.markup import word_change
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.sync.merge.inputs import MergeInputs, under_one_heading

WordChange = frozenset[tuple[str, int]]


class BlockHunk(Struct, frozen=True, gc=False):
    """One block that was edited, or the blocks that were removed and added between two that were kept."""

    changed: tuple[Pair, ...] = ()
    removed: tuple[int, ...] = ()
    added: range = range(0)
    """New blocks, and entries that moved here. Even when empty, it stops at the block that follows."""

    @property
    def end(self) -> int:
        return self.added.stop


@scoped_cache(128)
def hunks(old: Page, new: Page) -> Sequence[BlockHunk]:
    if old is new:
        return []
    pairing = pair_blocks(old, new, edited=True)
    in_order = sorted(pair for pair in pairing.forward.items() if pair[1] not in pairing.moved)
    found = [
        BlockHunk(changed=((i, j),), added=range(j + 1, j + 1))
        for i, j in pairing.forward.items()
        if old.blocks[i].text != new.blocks[j].text
    ]
    found += [
        BlockHunk(removed=tuple(i for i in left if i not in pairing.forward), added=right)
        for left, right in gaps(in_order, len(old.blocks), len(new.blocks))
    ]
    return sorted(found, key=lambda hunk: (hunk.end, not hunk.changed))


@scoped_cache(128)
def own_edit(old: Page, new: Page) -> object:
    """Equal for copies that were edited alike, whatever else they hold. A new entry may have its own address."""
    edits = [
        (
            [(old.blocks[i], new.blocks[j]) for i, j in hunk.changed],
            [old.blocks[i] for i in hunk.removed],
            [
                new.blocks[j].text.replace(new.entry(j).link, "") if new.blocks[j].is_entry else new.blocks[j].text
                for j in hunk.added
            ],
            _heading_above(new, hunk),
        )
        for hunk in hunks(old, new)
    ]
    return edits, [(old.gaps[i], new.gaps[j]) for i, j in respaced(old, new)]


@scoped_cache(128)
def respaced(old: Page, new: Page) -> Sequence[Pair]:
    """The kept blocks, and the page's end, that have another gap before them."""
    kept = [*pair_blocks(old, new, edited=True).forward.items(), (len(old.blocks), len(new.blocks))]
    return [(i, j) for i, j in kept if old.gaps[i] != new.gaps[j]]


def is_filler(block: Block) -> bool:
    """A line such as a fence or a closing brace, which says nothing about whether a passage is there."""
    return not block.name and (
        len(re.findall(r"[^\W_]", block.key)) < 4 or block.key.startswith(("```", "~~~", ":::", "</"))
    )


def made_word_for_word(inputs: MergeInputs) -> set[BlockHunk]:
    """The source's prose edits for which the target adds and drops the same words, however its lines are broken."""
    is_unedited = inputs.target_before is inputs.target_after
    passages = [] if is_unedited else _passages(inputs.source_before, inputs.source_after)
    if not passages:
        return set()
    theirs = _passages(inputs.target_before, inputs.target_after)
    wanted = Counter(change for change, _ in passages)
    made = defaultdict(list)
    for change, passage in theirs:
        made[change].append(inputs.heading_above(inputs.target_after, _start(passage[0])))
    total = _total(change for change, _ in passages)
    everywhere = {heading for headings in made.values() for heading in headings}
    all_made = bool(total) and total == _total(change for change, _ in theirs)
    return {
        hunk
        for change, passage in passages
        if all_made or (change and len(made[change]) >= wanted[change])
        if under_one_heading(
            inputs.heading_above(inputs.source_after, _start(passage[0])), everywhere if all_made else made[change]
        )
        for hunk in passage
    }


@scoped_cache(128)
def rewrapped(old: Page, new: Page) -> list[list[BlockHunk]]:
    """The runs of edits to prose that move line breaks and change no word."""
    found = []
    for _, run in _passages(old, new):
        before, after = ([block.key for block in side] for side in _sides(old, new, run))
        if before != after and "".join(before) == "".join(after):
            found.append(run)
    return found


def _start(hunk: BlockHunk) -> int:
    return hunk.changed[0][1] if hunk.changed else hunk.added.start


def _heading_above(page: Page, hunk: BlockHunk) -> str:
    """For prose only: an entry is the same wherever it stands."""
    start = _start(hunk)
    section = page.section(start - 1)
    return page.blocks[section.start].key if section and not (hunk.changed and page.blocks[start].name) else ""


@scoped_cache(128)
def _passages(old: Page, new: Page) -> Sequence[tuple[WordChange, list[BlockHunk]]]:
    """Runs of neighbouring edits to prose, each with its change in words."""
    runs: list[list[BlockHunk]] = []
    for hunk in hunks(old, new):
        if not any(block.name for side in _sides(old, new, [hunk]) for block in side):
            if not runs or runs[-1][-1].end != _start(hunk):
                runs.append([])
            runs[-1].append(hunk)
    texts = (["\n".join(block.text for block in side) for side in _sides(old, new, run)] for run in runs)
    return [(word_change(before, after), run) for (before, after), run in zip(texts, runs, strict=True)]


def _sides(old: Page, new: Page, run: Sequence[BlockHunk]) -> tuple[list[Block], list[Block]]:
    before = [old.blocks[i] for hunk in run for i in (*hunk.removed, *(i for i, _ in hunk.changed))]
    after = [new.blocks[j] for hunk in run for j in (*hunk.added, *(j for _, j in hunk.changed))]
    return before, after


def _total(changes: Iterable[WordChange]) -> WordChange:
    total: Counter[str] = Counter()
    for change in changes:
        total.update(dict(change))
    return frozenset((word, count) for word, count in total.items() if count)
