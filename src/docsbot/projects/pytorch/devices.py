"""Loading a device's PyTorch extension, and asking what is really there."""

import sys
from importlib import import_module
from importlib.util import find_spec

import torch

from docsbot.model.errors import DocsbotError
from docsbot.model.settings.evidence import ProbeSettings
from docsbot.projects.pytorch.protocol import Platform


def open_device(device: str | None, settings: ProbeSettings) -> Platform:
    """With no `device`, the first configured one that is present, or else the CPU."""
    if device is None:
        installed = (kind for kind, module in settings.device_modules.items() if find_spec(module))
        device = next((kind for kind in installed if _is_available(kind, settings)), "cpu")
    if not _is_available(device.partition(":")[0], settings):
        raise DocsbotError(f"torch finds no {device!r} device here")
    torch.empty(1, device=device)
    import_module(settings.packages[0])
    loaded = (sys.modules[package] for package in settings.packages if package in sys.modules)
    versions = {module.__name__: str(getattr(module, "__version__", "unknown")) for module in loaded}
    return Platform(device, chip_name(device), versions)


def chip_name(device: str) -> str:
    kind, _, index = device.partition(":")
    ask = getattr(getattr(torch, kind, None), "get_device_name", None)
    return str(ask(int(index or 0))) if ask and kind != "cpu" else kind


def still_works(device: str) -> bool:
    try:
        return bool(torch.ones(2, device=device).sum().item() == 2)
    except RuntimeError:
        return False


def _is_available(kind: str, settings: ProbeSettings) -> bool:
    if kind in settings.device_modules:
        import_module(settings.device_modules[kind])
    is_available = getattr(getattr(torch, kind, None), "is_available", None)
    return bool(is_available and is_available())
