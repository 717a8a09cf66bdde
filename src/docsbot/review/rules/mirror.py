"""The rules that report what the mirror check finds."""

from docsbot.model.findings import Severity, Tag
from docsbot.model.messages import Message
from docsbot.review.context import Review
from docsbot.review.mirroring import MirrorGap, review_mirroring
from docsbot.review.rule import Rule, rule


def _rule(kind: MirrorGap, severity: Severity, about: Message, *tags: Tag) -> Rule:
    define = rule(f"mirror/{kind}", severity, Review, about, "mirror", *tags)
    return define(lambda review: review_mirroring(review).violations.get(kind, ()))


MISSING = _rule(
    "missing",
    "error",
    Message("Another version lacks an edit to an entry that it has.", "其他版本也有该条目，但缺少这处修改。"),
)
MAYBE_MISSING = _rule(
    "maybe-missing",
    "warning",
    Message(
        "Another version lacks a new name or new formatting, or words the edited passage differently.",
        "其他版本缺少改名或格式修改，或该处的原有写法本就不同。",
    ),
)
MISSING_PROSE = _rule(
    "missing-prose",
    "warning",
    Message("Another version lacks an edit to prose, or to an image.", "其他版本缺少对正文或图片的修改。"),
)
NEW_ENTRY = _rule("new-entry", "warning", Message("Some versions lack a new entry.", "新增的条目在部分版本中缺失。"))
PAGE = _rule(
    "page",
    "warning",
    Message("A page was added, deleted or renamed in some versions only.", "页面只在部分版本中新增、删除或改名。"),
)
DIFFERS = _rule(
    "differs",
    "error",
    Message(
        "Two copies were edited differently. A warning for prose, and where they already differed.",
        "两个版本的修改不一致。正文，或原本就不同之处，只给警告。",
    ),
    "differs",
)
NEW_VERSION = _rule(
    "new-version",
    "error",
    Message(
        "A version, page or entry that the target branch gained after this change began lacks the edit.",
        "目标分支在本次变更开始后新增的版本、页面或条目缺少这处修改。",
    ),
)
OLDER_VERSION = _rule(
    "older-version",
    "note",
    Message(
        "Under the forward policy, an edit would also fit an older version.",
        "在 forward 策略下，该修改也适用于旧版本。",
    ),
)
