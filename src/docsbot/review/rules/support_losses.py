"""Entries and support that a change takes away."""

from collections import defaultdict
from collections.abc import Iterator

from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.review.context import Review
from docsbot.review.rule import rule
from docsbot.site.entry_changes import PageChange, lost_support

# When more APIs than this lose the very same thing, that is what the change is for.
_MOST_SLIPS = 20

_REMOVED = Message("{api} is no longer listed. Was that meant?", "{api} 已不在列表中，是有意删除的吗？")
_WITHDRAWN = Message("{api} is no longer supported. Was that meant?", "{api} 改为不支持，是有意为之吗？")
_WITHDRAWN_FROM = Message("{api} no longer supports {what}. Was that meant?", "{api} 不再支持 {what}，是有意为之吗？")
_MANY_WITHDRAWN = Message("{count} APIs are no longer supported.", "{count} 个 API 改为不支持。")
_MANY_WITHDRAWN_FROM = Message("{count} APIs no longer support {what}.", "{count} 个 API 不再支持 {what}。")
_COLUMN_DROPPED = Message("The column of {what} is gone. Was that meant?", "{what} 一列已被删除，是有意为之吗？")
_LIMITED = Message("{api} is no longer fully supported. Was that meant?", "{api} 不再是完全支持，是有意为之吗？")


@rule(
    "support/removed",
    "warning",
    Review,
    Message("An entry is gone, and was neither renamed nor moved.", "条目被删除，且不是改名或移动。"),
    "loss",
)
def removed_entry(review: Review) -> Iterator[Violation]:
    for page in review.page_changes:
        gone = [change.old for change in page.entries if change.old and not change.new and change.old.support]
        # A row under a broken header is still there, and has its own finding.
        still_there = {line for block in page.new.blocks for line in block.text.split("\n")} if gone else set()
        is_unreadable = gone and any(block.kind == "header" and not block.columns for block in page.new.blocks)
        places = _places_of_removed(page) if gone else {}
        for old in gone:
            line, text = places.get(old.line, (1, ""))
            if not (is_unreadable and still_there.issuperset(text.split("\n"))):
                yield Violation(line, _REMOVED(api=old.name), path=page.path, api=old.name)


@rule(
    "support/withdrawn",
    "warning",
    Review,
    Message("An API is no longer supported on some hardware, or for some dtype.", "API 不再支持某种硬件或数据类型。"),
    "loss",
)
def withdrawn_support(review: Review) -> Iterator[Violation]:
    by_loss: defaultdict[tuple[bool, tuple[str, ...]], list[Violation]] = defaultdict(list)
    for page in review.page_changes:
        dropped = _status_columns(page.old) - _status_columns(page.new) if page.entries else set()
        for old, new in ((change.old, change.new) for change in page.entries):
            if old and new and (lost := lost_support(old, new)):
                message = (_WITHDRAWN_FROM if new.is_supported else _WITHDRAWN)(api=new.name, what=lost)
                # A column that the change drops or renames is one cause, however many rows it had.
                is_dropped = new.layout == "table" and dropped.issuperset(lost)
                by_loss[is_dropped, tuple(lost)].append(Violation(new.line, message, path=page.path, api=new.name))
            elif old and new and any(old.support.get(name) and name not in old.limits for name in new.limits):
                yield Violation(new.line, _LIMITED(api=new.name), path=page.path, api=new.name)
    for (is_dropped, loss), found in by_loss.items():
        if is_dropped:
            yield Violation(found[0].line, _COLUMN_DROPPED(what=loss), path=found[0].path)
        elif (count := len({each.api for each in found})) > _MOST_SLIPS:
            summary = (_MANY_WITHDRAWN_FROM if any(loss) else _MANY_WITHDRAWN)(count=count, what=loss)
            yield Violation(found[0].line, summary, severity="note", path=found[0].path)
        else:
            yield from found


def _status_columns(page: Page) -> set[str]:
    roles = {role for start in page.table_starts for role in page.blocks[start].columns}
    return {role.removeprefix("status ") for role in roles if role.startswith("status ")}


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
