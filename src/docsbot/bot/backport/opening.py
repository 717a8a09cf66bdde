"""Opening the pull request for one branch. Each step first looks whether an earlier run has taken it."""

import re
from collections.abc import Callable

from docsbot.bot import state
from docsbot.bot.backport.branches import Branches
from docsbot.bot.writer import OutdatedError, Writer
from docsbot.forges.protocol import PullRequest
from docsbot.forges.transport import OutcomeUnknownError, RejectedError
from docsbot.git import Commit
from docsbot.git.history import authors, commit_with_line
from docsbot.git.remote import TransferError
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Language, Message, Trusted, shortened
from docsbot.render.backport import backport_details
from docsbot.render.markdown import link, paragraphs
from docsbot.sync.backport.plan import Backport
from docsbot.sync.waivers import COMMAND, parse_waivers

TRAILER = "Docsbot-Backport"
_LONGEST_TITLE = 200
_MOST_AUTHORS = 20

_OPENING = Message(
    "This carries the docs edits of {pull}, by {author}, to {branch}.",
    "此 PR 将 {author} 在 {pull} 中的文档修改回合到 {branch}。",
)
_UNFINISHED = Message(
    "**It is not complete.** Push the edits that are left to this branch, then mark it ready for review.",
    "**回合尚未完成。** 请把剩余的修改推送到此分支，然后取消草稿状态。",
)


class NothingToOpenError(Exception):
    """The plan writes nothing, or may not be pushed."""

    def __init__(self, plan: Backport) -> None:
        self.plan = plan


def open_backport(writer: Writer, branches: Branches, target: str, *, may_push: bool) -> PullRequest:
    """The pull request that carries a merged one to `target`, whether it is new or was there already."""
    forge, pull = writer.forge, writer.conversation.pull
    name, trailer = f"docsbot/backport-{pull.number}-to-{target}", f"{TRAILER}: {pull.number}"
    if earlier := forge.pulls_from(name, target):
        return earlier[-1]
    is_pushed = bool(branches.existing([name]))
    tip = _pushed_onto(branches, name, target, trailer) if is_pushed else branches.tip(target)
    plan = branches.plan(branches.merged, tip)
    if not (plan.patch.files and may_push):
        raise NothingToOpenError(plan)
    title = shortened(f"[{target}] {' '.join(pull.title.split())}", _LONGEST_TITLE)
    writer.confirm()
    if not is_pushed:
        credit = "".join(f"Co-authored-by: {author}\n" for author in authors(branches.merged)[:_MOST_AUTHORS])
        message = f"{title}\n\nCarried from {pull.url}\n\n{trailer}\n{credit}"
        _push(branches, branches.clone.commit(tip.id, plan.patch.files, message), name)
        writer.done.append(f"push {name}")
    body = _description(writer, branches, plan, target, branches.settings(tip).language)

    def open_pull(draft: bool) -> PullRequest:
        return forge.open_pull(head=name, base=target, title=title, body=body, draft=draft)

    opened = _as_draft(open_pull) if plan.patch.declined else open_pull(False)
    writer.done.append(f"open {opened.url}")
    return opened


def _pushed_onto(branches: Branches, name: str, target: str, trailer: str) -> Commit:
    """The commit that an earlier run built on. Its branch stays as it is, with whatever people have added."""
    own, tip = branches.tips(name, target)
    found = commit_with_line(branches.clone, f"{tip.id}..{own.id}", trailer)
    if len(found) < 2:
        raise DocsbotError(f"the branch {name} is there already, without docsbot's commit; delete it and ask again")
    return Commit(branches.clone, found[1])


def _push(branches: Branches, commit: str, name: str) -> None:
    try:
        branches.clone.push(branches.forge.remote(branches.pull.repository), commit, name, expected="")
    except TransferError as error:
        if branches.existing([name]):
            raise OutdatedError(f"{name} appeared while docsbot pushed it") from None
        if error.is_refusal:
            raise DocsbotError(f"the forge refused the push of {name}; the token must be allowed to push") from None
        raise OutcomeUnknownError(f"cannot tell whether {name} was pushed: {error}") from None


def _as_draft(open_pull: Callable[[bool], PullRequest]) -> PullRequest:
    try:
        return open_pull(True)
    except RejectedError:  # Some plans have no drafts. The description still says that it is not complete.
        return open_pull(False)


def _description(writer: Writer, branches: Branches, plan: Backport, target: str, language: Language) -> str:
    """The original's description stays behind, since its test results and the issues that it closes are its own."""
    pull = writer.conversation.pull
    author = Trusted(f"@{pull.author}") if re.fullmatch(r"[\w-]+", pull.author) else pull.author
    opening = _OPENING.format(language, pull=pull_link(pull), author=author, branch=target)
    waivers = [*parse_waivers(pull.description), *state.waivers(writer.conversation)]
    lines = (" ".join(["/docsbot", COMMAND, *waiver.versions, *waiver.apis]) for waiver in waivers)
    return paragraphs(
        opening,
        _UNFINISHED.format(language) if plan.patch.declined else "",
        backport_details(plan, branches.merged, language, writer.forge.comment_limit // 2),
        *dict.fromkeys(line for line in lines if re.fullmatch(r"[\w ./-]{1,500}", line)),
    )


def pull_link(pull: PullRequest) -> Trusted:
    return Trusted(link(f"#{pull.number}", pull.url))
