"""Collecting the evidence for a pull request's claims from its forge. All of it is read as data."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from docsbot.bot import results, state
from docsbot.evidence.inputs import ChangedTest, Evidence, EvidenceRequest, LinkedPullRequest, Result, Run
from docsbot.evidence.junit import MAX_BYTES, NoReportError, read_results
from docsbot.evidence.links import MAX_LINKS, find_links
from docsbot.forges.protocol import Conversation, Forge, PullRequest, WorkflowRun
from docsbot.forges.transport import ForgeError, NotFoundError, OutcomeUnknownError, TemporaryError
from docsbot.git import Commit
from docsbot.git.clones import open_clone
from docsbot.git.remote import Clone, TransferError
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Text
from docsbot.model.settings import Settings

UNREADABLE = Message("{source} could not be read: {reason}", "无法读取 {source}：{reason}")
NO_RESULTS = Message(
    "The run {run} left no results. It may have failed early, or they may have expired.",
    "工作流 {run} 没有产生测试结果：可能是运行中途失败，或结果已过期。",
)
HELD = Message("The run {run} waits for a maintainer to approve it.", "工作流 {run} 正在等待维护者批准运行。")


class EvidenceCollector:
    """Its snapshots can be read until `resources` is closed."""

    def __init__(
        self, forge: Forge, conversation: Conversation, settings: Settings, cache: Path | None, resources: ExitStack
    ) -> None:
        self._forge = forge
        self._conversation = conversation
        self._pull = conversation.pull
        self._settings = settings
        self._cache = cache
        self._resources = resources
        self._clones: dict[str, Clone] = {}
        self._problems: list[Text] = []
        self.failures = ""
        """Once gathered, the workflow's failures for the summary to remember."""

    def gather(
        self, request: EvidenceRequest, handed_over: tuple[Run, ...], handover: results.Handover | None = None
    ) -> Evidence:
        """`handed_over` are all the results that stand, and `handover` those that have come just now."""
        conversation, matchers = self._conversation, self._settings.evidence.matchers
        converter = matchers.repository if request.needs_converter else None
        runs, pending_url = self._workflow_results()
        fresh = handover.runs if handover and handover.tested == self._pull.head_sha else ()
        if earlier := results.earlier_failures(conversation, (*runs, *fresh)):
            runs += (Run(self._settings.evidence.workflow or "", earlier),)
        self.failures = results.pack_failures(runs, request.apis)
        linked = tuple(self._linked(converter))
        snapshot = self._snapshot(converter, matchers.revision or "HEAD", "matchers") if converter else None
        return Evidence(
            runs=handed_over + runs,
            results_expected=bool(handed_over) or any(state.records(conversation, state.StoredResults)),
            pending=pending_url is not None,
            pending_url=pending_url,
            linked=linked,
            matchers=snapshot,
            pasted=tuple(
                comment.body
                for comment in conversation.comments
                if comment.author == self._pull.author and not state.is_own(comment, conversation.login)
            ),
            acceptances=state.acceptances(conversation),
            problems=tuple(self._problems),
        )

    def _workflow_results(self) -> tuple[tuple[Run, ...], str | None]:
        """The results, and the address of the run if it is still going."""
        workflow = self._settings.evidence.workflow_path
        if not workflow:
            return (), None
        try:
            run = self._forge.workflow_run(self._pull, workflow)
            if run is None or run.running:
                return (), run.url if run else None
            if run.held:
                self._problems.append(HELD(run=run.name))
                return (), None
            files = self._forge.artifacts(run, self._settings.evidence.artifact, MAX_BYTES)
        except TemporaryError:
            raise
        except DocsbotError as error:
            self._note(workflow, error)
            return (), None
        return self._read_artifacts(run, files), None

    def _read_artifacts(self, run: WorkflowRun, files: Iterable[tuple[str, bytes]]) -> tuple[Run, ...]:
        read: list[Result] = []
        damage: list[DocsbotError] = []
        has_report = False
        for name, content in files:
            try:
                read += read_results(content, name, on_damage=damage.append)
                has_report = True
            except NoReportError:
                continue
            except DocsbotError as error:
                damage.append(error)
        if damage:
            # What could not be read may be a failure, so the rest can fail a claim but not pass it.
            self._note(run.name, damage[0])
            read = [result for result in read if result.outcome == "failed"]
            has_report = bool(read)
        elif not has_report:
            self._problems.append(NO_RESULTS(run=run.name))
        return (Run(run.name, tuple(read), run.url),) if has_report else ()

    def _linked(self, converter: str | None) -> list[LinkedPullRequest]:
        forges: dict[str, Forge | None] = {}
        linked = []
        for repository, number in self._links(converter):
            try:
                if repository not in forges:
                    forges[repository] = None  # One that is missing is not asked for again.
                    forges[repository] = self._forge.sibling(repository)
                if forge := forges[repository]:
                    linked.append(self._read(forge, forge.pull_request(number), converter))
            except NotFoundError:
                continue  # An issue's number, most often.
            except ForgeError as error:
                self._note(f"{repository}#{number}", error)
        return linked

    def _links(self, converter: str | None) -> list[tuple[str, int]]:
        pull = self._pull
        links = [
            (link.repository or pull.repository, link.number)
            for link in find_links(pull.description, self._settings.evidence)
            if link.host is None or link.host in self._forge.host_names
        ]
        if converter:
            # A converter's pull request links to the docs one, and seldom the other way round.
            with suppress(ForgeError):
                links += [(converter, number) for number in self._forge.pulls_mentioning(pull, converter)]
        unique = {(repository.lower(), number): (repository, number) for repository, number in links}
        unique.pop((pull.repository.lower(), pull.number), None)
        return list(unique.values())[:MAX_LINKS]

    def _read(self, forge: Forge, pull: PullRequest, converter: str | None) -> LinkedPullRequest:
        supplies_matchers = pull.state == "open" and pull.repository.lower() == (converter or "").lower()
        head = forge.head_ref(pull.number)
        patches = forge.patches(pull.number)
        return LinkedPullRequest(
            reference=f"{pull.repository}#{pull.number}",
            url=pull.url,
            branch=pull.base_branch,
            state=pull.state,
            tests=tuple(ChangedTest(*file) for file in patches.items() if self._settings.evidence.is_test(file[0])),
            matchers=self._snapshot(pull.repository, head, str(pull.number)) if supplies_matchers else None,
        )

    def _snapshot(self, repository: str, ref: str, name: str) -> Commit | None:
        remote = self._forge.remote(repository)
        if remote.url not in self._clones:
            self._clones[remote.url] = self._resources.enter_context(open_clone(remote, self._cache))
        clone = self._clones[remote.url]
        local = f"refs/evidence/{self._pull.repository.encode().hex()}/{self._pull.number}/{name}"
        try:
            clone.fetch(remote, {local: ref})
        except TransferError as error:
            if not error.is_refusal:
                raise OutcomeUnknownError(f"cannot fetch {repository}: {error}") from None
            self._note(repository, error)
            return None
        return Commit(clone, local)

    def _note(self, source: str, error: DocsbotError) -> None:
        self._problems.append(UNREADABLE(source=source, reason=str(error)))
