"""Merging the lines of prose that a source page gained."""

import re
from collections.abc import Container, Iterator, Sequence

from docsbot.pages.edits import EditProse
from docsbot.pages.markup import squeezed
from docsbot.pages.pairing import pair_alike
from docsbot.sync.merge.hunks import is_filler
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.placement import MOST_RIVALS, in_missing_passage, place_prose, rivals_at, window
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import Insert


def merge_new_prose(inputs: MergeInputs, run: range, leaving: Container[int]) -> Iterator[MergeResult]:
    """`run` holds new lines only, and `leaving` are the target's blocks that the same comparison removes."""
    blocks = inputs.source_after.blocks
    telling = [j for j in run if not is_filler(blocks[j])] or list(run)
    twins = {j: inputs.places[j] for j in run if j in inputs.places}

    def is_there(j: int) -> bool:
        return (
            j in twins and inputs.target_after.blocks[twins[j]].key == blocks[j].key
        ) or inputs.is_written_in_target(j)

    absent = [j for j in run if not is_there(j)]
    lacking = sorted(set(absent).intersection(telling))
    rivals = rivals_at(inputs, run) or _rivals_elsewhere(inputs, lacking)
    if not absent or not (rivals or lacking):
        return
    if rivals or any(twins.get(j) in inputs.written_in_target for j in telling):
        yield _diverged(inputs, absent, twins, rivals, window(inputs, run).start)
        return
    # A passage that the target never had is none of its business, whether it grows or moves.
    if all(blocks[j].key in inputs.keys_moved_without_target for j in telling):
        return
    is_inside = in_missing_passage(inputs, run)
    if is_inside and (place := window(inputs, run)).start == place.stop:
        return
    index = None if is_inside or _is_doubtful(inputs, telling) else place_prose(inputs, run, leaving)
    steps = () if index is None else tuple(Insert(index, inputs.source_after.gaps[j], blocks[j].text) for j in run)
    served = [entries_served(inputs, j) for j in run]
    serves = tuple(api for apis in served for api in apis) if all(served) else ()
    edit = EditProse("", "\n".join(blocks[j].text for j in run))
    yield MergeResult(
        edit, "clean" if steps else "conflict", run.start, steps=steps, certain=bool(steps), serves=serves
    )


def _is_doubtful(inputs: MergeInputs, telling: Sequence[int]) -> bool:
    """Whether the target has these lines or their heading elsewhere, or lacked some before they moved."""
    blocks = [inputs.source_after.blocks[j] for j in telling]
    elsewhere = [
        block
        for block in blocks
        if block.key in inputs.target_after.keys and block.key not in inputs.source_before.keys
    ]
    repeats = len(elsewhere) == len(blocks) or any(block.kind == "heading" for block in elsewhere)
    return repeats or any(block.key in inputs.keys_moved_without_target for block in blocks)


def entries_served(inputs: MergeInputs, j: int) -> tuple[str, ...]:
    """What a new line is there for: the new entries under it or under the heading it lists, or the page it lists."""
    page = inputs.source_after
    if listed := re.fullmatch(r"\s*+[-*] \**\[[^]]*+\]\((?:\./)?([^):#]++)\)\**\s*+", page.blocks[j].text):
        return (listed[1],)
    if not page.entry_indexes:
        return ()
    if contents_line := re.fullmatch(r"\s*+[-*] \[(.*)\]\(#.*\)\s*+", page.blocks[j].text):
        title = squeezed(contents_line[1])
        j = next((n for n in page.heading_indexes if page.blocks[n].key.lstrip("#") == title), len(page.blocks))
    served = []
    for n in range(j + 1, len(page.blocks)):
        if page.blocks[n].kind == "heading":
            break
        if n in inputs.source_map.backward:
            return ()
        served += [page.blocks[n].name] * page.blocks[n].is_entry
    return tuple(served)


def _rivals_elsewhere(inputs: MergeInputs, absent: Sequence[int]) -> list[int]:
    """Lines that the change wrote in another place of the target, and that are nearly these."""
    own = inputs.own_writing if len(inputs.own_writing) <= MOST_RIVALS else []
    ours, theirs = (
        [inputs.source_after.blocks[j].text for j in absent],
        [inputs.target_after.blocks[k].text for k in own],
    )
    return [own[k] for _, k in pair_alike(ours, theirs, edited=False)]


def _diverged(
    inputs: MergeInputs, absent: Sequence[int], twins: dict[int, int], rivals: Sequence[int], place: int
) -> MergeResult:
    j = next((j for j in absent if twins.get(j) in rivals), absent[0])
    k = twins[j] if twins.get(j) in rivals else next(iter(rivals), None)
    readings = inputs.source_after.blocks[j].text, "" if k is None else inputs.target_after.blocks[k].text
    return MergeResult(EditProse("", readings[0]), "diverged", j, place if k is None else k, readings=readings)
