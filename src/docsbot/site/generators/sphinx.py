"""Sphinx, with MyST for Markdown: roles and toctrees name documents, and a plain link names an address."""

import ast
import re
from contextlib import suppress
from functools import cached_property
from posixpath import dirname, splitext

from msgspec.structs import replace

from docsbot.model.paths import join
from docsbot.pages.data import items, mapping, string, table
from docsbot.pages.dialects import read_myst
from docsbot.pages.hypertext import Hypertext, ReferenceKind
from docsbot.pages.rst import label_in
from docsbot.pages.rst_links import read_rst
from docsbot.pages.slugs import docutils_slug, github_slug, heading_anchors
from docsbot.site.generators.base import (
    Destination,
    Generator,
    bare_route,
    below,
    resolved,
    resolved_route,
    without_suffix,
)
from docsbot.site.hosts import read_the_docs_file
from docsbot.site.menus.items import MenuSyntax
from docsbot.site.menus.outlines import TOCTREES

_PAGES = (".rst", ".md", ".ipynb")
_MADE_BY_THE_BUILD = (
    r"(?:^|/)(?:_?generated|_?autosummary|_?autoapi|auto_\w++|_\w++|genindex|search|py-modindex)(?:/|\.|$)"
)


class Sphinx(Generator):
    has_labels = True

    @cached_property
    def _config(self) -> dict[str, object]:
        """The plain assignments in `conf.py`."""
        config: dict[str, object] = {}
        text = self.tree.text_or_empty(self.configuration) if self.configuration else ""
        for name, value in re.findall(r"(?m)^(\w++) *+= *+(\[[^\[\]\\]*+\]|[^\n\\]++)", text):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                config[name] = ast.literal_eval(value) if name in ("html_baseurl", "extensions") else None
        return config

    @cached_property
    def _has_directory_urls(self) -> bool:
        path = read_the_docs_file(self.tree)
        hosting = mapping(self.tree.text_or_empty(path), path) if path else {}
        return table(hosting.get("sphinx")).get("builder") in ("dirhtml", "htmldir")

    @cached_property
    def _labels(self) -> dict[str, str]:
        lines = self.tree.grep(
            r"\.\. +_|:name:|^\(.+\)=", *(join(self.root, f"*{suffix}") for suffix in (".rst", ".md"))
        )
        return {(label_in(line) or line.strip("()= ")).lower(): path for path, _, line in lines}

    @cached_property
    def _toctrees(self) -> list[str]:
        lines = self.tree.grep("toctree", *(join(self.root, f"*{suffix}") for suffix in (".rst", ".md")))
        return list(dict.fromkeys(path for path, _, _ in lines))

    @property
    def url(self) -> str:
        return string(self._config.get("html_baseurl"))

    def builds(self, path: str) -> bool:
        return below(self.root, path) is not None

    def read(self, path: str, text: str) -> Hypertext:
        page = read_rst(text) if path.endswith(".rst") else read_myst(text)
        entries = menu.references if "toctree" in text and (menu := TOCTREES.read(text)) else ()
        return replace(page, references=(*page.references, *entries))

    def anchors(self, page: Hypertext) -> list[str]:
        names = (*(text for _, text in page.headings), *page.ids)
        return list(dict.fromkeys(filter(None, map(docutils_slug, names))))

    def other_spellings(self, path: str, page: Hypertext) -> list[str]:
        """MyST turns a heading spelled as on GitHub, or a label as it is written, into the id."""
        return [*heading_anchors(page.headings, github_slug), *page.ids] if path.endswith(".md") else []

    def has_anchor_elsewhere(self, anchor: str, page: str) -> bool:
        # Docutils numbers what it cannot name, and in MyST `#label` finds a label on any page.
        return bool(re.fullmatch(r"id\d++", anchor)) or (page.endswith(".md") and anchor.lower() in self._labels)

    def identity(self, path: str) -> str:
        return without_suffix(path) if path.endswith(_PAGES) else path

    def route(self, path: str) -> str | None:
        if (inside := below(self.root, path)) is None or not path.endswith(_PAGES):
            return None
        name = without_suffix(inside)
        return re.sub(r"(?<![^/])index/$", "", f"{name}/") if self._has_directory_urls else f"{name}.html"

    def menus(self, path: str) -> list[str]:
        return self._toctrees

    def menu_syntax(self, path: str) -> MenuSyntax | None:
        return TOCTREES if path.endswith((".rst", ".md")) else None

    def follow(self, kind: ReferenceKind, address: str, page: str) -> Destination | None:
        if kind == "label":
            # Extensions define labels too, and take them from other projects.
            defined = self._labels.get(address.lower())
            return Destination(defined or address, "found" if defined else "unsure")
        path = resolved(self.root if address.startswith("/") else dirname(page), address)
        if kind == "image" and path.endswith(".*"):
            return self.file(*self.tree.glob(path), path)
        if kind in ("image", "include"):
            return self._source(path)
        if kind == "html" or address.endswith((".html", "/")):
            route = self.route(page)
            return None if route is None or address.startswith("/") else self.at(resolved_route(route, address))
        return self._document(kind, address, path)

    def _document(self, kind: ReferenceKind, address: str, path: str) -> Destination | None:
        files = [path + suffix for suffix in _PAGES]
        found = self._source(*files) if kind == "document" else self._source(path, *files)
        if not found or found.state == "found":
            return found
        if kind == "link":
            # MyST takes a name without a suffix for a label, which may be another project's.
            if defined := path if self.tree.kind(path) else self._labels.get(address.lower()):
                return Destination(defined, "found")
            is_sure = address.startswith((".", "/")) or bool(splitext(address)[1])
        else:
            # Extensions write whole directories of pages, and intersphinx finds documents in other projects.
            is_foreign = kind == "document" and "sphinx.ext.intersphinx" in items(self._config.get("extensions"))
            is_sure = bool(self.tree.kind(dirname(path))) and (address.startswith((".", "/")) or not is_foreign)
        return found if is_sure else Destination(found.path, "unsure")

    def at(self, route: str) -> Destination | None:
        path = resolved(self.root, bare_route(route))
        pages = (stem + suffix for stem in (path, join(path, "index")) for suffix in _PAGES)
        found = self._source(*pages, resolved(self.root, route))
        if not found or found.state == "found":
            return found
        # A host may put a language or a version first, and then the rest is another build's.
        is_ours = "/" not in route or self.tree.kind(join(self.root, route.partition("/")[0]))
        return Destination(found.path, found.state if is_ours else "unsure", route)

    def _source(self, *paths: str) -> Destination | None:
        found = None if paths[0].startswith("..") else self.file(*paths)
        may_be_made = found and found.state == "missing" and re.search(_MADE_BY_THE_BUILD, found.path)
        return Destination(paths[0], "unsure") if may_be_made else found
