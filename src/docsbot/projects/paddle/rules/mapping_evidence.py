"""Gathering what stands behind each claim on a mapping page: a Matcher that agrees with it, and a live test."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from docsbot.evidence.inputs import Evidence, LinkedPullRequest
from docsbot.evidence.log_scan import PastedRuns
from docsbot.evidence.matching import ResultIndex, RunResult, with_outcome
from docsbot.evidence.verdicts import ClaimEvidence, MissingEvidence, describe_pull_request
from docsbot.model.claims import Proof
from docsbot.model.errors import DocsbotError
from docsbot.model.findings import Violation
from docsbot.model.messages import Message, Text, Trusted, Value, as_text, quote
from docsbot.projects.paddle.converter import Converter
from docsbot.projects.paddle.converter_cases import Case
from docsbot.projects.paddle.mapping_claims import MappingClaim, find_mapping_claims
from docsbot.projects.paddle.matchers import Conversion, MappingDifference, conversion_of, find_difference
from docsbot.projects.paddle.pages import documented_aliases
from docsbot.review.claims import ClaimKind, claim_rule, review_claims
from docsbot.review.context import Review
from docsbot.review.rule import rule

_NO_CONVERTER = Message(
    "Mappings were not checked against {name}'s Matchers and tests. Give a checkout of it with `--matchers DIR`.",
    "未对照 {name} 的 Matcher 和测试检查映射。可用 `--matchers DIR` 指定其代码目录。",
)
_UNREADABLE = Message("{source} could not be read: {reason}.", "无法读取 {source}：{reason}。")
_THE_CONVERTER = Message("the converter", "转换工具")

_NONE = Message("none", "无")
_NOT_CHECKED = Message("not checked", "未检查")
_NO_LIVE_CASE = Message("no live case", "无有效用例")
_NOT_RUN = Message("has a test; no result seen", "有测试，未见运行结果")
_DISAGREES = Message("{matcher}, differs from the page", "{matcher}，与文档不一致")

_LIVE_TEST = Message("{path} in {source} tests it", "{source} 的 {path} 中有对应的测试")
_UNCHECKED_REASON = Message("its Matcher and test were not checked", "未检查对应的 Matcher 和测试")
_NO_MATCHER_OR_TEST = Message(
    "{name} has no Matcher for it and no live test; add both in a {name} PR and link it in the description",
    "{name} 中既没有对应的 Matcher，也没有有效的测试；请提交 {name} PR 一并补充，并在描述中附上链接",
)
_NO_MATCHER = Message("{name} has a test but no Matcher for it", "{name} 中有对应的测试，但没有 Matcher")
_NO_TEST = Message("{name} has a Matcher for it but no test", "{name} 中有对应的 Matcher，但没有测试")
_ONLY_DEAD_TESTS = Message(
    "every case in {path} is disabled, skipped or marked `unsupport=True`, so none proves a conversion",
    "{path} 中的用例都被禁用、跳过或标记为 `unsupport=True`，无法证明该 API 能够正确转换",
)
_OTHER_TARGET = Message(
    "the page maps it to {page}, but {name} converts it to {entry}",
    "文档将其映射为 {page}，但 {name} 实际转换为 {entry}",
)
_OTHER_ARGUMENT = Message(
    "the page maps {argument} to {page}, but {name} converts it to {entry}",
    "文档将参数 {argument} 映射为 {page}，但 {name} 实际转换为 {entry}",
)

_NOW_IDENTICAL = Message(
    "the page maps it to {page}, but {name} only changes its prefix, to {entry}; "
    "the two are identical, so the page should go",
    "文档将其映射为 {page}，但 {name} 只替换前缀，转换为 {entry}；两者已完全一致，应删除该文档",
)
_IDENTICAL = Message(
    "{name} converts {api} to {entry} by changing only its prefix. "
    "An identical API needs no mapping page, so remove this one.",
    "{name} 只替换前缀即可把 {api} 转换为 {entry}。完全一致的 API 不需要映射文档，请删除本页。",
)

_ADD_BOTH = Message(
    "Open a {name} PR with the Matchers and their tests, and link it in the description. It need not be merged yet.",
    "提交 {name} PR 补充 Matcher 和测试用例，并在描述中附上链接。该 PR 无需先合入。",
)
_ADD_TEST = Message(
    "Open a {name} PR with a live test case, and link it in the description. It need not be merged yet.",
    "提交 {name} PR 补充有效的测试用例，并在描述中附上链接。该 PR 无需先合入。",
)
_RECONCILE = Message(
    "Correct the page, or link the {name} PR that changes the mapping.", "修正文档，或附上修改该映射的 {name} PR 链接。"
)


class _ConverterState(Struct, frozen=True):
    """What one state of the converter holds for one claim."""

    linked: LinkedPullRequest | None
    conversion: Conversion | None
    difference: MappingDifference | None
    cases: list[Case]

    @property
    def live_cases(self) -> list[Case]:
        return [case for case in self.cases if case.live]

    @property
    def checks(self) -> tuple[bool, bool, bool]:
        """Says whether there is a Matcher, whether it agrees with the page, and whether a test is live."""
        return self.conversion is not None, self.difference is None, bool(self.live_cases)


class MappingReview:
    def __init__(self, review: Review, evidence: Evidence, pasted: PastedRuns) -> None:
        self._settings = settings = review.settings
        self._docs = review.head
        self._pasted = pasted
        self._results = ResultIndex(evidence.runs, settings)
        repository = settings.evidence.matchers.repository
        # The settings allow only harmless characters in it.
        self._name: Value = Trusted(repository.partition("/")[2]) if repository else _THE_CONVERTER()
        self.notices: list[Text] = []
        self._converters = list(self._open(evidence))
        if not self._converters and not evidence.problems:
            self.notices.append(_NO_CONVERTER(name=self._name))

    def weigh(self, claim: MappingClaim) -> Iterator[ClaimEvidence | Violation]:
        states = [self._read(claim, converter, linked) for converter, linked in self._converters]
        # Of equals the first wins, so a linked pull request is named only for what it brings.
        state = max(states, key=lambda state: state.checks, default=None)
        yield self._evidence_for(claim, state)
        if state and state.conversion and state.conversion.is_identical and not state.difference:
            message = _IDENTICAL(name=self._name, api=claim.api, entry=state.conversion.targets[0])
            yield Violation(claim.page.title.line, message, path=claim.path, api=claim.api, key="identical")

    def _evidence_for(self, claim: MappingClaim, state: _ConverterState | None) -> ClaimEvidence:
        dead = {_test_key(f"{case.path}::{case.name}") for case in state.cases if not case.live} if state else ()
        found_results = [found for found in self._results.of([claim.api]) if _test_key(found.result.test) not in dead]
        passes, failures, others = (with_outcome(outcome, found_results) for outcome in ("passed", "failed", "skipped"))
        could_pass = state is None or all(state.checks)
        return ClaimEvidence(
            api=claim.api,
            path=claim.path,
            line=state.difference.line if state and state.difference else claim.page.title.line,
            canonical_form=claim.canonical_form,
            gap=self._gap(claim, state, passes),
            passes=passes if could_pass else (),
            failures=failures,
            others=others,
            tests=self._test_proofs(state) if state else (),
            reports=self._pasted.proofs([claim.api]) if could_pass else (),
            matcher=self._matcher_column(state),
        )

    def _open(self, evidence: Evidence) -> Iterator[tuple[Converter, LinkedPullRequest | None]]:
        if evidence.matchers:
            yield Converter(evidence.matchers), None
        for linked in evidence.linked or ():
            try:
                if linked.matchers:
                    yield Converter(linked.matchers), linked
            except DocsbotError as error:
                self.notices.append(_UNREADABLE(source=linked.reference, reason=str(error)))

    def _read(self, claim: MappingClaim, converter: Converter, linked: LinkedPullRequest | None) -> _ConverterState:
        conversion = conversion_of(claim.api, converter)
        aliases = documented_aliases(self._docs, conversion.targets[0]) if conversion and conversion.targets else {}
        difference = find_difference(claim.page, conversion, aliases) if conversion else None
        return _ConverterState(linked, conversion, difference, converter.cases(claim.api))

    def _gap(
        self, claim: MappingClaim, state: _ConverterState | None, passes: Sequence[RunResult]
    ) -> MissingEvidence | None:
        def say(message: Message, path: str = "") -> Text:
            return message(name=self._name, path=path)

        if state is None:
            return None if passes else MissingEvidence(say(_UNCHECKED_REASON), say(_NOT_CHECKED), severity="note")
        tests = say(_NOT_RUN if state.live_cases else _NO_LIVE_CASE if state.cases else _NONE)
        if state.conversion is None:
            required = claim.is_new and claim.page.category in self._settings.evidence.matchers.required_for
            reason = say(_NO_MATCHER if state.live_cases else _NO_MATCHER_OR_TEST)
            return MissingEvidence(reason, tests, (say(_ADD_BOTH),), "no-matcher", "error" if required else "warning")
        if state.difference:
            return MissingEvidence(
                _in_words(state.difference, state.conversion, self._name),
                tests,
                (say(_RECONCILE),),
                "mapping-differs",
            )
        if not state.live_cases:
            reason = say(_ONLY_DEAD_TESTS, state.cases[0].path) if state.cases else say(_NO_TEST)
            return MissingEvidence(reason, tests, (say(_ADD_TEST),))
        return None if passes else MissingEvidence(tests)

    def _test_proofs(self, state: _ConverterState) -> list[Proof]:
        linked = state.linked
        source = describe_pull_request(linked) if linked else self._name
        return [
            Proof(_LIVE_TEST(path=path, source=source), linked.url if linked else None)
            for path in dict.fromkeys(case.path for case in state.live_cases)
        ]

    def _matcher_column(self, state: _ConverterState | None) -> Text:
        if state is None or state.conversion is None:
            return (_NONE if state else _NOT_CHECKED)()
        matcher = quote(state.conversion.matcher)
        return _DISAGREES(matcher=matcher) if state.difference else as_text(matcher)


def _test_key(test: str) -> tuple[str, str]:
    """The module and function of `tests/test_a.py::test_1`, or of `tests.test_a::test_1[2]` as JUnit has it."""
    module, _, function = test.partition("::")
    return module.removesuffix(".py").replace("/", ".").rpartition(".")[2], function.partition("[")[0]


def _in_words(difference: MappingDifference, conversion: Conversion, name: Value) -> Text:
    message = _OTHER_ARGUMENT if difference.argument else _NOW_IDENTICAL if conversion.is_identical else _OTHER_TARGET
    return message(name=name, argument=difference.argument or "", page=difference.page, entry=difference.converter)


def _weigh(
    claims: Sequence[MappingClaim], review: Review, evidence: Evidence, pasted: PastedRuns
) -> list[ClaimEvidence | Violation | Text]:
    mappings = MappingReview(review, evidence, pasted)
    return [*(each for claim in claims for each in mappings.weigh(claim)), *mappings.notices]


MAPPING_CLAIMS = ClaimKind(
    lambda review: find_mapping_claims(review.change, review.settings), _weigh, needs_converter=True
)
NO_MATCHER = claim_rule(
    "no-matcher",
    "warning",
    Message(
        "The converter has no Matcher for a mapping. An error for new pages of the categories that require one.",
        "转换工具中没有该映射的 Matcher。如果新增页面所属的分类必须有 Matcher，级别升为错误。",
    ),
    "untested",
    "needs author",
)


MAPPING_DIFFERS = claim_rule(
    "mapping-differs",
    "warning",
    Message(
        "A mapping page and the converter disagree about the target API or an argument. An error once results reach "
        "docsbot.",
        "映射文档与转换工具的目标 API 或参数名不一致。项目接入测试结果后，级别升为错误。",
    ),
    "needs author",
)


@rule(
    "mapping/identical",
    "warning",
    Review,
    Message(
        "The converter treats the two APIs as identical, so the mapping page should go.",
        "转换工具已将两个 API 视为完全一致，不再需要映射文档。",
    ),
)
def identical_api(review: Review) -> Sequence[Violation]:
    return review_claims(review).violations.get("identical", ())
