"""Writing an entry in the layout and the style of a block that is on the page already."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from docsbot.pages.blocks import Block, cut, row_block, title_name
from docsbot.pages.entries import Entry, join_fields, note_items, read_entry, split_fields
from docsbot.pages.markup import LINK, plain
from docsbot.pages.rows import Field, Syntax, is_aligned
from docsbot.pages.statuses import padded, write_status
from docsbot.pages.vocabulary import LIST_COMMA, Vocabulary

_NAME_FORMS = {
    "html": ("<code>{name}</code>", '<a href="{link}">{name}</a>'),
    "rst": ("``{name}``", "`{name} <{link}>`__"),
}


def write_entry(entry: Entry, like: Block, vocabulary: Vocabulary, neighbours: Sequence[Block] = ()) -> str | None:
    """The text of the entry's block, or None if it would not be read as that entry again.

    If `like` is the entry's own block, only what differs is rewritten. Otherwise it lends its layout and style. A
    status that one of the `neighbours` has too is worded as it is there.
    """
    old, is_own = read_entry(like, 1, vocabulary), entry.name == like.name
    if (entry.content, entry.link) == (old.content, old.link):
        return like.text
    fields = split_fields(like, vocabulary)
    same = {"device_name": old.device_name == entry.device_name, "notes": old.note_items == entry.note_items}
    wanted = {role: getattr(entry, role) for role in same if not (is_own and same[role])}
    if like.syntax in ("grid", "list") and len(note_items(wanted.get("notes", ""))) > 1:
        return None  # These tables have no line break to part the notes with.
    if "dtypes" not in fields:
        entry = replace(entry, notes=_with_dtypes(entry.notes, entry.dtypes, vocabulary))
    if like.kind != "row":
        fields = _with_labels(fields, wanted, vocabulary)

    def value_of(role: str, value: str) -> str:
        if role.startswith("status"):
            return write_status(entry, role, like, vocabulary, neighbours)
        if role in ("api", "link", "title"):
            return _naming(entry, old, role, value, like.syntax, vocabulary)
        if role == "dtypes":
            return _dtypes_cell(entry, value, is_own, vocabulary)
        if role in wanted:
            value = _items(note_items(wanted[role]), value, like)
        elif not is_own and role != "end":
            return padded("", value)
        return _with_dtypes(value, entry.dtypes, vocabulary) if role == "notes" and "dtypes" not in fields else value

    values = {role: value_of(role, field.value) for role, field in fields.items()}
    # A section drops the label of a field that has nothing to say.
    kept = (role for role in fields if values[role] or like.kind == "row" or (is_own and role not in wanted))
    written = (Field(fields[role].prefix, values[role]) for role in kept)
    text = join_fields(like, written)
    return text if _reads_as(entry, text, like, vocabulary) else None


def with_notes(entry: Entry, notes: str, vocabulary: Vocabulary) -> Entry:
    """The entry with other notes, and with the dtypes that they list in place of those that its own list."""
    old, new = vocabulary.dtypes(entry.notes), vocabulary.dtypes(notes)
    kept = [dtype for dtype in entry.dtypes if dtype not in old.claimed and dtype not in new.claimed]
    return replace(entry, notes=notes, dtypes=(*kept, *new.claimed), denied_dtypes=new.denied)


def _reads_as(entry: Entry, text: str, like: Block, vocabulary: Vocabulary) -> bool:
    if like.kind == "row":
        is_broken = "\n" in text if like.syntax == "pipe" else like.syntax == "grid" and not is_aligned(text)
        blocks = [] if is_broken else [row_block(text, like.columns, like.syntax, like.given)]
    else:
        # A member takes its name from the class above it.
        blocks = cut(f"# {like.owner}\n{text}" if like.owner else text, vocabulary)[0][bool(like.owner) :]
    return [read_entry(block, 1, vocabulary).content if block.is_entry else None for block in blocks] == [entry.content]


def _dtypes_cell(entry: Entry, like: str, is_own: bool, vocabulary: Vocabulary) -> str:
    """The cell holds the dtypes that the notes do not."""
    in_cell, in_notes = vocabulary.dtypes("", like).claimed, vocabulary.dtypes(entry.notes).claimed
    dtypes = [dtype for dtype in entry.dtypes if dtype not in in_notes or (is_own and dtype in in_cell)]
    lists = vocabulary.dtype_lists(like, in_column=True)
    if not lists:
        return padded(", ".join(dtypes), like) if dtypes or not is_own else like
    return padded(_with_dtypes(like.strip() if is_own else lists[0]["list"], dtypes, vocabulary, in_column=True), like)


def _with_dtypes(text: str, dtypes: Sequence[str], vocabulary: Vocabulary, in_column: bool = False) -> str:
    """The text, with these dtypes in its one list of supported ones. Those that stay keep their order and spelling."""
    lists = [found for found in vocabulary.dtype_lists(text, in_column) if not found["negation"]]
    if len(lists) != 1:
        return text
    found = lists[0]
    spelt = {vocabulary.dtype_names.get(name.lower(), name): name for name in re.split(LIST_COMMA, found["list"])}
    rank = {dtype: index for index, dtype in enumerate(vocabulary.settings.dtypes)}
    names = [dtype for dtype in spelt if dtype in dtypes or dtype not in rank]
    for dtype in (dtype for dtype in dtypes if dtype not in spelt):
        earlier = [index + 1 for index, name in enumerate(names) if rank.get(name, 0) < rank.get(dtype, 0)]
        names.insert(max(earlier, default=0), dtype)
    if names == list(spelt):
        return text
    commas = re.findall(LIST_COMMA, found["list"]) or [", " if text.isascii() else "，"]
    *others, last = [spelt.get(name, name.upper() if found["list"].isupper() else name) for name in names] or [""]
    written: str = commas[0].join(others) + commas[-1] * bool(others) + last
    return text[: found.start("list")] + written + text[found.end("list") :]


def _with_labels(fields: Mapping[str, Field], wanted: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, Field]:
    """A section's fields, and an empty one, labelled as its status is, for each that it lacks."""
    ordered = list(fields.items())
    model = next((field.prefix for role, field in ordered if role.startswith("status")), "")
    for role in (role for role in wanted if role not in fields):
        if model and (labels := getattr(vocabulary.settings.labels, role)):
            label = min(labels, key=lambda label: label.isascii() != model.isascii())
            prefix = model.replace(model.strip("\n *:："), label)
            ordered.insert(1 + ("link" in fields) if role == "device_name" else -1, (role, Field(prefix, "")))
    return dict(ordered)


def _items(items: tuple[str, ...], like: str, block: Block) -> str:
    """A cell parts its items by line breaks. In a section, one item follows its label, and several are a list."""
    if block.kind == "row":
        text = "<br>".join(items).replace("|", "\\|" if block.syntax == "pipe" else "|")
        return padded(text or "-" * (block.syntax == "pipe" and bool(like.strip())), like)
    if len(items) > 1:
        bullet = re.match(r"\s*\n *[-*+] +", like)
        lead = bullet[0] if bullet else "\n\n- "
        return lead + lead[lead.rindex("\n") :].join(items)
    return " " * like.startswith(" ") + items[0] if items else ""


def _naming(entry: Entry, old: Entry, role: str, like: str, syntax: Syntax, vocabulary: Vocabulary) -> str:
    if entry.name == old.name:
        address = rf"""(?<=[(<"']){re.escape(old.link)}(?=[)>"'])"""
        return re.sub(address, lambda _: entry.link, like) if entry.link and old.link else like
    if syntax != "pipe":
        unlinked, linked = _NAME_FORMS["html" if syntax == "html" else "rst"]
        form = linked if entry.link and old.link else "{name}" if like == old.name else unlinked
        return form.format(name=entry.name, link=entry.link)
    if role == "title":
        title, *rest = like.split("\n")
        name = title_name(title, vocabulary)
        # The word "class" is the neighbour's own, and so is any prose below its title.
        marks = re.match(r" *#+ ", title)
        if marks and plain(title[marks.end() :]) != name:
            title = marks[0] + name
        own = entry.qualified_name if marks else entry.qualified_name.rpartition(".")[2]
        spelt = re.escape(name).replace("_", r"\\?_")
        title = re.sub(rf"(?<![<\w/]){spelt}(?![\w=])", lambda _: _escaped(own, title), title, count=1)
        return "\n\n".join([title, *(line for line in rest if line.lstrip().startswith("<div"))])
    name = f"`{entry.name}`" if like.lstrip(" [").startswith("`") else _escaped(entry.name, like)
    if role == "link":
        return " " * like.startswith(" ") + f"[{name}]({entry.link})" if entry.link else ""
    return padded(f"[{name}]({entry.link})" if entry.link and LINK.search(like) else name, like)


def _escaped(name: str, like: str) -> str:
    """Underscores at both ends of a word would make it emphasis."""
    return name.replace("_", "\\_") if "`" not in like and re.search(r"\b_.*_\b", name) else name
