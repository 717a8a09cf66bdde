"""The fenced code of a Markdown page, and whether an edit breaks it."""

import json
import re
from textwrap import dedent

import yaml
from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.markup import masked
from docsbot.pages.pairing import pair_alike
from docsbot.pages.python import parse_python

_FENCE = re.compile(
    r"(?m)^(?P<indent>[ \t]*+(?:[-*+] +|\d+\. +)?)(?P<marks>`{3,}+(?![^\n]*`)|~{3,}+)[ {.]*+(?P<language>\w*+).*\n"
    r"(?P<code>(?:.*\n)*?)(?:[ \t]*+(?P=marks)[`~]*+[ \t]*+$|.*\Z)"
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
    for match in _FENCE.finditer(text) if masked(text) != text else ():
        line, counted = line + text.count("\n", counted, match.start("code")), match.start("code")
        lines = range(line, line + match["code"].count("\n"))
        found.append(Fence(match["language"].lower(), match["code"], lines, len(match["indent"])))
    return found


def broken_fence(old: str, new: str) -> Fence | None:
    """A block of Python, YAML or JSON that parsed in the old text, and no longer does in the new."""
    kept = {fence.code for fence in fences(old)} & {fence.code for fence in fences(new)}
    before, after = ([fence for fence in fences(text) if fence.code not in kept] for text in (old, new))
    pairs = pair_alike([fence.code for fence in before], [fence.code for fence in after], edited=True)
    return next((after[j] for i, j in pairs if _parses(after[j]) is False and _parses(before[i])), None)


def _parses(fence: Fence) -> bool | None:
    """None for a language that docsbot cannot parse."""
    code = dedent(fence.code)
    if fence.language in ("python", "python3", "py"):
        return not isinstance(parse_python(code), SyntaxError)
    try:
        if fence.language == "json":
            json.loads(code)
        elif fence.language in ("yaml", "yml"):
            list(yaml.parse(code, yaml.CSafeLoader))
        else:
            return None
    except (ValueError, RecursionError, yaml.YAMLError):
        return False
    return True
