"""Where the pages and entries that a change edits live today."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from docsbot.git.history import DefaultBranch
from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import is_text
from docsbot.pages.entries import Layout
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import entry_changes
from docsbot.site.tree import PageLocation, VersionedTree
from docsbot.site.versions import Version, find_sets
from docsbot.sync.outdated.renames import RenameIndex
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
        self._on_target = RenameIndex(site.change.base, site.change.tip)
        self._on_default = RenameIndex(site.change.base, default.tip) if default else None
        # The default branch may keep the pages in a place that only its own settings name.
        theirs = settings_text(default.tip) if default else None
        self._settings = with_former_docs(site.settings, theirs, site.change.tip)
        self._tree = VersionedTree(default.tip, self._settings, site.vocabulary) if default else None

    def single_page(self, path: str) -> Relocation | None:
        if self._site.change.tip.kind(path):
            return None
        if new_path := self._on_target.successor(path):
            return Relocation(path=path, new_path=new_path)
        if self._default and self._on_default:
            new_path = path if self._default.tip.kind(path) else self._on_default.successor(path)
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
            edited = self._edited(path, place)
            moves = self._search(site.tip, path, place, edited) or self._renamed(path, place)
            if self._tree and not moves:
                moves = [replace(move, other_branch=True) for move in self._search(self._tree, path, place, edited)]
            # A page that was deleted from this version has not moved to the others.
            yield from (move for move in moves if move.other_branch or _shape(move.new_path) != _shape(path))

    def _set_remains(self, place: PageLocation) -> bool:
        before, today = (
            {_shape(version.directory) for version in tree.sets[place.set_index]}
            for tree in (self._site.base, self._site.tip)
        )
        return bool(before & today)

    def _edited(self, path: str, place: PageLocation) -> dict[str, Layout]:
        """The entries that were there before the change, and that it edits."""
        old, new = (_page(tree, place.version, path) for tree in (self._site.base, self._site.head))
        edits = entry_changes(old, new) if old and new else []
        return {edit.old.name: edit.old.layout for edit in edits if edit.old and edit.new}

    def _rewritten(self, path: str, place: PageLocation) -> Iterator[Relocation]:
        """The page is where it was, but its entries may have left it or be written another way."""
        site = self._site
        old, today = (_page(tree, place.version, path) for tree in (site.base, site.tip))
        if not (old and today) or old.text == today.text:
            return
        edited, stayed = self._edited(path, place), pair_blocks(old, today, edited=True).forward
        left = {old.blocks[index].name for index in old.entry_indexes if index not in stayed}
        versions = site.tip.sets[place.set_index]
        yield from _holders(site.tip, versions, path, {api: edited[api] for api in edited if api in left}, place.name)
        old_layouts, new_layouts = ({entry.layout for entry in page.entries()} for page in (old, today))
        if old_layouts and new_layouts and old_layouts.isdisjoint(new_layouts):
            yield from (replace(move, in_place=True) for move in self._search(site.tip, path, place, {}))

    def _set_up_on_default(self, path: str, place: PageLocation) -> Iterator[Relocation]:
        """Release branches keep copies for good, so only a new home that came after the pull request is news."""
        default, tree = self._default, self._tree
        if not (default and default.at_opening and tree):
            return
        if not any(find_sets(default.at_opening, self._settings.versions)):
            for move in self._search(tree, path, place, self._edited(path, place)):
                yield replace(move, other_branch=True, old_copy_remains=True)

    def _search(
        self, tree: VersionedTree, path: str, place: PageLocation, edited: Mapping[str, Layout]
    ) -> list[Relocation]:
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
            for version, new_path in (copies.items() if edited else ())
            if (page := _page(tree, version, new_path))
            for entry in page.entries()
        }
        absent = {api: layout for api, layout in edited.items() if api not in layouts}
        moves = list(_holders(tree, versions, path, absent, place.name))
        if copies and not (moves and absent == edited):
            relaid = any(layouts.get(api, layout) != layout for api, layout in edited.items())
            moves.insert(0, _move(path, copies, new_layout=relaid))
        return moves

    def _renamed(self, path: str, place: PageLocation) -> list[Relocation]:
        new_path = self._on_target.successor(path)
        new_place = self._site.tip.place(new_path) if new_path else None
        if new_place:  # Git may have paired the page with its twin in another version.
            return self._search(self._site.tip, path, new_place, {}) if new_place.name != place.name else []
        return [Relocation(path=path, new_path=new_path)] if new_path else []


def _holders(
    tree: VersionedTree, versions: Sequence[Version], path: str, apis: Mapping[str, Layout], own_name: str
) -> Iterator[Relocation]:
    """The other pages that list these entries."""
    copies: defaultdict[str, dict[Version, str]] = defaultdict(dict)
    layouts: defaultdict[str, dict[str, Layout]] = defaultdict(dict)
    for version in (version for version in versions if apis and not version.frozen):
        for name, new_path in tree.pages(version):
            page = tree.page(version, new_path) if name != own_name else None
            if page and (held := [index for index in page.entry_indexes if page.blocks[index].name in apis]):
                copies[name][version] = new_path
                layouts[name] |= {page.blocks[index].name: page.entry(index).layout for index in held}
    for name, found in layouts.items():
        relaid = any(apis[api] != layout for api, layout in found.items())
        yield replace(_move(path, copies[name], new_layout=relaid), apis=tuple(found))


def _move(path: str, copies: Mapping[Version, str], *, new_layout: bool) -> Relocation:
    labels = tuple(dict.fromkeys(version.label for version in copies))
    return Relocation(path=path, new_path=list(copies.values())[-1], versions=labels, new_layout=new_layout)


def _page(tree: VersionedTree, version: Version, path: str) -> Page | None:
    return tree.page(version, path) if is_text(path) else None


def _shape(path: str) -> str:
    """Equal for paths that differ only in a version's number."""
    return re.sub(r"\d[\d._x-]*", "", path)
