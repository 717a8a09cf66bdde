"""The process that imports the framework. It may crash or hang; `supervisor` looks after it."""

import os
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

import msgspec

from docsbot.model.errors import DocsbotError
from docsbot.model.settings.evidence import ProbeSettings
from docsbot.projects.pytorch import npu
from docsbot.projects.pytorch.names import MissingNameError, UndecidedNameError, full_name, resolve
from docsbot.projects.pytorch.protocol import Platform, Setup, Task, TaskResult, describe


def main() -> None:
    # Frameworks print and read as they please, so the two pipes move out of their way.
    tasks, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    setup = msgspec.json.decode(tasks.readline(), type=Setup)
    platform = _start(setup)
    results.write(msgspec.json.encode(platform) + b"\n")
    if isinstance(platform, str):
        return
    from docsbot.projects.pytorch.devices import still_works

    for line in tasks:
        # The supervisor watches for a warning that no filter may hide.
        warnings.simplefilter("always")
        result = _run(msgspec.json.decode(line, type=Task), setup, platform.device)
        if result.outcome == "failed" and not still_works(platform.device):
            result = msgspec.structs.replace(result, device_broken=True)
        sys.stdout.flush()
        sys.stderr.flush()
        results.write(msgspec.json.encode(result) + b"\n")


def _start(setup: Setup) -> Platform | str:
    """The platform, or else why nothing can be probed."""
    try:
        from docsbot.projects.pytorch.devices import open_device

        platform = open_device(setup.device, setup.settings)
        from docsbot.projects.pytorch.samples import sources_of

        sources_of("")
        if platform.device.startswith("npu"):
            npu.use_full_precision(sys.modules["torch"].npu)
            return msgspec.structs.replace(
                platform, has_fallback_switch=npu.has_fallback_switch(import_module("torch_npu"))
            )
    except ModuleNotFoundError as error:
        return f"probing needs the package {error.name}, which is not installed for {sys.executable}"
    except DocsbotError as error:
        return str(error)
    except Exception as error:
        return f"the framework did not start: {describe(error)}"
    return platform


def _run(task: Task, setup: Setup, device: str) -> TaskResult:
    from docsbot.projects.pytorch import samples
    from docsbot.projects.pytorch.compare_with_cpu import run_samples
    from docsbot.projects.pytorch.tensors import dtype_named

    try:
        name = full_name(task.api, setup.settings.packages)
        device_function = _look_up(name, task.device_name if device != "cpu" else None, setup.settings, device)
    except MissingNameError as error:
        return TaskResult("failed", str(error))
    except UndecidedNameError as error:
        return TaskResult("skipped", str(error))
    sources = samples.sources_of(name)
    if task.name_only or not sources:
        return TaskResult(
            "skipped", "the name exists" + ("" if task.name_only else ", but PyTorch has no samples for it")
        )
    denied = [dtype_named([denied, *setup.dtypes[denied]]) for denied in task.denied_dtypes]
    dtype = dtype_named([task.dtype, *setup.dtypes[task.dtype]]) if task.dtype else samples.usual_dtype(sources, denied)
    if dtype is None:
        unknown = f"support.dtypes gives {task.dtype} no spelling that PyTorch knows"
        return TaskResult("skipped", unknown if task.dtype else "the page rules out the usual dtypes of its samples")
    return run_samples(samples.build(sources, dtype), dtype, device, device_function)


def _look_up(name: str, device_name: str | None, settings: ProbeSettings, device: str) -> Callable[..., Any] | None:
    """Check that the names exist, and give the device's own function if the page names one."""
    from docsbot.projects.pytorch.samples import sources_of

    for kind in settings.device_modules.keys() - {device.partition(":")[0]}:
        if kind in name.split("."):
            raise UndecidedNameError(f"the name can exist only with the device {kind}")
    resolve(name, settings.packages)
    if not device_name or full_name(device_name, settings.packages) == name:
        return None
    function, _ = resolve(full_name(device_name, settings.packages), settings.packages)
    # Otherwise a page could have any function called, and have its success count for this API.
    ends_alike = f"_{device_name.rpartition('.')[2]}".endswith(f"_{name.rpartition('.')[2]}")
    if ends_alike and callable(function) and not isinstance(function, type):
        return function
    if sources_of(name):
        raise UndecidedNameError(f"{device_name} exists, but the samples are for {name}")
    return None


if __name__ == "__main__":
    main()
