"""Making a pull request show a report, by writing only what differs from what it shows."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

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
    "平台拒收了完整报告。请在本分支上运行 docsbot check 查看。",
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


def publish(writer: Writer, report: Report, change: Change, settings: Settings) -> tuple[str, list[InlineComment]]:
    """Returns the summary's text and the new inline comments."""
    forge, head = writer.forge, writer.conversation.pull.head_sha
    _remove_repeats(writer)
    text = ""
    new: list[InlineDraft] = []
    if settings.bot.comment:
        last = next((record for _, record in records(writer.conversation, Summary) if record.head == head), Summary())
        found = inline_drafts(report, change, forge.fence)
        shown, new, unplaced = _publish_inline(writer, found, last.unplaced, settings)
        record = replace(summary_record(writer, settings), unplaced=unplaced, failing=_failing(report))
        # On a branch without docs every report has a notice, and that is no reason to comment.
        asides = report.pages and (report.waivers or report.notices)
        if report.findings or report.claims or report.edits or report.previews or asides:
            footer = f"\n\n{ON_TRIAL.format(report.language)}" if settings.bot.trial and report.failed else ""
            limit = forge.comment_limit - len(record.above(f".{footer}").encode())
            posted = [finding for remark in shown for finding in remark.findings]
            text = render_comment(report, limit=limit, posted_inline=posted).strip() + footer
        elif report.pages and any(records(writer.conversation, Summary)):
            text = headline(report)
        publish_summary(writer, record, text, f"{headline(report)} {TEXT_REFUSED.format(report.language)}")
    else:
        publish_summary(writer, Summary(), "", "")
    # One that is there already, from a failure to read the settings, must not stay as it is.
    if settings.bot.status or writer.conversation.status:
        publish_status(writer, status_of(report, settings))
    return text, [remark.comment for remark in new if remark.comment]


def summary_record(writer: Writer, settings: Settings) -> Summary:
    """What any summary of the current head has to hold."""
    head = writer.conversation.pull.head_sha
    last = next((record for _, record in records(writer.conversation, Summary)), None)
    if last and last.head == head:
        return Summary(head, overtaken=last.overtaken)
    waiting = (call for call in unanswered(writer.conversation, settings) if call.name == "accept-evidence")
    return Summary(head, overtaken=tuple(dict.fromkeys(call.comment.id for call in waiting)))


def _failing(report: Report) -> tuple[str, ...]:
    errors = [found for found in report.findings if found.severity == "error" and "needs author" in found.tags]
    return tuple(dict.fromkeys(found.api[:LONGEST_QUOTE] for found in errors if found.api))[:MAX_FAILING]


def publish_status(writer: Writer, status: Status) -> None:
    if not writer.forge.shows_status(writer.conversation, status):
        writer.write(
            f"set the status to {status.state}", lambda: writer.forge.set_status(writer.conversation.pull, status)
        )


def publish_summary(writer: Writer, record: Summary, text: str, plain: str) -> None:
    """With no `text` there is no summary. `plain` is for a forge whose filter refuses the text."""
    comment, last = next(records(writer.conversation, Summary), (None, None))
    if not text:
        if comment:
            _withdraw(writer, comment)
        return
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    if not (last and last.refused == digest):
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
    """The remarks that now show on their lines, the new ones among them, and the keys of those that were refused."""
    pull = writer.conversation.pull
    threads = dict(reversed(_own_threads(writer)))
    standing = [remark for remark in found if remark.record in threads]
    unplaced = [remark for remark in found if remark.key in refused_before and remark.record not in threads]
    # Earlier comments use up the cap too, or each rerun would post another batch.
    room = max(0, settings.bot.max_inline - len(standing) - len(unplaced))
    new = [item for item in found if item.comment and item.record not in threads and item not in unplaced][:room]
    if new:
        fixable = any(finding.suggestion is not None for remark in new for finding in remark.findings)
        body = REVIEW.format(settings.language, count=len(new)) + FIX_ALL.format(settings.language) * fixable
        comments, refused = [remark.comment for remark in new if remark.comment], []
        what = f"comment on {len(new)} place(s) in the diff"
        allowed = writer.write(what, lambda: refused.extend(writer.forge.post_review(pull, body, comments)))
        unplaced += [remark for remark in new if remark.comment in refused]
        new = [remark for remark in new if allowed and remark.comment not in refused]
    current = {remark.record.fingerprint for remark in found}
    for record, thread in threads.items():
        # A thread that people have joined is theirs to end.
        if record.fingerprint not in current and thread.resolvable and not (thread.resolved or thread.replies):
            writer.write("resolve a thread", partial(writer.forge.resolve_thread, pull, thread), optional=True)
    visible = [item for item in standing if not (threads[item.record].resolved or threads[item.record].outdated)]
    return visible + new, new, tuple(sorted(remark.key for remark in unplaced))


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
