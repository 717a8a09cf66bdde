"""The one comparison behind check and sync: which of a source page's edits does a target page lack?"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from docsbot.model.cache import scoped_cache
from docsbot.pages.page import Page
from docsbot.sync.merge.additions import addition_answers
from docsbot.sync.merge.entry import entry_lag
from docsbot.sync.merge.hunks import BlockHunk, hunks, made_word_for_word, own_edit, respaced
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.placement import under_another_heading, window, within
from docsbot.sync.merge.removals import removal_answers
from docsbot.sync.merge.steps import BlockMerge, Delete, Replace, Respace, Verb, apply_steps
from docsbot.sync.merge.text import Lag, Sides, text_lag

_MOST_LINES_READ = 50


@scoped_cache(64)
def compare(base: Page, new: Page, target_base: Page, target: Page) -> Sequence[BlockMerge]:
    if new.text in (base.text, target.text):
        return []
    if target_base is not target and own_edit(base, new) == own_edit(target_base, target):
        return []
    answers = list(_PageMerge(MergeInputs(base, new, target_base, target)).answers())
    if not any(answer.verb in ("added", "removed") and not answer.api for answer in answers):
        return answers
    # A move can be read as either passage moving, so a target may have the edit without seeming to have made it.
    from_scratch = answers if target_base is target else compare(base, new, target_base, target_base)
    steps = [step for answer in from_scratch for step in answer.steps]
    is_there = (
        all(answer.steps for answer in from_scratch) and apply_steps(target_base, steps).split() == target.text.split()
    )
    if is_there and target_base is target:
        return [replace(answer, weight="cosmetic") for answer in answers]  # Only line breaks changed.
    return [] if is_there else answers


class _PageMerge:
    def __init__(self, inputs: MergeInputs) -> None:
        self.q = inputs

    def answers(self) -> Iterator[BlockMerge]:
        q = self.q
        ours = hunks(q.base, q.new)
        made = made_word_for_word(q, ours)
        removals = {hunk: list(removal_answers(q, hunk)) for hunk in ours if hunk.removed and hunk not in made}
        leaving = {step.index for found in removals.values() for answer in found for step in answer.steps}
        for hunk in ours:
            if hunk not in made:
                yield from filter(None, (self._change(i, j) for i, j in hunk.changed))
                yield from self._respaced(hunk, [*removals.get(hunk, ()), *addition_answers(q, hunk, leaving)])
        yield from self._spacing()

    def _change(self, i: int, j: int) -> BlockMerge | None:
        q = self.q
        old, new = q.base.blocks[i], q.new.blocks[j]
        k = q.follow(i)
        if k is None:
            return self._change_of_lost_block(i, j)
        their_old, theirs = q.target_base.blocks[q.before.forward[i]], q.target.blocks[k]
        if new.is_entry:
            lag = entry_lag(Sides(old, new, their_old, theirs), q.vocabulary)
        else:
            lag = text_lag(Sides(old.text, new.text, their_old.text, theirs.text), q.vocabulary, is_field=False)
            if lag and lag.weight != "cosmetic" and self._is_written_elsewhere(j):
                return None
            if lag and lag.state == "missing" and under_another_heading(q, i):
                lag = replace(lag, text=None, certain=False)
        return (
            _answer(lag, "changed" if old.name == new.name or lag.certain else "renamed", new.name, j, k)
            if lag
            else None
        )

    def _is_written_elsewhere(self, j: int) -> bool:
        """Whether the target's own edit wrote this very line, though not where the pairing of lines expects it."""
        q, key = self.q, self.q.new.blocks[j].key
        return (
            q.is_written_in_target(j)
            and q.target.keys[key] - q.target_base.keys[key] >= q.new.keys[key] - q.base.keys[key]
        )

    def _change_of_lost_block(self, i: int, j: int) -> BlockMerge | None:
        """The source edits a block that the target never had, or one that the change took out of the target."""
        q = self.q
        old, new = q.base.blocks[i], q.new.blocks[j]
        if new.name or old.key == new.key or q.is_written_in_target(j):
            return None
        if i not in q.before.forward:
            return self._reworded_in_target(i, j)
        k = q.places.get(j)
        theirs = "" if k is None else q.target.blocks[k].text
        return BlockMerge(
            state="differs", verb="changed", source=j, target=k, certain=False, readings=(new.text, theirs)
        )

    def _reworded_in_target(self, i: int, j: int) -> BlockMerge | None:
        """The target says it in its own words, but still holds the very words that the edit replaces."""
        q = self.q
        dropped = set(q.base.blocks[i].text.split()) - set(q.new.blocks[j].text.split())
        if not dropped:
            return None
        # Everyday words turn up anywhere. A number, a path or an identifier is telling wherever it stands.
        is_telling = any(re.search(r"[0-9A-Za-z][_/.][0-9A-Za-z]", word) for word in dropped)
        place = window(q, range(j, j + 1))
        start, stop = (0, len(q.target.blocks)) if is_telling else (place.start, place.stop)
        rarest = min((q.own_prose.get(word, []) for word in dropped), key=len)
        holders = (
            k
            for k in within(rarest, start, stop, _MOST_LINES_READ)
            if dropped.issubset(q.target.blocks[k].text.split())
        )
        k = next(holders, None)
        return None if k is None else BlockMerge(state="missing", verb="changed", source=j, target=k, certain=False)

    def _respaced(self, hunk: BlockHunk, answers: list[BlockMerge]) -> list[BlockMerge]:
        """Adding or removing blocks can change the blank lines before the next one; that goes with the last step."""
        step = self._respace(hunk.end)
        # With lines of the target's own in between, the gap before that block is not the one that changed.
        steps = (each for answer in answers for each in answer.steps)
        if (
            step
            and answers
            and answers[-1].steps
            and any(each.index + isinstance(each, Delete) == step.index for each in steps)
        ):
            answers[-1] = replace(answers[-1], steps=(*answers[-1].steps, step))
        return answers

    def _spacing(self) -> Iterator[BlockMerge]:
        """Blank lines added or removed between two blocks that are neighbours in all four texts."""
        q = self.q
        for i, j in respaced(q.base, q.new):
            if not (step := self._respace(j)):
                continue
            if j == i == step.index == 0 or (q.ours.backward.get(j - 1) == i - 1 and q.follow(i - 1) == step.index - 1):
                yield BlockMerge(state="missing", verb="changed", weight="cosmetic", source=j, steps=(step,))

    def _respace(self, j: int) -> Respace | None:
        q = self.q
        i = len(q.base.blocks) if j == len(q.new.blocks) else q.ours.backward.get(j)
        k = len(q.target.blocks) if j == len(q.new.blocks) else q.follow(i)
        if i is None or k is None or not q.target.gaps[k] == q.base.gaps[i] != q.new.gaps[j]:
            return None
        return Respace(k, q.new.gaps[j])


def _answer(lag: Lag, verb: Verb, api: str, source: int, target: int) -> BlockMerge:
    return BlockMerge(
        state=lag.state,
        verb=verb,
        weight=lag.weight,
        api=api or None,
        source=source,
        target=target,
        steps=() if lag.text is None else (Replace(target, lag.text),),
        certain=lag.certain,
        readings=lag.readings,
    )
