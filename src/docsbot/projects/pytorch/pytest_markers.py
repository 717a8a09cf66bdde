"""What the `docsbot` markers of a test say about each of its cases."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pytest

from docsbot.evidence.dtypes import listed_name
from docsbot.pages.vocabulary import Vocabulary

_KEYS = {"api", "dtype", "version", "hardware"}


class Use(NamedTuple):
    api: str
    dtype: str
    hardware: str
    """Empty for the device that the run tests."""


def require_valid_markers(item: pytest.Item) -> None:
    for marker in item.iter_markers("docsbot"):
        if not (marker.args or marker.kwargs.get("api")) or not set(marker.kwargs) <= _KEYS:
            raise pytest.UsageError(
                f"{item.nodeid}: the docsbot marker needs api=, and may have dtype=, version= and hardware="
            )


def marked_uses(cases: Sequence[pytest.Item], vocabulary: Vocabulary) -> dict[str, tuple[Use, ...]]:
    """What each case of one test function speaks for, by its node id.

    A marker that lists several dtypes is often on a test that takes one in each case. Such a case runs only its own.
    """
    in_parameters = {case: _parameter_words(case, vocabulary) for case in cases}
    in_any_case = set().union(*in_parameters.values())
    uses = {}
    for case in cases:
        own: list[Use] = []
        for node, marker in case.iter_markers_with_node("docsbot"):
            dtypes = [listed_name(dtype, vocabulary) for dtype in _strings(marker.kwargs.get("dtype"))]
            if not in_any_case.isdisjoint(dtypes):
                # Without settings nothing here knows that `torch.bfloat16` is bf16, but whoever reads the results does.
                unmatched = [] if in_any_case.issuperset(dtypes) else _dtype_objects(case, vocabulary)
                dtypes = [dtype for dtype in dtypes if dtype in in_parameters[case]] or unmatched
            else:
                in_name = _words(case.name, vocabulary) if node is not case else set()
                dtypes = [dtype for dtype in dtypes if dtype in in_name] or dtypes or [""]
            apis = _strings([*marker.args, marker.kwargs.get("api")])
            own += (Use(api, dtype, marker.kwargs.get("hardware") or "") for api in apis for dtype in dtypes)
        uses[case.nodeid] = tuple(dict.fromkeys(own))
    return uses


def _parameter_words(case: pytest.Item, vocabulary: Vocabulary) -> set[str]:
    texts = (listed_name(value, vocabulary) for value in _parameters(case) if isinstance(value, str))
    return {*texts, *_dtype_objects(case, vocabulary), *_words(case.name.partition("[")[2], vocabulary)}


def _dtype_objects(case: pytest.Item, vocabulary: Vocabulary) -> list[str]:
    dtypes = (value for value in _parameters(case) if "dtype" in type(value).__name__.lower())
    return [listed_name(str(dtype), vocabulary) for dtype in dtypes]


def _parameters(case: pytest.Item) -> Iterable[object]:
    return case.callspec.params.values() if hasattr(case, "callspec") else ()


def _words(name: str, vocabulary: Vocabulary) -> set[str]:
    return {listed_name(word, vocabulary) for word in re.findall("[A-Za-z0-9]+", name)}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        for item in value:
            yield from _strings(item)
    elif value is not None:
        yield str(value)
