"""The rule for how a signature is written."""

from collections.abc import Iterator

from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.pages.signatures import Flaw
from docsbot.projects.paddle.pages import ApiPage
from docsbot.review.rule import rule, violation
from docsbot.review.signature_edits import rewrite_parameters

FLAWS: dict[Flaw, Message] = {
    "brackets": Message("The brackets of the signature do not pair up.", "签名中的括号不配对。"),
    "full-width": Message("A signature needs half-width commas and brackets.", "签名中应使用半角逗号和括号。"),
    "stars": Message("A signature can have only one `*`.", "签名中只能有一个 `*`。"),
    "repeated": Message("The signature names a parameter twice.", "签名中有重复的参数。"),
    "comma": Message("A comma is missing between two parameters.", "签名的参数之间缺少逗号。"),
}


@rule(
    "api/signature",
    "warning",
    ApiPage,
    Message("A signature is malformed.", "签名的写法有误。"),
    bad=".. py:function:: paddle.hypot((x, y)\n",
    good=".. py:function:: paddle.hypot(x, y)\n",
)
def malformed_signature(page: ApiPage) -> Iterator[Violation]:
    for signature in (declaration.signature for declaration in page.declarations):
        if signature.flaw:
            parameters = signature.parameters or ()
            rest = page.line(signature.end_line).rpartition(signature.written.rpartition("\n")[2])[2]
            is_unclear = signature.is_abridged or rest.strip() or not signature.is_read_whole
            can_mend = signature.flaw in ("brackets", "full-width") and not is_unclear
            edits = rewrite_parameters(signature, parameters) if can_mend else ()
            yield violation(signature.line, FLAWS[signature.flaw], *edits)
