"""Menus with an item on each line, nested by indentation: a Markdown list, a toctree and the `nav` of MkDocs."""

import re
from collections.abc import Callable, Iterator, Sequence

import yaml
from msgspec import Struct

from docsbot.pages.data import yaml_nodes
from docsbot.pages.dialects import myst_directives
from docsbot.pages.hypertext import Positions, Reference
from docsbot.pages.markdown_links import read_markdown
from docsbot.pages.markup import masked, plain
from docsbot.pages.rst import indent_of, parse_rst
from docsbot.site.menus.items import MenuItem, NewItem

_DEEPEST_INDENT = 100
_TOCTREE = (
    r"(?m)^( *+)\.\. ++toctree ?::.*+((?:\n(?:\1[ \t].*+|(?=\n)))*+)"
    r"|^ *+[`:]++\{toctree\}.*+((?:\n(?! *+(?:```|:::)).*+)*+)"
)


class OutlineSyntax(Struct, frozen=True):
    read: Callable[[str], MenuItem | None]

    def insert(self, text: str, item: NewItem, beside: MenuItem, *, is_after: bool) -> str | None:
        if not (_is_whole_lines(text, beside) and _is_whole_lines(item.source, item.original)):
            return None
        shift = indent_of(text[beside.start : beside.end]) - indent_of(item.source[item.original.start :])
        lines = "\n".join(" " * (indent_of(line) + shift) + line.lstrip() for line in _lines(item))
        # In a list with blank lines between its items, the new one gets one too.
        is_loose = text.endswith("\n\n", 0, beside.start) and re.match(r"\n\n *[-*+] ", text[beside.end :])
        gap = "\n\n" if is_loose else "\n"
        if is_after:
            return text[: beside.end] + gap + lines + text[beside.end :]
        return text[: beside.start] + lines + gap + text[beside.start :]

    def remove(self, text: str, item: MenuItem) -> str:
        if not _is_whole_lines(text, item):
            return text
        before, after = text[: item.start], text[item.end + 1 :]
        return before + (after.removeprefix("\n") if before.endswith("\n\n") else after)


def _is_whole_lines(text: str, item: MenuItem) -> bool:
    return text[item.start - 1 : item.start] in ("", "\n") and text[item.end : item.end + 1] in ("", "\n")


def _lines(item: NewItem) -> Iterator[str]:
    original = item.original
    own = item.source[original.start : original.children[0].start if original.children else original.end].rstrip()
    if (old := original.reference) and item.address:
        own = own[: old.column] + own[old.column :].replace(old.written, item.address, 1)
    yield from own.split("\n")
    for child in item.children:
        yield from _lines(child)


def _read_list(text: str) -> MenuItem:
    positions = Positions(text)
    links = {link.line: link for link in reversed(read_markdown(text).references) if link.kind == "link"}
    lines = list(re.finditer(r"(?m)^([ \t]*+)(?:[-*+]|\d++[.)]) ++(.*+)", masked(text)))

    def items(start: int, depth: int) -> tuple[list[MenuItem], int]:
        found = []
        while start < len(lines) and (indent := min(len(lines[start][1]), _DEEPEST_INDENT)) > depth:
            line = lines[start]
            children, start = items(start + 1, indent)
            link = links.get(positions.of(line.start())[0])
            end = children[-1].end if children else line.end()
            found.append(MenuItem(line.start(), end, plain(line[2]), link, tuple(children)))
        return found, start

    return MenuItem(0, len(text), children=tuple(items(0, -1)[0]))


def _read_toctrees(text: str) -> MenuItem:
    positions = Positions(text)
    directives = {found.line for found in parse_rst(masked(text).split("\n")).directives if found.name == "toctree"}
    directives |= {positions.of(found.start())[0] for found in myst_directives(text) if found[1] == "toctree"}
    groups = [
        # A toctree starts within its first line, so that it is never copied or removed as a whole.
        MenuItem(found.start() + 1, found.end(), children=tuple(_toctree_entries(found, positions)))
        for found in re.finditer(_TOCTREE, text)
        if positions.of(found.start())[0] in directives
    ]
    return MenuItem(0, len(text), children=tuple(groups))


def _toctree_entries(toctree: re.Match[str], positions: Positions) -> Iterator[MenuItem]:
    entry = re.compile(r"(?m)^[ \t]*+(?![:\n-]|\w++: )(?:[^<\n]*+<([^<>\n]++)>|(\S.*?))[ \t]*+$")
    for found in entry.finditer(toctree.string, *toctree.span(toctree.lastindex or 0)):
        address = found[found.lastindex or 0]
        is_page = address not in ("self", "genindex", "modindex", "search") and not re.search(r"[*?\[]", address)
        yield MenuItem(
            *found.span(), reference=positions.reference("entry", found, found.lastindex or 0) if is_page else None
        )


def _read_nav(text: str) -> MenuItem | None:
    document = yaml_nodes(text)
    keys = document.value if isinstance(document, yaml.MappingNode) else ()
    nav = next((value for key, value in keys if key.value == "nav"), None)
    return MenuItem(0, len(text), children=_nav_items(nav, text, set())) if nav else None


def _nav_items(nav: yaml.Node, text: str, seen: set[int]) -> tuple[MenuItem, ...]:
    # Through an alias, a list can hold itself.
    nodes: Sequence[yaml.Node] = nav.value if isinstance(nav, yaml.SequenceNode) and id(nav) not in seen else ()
    seen.add(id(nav))
    items = []
    for node in nodes:
        key, value = node.value[0] if isinstance(node, yaml.MappingNode) and node.value else (None, node)
        children, reference = _nav_items(value, text, seen), None
        start, end = node.start_mark.index, children[-1].end if children else value.end_mark.index
        if isinstance(value, yaml.ScalarNode) and (at := text.find(value.value, value.start_mark.index, end)) >= 0:
            column = value.start_mark.column + at - value.start_mark.index
            reference = Reference("entry", value.value, value.start_mark.line + 1, column, value.value)
        line_start = start - node.start_mark.column
        if text[line_start:start].strip() == "-" and (rest := re.compile(r"[ \t]*+(?:#.*+)?$", re.M).match(text, end)):
            start, end = line_start, rest.end()
        items.append(MenuItem(start, end, str(key.value) if key else "", reference, children))
    return tuple(items)


MARKDOWN_LIST = OutlineSyntax(_read_list)
TOCTREES = OutlineSyntax(_read_toctrees)
NAV = OutlineSyntax(_read_nav)
