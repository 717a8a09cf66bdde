"""Which of a change's files are docs, and which of the target's versions gets the edits to each."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from docsbot.git import Change
from docsbot.model.messages import Message, Text
from docsbot.model.paths import is_protected, matches
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.site.change import Copy, LogicalPage, VersionedChange
from docsbot.site.tree import UNVERSIONED, VersionedTree
from docsbot.site.versions import Version, find_sets, must_reach
from docsbot.sync.copies import same_content, text_of

_NO_VERSIONS = Message(
    "The edits to {versions}: this branch has no such version.", "{versions} 的修改：本分支没有对应的版本。"
)
_FROZEN = Message("The edits to {versions}: frozen in the settings.", "{versions} 的修改：该版本已冻结。")
_WHOLE_VERSION = Message(
    "The change adds or removes {versions} as a whole. If this branch needs that, do it with git.",
    "本次变更整体新增或删除了 {versions}。如本分支也需要，请用 git 处理。",
)


class Route(Struct, frozen=True, eq=False):
    page: LogicalPage
    source: Copy
    version: Version
    """The target's."""


def _unfiltered(settings: Settings) -> Settings:
    """What is excluded from mirroring, or named as a support page, is a page like any other between branches."""
    return replace(
        settings, versions=replace(settings.versions, exclude=()), support=replace(settings.support, pages=())
    )


def _edit(copy: Copy) -> tuple[set[str], set[str]]:
    old, new = (set(text_of(page).split("\n")) for page in (copy.old, copy.new))
    return old - new, new - old


class Routes:
    def __init__(self, change: Change, target: Tree, committed: Tree, settings: Settings) -> None:
        self._settings, theirs = settings, _unfiltered(settings)
        # On the source's side, all that is outside the version directories counts as one more set, of one version.
        versions = replace(theirs.versions, frozen=(), other_sets=(*theirs.versions.other_sets, (".",)))
        self.source = VersionedChange(change, replace(theirs, versions=versions))
        self.committed = VersionedTree(committed, theirs, self.source.vocabulary)
        # Another branch's version can linger in a work tree, as a directory of ignored files.
        found = (version.directory for each in find_sets(target, theirs.versions) for version in each)
        lingering = {directory for directory in found if not committed.kind(directory)}
        self.target = VersionedTree(target, theirs, self.source.vocabulary, ignoring=lingering)
        self.all: list[Route] = []
        self._unreached: set[Version] = set()
        for page in self.source.subjects:
            copies = filter(None, (self.source.copy(page, version) for version in page.touched_in))
            edited = [copy for copy in copies if copy.old_path != copy.path or not same_content(copy.old, copy.new)]
            self._add(page, [copy for copy in edited if self.is_docs(copy.path) and self.is_docs(copy.old_path)])

    def is_docs(self, path: str) -> bool:
        """Hidden files and editors' leftovers have no place in any version."""
        place = self.source.head.place(path) or self.source.base.place(path)
        return bool(place and (place.version.directory or self._settings.names_as_docs(path))) and not is_protected(
            path
        )

    def passed_over(self) -> Iterator[Text]:
        frozen = {version.label for version in self.target.versions if version.frozen}
        labels = dict.fromkeys(version.label for version in sorted(self._unreached, key=lambda each: each.order))
        for message, is_frozen in ((_NO_VERSIONS, False), (_FROZEN, True)):
            if named := [label for label in labels if (label in frozen) == is_frozen]:
                yield message(versions=named)

    def whole_versions(self) -> Iterator[Text]:
        source = self.source
        places = filter(None, (source.head.place(path) or source.base.place(path) for path in source.touched_paths))
        gone = (
            each
            for each in places
            if not all(side.find(each.set_index, each.version) for side in (source.base, source.head))
        )
        if labels := list(dict.fromkeys(each.version.label for each in gone)):
            yield _WHOLE_VERSION(versions=labels)

    def _add(self, page: LogicalPage, edited: Sequence[Copy]) -> None:
        theirs = self.target.sets[page.set_index] if page.set_index < len(self.target.sets) else []
        if not theirs:
            self.all += (Route(page, copy, UNVERSIONED) for copy in edited[-1:])
            self._unreached.update(copy.version for copy in edited[:-1] if _edit(copy) != _edit(edited[-1]))
            return
        live = [version for version in theirs if not version.frozen]
        self.all += (Route(page, copy, version) for version in live if (copy := self._giver(page, edited, version)))
        self._unreached.update(copy.version for copy in edited if all(copy.version.label != v.label for v in live))

    def _giver(self, page: LogicalPage, edited: Sequence[Copy], version: Version) -> Copy | None:
        """A version that both branches have gets its own edit.

        One that only the target has follows its neighbour on the source's branch, if the policy says so. If the
        change left both neighbours alone, the edit was seen to stop short of it.
        """
        ours, policy = self.source.live_versions(page.set_index), self._settings.versions
        by_label = {copy.version.label: copy for copy in edited}
        if any(each.label == version.label for each in ours):
            return by_label.get(version.label)
        older, newer = [v for v in ours if v.order < version.order], [v for v in ours if v.order >= version.order]
        for neighbour in (*older[-1:], *newer[:1]):
            copy = by_label.get(neighbour.label)
            if copy and must_reach(neighbour, version, self.target.sets[page.set_index], policy):
                return None if any(matches(name, policy.exclude) for name in (copy.page, copy.path)) else copy
        return None
