"""Mapping pages, each of which says how to replace one API of a source framework with the target framework's."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from docsbot.pages.markdown_blocks import CodeBlock, Heading, MarkdownBlock, PipeTable, Span, parse_blocks
from docsbot.pages.markup import masked, plain
from docsbot.pages.signatures import Signature, parse_signature

_NAME = r"[A-Za-z_](?:[A-Za-z0-9_.]|\\_)*+"


class Title(Struct, frozen=True):
    """The page's first line, read as `## [ category ]api` however far it is from that."""

    line: int
    opening: str
    """The `#` marks and the bracket, as they are written."""
    category: Span | None
    closing: str
    """What stands between the category and the name."""
    name: Span | None


class Api(Struct, frozen=True):
    """A heading `### [name](url)` and the signature below it."""

    line: int
    written: Span
    url: Span | None
    signature: Signature | None

    @property
    def name(self) -> str:
        return unescaped(self.written.text)


class ArgumentRow(Struct, frozen=True):
    line: int
    source: tuple[str, ...]
    """The arguments that the cell names, without stars. Empty for `-` and for words such as 返回值."""
    target: tuple[str, ...]
    cells: tuple[Span, ...]

    @property
    def remark(self) -> str:
        return plain(self.cells[2].text) if len(self.cells) > 2 else ""


class ApiPair(Struct, frozen=True):
    """One source API beside its replacement. A page has several when the API is overloaded."""

    source: Api
    target: Api | None
    header: ArgumentRow | None
    rows: tuple[ArgumentRow, ...]


class ParsedMapping(Struct, frozen=True):
    title: Title
    comparisons: tuple[ApiPair, ...]
    rows: tuple[ArgumentRow, ...]
    """Those of every comparison, or of the first table when the page has no heading for an API."""
    examples: tuple[CodeBlock, ...]
    """The code blocks that are not signatures."""

    @property
    def category(self) -> str | None:
        return self.title.category.text if self.title.category else None

    @property
    def api(self) -> str | None:
        """The source API as the title names it."""
        return unescaped(self.title.name.text) if self.title.name else None


def parse_mapping(text: str, blocks: Sequence[MarkdownBlock] | None = None) -> ParsedMapping:
    """Any text parses; what a page lacks is None or empty. Pass `blocks` if they are already at hand."""
    lines = text.split("\n")
    title = _title(masked(text).split("\n"))
    groups: list[tuple[list[Api], list[PipeTable]]] = []
    examples, signature_block = [], None
    blocks = parse_blocks(text) if blocks is None else blocks
    for block, below in pairwise([*blocks, None]):
        if isinstance(block, Heading) and (api := _api(lines[block.line - 1], block.line, below)):
            signature_block = below
            if not groups or _starts_comparison(api, groups[-1][0][0]):
                groups.append(([], []))
            groups[-1][0].append(api)
        elif isinstance(block, PipeTable) and groups:
            groups[-1][1].append(block)
        elif isinstance(block, CodeBlock) and block is not signature_block:
            examples.append(block)
    comparisons = tuple(_comparison(*group) for group in groups)
    rows = [row for comparison in comparisons for row in comparison.rows]
    if not comparisons:
        rows = _first_table([block for block in blocks if isinstance(block, PipeTable)])[1:]
    return ParsedMapping(title, comparisons, tuple(rows), tuple(examples))


def unescaped(name: str) -> str:
    return name.replace("\\", "")


def _title(lines: Sequence[str]) -> Title:
    number = next((n for n, line in enumerate(lines, 1) if line.strip("\0 \t")), 1)
    line = lines[number - 1]
    bracket = re.match(r"[^[【]*+[\[【][^]】]*+[]】](?!\()", line)
    # A line with a link is the heading of an API, on a page that lacks its title.
    start = bracket.end() if bracket else len(line) if "](" in line else 0
    names = list(re.compile(_NAME).finditer(line, start))
    # Without brackets, the first word of `torch 参数更多` looks like a name too.
    plausible = (name for name in names if bracket or "." in name[0] or name.end() == len(line.rstrip()))
    found = next((name for name in names if "." in name[0]), None) or next(plausible, None)
    before = line[: bracket.end() if bracket else found.start() if found else None]
    inner = before.lstrip("# \t[【(（`*")
    category = inner.rstrip(" \t]】)）`*")
    opening = before[: len(before) - len(inner)]
    name = Span(found[0], found.start()) if found else None
    return Title(number, opening, Span(category, len(opening)) if category else None, inner[len(category) :], name)


def _api(line: str, number: int, below: MarkdownBlock | None) -> Api | None:
    link = r"\(\s*+((?:[^()]|\([^()]*+\))*+)"
    heading = re.match(rf" *+#++ ++\[[ `*]*+({_NAME})[^]]*+\](?: *+{link}|\s*+$)", line)
    if not heading and isinstance(below, CodeBlock):
        heading = re.match(rf" *+### ++`?(?=\w++\.)({_NAME})`?\s*+$", line)
    # The title, and the heading of an argument's example, can hold a bracketed word too.
    if not heading or not ("." in heading[1] or (heading.lastindex == 2 and heading[2].startswith("http"))):
        return None
    url = Span(heading[2].rstrip(), heading.start(2)) if heading.lastindex == 2 else None
    signature = parse_signature(below.code, below.line) if isinstance(below, CodeBlock) else None
    return Api(number, Span(heading[1], heading.start(1)), url, signature)


def _starts_comparison(api: Api, source: Api) -> bool:
    """The source's package begins a comparison. Of heading, signature and link one may be miscopied, so they vote."""
    same = [own == other for own, other in zip(_origins(api), _origins(source), strict=True) if own and other]
    return 2 * sum(same) > len(same) or (2 * sum(same) == len(same) and same[0])


def _origins(api: Api) -> tuple[str, str, str]:
    signature = api.signature.name if api.signature and "." in api.signature.name else ""
    host = re.match(r"https?://(?:www\.|docs\.)?([^/]++)", api.url.text) if api.url else None
    return api.name.partition(".")[0].lower(), signature.partition(".")[0].lower(), host[1] if host else ""


def _comparison(apis: Sequence[Api], tables: Sequence[PipeTable]) -> ApiPair:
    rows = _first_table(tables)
    return ApiPair(apis[0], apis[1] if len(apis) > 1 else None, rows[0] if rows else None, tuple(rows[1:]))


def _first_table(tables: Sequence[PipeTable]) -> list[ArgumentRow]:
    return [
        ArgumentRow(line, _arguments(cells[0]), _arguments(cells[1]) if len(cells) > 1 else (), tuple(cells))
        for table in tables[:1]
        for line, cells in table.rows.items()
    ]


def _arguments(cell: Span) -> tuple[str, ...]:
    text = plain(re.sub(r"<br ?/?>", " ", cell.text))
    return () if text in ("None", "N/A") else tuple(re.findall(r"[A-Za-z_]\w*", text, re.ASCII))
