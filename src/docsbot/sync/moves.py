"""Entries that a change moves from one page to another, which only make sense with both pages in view."""

from msgspec import Struct

from docsbot.pages.blocks import Block, entry_key
from docsbot.pages.edits import first_difference
from docsbot.pages.page import Page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.change import Content, LogicalPage, VersionedChange
from docsbot.site.entry_changes import changed_pages
from docsbot.site.versions import Version


class EntryMove(Struct, frozen=True):
    api: str
    was: Block
    """The entry as the source had it, perhaps under another name."""
    made_in: Version
    origin: LogicalPage
    destination: LogicalPage

    def find(self, content: Content | None) -> Block | None:
        return _find_entry(content, self.api) or _find_entry(content, self.was.name)

    def is_safe(self, before: list[Content | None], after: list[Content | None], vocabulary: Vocabulary) -> bool:
        """Whether a target's two pages list the entry as often as they did, saying the same unless it was edited."""
        old, new = (list(filter(None, map(self.find, side))) for side in (before, after))
        if not old or len(new) != 1:
            return len(old) == len(new)
        return any(not first_difference(old[-1], block, vocabulary) for block in (new[0], self.was))


def entry_moves(site: VersionedChange) -> list[EntryMove]:
    copies = ((subject, site.copy(subject, version)) for subject in site.subjects for version in subject.touched_in)
    pages = {copy.path: (subject, copy.old) for subject, copy in copies if copy}
    return [
        EntryMove(change.new.name, was, page.version, pages[change.moved_from][0], pages[page.path][0])
        for page in changed_pages(site)
        for change in page.entries
        if change.old and change.new and change.moved_from and change.moved_from != page.path
        if (was := _find_entry(pages[change.moved_from][1], change.old.name))
    ]


def _find_entry(content: Content | None, api: str) -> Block | None:
    indexes = content.named.get(entry_key(api)) if isinstance(content, Page) else None
    return content.blocks[indexes[0]] if indexes and isinstance(content, Page) else None
