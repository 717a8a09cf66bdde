"""What a commit and the work tree share."""

import os
import re
from abc import abstractmethod

from docsbot.git.repository import MAX_FILE_BYTES, Repository
from docsbot.model.errors import UnreadableFileError
from docsbot.model.tree import LargeFile, Tree

TOO_LARGE = f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes"


class Snapshot(Tree):
    def __init__(self, repository: Repository) -> None:
        super().__init__()
        self.repository = repository

    @property
    @abstractmethod
    def _grep_target(self) -> str: ...

    def read_binary(self, path: str) -> bytes | LargeFile | None:
        try:
            return self.read(path)
        except UnreadableFileError as error:
            if error.reason != TOO_LARGE:
                raise
        return LargeFile(self._blob_id(path))

    def _blob_id(self, path: str) -> str:
        """Of the file on disk. A commit knows those of its own."""
        return self.repository.run("hash-object", "--", path).decode().strip()

    def grep(self, pattern: str, *globs: str) -> list[tuple[str, int, str]]:
        # On pages this small, threads cost more than they save.
        options = ["--threads=1", "-z", "-n", "-I", "-E", "--no-color", "--no-column", "--full-name"]
        output = self.repository.run(
            *("grep", *options, "-e", pattern, self._grep_target, "--", *globs),
            accept=(0, 1),
            environment={"GIT_LITERAL_PATHSPECS": "0"},
        )
        return [
            (os.fsdecode(path).removeprefix(f"{self._grep_target}:"), int(number), line.decode("utf-8-sig", "replace"))
            for path, number, line in re.findall(rb"([^\0]+)\0(\d+)\0(.*?)\r?\n", output)
        ]
