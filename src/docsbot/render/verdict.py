"""The verdict in one line, which every rendering opens or ends with."""

from collections.abc import Iterator, Sequence

from docsbot.model.findings import Tag
from docsbot.model.messages import Counted, Message, Text, sentences
from docsbot.model.report import Report
from docsbot.render.causes import Group, grouped, size

_NO_DOCS = Message("This change touches no docs.", "本次变更不涉及文档。")
_CHANGES_NEEDED = Message("Changes needed: {problems}.", "需要修改：{problems}。")
_ERRORS = Counted("{count} errors", "{count} 处错误", "one error")
_OTHER_ERRORS = Counted("{count} other errors", "{count} 处其他错误", "one other error")
_KINDS: dict[Tag, Counted] = {
    "differs": Counted("{count} copies differ", "{count} 处内容在各版本间不一致", "one copy differs"),
    "mirror": Counted(
        "{count} edits are missing in other versions",
        "{count} 处修改尚未同步到其他版本",
        "one edit is missing in other versions",
    ),
    "test failed": Counted(
        "{count} claims failed their tests", "{count} 个 API 未通过测试", "one claim failed its test"
    ),
    "untested": Counted("{count} claims lack evidence", "{count} 个 API 缺少测试依据", "one claim lacks evidence"),
}
_IN_STEP = Message("All {count} versions are in step.", "{count} 个版本均已同步。")
_IN_STEP_OR_WAIVED = Message("The versions are in step, waivers aside.", "除已豁免的部分外，各版本均已同步。")
_NO_ERRORS = Message("No errors.", "未发现错误。")
_ALL_CLEAR = Message("Nothing to change.", "没有需要修改的地方。")
_TO_LOOK_AT = Counted("{count} things to look at.", "有 {count} 处请确认。", "One thing to look at.")
_NO_PASS_YET = Counted(
    "{count} claims still need a passing test.",
    "{count} 个 API 还缺少测试结果。",
    "One claim still needs a passing test.",
)
_ALL_PASSED = Message("Every claim passed a test.", "涉及的 API 均已通过测试。")
_SOME_CELLS = Message(
    "Tested in full on {passed} of the {total} claimed combinations of version and hardware.",
    "声明支持的 {total} 个版本与硬件组合中，{passed} 个已完整通过测试。",
)


def headline(report: Report) -> str:
    """Plain text that quotes nothing from the change."""
    groups = grouped(report.findings)
    if not report.pages and not groups:
        text = _NO_DOCS()
    elif report.failed:
        text = _CHANGES_NEEDED(problems=list(_problems([group for group in groups if group[0].severity == "error"])))
    else:
        text = sentences(*_without_errors(report, groups))
    return text.render(report.language)


def _problems(errors: Sequence[Group]) -> Iterator[Text]:
    kinds = [next((kind for tag, kind in _KINDS.items() if tag in group[0].tags), _ERRORS) for group in errors]
    for kind in (*_KINDS.values(), _ERRORS):
        if count := size([group for group, own in zip(errors, kinds, strict=True) if own is kind]):
            yield (_OTHER_ERRORS if kind is _ERRORS and len(set(kinds)) > 1 else kind).of(count)


def _without_errors(report: Report, groups: Sequence[Group]) -> Iterator[Text]:
    if len(report.versions) > 1 and report.in_step:
        yield (_IN_STEP_OR_WAIVED if report.waivers else _IN_STEP)(count=len(report.versions))
    else:
        yield _NO_ERRORS() if groups else _ALL_CLEAR()
    warnings = [group for group in groups if group[0].severity == "warning"]
    untested = [group for group in warnings if "untested" in group[0].tags]
    if others := size(warnings) - size(untested):
        yield _TO_LOOK_AT.of(others)
    if untested:
        yield _NO_PASS_YET.of(size(untested))
    elif report.claims and all(claim.verdict == "passed" for claim in report.claims):
        cells = [cell.verdict == "passed" for claim in report.claims for cell in claim.cells]
        yield _ALL_PASSED() if all(cells) else _SOME_CELLS(passed=sum(cells), total=len(cells))
