"""Where each changed page can be seen rendered."""

import os
from collections.abc import Sequence
from urllib.parse import quote

from docsbot.model.messages import Message, Text
from docsbot.model.paths import matches
from docsbot.model.report import Preview
from docsbot.model.settings import Settings
from docsbot.model.settings.previews import PreviewSettings

BUILD_FIRST = Message(
    "These links work once the {build} build has finished.", "以下链接需等 {build} 流水线构建完成后才能访问。"
)


def previews(
    paths: Sequence[str], settings: Settings, pull_request: int | None, file_url: str | None
) -> tuple[list[Preview], Text | None]:
    """Links for the pages among `paths`, which exist at the head, and the notice to show above them.

    `file_url` is the forge's address of a file at the head commit, with `{path}` in it.
    """
    site = settings.previews
    pages = [path for path in dict.fromkeys(paths) if matches(path, site.pages) and not matches(path, site.exclude)]
    if site.url and (pull_request is not None or "{pr}" not in site.url):
        built = [path for path in pages if path.startswith(_root(site))]
        links = [Preview(path, _on_site(site.url, path, site, pull_request)) for path in built]
        return links, BUILD_FIRST(build=site.build) if links and site.build else None
    return [Preview(path, file_url.replace("{path}", _escaped(path))) for path in pages] if file_url else [], None


def _on_site(url: str, path: str, site: PreviewSettings, pull_request: int | None) -> str:
    page = path.removeprefix(_root(site)).rpartition(".")[0]
    languages = (language for glob, language in site.languages.items() if matches(page, [glob]))
    return url.format(
        pr=pull_request, path=_escaped(path), page=_escaped(page), language=next(languages, site.default_language)
    )


def _root(site: PreviewSettings) -> str:
    return f"{site.root.strip('/')}/".lstrip("/")


def _escaped(path: str) -> str:
    return quote(os.fsencode(path))
