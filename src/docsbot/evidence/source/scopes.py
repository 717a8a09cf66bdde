"""The names that the statements of one module or class bind."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from docsbot.pages.python import dotted_name, parse_python

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef

_STRING_OR_COMMENT = "|".join(
    [
        *(rf"{mark * 3}(?:[^{mark}\\]++|\\[\s\S]|{mark}(?!{mark * 2}))*+(?:{mark * 3})?" for mark in "\"'"),
        *(rf"{mark}(?:[^{mark}\\\n]++|\\[\s\S])*+{mark}?" for mark in "\"'"),
        r"#.*+",
    ]
)
# A definition lasts until a line starts a new statement. Strings are matched so that their lines are passed over.
_DEFINITION = re.compile(
    rf"{_STRING_OR_COMMENT}|\n(?P<keyword>(?:async +)?def|class) +(?P<name>\w++)"
    rf"""(?:[^"'#\n]++|{_STRING_OR_COMMENT}|\n(?![\w@"']))*+"""
)
_BINDS_AT_THE_TOP = r"(?<![\w.])(?:globals|vars|locals)\(\)|(?<![\w.])(?:exec|setattr)\("
_BINDS_FROM_A_FUNCTION = r"(?<![\w.])globals\(\)(?:\[.{0,200}\] *=(?!=)|\.update)|modules\[__name__\]"


class Binding(Struct, frozen=True):
    position: int
    statement: ast.stmt
    is_certain: bool
    """False in a branch, such as one for a single platform or build."""
    imported: ast.alias | None = None


class Scope:
    def __init__(self, statements: Iterable[ast.stmt]) -> None:
        self.names: dict[str, list[Binding]] = defaultdict(list)
        """In the order of the source. Star imports are under `*`, and `a.b = …` is under `a.b`."""
        for position, (statement, is_certain) in enumerate(_flattened(statements, is_certain=True)):
            for name, imported in _bound_by(statement):
                self.names[name].append(Binding(position, statement, is_certain, imported))

    def bindings(self, name: str, before: int | None = None) -> list[Binding]:
        """What may have bound the name, the latest first."""
        found = [*self.names.get(name, ()), *self.names.get("*", ())]
        return sorted((b for b in found if before is None or b.position < before), key=lambda b: -b.position)

    def strings(self, name: str) -> set[str]:
        """The string literals in whatever is assigned to the name."""
        nodes = (node for binding in self.names.get(name, ()) for node in ast.walk(binding.statement))
        return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


class SourceModule:
    """Parsing 8,000 lines takes longer than a whole check may, so a definition is parsed only when it is asked for."""

    def __init__(self, name: str, path: str, text: str | None, folder: str | None = None) -> None:
        self.name = name
        self.path = path
        self.folder = folder
        """Where a package has its submodules."""
        self.text = text
        """None when it is compiled or cannot be read."""
        self._unparsed: dict[ast.stmt, str] = {}
        self._parsed: dict[ast.stmt, ast.stmt | None] = {}
        self._outline = ""

    @cached_property
    def statements(self) -> list[ast.stmt] | None:
        """The top level, in which functions and classes are empty until `whole` fills them in."""
        if self.text is None:
            return None
        definitions = []

        def emptied(found: re.Match[str]) -> str:
            if not found["name"]:
                return found[0]
            definitions.append(found[0])
            return f"\n{found['keyword']} {found['name']}(): ..."

        self._outline = _DEFINITION.sub(emptied, f"\n{self.text}")
        outline = parse_python(self._outline)
        if isinstance(outline, ast.Module):
            empty = [node for node in outline.body if isinstance(node, FunctionNode | ast.ClassDef)]
            if len(empty) == len(definitions):
                self._unparsed = dict(zip(empty, definitions, strict=True))
                return outline.body
        # Between brackets a line may start at the margin, and is then no new statement.
        parsed = parse_python(self.text)
        return parsed.body if isinstance(parsed, ast.Module) else None

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.statements or ())

    def whole(self, statement: ast.stmt) -> ast.stmt | None:
        """The statement with its body, or None when that is not Python that this interpreter can read."""
        if statement in self._unparsed:
            parsed = parse_python(self._unparsed.pop(statement))
            node = parsed.body[0] if isinstance(parsed, ast.Module) else None
            if isinstance(node, FunctionNode | ast.ClassDef) and isinstance(statement, FunctionNode | ast.ClassDef):
                node.decorator_list = statement.decorator_list
            self._parsed[statement] = node
        return self._parsed.get(statement, statement)

    def may_bind(self, name: str) -> bool:
        """Whether the module could have the name although no statement of its top level binds it."""
        if self.statements is None or "__getattr__" in self.scope.names or "__path__" in self.scope.names:
            return True
        anywhere = rf"{_BINDS_FROM_A_FUNCTION}|\bglobal .{{0,200}}\b{re.escape(name)}\b"
        is_dynamic = re.search(_BINDS_AT_THE_TOP, self._outline) or re.search(anywhere, self.text or "")
        return bool(is_dynamic) or name.startswith("__") or name in self.scope.strings("__all__")

    def exports(self, name: str) -> bool | None:
        """Whether a star import would take the name if the module has it. None when `__all__` is computed."""
        assignments = self.scope.names.get("__all__")
        if not assignments:
            return not name.startswith("_")
        if name in self.scope.strings("__all__"):
            return True
        values = (getattr(binding.statement, "value", None) for binding in assignments)
        is_literal = all(
            isinstance(value, ast.List | ast.Tuple) and all(isinstance(item, ast.Constant) for item in value.elts)
            for value in values
        )
        return False if is_literal else None


def _flattened(statements: Iterable[ast.stmt], *, is_certain: bool) -> Iterator[tuple[ast.stmt, bool]]:
    for statement in statements:
        yield statement, is_certain
        if not isinstance(statement, FunctionNode | ast.ClassDef):
            for child in ast.iter_child_nodes(statement):
                inner = child.body if isinstance(child, ast.ExceptHandler | ast.match_case) else [child]
                yield from _flattened((node for node in inner if isinstance(node, ast.stmt)), is_certain=False)


def _bound_by(statement: ast.stmt) -> Iterator[tuple[str, ast.alias | None]]:
    targets: list[ast.expr] = []
    match statement:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            yield name, None
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            yield from ((alias.asname or alias.name.partition(".")[0], alias) for alias in aliases)
        case ast.Assign() | ast.Delete():
            targets += statement.targets
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target) | ast.For(target=target):
            targets.append(target)
        case ast.With(items=items):
            targets += (item.optional_vars for item in items if item.optional_vars)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id="__all__")))):
            yield "__all__", None
        case _ if isinstance(alias_name := getattr(statement, "name", None), ast.Name):  # `type X = …`, from 3.12 on.
            targets.append(alias_name)
    while targets:
        target = targets.pop()
        if isinstance(target, ast.Tuple | ast.List):
            targets += target.elts
        elif name := dotted_name(target.value if isinstance(target, ast.Starred) else target):
            yield name, None
