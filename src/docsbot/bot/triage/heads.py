"""Fetching the branches and the heads of all open pull requests, with a few git processes for thousands."""

import os
from collections.abc import Iterable
from hashlib import sha256

from docsbot.forges.protocol import Forge
from docsbot.forges.transport import TemporaryError
from docsbot.git.remote import Clone, TransferError
from docsbot.model.errors import DocsbotError

_OURS = "refs/triage/"
_REFS_IN_A_FETCH = 500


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
        held = self._clone.refs(_OURS)
        if prune:
            self._clone.delete_refs(held.keys() - wanted.keys())
        stale = [(name, ref) for name, ref in wanted.items() if held.get(name) != self.offered[ref]]
        try:
            for start in range(0, len(stale), _REFS_IN_A_FETCH):
                part = dict(stale[start : start + _REFS_IN_A_FETCH])
                self._clone.fetch(self._forge.remote(self._forge.repository), part)
        except TransferError as error:
            raise _fetch_error(self._forge, error) from None
        held = self._clone.refs(_OURS) if stale else held
        return {ref: held[name] for name, ref in wanted.items()}


def _local(ref: str) -> str:
    """Flat, so that a branch `a` that was deleted is not in the way of a new `a/b`."""
    return _OURS + sha256(os.fsencode(ref)).hexdigest()[:24]


def _fetch_error(forge: Forge, error: TransferError) -> DocsbotError:
    return (DocsbotError if error.is_refusal else TemporaryError)(f"cannot fetch {forge.repository}: {error}")
