"""The durable queue, on DBOS. A job runs at least once, and never beside another of its subject."""

import logging
import threading
from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from dbos import error as dbos_errors
from sqlalchemy.exc import SQLAlchemyError

from docsbot.model.errors import DocsbotError
from docsbot.server.database import Database, problem_of
from docsbot.server.jobs import Job, digest, stored

# These are written into users' queues, and a job stored under other names would never run. DBOS's own default
# for the version is a hash of the code.
APPLICATION = "docsbot"
APPLICATION_VERSION = "jobs-1"
WORKFLOW = "job"

# A forge can send a delivery again for three days, and the sweep looks back as far.
HISTORY = timedelta(days=7)
MAX_CRASHES = 5
POLL_SECONDS = 0.25
_SETTLE_SECONDS = 0.02
_BATCH = 1000

_WAITING = ["ENQUEUED", "DELAYED"]
_BROKEN = ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_FINISHED = ["SUCCESS", "CANCELLED", *_BROKEN]

Ending = Literal["done", "failed"]

log = logging.getLogger("docsbot")


class JobQueue:
    """One for each process, as DBOS is. Each forge has a lane of its own, so a slow one holds no other up."""

    def __init__(self, database: Database, worker: str) -> None:
        self._database = database
        self._worker = worker
        self.is_stopping = False
        # JSON, unlike DBOS's default of pickle, opens in any release and runs no code when it is read.
        self._serializer = DBOSPortableJSONSerializer()
        # Unlike DBOS's own methods, a client can add jobs from inside a job.
        self._client = DBOSClient(
            system_database_engine=database.engine, serializer=self._serializer, application_name=APPLICATION, lazy=True
        )

    def start(self, perform: Callable[[dict[str, Any]], Ending], forges: Collection[str], at_once: int) -> None:
        """`perform` takes a stored job."""

        # With a single step, a job that is recovered starts again from a new reading of the forge.
        @DBOS.step(name="perform")
        def step(fields: dict[str, Any]) -> Ending:
            return perform(fields)

        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=MAX_CRASHES)
        def workflow(fields: dict[str, Any]) -> Ending:
            ending = step(fields)
            # This job's place is free only once its end is stored. Should that take longer, the next poll sees it.
            threading.Timer(_SETTLE_SECONDS, self._wake, [fields.get("forge")]).start()
            return ending

        url = self._database.url.render_as_string(hide_password=False)
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": APPLICATION_VERSION,
                "executor_id": self._worker,
                "system_database_url": url,
                "serializer": self._serializer,
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        try:
            DBOS.migrate(url)
            # Before the launch, or DBOS would take a second to notice them.
            for forge in forges:
                self._client.register_queue(
                    forge, worker_concurrency=at_once, partition_concurrency=1, polling_interval_sec=POLL_SECONDS
                )
            DBOS.launch()
        except (SQLAlchemyError, dbos_errors.DBOSException) as error:
            raise DocsbotError(f"cannot set the queue up in the database: {problem_of(error)}") from None

    def stop(self, seconds: int) -> None:
        """Start no more jobs, and wait this long for the running ones."""
        self.is_stopping = True
        log.info("stopping: running jobs have %d s to end, and the rest stay in the queue", seconds)
        DBOS.destroy(workflow_completion_timeout_sec=seconds)

    def add(self, job: Job, cause: str, *, delay: float = 0, again_if_failed: bool = False) -> bool:
        """Returns once the job is stored: False if it had been before, for the same cause."""
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "app_version": APPLICATION_VERSION,
            "queue_name": job.forge,
            "queue_partition_key": job.subject,
            "workflow_id": job.subject + digest(cause),
            "workflow_id_reuse_policy": "reject",
        }
        if delay:
            options["delay_seconds"] = delay
        try:
            self._client.enqueue(options, stored(job))
        except dbos_errors.DBOSWorkflowIDInUseError:
            if again_if_failed and self._has_failed(options["workflow_id"]):
                return self.add(job, options["workflow_id"], delay=delay, again_if_failed=True)
            return False
        self._wake(job.forge)
        return True

    def absorb(self, job: Job) -> list[str]:
        """Cancel the waiting jobs of a running job's subject. It must read the forge after this, to do their work."""
        waiting = self._list(status=_WAITING, queue_name=job.forge, workflow_id_prefix=job.subject, limit=_BATCH)
        if ids := [entry.workflow_id for entry in waiting]:
            self._client.cancel_workflows(ids)
        return ids

    def forget(self, ids: list[str]) -> None:
        """Their causes count as new from now on."""
        if ids:
            self._client.delete_workflows(ids)

    def knows(self, forge: str, repository: str) -> bool:
        return bool(self._list(workflow_id_prefix=f"{forge}/{repository.lower()}/", limit=1))

    def busy_workers(self) -> set[str]:
        return {entry.executor_id for entry in self._list(status="PENDING") if entry.executor_id}

    def take_over(self, worker: str) -> None:
        """Put a dead worker's jobs back. DBOS never does by itself, and refuses to from inside a job."""
        if recovered := DBOS.recover_workflows([worker]):
            log.warning("took over %d jobs from %s, which has gone", len(recovered), worker)

    def prune(self) -> None:
        before = (datetime.now(UTC) - HISTORY).isoformat()
        while old := self._list(status=_FINISHED, end_time=before, limit=_BATCH):
            self.forget([entry.workflow_id for entry in old])

    def _has_failed(self, job_id: str) -> bool:
        found = self._client.list_workflows(workflow_ids=[job_id], load_input=False)
        return all(entry.status in _BROKEN or entry.output == "failed" for entry in found)

    def _list(self, **conditions: Any) -> list[WorkflowStatus]:
        return self._client.list_workflows(name=WORKFLOW, load_input=False, load_output=False, **conditions)

    def _wake(self, forge: str) -> None:
        if not self.is_stopping:
            DBOS.wake_queue(forge)
