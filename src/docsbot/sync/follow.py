"""Making a copy that the change edited already follow a source that has been corrected since."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property, partial

from msgspec.structs import replace

from docsbot.git import Commit
from docsbot.model.messages import Message, Text, Value, quote
from docsbot.pages.align import align, gaps
from docsbot.pages.edits import FileEdit
from docsbot.pages.markup import squeezed
from docsbot.pages.page import Page, parse_page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.change import Content, Copy, LogicalPage
from docsbot.site.placeholders import expand
from docsbot.site.versions import Version
from docsbot.sync.carry import carry_edits
from docsbot.sync.comparison import Comparison
from docsbot.sync.copies import same_content, text_of
from docsbot.sync.declining import DeclinedError
from docsbot.sync.merge.hunks import BlockHunk, hunks
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import Delete, Insert, Replace, Respace, Step, apply_steps

_UNCOMMITTED = Message(
    "following {source} would replace what is not committed there. Commit that first, or add `--force`.",
    "按 {source} 同步会覆盖该页面尚未提交的内容。请先提交，或加上 `--force`。",
)
_REPLACED = Message("{place}: {old} was replaced by {new}.", "{place}：{old} 已替换为 {new}。")
_REMOVED = Message("{place}: {old} was removed.", "{place}：已删除 {old}。")
_WHOLE_FILE = Message("{path} now follows {source}.", "{path} 已与 {source} 保持一致。")
_KEPT = Message(
    "{place} keeps an edit of its own, which {source} lacks.", "{place} 有一处 {source} 没有的修改，已保留。"
)
_MOST_COMMITS = 50
_LONGEST_SHOWN = 2000


class Follower:
    def __init__(self, comparison: Comparison, *, force: bool) -> None:
        self._comparison, self._site, self._force = comparison, comparison.site, force

    def was_synced(self, subject: LogicalPage, followed: Version, version: Version) -> bool:
        """Whether a copy has some of the source's edits, and so follows it even where the policy would not ask."""
        source, target = (self._site.copy(subject, each) for each in (followed, version))
        if not (source and target and version in subject.touched_in):
            return False
        lacked, lacks = (
            len(self._comparison.merge(subject, source, each)) for each in (replace(target, new=target.old), target)
        )
        return lacks < lacked or self.reverted(subject, source, target) is not target

    def reverted(self, subject: LogicalPage, source: Copy, target: Copy) -> Copy:
        """The target without those of its edits that the source has otherwise, or has taken back."""
        if target.version not in subject.touched_in:
            return target
        if self._is_plain_copy(subject, source, target):
            return replace(target, new=target.old)
        merge = self._comparison.merge
        stale = [each for each in merge(subject, target, source) if self._is_stale(subject, each)]
        contested = [each for each in merge(subject, source, target) if each.state == "diverged"]
        old, new = target.old, target.new
        if not (stale or contested):
            return self._rearranged(subject, source, target)
        if not (isinstance(old, Page) and isinstance(new, Page)) or any(
            isinstance(each.edit, FileEdit) for each in (*stale, *contested)
        ):
            return replace(
                target,
                new=old,
                path=target.old_path,
                new_name=target.path if target.path != target.old_path and not source.new_name else target.new_name,
            )
        blocks = {each.source_block for each in stale} | {each.target_block for each in contested}
        return self._rearranged(subject, source, replace(target, new=_without(old, new, blocks)))

    def replacements(self, subject: LogicalPage, source: Copy, before: Copy, after: Copy) -> list[Text]:
        """What the target loses. Raises DeclinedError if git could not bring that back."""
        committed = self._site.copy_in(subject, before.version, self._site.change.committed)
        saved = committed.new if committed else None
        old, new = (expand(text_of(copy.new), copy.version).split("\n") for copy in (before, after))
        lost = [
            (left, right)
            for left, right in gaps(align(old, new), len(old), len(new))
            if any(old[i].strip() for i in left)
        ]
        known = {"", *expand(text_of(saved), before.version).split("\n"), *new}
        is_page = isinstance(before.new, Page)
        is_saved = all(old[i] in known for left, _ in lost for i in left) if is_page else before.new in (saved, None)
        if not (is_saved or self._force):
            raise DeclinedError(_UNCOMMITTED(source=source.path))
        if not is_page or after.new is None:
            return [_WHOLE_FILE(path=before.path, source=source.path)]
        return [
            (_REPLACED if right else _REMOVED)(
                place=f"{before.path}:{left.start + 1}", old=_shown(old, left), new=_shown(new, right)
            )
            for left, right in lost
        ]

    def kept(self, subject: LogicalPage, source: Copy, target: Copy) -> list[Text]:
        own = self._comparison.merge(subject, target, source) if target.version in subject.touched_in else []
        return [_KEPT(place=each.where, source=source.path) for each in own if not each.is_cosmetic][:1]

    def _is_plain_copy(self, subject: LogicalPage, source: Copy, target: Copy) -> bool:
        """Whether the target is just what a sync gave it before the source was corrected, with nothing of its own."""
        unedited = replace(target, new=target.old)
        for earlier in self._earlier(subject, source) if target.path == target.old_path else ():
            with suppress(DeclinedError):
                if same_content(self._carried(subject, earlier, unedited), target.new):
                    return True
        return False

    def _carried(self, subject: LogicalPage, source: Copy, target: Copy) -> Content | None:
        merge = partial(self._comparison.merge, subject)
        return carry_edits(self._comparison.retargeted(source, target), target, merge).new

    def _earlier(self, subject: LogicalPage, source: Copy) -> list[Copy]:
        """The source as the change's commits had it, where that is not how it is now."""
        copies = (self._site.copy_in(subject, source.version, commit) for commit in self._history)
        states = (replace(source, new=copy.new, path=copy.path, new_name=copy.new_name) for copy in copies if copy)
        return [
            each for each in dict.fromkeys(states) if each.path != source.path or not same_content(each.new, source.new)
        ]

    def _rearranged(self, subject: LogicalPage, source: Copy, target: Copy) -> Copy:
        """The check accepts an edit with other spacing or in another place. To follow those, the target starts anew."""
        unedited = replace(target, new=target.old)
        if self._comparison.merge(subject, target, source):  # It has edits of its own, which may be such moves too.
            return target
        with suppress(DeclinedError):
            kept, anew = (text_of(self._carried(subject, source, each)) for each in (target, unedited))
            if kept != anew and Counter(squeezed(kept)) == Counter(squeezed(anew)):
                return unedited
        return target

    def _is_stale(self, subject: LogicalPage, result: MergeResult) -> bool:
        """`result` is an edit of a copy that the followed one lacks. It stays if it never came from there."""
        copy, followed, merge = result.source, result.target, self._comparison.merge
        if result.is_cosmetic:
            return False
        if result.state == "diverged":
            return True

        def lacks_it(other: Copy) -> bool:
            return any(
                (each.source_block, each.verb) == (result.source_block, result.verb)
                for each in merge(subject, copy, other)
            )

        def has_it(other: Copy) -> bool:
            renamed = other.path if other.path != other.old_path else ""
            unedited = replace(other, new=other.old, path=other.old_path, new_name=other.new_name or renamed)
            # The merge is also silent about an edit that does not apply.
            return lacks_it(unedited) and not lacks_it(other)

        if any(map(has_it, self._earlier(subject, followed))):
            return True
        # An amended commit leaves no history. What every other copy has, an earlier sync put there.
        others = [
            each for each in self._comparison.sources(subject) if each.version not in (copy.version, followed.version)
        ]
        is_everywhere = len(subject.touched_in) == len(self._site.live_versions(subject.set_index))
        return is_everywhere and bool(others) and all(map(has_it, others))

    @cached_property
    def _history(self) -> list[Commit]:
        return self._site.change.earlier_heads(_MOST_COMMITS)


def _without(old: Page, new: Page, blocks: Collection[int]) -> Page:
    """`new` with the edits at these blocks undone."""
    found, pairing = hunks(old, new), pair_blocks(old, new, edited=True)
    undone = [hunk for hunk in found if any(block in blocks for block in _span(hunk))]
    if len(undone) == len(found):
        return old
    steps: list[Step] = []
    for hunk in undone:
        steps += (Replace(j, old.blocks[i].text) for i, j in hunk.changed)
        steps += (Delete(j) for j in hunk.added if j not in pairing.moved)
        steps += (Insert(hunk.end, old.gaps[i], old.blocks[i].text) for i in hunk.removed)
        if not hunk.changed:
            steps.append(Respace(hunk.end, old.gaps[pairing.backward.get(hunk.end, len(old.blocks))]))
    return parse_page(apply_steps(new, steps), new.vocabulary)


def _span(hunk: BlockHunk) -> Sequence[int]:
    return [*(j for _, j in hunk.changed), *hunk.added, *[hunk.end] * bool(hunk.removed)]


def _shown(lines: Sequence[str], span: range) -> Value:
    return quote(" ".join(lines[span.start : span.stop]), _LONGEST_SHOWN)
