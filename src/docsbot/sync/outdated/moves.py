"""Where the pages and entries that a change edits live today."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from docsbot.git.history import DefaultBranch
from docsbot.model.errors import UnreadableFileError
from docsbot.pages.entries import Layout
from docsbot.pages.pairing import pair_blocks
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import entry_changes
from docsbot.site.tree import PageLocation, VersionedTree
from docsbot.site.versions import Version, find_sets, split_version
from docsbot.sync.backport.search import PageSearch, read_page
from docsbot.sync.outdated.scope import settings_text, with_former_docs


class Relocation(Struct, frozen=True, kw_only=True):
    path: str
    """In the change."""
    new_path: str
    """In the newest version that has it."""
    versions: tuple[str, ...] = ()
    apis: tuple[str, ...] = ()
    """The entries, when they left for a page of another name."""
    new_layout: bool = False
    in_place: bool = False
    """The page kept its path, and only its layout is new."""
    other_branch: bool = False
    old_copy_remains: bool = False


def find_relocations(site: VersionedChange, default: DefaultBranch | None) -> list[Relocation]:
    """One for each page, however many of its versions the change edits."""
    if default and default.tip.id == site.change.tip.id:
        default = None
    if site.tip is site.base and not (default and default.at_opening):
        return []
    search = _Search(site, default)
    copies: defaultdict[tuple[int, str], dict[str, PageLocation]] = defaultdict(dict)
    moves: list[Relocation | None] = []
    for file in site.change.files:
        if file.status == "deleted":
            continue
        if place := site.base.place(file.path):
            copies[place.set_index, place.name][file.path] = place
        elif file.status == "modified" and site.settings.review.covers(file.path):
            with suppress(UnreadableFileError):
                moves.append(search.single_page(file.path))
    for places in copies.values():
        with suppress(UnreadableFileError):
            moves += search.versioned_page(places)
    return list(filter(None, moves))


class _Search:
    def __init__(self, site: VersionedChange, default: DefaultBranch | None) -> None:
        self._site, self._default = site, default
        # The default branch may keep the pages in a place that only its own settings name.
        theirs = settings_text(default.tip) if default else None
        self._settings = with_former_docs(site.settings, theirs, site.change.tip)
        self._on_target = PageSearch(site.base, site.tip, (site.change.base, site.change.tip))
        self._on_default: PageSearch | None = None
        if default:
            tree = VersionedTree(default.tip, self._settings, site.vocabulary)
            self._on_default = PageSearch(site.base, tree, (site.change.base, default.tip))

    def single_page(self, path: str) -> Relocation | None:
        if self._site.change.tip.kind(path):
            return None
        if new_path := self._on_target.successor(path):
            return Relocation(path=path, new_path=new_path)
        new_path = self._on_default.successor(path) if self._on_default else None
        return Relocation(path=path, new_path=new_path, other_branch=True) if new_path else None

    def versioned_page(self, places: Mapping[str, PageLocation]) -> Iterator[Relocation]:
        site = self._site
        kept = [path for path, place in places.items() if site.tip.find(place.set_index, place.version)]
        standing = [path for path in kept if site.change.tip.kind(path)]
        path = max(standing or kept or places, key=lambda path: places[path].version.order)
        place = places[path]
        is_new = not site.change.base.kind(path)
        if site.change.tip.kind(place.version.directory if is_new else path):
            yield from list(self._rewritten(path, place)) or self._set_up_on_default(path, place)
        elif kept or not self._set_remains(place):  # Otherwise the version was dropped, which the review says.
            edited = self._edited(path)
            moves = self._search(self._on_target, path, place, edited) or self._renamed(path, place)
            if self._on_default and not moves:
                found = self._search(self._on_default, path, place, edited)
                moves = [replace(move, other_branch=True) for move in found]
            # A page that was deleted from this version has not moved to the others.
            yield from (move for move in moves if move.other_branch or _shape(move.new_path) != _shape(path))

    def _set_remains(self, place: PageLocation) -> bool:
        before, today = (
            {_shape(version.directory) for version in tree.sets[place.set_index]}
            for tree in (self._site.base, self._site.tip)
        )
        return bool(before & today)

    def _edited(self, path: str) -> dict[str, Layout]:
        """The entries that were there before the change, and that it edits."""
        old, new = (read_page(tree, path) for tree in (self._site.base, self._site.head))
        edits = entry_changes(old, new) if old and new else []
        return {edit.old.name: edit.old.layout for edit in edits if edit.old and edit.new}

    def _rewritten(self, path: str, place: PageLocation) -> Iterator[Relocation]:
        """The page is where it was, but its entries may have left it or be written another way."""
        site = self._site
        old, today = (read_page(tree, path) for tree in (site.base, site.tip))
        if not (old and today) or old.text == today.text:
            return
        edited, stayed = self._edited(path), pair_blocks(old, today, edited=True).forward
        left = {old.blocks[index].name for index in old.entry_indexes if index not in stayed}
        versions = site.tip.sets[place.set_index]
        yield from _holders(self._on_target, versions, path, {api: edited[api] for api in edited if api in left})
        old_layouts, new_layouts = ({entry.layout for entry in page.entries()} for page in (old, today))
        if old_layouts and new_layouts and old_layouts.isdisjoint(new_layouts):
            yield from (replace(move, in_place=True) for move in self._search(self._on_target, path, place, {}))

    def _set_up_on_default(self, path: str, place: PageLocation) -> Iterator[Relocation]:
        """Release branches keep copies for good, so only a new home that came after the pull request is news."""
        default, search = self._default, self._on_default
        if not (default and default.at_opening and search):
            return
        if not any(find_sets(default.at_opening, self._settings.versions)):
            for move in self._search(search, path, place, self._edited(path)):
                yield replace(move, other_branch=True, old_copy_remains=True)

    def _search(
        self, search: PageSearch, path: str, place: PageLocation, edited: Mapping[str, Layout]
    ) -> list[Relocation]:
        tree = search.target
        versions = tree.sets[place.set_index] if place.set_index < len(tree.sets) else []
        is_new = not self._site.change.base.kind(path)
        copies = {
            version: new_path
            for version in versions
            if not version.frozen
            and (new_path := tree.path(version, place.name))
            and (is_new or tree.snapshot.kind(new_path))
        }
        layouts = {
            entry.name: entry.layout
            for new_path in (copies.values() if edited else ())
            if (page := read_page(tree, new_path))
            for entry in page.entries()
        }
        absent = {api: layout for api, layout in edited.items() if api not in layouts}
        moves = list(_holders(search, versions, path, absent))
        if copies and not (moves and absent == edited):
            relaid = any(layouts.get(api, layout) != layout for api, layout in edited.items())
            moves.insert(0, _move(path, copies, new_layout=relaid))
        return moves

    def _renamed(self, path: str, place: PageLocation) -> list[Relocation]:
        new_path = self._on_target.successor(path)
        new_place = self._site.tip.place(new_path) if new_path else None
        if new_place:
            return self._search(self._on_target, path, new_place, {}) if new_place.name != place.name else []
        return [Relocation(path=path, new_path=new_path)] if new_path else []


def _holders(
    search: PageSearch, versions: Sequence[Version], path: str, apis: Mapping[str, Layout]
) -> Iterator[Relocation]:
    """The other pages that list these entries."""
    copies: defaultdict[str, dict[Version, str]] = defaultdict(dict)
    layouts: defaultdict[str, dict[str, Layout]] = defaultdict(dict)
    for version in (version for version in versions if not version.frozen):
        for new_path, entries in search.entries(apis, path, version).items():
            name = new_path.removeprefix(version.directory)
            copies[name][version] = new_path
            layouts[name] |= {entry.name: entry.layout for entry in entries}
    for name, found in layouts.items():
        relaid = any(apis[api] != layout for api, layout in found.items())
        yield replace(_move(path, copies[name], new_layout=relaid), apis=tuple(found))


def _move(path: str, copies: Mapping[Version, str], *, new_layout: bool) -> Relocation:
    labels = tuple(dict.fromkeys(version.label for version in copies))
    return Relocation(path=path, new_path=list(copies.values())[-1], versions=labels, new_layout=new_layout)


def _shape(path: str) -> str:
    """Equal for paths that differ only in a version's number."""
    parts = map(split_version, path.split("/"))
    return "/".join(before + after if version.number else version.label for before, version, after in parts)
