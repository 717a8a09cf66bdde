"""Giving one copy of a page the edits of the others: all of them, or none and the reason why."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from posixpath import basename

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.messages import Message, Text
from docsbot.model.tree import LargeFile
from docsbot.pages.conflicts import conflict_lines
from docsbot.pages.edits import FileEdit
from docsbot.pages.page import Page, parse_page
from docsbot.site.change import Copy, LogicalPage
from docsbot.sync.comparison import Comparison
from docsbot.sync.copies import merge_copies, same_content, text_of
from docsbot.sync.declining import DeclinedError
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.merge.steps import apply_steps
from docsbot.sync.numbers import Renumberer
from docsbot.sync.validate import is_valid_merge

_UNCLEAR = Message(
    "it reads differently where {source} is edited. Make that edit there by hand.",
    "{source} 改动的内容在该页面中写法不同，请手动修改。",
)
_OWN_EDIT = Message(
    "its own edit differs from {source}. Make them agree by hand.", "该页面已有的修改与 {source} 不一致，请手动统一。"
)
_PASSED_OVER = Message(
    "it was edited too, but not as in {source}, which may be meant. To copy that anyway, sync to {version} by name.",
    "该页面也被修改过，却没有 {source} 的这处改动，可能是有意为之。如仍需同步，请指定版本 {version}。",
)
_SOURCES_DISAGREE = Message(
    "{source} and {other} are edited differently. Make them agree first.",
    "{source} 与 {other} 的修改不一致，请先统一。",
)
CONFLICTED = Message("{source} holds conflict markers. Resolve them first.", "{source} 含有冲突标记，请先解决冲突。")
_MASS_DELETION = Message(
    "{source} loses most of its content. If that is meant, sync to {version} by name.",
    "{source} 的大部分内容被删除了。如果是有意为之，请指定版本 {version} 再同步。",
)
_FAULTY = Message("{source} has a fault to mend first. {fault}", "{source} 有问题，请先修正：{fault}")
_WOULD_BREAK = Message(
    "the edit to {source} does not fit its lists, tables, headings or other markup. Make it by hand.",
    "照搬 {source} 的修改会破坏该页面的列表、表格、标题等结构，请手动修改。",
)
_NUMBERED_NAME = Message(
    "the name of {source} holds a number that may or may not be the docs' own version. Copy the file by hand.",
    "{source} 的文件名中含有版本号，无法判断它是否指文档自身的版本，请手动复制。",
)
_TOO_LARGE = Message("it is too large for docsbot to copy.", "文件过大，docsbot 无法复制。")
_MOST_PLACES_NAMED = 5


class Carried(Struct, frozen=True):
    before: Copy
    after: Copy
    sources: Sequence[Copy]
    """The copies that gave it something."""
    cautions: Sequence[Text] = ()

    @property
    def needs_menu(self) -> bool:
        """Whether the file comes, goes or gets another name."""
        return self.before.new is None or self.after.new is None or self.before.path != self.after.path


def carry(
    comparison: Comparison,
    subject: LogicalPage,
    sources: Sequence[Copy],
    target: Copy,
    numbers: Renumberer,
    *,
    insist: bool,
) -> Carried | None:
    """None if the target lacks nothing. `insist` says that a person asked for this very target."""
    updated, merge = target, partial(comparison.merge, subject)
    givers: list[Copy] = []
    cautions: list[Text] = []
    for source in sources:
        if not is_needed(results := merge(source, updated)):
            continue
        _require_clean(results, givers)
        _require_sound(comparison, subject, source, sources, target)
        if not insist:
            if comparison.is_mass_deletion(source):
                raise DeclinedError(_MASS_DELETION(source=source.path, version=target.version.label))
            _require_not_passed_over(results, [merge(each, target) for each in sources], target)
        merged = carry_edits(comparison.retargeted(source, updated), updated, merge)
        _require_known_name(comparison, subject, source, updated, merged)
        updated, said = numbers.renumber(source, updated, merged)
        cautions += said
        givers.append(source)
    return Carried(target, updated, givers, cautions) if givers else None


def carry_edits(
    source: Copy, target: Copy, merge: Callable[[Copy, Copy], Sequence[MergeResult]] = merge_copies
) -> Copy:
    """The target with all of the source's edits. If it cannot have them all, DeclinedError says why."""
    if not is_needed(results := merge(source, target)):
        return target
    _require_clean(results, ())
    actions, merged = {result.edit.action for result in results if isinstance(result.edit, FileEdit)}, target
    if actions - {"renamed"}:
        merged = replace(merged, new=source.new)
    elif isinstance(target.new, Page):
        text = apply_steps(target.new, [step for result in results for step in result.steps])
        merged = replace(merged, new=parse_page(text, target.new.vocabulary))
    if "renamed" in actions:
        merged = replace(merged, path=target.new_name, new_name="")
    if isinstance(merged.new, LargeFile):
        raise DeclinedError(_TOO_LARGE())
    pages = [page for page in (source.old, source.new, target.new, merged.new) if isinstance(page, Page)]
    if len(pages) == 4 and not is_valid_merge(*pages):
        raise DeclinedError(_WOULD_BREAK(source=source.path))
    # What is written must be what the check then accepts.
    if left := [result.where for result in merge(source, merged) if not result.is_cosmetic]:
        raise DeclinedError(_UNCLEAR(source=left[:1]))
    return merged


def is_needed(results: Sequence[MergeResult]) -> bool:
    """Cosmetic edits alone are carried if they all fit, and are otherwise not worth a complaint."""
    return any(not each.is_cosmetic for each in results) or {each.state for each in results} == {"clean"}


def _require_clean(results: Sequence[MergeResult], givers: Sequence[Copy]) -> None:
    if where := next((result.where for result in results if result.state == "diverged"), None):
        raise DeclinedError(
            _SOURCES_DISAGREE(source=where, other=givers[0].path) if givers else _OWN_EDIT(source=where)
        )
    if unclear := [result.where for result in results if result.state == "conflict"]:
        raise DeclinedError(_UNCLEAR(source=list(dict.fromkeys(unclear))[:_MOST_PLACES_NAMED]))


def _require_sound(
    comparison: Comparison, subject: LogicalPage, source: Copy, sources: Sequence[Copy], target: Copy
) -> None:
    if len(conflict_lines(text_of(target.new))) > len(conflict_lines(text_of(target.old))):
        raise DeclinedError(CONFLICTED(source=target.path))
    if fault := comparison.fault_in(source):
        raise DeclinedError(_FAULTY(source=f"{fault.path}:{fault.line}", fault=fault.message))
    # A copy with the edit and a typo beside it holds all of a clean copy's edit, so both directions count.
    for other in [*sources, target]:
        for result in [*comparison.merge(subject, source, other), *comparison.merge(subject, other, source)]:
            if result.state == "diverged":
                raise DeclinedError(_SOURCES_DISAGREE(source=result.where, other=result.target.path))


def _require_not_passed_over(
    results: Sequence[MergeResult], by_source: Sequence[Sequence[MergeResult]], target: Copy
) -> None:
    """An author who makes an edit in several copies, and edits this one without it, may mean to.

    An edit in one copy only is a later thought, and is carried.
    """
    if same_content(target.old, target.new):
        return
    made_in = Counter(place for lacking in by_source for place in set(map(_place, lacking)))
    for result in results:
        if not result.is_cosmetic and made_in[_place(result)] > 1:
            raise DeclinedError(_PASSED_OVER(source=result.where, version=target.version.label))


def _place(result: MergeResult) -> object:
    """What tells one edit from another, whichever source made it."""
    return result.api or (result.steps[0].index if result.steps else None)


def _require_known_name(comparison: Comparison, subject: LogicalPage, source: Copy, target: Copy, merged: Copy) -> None:
    """A new file's name is renumbered only if its old name, or some other version's copy, shows that it varies."""
    if merged.page == source.page or (target.new is not None and merged.path == target.path):
        return
    site = comparison.site
    copies = (site.copy(subject, version) for version in site.live_versions(subject.set_index))
    has_twin = any(
        copy and copy.new is not None and not copy.new_name and copy.version != source.version for copy in copies
    )
    if not has_twin and not (target.new is not None and basename(source.old_path) != basename(target.path)):
        raise DeclinedError(_NUMBERED_NAME(source=source.path))
