"""Carrying an edit within one line or one field, word by word."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from docsbot.pages.align import align, gaps
from docsbot.pages.markup import WORD, squeezed
from docsbot.pages.vocabulary import LIST_COMMA, Vocabulary

LONGEST_MERGE = 10_000
"""A longer line or field is data, not writing. It is copied whole or left to a person."""

_NUMBER = r"[A-Za-z_]*+[0-9]++(?:\.[0-9]++)++[A-Za-z0-9_]*+"
"""A version or an address is one word. Merged part by part, 1.7.2 and 1.8.1 would give a 1.8.2 that nobody wrote."""

MergeState = Literal["present", "absent", "merged", "conflict"]
"""The target has the edit; lacks the words that it changes; has been given it; or reads otherwise just there."""


class Merged(Struct, frozen=True):
    state: MergeState
    text: str


class Atom(Struct, frozen=True, gc=False):
    """A word or an item, with whatever separates it from the one before."""

    lead: str
    text: str


class _WordHunk(Struct, frozen=True):
    old: range
    atoms: Sequence[Atom]

    def touches(self, other: "_WordHunk") -> bool:
        return other.old.start <= self.old.stop and self.old.start <= other.old.stop


def merge_words(base: str, new: str, target: str, vocabulary: Vocabulary) -> Merged:
    """Make in `target` the edit that turned `base` into `new`, keeping the target's own words and spacing."""
    if squeezed(target) == squeezed(new):
        return Merged("present", new if target == base else target)
    if target == base:
        return Merged("merged", new)
    if is_too_long(base, new, target):
        return Merged("conflict", target)
    old, ours, theirs = (_atoms(text, vocabulary) for text in (base, new, target))
    (our_pairs, our_hunks), (their_pairs, their_hunks) = _differences(old, ours), _differences(old, theirs)
    result = [[atom] for atom in theirs]
    for i, j in our_pairs.items():
        if i in their_pairs and theirs[their_pairs[i]] == old[i]:
            result[their_pairs[i]] = [ours[j]]
    states: list[MergeState] = []
    their_words = _searchable(theirs)
    for hunk in our_hunks:
        rivals = [rival for rival in their_hunks if hunk.touches(rival)]
        if not rivals and not hunk.old and _is_inserted(old, hunk, their_words):
            states.append("present")
        elif not rivals and any(_glosses_a_figure(old, hunk, rival) for rival in their_hunks):
            states.append("conflict")
        elif not rivals:
            start = their_pairs[hunk.old.start]
            result[start : start + len(hunk.old)] = [[] for _ in hunk.old]
            result[start][:0] = hunk.atoms
            states.append("merged")
        elif merged := _merge_dtypes(old, hunk, rivals, vocabulary):
            states.append("present" if merged == rivals[0].atoms[0] else "merged")
            result[their_pairs[hunk.old.stop] - 1] = [merged]
        elif _is_another_comma(hunk, rivals):
            states.append("merged")
            result[their_pairs[hunk.old.stop] - 1] = list(hunk.atoms)
        else:
            states.append(_settle(old, hunk, rivals, their_words))
    state = overall(states)
    return Merged(state, joined(atom for atoms in result for atom in atoms) if state == "merged" else target)


def is_too_long(*texts: str) -> bool:
    return max(map(len, texts)) > LONGEST_MERGE


def overall(states: Sequence[MergeState]) -> MergeState:
    """The state of several edits taken together."""
    ranking: tuple[MergeState, ...] = ("conflict", "merged", "present", "absent")
    return next((state for state in ranking if state in states), "present")


def joined(atoms: Iterable[Atom]) -> str:
    return "".join(atom.lead + atom.text for atom in atoms)


def _atoms(text: str, vocabulary: Vocabulary) -> list[Atom]:
    """The words, a whole dtype list being one, and an empty one that holds the spacing at the end."""
    content = text.rstrip()
    found = re.findall(rf"(\s*+)((?i:{vocabulary.dtype_list})(?![A-Za-z0-9_])|{_NUMBER}|{WORD.pattern})", content)
    return [*(Atom(lead, word) for lead, word in found), Atom(text[len(content) :], "")]


def _keys(atoms: Sequence[Atom]) -> list[str]:
    return [squeezed(atom.text) for atom in atoms]


def _searchable(atoms: Sequence[Atom]) -> str:
    return "\0".join(["", *_keys(atoms), ""])


def _differences(old: Sequence[Atom], new: Sequence[Atom]) -> tuple[dict[int, int], list[_WordHunk]]:
    pairs = align(_keys(old), _keys(new))
    return dict(pairs), [
        _WordHunk(left, new[right.start : right.stop]) for left, right in gaps(pairs, len(old), len(new))
    ]


def _settle(old: Sequence[Atom], hunk: _WordHunk, rivals: Sequence[_WordHunk], their_words: str) -> MergeState:
    """Judge an edit to words that the target has its own reading of."""
    if any(rival.old == hunk.old and _keys(rival.atoms) == _keys(hunk.atoms) for rival in rivals):
        return "present"
    before, after = old[max(hunk.old.start - 2, 0) : hunk.old.start], old[hunk.old.stop : hunk.old.stop + 2]
    wanted = _searchable([*before, *hunk.atoms, *after])
    # With no words before a removal, those after it are there whether or not it was made.
    if wanted in their_words if before or hunk.atoms else their_words.startswith(wanted):
        return "present"
    lacks_passage = any(
        not rival.atoms
        and rival.old.start <= hunk.old.start
        and hunk.old.stop <= rival.old.stop
        and rival.old != hunk.old
        and (hunk.old or rival.old.start < hunk.old.start < rival.old.stop)
        for rival in rivals
    )
    return "absent" if lacks_passage else "conflict"


def _is_inserted(old: Sequence[Atom], hunk: _WordHunk, their_words: str) -> bool:
    """`a-b` becomes `a-x-b` by `x-` or by `-x`, so the target can have the same insertion at the next place."""
    at = hunk.old.start
    wanted = _searchable([*old[max(at - 1, 0) : at], *hunk.atoms, *old[at : at + 1]])
    return their_words.count(wanted) > _searchable(old).count(wanted)


def _glosses_a_figure(old: Sequence[Atom], hunk: _WordHunk, rival: _WordHunk) -> bool:
    """Words added just after a figure and its unit may restate it, and the target has another figure."""
    figures = [*(old[i].text for i in rival.old), *(atom.text for atom in rival.atoms)]
    adds_words = not hunk.old and sum(atom.text.isalnum() for atom in hunk.atoms) > 1
    return adds_words and 0 < hunk.old.start - rival.old.stop <= 2 and len(figures) == 2 and "".join(figures).isdigit()


def _is_another_comma(hunk: _WordHunk, rivals: Sequence[_WordHunk]) -> bool:
    """Whether the edit puts a Chinese list comma where the target has some other one."""
    ours, theirs = _keys(hunk.atoms), _keys(rivals[0].atoms)
    same_place = len(rivals) == 1 and rivals[0].old == hunk.old
    return same_place and ours != theirs and ours in (["、"], ["，"]) and theirs in (["、"], ["，"], [","], ["/"])


def _merge_dtypes(
    old: Sequence[Atom], hunk: _WordHunk, rivals: Sequence[_WordHunk], vocabulary: Vocabulary
) -> Atom | None:
    """The target's own dtype list, with the same dtypes added and taken away."""
    rival = rivals[0]
    if len(rivals) > 1 or rival.old != hunk.old or not len(hunk.old) == len(hunk.atoms) == len(rival.atoms) == 1:
        return None
    texts = old[hunk.old.start].text, hunk.atoms[0].text, rival.atoms[0].text
    if not all(re.fullmatch(vocabulary.dtype_list, text, re.IGNORECASE) for text in texts):
        return None
    base, new, own = (
        {vocabulary.dtype_names.get(name.lower(), name): name for name in re.split(LIST_COMMA, text)} for text in texts
    )
    kept = [dtype for dtype in own if dtype in new or dtype not in base]
    order = list(new)
    for index, dtype in enumerate(order):
        if dtype not in base and dtype not in kept:
            kept.insert(next((kept.index(d) + 1 for d in reversed(order[:index]) if d in kept), 0), dtype)
    if kept == list(own):
        return rival.atoms[0]
    comma = re.search(" ?[，、,/] ?", "".join(reversed(texts)))
    if not kept or not comma:
        return None
    return Atom(rival.atoms[0].lead, comma[0].join((new | own)[dtype] for dtype in kept))
