"""The cases in one of the converter's test files, and whether passing would prove a conversion."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename

from msgspec import Struct

from docsbot.pages.python import dotted_name, parse_python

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
    is_table: bool = False
    """It runs once for each row of a table of APIs, so that pytest knows it under other names."""


def read_cases(path: str, source: str) -> Iterator[Case]:
    module = parse_python(source)
    if isinstance(module, SyntaxError):
        return
    assigned = _assignments(module.body)
    marks = assigned.get("pytestmark")
    file_runs = not basename(path).startswith("_") and not (marks and _switches_off([marks]))
    # Of two functions with one name, Python keeps the later.
    for name, function in {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}.items():
        loops = _generating_loops(module, name)
        if not (loops or name.lstrip("_").startswith("test")):
            continue
        scope = assigned | _assignments(list(ast.walk(function)))
        runs = [(call, _declared_api(runner, scope)) for call, runner in _run_calls(function)]
        if not runs:
            continue
        converting = [(call, api) for call, api in runs if _is(_argument(call, "unsupport"), False, default=False)]
        opening = function.body[: 1 if ast.get_docstring(function) is None else 2]
        functions = (node for node in ast.walk(function) if isinstance(node, ast.FunctionDef))
        marked = [mark for each in functions for mark in each.decorator_list]
        switched_off = (name.startswith("_") and not loops) or _switches_off([*marked, *opening])
        declared = frozenset(api for _, api in converting or runs if api)
        tables = [*marked, *(loop.iter for loop in (*loops, *ast.walk(function)) if isinstance(loop, ast.For))]
        is_table = not declared and any(_makes_runner_from_variable(node) for node in ast.walk(function))
        literals = (node.value for node in ast.walk(function) if isinstance(node, ast.Constant))
        yield Case(
            path,
            name,
            frozenset(api for table in tables for api in _rows(table, dict(scope))) if is_table else declared,
            frozenset(word for text in literals if isinstance(text, str) for word in re.findall(r"\w+", text)),
            live=file_runs and bool(converting) and not switched_off,
            compares_values=any(_compares_values(call) for call, _ in converting),
            is_table=is_table,
        )


def _assignments(nodes: Sequence[ast.AST]) -> dict[str, ast.expr]:
    statements = (node for node in nodes if isinstance(node, ast.Assign))
    return {name.id: each.value for each in statements for name in each.targets if isinstance(name, ast.Name)}


def _generating_loops(module: ast.Module, factory: str) -> list[ast.For]:
    """The loops that call this function, and put the tests that it makes into `globals()`."""
    loops = (statement for statement in module.body if isinstance(statement, ast.For))
    called = ((loop, {dotted_name(n.func) for n in ast.walk(loop) if isinstance(n, ast.Call)}) for loop in loops)
    return [loop for loop, names in called if {factory, "globals"} <= names]


def _run_calls(function: ast.FunctionDef) -> Iterator[tuple[ast.Call, ast.expr]]:
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name() | ast.Call() as runner, attr="run")):
                yield node, runner


def _declared_api(runner: ast.expr, scope: Mapping[str, ast.expr]) -> str | None:
    match scope.get(runner.id) if isinstance(runner, ast.Name) else runner:
        case ast.Call(args=[ast.Constant(value=str(api)), *_]):
            return api
    return None


def _makes_runner_from_variable(node: ast.AST) -> bool:
    """As `APIBase(name)` does. The subclasses of `APIBase` have `API` in their names too."""
    return isinstance(node, ast.Call) and "API" in dotted_name(node.func) and bool(node.args)


def _rows(table: ast.AST, scope: dict[str, ast.expr]) -> Iterator[str]:
    """The strings in a table, and in the variables that it names, but for rows that are marked to be skipped."""
    match table:
        case ast.Constant(value=str(text)):
            yield text
        case ast.Name(id=name) if name in scope:
            yield from _rows(scope.pop(name), scope)
        case ast.Call(keywords=keywords) if _switches_off([k.value for k in keywords if k.arg == "marks"]):
            return
        case _:
            for child in ast.iter_child_nodes(table):
                yield from _rows(child, scope)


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
