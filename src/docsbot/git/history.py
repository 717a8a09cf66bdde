"""Questions about a repository's history and its remotes."""

import os
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from docsbot.git.commit import Commit
from docsbot.git.repository import Repository


class DefaultBranch(Struct, frozen=True):
    tip: Commit
    name: Callable[[], str | None]
    """Asked for only when it has to be said."""
    at_opening: Commit | None = None
    """As it was when the pull request was opened. Without it, a move shows only once the old pages are gone."""


def commits_touching(head: Commit, paths: Sequence[str], most: int) -> Iterator[tuple[str, str, str]]:
    """The id, short id and message of each, newest first. A merge stands for all that it brought."""
    options = ("--first-parent", "--min-parents=1", f"--max-count={most}", "--encoding=UTF-8")
    listed = head.repository.run("rev-list", *options, "--format=%h %B%x00", head.id, "--", *paths)
    for record in listed.decode(errors="replace").split("\0")[:-1]:
        _, commit, short, *message = record.split(maxsplit=3)
        yield commit, short, "".join(message)


def commit_with_line(repository: Repository, commits: str, line: str) -> list[str]:
    """The newest commit of a range whose message has this line, then its parents. Empty if there is none."""
    return repository.run("log", "-1", "--format=%H %P", f"--grep=^{line}$", commits).decode().split()


def all_paths(commit: Commit) -> list[str]:
    return os.fsdecode(commit.repository.run("ls-tree", "-r", "-z", "--name-only", commit.id)).split("\0")[:-1]


def differing_files(source: Commit, target: Commit) -> list[str]:
    """The target's files that the source lacks, or has with other content."""
    options = ("-r", "-z", "--name-only", "--no-renames", "--diff-filter=AM")
    return os.fsdecode(target.repository.run("diff-tree", *options, source.id, target.id)).split("\0")[:-1]


def remote_url(repository: Repository, remote: str) -> str:
    return repository.run("config", "--get", f"remote.{remote}.url", accept=(0, 1)).decode(errors="replace").strip()


def is_shallow(repository: Repository) -> bool:
    return repository.run("rev-parse", "--is-shallow-repository").strip() == b"true"


def has_work_tree(repository: Repository) -> bool:
    return repository.run("rev-parse", "--is-inside-work-tree").strip() == b"true"
