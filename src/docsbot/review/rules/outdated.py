"""Saying that the target branch has left a change behind: its pages moved, or its edits are there already."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from posixpath import basename

from docsbot.git import Commit
from docsbot.git.history import DefaultBranch
from docsbot.git.repository import GitError
from docsbot.model.cache import scoped_cache
from docsbot.model.errors import DocsbotError
from docsbot.model.findings import Violation
from docsbot.model.messages import Message, Text, Trusted, quote, sentences
from docsbot.model.paths import is_text
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import Tree, decode
from docsbot.pages.align import align, gaps
from docsbot.review.backport import backport, backport_command
from docsbot.review.context import Review
from docsbot.review.rule import rule
from docsbot.site.change import VersionedChange
from docsbot.sync.outdated.moves import Relocation, find_relocations
from docsbot.sync.outdated.scope import settings_text, with_former_docs
from docsbot.sync.outdated.superseded import is_superseded

_MOST_NAMED = 3
_MOST_SHOWN, _MOST_PLACES, _MOST_LINES, _LONGEST_LINE = 3, 5, 4, 300

_ALREADY_THERE = Message(
    "The target branch already has every edit of this pull request, so it can be closed.",
    "目标分支已包含此 PR 的全部修改，可以关闭此 PR。",
)
_HAS_MOVED = Message("{what} moved to {place}{branch}.", "{what} 已迁移到{branch} {place}。")
_ALSO_THERE = Message(
    "Since this pull request was opened, {what} got a new home at {place}{branch}.",
    "此 PR 创建之后，{what} 已另行收录于{branch} {place}。",
)
_REWRITTEN = Message("{what} has been rewritten in another layout.", "{what} 已改写为新的格式。")
_ENTRIES = Message("{count} entries of {page}", "{page} 中的 {count} 个条目")
_ON_BRANCH = Message(" on the branch {name}", " {name} 分支的")
_ON_DEFAULT = Message(" on the default branch", "默认分支的")
_NEW_LAYOUT = Message("Its entries have another layout there.", "条目格式也已改变。")
_VERSIONS = Message("Today's versions: {versions}.", "现有版本：{versions}。")
_MORE = Message("Other pages that moved: {count}.", "另有 {count} 个页面也已迁移。")
_UPDATE_BRANCH = Message(
    "Update your branch, and redo the edits that are still missing there.", "请更新分支，并在新页面上补做仍缺少的修改。"
)
_REOPEN = Message(
    "Redo the edits that are still missing there, in a pull request to that branch.",
    "请向该分支提交 PR，补做仍缺少的修改。",
)
_ASK = Message(
    "The target branch still has its copy, so ask a maintainer which one should get these edits.",
    "目标分支上的旧页面仍在，请与维护者确认应修改哪一处。",
)
_NOT_KEPT = Message(
    "The target branch does not keep {versions} here, so these edits would be lost. "
    "Update your branch, and make them where the pages are now, or drop them.",
    "目标分支已不在此处保留 {versions}，这些修改不会生效。请更新分支，改到页面现在的位置，或去掉这些修改。",
)
_AS_TODAY = Message("This is the edit in today's pages.", "对应到现在的页面，修改如下。")
_REPLACE = Message("At {places}, change the text to {lines}.", "在 {places} 改为 {lines}。")
_ADD = Message("At {places}, add {lines}.", "在 {places} 新增 {lines}。")
_REMOVE = Message("At {places}, remove {lines}.", "在 {places} 删去 {lines}。")
_WRITE_FILE = Message("Write {places}.", "写入 {places}。")
_DELETE_FILE = Message("Delete {places}.", "删除 {places}。")
_MORE_EDITS = Message("Further places: {count}.", "另有 {count} 处修改。")
_COMMIT_FIRST = Message("Commit your edits first.", "请先提交你的修改。")
_COMMAND = Message(
    "On a new branch from {branch}, {command} makes it.", "基于{branch}新建分支后，运行 {command} 即可完成修改。"
)
_THAT_BRANCH = Message("that branch", "该分支")
_TARGET_BRANCH = Message("today's target branch", "最新的目标分支")
_SOME_LEFT = Message("It also lists what is left to do by hand.", "该命令还会列出需要手动完成的部分。")


@rule(
    "mirror/superseded",
    "warning",
    Review,
    Message("The target branch already has every edit of a change.", "目标分支已包含本次变更的全部修改。"),
    "mirror",
    "superseded",
)
def superseded(review: Review) -> Iterator[Violation]:
    site, is_there = _with_former_docs(review)
    if is_there:
        yield Violation(1, _ALREADY_THERE(), path=site.docs_paths[0])


@rule(
    "mirror/moved",
    "warning",
    Review,
    Message("The pages or entries that a change edits now live elsewhere.", "所修改的页面或条目已迁移到别处。"),
    "mirror",
    "moved",
)
def moved(review: Review) -> Iterator[Violation]:
    (site, is_there), default = _with_former_docs(review), review.inputs.default_branch
    if not site.docs_paths or is_there:
        return
    if moves := find_relocations(site, default):
        name = None
        with suppress(GitError):
            name = default.name() if default and any(move.other_branch for move in moves) else None
        yield Violation(1, sentences(_told(moves, name), _rescue(site, moves, default)), path=moves[0].path)
    elif abandoned := site.abandoned:
        labels = list(
            dict.fromkeys(version.label for version in sorted(abandoned.values(), key=lambda each: each.order))
        )
        yield Violation(1, _NOT_KEPT(versions=labels), path=next(iter(abandoned)))


@scoped_cache(1)
def _with_former_docs(review: Review) -> tuple[VersionedChange, bool]:
    """The change with the docs of its merge base counted too, and whether the target branch has all of it."""
    site, change = review.site, review.change
    if (former := settings_text(change.base)) != settings_text(change.tip):
        site = VersionedChange(change, with_former_docs(site.settings, former, change.tip))
    return site, bool(site.docs_paths) and is_superseded(site)


def _told(moves: Sequence[Relocation], default_branch: str | None) -> Text:
    other_branch = _ON_BRANCH(name=default_branch) if default_branch else _ON_DEFAULT
    said = []
    for move in moves[:_MOST_NAMED]:
        message = _REWRITTEN if move.in_place else _ALSO_THERE if move.old_copy_remains else _HAS_MOVED
        page, count = basename(move.path), len(move.apis)
        what = _ENTRIES(count=count, page=page) if count > _MOST_NAMED else move.apis or page
        branch = other_branch if move.other_branch else Trusted()
        said.append(message(what=what, place=move.new_path, branch=branch))
    if len(moves) > _MOST_NAMED:
        said.append(_MORE(count=len(moves) - _MOST_NAMED))
    if any(move.new_layout for move in moves):
        said.append(_NEW_LAYOUT())
    if versions := max((move.versions for move in moves), key=len):
        said.append(_VERSIONS(versions=versions))
    return sentences(*said, _ASK() if moves[0].old_copy_remains else None)


def _rescue(site: VersionedChange, moves: Sequence[Relocation], default: DefaultBranch | None) -> Text | None:
    """The edit as it would be in today's pages, and the command that makes it. Failing that, what to do by hand."""
    change, first = site.change, moves[0]
    tip = default.tip if default and first.other_branch else change.tip
    try:
        theirs = settings_text(tip) if first.other_branch else None
        plan = backport(change, tip, tip, load_settings(theirs) if theirs else site.settings)
    except DocsbotError:
        plan = None
    if not (plan and plan.patch.files):
        return None if first.old_copy_remains else (_REOPEN if first.other_branch else _UPDATE_BRANCH)()
    # The pages that the message has named come first.
    paths = sorted(plan.patch.files, key=lambda path: all(path != move.new_path for move in moves))
    places = defaultdict(list)
    for path in paths:
        for place, message, lines in _edits(path, tip, plan.patch.files[path]):
            places[message, lines].append(place)
    edits = [message(places=found[:_MOST_PLACES], lines=lines) for (message, lines), found in places.items()]
    unshown = sum(len(found[_MOST_PLACES if n < _MOST_SHOWN else 0 :]) for n, found in enumerate(places.values()))
    return sentences(
        _AS_TODAY(),
        *edits[:_MOST_SHOWN],
        _MORE_EDITS(count=unshown) if unshown else None,
        None if isinstance(change.head, Commit) else _COMMIT_FIRST(),
        _COMMAND(branch=_THAT_BRANCH if first.other_branch else _TARGET_BRANCH, command=backport_command(change)),
        _SOME_LEFT() if plan.patch.declined else None,
    )


def _edits(path: str, tip: Tree, content: bytes | None) -> Iterator[tuple[str, Message, tuple[Trusted, ...]]]:
    """Each place that changes in a file, what happens there, and to which lines."""
    name = "/".join(path.split("/")[-2:])
    if content is None or not tip.kind(path) or not is_text(path):
        yield name, _DELETE_FILE if content is None else _WRITE_FILE, ()
        return
    old, new = (text.split("\n") for text in (tip.text_or_empty(path), decode(content, path)))
    for removed, added in gaps(align(old, new), len(old), len(new)):
        gone, written = [old[i] for i in removed if old[i].strip()], [new[j] for j in added if new[j].strip()]
        if lines := written or gone:
            shown = [quote(line, _LONGEST_LINE) for line in lines[:_MOST_LINES]] + [Trusted("…")] * (
                len(lines) > _MOST_LINES
            )
            yield (
                f"{name}:{removed.start + 1}",
                _REPLACE if gone and written else _ADD if written else _REMOVE,
                tuple(shown),
            )
