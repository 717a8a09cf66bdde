"""Judging the blocks that a source page lost."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from docsbot.pages.page import Page
from docsbot.sync.merge.hunks import BlockHunk, is_filler
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.steps import BlockMerge, Delete, Respace, Step


def removal_answers(q: MergeInputs, hunk: BlockHunk) -> Iterator[BlockMerge]:
    still_there = {i: k for i in hunk.removed if (k := q.follow(i)) is not None}
    leaving = set(still_there.values())
    yield from (_entry(q, hunk, i, k, leaving) for i, k in still_there.items() if q.base.blocks[i].name)
    # The change may have turned the target's line into one that the source has now too.
    prose = {
        i: k
        for i, k in still_there.items()
        if not q.base.blocks[i].name
        and not (k in q.written_in_target and q.target.blocks[k].key in q.keys_written_in_source)
    }
    is_whole = len(prose) == sum(not q.base.blocks[i].name for i in hunk.removed)
    if prose and (is_whole or not all(is_filler(q.base.blocks[i]) for i in prose)):
        yield _prose(q, hunk, prose, leaving)


def _entry(q: MergeInputs, hunk: BlockHunk, i: int, k: int, leaving: set[int]) -> BlockMerge:
    old, theirs = q.base.blocks[i], q.target.blocks[k]
    members = q.target.members.get(theirs.name, [])
    tied_to = tuple(q.target.blocks[member].name for member in members)
    answer = BlockMerge(state="missing", verb="removed", api=old.name, tied_to=tied_to, source=hunk.end, target=k)
    if old.kind == "closer":
        return replace(answer, weight="cosmetic", steps=(Delete(k),))
    if theirs.text != q.target_base.blocks[q.before.forward[i]].text:
        return replace(answer, state="differs", readings=("", theirs.text))
    return replace(answer, steps=(Delete(k),)) if leaving.issuperset(members) else answer


def _prose(q: MergeInputs, hunk: BlockHunk, lines: Mapping[int, int], leaving: set[int]) -> BlockMerge:
    first, last = min(lines.values()), max(lines.values())
    if edited := q.written_in_target.intersection(lines.values()):
        readings = "", q.target.blocks[min(edited)].text
        return BlockMerge(state="differs", verb="removed", source=hunk.end, target=min(edited), readings=readings)
    same = all(q.base.blocks[i].key == q.target.blocks[k].key for i, k in lines.items())
    if not same or not leaving.issuperset(range(first, last)) or _strands_own_lines(q, hunk, lines, leaving):
        return BlockMerge(state="missing", verb="removed", source=hunk.end, target=first, certain=False)
    steps: list[Step] = [*map(Delete, lines.values())]
    passage, following = q.target.passage(last), last + 1
    if (
        passage.start >= first
        and following in passage
        and following not in leaving
        and following not in q.after.backward
    ):
        # A line of the target's own now starts the paragraph.
        steps.append(Respace(following, q.target.gaps[first]))
    return BlockMerge(state="missing", verb="removed", source=hunk.end, target=first, steps=tuple(steps))


def _strands_own_lines(q: MergeInputs, hunk: BlockHunk, lines: Mapping[int, int], leaving: set[int]) -> bool:
    """Whether a whole section, table or fence goes, in which the target has more that cannot stand alone."""
    heading = max((i for i in lines if q.base.blocks[i].kind == "heading"), default=None)
    for stretch, i in ((Page.section, heading), (Page.passage, max(lines))):
        if (
            i is not None
            and set(hunk.removed).issuperset(stretch(q.base, i))
            and not leaving.issuperset(stretch(q.target, lines[i]))
        ):
            return True
    return False
