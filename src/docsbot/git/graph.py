"""Questions about many branches, answered with a few git processes for thousands."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from docsbot.git.repository import Repository
from docsbot.model.errors import DocsbotError

OLDEST_GIT = (2, 38)
"""The first with `merge-tree --write-tree`."""


def require_merge_tree(repository: Repository) -> None:
    major, minor = map(int, re.findall(rb"\d+", repository.run("version"))[:2])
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
