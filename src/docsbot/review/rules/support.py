"""The rules for pages in version directories, and those among them that look at a page as a whole."""

import re
from collections.abc import Hashable, Iterator
from itertools import takewhile
from posixpath import basename

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.entries import LAYOUTS, field_values
from docsbot.pages.markup import label_text
from docsbot.pages.page import Page
from docsbot.review.context import Review
from docsbot.review.page import DocsPage
from docsbot.review.rule import rule
from docsbot.review.rules.support_form import EXAMPLE_TABLE, own_blocks
from docsbot.review.rules.support_tables import broken_header, broken_row, no_entries  # noqa: F401
from docsbot.site.menus import Menus
from docsbot.site.placeholders import other_version_links

_NEW_FORM = "### torch.{}\n\n**支持情况**：\n\n|硬件|是否支持|\n|--|--|\n|Ascend 950DT|✔|\n\n"


_UNLISTED = Message("Add the new page {page} to {menus}.", "请把新页面 {page} 加入 {menus}。")
_STILL_LISTED = Message("{page} is gone, but still listed in {menus}.", "{page} 已不存在，却仍列在 {menus} 中。")
_WRONG_VERSION = Message(
    "This link leads to the docs of {found}, not to this version's.", "该链接指向 {found} 的文档，而不是本版本的。"
)
_WRONG_VERSION_OF = Message(
    "The link of {api} leads to the docs of {found}, not to this version's.",
    "{api} 的链接指向 {found} 的文档，而不是本版本的。",
)
_DUPLICATE = Message("{api} is listed twice on this page.", "{api} 在本页中重复出现。")
_DUPLICATE_ROW = Message("{api} is listed twice in this table.", "{api} 在本表中重复出现。")
_OLD_LAYOUT = Message(
    "{api} is written in an older layout than this page uses. Write it like its neighbours.",
    "{api} 使用了旧格式，请与本页其他条目保持一致。",
)


@rule(
    "links/wrong-version",
    "error",
    DocsPage,
    Message("A link leads to another version's docs.", "链接指向了其他版本的文档。"),
    "blocks sync",
    bad="[torch.abs](https://pytorch.org/docs/2.7/torch.html) (2.12)",
    good="[torch.abs](https://pytorch.org/docs/2.12/torch.html) (2.12)",
)
def wrong_version(page: DocsPage) -> Iterator[Violation]:
    if not (page.parsed and page.version):
        return
    for number, link, own in other_version_links(page.parsed.text, page.version, page.site.version_links):
        api, start = page.parsed.name_at(number), link.string[link.start() : link.end(1)]
        places = re.finditer(rf"{re.escape(start)}(?![.0-9])", page.line(number))
        edits = tuple(TextEdit(number, place.end() - len(link[1]), place.end(), own) for place in places)
        message = (_WRONG_VERSION_OF if api else _WRONG_VERSION)(api=api, found=link[1])
        yield Violation(number, message, edits, api=api or None, key=link[0])


@rule(
    "links/menu",
    "warning",
    Review,
    Message(
        "A menu or an index lacks a new page, or lists one that is gone.",
        "目录或索引页缺少新页面，或仍列有已删除的页面。",
    ),
)
def stale_menu(review: Review) -> Iterator[Violation]:
    menus = Menus(review.change.head, review.settings.versions.menus)
    for page in review.page_changes:
        gone, is_new = page.former_path, bool(page.new.text) and (not page.old.text or bool(page.former_path))
        for message, path, stale in (
            (_UNLISTED, page.path, menus.lacking(page.version, page.path) if is_new else []),
            (_STILL_LISTED, gone or "", menus.listing(page.version, gone) if gone else []),
        ):
            if stale:
                yield Violation(1, message(page=basename(path), menus=[*map(basename, stale)]), path=page.path)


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
