"""Parsing Python that somebody else wrote. It is read as data, and never run."""

import ast
import threading
import warnings

_FILE_NAME = "<python read by docsbot>"
_PARSING = threading.Lock()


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
