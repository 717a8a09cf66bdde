"""What torch_npu does that would make a probe pass a false claim, or fail a true one."""

import mmap
import re
from pathlib import Path
from types import ModuleType

FALLBACK_SWITCH = "TORCH_NPU_FALLBACK_CPU_DISABLE"
"""Makes the dispatcher's fallback to the CPU an error. Kernels that go to the CPU themselves may ignore it."""
SILENCERS = ("TORCH_NPU_DISABLED_WARNING", "TORCH_NPU_WARNING_DISABLE")

# op-plugin computes these on the CPU with no warning, but for one reduction in fp32.
_SILENT_CPU_KERNELS = ("scatter_reduce", "scatter_reduce_")
# The dispatcher's wording, which other backends also took from PyTorch, and those of single kernels.
_FALLBACK = re.compile(r"fall ?back to (?:run on )?(?:the )?CPU|running on (?:the )?CPU")
_OPERATOR = re.compile(r"operator '([^'\n]+)'|kernel \[([^]\n]+)\]")


def fallen_back(output: str) -> str | None:
    """The operator that the output warns has run on the CPU, if any."""
    line = next((line for line in output.split("\n") if _FALLBACK.search(line)), None)
    if line is None:
        return None
    named = _OPERATOR.search(line)
    return named[1] or named[2] if named else "an operator"


def runs_on_cpu_silently(api: str, device: str) -> bool:
    return device.startswith("npu") and api.rpartition(".")[2] in _SILENT_CPU_KERNELS


def use_full_precision(backend: ModuleType) -> None:
    """By default fp32 convolutions round their inputs to HF32, which is about as coarse as fp16."""
    for operators in filter(None, (getattr(backend, name, None) for name in ("conv", "matmul"))):
        operators.allow_hf32 = False


def has_fallback_switch(package: ModuleType) -> bool:
    """Nothing in the Python API tells, but a library that reads the variable has to hold its name."""
    for library in Path(package.__file__ or "").parent.glob("lib/libtorch_npu.*"):
        with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content.find(FALLBACK_SWITCH.encode()) >= 0:
                return True
    return False
