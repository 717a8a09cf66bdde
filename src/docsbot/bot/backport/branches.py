"""Fetching what a backport reads: the change that was merged, and the branches that it is for."""

import re
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256

from docsbot.bot.fetch import fetching, governing_text
from docsbot.forges.protocol import Forge, PullRequest
from docsbot.forges.transport import OutcomeUnknownError
from docsbot.git import Change, Commit
from docsbot.git.history import fork_point
from docsbot.git.remote import Clone
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings
from docsbot.model.settings.loading import load_settings
from docsbot.review.backport import backport
from docsbot.sync.backport.plan import Backport

# Less than git allows, so that a name is never a pattern or an option.
_BRANCH = r"(?!.*\.\.)\w[\w.+/-]{0,199}"


class Branches:
    """The branches of a pull request's repository. `settings`, if given, stand for those of every branch."""

    def __init__(self, forge: Forge, pull: PullRequest, clone: Clone, settings: Settings | None) -> None:
        self.forge, self.pull, self.clone, self._settings = forge, pull, clone, settings

    def existing(self, names: Sequence[str]) -> set[str]:
        refs = [f"refs/heads/{name}" for name in names if re.fullmatch(_BRANCH, name)]
        with fetching(self.pull.repository):
            found = self.clone.remote_refs(self.forge.remote(self.pull.repository), *refs)[0] if refs else {}
        return {name for name in names if f"refs/heads/{name}" in found}

    def tip(self, branch: str) -> Commit:
        self._fetch({self._local(branch): f"refs/heads/{branch}"})
        return Commit(self.clone, self._local(branch))

    def tips(self, one: str, other: str) -> tuple[Commit, Commit]:
        """With their history back to where they parted."""
        ours, theirs = self._local(one), self._local(other)
        self._fetch({ours: f"refs/heads/{one}", theirs: f"refs/heads/{other}"}, meeting=(ours, theirs))
        return Commit(self.clone, ours), Commit(self.clone, theirs)

    def settings(self, tip: Commit) -> Settings:
        return self._settings or load_settings(governing_text(tip, self._default))

    def own_settings(self) -> Settings:
        """Those of the pull request's target branch, which may be gone by now."""
        base = self.pull.base_branch
        return self.settings(self.tip(base) if self.existing([base]) else self._default)

    def plan(self, change: Change, tip: Commit) -> Backport:
        return backport(change, tip, tip, self.settings(tip))

    @cached_property
    def merged(self) -> Change:
        """The pull request's own commits, which stay what they were whether it was squashed, rebased or merged."""
        pull, head = self.pull, f"refs/pulls/{self.pull.number}/head"
        commits = self.forge.commits(pull.number)
        if pull.state != "merged" or pull.head_sha not in commits:
            raise DocsbotError(f"cannot tell what was merged: {pull.head_sha[:12]} is not one of the merged commits")
        self._fetch({head: self.forge.head_ref(pull.number)}, depth=len(commits) + 1)
        if not self.clone.find_commit(pull.head_sha):
            raise OutcomeUnknownError(f"the forge no longer gives the merged commit {pull.head_sha[:12]}")
        return Change(self.clone, fork_point(self.clone, pull.head_sha, commits), pull.head_sha)

    @cached_property
    def _default(self) -> Commit:
        self._fetch({(default := f"refs/pulls/{self.pull.number}/backport-default"): "HEAD"})
        return Commit(self.clone, default)

    def _local(self, branch: str) -> str:
        """A digest, since a kept clone cannot hold both `a` and `a/b`, as a repository may over time."""
        return f"refs/pulls/{self.pull.number}/backport-{sha256(branch.encode()).hexdigest()[:16]}"

    def _fetch(self, refs: dict[str, str], *, meeting: tuple[str, str] | None = None, depth: int = 1) -> None:
        with fetching(self.pull.repository):
            self.clone.fetch(self.forge.remote(self.pull.repository), refs, meeting=meeting, depth=depth)
