"""Taking the stale label off during an ordinary review, so that an author who is back need not wait for triage."""

from datetime import UTC, datetime
from functools import partial

from docsbot.bot.fetch import FetchedPull
from docsbot.bot.triage.content import fixable_errors
from docsbot.bot.triage.decision import PullContent, decide, has_label
from docsbot.bot.writer import Writer
from docsbot.git.graph import revisions
from docsbot.model.errors import DocsbotError
from docsbot.model.report import Report


def remove_stale_label(writer: Writer, fetched: FetchedPull, report: Report) -> None:
    """Costs no request unless the label is there."""
    pull, settings = writer.conversation.pull, fetched.settings
    label = settings.triage.stale_label
    if settings.triage.enabled is False or not (report.pages and has_label(pull, label)):
        return
    try:
        fresh = writer.forge.conversation(pull.number, events=True)
    except DocsbotError:
        return  # The review stands without it, and the next triage looks again.
    commits = revisions(fetched.clone, fetched.change.tip.id, pull.head_sha)
    content = PullContent(revisions=commits, errors=fixable_errors(report))
    now = max(datetime.now(UTC), fresh.pull.updated_at)
    if "unlabel" in decide(fresh, content, settings, now).actions:
        writer.write("remove the stale label", partial(writer.forge.remove_label, pull.number, label), optional=True)
