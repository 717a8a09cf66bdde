"""Looking up a dotted name from a page, without calling anything and without leaving the configured packages."""

import inspect
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from docsbot.projects.pytorch.protocol import describe


class MissingNameError(Exception):
    """The name does not exist."""


class UndecidedNameError(Exception):
    """Whether the name exists cannot be told here."""


def full_name(name: str, packages: Sequence[str]) -> str:
    """Pages shorten `torch.Tensor.add` to `Tensor.add`."""
    if _is_under(name, packages):
        return name
    try:
        resolve(f"{packages[0]}.{name.partition('.')[0]}", packages)
    except MissingNameError:
        raise UndecidedNameError(f"not a name under {', '.join(packages)}") from None
    return f"{packages[0]}.{name}"


def resolve(name: str, packages: Sequence[str]) -> tuple[object, object]:
    """The object with this full name, and its owner. The object is None for an attribute that only instances have."""
    parts = name.split(".")
    # Importing a `__main__` module runs a program.
    if not all(part.isidentifier() for part in parts) or "__main__" in parts or not _is_under(name, packages):
        raise UndecidedNameError(f"not a dotted name under {', '.join(packages)}")
    owner: object = None
    member: object = _import(parts[0])
    if member is None:
        raise UndecidedNameError(f"needs the package {parts[0]}")
    for depth, part in enumerate(parts[1:], 1):
        owner, is_last = member, depth == len(parts) - 1
        try:
            member = _member(owner, ".".join(parts[:depth]), part)
        except AttributeError:
            if is_last and inspect.isclass(owner) and _set_on_instances(owner, part):
                return None, owner
            raise MissingNameError(f"{'.'.join(parts[: depth + 1])} does not exist") from None
        # `torch.os` is only something that torch imported.
        if isinstance(member, ModuleType) and not _is_under(member.__name__, [p.partition(".")[0] for p in packages]):
            raise MissingNameError(
                f"{'.'.join(parts[: depth + 1])} is the module {member.__name__}, not part of the API"
            )
    return member, owner


def _member(owner: object, path: str, name: str) -> object:
    try:
        return getattr(owner, name)
    except AttributeError:
        # A submodule is an attribute only once imported, and a function can hide the module of its own name.
        if not inspect.isclass(owner) and (module := _import(f"{path}.{name}")):
            return module
        if inspect.isfunction(owner) and (hidden := _import(path)):
            return getattr(hidden, name)
        raise
    except Exception as error:  # Some properties need a device that is not here.
        raise UndecidedNameError(f"looking it up raised {describe(error)}") from None


def _import(name: str) -> ModuleType | None:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name and _is_under(name, [error.name]):
            return None
        raise UndecidedNameError(f"needs the package {error.name or error}") from None
    except (Exception, SystemExit) as error:
        raise UndecidedNameError(f"importing {name} raised {describe(error)}") from None


def _set_on_instances(cls: type, name: str) -> bool:
    for base in cls.__mro__:
        constructor = getattr(inspect.unwrap(vars(base).get("__init__", len)), "__code__", None)
        if name in inspect.get_annotations(base) or (constructor and name in constructor.co_names):
            return True
    return False


def _is_under(name: str, packages: Sequence[str]) -> bool:
    return any(name == package or name.startswith(f"{package}.") for package in packages)
