"""What an entry says, field by field."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Literal, get_args

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.blocks import LABEL, Block, title_name
from docsbot.pages.markup import LINK, cell_text, masked, plain, split_row
from docsbot.pages.vocabulary import SupportStatus, Vocabulary

Layout = Literal["table", "status line", "status table"]
"""A table row, or a section that gives its status in one line or in a table of hardware."""
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
"""Oldest first."""


class Field(Struct, frozen=True, gc=False):
    """`prefix` is the pipe or the label. In order, an entry's fields are its text again."""

    prefix: str
    value: str


class Entry(Struct, frozen=True, kw_only=True, gc=False):
    name: str
    qualified_name: str
    """As the headings give it: a member's label after its class."""
    line: int
    end_line: int
    layout: Layout
    support: Mapping[str, bool]
    """By hardware. Hardware that the entry is silent about is absent: unknown is not unsupported."""
    dtypes: tuple[str, ...]
    """The dtypes that the notes claim."""
    denied_dtypes: tuple[str, ...] = ()
    notes: str
    link: str
    device_name: str

    @property
    def is_supported(self) -> bool | None:
        """Whether on any hardware. None for an entry that does not say."""
        return any(self.support.values()) if self.support else None

    @property
    def note_items(self) -> tuple[str, ...]:
        return note_items(self.notes)

    @property
    def content(self) -> tuple[object, ...]:
        """What the entry says, whatever its layout. Not every layout has a place for the link."""
        return self.name, self.support, set(self.dtypes), self.note_items, self.device_name


def note_items(notes: str) -> tuple[str, ...]:
    """The notes one by one, whether line breaks or bullets part them."""
    items = re.split(r"(?i)<br ?/?>|(?:\A|\n)[-*+] +", notes.replace("\\|", "|"))
    return tuple(item.strip() for item in items if item.strip())


def read_entry(block: Block, line: int, vocabulary: Vocabulary) -> Entry:
    fields = split_fields(block, vocabulary)
    values = {role: field.value.strip() for role, field in fields.items()}
    link = LINK.search(values.get("link") or values.get("api", ""))
    notes = "" if values.get("notes") == "-" else values.get("notes", "")
    title = title_name(values["title"].partition("\n")[0], vocabulary) if "title" in values else block.name
    dtypes = vocabulary.dtypes(notes)
    return Entry(
        name=block.name,
        qualified_name=f"{block.owner}.{title}" if block.owner else title,
        line=line,
        end_line=line + block.text.count("\n"),
        layout=layout_of(block, vocabulary),
        support=status_of(fields, vocabulary).support,
        dtypes=dtypes.claimed,
        denied_dtypes=dtypes.denied,
        notes=notes,
        link=link[2] if link else "",
        device_name=plain(values["device_name"]).strip("-") if "device_name" in values else "",
    )


def layout_of(block: Block, vocabulary: Vocabulary) -> Layout:
    if block.kind == "row":
        return "table"
    status = split_fields(block, vocabulary).get("status")
    return "status table" if status and "|" in status.value else "status line"


def status_of(fields: Mapping[str, Field], vocabulary: Vocabulary) -> SupportStatus:
    statuses = [
        vocabulary.status(field.value.strip(), role.partition(" ")[2] or None)
        for role, field in fields.items()
        if role.startswith("status")
    ]
    if len(statuses) == 1:
        return statuses[0]
    return SupportStatus(
        {hardware: answer for status in statuses for hardware, answer in status.support.items()},
        tuple(word for status in statuses for word in status.unknown_words),
    )


@scoped_cache(8192)
def split_fields(block: Block, vocabulary: Vocabulary) -> Mapping[str, Field]:
    """The fields by role, in the order in which they are written."""
    return _cells(block) if block.kind == "row" else _labelled(block, vocabulary)


def _cells(block: Block) -> dict[str, Field]:
    cells, closing = split_row(block.text)
    fields: dict[str, Field] = {}
    for index, cell in enumerate(cells):
        role = block.columns[index] if index < len(block.columns) else "surplus"
        prefix = cell[: cell.find("|") + 1] if cell_text(cell) != cell.strip() else ""
        fields[f"column {index}" if role in fields else role] = Field(prefix, cell[len(prefix) :])
    return fields | {"end": Field("", closing)}


def _labelled(block: Block, vocabulary: Vocabulary) -> dict[str, Field]:
    text = block.text
    closing = block.kind == "member" and re.search(r"\n *</div>\s*\Z", text[-200:], re.IGNORECASE)
    end = _gap_start(text, len(text) - len(closing[0])) if closing else len(text)
    starts = {"title": (0, 0)}
    for label in LABEL.finditer(masked(text)):
        if (role := vocabulary.role(label[1])) and role not in starts:
            starts[role] = (_gap_start(text, label.start()), label.end())
    starts["end"] = (end, end)
    return {
        role: Field(text[begin:middle], text[middle:stop])
        for role, ((begin, middle), (stop, _)) in zip(starts, pairwise([*starts.values(), (len(text), 0)]), strict=True)
    }


def _gap_start(text: str, line_break: int) -> int:
    """Where the blank lines before this line break begin."""
    return text.index("\n", len(text[:line_break].rstrip()))
