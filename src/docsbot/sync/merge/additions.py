"""Merging the blocks that a source page gained."""

from collections.abc import Container, Iterator
from itertools import groupby

from msgspec.structs import replace

from docsbot.pages.blocks import Block
from docsbot.pages.edits import AddEntry, EditProse, SetStatus, first_difference
from docsbot.pages.pairing import misspelt
from docsbot.sync.merge.hunks import BlockHunk
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.new_prose import entries_served, merge_new_prose
from docsbot.sync.merge.other_layout import insert_in_other_layout
from docsbot.sync.merge.placement import place_entries, rivals_at
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import Insert


def merge_additions(inputs: MergeInputs, hunk: BlockHunk, leaving: Container[int]) -> Iterator[MergeResult]:
    """`leaving` are the target's blocks that the same comparison removes."""
    blocks = inputs.source_after.blocks
    if not hunk.added:
        return
    if not any(blocks[j].name for j in hunk.added):
        yield from merge_new_prose(inputs, hunk.added, leaving)
        return
    lacking = []
    for j in hunk.added:
        twin = _twin(inputs, j, hunk.added)
        if _needs_placing(inputs, j, twin):
            lacking.append(j)
        elif twin is not None and (result := _compare_twins(inputs, j, twin)):
            yield result
    if not inputs.follows_moves and inputs.head_map.moved and not inputs.source_map.moved.isdisjoint(hunk.added):
        # Entries that stay in the target's own order leave no sure place for a heading that moved with them.
        yield from (
            MergeResult(_addition(blocks[j]), "conflict", j, certain=False) for j in lacking if not blocks[j].name
        )
        lacking = [j for j in lacking if blocks[j].name]
    for _, consecutive in groupby(enumerate(lacking), lambda pair: pair[1] - pair[0]):
        indexes = [j for _, j in consecutive]
        yield from _entries(inputs, range(indexes[0], indexes[-1] + 1), leaving)


def _addition(block: Block) -> AddEntry | EditProse:
    return AddEntry(block.name, block.text) if block.name else EditProse("", block.text)


def _twin(inputs: MergeInputs, j: int, run: range) -> int | None:
    """The target's block for a new one of the source, even if the change misspelt its name there."""
    block = inputs.source_after.blocks[j]
    if j in inputs.places or not block.name:
        return inputs.places.get(j)
    own = (
        k
        for k in rivals_at(inputs, run)
        if k not in inputs.head_map.backward and inputs.target_after.blocks[k].kind == block.kind
    )
    return next((k for k in own if misspelt(inputs.target_after.blocks[k].name, block.name)), None)


def _needs_placing(inputs: MergeInputs, j: int, twin: int | None) -> bool:
    block = inputs.source_after.blocks[j]
    if j in inputs.source_map.moved:
        return twin is not None and inputs.follows_moves
    if block.kind == "closer":
        section = next(n for n in reversed(range(j)) if inputs.source_after.blocks[n].kind == "section")
        is_wanted = section in inputs.places or section not in inputs.source_map.backward
        return twin is None and is_wanted and inputs.target_after.usual_layout != "table"
    return twin is None and (bool(block.name) or not inputs.is_written_in_target(j))


def _compare_twins(inputs: MergeInputs, j: int, k: int) -> MergeResult | None:
    ours, theirs = inputs.source_after.blocks[j], inputs.target_after.blocks[k]
    if j in inputs.source_map.moved or ours.kind == "closer" or ours.text == theirs.text:
        return None
    if k not in inputs.written_in_target:
        # The target listed it already, which is fine unless it says the opposite, or has no status.
        if not ours.is_entry:
            return None
        new, listed = inputs.source_after.entry(j), inputs.target_after.entry(k)
        is_opposite = new.is_supported not in (None, listed.is_supported)
        return MergeResult(SetStatus(new.name, new.support), "conflict", j, k, certain=False) if is_opposite else None
    if not ours.name:
        readings = None if ours.key == theirs.key else (ours.text, theirs.text)
    elif j not in inputs.places:
        readings = ours.name, theirs.name
    else:
        readings = first_difference(ours, theirs, inputs.vocabulary)
    return readings and MergeResult(_addition(ours), "diverged", j, k, readings=readings)


def _entries(inputs: MergeInputs, run: range, leaving: Container[int]) -> Iterator[MergeResult]:
    index = place_entries(inputs, run, leaving)
    rewritten = insert_in_other_layout(inputs, run) if index is None else {}
    for j in run:
        block = inputs.source_after.blocks[j]
        moved = inputs.places[j] if j in inputs.source_map.moved else None
        result = MergeResult(_addition(block), "clean", j, tied_to=(block.owner,) * bool(block.owner))
        if not block.name:
            result = replace(result, serves=entries_served(inputs, j))
        if moved is not None or block.kind == "closer":
            result = replace(result, weight="cosmetic")
        if index is not None:
            yield replace(result, steps=(Insert(index, inputs.source_after.gaps[j], block.text, moved),))
        elif j in rewritten:
            yield replace(result, steps=tuple(rewritten[j]))
        elif moved is None and not rewritten:
            yield replace(result, state="conflict")
