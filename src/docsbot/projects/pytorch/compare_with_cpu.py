"""Running samples on a device, and holding what comes out against the CPU's result."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, Literal

import torch

from docsbot.projects.pytorch.protocol import TaskResult, describe
from docsbot.projects.pytorch.samples import Sample
from docsbot.projects.pytorch.tensors import copied_to, tensors_in

# Wide enough for another order of summation, and far too narrow for another formula.
_TOLERANCES = {torch.bfloat16: 5e-2, torch.float16: 1e-2, torch.complex32: 1e-2}
_USUAL_TOLERANCE = 1e-3

_SampleOutcome = Literal["agreed", "not compared", "raised everywhere", "not applicable"]


class _DeviceFaultError(Exception):
    """The device did worse than the CPU."""


def run_samples(
    samples: Sequence[Sample], dtype: Any, device: str, device_function: Callable[..., Any] | None
) -> TaskResult:
    """`device_function` is called on the device in place of each sample's own function."""
    outcomes: Counter[_SampleOutcome] = Counter()
    first_error = ""
    for number, sample in enumerate(samples, 1):
        try:
            outcome, error = _run_sample(sample, dtype, device, device_function or sample.function)
        except _DeviceFaultError as fault:
            return TaskResult("failed", f"sample {number} of {len(samples)}: {fault}", number)
        outcomes[outcome] += 1
        first_error = first_error or error
    ran, raised = outcomes["agreed"] + outcomes["not compared"], outcomes["raised everywhere"]
    if raised and not ran:
        return TaskResult("failed", first_error, raised)
    if raised:
        return TaskResult(
            "skipped", f"{raised} of {ran + raised} samples do not run on the CPU: {first_error}", ran + raised
        )
    if not ran:
        return TaskResult("skipped", "PyTorch has no samples in this dtype")
    return TaskResult("passed", "" if outcomes["agreed"] else "ran, values not compared", ran)


def _run_sample(sample: Sample, dtype: Any, device: str, function: Callable[..., Any]) -> tuple[_SampleOutcome, str]:
    expected, cpu_error = _call(sample, sample.function, "cpu")
    actual, error = (expected, cpu_error) if device == "cpu" else _call(sample, function, device)
    if error and not cpu_error:
        # An NPU lays tensors out in formats of its own, and refuses to be asked for PyTorch's.
        if sample.kwargs.get("memory_format") in (torch.channels_last, torch.channels_last_3d):
            return "not applicable", ""
        raise _DeviceFaultError(error)
    if error:
        # Some generators add floating-point noise to integers, and make arguments that no longer fit each other.
        is_integral = not (dtype.is_floating_point or dtype.is_complex)
        mixed = is_integral and any(tensor.is_floating_point() for tensor in tensors_in(sample.args))
        return ("not applicable", "") if mixed else ("raised everywhere", error)
    # An operator with no kernel still accepts empty tensors, and some samples ignore the dtype asked for.
    if not any(tensor.dtype == dtype and tensor.numel() for tensor in tensors_in((sample.args, sample.kwargs, actual))):
        return "not applicable", ""
    if cpu_error:
        return "not compared", ""
    return ("agreed" if device == "cpu" or _compare(sample, actual, expected) else "not compared"), ""


def _call(sample: Sample, function: Callable[..., Any], device: str) -> tuple[Any, str]:
    """The output, back on the CPU, or else why there is none."""
    try:
        given = (sample.args, sample.kwargs)
        args, kwargs = copied_to(device, given)
        for before, after in zip(tensors_in(given), tensors_in((args, kwargs)), strict=True):
            if before.dtype != after.dtype:
                raise _DeviceFaultError(f"{before.dtype} became {after.dtype} on {device}")
        has_inputs = any(True for _ in tensors_in(given))
        with torch.no_grad(), nullcontext() if has_inputs else torch.device(device):
            output = function(*args, **kwargs)
        if device == "cpu":
            return output, ""
        places = {tensor.device.type for tensor in tensors_in(output)}
        if places and torch.device(device).type not in places:
            raise _DeviceFaultError(f"the result is on {places.pop()}, not on {device}")
        # Devices work asynchronously, and report an error only when the result is fetched.
        return torch.utils._pytree.tree_map_only(torch.Tensor, torch.Tensor.cpu, output), ""
    except _DeviceFaultError:
        raise
    except Exception as error:
        return None, describe(error)


def _compare(sample: Sample, actual: Any, expected: Any) -> bool:
    """Whether the values could be compared as well as the shapes and dtypes."""
    on_device, on_cpu = ([(tuple(t.shape), t.dtype) for t in tensors_in(output)] for output in (actual, expected))
    if on_device != on_cpu:
        raise _DeviceFaultError(f"the result has shape and dtype {on_device}, and on the CPU {on_cpu}")
    # A call that draws random numbers does not even agree with itself.
    if not sample.comparable or _difference(sample, _call(sample, sample.function, "cpu")[0], expected):
        return False
    if difference := _difference(sample, actual, expected):
        raise _DeviceFaultError(f"the result differs from the CPU's: {difference}")
    return True


def _difference(sample: Sample, actual: Any, expected: Any) -> str:
    leaves = (torch.utils._pytree.tree_leaves(sample.normalise(output)) for output in (actual, expected))
    try:
        for actual_part, expected_part in zip(*leaves, strict=True):
            tolerance = _tolerance(sample, expected_part)
            torch.testing.assert_close(actual_part, expected_part, rtol=tolerance, atol=tolerance, equal_nan=True)
    except (AssertionError, TypeError, ValueError) as error:
        return " ".join(str(error).split())[:200]
    return ""


def _tolerance(sample: Sample, output: Any) -> float:
    dtype = output.dtype if isinstance(output, torch.Tensor) else None
    if isinstance(output, int) or (dtype and not (dtype.is_floating_point or dtype.is_complex)):
        return 0
    dtypes = [dtype, *(tensor.dtype for tensor in tensors_in(sample.args))]
    return max(_TOLERANCES.get(dtype, _USUAL_TOLERANCE) for dtype in dtypes)
