"""The commands whose whole effect is the record in their reply."""

import re
from collections.abc import Sequence
from datetime import UTC, timedelta

from docsbot.bot.commands.context import CommandContext, Invocation, Reply
from docsbot.bot.state import Accepted, Summary, records
from docsbot.model.messages import Message
from docsbot.pages.slash_commands import split_reason
from docsbot.site.versions import called, find_sets
from docsbot.sync.waivers import parse_waiver

LONGEST_SNOOZE_DAYS = 180
LONGEST_REASON = 200
MAX_ACCEPTED = 100
"""As many as the record in one reply can hold on any forge."""
MAX_NAMED = 20

WHICH_VERSIONS = Message("Name the versions to skip. There are {known}.", "请写明要跳过的版本。现有版本：{known}。")
NO_SUCH_VERSION = Message(
    "Not run: there is no version {names}. There are {known}.", "未执行：版本 {names} 不存在。现有版本：{known}。"
)
NO_VERSIONS = Message("Not run: this branch has no version directories.", "未执行：此分支没有版本目录。")
SKIPPED = Message("Versions {versions} are left out of the mirror check.", "多版本同步检查将跳过版本 {versions}。")
SKIPPED_FOR = Message(
    "Versions {versions} are left out of the mirror check for {apis}.",
    "对于 {apis}，多版本同步检查将跳过版本 {versions}。",
)
NEEDS_REASON = Message(
    "Not run: give the reason after two hyphens, as in `/docsbot accept-evidence -- tested by hand`.",
    "未执行：请在两个连字符后写明理由，例如 `/docsbot accept-evidence -- 已手动验证`。",
)
NO_CLAIMS = Message("Not run: no support claim here is waiting for evidence.", "未执行：此 PR 没有等待验证的支持声明。")
NO_SUCH_CLAIM = Message(
    "Not run: no claim about {names} is waiting for evidence. Those waiting include {known}.",
    "未执行：没有关于 {names} 的待验证声明。待验证的声明包括：{known}。",
)
TOO_MANY_CLAIMS = Message(
    "Not run: that is {count} claims, and one command can accept {limit}. Name them in parts.",
    "未执行：共有 {count} 项声明，而一条命令最多认可 {limit} 项。请分批写明 API。",
)
MOVED_ON = Message(
    "Not run: the pull request has changed since the report that you saw. Read the new one, then repeat the command.",
    "未执行：此 PR 在上一份报告之后又有更新。请先查看最新的报告，再重新发送命令。",
)
ACCEPTED = Message(
    "Accepted the claims about {apis} as they stand at {head}. A claim that changes needs accepting again.",
    "已认可提交 {head} 中关于 {apis} 的声明。声明如有变动，需要重新认可。",
)
HOW_LONG = Message(
    "Not run: give up to {limit} days, as in `/docsbot snooze 30d` or `/docsbot snooze 2w`.",
    "未执行：请写明时长（最多 {limit} 天），例如 `/docsbot snooze 30d` 或 `/docsbot snooze 2w`。",
)
SNOOZED = Message("No reminders until {day}.", "{day} 之前不再提醒。")


def words(text: str) -> list[str]:
    return re.findall(r"[^\s,，、`]+", text)


def unknown_versions(names: Sequence[str], context: CommandContext) -> Reply | None:
    """The reply to a command that names versions which are not there."""
    change, settings = context.fetched.change, context.settings.versions
    versions = [found for side in (change.head, change.tip) for group in find_sets(side, settings) for found in group]
    if not versions:
        return Reply(context.say(NO_VERSIONS))
    known = list(dict.fromkeys(version.label for version in versions))
    unknown = [name for name in names if not called(name, versions)][:MAX_NAMED]
    if not names:
        return Reply(context.say(WHICH_VERSIONS, known=known))
    return Reply(context.say(NO_SUCH_VERSION, names=unknown, known=known)) if unknown else None


def skip_versions(call: Invocation, context: CommandContext) -> Reply:
    waiver = parse_waiver(call.arguments)
    message = SKIPPED_FOR if waiver.apis else SKIPPED
    text = context.say(message, versions=waiver.versions, apis=waiver.apis)
    return unknown_versions(waiver.versions, context) or Reply(text, waivers=(waiver,))


def accept_evidence(call: Invocation, context: CommandContext) -> Reply:
    names, reason = split_reason(call.arguments)
    if not reason:
        return Reply(context.say(NEEDS_REASON))
    if _moved_on(call, context):
        return Reply(context.say(MOVED_ON))
    waiting = [claim for claim in context.report.claims if claim.verdict not in ("passed", "waived")]
    if not waiting:
        return Reply(context.say(NO_CLAIMS))
    known, named = list(dict.fromkeys(claim.api for claim in waiting)), words(names)
    if unknown := [name for name in named if name not in known]:
        return Reply(context.say(NO_SUCH_CLAIM, names=unknown[:MAX_NAMED], known=known[:MAX_NAMED]))
    chosen = [claim for claim in waiting if claim.api in named or not named]
    if len(chosen) > MAX_ACCEPTED:
        return Reply(context.say(TOO_MANY_CLAIMS, count=len(chosen), limit=MAX_ACCEPTED))
    claims = tuple((claim.api, claim.fingerprint) for claim in chosen)
    accepted = Accepted(call.comment.author, reason[:LONGEST_REASON], claims)
    return Reply(context.say(ACCEPTED, apis=named or known, head=context.pull.head_sha[:12]), accepted=accepted)


def _moved_on(call: Invocation, context: CommandContext) -> bool:
    """Whether the command is older than the summary of this head. This run's own commits bring no new claims."""
    heads = [context.pull.head_sha]
    while heads[-1] in context.pushes:
        heads.append(context.pushes[heads[-1]])
    summaries = records(context.writer.conversation, Summary)
    return any(summary.head not in heads or call.comment.id in summary.overtaken for _, summary in summaries)


def snooze(call: Invocation, context: CommandContext) -> Reply:
    period = re.fullmatch(r"(?i)(\d{1,4}) ?(?:d|days?|天|(w|weeks?|周))(?:\s.*)?", call.arguments)
    days = int(period[1]) * (7 if period[2] else 1) if period else None
    if days is None or days > LONGEST_SNOOZE_DAYS:
        return Reply(context.say(HOW_LONG, limit=LONGEST_SNOOZE_DAYS))
    until = call.comment.created_at + timedelta(days=days)
    return Reply(context.say(SNOOZED, day=until.date().isoformat()), snoozed_until=until.astimezone(UTC))
