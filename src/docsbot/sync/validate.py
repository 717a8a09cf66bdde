"""A last look at a merged page. Each edit can be right alone and the page broken: half a pair removed, say."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from docsbot.pages.flaws import front_matter, naming_flaws, nesting_flaws
from docsbot.pages.markup import is_delimiter_row, is_left_open, masked, row_texts, width
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks

_TAG = re.compile(r"(?m)^ *+(?:<|\{\{[<%] ?|\{%-? ?)(/|end)?([A-Za-z][\w-]*+)")
_NAMES = r"\][\[:]|\[\^|<[A-Z]|\nimport "
_NESTING = r"\n[-*+ \t0-9]"


def is_valid_merge(base: Page, new: Page, before: Page, after: Page) -> bool:
    """Whether the target's change from `before` to `after` did no harm that the source's change did not."""
    return (
        _keeps_what_moved(base, new, before, after)
        and _keeps_outline(base, new, before, after)
        and not _breaks_structure(before.text, after.text, base.text, new.text)
    )


def _keeps_outline(base: Page, new: Page, before: Page, after: Page) -> bool:
    """What the source adds to its front matter is in the target's, and a new heading has the source's rank."""
    added = set(front_matter(new.text).splitlines()) - set(front_matter(base.text).splitlines()) - {""}
    if (
        added
        and not front_matter(after.text)
        and any(after.text.count(line) > before.text.count(line) for line in added)
    ):
        return False
    if len(new.heading_indexes) <= len(base.heading_indexes):
        return True
    ours, theirs = dict(_headings(base)), dict(_headings(before))
    followed = (above for (above, _), (title, _) in pairwise(_headings(after)) if title not in theirs)
    return all(ours[title] == theirs[title] for title in followed if title in ours and title in theirs)


def _headings(page: Page) -> list[tuple[str, str]]:
    """Each heading's words, and the marks that give its rank."""
    found = re.findall(r"(?m)^(#++) (.*)|^(\w.*)\n([=~^-])\4{2,}+$", page.text)
    return [((title or underlined).strip(), hashes or line) for hashes, title, underlined, line in found]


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
    """Only the paragraphs that differ are read, unless they open, close, nest or name something."""
    visible = masked(old), masked(new)
    edited = _differing(*visible)
    is_rebalanced = _open_markers(edited[0]) != _open_markers(edited[1])
    has_names, is_nested = (any(re.search(signs, f"\n{text}") for text in edited) for signs in (_NAMES, _NESTING))
    sections = _differing(*visible, "\n#") if is_nested else ("", "")
    sides = []
    for text, seen, edited_seen, edited_text, section in zip(
        (old, new), visible, edited, _differing(old, new), sections, strict=True
    ):
        unpaired = _open_markers(seen) if is_rebalanced else {}
        flaws = Counter(
            {name: abs(count) for name, count in unpaired.items() if name == ":::" or name in closed_tags()}
        )
        flaws["open fence"] = is_left_open(text)
        flaws["ragged row"] = _ragged_rows(edited_seen)
        flaws["repeated key"] = _repeated_keys(text)
        underlined = re.findall(r"(?m)^(\S.*)\n(([=~^-])\3{3,}+)$", edited_text)
        flaws["short underline"] = sum(width(title) > len(underline) for title, underline, _ in underlined)
        flaws.update(naming_flaws(text) if has_names else ())
        sides.append(flaws + nesting_flaws(section))
    return sides[1] - sides[0]


def _differing(old: str, new: str, between: str = "\n\n") -> tuple[str, str]:
    before, after = Counter(old.split(between)), Counter(new.split(between))
    return between.join((before - after).elements()), between.join((after - before).elements())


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
    keys = re.findall(r"(?m)^([\w-]++) *+[:=]", front_matter(text))
    return len(keys) - len(set(keys))
