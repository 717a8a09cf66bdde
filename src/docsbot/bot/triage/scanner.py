"""Picking the docs pull requests out of all that are open, through git alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from docsbot.bot.fetch import governing_text
from docsbot.bot.triage.failures import Failures
from docsbot.bot.triage.heads import Heads
from docsbot.forges.protocol import Forge, PullRequest
from docsbot.git import Change, Commit
from docsbot.git.graph import merge_bases, require_merge_tree, touched_paths
from docsbot.git.remote import Clone
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.site.change import VersionedChange
from docsbot.sync.outdated.scope import may_be_docs, settings_text, with_former_docs


class Candidate(Struct, frozen=True):
    pull: PullRequest
    tip: str
    """Of its target branch."""
    settings: Settings


class PullRequestScanner:
    """Settings come from the target branch, else the default branch, unless some are `given`."""

    def __init__(self, forge: Forge, clone: Clone, given: Settings | None, failures: Failures) -> None:
        require_merge_tree(clone)
        self._forge, self._clone, self._given, self._failures = forge, clone, given, failures
        self._heads = Heads(forge, clone)
        self.default_branch = self._heads.default_branch
        self._default_ref = f"refs/heads/{self.default_branch}"
        self.default = Commit(clone, self._heads.fetch([self._default_ref])[self._default_ref])
        self.settings = given or load_settings(self.default.text(SETTINGS_FILE))

    def docs_pulls(self, pulls: Sequence[PullRequest]) -> list[Candidate]:
        # Listed again, for the pull requests that were opened or pushed to meanwhile.
        self._heads = Heads(self._forge, self._clone)
        by_branch: defaultdict[str, list[PullRequest]] = defaultdict(list)
        for pull in pulls:
            by_branch[f"refs/heads/{pull.base_branch}"].append(pull)
        heads = [self._forge.head_ref(pull.number) for pull in pulls]
        commits = self._heads.fetch([self._default_ref, *by_branch, *heads], prune=True)
        candidates: list[Candidate] = []
        for branch, group in by_branch.items():
            with self._failures.of(*(pull.number for pull in group)):
                if branch not in commits:
                    raise DocsbotError(f"the target branch {group[0].base_branch} is gone")
                candidates += self._on_branch(Commit(self._clone, commits[branch]), group, commits)
        return sorted(candidates, key=lambda candidate: candidate.pull.number)

    def _on_branch(self, tip: Commit, pulls: Sequence[PullRequest], commits: Mapping[str, str]) -> Iterator[Candidate]:
        origin = f"{SETTINGS_FILE} on {pulls[0].base_branch}"
        settings = self._given or load_settings(governing_text(tip, self.default), origin)
        if settings.triage.enabled is False or not settings.has_docs:
            return
        heads = {pull.number: commits.get(self._forge.head_ref(pull.number), "") for pull in pulls}
        bases = merge_bases(self._clone, tip.id, set(filter(None, heads.values())))
        paths = touched_paths(self._clone, bases)
        fork_points = [Commit(self._clone, base) for base in set(bases.values())]
        for commit in fork_points:
            commit.prefetch([SETTINGS_FILE])
        texts = {commit.id: settings_text(commit) for commit in fork_points}
        widened = {text: with_former_docs(settings, text, tip) for text in set(texts.values())}
        for pull in pulls:
            with self._failures.of(pull.number):
                if not (head := heads[pull.number]):
                    raise DocsbotError("the forge has no git ref for its head")
                scope = widened[texts[bases[head]]] if head in bases else settings
                if any(may_be_docs(path, scope) for path in paths.get(head, ())) and self._is_docs(tip, head, scope):
                    if head != pull.head_sha:
                        raise DocsbotError("git and the forge's API disagree about its head; a push may be under way")
                    yield Candidate(pull, tip.id, scope)

    def _is_docs(self, tip: Commit, head: str, settings: Settings) -> bool:
        site = VersionedChange(Change(self._clone, tip.id, head), settings)
        site.prefetch()  # The first pull request that is read then brings the pages of all.
        return bool(site.docs_paths)
