"""Opening a clone: one that is kept between runs and heals itself, or a partial one that is thrown away."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from docsbot.git.downloads import DownloadError
from docsbot.git.partial import PartialClone
from docsbot.git.remote import FETCHING, Clone, Remote, TransferError
from docsbot.git.repository import GitError

# Checking a clone reads all of it, so that is not done for each failure of the network or of a push.
_NO_SIGN_OF_DAMAGE = (
    r"unable to access|could not read Username|RPC failed|did not finish|remote ref|repository '.*' not found"
    r"|failed to push"
)

log = logging.getLogger("docsbot")


@contextmanager
def open_clone(remote: Remote, cache: Path | None, *, whole_history: bool = False) -> Iterator[Clone]:
    """A full clone kept at `cache/HOST/OWNER/NAME.git`, or with no cache a partial one that is removed afterwards."""
    clone: Clone
    if cache:
        with CachedClone(cache / remote.url.partition("://")[2].lstrip("/").lower().replace(":", "_")) as clone:
            yield clone
    else:
        with (
            TemporaryDirectory(prefix="docsbot-") as scratch,
            PartialClone(Path(scratch, "git"), remote, shallow=not whole_history) as clone,
        ):
            yield clone


class CachedClone(Clone):
    """A crash or a full disk can leave a file of it empty or cut short. It is then fetched afresh, and work goes on."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._generation = self._read_generation()
        self._may_heal = True

    def run(self, *arguments: str, **options: Any) -> bytes:
        try:
            return super().run(*arguments, **options)
        except GitError as error:
            if re.search(_NO_SIGN_OF_DAMAGE, str(error)) or not self._heal():
                raise
        return super().run(*arguments, **options)

    def read_object(self, name: str) -> tuple[str, bytes] | None:
        found = super().read_object(name)
        # A commit that is asked for by its id may never have been fetched. Anything else was.
        is_expected = not re.fullmatch(r"[0-9a-f]+\^\{commit\}", name) or self._is_replaced()
        return super().read_object(name) if found is None and is_expected and self._heal() else found

    def _heal(self) -> bool:
        """Whether there was damage. Jobs that share the clone each fetch their own refs into the new one."""
        if not self._may_heal:
            return False
        self._may_heal = False
        with FETCHING[self.path]:
            if not self._is_replaced():
                if self._is_sound():
                    return False
                log.warning("%s is damaged, and is fetched afresh", self.path)
                with TemporaryDirectory(dir=self.path.parent, prefix=".old-") as aside:
                    self.path.rename(Path(aside, "clone"))  # In one step, so that a crash leaves no half of it.
                    self._create()
                    (self.path / "generation").write_text(uuid4().hex, encoding="ascii")
            self.close()
            try:
                for remote, refs in self._requested.items():
                    if refs:
                        self._fetch(remote, refs)
            except TransferError as error:
                raise DownloadError(f"cannot fetch a damaged clone afresh: {error}") from None
        return True

    def _is_sound(self) -> bool:
        try:
            super().run("fsck", "--no-dangling", "--no-progress")
        except GitError:
            return False
        return True

    def _is_replaced(self) -> bool:
        return self._read_generation() != self._generation

    def _read_generation(self) -> bytes:
        file = self.path / "generation"
        return file.read_bytes() if file.exists() else b""
