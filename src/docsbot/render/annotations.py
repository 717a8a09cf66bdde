"""A report as GitHub Actions workflow commands, which show on the diff even with a read-only token."""

from docsbot.model.findings import Finding
from docsbot.model.messages import Language
from docsbot.model.report import Report
from docsbot.render.causes import grouped
from docsbot.render.verdict import headline

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = "%\r\n"
_IN_PROPERTY = "%\r\n:,"


def render_annotations(report: Report) -> str:
    # Findings that differ only in the version that lags would pile up on one line.
    shown = {
        (finding.path, finding.line, finding.message): finding
        for group in grouped(report.findings)
        for finding in group
    }
    return "\n".join([*(_annotation(finding, report.language) for finding in shown.values()), headline(report)])


def _annotation(finding: Finding, language: Language) -> str:
    properties = {"file": finding.path, "line": finding.line, "endLine": finding.end_line, "title": finding.rule}
    listed = ",".join(f"{key}={_escaped(str(value), _IN_PROPERTY)}" for key, value in properties.items())
    return f"::{_LEVELS[finding.severity]} {listed}::{_escaped(finding.message.render(language), _IN_MESSAGE)}"


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in special})
