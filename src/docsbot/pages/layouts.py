"""Writing an entry in the layout and the style of a block that is on the page already."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from docsbot.pages.blocks import Block, cut, row_block, title_name
from docsbot.pages.entries import Entry, Field, note_items, read_entry, split_fields
from docsbot.pages.markup import LINK, plain
from docsbot.pages.statuses import padded, write_status
from docsbot.pages.vocabulary import LIST_COMMA, Vocabulary


def write_entry(entry: Entry, like: Block, vocabulary: Vocabulary, neighbours: Sequence[Block] = ()) -> str | None:
    """The text of the entry's block, or None if it would not be read as that entry again.

    If `like` is the entry's own block, only what differs is rewritten. Otherwise it lends its layout and style. A
    status that one of the `neighbours` has too is worded as it is there.
    """
    entry = with_notes(entry, _with_dtypes(entry, vocabulary), vocabulary, entry.dtypes)
    old, is_own = read_entry(like, 1, vocabulary), entry.name == like.name
    if (entry.content, entry.link) == (old.content, old.link):
        return like.text
    fields = split_fields(like, vocabulary)
    wanted = {"device_name": entry.device_name, "notes": entry.notes}
    if is_own:
        same = {"device_name": old.device_name == entry.device_name, "notes": old.note_items == entry.note_items}
        wanted = {role: text for role, text in wanted.items() if not same[role]}
    if like.kind != "row":
        fields = _with_labels(fields, wanted, vocabulary)
    text = ""
    for role, field in fields.items():
        if role.startswith("status"):
            value = write_status(entry, role, like, vocabulary, neighbours)
        elif role in wanted:
            value = _items(note_items(wanted[role]), field.value, like.kind == "row")
        elif role in ("api", "link", "title"):
            value = _naming(entry, old, role, field.value, vocabulary)
        else:
            value = field.value if is_own or role == "end" else padded("", field.value)
        if value or like.kind == "row" or (is_own and role not in wanted):
            text += field.prefix + value
    return text if _reads_as(entry, text, like, vocabulary) else None


def with_notes(entry: Entry, notes: str, vocabulary: Vocabulary, dtypes: tuple[str, ...] | None = None) -> Entry:
    """The entry with other notes, and by default with the dtypes that they list."""
    listed = vocabulary.dtypes(notes)
    return replace(entry, notes=notes, dtypes=listed.claimed if dtypes is None else dtypes, denied_dtypes=listed.denied)


def _reads_as(entry: Entry, text: str, like: Block, vocabulary: Vocabulary) -> bool:
    if like.kind == "row":
        blocks = [] if "\n" in text else [row_block(text, like.columns)]
    else:
        # A member takes its name from the class above it.
        blocks = cut(f"# {like.owner}\n{text}" if like.owner else text, vocabulary)[0][bool(like.owner) :]
    return [read_entry(block, 1, vocabulary).content if block.is_entry else None for block in blocks] == [entry.content]


def _with_dtypes(entry: Entry, vocabulary: Vocabulary) -> str:
    """The notes, with their one list of supported dtypes brought in line with the entry's."""
    lists = [found for found in vocabulary.claim_pattern.finditer(entry.notes) if not found["negation"]]
    if len(lists) != 1 or set(entry.dtypes) == set(vocabulary.dtypes(entry.notes).claimed):
        return entry.notes
    spelt = {vocabulary.dtype_names.get(name.lower(), name): name for name in re.split(LIST_COMMA, lists[0]["list"])}
    rank = {dtype: index for index, dtype in enumerate(vocabulary.settings.dtypes)}
    names = [dtype for dtype in spelt if dtype in entry.dtypes or dtype not in rank]
    for dtype in (dtype for dtype in entry.dtypes if dtype not in spelt):
        earlier = [index + 1 for index, name in enumerate(names) if rank.get(name, 0) < rank.get(dtype, 0)]
        names.insert(max(earlier, default=0), dtype)
    commas = re.findall(LIST_COMMA, lists[0]["list"]) or [", " if lists[0][0].isascii() else "，"]
    *others, last = [spelt.get(name, name) for name in names] or [""]
    written: str = commas[0].join(others) + commas[-1] * bool(others) + last
    return entry.notes[: lists[0].start("list")] + written + entry.notes[lists[0].end("list") :]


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


def _items(items: tuple[str, ...], like: str, in_row: bool) -> str:
    """A cell parts its items by line breaks. In a section, one item follows its label, and several are a list."""
    if in_row:
        return padded("<br>".join(items).replace("|", "\\|") or "-" * bool(like.strip()), like)
    if len(items) > 1:
        bullet = re.match(r"\s*\n *[-*+] +", like)
        lead = bullet[0] if bullet else "\n\n- "
        return lead + lead[lead.rindex("\n") :].join(items)
    return " " * like.startswith(" ") + items[0] if items else ""


def _naming(entry: Entry, old: Entry, role: str, like: str, vocabulary: Vocabulary) -> str:
    if entry.name == old.name:
        return like.replace(f"]({old.link})", f"]({entry.link})") if entry.link else like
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
