"""Reviewing the open pull requests for which no event has started a review."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec.structs import replace

from docsbot.bot.review import Options, ReviewOutcome, update_pull_request
from docsbot.forges.protocol import Forge, PullRequest
from docsbot.forges.transport import OutcomeUnknownError, TemporaryError
from docsbot.model.errors import DocsbotError

# A workflow's token has 1,000 requests an hour, which the reviews of new pushes need too.
MAX_REVIEWS = 50


def review_unreviewed(
    forge: Forge, options: Options, max_idle_days: int | None
) -> Iterator[tuple[PullRequest, ReviewOutcome | DocsbotError]]:
    """Reviews up to MAX_REVIEWS of them, and yields each with its outcome or failure. The rest wait for the next run.

    Failures are not shown on the pull requests, since one broken setting would put a comment on each.
    """
    now, pulls = datetime.now(UTC), forge.unreviewed_pulls()
    active = [pull for pull in pulls if max_idle_days is None or (now - pull.updated_at).days <= max_idle_days]
    for pull in active[:MAX_REVIEWS]:
        try:
            outcome = update_pull_request(forge, pull.number, replace(options, show_failure=False))
        except DocsbotError as error:
            if isinstance(error, TemporaryError) and not isinstance(error, OutcomeUnknownError):
                raise  # The forge is down, or the rate limit is used up.
            yield pull, error
        else:
            yield pull, outcome
