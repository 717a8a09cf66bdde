"""The files of a commit or of the work tree, read as they are needed."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from docsbot.git.repository import MAX_FILE_BYTES, ObjectTooLargeError, Repository
from docsbot.model.errors import DocsbotError, UnreadableFileError

FileKind = Literal["file", "directory", "symbolic link", "submodule"]

_KINDS_BY_MODE: dict[bytes, FileKind] = {b"40000": "directory", b"120000": "symbolic link", b"160000": "submodule"}
_TOO_LARGE = f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes"


class Snapshot(ABC):
    """Paths are relative to the repository's top, with forward slashes. Symbolic links are never followed."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._listings: dict[str, dict[str, FileKind]] = {}

    @abstractmethod
    def _list(self, directory: str) -> dict[str, FileKind]: ...

    @abstractmethod
    def _read(self, path: str) -> bytes: ...

    @property
    @abstractmethod
    def _grep_target(self) -> str: ...

    def children(self, directory: str) -> Mapping[str, FileKind]:
        if directory not in self._listings:
            self._listings[directory] = self._list(directory) if self.kind(directory) == "directory" else {}
        return self._listings[directory]

    def kind(self, path: str) -> FileKind | None:
        parent, _, name = path.rpartition("/")
        return self.children(parent).get(name) if path else "directory"

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None when nothing is there."""
        if self.kind(path) == "file":
            return self._read(path)
        nearest = path
        while not (kind := self.kind(nearest)):
            nearest = nearest.rpartition("/")[0]
        if nearest == path or kind != "directory":
            raise UnreadableFileError(path, f"it is {'a' if nearest == path else 'below a'} {kind}")
        return None

    def text(self, path: str) -> str | None:
        """The file as `decode` reads it, or None when nothing is there."""
        content = self.read(path)
        return None if content is None else decode(content, path)

    def files(self, directory: str = "") -> Iterator[str]:
        """Every file below `directory`."""
        for name, kind in self.children(directory).items():
            if kind == "directory":
                yield from self.files(_join(directory, name))
            elif kind == "file":
                yield _join(directory, name)

    def glob(self, pattern: str, kind: FileKind = "file") -> list[str]:
        """Paths that match `pattern`, in which `*` stays within one name."""
        found = [""]
        for part in pattern.split("/"):
            if part not in ("", "."):
                found = [_join(top, name) for top in found for name in self.children(top) if fnmatchcase(name, part)]
        return sorted(path for path in found if self.kind(path) == kind)

    def grep(self, pattern: str, *globs: str) -> list[tuple[str, int, str]]:
        """Path, line number and text of each line that matches a POSIX extended expression. `*` crosses slashes."""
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
                self._objects[_join(directory, name)] = object_id.hex()
        return listing

    def _read(self, path: str) -> bytes:
        try:
            found = self.repository.read_object(self._objects[path])
        except ObjectTooLargeError:
            raise UnreadableFileError(path, _TOO_LARGE) from None
        if found is None:
            raise DocsbotError(f"the clone lacks the content of {path or 'the top directory'} at {self.id[:12]}")
        return found[1]

    @property
    def _grep_target(self) -> str:
        return self.id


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
            raise UnreadableFileError(path, _TOO_LARGE)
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


def decode(content: bytes, path: str) -> str:
    """UTF-8 text without its byte order mark, with CRLF read as LF."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableFileError(path, f"line {line} is not UTF-8") from None
    if "\r" not in text:
        return text
    text = text.replace("\r\n", "\n")
    if text.count("\r") > text.count("\n"):
        raise UnreadableFileError(path, "its lines end in CR alone, not in LF or CRLF")
    return text


def _kind_on_disk(entry: os.DirEntry[str]) -> FileKind:
    if not entry.is_dir():
        return "file"
    return "submodule" if Path(entry, ".git").exists() else "directory"


def _join(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name
