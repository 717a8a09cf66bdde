"""Entries that are written wrongly."""

import re
from collections.abc import Callable, Iterator

from docsbot.model.cache import scoped_cache
from docsbot.model.errors import nearest
from docsbot.model.findings import Severity, Violation
from docsbot.model.messages import Message, Text
from docsbot.pages.blocks import Block, closer_key
from docsbot.pages.entries import field_values, read_status
from docsbot.pages.markup import without_comments
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.pages.vocabulary import LEVELS, Vocabulary
from docsbot.review.page import DocsPage
from docsbot.review.rule import Rule

EXAMPLE_TABLE = "|API名称|是否支持|限制与说明|\n|--|--|--|\n"
EXAMPLE_ROW = "|torch.abs|是|-|"


Inspection = Callable[[Page, int, str], Iterator[Text | tuple[Text, Severity]]]
"""From a page, a block's index and its API to what is wrong with that block, perhaps with a severity of its own."""


def block_rule(
    name: str, about: Message, bad: str, good: str, severity: Severity = "error", *, blocks_sync: bool = True
) -> Callable[[Inspection], Rule]:
    def define(inspect: Inspection) -> Rule:
        def check(page: DocsPage) -> Iterator[Violation]:
            for index, api in own_blocks(page).items():
                assert page.parsed
                for fault in inspect(page.parsed, index, api):
                    message, own_severity = fault if isinstance(fault, tuple) else (fault, None)
                    yield Violation(page.parsed.line(index), message, severity=own_severity, api=api or None)

        return Rule(name, severity, DocsPage, about, check, ("blocks sync",) if blocks_sync else (), bad, good)

    return define


@scoped_cache(2)
def own_blocks(page: DocsPage) -> dict[int, str]:
    """The blocks that differ from the other side's, or stand in other surroundings, each with its name at the head."""
    here, there = page.parsed, page.other and page.other.parsed
    if not here or not (here.entry_indexes or (there and there.entry_indexes)):
        return {}
    if not there:
        return {index: block.name for index, block in enumerate(here.blocks)}
    pairs = (
        pair_blocks(here, there, edited=True).forward
        if page.is_base
        else pair_blocks(there, here, edited=True).backward
    )
    return {
        index: there.blocks[twin].name if page.is_base and twin is not None else block.name
        for index, block in enumerate(here.blocks)
        if (twin := pairs.get(index)) is None
        or there.blocks[twin] != block
        or _surroundings(there, twin) != _surroundings(here, index)
    }


def _surroundings(page: Page, index: int) -> object:
    """What else can make an unchanged block faulty."""
    block = page.blocks[index]
    if block.columns and block.syntax == "pipe":
        return is_attached(page, index), block.kind == "header" and page.blocks[index + 1 : index + 2]
    return block.kind == "section" and closer_key(block.name) in page.named


def is_joined_above(page: Page, index: int) -> bool:
    return index > 0 and page.gaps[index].count("\n") == 1


def is_attached(page: Page, index: int) -> bool:
    """Whether a row of a pipe table follows another directly. A template's tag between them leaves no trace."""
    above = page.blocks[index - 1]
    return is_joined_above(page, index) and bool(above.columns or above.text.lstrip().startswith(("{%", "{{")))


def is_usual(page: Page, index: int, trait: Callable[[Block, Vocabulary], bool]) -> bool:
    """Whether so many rows of this block's table have the trait that it is the table's style, and no slip."""
    return bool(page.table(index)) and _is_usual_in(page, page.table(index).start, trait)


@scoped_cache(16)
def _is_usual_in(page: Page, header: int, trait: Callable[[Block, Vocabulary], bool]) -> bool:
    rows = page.table_rows(header)
    return sum(trait(row, page.vocabulary) for row in rows) >= max(2, len(rows) / 20)


def _says_nothing(block: Block, vocabulary: Vocabulary) -> bool:
    values = field_values(block, vocabulary) if block.is_entry else {"title": "", "end": ""}
    statuses = "".join(without_comments(value) for role, value in values.items() if role.startswith("status"))
    return set(values) != {"title", "end"} and not statuses.strip()


_OUTSIDE = Message(
    "{label} belongs to no API. A field needs a bold label, between its entry's heading and `</div>`.",
    "{label} 不属于任何 API。字段名需要加粗，并写在条目的标题与 `</div>` 之间。",
)
_AFTER_CLASS = Message(
    "{api} stands after the `</div>` of {owner}. Move it up.", "{api} 写在了 {owner} 的 `</div>` 之后，请上移。"
)
_SECTION = "### torch.abs\n\n<div>\n\n**是否支持**：是\n\n"


@block_rule(
    "support/stray-field",
    Message("A field stands outside any entry.", "字段写在了条目之外。"),
    bad=f"{_SECTION}</div>\n\n**限制与说明**：支持fp32",
    good=f"{_SECTION}**限制与说明**：支持fp32\n\n</div>",
    severity="warning",
    blocks_sync=False,
)
def _stray_field(page: Page, index: int, api: str) -> Iterator[Text]:
    block = page.blocks[index]
    if block.kind == "member" and any(closer < index for closer in page.named.get(closer_key(block.owner), ())):
        yield _AFTER_CLASS(api=api, owner=block.owner)
    label = re.match(r"[ *]*+([^*：:|]{1,30}+)\**[：:]", block.text) if block.kind == "prose" else None
    if label and (role := page.vocabulary.role(label[1])) and (role != "notes" or "**" in block.text):
        yield _OUTSIDE(label=label[1])


_UNKNOWN_STATUS = Message(
    "The status {word} of {api} is none of {known}.", "{api} 的支持状态 {word} 无法识别，应为 {known} 之一。"
)
_UNKNOWN_HARDWARE = Message(
    "{api} names the unknown hardware {word}. Is it {nearest}?", "{api} 的硬件名称 {word} 无法识别，是 {nearest} 吗？"
)
_BROKEN_HARDWARE_ROW = Message(
    "{api} needs one row for {word}, with just that name and a status.",
    "{api} 的 {word} 应当只有一行，且只含硬件名称和支持状态。",
)
_NO_STATUS = Message("{api} does not say whether it is supported.", "{api} 没有写明是否支持。")


@block_rule(
    "support/unknown-status",
    Message("An entry's status is missing, or is not one of the known words.", "条目的支持状态缺失或无法识别。"),
    bad=f"{EXAMPLE_TABLE}|torch.abs|可以|-|",
    good=EXAMPLE_TABLE + EXAMPLE_ROW,
)
def _unknown_status(page: Page, index: int, api: str) -> Iterator[Text]:
    if not (block := page.blocks[index]).is_entry:
        return
    status, settings = read_status(field_values(block, page.vocabulary), page.vocabulary), page.vocabulary.settings
    for word in dict.fromkeys(status.unknown_words):
        yield _UNKNOWN_STATUS(api=api, word=word, known=[word for level in LEVELS for word in getattr(settings, level)])
    if _says_nothing(block, page.vocabulary) and not is_usual(page, index, _says_nothing):
        yield _NO_STATUS(api=api)
    for name in status.broken_rows:
        yield _BROKEN_HARDWARE_ROW(api=api, word=name)
    known = [kind.name for kind in settings.hardware]
    for name in (name for name in status.support if name and known and name not in known):
        # A new product is no fault. One that is nearly a product which this entry lacks is a slip.
        if (meant := nearest(name, known, likeness=0.8)) and meant not in status.support:
            yield _UNKNOWN_HARDWARE(api=api, word=name, nearest=meant)


_UNKNOWN_DTYPE = Message(
    "{api} lists the unknown dtype {word}. Is it {nearest}?", "{api} 的数据类型 {word} 无法识别，是 {nearest} 吗？"
)


@block_rule(
    "support/unknown-dtype",
    Message("A dtype list holds a word that is no known dtype.", "数据类型列表中有无法识别的类型。"),
    bad=f"{EXAMPLE_TABLE}|torch.abs|是|支持fp16，fp3|",
    good=f"{EXAMPLE_TABLE}|torch.abs|是|支持fp16，fp32|",
    severity="warning",
)
def _unknown_dtype(page: Page, index: int, api: str) -> Iterator[Text]:
    block, vocabulary = page.blocks[index], page.vocabulary
    values = field_values(block, vocabulary) if block.is_entry else {}
    for word in vocabulary.dtypes(values.get("notes", ""), values.get("dtypes", "")).unknown:
        meant = nearest(word.lower(), [name.lower() for name in vocabulary.settings.dtypes])
        yield _UNKNOWN_DTYPE(api=api, word=word, nearest=vocabulary.dtype_names.get(meant or "", ""))


_UNCLOSED = Message(
    "The section of {api} lacks its `</div>`, so all that follows is indented under it.",
    "{api} 的条目缺少 `</div>`，其后的内容都会缩进到它下面。",
)


@block_rule(
    "support/unclosed-section",
    Message("A section opens a `<div>` and does not close it.", "条目的 `<div>` 没有闭合。"),
    bad=_SECTION.strip(),
    good=f"{_SECTION}</div>",
)
def _unclosed_section(page: Page, index: int, api: str) -> Iterator[Text]:
    block = page.blocks[index]
    if block.kind in ("section", "member"):
        closed = block.text.count("</div") + (closer_key(block.name) in page.named)
        if block.text.count("<div") > closed:
            yield _UNCLOSED(api=api)


_OTHER_TITLE = Message("The section of {api} is titled {other}.", "{api} 的条目标题写成了 {other}。")
_OTHER_CLASS = Message("{api} stands in the class {other}.", "{api} 被写在了类 {other} 之下。")
_OTHER_LINK = Message("The link of {api} leads to the page of {other}.", "{api} 的链接指向了 {other} 的页面。")
_LINKED = "|[torch.abs](https://example.org/torch.{}.html)|是|-|"


@block_rule(
    "support/name-mismatch",
    Message(
        "An entry's title or link names another API, as after copying a neighbour.",
        "条目的标题或链接写的是另一个 API，多见于复制相邻条目之后。",
    ),
    bad=EXAMPLE_TABLE + _LINKED.format("add"),
    good=EXAMPLE_TABLE + _LINKED.format("abs"),
    severity="warning",
)
def _name_mismatch(page: Page, index: int, api: str) -> Iterator[Text]:
    if not page.blocks[index].is_entry:
        return
    entry = page.entry(index)
    *modules, own = entry.name.lower().split(".")
    if entry.qualified_name.lower().rpartition(".")[2] != own:
        yield _OTHER_TITLE(api=api, other=entry.qualified_name)
    elif (owner := page.blocks[index].owner) and modules and owner.lower().rpartition(".")[2] not in modules:
        yield _OTHER_CLASS(api=api, other=owner)
    # A link may also lead to the page of the API's class or module, whose name is then a part of the API's.
    linked = re.search(r"[/#](\w++(?:\.(?!(?:html|md)$)\w++)++)(?:\.html|\.md)?$", entry.link.replace("\\", ""))
    last = linked[1].lower().rpartition(".")[2] if linked else own
    if (
        linked
        and modules
        and own not in last
        and last not in modules
        and linked[1].startswith(entry.qualified_name.partition(".")[0])
    ):
        yield _OTHER_LINK(api=api, other=linked[1])
