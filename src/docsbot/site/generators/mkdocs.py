"""MkDocs: a Markdown link names a file, and anything else reaches the browser as it is."""

import re
from collections.abc import Hashable
from functools import cached_property
from posixpath import dirname
from typing import Any

from msgspec.structs import replace

from docsbot.model.paths import join
from docsbot.pages.data import flag, items, mapping, string, table
from docsbot.pages.dialects import read_python_markdown
from docsbot.pages.hypertext import Hypertext, ReferenceKind
from docsbot.pages.slugs import github_slug, heading_anchors, python_markdown_slug, to_ascii
from docsbot.site.generators.base import Destination, Generator, below, resolved, resolved_route, without_suffix
from docsbot.site.menus.items import MenuSyntax
from docsbot.site.menus.outlines import NAV

_PAGES = (".md", ".markdown")
_PLUGINS_THAT_ADD_NO_FILES = (
    *("search", "tags", "minify", "redirects", "mike", "macros", "mkdocstrings", "autorefs", "glightbox", "social"),
    *("git-revision-date-localized", "git-committers", "section-index", "awesome-pages", "meta", "privacy"),
)


class MkDocs(Generator):
    @cached_property
    def _config(self) -> dict[str, Any]:
        return mapping(self.tree.text_or_empty(self.configuration), ".yml") if self.configuration else {}

    @cached_property
    def _docs(self) -> str:
        return resolved(self.root, string(self._config.get("docs_dir"), "docs"))

    @cached_property
    def _plugins(self) -> dict[str, dict[str, Any]]:
        return _by_name(self._config.get("plugins"))

    @property
    def _has_directory_urls(self) -> bool:
        return flag(self._config.get("use_directory_urls"), default=True)

    @property
    def url(self) -> str:
        return url if (url := string(self._config.get("site_url"))).startswith("http") else ""

    @property
    def layout(self) -> Hashable:
        return self._docs, self._has_directory_urls

    def builds(self, path: str) -> bool:
        return below(self._docs, path) is not None or path == self.configuration

    def read(self, path: str, text: str) -> Hypertext:
        page = read_python_markdown(text)
        return replace(page, macros=page.macros | {"hooks"}) if "hooks" in self._config else page

    def anchors(self, page: Hypertext) -> list[str]:
        toc = _by_name(self._config.get("markdown_extensions")).get("toc", {})
        separator = string(toc.get("separator")) or "-"
        if "slugify" not in toc and "INHERIT" not in self._config:
            slugs = [lambda text: python_markdown_slug(to_ascii(text), separator)]
        else:
            # The function is named in code. These are what the usual choices give.
            slugs = [
                lambda text: python_markdown_slug(text, separator),
                lambda text: python_markdown_slug(to_ascii(text), separator),
                lambda text: github_slug(text).replace("-", separator),
                lambda text: re.sub(r"[^\w\- ]", "", text).replace(" ", separator),
            ]
        anchors = (anchor for slug in slugs for anchor in heading_anchors(page.headings, slug, joint="_"))
        return list(dict.fromkeys([*anchors, *page.ids]))

    def identity(self, path: str) -> str:
        return re.sub(r"(?:/index|/README)?\.(?:md|markdown)$", "", path)

    def route(self, path: str) -> str | None:
        inside = below(self._docs, path)
        if inside is None or not path.endswith(_PAGES) or "i18n" in self._plugins:
            return None
        name = re.sub(r"(?<![^/])README$", "index", without_suffix(inside))
        return re.sub(r"(?<![^/])index/$", "", f"{name}/") if self._has_directory_urls else f"{name}.html"

    def menus(self, path: str) -> list[str]:
        return [self.configuration] if self.configuration else []

    def menu_syntax(self, path: str) -> MenuSyntax | None:
        return NAV if path == self.configuration else None

    def follow(self, kind: ReferenceKind, address: str, page: str) -> Destination | None:
        if kind == "entry":
            # Plugins let a pattern stand for several pages.
            is_page = address.endswith(_PAGES) and "*" not in address
            return self._source(resolved(self._docs, address)) if is_page else None
        if address.startswith("/"):
            found = self.file(resolved(self._docs, address))
            return found if found and found.state == "found" else self.at(address)
        as_file = self._source(resolved(dirname(page), address))
        if kind != "html" and (not as_file or as_file.state == "found" or address.endswith(_PAGES)):
            return as_file
        route = self.route(page)
        served = None if route is None else self.at(resolved_route(route, address), is_relative=True)
        return as_file if kind == "image" and served and served.state != "found" else served

    def at(self, route: str, *, is_relative: bool = False) -> Destination | None:
        path = resolved(self._docs, route)
        if page := self.page_at(route, self._docs, (f"{path}.md", join(path, "index.md"))):
            return Destination(page, "found")
        moved = table(self._plugins.get("redirects", {}).get("redirect_maps"))
        found = self._source(path, join(path, "index.html"))
        if not found or f"{route.strip('/')}.md" in moved or f"{route.strip('/')}/index.md" in moved:
            return None
        if found.state == "found" and not found.path.endswith(_PAGES):
            return found
        # A host may put a language or a version first, and then the rest is another build's.
        is_ours = is_relative or self.tree.kind(join(self._docs, route.strip("/").partition("/")[0]))
        return Destination(path, "missing" if is_ours and found.state != "unsure" else "unsure", route)

    def _source(self, *paths: str) -> Destination | None:
        found = self.file(*paths)
        may_be_made = self._config.keys() & {"INHERIT", "hooks"} or self._plugins.keys() - _PLUGINS_THAT_ADD_NO_FILES
        return Destination(found.path, "unsure") if found and found.state == "missing" and may_be_made else found


def _by_name(entries: object) -> dict[str, dict[str, Any]]:
    """Plugins and extensions are listed by name, each with or without options."""
    named = ({entry: {}} if isinstance(entry, str) else table(entry) for entry in items(entries))
    return {
        name.removeprefix("markdown.extensions."): table(options) for entry in named for name, options in entry.items()
    }
