"""Bringing one pull request up to date: read it, compute the report, write the difference."""

import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from docsbot.bot import results, state
from docsbot.bot.backport.branches import Branches
from docsbot.bot.backport.requests import may_be_asked
from docsbot.bot.backport.run import carry_out, preview_labels
from docsbot.bot.commands.context import CommandContext
from docsbot.bot.commands.dispatch import Dispatcher
from docsbot.bot.evidence import EvidenceCollector
from docsbot.bot.fetch import FetchedPull, downloading, fetch_pull
from docsbot.bot.publishing import Published, publish, publish_status, publish_summary, status_of, summary_record
from docsbot.bot.source import find_source
from docsbot.bot.triage.unlabel import remove_stale_label
from docsbot.bot.writer import OutdatedError, Writer
from docsbot.evidence.inputs import Evidence, EvidenceRequest
from docsbot.forges.protocol import Conversation, Forge, InlineComment, PullRequest, Status
from docsbot.forges.transport import OutcomeUnknownError, TemporaryError
from docsbot.git.clones import open_clone
from docsbot.git.history import DefaultBranch
from docsbot.git.remote import Clone
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Trusted, quote
from docsbot.model.report import Report
from docsbot.model.settings import Settings
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs

MAX_SETBACKS = 10
MAX_WAITS_FOR_PUSH = 4
GIVE_UP_SECONDS = 600

NOT_CHECKED = Message("docsbot could not check this pull request.", "docsbot 未能检查此 PR。")
WHAT_NOW = Message(
    "Cause: {cause}\n\nThis is no verdict on the change. Once the cause is gone, comment `/docsbot recheck`.",
    "原因：{cause}\n\n这并不表示本次修改有问题。上述原因排除后，请评论 `/docsbot recheck` 重新检查。",
)
UNREACHABLE = Message("the forge could not be read just now.", "暂时无法读取平台数据。")
INTERNAL = Message("a fault in docsbot itself. Its log has the details.", "docsbot 内部错误，详情见其日志。")


class Options(Struct, frozen=True, kw_only=True):
    cache: Path | None = None
    """Where clones are kept between runs. Without it, a shallow one is fetched and thrown away."""
    settings: Settings | None = None
    """These are used instead of the repository's."""
    handover: results.Handover | None = None
    commands: bool = True
    review_backports: bool = True
    """Whether a backport is reviewed by the run that opens it. A workflow's token starts no other run."""
    dry_run: bool = False
    show_failure: bool = True
    """Whether a failure to check is shown on the pull request."""


class ReviewOutcome(Struct, frozen=True, kw_only=True):
    pull: PullRequest
    settings: Settings
    report: Report | None = None
    """None for a pull request that is not open."""
    status: Status | None = None
    summary: str = ""
    inline: tuple[InlineComment, ...] = ()
    """These inline comments are new."""
    writes: tuple[str, ...] = ()
    """What was done, or in a dry run would be."""
    forbidden: tuple[str, ...] = ()
    """What the token was not allowed to do."""

    @property
    def failed(self) -> bool:
        return self.status is not None and self.status.state == "failure"


def update_pull_request(forge: Forge, number: int, options: Options | None = None) -> ReviewOutcome:
    """This may be repeated, or killed at any moment. The caller allows one run at a time for each pull request.

    A failure is shown on the pull request if it can be, and then raised. Only a TemporaryError is worth retrying.
    """
    with ExitStack() as resources:
        reviewer = _Reviewer(forge, number, options or Options(), resources)
        try:
            return reviewer.run()
        except Exception as error:
            reviewer.show_failure(error)
            raise


class _Reviewer:
    """No write is ever sent again blindly. Whenever something is in doubt, the whole pass starts from a new reading."""

    def __init__(self, forge: Forge, number: int, options: Options, resources: ExitStack) -> None:
        self.forge, self.number, self.options, self.resources = forge, number, options, resources
        self.settings = options.settings or Settings()
        self.writers: list[Writer] = []
        self.clone: Clone | None = None
        self.fetches: dict[tuple[str, str], FetchedPull] = {}
        self.dispatcher = Dispatcher()
        self.results_posted = False
        self.test_failures = ""
        self.waits_for_push = 0

    def run(self) -> ReviewOutcome:
        setbacks, in_doubt, deadline = 0, False, time.monotonic() + GIVE_UP_SECONDS
        while True:
            try:
                with downloading(), ExitStack() as resources:
                    outcome = self._pass(resources)
            except OutcomeUnknownError as error:
                setbacks += 1
                if setbacks > MAX_SETBACKS or time.monotonic() > deadline:
                    raise
                in_doubt |= not isinstance(error, OutdatedError)
                time.sleep(self.forge.retry_seconds * min(setbacks, 5))
                continue
            if outcome and not (in_doubt and self.writers[-1].done):
                return outcome
            # A write that timed out may have been stored after all. One more pass finds the repeat.
            in_doubt &= outcome is None

    def _pass(self, resources: ExitStack) -> ReviewOutcome | None:
        """Reads the pull request and updates it. Returns None after a write that changes what the report must say."""
        conversation = self.forge.conversation(self.number)
        pull = conversation.pull
        # The API can lag behind a push. The author may also have dropped the commit, so the wait has an end.
        if pull.head_sha in self.dispatcher.pushes.values() and self.waits_for_push < MAX_WAITS_FOR_PUSH:
            self.waits_for_push += 1
            raise OutdatedError("the forge does not show the pushed commit yet")
        self.writers.append(writer := Writer(self.forge, conversation, dry_run=self.options.dry_run))
        if pull.state == "merged" and self.options.commands and may_be_asked(conversation):
            return self._backport(writer)
        if pull.state != "open":
            self._answer(writer, None)
            return self._outcome(pull, None, Published())
        fetched = self._fetch(pull)
        if (report := self._report(writer, fetched, resources)) is None:
            return None
        branches = Branches(self.forge, pull, fetched.clone, self.options.settings)
        if self._answer(writer, CommandContext(writer, fetched, report, self.dispatcher.pushes, branches)):
            return None
        published = publish(
            writer, report, fetched.change, self.settings, failures=self.test_failures, retry=self.dispatcher.rechecked
        )
        remove_stale_label(writer, fetched, report)
        if self.options.commands:
            preview_labels(writer, fetched.change, branches, self.settings)
        return self._outcome(pull, report, published)

    def _backport(self, writer: Writer) -> ReviewOutcome:
        pull = writer.conversation.pull
        branches = Branches(self.forge, pull, self._open_clone(pull), self.options.settings)
        self.settings = branches.own_settings()
        self._answer(writer, None)
        options = Options(cache=self.options.cache, settings=self.options.settings, commands=False)
        review = partial(update_pull_request, self.forge, options=options) if self.options.review_backports else None
        carry_out(writer, branches, self.settings, self.dispatcher.replies, review)
        return self._outcome(pull, None, Published())

    def _open_clone(self, pull: PullRequest) -> Clone:
        if self.clone is None:
            remote = self.forge.remote(pull.repository)
            self.clone = self.resources.enter_context(open_clone(remote, self.options.cache))
        return self.clone

    def _fetch(self, pull: PullRequest) -> FetchedPull:
        ends = (pull.base_branch, pull.head_sha)
        if ends not in self.fetches:
            self.fetches = {ends: fetch_pull(self.forge, pull, self._open_clone(pull), self.options.settings)}
        self.settings = self.fetches[ends].settings
        return self.fetches[ends]

    def _report(self, writer: Writer, fetched: FetchedPull, resources: ExitStack) -> Report | None:
        conversation = writer.conversation
        default_name = partial(fetched.clone.remote_default_branch, self.forge.remote(conversation.pull.repository))
        new_records: list[state.StoredResults] = []
        self.test_failures = ""

        def gather(request: EvidenceRequest) -> Evidence:
            new_records.extend(filter(None, [results.new_record(self.options.handover, conversation, request.apis)]))
            collector = EvidenceCollector(self.forge, conversation, self.settings, self.options.cache, resources)
            runs = results.runs_in([*results.remembered(conversation), *new_records])
            evidence = collector.gather(request, runs, self.options.handover)
            self.test_failures = collector.failures
            return evidence

        source = find_source(self.forge, conversation.pull, fetched.change, self.settings, resources)
        inputs = ReviewInputs(
            description=conversation.pull.description,
            waivers=state.waivers(conversation),
            evidence=gather,
            source=source.tree,
            pull_request=self.number,
            file_url=self.forge.file_url(conversation.pull),
            default_branch=DefaultBranch(fetched.default, default_name),
        )
        report = check(fetched.change, self.settings, inputs)
        report = replace(report, notices=(*report.notices, *source.notices))
        return None if new_records and self._remember(writer, new_records[0]) else report

    def _remember(self, writer: Writer, record: state.StoredResults) -> bool:
        if self.results_posted:
            raise OutdatedError("the forge does not show the stored results yet")
        receipt = results.receipt(record, self.settings.language, self.forge.comment_limit)
        post = partial(self.forge.post_comment, self.number, receipt)
        self.results_posted = writer.write("record the test results", post) and not writer.dry_run
        return self.results_posted

    def _answer(self, writer: Writer, context: CommandContext | None) -> bool:
        return self.options.commands and self.dispatcher.answer(writer, self.settings, context)

    def _outcome(self, pull: PullRequest, report: Report | None, published: Published) -> ReviewOutcome:
        return ReviewOutcome(
            pull=pull,
            settings=self.settings,
            report=report,
            status=status_of(report, self.settings) if report else None,
            summary=published.summary,
            inline=published.inline,
            writes=tuple(what for writer in self.writers for what in writer.done),
            forbidden=tuple(self.writers[-1].forbidden),
        )

    def show_failure(self, error: Exception) -> None:
        is_open = self.writers and self.writers[-1].conversation.pull.state == "open"
        is_wanted = self.options.show_failure and not self.options.dry_run
        if not (is_open and is_wanted) or isinstance(error, results.TooManyResultsError):
            return
        with suppress(DocsbotError):
            conversation = self.forge.conversation(self.number)
            writer = Writer(self.forge, conversation)
            language, bot = self.settings.language, self.settings.bot
            verdict = NOT_CHECKED.format(language)
            if bot.status:
                # A failure to check is never a pass, and a trial, which unread settings may ask for, never fails.
                may_be_trial = bot.trial or (isinstance(error, TemporaryError) and not self.fetches)
                publish_status(writer, Status("pending" if may_be_trial else "error", verdict))
            if bot.comment and (not isinstance(error, TemporaryError) or _has_summary(conversation)):
                text = f"**{verdict}**\n\n{WHAT_NOW.format(language, cause=_cause(error))}"
                publish_summary(writer, summary_record(writer, self.settings), text, verdict)
            if not isinstance(error, TemporaryError):
                self._answer(writer, None)


def _has_summary(conversation: Conversation) -> bool:
    """Passing trouble is not worth a new comment, on a pull request that may have nothing to do with docs."""
    return any(state.records(conversation, state.Summary))


def _cause(error: Exception) -> Message | Trusted:
    if isinstance(error, TemporaryError):
        return UNREACHABLE
    return quote(str(error), 600) if isinstance(error, DocsbotError) else INTERNAL
