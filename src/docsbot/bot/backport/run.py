"""Answering requests for backports: before the merge with what would be carried, and after it by carrying that."""

import logging
import shlex
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from docsbot.bot import state
from docsbot.bot.backport import requests
from docsbot.bot.backport.branches import Branches
from docsbot.bot.backport.opening import NothingToOpenError, open_backport, pull_link
from docsbot.bot.backport.requests import BY_LABEL, BackportAnswer, BackportRequest
from docsbot.bot.writer import Writer
from docsbot.forges.protocol import PullRequest
from docsbot.forges.transport import TemporaryError
from docsbot.git import Change
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Text, quote
from docsbot.model.settings import Settings
from docsbot.render.backport import backport_details
from docsbot.render.markdown import fenced, paragraphs
from docsbot.review.backport import backport_command
from docsbot.sync.backport.plan import Backport

MAX_BRANCHES = 10

_ABOUT = Message("**{branch}**: {text}", "**{branch}**：{text}")
_NO_BRANCH = Message("there is no such branch.", "该分支不存在。")
_OWN_BRANCH = Message("that is this pull request's own target.", "此 PR 的目标分支就是它，无需回合。")
_NOT_A_WRITER = Message(
    "the label was not put on by someone with write access. They can ask with `/docsbot backport`.",
    "添加该标签的人没有写权限，因此不执行。有写权限的成员可以评论 `/docsbot backport`。",
)
_FAILED = Message(
    "it failed: {reason}. To try again, comment {command}.", "回合失败：{reason}。如需重试，请评论 {command}。"
)
_OPENED = Message("carried in {pull}.", "已在 {pull} 中回合。")
_DRAFT = Message("carried in {pull}, a draft that lists what is left.", "已创建草稿 {pull}，其中列出了待完成的修改。")
_CLOSED = Message(
    "{pull} carried it and was closed. Reopen that one.", "{pull} 曾用于此次回合，但已关闭，请重新打开它。"
)
_NOTHING = Message("there is nothing to carry.", "没有需要回合的内容。")
_ALL_LEFT = Message("no page can be carried automatically.", "没有可以自动回合的页面。")
_NO_PUSH = Message(
    "pushing is switched off in the settings. Run this on a new branch from it:",
    "配置中已关闭推送。请基于该分支新建分支，并运行：",
)
_WOULD_OPEN = Message("a pull request would be opened.", "将创建一个 PR。")
_WOULD_DRAFT = Message("a draft would be opened, since some edits are left.", "部分修改需手动完成，将创建一个草稿 PR。")
_AT_MERGE = Message(
    "docsbot backports this when it is merged. As it stands now:", "此 PR 合入后，docsbot 将进行回合。按目前的内容："
)

log = logging.getLogger("docsbot")


def refusals(names: Sequence[str], branches: Branches) -> dict[str, Text]:
    """Why no backport can go to a branch, for each of those for which that is so."""
    existing, own = branches.existing(names), branches.pull.base_branch
    return {name: _OWN_BRANCH() if name == own else _NO_BRANCH() for name in names if name not in existing - {own}}


def preview(
    names: Sequence[str], refused: dict[str, Text], change: Change, branches: Branches, settings: Settings
) -> str:
    answers = _Answers(branches, settings, len(names))
    for name in names:
        try:
            if name in refused:
                answers.add(name, refused[name])
                continue
            plan = branches.plan(change, branches.tip(name))
            verdict = (_WOULD_DRAFT if plan.patch.declined else _WOULD_OPEN) if plan.patch.files else _no_files(plan)
            answers.add(name, verdict(), answers.details(plan, change, files=True))
        except TemporaryError:
            raise
        except DocsbotError as error:
            answers.fail(name, error)
    return paragraphs(_AT_MERGE.format(settings.language) if set(names) - refused.keys() else "", *answers.texts)


def preview_labels(writer: Writer, change: Change, branches: Branches, settings: Settings) -> None:
    """Says once, for each label on an open pull request, what it will do."""
    shown = requests.previewed(writer.conversation)
    new = [each for each in requests.by_label(writer.conversation, settings) if each not in shown][:MAX_BRANCHES]
    if new:
        text = preview([each.branch for each in new], _refused(new, branches, settings), change, branches, settings)
        _post(writer, "say what the labels will backport", BackportAnswer(previewed=tuple(new)), text)


def carry_out(
    writer: Writer,
    branches: Branches,
    settings: Settings,
    fresh: Iterable[state.CommandReply],
    review: Callable[[int], object] | None,
) -> None:
    """For a merged pull request. `fresh` are this run's replies, which the forge may not have stored."""
    conversation = writer.conversation
    asked = [*requests.by_command([*state.answers(conversation), *fresh]), *requests.by_label(conversation, settings)]
    done = requests.settled(conversation)
    pending = [request for request in dict.fromkeys(asked) if request not in done]
    names = list(dict.fromkeys(request.branch for request in pending))
    if not names or writer.dry_run:
        writer.done += (f"backport to {name}" for name in names)
        return
    refused = _refused(pending, branches, settings)
    answers, setback = _Answers(branches, settings, len(names)), None
    for name in names:
        try:
            if name in refused:
                answers.add(name, refused[name])
            else:
                opened = open_backport(writer, branches, name, may_push=settings.bot.push)
                _review(opened, review)
                answers.add(name, _told(opened))
        except NothingToOpenError as unopened:
            answers.unopened(name, unopened.plan)
        except TemporaryError as error:
            setback = error  # The other branches need not wait for this one.
        except DocsbotError as error:
            answers.fail(name, error)
    if setback:
        raise setback
    _post(writer, "say what was backported", BackportAnswer(settled=tuple(pending)), paragraphs(*answers.texts))


def _refused(pending: Sequence[BackportRequest], branches: Branches, settings: Settings) -> dict[str, Text]:
    names = list(dict.fromkeys(request.branch for request in pending))
    unchecked = set(names) - {request.branch for request in pending if request.origin != BY_LABEL}
    if unchecked:
        unchecked -= requests.labelled_by_writers(branches.forge, branches.pull.number, settings)
    return refusals(names, branches) | dict.fromkeys(unchecked, _NOT_A_WRITER())


def _review(opened: PullRequest, review: Callable[[int], object] | None) -> None:
    """A pull request that a workflow's token opens starts no workflow. One that cannot be checked says so itself."""
    try:
        if review and opened.state == "open":
            review(opened.number)
    except TemporaryError:
        raise
    except DocsbotError as error:
        log.warning("%s could not be checked: %s", opened.url, error)


def _told(opened: PullRequest) -> Text:
    message = _CLOSED if opened.state == "closed" else _DRAFT if opened.draft else _OPENED
    return message(pull=pull_link(opened))


def _no_files(plan: Backport) -> Message:
    return _ALL_LEFT if plan.patch.declined else _NOTHING


def _post(writer: Writer, what: str, record: BackportAnswer, text: str) -> None:
    # GitCode takes no comment on a merged pull request unless the repository allows it, and then only the log tells.
    post = partial(writer.forge.post_comment, writer.conversation.pull.number, record.above(text))
    if not writer.write(what, post, optional=True):
        log.warning("%s: %s", writer.conversation.pull.url, text)


class _Answers:
    """One paragraph or more for each branch, which together fit in a comment."""

    def __init__(self, branches: Branches, settings: Settings, count: int) -> None:
        self._branches, self._language = branches, settings.language
        self._room = branches.forge.comment_limit * 3 // 4 // count
        self.texts: list[str] = []

    def add(self, branch: str, text: Text, *more: str) -> None:
        self.texts += (_ABOUT.format(self._language, branch=branch, text=text), *more)

    def details(self, plan: Backport, change: Change, *, files: bool = False) -> str:
        return backport_details(plan, change, self._language, self._room, files=files)

    def fail(self, branch: str, error: DocsbotError) -> None:
        self.add(branch, _FAILED(reason=quote(str(error), 600), command=f"/docsbot backport {branch}"))

    def unopened(self, branch: str, plan: Backport) -> None:
        forge, pull, change = self._branches.forge, self._branches.pull, self._branches.merged
        if plan.patch.files:
            fetch = shlex.join(["git", "fetch", forge.remote(pull.repository).url, forge.head_ref(pull.number)])
            self.add(branch, _NO_PUSH(), fenced(f"{fetch} && {backport_command(change)}", "sh"))
        else:
            self.add(branch, _no_files(plan)(), self.details(plan, change))
