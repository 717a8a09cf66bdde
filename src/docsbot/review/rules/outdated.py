"""Saying that the target branch has left a change behind: its pages moved, or its edits are there already."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from posixpath import basename

from docsbot.git.repository import GitError
from docsbot.model.cache import scoped_cache
from docsbot.model.findings import Violation
from docsbot.model.messages import Message, Text, Trusted, sentences
from docsbot.review.context import Review
from docsbot.review.rule import rule
from docsbot.site.change import VersionedChange
from docsbot.sync.outdated.moves import Relocation, find_relocations
from docsbot.sync.outdated.scope import settings_text, with_former_docs
from docsbot.sync.outdated.superseded import is_superseded

_MOST_NAMED = 3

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
    if site.docs_paths and not is_there and (moves := find_relocations(site, default)):
        name = None
        with suppress(GitError):
            name = default.name() if default and any(move.other_branch for move in moves) else None
        yield Violation(1, _told(moves, name), path=moves[0].path)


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
    first = moves[0]
    said.append((_ASK if first.old_copy_remains else _REOPEN if first.other_branch else _UPDATE_BRANCH)())
    return sentences(*said)
