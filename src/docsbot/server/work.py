"""Doing one job, and trying it again when that may help."""

import logging
import time
from pathlib import Path
from typing import Any
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy.exc import SQLAlchemyError

from docsbot.bot.review import Options, update_pull_request
from docsbot.bot.triage.run import triage_repository
from docsbot.forges.protocol import Forge
from docsbot.forges.transport import AccessError, ForbiddenError, NotFoundError, TemporaryError
from docsbot.model.errors import DocsbotError
from docsbot.render.digest import digest_text
from docsbot.server.cache import GitCache
from docsbot.server.database import Database, problem_of
from docsbot.server.jobs import Job, restored
from docsbot.server.queue import Ending, JobQueue
from docsbot.server.refusals import forget_refusal, remember_refusal
from docsbot.server.settings import ServerSettings
from docsbot.server.sweep import sweep

# In units of DOCSBOT_RETRY_SECONDS. Together they outlast an hourly rate limit, and most outages.
RETRY_PAUSES = (10, 30, 100, 300, 900, 1800, 3600, 3600, 7200, 14400)
SWEEP_SPACING = 10

log = logging.getLogger("docsbot")


class Work(Struct, frozen=True):
    settings: ServerSettings
    database: Database
    queue: JobQueue
    cache: GitCache

    def perform(self, fields: dict[str, Any]) -> Ending:
        """Errors end here, in the log, so that none of their text is stored in the queue."""
        try:
            job = restored(fields)
        except DocsbotError as error:
            log.error("%s", error)
            return "failed"
        absorbed, started = [], time.monotonic()
        try:
            absorbed = self.queue.absorb(job)
            with self.cache.use() as cache:
                result = self._run(job, cache)
        except Exception as error:
            # The signal that stops the server may have reached its git processes too.
            if self.queue.is_stopping or isinstance(error, TemporaryError | OSError | SQLAlchemyError):
                self._retry(job, problem_of(error))
            else:
                log.error("%s failed: %s", job, problem_of(error), exc_info=not isinstance(error, DocsbotError))
        else:
            merged = f", with {len(absorbed)} more merged into it" if absorbed else ""
            log.info("%s: %s (%.2f s%s)", job, result, time.monotonic() - started, merged)
            return "done"
        self.queue.forget(absorbed)  # Their work was not done either, so they may be sent again.
        return "failed"

    def _retry(self, job: Job, problem: str) -> None:
        """As a new job, so that the pause holds no thread and the next event need not wait for it."""
        if job.attempt >= len(RETRY_PAUSES):
            log.error("%s failed %d times, and is given up: %s", job, job.attempt + 1, problem)
            return
        pause = RETRY_PAUSES[job.attempt] * self.settings.retry_seconds
        self.queue.add(replace(job, attempt=job.attempt + 1), uuid4().hex, delay=pause)
        log.warning("%s will be tried again in %g s: %s", job, pause, problem)

    def _run(self, job: Job, cache: Path) -> str:
        if not self.settings.find(job.forge, job.repository):
            raise DocsbotError("it is no longer in DOCSBOT_REPOS")
        forge = self.settings.hosts[job.forge].forge(job.repository)
        match job.kind:
            case "review":
                return self._review(job, forge, cache)
            case "run":
                numbers = forge.pulls_of_run(*job.head[:2]) if job.head else []
                for number in numbers:
                    self.queue.add(Job("review", job.forge, job.repository, number), uuid4().hex)
                return f"queued {len(numbers)}"
            case "sweep":
                spacing = SWEEP_SPACING * self.settings.retry_seconds
                return f"queued {sweep(job, forge, cache, self.database, self.queue, spacing)}"
            case "triage":
                return _triage(forge, cache)

    def _review(self, job: Job, forge: Forge, cache: Path) -> str:
        forget_refusal(self.database, job)
        try:
            # A backport gets a webhook of its own, and two jobs must not review it at once.
            outcome = update_pull_request(forge, job.number, Options(cache=cache, review_backports=False))
            if outcome.forbidden:
                raise ForbiddenError(f"the token is not allowed to {' or '.join(outcome.forbidden)}")
        except (AccessError, NotFoundError):  # A forge hides what a token may not see.
            remember_refusal(self.database, job)
            raise
        return f"{outcome.status.state if outcome.status else outcome.pull.state} at {outcome.pull.head_sha[:12]}"


def _triage(forge: Forge, cache: Path) -> str:
    digest = triage_repository(forge, cache, needs_opt_in=True)
    log.info("%s", digest_text(digest))
    return f"{len(digest.pulls)} docs pull requests, {len(digest.problems)} problems"
