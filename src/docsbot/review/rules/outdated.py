"""Saying that the target branch has left a change behind: its pages moved, or its edits are there already."""

from collections.abc import Sequence
from contextlib import suppress
from posixpath import basename

from docsbot.git.repository import GitError
from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Language, Message, Trusted, run_together
from docsbot.review.rules.review import reviewed_paths
from docsbot.site.change import VersionedChange
from docsbot.sync.outdated.moves import DefaultBranch, Relocation, find_relocations
from docsbot.sync.outdated.scope import settings_text, with_former_docs
from docsbot.sync.outdated.superseded import is_superseded

MOVED = Rule(
    "mirror/moved",
    "warning",
    Message("The pages or entries that a change edits now live elsewhere.", "所修改的页面或条目已迁移到别处。"),
)
SUPERSEDED = Rule(
    "mirror/superseded",
    "warning",
    Message("The target branch already has every edit of a change.", "目标分支已包含本次变更的全部修改。"),
)
RULES = (MOVED, SUPERSEDED)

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


def review_outdated(site: VersionedChange, default: DefaultBranch | None) -> Finding | None:
    change, language = site.change, site.settings.language
    if (former := settings_text(change.base)) != settings_text(change.tip):
        site = VersionedChange(change, with_former_docs(site.settings, former, change.tip))
    paths = [*site.touched_paths, *reviewed_paths(change, site.settings)]
    if paths and is_superseded(site):
        return SUPERSEDED.finding(_ALREADY_THERE.format(language), paths[0])
    if paths and (moves := find_relocations(site, default)):
        name = None
        with suppress(GitError):
            name = default.name() if default and any(move.other_branch for move in moves) else None
        return MOVED.finding(_told(moves, name, language), moves[0].path)
    return None


def _told(moves: Sequence[Relocation], default_branch: str | None, language: Language) -> str:
    other_branch = _ON_BRANCH.format(language, name=default_branch) if default_branch else _ON_DEFAULT
    sentences = []
    for move in moves[:_MOST_NAMED]:
        message = _REWRITTEN if move.in_place else _ALSO_THERE if move.old_copy_remains else _HAS_MOVED
        page, count = basename(move.path), len(move.apis)
        what = _ENTRIES.format(language, count=count, page=page) if count > _MOST_NAMED else move.apis or page
        branch = other_branch if move.other_branch else Trusted()
        sentences.append(message.format(language, what=what, place=move.new_path, branch=branch))
    if len(moves) > _MOST_NAMED:
        sentences.append(_MORE.format(language, count=len(moves) - _MOST_NAMED))
    if any(move.new_layout for move in moves):
        sentences.append(_NEW_LAYOUT.format(language))
    if versions := max((move.versions for move in moves), key=len):
        sentences.append(_VERSIONS.format(language, versions=versions))
    first = moves[0]
    sentences.append(
        (_ASK if first.old_copy_remains else _REOPEN if first.other_branch else _UPDATE_BRANCH).format(language)
    )
    return run_together(sentences, language)
