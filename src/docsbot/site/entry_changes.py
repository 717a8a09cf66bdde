"""What a change does to the entries of each page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.blocks import entry_key
from docsbot.pages.entries import Entry
from docsbot.pages.page import Page, parse_page
from docsbot.pages.pairing import pair_blocks, same_api, unique_pairs
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.change import Copy, LogicalPage, VersionedChange
from docsbot.site.versions import Version

_MOST_EDITED_BY_HAND = 150


class EntryChange(Struct, frozen=True, gc=False):
    """An entry that was added, removed or edited. One that was renamed or moved has both sides."""

    old: Entry | None
    new: Entry | None
    moved_from: str | None = None
    """The path of the page that the entry left for this one."""


class PageChange(Struct, frozen=True):
    """A page that was added or deleted is empty on that side."""

    version: Version
    path: str
    old: Page
    new: Page
    entries: list[EntryChange]
    former_path: str | None = None
    """Where the page was and no longer is."""


@scoped_cache(4)
def changed_pages(site: VersionedChange) -> list[PageChange]:
    """The edited text pages of live versions. Adding, removing or moving a whole version edits none."""
    copies = (site.copy(subject, version) for subject in site.subjects for version in subject.touched_in)
    pages = page_changes(filter(None, copies), site.vocabulary)
    for page in pages:
        _join_adopted_names(page, site)
    return pages


def page_changes(copies: Iterable[Copy], vocabulary: Vocabulary) -> list[PageChange]:
    empty = parse_page("", vocabulary)
    by_version = defaultdict(list)
    for copy in copies:
        old, new = copy.old or empty, copy.new or empty
        former_path = (
            copy.old_path if copy.old is not None and (copy.new is None or copy.old_path != copy.path) else None
        )
        if isinstance(old, Page) and isinstance(new, Page) and (old.text != new.text or former_path):
            by_version[copy.version].append(
                PageChange(copy.version, copy.path, old, new, entry_changes(old, new), former_path)
            )
    for pages in by_version.values():
        _join_moves_between(pages)
    return [page for pages in by_version.values() for page in pages]


def is_rewrite(pages: Sequence[PageChange]) -> bool:
    """Whether the change touches more APIs than anyone edits by hand."""
    return (
        len({change.new.name for page in pages for change in page.entries if change.old and change.new})
        > _MOST_EDITED_BY_HAND
    )


def entry_changes(old: Page, new: Page) -> list[EntryChange]:
    if not old.entry_indexes and not new.entry_indexes:
        return []
    pairing = pair_blocks(old, new, edited=True)
    changes = [EntryChange(old.entry(i), None) for i in old.entry_indexes if i not in pairing.forward]
    for j in new.entry_indexes:
        i = pairing.backward.get(j)
        if i is None or (old.blocks[i] is not new.blocks[j] and old.blocks[i] != new.blocks[j]):
            changes.append(EntryChange(None if i is None else old.entry(i), new.entry(j)))
    return changes


def find_moves(left: Mapping[int, Entry], came: Mapping[int, Entry]) -> dict[int, int]:
    """Which of the entries that left their pages is which of those that came to others: by name, else by link."""
    by_name = {entry.name: n for n, entry in left.items()}
    moves = {by_name.pop(entry.name): n for n, entry in came.items() if entry.name in by_name}
    taken = set(moves.values())
    by_link = unique_pairs(left, came, lambda entry: entry.link)
    return {i: j for i, j in by_link if j not in taken and same_api(left[i].name, came[j].name)} | moves


def _join_moves_between(pages: Sequence[PageChange]) -> None:
    """An entry that left one page and came to another is one change, listed on the page that has it now."""
    left = {id(change): change.old for page in pages for change in page.entries if change.old and not change.new}
    came = {id(change): change.new for page in pages for change in page.entries if change.new and not change.old}
    paths = {id(change): page.path for page in pages for change in page.entries}
    joined: dict[int, EntryChange | None] = {}
    for i, j in find_moves(left, came).items():
        joined |= {i: None, j: EntryChange(left.pop(i), came[j], paths[i])}
    if left:
        # Dropping one of two listings of an API loses nothing, unless each table is about something else.
        holders = Counter(name for page in pages for name in {page.new.blocks[k].name for k in page.new.entry_indexes})
        for page in pages:
            for n, entry in ((id(change), left[id(change)]) for change in page.entries if id(change) in left):
                before, after = (
                    {side.table_title(k) for k in side.named.get(entry_key(entry.name), ())}
                    for side in (page.old, page.new)
                )
                if holders[entry.name] > bool(after) or before == after:
                    joined[n] = None
    for page in pages if joined else ():
        page.entries[:] = filter(None, (joined.get(id(change), change) for change in page.entries))


def _join_adopted_names(page: PageChange, site: VersionedChange) -> None:
    """An entry that takes the name which another version had for it is renamed, wherever it stands now."""
    left = {n: change.old for n, change in enumerate(page.entries) if change.old and not change.new}
    came = {n: change.new for n, change in enumerate(page.entries) if change.new and not change.old}
    alike = unique_pairs(left, came, lambda entry: entry.name.rpartition(".")[2])
    pairs = [(i, j) for i, j in alike if same_api(left[i].name, came[j].name)]
    place = site.head.place(page.path) if pairs else None
    if not place:
        return
    subject = LogicalPage(place.set_index, place.name, place.name, tuple(site.live_versions(place.set_index)))
    copies = (site.copy(subject, version) for version in subject.touched_in if version != page.version)
    others = [copy.old.named for copy in copies if copy and isinstance(copy.old, Page)]
    renamed = {
        j: i
        for i, j in pairs
        if any(entry_key(came[j].name) in named and entry_key(left[i].name) not in named for named in others)
    }
    gone = set(renamed.values())
    page.entries[:] = [
        EntryChange(left[renamed[n]], change.new) if n in renamed else change
        for n, change in enumerate(page.entries)
        if n not in gone
    ]


def lost_support(old: Entry, new: Entry) -> list[str]:
    """The hardware, else the dtypes. Dropping the whole dtype list lifts a restriction, and loses nothing."""
    hardware = [name for name, answer in old.support.items() if answer and not new.support.get(name)]
    dtypes = [dtype for dtype in old.dtypes if dtype not in new.dtypes and (new.dtypes or dtype in new.denied_dtypes)]
    return hardware or (dtypes if new.is_supported else [])
