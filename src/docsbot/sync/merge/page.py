"""The one comparison behind check and sync: which of a source page's edits does a target page lack?"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from docsbot.model.cache import scoped_cache
from docsbot.pages.edits import EditProse
from docsbot.pages.page import Page
from docsbot.sync.merge.additions import merge_additions
from docsbot.sync.merge.entry import merge_entry
from docsbot.sync.merge.hunks import BlockHunk, hunks, made_word_for_word, own_edit, respaced
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.placement import under_another_heading, window, within
from docsbot.sync.merge.removals import merge_removals
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import Delete, Replace, Respace, apply_steps
from docsbot.sync.merge.text import Sides, merge_text

_MOST_LINES_READ = 50


@scoped_cache(64)
def merge_page(
    source_before: Page, source_after: Page, target_before: Page, target: Page, same_version: bool = False
) -> Sequence[MergeResult]:
    """`same_version` says that the two are copies of one version, as on two branches."""
    is_edited = target_before is not target
    if source_after.text in (source_before.text, target.text):
        return []
    if is_edited and own_edit(source_before, source_after) == own_edit(target_before, target):
        return []
    results = list(_merge_hunks(MergeInputs(source_before, source_after, target_before, target, same_version)))
    if not any(result.verb in ("added", "removed") and not (result.api or result.is_cosmetic) for result in results):
        return results
    # A move can be read as either passage moving, so a target may have the edit without seeming to have made it.
    from_scratch = (
        merge_page(source_before, source_after, target_before, target_before, same_version) if is_edited else results
    )
    merged = apply_steps(target_before, [step for result in from_scratch for step in result.steps])
    if not all(result.steps for result in from_scratch) or merged.split() != target.text.split():
        return results
    return [] if is_edited else [replace(result, weight="cosmetic") for result in results]  # Only line breaks changed.


def _merge_hunks(inputs: MergeInputs) -> Iterator[MergeResult]:
    found = hunks(inputs.source_before, inputs.source_after)
    made = made_word_for_word(inputs, found)
    removals = {hunk: list(merge_removals(inputs, hunk)) for hunk in found if hunk.removed and hunk not in made}
    leaving = {step.index for results in removals.values() for result in results for step in result.steps}
    for hunk in found:
        if hunk not in made:
            yield from filter(None, (_merge_block(inputs, i, j) for i, j in hunk.changed))
            yield from _with_gap(inputs, hunk, [*removals.get(hunk, ()), *merge_additions(inputs, hunk, leaving)])
    yield from _merge_gaps(inputs)


def _merge_block(inputs: MergeInputs, i: int, j: int) -> MergeResult | None:
    old, new = inputs.source_before.blocks[i], inputs.source_after.blocks[j]
    edit = EditProse(old.text, new.text)
    if (k := inputs.follow(i)) is None:
        is_moot = new.name or old.key == new.key or inputs.is_written_in_target(j)
        return None if is_moot else _merge_without_twin(inputs, edit, i, j)
    blocks = Sides(old, new, inputs.target_before.blocks[inputs.base_map.forward[i]], inputs.target_after.blocks[k])
    if new.is_entry:
        result = merge_entry(blocks, inputs.vocabulary, inputs.same_version)
    else:
        result = merge_text(edit, Sides(*(block.text for block in blocks)), inputs.vocabulary)
        if result and not result.is_cosmetic and _is_written_elsewhere(inputs, j):
            return None
        if result and result.state != "diverged" and under_another_heading(inputs, i):
            result = replace(result, state="conflict", text=None, certain=False)
    steps = (Replace(k, result.text),) if result and result.text is not None else ()
    return result and replace(result, source_block=j, target_block=k, steps=steps)


def _is_written_elsewhere(inputs: MergeInputs, j: int) -> bool:
    """Whether the target's own edit wrote this very line, though not where the pairing of lines expects it."""
    key = inputs.source_after.blocks[j].key
    wanted = inputs.source_after.keys[key] - inputs.source_before.keys[key]
    return inputs.is_written_in_target(j) and inputs.target_after.keys[key] - inputs.target_before.keys[key] >= wanted


def _merge_without_twin(inputs: MergeInputs, edit: EditProse, i: int, j: int) -> MergeResult | None:
    """The source edits a line that the change took out of the target, or that the target has in its own words."""
    blocks = inputs.target_after.blocks
    if i in inputs.base_map.forward:
        k = inputs.places.get(j)
        readings = edit.after, "" if k is None else blocks[k].text
        return MergeResult(edit, "diverged", j, k or 0, certain=False, readings=readings)
    if not (dropped := set(edit.before.split()) - set(edit.after.split())):
        return None
    # Everyday words turn up anywhere. A number, a path or an identifier is telling wherever it stands.
    is_telling = any(re.search(r"[0-9A-Za-z][_/.][0-9A-Za-z]", word) for word in dropped)
    place = window(inputs, range(j, j + 1))
    start, stop = (0, len(blocks)) if is_telling else (place.start, place.stop)
    rarest = min((inputs.own_prose.get(word, []) for word in dropped), key=len)
    holders = (k for k in within(rarest, start, stop, _MOST_LINES_READ) if dropped.issubset(blocks[k].text.split()))
    return next((MergeResult(edit, "conflict", j, k, certain=False) for k in holders), None)


def _with_gap(inputs: MergeInputs, hunk: BlockHunk, results: list[MergeResult]) -> list[MergeResult]:
    """Adding or removing blocks can change the blank lines before the next one; that goes with the last step."""
    step = _respace(inputs, hunk.end)
    # With lines of the target's own in between, the gap before that block is not the one that changed.
    following = (each.index + isinstance(each, Delete) for result in results for each in result.steps)
    if step and results and results[-1].steps and step.index in following:
        results[-1] = replace(results[-1], steps=(*results[-1].steps, step))
    return results


def _merge_gaps(inputs: MergeInputs) -> Iterator[MergeResult]:
    """Blank lines added or removed between two blocks that are neighbours in all four texts."""
    for i, j in respaced(inputs.source_before, inputs.source_after):
        if not (step := _respace(inputs, j)):
            continue
        follows_same = inputs.source_map.backward.get(j - 1) == i - 1 and inputs.follow(i - 1) == step.index - 1
        if follows_same or j == i == step.index == 0:
            edit = EditProse(inputs.source_before.gaps[i], step.gap)
            yield MergeResult(edit, "clean", j, weight="cosmetic", steps=(step,))


def _respace(inputs: MergeInputs, j: int) -> Respace | None:
    old, new, target = inputs.source_before, inputs.source_after, inputs.target_after
    i = len(old.blocks) if j == len(new.blocks) else inputs.source_map.backward.get(j)
    k = len(target.blocks) if j == len(new.blocks) else inputs.follow(i)
    if i is None or k is None or not target.gaps[k] == old.gaps[i] != new.gaps[j]:
        return None
    return Respace(k, new.gaps[j])


compare = merge_page
