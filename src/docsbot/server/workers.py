"""Telling live workers from dead ones, whose jobs would otherwise block their pull requests for ever."""

import fcntl
import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from docsbot.model.errors import DocsbotError
from docsbot.server.database import Database
from docsbot.server.queue import JobQueue

MISSED_BEATS = 6

_TOPIC = "heartbeat"


@contextmanager
def sole_use(directory: Path) -> Iterator[None]:
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (directory / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DocsbotError(f"another server is using {directory}; give each its own DOCSBOT_DATA_DIR") from None
        yield


class Heartbeat:
    """A worker is alive while its note keeps changing.

    Silence is counted in the watcher's own beats and not by a clock. So clocks need not agree, and when a lost
    database comes back, no worker takes the others for dead.
    """

    def __init__(self, database: Database, directory: Path) -> None:
        """The caller has sole use of `directory`, so the worker that had it before is dead."""
        # New for each process: two that shared a name would run each other's jobs.
        self.worker = f"{socket.gethostname()}-{uuid4().hex[:12]}"
        self._database = database
        self._unchanged: Counter[tuple[str, str]] = Counter()
        record = directory / "worker"
        if record.exists():
            database.forget(_TOPIC, record.read_text(encoding="utf-8"))
        record.write_text(self.worker, encoding="utf-8")
        self.beat()

    def beat(self) -> None:
        self._database.note(_TOPIC, self.worker, uuid4().hex)

    def watch(self, queue: JobQueue) -> None:
        """Beat once, and take over from those that have not for MISSED_BEATS."""
        self.beat()
        busy = queue.busy_workers()  # Before the notes, so that a worker that starts meanwhile is in both.
        notes = self._database.notes(_TOPIC)
        self._unchanged = Counter({note: self._unchanged[note] + 1 for note in notes.items()})
        silent = {worker for (worker, _), beats in self._unchanged.items() if beats > MISSED_BEATS}
        for worker in silent:
            self._database.forget(_TOPIC, worker)
        for worker in busy - (notes.keys() - silent) - {self.worker}:
            queue.take_over(worker)

    def leave(self) -> None:
        self._database.forget(_TOPIC, self.worker)
