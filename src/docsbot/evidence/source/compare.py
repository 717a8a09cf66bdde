"""How a documented signature differs from the source's, and what it should say."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from msgspec import Struct, structs

from docsbot.evidence.source.definitions import Definition, Parameters
from docsbot.pages.python import defaults_differ
from docsbot.pages.signatures import Parameter, Signature, split_default

ByName = Mapping[str, Parameter]


class SignatureDifference(Struct, frozen=True):
    kind: Literal["unknown", "omitted", "order", "default", "keyword-only"]
    names: tuple[str, ...]
    written: str | None = None
    actual: str | None = None
    """The two defaults."""
    is_minor: bool = False
    """A minor difference breaks no call that follows the page, or only an unlikely one."""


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
    return min(comparisons, key=_distance)


def _distance(comparison: SignatureComparison) -> tuple[int, int]:
    counts = [(len(each.names), each.is_minor) for each in comparison.differences]
    return sum(count for count, is_minor in counts if not is_minor), sum(count for count, _ in counts)


def _compare(
    signature: Signature, overload: Parameters, aliases: Mapping[str, str], may_omit: Collection[str]
) -> SignatureComparison:
    declared = {p.name for p in overload}
    page = [p for p in signature.parameters or () if p.name in declared or p.name not in ("self", "cls")]
    actual = _named_as_on_the_page(_without_private(overload, signature.names), page, aliases)
    written, code = ({p.name: p for p in side if not p.stars} for side in (page, actual))
    extra = tuple(name for name in written if name not in code)
    # What the source's stars stand for, the page may spell out.
    unknown = () if any(p.stars for p in actual) else extra
    wrong = [name for name in written if name in code and _has_wrong_default(written[name], code[name])]
    unmarked = tuple(n for n in written if n in code and code[n].is_keyword_only and not written[n].is_keyword_only)
    differences = [
        SignatureDifference("unknown", unknown),
        _omission(written, code, may_omit, is_open=signature.is_open),
        SignatureDifference("order", () if _is_in_order(written, code) else tuple(code)),
        *(SignatureDifference("default", (name,), written[name].default, code[name].default) for name in wrong),
        SignatureDifference("keyword-only", unmarked, is_minor=True),
    ]
    corrected = tuple(_respelled(p, written.get(p.name), is_right=p.name not in wrong) for p in actual)
    found = tuple(each for each in differences if each.names)
    return SignatureComparison(actual, found, corrected if unknown == extra else None)


def _without_private(overload: Parameters, written: Collection[str]) -> Parameters:
    """Drops optional parameters such as `_cache={}` that the page leaves out, unless that would shift another."""
    kept: list[Parameter] = []
    for parameter in reversed(overload):
        is_private = parameter.name.startswith("_") and parameter.default and parameter.name not in written
        is_last = parameter.is_keyword_only or all(later.is_keyword_only or later.stars == 2 for later in kept)
        if not (is_private and is_last):
            kept.append(parameter)
    return tuple(reversed(kept))


def _named_as_on_the_page(overload: Parameters, page: Sequence[Parameter], aliases: Mapping[str, str]) -> Parameters:
    """A page may use an alias, and any name for a parameter that cannot be passed by name."""
    written, declared = {p.name for p in page}, {p.name for p in overload}
    names = {aliases[p.name]: p.name for p in page if p.name in aliases and p.name not in declared}
    for parameter, documented in zip(overload, page, strict=False):
        if parameter.is_positional_only and not documented.stars and documented.name not in declared:
            names[parameter.name] = documented.name
    return tuple(p if p.name in written else structs.replace(p, name=names.get(p.name, p.name)) for p in overload)


def _omission(written: ByName, code: ByName, may_omit: Collection[str], *, is_open: bool) -> SignatureDifference:
    """A gap puts the next parameter in a wrong position, so neither stars nor the settings excuse it."""
    positional = [name for name, parameter in code.items() if not parameter.is_keyword_only]
    shown = {name for name, parameter in written.items() if not parameter.is_keyword_only}
    last = max((index for index, name in enumerate(positional) if name in shown), default=0)
    gaps = tuple(name for name in positional[:last] if name not in written)
    omitted = gaps if is_open else tuple(name for name in code if name not in written)
    is_minor = not gaps and all(name in may_omit and code[name].default is not None for name in omitted)
    return SignatureDifference("omitted", omitted, is_minor=is_minor)


def _is_in_order(written: ByName, code: ByName) -> bool:
    """The order of keyword-only parameters is free, as long as they come last."""
    positional = [name for name in code if name in written and not code[name].is_keyword_only]
    shown = [n for n in written if n in code and not (code[n].is_keyword_only and written[n].is_keyword_only)]
    return shown[: len(positional)] == positional


def _has_wrong_default(written: Parameter, actual: Parameter) -> bool:
    if written.default is None or actual.default is None:
        return (written.default is not None or written.is_bracketed) != (actual.default is not None)
    return defaults_differ(written.default, actual.default)


def _respelled(actual: Parameter, written: Parameter | None, *, is_right: bool) -> Parameter:
    """Keeps the page's spelling of a parameter. Where its default is wrong, the annotation still stays."""
    if not written or written.is_bracketed:
        return actual
    if is_right:
        return structs.replace(actual, written=written.written)
    name = split_default(written.written)[0]
    equals = " = " if ":" in name else "="
    return structs.replace(actual, written=name if actual.default is None else f"{name}{equals}{actual.default}")
