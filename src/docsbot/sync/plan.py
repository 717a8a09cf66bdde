"""Planning the writes that give every version a change's edits. A page is carried whole or left alone."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from docsbot.git import Change
from docsbot.model.cache import cache_scope
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Text, Trusted
from docsbot.model.patch import GOES_WITH, LEFT_ALONE, Patch
from docsbot.model.paths import PAGE_SUFFIXES, join
from docsbot.model.report import Waiver
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.site.change import Copy, LogicalPage, VersionedChange
from docsbot.site.site import open_site
from docsbot.site.versions import Version, called, must_reach
from docsbot.sync.carry import Carried, carry
from docsbot.sync.comparison import Blocker, Comparison
from docsbot.sync.copies import same_content
from docsbot.sync.declining import DeclinedError
from docsbot.sync.follow import Follower
from docsbot.sync.numbers import Line, Renumberer
from docsbot.sync.objections import Planned, objections
from docsbot.sync.patching import patch_of
from docsbot.sync.references import Location, Transfer, keep_whole

UNREADABLE = Message("it cannot be read: {reason}.", "无法读取：{reason}。")
_ARRIVED = Message(
    "The target branch gained {version} after this change began. Update the branch, then sync again.",
    "目标分支在本次变更开始后新增了 {version}。请先更新分支，再重新同步。",
)

HarmFinder = Callable[[Patch, Tree, Settings], Mapping[str, Text]]
"""Reads the patched tree, and says why each file that the patch would harm must not be written."""


class Direction(Struct, frozen=True):
    """What a person asked for. Without it, each edited copy is a source and the policy picks the targets."""

    sources: Sequence[Version] = ()
    """One version of each set, which the others then follow."""
    targets: Sequence[Version] = ()
    force: bool = False
    """Following may replace text that is not committed."""


@cache_scope()
def plan_sync(
    change: Change,
    settings: Settings,
    blocker: Blocker,
    proof: HarmFinder,
    *,
    waivers: Sequence[Waiver] = (),
    source: str | None = None,
    targets: Sequence[str] = (),
    force: bool = False,
) -> Patch:
    """`source` and `targets` name versions."""
    site = VersionedChange(change, settings)
    direction = Direction(_named(site, [source] if source else []), _named(site, targets), force)
    return plan(Comparison(site, waivers, blocker), proof, direction)


def plan(
    comparison: Comparison, proof: HarmFinder, direction: Direction | None = None, only: Collection[LogicalPage] = ()
) -> Patch:
    """With `only`, the plan covers those pages, and the ones that they exchange entries with."""
    planner = _SyncPlanner(comparison, direction or Direction())
    pairs = ((move.origin, move.destination) for move in comparison.moves.values())
    partners = (subject for pair in pairs if any(each in only for each in pair) for subject in pair)
    for subject in dict.fromkeys([*only, *partners]) or comparison.site.subjects:
        planner.plan(subject)
    return planner.finish(proof)


def _named(site: VersionedChange, names: Sequence[str]) -> list[Version]:
    versions = site.head.versions
    for name in names:
        if not called(name, versions):
            known = ", ".join(dict.fromkeys(version.label for version in versions)) or "none"
            raise DocsbotError(f"there is no version {name!r}; the versions are: {known}")
        if all(version.frozen for version in called(name, versions)):
            raise DocsbotError(f"version {name} is frozen in the settings, so it is neither read nor written")
    return [version for name in names for version in called(name, versions)]


class _SyncPlanner:
    def __init__(self, comparison: Comparison, direction: Direction) -> None:
        self._comparison, self._site, self._direction = comparison, comparison.site, direction
        self._follower = Follower(comparison, force=direction.force)
        self._search = cache(self._lines_with)
        self._carried: Planned = {}
        self._declined: set[tuple[LogicalPage, Version]] = set()
        self._left: list[Text] = []
        self._kept: list[Text] = []

    def plan(self, subject: LogicalPage) -> None:
        site, named = self._site, self._direction.sources
        versions, arrived = site.versions_to_reach(subject.set_index), site.arrived_versions(subject.set_index)
        # A named source counts even if it has no edit left, because it may have taken one back.
        followed = (site.copy(subject, version) for version in named if version in versions)
        sources = list(filter(None, followed)) if named else self._comparison.sources(subject)
        for version in versions:
            reaching = [source for source in sources if self._reaches(subject, source.version, version, versions)]
            # The nearest version's copy is the most like the target's.
            reaching.sort(key=lambda source: abs(versions.index(source.version) - versions.index(version)))
            if reaching and version in arrived:
                self._note_arrival(subject, reaching, version)
            elif reaching and (target := site.copy(subject, version)):
                try:
                    if carried := self._carry(subject, reaching, target):
                        self._carried[subject, version] = carried
                except DeclinedError as declined:
                    self._decline(subject, target, declined.reason)

    def finish(self, proof: HarmFinder) -> Patch:
        """Leaving one page alone can make another unsafe to write, so this goes round until nothing more is refused."""
        site = self._site
        while True:
            patch = patch_of(list(self._carried.values()), site.change.head, site.vocabulary)
            if not (refused := objections(self._comparison, self._carried, self._declined)):
                menus, refused = keep_whole(
                    list(map(self._transfer, self._carried.values())), patch.files, site.settings
                )
                patch = replace(patch, files={**patch.files, **menus})
            if not (refused := refused or dict(proof(patch, site.change.head, site.settings))):
                break
            self._drop(refused)
        unreadable = (
            LEFT_ALONE(path=path, reason=UNREADABLE(reason=Trusted(why))) for path, why in site.unreadable.items()
        )
        declined = tuple(dict.fromkeys([*self._left, *unreadable]))
        return replace(patch, declined=declined, cautions=(*patch.cautions, *self._kept))

    def _transfer(self, carried: Carried) -> Transfer:
        change, source, target = self._site.change, carried.sources[0], carried.before
        before, after = (
            Location(change.base, source.old_path, source.version),
            Location(change.head, source.path, source.version),
        )
        return Transfer(before, after, Location(change.head, target.path, target.version), carried.after.path)

    def _drop(self, refused: Mapping[str, Text]) -> None:
        reasons = {
            key: refused.get(each.before.path) or refused.get(each.after.path) for key, each in self._carried.items()
        }
        if not any(reasons.values()):
            # It is a menu that must not be written, and so neither may the pages that would need it to be.
            menu, why = next(iter(refused.items()))
            listed = [key for key, each in self._carried.items() if each.needs_menu] or list(self._carried)
            reasons = dict.fromkeys(listed, GOES_WITH(other=menu))
            self._left.append(LEFT_ALONE(path=menu, reason=why))
        for key, reason in reasons.items():
            if reason:
                self._decline(key[0], self._carried.pop(key).before, reason)

    def _carry(self, subject: LogicalPage, sources: Sequence[Copy], target: Copy) -> Carried | None:
        numbers = Renumberer(self._site.settings.versions.links, partial(self._search, subject.set_index), self._url)
        start = self._follower.reverted(subject, sources[0], target) if self._direction.sources else target
        carried = carry(self._comparison, subject, sources, start, numbers, insist=bool(self._direction.targets))
        after = carried.after if carried else start
        if self._direction.sources:
            self._kept += self._follower.kept(subject, sources[0], after)
        if start is target:
            return carried
        if after.path == target.path and same_content(after.new, target.new):
            return None
        replaced = self._follower.replacements(subject, sources[0], target, after)
        return Carried(target, after, sources, [*replaced, *(carried.cautions if carried else ())])

    def _url(self, path: str) -> str:
        site = open_site(self._site.change.head, self._site.settings)
        return site.url(site.generator(path))

    def _lines_with(self, set_index: int, text: str) -> list[Line]:
        base = self._site.base
        pattern = re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", text) + "[0-9]"
        globs = [
            join(each.directory, f"*{end}") for each in self._site.live_versions(set_index) for end in PAGE_SUFFIXES
        ]
        found = base.snapshot.grep(pattern, *globs)
        return [(place.version, place.name, line) for path, _, line in found if (place := base.place(path))]

    def _reaches(self, subject: LogicalPage, source: Version, target: Version, versions: Sequence[Version]) -> bool:
        if source == target or self._direction.targets:
            return source != target and target in self._direction.targets
        if must_reach(source, target, versions, self._site.settings.versions):
            return True
        return bool(self._direction.sources) and self._follower.was_synced(subject, source, target)

    def _note_arrival(self, subject: LogicalPage, sources: Sequence[Copy], version: Version) -> None:
        target = self._site.copy_on_target_branch(subject, version)
        results = [result for source in sources if target for result in self._comparison.merge(subject, source, target)]
        if not all(result.is_cosmetic for result in results):
            self._left.append(_ARRIVED(version=version.label))

    def _decline(self, subject: LogicalPage, target: Copy, reason: Text) -> None:
        self._declined.add((subject, target.version))
        self._left.append(LEFT_ALONE(path=target.path, reason=reason))
