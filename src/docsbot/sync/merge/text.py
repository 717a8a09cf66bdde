"""Whether a target's line or field has an edit, lacks it, or has it differently."""

from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from docsbot.pages.markup import plain, squeezed, word_change
from docsbot.pages.vocabulary import Vocabulary
from docsbot.sync.merge.items import is_blank, merge_items
from docsbot.sync.merge.steps import Weight
from docsbot.sync.merge.words import merge_words

T = TypeVar("T")


class Sides(NamedTuple, Generic[T]):
    """One thing in the source before and after the change, and in the target before and after it."""

    base: T
    new: T
    target_base: T
    target: T


class Lag(Struct, frozen=True):
    """How a target's line, field or entry falls short of an edit."""

    state: Literal["missing", "differs"]
    weight: Weight
    text: str | None = None
    """The target with the edit made, if that is clear."""
    certain: bool = True
    readings: tuple[str, str] = ("", "")


def text_lag(texts: Sides[str], vocabulary: Vocabulary, *, is_field: bool) -> Lag | None:
    """The copies' own edits are compared first: merging straight away would copy a typo from one into the other."""
    base, new, target_base, target = texts
    if squeezed(base) == squeezed(new):
        return Lag("missing", "cosmetic", new) if base == target_base == target != new else None
    merge, sense = (merge_items, meaning) if is_field else (merge_words, squeezed)
    weight: Weight = "markup" if sense(base) == sense(new) else "wording"
    merged = merge(base, new, target, vocabulary)
    if merged.state == "present":
        return None
    if squeezed(target_base) == squeezed(target):
        if merged.state == "merged":
            return Lag("missing", weight, merged.text)
        return Lag("missing", weight, certain=False) if merged.state == "conflict" and weight == "wording" else None
    expected = merge(base, new, target_base, vocabulary)
    is_clear = expected.state == "merged"
    if expected.state in ("present", "absent") or sense(target) == sense(expected.text if is_clear else new):
        return None
    if sense(target) == sense(new) or (not is_clear and word_change(base, new) == word_change(target_base, target)):
        return None
    return Lag("differs", weight, certain=is_clear, readings=(new, target))


def meaning(text: str) -> str:
    """What is left of a field without its formatting. A dash and nothing mean the same."""
    return "" if is_blank(text) else squeezed(plain(text.replace("\n- ", "\n").replace("](", "] (")))
