"""Recognising a site's generator by its configuration file."""

import re
from collections.abc import Iterator
from importlib import import_module

from docsbot.model.paths import join
from docsbot.model.settings.site import GeneratorName
from docsbot.model.tree import Tree
from docsbot.site.generators.base import Generator

_CLASSES = {
    "docusaurus": "Docusaurus",
    "hugo": "Hugo",
    "mkdocs": "MkDocs",
    "sphinx": "Sphinx",
    "markdown": "PlainMarkdown",
}
_DATA = ("toml", "yaml", "yml", "json")
_FILES: dict[str, GeneratorName] = {
    **{f"docusaurus.config.{suffix}": "docusaurus" for suffix in ("js", "ts", "mjs", "cjs", "mts")},
    **{f"{name}.{suffix}": "hugo" for name in ("hugo", "config") for suffix in _DATA},
    "mkdocs.yml": "mkdocs",
    "mkdocs.yaml": "mkdocs",
    "conf.py": "sphinx",
    # Jekyll, mdBook, VitePress, VuePress, Astro, Next.js, Gatsby, Mintlify, DocFX, Antora, docsify and Docusaurus 1.
    **dict.fromkeys(("_config.yml", "_config_base.yml", "book.toml", ".vitepress", ".vuepress"), "markdown"),
    **{f"{name}.config.{suffix}": "markdown" for name in ("astro", "next") for suffix in ("js", "ts", "mjs")},
    **dict.fromkeys(("gatsby-config.js", "mint.json", "docs.json", "docfx.json", "antora.yml"), "markdown"),
    **dict.fromkeys(("_sidebar.md", "siteConfig.js", "_layouts"), "markdown"),
}
# Other programs use these names too.
_PROOFS = {"config": r"(?im)^\W?base_?url\W", "conf": r"(?m)^(?:project|extensions|html_theme|master_doc) *="}


def configurations(tree: Tree, directory: str) -> Iterator[tuple[GeneratorName, str]]:
    """Each generator that is set up to run in `directory`, with its file."""
    names = tree.children(directory)
    nested = [f"config/_default/{name}" for name in tree.children(join(directory, "config/_default"))]
    for name, generator in _FILES.items():
        for path in (name, f"config/_default/{name}"):
            if path in names or path in nested:
                proof = _PROOFS.get(name.partition(".")[0])
                if not proof or re.search(proof, tree.text_or_empty(join(directory, path))):
                    yield generator, join(directory, path)


def may_configure(path: str) -> bool:
    """Whether a change to the file can move pages."""
    name = path.rpartition("/")[2]
    return name in _FILES or name.endswith("versions.json") or "config/_default/" in path


def open_generator(name: GeneratorName, tree: Tree, root: str, configuration: str | None) -> Generator:
    """A site has one generator, so only that one's module and parsers are imported."""
    kind: type[Generator] = getattr(import_module(f"{__name__}.{name}"), _CLASSES[name])
    return kind(tree, root, configuration)
