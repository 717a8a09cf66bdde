"""`/docsbot backport BRANCH...`. The reply records the branches, and `bot.backport` acts on them after the merge."""

from docsbot.bot.backport.run import MAX_BRANCHES, preview, refusals
from docsbot.bot.commands.context import CommandContext, Invocation, Reply
from docsbot.bot.commands.waive import words
from docsbot.model.messages import Language, Message
from docsbot.pages.slash_commands import split_reason

WHICH = Message(
    "Not run: name up to {limit} branches, as in `/docsbot backport release-1.2`.",
    "未执行：请写明分支（最多 {limit} 个），例如 `/docsbot backport release-1.2`。",
)
STARTED = Message("Backporting to {branches}.", "正在回合到 {branches}。")


def backport(call: Invocation, context: CommandContext) -> Reply:
    asked = backport_merged(call, context.settings.language)
    if not asked.backports:
        return asked
    refused = refusals(asked.backports, context.branches)
    text = preview(asked.backports, refused, context.fetched.change, context.branches, context.settings)
    return Reply(text, backports=tuple(name for name in asked.backports if name not in refused))


def backport_merged(call: Invocation, language: Language) -> Reply:
    names = tuple(dict.fromkeys(words(split_reason(call.arguments)[0])))
    if not 0 < len(names) <= MAX_BRANCHES:
        return Reply(WHICH.format(language, limit=MAX_BRANCHES))
    return Reply(STARTED.format(language, branches=names), backports=names)
