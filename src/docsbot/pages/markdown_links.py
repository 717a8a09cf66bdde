"""The references and anchors of a Markdown page, by way of a CommonMark parser."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from msgspec.structs import replace

from docsbot.pages.data import FRONT_MATTER
from docsbot.pages.hypertext import Hypertext, Positions, Reference, ReferenceKind
from docsbot.pages.markup import decoded

_DESTINATION = r"\s*+(?:<([^<>\n]*+)>|((?:\\.|[^\s()]|\([^\s()]*+\))++))"
_DEFINITION = rf"(?m)^[ \t>]*+(?:[-*+] ++)?\[((?:\\.|[^\[\]\\])++)\]:{_DESTINATION}"
_TAG = r"(?s)<!--.*?(?:-->|\Z)|<([A-Za-z][\w.-]*+)((?:[^<>\"']|\"[^\"]*+\"|'[^']*+')*+)>"
_ATTRIBUTE = r"""(?i)\s(href|src|id|name)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'{>]++))"""
# A line of a table, paragraph, list or `div` at the margin, with no sign that could link, name or close anything.
_PLAIN_START = r'(?:\||\*\*|(?:- )?(?:[^\W\d_]|`(?!`))|</div>|<div(?: style="[^"=\n]*+")?>)'
_PLAIN_TEXT = r"[^\n\[=:<-]++|:(?!//)|-++(?!>)|<(?!(?i:/pre|/s|/textarea|!--))"
_LINK_TO_A_HOST = r"|\[[^\n\[\]<>`]*+(?<!\\)\]\(https?://[^\s()<>\[\]]*+\)"
_LINKING_TAGS = ("a", "img", "source", "video", "audio", "Link")


def read_markdown(text: str, prepared: str | None = None, *, needs_urls: bool = True) -> Hypertext:
    """`prepared` is the text as a dialect makes it fit for CommonMark. Only the starts of its lines may have moved.

    Without `needs_urls`, links to other hosts may be left out.
    """
    source = blotted(FRONT_MATTER, text if prepared is None else prepared)
    # Such blocks are most of the parser's work, and have nothing to give.
    line = rf"{_PLAIN_START}(?:{_PLAIN_TEXT}{'' if needs_urls else _LINK_TO_A_HOST})*+\n"
    source = re.sub(rf"\n\n(?:(?:{line})++\n(?=\S))++", lambda block: "\n" * block[0].count("\n"), source)
    reader = _PageReader(text, source)
    page = reader.read()
    if not reader.overindented:
        return page
    lines = (
        line.lstrip() if number in reader.overindented else line for number, line in enumerate(source.split("\n"), 1)
    )
    return replace(page, references=_PageReader(text, "\n".join(lines)).read().references)


def blotted(pattern: str, text: str, filler: str = " ") -> str:
    """`text` with each match overwritten, every offset and line break kept."""
    return re.sub(pattern, lambda found: re.sub("[^\n]", filler, found[0]), text)


class _PageReader:
    def __init__(self, original: str, text: str) -> None:
        self._text, self._positions = text, Positions(text)
        pairs = zip(original.split("\n"), text.split("\n"), strict=True)
        self._shifts = [len(was) - len(line) for was, line in pairs]
        self._content = text.encode()
        self._cursor = 0, 0
        self._references: list[Reference] = []
        self._ids: list[str] = []
        self._used_labels: dict[str, tuple[ReferenceKind, str]] = {}
        self.overindented: set[int] = set()
        """Lines of indented code that has a fence in it. That is prose that lost its list item, and has links."""

    def read(self) -> Hypertext:
        options = pyromark.Options
        wanted = options.ENABLE_TABLES | options.ENABLE_FOOTNOTES | options.ENABLE_STRIKETHROUGH
        events: Any = pyromark.events_with_range(self._text, options=wanted)
        headings: list[tuple[int, str]] = []
        words: list[str] = []
        opened: list[tuple[ReferenceKind, dict[str, str]]] = []
        reached = 0
        for event, span in events:
            # Matching on two strings is several times faster than on nested mappings.
            step, value = next(iter(event.items())) if isinstance(event, dict) else (event, "")
            details: Any
            tag, details = next(iter(value.items())) if isinstance(value, dict) else (value, None)
            match step, tag:
                case "Text" | "Code", _:
                    words.append(tag)
                case "Start", "Heading":
                    words = []
                case "End", "Heading":
                    headings.append((int(details[1]), "".join(words)))
                case "Start", "Link" | "Image":
                    opened.append(("link" if tag == "Link" else "image", details))
                    reached = span["start"]
                    continue
                case "End", "Link" | "Image":
                    self._link(*opened.pop(), span, reached)
                case ("InlineHtml", _) | ("Start", "HtmlBlock"):
                    self._html(self._offset(span["start"]), self._offset(span["end"]))
                case "Start", "CodeBlock" if details == "Indented":
                    self._indented(self._offset(span["start"]), self._offset(span["end"]))
            reached = span["end"]
        self._references += self._definitions(self._used_labels)
        references = sorted(self._references, key=lambda reference: (reference.line, reference.column))
        return Hypertext(tuple(references), tuple(headings), tuple(self._ids))

    def _link(self, kind: ReferenceKind, link: dict[str, str], span: dict[str, int], after_caption: int) -> None:
        address = link["dest_url"]
        if link["link_type"] == "Autolink":
            self._add(kind, address, self._offset(span["start"]) + 1, address)
        elif link["id"]:
            self._used_labels[_label(link["id"])] = kind, address
        elif link["link_type"] == "Inline" and address:
            place = self._offset(after_caption), self._offset(span["end"])
            if found := re.compile(rf"\]\({_DESTINATION}").search(self._text, *place):
                group = found.lastindex or 0
                self._add(kind, address, found.start(group), found[group])

    def _definitions(self, used: dict[str, tuple[ReferenceKind, str]]) -> Iterator[Reference]:
        """A reference-style link is mended where its address is defined, and an unused definition breaks nothing."""
        for found in re.finditer(_DEFINITION, self._text) if used else ():
            if use := used.pop(_label(found[1]), None):
                group = found.lastindex or 0
                yield self._reference(*use, found.start(group), found[group])

    def _indented(self, start: int, end: int) -> None:
        if re.search(r"(?m)^ *+```", self._text[start:end]):
            self.overindented.update(range(self._positions.of(start)[0], self._positions.of(end - 1)[0] + 1))

    def _html(self, start: int, end: int) -> None:
        for tag in re.compile(_TAG).finditer(self._text, start, end):
            for attribute in re.compile(_ATTRIBUTE).finditer(self._text, *tag.span(2)) if tag[1] else ():
                name, group = attribute[1].lower(), attribute.lastindex or 0
                if name in ("id", "name"):
                    self._ids.append(decoded(attribute[group]))
                elif tag[1] in _LINKING_TAGS or tag[1].lower() in _LINKING_TAGS:
                    self._add("html", decoded(attribute[group]).strip(), attribute.start(group), attribute[group])

    def _add(self, kind: ReferenceKind, address: str, offset: int, written: str) -> None:
        self._references.append(self._reference(kind, address, offset, written))

    def _reference(self, kind: ReferenceKind, address: str, offset: int, written: str) -> Reference:
        line, column = self._positions.of(offset)
        return Reference(kind, address, line, column + self._shifts[line - 1], written)

    def _offset(self, byte: int) -> int:
        """pyromark counts bytes. Successive calls ask about nearby places, so only the way between is decoded."""
        last, offset = self._cursor
        way = len(self._content[min(last, byte) : max(last, byte)].decode())
        self._cursor = byte, offset + (way if byte > last else -way)
        return self._cursor[1]


def _label(text: str) -> str:
    return " ".join(text.casefold().split())
