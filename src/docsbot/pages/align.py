"""Lining up two sequences, in time that stays near linear however alike their items are."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

Pair = tuple[int, int]

# difflib is at least quadratic. A stretch larger than this, with no distinctive item to cut it at, counts as replaced.
_LARGEST_SEARCH = 40_000


def align(a: Sequence[str], b: Sequence[str]) -> list[Pair]:
    """Index pairs of equal items, rising on both sides."""
    pairs: list[Pair] = []
    stretches = [(range(len(a)), range(len(b)))]
    while stretches:
        left, right = stretches.pop()
        shared = _run_length(a, b, left, right)
        pairs += zip(left[:shared], right[:shared], strict=True)
        left, right = left[shared:], right[shared:]
        if not left or not right:
            continue
        part_a, part_b = a[left.start : left.stop], b[right.start : right.stop]
        if len(left) * len(right) <= _LARGEST_SEARCH:
            found = _search(part_a, part_b)
        # A shared ending is the last resort: pages often end in a fence or a brace that belongs to another passage.
        elif found := _distinctive(part_a, part_b) or _shared_ending(part_a, part_b):
            stretches += [
                (left[gap_a.start : gap_a.stop], right[gap_b.start : gap_b.stop])
                for gap_a, gap_b in gaps(found, len(left), len(right))
            ]
        pairs += [(left[i], right[j]) for i, j in found]
    return sorted(pairs)


def gaps(pairs: Sequence[Pair], length_a: int, length_b: int) -> Iterator[tuple[range, range]]:
    """The stretches that lie between the pairs. One side of a stretch may be empty."""
    next_a = next_b = 0
    for i, j in [*pairs, (length_a, length_b)]:
        if i > next_a or j > next_b:
            yield range(next_a, i), range(next_b, j)
        next_a, next_b = i + 1, j + 1


def longest_rising(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs that also rise on the second side, from pairs that rise on the first."""
    if (seconds := [j for _, j in pairs]) == sorted(seconds):
        return list(pairs)
    ends: list[int] = []
    depths = []
    for _, j in pairs:
        depth = bisect_left(ends, j)
        ends[depth : depth + 1] = [j]
        depths.append(depth)
    chosen, wanted = [], len(ends) - 1
    for pair, depth in zip(reversed(pairs), reversed(depths), strict=True):
        if depth == wanted:
            chosen.append(pair)
            wanted -= 1
    return chosen[::-1]


def _run_length(a: Sequence[str], b: Sequence[str], left: range, right: range) -> int:
    unequal = (n for n, (i, j) in enumerate(zip(left, right, strict=False)) if a[i] != b[j])
    return next(unequal, min(len(left), len(right)))


def _shared_ending(a: Sequence[str], b: Sequence[str]) -> list[Pair]:
    length = _run_length(a, b, range(len(a))[::-1], range(len(b))[::-1])
    return [(len(a) - n, len(b) - n) for n in range(length, 0, -1)]


def _search(a: Sequence[str], b: Sequence[str]) -> list[Pair]:
    if set(a).isdisjoint(b):
        return []
    runs = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    return [(i + n, j + n) for i, j, size in runs for n in range(size)]


def _distinctive(a: Sequence[str], b: Sequence[str]) -> list[Pair]:
    """The anchors of a patience diff: items that occur once on each side."""
    in_a, in_b = Counter(a), Counter(b)
    places = {item: j for j, item in enumerate(b) if in_b[item] == 1 == in_a[item]}
    return longest_rising([(i, places[item]) for i, item in enumerate(a) if item in places])
