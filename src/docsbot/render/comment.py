"""A report as the pull request's comment: the verdict, what changed, and who must do what."""

import os
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import quote as percent_encode

from docsbot.model.findings import Finding
from docsbot.model.messages import Message, Trusted, Value, quote
from docsbot.model.report import Report
from docsbot.render import markdown
from docsbot.render.claims import Table, edit_table, grid_table, mapping_table, next_steps, notices, some
from docsbot.render.verdict import Counted, grouped, headline

DEFAULT_LIMIT = 60_000

# What is past these stays in the comment, but folded.
_ROWS_IN_VIEW = 10
_ITEMS_IN_VIEW = 10
_PLACES_PER_ITEM = 5

_NEXT_SYNC = Message(
    "Comment `/docsbot sync-versions` and docsbot writes the missing copies, or run `docsbot sync` yourself. "
    "If a version should stay as it is, comment `/docsbot skip-versions VERSION`.",
    "评论 `/docsbot sync-versions` 即可自动补齐其他版本，也可以在本地运行 `docsbot sync`。"
    "如果某个版本不应修改，请评论 `/docsbot skip-versions 版本号`。",
)
_AUTHOR = Message("**Author:**", "**作者：**")
_INLINE = Counted(
    "See the {count} comments on the changed lines.",
    "请查看改动处的 {count} 条行内评论。",
    "See the comment on the changed line.",
)
_NEXT_FIX = Message(
    "Comment `/docsbot fix` to apply every suggestion at once.", "评论 `/docsbot fix` 可一次应用全部修改建议。"
)
_ABOUT = Message("{what}: {text}", "{what}：{text}")
_SUGGESTS = Message(" Suggested: {text}", "建议改为：{text}")
_DO_ONE = Message("For {apis}, do one of these.", "对于 {apis}，请任选一项。")
_ONE_IS_ENOUGH = Message(" One kind of hardware is enough.", "在一种硬件上测试即可。")
_REVIEWER = Message("**Reviewer:** {blocking}{tests}", "**评审者：** {blocking}{tests}")
_BLOCKS = Message("the check fails until the errors are fixed.", "错误修复之前，本检查不会通过。")
_DOES_NOT_BLOCK = Message("this does not block merging.", "以上内容不影响合入。")
_NO_RESULTS = Message(" No test result reached docsbot.", "docsbot 没有收到任何测试结果。")
_SOME_PASSED = Message(" Claims that passed a test: {passed} of {count}.", "{count} 项声明中有 {passed} 项通过了测试。")
_MORE_ROWS = Counted("{count} more rows", "另外 {count} 行", "One more row")
_MORE_ITEMS = Counted("{count} more findings", "另外 {count} 条", "One more finding")
_NOTES = Counted("{count} notes", "{count} 条提示", "One note")
_GRID = Message("What was tested where", "各版本、各硬件的测试情况")
_PREVIEWS = Counted("Preview {count} pages", "预览 {count} 个页面", "Preview the page")
_LEFT_OUT = Message(
    "… and {count} more, left out for length. `docsbot check` lists them all.",
    "…… 另有 {count} 项因篇幅省略，完整列表见 `docsbot check`。",
)
_TOO_LONG = Message(
    "The report is too long to show. `docsbot check` prints it.", "报告过长，无法显示。请运行 `docsbot check` 查看。"
)
_ERROR = Message("**Error:** ", "**错误：** ")


def render_comment(report: Report, *, limit: int = DEFAULT_LIMIT, posted_inline: Collection[Finding] = ()) -> str:
    """At most `limit` bytes. Lists are cut between items, and say how many they left out."""
    for most in (300, 100, 40, 15, 5, 1):
        text = markdown.paragraphs(*_Comment(report, frozenset(posted_inline), most).sections())
        if len(text.encode()) <= limit:
            return text
    return f"**{headline(report)}**\n\n{_TOO_LONG.format(report.language)}"


class _Comment:
    def __init__(self, report: Report, inline: frozenset[Finding], most: int) -> None:
        self._report = report
        self._inline = inline
        self._most = most

    def sections(self) -> Iterator[str]:
        report = self._report
        yield f"**{headline(report)}**"
        yield self._say(_NEXT_SYNC) if report.can_sync else ""
        yield from self._table(edit_table(report))
        yield from self._table(mapping_table(report))
        yield self._bullets(notices(report))
        groups = grouped(f for f in report.findings if f not in self._inline and "untested" not in f.tags)
        yield from self._for_author([group for group in groups if group[0].severity != "note"])
        yield self._for_reviewer()
        yield self._tests()
        if notes := [self._item(group) for group in groups if group[0].severity == "note"]:
            yield markdown.folded(_NOTES.of(len(notes), report), self._bullets(notes))
        yield self._previews()

    def _say(self, message: Message, **values: Value) -> Trusted:
        return message.format(self._report.language, **values)

    def _bullets(self, items: Sequence[str]) -> str:
        return "\n".join(f"- {item}" for item in [*items[: self._most], *self._left_out(items)])

    def _left_out(self, items: Sequence[object]) -> list[str]:
        return [self._say(_LEFT_OUT, count=len(items) - self._most)] if len(items) > self._most else []

    def _capped_table(self, header: list[str], rows: list[list[str]]) -> str:
        return "\n\n".join([markdown.table(header, rows[: self._most]), *self._left_out(rows)])

    def _table(self, table: Table) -> Iterator[str]:
        header, rows = table
        in_view = min(_ROWS_IN_VIEW, self._most)
        if rows:
            yield markdown.table(header, rows[:in_view])
        if rest := rows[in_view:]:
            yield markdown.folded(_MORE_ROWS.of(len(rest), self._report), self._capped_table(header, rest))

    def _for_author(self, groups: Sequence[Sequence[Finding]]) -> Iterator[str]:
        report, in_view = self._report, min(_ITEMS_IN_VIEW, self._most)
        items = [self._item(group) for group in groups[:in_view]]
        if self._inline:
            items.append(_INLINE.of(len(self._inline), report))
        if items and any(finding.suggestion is not None for finding in report.findings):
            items.append(self._say(_NEXT_FIX))
        on_hardware = {claim.api for claim in report.claims if len({cell.hardware for cell in claim.cells}) > 1}
        for steps, apis in next_steps(report).items():
            lead = self._say(_DO_ONE, apis=some(apis, report.language))
            enough = self._say(_ONE_IS_ENOUGH) if on_hardware.intersection(apis) and not report.every_cell else ""
            items.append(
                "\n    - ".join([lead + enough, *steps])
                if len(steps) > 1
                else self._say(_ABOUT, what=some(apis, report.language), text=Trusted(steps[0]))
            )
        if items:
            yield self._say(_AUTHOR)
            yield "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))
        if rest := groups[in_view:]:
            yield markdown.folded(
                _MORE_ITEMS.of(len(rest), report), self._bullets([self._item(group) for group in rest])
            )

    def _item(self, group: Sequence[Finding]) -> str:
        first = group[0]
        severity = self._say(_ERROR) if first.severity == "error" else ""
        places = list(dict.fromkeys((finding.path, finding.line) for finding in group))
        shown = [Trusted(self._place(*place)) for place in places[: _PLACES_PER_ITEM + 1]]
        where = some([*shown, *[""] * (len(places) - len(shown))], self._report.language, _PLACES_PER_ITEM)
        one_line = (
            len(places) == 1 and first.suggestion and "\n" not in first.suggestion and len(first.suggestion) < 150
        )
        suggestion = self._say(_SUGGESTS, text=first.suggestion or "") if one_line else ""
        return f"{severity}{first.message.render(self._report.language)}{suggestion}<br>{where}"

    def _place(self, path: str, line: int) -> str:
        template = self._report.file_url
        url = template and f"{template.replace('{path}', percent_encode(os.fsencode(path)))}?plain=1#L{line}"
        return markdown.link(quote(f"{_short(path)}:{line}"), url)

    def _for_reviewer(self) -> str:
        report = self._report
        if not report.claims and not any(finding.severity != "note" for finding in report.findings):
            return ""
        passed = sum(claim.verdict == "passed" for claim in report.claims)
        ran = passed or any(claim.verdict == "failed" for claim in report.claims)
        tests = self._say(_SOME_PASSED, passed=passed, count=len(report.claims)) if ran else self._say(_NO_RESULTS)
        return self._say(
            _REVIEWER,
            blocking=_BLOCKS if report.failed else _DOES_NOT_BLOCK,
            tests=tests if report.claims else Trusted(),
        )

    def _tests(self) -> str:
        header, rows = grid_table(self._report)
        proofs = [
            self._say(
                _ABOUT,
                what=claim.api,
                text=Trusted(markdown.link(proof.description.render(self._report.language), proof.url)),
            )
            for claim in self._report.claims
            for proof in claim.proofs
        ]
        parts = [self._capped_table(header, rows) if rows else "", self._bullets(proofs)]
        return markdown.folded(self._say(_GRID), markdown.paragraphs(*parts)) if rows or proofs else ""

    def _previews(self) -> str:
        report = self._report
        links = [markdown.link(quote(_short(preview.path)), preview.url) for preview in report.previews]
        body = markdown.paragraphs(
            report.preview_notice.render(report.language) if report.preview_notice else "", self._bullets(links)
        )
        return markdown.folded(_PREVIEWS.of(len(links), report), body) if links else ""


def _short(path: str) -> str:
    """Enough of a path to tell versions apart: from its last numbered directory, else from its parent."""
    names = path.split("/")
    numbered = [index for index, name in enumerate(names[:-1]) if any(map(str.isdigit, name))]
    return "/".join(names[numbered[-1] if numbered else -2 :])
