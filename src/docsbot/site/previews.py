"""Where each changed page can be seen rendered."""

import os
from collections.abc import Sequence
from urllib.parse import quote

from docsbot.model.messages import Message, Text
from docsbot.model.paths import matches
from docsbot.model.report import Preview
from docsbot.model.settings import Settings
from docsbot.model.settings.previews import PreviewSettings
from docsbot.model.tree import Tree
from docsbot.site.site import open_site

BUILD_FIRST = Message(
    "These links work once the {build} build has finished.", "以下链接需等 {build} 流水线构建完成后才能访问。"
)


def previews(
    paths: Sequence[str], tree: Tree, settings: Settings, pull_request: int | None, file_url: str | None
) -> tuple[list[Preview], Text | None]:
    """Links for the pages among `paths`, which exist at the head, and the notice to show above them.

    `file_url` is the forge's address of a file at the head commit, with `{path}` in it.
    """
    wanted = settings.previews
    pages = [path for path in dict.fromkeys(paths) if matches(path, wanted.pages) and not matches(path, wanted.exclude)]
    url = wanted.url if pull_request is not None or "{pr}" not in (wanted.url or "") else None
    on_forge = {path: file_url.replace("{path}", _escaped(path)) for path in pages} if file_url else {}
    if not url:
        return [Preview(*link) for link in on_forge.items()], None
    site = open_site(tree, settings)
    built = [path for path in pages if path.startswith(_root(wanted)) and not site.generator(path).is_partial(path)]
    routes = {path: site.route(path) if "{route}" in url else "" for path in built}
    on_site = {
        path: _on_site(url, path, route, wanted, pull_request) for path, route in routes.items() if route is not None
    }
    links = [Preview(path, link) for path in built if (link := on_site.get(path) or on_forge.get(path))]
    return links, BUILD_FIRST(build=wanted.build) if on_site and wanted.build else None


def _on_site(url: str, path: str, route: str, site: PreviewSettings, pull_request: int | None) -> str:
    page = path.removeprefix(_root(site)).rpartition(".")[0]
    languages = (language for glob, language in site.languages.items() if matches(page, [glob]))
    parts = {"path": _escaped(path), "page": _escaped(page), "route": _escaped(route)}
    return url.format(pr=pull_request, language=next(languages, site.default_language), **parts)


def _root(site: PreviewSettings) -> str:
    return f"{site.root.strip('/')}/".lstrip("/")


def _escaped(path: str) -> str:
    return quote(os.fsencode(path))
