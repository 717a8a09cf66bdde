"""Findings gathered so that a report says each thing once."""

from collections.abc import Hashable, Iterable, Sequence

from docsbot.model.findings import GRAVEST_FIRST, Finding
from docsbot.model.messages import first_sentence

Group = list[Finding]
"""Findings that say the very same, such as one fault in five versions."""

_FEWEST_TO_FOLD = 3


def grouped(findings: Iterable[Finding]) -> list[Group]:
    """The gravest first."""
    groups: dict[Hashable, Group] = {}
    for finding in findings:
        groups.setdefault((finding.severity, finding.rule, finding.message), []).append(finding)
    return sorted(groups.values(), key=lambda group: GRAVEST_FIRST.index(group[0].severity))


def causes(findings: Iterable[Finding]) -> list[list[Group]]:
    """Groups of one cause together: those of a rule that differ only in what they quote, and all its notes."""
    alike: dict[Hashable, list[Group]] = {}
    for group in grouped(findings):
        first = group[0]
        wording = None if first.severity == "note" else first_sentence(first.message).message
        alike.setdefault((first.severity, first.rule, wording), []).append(group)
    return [
        cause
        for groups in alike.values()
        for cause in ([groups] if len(groups) >= _FEWEST_TO_FOLD else [[group] for group in groups])
    ]


def places(findings: Iterable[Finding]) -> list[tuple[str, int]]:
    return list(dict.fromkeys((finding.path, finding.line) for finding in findings))


def size(groups: Sequence[Group]) -> int:
    """How many things there are to mend. An edit that four versions lack is one, and so is a claim."""
    return sum(1 if {"mirror", "evidence", "loss"} & set(group[0].tags) else len(places(group)) for group in groups)
