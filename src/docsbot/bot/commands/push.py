"""The commands that write pages: as one commit on the analysed head, or as a patch where the bot cannot push."""

import logging
import re
import shlex
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from docsbot.bot import state
from docsbot.bot.commands.context import CommandContext, Invocation, Reply
from docsbot.bot.commands.waive import unknown_versions, words
from docsbot.bot.writer import OutdatedError
from docsbot.forges.protocol import PullRequest
from docsbot.forges.transport import OutcomeUnknownError
from docsbot.git.history import commit_with_line
from docsbot.git.remote import TransferError
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Trusted
from docsbot.model.patch import Patch
from docsbot.model.paths import is_protected
from docsbot.model.report import Waiver
from docsbot.model.settings import SETTINGS_FILE
from docsbot.render.causes import grouped
from docsbot.render.markdown import fenced, folded, is_safe_to_quote, paragraphs
from docsbot.render.sync import LOOK, UNTESTED, listed
from docsbot.review.fix import plan_fix, unfixed
from docsbot.review.proof import find_harm
from docsbot.review.runner import sync_blocker
from docsbot.sync.plan import plan_sync
from docsbot.sync.waivers import parse_waivers

TRAILER = "Docsbot-Command"
MAX_LISTED = 15
# Phones and Chinese input methods turn two hyphens into a dash.
_DASHES = r"(?<![\w.-])(?:--|[–—]{1,2})"
_FROM = rf"{_DASHES}from\b[\s=]*(\S*)"

log = logging.getLogger("docsbot")

ONE_SOURCE = Message(
    "Not run: `--from` takes one version, as in `/docsbot sync-versions --from 2.12`.",
    "未执行：`--from` 后面只能写一个版本，例如 `/docsbot sync-versions --from 2.12`。",
)
NOTHING_TO_WRITE = Message("There is nothing to write at {head}.", "提交 {head} 中没有可以自动修改的内容。")
PUSHED = Message(
    "Pushed {commit} on top of {head}. Run `git pull` before your next push.",
    "已在 {head} 之上推送提交 {commit}。下次推送前请先运行 `git pull`。",
)
CI_WAITS = Message(
    "CI for this commit may be waiting for a maintainer's approval.", "此提交的 CI 可能需要维护者批准后才会运行。"
)
UNFIXED = Message("{place}: {message}", "{place}：{message}")
LEFT = Message("Left for you to do by hand:", "以下内容需要手动处理：")
CANNOT_PUSH = Message(
    "docsbot cannot push to this branch: {reason} To make the change yourself, run this on the branch:",
    "docsbot 无法推送到此分支：{reason}请在该分支上运行以下命令，自行完成修改：",
)
PATCH = Message("Or apply this patch", "也可以应用这份补丁")
APPLY = Message("Save it and run `git apply FILE` at {head}.", "保存后在 {head} 上运行 `git apply 文件名`。")
THEN = Message(
    "Then commit and push. Where the project wants one commit per pull request:",
    "然后提交并推送。如果项目要求每个 PR 只有一个提交：",
)
AMEND = "git commit --amend --no-edit && git push --force-with-lease"
SWITCHED_OFF = Message("pushing is switched off in its settings.", "配置中已关闭推送。")
BRANCH_GONE = Message("it has been deleted.", "该分支已被删除。")
FORK_UNSEEN = Message(
    "its token cannot see the fork, which is private or has been deleted.",
    "docsbot 的令牌无法访问该 fork，它可能是私有仓库或已被删除。",
)
NOT_THEIRS = Message(
    "it is in this repository, where you have no write access.", "该分支位于本仓库，而命令的发送者没有本仓库的写权限。"
)
DEFAULT_BRANCH = Message("it is this repository's default branch.", "该分支是本仓库的默认分支。")
REFUSED = Message("the forge refused the push.", "平台拒绝了推送。")
FORKS = {
    "switched off": Message("“Allow edits by maintainers” is off.", "此 PR 未开启 “Allow edits by maintainers”。"),
    "organisation": Message("the fork belongs to an organisation.", "该 fork 属于组织账号。"),
    "unsupported": Message("this forge does not let it push to forks.", "此平台不允许向 fork 推送。"),
}


class Delivery(Struct, frozen=True):
    subject: str
    patch: Patch
    local_command: Sequence[str]
    """The arguments with which `docsbot` makes the same change in a checkout, apart from `--base`."""
    waivers: Sequence[Waiver] = ()


def sync_versions(call: Invocation, context: CommandContext) -> Reply:
    sources = [name for found in re.finditer(_FROM, call.arguments) for name in words(found[1]) or [""]]
    if len(sources) > 1 or "" in sources:
        return Reply(context.say(ONE_SOURCE))
    # People who know the local command write its `--to` here as well.
    targets = words(re.sub(rf"{_FROM}|{_DASHES}to\b=?", " ", call.arguments))
    if (sources or targets) and (refusal := unknown_versions([*sources, *targets], context)):
        return refusal
    source = sources[0] if sources else None
    waivers = [*parse_waivers(context.pull.description), *state.waivers(context.writer.conversation)]
    patch = plan_sync(
        context.fetched.change,
        context.settings,
        sync_blocker,
        find_harm,
        waivers=waivers,
        source=source,
        targets=targets,
    )
    options = [*(("--from", name) for name in sources), *(("--to", name) for name in targets)]
    command = ["sync", *(word for option in options for word in option)]
    job = Delivery("Copy the edits to the other versions", patch, command, waivers)
    return _deliver(job, call, context)


def fix(call: Invocation, context: CommandContext) -> Reply:
    patch = plan_fix(context.fetched.change.head, context.report.findings, context.settings)
    left = tuple(
        UNFIXED(place=f"{finding.path}:{finding.line}", message=finding.message)
        for finding, *_ in grouped(unfixed(context.report.findings, patch))
        if "untested" not in finding.tags
    )
    return _deliver(
        Delivery("Apply the review's suggestions", replace(patch, declined=(*patch.declined, *left)), ["fix"]),
        call,
        context,
    )


def _deliver(job: Delivery, call: Invocation, context: CommandContext) -> Reply:
    clone, head = context.fetched.clone, context.pull.head_sha
    # The trailer tells a later run that the push was made, if this one dies before it replies.
    trailer = f"{TRAILER}: {call.comment.id}/{call.index}"
    commits = f"{context.fetched.change.base.id}..{head}"
    if earlier := commit_with_line(clone, commits, trailer):
        return Reply(paragraphs(_pushed(earlier[0], earlier[1], context), _afterword(job, context)))
    if not job.patch.files:
        return Reply(paragraphs(context.say(NOTHING_TO_WRITE, head=head[:12]), _afterword(job, context)))
    for path in job.patch.files:
        if is_protected(path):
            raise DocsbotError(f"docsbot writes only docs pages, and {path} is not one")
    commit = clone.commit(head, job.patch.files, f"{job.subject}\n\nAsked for by {call.comment.author}.\n\n{trailer}\n")
    if obstacle := _obstacle(call, context) or _push(commit, context):
        return Reply(_by_hand(job, commit, obstacle, context))
    return Reply(paragraphs(_pushed(commit, head, context), _afterword(job, context)), pushed=commit)


def _obstacle(call: Invocation, context: CommandContext) -> Message | None:
    pull, forge = context.pull, context.writer.forge
    if not context.settings.bot.push:
        return SWITCHED_OFF
    if pull.from_fork:
        return fork_obstacle(pull)
    # Anyone can open a pull request from one of this repository's branches to another, and so be its author.
    if not forge.can_write(call.comment.author):
        return NOT_THEIRS
    default = context.fetched.clone.remote_default_branch(forge.remote(pull.repository))
    return DEFAULT_BRANCH if pull.head_branch == default else None


def fork_obstacle(pull: PullRequest) -> Message | None:
    """Why a push to the pull request's fork is not worth trying, if it has one."""
    if pull.head_repository is None:
        return FORK_UNSEEN
    return FORKS.get(pull.fork_push) if pull.from_fork else None


def _push(commit: str, context: CommandContext) -> Message | None:
    """Why the push was refused, if it was."""
    pull, clone = context.pull, context.fetched.clone
    assert pull.head_repository
    remote = context.writer.forge.remote(pull.head_repository)
    try:
        clone.push(remote, commit, pull.head_branch, expected=pull.head_sha)
    except TransferError as error:
        if "stale info" in str(error) or "cannot lock ref" in str(error):
            if clone.remote_tip(remote, pull.head_branch) is None:
                return BRANCH_GONE
            raise OutdatedError("the branch kept moving while docsbot tried to push") from None
        if error.is_refusal:
            log.warning("%s: the push was refused: %s", pull.url, error)
            return REFUSED
        raise OutcomeUnknownError(f"cannot tell whether the push was made: {error}") from None
    context.writer.done.append(f"push {commit[:12]}")
    return None


def _pushed(commit: str, parent: str, context: CommandContext) -> str:
    # A commit's id becomes a link only outside a code span.
    text = context.say(PUSHED, commit=Trusted(commit[:12]), head=Trusted(parent[:12]))
    by_workflow = context.writer.conversation.login == "github-actions[bot]"
    return paragraphs(text, context.say(CI_WAITS) if by_workflow else "")


def _local_command(job: Delivery, context: CommandContext) -> str:
    pull, change = context.pull, context.fetched.change
    fetch = ["git", "fetch", context.writer.forge.remote(pull.repository).url]
    steps = [shlex.join([*fetch, f"refs/heads/{pull.base_branch}"])]
    command = shlex.join(["docsbot", *job.local_command, "--base", "FETCH_HEAD"])
    if not change.head.kind(SETTINGS_FILE):
        # The branch is older than the settings, or its target borrows the default branch's.
        copy = '"$(git rev-parse --git-dir)/docsbot.yml"'
        save = f"git show FETCH_HEAD:{SETTINGS_FILE} > {copy}"
        steps = [*steps, save] if change.tip.kind(SETTINGS_FILE) else [shlex.join([*fetch, "HEAD"]), save, *steps]
        command += f" --config {copy}"
    if job.waivers:
        lines = [" ".join(["/docsbot skip-versions", *waiver.versions, *waiver.apis]) for waiver in job.waivers]
        command = f"printf '%s\\n' {shlex.join(lines)} | {command} --description /dev/stdin"
    return " && ".join([*steps, command])


def _by_hand(job: Delivery, commit: str, obstacle: Message, context: CommandContext) -> str:
    forge, pull = context.writer.forge, context.pull
    opening = paragraphs(context.say(CANNOT_PUSH, reason=obstacle), fenced(_local_command(job, context), "sh"))
    # Naming the paths keeps the saved patch, and the author's other files, out of the commit.
    paths = (
        job.patch.files if len(job.patch.files) <= MAX_LISTED else {path.partition("/")[0] for path in job.patch.files}
    )
    add = shlex.join(["git", "add", "--all", "--", *sorted(paths)])
    closing = paragraphs(
        context.say(THEN), fenced(f"{add} && {AMEND}", "sh") if is_safe_to_quote(add) else "", _afterword(job, context)
    )
    patch = context.fetched.clone.patch(commit).decode(errors="surrogateescape").removesuffix("\n")
    offer = folded(context.say(PATCH), paragraphs(context.say(APPLY, head=pull.head_sha[:12]), fenced(patch, "diff")))
    whole = paragraphs(opening, offer, closing)
    # The reply's record and the quoted command need room too.
    fits = is_safe_to_quote(patch) and len(whole.encode()) < forge.comment_limit - 2_000
    return whole if fits else paragraphs(opening, closing)


def _afterword(job: Delivery, context: CommandContext) -> str:
    sections = ((UNTESTED, job.patch.untested), (LOOK, job.patch.cautions), (LEFT, job.patch.declined))
    return paragraphs(*(listed(title, items, context.settings.language, MAX_LISTED) for title, items in sections))
