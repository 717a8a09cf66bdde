"""Where a Docusaurus site keeps its docs and serves them, as far as its configuration says without being run."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.paths import join
from docsbot.model.tree import Tree
from docsbot.pages.data import items, string, table
from docsbot.pages.javascript import exported
from docsbot.site.generators.base import resolved

SCRIPT_SUFFIXES = (".js", ".ts", ".json", ".jsx", ".tsx", ".mjs", ".cjs", ".mts")


class DocsVersion(Struct, frozen=True):
    """One version of one docs plugin, in one locale."""

    directories: tuple[str, ...]
    """That of the translations, if any, and then that of the originals."""
    locale: str
    """Empty for the default one."""
    route: str
    is_route_known: bool
    sidebar: str | None
    drops_number_prefixes: bool
    is_current: bool
    is_latest: bool


class DocusaurusConfig(Struct, frozen=True):
    url: str
    base_path: str
    trailing_slash: bool | None
    static_directories: tuple[str, ...]
    versions: tuple[DocsVersion, ...]
    redirects: frozenset[str]
    keeps_anchor_case: bool


def read_config(tree: Tree, root: str, path: str | None) -> DocusaurusConfig:
    export = exported(tree.text_or_empty(path)) if path else None
    config = table(export and export.data())
    is_read = bool(config) or not path
    i18n = table(config.get("i18n"))
    locales = [name for name in tree.children(join(root, "i18n")) if name != i18n.get("defaultLocale", "en")]
    plugins = [(string(entry[0]), table(entry[-1])) for entry in map(items, items(config.get("plugins"))) if entry]
    presets = [table(entry[-1]) for entry in map(items, items(config.get("presets"))) if entry]
    docs = [options for name, options in plugins if name.endswith("content-docs")]
    if all("id" in options for options in docs):
        docs += [preset["docs"] for preset in presets if preset.get("docs", False) is not False] or [{}]
    base_path = string(config.get("baseUrl")).strip("/")
    is_published = isinstance(config.get("baseUrl", "/"), str) and string(config.get("url"))
    return DocusaurusConfig(
        url=f"{config['url'].rstrip('/')}/{base_path}" if is_published else "",
        base_path=base_path,
        trailing_slash=config["trailingSlash"] if isinstance(config.get("trailingSlash"), bool) else None,
        static_directories=tuple(
            resolved(root, string(name)) for name in items(config.get("staticDirectories", "static"))
        ),
        versions=tuple(
            version
            for options in docs
            for version in _versions(tree, root, table(options), locales, is_read and options is not None)
        ),
        redirects=frozenset(
            string(source).strip("/")
            for _, options in plugins
            for redirect in items(options.get("redirects"))
            for source in items(table(redirect).get("from"))
        ),
        keeps_anchor_case=table(table(config.get("markdown")).get("anchors")).get("maintainCase") is True,
    )


def _versions(
    tree: Tree, root: str, options: dict[str, Any], locales: list[str], is_read: bool
) -> Iterator[DocsVersion]:
    name = string(options.get("id"), "default")
    own, translations = (
        ("", "docusaurus-plugin-content-docs")
        if name == "default"
        else (f"{name}_", f"docusaurus-plugin-content-docs-{name}")
    )
    folders = [name for name in tree.children(join(root, f"{own}versioned_docs")) if name.startswith("version-")]
    released = (
        [] if options.get("disableVersioning") else _released(tree.text_or_empty(join(root, f"{own}versions.json")))
    )
    last = options.get("lastVersion", next(iter(released), "current"))
    current = resolved(root, string(options.get("path"), "docs"))
    if not options and not tree.kind(current):
        current = resolved(root, "../docs")
    for folder in ("current", *folders):
        version = folder.removeprefix("version-")
        default = "" if version == last else "next" if version == "current" else version
        parts = [
            options.get("routeBasePath", "docs"),
            table(table(options.get("versions")).get(version)).get("path", default),
        ]
        route = "/".join(filter(None, (string(part).strip("/") for part in parts)))
        is_known = is_read and None not in (last, *parts) and version in ("current", *released)
        directory, sidebar = (
            join(root, f"{own}versioned_docs/{folder}"),
            f"{own}versioned_sidebars/{folder}-sidebars.json",
        )
        if folder == "current":
            directory, sidebar = current, string(options.get("sidebarPath"), "sidebars")
        stem = resolved(root, sidebar)
        menu = next((stem + suffix for suffix in ("", *SCRIPT_SUFFIXES) if tree.kind(stem + suffix) == "file"), None)
        drops = options.get("numberPrefixParser") is not False
        original = DocsVersion((directory,), "", route, is_known, menu, drops, folder == "current", version == last)
        yield original
        for locale in locales:
            directories = (join(root, f"i18n/{locale}/{translations}/{folder}"), directory)
            yield replace(original, directories=directories, locale=locale, route=join(locale, route).rstrip("/"))


def _released(text: str) -> list[str]:
    try:
        return msgspec.json.decode(text, type=list[str])
    except msgspec.DecodeError:
        return []
