"""A stand-in for torch_npu: a real PyTorch device called `npu`, whose tensors keep their data on the CPU.

STAND_IN_FAULTS, such as `sin=fallback,cos=crash`, makes operators misbehave as a device's can.
"""

import os
import signal
import time
import warnings

import torch
from torch.utils import backend_registration
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_map_only

__version__ = "2.13.0.post1"

FAULTS = dict(pair.split("=") for pair in os.environ.get("STAND_IN_FAULTS", "").split(",") if pair)
_warned = set()


class _Backend(backend_registration._DummyBackendModule):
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
    output = _with_fault(operator.overloadpacket.__name__, operator(*args, **kwargs))
    return output if leaves_the_device else tree_map_only(torch.Tensor, NpuTensor, output)


def _with_fault(name, output):
    match FAULTS.get(name):
        case "fallback" if name not in _warned:
            _warned.add(name)
            warnings.warn(
                f"The operator 'aten::{name}' has no kernel and will fall back to run on the CPU.", stacklevel=1
            )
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
