"""Whether the target has an edit already, as it does on a second run."""

import re

from msgspec.structs import replace

from docsbot.pages.page import Page, parse_page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.change import Content, Copy
from docsbot.site.placeholders import expand, own_number
from docsbot.sync.carry import Carried
from docsbot.sync.copies import merge_copies, text_of
from docsbot.sync.outdated.superseded import shows_edits


def has_edits(carried: Carried) -> bool:
    """Whether the page got an edit, or had it already, in which case there is something to undo."""
    source, after = carried.sources[0], replace(carried.after, old=carried.after.new, new_name="")
    return carried.after != carried.before or bool(merge_copies(replace(source, old=source.new, new=source.old), after))


def is_made(source: Copy, page: Content | None) -> bool:
    """Whether a page has the edit line for line, and has not kept in other words what the edit takes out."""
    old, new = source.old, source.new
    if not (isinstance(old, Page) and isinstance(new, Page) and isinstance(page, Page)):
        return False
    pairs = pair_blocks(old, page, edited=False).forward.items()
    reworded = (page.blocks[k].key not in new.keys for i, k in pairs if old.blocks[i].key not in new.keys)
    return shows_edits(old, new, page) and not any(reworded)


def is_made_in(source: Copy, target: Copy) -> bool:
    """In another version's copy, each number of the source's may have been kept or renumbered."""
    is_other_version = target.version.directory and source.version.label != target.version.label
    if not (is_other_version and isinstance(target.new, Page)):
        return is_made(source, target.new)
    either = f"{own_number(source.version)}|{own_number(target.version)}"
    old, new, theirs = (
        parse_page(re.sub(either, "0", expand(text_of(page), copy.version)), target.new.vocabulary)
        for page, copy in ((source.old, source), (source.new, source), (target.new, target))
    )
    return is_made(replace(source, old=old, new=new), theirs)
