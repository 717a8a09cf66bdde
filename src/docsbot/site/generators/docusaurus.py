"""Docusaurus: ids and routes come from file names and front matter, and a link names either a file or a route."""

import re
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import product
from posixpath import dirname, splitext
from typing import Any

from docsbot.model.paths import IMAGE_SUFFIXES, join
from docsbot.model.tree import Tree
from docsbot.pages.data import front_matter, string
from docsbot.pages.dialects import read_mdx
from docsbot.pages.hypertext import Hypertext, ReferenceKind
from docsbot.pages.slugs import github_slug, heading_anchors
from docsbot.site.generators.base import (
    Destination,
    Generator,
    bare_route,
    below,
    resolved,
    resolved_route,
    without_suffix,
)
from docsbot.site.generators.docusaurus_config import SCRIPT_SUFFIXES, DocsVersion, read_config
from docsbot.site.menus.items import MenuSyntax
from docsbot.site.menus.sidebars import VERSION_PREFIX, SidebarSyntax

_PAGES = (".md", ".mdx")
_NUMBER_PREFIX = r"(?<![^/])(?!\d++[-_.]\d)\d++\s*+[-_.]++\s*+(?=[^-_.\s/])"


class Docusaurus(Generator):
    is_stopped_by_dead_entries = True

    def __init__(self, tree: Tree, root: str, configuration: str | None) -> None:
        super().__init__(tree, root, configuration)
        self._config = read_config(tree, root, configuration)
        self._by_directory = {version.directories[0]: version for version in self._config.versions}
        self._front_matter: dict[str, dict[str, Any]] = {}
        self._ids: dict[str, dict[str, str]] = {}

    @property
    def url(self) -> str:
        return self._config.url

    @property
    def layout(self) -> Hashable:
        return self._config

    def builds(self, path: str) -> bool:
        return bool(self._place(path) or self.menu_syntax(path))

    def read(self, path: str, text: str) -> Hypertext:
        return read_mdx(text)

    def anchors(self, page: Hypertext) -> list[str]:
        """A heading of the first level takes its turn in the numbering, but gets no id."""
        named = zip(page.headings, heading_anchors(page.headings, github_slug), strict=True)
        return [*(anchor for (level, _), anchor in named if level > 1), *page.ids]

    def other_spellings(self, path: str, page: Hypertext) -> list[str]:
        """A link to the page's title finds no id, but lands at the title all the same."""
        return heading_anchors([heading for heading in page.headings[:1] if heading[0] == 1], github_slug)

    def identity(self, path: str) -> str:
        place = self._place(path)
        if not place or not path.endswith(_PAGES):
            return path
        return join(place[0].directories[0], self._slug(*place, {}).strip("/")).rstrip("/")

    def is_partial(self, path: str) -> bool:
        place = self._place(path)
        return bool(place) and "/_" in f"/{place and place[1]}"

    def original(self, path: str) -> str | None:
        place = self._place(path)
        return join(place[0].directories[-1], place[1]) if place and place[0].locale else None

    def route(self, path: str) -> str | None:
        place = self._place(path)
        return (
            self._route(*place, self._matter(path))
            if place and place[0].is_route_known and self._is_page(path)
            else None
        )

    def names(self, path: str) -> list[str]:
        place = self._place(path)
        return [self._id(*place, self._matter(path))] if place and self._is_page(path) else []

    def menus(self, path: str) -> list[str]:
        place = self._place(path)
        return [place[0].sidebar] if place and place[0].sidebar and not place[0].locale else []

    def menu_syntax(self, path: str) -> MenuSyntax | None:
        return SidebarSyntax(path.endswith(".json")) if path in self._by_sidebar else None

    def follow(self, kind: ReferenceKind, address: str, page: str) -> Destination | None:
        if kind == "entry":
            return self._with_id(self._by_sidebar[page], re.sub(VERSION_PREFIX, "", address))
        if not (place := self._place(page)):
            return None
        is_own = address.startswith("@site/")
        if kind == "include":
            path = resolved(self.root, address[6:]) if is_own else resolved(dirname(page), address)
            endings = ("", *SCRIPT_SUFFIXES, *(f"/index{suffix}" for suffix in SCRIPT_SUFFIXES))
            is_file = (is_own or address.startswith(".")) and "node_modules" not in address
            return self.file(*(path + ending for ending in endings)) if is_file else None
        if is_own:
            return self.file(resolved(self.root, address[6:]))
        if kind == "link" and address.endswith(_PAGES):
            return self._linked_file(address, page, *place)
        if kind == "image" and address.startswith("/"):
            return self._static(address)
        if kind == "image":
            return self.file(resolved(dirname(page), address))
        if kind == "link" and splitext(address)[1] and not address.startswith("/"):
            asset = self.file(resolved(dirname(page), address))
            if not asset or asset.state == "found" or address.lower().endswith(IMAGE_SUFFIXES):
                return asset
        return self._linked_route(address, page, *place)

    def at(self, route: str) -> Destination | None:
        found = self._served(route)
        if not found or found.state != "missing" or not (place := self._place(found.path)) or not place[0].is_latest:
            return found
        # The build does not check a full address, and one for a page that is yet to be released will come true.
        coming = (each for each in self._config.versions if each.is_current and each.locale == place[0].locale)
        is_coming = any(self._page_at(each, join(each.route, place[1])) for each in coming)
        return Destination(found.path, "unsure", route) if is_coming else found

    def _served(self, route: str) -> Destination | None:
        route = bare_route(route)
        fitting = [version for version in self._config.versions if below(version.route, route) is not None]
        fitting.sort(key=lambda version: -len(version.route))
        for version in fitting:
            if version.is_route_known and (page := self._page_at(version, route)):
                return Destination(page, "found")
        static = self._static(below(fitting[0].locale if fitting else "", route) or route)
        if not static or static.state == "found" or route.lower().endswith(IMAGE_SUFFIXES):
            return static
        if route in self._config.redirects or not all(version.is_route_known for version in fitting):
            return None
        # Other plugins serve whatever is outside the docs, and a site that is only docs has them in between.
        is_docs = bool(fitting) and fitting[0].route != fitting[0].locale
        return self._absent(fitting[0], route) if is_docs else Destination(route, "unsure", route)

    @cached_property
    def _by_sidebar(self) -> dict[str, DocsVersion]:
        return {version.sidebar: version for version in self._config.versions if version.sidebar and not version.locale}

    def _place(self, path: str) -> tuple[DocsVersion, str] | None:
        directory = path
        while directory:
            if version := self._by_directory.get(directory := dirname(directory)):
                return version, below(directory, path) or ""
        return None

    def _is_page(self, path: str) -> bool:
        return path.endswith(_PAGES) and not self.is_partial(path)

    def _matter(self, path: str) -> dict[str, Any]:
        if path not in self._front_matter:
            self._front_matter[path] = front_matter(self.tree.text_or_empty(path))
        return self._front_matter[path]

    def _id(self, version: DocsVersion, inside: str, matter: dict[str, Any]) -> str:
        name = without_suffix(inside)
        if version.drops_number_prefixes and matter.get("parse_number_prefixes") != "false":
            name = re.sub(_NUMBER_PREFIX, "", name)
        return join(dirname(name), own) if (own := string(matter.get("id"))) else name

    def _slug(self, version: DocsVersion, inside: str, matter: dict[str, Any]) -> str:
        name = self._id(version, inside, matter)
        if slug := string(matter.get("slug")):
            return resolved_route(name, slug) + "/" * slug.endswith("/")
        *folders, stem = without_suffix(inside).lower().split("/")
        return f"{dirname(name)}/" if stem in ("index", "readme", *folders[-1:]) else name

    def _route(self, version: DocsVersion, inside: str, matter: dict[str, Any]) -> str:
        route = join(version.route, self._slug(version, inside, matter).lstrip("/"))
        if self._config.trailing_slash is None or not route:
            return route
        return route.rstrip("/") + "/" * self._config.trailing_slash

    def _pages(self, version: DocsVersion) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Each page's file, its path within the version and its front matter, a translation after its original."""
        for directory in reversed(version.directories):
            renamed = self.pages_setting(("id", "slug", "parse_number_prefixes"), directory)
            for path in filter(self._is_page, self.tree.files(directory)):
                yield path, below(directory, path) or "", self._matter(path) if path in renamed else {}

    def _page_at(self, version: DocsVersion, route: str) -> str | None:
        """A file named like the route saves looking at all the others."""
        rest = below(version.route, route) or ""
        stems = (rest, join(rest, "index"), join(rest, "README"))
        for stem, directory, suffix in product(stems, version.directories, _PAGES):
            path = join(directory, stem + suffix)
            is_page = self.tree.kind(path) and self._is_page(path)
            if is_page and bare_route(self._route(version, stem + suffix, self._matter(path))) == route:
                return path
        if version.directories[0] not in self._routes:
            shown = {inside: (path, matter) for path, inside, matter in self._pages(version)}
            self._routes[version.directories[0]] = {
                bare_route(self._route(version, inside, matter)): path for inside, (path, matter) in shown.items()
            }
        return self._routes[version.directories[0]].get(route)

    def _with_id(self, version: DocsVersion, name: str) -> Destination | None:
        directory = version.directories[0]
        guesses = [join(directory, name + suffix) for suffix in _PAGES]
        found = next((path for path in guesses if self.tree.kind(path) and self.names(path) == [name]), None)
        if not found and directory not in self._ids:
            self._ids[directory] = {
                self._id(version, inside, matter): path for path, inside, matter in self._pages(version)
            }
        if found := found or self._ids[directory].get(name):
            return Destination(found, "found")
        return Destination(guesses[0], "missing") if self.file(guesses[0]) and self.tree.kind(directory) else None

    def _linked_file(self, address: str, page: str, version: DocsVersion, inside: str) -> Destination | None:
        beside = [resolved(dirname(join(directory, inside)), address) for directory in version.directories]
        from_top = [resolved(directory, address) for directory in (*version.directories, self.root)]
        places = from_top if address.startswith("/") else beside if re.match(r"\.\.?/", address) else beside + from_top
        return self.file(*places)

    def _linked_route(self, address: str, page: str, version: DocsVersion, inside: str) -> Destination | None:
        if address.startswith("/"):
            route = resolved_route("", address)
            route = rest if (rest := below(self._config.base_path, route)) is not None else route
            return self._served(route if below(version.locale, route) is not None else join(version.locale, route))
        if self.is_partial(page):
            return None
        route = bare_route(resolved_route(self._route(version, inside, self._matter(page)), address))
        if version.is_route_known:
            found = self._served(route)
            is_own = found and found.state == "unsure" and not self._may_serve(below(version.locale, route) or route)
            return self._absent(version, route) if is_own else found
        # Wherever the version is served, a link that stays within it leads to the same page.
        if below(version.route, route) is None:
            return None
        target = self._page_at(version, route)
        return Destination(target, "found") if target else self._absent(version, route)

    def _may_serve(self, route: str) -> bool:
        """Whether another plugin is likely to have that route."""
        first = route.partition("/")[0]
        names = [*self.tree.children(self.root), *self.tree.children(join(self.root, "src/pages"))]
        return first in ("", "search", "tags", *map(without_suffix, names))

    def _absent(self, version: DocsVersion, route: str) -> Destination | None:
        rest = below(version.route, route) or route
        if not self.file(path := join(version.directories[0], rest)):
            return None
        # A category's index and the lists of tags are made by the build, and so are versions kept elsewhere.
        first = rest.partition("/")[0]
        is_archived = re.fullmatch(r"v?\d[\d.x]*+", first) and not version.directories[0].endswith(f"/version-{first}")
        is_made = first in ("category", "tags") or is_archived or rest in self._category_slugs(version)
        return Destination(path, "unsure" if is_made else "missing", route)

    def _category_slugs(self, version: DocsVersion) -> set[str]:
        files = [path for path in self.tree.files(version.directories[-1]) if "/_category_." in path]
        texts = map(self.tree.text_or_empty, filter(None, [version.sidebar, *files]))
        return {slug.strip("/") for text in texts for slug in re.findall(r"""slug["']?:\s*+["']?([^\s"',]++)""", text)}

    def _static(self, route: str) -> Destination | None:
        paths = [resolved(directory, route) for directory in self._config.static_directories]
        return self.file(*paths, *(f"{path}{ending}" for path in paths for ending in (".html", "/index.html")))
