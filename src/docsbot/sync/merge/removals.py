"""Merging the blocks that a source page lost."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from docsbot.pages.blocks import closer_key
from docsbot.pages.edits import EditProse, RemoveEntry
from docsbot.pages.page import Page
from docsbot.sync.merge.hunks import BlockHunk, is_filler
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import Delete, Respace, Step


def merge_removals(inputs: MergeInputs, hunk: BlockHunk) -> Iterator[MergeResult]:
    still_there = {i: k for i in hunk.removed if (k := inputs.follow(i)) is not None}
    leaving = set(still_there.values())
    yield from (
        _entry(inputs, hunk, i, k, leaving) for i, k in still_there.items() if inputs.source_before.blocks[i].name
    )
    # The change may have turned the target's line into one that the source has now too.
    prose = {
        i: k
        for i, k in still_there.items()
        if not inputs.source_before.blocks[i].name
        and not (k in inputs.written_in_target and inputs.target_after.blocks[k].key in inputs.keys_written_in_source)
    }
    is_whole = len(prose) == sum(not inputs.source_before.blocks[i].name for i in hunk.removed)
    if prose and (is_whole or not all(is_filler(inputs.source_before.blocks[i]) for i in prose)):
        yield _prose(inputs, hunk, prose, leaving)


def _entry(inputs: MergeInputs, hunk: BlockHunk, i: int, k: int, leaving: set[int]) -> MergeResult:
    old, target = inputs.source_before.blocks[i], inputs.target_after
    own = target.blocks[k]
    members = target.members.get(own.name, [])
    tied_to = tuple(target.blocks[member].name for member in members)
    result = MergeResult(RemoveEntry(old.name), "conflict", hunk.end, k, tied_to=tied_to)
    if old.kind == "closer":
        return replace(result, state="clean", weight="cosmetic", steps=(Delete(k),))
    if own.text != inputs.target_before.blocks[inputs.base_map.forward[i]].text:
        return replace(result, state="diverged", readings=("", own.text))
    # A row has no closer of its own whose removal would take the section's.
    steps = tuple(map(Delete, [k, *(target.named.get(closer_key(own.name), []) if old.kind == "row" else ())]))
    return replace(result, state="clean", steps=steps) if leaving.issuperset(members) else result


def _prose(inputs: MergeInputs, hunk: BlockHunk, lines: Mapping[int, int], leaving: set[int]) -> MergeResult:
    source, target = inputs.source_before, inputs.target_after
    first, last = min(lines.values()), max(lines.values())
    edit = EditProse("\n".join(source.blocks[i].text for i in lines), "")
    if edited := inputs.written_in_target.intersection(lines.values()):
        return MergeResult(edit, "diverged", hunk.end, min(edited), readings=("", target.blocks[min(edited)].text))
    same = all(source.blocks[i].key == target.blocks[k].key for i, k in lines.items())
    if not same or not leaving.issuperset(range(first, last)) or _strands_own_lines(inputs, hunk, lines, leaving):
        return MergeResult(edit, "conflict", hunk.end, first, certain=False)
    steps: list[Step] = [*map(Delete, lines.values())]
    passage, following = target.passage(last), last + 1
    is_own = following not in leaving and following not in inputs.head_map.backward
    if passage.start >= first and following in passage and is_own:
        # A line of the target's own now starts the paragraph.
        steps.append(Respace(following, target.gaps[first]))
    return MergeResult(edit, "clean", hunk.end, first, steps=tuple(steps))


def _strands_own_lines(inputs: MergeInputs, hunk: BlockHunk, lines: Mapping[int, int], leaving: set[int]) -> bool:
    """Whether a whole section, table or fence goes, in which the target has more that cannot stand alone."""
    heading = max((i for i in lines if inputs.source_before.blocks[i].kind == "heading"), default=None)
    for stretch, i in ((Page.section, heading), (Page.passage, max(lines))):
        if (
            i is not None
            and set(hunk.removed).issuperset(stretch(inputs.source_before, i))
            and not leaving.issuperset(stretch(inputs.target_after, lines[i]))
        ):
            return True
    return False
