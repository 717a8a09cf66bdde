"""What was done to a page, as values that name no target and no position. A diff or a test result can give them."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from docsbot.pages.blocks import Block
from docsbot.pages.entries import Field, read_entry, split_fields, status_of
from docsbot.pages.layouts import with_notes, write_entry
from docsbot.pages.markup import plain, squeezed
from docsbot.pages.vocabulary import Vocabulary

NO_FIELD = Field("", "")


class SetField(Struct, frozen=True):
    api: str
    role: str
    before: str
    after: str


class SetStatus(Struct, frozen=True):
    api: str
    support: Mapping[str, bool | None]
    """The new answer for each hardware whose answer changes. None means that it is no longer stated."""
    wording: SetField | None = None
    """How the author wrote it, if it comes from a diff."""


class SetDtypes(Struct, frozen=True):
    api: str
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    wording: SetField | None = None


class AddEntry(Struct, frozen=True):
    api: str
    text: str


class RemoveEntry(Struct, frozen=True):
    api: str


class EditProse(Struct, frozen=True):
    """`before` is empty for new lines, and `after` for removed ones."""

    before: str
    after: str


class FileEdit(Struct, frozen=True):
    action: Literal["added", "removed", "renamed", "replaced"]


FieldEdit = SetStatus | SetDtypes | SetField
Edit = FieldEdit | AddEntry | RemoveEntry | EditProse | FileEdit


def diff_entry(old: Block, new: Block, vocabulary: Vocabulary) -> list[FieldEdit]:
    """One edit for each field that is written differently. The two may be in different layouts."""
    before, after = split_fields(old, vocabulary), split_fields(new, vocabulary)
    edits: list[FieldEdit] = []
    for role in dict.fromkeys([*after, *before]):
        fields = before.get(role, NO_FIELD), after.get(role, NO_FIELD)
        if fields[0] == fields[1]:
            continue
        edit = SetField(new.name, role, fields[0].value, fields[1].value)
        if role.startswith("status"):
            was, now = (status_of({role: field}, vocabulary) for field in fields)
            had, has = status_of(before, vocabulary).support, status_of(after, vocabulary).support
            changed = {name: has.get(name) for name in {**was.support, **now.support} if had.get(name) != has.get(name)}
            edits.append(SetStatus(new.name, changed, edit) if replace(was, support=now.support) == now else edit)
        else:
            edits.append(_as_dtypes(edit, vocabulary) if role == "notes" else edit)
    return edits


def wording_of(edit: FieldEdit) -> SetField:
    """The text that an edit from `diff_entry` changed."""
    wording = edit if isinstance(edit, SetField) else edit.wording
    assert wording
    return wording


def first_difference(a: Block, b: Block, vocabulary: Vocabulary) -> tuple[str, str] | None:
    """How two copies of an entry read where they first say something else. Each may have its own name and link."""
    for edit in diff_entry(a, b, vocabulary):
        field = wording_of(edit)
        is_statement = field.role.startswith(("status", "notes", "dtypes", "device_name", "column"))
        if isinstance(edit, SetStatus):
            if edit.support:
                return field.before, field.after
        elif (
            is_statement
            and len({meaning(vocabulary.with_sorted_dtypes(text)) for text in (field.before, field.after)}) > 1
        ):
            return field.before, field.after
    return None


def write_edits(block: Block, edits: Sequence[FieldEdit], vocabulary: Vocabulary) -> str | None:
    """The entry with the edits made, in its own layout. None if the layout cannot say that."""
    entry = read_entry(block, 1, vocabulary)
    for edit in edits:
        if isinstance(edit, SetStatus):
            support = {name: answer for name, answer in {**entry.support, **edit.support}.items() if answer is not None}
            entry = replace(entry, support=support)
        elif isinstance(edit, SetDtypes):
            dtypes = dict.fromkeys(dtype for dtype in (*entry.dtypes, *edit.added) if dtype not in edit.removed)
            entry = replace(entry, dtypes=tuple(dtypes))
        elif edit.role == "notes":
            entry = with_notes(entry, "" if is_blank(edit.after) else edit.after.strip(), vocabulary)
        elif edit.role == "device_name":
            entry = replace(entry, device_name=plain(edit.after).strip("-"))
        else:
            return None
    return write_entry(entry, block, vocabulary)


def is_blank(value: str) -> bool:
    """A dash says that there is nothing to note."""
    return value.strip() in ("", "-")


def meaning(text: str) -> str:
    """What is left of a field without its formatting. A dash and nothing mean the same."""
    return "" if is_blank(text) else squeezed(plain(text.replace("\n- ", "\n").replace("](", "] (")))


def _as_dtypes(edit: SetField, vocabulary: Vocabulary) -> FieldEdit:
    was, now = vocabulary.dtypes(edit.before), vocabulary.dtypes(edit.after)
    added = tuple(dtype for dtype in now.claimed if dtype not in was.claimed)
    removed = tuple(dtype for dtype in was.claimed if dtype not in now.claimed)
    rest = {re.sub(f"(?i){vocabulary.dtype_list}", "", text) for text in (edit.before, edit.after)}
    only_dtypes = (added or removed) and len(rest) == 1 and replace(was, claimed=now.claimed) == now
    return SetDtypes(edit.api, added, removed, edit) if only_dtypes else edit
