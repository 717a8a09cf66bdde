"""What is different in code: spacing has a meaning, and a line depends on the indentation around it."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from docsbot.pages.edits import EditProse
from docsbot.pages.fences import Fence, fences
from docsbot.pages.page import Page
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import Delete, Insert, Replace

_NESTED_BY_INDENT = ("python", "python3", "py", "yaml", "yml")
_CODE_SPAN = r"`[^`]++`"


def fence_at(page: Page, index: int) -> Fence | None:
    if not 0 <= index < len(page.blocks) or not (found := fences(page.text)):
        return None
    line = page.line(index)
    fence = found[bisect_right(found, line, key=lambda each: each.lines.start) - 1]
    return fence if line in fence.lines else None


def is_respaced_code(inputs: MergeInputs, i: int, j: int) -> bool:
    """For a line that kept its words, whether the spacing that changed is within code."""
    old, new = _code(inputs.source_before, i), _code(inputs.source_after, j)
    return old != new and bool(fence_at(inputs.source_before, i)) == bool(fence_at(inputs.source_after, j))


def merge_respaced_code(inputs: MergeInputs, edit: EditProse, j: int, k: int) -> MergeResult | None:
    own = inputs.target_after.blocks[k].text
    if _code(inputs.target_after, k) == _code(inputs.source_after, j):
        return None
    if own.rstrip() == edit.before.rstrip():
        return MergeResult(edit, "clean", text=edit.after)
    if fence_at(inputs.source_after, j):
        is_edited = own != inputs.target_before.blocks[inputs.target_map.backward[k]].text
        return None if is_edited else MergeResult(edit, "conflict", certain=False)
    spans = dict(zip(re.findall(_CODE_SPAN, edit.before), re.findall(_CODE_SPAN, edit.after), strict=False))
    text = re.sub(_CODE_SPAN, lambda found: spans.get(found[0], found[0]), own)
    return None if text == own else MergeResult(edit, "clean", text=text)


def nested_differently(inputs: MergeInputs) -> Iterator[MergeResult]:
    """New lines of Python or YAML that both copies have, each at its own depth."""
    source, target = inputs.source_after, inputs.target_after
    for j in sorted(inputs.written_in_source):
        fence, k = fence_at(source, j), inputs.places.get(j)
        if fence and fence.language in _NESTED_BY_INDENT and k is not None and k in inputs.written_in_target:
            ours, theirs = source.blocks[j], target.blocks[k]
            is_shifted = ours.key == theirs.key and _indent(ours.text) != _indent(theirs.text)
            if is_shifted and j not in inputs.source_map.backward and {*_neighbours_agree(inputs, j)} == {True}:
                yield MergeResult(
                    EditProse("", ours.text), "diverged", j, k, readings=(_shown(ours.text), _shown(theirs.text))
                )


def fits_indentation(inputs: MergeInputs, result: MergeResult) -> bool:
    """Whether the lines that a clean result writes or removes leave the target's code nested as the source's is."""
    target, j = inputs.target_after, result.source_block
    for step in result.steps:
        if isinstance(step, Delete) and _is_own_code(inputs, step.index + 1):
            if _indent(target.blocks[step.index + 1].text) > _indent(target.blocks[step.index].text):
                return False
        elif isinstance(step, Replace) and fence_at(target, step.index):
            was = inputs.source_before.blocks[inputs.source_map.backward[j]].text
            is_reindented = _indent(was) != _indent(inputs.source_after.blocks[j].text)
            has_own_neighbour = _is_own_code(inputs, step.index - 1) or _is_own_code(inputs, step.index + 1)
            if is_reindented and (has_own_neighbour or _indent(was) != _indent(target.blocks[step.index].text)):
                return False
    is_new_code = any(isinstance(step, Insert) for step in result.steps) and fence_at(inputs.source_after, j)
    return not is_new_code or all(_neighbours_agree(inputs, j))


def _neighbours_agree(inputs: MergeInputs, j: int) -> Iterator[bool]:
    """For the nearest old line above and below in the same fence, whether the two copies indented it alike."""
    source = inputs.source_after
    for direction in (-1, 1):
        near = j
        while fence_at(source, near) and inputs.follow(inputs.source_map.backward.get(near)) is None:
            near += direction
        if fence_at(source, near):
            i = inputs.source_map.backward[near]
            theirs = inputs.target_before.blocks[inputs.base_map.forward[i]]
            yield _indent(inputs.source_before.blocks[i].text) == _indent(theirs.text)


def _is_own_code(inputs: MergeInputs, k: int) -> bool:
    is_shared = inputs.target_map.backward.get(k) in inputs.base_map.backward or k in inputs.head_map.backward
    return bool(fence_at(inputs.target_after, k)) and not is_shared


def _code(page: Page, index: int) -> list[str]:
    """A fenced line as its language sees it, or else the line's code spans."""
    text = page.blocks[index].text
    if fence := fence_at(page, index):
        return [text[min(fence.indent, _indent(text)) :].rstrip()]
    return [span.strip("` ") for span in re.findall(_CODE_SPAN, text)]


def _shown(line: str) -> str:
    return "·" * _indent(line) + line.lstrip()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
