"""Whether the target branch already has everything that a change does."""

from collections import Counter

from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import is_text
from docsbot.pages.blocks import Block
from docsbot.pages.edits import first_difference
from docsbot.pages.page import Page, parse_page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.change import VersionedChange
from docsbot.sync.merge.entry import merge_entry
from docsbot.sync.merge.page import merge_page
from docsbot.sync.merge.text import Sides


def is_superseded(site: VersionedChange) -> bool:
    """Edits to a version that the target branch has dropped count neither way."""
    if site.tip is site.base:
        return False
    paths = [file.path for file in site.change.files if not _is_retired(site, file.path)]
    try:
        return bool(paths) and all(_file_is_there(site, path) for path in paths)
    except UnreadableFileError:
        return False


def _is_retired(site: VersionedChange, path: str) -> bool:
    place = site.base.place(path)
    return place is not None and site.tip.find(place.set_index, place.version) is None


def _file_is_there(site: VersionedChange, path: str) -> bool:
    change = site.change
    sides = (change.base, change.head, change.tip)
    before, after, today = (side.read(path) for side in sides)
    if before == today:
        return False
    if after == today:
        return True
    if (
        after is None
        or today is None
        or not (is_text(path) and (site.head.place(path) or site.settings.review.covers(path)))
    ):
        return False
    base, new, tip = (parse_page(side.text(path) or "", site.vocabulary) for side in sides)
    # The comparison is also silent about an edit that does not apply, so each must be seen on the target as well.
    return not merge_page(base, new, base, tip, True) and shows_edits(base, new, tip)


def shows_edits(base: Page, new: Page, tip: Page) -> bool:
    """Whether `tip` has every line and entry that the edit wrote, and none that it took out."""
    before, after, today = (Counter(block.text for block in page.blocks if not block.name) for page in (base, new, tip))
    seen = [today[line] >= after[line] for line in after - before]
    seen += [today[line] <= after[line] for line in before - after]
    was, now, listed = ({block.name: block for block in page.blocks if block.is_entry} for page in (base, new, tip))
    seen += [name not in listed for name in was.keys() - now.keys()]
    seen += [
        name in listed and _says_the_same(was.get(name), block, listed[name], new.vocabulary)
        for name, block in now.items()
        if block != was.get(name)
    ]
    return bool(seen) and all(seen)


def _says_the_same(old: Block | None, new: Block, theirs: Block, vocabulary: Vocabulary) -> bool:
    """In any layout, an entry has an edit if there is something to undo."""
    if old is None:
        return not first_difference(new, theirs, vocabulary)
    return merge_entry(Sides(new, old, theirs, theirs), vocabulary, same_version=True) is not None
