"""Which block of one page is which block of another: an older state of it, or another version's copy."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.align import Pair, align, gaps, longest_rising
from docsbot.pages.blocks import closer_key
from docsbot.pages.entries import Entry, read_entry
from docsbot.pages.markup import plain, squeezed, words
from docsbot.pages.page import Page

# Lines that share less than this part of their words are different lines, not two wordings of one.
_ALIKE = 0.5
_MOST_COMPARISONS = 10_000


class Pairing(Struct, frozen=True):
    forward: Mapping[int, int]
    backward: Mapping[int, int]
    moved: frozenset[int]
    """Entries of the second page that stand in another order than in the first."""


@scoped_cache(64)
def pair_blocks(a: Page, b: Page, *, edited: bool) -> Pairing:
    """Entries pair by name wherever they stand, and prose by its order.

    `edited` says that `b` was made from `a`. Then what stands in a line's place is that line, however it reads now.
    """
    if a is b:
        same = {index: index for index in range(len(a.blocks))}
        return Pairing(same, same, frozenset())
    named = _pair_by_name(a, b)
    if renamed := _pair_renamed(a, b, named, edited):
        named |= renamed | _pair_closers(a, b, renamed)
    ordered = longest_rising(sorted(named.items()))
    prose = []
    for left, right in gaps(ordered, len(a.blocks), len(b.blocks)):
        lines_a, lines_b = (
            [index for index in span if not page.blocks[index].name] for span, page in ((left, a), (right, b))
        )
        if lines_a and lines_b:
            prose += _pair_prose(a, b, lines_a, lines_b, edited)
    forward = named | dict(prose)
    if not edited:
        forward |= _pair_moved_sections(a, b, forward)
    moved = frozenset(named.values()).difference(j for _, j in ordered)
    return Pairing(forward, {j: i for i, j in forward.items()}, moved)


def likeness(a: str, b: str) -> float:
    """The share of their characters that two lines have in common, counted in whole words."""
    (words_a, size_a), (words_b, size_b) = _weighed(a), _weighed(b)
    shared = sum(len(word) * min(count, words_b.get(word, 0)) for word, count in words_a.items())
    return 2 * shared / (size_a + size_b or 1)


def same_api(a: str, b: str) -> bool:
    """Whether one dotted name is the other with some modules left out."""
    short, long = sorted((a.split("."), b.split(".")), key=len)
    remaining = iter(long)
    return short[-1] == long[-1] and all(part in remaining for part in short)


def misspelt(a: str, b: str) -> bool:
    """Whether two names differ as a typo does. `add_` and `conv3d` are other APIs than `add` and `conv2d`."""
    from difflib import SequenceMatcher

    edits = [edit for edit in SequenceMatcher(None, a[-200:], b[-200:]).get_opcodes() if edit[0] != "equal"]
    changed = "".join(a[-200:][i1:i2] + b[-200:][j1:j2] for _, i1, i2, j1, j2 in edits)
    own_a, own_b = (set(re.split("[._]", name)) for name in (a, b))
    word_a, word_b = "".join(own_a - own_b), "".join(own_b - own_a)
    # Short words that nearly match are other words: `or` and `xor`, `min` and `max`.
    return (
        len(changed) <= 2
        and changed.isalpha()
        and len(word_a + word_b) > 8
        and word_a not in word_b
        and word_b not in word_a
    )


def unique_pairs(
    left: Mapping[int, Entry], right: Mapping[int, Entry], trait: Callable[[Entry], Hashable]
) -> Iterator[Pair]:
    """Pairs of entries that share a trait with each other and with no third."""
    groups: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((left, right)):
        for index, entry in entries.items():
            groups[trait(entry)][side].append(index)
    return ((ours[0], theirs[0]) for value, (ours, theirs) in groups.items() if value and len(ours) == len(theirs) == 1)


@scoped_cache(1024)
def _weighed(text: str) -> tuple[Mapping[str, int], int]:
    counted = words(text)
    return counted, sum(len(word) * count for word, count in counted.items())


def _pair_by_name(a: Page, b: Page) -> dict[int, int]:
    """Entries, and the closers of sections."""
    theirs = b.named
    paired = {ours[0]: theirs[key][0] for key, ours in a.named.items() if key in theirs}
    for key in a.repeated_keys | b.repeated_keys:
        left, right = dict.fromkeys(a.named.get(key, ())), dict.fromkeys(theirs.get(key, ()))
        paired.pop(next(iter(left), -1), None)
        # Of entries with one name, the old one stands in the same table, or else is the unchanged one.
        for by_title, by_text in product((True, False), repeat=2):
            waiting = defaultdict(list)
            for j in reversed(right):
                waiting[by_title and b.table_title(j), by_text and b.blocks[j]].append(j)
            for i in list(left):
                if alike := waiting[by_title and a.table_title(i), by_text and a.blocks[i]]:
                    paired[i] = alike.pop()
                    del left[i], right[paired[i]]
    return paired


def _pair_renamed(a: Page, b: Page, named: Mapping[int, int], edited: bool) -> dict[int, int]:
    ours, theirs = set(a.entry_indexes).difference(named), set(b.entry_indexes).difference(named.values())
    if not ours or not theirs:
        return {}
    # Their lines do not matter here, and counting them means reading both pages through.
    left, right = (
        {n: read_entry(page.blocks[n], 0, page.vocabulary) for n in sorted(own)}
        for page, own in ((a, ours), (b, theirs))
    )
    renamed = {}

    def accept(pairs: Iterable[Pair], test: Callable[[Entry, Entry], bool]) -> None:
        for i, j in list(pairs):
            if test(left[i], right[j]):
                renamed[i] = j
                del left[i], right[j]

    def changed_module(old: Entry, new: Entry) -> bool:
        # `torch.norm` is not `torch.linalg.norm`: it has no module that could have moved.
        return same_api(old.name, new.name) and min(old.name.count("."), new.name.count(".")) > 1

    def last(entry: Entry) -> str:
        return entry.name.rpartition(".")[2]

    accept(
        unique_pairs(left, right, lambda entry: entry.qualified_name), lambda old, new: edited or last(old) == last(new)
    )
    accept(
        unique_pairs(left, right, lambda entry: entry.link.rpartition("/")[2].replace("\\", "")),
        lambda old, new: last(old) == last(new) or (edited and (last(old) in new.link or last(new) in new.link)),
    )
    for depth in (3, 2, 1):
        accept(
            unique_pairs(left, right, lambda entry: tuple(entry.name.split(".")[-depth:])),  # noqa: B023 - used at once
            lambda old, new: f".{old.name}".endswith(f".{new.name}") or f".{new.name}".endswith(f".{old.name}"),
        )
    for span_a, span_b in list(
        gaps(longest_rising(sorted({**named, **renamed}.items())), len(a.blocks), len(b.blocks))
    ):
        if left.keys().isdisjoint(span_a) or right.keys().isdisjoint(span_b):
            continue
        here = {i: left[i] for i in span_a if i in left}, {j: right[j] for j in span_b if j in right}
        accept(unique_pairs(*here, last), changed_module)
        olds, news = [i for i in span_a if i in left], [j for j in span_b if j in right]
        if edited and len(olds) == len(news):
            accept(
                zip(olds, news, strict=True),
                lambda old, new: changed_module(old, new) or misspelt(old.name, new.name),
            )
    return renamed


def _pair_closers(a: Page, b: Page, renamed: Mapping[int, int]) -> dict[int, int]:
    closers = (
        (a.named.get(closer_key(a.blocks[i].name), ()), b.named.get(closer_key(b.blocks[j].name), ()))
        for i, j in renamed.items()
    )
    return {ours[0]: theirs[0] for ours, theirs in closers if len(ours) == len(theirs) == 1}


def _pair_prose(a: Page, b: Page, lines_a: Sequence[int], lines_b: Sequence[int], edited: bool) -> list[Pair]:
    pairs = align([a.blocks[i].key for i in lines_a], [b.blocks[j].key for j in lines_b])
    for left, right in list(gaps(pairs, len(lines_a), len(lines_b))):
        texts_a, texts_b = [a.blocks[lines_a[i]].text for i in left], [b.blocks[lines_b[j]].text for j in right]
        pairs += [(left[i], right[j]) for i, j in pair_alike(texts_a, texts_b, edited)]
    return [(lines_a[i], lines_b[j]) for i, j in pairs]


def _pair_moved_sections(a: Page, b: Page, paired: Mapping[int, int]) -> dict[int, int]:
    """A heading and the lines below it, which each version has, but in another place and perhaps at another level."""
    taken = set(paired.values())
    headings = {
        block.key.lstrip("#"): j for j, block in enumerate(b.blocks) if block.kind == "heading" and j not in taken
    }
    moved: dict[int, int] = {}
    for start, block in enumerate(a.blocks) if headings else ():
        if block.kind != "heading" or start in paired or start in moved or block.key.lstrip("#") not in headings:
            continue
        run: list[Pair] = []
        for i, j in zip(
            range(start, len(a.blocks)), range(headings.pop(block.key.lstrip("#")), len(b.blocks)), strict=False
        ):
            if i in paired or j in taken or a.blocks[i].name or (run and a.blocks[i].key != b.blocks[j].key):
                break
            run.append((i, j))
        if len(run) > 1:
            moved |= run
            taken.update(j for _, j in run)
    return moved


def pair_alike(a: Sequence[str], b: Sequence[str], edited: bool) -> list[Pair]:
    """Pair the lines that are two wordings of one line, the most alike first, never crossing."""
    if len(a) * len(b) <= _MOST_COMPARISONS:
        candidates = [(i, j) for i in range(len(a)) for j in range(len(b))]
    else:
        candidates = [(i, i) for i in range(len(a))] if len(a) == len(b) else []
    if not edited:
        topics_a, topics_b = ([_topic(line) for line in side] for side in (a, b))
        candidates = [(i, j) for i, j in candidates if not (topics_a[i] and topics_b[j]) or topics_a[i] == topics_b[j]]
    scored = sorted((-likeness(a[i], b[j]), abs(i - j), i, j) for i, j in candidates)
    pairs: list[Pair] = []
    for score, _, i, j in scored:
        if -score < _ALIKE:
            break
        at = bisect_left(pairs, (i, -1))
        if (at == 0 or pairs[at - 1][1] < j) and (at == len(pairs) or (pairs[at][0] > i and pairs[at][1] > j)):
            pairs.insert(at, (i, j))
    if edited:
        in_place = [zip(*gap, strict=True) for gap in gaps(pairs, len(a), len(b)) if len(gap[0]) == len(gap[1])]
        pairs += [pair for stretch in in_place for pair in stretch]
    return sorted(pairs)


def _topic(line: str) -> str:
    """The option that a line or a table row is about. Lines about two options can read almost alike."""
    found = re.match(r"\s*+(?:(?:[-*+] +)?\**`([^`]++)`|\|([^|]++)\|)", line)
    return squeezed(plain(found[1] or found[2])) if found else ""
