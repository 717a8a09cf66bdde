"""Every way in which one copy of a touched page falls short of another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial

from msgspec.structs import replace

from docsbot.model.findings import Finding
from docsbot.model.report import Waiver
from docsbot.pages.blocks import entry_key
from docsbot.pages.page import Page, parse_page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.change import Content, Copy, LogicalPage, VersionedChange
from docsbot.site.versions import Version, called
from docsbot.sync.copies import merge_copies, new_addresses, same_content, text_of
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.moves import EntryMove, entry_moves
from docsbot.sync.waivers import covers, resolved

Blocker = Callable[[VersionedChange, Copy], Finding | None]
"""Finds a fault that the change put into a copy, and that carrying its edits would spread."""


def _edits_an_address(copy: Copy) -> bool:
    """Reading a page's references takes a parser, which most edits have no use for."""
    old, new = (set(text_of(side).split("\n")) for side in (copy.old, copy.new))
    return bool(re.search(r"\./|\][(:](?! ?http|#)|:doc:|ref [\"']", "\n".join(old ^ new)))


class Comparison:
    def __init__(self, site: VersionedChange, waivers: Sequence[Waiver], blocker: Blocker) -> None:
        self.site = site
        self.merge = cache(self._merge)
        self._retargeted, self._edits_an_address = cache(self._retarget), cache(_edits_an_address)
        self._new_addresses = cache(new_addresses)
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

    @cached_property
    def moves(self) -> dict[tuple[Version, LogicalPage, str], EntryMove]:
        """By the version that made the move, the page that has the entry now, and the API."""
        return {(move.made_in, move.destination, move.api): move for move in entry_moves(self.site)}

    def _merge(self, subject: LogicalPage, source: Copy, target: Copy) -> list[MergeResult]:
        """What the target lacks of the source's edits, waived ones aside."""
        if source.version == target.version:
            return []
        addresses = frozenset(self._skipped_addresses(subject, source, target))
        found = merge_copies(source, target, addresses)
        if found and (moved := self.retargeted(source, target)) is not source:
            found = merge_copies(moved, target, addresses)
        return [result for result in found if not self._is_waived(result) and not self._is_foreign(subject, result)]

    def retargeted(self, source: Copy, target: Copy) -> Copy:
        """The source with its relative addresses written for the target's depth and names."""
        if not self._edits_an_address(source):
            return source
        old, new = self._retargeted(source, target.version, target.old_path, target.path)
        return source if (old, new) == (source.old, source.new) else replace(source, old=old, new=new)

    def _retarget(self, source: Copy, version: Version, old_path: str, path: str) -> list[Content | None]:
        from docsbot.sync.references import Location, retarget  # Its parsers are heavy, and seldom needed.

        change, settings = self.site.change, self.site.settings
        sides = (source.old, change.base, source.old_path, old_path), (source.new, change.head, source.path, path)
        pages = []
        for page, tree, ours, theirs in sides:
            if isinstance(page, Page):
                here, there = Location(tree, ours, source.version), Location(tree, theirs, version)
                text = retarget(page.text, here, there, settings, self._arriving if tree is change.head else ())
                page = page if text == page.text else parse_page(text, page.vocabulary)
            pages.append(page)
        return pages

    @cached_property
    def _arriving(self) -> set[str]:
        return {file.path for file in self.site.change.files if file.status == "added"}

    def _skipped_addresses(self, subject: LogicalPage, source: Copy, target: Copy) -> Iterator[str]:
        """The APIs whose link the change edits alike on both sides of the target, which still has the old one."""
        ours, order, page = source.version.order, target.version.order, target.new
        beyond = [each for each in subject.touched_in if ours < order < each.order or each.order < order < ours]
        if not beyond or not isinstance(page, Page) or not (edited := self._new_addresses(source)):
            return
        for other in filter(None, (self.site.copy(subject, version) for version in beyond)):
            for api, (old_link, _) in edited.items() & self._new_addresses(other).items():
                if any(page.entry(index).link == old_link for index in page.named.get(entry_key(api), ())):
                    yield api

    def _is_mass_deletion(self, source: Copy) -> bool:
        """Whether a page stays but loses most of its entries, or all its text, which is more often an accident."""
        old, new = source.old, source.new
        if not isinstance(old, Page) or not isinstance(new, Page):
            return False
        kept, moved = pair_blocks(old, new, edited=True).forward, {move.was.name for move in self.moves.values()}
        lost = sum(index not in kept and old.blocks[index].name not in moved for index in old.entry_indexes)
        return bool(old.blocks and not new.blocks) or lost > max(2, len(old.entry_indexes) / 2)

    def _is_waived(self, result: MergeResult) -> bool:
        """A waived version need not follow an edit, and its own edit binds no other."""
        copies = (result.source, result.target)
        waivers = [waiver for copy in copies for waiver in self._waivers.get(copy.version, ())]
        if not waivers:
            return False
        pages = [name for copy in copies for name in (copy.page, copy.path)]

        def is_waived(api: str | None) -> bool:
            return any(not waiver.apis or any(covers(name, pages, api) for name in waiver.apis) for waiver in waivers)

        serves = result.serves
        return any(map(is_waived, (result.api, *result.tied_to))) or (bool(serves) and all(map(is_waived, serves)))

    def _is_foreign(self, subject: LogicalPage, result: MergeResult) -> bool:
        """Whether the source moved this entry to the page, from one on which the target does not list it."""
        if not result.api or result.verb != "added" or result.state == "diverged":
            return False
        move = self.moves.get((result.source.version, subject, result.api))
        origin = move and self.site.copy(move.origin, result.target.version)
        return move is not None and move.find(origin.old if origin else None) is None
