"""Noticing which of some PyTorch APIs are really called, and with what.

A torch function mode sees functions, methods, properties and operators however they were imported. What it cannot see
(classes, and plain Python functions) is wrapped. Wrapping everything would break `torch.jit.script`.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any, Self
from unittest.mock import patch

import torch
from torch._subclasses.fake_tensor import is_fake

from docsbot.projects.pytorch.names import MissingNameError, UndecidedNameError, full_name, resolve
from docsbot.projects.pytorch.tensors import tensors_in

RecordedCall = tuple[str, str, str]
"""The API, the dtype and the device. The last two are empty for a call that involves no tensor."""


class Recorder:
    """Wraps what it must for as long as its `with` block lasts."""

    def __init__(self, names: Iterable[str], packages: Sequence[str]) -> None:
        self.problems: dict[str, str] = {}
        self._calls: set[RecordedCall] | None = None
        self._wrappers = ExitStack()
        self._watched: defaultdict[Any, list[str]] = defaultdict(list)
        seen_by_modes = {id(f) for functions in torch.overrides.get_overridable_functions().values() for f in functions}
        for name in names:
            try:
                api, owner = resolve(full_name(name, packages), packages)
                if id(api) in seen_by_modes or not self._wrap(name, api, owner):
                    self._watched[id(api)].append(name)
            except (MissingNameError, UndecidedNameError, TypeError) as error:
                self.problems[name] = str(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._wrappers.close()

    @contextmanager
    def recording(self) -> Iterator[set[RecordedCall]]:
        calls: set[RecordedCall] = set()
        self._calls = calls
        try:
            with _Mode(self._note_function):
                yield calls
        finally:
            self._calls = None

    def _note_function(self, function: Any, arguments: Any, output: Any) -> None:
        # A property arrives as the `__get__` of its descriptor.
        api = function.__self__ if getattr(function, "__name__", "") == "__get__" else function
        for name in self._watched.get(id(api), ()):
            self._note(name, arguments, output)

    def _note(self, name: str, arguments: Any, output: Any) -> None:
        if self._calls is None:
            return
        # Reading a tensor's dtype here must not count as the test's use of `Tensor.dtype`.
        with torch._C.DisableTorchFunction():
            inputs, outputs = list(tensors_in(arguments)), list(tensors_in(output))
            tensors = inputs or outputs
            devices = [tensor.device for tensor in (*inputs, *outputs)]
            if any(device.type == "meta" for device in devices) or any(map(is_fake, tensors)):
                return
            device = next((str(device) for device in devices if device.type != "cpu"), "cpu" if devices else "")
            self._calls.add((name, str(_data(tensors, outputs).dtype) if tensors else "", device))

    def _wrap(self, name: str, api: Any, owner: Any) -> bool:
        """Whether a wrapper now watches the API."""
        attribute = name.rpartition(".")[2]
        if inspect.isclass(api):
            owner, attribute = api, "__call__" if issubclass(api, torch.nn.Module) else "__init__"
        original = inspect.getattr_static(owner, attribute, None)
        wrapper: Any
        if isinstance(original, staticmethod | classmethod):
            wrapper = type(original)(self._noting(name, original.__func__))
        elif isinstance(original, property) and original.fget:
            wrapper = original.getter(self._noting(name, original.fget))
        elif inspect.isfunction(original):
            wrapper = self._noting(name, original)
        else:
            return False
        self._wrappers.enter_context(patch.object(owner, attribute, wrapper))
        return True

    def _noting(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            output = function(*args, **kwargs)
            if not torch.compiler.is_compiling():
                self._note(name, (args, kwargs), output)
            return output

        # TorchScript compiles source text, and must be given the original's.
        wrapper.__prepare_scriptable__ = lambda: function  # type: ignore[attr-defined]
        return wrapper


def _data(tensors: Sequence[Any], outputs: Sequence[Any]) -> Any:
    """In `where(mask, x, y)` or `embedding(indices, weights)`, the data is the input that the result is like."""
    alike = (tensor for tensor in tensors if outputs and tensor.dtype == outputs[0].dtype)
    return next(
        (tensor for tensor in alike if tensor.is_floating_point() or tensors[0].dtype == torch.bool), tensors[0]
    )


class _Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, note: Callable[[Any, Any, Any], None]) -> None:
        super().__init__()
        self._note = note

    def __torch_function__(self, function: Any, _types: Any, args: Any = (), kwargs: Any = None) -> Any:
        output = function(*args, **(kwargs or {}))
        # Only now, so that a call that raises, as one inside `assertRaises` does, is no evidence.
        if not torch.compiler.is_compiling():
            self._note(function, (args, kwargs), output)
        return output
