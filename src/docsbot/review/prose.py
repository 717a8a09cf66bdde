"""The Chinese prose of a page, with code, formulas, addresses and markup hidden."""

import re
from collections.abc import Iterable

from docsbot.model.cache import scoped_cache
from docsbot.pages.markdown_blocks import CodeBlock, literal_spans
from docsbot.pages.markup import COMMENT, is_delimiter_row
from docsbot.pages.rst_inline import Markup
from docsbot.review.styled_page import Passage, RstPage, TextPage, is_plain_code

HAN = "\u4e00-\u9fff"
HIDDEN = "\0"

_ADDRESS_OR_FORMULA = r"(?:https?://|www\.|(?<!\.)\.{1,2}/|[A-Z]:\\)[^\s<>)，。；）]++|\$\$?[^$\n]{1,500}+\$"
_EXTENSION = (
    r"\.(?:[a-z]{1,2}[a-z0-9]|[ch]|html|ipynb|jpeg|jsonl?|toml|webp|xlsx|docx|pptx|yaml|pd[a-z]++)(?![A-Za-z0-9_.(])"
)
_PATH = r"[~.]?[/\\]\w|[A-Za-z0-9_.-]++[/\\][^\0-~]|[^/\\]*?[A-Za-z0-9][/\\][^/\\]++[/\\]"
_TEMPLATE = r"\{\{.{0,500}?\}\}|\{%.{0,500}?%\}|\{[#:.][^}\n]*+\}|\[\[[^]\n]++\]\]|\\."
_RST_NAME = r"(?<!\w)[^\W_]++_++(?![A-Za-z0-9_])|\|(?!\s)[^|\n]{1,100}+(?<!\s)\||\[[^][\s]{1,100}+\]_"
_HTML = COMMENT + r"|(?s:<(pre|code|script|style)\b.*?(?:</\1>|\Z))|<[A-Za-z/!](?:[^<>\n]|\n(?!\n))*+>|&#?\w++;"
_BRACKETS = r"\[[^][\n]*+\]"
_LINK_TARGET = (
    rf"\]\((?:[^()\n]|\([^()\n]*+\))*+\)|{_BRACKETS}(?=\[)(?:{_BRACKETS}(?!\())?|\]{_BRACKETS}|\[\^[^][\n]++\]"
    rf"|(?m:^{_BRACKETS}:.*|^\(.*\)=$)"
)
_QUOTED_CODE = r"`[^`\n]++`"


@scoped_cache(2)  # Several rules ask, each for both sides of the change.
def prose(page: TextPage) -> dict[int, str]:
    """By line, each as long as in the page, so that columns carry over."""
    if isinstance(page, RstPage):
        chinese = (passage for passage in page.passages if not passage.text.isascii())
        return {n: line for p in chinese for n, line in enumerate(_readable(p).split("\n"), p.line)}
    lines = {number: line for number, line in page.own_lines.items() if not line.isascii()}
    return _markdown_prose(page, lines) if lines else {}


def outside_markup(passage: Passage) -> str:
    return _hidden(passage.text, ((markup.start, markup.end) for markup in passage.markup))


def _readable(passage: Passage) -> str:
    text = _hidden(passage.text, (span for markup in passage.markup for span in _unreadable(markup)))
    if passage.is_csv_row:
        # Only a comma inside a quoted cell is punctuation.
        text = re.sub(r'"[^"]*+"|,', lambda found: HIDDEN if found[0] == "," else found[0], text)
    return _without_files(_hide(rf"{_ADDRESS_OR_FORMULA}|{_RST_NAME}|\\.", text))


def _unreadable(markup: Markup) -> list[tuple[int, int]]:
    """Bold text and the caption of a link are prose. A name that must match its target elsewhere is not."""
    caption = markup.content.rpartition("<")[0] if markup.kind == "link" or markup.role in ("ref", "doc") else ""
    shown = markup.content if markup.kind == "strong" else caption
    return [(markup.start, markup.content_start), (markup.content_start + len(shown), markup.end)]


def _markdown_prose(page: TextPage, lines: dict[int, str]) -> dict[int, str]:
    hidden = f"{_HTML}|{_LINK_TARGET}|{_QUOTED_CODE}|{_ADDRESS_OR_FORMULA}|{_TEMPLATE}"
    kept = {number: line for number, line in enumerate(page.lines, 1) if not _is_idle_row(page, number)}
    text = "\n".join(kept.values())
    readable = dict(zip(kept, _hide(hidden, _hidden(text, literal_spans(text))).split("\n"), strict=True))
    comments = {number for number, line in lines.items() if line.lstrip().startswith("# ")}
    for block in page.blocks if comments else ():
        if isinstance(block, CodeBlock) and is_plain_code(block.language, block.code):
            for number in comments.intersection(range(block.line, block.line + block.code.count("\n"))):
                # A comment is prose, but may quote code, whose punctuation must stay.
                readable[number] = _hide("[,;?:.]", _hide(hidden, lines[number]))
    return {number: _without_files(readable[number]) for number in lines}


def _without_files(text: str) -> str:
    """Chinese has no spaces, so a file's name cannot be told from the words before it, and those are hidden too."""
    spans = []
    for run in re.finditer(r"[\w@./\\~-]++", text):
        extension = max((found.end() for found in re.finditer(_EXTENSION, run[0])), default=0)
        if re.match(_PATH, run[0]) or extension:
            spans.append((run.start(), run.start() + extension if extension else run.end()))
    return _hidden(text, spans)


def _is_idle_row(page: TextPage, number: int) -> bool:
    """An untouched row in the body of a table. An index has thousands, and none bears on the lines around it."""
    line = page.line(number)
    is_body = line.startswith("|") and page.line(number - 1).startswith("|") and not is_delimiter_row(line)
    return is_body and number not in page.own_lines


def _hide(pattern: str, text: str) -> str:
    return _hidden(text, (found.span() for found in re.finditer(pattern, text)))


def _hidden(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\n".join([HIDDEN * len(line) for line in text[start:end].split("\n")])]
        position = end
    return "".join([*pieces, text[position:]])
