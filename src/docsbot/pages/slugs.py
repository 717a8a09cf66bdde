"""The ways in which a heading becomes an anchor."""

import re
from collections.abc import Callable, Iterable
from unicodedata import category, normalize

_EXPLICIT_ID = r"\{:?\s*+(?:[^{}#\s]++\s++)*?(?:#|id=\"?)([^\s{}\"]++)[^{}]*+\}\s*+$"


def github_slug(text: str) -> str:
    """Also that of Docusaurus and MyST."""
    return _keeping(text, ("L", "M", "Nd", "Nl", "Pc"))


def hugo_slug(text: str) -> str:
    return _keeping(text, ("L", "Nd")) or "heading"


def python_markdown_slug(text: str, separator: str = "-") -> str:
    words = re.sub(r"[^\w\s-]", "", text).strip().lower()
    return re.sub(rf"[{re.escape(separator)}\s]+", lambda _: separator, words)


def docutils_slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", to_ascii(text.lower())).lstrip("-0123456789").rstrip("-")


def to_ascii(text: str) -> str:
    return normalize("NFKD", text).encode("ascii", "ignore").decode()


def heading_anchors(
    headings: Iterable[tuple[int, str]], slug: Callable[[str], str], *, joint: str = "-", has_explicit_ids: bool = True
) -> list[str]:
    """One anchor for each heading. A repeated one is numbered after `joint`."""
    anchors: list[str] = []
    repeats: dict[str, int] = {}
    for _, heading in headings:
        if explicit := has_explicit_ids and re.search(_EXPLICIT_ID, heading):
            anchors.append(explicit[1])
            continue
        anchor = first = slug(heading)
        while anchor in repeats or not anchor:
            repeats[first] = repeats.get(first, 0) + 1
            anchor = f"{first}{joint}{repeats[first]}"
        repeats[anchor] = 0
        anchors.append(anchor)
    return anchors


def _keeping(text: str, categories: tuple[str, ...]) -> str:
    kept = re.sub(r"[^a-z0-9 _-]", lambda found: found[0] * category(found[0]).startswith(categories), text.lower())
    return kept.replace(" ", "-")
