"""Reviews that the token was not allowed to finish. No event says that this was mended, so each sweep tries some."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime

from docsbot.server.database import Database
from docsbot.server.jobs import Job

RETRIES_IN_A_SWEEP = 20


def remember_refusal(database: Database, review: Job) -> None:
    database.note(_topic(review), str(review.number), datetime.now(UTC).isoformat())


def forget_refusal(database: Database, review: Job) -> None:
    database.forget(_topic(review), str(review.number))


def refused_reviews(database: Database, sweep: Job, open_numbers: Collection[int]) -> Iterator[tuple[Job, str]]:
    """Those whose last try is longest ago, each with a cause that is new for each refusal."""
    refusals = sorted((at, int(number)) for number, at in database.notes(_topic(sweep)).items())
    for at, number in refusals[:RETRIES_IN_A_SWEEP]:
        review = Job("review", sweep.forge, sweep.repository, number)
        if number in open_numbers:
            yield review, at
        else:
            forget_refusal(database, review)


def _topic(job: Job) -> str:
    return f"refused/{job.forge}/{job.repository.lower()}"
