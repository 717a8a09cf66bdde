"""Keeping the clones within their limit."""

import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from uuid import uuid4

from msgspec import Struct

from docsbot.git.remote import Clone
from docsbot.git.repository import GitError

LONGEST_PAUSE_SECONDS = 60
SHORT_PAUSE_SECONDS = 2
# Each pull request leaves a few refs behind, and every fetch reads them all. A job fetches those that it needs.
MAX_REFS = 300

log = logging.getLogger("docsbot")


class _CloneUsage(Struct, frozen=True, order=True):
    last_written: float
    size: int
    path: Path
    refs: tuple[str, ...]
    """Oldest first."""


class GitCache:
    """A job may open any clone, such as a linked repository's, so clones are removed only between jobs."""

    def __init__(self, data: Path, limit: int) -> None:
        self._directory = data / "git"
        self._discarded = data / "discarded"
        self._limit = limit
        self._turn = threading.Condition()
        self._users = 0
        self._paused = False

    @contextmanager
    def use(self) -> Iterator[Path]:
        with self._turn:
            self._turn.wait_for(lambda: not self._paused)
            self._users += 1
        try:
            yield self._directory
        finally:
            with self._turn:
                self._users -= 1
                self._turn.notify_all()

    def tidy(self) -> None:
        """Pack the clones, drop their oldest refs, and remove those unused for longest until the rest fit."""
        paths = list(self._directory.glob("*/*/*.git"))
        for path in paths:
            with _tidying(path) as clone:
                clone.collect_garbage()
        kept, surplus = sorted(map(_usage, paths)), []
        while sum(usage.size for usage in kept) > self._limit:
            surplus.append(kept.pop(0).path)
        crowded = [usage for usage in kept if len(usage.refs) > MAX_REFS]
        if surplus or crowded:
            with self._pause(LONGEST_PAUSE_SECONDS if surplus else SHORT_PAUSE_SECONDS) as is_idle:
                if is_idle:
                    self._remove(surplus, crowded)
                elif surplus:
                    log.warning("the cache is past DOCSBOT_CACHE_MB, but a long job is using it")
        shutil.rmtree(self._discarded, ignore_errors=True)

    def _remove(self, surplus: list[Path], crowded: list[_CloneUsage]) -> None:
        self._discarded.mkdir(exist_ok=True)
        for path in surplus:
            path.rename(self._discarded / uuid4().hex)  # In one step, so that a crash leaves no half of a clone.
            log.warning("removed %s to stay within DOCSBOT_CACHE_MB", path)
        for usage in crowded:
            (usage.path / "packed-refs.lock").unlink(missing_ok=True)  # Left by a killed process.
            with _tidying(usage.path) as clone:
                clone.delete_refs(usage.refs[:-MAX_REFS])

    @contextmanager
    def _pause(self, seconds: float) -> Iterator[bool]:
        """Hold new jobs back, and say whether the running ones ended in time."""
        with self._turn:
            self._paused = True
            try:
                yield self._turn.wait_for(lambda: not self._users, seconds)
            finally:
                self._paused = False
                self._turn.notify_all()


@contextmanager
def _tidying(path: Path) -> Iterator[Clone]:
    try:
        yield Clone(path)
    except GitError as error:
        log.warning("cannot tidy %s: %s", path, error)


def _usage(clone: Path) -> _CloneUsage:
    files = []
    for file in clone.rglob("*"):
        with suppress(FileNotFoundError):  # A running fetch has temporary files.
            if S_ISREG((status := file.lstat()).st_mode):
                files.append((status.st_mtime, status.st_size, file.relative_to(clone).as_posix()))
    files.sort()
    refs = tuple(name for _, _, name in files if name.startswith("refs/") and not name.endswith(".lock"))
    return _CloneUsage(files[-1][0] if files else 0, sum(size for _, size, _ in files), clone, refs)
