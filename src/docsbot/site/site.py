"""A tree as the site that it becomes: which generator has each page, and where each reference leads."""

import re
from collections.abc import Iterator
from functools import cache, partial
from posixpath import basename, dirname, normpath
from urllib.parse import unquote

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import join, matches
from docsbot.model.settings import Settings
from docsbot.model.settings.site import GeneratorName, SiteSettings
from docsbot.model.tree import Tree
from docsbot.pages.hypertext import Hypertext, Reference
from docsbot.site.generators import configurations, open_generator
from docsbot.site.generators.base import MARKDOWN_SUFFIXES, Destination, Generator, below
from docsbot.site.hosts import redirects

LINKING_SUFFIXES = (*MARKDOWN_SUFFIXES, ".rst")
"""The pages whose references are read."""

_MENU_NAME = r"(?:SUMMARY|TOC|_sidebar|_?menu(?:[-_].*)?)\.md"
_COMPUTED = r"[{}\x02\ud800-\udfff]|<%|^\$"


class Anchors(Struct, frozen=True):
    names: tuple[str, ...]
    """In the order of the page."""
    accepted: frozenset[str]
    """The same, in lower case where the case of a link does not matter."""
    macros: frozenset[str]
    """What may add more of them when the site is built."""


class Site:
    def __init__(self, tree: Tree, settings: SiteSettings, menu_globs: tuple[str, ...] = ()) -> None:
        self.tree = tree
        self._settings, self._menu_globs = settings, menu_globs
        self._configured: dict[str, list[Generator]] = {}
        self._generators: dict[str, Generator] = {}
        self._pages: dict[str, Hypertext] = {}
        self._anchors: dict[str, Anchors] = {}
        self._redirects = cache(partial(redirects, tree))
        self._menu_pages, self._menus_set_for = cache(self._find_menu_pages), cache(self._find_menus_set_for)
        self._listed, self._around = cache(self._find_listed), cache(self._find_around)

    def generator(self, path: str) -> Generator:
        if path not in self._generators:
            around = self.generators_around(path)
            if not (found := next((generator for generator in around if generator.builds(path)), None)):
                found = open_generator("markdown", self.tree, "", None)
                found.is_near_a_site = bool(around)
            self._generators[path] = found
        return self._generators[path]

    def generators_around(self, path: str) -> list[Generator]:
        """The nearest first."""
        return self._around(dirname(path))

    def route(self, path: str) -> str | None:
        return self.generator(path).route(path)

    def same_page(self, path: str) -> str | None:
        """The file that the generator takes for the page at `path`, under whatever name it is there."""
        if self.tree.kind(path) or not path.endswith(LINKING_SUFFIXES):
            return path if self.tree.kind(path) else None
        identity = self.generator(path).identity
        wanted, top = identity(path), next(filter(self.tree.kind, _ancestors(dirname(path))), "")
        ways = [top]
        while ways:
            for name, kind in self.tree.children(way := ways.pop()).items():
                found = join(way, name)
                if kind == "file" and identity(found) == wanted:
                    return found
                if (
                    kind == "directory"
                    and below(identity(f"{found}/index.md").removesuffix("/index"), wanted) is not None
                ):
                    ways.append(found)
        return None

    def hypertext(self, path: str) -> Hypertext:
        """Empty for a file that is missing, or is neither a page nor a menu."""
        if path not in self._pages:
            try:
                self._pages[path] = self._read(path)
            except UnreadableFileError as error:
                # That is the fault of the page, which may have any anchor, and not of the links to it.
                self._pages[path] = Hypertext(macros=frozenset([error.reason]))
        return self._pages[path]

    def anchors(self, path: str) -> Anchors:
        """Those of the page, and of the pages that it includes."""
        if path not in self._anchors:
            generator, parts = self.generator(path), [path]
            for part in parts:
                parts += (included for included in self.included(part) if included not in parts)
            names: dict[str, None] = {}
            for part in parts:
                page = self.hypertext(part)
                names |= dict.fromkeys([*generator.anchors(page), *generator.other_spellings(part, page)])
            accepted = frozenset(map(str.lower, names) if generator.ignores_anchor_case else names)
            macros = frozenset(macro for part in parts for macro in self.hypertext(part).macros)
            self._anchors[path] = Anchors(tuple(names), accepted, macros)
        return self._anchors[path]

    def included(self, path: str) -> list[str]:
        parts = (self.leads_to(found, path) for found in self.hypertext(path).references if found.kind == "include")
        return [part for part in parts if part and part.endswith(LINKING_SUFFIXES)]

    def follow(self, reference: Reference, page: str) -> Destination | None:
        """The file that a reference on `page` leads to. None if it leaves the site, or only the build could tell."""
        if re.search(_COMPUTED, reference.address):
            return None
        address, generator = split_address(reference)[0], self.generator(page)
        if re.match(r"[A-Za-z][\w+.-]*+:|//", address):
            return self._published(address, page)
        if not address:
            return None if generator.is_partial(page) else Destination(page, "found")
        return self._excusing(generator.follow(reference.kind, unquote(address), page), generator)

    def leads_to(self, reference: Reference, page: str) -> str | None:
        """The file, if it is there."""
        found = self.follow(reference, page)
        return found.path if found and found.state == "found" else None

    def lacks_anchor(self, reference: Reference, page: str, destination: str) -> bool:
        anchor = unquote(split_address(reference)[1].removeprefix("#")).partition(":~:")[0]
        if anchor in ("", "top") or not destination.endswith(LINKING_SUFFIXES) or re.match(r"L\d|fn[-:r]|/", anchor):
            return False
        generator = self.generator(destination)
        spelling = anchor.lower().removeprefix("user-content-") if generator.ignores_anchor_case else anchor
        return spelling not in self.anchors(destination).accepted and not generator.has_anchor_elsewhere(anchor, page)

    def menus(self, path: str) -> list[str]:
        """The menus that could list the page."""
        pages = (menu for directory in _ancestors(path) for menu in self._menu_pages(directory))
        return [menu for menu in dict.fromkeys([*self.generator(path).menus(path), *pages]) if menu != path]

    def menus_lacking(self, directory: str, path: str) -> list[str]:
        """Those of a version directory's `versions.menus` that link to other pages, but not to this one."""
        menus = (menu for menu in self._menus_set_for(directory) if menu != path)
        return [menu for menu in menus if (listed := self._listed(menu)) and path not in listed]

    def is_menu_page(self, path: str) -> bool:
        name = basename(path)
        return bool(re.fullmatch(_MENU_NAME, name)) or matches(name, map(basename, self._menu_globs))

    def url(self, generator: Generator) -> str:
        return (self._settings.url or generator.url).rstrip("/")

    def _find_menu_pages(self, directory: str) -> list[str]:
        named = (join(directory, name) for name in self.tree.children(directory) if re.fullmatch(_MENU_NAME, name))
        return [*named, *self._menus_set_for(directory)]

    def _find_menus_set_for(self, directory: str) -> list[str]:
        return [menu for glob in self._menu_globs for menu in self.tree.glob(normpath(join(directory, glob)))]

    def _find_listed(self, menu: str) -> set[str]:
        found = (self.follow(reference, menu) for reference in self.hypertext(menu).references)
        return {destination.path for destination in found if destination} - {menu}

    def _read(self, path: str) -> Hypertext:
        generator = self.generator(path)
        if path.endswith(LINKING_SUFFIXES):
            return generator.read(path, self.tree.text(path) or "")
        menu = syntax.read(self.tree.text(path) or "") if (syntax := generator.menu_syntax(path)) else None
        return Hypertext(tuple(menu.references) if menu else ())

    def _find_around(self, directory: str) -> list[Generator]:
        """A site's own files often lie in `website`, beside its docs."""
        places = [place for top in _ancestors(join(directory, "_")) for place in (top, join(top, "website"))]
        return [found for place in (*places, self._settings.root.strip("/")) for found in self._configured_in(place)]

    def _configured_in(self, directory: str) -> list[Generator]:
        if directory not in self._configured:
            chosen = self._settings.generator
            found: list[tuple[GeneratorName, str | None]] = [
                (name, path) for name, path in configurations(self.tree, directory) if chosen in (None, name)
            ]
            if chosen and not found and self._runs_unconfigured(directory):
                found = [(chosen, None)]
            self._configured[directory] = [open_generator(name, self.tree, directory, path) for name, path in found]
        return self._configured[directory]

    def _runs_unconfigured(self, directory: str) -> bool:
        """Whether the generator that the settings name is taken to run here, though it has no file here."""
        if self.tree.kind(join(directory, "versioned_docs")):
            return True
        return directory == self._settings.root.strip("/") and not self._configured_in(join(directory, "website"))

    def _published(self, address: str, page: str) -> Destination | None:
        for generator in self.generators_around(page):
            if (url := self.url(generator)) and (route := below(_host_and_path(url), _host_and_path(address))):
                return self._excusing(generator.at(unquote(route)), generator)
        return None

    def _excusing(self, found: Destination | None, generator: Generator) -> Destination | None:
        """Nothing is missing where the build makes a file, or the host has a redirect."""
        if not found or found.state == "found":
            return found
        sources = self._redirects(generator.root) if found.route is not None else ()
        if any(re.fullmatch(source, (found.route or "").strip("/")) for source in sources):
            return None
        return None if matches(found.path, self._settings.generated) else found


def open_site(tree: Tree, settings: Settings) -> Site:
    """The same one for the same tree throughout a run, so that nothing is read twice."""
    return _open_site(tree, settings.site, settings.versions.menus)


_open_site = scoped_cache(8)(Site)


def split_address(reference: Reference) -> tuple[str, str]:
    """The address without its query, and its fragment with the `#`."""
    if reference.kind in ("entry", "label") or (reference.kind == "include" and "?" not in reference.address):
        return reference.address, ""
    path, mark, fragment = reference.address.partition("#")
    return path.partition("?")[0], mark + fragment


def _ancestors(path: str) -> Iterator[str]:
    while path:
        yield (path := dirname(path))


def _host_and_path(url: str) -> str:
    return re.sub(r"^(?:https?:)?//(?:www\.)?", "", url)
