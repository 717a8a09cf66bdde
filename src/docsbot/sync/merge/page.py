"""The one comparison behind check and sync: which of a source page's edits does a target page lack?"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from docsbot.model.cache import scoped_cache
from docsbot.pages.edits import EditProse
from docsbot.pages.page import Page
from docsbot.sync.merge.additions import merge_additions
from docsbot.sync.merge.code import (
    fence_at,
    fits_indentation,
    is_respaced_code,
    merge_respaced_code,
    nested_differently,
)
from docsbot.sync.merge.entry import merge_entry
from docsbot.sync.merge.hunks import BlockHunk, hunks, made_word_for_word, own_edit, respaced, rewrapped
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.placement import under_another_heading, window, within
from docsbot.sync.merge.removals import merge_removals
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import Delete, Replace, Respace, apply_steps
from docsbot.sync.merge.text import Sides, merge_text

_MOST_LINES_READ = 50
_TELLING_LENGTH = 30


@scoped_cache(64)
def merge_page(
    source_before: Page, source_after: Page, target_before: Page, target: Page, addresses: frozenset[str] | bool = False
) -> Sequence[MergeResult]:
    """`addresses` are the APIs for which an edit to nothing but the link counts. True stands for all."""
    is_edited = target_before is not target
    if source_after.text in (source_before.text, target.text):
        return []
    if is_edited and own_edit(source_before, source_after) == own_edit(target_before, target):
        return []
    inputs = MergeInputs(source_before, source_after, target_before, target, addresses)
    results = list(_merge_hunks(inputs))
    if is_edited and (misnested := list(nested_differently(inputs))):
        return [*results, *misnested]
    if not any(result.verb in ("added", "removed") and not (result.api or result.is_cosmetic) for result in results):
        return results
    # A move can be read as either passage moving, so a target may have the edit without seeming to have made it.
    from_scratch = (
        merge_page(source_before, source_after, target_before, target_before, addresses) if is_edited else results
    )
    merged = apply_steps(target_before, [step for result in from_scratch for step in result.steps])
    if not all(result.steps for result in from_scratch) or merged.split() != target.text.split():
        return results
    return [] if is_edited else [replace(result, weight="cosmetic") for result in results]  # Only line breaks changed.


def _merge_hunks(inputs: MergeInputs) -> Iterator[MergeResult]:
    found = hunks(inputs.source_before, inputs.source_after)
    made = made_word_for_word(inputs)
    removals = {hunk: list(merge_removals(inputs, hunk)) for hunk in found if hunk.removed and hunk not in made}
    leaving = {step.index for results in removals.values() for result in results for step in result.steps}
    by_hunk = {}
    for hunk in (hunk for hunk in found if hunk not in made):
        edited = filter(None, (_merge_block(inputs, i, j) for i, j in hunk.changed))
        results = [
            *edited,
            *_with_gap(inputs, hunk, [*removals.get(hunk, ()), *merge_additions(inputs, hunk, leaving)]),
        ]
        by_hunk[hunk] = [each if each.api or fits_indentation(inputs, each) else _as_conflict(each) for each in results]
    for passage in rewrapped(inputs.source_before, inputs.source_after):
        if not any(
            fence_at(inputs.source_after, j) for hunk in passage for j in (*hunk.added, *dict(hunk.changed).values())
        ):
            # New line breaks are carried only to a copy that has the very same lines.
            fits = _has_same_lines(inputs, passage) and all(
                each.steps for hunk in passage for each in by_hunk.get(hunk, ())
            )
            by_hunk |= {
                hunk: [replace(each, weight="cosmetic") for each in by_hunk.get(hunk, ()) if fits] for hunk in passage
            }
    yield from (result for results in by_hunk.values() for result in results)
    yield from _merge_gaps(inputs)


def _has_same_lines(inputs: MergeInputs, passage: Sequence[BlockHunk]) -> bool:
    old = (i for hunk in passage for i in (*hunk.removed, *dict(hunk.changed)))
    return all(
        (k := inputs.follow(i)) is not None and inputs.target_after.blocks[k].key == inputs.source_before.blocks[i].key
        for i in old
    )


def _as_conflict(result: MergeResult) -> MergeResult:
    return replace(result, state="conflict", text=None, steps=(), certain=False)


def _merge_block(inputs: MergeInputs, i: int, j: int) -> MergeResult | None:
    old, new = inputs.source_before.blocks[i], inputs.source_after.blocks[j]
    edit = EditProse(old.text, new.text)
    if (k := inputs.follow(i)) is None:
        is_moot = new.name or old.key == new.key or inputs.is_written_in_target(j)
        return None if is_moot else _merge_without_twin(inputs, edit, i, j)
    blocks = Sides(old, new, inputs.target_before.blocks[inputs.base_map.forward[i]], inputs.target_after.blocks[k])
    if new.is_entry:
        result = merge_entry(blocks, inputs.vocabulary, inputs.follows_address(new.name))
    elif old.key == new.key and is_respaced_code(inputs, i, j):
        result = merge_respaced_code(inputs, edit, j, k)
    else:
        result = merge_text(edit, Sides(*(block.text for block in blocks)), inputs.vocabulary)
        if result and not result.is_cosmetic and _is_written_elsewhere(inputs, j):
            return None
        if result and result.state != "diverged" and under_another_heading(inputs, i):
            result = _as_conflict(result)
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
    key = inputs.source_before.blocks[i].key
    if inputs.source_before.keys[key] == inputs.target_after.keys[key] == 1 and len(key) >= _TELLING_LENGTH:
        # The very line stands elsewhere in the target, where the edit may or may not be right.
        k = next(k for k, block in enumerate(blocks) if block.key == key)
        return None if k in inputs.written_in_target else MergeResult(edit, "conflict", j, k, certain=False)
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
