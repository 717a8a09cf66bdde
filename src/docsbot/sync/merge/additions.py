"""Judging the blocks that a source page gained."""

from collections.abc import Container, Iterator
from itertools import groupby

from msgspec.structs import replace

from docsbot.pages.pairing import misspelt
from docsbot.sync.merge.entry import first_difference
from docsbot.sync.merge.hunks import BlockHunk
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.new_prose import entries_served, prose_answers
from docsbot.sync.merge.placement import place_entries, rivals_at
from docsbot.sync.merge.steps import BlockMerge, Insert


def addition_answers(q: MergeInputs, hunk: BlockHunk, leaving: Container[int]) -> Iterator[BlockMerge]:
    """`leaving` are the target's blocks that the same comparison removes."""
    if not hunk.added:
        return
    if not any(q.new.blocks[j].name for j in hunk.added):
        yield from prose_answers(q, hunk.added, leaving)
        return
    lacking = []
    for j in hunk.added:
        twin = _twin(q, j, hunk.added)
        if _needs_placing(q, j, twin):
            lacking.append(j)
        elif twin is not None and (answer := _compare_twins(q, j, twin)):
            yield answer
    if not q.follows_moves and q.after.moved and not q.ours.moved.isdisjoint(hunk.added):
        # Entries that stay in the target's own order leave no sure place for a heading that moved with them.
        yield from (
            BlockMerge(state="missing", verb="added", source=j, certain=False)
            for j in lacking
            if not q.new.blocks[j].name
        )
        lacking = [j for j in lacking if q.new.blocks[j].name]
    for _, consecutive in groupby(enumerate(lacking), lambda pair: pair[1] - pair[0]):
        indexes = [j for _, j in consecutive]
        yield from _entries(q, range(indexes[0], indexes[-1] + 1), leaving)


def _twin(q: MergeInputs, j: int, run: range) -> int | None:
    """The target's block for a new one of the source, even if the change misspelt its name there."""
    block = q.new.blocks[j]
    if j in q.places or not block.name:
        return q.places.get(j)
    own = (k for k in rivals_at(q, run) if k not in q.after.backward and q.target.blocks[k].kind == block.kind)
    return next((k for k in own if misspelt(q.target.blocks[k].name, block.name)), None)


def _needs_placing(q: MergeInputs, j: int, twin: int | None) -> bool:
    block = q.new.blocks[j]
    if j in q.ours.moved:
        return twin is not None and q.follows_moves
    if block.kind == "closer":
        section = next(n for n in reversed(range(j)) if q.new.blocks[n].kind == "section")
        return twin is None and (section in q.places or section not in q.ours.backward)
    return twin is None and (bool(block.name) or not q.is_written_in_target(j))


def _compare_twins(q: MergeInputs, j: int, k: int) -> BlockMerge | None:
    ours, theirs = q.new.blocks[j], q.target.blocks[k]
    if j in q.ours.moved or ours.kind == "closer" or ours.text == theirs.text:
        return None
    if k not in q.written_in_target:
        # The target listed it already, which is fine unless it says the opposite.
        is_opposite = ours.is_entry and {q.new.entry(j).is_supported, q.target.entry(k).is_supported} == {True, False}
        return (
            BlockMerge(state="missing", verb="changed", api=ours.name, source=j, target=k, certain=False)
            if is_opposite
            else None
        )
    if not ours.name:
        readings = None if ours.key == theirs.key else (ours.text, theirs.text)
    elif j not in q.places:
        readings = ours.name, theirs.name
    else:
        readings = first_difference(ours, theirs, q.vocabulary)
    return readings and BlockMerge(
        state="differs", verb="added", api=ours.name or None, source=j, target=k, readings=readings
    )


def _entries(q: MergeInputs, run: range, leaving: Container[int]) -> Iterator[BlockMerge]:
    index = place_entries(q, run, leaving)
    for j in run:
        block = q.new.blocks[j]
        moved = q.places[j] if j in q.ours.moved else None
        answer = BlockMerge(
            state="missing", verb="added", api=block.name or None, source=j, tied_to=(block.owner,) * bool(block.owner)
        )
        if not block.name:
            answer = replace(answer, serves=entries_served(q, j))
        if moved is not None or block.kind == "closer":
            answer = replace(answer, weight="cosmetic")
        if index is not None:
            yield replace(answer, steps=(Insert(index, q.new.gaps[j], block.text, moved),))
        elif moved is None:
            yield answer
