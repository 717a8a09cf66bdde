"""Giving one copy of a page the edits of the others: all of them, or none and the reason why."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.messages import Message, Text
from docsbot.pages.conflicts import conflict_lines
from docsbot.pages.page import Page, parse_page
from docsbot.site.change import Content, Copy, LogicalPage
from docsbot.site.placeholders import for_version, mentions
from docsbot.sync.comparison import Comparison, Lapse
from docsbot.sync.copies import same_content
from docsbot.sync.merge.steps import BlockMerge, apply_steps
from docsbot.sync.validate import is_valid_merge

_UNCLEAR = Message(
    "it reads differently where {source} is edited. Make that edit there by hand.",
    "该页面在 {source} 所改之处的写法不同，请手动修改。",
)
_OWN_EDIT = Message(
    "its own edit differs from {source}. Make them agree by hand.", "它自身的修改与 {source} 不一致，请手动统一。"
)
_PASSED_OVER = Message(
    "it was edited too, but not as in {source}, which may be meant. To copy that anyway, sync to {version} by name.",
    "该页面也被修改过，却没有 {source} 的这处改动，可能是有意为之。如仍需同步，请指定版本 {version}。",
)
_SOURCES_DISAGREE = Message(
    "{source} and {other} are edited differently. Make them agree first.",
    "{source} 与 {other} 的修改不一致，请先统一。",
)
_CONFLICTED = Message("{source} holds conflict markers. Resolve them first.", "{source} 含有冲突标记，请先解决冲突。")
_GUTTED = Message(
    "{source} loses most of its content. If that is meant, sync to {version} by name.",
    "{source} 的大部分内容被删除了。如果是有意为之，请指定版本 {version} 再同步。",
)
_FAULTY = Message("{source} has a fault to mend first. {fault}", "{source} 有问题，请先修正：{fault}")
_WOULD_BREAK = Message(
    "the edit to {source} would break a table, a class or a pair of markers there. Make it by hand.",
    "照搬 {source} 的修改会破坏该页面的表格、类或成对标记，请手动修改。",
)
_NO_NUMBER = Message(
    "the edit to {source} holds a version number that cannot be derived for it. Copy the edit by hand.",
    "{source} 的修改中含有无法推导的版本号，请手动修改。",
)
_MOST_PLACES_NAMED = 5


class DeclinedError(Exception):
    def __init__(self, reason: Text) -> None:
        self.reason = reason


class Carried(Struct, frozen=True):
    before: Copy
    after: Copy
    sources: Sequence[Copy]
    """The copies that gave it something."""
    named_versions: Sequence[str]
    """Numbers of the sources' versions that the new text states, and that may not hold for this one."""


def carry(
    comparison: Comparison, subject: LogicalPage, sources: Sequence[Copy], target: Copy, *, insist: bool
) -> Carried | None:
    """None if the target lacks nothing. `insist` says that a person asked for this very target."""
    updated = target
    givers: list[Copy] = []
    named: list[str] = []
    for source in sources:
        lapses = comparison.lapses(subject, source, updated)
        if all(lapse.is_cosmetic for lapse in lapses) and (not lapses or not all(lapse.is_clear for lapse in lapses)):
            continue
        _require_clear(lapses, givers)
        _require_sound(comparison, subject, source, sources, target)
        if not insist:
            if comparison.is_mass_deletion(source):
                raise DeclinedError(_GUTTED(source=source.path, version=target.version.label))
            _require_not_passed_over(comparison, subject, lapses, sources, target)
        before, updated = updated, _applied(comparison, subject, lapses)
        pages = [page for page in (source.old, source.new, before.new, updated.new) if isinstance(page, Page)]
        if len(pages) == 4 and not is_valid_merge(*pages):
            raise DeclinedError(_WOULD_BREAK(source=source.path))
        # What is written must be what the check then accepts.
        if left := [lapse.where for lapse in comparison.lapses(subject, source, updated) if not lapse.is_cosmetic]:
            raise DeclinedError(_UNCLEAR(source=left[:1]))
        named += _named_versions(source, _text(before.new), _text(updated.new), target)
        givers.append(source)
    return Carried(target, updated, givers, named) if givers else None


def _require_clear(lapses: Sequence[Lapse], givers: Sequence[Copy]) -> None:
    for lapse in lapses:
        if lapse.is_disagreement and givers:
            raise DeclinedError(_SOURCES_DISAGREE(source=lapse.where, other=givers[0].path))
        if lapse.is_disagreement:
            raise DeclinedError(_OWN_EDIT(source=lapse.where))
    if unclear := [lapse.where for lapse in lapses if not lapse.is_clear]:
        raise DeclinedError(_UNCLEAR(source=list(dict.fromkeys(unclear))[:_MOST_PLACES_NAMED]))


def _require_sound(
    comparison: Comparison, subject: LogicalPage, source: Copy, sources: Sequence[Copy], target: Copy
) -> None:
    if len(conflict_lines(_text(target.new))) > len(conflict_lines(_text(target.old))):
        raise DeclinedError(_CONFLICTED(source=target.path))
    if fault := comparison.fault_in(source):
        raise DeclinedError(_FAULTY(source=f"{fault.path}:{fault.line}", fault=fault.message))
    # A copy with the edit and a typo beside it holds all of a clean copy's edit, so both directions count.
    for other in [*sources, target]:
        for lapse in [*comparison.lapses(subject, source, other), *comparison.lapses(subject, other, source)]:
            if lapse.is_disagreement:
                raise DeclinedError(_SOURCES_DISAGREE(source=lapse.where, other=lapse.target.path))


def _require_not_passed_over(
    comparison: Comparison, subject: LogicalPage, lapses: Sequence[Lapse], sources: Sequence[Copy], target: Copy
) -> None:
    """An author who makes an edit in several copies, and edits this one without it, may mean to.

    An edit in one copy only is a later thought, and is carried.
    """
    if same_content(target.old, target.new):
        return
    made_in = Counter(
        place for source in sources for place in {_place(lapse) for lapse in comparison.lapses(subject, source, target)}
    )
    for lapse in lapses:
        if not lapse.is_cosmetic and made_in[_place(lapse)] > 1:
            raise DeclinedError(_PASSED_OVER(source=lapse.where, version=target.version.label))


def _place(lapse: Lapse) -> object:
    """What tells one edit from another, whichever source made it."""
    edit = lapse.edit
    return lapse.api or (edit.steps[0].index if isinstance(edit, BlockMerge) and edit.steps else None)


def _applied(comparison: Comparison, subject: LogicalPage, lapses: Sequence[Lapse]) -> Copy:
    source, target = lapses[0].source, lapses[0].target
    edits = [lapse.edit for lapse in lapses]
    steps = [step for edit in edits if isinstance(edit, BlockMerge) for step in edit.steps]
    if "added" in edits or "removed" in edits or "replaced" in edits:
        target = replace(target, new=source.new)
    elif steps and isinstance(target.new, Page):
        target = replace(target, new=parse_page(apply_steps(target.new, steps), target.new.vocabulary))
    if "renamed" in edits:
        target = replace(target, path=comparison.site.head.path(target.version, subject.name) or target.path)
    return target


def _named_versions(source: Copy, before: str, after: str, target: Copy) -> list[str]:
    named = Counter(mentions(after, source.version)) - Counter(mentions(before, source.version))
    # Each release line has its own patch numbers.
    names_a_patch = any(number.count(".") >= len(source.version.number) for number in named)
    if names_a_patch or for_version(after, target.version) is None:
        raise DeclinedError(_NO_NUMBER(source=source.path))
    return list(named)


def _text(content: Content | None) -> str:
    return content.text if isinstance(content, Page) else ""
