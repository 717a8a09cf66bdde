"""Questions about a repository's history and its remotes."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec import Struct

from docsbot.git.change import Change
from docsbot.git.commit import Commit
from docsbot.git.repository import Repository
from docsbot.model.errors import DocsbotError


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


def fork_point(repository: Repository, head: str, commits: Collection[str]) -> str:
    """What a branch's own `commits` are built on. If it merged its target along the way, the last that it merged."""
    # Given by their ids alone, the commits are not followed into the history below them.
    listed = repository.run("rev-list", "--parents", "--no-walk", "--stdin", stdin="\n".join(commits).encode()).decode()
    parents = {commit: others for commit, *others in map(str.split, listed.splitlines())}
    queue = [head]
    for commit in queue:
        if base := next((parent for parent in reversed(parents[commit]) if parent not in parents), None):
            return base
        queue += (parent for parent in parents[commit] if parent not in queue)
    raise DocsbotError(f"{head[:12]} shares no history with its target branch")


def authors(change: Change) -> list[str]:
    """`Name <address>` of each author of a change's commits, in the order of their first commit."""
    options = ("--reverse", "--no-merges", "--no-commit-header", "--format=%aN <%aE>")
    listed = change.repository.run("rev-list", *options, f"{change.base.id}..{head_name(change)}")
    return list(dict.fromkeys(listed.decode(errors="replace").split("\n")[:-1]))


def head_name(change: Change) -> str:
    """What to call a change's last commit in a command. The work tree's edits will be committed to its branch."""
    if isinstance(change.head, Commit):
        return change.head.id
    branch = change.repository.run("symbolic-ref", "--quiet", "--short", "HEAD", accept=(0, 1))
    return os.fsdecode(branch).strip() or change.repository.commit_id("HEAD")


def all_paths(commit: Commit) -> list[str]:
    return os.fsdecode(commit.repository.run("ls-tree", "-r", "-z", "--name-only", commit.id)).split("\0")[:-1]


def differing_files(source: Commit, target: Commit) -> list[str]:
    """The target's files that the source lacks, or has with other content."""
    options = ("-r", "-z", "--name-only", "--no-renames", "--diff-filter=AM")
    return os.fsdecode(target.repository.run("diff-tree", *options, source.id, target.id)).split("\0")[:-1]


def branch_tips(repository: Repository) -> dict[str, str]:
    """The commit of each branch, here or on any remote, by its name without the remote's."""
    listed = repository.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")
    found = re.findall(r"(?m)^(\w+) refs/(?:heads|remotes/[^/]+)/(.+)", os.fsdecode(listed))
    return {name: commit for commit, name in found}


def remote_url(repository: Repository, remote: str) -> str:
    return repository.run("config", "--get", f"remote.{remote}.url", accept=(0, 1)).decode(errors="replace").strip()


def is_shallow(repository: Repository) -> bool:
    return repository.run("rev-parse", "--is-shallow-repository").strip() == b"true"


def has_work_tree(repository: Repository) -> bool:
    return repository.run("rev-parse", "--is-inside-work-tree").strip() == b"true"
