"""What test results prove beyond what an entry says, as edits to it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from docsbot.evidence.claims import allows
from docsbot.evidence.matching import ResultIndex, RunResult, is_hardware, with_outcome
from docsbot.model.messages import Message, Text
from docsbot.model.settings import Settings
from docsbot.pages.edits import SetDtypes, SetStatus
from docsbot.pages.entries import Entry
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.versions import Version

# Chinese notes often leave out the backticks.
_ARGUMENT = re.compile(r"`([^`]++)`|\b(\w++)(?= ?[\u4e00-\u9fff])", re.ASCII)

_ALSO_FAILED = Message("another test of it failed", "该 API 的其他测试未通过")
_LIST_UNTESTED = Message("not every dtype in the entry's list has passed", "条目所列的 dtype 尚未全部通过")
_NOT_NAMED = Message("the entry says nothing of {hardware}", "条目未列出 {hardware}")
_OTHER_HARDWARE = Message(
    "the list of dtypes also speaks for {hardware}, where it has not passed",
    "dtype 列表同样适用于 {hardware}，但尚未在其上通过",
)
_OTHER_ARGUMENT = Message("the list of dtypes is only about {names}", "dtype 列表仅针对 {names}")
_RULED_OUT = Message("the entry's notes rule the dtype out", "条目的说明中注明不支持该 dtype")
_UNKNOWN_DTYPE = Message("`support.dtypes` does not name the dtype", "`support.dtypes` 中没有该 dtype")


class Withheld(Struct, frozen=True):
    """Something that passed, and that only a person can write."""

    reason: Text
    dtype: str = ""


class Proven(Struct, frozen=True):
    """What the results mean for one version's entry."""

    edits: Sequence[SetStatus | SetDtypes]
    withheld: Sequence[Withheld]
    failures: Sequence[RunResult]
    """Those that contradict the entry."""
    considered: Sequence[RunResult]
    """All that ran on this version and on hardware that the project names."""


def proven(
    entry: Entry, version: Version, results: Sequence[RunResult], index: ResultIndex, settings: Settings
) -> Proven:
    """`results` are those for the entry's API."""
    hardware = dict.fromkeys(entry.support)
    if any(is_hardware(name, settings.support) for name in hardware):
        hardware |= dict.fromkeys(kind.name for kind in settings.support.hardware)
    ran = {name: index.ran_on(results, version, name) for name in hardware}
    gained, withheld = [], []
    failures: list[RunResult] = []
    for name in hardware:
        relevant = index.within(entry, ran[name])
        if entry.support.get(name):
            failures += with_outcome("failed", relevant)
        elif with_outcome("passed", relevant):
            if reason := _against_status(entry, name, relevant, index):
                withheld.append(Withheld(reason))
            else:
                gained.append(name)
    supported = {name: ran[name] for name in hardware if entry.support.get(name) or name in gained}
    added = []
    for dtype, reason in _further_dtypes(entry, supported, index, settings):
        if reason or failures:
            withheld.append(Withheld(reason or _ALSO_FAILED(), dtype))
        else:
            added.append(dtype)
    edits: list[SetStatus | SetDtypes] = [SetStatus(entry.name, dict.fromkeys(gained, True))] if gained else []
    edits += [SetDtypes(entry.name, tuple(added))] if added else []
    return Proven(edits, withheld, failures, [each for here in ran.values() for each in here])


def _against_status(entry: Entry, hardware: str, results: Sequence[RunResult], index: ResultIndex) -> Text | None:
    if with_outcome("failed", results):
        return _ALSO_FAILED()
    if hardware not in entry.support:
        return _NOT_NAMED(hardware=hardware)
    # Once the status is flipped, the list speaks for this hardware too.
    return None if index.dtypes(results).issuperset(entry.dtypes) else _LIST_UNTESTED()


def _further_dtypes(
    entry: Entry, supported: dict[str, list[RunResult]], index: ResultIndex, settings: Settings
) -> Iterator[tuple[str, Text | None]]:
    """Each dtype that passed and that the entry rules out, with what keeps it off the list."""
    passed = {name: index.dtypes(with_outcome("passed", results)) for name, results in supported.items()}
    failed = index.dtypes(each for results in supported.values() for each in with_outcome("failed", results))
    for dtype in sorted(set().union(*passed.values())):
        if allows(entry, dtype):
            continue
        if dtype in entry.denied_dtypes:
            yield dtype, _RULED_OUT()
        elif dtype not in settings.support.dtypes:
            yield dtype, _UNKNOWN_DTYPE()
        elif names := _other_arguments(entry, index.vocabulary, settings):
            yield dtype, _OTHER_ARGUMENT(names=names)
        elif lacking := [name for name, dtypes in passed.items() if dtype not in dtypes]:
            yield dtype, _OTHER_HARDWARE(hardware=lacking)
        else:
            yield dtype, _ALSO_FAILED() if dtype in failed else None


def _other_arguments(entry: Entry, vocabulary: Vocabulary, settings: Settings) -> list[str]:
    """What the words before a list name. A test in bf16 does not show that `indices` may be bf16."""
    leads = (
        item[: listed.start()]
        for item in entry.note_items
        for listed in vocabulary.dtype_lists(item)
        if not listed["negation"]
    )
    names = (quoted or bare for lead in leads for quoted, bare in _ARGUMENT.findall(re.split("[，。；,;]", lead)[-1]))
    return [name for name in names if name not in settings.evidence.data_arguments]
