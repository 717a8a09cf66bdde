"""How branches relate to their target. What is asked of thousands takes a few git processes for all."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime

from msgspec import Struct

from docsbot.git.commit import Commit
from docsbot.git.machine import git_version
from docsbot.git.repository import Repository
from docsbot.model.errors import DocsbotError

OLDEST_GIT = (2, 38)
"""The first with `merge-tree --write-tree`."""
MAX_REVISIONS = 250


class Revision(Struct, frozen=True):
    """One of a pull request's own commits."""

    id: str
    at: datetime
    names: tuple[str, ...]
    """Whatever may be the login of its author or committer."""


def require_merge_tree(repository: Repository) -> None:
    major, minor = git_version(repository)
    if (major, minor) < OLDEST_GIT:
        raise DocsbotError(f"triage needs git {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later, and this is {major}.{minor}")


def merge_bases(repository: Repository, tip: str, heads: Collection[str]) -> dict[str, str]:
    """By head. One that the target branch contains, or that shares no history with it, has none."""
    walk = "".join(f"{head}\n" for head in heads) + f"^{tip}\n"
    lines = repository.run("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", stdin=walk.encode())
    # The commits of the target branch that each commit is built on. Parents are listed before their children.
    fork_points: dict[str, frozenset[str]] = {}
    for commit, *parents in map(str.split, lines.decode().splitlines()):
        fork_points[commit] = frozenset().union(*(fork_points.get(parent, (parent,)) for parent in parents))
    # Only a branch that has merged its target has several.
    return {
        head: min(found) if len(found) == 1 else repository.merge_base(tip, head)
        for head in heads
        if (found := fork_points.get(head))
    }


def touched_paths(repository: Repository, bases: Mapping[str, str]) -> dict[str, list[str]]:
    """By head, from its merge base."""
    pairs = "".join(f"{head} {base}\n" for head, base in bases.items())
    output = repository.run("diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", stdin=pairs.encode())
    paths: defaultdict[str, list[str]] = defaultdict(list)
    fields, head = iter(os.fsdecode(output).split("\0")[:-1]), ""
    for field in fields:
        if field.startswith(":"):
            paths[head].append(next(fields))
        else:
            head = field
    return paths


def revisions(repository: Repository, tip: str, head: str) -> tuple[Revision, ...]:
    """The commits that `head` has and `tip` lacks, newest first."""
    options = ("--no-commit-header", "--topo-order", "--format=%H%x00%ct%x00%an%x00%ae%x00%cn%x00%ce")
    output = repository.run("rev-list", *options, f"-{MAX_REVISIONS}", head, f"^{tip}")
    found = []
    for line in output.decode(errors="replace").split("\n")[:-1]:
        commit, seconds, *identities = line.split("\0")
        # A forge's private address is `[ID+]LOGIN@...`.
        names = tuple(re.sub(r"^\d+\+", "", identity.partition("@")[0]) for identity in identities)
        found.append(Revision(commit, datetime.fromtimestamp(min(int(seconds or 0), 2**33), UTC), names))
    return tuple(found)


def tip_at(tip: Commit, moment: datetime) -> Commit | None:
    found = tip.repository.run("rev-list", "-1", "--first-parent", f"--min-age={int(moment.timestamp())}", tip.id)
    return Commit(tip.repository, found.decode().strip()) if found else None


def conflicting_paths(tip: Commit, head: str) -> list[str]:
    options = ("--write-tree", "--name-only", "--no-messages", "-z")
    return os.fsdecode(tip.repository.run("merge-tree", *options, tip.id, head, accept=(0, 1))).split("\0")[1:-1]
