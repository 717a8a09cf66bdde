"""A stand-in for torch_npu: a real PyTorch device called `npu`, whose tensors keep their data on the CPU.

As on a real NPU, fp32 convolutions use HF32 unless told not to, conversions refuse `channels_last`, some variables
silence the warnings, and only some builds have the switch that forbids a fallback. `scatter_reduce` gives no sign of
having run on the CPU. STAND_IN_FAULTS, such as `sin=fallback,cos=crash`, makes operators misbehave.
"""

import os
import signal
import time
import warnings
from pathlib import Path
from types import SimpleNamespace

import torch
from torch.utils import backend_registration
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_map_only

__version__ = "2.13.0.post1"

FAULTS = dict(pair.split("=") for pair in os.environ.get("STAND_IN_FAULTS", "").split(",") if pair)
_warned = set()
_SILENCED = {"TORCH_NPU_DISABLED_WARNING", "TORCH_NPU_WARNING_DISABLE"} & set(os.environ)
_HAS_SWITCH = (Path(__file__).parent / "lib").exists()
_WARNINGS = {
    "fallback": "The operator 'aten::{}' has no kernel and will fall back to run on the CPU.",
    "kernel-fallback": "Now this operator will fallback to run on the CPU, since {} has no kernel for the dtype.",
    "cpu-kernel": "Warning: kernel [{}] is not supported. Now this kernel is running on CPU.",
}


class _Backend(backend_registration._DummyBackendModule):
    conv = SimpleNamespace(allow_hf32=True)

    def get_device_name(self, _index=0):
        return os.environ.get("STAND_IN_CHIP", "Ascend910B3")

    def get_rng_state(self):
        return torch.get_rng_state()

    def set_rng_state(self, state):
        torch.set_rng_state(state)

    def empty_cache(self):
        pass


backend_registration._setup_privateuseone_for_python_backend("npu", _Backend())
npu = torch.npu


class NpuTensor(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        layout = {"strides": held.stride(), "storage_offset": held.storage_offset()}
        tensor = torch.Tensor._make_wrapper_subclass(cls, held.shape, dtype=held.dtype, device="npu:0", **layout)
        tensor.held = held
        return tensor

    def __repr__(self):
        return f"npu {self.held!r}"

    @classmethod
    def __torch_dispatch__(cls, operator, _types, args=(), kwargs=None):
        output = _run(operator, *args, **(kwargs or {}))
        if operator is torch.ops.aten.copy_.default:
            return args[0]
        return return_and_correct_aliasing(operator, args, kwargs or {}, output)


def _run(operator, *args, **kwargs):
    leaves_the_device = kwargs.get("device") == torch.device("cpu")
    args, kwargs = tree_map_only(NpuTensor, lambda tensor: tensor.held, (args, kwargs))
    args, kwargs = tree_map_only(torch.device, lambda _: torch.device("cpu"), (args, kwargs))
    if FAULTS.get("fp64") == "narrowed" and kwargs.get("dtype") == torch.float64:
        kwargs["dtype"] = torch.float32
    if operator is torch.ops.aten._to_copy.default and kwargs.get("memory_format") == torch.channels_last:
        raise RuntimeError("the device has no such memory format")
    if operator is torch.ops.aten.convolution.default and npu.conv.allow_hf32:
        args = tree_map_only(torch.Tensor, _as_hf32, args)
    output = _with_fault(operator.overloadpacket.__name__, operator(*args, **kwargs))
    return output if leaves_the_device else tree_map_only(torch.Tensor, NpuTensor, output)


def _as_hf32(tensor):
    """Keeps ten bits of the mantissa."""
    return (tensor.view(torch.int32) & ~0x1FFF).view(torch.float32) if tensor.dtype == torch.float32 else tensor


def _with_fault(name, output):
    if FAULTS.get("fp32") == "raise" and name in ("sin", "cos") and output.dtype == torch.float32:
        raise RuntimeError(f"no fp32 kernel for {name}")
    match FAULTS.get(name):
        case "fallback" if _HAS_SWITCH and os.environ.get("TORCH_NPU_FALLBACK_CPU_DISABLE") == "1":
            raise RuntimeError(f"{name} may not leave the device")
        case fault if fault in _WARNINGS and name not in _warned and not _SILENCED:
            _warned.add(name)
            warnings.warn(_WARNINGS[fault].format(name), stacklevel=1)
        case "raise":
            raise RuntimeError(f"no kernel for {name}")
        case "wrong":
            return output + 1
        case "narrowed":
            return output.to(torch.float16)
        case "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        case "hang":
            time.sleep(3600)
    return output


def erf(tensor):
    """A device's own spelling of an API, here with a fault that the original lacks."""
    return torch.erfc(tensor)


def tanh(tensor):
    return torch.tanh(tensor)


_library = torch.library.Library("aten", "IMPL")
for _operator in (torch.ops.aten.empty.memory_format, torch.ops.aten.empty_strided.default):
    _library.impl(
        _operator, lambda *args, _operator=_operator, **kwargs: _run(_operator, *args, **kwargs), "PrivateUse1"
    )
