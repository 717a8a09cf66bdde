"""Fetching every open pull request and finding what each touches, with a few git processes for thousands."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256

from docsbot.forges.protocol import Forge
from docsbot.forges.transport import TemporaryError
from docsbot.git.remote import Clone, TransferError
from docsbot.git.repository import Repository
from docsbot.model.errors import DocsbotError

OLDEST_GIT = (2, 38)
"""The first with `merge-tree --write-tree`."""

_OURS = "refs/triage/"
_REFS_IN_A_FETCH = 500


def require_git(repository: Repository) -> None:
    version = tuple(map(int, re.findall(rb"\d+", repository.run("version"))[:2]))
    if version < OLDEST_GIT:
        wanted, found = (".".join(map(str, parts)) for parts in (OLDEST_GIT, version))
        raise DocsbotError(f"triage needs git {wanted} or later, and this is {found}")


class Heads:
    """The forge's branches and pull request heads, as they were when this was made."""

    def __init__(self, forge: Forge, clone: Clone) -> None:
        self._forge, self._clone = forge, clone
        remote = forge.remote(forge.repository)
        patterns = ("HEAD", "refs/heads/*", forge.head_ref(0).replace("/0/", "/*/"))
        try:
            self.offered, default = clone.remote_refs(remote, *patterns)
        except TransferError as error:
            raise _fetch_error(forge, error) from None
        if not default:
            raise DocsbotError(f"{forge.repository} has no default branch")
        self.default_branch = default

    def fetch(self, refs: Iterable[str], *, prune: bool = False) -> dict[str, str]:
        """The commit of each ref that the forge has. With `prune`, all others are forgotten."""
        # One missing ref would fail a whole fetch.
        wanted = {_local(ref): ref for ref in refs if ref in self.offered}
        held = self._held()
        if prune and (gone := [name for name in held if name not in wanted]):
            self._clone.run("update-ref", "--stdin", stdin=os.fsencode("".join(f"delete {name}\n" for name in gone)))
        stale = [(name, ref) for name, ref in wanted.items() if held.get(name) != self.offered[ref]]
        try:
            for start in range(0, len(stale), _REFS_IN_A_FETCH):
                part = dict(stale[start : start + _REFS_IN_A_FETCH])
                self._clone.fetch(self._forge.remote(self._forge.repository), part)
        except TransferError as error:
            raise _fetch_error(self._forge, error) from None
        held = self._held() if stale else held
        return {ref: held[name] for name, ref in wanted.items()}

    def _held(self) -> dict[str, str]:
        listed = self._clone.run("for-each-ref", "--format=%(refname) %(objectname)", _OURS).decode().split()
        return dict(zip(listed[::2], listed[1::2], strict=True))


def merge_bases(repository: Repository, tip: str, heads: Collection[str]) -> dict[str, str]:
    """By head. One that the target branch contains, or that shares no history with it, has none."""
    walk = "".join(f"{head}\n" for head in heads) + f"^{tip}\n"
    lines = repository.run("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", stdin=walk.encode())
    # The commits of the target branch that each commit is built on. Parents are listed before their children.
    footings: dict[str, frozenset[str]] = {}
    for commit, *parents in map(str.split, lines.decode().splitlines()):
        footings[commit] = frozenset().union(*(footings.get(parent, (parent,)) for parent in parents))
    bases = {}
    for head in heads:
        if found := footings.get(head):
            # Only a branch that has merged its target has several.
            bases[head] = next(iter(found)) if len(found) == 1 else repository.merge_base(tip, head)
    return bases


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


def _local(ref: str) -> str:
    """Flat, so that a branch `a` that was deleted is not in the way of a new `a/b`."""
    return _OURS + sha256(os.fsencode(ref)).hexdigest()[:24]


def _fetch_error(forge: Forge, error: TransferError) -> DocsbotError:
    return (DocsbotError if error.is_refusal else TemporaryError)(f"cannot fetch {forge.repository}: {error}")
