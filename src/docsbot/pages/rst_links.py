"""The references and anchors of a reStructuredText page."""

import re
from collections.abc import Iterator

from docsbot.pages.hypertext import Hypertext, Positions, Reference, ReferenceKind
from docsbot.pages.rst import Paragraph, label_in, parse_rst
from docsbot.pages.rst_inline import scan

_DIRECTIVES: dict[str, ReferenceKind] = {
    "image": "image",
    "figure": "image",
    "include": "include",
    "literalinclude": "include",
}
_ROLES: dict[str, ReferenceKind] = {"doc": "document", "download": "include", "ref": "label"}
_WITHOUT_ANCHORS = (
    *("image", "figure", "literalinclude", "include", "toctree", "code", "code-block", "note", "warning", "tip"),
    *("hint", "important", "attention", "caution", "danger", "seealso", "table", "csv-table", "list-table"),
)


def read_rst(text: str) -> Hypertext:
    lines = text.split("\n")
    outline = parse_rst(lines)
    directives = [directive for directive in outline.directives if not directive.is_mistyped]
    references = [
        Reference(_DIRECTIVES[found.name], found.argument, found.line, found.column, found.argument)
        for found in directives
        if found.name in _DIRECTIVES and found.argument and not found.argument.startswith("<")
    ]
    references += (reference for paragraph in outline.paragraphs for reference in _inline(paragraph))
    for number, line in enumerate(lines, 1):
        if outline.kinds[number] != "text" and (target := re.match(r"\.\. _[^:]++: ++(\S*[^\s_])\s*+$", line)):
            references.append(Reference("html", target[1], number, target.start(1), target[1]))
    return Hypertext(
        tuple(references),
        tuple((1, re.sub(r":[\w:]++(?=`)|\s<[^<>]*+>(?=`)", "", title)) for title in outline.titles.values()),
        tuple(filter(None, map(label_in, lines))),
        frozenset(f"{found.name} {found.argument}" for found in directives if found.name not in _WITHOUT_ANCHORS),
    )


def _inline(paragraph: Paragraph) -> Iterator[Reference]:
    positions = Positions(paragraph.text)
    for markup in scan(paragraph.text):
        kind = "html" if markup.kind == "link" else _ROLES.get(markup.role)
        explicit = re.search(r"<([^<>\n]++)>\Z", markup.content)
        address = explicit[1] if explicit else markup.content
        # Without a target in brackets, or with one that ends in `_`, a link names a target and no address.
        if kind and "\n" not in address and (kind != "html" or (explicit and not address.endswith("_"))):
            line, column = positions.of(markup.content_start + (explicit.start(1) if explicit else 0))
            yield Reference(kind, address.strip(), paragraph.line + line - 1, column, address)
