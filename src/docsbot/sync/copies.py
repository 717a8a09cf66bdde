"""Comparing two versions' copies of a file: whether it is there, what it is called, and then what it says."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from docsbot.model.paths import IMAGE_SUFFIXES
from docsbot.pages.edits import FileEdit
from docsbot.pages.markup import squeezed
from docsbot.pages.page import Page, parse_page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.change import Content, Copy
from docsbot.site.placeholders import expand, own_number, without_version
from docsbot.site.renames import are_alike
from docsbot.sync.merge.page import merge_page
from docsbot.sync.merge.result import MergeResult

_TARGET = r"\]\([^)]*+"


def merge_copies(source: Copy, target: Copy, addresses: frozenset[str] = frozenset()) -> list[MergeResult]:
    """The source's edits that the target lacks, or has made differently.

    Upstream moves its pages between releases, so an entry's own link follows only for the APIs in `addresses`, and
    between copies of one version.
    """
    results = _merge_presence(source, target)
    if source.new is not None and target.new is not None:
        results += _merge_content(source, target, addresses)
    return [replace(result, source=source, target=target) for result in results]


def new_addresses(copy: Copy) -> dict[str, tuple[str, str]]:
    """The old and the new link of each entry whose link the change edits."""
    old, new = copy.old, copy.new
    if not (isinstance(old, Page) and isinstance(new, Page) and new.entry_indexes):
        return {}
    pairs = [(i, j) for i, j in pair_blocks(old, new, edited=True).forward.items() if new.blocks[j].is_entry]
    # Reading an entry is slow, and most keep every address that they had.
    relinked = (
        (i, j) for i, j in pairs if re.findall(_TARGET, old.blocks[i].text) != re.findall(_TARGET, new.blocks[j].text)
    )
    links = {new.blocks[j].name: (old.entry(i).link, new.entry(j).link) for i, j in relinked}
    return {api: (before, after) for api, (before, after) in links.items() if before and before != after}


def same_content(a: Content | None, b: Content | None) -> bool:
    return a.text == b.text if isinstance(a, Page) and isinstance(b, Page) else a == b


def text_of(content: Content | None) -> str:
    return content.text if isinstance(content, Page) else ""


def _merge_presence(source: Copy, target: Copy) -> list[MergeResult]:
    if target.new is None:
        is_new = source.new is not None and source.old is None and target.old is None
        return [MergeResult(FileEdit("added"), "clean")] if is_new else []
    if source.new is None and source.old is not None:
        if not same_content(target.old, target.new):
            return [MergeResult(FileEdit("removed"), "diverged")]
        return [MergeResult(FileEdit("removed"), "clean" if are_alike(source.old, target.new) else "conflict")]
    if source.old_path != source.path and target.new_name and not source.new_name:
        return [MergeResult(FileEdit("renamed"), "conflict" if target.new_name_is_taken else "clean")]
    return []


def _merge_content(source: Copy, target: Copy, addresses: frozenset[str]) -> Sequence[MergeResult]:
    if isinstance(source.new, Page) and isinstance(target.new, Page):
        # A page that only one side had before is a catch-up: it owes nothing to the copy that was already there.
        if (source.old is None) != (target.old is None):
            return []
        empty = parse_page("", source.new.vocabulary)
        source_old, target_old = (old if isinstance(old, Page) else empty for old in (source.old, target.old))
        results = merge_page(
            source_old, source.new, target_old, target.new, source.version.label == target.version.label or addresses
        )
        return [each for each in results if each.state != "diverged" or not _differ_by_version(each, source, target)]
    if same_content(source.new, target.new) or same_content(source.old, source.new):
        return []
    is_edited = not same_content(target.old, target.new)
    if same_content(source.old, target.old):
        return [MergeResult(FileEdit("replaced"), "diverged" if is_edited else "clean")]
    # An image that already differed is this version's own. Data may need the same edit, which only a person can make.
    is_own = is_edited or source.old is None or target.path.lower().endswith(IMAGE_SUFFIXES)
    return [] if is_own else [MergeResult(FileEdit("replaced"), "conflict")]


def _differ_by_version(result: MergeResult, source: Copy, target: Copy) -> bool:
    """Whether the two readings agree, apart from each naming its own version or one of the two, in any place."""
    sides = list(zip(result.readings, (source.version, target.version), strict=True))
    either = "|".join(own_number(version) for _, version in sides)
    unnumbered = {squeezed(re.sub(either, "\0", expand(*side))) for side in sides}
    return len(unnumbered) == 1 or len({squeezed(without_version(*side)) for side in sides}) == 1
