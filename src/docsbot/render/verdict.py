"""What every rendering says alike: the verdict in one line, and findings grouped by what they say."""

from collections.abc import Iterable

from docsbot.model.findings import GRAVEST_FIRST, Finding, Tag
from docsbot.model.messages import Message, Text, Trusted, listing, run_together
from docsbot.model.report import Report


class Counted(Message, frozen=True):
    """A message with a `{count}`, and the English for when that is one."""

    one: str

    def of(self, count: int, report: Report) -> Trusted:
        return (
            Trusted(self.one) if count == 1 and report.language == "en" else self.format(report.language, count=count)
        )


_NO_DOCS = Message("This change touches no docs.", "本次变更不涉及文档。")
_CHANGES_NEEDED = Message("Changes needed: {problems}.", "需要修改：{problems}。")
_LAGGING = Counted(
    "{count} edits are missing in other versions",
    "{count} 处修改未同步到其他版本",
    "one edit is missing in other versions",
)
_DIFFERING = Counted("{count} copies differ", "{count} 处各版本写法不一致", "one copy differs")
_FAILED = Counted("{count} claims failed their tests", "{count} 项声明未通过测试", "one claim failed its test")
_UNTESTED = Counted("{count} claims lack evidence", "{count} 项声明缺少依据", "one claim lacks evidence")
_ERRORS = Counted("{count} errors", "{count} 处错误", "one error")
_KINDS: dict[Tag, Counted] = {"differs": _DIFFERING, "mirror": _LAGGING, "test failed": _FAILED, "untested": _UNTESTED}
_IN_STEP = Message("All {count} versions are in step.", "{count} 个版本均已同步。")
_IN_STEP_OR_WAIVED = Message("The versions are in step, waivers aside.", "除已豁免的以外，各版本均已同步。")
_NO_ERRORS = Message("No errors.", "没有发现错误。")
_ALL_CLEAR = Message("Nothing to change.", "没有需要修改的地方。")
_TO_LOOK_AT = Counted("{count} things to look at.", "有 {count} 处需要确认。", "One thing to look at.")
_ADD_TEST = Message("One thing to add: how you tested this.", "还请补充：你是如何测试的。")
_ALSO_ADD_TEST = Message("Please also say how you tested this.", "另请补充测试依据。")
_SOME_CELLS = Message(
    "Tested in full on {passed} of the {total} claimed combinations of version and hardware.",
    "声明的 {total} 个版本与硬件组合中，{passed} 个已完整通过测试。",
)
_ALL_PASSED = Message("Every claim passed a test.", "所有支持声明均已通过测试。")


def headline(report: Report) -> str:
    """The verdict, as plain text that quotes nothing from the change."""
    language = report.language
    if not report.pages and not report.findings:
        return _NO_DOCS.format(language)
    groups = [group[0] for group in grouped(report.findings)]
    if report.failed:
        kinds = [_kind(finding) for finding in groups if finding.severity == "error"]
        problems = [
            kind.of(kinds.count(kind), report)
            for kind in (_LAGGING, _DIFFERING, _FAILED, _UNTESTED, _ERRORS)
            if kind in kinds
        ]
        return _CHANGES_NEEDED.format(language, problems=listing(problems, language))
    warnings = [finding for finding in groups if finding.severity == "warning"]
    others = [finding for finding in warnings if "untested" not in finding.tags]
    if len(report.versions) > 1 and report.in_step:
        sentences = [(_IN_STEP_OR_WAIVED if report.waivers else _IN_STEP).format(language, count=len(report.versions))]
    else:
        sentences = [(_NO_ERRORS if groups else _ALL_CLEAR).format(language)]
    if others:
        sentences.append(_TO_LOOK_AT.of(len(others), report))
    if len(warnings) > len(others):
        sentences.append((_ALSO_ADD_TEST if others else _ADD_TEST).format(language))
    elif report.claims and all(claim.verdict == "passed" for claim in report.claims):
        cells = [cell.verdict == "passed" for claim in report.claims for cell in claim.cells]
        sentences.append(
            (_ALL_PASSED if all(cells) else _SOME_CELLS).format(language, passed=sum(cells), total=len(cells))
        )
    return run_together(sentences, language)


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The gravest first. The same fault in five versions is one group, because its findings say the same."""
    groups: dict[tuple[str, str, Text], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.severity, finding.rule, finding.message), []).append(finding)
    return sorted(groups.values(), key=lambda group: GRAVEST_FIRST.index(group[0].severity))


def _kind(finding: Finding) -> Counted:
    return next((kind for tag, kind in _KINDS.items() if tag in finding.tags), _ERRORS)
