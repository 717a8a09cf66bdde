"""A tree of files, read as they are needed: a commit, the work tree, or either with a patch applied."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import join, matches

FileKind = Literal["file", "directory", "symbolic link", "submodule"]


class LargeFile(Struct, frozen=True):
    """A file that is too large to read, and can still be compared with others."""

    id: str
    """Git's name for its content."""


class Tree(ABC):
    """Paths are relative to the repository's top, with forward slashes. Symbolic links are never followed."""

    def __init__(self) -> None:
        self._listings: dict[str, dict[str, FileKind]] = {}

    @abstractmethod
    def _list(self, directory: str) -> dict[str, FileKind]: ...

    @abstractmethod
    def _read(self, path: str) -> bytes: ...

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

    def read_binary(self, path: str) -> bytes | LargeFile | None:
        """For an image or any other file that is only compared and copied, and so may have any size."""
        return self.read(path)

    @scoped_cache(512)  # Several rules read the pages of a change.
    def text(self, path: str) -> str | None:
        """The file as `decode` reads it, or None when nothing is there."""
        content = self.read(path)
        return None if content is None else decode(content, path)

    def files(self, directory: str = "") -> Iterator[str]:
        """Every file below `directory`."""
        for name, kind in self.children(directory).items():
            if kind == "directory":
                yield from self.files(join(directory, name))
            elif kind == "file":
                yield join(directory, name)

    def glob(self, pattern: str, kind: FileKind = "file") -> list[str]:
        """Paths that match `pattern`, in which `*` stays within one name."""
        found = [""]
        for part in pattern.split("/"):
            if part not in ("", "."):
                found = [join(top, name) for top in found for name in self.children(top) if fnmatchcase(name, part)]
        return sorted(path for path in found if self.kind(path) == kind)

    def prefetch(self, paths: Iterable[str]) -> None:  # noqa: B027 - most trees have all their files at hand
        """Says that these files are about to be read, so that a partial clone can fetch them in one request."""

    def text_or_empty(self, path: str) -> str:
        """For a file that is only looked up. That it cannot be read is not the fault of the page that led there."""
        try:
            return self.text(path) or ""
        except UnreadableFileError:
            return ""

    @abstractmethod
    def grep(self, pattern: str, *globs: str) -> list[tuple[str, int, str]]:
        """Path, line number and text of each line that matches a POSIX extended expression. `*` crosses slashes."""


class PatchedTree(Tree):
    """`base` with some files written, or deleted where their content is None. With no base, a tree in memory."""

    def __init__(self, base: Tree | None, files: Mapping[str, bytes | None]) -> None:
        super().__init__()
        self._base, self._files = base, files
        self._written: dict[str, dict[str, FileKind | None]] = {}
        for path, content in files.items():
            directory, _, name = path.rpartition("/")
            self._written.setdefault(directory, {})[name] = None if content is None else "file"
            while directory and content is not None:
                directory, _, name = directory.rpartition("/")
                self._written.setdefault(directory, {})[name] = "directory"

    def _list(self, directory: str) -> dict[str, FileKind]:
        listing = {**(self._base.children(directory) if self._base else {}), **self._written.get(directory, {})}
        return {name: kind for name, kind in listing.items() if kind}

    def _read(self, path: str) -> bytes:
        return (self._base.read(path) if self._base and path not in self._files else self._files[path]) or b""

    def read_binary(self, path: str) -> bytes | LargeFile | None:
        return self._base.read_binary(path) if self._base and path not in self._files else self.read(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        if self._base:
            self._base.prefetch(path for path in paths if path not in self._files)

    def grep(self, pattern: str, *globs: str) -> list[tuple[str, int, str]]:
        kept = (
            [found for found in self._base.grep(pattern, *globs) if found[0] not in self._files] if self._base else []
        )
        return kept + [
            (path, number, line)
            for path in self._files
            if not globs or matches(path, (glob.removeprefix("./") for glob in globs))
            for number, line in enumerate(self.text_or_empty(path).split("\n"), 1)
            if re.search(pattern, line)
        ]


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
