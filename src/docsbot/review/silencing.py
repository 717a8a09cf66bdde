"""Comments that silence rules on one line."""

import re
from collections.abc import Sequence

from docsbot.review.page import DocsPage
from docsbot.review.rule import Rule

MARKER = "docsbot: ignore"
_NAME = r"[A-Za-z]++(?:[/-][A-Za-z]++)*+"


def is_silenced(rule: Rule, page: DocsPage, number: int, skip_markers: Sequence[str]) -> bool:
    """Whether the line holds the marker, or comes after a comment that holds nothing else."""
    if "prose" in rule.tags and any(marker in page.line(number) for marker in skip_markers):
        return True
    if "mirror" in rule.tags or "evidence" in rule.tags or MARKER not in page.text:
        return False
    # reStructuredText has no comment within a line, and wants a blank line after one of its own.
    above = page.line(number - 1).strip() or page.line(number - 2)
    on_its_own = re.match(rf"\s*+(?:\.\.|<!--|#)\s*+{MARKER}", above)
    return _covers(page.line(number), rule.id) or bool(on_its_own and _covers(above, rule.id))


def _covers(line: str, rule: str) -> bool:
    """A name may be a rule, its family or its second part. Words that look like no name are a reason."""
    _, marker, rest = line.partition(MARKER)
    words = re.findall(_NAME, re.split(r"-->|\s--\s", rest)[0])
    names = [word for word in words if "/" in word or (word == words[0] and ("-" in word or len(words) == 1))]
    return bool(marker) and (not names or not {rule, *rule.split("/")}.isdisjoint(map(str.lower, names)))
