"""Comparing two versions' copies of a file: whether it is there, what it is called, and then what it says."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from docsbot.model.paths import IMAGE_SUFFIXES
from docsbot.pages.markup import squeezed
from docsbot.pages.page import Page, parse_page
from docsbot.site.change import Content, Copy, LogicalPage
from docsbot.site.placeholders import expand, for_version, without_version
from docsbot.site.renames import are_alike
from docsbot.sync.merge.page import compare
from docsbot.sync.merge.steps import BlockMerge

FileEdit = Literal["added", "removed", "renamed", "replaced", "contested", "unmergeable"]
"""What the target file lacks as a whole.

`contested`: the change did something else to it. `unmergeable`: it has its own.
"""


class Shortfall(Struct, frozen=True):
    file: FileEdit | None = None
    answers: Sequence[BlockMerge] = ()


def shortfall(subject: LogicalPage, source: Copy, target: Copy) -> Shortfall:
    if source.new is None:
        if target.new is None or source.old is None:
            return Shortfall()
        if not same_content(target.old, target.new):
            return Shortfall("contested")
        return Shortfall("removed" if are_alike(source.old, target.new) else "unmergeable")
    if target.new is None:
        return Shortfall("added" if source.old is None and target.old is None else None)
    renamed = _has_name(source, subject.name) and not _has_name(target, subject.name) and source.old_path != source.path
    moved: FileEdit | None = None if not renamed else "unmergeable" if target.new_name_is_taken else "renamed"
    if isinstance(source.new, Page) and isinstance(target.new, Page):
        return Shortfall(moved, _page_answers(source, target, source.new, target.new))
    if same_content(source.new, target.new) or same_content(source.old, source.new):
        return Shortfall(moved)
    is_edited = not same_content(target.old, target.new)
    if same_content(source.old, target.old):
        return Shortfall("contested" if is_edited else "replaced")
    # An image that already differed is this version's own. Data may need the same edit, which only a person can make.
    return Shortfall(
        None if is_edited or source.old is None or target.path.lower().endswith(IMAGE_SUFFIXES) else "unmergeable"
    )


def same_content(a: Content | None, b: Content | None) -> bool:
    return a.text == b.text if isinstance(a, Page) and isinstance(b, Page) else a == b


def _has_name(copy: Copy, name: str) -> bool:
    return f"/{copy.path}".endswith(f"/{for_version(name, copy.version)}")


def _page_answers(source: Copy, target: Copy, new: Page, theirs: Page) -> Sequence[BlockMerge]:
    # A page that only one side had before is a catch-up: it owes nothing to the copy that was already there.
    if (source.old is None) != (target.old is None):
        return ()
    empty = parse_page("", new.vocabulary)
    base, target_base = (old if isinstance(old, Page) else empty for old in (source.old, target.old))
    answers = compare(base, new, target_base, theirs)
    return [answer for answer in answers if answer.state != "differs" or not _differ_by_version(answer, source, target)]


def _differ_by_version(answer: BlockMerge, source: Copy, target: Copy) -> bool:
    """Whether the two readings agree, apart from each naming its own version or both naming one of the two."""
    sides = list(zip(answer.readings, (source.version, target.version), strict=True))
    return any(len({squeezed(read(*side)) for side in sides}) == 1 for read in (expand, without_version))
