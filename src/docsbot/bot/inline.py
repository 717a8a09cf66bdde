"""Which findings are shown on their lines, and in what words."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from docsbot.bot.state import Inline
from docsbot.forges.protocol import InlineComment
from docsbot.git import Change
from docsbot.model.errors import UnreadableFileError
from docsbot.model.findings import Finding
from docsbot.model.messages import Language, Message
from docsbot.model.report import Report
from docsbot.render.markdown import fenced, is_safe_to_quote

LONGEST_FIX = 8_000
MAX_FINDINGS_ON_A_LINE = 10
MAX_FILES = 60
"""Each costs a `git diff`. A change with faults in more files than this gets the rest in its summary."""

_SEVERITIES = {"error": Message("**Error:** ", "**错误：** "), "warning": Message("**Warning:** ", "**警告：** ")}


class InlineDraft(Struct, frozen=True):
    """The findings on the same lines."""

    record: Inline
    findings: tuple[Finding, ...]
    comment: InlineComment | None
    """None when the lines are not where a forge is sure to take a comment."""

    @property
    def key(self) -> str:
        return f"{self.record.fingerprint}-{self.record.ordinal}"


def inline_drafts(report: Report, change: Change, fence: Literal["suggestion", "diff"]) -> list[InlineDraft]:
    """Drafts a comment for each place. Errors come first, then findings that have a fix."""
    places = defaultdict(list)
    for finding in sorted(filter(_belongs_inline, report.findings), key=lambda found: (found.path, found.line)):
        places[finding.path, finding.line, finding.end_line].append(finding)
    paths = dict.fromkeys(path for path, _, _ in sorted(places, key=lambda place: _urgency(places[place])))
    lines = {path: _lines(change, path) for path in paths}
    files = {file.path: file for file in change.files_with_renames} if places else {}
    hunks = {path: change.hunks(files[path]) for path in list(paths)[:MAX_FILES] if path in files and lines[path]}
    found = []
    seen: Counter[str] = Counter()
    for (path, first, last), all_findings in places.items():
        findings = all_findings[:MAX_FINDINGS_ON_A_LINE]
        old = lines[path][first - 1 : last]
        fingerprint = _fingerprint(path, old, findings)
        record = Inline(fingerprint, seen[fingerprint])
        seen[fingerprint] += 1
        # Only a forge with suggestion blocks is known to take comments on the unchanged lines of a hunk.
        open_lines = [hunk.shown if fence == "suggestion" else hunk.added for hunk in hunks.get(path, ())]
        placed = is_safe_to_quote(path) and any(
            all(line in shown for line in range(first, last + 1)) for shown in open_lines
        )
        body = record.above(_text(findings, old, fence, report.language)) if placed else ""
        found.append(InlineDraft(record, tuple(findings), InlineComment(path, first, last, body) if placed else None))
    return sorted(found, key=lambda draft: _urgency(draft.findings))


def _belongs_inline(finding: Finding) -> bool:
    """The summary's table says in one row what mirror and evidence findings would say in every version."""
    in_table = not {"mirror", "untested", "test failed"}.isdisjoint(finding.tags)
    return finding.severity != "note" and (finding.suggestion is not None or not in_table)


def _urgency(findings: Sequence[Finding]) -> tuple[bool, bool]:
    return all(found.severity != "error" for found in findings), all(found.suggestion is None for found in findings)


def _lines(change: Change, path: str) -> list[str]:
    with suppress(UnreadableFileError):
        if text := change.head.text(path):
            return text.split("\n")
    return []


def _fingerprint(path: str, old: Sequence[str], findings: Sequence[Finding]) -> str:
    """The fingerprint stays the same wherever the lines move, and whatever language the messages are in.

    An edited line needs a new suggestion. Without one, the same words about the same thing would only be noise.
    """
    named = [found.api or "" for found in findings]
    quoted = [span for found in findings for span in re.findall(r"`([^`]*?)(?::\d+)?`", found.message.render("en"))]
    by_lines = not quoted or any(finding.suggestion is not None for finding in findings)
    traits = [path, *sorted({finding.rule for finding in findings}), *(old if by_lines else sorted(named + quoted))]
    return hashlib.sha256("\0".join(traits).encode(errors="replace")).hexdigest()[:16]


def _text(findings: Sequence[Finding], old: Sequence[str], fence: str, language: Language) -> str:
    parts = [
        f"{_SEVERITIES[found.severity].format(language)}{found.message.render(language)} <sub>`{found.rule}`</sub>"
        for found in findings
    ]
    fix = next((finding.suggestion for finding in findings if finding.suggestion is not None), None)
    if fix is not None and len(fix) + sum(map(len, old)) <= LONGEST_FIX:
        difference = "\n".join([*(f"-{line}" for line in old), *(f"+{line}" for line in fix.split("\n"))])
        if fence == "suggestion" and is_safe_to_quote(fix):
            parts.append(fenced(fix, "suggestion"))
        elif is_safe_to_quote(difference):
            parts.append(fenced(difference, "diff"))
    return "\n\n".join(parts)
