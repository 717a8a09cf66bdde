"""The version directories of one snapshot, and the pages in them."""

from collections.abc import Container, Iterator
from itertools import permutations
from posixpath import dirname

from msgspec import Struct

from docsbot.model.paths import glob_prefix, is_text, matches
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.page import Page, parse_page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.placeholders import for_version, templatize, templatize_path
from docsbot.site.versions import Version, find_sets

_LEFTOVERS = (".swp", ".swo", ".orig", ".rej", ".bak", "~", "Thumbs.db")


class _Unversioned(Version, frozen=True):
    def has_release(self, release: str) -> bool:
        return True


UNVERSIONED: Version = _Unversioned("", "latest", ())
"""The one version of the support pages outside every version directory. They are a set of their own, the last."""


class PageLocation(Struct, frozen=True):
    """Which page a file is, in terms that hold for all its copies."""

    set_index: int
    version: Version
    name: str


class VersionedTree:
    def __init__(
        self, snapshot: Tree, settings: Settings, vocabulary: Vocabulary, ignoring: Container[str] = ()
    ) -> None:
        """`ignoring` are directories that do not count as versions."""
        self.snapshot = snapshot
        self.sets = [
            [version for version in versions if version.directory not in ignoring]
            for versions in find_sets(snapshot, settings.versions)
        ]
        self._all_settings, self._settings = settings, settings.versions
        self._vocabulary = vocabulary
        self._by_directory = {
            version.directory: (index, version) for index, versions in enumerate(self.sets) for version in versions
        }
        self._support_pages = settings.support.pages
        self.sets += [[UNVERSIONED]] * bool(self._support_pages)

    @property
    def versions(self) -> list[Version]:
        """Those of every set that have a directory."""
        return [version for _, version in self._by_directory.values()]

    def place(self, path: str) -> PageLocation | None:
        """A file belongs to the deepest version directory around it, unless it is hidden or excluded."""
        directory = path
        while directory:
            directory = directory.rpartition("/")[0]
            if found := self._by_directory.get(directory):
                inside = path.removeprefix(f"{directory}/")
                is_hidden = "/." in f"/{inside}"
                if (
                    is_hidden
                    or inside.endswith(_LEFTOVERS)
                    or any(matches(name, self._settings.exclude) for name in (inside, path))
                ):
                    return None
                return PageLocation(*found, self._name(*found, inside))
        is_named = self._support_pages and is_text(path) and matches(path, self._support_pages)
        return PageLocation(len(self.sets) - 1, UNVERSIONED, path) if is_named else None

    def _name(self, set_index: int, version: Version, inside: str) -> str:
        """A number in a file's name is the copy's own, unless some version also has the file of another number.

        Then each such file is about one release, as release notes and upgrade guides are.
        """
        name = templatize_path(inside, version)
        versions = self.sets[set_index] if name != inside else []
        others = (f"{holder.directory}/{for_version(name, other)}" for holder, other in permutations(versions, 2))
        return inside if any(map(self.snapshot.kind, others)) else name

    def find(self, set_index: int, version: Version) -> Version | None:
        """This snapshot's directory for a version, which may have been moved."""
        if version != UNVERSIONED and version.directory in self._by_directory:
            return self._by_directory[version.directory][1]
        return next((other for other in self.sets[set_index] if other.label == version.label), None)

    def path(self, version: Version, name: str) -> str | None:
        """Where a version keeps, or would keep, its copy of a page. None if that place is not the version's."""
        inside = for_version(name, version)
        path = inside and f"{version.directory}/{inside}".removeprefix("/")
        place = self.place(path) if path else None
        return path if place and place.version == version else None

    def namesake(self, set_index: int, version: Version, name: str) -> str | None:
        """The name of the version's file that the site's generator takes for the same page."""
        from docsbot.site.site import open_site  # Its parsers are heavy, and seldom needed.

        here = self.find(set_index, version)
        path = here and self.path(here, name)
        found = open_site(self.snapshot, self._all_settings).same_page(path) if path else None
        place = self.place(found) if found else None
        return place.name if place and place.version == here else None

    def page(self, version: Version, path: str) -> Page | None:
        text = self.snapshot.text(path)
        return None if text is None else parse_page(templatize(text, version, self._settings.links), self._vocabulary)

    def pages(self, version: Version) -> Iterator[tuple[str, str]]:
        """The name and path of each of a version's text pages."""
        tops = (
            (dirname(glob_prefix(glob)) for glob in self._support_pages)
            if version == UNVERSIONED
            else [version.directory]
        )
        for path in dict.fromkeys(path for top in tops for path in self.snapshot.files(top)):
            if is_text(path) and (place := self.place(path)) and place.version == version:
                yield place.name, path
