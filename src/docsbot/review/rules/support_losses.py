"""Entries and support that a change takes away."""

from collections.abc import Iterator

from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Language, Message
from docsbot.pages.entries import Entry
from docsbot.pages.pairing import pair_blocks
from docsbot.site.entry_changes import PageChange

REMOVED = Rule(
    "support/removed",
    "warning",
    Message("An entry is gone, and was neither renamed nor moved.", "条目被删除，且不是改名或移动。"),
)
WITHDRAWN = Rule(
    "support/withdrawn",
    "warning",
    Message("An API is no longer supported on some hardware, or for some dtype.", "API 不再支持某种硬件或数据类型。"),
)

_REMOVED = Message("{api} is no longer listed. Was that meant?", "{api} 已不在列表中，是有意删除的吗？")
_WITHDRAWN = Message("{api} is no longer supported. Was that meant?", "{api} 改为不支持，是有意为之吗？")
_WITHDRAWN_FROM = Message("{api} no longer supports {what}. Was that meant?", "{api} 不再支持 {what}，是有意为之吗？")


def loss_findings(page: PageChange, language: Language) -> Iterator[Finding]:
    # A row under a broken header is still there, and has its own finding.
    still_there = {block.text for block in page.new.blocks} if any(not c.new for c in page.entries) else None
    places = _places_of_removed(page) if still_there is not None else {}
    for change in page.entries:
        old, new = change.old, change.new
        if old and new and (lost := lost_support(old, new)):
            message = _WITHDRAWN_FROM if new.is_supported else _WITHDRAWN
            yield WITHDRAWN.finding(
                message.format(language, api=new.name, what=lost), page.path, new.line, api=new.name
            )
        elif old and not new and old.support:
            line, text = places.get(old.line, (1, ""))
            if text not in (still_there or ()):
                yield REMOVED.finding(_REMOVED.format(language, api=old.name), page.path, line, api=old.name)


def lost_support(old: Entry, new: Entry) -> list[str]:
    """The hardware, else the dtypes. Dropping the whole dtype list lifts a restriction, and loses nothing."""
    hardware = [name for name, answer in old.support.items() if answer and not new.support.get(name)]
    dtypes = [dtype for dtype in old.dtypes if dtype not in new.dtypes and (new.dtypes or dtype in new.denied_dtypes)]
    return hardware or (dtypes if new.is_supported else [])


def _places_of_removed(page: PageChange) -> dict[int, tuple[int, str]]:
    """By its old line: where each removed block would be now, and its text."""
    kept = pair_blocks(page.old, page.new, edited=True).forward
    places, following = {}, 0
    for index, block in enumerate(page.old.blocks):
        if index in kept:
            following = kept[index] + 1
        else:
            places[page.old.line(index)] = page.new.line(following), block.text
    return places
