"""Caches that last for one run. A server reviews thousands of changes, and must not keep the pages of any."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_caches: ContextVar[dict[object, Callable[..., Any]] | None] = ContextVar("caches", default=None)


@contextmanager
def cache_scope() -> Iterator[None]:
    """Marks one run, as a `with` block or as a decorator. A run within another shares its caches."""
    outer = _caches.get()
    token = _caches.set({} if outer is None else outer)
    try:
        yield
    finally:
        _caches.reset(token)


def scoped_cache(maxsize: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `lru_cache`, but with a cache for each `cache_scope`, and none outside one."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def call(*arguments: P.args, **keywords: P.kwargs) -> T:
            if (caches := _caches.get()) is None:
                return function(*arguments, **keywords)
            cached: Callable[P, T] = caches.get(function) or caches.setdefault(function, lru_cache(maxsize)(function))
            return cached(*arguments, **keywords)

        return call

    return decorate
