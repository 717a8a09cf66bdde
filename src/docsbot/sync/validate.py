"""A last look at a merged page. Each edit can be right alone and the page broken: half a pair removed, say."""

import re
from collections.abc import Iterator
from itertools import pairwise

from docsbot.pages.align import Pair
from docsbot.pages.blocks import Block
from docsbot.pages.fences import fences
from docsbot.pages.flaws import LIST_ITEM, adds_flaws, front_matter_lines
from docsbot.pages.markup import is_delimiter_row, label_text, row_texts
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.sync.merge.hunks import hunks

_ASSIGNMENT = r"(?m)^[ \t]*+(?:>>> |\$ )?(?:(?:const|let|var|export) )?([A-Za-z_]\w*+) ?:?=(?!=)"
_LONGEST_TAB = 200
_TAB = r"""\s*+(?:<TabItem\b|===[+!]* "|\{\{[<%] ?tab\b|\.\. (?:group-)?tab(?:-item)?::|\[\[?[\w.-]++\]\]?\s*+$)"""


def is_valid_merge(base: Page, new: Page, before: Page, after: Page) -> bool:
    """Whether the target's change from `before` to `after` did no harm that the source's change did not."""
    checks = (
        *(_keeps_what_moved, _keeps_front_matter, _keeps_ranks, _keeps_columns, _strands_nothing),
        *(_keeps_paragraphs, _keeps_variables, _stays_in_its_tab),
    )
    return all(check(base, new, before, after) for check in checks) and not adds_flaws(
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


def _keeps_front_matter(base: Page, new: Page, before: Page, after: Page) -> bool:
    """What the source adds to its front matter is not written into a page that has none."""
    added = set(front_matter_lines(new.text)) - {"", *front_matter_lines(base.text)}
    is_written = any(after.text.count(line) > before.text.count(line) for line in added)
    return not is_written or bool(front_matter_lines(after.text))


def _keeps_ranks(base: Page, new: Page, before: Page, after: Page) -> bool:
    """A new heading follows one that has the same rank in both copies."""
    if len(new.heading_indexes) <= len(base.heading_indexes):
        return True
    ours, theirs = dict(_headings(base)), dict(_headings(before))
    followed = (above for (above, _), (title, _) in pairwise(_headings(after)) if title not in theirs)
    return all(ours[title] == theirs[title] for title in followed if title in ours and title in theirs)


def _headings(page: Page) -> list[tuple[str, str]]:
    """Each heading's words, and the marks that give its rank."""
    found = re.findall(r"(?m)^(#++) (.*)|^(\w.*)\n([=~^-])\4{2,}+$", page.text)
    return [((title or underlined).strip(), hashes or line) for hashes, title, underlined, line in found]


def _keeps_columns(base: Page, new: Page, before: Page, after: Page) -> bool:
    """A table that gains a row may word its headers otherwise, but has them in the source's order."""
    ours, theirs = _new_rows(base, new), _new_rows(before, after)
    headers = ((_header(new, ours[key]), _header(after, theirs[key])) for key in ours.keys() & theirs.keys())
    return all(
        one.index(label) == other.index(label) for one, other in headers for label in set(one) & set(other) - {""}
    )


def _new_rows(old: Page, new: Page) -> dict[str, int]:
    """By their text, the first new row of each stretch. Entries are written in the target's layout."""
    kept = pair_blocks(old, new, edited=True).backward
    added = ((index, block) for index, block in enumerate(new.blocks) if index not in kept and index - 1 in kept)
    return {block.key: index for index, block in added if not block.name and block.text.lstrip().startswith("|")}


def _header(page: Page, index: int) -> list[str]:
    rule = next((n for n in range(index, 0, -1) if is_delimiter_row(page.blocks[n].text)), None)
    return [label_text(cell).casefold() for cell in row_texts(page.blocks[rule - 1].text)] if rule else []


def _strands_nothing(base: Page, _: Page, before: Page, after: Page) -> bool:
    """The target's own subsections and nested items do not lose the heading or the item that they belong to."""
    kept, removed = pair_blocks(before, after, edited=True), list[Block]()
    for k, block in enumerate(before.blocks):
        if k not in kept.forward:
            removed.append(block)
        elif removed:
            is_replaced = (n := kept.forward[k]) > 0 and n - 1 not in kept.backward
            if not is_replaced and block.key not in base.keys and any(_holds(each, block) for each in removed):
                return False
            removed.clear()
    return True


def _holds(parent: Block, child: Block) -> bool:
    mark = "#" if parent.text.startswith("#") else " "
    outer, inner = (len(block.text) - len(block.text.lstrip(mark)) for block in (parent, child))
    is_parent = parent.kind == "heading" if mark == "#" else LIST_ITEM.match(parent.text.lstrip())
    return bool(is_parent) and not child.name and inner > outer


def _keeps_paragraphs(base: Page, _: Page, before: Page, after: Page) -> bool:
    """A paragraph that moves to another depth takes the target's own lines along."""
    kept = pair_blocks(before, after, edited=True).forward
    for k, n in _edited(before, after):
        depth = _depth(before.blocks[k])
        for own in (k - 1, k + 1) if depth != _depth(after.blocks[n]) else ():
            if own in kept and before.gaps[max(k, own)].count("\n") == 1:
                line = before.blocks[own]
                is_left_behind = line == after.blocks[kept[own]] and _depth(line) == depth
                if line.kind == "prose" and line.key not in base.keys and is_left_behind:
                    return False
    return True


def _keeps_variables(base: Page, new: Page, before: Page, after: Page) -> bool:
    """The target's own lines of code do not go on using a variable that was renamed or removed."""
    gone = (base.blocks[i] for hunk in hunks(base, new) for i in (*hunk.removed, *dict(hunk.changed)))
    if not (names := {name for block in gone for name in re.findall(_ASSIGNMENT, block.text)}):
        return True
    unassigned = (names - _assigned(new)) & (_assigned(before) - _assigned(after))
    own = {line.strip() for line in _code(after).split("\n")} - {line.strip() for line in _code(new).split("\n")}
    return not any(re.search(rf"(?<![\w./-]){name}(?![\w/-]| ?=[^=])", line) for name in unassigned for line in own)


def _stays_in_its_tab(base: Page, new: Page, before: Page, after: Page) -> bool:
    """An edit in a tab or a TOML table does not reach the same line in another one that the source has too."""
    meant: dict[str, set[str | None]] = {}
    for i, _ in _edited(base, new):
        meant.setdefault(base.blocks[i].key, set()).add(_tab_of(base, i))
    written = ((meant.get(before.blocks[k].key), _tab_of(before, k)) for k, _ in _edited(before, after))
    return not any(tabs and None not in tabs and tab in base.keys and tab not in tabs for tabs, tab in written)


def _edited(old: Page, new: Page) -> Iterator[Pair]:
    """The lines of prose and code that were changed in place."""
    pairs = (pair for hunk in hunks(old, new) for pair in hunk.changed)
    return ((i, j) for i, j in pairs if not old.blocks[i].name)


def _depth(block: Block) -> int:
    return len(block.text) - len(block.text.lstrip())


def _code(page: Page) -> str:
    return "\n".join(fence.code for fence in fences(page.text))


def _assigned(page: Page) -> set[str]:
    return set(re.findall(_ASSIGNMENT, _code(page)))


def _tab_of(page: Page, index: int) -> str | None:
    """The line that opens the tab or table, looked for as far as the heading above."""
    for block in map(page.blocks.__getitem__, range(index - 1, max(index - _LONGEST_TAB, -1), -1)):
        if re.match(_TAB, block.text):
            return block.key
        if block.kind == "heading" or block.text.lstrip().startswith("</Tabs"):
            break
    return None
