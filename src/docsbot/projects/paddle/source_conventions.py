"""The ways in which Paddle binds names that its import statements do not show."""

import ast
import re
from collections.abc import Iterable, Mapping

from msgspec import structs

from docsbot.evidence.source.definitions import FunctionValue, decorator_name
from docsbot.evidence.source.package import Conventions, PackageSource, Values
from docsbot.evidence.source.scopes import Scope, SourceModule
from docsbot.pages.python import parse_python

_TENSOR = "paddle.Tensor"
# These give the Tensor methods of their own, which take precedence over the functions of the same name.
_TENSOR_PATCHES = ("paddle.base.dygraph.tensor_patch_methods", "paddle.base.dygraph.math_op_patch")
# Importing Paddle puts the new IR's class in place of this one.
_REPLACED = (("paddle.static", "Program"),)
_TENSOR_PROTOTYPE = "tensor.prototype.pyi"


class PaddleConventions(Conventions):
    package = "paddle"
    generated_modules = ("paddle.cuda_env",)
    decorators_keep_parameters = True

    def bound(self, source: PackageSource, module: str, name: str) -> Values | None:
        if (module, name) == ("paddle", "Tensor"):
            return [SourceModule(_TENSOR, _TENSOR, None)]  # The class is written in C++.
        if module == _TENSOR:
            return _tensor_method(source, name)
        if module == "paddle._C_ops":
            return _compiled_function(source, name) or [None]
        if module == "paddle.base.libpaddle" or (module, name) in _REPLACED:
            return [None]  # The wheel's stubs for C++ are generated, and call the parameters `arg0` and `arg1`.
        if module == "paddle.tensor.ops" and name.endswith("_"):
            return _inplace_function(source, name)
        return None

    def added(self, source: PackageSource, module: str, name: str) -> Values:
        if module != "paddle":
            return []
        dtypes = source.modules.get("paddle.framework.dtype")
        return [None] if dtypes and f"paddle.{name} = " in (dtypes.text or "") else _compiled_function(source, name)

    def aliases(self, decorator: ast.expr) -> Mapping[str, str] | None:
        """Reads `@param_two_alias(["x", "input"], …)` and `@ParamAliasDecorator({"x": ["input"]})`."""
        if not re.search("(?i)alias|decorator", decorator_name(decorator)):
            return {}  # Such as `@dygraph_only`, which passes its arguments on as they are.
        aliases: dict[str, str] = {}
        for argument in decorator.args if isinstance(decorator, ast.Call) else ():
            groups = (
                zip(argument.keys, argument.values, strict=True) if isinstance(argument, ast.Dict) else [[argument]]
            )
            for group in groups:
                nodes = (node for part in group if part for node in ast.walk(part))
                names = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
                aliases |= dict.fromkeys(names[1:], names[0]) if names else {}
        return aliases if aliases and "alias" in decorator_name(decorator).lower() else None

    def relatives(self, source: PackageSource, api: str) -> Iterable[str]:
        """Many in-place operators are methods only."""
        name = api.removeprefix("paddle.")
        return [f"{_TENSOR}.{name}"] if any(_tensor_method(source, name)) else []


CONVENTIONS = PaddleConventions()


def _compiled_function(source: PackageSource, name: str) -> Values:
    """A compiled function's public signature is a string: `add_doc_and_signature(name, docstring, signature)`."""
    docs = source.modules.get("paddle._paddle_docs")
    for statement in reversed(docs.statements or ()) if docs else ():
        match statement:
            case ast.Expr(value=ast.Call(args=[ast.Constant(value=known), _, ast.Constant(value=str(signature))])):
                if docs and known == name:
                    match parse_python(f"{signature.strip()}: ..."):
                        case ast.Module(body=[ast.FunctionDef() as node]):
                            # The C++ behind it takes aliases that the string does not show.
                            return [FunctionValue(docs.path, (node,), is_wrapped=True)]
    return []


def _inplace_function(source: PackageSource, name: str) -> Values | None:
    """A loop puts these into `globals()`. Each is the inner function of `generate_inplace_fn`."""
    ops = source.modules.get("paddle.tensor.ops")
    if not ops or name in ops.scope.names or name not in ops.scope.strings("__inplace_unary_func__"):
        return None
    match source.member(ops, "generate_inplace_fn"):
        case [FunctionValue(path=path, nodes=[factory])]:
            inner = (binding.statement for binding in Scope(factory.body).bindings("func"))
            return [FunctionValue(path, (node,)) for node in inner if isinstance(node, ast.FunctionDef)] or [None]
    return [None]


def _tensor_method(source: PackageSource, name: str) -> Values:
    """The functions that `tensor_method_func` lists become methods, unless the Tensor has one of that name already."""
    functions = source.modules.get("paddle.tensor")
    if not functions or name not in functions.scope.strings("tensor_method_func"):
        return [None]
    patches = (module.text or "" for patch in _TENSOR_PATCHES if (module := source.modules.get(patch)))
    prototype = source.modules.text(f"{functions.folder}/{_TENSOR_PROTOTYPE}") or ""
    if f"def {name}(" in prototype or any(re.search(rf"""\(\s*['"]{name}['"],""", text) for text in patches):
        return [None]
    values = source.member(functions, name)
    methods: Values = [
        structs.replace(each, is_bound=True) if isinstance(each, FunctionValue) else None for each in values
    ]
    return methods or [None]
