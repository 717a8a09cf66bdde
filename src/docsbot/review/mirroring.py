"""The mirror check: which versions lag behind a change, and which copies disagree."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.cache import scoped_cache
from docsbot.model.findings import Severity, Violation
from docsbot.model.messages import Message, Text, sentences
from docsbot.model.report import Waiver
from docsbot.pages.edits import EditProse, FieldEdit, FileEdit, SetField
from docsbot.pages.page import Page
from docsbot.review.context import Review
from docsbot.review.disagreements import IF_MEANT, disagreement_findings
from docsbot.review.excerpts import quoted_edit
from docsbot.review.runner import sync_blocker
from docsbot.site.change import Copy, LogicalPage, VersionedChange
from docsbot.site.entry_changes import PageChange, is_rewrite
from docsbot.site.placeholders import expand
from docsbot.site.versions import Version, is_maintained, must_reach
from docsbot.sync.comparison import Comparison
from docsbot.sync.copies import same_content
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.waivers import covers, parse_waivers, resolved, waiver_line

MirrorGap = Literal[
    "missing", "maybe-missing", "missing-prose", "new-entry", "page", "differs", "new-version", "older-version"
]
_URGENCY: dict[MirrorGap, int] = {"missing": 0, "new-version": 0, "older-version": 2}

_WHAT = {
    "changed": Message("This edit to {api} is missing in {versions}.", "{api} 的这处修改还没有同步到 {versions}。"),
    "renamed": Message("The new name {api} is missing in {versions}.", "{versions} 尚未改用新名称 {api}。"),
    "removed": Message(
        "{api} is removed here but still listed in {versions}.", "{api} 已在此删除，但 {versions} 中仍然保留。"
    ),
    "added": Message(
        "{api} is new here and not listed in {versions}. Does it exist there?",
        "新增的 {api} 未出现在 {versions} 中。这些版本有这个 API 吗？",
    ),
    "prose": Message("The edit to {page} is missing in {versions}.", "{page} 的修改还没有同步到 {versions}。"),
    "added page": Message("{page} is new here and missing in {versions}.", "新增的 {page} 在 {versions} 中不存在。"),
    "removed page": Message(
        "{page} is deleted here but still in {versions}.", "{page} 已在此删除，但 {versions} 中仍然保留。"
    ),
    "renamed page": Message("{page} still has its old name in {versions}.", "{page} 在 {versions} 中仍是旧文件名。"),
}
_QUOTED = Message(
    "This edit to {what} is missing in {versions}: {edit}.", "{what} 的这处修改还没有同步到 {versions}：{edit}。"
)
_ALONE = Message(
    "Only {version} also has this edit to {what}{edit}.", "只有 {version} 对 {what} 多做了一处修改{edit}。"
)
_COLON = Message(": {edit}", "：{edit}")
_COPY_OR_DROP = Message("Make it in the other versions too, or take it out.", "请同步到其他版本，或撤销这处修改。")
_IF_NOT = Message(
    "If it does not belong there, add {waiver} to the description.", "如不适用，请在 PR 描述中加一行 {waiver}。"
)
_BY_HAND = Message("The page reads differently there, so copy it by hand.", "该处写法不同，需要手动修改。")
_DECLINED = Message("Sync would leave that page alone.", "该页面无法自动同步。")
_UPDATE_BRANCH = Message(
    "The target branch gained that after this change began, so update your branch first.",
    "该内容是本次变更开始后才加入目标分支的，请先更新你的分支。",
)
_OFFER = Message("It would fit: {command} copies it.", "如需同步，可以使用 {command}。")
_UNKNOWN_VERSION = Message(
    "The waiver for {name} does nothing: the versions are {versions}.", "对 {name} 的豁免无效：现有版本为 {versions}。"
)
_UNKNOWN_NAME = Message(
    "The waiver for {name} does nothing: this change edits no such API or page. A reason goes after `--`.",
    "对 {name} 的豁免无效：本次变更没有修改这个 API 或页面。原因请写在 `--` 之后。",
)


class MirrorReview(Struct, frozen=True):
    violations: Mapping[MirrorGap, list[Violation]]
    lagging: dict[str, set[Version]]
    """The versions that lack an edit, by API."""
    can_sync: bool
    waivers: list[Waiver]
    """Those that name a version."""
    notices: list[Text]


class _Lacking(Struct, frozen=True):
    """One edit, with a result for each version that lacks it. A page's prose is one edit."""

    subject: LogicalPage
    gap: MirrorGap
    kind: str
    results: list[MergeResult]
    has_one_maker: bool


@scoped_cache(1)
def review_mirroring(review: Review) -> MirrorReview:
    site, pages = review.site, review.page_changes
    waivers = list(dict.fromkeys([*parse_waivers(review.inputs.description), *review.inputs.waivers]))
    comparison, rewrites = Comparison(site, waivers, sync_blocker), is_rewrite(pages)
    violations: defaultdict[MirrorGap, list[Violation]] = defaultdict(list)
    lagging: defaultdict[str, set[Version]] = defaultdict(set)
    groups: list[_Lacking] = []

    def is_minor(gap: MirrorGap, result: MergeResult) -> bool:
        return rewrites and (not result.api or gap == "maybe-missing") and _is_rewritten(result.target)

    def report(gap: MirrorGap, found: Violation, result: MergeResult) -> None:
        violations[gap].append(replace(found, severity="note") if is_minor(gap, result) else found)

    for subject in site.subjects:
        results = [result for result in _merge_all(comparison, subject) if not result.is_cosmetic]
        for found, result in disagreement_findings([result for result in results if result.state == "diverged"]):
            report("differs", found, result)
        groups += _grouped(site, subject, results)
    asked = [
        group
        for group in groups
        if group.gap not in ("older-version", "new-version")
        and any(each.state == "clean" and not is_minor(group.gap, each) for each in group.results)
    ]
    subjects = dict.fromkeys(group.subject for group in asked)
    written = _planned(comparison, subjects) if asked else ()
    for group in groups:
        found_here = _violations(group, written if group.subject in subjects else None)
        for found, result in zip(found_here, group.results, strict=True):
            report(group.gap, found, result)
        if group.gap != "older-version" and (api := group.results[0].api):
            lagging[api].update(result.target.version for result in group.results)
    can_sync = any(each.target.path in written for group in asked for each in group.results)
    return MirrorReview(
        violations, lagging, can_sync, comparison.waivers, list(_idle_waivers(comparison, waivers, pages))
    )


def _planned(comparison: Comparison, subjects: Collection[LogicalPage]) -> Container[str]:
    """The paths that sync would write.

    The sources have passed the rules, and running those again on every merged page would double a check's time.
    """
    # The planner, its proof and their parsers are heavy, and a change in which nothing lags has no use for them.
    from docsbot.review.proof import find_damage
    from docsbot.sync.plan import plan

    return plan(comparison, find_damage, only=subjects).files


def _is_rewritten(copy: Copy) -> bool:
    """In a support page that was rewritten too, headings, contents and names follow that version's upstream."""
    return isinstance(copy.new, Page) and bool(copy.new.entry_indexes) and not same_content(copy.old, copy.new)


def _merge_all(comparison: Comparison, subject: LogicalPage) -> Iterator[MergeResult]:
    site = comparison.site
    sources, arrived = comparison.sources(subject), site.arrived_versions(subject.set_index)
    for version in site.versions_to_reach(subject.set_index) if sources else ():
        target = None if version in arrived else site.copy(subject, version)
        today = None if site.tip is site.base else site.copy_on_target_branch(subject, version)
        for source in sources:
            results = comparison.merge(subject, source, target) if target else []
            is_newer = today and not (target and same_content(target.old, today.new))
            yield from (
                _as_of_today(results, comparison.merge(subject, source, today), target)
                if today and is_newer
                else results
            )


def _as_of_today(
    results: Sequence[MergeResult], today: Sequence[MergeResult], target: Copy | None
) -> Iterator[MergeResult]:
    """The target branch may since have given the target an edit, or the page or entry that now needs one."""
    ours, theirs = ({(result.api, result.line) for result in side} for side in (results, today))
    yield from (result for result in results if result.state == "diverged" or (result.api, result.line) in theirs)
    if target is None or same_content(target.old, target.new):
        yield from (result for result in today if (result.api, result.line) not in ours)


def _grouped(site: VersionedChange, subject: LogicalPage, results: Sequence[MergeResult]) -> list[_Lacking]:
    """However many sources made an edit, it is reported from one."""
    makers: defaultdict[str | None, set[Version]] = defaultdict(set)
    versions = site.versions_to_reach(subject.set_index)
    chosen: dict[tuple[Version, str, str | None], tuple[MirrorGap, MergeResult]] = {}
    for result in results:
        makers[result.api].add(result.source.version)
        if result.state == "diverged":
            continue
        gap, kind = _classify(result)
        target = result.target.version
        if not must_reach(result.source.version, target, versions, site.settings.versions):
            if result.state != "clean" or not is_maintained(target, versions, site.settings.versions):
                continue
            gap = "older-version"
        elif result.target != site.copy(subject, target):  # It is the copy that the target branch has today.
            gap = "new-version"
        key = target, kind, result.api
        if key not in chosen or _URGENCY.get(gap, 1) < _URGENCY.get(chosen[key][0], 1):
            chosen[key] = gap, result
    groups: defaultdict[tuple[MirrorGap, str, str | None, str], list[MergeResult]] = defaultdict(list)
    for (_, kind, api), (gap, result) in chosen.items():
        groups[gap, kind, api, result.where].append(result)
    return [_Lacking(subject, gap, kind, group, len(makers[api]) == 1) for (gap, kind, api, _), group in groups.items()]


def _classify(result: MergeResult) -> tuple[MirrorGap, str]:
    if isinstance(result.edit, FileEdit) and result.verb != "replaced" and result.state == "clean":
        return "page", f"{result.verb} page"
    if not result.api:
        return "missing-prose", "prose"
    if result.verb == "added":
        return "new-entry", result.verb
    return "missing" if result.certain and result.weight == "wording" else "maybe-missing", result.verb


def _violations(group: _Lacking, written: Container[str] | None) -> Iterator[Violation]:
    """One for each lagging page, all with the same words, so that a report can show them as one.

    `written` are the paths that sync would write, if the planner was asked.
    """
    gap, kind, results, is_asked = group.gap, group.kind, group.results, written is not None
    written = written if written and gap not in ("older-version", "new-version") else ()
    first, versions = results[0], [result.target.version for result in results]
    what, labels = first.api or first.source.page, [version.label for version in versions]
    is_clean, syncs = (
        any(each.state == "clean" for each in results),
        any(each.target.path in written for each in results),
    )
    edit, edited = _quoted(first), sum(not same_content(each.target.old, each.target.new) for each in results)
    said = [_WHAT[kind](api=what, page=what, versions=labels)]
    if edit and (kind == "prose" or (kind == "changed" and not syncs)):
        said = [_QUOTED(what=what, versions=labels, edit=edit)]
    if gap == "new-version":
        said.append(_UPDATE_BRANCH())
    elif gap == "older-version":
        said.append(_OFFER(command=" ".join(["/docsbot sync-versions", *labels])))
    elif group.has_one_maker and kind in ("prose", "changed", "renamed") and edited > max(1, len(results) / 2):
        # The copies that were edited alike are the many, so it is the one with a further edit that stands out.
        odd = first.source.version
        alone = _ALONE(version=odd.label, what=what, edit=_COLON(edit=edit) if edit else ())
        said = [alone, _COPY_OR_DROP(), IF_MEANT(waiver=waiver_line([odd], [what]))]
    else:
        said += [_BY_HAND()] if not is_clean else [_DECLINED()] if is_asked and not syncs else []
        said += [] if gap == "missing" and is_clean else [_IF_NOT(waiver=waiver_line(versions, [what]))]
    for each in results:
        severity: Severity | None = "warning" if gap == "new-version" and _classify(each)[0] != "missing" else None
        path, target = each.source.path, each.target.path
        yield Violation(each.line, sentences(*said), (), severity, path, each.api, target, syncs=target in written)


def _quoted(result: MergeResult) -> Text | None:
    edit = result.edit
    wording = edit if isinstance(edit, EditProse | SetField) else edit.wording if isinstance(edit, FieldEdit) else None
    if not wording:
        return None
    return quoted_edit(*(expand(text, result.source.version) for text in (wording.before, wording.after)))


def _idle_waivers(comparison: Comparison, given: Sequence[Waiver], pages: Sequence[PageChange]) -> Iterator[Text]:
    site = comparison.site
    labels = list(dict.fromkeys(version.label for version in site.known_versions))
    for waiver in given if labels else ():
        understood = resolved(waiver, site.known_versions)
        known = (*understood.versions, *understood.apis) if understood.versions else ()
        for name in (name for name in waiver.versions or [""] if name not in known):
            yield _UNKNOWN_VERSION(name=name, versions=labels)
    names = dict.fromkeys(name for waiver in comparison.waivers for name in waiver.apis)
    copies = [copy for subject in site.subjects if names for copy in comparison.sources(subject)]
    paths = {path for copy in copies for path in (copy.page, copy.path)}
    apis = {
        entry.name for page in pages if names for change in page.entries for entry in (change.old, change.new) if entry
    }
    for name in names:
        if not any(covers(name, paths, api) for api in (None, *apis)):
            yield _UNKNOWN_NAME(name=name)
