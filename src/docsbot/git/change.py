"""The change under review: two snapshots and the difference between them."""

import os
import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Literal, cast

from msgspec import Struct

from docsbot.git.commit import Commit
from docsbot.git.repository import Repository
from docsbot.git.snapshot import Snapshot
from docsbot.git.worktree import CheckedOutCommit, WorkTree
from docsbot.model.errors import DocsbotError
from docsbot.model.patch import Patch
from docsbot.model.paths import TEXT_SUFFIXES, is_text
from docsbot.model.tree import PatchedTree, Tree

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
        commit = CheckedOutCommit if head is None else Commit
        self.tip = commit(repository, base)
        """The target branch as it is now, which may have moved since the change began."""
        self.head: Snapshot = WorkTree(repository) if head is None else Commit(repository, head)
        self._head_id = head_id = self.head.id if isinstance(self.head, Commit) else repository.commit_id("HEAD")
        # During a merge the work tree already holds the other branch's edits, which are no part of the change.
        merging = repository.find_commit("MERGE_HEAD") if head is None else None
        fork_point = repository.merge_base(self.tip.id, head_id, *filter(None, [merging]))
        self.base = self.tip if fork_point == self.tip.id else commit(repository, fork_point)
        if isinstance(self.base, CheckedOutCommit):
            self.base.changed = cache(lambda: {file.path for file in self.files})
        self._revisions = [self.base.id] if head is None else [self.base.id, head_id]

    @cached_property
    def files(self) -> list[FileChange]:
        """Every changed file, a renamed one as a deletion and an addition. Finding renames means reading them all."""
        return self._list_files("--no-renames")

    @cached_property
    def files_with_renames(self) -> list[FileChange]:
        """Only pages are paired, since that would download every added and deleted image into a partial clone."""
        if not {"added", "deleted"} <= {file.status for file in self.files if is_text(file.path)}:
            return self.files
        paired = self._list_files("--find-renames", *(f":(icase)*{suffix}" for suffix in TEXT_SUFFIXES))
        return [
            *(file for file in paired if is_text(file.path)),
            *(file for file in self.files if not is_text(file.path)),
        ]

    @cached_property
    def committed(self) -> Snapshot:
        """The head without what is not committed yet."""
        return CheckedOutCommit(self.repository, "HEAD") if isinstance(self.head, WorkTree) else self.head

    def earlier_heads(self, most: int) -> list[Commit]:
        """The change's own commits, newest first."""
        listed = self.repository.run("rev-list", f"--max-count={most}", f"{self.tip.id}..{self._head_id}", "--")
        return [type(self.tip)(self.repository, commit) for commit in listed.decode().split()]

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

    def _list_files(self, renames: str, *patterns: str) -> list[FileChange]:
        arguments = (*_DIFF, "--name-status", "-z", renames, *self._revisions, "--", *patterns)
        fields = iter(_names(self.repository.run(*arguments, environment={"GIT_LITERAL_PATHSPECS": "0"})))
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
            files = _with_untracked(files, self.head.untracked)
        if len(files) > MAX_CHANGED_FILES:
            raise DocsbotError(f"the change touches {len(files):,} files, more than the limit of {MAX_CHANGED_FILES:,}")
        return files


class PatchChange(Change):
    """What a patch would do to a tree. No commit stands behind it, so it serves only the rules that read pages."""

    def __init__(self, tree: Tree, patch: Patch) -> None:
        self.base = self.tip = cast("Commit", tree)
        self.head = cast("Snapshot", PatchedTree(tree, patch.files))
        self.files = [
            FileChange(path, "deleted" if content is None else "modified", path)
            if tree.kind(path)
            else FileChange(path, "added", None)
            for path, content in patch.files.items()
        ]
        paired = {*patch.renamed, *patch.renamed.values()}
        self.files_with_renames = [file for file in self.files if file.path not in paired]
        self.files_with_renames += (FileChange(new, "renamed", old) for new, old in patch.renamed.items())


def _with_untracked(tracked: Sequence[FileChange], untracked: Sequence[str]) -> list[FileChange]:
    files = {file.path: file for file in tracked}
    for path in untracked:
        files[path] = FileChange(path, "modified", path) if path in files else FileChange(path, "added", None)
    return list(files.values())


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def default_base(repository: Repository, head: str = "HEAD") -> str:
    """The default branch of the remote that has most of this branch's history, since a fork's may be stale."""
    listed = repository.run("for-each-ref", "--format=%(refname:lstrip=2) %(symref:lstrip=3)", "refs/remotes")
    branches = dict(line.split(" ") for line in os.fsdecode(listed).splitlines())
    # A checkout made by `git fetch` records no default branch, so the usual names follow.
    usual = [branches.get("origin/HEAD", ""), "main", "master"]
    candidates = []
    for remote in dict.fromkeys(["upstream", "origin", *(branch.partition("/")[0] for branch in branches)]):
        names = (f"{remote}/{name}" for name in (branches.get(f"{remote}/HEAD", ""), *usual))
        candidates += [name for name in names if name in branches][:1]
    if len(candidates) > 1:
        # Whoever works on their fork's default branch has pushed their own commits there.
        own = f"origin/{os.fsdecode(repository.run('branch', '--show-current')).strip()}"
        others = (branch for branch in candidates if branch != own)
        head = repository.commit_id(head)
        return min(others, key=lambda branch: int(repository.run("rev-list", "--count", f"{branch}..{head}", "--")))
    for branch in (*candidates, "main", "master"):
        if repository.find_commit(branch):
            return branch
    repository.commit_id("HEAD")
    raise DocsbotError("cannot tell which branch this change is for; name it with --base")
