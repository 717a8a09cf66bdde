"""Whether a target's line or field has an edit, lacks it, or has it differently."""

from typing import Generic, NamedTuple, TypeVar

from docsbot.pages.edits import Edit, EditProse, meaning
from docsbot.pages.markup import squeezed, word_change
from docsbot.pages.vocabulary import Vocabulary
from docsbot.sync.merge.items import merge_items
from docsbot.sync.merge.result import MergeResult, Weight
from docsbot.sync.merge.words import merge_words

T = TypeVar("T")


class Sides(NamedTuple, Generic[T]):
    source_before: T
    source_after: T
    target_before: T
    target_after: T


def merge_text(edit: Edit, texts: Sides[str], vocabulary: Vocabulary) -> MergeResult | None:
    """The copies' own edits are compared first: merging straight away would copy a typo from one into the other."""
    old, new, target_old, target = texts
    if squeezed(old) == squeezed(new):
        return MergeResult(edit, "clean", weight="cosmetic", text=new) if old == target_old == target != new else None
    merge, sense = (merge_words, squeezed) if isinstance(edit, EditProse) else (merge_items, meaning)
    weight: Weight = "markup" if sense(old) == sense(new) else "wording"
    merged = merge(old, new, target, vocabulary)
    if merged.state == "present":
        return None
    if squeezed(target_old) == squeezed(target):
        if merged.state == "merged":
            return MergeResult(edit, "clean", weight=weight, text=merged.text)
        is_conflict = merged.state == "conflict" and weight == "wording"
        return MergeResult(edit, "conflict", certain=False) if is_conflict else None
    expected = merge(old, new, target_old, vocabulary)
    is_clear = expected.state == "merged"
    if expected.state in ("present", "absent") or sense(target) == sense(expected.text if is_clear else new):
        return None
    if sense(target) == sense(new) or (not is_clear and word_change(old, new) == word_change(target_old, target)):
        return None
    return MergeResult(edit, "diverged", weight=weight, certain=is_clear, readings=(new, target))
