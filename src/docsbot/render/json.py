"""A report as JSON."""

import json

import msgspec

from docsbot.model.report import Report

_FIELDS = ("findings", "claims", "previews", "edits", "waivers", "versions", "remarks")
_CLAIM_FIELDS = ("api", "verdict", "path", "line", "dtypes", "cells", "proofs")


def render_json(report: Report) -> str:
    claims = [_picked(claim, _CLAIM_FIELDS) for claim in report.claims]
    return json_text(_picked(report, _FIELDS) | {"claims": claims})


def json_text(value: object) -> str:
    # msgspec's own encoder refuses a file name that is not UTF-8.
    return json.dumps(msgspec.to_builtins(value, enc_hook=str.__str__), ensure_ascii=False)


def _picked(value: object, fields: tuple[str, ...]) -> dict[str, object]:
    """Only what the manual lists, since programs come to rely on whatever they are given."""
    return {field: getattr(value, field) for field in fields}
