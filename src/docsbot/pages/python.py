"""Parsing Python that somebody else wrote. It is read as data, and never run."""

import ast
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

_FILE_NAME = "<python read by docsbot>"
_PARSING = threading.Lock()
_NO_LITERAL = object()


class Call(Struct, frozen=True):
    name: str
    line: int
    keywords: dict[str, int]
    """The line of each."""


def parse_python(code: str) -> ast.Module | SyntaxError:
    """The tree, or what is wrong with the code. The parser's warnings, such as for `"\\d"`, are not docsbot's."""
    # `warnings.catch_warnings` would swap the filters of every thread. This filter matches nothing else, so it stays.
    with _PARSING:
        warnings.filterwarnings("ignore", module=_FILE_NAME)
        try:
            return ast.parse(code, _FILE_NAME)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError) as error:
            return SyntaxError(str(error) or "too deeply nested")


def dotted_name(node: ast.expr) -> str:
    """`a.b.c` for that expression, and an empty string for any other kind."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(names)]) if isinstance(node, ast.Name) else ""


def calls_in(module: ast.Module, first_line: int) -> Iterator[Call]:
    """The calls of dotted names, in code that starts on that line of its page."""
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and "." in (name := dotted_name(node.func)):
            keywords = {keyword.arg: first_line + keyword.lineno - 1 for keyword in node.keywords if keyword.arg}
            yield Call(name, first_line + node.lineno - 1, keywords)


def first_keywords(calls: Sequence[Call]) -> dict[tuple[str, str], int]:
    """Where each function is first given each keyword, so that one that the examples repeat is reported once."""
    return {(call.name, keyword): line for call in reversed(calls) for keyword, line in call.keywords.items()}


def defaults_differ(written: str, actual: str) -> bool:
    """Only where it is sure: `1e-5` is `0.00001` and `[0]` is `(0,)`, and what an expression gives is unknown."""
    page, code = _literal(written), _literal(actual)
    if code is _NO_LITERAL or ... in (page, code):
        return False
    if page is _NO_LITERAL:
        # A bare word lacks its quotes or is a slip, as in `out=out`. One in capitals may be a constant.
        return not written or (written.isidentifier() and (written == code or not written.isupper()))
    return page != code or isinstance(page, bool) != isinstance(code, bool)


def _literal(text: str) -> object:
    match parse_python(text.strip()):
        case ast.Module(body=[ast.Expr(value=value)]):
            with suppress(ValueError, TypeError, RecursionError):
                return _as_lists(ast.literal_eval(value))
    return _NO_LITERAL


def _as_lists(value: object) -> object:
    return [*map(_as_lists, value)] if isinstance(value, list | tuple) else value
