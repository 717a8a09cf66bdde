"""What an entry says, field by field."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.cache import scoped_cache
from docsbot.pages.blocks import LABEL, MOST_BLOCKS_CACHED, Block, title_name
from docsbot.pages.markup import LINK, masked, plain
from docsbot.pages.rows import Field as Field
from docsbot.pages.rows import as_markdown, redrawn, split_cells, unwrapped
from docsbot.pages.vocabulary import Limit, SupportStatus, Vocabulary

Layout = Literal["table", "status line", "status table"]
"""A table row, or a section that gives its status in one line or in a table of hardware."""
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
"""Oldest first."""


class Entry(Struct, frozen=True, kw_only=True, gc=False):
    name: str
    qualified_name: str
    """As the headings give it: a member's label after its class."""
    line: int
    end_line: int
    layout: Layout
    support: Mapping[str, bool]
    """By hardware. Hardware that the entry is silent about is absent: unknown is not unsupported."""
    limits: Mapping[str, Limit] = {}
    """The supported hardware on which support is only partial or experimental."""
    remarks: str = ""
    """What stands beside the status, such as a footnote."""
    dtypes: tuple[str, ...]
    """The dtypes that its notes, or a column of dtypes, claim."""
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
        return self.name, self.support, self.limits, self.remarks, set(self.dtypes), self.note_items, self.device_name


def note_items(notes: str) -> tuple[str, ...]:
    """The notes one by one, whether line breaks or bullets part them."""
    items = re.split(r"(?i)<br ?/?>|(?:\A|\n)[-*+] +", notes.replace("\\|", "|"))
    return tuple(item.strip() for item in items if item.strip())


def read_entry(block: Block, line: int, vocabulary: Vocabulary) -> Entry:
    entry = _entry_at_top(block, vocabulary)
    return replace(entry, line=line, end_line=line + entry.end_line)


@scoped_cache(MOST_BLOCKS_CACHED)
def _entry_at_top(block: Block, vocabulary: Vocabulary) -> Entry:
    values = field_values(block, vocabulary)
    link = LINK.search(values.get("link") or values.get("api", ""))
    notes = "" if values.get("notes") == "-" else values.get("notes", "")
    title = title_name(values["title"].partition("\n")[0], vocabulary) if "title" in values else block.name
    status, dtypes = read_status(values, vocabulary), vocabulary.dtypes(notes, values.get("dtypes", ""))
    return Entry(
        name=block.name,
        qualified_name=f"{block.owner}.{title}" if block.owner else title,
        line=0,
        end_line=block.text.count("\n"),
        layout=layout_of(block, vocabulary),
        support=status.support,
        limits=status.limits,
        remarks=status.remarks,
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


@scoped_cache(MOST_BLOCKS_CACHED)
def field_values(block: Block, vocabulary: Vocabulary) -> Mapping[str, str]:
    """What each field says, whatever the syntax of its table."""
    fields = split_fields(block, vocabulary)
    values = {role: as_markdown(field.value, block.syntax) for role, field in fields.items()}
    if block.syntax != "pipe" and "notes" in fields:
        values["notes"] = unwrapped(fields["notes"].value)
    return dict(block.given) | values if block.given else values


def status_of(fields: Mapping[str, Field], vocabulary: Vocabulary) -> SupportStatus:
    return read_status({role: field.value.strip() for role, field in fields.items()}, vocabulary)


def read_status(values: Mapping[str, str], vocabulary: Vocabulary) -> SupportStatus:
    statuses = {
        role[7:]: vocabulary.status(value, role[7:] or None) for role, value in values.items() if role[:6] == "status"
    }
    if len(statuses) == 1:
        return next(iter(statuses.values()))
    return SupportStatus(
        {hardware: answer for status in statuses.values() for hardware, answer in status.support.items()},
        tuple(word for status in statuses.values() for word in status.unknown_words),
        "; ".join(f"{column} {status.remarks}".strip() for column, status in statuses.items() if status.remarks),
        limits={hardware: limit for status in statuses.values() for hardware, limit in status.limits.items()},
    )


@scoped_cache(MOST_BLOCKS_CACHED)
def split_fields(block: Block, vocabulary: Vocabulary) -> Mapping[str, Field]:
    """The fields by role, in the order in which they are written."""
    return _cells(block) if block.kind == "row" else _labelled(block, vocabulary)


def join_fields(block: Block, fields: Iterable[Field]) -> str:
    """The block's text with these fields in place of its own."""
    if block.syntax == "grid":
        return redrawn(block.text, [field.value for field in fields])
    if block.syntax == "list":
        # The bullet of an empty cell has no space after it.
        fields = (Field(re.sub(r"(?<=\S)\Z", " " * bool(f.prefix and f.value), f.prefix), f.value) for f in fields)
    return "".join(field.prefix + field.value for field in fields)


def _cells(block: Block) -> dict[str, Field]:
    cells, closing = split_cells(block.text, block.syntax)
    fields: dict[str, Field] = {}
    for index, cell in enumerate(cells):
        role = block.columns[index] if index < len(block.columns) else "surplus"
        fields[f"column {index}" if role in fields else role] = cell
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
