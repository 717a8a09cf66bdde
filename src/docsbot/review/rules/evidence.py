"""The rules that report the verdict on each claim, and the claims that support pages make."""

from docsbot.evidence.claims import find_claims
from docsbot.evidence.support import support_evidence
from docsbot.model.messages import Message
from docsbot.review.claims import ClaimKind, claim_rule

FAILED = claim_rule(
    "failed",
    "error",
    Message("A test of a claim ran and failed.", "支持声明对应的测试已运行，但未通过。"),
    "test failed",
    "needs author",
)
UNVERIFIED = claim_rule(
    "unverified",
    "warning",
    Message(
        "No test stands behind a claim. An error once results reach docsbot.",
        "支持声明没有测试佐证。项目接入测试结果后，级别升为错误。",
    ),
    "untested",
)
LINKED = claim_rule(
    "linked",
    "note",
    Message(
        "A claim has a test here or in a linked pull request, but no result. A warning once results reach docsbot.",
        "本 PR 或关联 PR 中有对应测试，但没有运行结果。项目接入测试结果后，级别升为警告。",
    ),
    "untested",
)
REPORTED = claim_rule(
    "reported",
    "note",
    Message(
        "A claim rests on a run that only its author vouches for. A warning once results reach docsbot.",
        "支持声明仅有作者自述的运行结果。项目接入测试结果后，级别升为警告。",
    ),
    "untested",
)
WAIVED = claim_rule(
    "waived",
    "note",
    Message("A maintainer accepted a claim without a passing test.", "该声明虽无测试通过的记录，但已由维护者认可。"),
    "untested",
)
PENDING = claim_rule(
    "pending",
    "note",
    Message("The run that tests a claim has not finished.", "验证该声明的测试仍在运行。"),
    "untested",
)


SUPPORT_CLAIMS = ClaimKind(
    lambda review: find_claims(review.page_changes),
    lambda claims, review, evidence, pasted: support_evidence(claims, review.change, review.settings, evidence, pasted),
    other_names=lambda claim: claim.device_names,
)
