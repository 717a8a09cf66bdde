"""Comments that silence rules on one line."""

import re
from collections.abc import Sequence

MARKER = "docsbot: ignore"


def is_silenced(rule: str, lines: Sequence[str], number: int, skip_markers: Sequence[str]) -> bool:
    """Whether the line holds the marker, or comes after a comment that holds nothing else."""
    line = lines[number - 1]
    if rule.startswith("text/") and any(marker in line for marker in skip_markers):
        return True
    # reStructuredText has no comment within a line, and wants a blank line after one of its own.
    above = next((text for text in reversed(lines[max(0, number - 3) : number - 1]) if text.strip()), "")
    on_its_own = re.match(rf"\s*+(?:\.\.|<!--|#)\s*+{MARKER}", above)
    return _covers(line, rule) or bool(on_its_own and _covers(above, rule))


def _covers(line: str, rule: str) -> bool:
    _, marker, rest = line.partition(MARKER)
    named = re.findall(r"(?<![a-z])[a-z]++/[a-z]++(?:-[a-z]++)*+", rest.partition("-->")[0])
    return bool(marker) and (not named or rule in named)
