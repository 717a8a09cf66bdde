"""Judging the lines of prose that a source page gained."""

import re
from collections.abc import Container, Iterator, Sequence

from docsbot.pages.markup import squeezed
from docsbot.pages.pairing import pair_alike
from docsbot.sync.merge.hunks import is_filler
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.placement import MOST_RIVALS, in_missing_passage, place_prose, rivals_at, window
from docsbot.sync.merge.steps import BlockMerge, Insert


def prose_answers(q: MergeInputs, run: range, leaving: Container[int]) -> Iterator[BlockMerge]:
    """`run` holds new lines only, and `leaving` are the target's blocks that the same comparison removes."""
    blocks = q.new.blocks
    telling = [j for j in run if not is_filler(blocks[j])] or list(run)
    twins = {j: q.places[j] for j in run if j in q.places}

    def is_there(j: int) -> bool:
        return (j in twins and q.target.blocks[twins[j]].key == blocks[j].key) or q.is_written_in_target(j)

    absent = [j for j in run if not is_there(j)]
    lacking = sorted(set(absent).intersection(telling))
    rivals = rivals_at(q, run) or _rivals_elsewhere(q, lacking)
    if not absent or not (rivals or lacking):
        return
    if rivals or any(twins.get(j) in q.written_in_target for j in telling):
        yield _differing(q, absent, twins, rivals, window(q, run).start)
        return
    # A passage that the target never had is none of its business, whether it grows or moves.
    if all(blocks[j].key in q.keys_moved_without_target for j in telling):
        return
    is_inside = in_missing_passage(q, run)
    if is_inside and (place := window(q, run)).start == place.stop:
        return
    index = None if is_inside or _is_doubtful(q, telling) else place_prose(q, run, leaving)
    steps = () if index is None else tuple(Insert(index, q.new.gaps[j], blocks[j].text) for j in run)
    served = [entries_served(q, j) for j in run]
    serves = tuple(api for apis in served for api in apis) if all(served) else ()
    yield BlockMerge(state="missing", verb="added", source=run.start, steps=steps, certain=bool(steps), serves=serves)


def _is_doubtful(q: MergeInputs, telling: Sequence[int]) -> bool:
    """Whether the target has these lines or their heading elsewhere, or lacked some before they moved."""
    blocks = [q.new.blocks[j] for j in telling]
    elsewhere = [block for block in blocks if block.key in q.target.keys and block.key not in q.base.keys]
    repeats = len(elsewhere) == len(blocks) or any(block.kind == "heading" for block in elsewhere)
    return repeats or any(block.key in q.keys_moved_without_target for block in blocks)


def entries_served(q: MergeInputs, j: int) -> tuple[str, ...]:
    """What a new line is there for: the new entries under it or under the heading it lists, or the page it lists."""
    page = q.new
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
        if n in q.ours.backward:
            return ()
        served += [page.blocks[n].name] * page.blocks[n].is_entry
    return tuple(served)


def _rivals_elsewhere(q: MergeInputs, absent: Sequence[int]) -> list[int]:
    """Lines that the change wrote in another place of the target, and that are nearly these."""
    own = q.own_writing if len(q.own_writing) <= MOST_RIVALS else []
    ours, theirs = [q.new.blocks[j].text for j in absent], [q.target.blocks[k].text for k in own]
    return [own[k] for _, k in pair_alike(ours, theirs, edited=False)]


def _differing(
    q: MergeInputs, absent: Sequence[int], twins: dict[int, int], rivals: Sequence[int], place: int
) -> BlockMerge:
    j = next((j for j in absent if twins.get(j) in rivals), absent[0])
    k = twins[j] if twins.get(j) in rivals else next(iter(rivals), None)
    readings = q.new.blocks[j].text, "" if k is None else q.target.blocks[k].text
    return BlockMerge(state="differs", verb="added", source=j, target=place if k is None else k, readings=readings)
