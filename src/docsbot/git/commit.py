"""The files of a commit."""

import os
import re
from collections import Counter
from collections.abc import Iterable

from docsbot.git.downloads import MAX_SINGLE_DOWNLOADS, Downloads, kind_of
from docsbot.git.repository import ObjectTooLargeError, Repository
from docsbot.git.snapshot import TOO_LARGE, Snapshot
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.paths import PAGE_SUFFIXES, join
from docsbot.model.tree import FileKind

_KINDS_BY_MODE: dict[bytes, FileKind] = {b"40000": "directory", b"120000": "symbolic link", b"160000": "submodule"}
_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


class Commit(Snapshot):
    def __init__(self, repository: Repository, revision: str) -> None:
        super().__init__(repository)
        self.id = repository.commit_id(revision)
        self._objects = {"": f"{self.id}^{{tree}}"}
        self._unannounced: Counter[tuple[str, ...]] = Counter()

    def prefetch(self, paths: Iterable[str]) -> None:
        if downloads := self.repository.downloads:
            downloads.announce({path: self._objects[path] for path in paths if self.kind(path) == "file"})

    def grep(self, pattern: str, *globs: str) -> list[tuple[str, int, str]]:
        if downloads := self.repository.downloads:
            downloads.fetch(self._blobs(globs))  # Git would fetch them one by one.
        return super().grep(pattern, *globs)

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
            if found is None and (downloads := self.repository.downloads):
                downloads.fetch(self._batch(path, downloads))
                found = self.repository.read_object(self._objects[path])
        except ObjectTooLargeError:
            raise UnreadableFileError(path, TOO_LARGE) from None
        if found is None:
            raise DocsbotError(f"the clone lacks the content of {path or 'the top directory'} at {self.id[:12]}")
        return found[1]

    def _blob_id(self, path: str) -> str:
        return self._objects[path]

    def _batch(self, path: str, downloads: Downloads) -> dict[str, str]:
        """Reads that nobody announced bring all files of their kind: pages at once, and others after the first few."""
        batch, kind = {path: self._objects[path]}, kind_of(path)
        if not downloads.is_announced(path, batch[path]):
            self._unannounced[kind] += 1
            if kind == PAGE_SUFFIXES or self._unannounced[kind] > MAX_SINGLE_DOWNLOADS:
                batch |= self._blobs(f":(icase)*{ending}" for ending in kind)
        return batch

    def _blobs(self, globs: Iterable[str]) -> dict[str, str]:
        """The id of each file that matches. Unlike `ls-tree`, a diff reads globs as `grep` does."""
        arguments = ("diff-tree", "-r", "-z", "--raw", "--no-renames", _EMPTY_TREE, self.id, "--", *globs)
        listed = os.fsdecode(self.repository.run(*arguments, environment={"GIT_LITERAL_PATHSPECS": "0"}))
        return {path: blob for blob, path in re.findall(r":0+ 100\d+ 0+ (\w+) A\0([^\0]+)\0", listed)}

    @property
    def _grep_target(self) -> str:
        return self.id
