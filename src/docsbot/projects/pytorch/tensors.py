"""Tensors and their dtypes, wherever they sit in a call's arguments or results."""

import copy
from collections.abc import Iterable, Iterator
from typing import Any

import torch


def tensors_in(value: Any) -> Iterator[Any]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, torch.nn.Module):
        yield from value.parameters()
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


def dtype_named(spellings: Iterable[str]) -> Any | None:
    members = (vars(torch).get(spelling.lower()) for spelling in spellings)
    return next((member for member in members if isinstance(member, torch.dtype)), None)


def copied_to(device: str, value: Any) -> Any:
    """A copy of `value` whose tensors, modules and device arguments are on `device`."""
    if isinstance(value, torch.Tensor):
        return _tensor_on(device, value.detach())
    if isinstance(value, torch.nn.Module):
        return copy.deepcopy(value).to(device)
    if isinstance(value, torch.device) or (isinstance(value, str) and value == "cpu"):
        return torch.device(device)
    if isinstance(value, torch.nn.utils.rnn.PackedSequence):
        return value.to(device)
    if isinstance(value, dict):
        return {key: copied_to(device, item) for key, item in value.items()}
    return type(value)(copied_to(device, item) for item in value) if type(value) in (list, tuple) else value


def _tensor_on(device: str, tensor: Any) -> Any:
    if tensor.layout != torch.strided or tensor.is_conj() or tensor.is_neg():
        return tensor.to(device, copy=True)
    # A plain copy would make it contiguous, and lose the storage around it that `as_strided` samples read.
    storage = tensor.new_empty(0).set_(tensor.untyped_storage())
    return storage.to(device, copy=True).as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())
