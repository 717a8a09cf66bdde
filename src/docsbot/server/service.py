"""Starting the parts of the server in order, and stopping them."""

import gc
import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import NoReturn

from sqlalchemy.exc import SQLAlchemyError
from waitress.server import create_server

from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SECRET_VARIABLES
from docsbot.server.app import MAX_BODY_BYTES, create_app
from docsbot.server.cache import GitCache
from docsbot.server.database import Database, problem_of
from docsbot.server.jobs import Job
from docsbot.server.logs import start_logging
from docsbot.server.queue import JobQueue
from docsbot.server.schedule import due_jobs
from docsbot.server.settings import ServerSettings, read_settings
from docsbot.server.work import Work
from docsbot.server.workers import MISSED_BEATS, Heartbeat, sole_use

GRACE_SECONDS = 20
TICK_SECONDS = 60
TIDY_SECONDS = 3600
GARBAGE_THRESHOLD = 2000

log = logging.getLogger("docsbot")


def serve(host: str, port: int, environment: Mapping[str, str]) -> NoReturn:
    """Until SIGTERM or SIGINT, which ends the process."""
    settings = read_settings(environment)
    start_logging(environment.get(name, "").strip() for name in SECRET_VARIABLES)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with sole_use(settings.data), _listen(host, port) as listener:
        database = Database(settings.database_url, settings.data)
        heartbeat = Heartbeat(database, settings.data)
        queue, cache = JobQueue(database, heartbeat.worker), GitCache(settings.data, settings.cache_bytes)
        queue.start(Work(settings, database, queue, cache).perform, settings.hosts, settings.jobs_at_once)
        app = create_app(settings, database, queue)
        server = create_server(app, sockets=[listener], max_request_body_size=MAX_BODY_BYTES, ident="docsbot")
        _collect_garbage_often()
        with suppress(KeyboardInterrupt):
            _queue_due_jobs(settings, queue, started=heartbeat.worker)
            _repeat(partial(heartbeat.watch, queue), settings.takeover_seconds / MISSED_BEATS)
            _repeat(partial(_queue_due_jobs, settings, queue), min(settings.sweep_seconds, TICK_SECONDS))
            _repeat(queue.prune, TIDY_SECONDS)
            _repeat(cache.tidy, TIDY_SECONDS)
            _announce(settings, listener, heartbeat.worker)
            server.run()
        listener.close()
        with suppress(KeyboardInterrupt):  # A second signal cuts the wait short.
            queue.stop(GRACE_SECONDS)
        with suppress(SQLAlchemyError):
            heartbeat.leave()
        log.info("stopped")
        # An ordinary exit would wait for a job that outlasted the grace, while another worker runs it again.
        os._exit(0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise DocsbotError(f"cannot listen on {host}, port {port}: {error}") from None


def _collect_garbage_often() -> None:
    """Each statement and request leaves cycles behind, and a command's own settings would hardly ever look for them."""
    gc.freeze()  # What start-up made stays for good. Left out, it neither slows a full collection nor puts one off.
    gc.collect()
    gc.set_threshold(GARBAGE_THRESHOLD)


def _announce(settings: ServerSettings, listener: socket.socket, worker: str) -> None:
    names = ", ".join(f"{served.forge}:{served.repository}" for served in settings.served)
    store = "PostgreSQL" if settings.database_url else "SQLite"
    log.info("%s serves %s, with its queue in %s and its files in %s", worker, names, store, settings.data)
    host, port = listener.getsockname()[:2]
    log.info("listening on http://%s:%d", f"[{host}]" if ":" in host else host, port)


def _queue_due_jobs(settings: ServerSettings, queue: JobQueue, started: str = "") -> None:
    """A worker that has just `started` sweeps at once, for what was sent while it was down."""
    for served in settings.served:
        # A signed delivery is what shows that a repository on this forge is the user's.
        if served.certain or queue.knows(served.forge, served.repository):
            for job, cause in due_jobs(served, settings, datetime.now(UTC)):
                queue.add(job, cause)
            if started:
                queue.add(Job("sweep", served.forge, served.repository), started)


def _repeat(task: Callable[[], None], seconds: float) -> None:
    """Now, and then after each pause, for as long as the process lives."""

    def loop() -> None:
        while True:
            try:
                task()
            except (SQLAlchemyError, OSError) as error:
                log.warning("upkeep failed, and will be tried again: %s", problem_of(error))
            except Exception:
                log.exception("upkeep failed through a fault in docsbot")
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()
