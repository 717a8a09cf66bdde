"""Finding the commands that have no answer yet, deciding who may give them, and answering each once."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Literal

from msgspec import Struct

from docsbot.bot.commands import backport, push, waive
from docsbot.bot.commands.context import CommandContext, Invocation, Reply
from docsbot.bot.state import CommandReply, answers, is_own
from docsbot.bot.writer import OutdatedError, Writer
from docsbot.forges.protocol import Conversation
from docsbot.forges.transport import NotFoundError, OutcomeUnknownError, RejectedError, TemporaryError
from docsbot.git.remote import TransferError
from docsbot.model.errors import DocsbotError, nearest
from docsbot.model.messages import Language, Message, Trusted, quote
from docsbot.model.settings import Settings
from docsbot.pages.slash_commands import command_lines

MAX_COMMANDS_IN_A_COMMENT = 5
LONGEST_ARGUMENTS = 2_000

Who = Literal["anyone", "author", "writers"]

WHO: dict[Who, Message] = {
    "anyone": Message("anyone", "任何人"),
    "author": Message("the author, or anyone with write access", "作者或有写权限的成员"),
    "writers": Message("people with write access", "有写权限的成员"),
}
HELP_HEADER = Message("| Command | What it does | Who may give it |", "| 命令 | 作用 | 谁可以使用 |")
HELP_OPENING = Message("Start a line of a new comment with one of these.", "请新发一条评论，并在行首写下以下命令之一。")
UNKNOWN = Message(
    "There is no such command. Did you mean {nearest}? `/docsbot help` lists them all.",
    "没有这个命令。是否想使用 {nearest}？`/docsbot help` 可列出全部命令。",
)
NOT_ALLOWED = Message("Not run: this command is for {who}.", "未执行：此命令仅限{who}使用。")
EDITED = Message(
    "Not run, because the comment was edited. Post the command in a new comment.",
    "未执行：这条评论被编辑过。请在新评论中重新发送命令。",
)
TOO_MANY = Message(
    "Not run, nor any after it: a comment can hold {limit} commands.",
    "此命令及其后的命令均未执行：一条评论最多包含 {limit} 个命令。",
)
TOO_LONG = Message(
    "Not run: it is longer than the limit of {limit} characters.", "未执行：命令长度超过了 {limit} 个字符的上限。"
)
CLOSED = Message("Not run: this pull request is not open.", "未执行：此 PR 已关闭或已合入。")
UNCHECKED = Message(
    "Not run, because docsbot could not check this pull request. Repeat it once that is put right.",
    "未执行：docsbot 未能检查此 PR。请在问题解决后重新发送。",
)
FAILED = Message("Not run: {reason}", "未执行：{reason}")
RECHECKED = Message("Checked {head} again.", "已重新检查 {head}。")


class Command(Struct, frozen=True):
    arguments: str
    who: Who
    about: Message
    run: Callable[[Invocation, CommandContext], Reply]
    run_merged: Callable[[Invocation, Language], Reply] | None = None
    """For a command that can also be given after the merge."""


def _recheck(_: Invocation, context: CommandContext) -> Reply:
    return Reply(context.say(RECHECKED, head=context.pull.head_sha[:12]), rechecks=True)


COMMANDS = {
    "sync-versions": Command(
        "[VERSION...] [--from VERSION]",
        "author",
        Message(
            "Copies the edits to the versions that lack them. With `--from`, the other copies follow that one",
            "把修改同步到尚未修改的版本；加上 `--from` 则以该版本为准",
        ),
        push.sync_versions,
    ),
    "fix": Command("", "author", Message("Applies every suggestion", "应用全部修改建议"), push.fix),
    "skip-versions": Command(
        "VERSION... [API...] [-- reason]",
        "author",
        Message("Says that the edits do not apply to these versions", "声明本次修改不适用于这些版本"),
        waive.skip_versions,
    ),
    "accept-evidence": Command(
        "[API...] -- reason",
        "writers",
        Message("Accepts support claims without a passing test", "认可还没有通过测试的支持声明"),
        waive.accept_evidence,
    ),
    "backport": Command(
        "BRANCH...",
        "writers",
        Message("Carries the docs edits to other branches, once merged", "合入后把文档修改回合到其他分支"),
        backport.backport,
        backport.backport_merged,
    ),
    "snooze": Command("30d", "author", Message("Pauses reminders", "暂停提醒"), waive.snooze),
    "recheck": Command("", "author", Message("Checks again", "重新检查"), _recheck),
    "help": Command(
        "",
        "anyone",
        Message("Shows this table", "显示本表"),
        lambda _, context: Reply(_help(context.settings.language)),
    ),
}


def unanswered(conversation: Conversation, settings: Settings) -> Iterator[Invocation]:
    answered = {(answer.comment, answer.index) for answer in answers(conversation)}
    for comment in conversation.comments:
        by_person = not (comment.by_robot or settings.bot.is_robot(comment.author))
        if by_person and "/docsbot" in comment.body.lower() and not is_own(comment, conversation.login):
            lines = islice(command_lines(comment.body), MAX_COMMANDS_IN_A_COMMENT + 1)
            calls = (
                Invocation(comment, index, name or "help", arguments) for index, (name, arguments) in enumerate(lines)
            )
            yield from (call for call in calls if call.key not in answered)


class Dispatcher:
    """Answers the commands of one pull request, over however many readings of it one run takes."""

    def __init__(self) -> None:
        self.pushes: dict[str, str] = {}
        """The parent of each commit that this run has pushed."""
        self.rechecked = False
        """Whether this run has carried out a `recheck`."""
        self.replies: list[CommandReply] = []
        """The records of the replies that this run has posted."""
        self._can_write: dict[str, bool] = {}

    def answer(self, writer: Writer, settings: Settings, context: CommandContext | None) -> bool:
        """Stops, and returns True, at a command that changes the report. With no `context` none can run."""
        for call in unanswered(writer.conversation, settings):
            if any((record.comment, record.index) == call.key for record in self.replies):
                if writer.conversation.pull.state != "open":
                    continue  # GitCode may not have taken the reply.
                raise OutdatedError("the forge does not show docsbot's reply yet")
            what = f"answer /docsbot {call.name if call.name in COMMANDS else '(unknown)'}"
            if writer.dry_run:
                writer.done.append(what)
                continue
            reply = self._reply(call, writer, settings.language, context)
            self.rechecked |= reply.rechecks
            if reply.pushed:
                self.pushes[reply.pushed] = writer.conversation.pull.head_sha
            record = CommandReply(*call.key, reply.waivers, reply.accepted, reply.snoozed_until, reply.backports)
            if not writer.write(what, partial(_post, writer, call, reply, record)):
                return bool(reply.pushed)
            self.replies.append(record)
            if reply.changes_report:
                return True
        return False

    def _reply(self, call: Invocation, writer: Writer, language: Language, context: CommandContext | None) -> Reply:
        if call.name == "help" and call.index < MAX_COMMANDS_IN_A_COMMENT:
            return Reply(_help(language))
        try:
            if refusal := self._refusal(call, writer, language):
                return Reply(refusal)
            if writer.conversation.pull.state == "merged" and (run_merged := COMMANDS[call.name].run_merged):
                return run_merged(call, language)
            if context is None:
                return Reply(UNCHECKED.format(language))
            writer.confirm()
            return COMMANDS[call.name].run(call, context)
        except TemporaryError:
            raise
        except TransferError as error:
            raise OutcomeUnknownError(str(error)) from None
        except DocsbotError as error:
            return Reply(FAILED.format(language, reason=quote(str(error), 600)))

    def _refusal(self, call: Invocation, writer: Writer, language: Language) -> str | None:
        pull, login = writer.conversation.pull, call.comment.author
        if call.index >= MAX_COMMANDS_IN_A_COMMENT:
            return TOO_MANY.format(language, limit=MAX_COMMANDS_IN_A_COMMENT)
        if call.name not in COMMANDS:
            return UNKNOWN.format(language, nearest=f"/docsbot {nearest(call.name[:50], COMMANDS)}")
        if writer.forge.was_edited(call.comment):
            return EDITED.format(language)
        if len(call.arguments) > LONGEST_ARGUMENTS:
            return TOO_LONG.format(language, limit=LONGEST_ARGUMENTS)
        if pull.state != "open" and not (pull.state == "merged" and COMMANDS[call.name].run_merged):
            return CLOSED.format(language)
        who = COMMANDS[call.name].who
        # Every deleted account is called `ghost`.
        if who == "author" and login == pull.author != "ghost":
            return None
        if login not in self._can_write:
            self._can_write[login] = writer.forge.can_write(login)
        return None if self._can_write[login] else NOT_ALLOWED.format(language, who=WHO[who])


def _post(writer: Writer, call: Invocation, reply: Reply, record: CommandReply) -> None:
    pull = writer.conversation.pull
    asked = f"> {quote(f'/docsbot {call.name} {call.arguments}')} · {quote(call.comment.author)}"
    try:
        writer.forge.post_comment(pull.number, record.above(f"{asked}\n\n{reply.text}"))
    except (RejectedError, NotFoundError):
        # GitCode takes no comment on a merged pull request.
        if pull.state == "open":
            writer.forge.post_comment(pull.number, record.above(reply.text.partition("\n\n")[0]))


def _help(language: Language) -> Trusted:
    rows = [
        f"| {quote(f'/docsbot {name} {command.arguments}')} | {command.about.format(language)} "
        f"| {WHO[command.who].format(language)} |"
        for name, command in COMMANDS.items()
    ]
    return Trusted("\n".join([HELP_OPENING.format(language), "", HELP_HEADER.format(language), "|---|---|---|", *rows]))
