"""The parameters that a reStructuredText page describes, and what it says of their defaults and aliases."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from docsbot.pages.python import defaults_differ
from docsbot.pages.rst import Outline, indent_of

# After a colon, the dash of `-1` is its sign.
_BULLET = re.compile(
    r" *+(?:[-+]|\*(?= ))(?P<gap> *+)(?:\*\*(?P<name>[\\*]*+\w[^*]*+)\*\*|(?P<bare>`*+[A-Za-z_]\w*+`*+)(?= *+[(（]))"
    r"(?: *+[(（](?P<type>(?:[^()（）]++|[(（][^()（）]*+[)）])*+)[)）])?"
    r"(?P<separator>(?:[ ：]|:(?!\w++:`))*+(?:(?<![：:])(?<![：:] )[-–—－]++ *+|[-–—－]++(?![\d.]) *+)?)"
)
_FIELD = re.compile(r" *+:(?:param|parameter|arg|argument|key|keyword) (?:[^:]+ )?(?P<name>[\\*]*+\w++):")
_STATED_DEFAULT = re.compile(
    r"(?:默认值?(?:[为是][：:]?|[：:])?|\b[Dd]efault(?:s to| value is| is|:)) *+(?::\w++:)?`*+"
    r"""(?P<value>None|True|False|-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?|'[^'\n]*+'|"[^"\n]*+")"""
    # The value has to end its clause: "1 / n" and "0 in training" say something else.
    r"`*+ *+(?:[。，；）);]|[.,](?!\S)|$)"
)
_ALIAS = re.compile(r"(?:别名|\b[Aa]lias)[为是 ：:`*]*+([A-Za-z_]\w*+)", re.ASCII)
_MAY_REPLACE = re.compile(r"`(\w++)`++ *+可替代 *+`++(\w++)", re.ASCII)


class ListedParameter(Struct, frozen=True):
    """A top-level bullet of a parameter list, or a `:param name:` field."""

    line: int
    names: tuple[str, ...]
    description: str
    """With the lines that are indented below it."""
    parts: re.Match[str]

    @property
    def stated_default(self) -> str | None:
        """The literal that the description gives as the default, unless it gives several."""
        values = {found["value"].replace("`", "") for found in _STATED_DEFAULT.finditer(self.description)}
        return values.pop() if len(values) == 1 else None

    def contradicts(self, default: str | None) -> bool:
        """Of a None, the description may rightly say what it comes to."""
        stated = self.stated_default
        return bool(stated and default and default != "None" and defaults_differ(stated, default))


def bullets(
    outline: Outline, lines: Sequence[str], among: Iterable[int], known: Collection[str]
) -> list[ListedParameter]:
    """The items of one list. A name that is not bold counts only if it is `known`."""
    found, top = [], None
    for number in among:
        parts = _BULLET.match(lines[number - 1]) if outline.kinds[number] == "text" else None
        if parts and (parts["name"] or parts["bare"].strip("`") in known):
            top = indent_of(parts.string) if top is None else top
            if indent_of(parts.string) <= top + 1:
                found.append(_listed(lines, number, parts["name"] or parts["bare"], parts))
    return found


def fields(outline: Outline, lines: Sequence[str], among: Iterable[int]) -> list[ListedParameter]:
    matches = ((number, _FIELD.match(lines[number - 1])) for number in among if outline.kinds[number] == "text")
    return [_listed(lines, number, parts["name"], parts) for number, parts in matches if parts]


def aliases_in(lines: Sequence[str], listed: Iterable[ListedParameter]) -> dict[str, str]:
    """Each further keyword that the page names, with the parameter that it stands for."""
    in_notes = {alias: name for line in lines for alias, name in _MAY_REPLACE.findall(line)}
    return in_notes | {alias: item.names[0] for item in listed for alias in _ALIAS.findall(item.description)}


def _listed(lines: Sequence[str], number: int, written: str, parts: re.Match[str]) -> ListedParameter:
    names = re.findall(r"\w+", re.split("[(（]", written)[0].replace("\\", ""))
    description = " ".join([parts.string[parts.end() :], *_indented_below(lines, number)]).strip()
    return ListedParameter(number, tuple(names), description, parts)


def _indented_below(lines: Sequence[str], number: int) -> Iterator[str]:
    """Up to a list within the item, whose entries have defaults of their own."""
    indent = indent_of(lines[number - 1])
    for index in range(number, len(lines)):
        if lines[index].strip():
            if indent_of(lines[index]) <= indent or _BULLET.match(lines[index]):
                return
            yield lines[index].strip()
