"""The rules for pages in version directories, and those among them that look at a page as a whole."""

from collections.abc import Hashable, Iterator
from itertools import takewhile

from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.pages.entries import LAYOUTS, field_values
from docsbot.pages.markup import label_text
from docsbot.pages.page import Page
from docsbot.review.context import Review
from docsbot.review.page import DocsPage
from docsbot.review.rule import rule
from docsbot.review.rules.support_form import EXAMPLE_TABLE, own_blocks

_NEW_FORM = "### torch.{}\n\n**支持情况**：\n\n|硬件|是否支持|\n|--|--|\n|Ascend 950DT|✔|\n\n"


_DUPLICATE = Message("{api} is listed twice on this page.", "{api} 在本页中重复出现。")
_DUPLICATE_ROW = Message("{api} is listed twice in this table.", "{api} 在本表中重复出现。")
_OLD_LAYOUT = Message(
    "{api} is written in an older layout than this page uses. Write it like its neighbours.",
    "{api} 使用了旧格式，请与本页其他条目保持一致。",
)


@rule(
    "support/duplicate",
    "error",
    DocsPage,
    Message(
        "An API is listed twice in one table, or has two sections.", "同一个 API 在一张表中重复列出，或有两个条目。"
    ),
    "blocks sync",
    bad=f"{EXAMPLE_TABLE}|torch.abs|是|-|\n|torch.abs|否|-|",
    good=f"{EXAMPLE_TABLE}|torch.abs|是|-|",
)
def duplicate(page: DocsPage) -> Iterator[Violation]:
    if not (parsed := page.parsed):
        return
    for key in sorted(parsed.repeated_keys):
        # Of two listings, the repeat is the one that the change wrote.
        indexes = sorted(parsed.named[key], key=lambda index: index in own_blocks(page))
        are_rows = all(parsed.blocks[index].kind == "row" for index in indexes)
        seen = set()
        for index in (index for index in indexes if parsed.blocks[index].is_entry):
            subject, api = _subject(parsed, index) if are_rows else None, parsed.blocks[index].name
            if subject in seen:
                yield Violation(parsed.line(index), (_DUPLICATE_ROW if are_rows else _DUPLICATE)(api=api), api=api)
            seen.add(subject)


def _subject(page: Page, index: int) -> Hashable:
    """What a row is about: in its table, the name with any signature, and the other cells before the status."""
    block = page.blocks[index]
    values = field_values(block, page.vocabulary)
    roles = takewhile(lambda role: not role.startswith("status"), block.columns)
    others = (label_text(values.get(role, "")) for role in roles if role.startswith("column"))
    return page.table(index), label_text(values["api"].partition("<br")[0]).removesuffix("()"), *others


@rule(
    "support/old-layout",
    "warning",
    Review,
    Message(
        "An entry is written in an older layout than the rest of its page.", "条目使用了比本页其他条目更旧的格式。"
    ),
    bad=_NEW_FORM.format("abs") + "### torch.add\n\n**是否支持**：是",
    good=_NEW_FORM.format("abs") + _NEW_FORM.format("add").strip(),
)
def old_layout(review: Review) -> Iterator[Violation]:
    for page in review.page_changes:
        for old, new in ((change.old, change.new) for change in page.entries):
            is_rewritten = new and new.support and not (old and old.layout == new.layout)
            if new and is_rewritten and LAYOUTS.index(new.layout) < LAYOUTS.index(page.new.usual_layout or new.layout):
                yield Violation(new.line, _OLD_LAYOUT(api=new.name), path=page.path, api=new.name)
