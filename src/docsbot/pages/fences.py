"""The fenced code of a Markdown page."""

import re

from msgspec import Struct

from docsbot.model.cache import scoped_cache

# A longer row of tildes with no language is more likely the underline of a reStructuredText title.
_FENCE = (
    r"(?m)^(?P<indent>[ \t]*+(?:[-*+] +|\d+\. +)?)(?P<marks>`{3,}+(?![^\n]*`)|~~~(?!~)|~++(?= ?\w))"
    r"[ {.]*+(?P<language>\w*+).*\n(?P<code>(?:.*\n)*?)(?:[ \t]*+(?P=marks)[`~]*+[ \t]*+$|.*\Z)"
)


class Fence(Struct, frozen=True):
    language: str
    code: str
    lines: range
    """The numbers of the lines between the two markers."""
    indent: int
    """Of the opening marker. So much of each line's indentation belongs to the page, and not to the code."""


@scoped_cache(64)
def fences(text: str) -> list[Fence]:
    found, line, counted = [], 1, 0
    for match in re.finditer(_FENCE, text) if "```" in text or "~~~" in text else ():
        line, counted = line + text.count("\n", counted, match.start("code")), match.start("code")
        lines = range(line, line + match["code"].count("\n"))
        found.append(Fence(match["language"].lower(), match["code"], lines, len(match["indent"])))
    return found
