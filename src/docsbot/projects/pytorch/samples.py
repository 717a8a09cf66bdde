"""Calls to make, taken from the databases that PyTorch's own tests use. No other code is ever called."""

import contextlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any

import torch
from msgspec import Struct

SAMPLES_PER_VARIANT = 20
_MOST_MADE = 400

# Among equal values, each device is free to pick another index.
_TIES = {"argsort", "kthvalue", "max", "median", "min", "mode", "nanmedian", "sort", "topk"}


class Sample(Struct, frozen=True):
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    comparable: bool = True
    """False where two right answers may differ in their values."""
    normalise: Callable[[Any], Any] = lambda output: output
    """Removes freedom that the answer has, such as the sign of an eigenvector."""


class Source(Struct, frozen=True):
    """One database entry, as it applies to one name."""

    cpu_dtypes: frozenset[Any]
    samples: Callable[[Any], Iterator[Sample]]


def sources_of(name: str) -> Sequence[Source]:
    return _index().get(name, ())


def usual_dtype(sources: Sequence[Source], denied: Sequence[Any]) -> Any | None:
    known = frozenset().union(*(source.cpu_dtypes for source in sources))
    usual = [dtype for dtype in (torch.float32, torch.float16, torch.int32, torch.complex64) if dtype in known]
    return next((dtype for dtype in usual or [torch.int64] if dtype not in denied), None)


def build(sources: Sequence[Source], dtype: Any) -> list[Sample]:
    """The samples, on the CPU. Variants that have the dtype at all speak for the API, when there are any."""
    torch.manual_seed(0)
    samples: list[Sample] = []
    for source in [source for source in sources if dtype in source.cpu_dtypes] or sources:
        made: list[Sample] = []
        # Many generators cannot make every dtype, which says nothing about the API.
        with contextlib.suppress(Exception):
            made.extend(islice(source.samples(dtype), _MOST_MADE))
        # Generators go from one case to the next in order, often beginning with dozens of empty tensors.
        samples += made[:: math.ceil(len(made) / SAMPLES_PER_VARIANT) or 1]
    return samples


@cache
def _index() -> dict[str, list[Source]]:
    from torch.testing._internal import common_methods_invocations as operators
    from torch.testing._internal.common_modules import module_db
    from torch.testing._internal.common_optimizers import optim_db

    index = defaultdict(list)
    for info in [*operators.op_db, *operators.foreach_unary_op_db]:
        for name, function, in_place in _spellings(info):
            if callable(function):
                samples = partial(_operator_samples, info, function, in_place)
                index[name].append(Source(frozenset(info.supported_dtypes("cpu")), samples))
    for info in module_db:
        source = Source(frozenset(info.dtypes), partial(_module_samples, info))
        for name in _class_names(info.module_cls, f"torch.{info.name}"):
            index[name].append(source)
            index[f"{name}.forward"].append(source)
    for info in optim_db:
        source = Source(frozenset([torch.float32]), partial(_optimizer_samples, info))
        for name in _class_names(info.optim_cls, f"torch.optim.{info.name}"):
            index[name].append(source)
            index[f"{name}.step"].append(source)
    return dict(index)


def _spellings(info: Any) -> Iterator[tuple[str, Any, bool]]:
    """Each name of an operator, what to call for it, and whether that call writes to its input."""
    for spelling in (info, *info.aliases):
        yield f"torch.{spelling.name}", spelling.op, False
        if spelling.name.startswith("_foreach"):
            yield f"torch.{spelling.name}_", spelling.inplace_variant, True
        else:
            yield f"torch.Tensor.{spelling.name}", spelling.method_variant, False
            owner = "torch" if "." in spelling.name else "torch.Tensor"
            yield f"{owner}.{spelling.name}_", spelling.inplace_variant, True


def _class_names(cls: type, public: str) -> set[str]:
    return {public, f"{cls.__module__}.{cls.__name__}"}


def _operator_samples(info: Any, function: Callable[..., Any], in_place: bool, dtype: Any) -> Iterator[Sample]:
    seeded = any(
        "wrapper_set_seed" in getattr(getattr(f, "__code__", None), "co_names", ()) for f in (info.op, function)
    )
    excused = any(getattr(decorator, "test_name", None) == "test_compare_cpu" for decorator in info.decorators)
    comparable = not (seeded or excused or info.has_nondeterministic_output or info.name in _TIES)
    if info.name == "tensor_split":
        function = partial(_with_indices_on_cpu, function)
    for sample in info.sample_inputs("cpu", dtype):
        if not (in_place and sample.broadcasts_input):
            arguments = (sample.input, *sample.args)
            yield Sample(function, arguments, sample.kwargs, comparable, sample.output_process_fn_grad)


def _with_indices_on_cpu(split: Callable[..., Any], tensor: Any, indices: Any, *args: Any, **kwargs: Any) -> Any:
    return split(tensor, indices.cpu() if isinstance(indices, torch.Tensor) else indices, *args, **kwargs)


def _module_samples(info: Any, dtype: Any) -> Iterator[Sample]:
    for given in info.module_inputs_func(info, device="cpu", dtype=dtype, requires_grad=False, training=False):
        module = info.module_cls(*given.constructor_input.args, **given.constructor_input.kwargs).eval()
        if dtype.is_floating_point or dtype.is_complex:
            module.to(dtype)
        elif [*module.parameters(), *module.buffers()]:
            continue  # Weights cannot be integers, so a failure would be the sample's fault.
        call = given.forward_input
        if info.is_lazy:
            # The first call draws the weights, which both devices must share.
            with contextlib.suppress(Exception):
                module(*call.args, **call.kwargs)
        yield Sample(torch.nn.Module.__call__, (module, *call.args), call.kwargs)


def _optimizer_samples(info: Any, dtype: Any) -> Iterator[Sample]:
    if dtype.is_floating_point or dtype.is_complex:
        for given in info.optim_inputs_func(device="cpu", dtype=dtype):
            weights = torch.testing.make_tensor((3, 4), dtype=dtype, device="cpu", low=1, high=2)
            yield Sample(partial(_descend, info, given.kwargs), (weights,), {})


def _descend(info: Any, options: dict[str, Any], weights: Any) -> Any:
    """Two steps down the slope of the sum of squares."""
    optimizer = info.optim_cls([weights], **options)

    def loss() -> Any:
        weights.grad = (2 * weights).to_sparse() if info.only_supports_sparse_grads else 2 * weights
        return weights.abs().square().sum()

    for _ in range(2):
        optimizer.step(loss)
    return weights
