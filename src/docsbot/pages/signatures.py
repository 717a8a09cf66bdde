"""Signatures as docs write them, which is close to Python but seldom valid Python."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

# What may stand before the name: comments, imports, a prompt, and `out =`.
_PREAMBLE = r"(?:\s|#.*+|@|>>>|(?:import|from) .*+|\w++ *+=)*+"
_STRING = r"""'(?:\\'(?![ ]*[,)])|[^'\n])*+'|"(?:\\"(?![ ]*[,)])|[^"\n])*+\""""
# The commas in a string, a comment or the head of a lambda separate nothing.
_MARKS = rf"{_STRING}|#.*|= ?lambda [\w, *]{{1,200}}:|[][(){{}},，（）]"
_PAIRS = {")": "(", "）": "(", "]": "[", "}": "{"}

Flaw = Literal["brackets", "full-width", "stars", "repeated", "comma"]


class Parameter(Struct, frozen=True):
    name: str
    """Without its stars."""
    default: str | None = None
    stars: int = 0
    line: int = 1
    is_keyword_only: bool = False
    is_positional_only: bool = False
    is_bracketed: bool = False
    """Optional in Sphinx's notation, `f(a[, b])`, which need not give a default."""
    written: str = ""

    @property
    def text(self) -> str:
        return self.written or "*" * self.stars + self.name + ("" if self.default is None else f"={self.default}")


class Signature(Struct, frozen=True):
    name: str
    line: int
    column: int
    """Where the name starts."""
    parameters: tuple[Parameter, ...] | None
    """None when no brackets follow the name. Of a flawed signature, as many as can be made out."""
    keyword: str = ""
    """A `class ` or `def ` written before the name."""
    written: str = ""
    """All from the end of the name to the closing bracket."""
    flaw: Flaw | None = None
    is_abridged: bool = False
    """It has more parameters than can be read, as in `f(a, ...)`."""

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters or ()]

    @property
    def is_read_whole(self) -> bool:
        """Whether writing the parameters out again would give all that is written, but for punctuation."""
        written, read = self.written, "".join(write_parameters(self.parameters or ()))
        return re.sub(r"[\s(),（），]", "", written) == re.sub(r"[\s(),（），]", "", read)

    @property
    def end_line(self) -> int:
        return self.line + self.written.count("\n")

    @property
    def is_open(self) -> bool:
        """Whether it may stand for more parameters than it names."""
        return self.is_abridged or any(parameter.stars for parameter in self.parameters or ())

    @property
    def takes_any_keyword(self) -> bool:
        return self.is_abridged or any(parameter.stars == 2 for parameter in self.parameters or ())


class _ParameterText(Struct, frozen=True):
    """What stands between two commas."""

    text: str
    line: int
    is_bracketed: bool


def parse_signature(text: str, line: int = 1, column: int = 0) -> Signature | None:
    """The first signature in `text`, which starts at that line and column of its page."""
    head = re.match(rf"{_PREAMBLE}((?i:class|def) +)?([A-Za-z_][\w.]*+)[ \t]*+([(（]++)?", text, re.ASCII)
    if not head:
        return None
    above = text.count("\n", 0, head.start(2))
    column = head.start(2) - text.rfind("\n", 0, head.start(2)) - 1 + (0 if above else column)
    if not head[3]:
        return Signature(head[2], line + above, column, None, head[1] or "")
    rest = text[head.end() :]
    pieces, end, depth = _split(rest, line + above)
    surplus = re.match(r"(?:[ \t]*+[)）])*+", rest[end:])
    written = text[head.end(2) : head.end() + end + (surplus.end() if surplus else 0)].rstrip()
    parameters = _parameters(pieces)
    is_balanced = depth < 0 and len(head[3]) == 1 and not (surplus and surplus[0])
    flaw = _flaw(written, pieces, parameters) if is_balanced else "brackets"
    # If the last bracket closes an inner one, it may have been meant as the signature's.
    is_unclear = depth > 0 or (depth == 0 and written.endswith(")"))
    is_abridged = is_unclear or any(piece.text in ("...", "…") for piece in pieces)
    return Signature(head[2], line + above, column, parameters, head[1] or "", written, flaw, is_abridged)


def write_parameters(parameters: Sequence[Parameter]) -> list[str]:
    """Each parameter as it is written, with the `/` and `*` markers that they need."""
    pieces = []
    for before, parameter in pairwise([None, *parameters, None]):
        if before and before.is_positional_only and not (parameter and parameter.is_positional_only):
            pieces.append("/")
        if parameter and parameter.is_keyword_only and not (before and (before.is_keyword_only or before.stars)):
            pieces.append("*")
        pieces += [parameter.text] if parameter else []
    return pieces


def split_default(parameter: str) -> tuple[str, str | None]:
    """Separates the name and its annotation from the default. An annotation may hold `=` too, as in `Field(gt=0)`."""
    depth = 0
    for found in re.finditer(rf"{_STRING}|[][(){{}}=]", parameter):
        if found[0] == "=" and depth <= 0:
            return parameter[: found.start()].rstrip(), parameter[found.end() :].strip()
        depth += (found[0] in "([{") - (found[0] in _PAIRS)
    return parameter, None


def _split(text: str, line: int) -> tuple[list[_ParameterText], int, int]:
    """The pieces after an opening bracket, where they end, and how many brackets are open there, or else -1."""
    pieces: list[_ParameterText] = []
    opened: list[str] = []
    start = optional = 0

    def cut(end: int) -> None:
        nonlocal line
        bare = re.sub(rf"(?m)({_STRING})|(?<!\S)#.*|\\$", r"\1", text[start:end])
        if piece := bare.strip():
            pieces.append(_ParameterText(piece, line + bare.count("\n", 0, bare.index(piece)), optional > 0))
        line += bare.count("\n")

    for found in re.finditer(_MARKS, text):
        mark = found[0]
        if mark in ")）" and "(" not in opened:
            cut(found.start())
            return pieces, found.end(), len(opened) or -1
        # In Sphinx's `f(a[, b])` and `f([a, ]b)`, a square bracket opens no list.
        is_optional = mark == "[" and (text.startswith(",", found.end()) or not text[start : found.start()].strip())
        if not opened and (mark in ",，" or is_optional or (mark == "]" and optional)):
            cut(found.start())
            start, optional = found.end(), optional + (mark == "[") - (mark == "]")
        elif mark in "([{（":
            opened.append(mark.replace("（", "("))
        elif opened and opened[-1] == _PAIRS.get(mark):
            opened.pop()
    # With no closing bracket, the signature goes no further than the line of its last parameter.
    end = len(text) - len(text[start:].lstrip().partition("\n")[2])
    cut(end)
    return pieces, end, len(opened)


def _parameters(pieces: Sequence[_ParameterText]) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    slash = max((index for index, piece in enumerate(pieces) if piece.text == "/"), default=-1)
    is_after_star = False
    for index, piece in enumerate(pieces):
        text = piece.text.replace("\\", "")
        if named := re.match(r"(\*{0,2})([A-Za-z_]\w*)", text, re.ASCII):
            # A string keeps its backslashes. Elsewhere they only hide a star or an underscore from Sphinx.
            default = split_default(re.sub(r"\\(?=[*_])", "", piece.text))[1]
            kinds = (is_after_star and not named[1], index < slash, piece.is_bracketed)
            found.append(Parameter(named[2], default, len(named[1]), piece.line, *kinds, piece.text))
        is_after_star |= text.startswith("*")
    return tuple(found)


def _flaw(written: str, pieces: Sequence[_ParameterText], parameters: Sequence[Parameter]) -> Flaw | None:
    if any(mark in "，（）" for mark in re.findall(_MARKS, written)):
        return "full-width"
    if sum(bool(re.match(r"\*(?!\*)", piece.text.replace("\\", ""))) for piece in pieces) > 1:
        return "stars"
    if len({parameter.name for parameter in parameters}) < len(parameters):
        return "repeated"
    # `x y`, and `a=1 b=2`.
    runs_on = r"""\w++\s++\w|\w++ *+= *+(?:[-\w.]++|'[^']*+'|"[^"]*+")\s++\w++ *+=(?!=)"""
    return "comma" if any(re.match(runs_on, p.written) and "lambda" not in p.written for p in parameters) else None
