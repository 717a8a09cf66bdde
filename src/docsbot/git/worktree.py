"""The files of the work tree, and writing to them."""

import os
import re
import signal
from collections.abc import Callable, Collection, Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from docsbot.git.commit import Commit
from docsbot.git.repository import MAX_FILE_BYTES, Repository
from docsbot.git.snapshot import TOO_LARGE, Snapshot
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.paths import is_text, join
from docsbot.model.tree import FileKind

_INTERRUPTIONS = [signal.Signals[name] for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Folder(Snapshot):
    """Files on disk, which need not be in a repository."""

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


class WorkTree(Folder):
    """A file that git is told to overlook reads as git has it, because what is on disk is no part of any change."""

    def _read(self, path: str) -> bytes:
        return _checked_out(self.repository, "", path) if path in self._overlooked else super()._read(path)

    @cached_property
    def _status(self) -> list[tuple[bytes, bytes]]:
        """Git's tag and the path of each file that it does not track in the usual way."""
        return re.findall(
            rb"\0([a-zS?]) ([^\0]+)", b"\0" + self.repository.run("ls-files", "-zvco", "--exclude-standard")
        )

    @cached_property
    def _overlooked(self) -> set[str]:
        return {os.fsdecode(path) for tag, path in self._status if tag != b"?"}

    @property
    def untracked(self) -> list[str]:
        return [os.fsdecode(path) for tag, path in self._status if tag == b"?"]

    def unwatched(self, paths: Collection[str]) -> set[str]:
        """The paths at which git would notice no write: ignored, assume-unchanged and skip-worktree files."""
        # This command takes no patterns, and refuses to be told so.
        output = self.repository.run(
            *("check-ignore", "-z", "--stdin"),
            stdin=b"".join(os.fsencode(f"./{self._writable(path).relative_to(self._top)}\0") for path in paths),
            accept=(0, 1),
            environment={"GIT_LITERAL_PATHSPECS": "0"},
        )
        ignored = {path.removeprefix("./") for path in os.fsdecode(output).split("\0")[:-1]}
        return ignored | self._overlooked.intersection(paths)

    def write(self, contents: Mapping[str, bytes | None]) -> None:
        """Write each file, or delete it where its content is None. After a failure or a signal, nothing has changed."""
        # Deletions come first, because a file system may take `a.md` and its new name `A.md` for one file.
        files = {path: self._writable(path) for path in sorted(contents, key=lambda path: contents[path] is not None)}
        spare = {path: f".docsbot-{os.getpid()}-{number}" for number, path in enumerate(files)}
        backups = []
        with _signals_held() as signals:
            with ExitStack() as undo:
                try:
                    for path, file in files.items():
                        if (content := contents[path]) is not None:
                            _write_draft(file.with_name(f"{spare[path]}.new"), content, file, undo)
                    for path, file in files.items():
                        if file.is_file():
                            backups.append(_move(file, file.with_name(f"{spare[path]}.old"), undo))
                        if contents[path] is not None:
                            _move(file.with_name(f"{spare[path]}.new"), file, undo)
                except OSError as error:
                    raise DocsbotError(f"cannot write {path} ({error.strerror}), so no file was changed") from None
                if signals:
                    raise KeyboardInterrupt
                undo.pop_all()
            for backup in backups:
                backup.unlink()
        self._listings.clear()
        vars(self).pop("_status", None)

    @cached_property
    def _top(self) -> Path:
        return self.repository.path.resolve()

    def _writable(self, path: str) -> Path:
        file = self._top / path
        if file.resolve() != file or ".git" in path.lower().split("/"):
            raise DocsbotError(f"refusing to write {path}: it leads through a link or out of the docs")
        return file


class CheckedOutCommit(Commit):
    """A commit as a checkout would write it, so that a file behind a filter, such as Git LFS, can be compared."""

    changed: Callable[[], Container[str]] = frozenset
    """The paths that differ in the work tree."""

    def _read(self, path: str) -> bytes:
        stored = super()._read(path)
        if self.kind(path) != "file" or not (self._has_filter(path) or self._is_compared_whole(path)):
            return stored
        if len(content := _checked_out(self.repository, self.id, path)) > MAX_FILE_BYTES:
            raise UnreadableFileError(path, TOO_LARGE)
        return content

    def _is_compared_whole(self, path: str) -> bool:
        """For a changed file that is no page, even git's conversion of line endings counts."""
        return not is_text(path) and path in self.changed()

    def _has_filter(self, path: str) -> bool:
        """Most repositories have no filter, and that is cheaper to see than to ask."""
        files = (join(path[: found.start()], ".gitattributes") for found in re.finditer("^|/", path))
        texts = (Commit._read(self, file) for file in files if self.kind(file) == "file")
        return any(re.search(rb"filter=|ident|encoding=", text) for text in texts) and path in self._filtered

    @cached_property
    def _filtered(self) -> set[str]:
        paths = self.repository.run("ls-tree", "-rz", "--name-only", self.id)
        output = self.repository.run(
            "check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding", stdin=paths
        )
        fields = iter(os.fsdecode(output).split("\0"))
        return {
            path
            for path, _, value in zip(fields, fields, fields, strict=False)
            if value not in ("unspecified", "unset")
        }


def _checked_out(repository: Repository, revision: str, path: str) -> bytes:
    return repository.run("cat-file", "--filters", f"{revision}:./{path}")


@contextmanager
def _signals_held() -> Iterator[list[int]]:
    """Collects the signals that would end the program. An exception from one could strike between any two steps."""
    received: list[int] = []
    handlers = {each: signal.signal(each, lambda number, _: received.append(number)) for each in _INTERRUPTIONS}
    try:
        yield received
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)


def _write_draft(draft: Path, content: bytes, like: Path, undo: ExitStack) -> None:
    for directory in reversed([parent for parent in draft.parents if not parent.exists()]):
        directory.mkdir()
        undo.callback(directory.rmdir)
    with draft.open("xb") as stream:
        undo.callback(draft.unlink)
        stream.write(content)
    if like.is_file():
        draft.chmod(like.stat().st_mode)


def _move(source: Path, destination: Path, undo: ExitStack) -> Path:
    source.rename(destination)
    undo.callback(destination.rename, source)
    return destination


def _kind_on_disk(entry: os.DirEntry[str]) -> FileKind:
    if not entry.is_dir():
        return "file"
    return "submodule" if Path(entry, ".git").exists() else "directory"
