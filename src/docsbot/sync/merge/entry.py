"""Carrying an edit to an entry, field by field."""

from collections.abc import Mapping, Sequence
from typing import get_args

from msgspec.structs import replace

from docsbot.pages.blocks import Block
from docsbot.pages.edits import (
    NO_FIELD,
    FieldEdit,
    SetField,
    SetStatus,
    diff_entry,
    is_blank,
    meaning,
    wording_of,
    write_edits,
)
from docsbot.pages.entries import Field, join_fields, layout_of, read_entry, split_fields, status_of
from docsbot.pages.markup import LINK, plain
from docsbot.pages.pairing import misspelt
from docsbot.pages.rows import is_aligned
from docsbot.pages.vocabulary import Vocabulary
from docsbot.sync.merge.items import merge_items
from docsbot.sync.merge.result import MergeResult, Weight
from docsbot.sync.merge.text import Sides, merge_text

_NAMING_ROLES = ("title", "link", "api")


def merge_entry(blocks: Sides[Block], vocabulary: Vocabulary, same_version: bool = False) -> MergeResult | None:
    old, new, _, target = blocks
    edits = [] if target.text == new.text else diff_entry(old, new, vocabulary)
    results = {wording_of(edit).role: result for edit in edits if (result := _merge_field(edit, blocks, vocabulary))}
    results = {role: result for role, result in results.items() if same_version or not _is_new_address(result)}
    if not results:
        return None
    worst = max(
        results.values(), key=lambda each: (each.state == "diverged", get_args(Weight).index(each.weight), each.certain)
    )
    if worst.state == "diverged":
        return worst
    if old.name != new.name and not worst.certain:
        worst = replace(worst, edit=SetField(new.name, "name", old.name, new.name))
    if target.text == old.text and len(results) == len(edits):
        return replace(worst, state="clean", text=new.text)
    text = _assemble(blocks, results, vocabulary) or _through_layout(target, list(results.values()), vocabulary)
    if worst.weight == "wording" and _contradicts(old, new, target, text, vocabulary):
        return replace(worst, state="conflict", text=None, certain=False)
    return replace(worst, state="clean" if text else "conflict", text=text)


def _contradicts(base: Block, new: Block, target: Block, merged: str | None, vocabulary: Vocabulary) -> bool:
    """Whether the target says the opposite of what the edit builds on, so that merging would make it say nonsense."""
    was, now, theirs = (read_entry(block, 1, vocabulary) for block in (base, new, target))
    if was.is_supported and now.is_supported and theirs.is_supported is False:
        return True
    result = read_entry(replace(target, text=merged), 1, vocabulary) if merged else theirs
    gained = set(now.dtypes).difference(was.dtypes)
    return not gained.isdisjoint(result.denied_dtypes) and gained.isdisjoint(now.denied_dtypes)


def _is_new_address(result: MergeResult) -> bool:
    """Whether all that the edit changes is where the entry's own link leads."""
    if not isinstance(edit := result.edit, SetField) or edit.role not in _NAMING_ROLES:
        return False
    old, new = LINK.search(edit.before), LINK.search(edit.after)
    return bool(old and new and old[2] != new[2] and plain(edit.before) == plain(edit.after))


def _merge_field(edit: FieldEdit, blocks: Sides[Block], vocabulary: Vocabulary) -> MergeResult | None:
    role = wording_of(edit).role
    fields = Sides(*(split_fields(block, vocabulary).get(role, NO_FIELD) for block in blocks))
    old, new, _, target = values = Sides(*(field.value for field in fields))
    respelt = MergeResult(edit, "clean", weight="cosmetic", text=new)
    if role in _NAMING_ROLES:
        return _merge_name(edit, values, blocks, vocabulary)
    if isinstance(edit, SetStatus):
        result = _merge_status(edit, values, blocks, vocabulary)
    elif role in ("end", "surplus"):
        result = respelt if old == target != new else None
    else:
        result = merge_text(edit, values, vocabulary)
    return result or (respelt if fields.source_before == fields.target_after and meaning(old) == meaning(new) else None)


def _merge_name(
    edit: FieldEdit, values: Sides[str], blocks: Sides[Block], vocabulary: Vocabulary
) -> MergeResult | None:
    _, new, target_old, target = values
    old_name, name, _, target_name = (block.name for block in blocks)
    if old_name != name and target_name != old_name:
        is_typo = target_name != name and target != target_old and misspelt(name, target_name)
        # Otherwise the target has its own name for this API.
        return MergeResult(edit, "diverged", readings=(name, target_name)) if is_typo else None
    result = merge_text(edit, values, vocabulary)
    if not result or (result.state == "diverged" and (plain(new) == plain(target) or name != target_name)):
        return None
    # Upstream moves APIs between releases too, so a new name need not hold for other versions.
    return replace(result, certain=False)


def _merge_status(
    edit: SetStatus, values: Sides[str], blocks: Sides[Block], vocabulary: Vocabulary
) -> MergeResult | None:
    """Statuses are compared by what they say of each hardware, so that copies in other layouts compare too."""
    old, _, target_old, target = (status_of(split_fields(block, vocabulary), vocabulary) for block in blocks)
    pending = {
        name: answer
        for name, answer in edit.support.items()
        if target.support.get(name) != answer and (name in target.support or name not in old.support)
    }
    if not pending:
        return None
    if target_old != target and (values.target_before != values.target_after or not values.target_after):
        return MergeResult(edit, "diverged", readings=(values.source_after, values.target_after))
    wanted = {name: answer for name, answer in {**target.support, **pending}.items() if answer is not None}
    role, fields = wording_of(edit).role, split_fields(blocks.target_after, vocabulary)
    candidates = [merge_items(values.source_before, values.source_after, values.target_after, vocabulary).text]
    if layout_of(blocks.source_after, vocabulary) == layout_of(blocks.target_after, vocabulary):
        candidates.append(values.source_after)
    fits = (text for text in candidates if status_of({**fields, role: Field("", text)}, vocabulary).support == wanted)
    return MergeResult(replace(edit, support=pending), "clean", text=next(fits, None))


def _assemble(blocks: Sides[Block], results: Mapping[str, MergeResult], vocabulary: Vocabulary) -> str | None:
    """The target's entry in the source's words, with any field that the source gained put after the same field."""
    old, new, _, own = (split_fields(block, vocabulary) for block in blocks)
    values = {role: result.text for role, result in results.items() if result.text is not None}
    is_row, syntaxes = {block.kind == "row" for block in blocks}, {block.syntax for block in blocks}
    if (
        len(values) < len(results)
        or len(is_row) > 1
        or len(syntaxes) > 1
        or blocks.source_before.columns != blocks.source_after.columns
    ):
        return None
    roles = list(own)
    for earlier, role in zip(["", *new], new, strict=False):
        if role in values and role not in roles:
            if is_row == {True}:
                return None
            roles.insert(roles.index(earlier) + 1 if earlier in roles else len(roles) - 1, role)
    pieces = []
    for role in roles:
        field = own.get(role) or new[role]
        if role not in values:
            pieces.append(field)
        elif role in new or not is_blank(values[role]):
            relabelled = role in new and field.prefix == old.get(role, NO_FIELD).prefix
            value = values[role]
            if is_row == {False} and "<br>" in value and "<br>" not in field.value + new.get(role, field).value:
                value = "\n\n- " + value.strip().replace("<br>", "\n- ")
            pieces.append(Field((new[role] if relabelled else field).prefix, value))
    text = join_fields(blocks.target_after, pieces)
    return text if syntaxes != {"grid"} or is_aligned(text) else None


def _through_layout(target: Block, results: Sequence[MergeResult], vocabulary: Vocabulary) -> str | None:
    """The target's entry with the edits written its own way, for where the source's words do not fit."""
    edits = [
        replace(each.edit, after=each.text or "") if isinstance(each.edit, SetField) else each.edit
        for each in results
        if isinstance(each.edit, FieldEdit) and not each.is_cosmetic
    ]
    text = write_edits(target, edits, vocabulary) if all(each.state == "clean" for each in results) else None
    return None if text == target.text else text
