"""What a name in the source turns out to be."""

import ast
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, structs

from docsbot.evidence.source.scopes import FunctionNode, Scope, SourceModule
from docsbot.pages.python import dotted_name
from docsbot.pages.signatures import Parameter

Parameters = tuple[Parameter, ...]
ReadAliases = Callable[[ast.expr], Mapping[str, str] | None]


class Definition(Struct, frozen=True):
    """A function, a method or a class, as its callers see it."""

    path: str
    overloads: tuple[Parameters, ...]
    """Each way to call it, the implementation's first."""
    aliases: Mapping[str, str] = {}
    """Further keywords, each with the parameter that it stands for."""
    is_wrapped: bool = False
    """Whether something in front of it may accept arguments that the signatures do not show."""

    def has_room_for(self, name: str) -> bool:
        """Whether some signature has the parameter, or has stars that may stand for it."""
        return name in self.aliases or any(p.name == name or p.stars for each in self.overloads for p in each)

    def takes_keyword(self, name: str) -> bool | None:
        """None when that depends on what wraps it."""
        parameters = (parameter for overload in self.overloads for parameter in overload)
        if name in self.aliases or any(p.stars == 2 or (p.name == name and not p.stars) for p in parameters):
            return True
        return None if self.is_wrapped else False


class MissingName(Struct, frozen=True):
    """The source surely lacks the name."""

    name: str
    """The name up to the first part that is not there."""
    similar: str | None = None


class FunctionValue(Struct, frozen=True):
    path: str
    nodes: tuple[FunctionNode, ...]
    """The implementation, then its `@overload`s."""
    is_bound: bool = False
    """Whether its first parameter is the object or the class."""
    is_wrapped: bool = False


class ClassValue(Struct, frozen=True):
    module: SourceModule
    node: ast.ClassDef
    position: int | None
    scope: Scope
    is_instance: bool = False


SourceValue = SourceModule | FunctionValue | ClassValue | None
"""None stands for something that exists, or may, but cannot be read."""


def decorators(node: FunctionNode | ast.ClassDef) -> set[str]:
    return set(map(decorator_name, node.decorator_list))


def decorator_name(decorator: ast.expr) -> str:
    """The last part of its name, whether or not it is called."""
    return dotted_name(decorator.func if isinstance(decorator, ast.Call) else decorator).rpartition(".")[2]


def define(functions: Sequence[FunctionValue], read_aliases: ReadAliases) -> Definition | None:
    """Of several functions, each belongs to some platform or build, and a page may describe any."""
    overloads = [_overloads(function) for function in functions]
    if not (overloads and all(overloads)):
        return None
    found = [read_aliases(each) for function in functions for node in function.nodes for each in node.decorator_list]
    return Definition(
        functions[0].path,
        tuple(dict.fromkeys(parameters for each in overloads for parameters in each)),
        {alias: name for aliases in found for alias, name in (aliases or {}).items()},
        is_wrapped=None in found or any(function.is_wrapped for function in functions),
    )


def _overloads(function: FunctionValue) -> list[Parameters]:
    first, *others = (_parameters(node.args, is_bound=function.is_bound) for node in function.nodes)
    defaults = {p.name: p.default for p in first if p.default}
    # An overload writes `...` where it means the implementation's default.
    others = [
        tuple(structs.replace(p, default=defaults.get(p.name, "...")) if p.default == "..." else p for p in overload)
        for overload in others
    ]
    passes_on = [p.stars for p in first] == [1, 2] or (others and any(p.stars for p in first))
    return others if passes_on else [first, *others]


def _parameters(arguments: ast.arguments, *, is_bound: bool) -> Parameters:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + [*arguments.defaults]
    found = [
        Parameter(name.arg, ast.unparse(default) if default else None, is_positional_only=name in arguments.posonlyargs)
        for name, default in zip(positional, defaults, strict=True)
    ][is_bound:]
    if arguments.vararg:
        found.append(Parameter(arguments.vararg.arg, stars=1))
    for name, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        found.append(Parameter(name.arg, ast.unparse(default) if default else None, is_keyword_only=True))
    if arguments.kwarg:
        found.append(Parameter(arguments.kwarg.arg, stars=2))
    return tuple(found)
