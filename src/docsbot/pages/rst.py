"""The block structure of a reStructuredText page, read line by line so that a broken page still has one."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Literal

from msgspec import Struct

from docsbot.pages.markup import width
from docsbot.pages.typos import is_one_edit_away

LineKind = Literal["blank", "text", "title", "underline", "directive", "label", "verbatim"]

_ADORNMENT = re.compile(r"""([-=:~^+*#'"`._])\1{2,}+$""")
_DIRECTIVE = re.compile(r"\.\. ++(?:\|[^|]++\| ++)?(?a:([A-Za-z][\w-]*+(?::[\w-]++)*+)) ?::(?:\s++|$)")
_PYTHON_OBJECTS = ("function", "class", "method", "attribute", "property", "decorator", "data")
_SLIPPED_PYTHON = re.compile(r"\.{0,3} *+(?i:py)[:：.]{1,2} ?(\w++)(?: ?[:：]{1,3}+ *+| ++(?=\w++\.))", re.ASCII)
_SLIPPED_DIRECTIVE = re.compile(
    r"\.{2,3} *+(code[-_ ]?block|code|math|image|figure|note|warning|csv-table|list-table|toctree) ?[:：]{1,3}+ *+"
)
_LABEL = re.compile(r"\.\. +_(?! )`?([^`:]++)`?:$|:name: ++(.+)")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)]|#\.)(?: |$)")
_TABLE_BORDER = re.compile(r"\+[-=][-=+]++$|=++(?: ++=++)++$")
_PROSE_ARGUMENTS = ("note", "warning", "tip", "hint", "important", "attention", "caution", "danger", "seealso")
# The content of any other directive is left alone. An extension's may well be code.
_PROSE_DIRECTIVES = (
    *_PROSE_ARGUMENTS,
    *("error", "admonition", "topic", "sidebar", "rubric", "epigraph", "highlights", "pull-quote", "compound"),
    *("container", "only", "image", "figure", "table", "csv-table", "list-table", "hlist", "todo", "tabs", "tab"),
    *("versionadded", "versionchanged", "deprecated", "describe", *_PYTHON_OBJECTS),
)
_MARKERS_BEFORE_BLOCK = re.compile(r" *+(?:(?:[-*+]|\d++[.)]|#\.|:[^:`]++:) ++)++(?=\.\. |>>> )")


class Directive(Struct, frozen=True):
    line: int
    name: str
    argument: str
    column: int
    """Where the argument starts."""
    is_mistyped: bool
    """Docutils would take it for a comment or for text."""


class Paragraph(Struct, frozen=True):
    """Lines across which inline markup can run."""

    line: int
    text: str
    is_csv_row: bool


class Outline(Struct, frozen=True):
    kinds: dict[int, LineKind]
    titles: dict[int, str]
    labels: dict[int, str]
    directives: list[Directive]
    paragraphs: list[Paragraph]


def parse_rst(lines: Sequence[str]) -> Outline:
    page = Outline({}, {}, {}, [], [])
    # A directive can start on the line of a list's bullet, and is then read as if indented that far.
    lines = [_without_markers(line) if ".. " in line or ">>> " in line else line for line in lines]
    number = 1
    while number <= len(lines):
        line = lines[number - 1]
        page.kinds[number], last = _read(page, lines, number) if line.strip() else ("blank", number)
        for inner in range(number + 1, last + 1):
            below_title = page.kinds[number] == "title"
            page.kinds[inner] = "underline" if below_title else "verbatim" if lines[inner - 1].strip() else "blank"
        number = last + 1
    page.paragraphs.extend(_paragraphs(page, lines))
    return page


def label_in(line: str) -> str | None:
    """What the line defines, as a target or as the `:name:` of a figure, table or code block."""
    found = _LABEL.match(line.strip())
    return (found[1] or found[2]) if found else None


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_bullet(line: str) -> bool:
    return bool(_BULLET.match(line.lstrip()))


def _without_markers(line: str) -> str:
    markers = _MARKERS_BEFORE_BLOCK.match(line)
    return " " * markers.end() + line[markers.end() :] if markers else line


def _read(page: Outline, lines: Sequence[str], number: int) -> tuple[LineKind, int]:
    """What the line is, and the last line that belongs to it."""
    line = lines[number - 1]
    text, indent = line.strip(), indent_of(line)
    if text == ".." or text.startswith(".. ") or (text[0] in ".pP" and _directive(line, number)):
        return _read_explicit(page, lines, number)
    if text[0] == "`" and re.fullmatch(r"``` ?[\w+]*", text) and page.kinds.get(number - 1) != "title":
        closing = (n for n in range(number + 1, len(lines) + 1) if lines[n - 1].lstrip().startswith("```"))
        return "verbatim", next(closing, number)
    if text.startswith(">>>") or _TABLE_BORDER.match(text):
        # An edit inside a drawn table would push its cells out of line.
        last = _last_border(lines, number) if text[0] == "=" else number
        return "verbatim", next((n for n in range(last, len(lines)) if not lines[n].strip()), len(lines))
    if _ADORNMENT.match(text):
        return "underline", number
    if _is_title(page, lines, number):
        page.titles[number] = text
        return "title", number + 1
    if text.endswith("::") and number < len(lines) and (text == "::" or not lines[number].strip()):
        return "text", _end_of_block(lines, number, indent + 2 * is_bullet(line))
    return "text", number


def _is_title(page: Outline, lines: Sequence[str], number: int) -> bool:
    line, below = lines[number - 1], lines[number].rstrip() if number < len(lines) else ""
    if not below or below.strip(below[0]):
        return False
    if indent_of(line) and not (page.kinds.get(number - 1) == "underline" and lines[number - 2].rstrip() == below):
        return False  # Only between an overline and an underline may a title be inset.
    return bool(_ADORNMENT.match(below) or (_ADORNMENT.match(below * 3) and len(below) >= width(line)))


def _last_border(lines: Sequence[str], number: int) -> int:
    """Where a simple table ends. Its rows may have blank lines between them."""
    for below in range(number + 1, len(lines) + 1):
        if _TABLE_BORDER.match(lines[below - 1].strip()):
            number = below
            if below == len(lines) or not lines[below].strip():
                break
    return number


def _directive(line: str, number: int) -> Directive | None:
    """The directive that the line is, or is meant to be."""
    indent = indent_of(line)
    sound = _DIRECTIVE.match(line, indent)
    found, name = sound, sound[1].lower() if sound else ""
    if (python := _SLIPPED_PYTHON.match(line, indent)) and (kind := _python_object(python[1].lower())):
        found, name = python, f"py:{kind}"
    elif not sound and (found := _SLIPPED_DIRECTIVE.match(line, indent)):
        name = re.sub("code.?block", "code-block", found[1])
    if sound and sound[1].lower() == name:
        return Directive(number, name, line[sound.end() :].rstrip(), sound.end(), is_mistyped=False)
    return Directive(number, name, line[found.end() :].rstrip(), found.end(), is_mistyped=True) if found else None


def _python_object(word: str) -> str | None:
    """`function` for `function`, and also for `funtion` and `fucntion`."""
    return next((kind for kind in _PYTHON_OBJECTS if word == kind or is_one_edit_away(word, kind)), None)


def _read_explicit(page: Outline, lines: Sequence[str], number: int) -> tuple[LineKind, int]:
    line = lines[number - 1]
    indent = indent_of(line)
    if label := label_in(line):
        page.labels[number] = label
        return "label", number
    if not (directive := _directive(line, number)):
        return "verbatim", _end_of_block(lines, number, indent)
    page.directives.append(directive)
    name = directive.name
    last = number
    while name not in _PROSE_ARGUMENTS and last < len(lines) and _is_header(lines[last], indent, name):
        last += 1
    is_prose = name in _PROSE_DIRECTIVES or name.startswith("py:")
    # With another delimiter or quote, any mark in a row may be part of the table.
    if not is_prose or any(
        re.match(r" *+:(?:delim|quote|escape):", option) for option in takewhile(str.strip, islice(lines, number, None))
    ):
        return "directive", _end_of_block(lines, number, indent)
    return "directive", last


def _is_header(line: str, indent: int, directive: str) -> bool:
    """Whether the line is one of a directive's options, or more of its signature."""
    goes_on = line.lstrip().startswith(":") or (directive.startswith("py:") and line.isascii())
    return bool(line.strip()) and indent_of(line) > indent and goes_on and not line.lstrip().startswith(":header:")


def _end_of_block(lines: Sequence[str], number: int, indent: int) -> int:
    outside = (n for n in range(number, len(lines)) if lines[n].strip() and indent_of(lines[n]) <= indent)
    return next(outside, len(lines))


def _paragraphs(page: Outline, lines: Sequence[str]) -> list[Paragraph]:
    notes = {d.line for d in page.directives if d.name in _PROSE_ARGUMENTS and d.argument}
    tables = (d.line for d in page.directives if d.name == "csv-table")
    rows = {n for top in tables for n in range(top, _end_of_block(lines, top, indent_of(lines[top - 1])) + 1)}
    groups: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines, 1):
        if page.kinds[number] not in ("text", "title") and number not in notes:
            continue
        goes_on = page.kinds[number] == "text" and (page.kinds.get(number - 1) == "text" or number - 1 in notes)
        if goes_on and not is_bullet(line) and number not in rows:
            groups[-1][1].append(line)
        else:
            groups.append((number, [line]))
    return [Paragraph(number, "\n".join(group), number in rows) for number, group in groups]
