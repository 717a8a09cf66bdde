"""Following a dotted name through imports, assignments and base classes to its definition."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import structs

from docsbot.evidence.source.definitions import (
    ClassValue,
    Definition,
    FunctionValue,
    MissingName,
    SourceValue,
    decorator_name,
    decorators,
    define,
)
from docsbot.evidence.source.modules import ModuleFinder, NotFetchedError
from docsbot.evidence.source.scopes import Binding, FunctionNode, Scope, SourceModule
from docsbot.model.tree import Tree
from docsbot.pages.python import dotted_name
from docsbot.pages.typos import is_one_edit_away

Values = list[SourceValue]
"""A name may be several things, depending on the platform or the build. The list is empty if it is surely nothing."""

MAX_STEPS = 5_000
"""This limits one look-up. Branches multiply the ways to a definition, and anyone can write a pull request."""
MAX_FETCHES = 12

_PLAIN_DECORATORS = ("overload", "staticmethod", "classmethod", "abstractmethod", "final", "override", "contextmanager")
_ATTRIBUTE_DECORATORS = {"property", "cached_property", "setter", "getter", "deleter"}
_EMPTY_BASES = ("object", "ABC", "Generic", "Protocol")


class Conventions:
    """How a package binds names in ways that only running it would show. A plain package has none."""

    package = ""
    generated_modules: Sequence[str] = ()
    """These modules exist only in a build, and define no API."""
    decorators_keep_parameters = False
    """This is true if no decorator in the package supplies or hides a parameter."""

    def bound(self, source: "PackageSource", module: str, name: str) -> Values | None:
        """Returns what the module has under this name, or None to go by its statements."""
        return None

    def added(self, source: "PackageSource", module: str, name: str) -> Values:
        """What other modules put into this one under a name that it does not bind itself."""
        return []

    def aliases(self, decorator: ast.expr) -> Mapping[str, str] | None:
        """The keywords that a decorator adds, each with the parameter that it stands for. None when unknown."""
        return {} if decorator_name(decorator) in _PLAIN_DECORATORS else None

    def relatives(self, source: "PackageSource", api: str) -> Iterable[str]:
        """The names under which an API that is missing might be found."""
        return ()


class PackageSource:
    """The packages below `roots` in a tree. A file is read when a look-up first leads to it."""

    def __init__(self, tree: Tree, roots: Sequence[str], conventions: Conventions | None = None) -> None:
        self.modules = ModuleFinder(tree, roots)
        self.conventions = conventions or Conventions()
        self._found: dict[str, Definition | MissingName | None] = {}
        self._classes: dict[ast.stmt, Scope] = {}
        self._steps = 0
        self._following: set[tuple[str, str, int | None]] = set()

    def find(self, api: str) -> Definition | MissingName | None:
        """Returns None when the source does not tell: the name is another package's, compiled, or made at run time."""
        if api not in self._found:
            self._steps = 0
            try:
                values = self._values(api)
                self._found[api] = self._define(values) if values else self._missing(api)
            except RecursionError:
                self._found[api] = None
        return self._found[api]

    def prefetch(self, apis: Iterable[str]) -> None:
        """Fetch what finding these takes, in one request for each step along the imports, however many they are."""
        apis, fetched = set(apis), set[str]()
        self.modules.fetched = fetched
        try:
            for _ in range(MAX_FETCHES):
                wanted = {path for api in apis if (path := self._next_file(api))}
                if not wanted:
                    break
                self.modules.tree.prefetch(sorted(wanted))
                fetched |= wanted
        finally:
            self.modules.fetched = None

    def member(self, owner: SourceValue, name: str) -> Values:
        if isinstance(owner, SourceModule):
            values = self._global(owner, name)
            # A submodule becomes an attribute of its package once anything imports it.
            if not values and owner.folder and (submodule := self.modules.get(f"{owner.name}.{name}")):
                return [submodule]
            values = values or self.conventions.added(self, owner.name, name)
            return values or ([None] if owner.may_bind(name) or _imports_submodule(owner, name) else [])
        if not isinstance(owner, ClassValue):
            return [None]
        classes = list(self._ancestry(owner))
        for each in classes:
            if each is None:
                return [None]
            if values := self._class_attribute(each, name):
                return values
        return [None] if any(each and _may_set(each, name) for each in classes) else []

    def _next_file(self, api: str) -> str | None:
        try:
            self.find(api)
        except NotFetchedError as error:
            return error.path
        return None

    def _values(self, api: str) -> Values:
        """As Sphinx does, import as much of the name as is a module. Failing that, go by attributes from the top."""
        parts = api.split(".")
        if not self.modules.exists(parts[0]):
            return [None]
        depth = next((n for n in range(1, len(parts) - 1) if not self.modules.exists(".".join(parts[: n + 1]))), None)
        depth = depth or max(len(parts) - 1, 1)
        values = self._path([self.modules.get(".".join(parts[:depth]))], parts[depth:])
        return values or self._path([self.modules.get(parts[0])], parts[1:])

    def _path(self, values: Values, names: Iterable[str]) -> Values:
        for name in names:
            values = [found for value in values for found in self.member(value, name)]
        return values

    def _missing(self, api: str) -> MissingName:
        parts = api.split(".")
        depth = next(n for n in range(1, len(parts)) if not self._values(".".join(parts[: n + 1])))
        owner, name = ".".join(parts[:depth]), parts[depth]
        known = [
            n
            for value in self._values(owner)
            if isinstance(value, SourceModule | ClassValue)
            for n in value.scope.names
        ]
        near = (n for n in known if n.lower() == name.lower() or is_one_edit_away(n, name))
        respelled = (".".join([owner, each, *parts[depth + 1 :]]) for each in near)
        similar = (each for each in (*self.conventions.relatives(self, api), *respelled) if self._values(each))
        return MissingName(f"{owner}.{name}", next(similar, None))

    def _define(self, values: Values) -> Definition | None:
        called = [each for value in values for each in (self._constructor(value) or [value])]
        functions = [each for each in called if isinstance(each, FunctionValue)]
        return define(functions, self.conventions.aliases) if len(functions) == len(called) else None

    def _constructor(self, value: SourceValue) -> Values:
        for each in self._ancestry(value) if isinstance(value, ClassValue) and not value.is_instance else ():
            values = each and (self._class_attribute(each, "__init__") or self._class_attribute(each, "__new__"))
            # A decorator such as `dataclass` writes a constructor.
            if each is None or values or each.node.decorator_list:
                return values or [None]
        return []

    def _ancestry(self, value: ClassValue) -> Iterator[ClassValue | None]:
        """Yields the class, then its bases in the order in which Python searches them, reading each when needed."""
        yield value
        bases: list[ClassValue | None] = []
        for expression in value.node.bases:
            base = expression.value if isinstance(expression, ast.Subscript) else expression
            if dotted_name(base).rpartition(".")[2] not in _EMPTY_BASES:
                first, *others = self._evaluate(value.module, base, value.position)
                bases += self._ancestry(first) if isinstance(first, ClassValue) and not others else [None]
        # A base that two share comes after both.
        yield from (base for index, base in enumerate(bases) if base is None or base not in bases[index + 1 :])

    def _class_attribute(self, owner: ClassValue, name: str) -> Values:
        if f"{owner.node.name}.{name}" in owner.module.scope.names:
            return [None]  # It is replaced after the class is made.
        values = self._lookup(owner.module, owner.scope, name)
        return [_as_method(value) if isinstance(value, FunctionValue) else value for value in values]

    def _global(self, module: SourceModule, name: str, before: int | None = None) -> Values:
        if (special := self.conventions.bound(self, module.name, name)) is not None:
            return special
        if (key := (module.name, name, before)) in self._following:
            return []  # As in `from . import sub`, the name is not bound yet while its own import runs.
        self._following.add(key)
        try:
            return self._lookup(module, module.scope, name, before)
        finally:
            self._following.remove(key)

    def _lookup(self, module: SourceModule, scope: Scope, name: str, before: int | None = None) -> Values:
        values: Values = []
        for binding in scope.bindings(name, before):
            self._steps += 1
            if self._steps > MAX_STEPS:
                raise RecursionError
            found = self._bound(module, scope, binding, name)
            values += (value for value in found if value not in values)
            if found and binding.is_certain:
                break
        return values

    def _bound(self, module: SourceModule, scope: Scope, binding: Binding, name: str) -> Values:
        match module.whole(binding.statement), binding.imported:
            case ast.Import(), ast.alias(name=imported, asname=asname):
                return [self.modules.get(imported if asname else name)]
            case ast.ImportFrom() as statement, ast.alias(name="*"):
                return self._starred(_origin(module, statement), name)
            case ast.ImportFrom() as statement, ast.alias(name=imported):
                return self.member(self.modules.get(_origin(module, statement)), imported) or [None]
            case ast.ClassDef() as node, _:
                inner = self._classes.get(node) or self._classes.setdefault(node, Scope(node.body))
                return [ClassValue(module, node, binding.position if scope is module.scope else None, inner)]
            case (ast.FunctionDef() | ast.AsyncFunctionDef()) as node, _:
                return self._function(module, scope, binding, node)
            case ((ast.Assign(targets=[ast.Name(), *_], value=value) | ast.AnnAssign(value=ast.expr() as value)), _):
                if scope is module.scope:
                    return self._evaluate(module, value, binding.position)
                return self._lookup(module, scope, dotted_name(value), binding.position) or [None]
        return [None]

    def _starred(self, origin: str, name: str) -> Values:
        if origin in self.conventions.generated_modules:
            return []
        if not (module := self.modules.get(origin)):
            return [None]
        is_exported = module.exports(name)
        if is_exported is False:
            return []
        values = self._global(module, name) or ([None] if module.may_bind(name) else [])
        return values if is_exported or not values else [None]

    def _function(self, module: SourceModule, scope: Scope, binding: Binding, node: FunctionNode) -> Values:
        if decorators(node) & _ATTRIBUTE_DECORATORS:
            return [None]
        earlier = (module.whole(b.statement) for b in scope.names[node.name] if b.position < binding.position)
        overloads = [each for each in earlier if isinstance(each, FunctionNode) and "overload" in decorators(each)]
        for replacement in scope.names.get(f"{node.name}.__signature__", ()):
            match replacement.statement:
                case ast.Assign(value=ast.Call(args=[model])):  # `inspect.signature(model)`
                    shown = self._evaluate(module, model, replacement.position)[0]
                    if isinstance(shown, FunctionValue):
                        return [FunctionValue(module.path, (*shown.nodes, *overloads), is_wrapped=True)]
            return [None]
        return [FunctionValue(module.path, (node, *overloads))]

    def _evaluate(self, module: SourceModule, expression: ast.expr, position: int | None) -> Values:
        """Only names and the making of an object are followed."""
        if isinstance(expression, ast.Call):
            made = self._evaluate(module, expression.func, position)
            is_class = (isinstance(value, ClassValue) and not value.is_instance and value for value in made)
            return [structs.replace(value, is_instance=True) if value else None for value in is_class]
        first, *rest = dotted_name(expression).split(".")
        return (self._path(self._global(module, first, position), rest) if first else []) or [None]


def _origin(module: SourceModule, statement: ast.ImportFrom) -> str:
    """The absolute name of the module that the statement imports from."""
    parts = [*module.name.split("."), *(["__init__"] if module.folder else [])]
    package = parts[: -statement.level] if statement.level else []
    return ".".join(filter(None, [*package, statement.module]))


def _imports_submodule(package: SourceModule, name: str) -> bool:
    """A submodule that is imported although the tree lacks it is written by the build, as `version.py` often is."""
    statements = {binding.statement for bindings in package.scope.names.values() for binding in bindings}
    origins = (_origin(package, each) for each in statements if isinstance(each, ast.ImportFrom))
    return any(f"{origin}.".startswith(f"{package.name}.{name}.") for origin in origins)


def _as_method(function: FunctionValue) -> FunctionValue:
    return structs.replace(function, is_bound="staticmethod" not in decorators(function.nodes[0]))


def _may_set(owner: ClassValue, name: str) -> bool:
    """Whether objects of the class could have an attribute that its body does not bind."""
    if "__getattr__" in owner.scope.names or owner.node.decorator_list or owner.node.keywords or hasattr(object, name):
        return True
    return any(
        (isinstance(node, ast.Attribute) and node.attr == name)
        or (isinstance(node, ast.Name) and node.id == "setattr")
        or (isinstance(node, ast.Constant) and node.value == name)
        for node in ast.walk(owner.node)
    )
