"""Carrying an edit to an entry, field by field."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from docsbot.pages.blocks import Block
from docsbot.pages.entries import Field, layout_of, read_entry, split_fields, status_of
from docsbot.pages.markup import LINK, plain
from docsbot.pages.pairing import misspelt
from docsbot.pages.vocabulary import LIST_COMMA, Vocabulary
from docsbot.sync.merge.items import is_blank, merge_items
from docsbot.sync.merge.steps import Weight
from docsbot.sync.merge.text import Lag, Sides, meaning, text_lag

_NO_FIELD = Field("", "")
_NAMING_ROLES = ("title", "link", "api")
_WEIGHTS: tuple[Weight, ...] = ("cosmetic", "markup", "wording")


def entry_lag(blocks: Sides[Block], vocabulary: Vocabulary) -> Lag | None:
    base, new, _, target = blocks
    if target.text == new.text:
        return None
    old, ours, their_old, theirs = (split_fields(block, vocabulary) for block in blocks)
    lags = {}
    for role in dict.fromkeys([*ours, *old]):
        fields = Sides(*(side.get(role, _NO_FIELD) for side in (old, ours, their_old, theirs)))
        if fields.base != fields.new and (lag := _field_lag(role, fields, blocks, vocabulary)):
            lags[role] = lag
    if not lags:
        return None
    worst = max(lags.values(), key=lambda lag: (lag.state == "differs", _WEIGHTS.index(lag.weight), lag.certain))
    if worst.state == "differs":
        return worst
    if target.text == base.text and len(lags) == sum(old.get(role) != ours.get(role) for role in {*old, *ours}):
        return Lag("missing", worst.weight, new.text, worst.certain)
    texts = {role: lag.text for role, lag in lags.items() if lag.text is not None}
    alike = base.columns == new.columns and (base.kind == "row") == (new.kind == "row") == (target.kind == "row")
    text = _assemble(old, ours, theirs, texts, target) if alike and len(texts) == len(lags) else None
    if worst.weight == "wording" and _contradicts(base, new, target, text, vocabulary):
        return Lag("missing", worst.weight, certain=False)
    return Lag("missing", worst.weight, text, worst.certain)


def _contradicts(base: Block, new: Block, target: Block, merged: str | None, vocabulary: Vocabulary) -> bool:
    """Whether the target says the opposite of what the edit builds on, so that merging would make it say nonsense."""
    was, now, theirs = (read_entry(block, 1, vocabulary) for block in (base, new, target))
    if was.is_supported and now.is_supported and theirs.is_supported is False:
        return True
    result = read_entry(replace(target, text=merged), 1, vocabulary) if merged else theirs
    gained = set(now.dtypes).difference(was.dtypes)
    return not gained.isdisjoint(result.denied_dtypes) and gained.isdisjoint(now.denied_dtypes)


def first_difference(ours: Block, theirs: Block, vocabulary: Vocabulary) -> tuple[str, str] | None:
    """How two copies of a new entry read in the first field where they disagree. Each may have its own link."""
    a, b = split_fields(ours, vocabulary), split_fields(theirs, vocabulary)
    if status_of(a, vocabulary) != status_of(b, vocabulary):
        return _status_text(a), _status_text(b)
    for role in [role for role in {**a, **b} if role in ("notes", "device_name") or role.startswith("column")]:
        values = a.get(role, _NO_FIELD).value, b.get(role, _NO_FIELD).value
        if _gist(values[0], vocabulary) != _gist(values[1], vocabulary):
            return values
    return None


def _gist(value: str, vocabulary: Vocabulary) -> str:
    """The meaning, with each dtype list in one order."""
    return meaning(
        re.sub(f"(?i){vocabulary.dtype_list}", lambda found: ",".join(sorted(re.split(LIST_COMMA, found[0]))), value)
    )


def _field_lag(role: str, fields: Sides[Field], blocks: Sides[Block], vocabulary: Vocabulary) -> Lag | None:
    base, new, _, target = values = Sides(*(field.value for field in fields))
    if role.startswith("status"):
        lag = _status_lag(role, values, blocks, vocabulary)
    elif role in _NAMING_ROLES:
        lag = _naming_lag(values, blocks, vocabulary)
    elif role in ("end", "surplus"):
        lag = Lag("missing", "cosmetic", new) if base == target != new else None
    else:
        lag = text_lag(values, vocabulary, is_field=True)
    if lag is None and fields.base == fields.target and meaning(base) == meaning(new) and role not in _NAMING_ROLES:
        return Lag("missing", "cosmetic", new)
    return lag


def _naming_lag(values: Sides[str], blocks: Sides[Block], vocabulary: Vocabulary) -> Lag | None:
    base, new, target_base, target = values
    old_name, name, _, their_name = (block.name for block in blocks)
    old_link, new_link = LINK.search(base), LINK.search(new)
    if old_name != name and their_name != old_name:
        is_typo = their_name != name and target != target_base and misspelt(name, their_name)
        # Otherwise the target has its own name for this API.
        return Lag("differs", "wording", readings=(name, their_name)) if is_typo else None
    if old_link and new_link and old_link[2] != new_link[2] and plain(base) == plain(new):
        return None  # Upstream moves its pages between releases, so each version keeps its own address.
    lag = text_lag(values, vocabulary, is_field=True)
    if not lag or (lag.state == "differs" and (plain(new) == plain(target) or name != their_name)):
        return None
    # Upstream moves APIs between releases too, so a new name need not hold for other versions.
    return replace(lag, certain=False)


def _status_lag(role: str, values: Sides[str], blocks: Sides[Block], vocabulary: Vocabulary) -> Lag | None:
    """Statuses are compared by what they say of each hardware, so that copies in other layouts compare too."""
    base, new, target_base, target = (status_of({role: Field("", value)}, vocabulary) for value in values)
    if (base.unknown_words, base.remarks) != (new.unknown_words, new.remarks):
        return text_lag(values, vocabulary, is_field=True)
    changed = [name for name in {**base.support, **new.support} if base.support.get(name) != new.support.get(name)]
    pending = [
        name
        for name in changed
        if target.support.get(name) != new.support.get(name) and (name in target.support or name not in base.support)
    ]
    if not pending:
        return None
    if target_base != target:
        return Lag("differs", "wording", readings=(values.new, values.target))
    wanted = {name: answer for name, answer in target.support.items() if name not in pending}
    wanted |= {name: answer for name, answer in new.support.items() if name in pending}
    candidates = [merge_items(values.base, values.new, values.target, vocabulary).text]
    if layout_of(blocks.new, vocabulary) == layout_of(blocks.target, vocabulary):
        candidates.append(values.new)
    fits = (text for text in candidates if status_of({role: Field("", text)}, vocabulary).support == wanted)
    return Lag("missing", "wording", next(fits, None))


def _status_text(fields: Mapping[str, Field]) -> str:
    return " ".join(field.value for role, field in fields.items() if role.startswith("status"))


def _assemble(
    old: Mapping[str, Field],
    ours: Mapping[str, Field],
    theirs: Mapping[str, Field],
    values: Mapping[str, str],
    target: Block,
) -> str | None:
    """The target's entry with these values, and with any field that the source gained put after the same field."""
    roles = list(theirs)
    for earlier, role in zip(["", *ours], ours, strict=False):
        if role in values and role not in roles:
            if target.kind == "row":
                return None
            roles.insert(roles.index(earlier) + 1 if earlier in roles else len(roles) - 1, role)
    pieces = []
    for role in roles:
        field = theirs.get(role) or ours[role]
        if role not in values:
            pieces.append(field.prefix + field.value)
        elif role in ours or not is_blank(values[role]):
            relabelled = role in ours and field.prefix == old.get(role, _NO_FIELD).prefix
            value = values[role]
            if target.kind != "row" and "<br>" in value and "<br>" not in field.value + ours.get(role, field).value:
                value = "\n\n- " + value.strip().replace("<br>", "\n- ")
            pieces.append((ours[role] if relabelled else field).prefix + value)
    return "".join(pieces)
