"""One triage of a repository: read everything, decide, look again, and write up to the cap."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from docsbot.bot import state
from docsbot.bot.triage.content import duplicates, read_content
from docsbot.bot.triage.decision import PullContent, conversation_of, decide, exemption, has_label
from docsbot.bot.triage.failures import Failures
from docsbot.bot.triage.scanner import Candidate, PullRequestScanner
from docsbot.bot.triage.wording import Wording
from docsbot.forges.protocol import Forge
from docsbot.forges.tracking import History, OpenPull
from docsbot.forges.transport import TemporaryError
from docsbot.git.remote import open_clone
from docsbot.model.digest import Action, ActionResult, Digest, DigestItem, Turn
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings

log = logging.getLogger("docsbot")


class _TriageInput(Struct, frozen=True):
    history: History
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
    with ExitStack() as resources:
        # Merge bases lie anywhere in the history, so even a clone that is thrown away is a full one.
        cache = cache or Path(resources.enter_context(TemporaryDirectory(prefix="docsbot-")))
        clone = resources.enter_context(open_clone(forge.remote(forge.repository), cache))
        scanner = PullRequestScanner(forge, clone, settings, failures)
        settings, now = scanner.settings, now or datetime.now(UTC).replace(microsecond=0)
        dry_run = dry_run or settings.bot.trial or (needs_opt_in and not settings.triage.enabled)
        digest = Digest(repository=forge.repository, language=settings.language, at=now, dry_run=dry_run)
        if settings.triage.enabled is False or not settings.has_docs:
            return replace(digest, enabled=False)
        run = _TriageRun(forge, failures, now, dry_run, settings.triage.max_writes)
        pulls = run.tracker.open_pulls()
        items = run.triage(scanner.docs_pulls(pulls), scanner)
    items.sort(key=lambda item: (item.since, item.number))
    return replace(digest, open=len(pulls), pulls=tuple(items), problems=failures.problems)


class _TriageRun:
    def __init__(self, forge: Forge, failures: Failures, now: datetime, dry_run: bool, max_writes: int) -> None:
        self.forge, self.failures, self.now, self.dry_run = forge, failures, now, dry_run
        self.tracker = forge.tracker()
        self.writes_left = max_writes

    def triage(self, candidates: Sequence[Candidate], scanner: PullRequestScanner) -> list[DigestItem]:
        items, watched = [], {}
        for candidate in candidates:
            reason = exemption(candidate.listed.pull, candidate.settings)
            if reason and not _is_stale(candidate):
                items.append(self._item(candidate.listed, "exempt", candidate.listed.created_at, reason))
            else:
                watched[candidate.number] = candidate
        # One that was pushed to since git was read is judged on its old head, and then fails the last look.
        histories = {
            found.listed.pull.number: replace(found, listed=watched[found.listed.pull.number].listed)
            for found in self._histories(list(watched.values()))
        }
        readings = {}
        for number, history in histories.items():
            with self.failures.of(number):
                readings[number] = read_content(watched[number], history, scanner)
        twins = duplicates(watched, readings)
        judged = []
        for number, reading in readings.items():
            obstacles = (*reading.content.obstacles, *filter(None, [twins.get(number)]))
            case = _TriageInput(
                histories[number], replace(reading.content, obstacles=obstacles), watched[number].settings
            )
            with self.failures.of(number):
                judged.append((case, self._judge(case)))
        # A label that is no longer deserved goes first, then whoever has waited longest.
        judged.sort(key=lambda found: (all(action.kind != "unlabel" for action in found[1].actions), found[1].since))
        return items + [self._settle(case, item) for case, item in judged]

    def _histories(self, candidates: Sequence[Candidate]) -> Iterator[History]:
        stale, size = {candidate.number for candidate in candidates if _is_stale(candidate)}, self.tracker.batch_size
        for start in range(0, len(candidates), size):
            batch = [candidate.listed for candidate in candidates[start : start + size]]
            if len(batch) > 1:
                with suppress(DocsbotError):  # Reading each alone shows which one fails, and is a lighter query.
                    yield from self.tracker.histories(batch, stale)
                    continue
            for listed in batch:
                with self.failures.of(listed.pull.number):
                    yield from self.tracker.histories([listed], stale)
                if self.failures.forge_is_down:
                    raise TemporaryError(self.failures.last)

    def _judge(self, case: _TriageInput) -> DigestItem:
        listed = case.history.listed
        decision = decide(case.history, case.content, case.settings, self.now)
        wording = Wording(listed.pull, decision, case.settings, self.now)
        turn: Turn = "exempt" if decision.exemption else "author" if decision.wait_state.authors_turn else "reviewers"
        item = self._item(listed, turn, decision.wait_state.since, wording.reason())
        return replace(item, stuck=case.content.obstacles, actions=tuple(map(wording.action, decision.actions)))

    def _item(self, listed: OpenPull, turn: Turn, since: datetime, reason: str) -> DigestItem:
        pull = listed.pull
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

    def _settle(self, case: _TriageInput, item: DigestItem) -> DigestItem:
        """Decide again on a fresh reading, and only then write. What follows a failure waits for a later run."""
        if not item.actions or self.writes_left <= 0 or self.failures.forge_is_down:
            return _with_results(item, [])
        results: list[ActionResult] = []
        with self.failures.of(item.number):
            fresh = self.tracker.refetch(item.number)
            if _essence(fresh) != _essence(case.history):
                return replace(item, actions=())
            item = self._judge(replace(case, history=fresh))
            for action in item.actions[: self.writes_left]:
                self.writes_left -= 1
                results.append(self._write(fresh.listed, action, case.settings))
            return _with_results(item, results)
        return _with_results(item, [*results, "failed"])

    def _write(self, listed: OpenPull, action: Action, settings: Settings) -> ActionResult:
        if self.dry_run or settings.bot.trial:
            return "planned"
        number = listed.pull.number
        if action.kind == "label":
            self.tracker.add_label(number, settings.triage.stale_label)
        elif action.kind == "unlabel":
            self.tracker.remove_label(number, settings.triage.stale_label)
        elif action.kind == "close":
            self.tracker.close(listed)
        if action.comment:
            self.forge.post_comment(number, action.comment)
        log.info("%s: %s", listed.pull.url, action.kind)
        return "done"


def _is_stale(candidate: Candidate) -> bool:
    return has_label(candidate.listed.pull, candidate.settings.triage.stale_label)


def _with_results(item: DigestItem, results: Sequence[ActionResult]) -> DigestItem:
    padded: Iterator[ActionResult] = chain(results, repeat("deferred"))
    return replace(item, actions=tuple(replace(action, result=next(padded)) for action in item.actions))


def _essence(history: History) -> object:
    """What the content was worked out from."""
    pull = history.listed.pull
    return pull.head_sha, pull.base_branch, pull.description, state.waivers(conversation_of(history))
