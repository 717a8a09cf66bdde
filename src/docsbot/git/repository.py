"""Running git in one repository."""

import os
import re
import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Self

from docsbot.git.downloads import Downloads
from docsbot.model.errors import DocsbotError

MAX_FILE_BYTES = 10_000_000
# Some commands, such as grep, say this and carry on as if the object were not there.
_UNREADABLE_OBJECT = rb"(?im)^error: .*(?:unable to|could not) read "


class GitError(DocsbotError):
    """git itself refused."""


class ObjectTooLargeError(DocsbotError):
    """A git object is past MAX_FILE_BYTES."""


class Repository:
    """A git repository, bare or not. Close it, or use `with`, to stop the process that reads its objects."""

    def __init__(self, path: Path, environment: Mapping[str, str] | None = None) -> None:
        self.path = path
        # File names come from pull requests, so none may be read as a pattern.
        self._environment = {**os.environ, "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C", **(environment or {})}
        self._reader: subprocess.Popen[bytes] | None = None
        self.downloads: Downloads | None = None
        """Set in a partial clone of docsbot's own."""

    @classmethod
    def containing(cls, directory: Path) -> Self:
        if not directory.is_dir():
            raise DocsbotError(f"{directory} is not a directory")
        if (directory / ".git/HEAD").is_file():
            return cls(directory.resolve())
        try:
            way_up = cls(directory).run("rev-parse", "--show-cdup").decode().strip()
        except GitError as error:
            raise DocsbotError(f"cannot open {directory.resolve()} as a git repository ({error})") from None
        return cls((directory / way_up).resolve())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._reader:
            self._reader.kill()
            self._reader.communicate()
            self._reader = None

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        accept: Collection[int] = (0,),
        environment: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> bytes:
        """The output of a git command. An exit status outside `accept` raises GitError."""
        name = next(word for word in arguments if word != "-c" and "=" not in word)
        try:
            done = subprocess.run(
                ["git", "-C", self.path, *arguments],
                input=stdin,
                capture_output=True,
                env=self._environment | dict(environment or {}),
                timeout=timeout,
            )
        except FileNotFoundError:
            raise DocsbotError("git is not installed, or not on PATH") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {name} did not finish within {timeout:.0f} s") from None
        if done.returncode not in accept or (done.stderr and re.search(_UNREADABLE_OBJECT, done.stderr)):
            raise GitError(f"git {name}: {' '.join(done.stderr.decode(errors='replace').split())}")
        return done.stdout

    def find_commit(self, revision: str) -> str | None:
        found = "\n" not in revision and self.read_object(f"{revision}^{{commit}}")
        return found[0] if found else None

    def commit_id(self, revision: str) -> str:
        if commit := self.find_commit(revision):
            return commit
        if not self.run("rev-list", "-n1", "--all"):
            raise DocsbotError(f"{self.path} has no commits yet")
        raise DocsbotError(f"there is no commit {revision!r} in {self.path}; fetch it, or check its spelling")

    def merge_base(self, base: str, head: str, *merged_into_head: str) -> str:
        if common := self.run("merge-base", base, head, *merged_into_head, accept=(0, 1)).decode().strip():
            return common
        if self.run("rev-parse", "--is-shallow-repository").strip() == b"true":
            raise DocsbotError("this shallow clone does not reach the merge base; run `git fetch --unshallow`")
        raise DocsbotError(f"{base[:12]} and {head[:12]} share no history, so there is no change to compare")

    def read_object(self, name: str) -> tuple[str, bytes] | None:
        """An object's id and content, through one long-lived process."""
        if self._reader is None:
            command = ["git", "-C", str(self.path), "cat-file", "--batch"]
            pipe = subprocess.PIPE
            self._reader = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=self._environment
            )
        assert self._reader.stdin
        assert self._reader.stdout
        os.write(self._reader.stdin.fileno(), os.fsencode(name) + b"\n")
        header = self._reader.stdout.readline().split()
        if not header or not header[-1].isdigit():
            if not header:  # Some malformed revisions end the process.
                self.close()
            return None
        if (size := int(header[-1])) > MAX_FILE_BYTES:
            self.close()
            raise ObjectTooLargeError(f"git object {name} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        content = self._reader.stdout.read(size)
        if not self._reader.stdout.read(1):  # A damaged object ends the process halfway.
            self.close()
            return None
        return header[0].decode(), content
