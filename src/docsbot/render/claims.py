"""The table of edits and claims, and the grid of what was tested, as rows of inline Markdown."""

from collections.abc import Sequence

from docsbot.model.messages import Language, Message, Text, Trusted, listing, quote
from docsbot.model.report import EditSummary, Report, Waiver

Table = tuple[list[str], list[list[str]]]
"""A header and its rows."""

_MOST_APIS_IN_A_CELL = 3
_MOST_ROWS_ALIKE = 5

_EDIT_COLUMNS = (Message("API", "API"), Message("Change", "变更"), Message("Versions", "版本"))
_EVIDENCE = Message("Evidence", "测试依据")
_MAPPING_COLUMNS = (Message("API", "API"), Message("Matcher", "Matcher"), Message("Converter test", "转换测试"))
_GRID_COLUMNS = (Message("API", "API"), Message("Version", "版本"))
_ANY_HARDWARE = Message("Result", "结果")
_ALL_VERSIONS = Message("all {count}", "全部 {count} 个版本")
_MISSING_IN = Message("{made}; **missing in {lagging}**", "{made}；**{lagging} 未同步**")
_AND_MORE = Message("{apis} and {count} more", "{apis} 等 {total} 项")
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
    """One row for each kind of edit, however many versions have it. Rows that need something come first."""
    language = report.language
    claims = {claim.api: claim for claim in report.claims if claim.matcher is None and claim.is_weighed}
    header: list[str] = [column.format(language) for column in (*_EDIT_COLUMNS, *[_EVIDENCE] * bool(claims))]
    alike: dict[tuple[str, ...], list[str]] = {}
    for edit in sorted(report.edits, key=lambda edit: (not edit.lagging, edit.api not in claims)):
        evidence = [claims[edit.api].summary.render(language) if edit.api in claims else ""] * bool(claims)
        alike.setdefault((edit.change.render(language), _versions_cell(edit, report), *evidence), []).append(edit.api)
    by_name: dict[str, list[list[str]]] = {}
    for cells, apis in alike.items():
        for name in _row_names(apis, language):
            by_name.setdefault(name, []).append([name, *cells])
    return header, [row for rows in by_name.values() for row in rows]


def _row_names(apis: Sequence[str], language: Language) -> Sequence[str]:
    return [some(apis, language)] if len(apis) > _MOST_ROWS_ALIKE else [quote(api) for api in apis]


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
    if all(cell.verdict == "unverified" for claim in report.claims for cell in claim.cells):
        return [], []
    hardware = list(dict.fromkeys(cell.hardware for claim in report.claims for cell in claim.cells))
    header: list[str] = [column.format(language) for column in _GRID_COLUMNS]
    header += [quote(name) if name else _ANY_HARDWARE.format(language) for name in hardware]
    grid: dict[tuple[str, ...], list[str]] = {}
    for claim in report.claims:
        alike: dict[tuple[str, ...], list[str]] = {}
        for version in dict.fromkeys(cell.version for cell in claim.cells):
            verdicts = {cell.hardware: cell.verdict for cell in claim.cells if cell.version == version}
            cells = (
                _CELLS.get(verdicts[name], _UNTESTED).format(language) if name in verdicts else "" for name in hardware
            )
            alike.setdefault(tuple(cells), []).append(version)
        for marks, versions in alike.items():
            grid.setdefault((_versions(versions, report), *marks), []).append(claim.api)
    rows = [[name, *cells] for cells, apis in grid.items() for name in _row_names(apis, language)]
    order = {quote(claim.api): number for number, claim in enumerate(report.claims)}
    return header, sorted(rows, key=lambda row: order.get(Trusted(row[0]), -1))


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
    return _AND_MORE.format(language, apis=apis[:most], count=len(apis) - most, total=len(apis))


def _versions_cell(edit: EditSummary, report: Report) -> str:
    made, lagging = (_versions(labels, report) for labels in (edit.versions, edit.lagging))
    return _MISSING_IN.format(report.language, made=made, lagging=lagging) if edit.lagging else made


def _versions(labels: Sequence[str], report: Report) -> Trusted:
    """Never a range, which would imply the releases in between."""
    if len(labels) > 2 and tuple(labels) == report.versions:
        return _ALL_VERSIONS.format(report.language, count=len(labels))
    return listing(
        [Trusted(label) if label.replace(".", "").isalnum() else quote(label) for label in labels], report.language
    )
