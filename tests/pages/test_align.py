from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from docsbot.model.tree import decode
from docsbot.pages.align import align
from docsbot.pages.endings import rewritten

items = st.lists(st.sampled_from("abcdef"), max_size=30)


@given(items, items, st.sampled_from([1, 12]))
def test_pairs_are_equal_items_in_rising_order(a, b, repeats):
    a, b = a * repeats, b * repeats
    pairs = align(a, b)
    assert all(a[i] == b[j] for i, j in pairs)
    assert all(i < k and j < m for (i, j), (k, m) in pairwise(pairs))


def test_long_sequences_are_aligned_around_their_edits():
    a = [f"row {number}" for number in range(5000)]
    b = ["new", *a[:2500], "new", *a[2501:], "new"]
    assert len(align(a, b)) == 4999


def test_a_closing_fence_stays_with_its_own_passage():
    assert align(["x", "a", "```", "b", "```"], ["y", "a", "```"]) == [(1, 1), (2, 2)]


def test_an_edited_line_keeps_its_ending_and_a_new_one_follows_the_line_above():
    original = b"\xef\xbb\xbfone\r\ntwo\nthree\r\nfour"
    assert rewritten(original, "one\nnew\ntwo\nTHREE\nfour") == b"\xef\xbb\xbfone\r\nnew\r\ntwo\nTHREE\r\nfour"


@given(st.lists(st.tuples(st.sampled_from(["", "a", "中"]), st.sampled_from(["\n", "\r\n"])), max_size=12))
def test_unchanged_text_keeps_its_bytes(lines):
    original = "".join(text + ending for text, ending in lines).encode()
    assert rewritten(original, decode(original, "page.md")) == original
