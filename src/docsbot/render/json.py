"""A report as JSON."""

import json

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from docsbot.model.messages import Language, Text
from docsbot.model.report import Report

_FIELDS = ("previews", "edits", "waivers", "versions")
_FINDING_FIELDS = ("rule", "severity", "path", "line", "end_line", "api", "target", "suggestion", "message")
_CLAIM_FIELDS = ("api", "verdict", "path", "line", "dtypes", "cells", "proofs")


def render_json(report: Report) -> str:
    claims = [picked(claim, _CLAIM_FIELDS) for claim in report.claims]
    findings = [picked(finding, _FINDING_FIELDS) for finding in report.findings]
    rest = {"claims": claims, "remarks": report.notices}
    return json_text({"findings": findings} | picked(report, _FIELDS) | rest, report.language)


def json_text(value: object, language: Language = "en") -> str:
    def plain(other: object) -> object:
        if isinstance(other, Text):
            return other.render(language)
        return asdict(other) if isinstance(other, Struct) else msgspec.to_builtins(other)

    # msgspec's own encoder refuses a file name that is not UTF-8.
    return json.dumps(value, default=plain, ensure_ascii=False)


def picked(value: object, fields: tuple[str, ...]) -> dict[str, object]:
    """Only what the manual lists, since programs come to rely on whatever they are given."""
    return {field: getattr(value, field) for field in fields}
