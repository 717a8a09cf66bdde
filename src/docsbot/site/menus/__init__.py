"""The menus and index pages that should list every page of a version."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache
from urllib.parse import unquote

from docsbot.model.errors import UnreadableFileError
from docsbot.model.tree import Tree
from docsbot.pages.markup import LINK
from docsbot.site.versions import Version


class Menus:
    def __init__(self, snapshot: Tree, patterns: Sequence[str]) -> None:
        self._snapshot = snapshot
        self._patterns = patterns
        self._listed = cache(self._read)

    def lacking(self, version: Version, path: str) -> list[str]:
        """The version's menus that do not link to the page."""
        return [menu for menu in self._of(version) if path != menu and path not in self._listed(menu)]

    def listing(self, version: Version, path: str) -> list[str]:
        return [menu for menu in self._of(version) if path in self._listed(menu)]

    def _of(self, version: Version) -> Iterator[str]:
        for pattern in self._patterns:
            yield from filter(self._listed, self._snapshot.glob(posixpath.normpath(f"{version.directory}/{pattern}")))

    def _read(self, menu: str) -> set[str]:
        try:
            return linked_paths(self._snapshot.text(menu) or "", menu)
        except UnreadableFileError:
            return set()


def linked_paths(text: str, path: str) -> set[str]:
    """The files that a page's relative links lead to."""
    targets = (unquote(link[2].replace("\\", "").partition("#")[0].strip()) for link in LINK.finditer(text))
    return {posixpath.normpath(posixpath.join(posixpath.dirname(path), target)) for target in targets if target}
