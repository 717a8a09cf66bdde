"""A change's edits to entries, as one row for each API and kind of edit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from docsbot.model.messages import Message, Text, as_text
from docsbot.model.report import EditSummary
from docsbot.pages.edits import meaning
from docsbot.pages.entries import Entry
from docsbot.review.excerpts import quoted_edit
from docsbot.site.entry_changes import EntryChange, PageChange, is_rewrite, lost_support
from docsbot.site.placeholders import expand
from docsbot.site.versions import Version

# Past this many, renamed and reformatted entries are a rewrite, and are counted instead of listed.
_MOST_RENAMES_LISTED = 5

_NEW = Message("new, {status}", "新增，{status}")
_SUPPORTED = Message("supported", "支持")
_UNSUPPORTED = Message("unsupported", "不支持")
_REMOVED = Message("removed", "删除")
_NOW_SUPPORTED = Message("unsupported → supported", "不支持 → 支持")
_NOW_UNSUPPORTED = Message("supported → unsupported", "支持 → 不支持")
_ADDS = Message("adds {what}", "新增支持 {what}")
_DROPS = Message("drops {what}", "不再支持 {what}")
_NOTES = Message("notes", "修改说明")
_NOTES_EDIT = Message("notes: {edit}", "说明：{edit}")
_RENAMED = Message("was {old}", "原名 {old}")
_MANY_RENAMED = Message(
    "{count} APIs were renamed, with no change in support.", "{count} 个 API 改了名称，支持情况不变。"
)
_MANY_REWORDED = Message(
    "{count} APIs have reworded notes, with the same status and dtypes.",
    "{count} 个 API 的说明文字有改动，支持状态和数据类型不变。",
)
_MANY_REFORMATTED = Message(
    "{count} APIs were moved or reformatted, with no change in support.",
    "{count} 个 API 只是移动了位置或调整了格式，支持情况不变。",
)


def summarise_edits(
    pages: Sequence[PageChange], lagging: Mapping[str, Iterable[Version]]
) -> tuple[list[EditSummary], list[Text]]:
    """The rows, and sentences that count the edits too many and too slight for a row each."""
    rows: defaultdict[tuple[str, Text], set[Version]] = defaultdict(set)
    renames: defaultdict[tuple[str, Text], set[Version]] = defaultdict(set)
    reformatted, reworded_as = set(), dict[str, Text]()
    for page in pages:
        for change in page.entries:
            entry = change.new or change.old
            if not entry or not any(side.support for side in (change.old, change.new) if side):
                continue
            if what := _describe(change):
                rows[entry.name, what].add(page.version)
                if what == _NOTES() and change.old and (edit := _notes_edit(change.old, entry, page.version)):
                    reworded_as[entry.name] = _NOTES_EDIT(edit=edit)
            elif change.old and change.old.name != entry.name:
                renames[entry.name, _RENAMED(old=change.old.name)].add(page.version)
            else:
                reformatted.add(entry.name)
    renamed = {api for api, _ in renames}
    reformatted -= renamed | {api for api, _ in rows}
    notices: list[Text] = []
    reworded = [key for key in rows if key[1] == _NOTES() and key[0] not in lagging]
    if reworded and is_rewrite(pages):
        notices.append(_MANY_REWORDED(count=len(reworded)))
        for key in reworded:
            del rows[key]
    if len(renamed) > _MOST_RENAMES_LISTED:
        notices.append(_MANY_RENAMED(count=len(renamed)))
    else:
        rows |= renames
    if len(reformatted) > _MOST_RENAMES_LISTED:
        notices.append(_MANY_REFORMATTED(count=len(reformatted)))
    return [
        EditSummary(
            api, reworded_as.get(api, what) if what == _NOTES() else what, _labels(made), _labels(lagging.get(api, ()))
        )
        for (api, what), made in rows.items()
    ], notices


def _describe(change: EntryChange) -> Text | None:
    old, new = change.old, change.new
    if not new:
        return _REMOVED()
    if not old:
        return _NEW(status=_SUPPORTED if new.is_supported else _UNSUPPORTED)
    if (old.support, old.notes, old.device_name) == (new.support, new.notes, new.device_name):
        return None
    if bool(old.is_supported) != bool(new.is_supported):
        return (_NOW_SUPPORTED if new.is_supported else _NOW_UNSUPPORTED)()
    gained = [name for name, answer in new.support.items() if answer and not old.support.get(name)]
    gained += [dtype for dtype in new.dtypes if dtype not in old.dtypes]
    parts = [message(what=what) for message, what in ((_ADDS, gained), (_DROPS, lost_support(old, new))) if what]
    if parts:
        return as_text(parts)
    return _NOTES() if (meaning(old.notes), old.device_name) != (meaning(new.notes), new.device_name) else None


def _notes_edit(old: Entry, new: Entry, version: Version) -> Text | None:
    """Only the items that differ."""
    gone, come = ([item for item in a.note_items if item not in b.note_items] for a, b in ((old, new), (new, old)))
    return quoted_edit(*(expand(" ".join(items), version) for items in (gone, come)))


def _labels(versions: Iterable[Version]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(version.label for version in sorted(versions, key=lambda version: version.order)))
