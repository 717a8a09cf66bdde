"""Where new blocks belong in a target page. By their neighbours, never by a guess."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from itertools import chain, islice

from msgspec import Struct

from docsbot.pages.blocks import Block
from docsbot.pages.page import Page
from docsbot.sync.merge.inputs import MergeInputs

# A copy with more lines of its own than this was not made by repeating the edit, and is not searched for slips.
MOST_RIVALS = 50


class Window(Struct, frozen=True):
    """The stretch of the target between the nearest neighbours that both pages have."""

    start: int
    stop: int
    skipped_before: range
    skipped_after: range
    """The source's nearer neighbours, which the target lacks."""


def window(inputs: MergeInputs, run: range) -> Window:
    marks, places = inputs.landmarks, inputs.places
    before, after = bisect_left(marks, run.start), bisect_left(marks, run.stop)
    above = marks[before - 1] if before else -1
    below = marks[after] if after < len(marks) else len(inputs.source_after.blocks)
    start, stop = places.get(above, -1) + 1, places.get(below, len(inputs.target_after.blocks))
    return Window(start, stop, range(above + 1, run.start), range(run.stop, below))


def within(indexes: Sequence[int], start: int, stop: int, most: int) -> Sequence[int]:
    """The first few of the sorted indexes that lie in a stretch."""
    first = bisect_left(indexes, start)
    return indexes[first : min(bisect_left(indexes, stop), first + most)]


def rivals_at(inputs: MergeInputs, run: range) -> Sequence[int]:
    """What the change wrote in the target, and only there, where the source's new blocks would go."""
    place = window(inputs, run)
    return within(inputs.own_writing, place.start, place.stop, MOST_RIVALS)


def in_missing_passage(inputs: MergeInputs, run: range) -> bool:
    """Whether the new lines join an old paragraph, table or fence of which the target has nothing."""
    page, place = inputs.source_after, window(inputs, run)
    first, last = page.passage(run.start), page.passage(run.stop - 1)
    joins = first.start < run.start or last.stop > run.stop
    return (
        joins
        and (first.start == run.start or first.start in place.skipped_before)
        and (last.stop == run.stop or last.stop - 1 in place.skipped_after)
    )


def under_another_heading(inputs: MergeInputs, base_index: int) -> bool:
    """Whether a line and its match stand under headings that differ, in sections that share little else."""
    ours, theirs = (
        inputs.source_before.section(base_index),
        inputs.target_before.section(inputs.base_map.forward[base_index]),
    )
    if not ours or not theirs or ours.start in inputs.base_map.forward:
        return False
    if (shared := inputs.base_map.backward.get(theirs.start)) is not None:
        # The source may have put a subheading into a section that both have. One of the same rank starts another.
        own, other = (inputs.source_before.blocks[i].text.split()[0] for i in (ours.start, shared))
        if own != other:
            return False
    return len(list(islice((i for i in ours if inputs.base_map.forward.get(i, -1) in theirs), 2))) < 2


def _in_missing_section(inputs: MergeInputs, run: range, place: Window) -> bool:
    """Whether the new blocks stand under a heading that the target does not have."""
    skipped = within(inputs.source_after.heading_indexes, place.skipped_before.start, run.start, 1)
    return bool(skipped) and inputs.source_after.blocks[run.start].kind != "heading"


def _is_empty(place: Window, leaving: Container[int]) -> bool:
    return place.start <= place.stop and all(k in leaving for k in range(place.start, place.stop))


def place_prose(inputs: MergeInputs, run: range, leaving: Container[int]) -> int | None:
    """Among lines that only the target has, the place is clear if the paragraph breaks leave just one.

    `leaving` are the blocks that are about to go from the target.
    """
    place = window(inputs, run)
    if place.start > place.stop or _in_missing_section(inputs, run, place):
        return None
    if _is_empty(place, leaving):
        return place.stop
    inner_gaps = chain(place.skipped_before, (j + 1 for j in place.skipped_after))
    if any(_is_break(inputs.source_after, j) for j in inner_gaps):
        return None
    starts_paragraph, ends_paragraph = (_is_break(inputs.source_after, j) for j in (run.start, run.stop))
    if starts_paragraph and ends_paragraph:
        breaks = list(islice((k for k in range(place.start, place.stop + 1) if _is_break(inputs.target_after, k)), 2))
        return breaks[0] if len(breaks) == 1 else None
    if starts_paragraph != ends_paragraph and not (place.skipped_before or place.skipped_after):
        edge = place.stop if starts_paragraph else place.start
        return edge if _is_break(inputs.target_after, edge) else None
    return None


def _is_break(page: Page, index: int) -> bool:
    return index in (0, len(page.blocks)) or page.gaps[index].count("\n") > 1


def place_entries(inputs: MergeInputs, run: range, leaving: Container[int]) -> int | None:
    """Order matters little among entries, so one neighbour is enough if the table or the class is the right one."""
    place = window(inputs, run)
    if _in_missing_section(inputs, run, place):
        return None
    if _is_empty(place, leaving):
        candidates = [place.stop]
    elif len(place.skipped_before) <= len(place.skipped_after):
        candidates = [place.start, place.stop]
    else:
        candidates = [place.stop, place.start]
    return next((index for index in candidates if _fits(inputs, run, index)), None)


def _fits(inputs: MergeInputs, run: range, index: int) -> bool:
    first, target = inputs.source_after.blocks[run.start], inputs.target_after.blocks
    above, below = target[index - 1] if index else None, target[index] if index < len(target) else None
    if first.kind == "row":
        # Between a header and its delimiter row there is no place for a row.
        return bool(above and is_same_table(above, first)) and (
            _is_break(inputs.target_after, index) or not below or below.kind != "header"
        )
    if first.kind in ("member", "closer"):
        section = _section_above(inputs.source_after.blocks, run.start)
        inside = section is not None and inputs.places.get(section) == _section_above(target, index)
        return inside and section in inputs.places and inputs.share_a_layout
    splits_something = below is not None and (below.kind in ("member", "closer", "row"))
    return not splits_something and inputs.share_a_layout


def is_same_table(a: Block, b: Block) -> bool:
    """Whether a row of one could stand in the other's table as it is. In a grid, the borders must line up too."""
    borders = {block.text.rpartition("\n")[2].replace("=", "-") for block in (a, b) if block.syntax == "grid"}
    return (a.columns, a.syntax) == (b.columns, b.syntax) and len(borders) < 2


def _section_above(blocks: Sequence[Block], index: int) -> int | None:
    """The section that is still open at this place."""
    above = next((i for i in range(index - 1, -1, -1) if blocks[i].kind in ("section", "closer", "heading")), None)
    return above if above is not None and blocks[above].kind == "section" else None
