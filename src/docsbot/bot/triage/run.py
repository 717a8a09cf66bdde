"""One triage of a repository: read everything, decide, look again, and write up to the cap."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, repeat
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from docsbot.bot import state
from docsbot.bot.fetch import downloading
from docsbot.bot.triage.content import duplicates, read_content
from docsbot.bot.triage.decision import PullContent, decide, exemption, has_label
from docsbot.bot.triage.failures import Failures
from docsbot.bot.triage.scanner import Candidate, PullRequestScanner
from docsbot.bot.triage.wording import Wording
from docsbot.forges.protocol import Conversation, Forge, PullRequest
from docsbot.forges.transport import TemporaryError
from docsbot.git.clones import open_clone
from docsbot.model.digest import Action, ActionResult, Digest, DigestItem, Turn
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings

log = logging.getLogger("docsbot")


class _Facts(Struct, frozen=True):
    conversation: Conversation
    content: PullContent
    settings: Settings


def triage_repository(
    forge: Forge,
    cache: Path | None = None,
    *,
    dry_run: bool = False,
    needs_opt_in: bool = False,
    settings: Settings | None = None,
    now: datetime | None = None,
) -> Digest:
    """Safe to run again, and to kill at any moment. The caller keeps to one run at a time for each repository.

    `needs_opt_in` is for a run that nobody in the project asked for: it writes only with `triage.enabled: true`.
    A failure on one pull request is in the digest. Of what is raised, only a TemporaryError is worth retrying.
    """
    failures = Failures()
    # Merge bases lie anywhere in the history.
    with downloading(), open_clone(forge.remote(forge.repository), cache, whole_history=True) as clone:
        scanner = PullRequestScanner(forge, clone, settings, failures)
        settings, now = scanner.settings, now or datetime.now(UTC).replace(microsecond=0)
        dry_run = dry_run or settings.bot.trial or (needs_opt_in and not settings.triage.enabled)
        digest = Digest(repository=forge.repository, language=settings.language, at=now, dry_run=dry_run)
        if settings.triage.enabled is False or not settings.has_docs:
            return replace(digest, enabled=False)
        run = _TriageRun(forge, failures, now, dry_run, settings.triage.max_writes)
        pulls = forge.open_pulls()
        items = run.triage(scanner.docs_pulls(pulls), scanner)
    items.sort(key=lambda item: (item.since, item.number))
    return replace(digest, open=len(pulls), pulls=tuple(items), problems=failures.problems)


class _TriageRun:
    def __init__(self, forge: Forge, failures: Failures, now: datetime, dry_run: bool, max_writes: int) -> None:
        self.forge, self.failures, self.now, self.dry_run = forge, failures, now, dry_run
        self.writes_left = max_writes

    def triage(self, candidates: Sequence[Candidate], scanner: PullRequestScanner) -> list[DigestItem]:
        items, watched = [], {}
        for candidate in candidates:
            reason = exemption(candidate.pull, candidate.settings)
            if reason and not _is_stale(candidate):
                items.append(self._item(candidate.pull, "exempt", candidate.pull.created_at, reason))
            else:
                watched[candidate.pull.number] = candidate
        # One that was pushed to since git was read is judged on its old head, and is dropped when it is read again.
        conversations = {
            found.pull.number: replace(found, pull=watched[found.pull.number].pull)
            for found in self._conversations(list(watched.values()))
        }
        contents = {}
        for number, conversation in conversations.items():
            with self.failures.of(number):
                contents[number] = read_content(watched[number], conversation, scanner)
        twins = duplicates(watched, contents)
        judged = []
        for number, content in contents.items():
            obstacles = (*content.obstacles, *filter(None, [twins.get(number)]))
            facts = _Facts(conversations[number], replace(content, obstacles=obstacles), watched[number].settings)
            with self.failures.of(number):
                judged.append((facts, self._judge(facts)))
        # A label that is no longer deserved goes first, then whoever has waited longest.
        judged.sort(key=lambda found: (all(action.kind != "unlabel" for action in found[1].actions), found[1].since))
        return items + [self._settle(facts, item) for facts, item in judged]

    def _conversations(self, candidates: Sequence[Candidate]) -> Iterator[Conversation]:
        stale, size = {found.pull.number for found in candidates if _is_stale(found)}, self.forge.batch_size
        for start in range(0, len(candidates), size):
            batch = [candidate.pull for candidate in candidates[start : start + size]]
            if len(batch) > 1:
                with suppress(DocsbotError):  # Reading each alone shows which one fails, and is a lighter query.
                    yield from self.forge.conversations(batch, stale)
                    continue
            for pull in batch:
                with self.failures.of(pull.number):
                    yield from self.forge.conversations([pull], stale)
                if self.failures.forge_is_down:
                    raise TemporaryError(self.failures.last)

    def _judge(self, facts: _Facts) -> DigestItem:
        pull = facts.conversation.pull
        decision = decide(facts.conversation, facts.content, facts.settings, self.now)
        wording = Wording(pull, decision, facts.settings, self.now)
        turn: Turn = "exempt" if decision.exemption else "author" if decision.wait_state.authors_turn else "reviewers"
        item = self._item(pull, turn, decision.wait_state.since, wording.reason())
        return replace(item, stuck=facts.content.obstacles, actions=tuple(map(wording.action, decision.actions)))

    def _item(self, pull: PullRequest, turn: Turn, since: datetime, reason: str) -> DigestItem:
        return DigestItem(
            number=pull.number,
            url=pull.url,
            title=pull.title,
            author=pull.author,
            turn=turn,
            since=since.astimezone(UTC),
            days=max(0, (self.now - since).days),
            reason=reason,
        )

    def _settle(self, facts: _Facts, item: DigestItem) -> DigestItem:
        """Decide again on a fresh reading, and only then write. What follows a failure waits for a later run."""
        if not item.actions or self.writes_left <= 0 or self.failures.forge_is_down:
            return _with_results(item, [])
        results: list[ActionResult] = []
        with self.failures.of(item.number):
            fresh = self.forge.conversation(item.number, events=True)
            if _content_inputs(fresh) != _content_inputs(facts.conversation):
                return replace(item, actions=())
            item = self._judge(replace(facts, conversation=fresh))
            for action in item.actions[: self.writes_left]:
                self.writes_left -= 1
                results.append(self._write(fresh.pull, action, facts.settings))
            return _with_results(item, results)
        return _with_results(item, [*results, "failed"])

    def _write(self, pull: PullRequest, action: Action, settings: Settings) -> ActionResult:
        if self.dry_run or settings.bot.trial:
            return "planned"
        number = pull.number
        if action.kind == "label":
            self.forge.add_label(number, settings.triage.stale_label)
        elif action.kind == "unlabel":
            self.forge.remove_label(number, settings.triage.stale_label)
        elif action.kind == "close":
            self.forge.close(pull)
        if action.comment:
            self.forge.post_comment(number, action.comment)
        log.info("%s: %s", pull.url, action.kind)
        return "done"


def _is_stale(candidate: Candidate) -> bool:
    return has_label(candidate.pull, candidate.settings.triage.stale_label)


def _with_results(item: DigestItem, results: Sequence[ActionResult]) -> DigestItem:
    padded: Iterator[ActionResult] = chain(results, repeat("deferred"))
    return replace(item, actions=tuple(replace(action, result=next(padded)) for action in item.actions))


def _content_inputs(conversation: Conversation) -> object:
    """What the content was worked out from."""
    pull = conversation.pull
    return pull.head_sha, pull.base_branch, pull.description, state.waivers(conversation)
