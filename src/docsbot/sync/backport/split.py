"""Sharing a page's edits among the pages over which the target has spread it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from docsbot.model.messages import Message
from docsbot.pages.page import Page, parse_page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.versions import Version
from docsbot.sync.backport.search import PageSearch, is_part
from docsbot.sync.declining import DeclinedError
from docsbot.sync.merge.hunks import BlockHunk, hunks, is_filler
from docsbot.sync.merge.steps import Delete, Insert, Replace, Step, apply_steps

AMBIGUOUS = Message(
    "the edit could belong in any of {pages}. Make it by hand in the right one.",
    "本分支的 {pages} 都可能是修改的对象，请手动修改正确的页面。",
)


class Split(Struct, frozen=True):
    elsewhere: Mapping[str, Page]
    """For each other page of the target, the source's old page with only the edits that belong there."""
    rest: Page
    """The source's old page with all of those, so that what it lacks of the new one is for the page's own copy."""
    edits_prose: bool
    lost_lines: list[int]
    """The lines of the source's new page at which it rewords or adds to prose that the target has nowhere."""
    lost_entries: list[str]
    """The edited entries that the target has nowhere."""
    lead: str | None
    """For a page that the target lacks, one that has some of the edited text but is no sure place for it."""


class _PlacedEdit(Struct, frozen=True):
    anchors: list[int]
    """The old blocks that it changes, or else those on either side of what it adds."""
    written: list[int]
    steps: list[Step]
    is_prose: bool = False
    """It changes the words of something other than an entry."""


def split_edits(old: Page, new: Page, copy: Page | None, search: PageSearch, path: str, version: Version) -> Split:
    """`old` is the source's page at `path`, and `copy` is the own copy of the target's `version`, if it has one."""
    edits = [edit for hunk in hunks(old, new) for edit in _edits(hunk, old, new)]
    homeless = [edit for edit in edits if not (copy and _belongs(edit, old, new, copy))]
    names = {old.blocks[i].name for edit in homeless for i in edit.anchors} - {""}
    homes = defaultdict(list)
    for other, entries in search.entries(names, path, version).items():
        for entry in entries:
            homes[entry.name].append(other)
    steps: defaultdict[str, list[Step]] = defaultdict(list)
    lost, lead = [], None
    for edit in homeless:
        found = [other for i in edit.anchors for other in homes.get(old.blocks[i].name, ())]
        if len(edit.anchors) == 1 < len(found):
            raise DeclinedError(AMBIGUOUS(pages=found))
        line = next((i for i in edit.anchors if not old.blocks[i].name and not is_filler(old.blocks[i])), None)
        if not found and line is not None:
            passage = search.passage(old, line, path, version)
            # Without the page's own copy, only a page cut from it can be trusted to be about the same thing.
            found = [passage[0]] if passage and (copy or is_part(old, passage[1])) else []
            if not (found or copy or lead):
                lead = passage[0] if passage else search.new_page_with(old.blocks[line].text, path, version)
        if found:
            steps[found[0]] += edit.steps
        else:
            lost += edit.written[:1]

    def with_steps(chosen: Iterable[Step]) -> Page:
        return parse_page(apply_steps(old, list(chosen)), old.vocabulary)

    rest = with_steps(step for each in steps.values() for step in each) if steps else old
    return Split(
        {other: with_steps(each) for other, each in steps.items()},
        rest,
        any(edit.is_prose for edit in edits),
        [new.line(j) for j in lost if not new.blocks[j].name],
        [new.blocks[j].name for j in lost if new.blocks[j].is_entry and new.blocks[j].key in old.keys],
        lead,
    )


def _belongs(edit: _PlacedEdit, old: Page, new: Page, copy: Page) -> bool:
    """Whether the copy has what the edit builds on, or has what it wrote."""
    return any(i in pair_blocks(old, copy, edited=False).forward for i in edit.anchors) or any(
        j in pair_blocks(new, copy, edited=False).forward for j in edit.written
    )


def _edits(hunk: BlockHunk, old: Page, new: Page) -> Iterator[_PlacedEdit]:
    for i, j in hunk.changed:
        is_reworded = not new.blocks[j].name and old.blocks[i].key != new.blocks[j].key
        yield _PlacedEdit([i], [j], [Replace(i, new.blocks[j].text)], is_reworded)
    yield from (_PlacedEdit([i], [], [Delete(i)]) for i in hunk.removed if old.blocks[i].name)
    kept = pair_blocks(old, new, edited=True).backward
    lines, added = [i for i in hunk.removed if not old.blocks[i].name], [j for j in hunk.added if j not in kept]
    if lines or added:
        above, below = kept.get(hunk.added.start - 1, -1), kept.get(hunk.end, len(old.blocks))
        neighbours = [i for i in (above, below) if 0 <= i < len(old.blocks)]
        steps: list[Step] = [*map(Delete, lines), *(Insert(below, new.gaps[j], new.blocks[j].text) for j in added)]
        telling = [j for j in added if not is_filler(new.blocks[j])]
        yield _PlacedEdit(lines or neighbours, telling, steps, not any(new.blocks[j].name for j in added))
