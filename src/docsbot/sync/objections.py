"""Why a page that could take its edits must be left alone all the same, seen from the rest of the plan."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from posixpath import basename
from urllib.parse import unquote

from docsbot.model.errors import UnreadableFileError
from docsbot.model.messages import Message, Text
from docsbot.pages.page import Page
from docsbot.site.change import Content, LogicalPage, VersionedChange
from docsbot.site.entry_changes import entry_changes
from docsbot.site.versions import Version
from docsbot.sync.carry import Carried
from docsbot.sync.comparison import Comparison
from docsbot.sync.copies import text_of

Planned = dict[tuple[LogicalPage, Version], Carried]

UNSAFE_MOVE = Message(
    "{api} moves between pages, and copying that would lose or change this version's entry. Move it by hand.",
    "{api} 被移到了另一个页面，照搬会丢失或改变本版本的条目，请手动移动。",
)
_IN_USE = Message("{page} still uses it.", "{page} 仍在引用该文件。")
_FILE_NAME = r"(?<![\w@+-])[\w@+-]++(?:\.[\w@+-]++)++"
_NEWER_DECLINED = Message(
    "it would list {api} while the newer {version} does not. Settle that version first.",
    "较新的 {version} 未能加入 {api}，因此也不加入本版本。请先处理该版本。",
)


def objections(
    comparison: Comparison, planned: Planned, declined: Collection[tuple[LogicalPage, Version]]
) -> dict[str, Text]:
    """The reasons, by the path that each page has now."""
    site = comparison.site
    if not planned:
        return {}
    return (
        dict(_unsafe_moves(comparison, planned))
        or dict(_skipping_newer(site, planned, declined))
        or dict(_in_use(site, planned))
    )


def _unsafe_moves(comparison: Comparison, planned: Planned) -> Iterator[tuple[str, Text]]:
    """The two pages of a move are written together or not at all."""
    site = comparison.site
    for move in comparison.moves.values():
        for version in site.live_versions(move.origin.set_index):
            carried = [planned.get((subject, version)) for subject in (move.origin, move.destination)]
            copies = (site.copy(subject, version) for subject in (move.origin, move.destination))
            before = [copy.new if copy else None for copy in copies]
            after = [each.after.new if each else content for each, content in zip(carried, before, strict=True)]
            if any(carried) and not move.is_safe(before, after, site.vocabulary):
                yield from ((each.before.path, UNSAFE_MOVE(api=move.api)) for each in carried if each)


def _skipping_newer(
    site: VersionedChange, planned: Planned, declined: Collection[tuple[LogicalPage, Version]]
) -> Iterator[tuple[str, Text]]:
    """An API that an older version lists and a newer one does not would read as withdrawn."""
    for subject, newer in declined:
        listed = _names(copy.new if (copy := site.copy(subject, newer)) else None)
        for version in site.live_versions(subject.set_index):
            each = planned.get((subject, version)) if version.order < newer.order else None
            if each and (lacking := _added(each) - listed):
                yield each.before.path, _NEWER_DECLINED(api=min(lacking), version=newer.label)


def _added(carried: Carried) -> set[str]:
    old, new = carried.before.new, carried.after.new
    changes = entry_changes(old, new) if isinstance(old, Page) and isinstance(new, Page) else None
    return _names(new) if changes is None else {each.new.name for each in changes if each.new and not each.old}


def _names(content: Content | None) -> set[str]:
    return {content.blocks[index].name for index in content.entry_indexes} if isinstance(content, Page) else set()


def _in_use(site: VersionedChange, planned: Planned) -> Iterator[tuple[str, Text]]:
    """Sites refer to an image in more ways than docsbot can follow, but always by its name."""
    after = {each.before.path: each.after for each in planned.values()}

    @cache
    def users(version: Version) -> dict[str, str]:
        """A page for each file name that the version will hold."""
        found: dict[str, str] = {}
        for _, path in site.head.pages(version):
            with suppress(UnreadableFileError):
                text = text_of(after[path].new) if path in after else site.change.head.text(path) or ""
                found |= dict.fromkeys(re.findall(_FILE_NAME, unquote(text)), path)
        return found

    for old, new in ((each.before, each.after) for each in planned.values()):
        name = basename(old.path)
        is_gone = new.new is None or name != basename(new.path)
        # Of a name with spaces, the last word is looked for.
        word = "".join(re.findall(_FILE_NAME, name)[-1:])
        if is_gone and not isinstance(old.new, Page | None) and (user := users(old.version).get(word)):
            yield old.path, _IN_USE(page=user)
