"""An audit as text, JSON or CSV."""

import csv
import io
from collections.abc import Iterator

from docsbot.model.messages import Message
from docsbot.render.json import json_text
from docsbot.render.terminal import printable
from docsbot.review.audit import Audit
from docsbot.review.audit.differences import LIKELY, Difference
from docsbot.review.audit.matrix import MatrixRow
from docsbot.site.placeholders import expand

LIKELY_MISTAKES = Message("Likely mistakes", "可能的错误")
_PROBABLY_MEANT = Message("Differences that look deliberate", "可能是有意的差异")
_SUMMARY = Message(
    "Versions: {versions}. APIs: {apis}. Likely mistakes: {likely}. Other differences: {other}.",
    "版本：{versions}。API：{apis} 个。可能的错误：{likely} 处。其他差异：{other} 处。",
)


def summary(audit: Audit) -> str:
    likely = sum(difference.likelihood >= LIKELY for difference in audit.differences)
    return _SUMMARY.format(
        audit.language,
        versions=list(dict.fromkeys(version.label for matrix in audit.matrices for version in matrix.versions)),
        apis=sum(len(matrix.rows) for matrix in audit.matrices),
        likely=likely,
        other=len(audit.differences) - likely,
    )


def audit_text(audit: Audit) -> str:
    sections = []
    for title, likely in ((LIKELY_MISTAKES, True), (_PROBABLY_MEANT, False)):
        lines = [
            printable(
                f"{difference.path}:{difference.line}: {difference.message.render(audit.language)} [{difference.kind}]"
            )
            for difference in audit.differences
            if (difference.likelihood >= LIKELY) == likely
        ]
        sections += ["\n".join([f"{title.format(audit.language)} ({len(lines)})", *lines])] * bool(lines)
    return "\n\n".join([*sections, summary(audit)])


def audit_json(audit: Audit) -> str:
    return json_text(
        {
            "differences": [_described(difference) for difference in audit.differences],
            "matrix": [
                {"api": row.api, "versions": dict(_listings(row))} for matrix in audit.matrices for row in matrix.rows
            ],
        },
        audit.language,
    )


def audit_csv(audit: Audit) -> str:
    """With a byte order mark, without which Excel reads Chinese as the local code page."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["rank", "likely_mistake", "kind", "api", "path", "line", "message"])
    for rank, each in enumerate(audit.differences, 1):
        texts = map(_as_text, (each.kind, each.api or "", each.path))
        likely = "yes" if each.likelihood >= LIKELY else "no"
        writer.writerow(
            [rank, likely, *texts, each.line, _as_text(each.message.render(audit.language).replace("`", ""))]
        )
    return "\ufeff" + output.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith("\t") else cell


def _described(difference: Difference) -> dict[str, object]:
    fields = {name: getattr(difference, name) for name in ("kind", "api", "path", "line", "message")}
    return fields | {"likely_mistake": difference.likelihood >= LIKELY}


def _listings(row: MatrixRow) -> Iterator[tuple[str, dict[str, object]]]:
    for version, listing in row.listings.items():
        entry = listing.entry
        tested = {hardware: verdict for (label, hardware), verdict in row.tested.items() if label == version.label}
        fields = {"name": entry.name, "path": listing.path, "line": entry.line, "support": entry.support}
        yield (
            version.label,
            fields
            | {"limits": entry.limits, "dtypes": entry.dtypes, "notes": expand(entry.notes, version), "tested": tested},
        )
