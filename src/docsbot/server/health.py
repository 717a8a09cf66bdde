"""Whether a webhook could be stored just now."""

import secrets
import threading
import time

from docsbot.server.database import Database

# More than a job takes, so that a disk with room for this has room for a job.
PROBE_BYTES = 2**16
TRUST_SECONDS = 1

_TOPIC = "health"


class HealthCheck:
    """A full disk can still be read, so the check writes. Anyone can ask for it, so a success is trusted briefly."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._trusted_until = 0.0

    def check(self) -> None:
        """Raises the database's error."""
        self._database.ping()
        with self._lock:
            if time.monotonic() >= self._trusted_until:
                self._database.note(_TOPIC, "probe", secrets.token_hex(PROBE_BYTES // 2))
                self._database.forget(_TOPIC, "probe")
                self._trusted_until = time.monotonic() + TRUST_SECONDS

    def doubt(self) -> None:
        self._trusted_until = 0.0
