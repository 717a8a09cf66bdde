"""The headings, code blocks and tables of a Markdown page, with their lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import pyromark
from msgspec import Struct


class Heading(Struct, frozen=True):
    line: int


class CodeBlock(Struct, frozen=True):
    line: int
    """Of the first line of code, below the fence."""
    language: str
    code: str


class Span(Struct, frozen=True):
    text: str
    """Without the padding around it."""
    column: int


class PipeTable(Struct, frozen=True):
    rows: dict[int, list[Span]]
    """By line, the header first."""


MarkdownBlock = Heading | CodeBlock | PipeTable


def literal_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where code, formulas, front matter and the names of link definitions stand. None of them is prose."""
    content, offset, position = text.encode(), 0, 0
    options = pyromark.Options
    wanted = options.ENABLE_TABLES | options.ENABLE_MATH | options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    events: Any = pyromark.events_with_range(text, options=wanted)
    for event, span in events:
        match event:
            case (
                {"Code": _}
                | {"InlineMath": _}
                | {"DisplayMath": _}
                | {
                    "Start": {"CodeBlock": _}
                    | {"MetadataBlock": _}
                    | {"Link": {"link_type": "Shortcut" | "Collapsed" | "Email"}}
                }
                | {"Start": {"Image": {"link_type": "Shortcut" | "Collapsed"}}}
            ) if span["start"] >= offset:
                start = position + len(content[offset : span["start"]].decode())
                offset, position = span["end"], start + len(content[span["start"] : span["end"]].decode())
                yield start, position


def hard_breaks(text: str) -> set[int]:
    """The lines that end in a forced line break."""
    starts = _line_starts(text.encode())
    events: Any = pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES)
    return {bisect_right(starts, span["start"]) for event, span in events if event == "HardBreak"}


def _line_starts(content: bytes) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer(b"\n", content))]


def parse_blocks(text: str) -> list[MarkdownBlock]:
    content = text.encode()
    starts = _line_starts(content)
    blocks: list[MarkdownBlock] = []
    code: list[str] = []
    rows: dict[int, list[Span]] = {}
    line, offset, column, language = 0, 0, 0, ""
    events: Any = pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES)
    for event, span in events:
        match event:
            case {"Text": piece}:
                code.append(piece)
            case {"Start": "TableCell"}:
                # pyromark counts bytes, and edits count characters.
                column += len(content[offset : span["start"]].decode())
                offset, raw = span["start"], content[span["start"] : span["end"]].decode()
                rows[line].append(Span(raw.strip(), column + len(raw) - len(raw.lstrip())))
            case {"Start": "TableHead" | "TableRow"}:
                line = bisect_right(starts, span["start"])
                rows[line], offset, column = [], starts[line - 1], 0
            case {"End": "Table"}:
                blocks.append(PipeTable(rows))
                rows = {}
            case {"Start": {"Heading": _}}:
                blocks.append(Heading(bisect_right(starts, span["start"])))
            case {"Start": {"CodeBlock": kind}}:
                fenced = kind != "Indented"
                line = bisect_right(starts, span["start"]) + fenced
                language, code = kind["Fenced"].strip().lower() if fenced else "", []
            case {"End": "CodeBlock"}:
                blocks.append(CodeBlock(line, language, "".join(code)))
    return blocks
