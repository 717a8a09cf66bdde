"""The files of a commit."""

import os
import re

from docsbot.git.repository import ObjectTooLargeError, Repository
from docsbot.git.snapshot import TOO_LARGE, Snapshot
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.paths import join
from docsbot.model.tree import FileKind

_KINDS_BY_MODE: dict[bytes, FileKind] = {b"40000": "directory", b"120000": "symbolic link", b"160000": "submodule"}


class Commit(Snapshot):
    def __init__(self, repository: Repository, revision: str) -> None:
        super().__init__(repository)
        self.id = repository.commit_id(revision)
        self._objects = {"": f"{self.id}^{{tree}}"}

    def _list(self, directory: str) -> dict[str, FileKind]:
        # Reading tree objects needs no further process, and touches only the directories asked for.
        entry = rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(self.id) // 2)
        listing = {}
        for mode, raw_name, object_id in re.findall(entry, self._read(directory)):
            name = os.fsdecode(raw_name)
            if name.lower() not in (".", "..", ".git") and "/" not in name:
                listing[name] = _KINDS_BY_MODE.get(mode, "file")
                self._objects[join(directory, name)] = object_id.hex()
        return listing

    def _read(self, path: str) -> bytes:
        try:
            found = self.repository.read_object(self._objects[path])
        except ObjectTooLargeError:
            raise UnreadableFileError(path, TOO_LARGE) from None
        if found is None:
            raise DocsbotError(f"the clone lacks the content of {path or 'the top directory'} at {self.id[:12]}")
        return found[1]

    @property
    def _grep_target(self) -> str:
        return self.id
