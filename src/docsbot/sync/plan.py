"""Planning the writes that give every version a change's edits. A page is carried whole or left alone."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from posixpath import basename

from msgspec.structs import replace

from docsbot.evidence.claims import find_claims
from docsbot.git import Change
from docsbot.model.cache import cache_scope
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.messages import Message, Text, Trusted
from docsbot.model.patch import Patch
from docsbot.model.report import Waiver
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.endings import rewritten
from docsbot.pages.page import Page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.change import Copy, LogicalPage, VersionedChange
from docsbot.site.entry_changes import page_changes
from docsbot.site.menus import linked_paths
from docsbot.site.placeholders import expand
from docsbot.site.versions import Version, called, must_reach
from docsbot.sync.carry import Carried, DeclinedError, carry
from docsbot.sync.comparison import Blocker, Comparison
from docsbot.sync.moves import EntryMove

_LEFT = Message("{path} was left alone: {reason}", "未改动 {path}：{reason}")
_UNREADABLE = Message("it cannot be read: {reason}.", "无法读取：{reason}。")
_UNSAFE_MOVE = Message(
    "{api} moves between pages, and copying that would lose or change this version's entry. Move it by hand.",
    "{api} 被移到了另一个页面，照搬会丢失或改变本版本的条目，请手动移动。",
)
_CLAIM = Message("{api} in {versions}", "{api}：{versions}")
_IN_USE = Message("{page} still uses it.", "{page} 仍在使用它。")
_ARRIVED = Message(
    "The target branch gained {version} after this change began. Update the branch, then sync again.",
    "目标分支在本次变更开始后新增了 {version}。请先更新分支，再重新同步。",
)
_NAMES_VERSION = Message(
    "The text copied to {path} names {version}. Check that it holds there.",
    "复制到 {path} 的内容提到了 {version}，请确认是否适用。",
)


@cache_scope()
def plan_sync(
    change: Change,
    settings: Settings,
    blocker: Blocker,
    *,
    waivers: Sequence[Waiver] = (),
    source: str | None = None,
    targets: Sequence[str] = (),
) -> Patch:
    """`source` and `targets` name versions. Without them, each edited copy is a source and the policy picks."""
    site = VersionedChange(change, settings)
    return plan(Comparison(site, waivers, blocker), _named(site, [source] if source else []), _named(site, targets))


def plan(comparison: Comparison, sources: Sequence[Version] = (), targets: Sequence[Version] = ()) -> Patch:
    planner = _Planner(comparison, sources, targets)
    for subject in comparison.site.subjects:
        planner.plan(subject)
    planner.drop_unsafe_moves()
    planner.keep_files_in_use()
    return planner.finish()


def patch_of(carried: Sequence[Carried], tree: Tree, vocabulary: Vocabulary) -> Patch:
    """The writes to `tree` that give these copies, each saved the way that its file was."""
    files: dict[str, bytes | None] = {}
    for each in carried:
        before, after, content = each.before, each.after, each.after.new
        if after.path != before.path:
            files[before.path] = None
        if isinstance(content, Page):
            saved_like = tree.read(before.path) or tree.read(each.sources[0].path) or b""
            content = rewritten(saved_like, expand(content.text, after.version))
        if content != tree.read(after.path):
            files[after.path] = content
    copies = [replace(each.after, old_path=each.before.path, old=each.before.new) for each in carried]
    claims = find_claims(page_changes(copies, vocabulary))
    named = [
        _NAMES_VERSION(path=each.after.path, version=each.named_versions) for each in carried if each.named_versions
    ]
    untested = [_CLAIM(api=claim.api, versions=claim.versions) for claim in claims]
    return Patch(files=files, cautions=tuple(named), untested=tuple(untested))


def _named(site: VersionedChange, names: Sequence[str]) -> list[Version]:
    versions = [version for found in site.head.sets for version in found]
    for name in names:
        if not called(name, versions):
            known = ", ".join(dict.fromkeys(version.label for version in versions)) or "none"
            raise DocsbotError(f"there is no version {name!r}; the versions are: {known}")
        if all(version.frozen for version in called(name, versions)):
            raise DocsbotError(f"version {name} is frozen in the settings, so it is neither read nor written")
    return [version for name in names for version in called(name, versions)]


class _Planner:
    def __init__(self, comparison: Comparison, sources: Sequence[Version], targets: Sequence[Version]) -> None:
        self._comparison, self._site = comparison, comparison.site
        self._sources, self._targets = sources, targets
        self._carried: dict[tuple[LogicalPage, Version], Carried] = {}
        self._left: list[Text] = []

    def plan(self, subject: LogicalPage) -> None:
        site = self._site
        sources = [
            copy for copy in self._comparison.sources(subject) if not self._sources or copy.version in self._sources
        ]
        versions, arrived = site.versions_to_reach(subject.set_index), site.arrived_versions(subject.set_index)
        for version in versions:
            reaching = [source for source in sources if self._reaches(source.version, version, versions)]
            # The nearest version's copy is the most like the target's.
            reaching.sort(key=lambda source: abs(versions.index(source.version) - versions.index(version)))
            if reaching and version in arrived:
                self._note_arrival(subject, reaching, version)
            elif reaching and (target := site.copy(subject, version)):
                try:
                    if carried := carry(self._comparison, subject, reaching, target, insist=bool(self._targets)):
                        self._carried[subject, version] = carried
                except DeclinedError as declined:
                    self._leave(target.path, declined.reason)

    def drop_unsafe_moves(self) -> None:
        """The two pages of a move are written together or not at all. Dropping one can spoil another move."""
        while unsafe := [
            (move, version)
            for move in (self._comparison.moves.values() if self._carried else ())
            for version in self._site.live_versions(move.origin.set_index)
            if not self._keeps_entry(move, version)
        ]:
            for move, version in unsafe:
                for subject in (move.origin, move.destination):
                    if carried := self._carried.pop((subject, version), None):
                        self._leave(carried.before.path, _UNSAFE_MOVE(api=move.api))

    def keep_files_in_use(self) -> None:
        """A page that only one version has may still show an image, or link to a page, that the change takes away."""
        texts_after = cache(self._texts_after)
        for key, carried in list(self._carried.items()):
            before, after = carried.before, carried.after
            if before.new is None or (after.new is not None and after.path == before.path):
                continue
            name = basename(before.path)
            # Sites refer to images in many ways, but always by name.
            is_named = isinstance(before.new, bytes) and (after.new is None or name != basename(after.path))
            users = (
                path
                for path, text in texts_after(before.version).items()
                if name in text and (is_named or before.path in linked_paths(text, path))
            )
            if user := next(users, None):
                del self._carried[key]
                self._leave(before.path, _IN_USE(page=user))

    def _texts_after(self, version: Version) -> dict[str, str]:
        planned = {carried.before.path: carried.after for carried in self._carried.values()}
        texts = {}
        for _, path in self._site.head.pages(version):
            with suppress(UnreadableFileError):
                page = planned[path].new if path in planned else self._site.head.page(version, path)
                texts[planned[path].path if path in planned else path] = page.text if isinstance(page, Page) else ""
        return texts

    def finish(self) -> Patch:
        for path, reason in self._site.unreadable.items():
            self._leave(path, _UNREADABLE(reason=Trusted(reason)))
        patch = patch_of(list(self._carried.values()), self._site.change.head, self._site.vocabulary)
        return replace(patch, declined=tuple(dict.fromkeys(self._left)))

    def _reaches(self, source: Version, target: Version, versions: Sequence[Version]) -> bool:
        if self._targets:
            return source != target and target in self._targets
        return source != target and must_reach(source, target, versions, self._site.settings.versions)

    def _note_arrival(self, subject: LogicalPage, sources: Sequence[Copy], version: Version) -> None:
        target = self._site.copy_on_target_branch(subject, version)
        results = [result for source in sources if target for result in self._comparison.merge(subject, source, target)]
        if not all(result.is_cosmetic for result in results):
            self._left.append(_ARRIVED(version=version.label))

    def _keeps_entry(self, move: EntryMove, version: Version) -> bool:
        carried = [self._carried.get((subject, version)) for subject in (move.origin, move.destination)]
        copies = (self._site.copy(subject, version) for subject in (move.origin, move.destination))
        before = [copy.new if copy else None for copy in copies]
        after = [each.after.new if each else content for each, content in zip(carried, before, strict=True)]
        return not any(carried) or move.is_safe(before, after, self._site.vocabulary)

    def _leave(self, path: str, reason: Text) -> None:
        self._left.append(_LEFT(path=path, reason=reason))
