"""The claims in a change, each with its verdict."""

from collections.abc import Sequence

from msgspec import Struct

from docsbot.evidence.claims import find_claims
from docsbot.evidence.inputs import Evidence
from docsbot.git import Change
from docsbot.model.claims import Claim
from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Message
from docsbot.model.settings import Settings
from docsbot.projects.paddle.mapping_claims import find_mapping_claims
from docsbot.review.rules.evidence import RULES
from docsbot.site.entry_changes import PageChange

_LINKS_NOT_READ = Message(
    "The description links to other pull requests. A local check does not read them; `docsbot review` does.",
    "描述中关联了其他 PR。本地检查不会读取它们，`docsbot review` 才会。",
)
_NO_RESULTS = Message(
    "No test case in {runs} speaks for these APIs. A case names its API in the property `docsbot.api`.",
    "{runs} 中没有与这些 API 对应的测试用例。用例需通过 `docsbot.api` 属性注明所测的 API。",
)


class ClaimReview(Struct, frozen=True):
    claims: tuple[Claim, ...] = ()
    findings: tuple[Finding, ...] = ()
    remarks: tuple[str, ...] = ()


def all_rules() -> list[Rule]:
    return list(RULES)


def review_claims(
    change: Change, settings: Settings, pages: Sequence[PageChange], evidence: Evidence, description: str
) -> ClaimReview:
    support_claims = find_claims(pages)
    mapping_claims = find_mapping_claims(change, settings)
    if not support_claims and not mapping_claims:
        return ClaimReview()
    # Most changes claim nothing, and should not wait for these.
    from docsbot.evidence.links import find_links
    from docsbot.evidence.log_scan import Pasted
    from docsbot.evidence.support import support_evidence
    from docsbot.evidence.verdicts import Evaluator

    judge = Evaluator(change, settings, evidence)
    pasted = Pasted(filter(None, [description, *evidence.pasted]))
    backings = []
    remarks = list(evidence.problems)
    if evidence.runs and not any(run.results for run in evidence.runs):
        remarks.append(_NO_RESULTS.format(settings.language, runs=[run.name for run in evidence.runs[:3]]))
    if support_claims:
        backings += list(support_evidence(support_claims, change, settings, evidence, pasted, judge.results_given))
    if mapping_claims:
        from docsbot.projects.paddle.mapping_evidence import MappingReview

        mappings = MappingReview(settings, evidence, pasted)
        backings += map(mappings.backing, mapping_claims)
        remarks += mappings.remarks
    judged = [judge.judge(backing) for backing in backings]
    if evidence.linked is None and description and find_links(description, settings.evidence):
        remarks.append(_LINKS_NOT_READ.format(settings.language))
    return ClaimReview(
        tuple(claim for claim, _ in judged),
        tuple(finding for _, finding in judged if finding),
        tuple(map(str, remarks)),
    )
