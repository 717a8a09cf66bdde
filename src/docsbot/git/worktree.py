"""The files of the work tree, and writing to them."""

import os
from collections.abc import Mapping
from pathlib import Path

from docsbot.git.repository import MAX_FILE_BYTES
from docsbot.git.snapshot import TOO_LARGE, Snapshot
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.tree import FileKind


class WorkTree(Snapshot):
    def _list(self, directory: str) -> dict[str, FileKind]:
        with os.scandir(self.repository.path / directory) as entries:
            return {
                entry.name: "symbolic link" if entry.is_symlink() else _kind_on_disk(entry)
                for entry in entries
                if entry.name != ".git"
            }

    def _read(self, path: str) -> bytes:
        file = self.repository.path / path
        if file.stat().st_size > MAX_FILE_BYTES:
            raise UnreadableFileError(path, TOO_LARGE)
        return file.read_bytes()

    @property
    def _grep_target(self) -> str:
        return "--untracked"

    def write(self, contents: Mapping[str, bytes | None]) -> None:
        """Write each file in one step, or delete it where its content is None."""
        files = {self._writable(path): content for path, content in contents.items()}
        for file, content in files.items():
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_name(f".docsbot-{os.getpid()}")
            with draft.open("xb") as stream:
                stream.write(content)
            if file.exists():
                draft.chmod(file.stat().st_mode)
            draft.replace(file)
        self._listings.clear()

    def _writable(self, path: str) -> Path:
        file = self.repository.path.resolve() / path
        if file.resolve() != file or ".git" in path.lower().split("/"):
            raise DocsbotError(f"refusing to write {path}: it leads through a link or out of the docs")
        return file


def _kind_on_disk(entry: os.DirEntry[str]) -> FileKind:
    if not entry.is_dir():
        return "file"
    return "submodule" if Path(entry, ".git").exists() else "directory"
