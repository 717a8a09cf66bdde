"""Entries that a change moves from one page to another, which only make sense with both pages in view."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from docsbot.pages.blocks import Block
from docsbot.pages.page import Page
from docsbot.site.change import Content, LogicalPage, VersionedChange
from docsbot.site.versions import Version


class EntryMove(Struct, frozen=True):
    api: str
    made_in: Version
    origin: LogicalPage
    destination: LogicalPage


class Moves:
    def __init__(self, site: VersionedChange) -> None:
        self._site = site

    @cached_property
    def all(self) -> list[EntryMove]:
        if len(self._site.subjects) < 2:
            return []
        left = {(version, api): subject for subject, version, old, new in self._names() for api in old - new}
        return [
            EntryMove(api, version, left[version, api], subject)
            for subject, version, old, new in (self._names() if left else ())
            for api in sorted(new - old)
            if (version, api) in left
        ]

    @cached_property
    def _by_arrival(self) -> dict[tuple[Version, LogicalPage, str], EntryMove]:
        return {(move.made_in, move.destination, move.api): move for move in self.all}

    def never_had(self, target: Version, source: Version, subject: LogicalPage, api: str) -> bool:
        """Whether the source moved this entry to the page, from one on which the target does not list it."""
        move = self._by_arrival.get((source, subject, api))
        copy = move and self._site.copy(move.origin, target)
        return move is not None and find_entry(copy.old if copy else None, api) is None

    def _names(self) -> Iterator[tuple[LogicalPage, Version, set[str], set[str]]]:
        for subject in self._site.subjects:
            for version in subject.touched_in:
                if copy := self._site.copy(subject, version):
                    old, new = ({block.name for block in _entries(side)} for side in (copy.old, copy.new))
                    yield subject, version, old, new


def find_entry(content: Content | None, api: str) -> Block | None:
    return next((block for block in _entries(content) if block.name == api), None)


def _entries(content: Content | None) -> Iterator[Block]:
    return (content.blocks[index] for index in content.entry_indexes) if isinstance(content, Page) else iter(())
