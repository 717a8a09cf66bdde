"""Inline markup in reStructuredText, read as its author meant it rather than as docutils would."""

import re
from collections.abc import Iterator
from typing import Literal
from unicodedata import category

from msgspec import Struct

_ROLES = "ref|doc|math|code|attr|class|func|meth|mod|obj|data|term|sub|sup|file|download"
_PROPER_ROLE = re.compile(r":[A-Za-z][\w-]*+(?::[\w-]++)?:\Z", re.ASCII)
_SLIPPED_ROLE = re.compile(rf"(?:[:：] ?|(?<![\w.]))({_ROLES})[:：] ?\Z|[:：]({_ROLES}) ?\Z", re.ASCII)
_LONGEST_ROLE = 40
_LONGEST_NESTING = 500
_OPENING = re.compile(r"\\.|`++|(?<![\w*])\*\*(?=[^\s*])|(?<![\x00-\x7f])\*\*(?=[^\s*])", re.ASCII)
_TICKS = re.compile("`++")
_STRONG = re.compile(r"((?:\\.|[^*\\`\n]){1,200}+|``[^`*\n]{1,200}+``)(?<!\s)\*\*(?!\*)")


class Markup(Struct, frozen=True):
    """A role, literal, link or bold text, from its first mark to its last."""

    kind: Literal["role", "literal", "interpreted", "link", "target", "strong", "unpaired"]
    """After a missing backtick nothing can be read with confidence, so `unpaired` runs to the paragraph's end."""
    start: int
    end: int
    content: str
    content_start: int
    role: str = ""

    @property
    def marks(self) -> tuple[str, str]:
        """What should stand before and after the content."""
        mark = {"literal": "``", "strong": "**"}.get(self.kind, "`")
        return (f":{self.role}:" if self.role else "_" * (self.kind == "target")) + mark, mark

    @property
    def inner(self) -> tuple[int, int]:
        """Where the content starts and ends, without the spaces around it. An escaped space is content."""
        end = len(self.content.rstrip())
        end += self.kind != "literal" and self.content[end - 1 : end + 1] == "\\ "
        return self.content_start + len(self.content) - len(self.content.lstrip()), self.content_start + end


def scan(text: str) -> Iterator[Markup]:
    """The markup of one paragraph, in order."""
    position = floor = 0
    while opening := _OPENING.search(text, position):
        position = opening.end()
        if opening[0][0] == "`":
            if _is_shown_as_it_is(text, opening, floor):
                continue
            markup = _quoted(text, opening, floor)
            if not _pairs_up(markup, text):
                markup = Markup("unpaired", markup.start, len(text), text[position:], position)
        elif opening[0] == "**" and (strong := _STRONG.match(text, position)):
            markup = Markup("strong", opening.start(), strong.end(), strong[1], position)
        else:
            continue
        yield markup
        position = floor = markup.end


def may_precede(character: str) -> bool:
    """Whether docutils sees markup that starts right after this character, which is "" at the start."""
    return _is_boundary(character, "-:/'\"<([{", ("Ps", "Pi", "Pf", "Pd", "Po"))


def may_follow(character: str) -> bool:
    return _is_boundary(character, "-.,:;!?\\/'\")]}>", ("Pe", "Pi", "Pf", "Pd", "Po"))


def _is_boundary(character: str, ascii_marks: str, categories: tuple[str, ...]) -> bool:
    if not character.strip():
        return True
    return character in ascii_marks if character.isascii() else category(character) in categories


def _quoted(text: str, opening: re.Match[str], floor: int) -> Markup:
    window = max(floor, opening.start() - _LONGEST_ROLE)
    start, role = opening.start(), ""
    if proper := _PROPER_ROLE.search(text, window, start):
        start, role = proper.start(), proper[0][1:-1]
    elif (slipped := _SLIPPED_ROLE.search(text, window, start)) and _means_role(slipped[0], opening[0]):
        start, role = slipped.start(), slipped[1] or slipped[2]
    kind: Literal["role", "literal", "interpreted", "target"] = "role" if role else "interpreted"
    if not role and len(opening[0]) > 1:
        kind = "literal"
    elif not role and text.endswith("_", floor, start) and may_precede(text[: start - 1][-1:]):
        kind, start = "target", start - 1
    ticks = 2 if kind == "literal" else 1
    if (content := _content_with_ticks(text, opening.start() + ticks, ticks)) is not None:
        end = opening.start() + len(content) + 2 * ticks
        underscores = len(text[end : end + 2]) - len(text[end : end + 2].lstrip("_")) if kind == "interpreted" else 0
        return Markup("link" if underscores else kind, start, end + underscores, content, opening.start() + ticks, role)
    closing = _TICKS.search(text, opening.end())
    if not closing:
        return Markup(kind, start, len(text.rstrip()), text[opening.end() :].rstrip(), opening.end(), role)
    content, end = text[opening.end() : closing.start()], closing.end()
    if kind == "interpreted" and text.startswith("_", end):
        return Markup("link", start, end + 1 + text.startswith("__", end), content, opening.end())
    if kind == "interpreted" and len(closing[0]) == 2:
        kind = "literal"
    return Markup(kind, start, end, content, opening.end(), role)


def _content_with_ticks(text: str, start: int, ticks: int) -> str | None:
    """The content as docutils reads it, if that holds backticks which the author means to show."""
    ends = re.compile(r"(?<=\S)(?=``)" if ticks == 2 else r"(?<=[^\s\\])(?=`)").finditer(
        text, start + 1, start + _LONGEST_NESTING
    )
    end = next((at.end() for at in ends if may_follow(text[at.end() + ticks :][:3].lstrip("_")[:1])), start)
    content = text[start:end]
    runs = _TICKS.findall(content if ticks == 2 else content.replace("\\`", ""))
    if "`" not in content or content[0].isspace():
        return None
    if not runs or content == "`":
        return content
    if re.fullmatch(r"`*+[^`\s]++`*+|[^`]++`++|`++[^`]++", content):
        return None  # It has a backtick too many.
    # Docutils reads on into the next markup when a closing mark is mistyped, or touches a word.
    if ticks == 1:
        return content if content.isascii() and not re.search(r"\s:[\w:]++`|\s`[^`]", content) else None
    is_paired = set(runs) == {"`"} and (len(runs) % 2 == 0 or content.isascii())
    return content if is_paired or (len(runs) == 1 and re.search(r"\w``\w", content, re.ASCII)) else None


def _is_shown_as_it_is(text: str, ticks: re.Match[str], floor: int) -> bool:
    """Whether backticks are no markup: they are in brackets, stand alone, or go with an escaped one."""
    before, after = text[ticks.start() - 1 : ticks.start()], text[ticks.end() : ticks.end() + 1]
    if before + after in ("[]", "()", "{}", "<>", "''", '""'):
        return True
    if not (before + after).strip():
        return not re.search(r"`", text[ticks.end() :].replace(" ` ", ""))
    return not may_precede(before) and "\\`" in text[floor : ticks.start()]


def _pairs_up(markup: Markup, text: str) -> bool:
    """Whether the content is what the author meant to quote, rather than the prose between two pieces of markup."""
    content, ticks = markup.content, markup.marks[1]
    opening = text[markup.start : markup.content_start]
    closing = text[markup.content_start + len(content) : markup.end].rstrip("_")
    if closing == ticks and opening.count("`") == len(ticks) and content == text[slice(*markup.inner)]:
        return True
    if not closing:
        return bool(re.fullmatch(r"[\w.]+", content, re.ASCII))
    is_code = content.isascii() and bool(content.strip().strip(" ,."))
    return "\n" not in content and (is_code or content.rstrip().endswith(">"))


def _means_role(written: str, ticks: str) -> bool:
    """`:math: ` is a slip for a role, but `data: ` and `：data ` before a literal are a word and a colon."""
    opens, closes = written[0] in ":：", written.rstrip()[-1] in ":："
    if opens and closes:
        return True
    return len(ticks) == 1 and (written.endswith(":") or written[0] == ":" or (opens and not written.endswith(" ")))
