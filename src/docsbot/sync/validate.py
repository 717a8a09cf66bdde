"""A last look at a merged page. Each edit can be right alone and the page broken: half a pair removed, say."""

import re
from collections import Counter

from docsbot.model.cache import scoped_cache
from docsbot.pages.markup import is_delimiter_row, is_left_open, masked, split_row, width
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


def _breaks_structure(*texts: str) -> bool:
    paired = frozenset(name for text in texts for closing, name in _TAG.findall(text) if closing)
    had, has, source_had, source_has = (_flaws(text, paired) for text in texts)
    return bool((has - had) - (source_has - source_had))


@scoped_cache(4)  # The source's two texts are the same for every target.
def _flaws(text: str, paired_tags: frozenset[str]) -> Counter[str]:
    visible = masked(text)
    tags: Counter[str] = Counter()
    for closing, name in _TAG.findall(visible):
        tags[name] += -1 if closing else 1
    flaws = Counter({name: abs(tags[name]) for name in paired_tags})
    flaws["open fence"] = is_left_open(text)
    flaws["open admonition"] = len(re.findall(r"(?m)^ *+:::", visible)) % 2
    flaws["ragged row"] = _ragged_rows(visible)
    flaws["repeated key"] = _repeated_keys(text)
    underlined = re.findall(r"(?m)^(\S.*)\n(([=~^-])\3{3,}+)$", text)
    flaws["short underline"] = sum(width(title) > len(underline) for title, underline, _ in underlined)
    return flaws


def _ragged_rows(text: str) -> int:
    ragged = 0
    for table in re.findall(r"(?m)(?:^ *+\|.*\n?)++", text):
        rows = table.splitlines()
        if len(rows) > 1 and is_delimiter_row(rows[1]):
            widths = [len(split_row(row)[0]) for row in rows]
            ragged += len(rows) - widths.count(widths[1])
    return ragged


def _repeated_keys(text: str) -> int:
    front_matter = re.match(r"(?s)(---|\+\+\+)\n(.*?)\n\1", text)
    keys = re.findall(r"(?m)^([\w-]++) *+[:=]", front_matter[2]) if front_matter else []
    return len(keys) - len(set(keys))
