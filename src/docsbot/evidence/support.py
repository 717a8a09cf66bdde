"""Gathering what stands behind each claim on a support page."""

from collections.abc import Iterator, Sequence

from docsbot.evidence.claims import SupportClaim
from docsbot.evidence.inputs import Evidence
from docsbot.evidence.log_scan import PastedRuns
from docsbot.evidence.matching import ClaimResults, ResultIndex, names_of
from docsbot.evidence.test_scan import UsedNames, changed_tests
from docsbot.evidence.verdicts import (
    ClaimEvidence,
    MissingEvidence,
    describe_pull_request,
    describe_result,
    results_reach_docsbot,
)
from docsbot.git import Change
from docsbot.model.claims import Proof
from docsbot.model.messages import Message, Text
from docsbot.model.settings import Settings

_TEST_HERE = Message("{path} in this change tests it", "本次修改的 {path} 中有对应的测试")
_TEST_THERE = Message("{path} in {pull_request} tests it", "{pull_request}的 {path} 中有对应的测试")

_NO_TEST = Message("no test of this claim was found", "未找到对应的测试")
_ONLY_SAID = Message(
    "the author says that it was tested, but no test or output was found",
    "作者表示已经测试过，但没有找到测试用例或运行输出",
)
_DOES_NOT_COUNT = Message(
    "no test of it passed on a version and hardware that this change claims; {result}",
    "在本次声明支持的版本和硬件上没有测试通过的记录；{result}",
)
_UNTESTED_DTYPES = Message("no test of it passed in {dtypes}", "还没有 {dtypes} 的测试通过记录")
_UNTESTED_HARDWARE = Message(
    "no test of it passed on the newly claimed {hardware}", "新增支持的 {hardware} 上还没有测试通过的记录"
)
_UNTESTED_CELLS = Message(
    "every version and hardware needs a passing test, and {count} of {total} have none, such as {cell}",
    "每个版本与硬件的组合都需要通过测试，{total} 个组合中还有 {count} 个没有通过记录，例如 {cell}",
)
_NONE_THAT_COUNTS = Message("no result for what is claimed", "没有与声明对应的结果")
_SAID_TESTED = Message("said to be tested; no output", "作者自述已测试，未附输出")
_PARTLY_TESTED = Message("partly tested", "仅部分通过测试")

_SHOW_THE_RUN = Message(
    "Paste the output of that run in the description, or link the PR that has its test.",
    "请把测试的输出粘贴到描述中，或附上测试用例所在 PR 的链接。",
)
_WITHOUT_RESULTS = (
    Message(
        "Add a test to this PR, or link your test PR in the description.",
        "在本 PR 中补充测试用例，或在描述中附上测试 PR 的链接。",
    ),
    Message(
        "Run `docsbot probe --junit probe.xml` or your own test, and paste the output in the description.",
        "运行 `docsbot probe --junit probe.xml` 或自己的测试，把输出粘贴到描述中。",
    ),
)
_WITH_RESULTS = (
    Message(
        "Add a test that CI runs, marked `@pytest.mark.docsbot(api=…, dtype=…)`.",
        "添加由 CI 运行的测试，并标注 `@pytest.mark.docsbot(api=…, dtype=…)`。",
    ),
    Message(
        "Link your test PR in the description, or paste the output of a passing run there.",
        "在描述中附上测试 PR 的链接，或粘贴测试通过的输出。",
    ),
    Message(
        "Ask a maintainer to comment `/docsbot accept-evidence -- reason`.",
        "联系维护者，由其评论 `/docsbot accept-evidence -- 理由`。",
    ),
)


def support_evidence(
    claims: Sequence[SupportClaim], change: Change, settings: Settings, evidence: Evidence, pasted: PastedRuns
) -> Iterator[ClaimEvidence]:
    strict = results_reach_docsbot(settings, evidence)
    results = ResultIndex(evidence.runs, settings)
    written = list(_written_tests(change, settings, evidence))
    steps = tuple(step() for step in (_WITH_RESULTS if strict else _WITHOUT_RESULTS))
    for claim in claims:
        names = names_of([each.entry for each in claim.statements], settings.evidence.probe.packages)
        tested = results.test(claim)
        yield ClaimEvidence(
            api=claim.api,
            path=claim.newest.path,
            line=claim.newest.entry.line,
            # Without the versions, so that copying an accepted claim to another one does not undo the acceptance.
            canonical_form=(sorted(claim.hardware), sorted(claim.dtypes)),
            gap=_gap(tested, settings, steps, pasted.says_tested),
            passes=tested.passes,
            failures=tested.failures,
            others=tested.others,
            tests=[proof for usage, proof in written if any(map(usage.uses, names))],
            reports=pasted.proofs(names),
            dtypes=claim.dtypes,
            cells=tested.cells,
        )


def _written_tests(change: Change, settings: Settings, evidence: Evidence) -> Iterator[tuple[UsedNames, Proof]]:
    for test in changed_tests(change, settings.evidence):
        yield UsedNames(test, settings.evidence.implicit_classes), Proof(_TEST_HERE(path=test.path))
    for linked in evidence.linked or ():
        pull_request = describe_pull_request(linked)
        for test in linked.tests:
            description = _TEST_THERE(path=test.path, pull_request=pull_request)
            yield UsedNames(test, settings.evidence.implicit_classes), Proof(description, linked.url)


def _gap(
    tested: ClaimResults, settings: Settings, steps: tuple[Text, ...], says_tested: bool
) -> MissingEvidence | None:
    if not tested.passes and tested.others:
        reason = _DOES_NOT_COUNT(result=describe_result(tested.others[0]))
        return MissingEvidence(reason, _NONE_THAT_COUNTS(), steps)
    if not tested.passes and says_tested:
        return MissingEvidence(_ONLY_SAID(), _SAID_TESTED(), (_SHOW_THE_RUN(),))
    if not tested.passes:
        return MissingEvidence(_NO_TEST(), None, steps)
    reason_for_part = _untested_part(tested, settings.evidence.every_cell)
    return MissingEvidence(reason_for_part, _PARTLY_TESTED(), steps) if reason_for_part else None


def _untested_part(tested: ClaimResults, every_cell: bool) -> Text | None:
    if tested.untested_dtypes:
        return _UNTESTED_DTYPES(dtypes=tested.untested_dtypes)
    if tested.untested_hardware:
        return _UNTESTED_HARDWARE(hardware=tested.untested_hardware)
    untested = [cell for cell in tested.cells if cell.verdict != "passed"]
    if not (every_cell and untested):
        return None
    example = f"{untested[0].version} {untested[0].hardware}"
    return _UNTESTED_CELLS(count=len(untested), total=len(tested.cells), cell=example)
