"""A last look at a merged page. Each edit can be right alone and the page broken: half a pair removed, say."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from docsbot.pages.markup import is_delimiter_row, is_left_open, masked, row_texts, width
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks

_TAG = re.compile(r"(?m)^ *+(?:<|\{\{[<%] ?|\{%-? ?)(/|end)?([A-Za-z][\w-]*+)")


def is_valid_merge(base: Page, new: Page, before: Page, after: Page) -> bool:
    """Whether the target's change from `before` to `after` did no harm that the source's change did not."""
    return _keeps_what_moved(base, new, before, after) and not _breaks_structure(
        before.text, after.text, base.text, new.text
    )


def _keeps_what_moved(base: Page, new: Page, before: Page, after: Page) -> bool:
    """A line that the source only moved is as often there as it was, and a member is still in its class."""
    pairing, merged = pair_blocks(base, new, edited=True), pair_blocks(before, after, edited=True)
    left = {block.key for i, block in enumerate(base.blocks) if i not in pairing.forward}
    moved = (key for key in left if base.keys[key] == new.keys[key] == 1)
    new_owners = {
        after.blocks[n].owner for k, n in merged.forward.items() if before.blocks[k].owner != after.blocks[n].owner
    }
    rehoused = {new.blocks[j].owner for i, j in pairing.forward.items() if base.blocks[i].owner != new.blocks[j].owner}
    return all(before.keys[key] == after.keys[key] for key in moved) and new_owners <= rehoused


def _breaks_structure(before: str, after: str, source_before: str, source_after: str) -> bool:
    closed = cache(
        lambda: {
            name for text in (before, after, source_before, source_after) for end, name in _TAG.findall(text) if end
        }
    )
    gained = _new_flaws(before, after, closed)
    return bool(gained and gained - _new_flaws(source_before, source_after, closed))


def _new_flaws(old: str, new: str, closed_tags: Callable[[], set[str]]) -> Counter[str]:
    """Only the paragraphs that differ are read, unless they open or close something."""
    visible = masked(old), masked(new)
    edited = _differing(*visible)
    is_rebalanced = _open_markers(edited[0]) != _open_markers(edited[1])
    sides = []
    for text, seen, edited_seen, edited_text in zip((old, new), visible, edited, _differing(old, new), strict=True):
        unpaired = _open_markers(seen) if is_rebalanced else {}
        flaws = Counter(
            {name: abs(count) for name, count in unpaired.items() if name == ":::" or name in closed_tags()}
        )
        flaws["open fence"] = is_left_open(text)
        flaws["ragged row"] = _ragged_rows(edited_seen)
        flaws["repeated key"] = _repeated_keys(text)
        underlined = re.findall(r"(?m)^(\S.*)\n(([=~^-])\3{3,}+)$", edited_text)
        flaws["short underline"] = sum(width(title) > len(underline) for title, underline, _ in underlined)
        sides.append(flaws)
    return sides[1] - sides[0]


def _differing(old: str, new: str) -> tuple[str, str]:
    before, after = Counter(old.split("\n\n")), Counter(new.split("\n\n"))
    return "\n\n".join((before - after).elements()), "\n\n".join((after - before).elements())


def _open_markers(text: str) -> dict[str, int]:
    """How many more times each tag or admonition is opened than closed."""
    counts = Counter({":::": len(re.findall(r"(?m)^ *+:::", text)) % 2})
    for closing, name in _TAG.findall(text):
        counts[name] += -1 if closing else 1
    return {name: count for name, count in counts.items() if count}


def _ragged_rows(text: str) -> int:
    ragged = 0
    for table in re.findall(r"(?m)(?:^ *+\|.*\n?)++", text):
        rows = table.splitlines()
        if len(rows) > 1 and is_delimiter_row(rows[1]):
            widths = [len(row_texts(row)) for row in rows]
            ragged += len(rows) - widths.count(widths[1])
    return ragged


def _repeated_keys(text: str) -> int:
    front_matter = re.match(r"(?s)(---|\+\+\+)\n(.*?)\n\1", text)
    keys = re.findall(r"(?m)^([\w-]++) *+[:=]", front_matter[2]) if front_matter else []
    return len(keys) - len(set(keys))
