"""Making a pull request show a report, by writing only what differs from what it shows."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from docsbot.bot.commands.dispatch import unanswered
from docsbot.bot.inline import InlineDraft, inline_drafts
from docsbot.bot.state import CommandReply, Inline, StoredResults, Summary, record_in, records
from docsbot.bot.writer import Writer
from docsbot.forges.protocol import Comment, InlineComment, Status, Thread
from docsbot.forges.transport import RejectedError
from docsbot.git import Change
from docsbot.model.messages import LONGEST_QUOTE, Message, Trusted
from docsbot.model.report import Report
from docsbot.model.settings import Settings
from docsbot.render.comment import render_comment
from docsbot.render.verdict import headline

MAX_FAILING = 20

REVIEW = Message("Comments from docsbot: {count}.", "docsbot 有 {count} 条行内意见。")
FIX_ALL = Message(
    " Comment `/docsbot fix` to apply every suggestion at once.", "评论 `/docsbot fix` 可一次应用全部建议。"
)
ON_TRIAL = Message(
    "docsbot is on trial here, so nothing above blocks merging.", "docsbot 正在试用，以上内容均不影响合入。"
)
TRIAL_STATUS = Message("Trial, not blocking: {verdict}", "试用中，不影响合入：{verdict}")
TEXT_REFUSED = Message(
    "The forge refused the full report. Run docsbot check on this branch to read it.",
    "平台拒绝发布完整的报告，请在本分支上运行 docsbot check 查看。",
)
NO_STATUS = Message(
    "docsbot may not set its status here, so any that shows may be out of date. It needs {access}.",
    "docsbot 无权设置状态，当前显示的状态可能已过期。其账号需要{access}。",
)
NO_DOCS = Message(
    "Nothing was checked: there is no .docsbot.yml, or it names no docs.",
    "未做任何检查：没有 .docsbot.yml，或其中未指定文档。",
)
WITHDRAWN = "This comment is out of date. 此评论已过时。"


def status_of(report: Report, settings: Settings) -> Status:
    verdict = Trusted(headline(report))
    if not (report.pages or report.findings):
        # "No docs changed" would pass for a verdict where docsbot does not know which files are docs.
        causes = report.notices if settings.has_docs else [NO_DOCS()]
        verdict = causes[0].render(report.language) if causes else verdict
    waiting = any(claim.verdict == "pending" for claim in report.claims)
    if settings.bot.trial and (report.failed or waiting):
        return Status("success", TRIAL_STATUS.format(report.language, verdict=verdict))
    return Status("failure" if report.failed else "pending" if waiting else "success", verdict)


class Published(Struct, frozen=True):
    summary: str = ""
    inline: tuple[InlineComment, ...] = ()
    """These inline comments are new."""


def publish(
    writer: Writer, report: Report, change: Change, settings: Settings, *, failures: str, retry: bool
) -> Published:
    """`failures` is for the summary to remember. With `retry`, what the forge once refused is sent again."""
    _remove_repeats(writer)
    last = next((record for _, record in records(writer.conversation, Summary)), Summary())
    record, text, new = Summary(), "", list[InlineDraft]()
    if settings.bot.comment:
        refused_before = last.unplaced if last.head == writer.conversation.pull.head_sha and not retry else ()
        found = inline_drafts(report, change, writer.forge.fence)
        shown, new, unplaced = _publish_inline(writer, found, refused_before, settings)
        record = replace(
            summary_record(writer, settings), unplaced=unplaced, failing=_failing(report), failures=failures
        )
        text = _summary_text(writer, report, settings, record, shown)

    def summarise(status_refused: bool) -> None:
        notice = f"\n\n{_no_status(writer, settings)}" if text and status_refused else ""
        plain = f"{headline(report)} {TEXT_REFUSED.format(report.language)}{notice}"
        publish_summary(writer, replace(record, status_refused=status_refused), text + notice, plain, retry=retry)

    def set_status() -> bool:
        # One that is there already, from a failure to read the settings, must not stay as it is.
        is_wanted = settings.bot.status or writer.conversation.status
        return not is_wanted or publish_status(writer, status_of(report, settings))

    # The status comes last, so that it never points at an old summary, unless the summary depends on its fate.
    if last.status_refused:
        summarise(status_refused=not set_status())
    else:
        summarise(status_refused=False)
        if not set_status() and text:
            writer.read_again()
            if any(records(writer.conversation, Summary)):
                summarise(status_refused=True)
    return Published(text, tuple(draft.comment for draft in new if draft.comment))


def _summary_text(
    writer: Writer, report: Report, settings: Settings, record: Summary, shown: Sequence[InlineDraft]
) -> str:
    # On a branch without docs every report has a notice, and that is no reason to comment.
    asides = report.pages and (report.waivers or report.notices)
    if not (report.findings or report.claims or report.edits or report.previews or asides):
        return headline(report) if report.pages and any(records(writer.conversation, Summary)) else ""
    footer = f"\n\n{ON_TRIAL.format(report.language)}" if settings.bot.trial and report.failed else ""
    frame = replace(record, status_refused=True).above(f".{footer}\n\n{_no_status(writer, settings)}")
    posted = [finding for draft in shown for finding in draft.findings]
    limit = writer.forge.comment_limit - len(frame.encode())
    return render_comment(report, limit=limit, posted_inline=posted).strip() + footer


def _no_status(writer: Writer, settings: Settings) -> str:
    return NO_STATUS.format(settings.language, access=writer.forge.status_access)


def summary_record(writer: Writer, settings: Settings) -> Summary:
    """Makes the record that any summary of the current head has to hold."""
    head = writer.conversation.pull.head_sha
    last = next((record for _, record in records(writer.conversation, Summary)), None)
    if last and last.head == head:
        return Summary(head, overtaken=last.overtaken, failures=last.failures)
    waiting = (call for call in unanswered(writer.conversation, settings) if call.name == "accept-evidence")
    return Summary(head, overtaken=tuple(dict.fromkeys(call.comment.id for call in waiting)))


def _failing(report: Report) -> tuple[str, ...]:
    errors = [found for found in report.findings if found.severity == "error" and "needs author" in found.tags]
    return tuple(dict.fromkeys(found.api[:LONGEST_QUOTE] for found in errors if found.api))[:MAX_FAILING]


def publish_status(writer: Writer, status: Status) -> bool:
    """Sets the status, and returns whether the pull request now shows it."""
    forge, what = writer.forge, f"set the status to {status.state}"
    return forge.shows_status(writer.conversation, status) or writer.write(
        what, lambda: forge.set_status(writer.conversation.pull, status), needs=forge.status_access.en
    )


def publish_summary(writer: Writer, record: Summary, text: str, plain: str, *, retry: bool = False) -> None:
    """With no `text` there is no summary. `plain` is for a forge whose filter refuses the text."""
    comment, last = next(records(writer.conversation, Summary), (None, None))
    if not text:
        if comment:
            _withdraw(writer, comment)
        return
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    if retry or not (last and last.refused == digest):
        with suppress(RejectedError):
            _put_summary(writer, comment, record.above(text))
            return
    _put_summary(writer, comment, replace(record, refused=digest).above(plain))


def _put_summary(writer: Writer, comment: Comment | None, body: str) -> None:
    if comment is None:
        writer.write("post the summary", partial(writer.forge.post_comment, writer.conversation.pull.number, body))
    elif comment.body.replace("\r\n", "\n").strip() != body:
        writer.write("edit the summary", partial(writer.forge.edit_comment, comment, body))


def _publish_inline(
    writer: Writer, found: Sequence[InlineDraft], refused_before: Sequence[str], settings: Settings
) -> tuple[list[InlineDraft], list[InlineDraft], tuple[str, ...]]:
    """Returns the drafts that now show on their lines, the new ones among them, and the keys of refused ones."""
    pull = writer.conversation.pull
    threads = dict(reversed(_own_threads(writer)))
    standing = [draft for draft in found if draft.record in threads]
    unplaced = [draft for draft in found if draft.key in refused_before and draft.record not in threads]
    # Earlier comments use up the cap too, or each rerun would post another batch.
    room = max(0, settings.bot.inline_limit - len(standing) - len(unplaced))
    new = [item for item in found if item.comment and item.record not in threads and item not in unplaced][:room]
    if new:
        fixable = any(finding.suggestion is not None for draft in new for finding in draft.findings)
        body = REVIEW.format(settings.language, count=len(new)) + FIX_ALL.format(settings.language) * fixable
        comments, refused = [draft.comment for draft in new if draft.comment], []
        what = f"comment on {len(new)} place(s) in the diff"
        allowed = writer.write(what, lambda: refused.extend(writer.forge.post_review(pull, body, comments)))
        unplaced += [draft for draft in new if draft.comment in refused]
        new = [draft for draft in new if allowed and draft.comment not in refused]
    current = {draft.record.fingerprint for draft in found}
    for record, thread in threads.items():
        # A thread that people have joined is theirs to end.
        if record.fingerprint not in current and not (thread.resolved or thread.replies):
            _end_thread(writer, thread)
    visible = [item for item in standing if not (threads[item.record].resolved or threads[item.record].outdated)]
    return visible + new, new, tuple(sorted(draft.key for draft in unplaced))


def _end_thread(writer: Writer, thread: Thread) -> None:
    """An open thread can block the merge, so one that the token may not resolve is deleted."""
    resolve = partial(writer.forge.resolve_thread, writer.conversation.pull, thread)
    if not writer.write("resolve a thread", resolve, optional=True):
        writer.write("delete an outdated comment", partial(writer.forge.delete_thread, thread), optional=True)


def _own_threads(writer: Writer) -> list[tuple[Inline, Thread]]:
    login = writer.conversation.login
    marked = [(record_in(thread.opening, login, Inline), thread) for thread in writer.conversation.threads]
    return [(record, thread) for record, thread in marked if record]


def _remove_repeats(writer: Writer) -> None:
    """Two runs at once, or a write that was stored long after it timed out, can say a thing twice."""
    conversation = writer.conversation
    summaries = [comment for comment, _ in records(conversation, Summary)]
    repeats = summaries[1:]
    answered = set()
    for comment, answer in records(conversation, CommandReply):
        repeats += [comment] if (answer.comment, answer.index) in answered else []
        answered.add((answer.comment, answer.index))
    receipts = list(records(conversation, StoredResults))
    repeats += [comment for (_, first), (comment, second) in pairwise(receipts) if first == second]
    for comment in repeats:
        _withdraw(writer, comment)
    said = set()
    for record, thread in _own_threads(writer):
        if record in said and not thread.replies:
            writer.write("delete a repeated comment", partial(writer.forge.delete_thread, thread), optional=True)
        said.add(record)


def _withdraw(writer: Writer, comment: Comment) -> None:
    def delete() -> None:
        try:
            writer.forge.delete_comment(comment)
        except RejectedError:  # It has replies.
            writer.forge.edit_comment(comment, WITHDRAWN)

    writer.write("delete a comment of its own", delete, optional=True)
