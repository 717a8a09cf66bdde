"""Reviewing the open pull requests for which no event has started a review."""

from collections.abc import Iterator

from msgspec.structs import replace

from docsbot.bot.review import Options, ReviewOutcome, update_pull_request
from docsbot.forges.protocol import Forge, PullRequest
from docsbot.forges.transport import OutcomeUnknownError, TemporaryError
from docsbot.model.errors import DocsbotError

# A workflow's token has 1,000 requests an hour, which the reviews of new pushes need too.
MAX_REVIEWS = 50


def review_unreviewed(forge: Forge, options: Options) -> Iterator[tuple[PullRequest, ReviewOutcome | DocsbotError]]:
    """Up to MAX_REVIEWS of them, each with its outcome or its failure. The rest wait for the next run.

    Failures are not shown on the pull requests, since one broken setting would put a comment on each.
    """
    for pull in forge.unreviewed_pulls()[:MAX_REVIEWS]:
        try:
            outcome = update_pull_request(forge, pull.number, replace(options, show_failure=False))
        except DocsbotError as error:
            if isinstance(error, TemporaryError) and not isinstance(error, OutcomeUnknownError):
                raise  # The forge is down, or the rate limit is used up.
            yield pull, error
        else:
            yield pull, outcome
