"""Where a Hugo site keeps its content and serves it."""

import re
from collections.abc import Iterator
from posixpath import basename
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from docsbot.model.paths import join
from docsbot.model.tree import Tree
from docsbot.pages.data import flag, items, mapping, string, table
from docsbot.site.generators.base import resolved, without_suffix

_LINK_HOOKS = ("layouts/_markup/render-link.html", "layouts/_default/_markup/render-link.html")


class HugoContent(Struct, frozen=True):
    """A directory of pages in one language."""

    directory: str
    language: str
    route: str


class HugoConfig(Struct, frozen=True):
    url: str
    base_path: str
    contents: tuple[HugoContent, ...]
    """Those of the default language come first."""
    static_directories: tuple[str, ...]
    sections_with_permalinks: frozenset[str]
    is_assembled: bool
    """Whether mounts lay several sources of pages over each other."""
    has_ugly_urls: bool
    keeps_case: bool
    resolves_files: bool | None
    """Whether a render hook lets a link name a file. None when a theme that is not in the tree may have one."""


def read_config(tree: Tree, root: str, path: str | None) -> HugoConfig:
    config: dict[str, Any] = {}
    for file in filter(None, [path, *tree.glob(join(root, "config/_default/*.*"))]):
        name, keys = without_suffix(basename(file)), _lowered(mapping(tree.text_or_empty(file), file))
        config |= keys if name in ("hugo", "config") else {name: keys.get(name, keys)}
    url = string(config.get("baseurl"))
    mounts = [table(mount) for mount in items(table(config.get("module")).get("mounts"))]
    static = [
        *items(config.get("staticdir", "static")),
        *(m.get("source") for m in mounts if m.get("target") == "static"),
    ]
    permalinks = table(config.get("permalinks"))
    contents = tuple(_contents(config, mounts, root))
    return HugoConfig(
        url=url if url.startswith("http") else "",
        base_path=urlsplit(url.replace("[", "").replace("]", "")).path.strip("/"),
        contents=contents,
        static_directories=tuple(resolved(root, string(name)) for name in static) or (join(root, "static"),),
        sections_with_permalinks=frozenset(key for value in (permalinks, *permalinks.values()) for key in table(value)),
        is_assembled=len(contents) > len({content.language for content in contents}),
        has_ugly_urls=flag(config.get("uglyurls")),
        keeps_case=flag(config.get("disablepathtolower")),
        resolves_files=_resolves_files(tree, root, config),
    )


def _lowered(keys: dict[str, Any], depth: int = 5) -> dict[str, Any]:
    """Hugo ignores the case of keys."""
    return {
        str(key).lower(): _lowered(value, depth - 1) if depth and isinstance(value, dict) else value
        for key, value in keys.items()
    }


def _contents(config: dict[str, Any], mounts: list[dict[str, Any]], root: str) -> Iterator[HugoContent]:
    default = string(config.get("defaultcontentlanguage"), "en").lower()
    languages: dict[str, Any] = {default: {}} | table(config.get("languages"))
    mounted = [mount for mount in mounts if string(mount.get("target")).partition("/")[0] == "content"]
    for language, options in languages.items():
        prefix = language if language != default or flag(config.get("defaultcontentlanguageinsubdir")) else ""
        for mount in mounted:
            matrix = table(table(mount.get("sites")).get("matrix"))
            if language in items(mount.get("lang") or matrix.get("languages") or language):
                route = join(prefix, mount["target"].partition("/")[2]).strip("/")
                yield HugoContent(resolved(root, string(mount.get("source"))), language, route)
        if not mounted:
            directory = string(table(options).get("contentdir"), string(config.get("contentdir"), "content"))
            yield HugoContent(resolved(root, directory), language, prefix)


def _resolves_files(tree: Tree, root: str, config: dict[str, Any]) -> bool | None:
    hook = table(table(table(table(config.get("markup")).get("goldmark")).get("renderhooks")).get("link"))
    imports = [table(module).get("path") for module in items(table(config.get("module")).get("imports"))]
    themes = [string(theme) for theme in (*items(config.get("theme")), *imports)]
    folders = [resolved(root, f"{string(config.get('themesdir'), 'themes')}/{theme}") for theme in themes]
    is_embedded = flag(hook.get("enabledefault")) or hook.get("useembedded") in ("always", "fallback")
    hooks = filter(tree.kind, (join(folder, file) for folder in (root, *folders) for file in _LINK_HOOKS))
    if own_hook := next(hooks, None):
        # Many a hook only opens other sites in a new tab.
        return bool(re.search(r"GetPage|Resources|(?i:ref)\b(?!=)|\.md\b|partial", tree.text_or_empty(own_hook)))
    if is_embedded:
        return True
    # Hugo turns its own hook on for a site in several languages. Docsy, the usual theme for docs, brings none.
    unseen = [folder for folder in folders if tree.kind(folder) != "directory" and "docsy" not in folder]
    may_be_embedded = len(table(config.get("languages"))) > 1 and hook.get("useembedded") != "never"
    return None if unseen or may_be_embedded else False
