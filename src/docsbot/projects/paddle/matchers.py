"""What each common Matcher makes of a call, and where a mapping page says otherwise."""

from collections.abc import Mapping

from msgspec import Struct

from docsbot.projects.paddle.converter import Converter, MappingEntry
from docsbot.projects.paddle.mapping_page import ArgumentRow, ParsedMapping

PREFIX_MATCHER = "ChangePrefixMatcher"
_NAME_MATCHER = "ChangeAPIMatcher"
_TABLE_MATCHER = "GenericMatcher"
# Its entries name the dtype of the tensor to make, where all others name the function to call.
_DTYPE_MATCHER = "TensorMatcher"
# Unless an entry renames them, the generic Matcher drops these or writes further code for them.
_SPECIAL_ARGUMENTS = ("requires_grad", "dtype", "out", "pin_memory", "device", "layout", "memory_format", "generator")


class Conversion(Struct, frozen=True):
    matcher: str
    targets: tuple[str, ...]
    """What the call becomes. For an alias, a page may also keep the alias's own name. Empty when unknown."""
    keywords: Mapping[str, list[str]] = {}
    """What each keyword becomes, of those for which that is known."""
    keeps_keywords: bool = False

    @property
    def is_identical(self) -> bool:
        """Only the package's name changes, so there is nothing for a page to say."""
        return self.matcher == PREFIX_MATCHER


class MappingDifference(Struct, frozen=True):
    line: int
    page: tuple[str, ...]
    converter: tuple[str, ...]
    argument: str | None = None
    """None when they differ about the API itself."""


def conversion_of(api: str, converter: Converter) -> Conversion | None:
    entry = converter.entry(api)
    if not (entry and entry.matcher):
        return None
    if entry.matcher == PREFIX_MATCHER:
        names = dict.fromkeys([converter.main_name(api), api])
        return Conversion(entry.matcher, tuple(map(converter.with_target_package, names)))
    targets = (entry.target,) if entry.target and entry.matcher != _DTYPE_MATCHER else ()
    if entry.matcher == _NAME_MATCHER:
        return Conversion(entry.matcher, targets, keeps_keywords=True)
    return Conversion(entry.matcher, targets, _keywords(entry, converter))


def find_difference(
    page: ParsedMapping, conversion: Conversion, aliases: Mapping[str, str]
) -> MappingDifference | None:
    """The first thing that the two say differently. `aliases` are the further keywords that the target takes."""
    pairs = [(pair.target, pair.rows) for pair in page.comparisons if pair.target]
    agreeing = [rows for target, rows in pairs if target.name in conversion.targets]
    if pairs and conversion.targets and not agreeing:
        return MappingDifference(pairs[0][0].line, (pairs[0][0].name,), conversion.targets[:1])
    # An entry has one table of renames, which on a page of overloads cannot fit them all.
    for row in agreeing[0] if len(agreeing) == 1 else ():
        converted = _converted(row, conversion)
        if converted and {aliases.get(n, n) for n in converted}.isdisjoint(aliases.get(n, n) for n in row.target):
            return MappingDifference(row.line, row.target, tuple(converted), row.source[0])
    return None


def _converted(row: ArgumentRow, conversion: Conversion) -> list[str]:
    if len(row.source) != 1 or not row.target:
        return []
    return [*row.source] if conversion.keeps_keywords else conversion.keywords.get(row.source[0], [])


def _keywords(entry: MappingEntry, converter: Converter) -> dict[str, list[str]]:
    """Many Matchers deal with a few arguments in their own code, and leave the rest to the generic one."""
    own_code = "" if entry.matcher == _TABLE_MATCHER else converter.matcher_code(entry.matcher or "")
    if entry.matcher != _TABLE_MATCHER and f"{_TABLE_MATCHER}.generate_code(self, kwargs)" not in own_code:
        return {}
    table = {name: name for name in entry.arguments if name not in _SPECIAL_ARGUMENTS} | entry.renames
    return {
        name: [each for each in ([converted] if isinstance(converted, str) else converted) if each]
        for name, converted in table.items()
        if name not in entry.refused and f"'{name}'" not in own_code
    }
