"""Giving the target's menus the edit that goes with an added, renamed or deleted page."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from docsbot.model.messages import Message, Text
from docsbot.model.settings import Settings
from docsbot.model.tree import PatchedTree
from docsbot.pages.endings import rewritten
from docsbot.pages.hypertext import with_addresses
from docsbot.site.generators.base import below
from docsbot.site.menus.items import MenuItem, MenuSyntax, NewItem
from docsbot.site.menus.outlines import MARKDOWN_LIST
from docsbot.site.site import LINKING_SUFFIXES, Site, open_site
from docsbot.site.spelling import respelled
from docsbot.sync.references_transfer import Location, Transfer, counterpart, mapped

Trail = tuple[MenuItem, ...]
"""An item, after the groups around it."""

_NO_PLACE = Message(
    "{menu} has none of its neighbours, so there is no telling where to list it.",
    "{menu} 中没有它的任何相邻条目，无法确定应列在何处。",
)


class _Menu:
    """A menu's text, read again after each edit."""

    def __init__(self, site: Site, path: str, syntax: MenuSyntax, text: str) -> None:
        self.site, self.path, self.syntax = site, path, syntax
        self._pages: dict[str, str | None] = {}
        self._take(text, syntax.read(text))

    def write(self, text: str | None) -> bool:
        """Take the edit if the result can still be read."""
        if text is None or text == self.text or not (root := self.syntax.read(text)):
            return False
        self._take(text, root)
        return True

    def page(self, item: MenuItem) -> str | None:
        if item.reference and item.reference.address not in self._pages:
            self._pages[item.reference.address] = self.site.leads_to(item.reference, self.path)
        return self._pages[item.reference.address] if item.reference else None

    def pages(self, item: MenuItem) -> set[str]:
        return set(filter(None, (self.page(trail[-1]) for trail in item.walk())))

    def listing(self, page: str | None) -> list[Trail]:
        return self._by_page.get(page, []) if page else []

    def _take(self, text: str, root: MenuItem | None) -> None:
        self.text, self.trails = text, list(root.walk()) if root else []
        self._by_page: defaultdict[str | None, list[Trail]] = defaultdict(list)
        for trail in self.trails:
            self._by_page[self.page(trail[-1])].append(trail)
        self.dangling = [trail for trail in self._by_page[None] if trail[-1].reference]


def carry_menus(
    transfers: Sequence[Transfer], files: Mapping[str, bytes | None], settings: Settings
) -> tuple[dict[str, bytes], dict[str, Text]]:
    """The menus that have to change along with `files`, and by target path why a page cannot be listed."""
    tree = transfers[0].target_before.tree
    editor = _Editor(open_site(tree, settings), open_site(PatchedTree(tree, files), settings), settings)
    pages = [transfer for transfer in transfers if transfer.target_path.endswith(LINKING_SUFFIXES)]
    renamed = [transfer for transfer in pages if transfer.target_before.exists and editor.is_renamed(transfer)]
    kept = [transfer for transfer in renamed if editor.after.tree.kind(transfer.target_path)]
    regrouped = [transfer for transfer in kept if editor.is_regrouped(transfer)]
    for transfer in regrouped:
        editor.drop(transfer)
    for transfer in kept:
        editor.follow(transfer)
    added = [each for each in pages if not each.target_before.exists and editor.after.tree.kind(each.target_path)]
    declined = {each.target_path: _NO_PLACE(menu=menu) for each in (*regrouped, *added) if (menu := editor.add(each))}
    # A page that goes may still have served as a neighbour.
    for transfer in renamed:
        editor.drop(transfer)
    return editor.files(), declined


class _Editor:
    def __init__(self, before: Site, after: Site, settings: Settings) -> None:
        self._before, self.after, self._settings = before, after, settings
        self._menus: dict[tuple[Site, str], _Menu] = {}
        self._targets: dict[str, _Menu] = {}

    def is_renamed(self, transfer: Transfer) -> bool:
        """Whether the page is gone, or goes by another file name or id."""
        old, new = transfer.target_before.path, transfer.target_path
        if old != new or not self.after.tree.kind(new):
            return True
        is_named_within = any("id:" in site.tree.text_or_empty(old) for site in (self._before, self.after))
        return is_named_within and self._before.generator(old).names(old) != self.after.generator(new).names(new)

    def is_regrouped(self, transfer: Transfer) -> bool:
        """Whether the source lists the page in another group than it did."""
        sides = (transfer.source_before, transfer.source_after)
        before, after = ({_labels(trail) for _, trail in self._listings(side)} for side in sides)
        return bool(after) and before.isdisjoint(after)

    def follow(self, transfer: Transfer) -> None:
        """Give a renamed page's entries its new name."""
        for menu in self._target_menus(transfer):
            references = filter(None, (trail[-1].reference for trail in self._stale(menu, transfer)))
            addresses = ((found, respelled(self.after, menu.path, found, transfer.target_path)) for found in references)
            menu.write(with_addresses(menu.text, [(found, address) for found, address in addresses if address]))

    def drop(self, transfer: Transfer) -> None:
        """Take out the entries that the page leaves behind, and each group that would be left empty."""
        for menu in self._target_menus(transfer):
            while trail := next((trail for trail in self._stale(menu, transfer) if not trail[-1].children), None):
                emptied = trail
                while len(emptied) > 2 and len(emptied[-2].children) == 1 and not emptied[-2].reference:
                    emptied = emptied[:-1]
                if not any(menu.write(menu.syntax.remove(menu.text, each[-1])) for each in (emptied, trail)):
                    break

    def add(self, transfer: Transfer) -> str | None:
        """List the page where the source does. Returns the menu that has no place for it, if there is one."""
        source, target = transfer.source_after, transfer.target_after

        @cache
        def twin(path: str) -> str | None:
            return target.path if path == source.path else counterpart(path, source, target, self.after)

        for origin, trail in self._listings(source):
            # A generator has one menu of its own for a page, whatever its name. Pages that are menus go by their names.
            is_page, namesake = (
                origin.path.endswith(LINKING_SUFFIXES),
                mapped(origin.path, source, target) or origin.path,
            )
            for menu in self._target_menus(transfer):
                if menu.path != namesake and (is_page or menu.path.endswith(LINKING_SUFFIXES)):
                    continue
                if menu.trails and not _shows(menu, target.path) and not _Placement(origin, menu, twin).insert(trail):
                    return menu.path
        return None

    def files(self) -> dict[str, bytes]:
        tree = self.after.tree
        edited = [menu for menu in self._targets.values() if menu.text != tree.text_or_empty(menu.path)]
        return {menu.path: rewritten(tree.read(menu.path) or b"", menu.text) for menu in edited}

    def _stale(self, menu: _Menu, transfer: Transfer) -> Iterator[Trail]:
        """The entries that led to the page before the patch, and lead nowhere now."""
        for trail in menu.dangling:
            entry = trail[-1].reference
            if entry and self._before.leads_to(entry, menu.path) == transfer.target_before.path:
                yield trail

    def _listings(self, page: Location) -> list[tuple[_Menu, Trail]]:
        menus = self._open(open_site(page.tree, self._settings), page)
        return [(menu, trail) for menu in menus for trail in menu.listing(page.path)]

    def _target_menus(self, transfer: Transfer) -> list[_Menu]:
        menus = [
            menu for page in (transfer.target_before, transfer.target_after) for menu in self._open(self.after, page)
        ]
        self._targets.update((menu.path, menu) for menu in menus)
        return list(dict.fromkeys(menus))

    def _open(self, site: Site, page: Location) -> Iterator[_Menu]:
        for path in site.menus(page.path):
            # A menu that is one of the version's pages is merged like any other.
            is_merged = page.version and path.endswith(LINKING_SUFFIXES) and below(page.version.directory, path)
            syntax = MARKDOWN_LIST if site.is_menu_page(path) else site.generator(path).menu_syntax(path)
            if syntax and not is_merged:
                if (site, path) not in self._menus:
                    self._menus[site, path] = _Menu(site, path, syntax, site.tree.text_or_empty(path))
                yield self._menus[site, path]


class _Placement:
    """Finds the place in one menu for an item of another. `twin` gives the target's page for each of the source's."""

    def __init__(self, source: _Menu, target: _Menu, twin: Callable[[str], str | None]) -> None:
        self._source, self._target, self._twin = source, target, twin

    def insert(self, trail: Trail) -> bool:
        """Beside its nearest sibling that the target has. If there is none, its group is inserted in the same way."""
        while len(trail) > 1 and (item := self._new_item(trail[-1])):
            for beside, is_after in self._places(trail):
                if self._target.write(self._target.syntax.insert(self._target.text, item, beside, is_after=is_after)):
                    return True
            if self._matches(trail := trail[:-1]):
                break
        return False

    def _places(self, trail: Trail) -> Iterator[tuple[MenuItem, bool]]:
        *groups, item = trail
        siblings = groups[-1].children
        index = siblings.index(item)
        nearest_first = [
            *((each, True) for each in siblings[:index][::-1]),
            *((each, False) for each in siblings[index + 1 :]),
        ]
        # A neighbour that the target keeps in another group says less than one that is in the same.
        for is_same_group in (True, False):
            for sibling, is_after in nearest_first:
                matches = self._matches((*groups, sibling))
                yield from ((m[-1], is_after) for m in matches if (m[-2].label == groups[-1].label) == is_same_group)
        yield from ((group[-1].children[-1], True) for group in self._matches(tuple(groups)) if group[-1].children)

    def _matches(self, trail: Trail) -> list[Trail]:
        """The target's items for one of the source's, the likeliest first."""
        item, target = trail[-1], self._target
        if (page := self._source.page(item)) and (listed := target.listing(self._twin(page))):
            return listed
        if not item.label or len(trail) == 1:
            return []
        twins = set(map(self._twin, self._source.pages(item)))
        alike = [other for other in target.trails if other[-1].label == item.label and other[-1].children]
        # In a menu that all versions share, the source's own group has that label too.
        shared = self._source.pages(item) - twins
        alike = [other for other in alike if target.pages(other[-1]).isdisjoint(shared)]
        return [other for other in alike if target.pages(other[-1]) & twins] or [
            other for other in alike if _labels(other) == _labels(trail) and self._source.path != target.path
        ]

    def _new_item(self, item: MenuItem) -> NewItem | None:
        """The item, less the pages that the target lacks or lists already. None if that leaves nothing."""
        children = tuple(filter(None, map(self._new_item, item.children)))
        page = self._source.page(item)
        twin, address = page and self._twin(page), None
        if twin and item.reference and not self._target.listing(twin):
            like = item.reference
            if like.kind == "entry" and not self._target.path.endswith(LINKING_SUFFIXES):
                entries = (trail[-1] for trail in self._target.trails)
                like = next(
                    (entry.reference for entry in entries if entry.reference and self._target.page(entry)), like
                )
            address = respelled(self._target.site, self._target.path, like, twin)
        if not address and (not children or (item.reference and not item.properties)):
            return None
        return NewItem(item, self._source.text, address, children)


def _labels(trail: Trail) -> tuple[str, ...]:
    return tuple(group.label for group in trail[1:-1])


def _shows(menu: _Menu, page: str) -> bool:
    """Whether the menu lists the page, by name or through a directory whose pages it lists by itself."""
    directories = (str(trail[-1].properties["dirName"]) for trail in menu.trails if "dirName" in trail[-1].properties)
    return bool(menu.listing(page)) or any(name == "." or f"/{name}/" in page for name in directories)
