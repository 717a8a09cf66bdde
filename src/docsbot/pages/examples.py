"""Whether an edit breaks the fenced Python, YAML or JSON of a page."""

import json
import re
from collections.abc import Iterable
from textwrap import dedent

import yaml

from docsbot.pages.fences import Fence, fences
from docsbot.pages.pairing import pair_alike
from docsbot.pages.python import parse_python


def broken_fence(old: str, new: str) -> Fence | None:
    """A block of Python, YAML or JSON that parsed in the old text, and no longer does in the new."""
    if not any(re.search(rf"{opening}[ {{.]*+(?i:py|ya?ml|json)", old) for opening in ("```", "~~~", "::")):
        return None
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
            return not _repeats_a_key(yaml.parse(code, yaml.CSafeLoader))
        else:
            return None
    except (ValueError, RecursionError, yaml.YAMLError):
        return False
    return True


def _repeats_a_key(events: Iterable[yaml.Event]) -> bool:
    """YAML forbids it, though PyYAML lets the last one win."""
    collections: list[list[str | None]] = [[]]
    is_repeated = False
    for event in events:
        if isinstance(event, yaml.NodeEvent):
            collections[-1].append(event.value if isinstance(event, yaml.ScalarEvent) else None)
        if isinstance(event, yaml.CollectionStartEvent):
            collections.append([])
        elif isinstance(event, yaml.CollectionEndEvent):
            keys = list(filter(None, collections.pop()[::2]))
            is_repeated |= isinstance(event, yaml.MappingEndEvent) and len(set(keys)) < len(keys)
    return is_repeated
