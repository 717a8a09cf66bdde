"""The cases in one of the converter's test files, and whether passing would prove a conversion."""

import ast
import re
from collections.abc import Iterator, Sequence
from posixpath import basename

from msgspec import Struct

from docsbot.pages.python import parse_python

_RUN_PARAMETERS = ("pytorch_code", "compared_tensor_names", "expect_paddle_code", "check_value")


class Case(Struct, frozen=True):
    path: str
    name: str
    apis: frozenset[str]
    """As declared by the objects whose `run` it calls."""
    words: frozenset[str]
    """Those in its string literals, which hold the code to convert."""
    live: bool
    """It is collected, is not skipped outright, and does not expect the conversion to be refused."""
    compares_values: bool


def read_cases(path: str, source: str) -> Iterator[Case]:
    module = parse_python(source)
    if isinstance(module, SyntaxError):
        return
    assigned = {
        target.id: statement.value
        for statement in module.body
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        if isinstance(target, ast.Name)
    }
    marks = assigned.get("pytestmark")
    file_runs = not basename(path).startswith("_") and not (marks and _switches_off([marks]))
    # Of two functions with one name, Python keeps the later.
    for name, function in {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}.items():
        runs = [(call, _declared_api(assigned.get(runner))) for call, runner in _run_calls(function)]
        if not runs or not name.lstrip("_").startswith("test"):
            continue
        converting = [(call, api) for call, api in runs if _is(_argument(call, "unsupport"), False, default=False)]
        opening = function.body[: 1 if ast.get_docstring(function) is None else 2]
        switched_off = name.startswith("_") or _switches_off([*function.decorator_list, *opening])
        literals = (node.value for node in ast.walk(function) if isinstance(node, ast.Constant))
        yield Case(
            path,
            name,
            frozenset(api for _, api in converting or runs if api),
            frozenset(word for text in literals if isinstance(text, str) for word in re.findall(r"\w+", text)),
            live=file_runs and bool(converting) and not switched_off,
            compares_values=any(_compares_values(call) for call, _ in converting),
        )


def _run_calls(function: ast.FunctionDef) -> Iterator[tuple[ast.Call, str]]:
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=runner), attr="run")):
                yield node, runner


def _declared_api(value: ast.expr | None) -> str | None:
    match value:
        case ast.Call(args=[ast.Constant(value=str(api)), *_]):
            return api
    return None


def _argument(call: ast.Call, name: str) -> ast.expr | None:
    # What `**options` holds cannot be read, so it might be any keyword.
    by_name = {keyword.arg: keyword.value for keyword in call.keywords}
    return dict(zip(_RUN_PARAMETERS, call.args, strict=False)).get(name) or by_name.get(name) or by_name.get(None)


def _is(value: ast.expr | None, truth: bool, *, default: bool) -> bool:
    """Whether an argument surely has this truth value."""
    if value is None:
        return default == truth
    return isinstance(value, ast.Constant) and bool(value.value) == truth


def _compares_values(call: ast.Call) -> bool:
    return (
        not _is(_argument(call, "compared_tensor_names"), False, default=False)
        and _is(_argument(call, "expect_paddle_code"), False, default=False)
        and _is(_argument(call, "check_value"), True, default=True)
    )


def _switches_off(nodes: Sequence[ast.AST]) -> bool:
    """Whether these decorators or statements skip a test wherever it runs."""
    for node in nodes:
        match node:
            case ast.Return() | ast.Attribute(attr="skip" | "xfail"):
                return True
            case ast.Call(func=ast.Attribute(attr="skipif" | "skipIf")):
                if _is(next(iter(node.args), None) or _argument(node, "condition"), True, default=True):
                    return True
            case ast.Call(func=inner) | ast.Expr(value=inner) if _switches_off([inner]):
                return True
            case ast.List(elts=marks) if _switches_off(marks):
                return True
    return False
