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

_CLAUSE_END = re.compile("[，。；,;]")
# Tags and these words do not narrow a statement to a part of an API. Between backticks, any word is an argument.
_FILLER = re.compile(
    r"(?P<code>`[^`]++`)|<[^<>]*+>|仅|只|[目当]前|暂时?|尚|同时|[该此]?(?:接口|算子)|输入|参数|数据|类型|格式|张量|的|[和与及]|[均都为]"
    r"|\b(?:only|currently|yet|the|this|it|api|is|are|and|of|data|d?types?|inputs?|tensors?)\b",
    re.ASCII | re.IGNORECASE,
)
_WORD = re.compile(r"[\u4e00-\u9fff]++|[A-Za-z_][A-Za-z0-9_]*+")

_ALSO_FAILED = Message("another test of it failed", "该 API 另有测试未通过")
_LIST_UNTESTED = Message("not every dtype in the entry's list has passed", "条目所列的 dtype 尚未全部通过测试")
_NOT_NAMED = Message("the entry says nothing of {hardware}", "条目未列出 {hardware}")
_OTHER_HARDWARE = Message(
    "the list of dtypes also speaks for {hardware}, where it has not passed",
    "dtype 列表也适用于 {hardware}，而该 dtype 尚未在这些硬件上通过测试",
)
_OTHER_SUBJECT = Message("the list of dtypes is only about {names}", "条目中的 dtype 列表只针对 {names}")
_DENIED = Message("the entry's notes also say that it is not supported", "条目的说明中也写着不支持")
_RULED_OUT = Message("the entry's notes rule the dtype out", "条目的说明中注明不支持该 dtype")
_UNKNOWN_DTYPE = Message("`support.dtypes` does not name the dtype", "`support.dtypes` 中没有该 dtype")


class WithheldEdit(Struct, frozen=True):
    """Something that passed, and that only a person can write."""

    reason: Text
    dtype: str = ""


class EntryUpdate(Struct, frozen=True):
    """What the results mean for one version's entry."""

    edits: Sequence[SetStatus | SetDtypes]
    withheld: Sequence[WithheldEdit]
    failures: Sequence[RunResult]
    """These failures contradict the entry."""
    considered: Sequence[RunResult]
    """These results ran on this version and on hardware that the project names."""


def entry_update(
    entry: Entry, version: Version, results: Sequence[RunResult], index: ResultIndex, settings: Settings
) -> EntryUpdate:
    """Works out which edits the results for an entry's API justify, and which a person has to decide."""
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
            if reason := _against_status(entry, name, relevant, index, settings):
                withheld.append(WithheldEdit(reason))
            else:
                gained.append(name)
    supported = {name: ran[name] for name in hardware if entry.support.get(name) or name in gained}
    added = []
    for dtype, reason in _further_dtypes(entry, supported, index, settings):
        if reason or failures:
            withheld.append(WithheldEdit(reason or _ALSO_FAILED(), dtype))
        else:
            added.append(dtype)
    edits: list[SetStatus | SetDtypes] = [SetStatus(entry.name, dict.fromkeys(gained, True))] if gained else []
    edits += [SetDtypes(entry.name, tuple(added))] if added else []
    return EntryUpdate(edits, withheld, failures, [each for here in ran.values() for each in here])


def _against_status(
    entry: Entry, hardware: str, results: Sequence[RunResult], index: ResultIndex, settings: Settings
) -> Text | None:
    if with_outcome("failed", results):
        return _ALSO_FAILED()
    if hardware not in entry.support:
        return _NOT_NAMED(hardware=hardware)
    if _notes_deny_support(entry, settings):
        return _DENIED()
    # Once the status is flipped, the list speaks for this hardware too.
    return None if index.dtypes(results).issuperset(entry.dtypes) else _LIST_UNTESTED()


def _notes_deny_support(entry: Entry, settings: Settings) -> bool:
    """A note that says no more than "not supported yet" would contradict the new status."""
    clauses = (clause for item in entry.note_items for clause in _CLAUSE_END.split(item))
    negations = [_telling_words(negation.lower()) for negation in settings.support.negations]
    return any(_telling_words(clause.lower()) in negations for clause in clauses)


def _further_dtypes(
    entry: Entry, supported: dict[str, list[RunResult]], index: ResultIndex, settings: Settings
) -> Iterator[tuple[str, Text | None]]:
    """Yields each dtype that passed and that the entry rules out, with what keeps it off the list."""
    passed = {name: index.dtypes(with_outcome("passed", results)) for name, results in supported.items()}
    failed = index.dtypes(each for results in supported.values() for each in with_outcome("failed", results))
    for dtype in sorted(set().union(*passed.values())):
        if allows(entry, dtype):
            continue
        if dtype in entry.denied_dtypes:
            yield dtype, _RULED_OUT()
        elif dtype not in settings.support.dtypes:
            yield dtype, _UNKNOWN_DTYPE()
        elif names := _subjects_of_lists(entry, index.vocabulary, settings):
            yield dtype, _OTHER_SUBJECT(names=names)
        elif lacking := [name for name, dtypes in passed.items() if dtype not in dtypes]:
            yield dtype, _OTHER_HARDWARE(hardware=lacking)
        else:
            yield dtype, _ALSO_FAILED() if dtype in failed else None


def _subjects_of_lists(entry: Entry, vocabulary: Vocabulary, settings: Settings) -> list[str]:
    """Finds what the lists of dtypes are limited to. A test in bf16 shows nothing about `indices` or gradients."""
    leads = (
        item[: listed.start()]
        for item in entry.note_items
        for listed in vocabulary.dtype_lists(item)
        if not listed["negation"]
    )
    names = (name for lead in leads for name in _telling_words(_CLAUSE_END.split(lead)[-1]))
    return [name for name in names if name not in settings.evidence.data_arguments]


def _telling_words(text: str) -> list[str]:
    return _WORD.findall(_FILLER.sub(r" \g<code> ", text))
