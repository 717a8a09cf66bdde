"""An entry's notes as pieces of text, which the matrix page shows without ever parsing HTML."""

import re
from collections.abc import Iterator
from textwrap import dedent

from docsbot.pages.entries import note_items
from docsbot.pages.markup import LINK, decoded, plain, without_comments

NotePiece = str | tuple[str, str] | tuple[str, str, str]
"""Plain text; or an element's name and its text; or those and a link's address."""

_INLINE = (
    r"(?s:(?P<pre> *+```[^\n`]*+\n(?P<lines>.*?)\n *+```))"
    r"|`(?P<label>[^`<]+?) ?<(?P<address>https?://[^`>]++)>`__?"
    r"|(?::[\w:]+:)?(?P<ticks>`++)(?P<code>.+?)(?P=ticks)_{0,2}"
    r"|<(?P<tag>sup|sub|code)>(?P<inner>.{0,300}?)</(?P=tag)>"
    rf"|(?P<link>{LINK.pattern})"
)


def note_pieces(notes: str) -> list[list[NotePiece]]:
    """The pieces of each note."""
    return [[piece for piece in _pieces(item) if piece] for item in note_items(without_comments(notes))]


def _pieces(text: str) -> Iterator[NotePiece]:
    end = 0
    for found in re.finditer(_INLINE, text):
        yield _spaced(text[end : found.start()])
        end = found.end()
        if found["pre"]:
            yield "pre", dedent(found["lines"])
        elif found["code"]:
            yield "code", found["code"]
        elif found["tag"]:
            yield found["tag"], plain(found["inner"])
        else:
            link = LINK.match(found[0])
            label, address = (link[1], decoded(link[2])) if link else (found["label"], found["address"])
            # A relative address leads nowhere from the page, and any other scheme could run code.
            yield ("a", plain(label), address.split()[0]) if re.match("https?://", address) else plain(label)
    yield _spaced(text[end:])


def _spaced(text: str) -> str:
    """Without its markup, but with the spaces that part it from its neighbours."""
    return re.sub(r"\n\s*\n", "\n", plain(f"\0{text}\0")[1:-1])
