"""Quoting an edit, or two readings of one passage, in a few words."""

from docsbot.model.messages import Message, Text, shortened
from docsbot.pages.markup import is_delimiter_row, plain

_BECOMES = Message("{old} → {new}", "{old} → {new}")
_ADDS = Message("adds {new}", "新增 {new}")
_REMOVES = Message("removes {old}", "删除 {old}")
_CONTEXT = 20
_LONGEST = 80


def quoted_edit(before: str, after: str) -> Text | None:
    old, new = excerpts(before, after)
    if old == new:  # Only spacing differs, which a quotation does not show.
        return None
    return (_BECOMES if old and new else _ADDS if new else _REMOVES)(
        old=shortened(old, _LONGEST), new=shortened(new, _LONGEST)
    )


def excerpts(a: str, b: str) -> tuple[str, str]:
    """The two texts, cut down to where they part."""
    rows_a, rows_b = a.split("\n"), b.split("\n")
    if any(map(is_delimiter_row, rows_a)) and len(rows_a) == len(rows_b):
        a, b = next(((x, y) for x, y in zip(rows_a, rows_b, strict=True) if plain(x) != plain(y)), (a, b))
        a, b = (plain(row.replace("|", " ")) for row in (a, b))
    a, b = (" ".join(text.split()) for text in (a, b))
    start = max(_shared_start(a, b) - _CONTEXT, 0)
    tail = max(_shared_start(a[start:][::-1], b[start:][::-1]) - _CONTEXT, 0)
    here, there = ("…" * bool(start) + text[start : len(text) - tail] + "…" * bool(tail) for text in (a, b))
    return here, there


def _shared_start(a: str, b: str) -> int:
    return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
