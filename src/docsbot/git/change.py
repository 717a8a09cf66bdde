"""The change under review: two snapshots and the difference between them."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from docsbot.git.commit import Commit
from docsbot.git.repository import Repository
from docsbot.git.snapshot import Snapshot
from docsbot.git.worktree import WorkTree
from docsbot.model.errors import DocsbotError

MAX_CHANGED_FILES = 20_000

# Each option undoes a setting that a user's own git configuration may hold.
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--submodule=short", "-O/dev/null")
_HUNKS = ("--text", "--unified=3", "--inter-hunk-context=0", "--diff-algorithm=myers", "--indent-heuristic")


class FileChange(Struct, frozen=True):
    path: str
    """At the head; for a deleted file, where it was."""
    status: Literal["added", "modified", "deleted", "renamed"]
    old_path: str | None


class Hunk(Struct, frozen=True):
    """Line numbers at the head: all that a forge shows of this hunk, and those that the change wrote."""

    shown: range
    added: frozenset[int]


class Change:
    """From the merge base of `base` and `head` to `head`, or to the work tree when `head` is None."""

    def __init__(self, repository: Repository, base: str, head: str | None = None) -> None:
        self.repository = repository
        self.tip = Commit(repository, base)
        """The target branch as it is now, which may have moved since the change began."""
        self.head: Snapshot = WorkTree(repository) if head is None else Commit(repository, head)
        head_id = self.head.id if isinstance(self.head, Commit) else repository.commit_id("HEAD")
        # During a merge the work tree already holds the other branch's edits, which are no part of the change.
        merging = repository.find_commit("MERGE_HEAD") if head is None else None
        fork_point = repository.merge_base(self.tip.id, head_id, *filter(None, [merging]))
        self.base = self.tip if fork_point == self.tip.id else Commit(repository, fork_point)
        self._revisions = [self.base.id] if head is None else [self.base.id, head_id]

    @cached_property
    def files(self) -> list[FileChange]:
        """Every changed file, a renamed one as a deletion and an addition. Finding renames means reading them all."""
        return self._list_files("--no-renames")

    @cached_property
    def files_with_renames(self) -> list[FileChange]:
        may_hold_renames = {"added", "deleted"} <= {file.status for file in self.files}
        return self._list_files("--find-renames") if may_hold_renames else self.files

    def hunks(self, file: FileChange) -> list[Hunk]:
        """The hunks that a forge would show for this file."""
        from unidiff.patch import PatchSet

        paths = dict.fromkeys([file.old_path or file.path, file.path])
        output = self.repository.run(*_DIFF, *_HUNKS, "--find-renames", *self._revisions, "--", *paths)
        last_file = output.decode(errors="replace").rpartition("\ndiff --git ")[2]
        if not (first_hunk := re.search("^@@ ", last_file, re.MULTILINE)):
            return []
        # unidiff misreads some legal file names, so it gets made-up ones.
        (patch,) = PatchSet("--- a/page\n+++ b/page\n" + last_file[first_hunk.start() :])
        return [
            Hunk(
                range(hunk.target_start, hunk.target_start + hunk.target_length),
                frozenset(line.target_line_no for line in hunk if line.is_added and line.target_line_no),
            )
            for hunk in patch
        ]

    def _list_files(self, renames: str) -> list[FileChange]:
        fields = iter(_names(self.repository.run(*_DIFF, "--name-status", "-z", renames, *self._revisions, "--")))
        files = []
        for letter in fields:
            path = next(fields)
            if letter.startswith("R"):
                files.append(FileChange(next(fields), "renamed", path))
            elif letter == "A":
                files.append(FileChange(path, "added", None))
            else:
                files.append(FileChange(path, "deleted" if letter == "D" else "modified", path))
        if isinstance(self.head, WorkTree):
            files = _with_untracked(files, _names(self.repository.run("ls-files", "-zo", "--exclude-standard")))
        if len(files) > MAX_CHANGED_FILES:
            raise DocsbotError(f"the change touches {len(files):,} files, more than the limit of {MAX_CHANGED_FILES:,}")
        return files


def _with_untracked(tracked: Sequence[FileChange], untracked: Sequence[str]) -> list[FileChange]:
    files = {file.path: file for file in tracked}
    for path in untracked:
        files[path] = FileChange(path, "modified", path) if path in files else FileChange(path, "added", None)
    return list(files.values())


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def default_base(repository: Repository) -> str:
    """The remote's default branch. A checkout made by `git fetch` records none, so the usual names follow."""
    for branch in ("origin/HEAD", "origin/main", "origin/master", "main", "master"):
        if repository.find_commit(branch):
            return branch
    repository.commit_id("HEAD")
    raise DocsbotError("cannot tell which branch this change is for; name it with --base")
