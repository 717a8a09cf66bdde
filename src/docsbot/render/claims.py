"""The table of edits and claims, and the grid of what was tested, as rows of inline Markdown."""

from collections.abc import Sequence

from docsbot.model.messages import Language, Message, Text, Trusted, listing, quote
from docsbot.model.report import EditSummary, Report, Waiver

Table = tuple[list[str], list[list[str]]]
"""A header and its rows."""

_MOST_APIS_IN_A_CELL = 3

_EDIT_COLUMNS = (Message("API", "API"), Message("Change", "变更"), Message("Versions", "版本"))
_EVIDENCE = Message("Evidence", "测试依据")
_MAPPING_COLUMNS = (Message("API", "API"), Message("Matcher", "Matcher"), Message("Converter test", "转换测试"))
_GRID_COLUMNS = (Message("API", "API"), Message("Version", "版本"))
_ANY_HARDWARE = Message("Result", "结果")
_TO = Message("{first} to {last}", "{first} 至 {last}")
_MISSING_IN = Message("{made}; **missing in {lagging}**", "{made}；**{lagging} 未同步**")
_AND_MORE = Message("{apis} and {count} more", "{apis} 等，另有 {count} 个")
_CELLS = {
    "passed": Message("passed", "通过"),
    "failed": Message("**failed**", "**失败**"),
    "reported": Message("reported", "作者自述"),
}
_UNTESTED = Message("untested", "未测试")
_WAIVED = Message("Waived in {versions}: {what}", "{versions} 已豁免：{what}")
_EVERYTHING = Message("all edits", "全部修改")
_BECAUSE = Message("{waiver}, because {reason}", "{waiver}，原因：{reason}")


def edit_table(report: Report) -> Table:
    """One row for each edit, however many versions have it. Rows that need something come first."""
    language = report.language
    claims = {claim.api: claim for claim in report.claims if claim.matcher is None}
    header = [column.format(language) for column in (*_EDIT_COLUMNS, *[_EVIDENCE] * bool(claims))]
    rows: list[list[str]] = []
    for edit in sorted(report.edits, key=lambda edit: (not edit.lagging, edit.api not in claims)):
        evidence = [claims[edit.api].summary.render(language) if edit.api in claims else ""] * bool(claims)
        rows.append([quote(edit.api), edit.change.render(language), _versions_cell(edit, report), *evidence])
    return list(header), rows


def mapping_table(report: Report) -> Table:
    groups: dict[tuple[Text, Text], list[str]] = {}
    for claim in report.claims:
        if claim.matcher is not None:
            groups.setdefault((claim.matcher, claim.summary), []).append(claim.api)
    header: list[str] = [column.format(report.language) for column in _MAPPING_COLUMNS]
    return header, [
        [some(apis, report.language), *(text.render(report.language) for text in columns)]
        for columns, apis in groups.items()
    ]


def grid_table(report: Report) -> Table:
    """API by version by hardware. A cell that is only a copy of a tested one says that it is untested."""
    language = report.language
    hardware = list(dict.fromkeys(cell.hardware for claim in report.claims for cell in claim.cells))
    header: list[str] = [column.format(language) for column in _GRID_COLUMNS]
    header += [quote(name) if name else _ANY_HARDWARE.format(language) for name in hardware]
    rows: list[list[str]] = []
    for claim in report.claims:
        alike: dict[tuple[str, ...], list[str]] = {}
        for version in dict.fromkeys(cell.version for cell in claim.cells):
            verdicts = {cell.hardware: cell.verdict for cell in claim.cells if cell.version == version}
            cells = (
                _CELLS.get(verdicts[name], _UNTESTED).format(language) if name in verdicts else "" for name in hardware
            )
            alike.setdefault(tuple(cells), []).append(version)
        rows += [[quote(claim.api), _span(versions, report), *cells] for cells, versions in alike.items()]
    return header, rows


def next_steps(report: Report) -> dict[tuple[str, ...], list[str]]:
    """Each set of things that the author could do, with the APIs that it would settle."""
    steps: dict[tuple[str, ...], list[str]] = {}
    for claim in report.claims:
        if claim.next_steps:
            steps.setdefault(tuple(step.render(report.language) for step in claim.next_steps), []).append(claim.api)
    return steps


def notices(report: Report) -> list[str]:
    """What is said of the change as a whole, and its waivers."""
    return [text.render(report.language) for text in (*report.notices, *map(_waiver_text, report.waivers))]


def _waiver_text(waiver: Waiver) -> Text:
    text = _WAIVED(versions=waiver.versions, what=waiver.apis or _EVERYTHING)
    return _BECAUSE(waiver=text, reason=waiver.reason) if waiver.reason else text


def some(apis: Sequence[str], language: Language, most: int = _MOST_APIS_IN_A_CELL) -> Trusted:
    if len(apis) <= most + 1:
        return listing(apis, language)
    return _AND_MORE.format(language, apis=apis[:most], count=len(apis) - most)


def _versions_cell(edit: EditSummary, report: Report) -> str:
    made = _span(edit.versions, report)
    return _MISSING_IN.format(report.language, made=made, lagging=_span(edit.lagging, report)) if edit.lagging else made


def _span(labels: Sequence[str], report: Report) -> Trusted:
    """Three or more versions in a row are written as a range."""
    shown = [Trusted(label) if label.replace(".", "").isalnum() else quote(label) for label in labels]
    start = report.versions.index(labels[0]) if labels[0] in report.versions else 0
    if len(labels) > 2 and tuple(labels) == report.versions[start : start + len(labels)]:
        return _TO.format(report.language, first=shown[0], last=shown[-1])
    return listing(shown, report.language)
