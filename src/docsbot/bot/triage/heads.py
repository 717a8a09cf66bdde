"""Fetching the branches and the heads of all open pull requests, with a few git processes for thousands."""

import os
from collections.abc import Iterable
from hashlib import sha256

from docsbot.bot.fetch import fetching
from docsbot.forges.protocol import Forge
from docsbot.git.remote import Clone
from docsbot.model.errors import DocsbotError

_OURS = "refs/triage/"


class Heads:
    """The forge's branches and pull request heads, as they were when this was made."""

    def __init__(self, forge: Forge, clone: Clone) -> None:
        self._forge, self._clone = forge, clone
        remote = forge.remote(forge.repository)
        patterns = ("HEAD", "refs/heads/*", forge.head_ref(0).replace("/0/", "/*/"))
        with fetching(forge.repository):
            self.offered, default = clone.remote_refs(remote, *patterns)
        if not default:
            raise DocsbotError(f"{forge.repository} has no default branch")
        self.default_branch = default

    def fetch(self, refs: Iterable[str], *, prune: bool = False) -> dict[str, str]:
        """The commit of each ref that the forge has. With `prune`, all others are forgotten."""
        # One missing ref would fail a whole fetch.
        wanted = {_local(ref): ref for ref in refs if ref in self.offered}
        held = self._clone.refs(_OURS)
        if prune:
            self._clone.delete_refs(held.keys() - wanted.keys())
        current = {name for name, ref in wanted.items() if held.get(name) == self.offered[ref]}
        with fetching(self._forge.repository):
            self._clone.fetch(self._forge.remote(self._forge.repository), wanted, current=current)
        held = self._clone.refs(_OURS)
        return {ref: held[name] for name, ref in wanted.items()}


def _local(ref: str) -> str:
    """Flat, so that a branch `a` that was deleted is not in the way of a new `a/b`."""
    return _OURS + sha256(os.fsencode(ref)).hexdigest()[:24]
