"""Carrying an edit to a list of items: an entry's notes, or the rows of its hardware table."""

import re
from collections.abc import Sequence
from itertools import pairwise

from docsbot.pages.align import align, gaps
from docsbot.pages.edits import is_blank
from docsbot.pages.markup import masked, squeezed
from docsbot.pages.pairing import pair_alike
from docsbot.pages.vocabulary import Vocabulary
from docsbot.sync.merge.words import Atom, Merged, MergeState, is_too_long, joined, merge_words, overall

_SEPARATOR = re.compile(r"(<br ?/?>\s*|\n\s*(?:[-*+] +)?)", re.IGNORECASE)


def merge_items(base: str, new: str, target: str, vocabulary: Vocabulary) -> Merged:
    """Like `merge_words`, but edits to neighbouring items do not conflict, and the target keeps its own items."""
    if target == base or squeezed(target) == squeezed(new) or is_too_long(base, new, target):
        return merge_words(base, new, target, vocabulary)
    old, ours, theirs = _items(base), _items(new), _items(target)
    edited, shared = _pair(old, ours, vocabulary, edited=True), _pair(old, theirs, vocabulary, edited=False)
    result = [[item] for item in theirs] + [[]]
    states: list[MergeState] = []
    for i, item in enumerate(old):
        wanted = ours[edited[i]].text if i in edited else ""
        if squeezed(wanted) != squeezed(item.text):
            merged = _carry(item.text, wanted, theirs[shared[i]].text, vocabulary) if i in shared else None
            states.append(merged.state if merged else "absent")
            if merged:
                own = theirs[shared[i]].lead
                # A bullet's depth is a part of the edit. The first item's lead is settled with the separators.
                lead = ours[edited[i]].lead if own == item.lead and i and edited.get(i) else own
                result[shared[i]] = [Atom(lead, merged.text)] if merged.text else []
    places = {j: shared[i] for i, j in edited.items() if i in shared}
    states += _add_items(
        ours, [j for j in range(len(ours)) if j not in edited.values()], places, theirs, result, vocabulary
    )
    if (state := overall(states)) != "merged":
        return Merged(state, target)
    items = [item for slot in result for item in slot]
    if not items:
        return Merged(state, new) if is_blank(new) else Merged("conflict", target)
    return Merged(state, joined(_separated(items, ours, theirs)) + target[len(target.rstrip()) :])


def _items(value: str) -> list[Atom]:
    if is_blank(value):
        return []
    items, lead = [], ""
    for index, piece in enumerate(_pieces(value.rstrip())):
        if index % 2 or not piece.strip():
            lead += piece
        else:
            items.append(Atom(lead + piece[: len(piece) - len(piece.lstrip())], piece.lstrip()))
            lead = ""
    return [*items[:-1], Atom(items[-1].lead, items[-1].text + lead)] if items else []


def _pieces(value: str) -> list[str]:
    """Items and separators in turn. A code fence is a part of the item above it."""
    visible = masked(value)
    cuts = [
        at for found in _SEPARATOR.finditer(visible) if not visible.startswith("\0", found.end()) for at in found.span()
    ]
    return [value[start:stop] for start, stop in pairwise([0, *cuts, len(value)])]


def _pair(a: Sequence[Atom], b: Sequence[Atom], vocabulary: Vocabulary, edited: bool) -> dict[int, int]:
    pairs = align([squeezed(item.text) for item in a], [squeezed(item.text) for item in b])
    # Two dtype lists are the same item, however few dtypes they share.
    gist_a, gist_b = (
        [re.sub(f"(?i){vocabulary.dtype_list}", " dtypes ", item.text) for item in side] for side in (a, b)
    )
    for left, right in list(gaps(pairs, len(a), len(b))):
        alike = pair_alike(gist_a[left.start : left.stop], gist_b[right.start : right.stop], edited)
        pairs += [(left[i], right[j]) for i, j in alike]
    return dict(pairs)


def _carry(base: str, new: str, target: str, vocabulary: Vocabulary) -> Merged:
    if new:
        return merge_words(base, new, target, vocabulary)
    return Merged("merged", "") if squeezed(target) == squeezed(base) else Merged("conflict", target)


def _add_items(
    ours: Sequence[Atom],
    added: Sequence[int],
    places: dict[int, int],
    theirs: Sequence[Atom],
    result: list[list[Atom]],
    vocabulary: Vocabulary,
) -> list[MergeState]:
    own = [item for k, item in enumerate(theirs) if k not in places.values()]
    states: list[MergeState] = []
    for j in reversed(added):
        if any(squeezed(item.text) == squeezed(ours[j].text) for item in theirs):
            states.append("present")
        elif _pair([ours[j]], own, vocabulary, edited=False):
            states.append("conflict")
        else:
            leads = j == 0 and bool(vocabulary.dtypes(ours[j].text).claimed)
            after = [places[other] + 1 for other in places if other < j]
            is_last = not leads and not any(other > j for other in places)
            result[len(theirs) if is_last else max(after, default=0)].insert(0, ours[j])
            states.append("merged")
    return states


def _separated(items: Sequence[Atom], ours: Sequence[Atom], theirs: Sequence[Atom]) -> list[Atom]:
    """The items with separators that suit their new places: one note follows its label, and several are a list."""
    model = next((side for side in (theirs, ours) if (len(side) > 1) == (len(items) > 1) and side), theirs or ours)
    between = model[1].lead if len(model) > 1 else "<br>"
    firsts = [side[0].lead for side in (ours, theirs) if side]
    rest = [
        Atom(between if item.lead in firsts and item.lead != between else item.lead, item.text) for item in items[1:]
    ]
    return [Atom(model[0].lead, items[0].text), *rest]
