import pytest

from docsbot.projects.paddle.source_conventions import PaddleConventions
from tests.helpers.packages import found, source_of

PADDLE = {
    "paddle/__init__.py": """
        from paddle.cuda_env import *
        from .base.libpaddle import CPUPlace
        from .tensor.ops import abs_, clip, fuse, ones, shift, sin, undocumented
        Tensor = core.eager.Tensor
        """,
    "paddle/base/libpaddle.pyi": "class CPUPlace:\n    def __init__(self, arg0): ...",
    "paddle/framework/dtype.py": "def bind():\n    paddle.long = int64",
    "paddle/_C_ops.py": "for name in dir(ops):\n    globals()[name] = getattr(ops, name)",
    "paddle/_paddle_docs.py": '''
        add_doc_and_signature("sin", "The sine.", """
        def sin(x: Tensor, name: str | None = None, *, out=None) -> Tensor
        """)
        add_doc_and_signature("sigmoid", "The sigmoid.", "def sigmoid(x)")
        ''',
    "paddle/tensor/__init__.py": """
        from .ops import add_, clip, ones, shift, fuse
        tensor_method_func = ['add_', 'clip', 'shift', 'fuse']
        """,
    "paddle/tensor/tensor.prototype.pyi": "class Tensor:\n    def shift(self): ...",
    "paddle/base/dygraph/math_op_patch.py": "methods = [('fuse', _fuse_)]",
    "paddle/tensor/generator.py": "def generate_inplace_fn(kind):\n    def func(x, name=None): ...\n    return func",
    "paddle/tensor/ops.py": """
        from paddle._C_ops import sin, undocumented
        from .generator import generate_inplace_fn
        __inplace_unary_func__ = ['abs_']
        for name in __inplace_unary_func__:
            globals()[name] = generate_inplace_fn(name)
        @dygraph_only
        @param_two_alias(["x", "input"], ["y", "other"])
        def add_(x, y): ...
        @ParamAliasDecorator({"x": ["input", "tensor"]})
        def clip(x, low=0): ...
        @size_args_decorator
        def ones(shape): ...
        def shift(x, by): ...
        def fuse(x, y): ...
        """,
}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("abs_", "(x, name=None)"),
        ("sin", "(x, name=None, *, out=None)"),
        ("sigmoid", "(x)"),
        ("Tensor.clip", "(low=0)"),
        ("add_", "missing"),
        *((name, "unknown") for name in ("undocumented", "CPUPlace", "long", "Tensor", "Tensor.ones")),
        *((name, "unknown") for name in ("Tensor.shift", "Tensor.fuse", "Tensor.anything")),
    ],
)
def test_the_names_that_paddle_binds_at_run_time(name, expected):
    assert found(source_of(PADDLE, PaddleConventions()), f"paddle.{name}") == expected


def test_a_missing_function_may_be_a_method():
    assert source_of(PADDLE, PaddleConventions()).find("paddle.add_").similar == "paddle.Tensor.add_"


@pytest.mark.parametrize(
    ("name", "aliases", "is_wrapped"),
    [
        ("Tensor.add_", {"input": "x", "other": "y"}, False),
        ("clip", {"input": "x", "tensor": "x"}, False),
        ("ones", {}, True),
        ("sin", {}, True),
    ],
)
def test_aliases_are_read_from_decorators(name, aliases, is_wrapped):
    definition = source_of(PADDLE, PaddleConventions()).find(f"paddle.{name}")
    assert (definition.aliases, definition.is_wrapped) == (aliases, is_wrapped)
