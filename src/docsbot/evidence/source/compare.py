"""How a documented signature differs from the source's, and what it should say."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from msgspec import Struct, structs

from docsbot.evidence.source.definitions import Definition, Parameters
from docsbot.pages.python import defaults_differ
from docsbot.pages.signatures import Parameter, Signature


class SignatureDifference(Struct, frozen=True):
    kind: Literal["unknown", "omitted", "order", "default", "keyword-only"]
    names: tuple[str, ...]
    written: str | None = None
    actual: str | None = None
    """The two defaults."""
    is_minor: bool = False
    """No call that follows the page goes wrong by it, or only an unlikely one."""


class SignatureComparison(Struct, frozen=True):
    actual: Parameters
    """The overload that comes nearest, with the page's aliases for names."""
    differences: tuple[SignatureDifference, ...]
    corrected: Parameters | None
    """Spelled as on the page wherever that is right. None where it would drop something that may be right."""


def compare_signature(
    signature: Signature, definition: Definition, aliases: Mapping[str, str], may_omit: Collection[str]
) -> SignatureComparison:
    """`aliases` gives the parameter that each further keyword stands for."""
    comparisons = [_compare(signature, overload, aliases, may_omit) for overload in definition.overloads]
    return min(
        comparisons,
        key=lambda each: [
            sum(len(d.names) for d in each.differences if d.is_minor == minor) for minor in (False, True)
        ],
    )


def _compare(
    signature: Signature, overload: Parameters, aliases: Mapping[str, str], may_omit: Collection[str]
) -> SignatureComparison:
    declared = {p.name for p in overload}
    page = [p for p in signature.parameters or () if p.name in declared or p.name not in ("self", "cls")]
    written = {p.name: p for p in page if not p.stars}
    actual = _named_as_on_the_page(overload, page, aliases)
    code = {p.name: p for p in actual if not p.stars}
    # What stars stand for, on either side, the other side may spell out.
    unknown = [] if any(p.stars for p in actual) else [name for name in written if name not in code]
    omitted = [] if signature.is_open else [name for name in code if name not in written]
    minor = _dispensable(actual, omitted, may_omit)
    shared = [name for name in written if name in code]
    positional = [name for name in code if name in written and not code[name].is_keyword_only]
    differences = [
        SignatureDifference("unknown", tuple(unknown)),
        SignatureDifference("omitted", tuple(omitted), is_minor=minor == omitted),
    ]
    is_in_order = [name for name in shared if name in positional or not written[name].is_keyword_only][
        : len(positional)
    ] == positional
    if not is_in_order:
        differences.append(SignatureDifference("order", tuple(code)))
    wrong = [name for name in shared if _has_wrong_default(written[name], code[name])]
    differences += (SignatureDifference("default", (n,), written[n].default, code[n].default) for n in wrong)
    unmarked = tuple(name for name in shared if code[name].is_keyword_only and not written[name].is_keyword_only)
    differences.append(SignatureDifference("keyword-only", unmarked, is_minor=True))
    kept = {
        p.name: p.written for p in page if p.name not in wrong and not p.is_bracketed and (p.stars or p.name in shared)
    }
    corrected = tuple(
        structs.replace(p, written=kept.get(p.name) or _with_default(written.get(p.name), p)) for p in actual
    )
    is_complete = len(shared) + len(unknown) == len(written)
    return SignatureComparison(actual, tuple(d for d in differences if d.names), corrected if is_complete else None)


def _named_as_on_the_page(overload: Parameters, page: Sequence[Parameter], aliases: Mapping[str, str]) -> Parameters:
    """A page may use an alias, and any name for a parameter that cannot be passed by name."""
    written, declared = {p.name for p in page}, {p.name for p in overload}
    names = {aliases[p.name]: p.name for p in page if p.name in aliases and p.name not in declared}
    for parameter, documented in zip(overload, page, strict=False):
        if parameter.is_positional_only and not documented.stars and documented.name not in declared:
            names[parameter.name] = documented.name
    return tuple(p if p.name in written else structs.replace(p, name=names.get(p.name, p.name)) for p in overload)


def _dispensable(actual: Parameters, omitted: Sequence[str], may_omit: Collection[str]) -> list[str]:
    """Those that the project lets a page leave out, where that moves no other parameter to a wrong position."""
    found, is_last = [], True
    for parameter in reversed(actual):
        is_free = parameter.name in omitted and parameter.name in may_omit and parameter.default is not None
        if is_free and (is_last or parameter.is_keyword_only):
            found.append(parameter.name)
        elif not (parameter.is_keyword_only or parameter.stars):
            is_last = False
    return found[::-1]


def _has_wrong_default(written: Parameter, actual: Parameter) -> bool:
    if written.default is None or actual.default is None:
        return (written.default is not None or written.is_bracketed) != (actual.default is not None)
    return defaults_differ(written.default, actual.default)


def _with_default(written: Parameter | None, actual: Parameter) -> str:
    """The page's parameter with the source's default. Its annotation, if it has one, stays."""
    if not written or ":" not in (annotated := written.written.partition("=")[0].rstrip()):
        return ""
    return annotated if actual.default is None else f"{annotated} = {actual.default}"
