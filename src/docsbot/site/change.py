"""The pages that a change touches, and every version's copy of them before and after it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, islice
from posixpath import splitext

from msgspec import Struct

from docsbot.git import Change
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.messages import Message, Text
from docsbot.model.paths import is_text, matches
from docsbot.model.settings import Settings
from docsbot.model.tree import LargeFile, Tree
from docsbot.pages.page import Page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.renames import find_renames
from docsbot.site.tree import UNVERSIONED, VersionedTree
from docsbot.site.versions import Version

Content = Page | bytes | LargeFile
"""A text page, or the bytes of an image or any other file."""

_EMPTIED_RATIO = 4

_NO_VERSIONS = Message(
    "No version directory matches {patterns}, so nothing there was compared.",
    "没有与 {patterns} 匹配的版本目录，因此未对其做比对。",
)
_NO_SUPPORT_PAGES = Message(
    "No page outside the version directories matches {patterns} in `support.pages`.",
    "版本目录之外没有与 `support.pages` 中的 {patterns} 匹配的页面。",
)
_ADDED = Message(
    "This change adds {versions} as a whole, so it is not compared with the other versions.",
    "本次变更整体新增了 {versions}，不与其他版本比对。",
)
_REMOVED = Message("This change removes {versions} as a whole.", "本次变更整体删除了 {versions}。")
_FROZEN = Message(
    "Edits to {versions} are not checked: frozen in the settings.", "{versions} 已冻结，对其的修改不做检查。"
)


class LogicalPage(Struct, frozen=True):
    """One page, across the versions of its set. The names differ if the change renames it in any of them."""

    set_index: int
    old_name: str
    name: str
    touched_in: tuple[Version, ...]


class Copy(Struct, frozen=True):
    """One version's file. Where it has none, the path is where it would be."""

    version: Version
    old_path: str
    path: str
    old: Content | None
    new: Content | None
    new_name: str = ""
    """The path that the file would get from a rename that the change makes in other versions only."""
    new_name_is_taken: bool = False

    @property
    def page(self) -> str:
        """The path within its version."""
        return self.path.removeprefix(f"{self.version.directory}/")


class VersionedChange:
    def __init__(self, change: Change, settings: Settings) -> None:
        self.change = change
        self.settings = settings
        self.vocabulary = Vocabulary(settings.support)
        self.base = VersionedTree(change.base, settings, self.vocabulary)
        self.head = VersionedTree(change.head, settings, self.vocabulary, ignoring=set(self._emptied()))
        self.tip = self.base if change.tip is change.base else VersionedTree(change.tip, settings, self.vocabulary)
        self._other_tree = cache(lambda tree: VersionedTree(tree, settings, self.vocabulary))
        self._require_whole_checkout()
        self.unreadable: dict[str, str] = {}
        """Why each file that had to be passed over could not be read."""
        self._copies: dict[tuple[LogicalPage, Version], Copy | None] = {}

    def live_versions(self, set_index: int) -> list[Version]:
        """The unfrozen versions that are there before the change, after it, and on the target branch today."""
        return [
            version
            for version in self.head.sets[set_index]
            if not version.frozen and self.base.find(set_index, version) and self.tip.find(set_index, version)
        ]

    def arrived_versions(self, set_index: int) -> list[Version]:
        """The unfrozen versions that the target branch gained after the change began."""
        return [
            version
            for version in self.tip.sets[set_index]
            if not (version.frozen or self.base.find(set_index, version) or self.head.find(set_index, version))
        ]

    @cached_property
    def known_versions(self) -> list[Version]:
        """Every version of every set that someone could name: in the change, or on the target branch."""
        return list(dict.fromkeys([*self.head.versions, *self.tip.versions]))

    def versions_to_reach(self, set_index: int) -> list[Version]:
        versions = [*self.live_versions(set_index), *self.arrived_versions(set_index)]
        return sorted(versions, key=lambda version: version.order)

    @cached_property
    def touched_paths(self) -> list[str]:
        """Every changed file in a version directory, even a frozen, new or removed one."""
        if not any(self.head.sets) and not any(self.base.sets):
            return []
        return [file.path for file in self.change.files if self.head.place(file.path) or self.base.place(file.path)]

    @cached_property
    def docs_paths(self) -> list[str]:
        """Those, and the changed files that the settings name as docs."""
        named = (file.path for file in self.change.files if self.settings.names_as_docs(file.path))
        return list(dict.fromkeys([*self.touched_paths, *named]))

    @cached_property
    def subjects(self) -> list[LogicalPage]:
        self.prefetch()
        return [subject for set_index in range(len(self.head.sets)) for subject in self._subjects(set_index)]

    def prefetch(self) -> None:
        """Announces the changed docs and every version's copy of them, so that a partial clone gets them together."""
        places = [place for path in self.touched_paths if (place := self.head.place(path) or self.base.place(path))]
        for side in (self.base, self.head, self.tip):
            copies = (side.path(version, place.name) for place in places for version in side.sets[place.set_index])
            side.snapshot.prefetch(chain(self.docs_paths, filter(None, copies)))

    @property
    def compared_versions(self) -> list[Version]:
        sets = sorted({subject.set_index for subject in self.subjects})
        # Sets, such as languages, are copies of the same versions.
        by_order = {version.order: version for index in reversed(sets) for version in self.live_versions(index)}
        return [by_order[order] for order in sorted(by_order) if by_order[order] != UNVERSIONED]

    @cached_property
    def abandoned(self) -> dict[str, Version]:
        """The touched files in version directories that the target branch does not keep, with their versions."""
        base, head, tip = self.change.base, self.change.head, self.change.tip
        found = {}
        for path in self.touched_paths:
            place = self.head.place(path)
            if place and not place.version.frozen and not tip.kind(place.version.directory):
                # A directory that the change adds is a new version, or a moved one, unless that lives on elsewhere.
                kept = self.tip.find(place.set_index, place.version)
                is_second = kept and (head.kind(kept.directory) or not base.kind(kept.directory))
                if is_second or base.kind(place.version.directory):
                    found[path] = place.version
        return found

    def copy_in(self, subject: LogicalPage, version: Version, tree: Tree) -> Copy | None:
        """The version's copy as some other tree has it, on both sides."""
        versioned = self._other_tree(tree)
        return self._read_copy(subject, version, versioned, versioned)

    def notices(self, *, has_moved: bool = False) -> Iterator[Text]:
        """What happens to whole versions, which is why their pages go unchecked. `has_moved`: a finding says it."""
        patterns, sides = self.settings.versions.dirs, (self.change.base, self.change.head)
        if self.base.versions or self.head.versions:
            # Globs and unnumbered paths may be a preset's alternatives. A numbered path is meant to be there.
            patterns = tuple(
                path
                for path in patterns
                if re.search(r"^[^*?[]*[0-9][^*?[/]*$", path) and not any(side.kind(path) for side in sides)
            )
        if patterns:
            yield _NO_VERSIONS(patterns=patterns)
        if globs := self.settings.support.pages:
            paths = [path for _, path in self.head.pages(UNVERSIONED)]
            if idle := [glob for glob in globs if not any(matches(path, [glob]) for path in paths)]:
                yield _NO_SUPPORT_PAGES(patterns=idle)
        touched = {self.head.place(path) or self.base.place(path) for path in self.touched_paths}
        fates: defaultdict[Message, list[str]] = defaultdict(list)
        for index, version in sorted(
            {(p.set_index, p.version) for p in touched if p}, key=lambda found: found[1].order
        ):
            before, after = self.base.find(index, version), self.head.find(index, version)
            if has_moved and version in self.abandoned.values():
                continue
            if not before or not after:
                fates[_REMOVED if before else _ADDED].append(version.label)
            elif version.frozen:
                fates[_FROZEN].append(version.label)
        for message, labels in fates.items():
            yield message(versions=list(dict.fromkeys(labels)))

    def copy(self, subject: LogicalPage, version: Version) -> Copy | None:
        """None if the version has no place for the page, or its file cannot be read."""
        if (subject, version) not in self._copies:
            self._copies[subject, version] = self._read_copy(subject, version, self.base, self.head)
        return self._copies[subject, version]

    def copy_on_target_branch(self, subject: LogicalPage, version: Version) -> Copy | None:
        return self._read_copy(subject, version, self.tip, self.tip)

    def _require_whole_checkout(self) -> None:
        for version in (version for version in self.base.versions if not version.frozen):
            inside = f"{version.directory}/"
            if not self.change.head.kind(version.directory) and not any(
                file.path.startswith(inside) for file in self.change.files
            ):
                raise DocsbotError(
                    f"{version.directory} is not checked out; add it to the sparse checkout, or give --head"
                )

    def _emptied(self) -> Iterator[str]:
        """Directories that the change all but empties. Those versions are being removed, whatever stub stays behind."""
        deleted = (file.path for file in self.change.files if file.status == "deleted" and is_text(file.path))
        places = filter(None, map(self.base.place, deleted if self.base.versions else ()))
        for version, count in Counter(place.version for place in places if place.version.directory).items():
            left = (path for path in self.change.head.files(version.directory) if is_text(path))
            own = (path for path in left if (place := self.base.place(path)) and place.version == version)
            if _EMPTIED_RATIO * len(list(islice(own, count))) < count:
                yield version.directory

    def _read_copy(
        self, subject: LogicalPage, version: Version, before: VersionedTree, after: VersionedTree
    ) -> Copy | None:
        names = _own_names(subject, version, before, after)
        has_both = len({name for name in names if _exists(after, subject.set_index, version, name)}) == 2
        try:
            new = _read(after, subject.set_index, version, *(names if has_both else names[::-1]))
            is_same = before is after or (
                version not in subject.touched_in and before.find(subject.set_index, version) == version
            )
            old = new if is_same else _read(before, subject.set_index, version, *names)
        except UnreadableFileError as error:
            self.unreadable[error.path] = error.reason
            return None
        if not (old and new):
            return None
        renamed = names[0] != names[1] and after.path(version, names[1])
        return Copy(version, old[0], new[0], old[1], new[1], renamed if renamed and renamed != new[0] else "", has_both)

    def _subjects(self, set_index: int) -> Iterator[LogicalPage]:
        live = self.live_versions(set_index)
        touched: dict[Version, set[str]] = {version: set() for version in live}
        for path in self.touched_paths:
            place = self.head.place(path) or self.base.place(path)
            if place and place.set_index == set_index and (version := self.head.find(set_index, place.version)) in live:
                touched[version].add(place.name)
        new_names: dict[str, str] = {}
        for version, names in touched.items():
            new_names |= self._renames(set_index, version, sorted(names))
        old_names = {new: old for old, new in new_names.items()}
        new_names = {old: new for new, old in old_names.items() if new not in new_names}
        versions: defaultdict[str, dict[Version, None]] = defaultdict(dict)
        shared = self._shared_names(set_index, touched)
        for version, names in touched.items():
            for name in names:
                versions[new_names.get(name) or shared.get((version, name), name)][version] = None
        old_names = {new: old for old, new in new_names.items()}
        for name in sorted(versions):
            yield LogicalPage(set_index, old_names.get(name, name), name, tuple(versions[name]))

    def _shared_names(self, set_index: int, touched: Mapping[Version, set[str]]) -> dict[tuple[Version, str], str]:
        """For a page that the change edits under several names, such as `faq.md` and `faq.mdx`, the first of them."""
        shared, seen = {}, set[str]()
        for version, names in touched.items():
            unseen = names - seen
            for name in sorted(seen - names) if unseen else ():
                own, _ = _own_names(LogicalPage(set_index, name, name, ()), version, self.base, self.head)
                if own in unseen:
                    shared[version, own] = name
            seen |= {name for name in names if (version, name) not in shared}
        return shared

    def _renames(self, set_index: int, version: Version, names: Sequence[str]) -> dict[str, str]:
        was, is_now = (
            {name for name in names if _exists(side, set_index, version, name)} for side in (self.base, self.head)
        )
        if was <= is_now or is_now <= was:
            return {}
        copies = {
            name: self._read_copy(LogicalPage(set_index, name, name, (version,)), version, self.base, self.head)
            for name in was ^ is_now
        }
        gone = {name: copy.old for name, copy in copies.items() if copy and copy.old is not None}
        return find_renames(gone, {name: copy.new for name, copy in copies.items() if copy and copy.new is not None})


def _own_names(subject: LogicalPage, version: Version, *trees: VersionedTree) -> tuple[str, str]:
    """The page's old and new name in a version whose generator knows it by another, such as `02-a.mdx` for `a.md`."""
    old, new = names = subject.old_name, subject.name
    if any(_exists(tree, subject.set_index, version, name) for tree in trees[::-1] for name in {old, new}):
        return names
    own_old, own_new = (
        next(filter(None, (tree.namesake(subject.set_index, version, name) for tree in trees)), None) for name in names
    )
    if own_old and not own_new:
        # A rename that leaves the source's extension alone leaves this version's alone too.
        own_new = splitext(new)[0] + splitext(own_old if splitext(old)[1] == splitext(new)[1] else new)[1]
    return (own_old or own_new, own_new) if own_new else names


def _exists(tree: VersionedTree, set_index: int, version: Version, name: str) -> bool:
    here = tree.find(set_index, version)
    path = here and tree.path(here, name)
    return bool(path and tree.snapshot.kind(path))


def _read(tree: VersionedTree, set_index: int, version: Version, *names: str) -> tuple[str, Content | None] | None:
    """The path and content under the first of the names that exists."""
    here = tree.find(set_index, version)
    paths = [path for name in names if here and (path := tree.path(here, name))]
    if not here or not paths:
        return None
    path = next(filter(tree.snapshot.kind, paths), paths[0])
    return path, tree.page(here, path) if is_text(path) else tree.snapshot.read_binary(path)
