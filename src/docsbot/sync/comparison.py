"""Every way in which one copy of a touched page falls short of another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from msgspec import Struct

from docsbot.model.findings import Finding
from docsbot.model.report import Waiver
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.change import Copy, LogicalPage, VersionedChange
from docsbot.site.versions import Version, called
from docsbot.sync.copies import FileEdit, Shortfall, same_content, shortfall
from docsbot.sync.merge.steps import BlockMerge
from docsbot.sync.moves import Moves
from docsbot.sync.waivers import covers, resolved

Blocker = Callable[[VersionedChange, Copy], Finding | None]
"""Finds a fault that the change put into a copy, and that carrying its edits would spread."""


class Lapse(Struct, frozen=True):
    """One edit of the source that the target lacks or has differently: to the whole file, or within it."""

    source: Copy
    target: Copy
    edit: FileEdit | BlockMerge
    on_target_branch: bool = False
    """The target is the copy that the target branch gained after the change began."""

    @property
    def api(self) -> str | None:
        return self.edit.api if isinstance(self.edit, BlockMerge) else None

    @property
    def line(self) -> int:
        page = self.source.new
        return page.line(self.edit.source) if isinstance(self.edit, BlockMerge) and isinstance(page, Page) else 1

    @property
    def where(self) -> str:
        return f"{self.source.path}:{self.line}"

    @property
    def is_clear(self) -> bool:
        """Whether it is known what to write."""
        return (
            bool(self.edit.steps)
            if isinstance(self.edit, BlockMerge)
            else self.edit not in ("contested", "unmergeable")
        )

    @property
    def is_disagreement(self) -> bool:
        return self.edit.state == "differs" if isinstance(self.edit, BlockMerge) else self.edit == "contested"

    @property
    def is_cosmetic(self) -> bool:
        return isinstance(self.edit, BlockMerge) and self.edit.weight == "cosmetic"


class Comparison:
    def __init__(self, site: VersionedChange, waivers: Sequence[Waiver], blocker: Blocker) -> None:
        self.site = site
        self.moves = Moves(site)
        self.fault_in = cache(partial(blocker, site))
        self.is_mass_deletion = cache(self._is_mass_deletion)
        self.waivers = [each for waiver in waivers if (each := resolved(waiver, site.known_versions)).versions]
        self._waivers: defaultdict[Version, list[Waiver]] = defaultdict(list)
        for waiver in self.waivers:
            for version in (version for name in waiver.versions for version in called(name, site.known_versions)):
                self._waivers[version].append(waiver)

    def sources(self, subject: LogicalPage) -> list[Copy]:
        """The copies that the change edits, newest first."""
        copies = (self.site.copy(subject, version) for version in reversed(subject.touched_in))
        return [
            copy for copy in copies if copy and (copy.old_path != copy.path or not same_content(copy.old, copy.new))
        ]

    def lapses(self, subject: LogicalPage, source: Copy, target: Copy) -> list[Lapse]:
        """What the target lacks of the source's edits, waived ones aside."""
        if source.version == target.version:
            return []
        found = _each(shortfall(subject, source, target), source, target)
        return [lapse for lapse in found if not self._is_waived(lapse) and not self._is_foreign(subject, lapse)]

    def _is_mass_deletion(self, source: Copy) -> bool:
        """Whether a page stays but loses most of its entries, or all its text, which is more often an accident."""
        old, new = source.old, source.new
        if not isinstance(old, Page) or not isinstance(new, Page):
            return False
        kept, moved = pair_blocks(old, new, edited=True).forward, {move.api for move in self.moves.all}
        lost = sum(index not in kept and old.blocks[index].name not in moved for index in old.entry_indexes)
        return bool(old.blocks and not new.blocks) or lost > max(2, len(old.entry_indexes) / 2)

    def _is_waived(self, lapse: Lapse) -> bool:
        """A waived version need not follow an edit, and its own edit binds no other."""
        copies = (lapse.source, lapse.target)
        waivers = [waiver for copy in copies for waiver in self._waivers.get(copy.version, ())]
        if not waivers:
            return False
        pages = [name for copy in copies for name in (copy.page, copy.path)]

        def is_waived(api: str | None) -> bool:
            return any(not waiver.apis or any(covers(name, pages, api) for name in waiver.apis) for waiver in waivers)

        tied_to, serves = (lapse.edit.tied_to, lapse.edit.serves) if isinstance(lapse.edit, BlockMerge) else ((), ())
        return any(map(is_waived, (lapse.api, *tied_to))) or (bool(serves) and all(map(is_waived, serves)))

    def _is_foreign(self, subject: LogicalPage, lapse: Lapse) -> bool:
        edit = lapse.edit
        if not isinstance(edit, BlockMerge) or not edit.api or (edit.state, edit.verb) != ("missing", "added"):
            return False
        return self.moves.never_had(lapse.target.version, lapse.source.version, subject, edit.api)


def _each(found: Shortfall, source: Copy, target: Copy) -> Iterator[Lapse]:
    if found.file:
        yield Lapse(source, target, found.file)
    for answer in found.answers:
        yield Lapse(source, target, answer)
