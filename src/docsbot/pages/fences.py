"""The code blocks of a page: fenced, indented, or under a reStructuredText directive."""

import re

from msgspec import Struct

from docsbot.model.cache import scoped_cache

# A longer row of tildes with no language is more likely the underline of a reStructuredText title.
_FENCE = (
    r"(?m)^(?P<indent>[ \t]*+(?:[-*+] +|\d+\. +)?)(?P<marks>`{3,}+(?![^\n]*`)|~~~(?!~)|~++(?= ?\w))"
    r"[ {.]*+(?P<language>\w*+).*\n(?P<code>(?:.*\n)*?)(?:[ \t]*+(?P=marks)[`~]*+[ \t]*+$|.*\Z)"
)
_INDENTED = (
    r"(?m)^(?:(?P<margin> *+)(?:\.\. (?:code-block|code|sourcecode):: *+(?P<language>\w*+).*|[^.:\s].*::)"
    r"\n(?: ++:.*\n)*+\n(?P<literal>(?:\n*+(?P=margin)[ \t].*\n)++)"
    # Below a list item or a marker such as `!!! note`, indented text is that item's prose.
    r"|(?<=\n\n)[^\W\d].*\n\n(?P<code>(?:\n*+(?: {4}|\t).*\n)++))"
)


class Fence(Struct, frozen=True):
    language: str
    code: str
    lines: range
    """The numbers of the lines of code."""
    indent: int
    """So much of each line's indentation belongs to the page, and not to the code."""


@scoped_cache(64)
def fences(text: str) -> list[Fence]:
    fenced = list(re.finditer(_FENCE, text)) if "```" in text or "~~~" in text else []
    spans = [(each.span("code"), each["language"], len(each["indent"])) for each in fenced]
    if "\n\n " in text or "\n\n\t" in text:
        outside = re.sub(_FENCE, lambda each: "#" * len(each[0]), text) if fenced else text
        for each in re.finditer(_INDENTED, outside):
            group = "code" if each["code"] else "literal"
            margin = min(len(line) - len(line.lstrip()) for line in each[group].split("\n") if line)
            spans.append((each.span(group), each["language"] or "", margin))
    found, line, counted = [], 1, 0
    for (start, stop), language, indent in sorted(spans):
        line, counted = line + text.count("\n", counted, start), start
        found.append(
            Fence(language.lower(), text[start:stop], range(line, line + text.count("\n", start, stop)), indent)
        )
    return found
