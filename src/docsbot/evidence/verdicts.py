"""From what was found for a claim to its verdict and its finding. Every kind of claim ends here."""

from collections.abc import Sequence

from msgspec import Struct

from docsbot.evidence.inputs import Acceptance, Evidence, LinkedPullRequest
from docsbot.evidence.matching import RunResult
from docsbot.git import Change, Commit
from docsbot.model.claims import Cell, Claim, Proof, Verdict, fingerprint
from docsbot.model.findings import Severity, Violation
from docsbot.model.messages import Message, Text
from docsbot.model.paths import matches
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.evidence import EvidenceSettings

MOST_PROOFS = 6

_ONCE_RESULTS_ARE_GIVEN: dict[Verdict, Severity] = {"unverified": "error", "linked": "warning", "reported": "warning"}
_SUMMARIES: dict[Verdict, Message] = {
    "passed": Message("passed", "测试通过"),
    "failed": Message("failed", "测试失败"),
    "linked": Message("has a test; no result seen", "有测试，未见运行结果"),
    "reported": Message("reported by the author", "作者自述已通过"),
    "waived": Message("accepted by a maintainer", "维护者已认可"),
    "pending": Message("tests are running", "测试运行中"),
    "unverified": Message("none found", "未找到"),
}
_STATES = {
    "open": Message("open", "未合入"),
    "merged": Message("merged", "已合入"),
    "closed": Message("closed", "已关闭"),
}

_SENTENCE = Message("{api}: {reason}.", "{api}：{reason}。")
_PULL_REQUEST = Message("{reference} (branch {branch}, {state})", "{reference}（{branch} 分支，{state}）")
_PASSED = Message("{test} passed ({where})", "{test} 通过（{where}）")
_FAILED = Message("{test} failed ({where})", "{test} 失败（{where}）")
_SKIPPED = Message("{test} was skipped ({where})", "{test} 被跳过（{where}）")
_WITH_DETAIL = Message("{result}: {detail}", "{result}：{detail}")
_ACCEPTED = Message("accepted by {by}", "已由 {by} 认可")
_RUNNING = Message("its tests are still running", "测试仍在运行")
_DISTRUSTED = Message(
    "its tests passed, but this change edits {files}, so the run counts only as the author's report",
    "测试已通过，但本 PR 同时修改了 {files}，因此该结果仅视为作者自述",
)
_NO_RESULT = Message("{test}, but no passing result reached docsbot", "{test}，但 docsbot 还没有收到测试通过的结果")
_UNCHECKED = Message("{report}, which docsbot cannot check", "{report}，docsbot 无法核实")
_FIX_OR_WITHDRAW = Message(
    "Make the failing test pass, or take the claim back.", "请修复未通过的测试，或撤回该支持声明。"
)


class MissingEvidence(Struct, frozen=True):
    """Why the results do not make a claim `passed`."""

    reason: Text
    summary: Text | None = None
    next_steps: tuple[Text, ...] = ()
    fault: str | None = None
    """The name of a fault that no test can make up for."""
    severity: Severity | None = None


class ClaimEvidence(Struct, frozen=True, kw_only=True):
    """All that was found for one claim."""

    api: str
    path: str
    line: int
    canonical_form: object
    """What is claimed, as nested tuples of strings in a fixed order."""
    gap: MissingEvidence | None
    passes: Sequence[RunResult] = ()
    failures: Sequence[RunResult] = ()
    others: Sequence[RunResult] = ()
    tests: Sequence[Proof] = ()
    reports: Sequence[Proof] = ()
    dtypes: tuple[str, ...] = ()
    cells: tuple[Cell, ...] = ()
    matcher: Text | None = None


class Evaluator:
    def __init__(self, change: Change, settings: Settings, sources: Evidence) -> None:
        self._sources = sources
        self._results_given = results_reach_docsbot(settings, sources)
        self._asks_for_tests = self._results_given or settings.evidence != EvidenceSettings()
        self._edited_harness = _edited_harness(change, settings) if sources.runs else []
        self._acceptances = {(given.api, given.fingerprint): given for given in sources.acceptances}

    def evaluate(self, evidence: ClaimEvidence) -> tuple[Claim, str, Violation | None]:
        """Returns the claim with its verdict, the name of the rule that reports it, and the violation, if any."""
        canonical_form = repr((evidence.api, evidence.canonical_form))
        acceptance = self._acceptances.get((evidence.api, fingerprint(canonical_form))) if self._acceptances else None
        verdict = self._verdict(evidence, acceptance)
        deciding = self._deciding_proof(verdict, acceptance)
        gap = evidence.gap if verdict == "unverified" else None
        # A project that has told docsbot nothing about tests may well have none.
        is_excused = gap is not None and not (gap.fault or self._asks_for_tests)
        steps = (_FIX_OR_WITHDRAW(),) if verdict == "failed" else gap.next_steps if gap and not is_excused else ()
        claim = Claim(
            api=evidence.api,
            verdict=verdict,
            path=evidence.path,
            line=evidence.line,
            dtypes=evidence.dtypes,
            cells=tuple(map(self._as_trusted, evidence.cells)),
            proofs=(*filter(None, [deciding]), *self._proofs(evidence)),
            canonical_form=canonical_form,
            summary=(gap and gap.summary) or _SUMMARIES[verdict](),
            matcher=evidence.matcher,
            next_steps=steps,
        )
        if verdict == "passed" or is_excused:
            return claim, verdict, None
        reason = deciding.description if deciding else self._reason(verdict, evidence)
        by_results = _ONCE_RESULTS_ARE_GIVEN.get(verdict) if self._results_given else None
        message, severity = _SENTENCE(api=evidence.api, reason=reason), (gap and gap.severity) or by_results
        violation = Violation(evidence.line, message, (), severity, evidence.path, evidence.api)
        return claim, (gap and gap.fault) or verdict, violation

    def _verdict(self, evidence: ClaimEvidence, acceptance: Acceptance | None) -> Verdict:
        tested = not evidence.failures and evidence.gap is None
        ranking: list[tuple[object, Verdict]] = [
            (tested and not self._edited_harness, "passed"),
            # A maintainer may know a failure to be the test's fault. The report still shows it.
            (acceptance, "waived"),
            (evidence.failures, "failed"),
            (tested, "reported"),
            (evidence.gap and evidence.gap.fault, "unverified"),
            (self._sources.pending, "pending"),
            (evidence.tests, "linked"),
            (evidence.reports, "reported"),
        ]
        return next((verdict for holds, verdict in ranking if holds), "unverified")

    def _deciding_proof(self, verdict: Verdict, acceptance: Acceptance | None) -> Proof | None:
        if verdict == "waived" and acceptance:
            accepted = _ACCEPTED(by=acceptance.by)
            return Proof(_detailed(accepted, acceptance.reason), acceptance.url)
        return Proof(_RUNNING(), self._sources.pending_url) if verdict == "pending" else None

    def _reason(self, verdict: Verdict, evidence: ClaimEvidence) -> Text:
        if verdict == "failed":
            return describe_result(evidence.failures[0])
        if evidence.gap is None:
            return _DISTRUSTED(files=self._edited_harness[:3])
        if verdict == "linked":
            return _NO_RESULT(test=evidence.tests[0].description)
        if verdict == "reported":
            return _UNCHECKED(report=evidence.reports[0].description)
        return evidence.gap.reason

    def _proofs(self, evidence: ClaimEvidence) -> list[Proof]:
        # One result for each version, hardware and dtype says more than many for one of them.
        varied: dict[object, RunResult] = {}
        for each in (*evidence.failures, *evidence.passes) or evidence.others:
            result = each.result
            varied.setdefault((result.outcome, result.version, result.hardware, result.dtypes), each)
        results = [Proof(describe_result(each), each.run.url) for each in list(varied.values())[:MOST_PROOFS]]
        return results if evidence.gap is None else [*evidence.tests[: 2 * MOST_PROOFS], *evidence.reports, *results]

    def _as_trusted(self, cell: Cell) -> Cell:
        distrusted = self._edited_harness and cell.verdict == "passed"
        return Cell(cell.version, cell.hardware, "reported") if distrusted else cell


def results_reach_docsbot(settings: Settings, evidence: Evidence) -> bool:
    return bool(evidence.runs or evidence.results_expected or settings.evidence.workflow)


def describe_result(run_result: RunResult) -> Text:
    result = run_result.result
    message = {"passed": _PASSED, "failed": _FAILED, "skipped": _SKIPPED}[result.outcome]
    where = list(filter(None, [*result.dtypes[:5], result.version, result.hardware, run_result.run.name]))
    return _detailed(message(test=result.test, where=where), result.detail)


def describe_pull_request(linked: LinkedPullRequest) -> Text:
    return _PULL_REQUEST(reference=linked.reference, branch=linked.branch, state=_STATES[linked.state])


def _detailed(result: Text, detail: str) -> Text:
    return _WITH_DETAIL(result=result, detail=detail) if detail else result


def _edited_harness(change: Change, settings: Settings) -> list[str]:
    """Lists the changed files that decide what a run does. Someone checking their own work tree deceives nobody."""
    if not isinstance(change.head, Commit):
        return []
    globs = list(filter(None, [SETTINGS_FILE, settings.evidence.workflow_path, *settings.evidence.harness]))
    return [file.path for file in change.files if matches(file.path, globs)]
