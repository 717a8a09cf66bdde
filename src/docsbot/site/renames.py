"""Telling which of a version's deleted and added files are one file under a new name.

Git's own detection would take a page for a rename of its twin in another version.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping

from docsbot.pages.page import Page

_ALIKE = 0.6
# Only a line that few pages hold can point at the right one.
_MOST_HOLDERS = 3


def find_renames(gone: Mapping[str, Page | Hashable], come: Mapping[str, Page | Hashable]) -> dict[str, str]:
    """New names by old name. `a.md`, `a.mdx` and `a/index.md` are one page, however much of it was rewritten."""
    traits = {name: _traits(content) for name, content in {**gone, **come}.items()}
    holders = defaultdict(list)
    for name in come:
        for trait in traits[name]:
            holders[trait].append(name)
    by_address = {_address(name): name for name, content in come.items() if isinstance(content, Page)}
    scored = [
        (2.0, old, by_address[_address(old)])
        for old in gone
        if isinstance(gone[old], Page) and _address(old) in by_address
    ]
    for old in gone:
        for new in {name for trait in traits[old] if len(holders[trait]) <= _MOST_HOLDERS for name in holders[trait]}:
            scored.append((_likeness(traits[old], traits[new]), old, new))
    renames: dict[str, str] = {}
    taken = set()
    for score, old, new in sorted(scored, reverse=True):
        if score >= _ALIKE and old not in renames and new not in taken:
            renames[old] = new
            taken.add(new)
    return renames


def are_alike(a: Page | Hashable, b: Page | Hashable) -> bool:
    return page_likeness(a, b) >= _ALIKE


def page_likeness(a: Page | Hashable, b: Page | Hashable) -> float:
    return _likeness(_traits(a), _traits(b))


def _likeness(a: frozenset[Hashable], b: frozenset[Hashable]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 1


def _traits(content: Page | Hashable) -> frozenset[Hashable]:
    return frozenset(block.key for block in content.blocks) if isinstance(content, Page) else frozenset([content])


def _address(name: str) -> str:
    return re.sub(r"(?:/_?index|/README)?\.\w+$", "", name)
