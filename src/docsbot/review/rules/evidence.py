"""The kinds of finding about evidence."""

from docsbot.model.findings import Rule
from docsbot.model.messages import Message

FAILED = Rule(
    "evidence/failed",
    "error",
    Message("A test of a claim ran and failed.", "支持声明对应的测试已运行，但未通过。"),
)
UNVERIFIED = Rule(
    "evidence/unverified",
    "warning",
    Message(
        "No test stands behind a claim. An error once results reach docsbot.",
        "支持声明没有测试佐证。接入测试结果后为错误。",
    ),
)
LINKED = Rule(
    "evidence/linked",
    "note",
    Message(
        "A claim has a test here or in a linked pull request, but no result. A warning once results reach docsbot.",
        "本 PR 或关联 PR 中有对应测试，但没有运行结果。接入测试结果后为警告。",
    ),
)
REPORTED = Rule(
    "evidence/reported",
    "note",
    Message(
        "A claim rests on a run that only its author vouches for. A warning once results reach docsbot.",
        "支持声明仅有作者自述的运行结果。接入测试结果后为警告。",
    ),
)
WAIVED = Rule(
    "evidence/waived",
    "note",
    Message("A maintainer accepted a claim without a passing test.", "维护者已认可该声明，无需通过的测试。"),
)
PENDING = Rule(
    "evidence/pending",
    "note",
    Message("The run that tests a claim has not finished.", "验证该声明的测试仍在运行。"),
)
NO_MATCHER = Rule(
    "evidence/no-matcher",
    "warning",
    Message(
        "The converter has no Matcher for a mapping. An error for new pages of the categories that require one.",
        "转换工具中没有该映射的 Matcher。新增页面所属的分类要求必须有 Matcher 时为错误。",
    ),
)
MAPPING_DIFFERS = Rule(
    "evidence/mapping-differs",
    "warning",
    Message(
        "A mapping page and the converter disagree about the target API or an argument. An error once results reach "
        "docsbot.",
        "映射文档与转换工具的目标 API 或参数名不一致。接入测试结果后为错误。",
    ),
)

RULES = (FAILED, UNVERIFIED, LINKED, REPORTED, WAIVED, PENDING, NO_MATCHER, MAPPING_DIFFERS)
