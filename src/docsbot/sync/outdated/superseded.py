"""Whether the target branch already has everything that a change does."""

from collections import Counter

from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import is_text
from docsbot.pages.entries import Entry
from docsbot.pages.page import Page, parse_page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import entry_changes
from docsbot.sync.merge.items import merge_items
from docsbot.sync.merge.page import compare
from docsbot.sync.merge.text import meaning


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
    return not compare(base, new, base, tip) and _shows_edits(base, new, tip)


def _shows_edits(base: Page, new: Page, tip: Page) -> bool:
    before, after, today = (Counter(block.text for block in page.blocks if not block.name) for page in (base, new, tip))
    listed = {entry.name: entry for entry in tip.entries()}
    seen = [today[line] >= after[line] for line in after - before]
    seen += [today[line] <= after[line] for line in before - after]
    for edit in entry_changes(base, new):
        if edit.old and not (edit.new and edit.new.name == edit.old.name):
            seen.append(edit.old.name not in listed)
        if edit.new:
            theirs = listed.get(edit.new.name)
            seen.append(theirs is not None and _says_the_same(edit.old, edit.new, theirs, new.vocabulary))
    return bool(seen) and all(seen)


def _says_the_same(old: Entry | None, new: Entry, theirs: Entry, vocabulary: Vocabulary) -> bool:
    """In the fields that the change edited, whatever the layout."""
    support = old.support if old else {}
    hardware = [name for name in {*support, *new.support} if support.get(name) != new.support.get(name)]
    old_notes = old.notes if old else ""
    return (
        all(theirs.support.get(name) == new.support.get(name) for name in hardware)
        and new.link in (old.link if old else "", theirs.link)
        and new.device_name in (old.device_name if old else "", theirs.device_name)
        and (
            meaning(new.notes) in (meaning(old_notes), meaning(theirs.notes))
            or merge_items(old_notes, new.notes, theirs.notes, vocabulary).state == "present"
        )
    )
