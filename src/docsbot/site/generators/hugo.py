"""Hugo: a link is relative to its page's address, and only `ref` and `relref` name files."""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property
from posixpath import basename, dirname, splitext
from typing import Any

from docsbot.model.paths import join
from docsbot.pages.data import flag, front_matter, items, string, table
from docsbot.pages.dialects import DASH, read_hugo
from docsbot.pages.hypertext import Hypertext, ReferenceKind
from docsbot.pages.slugs import heading_anchors, hugo_slug
from docsbot.site.generators.base import Destination, Generator, below, resolved, resolved_route, without_suffix
from docsbot.site.generators.hugo_config import HugoConfig, HugoContent, read_config

_PAGES = (".md", ".markdown", ".html", ".adoc", ".rst")
_MADE_FOR_LISTS = r"(?:^|/)(?:index\.xml|_print|page/\d++)$"
_ENDINGS = (".md", "/_index.md", "/index.md")


class Hugo(Generator):
    @cached_property
    def _config(self) -> HugoConfig:
        return read_config(self.tree, self.root, self.configuration)

    @property
    def url(self) -> str:
        return self._config.url

    @property
    def layout(self) -> Hashable:
        return self._config

    def builds(self, path: str) -> bool:
        return bool(self._place(path))

    def read(self, path: str, text: str) -> Hypertext:
        return read_hugo(text)

    def anchors(self, page: Hypertext) -> list[str]:
        return [*heading_anchors(page.headings, lambda text: hugo_slug(text.strip())), *page.ids]

    def other_spellings(self, path: str, page: Hypertext) -> list[str]:
        """Older releases, and sites without the typographer, keep two hyphens as they are."""
        return heading_anchors(page.headings, lambda text: hugo_slug(text.strip().replace(DASH, "-")))

    def identity(self, path: str) -> str:
        return re.sub(r"(?:/_?index)?\.(?:md|markdown)$", "", path)

    def is_partial(self, path: str) -> bool:
        return self._bundle(path) is not None or flag(self._matter(path).get("headless"))

    def route(self, path: str) -> str | None:
        return None if self.is_partial(path) else self._route(path, self._matter(path))

    def all_routes(self, directory: str) -> Iterable[tuple[str, str]]:
        moved = self.pages_setting(("url", "slug", "aliases", "URL", "Slug", "Aliases"), directory)
        aliases, routes = [], []
        for path in self.tree.files(directory):
            matter = self._matter(path) if path in moved else {}
            if not self._bundle(path) and (route := self._route(path, matter)) is not None:
                routes.append((route, path))
                aliases += [
                    (resolved_route(route.rstrip("/"), string(alias)), path) for alias in items(matter.get("aliases"))
                ]
        return [*aliases, *routes]

    def follow(self, kind: ReferenceKind, address: str, page: str) -> Destination | None:
        if not (place := self._place(page)):
            return None
        if kind == "document":
            found = self._referred(address, page, place[0])
            is_unsure = found and found.state == "missing" and self._config.is_assembled
            return Destination(found.path, "unsure") if found and is_unsure else found
        hooks = self._config.resolves_files if kind != "html" else False
        as_file = self._referred(address, page, place[0]) if hooks is not False else None
        if as_file and as_file.state == "found" and hooks:
            return as_file
        route = self.route(page)
        if address.startswith("/"):
            rest = below(self._config.base_path, resolved_route("", address))
            found = self.at(resolved_route("", address) if rest is None else rest)
        else:
            found = None if route is None else self.at(resolved_route(route, address), is_relative=True)
        return as_file if as_file and as_file.state == "found" and not (found and found.state == "found") else found

    def at(self, route: str, *, is_relative: bool = False) -> Destination | None:
        route = route.strip("/")
        contents = [
            (content, rest) for content in self._config.contents if (rest := below(content.route, route)) is not None
        ]
        contents.sort(key=lambda found: len(found[1]))
        files = [join(content.directory, rest) for content, rest in contents]
        static = [join(directory, route) for directory in self._config.static_directories]
        resources = [path for path in files if not path.endswith((".md", ".markdown"))]
        served = self.file(*resources, *static, *(f"{path}/index.html" for path in static))
        if not served or served.state == "found":
            return served
        for (content, rest), path in zip(contents, files, strict=True):
            if page := self.page_at(route, content.directory, (path.rstrip("/") + ending for ending in _ENDINGS)):
                return Destination(page, "found")
            if "/" not in rest and self.tree.kind(path.rstrip("/")) == "directory":
                return Destination(path.rstrip("/"), "found")
        section = contents[0][1].partition("/")[0] if contents else ""
        if section in self._config.sections_with_permalinks or re.search(_MADE_FOR_LISTS, route):
            return None
        # Themes, modules and taxonomies add routes of their own, but hardly within the site's sections.
        is_ours = is_relative or any(self.tree.kind(join(content.directory, section)) for content, _ in contents)
        is_sure = is_ours and contents and not self._config.is_assembled
        return Destination((files or static)[0], "missing" if is_sure else "unsure", route)

    def _place(self, path: str) -> tuple[HugoContent, str] | None:
        """The content that the file belongs to, and its path there without its language."""
        places = [(c, rest) for c in self._config.contents if (rest := below(c.directory, path)) is not None]
        stem, suffix = splitext(path)
        for content, rest in places:
            if stem.endswith(f".{content.language}"):
                return content, rest.removesuffix(f".{content.language}{suffix}") + suffix
        return min(places, key=lambda place: len(place[1]), default=None)

    def _matter(self, path: str) -> dict[str, Any]:
        return {str(key).lower(): value for key, value in front_matter(self.tree.text_or_empty(path)).items()}

    def _bundle(self, path: str) -> str | None:
        """The page whose resource this file is."""
        directory = dirname(dirname(path)) if basename(path).startswith("index.") else dirname(path)
        while (place := self._place(directory)) and place[1]:
            if self.tree.kind(index := join(directory, "index.md")):
                return index
            directory = dirname(directory)
        return None

    def _route(self, path: str, matter: dict[str, Any]) -> str | None:
        if not (place := self._place(path)) or not path.endswith(_PAGES):
            return None
        content, inside = place
        if url := string(matter.get("url")):
            url = url.lstrip("/") if url.startswith("/") else join(content.route, url)
            return url if splitext(url)[1] == ".html" or not url else f"{url.rstrip('/')}/"
        build = table(matter.get("build") or matter.get("_build"))
        if inside.partition("/")[0] in self._config.sections_with_permalinks or build.get("render") == "never":
            return None
        name = re.sub(r"(?:^|/)_?index$", "", without_suffix(inside))
        is_section = basename(inside).startswith("_index.")
        if (slug := string(matter.get("slug"))) and name:
            name = join(dirname(name), slug)
        name = re.sub(r"[^\w./#+~@-]", "", re.sub(r"\s++", "-", name))
        route = join(content.route, name if self._config.keeps_case else name.lower()).rstrip("/")
        return f"{route}.html" if self._config.has_ugly_urls and name and not is_section else f"{route}/".lstrip("/")

    def _referred(self, address: str, page: str, content: HugoContent) -> Destination | None:
        """As `ref` looks for a page: beside this one, from the top, and then by its name alone."""
        starts = [content.directory] if address.startswith("/") else [dirname(page), content.directory]
        paths = [resolved(start, address) for start in starts]
        if address.startswith("/") and (beside := self._config.contents) and len(beside) > 1:
            paths += [join(other.directory, rest) for other in beside if (rest := below(other.route, address[1:]))]
        stems = [self.identity(path) for path in paths]
        endings = (*_ENDINGS, *(ending.replace(".md", f".{content.language}.md") for ending in _ENDINGS))
        found = self.file(*paths, *(stem + ending for stem in stems for ending in endings))
        if not found or found.state == "found":
            return found
        name = self.identity(f"/{address.strip('/')}").lower()
        for path in self.tree.files(content.directory):
            own = self.identity(path).lower()
            if own in map(str.lower, stems) or (not address.startswith(("/", ".")) and own.endswith(name)):
                return Destination(path, "found")
        return next((Destination(stem, "found") for stem in stems if self.tree.kind(stem) == "directory"), found)
