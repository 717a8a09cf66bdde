"""The claims in a change, each with its verdict."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from docsbot.evidence.inputs import Evidence, EvidenceRequest
from docsbot.evidence.links import find_links
from docsbot.evidence.log_scan import PastedRuns
from docsbot.evidence.verdicts import ClaimEvidence, Evaluator
from docsbot.model.cache import scoped_cache
from docsbot.model.claims import Claim
from docsbot.model.findings import Severity, Tag, Violation
from docsbot.model.messages import Message, Text
from docsbot.review.catalog import loaded
from docsbot.review.context import Review
from docsbot.review.rule import Rule, rule

_LINKS_NOT_READ = Message(
    "The description links to other pull requests. A local check does not read them; `docsbot review` does.",
    "描述中关联了其他 PR。本地检查不会读取这些 PR，如需一并检查，请运行 `docsbot review`。",
)
_NO_RESULTS = Message(
    "No test case in {runs} speaks for these APIs. A case names its API in the property `docsbot.api`.",
    "{runs} 中没有与这些 API 对应的测试用例。用例需通过 `docsbot.api` 属性注明所测的 API。",
)


class ClaimKind(Struct, frozen=True):
    """One way in which pages claim things. A module of rules registers one by defining it."""

    find: Callable[[Review], Sequence[Any]]
    """The claims of this kind that the change makes. Each has an `api`."""
    weigh: Callable[[Sequence[Any], Review, Evidence, PastedRuns], Iterable[ClaimEvidence | Text | Violation]]
    """What stands behind each of them, notices, and violations that leave the verdict alone, keyed by their problem."""
    needs_converter: bool = False
    other_names: Callable[[Any], Iterable[str]] = lambda _: ()
    """What else a test may call a claim's API, apart from names that end alike."""


class ClaimReview(Struct, frozen=True):
    claims: tuple[Claim, ...] = ()
    violations: Mapping[str, Sequence[Violation]] = {}
    """By verdict, or by the fault that no test can make up for."""
    notices: tuple[Text, ...] = ()


@scoped_cache(1)
def review_claims(review: Review) -> ClaimReview:
    by_kind = {kind: claims for kind in loaded(ClaimKind, review) if (claims := kind.find(review))}
    if not by_kind:
        return ClaimReview()
    apis = tuple(
        name for kind, claims in by_kind.items() for claim in claims for name in (claim.api, *kind.other_names(claim))
    )
    gather, description = review.inputs.evidence, review.inputs.description
    evidence = gather(EvidenceRequest(apis, any(kind.needs_converter for kind in by_kind))) if gather else Evidence()
    pasted = PastedRuns(filter(None, [description, *evidence.pasted]))
    evaluator = Evaluator(review.change, review.settings, evidence)
    verdicts, notices = [], list(evidence.problems)
    violations: defaultdict[str, list[Violation]] = defaultdict(list)
    if evidence.runs and not any(run.results for run in evidence.runs):
        notices.append(_NO_RESULTS(runs=[run.name for run in evidence.runs[:3]]))
    for weighed in (each for kind, claims in by_kind.items() for each in kind.weigh(claims, review, evidence, pasted)):
        if isinstance(weighed, Text):
            notices.append(weighed)
        elif isinstance(weighed, Violation):
            violations[str(weighed.key)].append(weighed)
        else:
            claim, problem, violation = evaluator.evaluate(weighed)
            verdicts.append(claim)
            violations[problem] += [violation] if violation else []
    if evidence.linked is None and description and find_links(description, review.settings.evidence):
        notices.append(_LINKS_NOT_READ())
    return ClaimReview(tuple(verdicts), violations, tuple(notices))


def claim_rule(problem: str, severity: Severity, about: Message, *tags: Tag) -> Rule:
    """The rule that reports this verdict or fault."""
    define = rule(f"evidence/{problem}", severity, Review, about, "evidence", *tags)
    return define(lambda review: review_claims(review).violations.get(problem, ()))
