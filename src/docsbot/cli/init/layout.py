"""Finding the sets of version directories, from nothing but the names of a repository's files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from glob import escape
from itertools import pairwise
from posixpath import basename, dirname, join, splitext

from msgspec import Struct

from docsbot.model.paths import IMAGE_SUFFIXES, PAGE_SUFFIXES
from docsbot.site.versions import split_version

_SAYS_VERSION = re.compile(r"(?i)(?:^|[_-])(?:v|ver|version|release)[_-]?$")
_ARCHIVE = re.compile(r"(?i)_?(?:archive[sd]?|old|legacy|eol|unsupported|deprecated)(?:[_-](?:versions|docs))?")
# Numbered directories below these hold a different text for each number, or somebody else's.
_NOT_COPIES = re.compile(
    r"(?i)_?(?:blogs?|posts|news|changelogs?|release[_-]?notes|node_modules|vendor|third[_-]?party"
    r"|tests?|testdata|_?fixtures_*)"
)
# Directories with no number, in the order of their releases.
_RELEASED_NAMES = ("docs", "stable", "latest", "current")
_UNRELEASED_NAMES = ("edge", "next", "dev", "develop", "devel", "main", "master", "nightly", "unreleased")
_RELEASE_NOTES = re.compile(
    r"(?i)(?:\d+[_-])?(?:change[_-]?logs?|changes|releases?[_-]?notes?|whats[_-]?new)(?:\.\w+)?"
)
_SECONDARY = {"i18n", "translations", "locale", "locales", "includes", "partials", "snippets"}
_FRONT_PAGES = ("index", "_index", "readme")


class VersionSet(Struct, frozen=True):
    parent: str
    prefix: str
    """What each numbered directory's name starts with."""
    numbered: tuple[str, ...]
    """Oldest first."""
    unnumbered: tuple[str, ...]
    pages: int
    """In the newest numbered directory. A set of images has none."""

    @property
    def directories(self) -> tuple[str, ...]:
        return (*self.numbered, *self.unnumbered)

    @property
    def order(self) -> list[str]:
        """The directories that follow the numbered releases, if their names alone would not put them in order."""
        versions = {directory: split_version(basename(directory))[1] for directory in self.numbered}
        # `2-edge` is the next release of the line 2, and so comes after 2.18.
        lines = {version.number[:1] for version in versions.values() if len(version.number) > 1}
        rolling = [name for name, version in versions.items() if version.is_prerelease and version.number in lines]
        released = [directory for directory in self.unnumbered if basename(directory) in _RELEASED_NAMES]
        return list(dict.fromkeys([*released, *rolling, *self.unnumbered])) if rolling or self.unnumbered[1:] else []

    @property
    def numbers(self) -> set[tuple[int, ...]]:
        return {split_version(basename(directory))[1].number for directory in self.numbered}


class DocsLayout(Struct, frozen=True):
    sets: tuple[VersionSet, ...]
    """The main one first."""
    archives: tuple[str, ...]
    """Directories of old versions, which are left out."""


class _FileNames:
    def __init__(self, paths: Iterable[str]) -> None:
        self._files: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            directory = path
            while directory := directory.rpartition("/")[0]:
                self._files[directory].append(path)

    @property
    def directories(self) -> list[str]:
        return sorted(self._files)

    def names(self, directory: str, suffixes: tuple[str, ...]) -> set[str]:
        """Without their suffixes, since a site may move from one kind of page to another."""
        paths = self._files.get(directory, ())
        return {splitext(path[len(directory) + 1 :])[0] for path in paths if path.lower().endswith(suffixes)}


def find_layout(paths: Iterable[str]) -> DocsLayout:
    tree = _FileNames(paths)
    groups, archives = _numbered_groups(tree)
    sets = [found for key, members in groups.items() if (found := _as_set(tree, *key, members))]
    sets = [found for found in sets if not any(_lies_in(found, other) for other in sets)]
    # Images are versioned with the docs only if some pages have the same versions.
    with_pages = {number for found in sets if found.pages for number in found.numbers}
    sets = [found for found in sets if found.pages or len(found.numbers & with_pages) > 1]
    sets.sort(key=_rank)
    return DocsLayout(tuple(_one_owner_each(sets)), tuple(archives))


def release_notes(paths: Iterable[str], sets: Iterable[VersionSet]) -> list[str]:
    """Globs, within a version, for the pages in which each version tells of its own release."""
    tops = [f"{directory}/" for found in sets for directory in found.directories]
    globs = set()
    for path in paths:
        top = max((top for top in tops if path.startswith(top)), key=len, default=None)
        names = path.removeprefix(top).split("/") if top else []
        if depth := next((n for n, name in enumerate(names, 1) if _RELEASE_NOTES.fullmatch(name)), 0):
            globs.add(escape("/".join(names[:depth])) + "/*" * (depth < len(names)))
    return sorted(globs)


def is_foreign(path: str) -> bool:
    """Whether it lies in a blog, in tests, in vendored code or the like."""
    return any(_NOT_COPIES.fullmatch(part) or part.startswith(".") for part in path.split("/")[:-1])


def _numbered_groups(tree: _FileNames) -> tuple[Mapping[tuple[str, str], list[str]], list[str]]:
    groups, archives = defaultdict(list), set()
    for directory in tree.directories:
        *above, name = directory.split("/")
        prefix = _version_prefix(name)
        if prefix is None or is_foreign(directory):
            continue
        if depth := next((index for index, part in enumerate(above, 1) if _ARCHIVE.fullmatch(part)), 0):
            archives.add("/".join(above[:depth]))
        else:
            groups[dirname(directory), prefix].append(directory)
    return groups, sorted(archives)


def _version_prefix(name: str) -> str | None:
    """None unless the name reads as a version, as `2.9`, `v3` and `pytorch_2-7-1` do but `2023` and `step1` do not."""
    prefix, version, rest = split_version(name)
    if rest or not version.number or not re.fullmatch("([A-Za-z][A-Za-z_-]*)?", prefix):
        return None
    is_date = re.match(r"(?:19|20)\d\d[_-]", name.removeprefix(prefix))
    has_parts = "." in name or version.is_prerelease or (prefix and len(version.number) > 1 and not is_date)
    return prefix if has_parts or _SAYS_VERSION.search(prefix) else None


def _as_set(tree: _FileNames, parent: str, prefix: str, members: list[str]) -> VersionSet | None:
    """Directories are versions of one another if they hold mostly the same files."""
    members = sorted(members, key=lambda member: split_version(basename(member))[1].order)
    for suffixes in (PAGE_SUFFIXES, IMAGE_SUFFIXES):
        if contents := [names for member in members if (names := tree.names(member, suffixes))]:
            break
    else:
        return None
    unnumbered = _unnumbered(tree, parent, contents[-1], suffixes)
    # Each lesson and each release announcement has a front page, and that makes none a copy of another.
    doubtful = (prefix and not _SAYS_VERSION.search(prefix)) or "release" in basename(parent).lower()
    if doubtful:
        contents = list(map(_without_front_pages, contents))
    if not (unnumbered or any(len(old & new) >= min(len(old), len(new)) / 2 > 0 for old, new in pairwise(contents))):
        return None
    pages = len(contents[-1]) if suffixes == PAGE_SUFFIXES else 0
    return VersionSet(parent, prefix, tuple(members), unnumbered, pages)


def _unnumbered(tree: _FileNames, parent: str, newest: set[str], suffixes: tuple[str, ...]) -> tuple[str, ...]:
    """The directory of the version being written, which has most of the newest numbered version's files."""

    def likeness(directory: str, wanted: set[str]) -> float:
        return len(tree.names(directory, suffixes) & wanted) / max(len(wanted), 1)

    siblings = (join(parent, name) for name in (*_RELEASED_NAMES, *_UNRELEASED_NAMES))
    if named := tuple(directory for directory in siblings if likeness(directory, newest) >= 0.5):
        return named
    wanted = newest if parent.endswith("versioned_docs") else _without_front_pages(newest)
    best = max(_places_for_newest(parent), key=lambda directory: likeness(directory, wanted))
    return (best,) if likeness(best, wanted) >= 0.5 else ()


def _places_for_newest(parent: str) -> Iterator[str]:
    """Nearest first: around the versions, as Docusaurus names it for a second plugin, or `docs` further up."""
    yield parent
    if parent.endswith("_versioned_docs"):
        yield parent.removesuffix("_versioned_docs")
    if "version" in basename(parent).lower():
        while parent:
            parent = dirname(parent)
            yield from (parent, join(parent, "docs"))


def _without_front_pages(names: set[str]) -> set[str]:
    return {name for name in names if name.lower() not in _FRONT_PAGES}


def _lies_in(inner: VersionSet, outer: VersionSet) -> bool:
    """Such as the upgrade guides that each version has, one directory for each earlier release."""
    around = outer.numbered if len(inner.numbers & outer.numbers) > 1 else outer.directories
    return inner is not outer and any(f"{inner.parent}/".startswith(f"{directory}/") for directory in around)


def _rank(found: VersionSet) -> tuple[bool, int, int, str]:
    is_secondary = any(part.lstrip("_") in _SECONDARY for part in found.parent.split("/"))
    return is_secondary or not found.pages, -found.pages, -len(found.directories), found.parent


def _one_owner_each(sets: Iterable[VersionSet]) -> Iterator[VersionSet]:
    taken: set[str] = set()
    for found in sets:
        if taken.isdisjoint(found.directories):
            taken.update(found.directories)
            yield found
