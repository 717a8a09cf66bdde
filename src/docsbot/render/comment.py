"""A report as the pull request's comment: the verdict, what changed, and who must do what."""

import os
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import quote as percent_encode

from docsbot.model.findings import Finding
from docsbot.model.messages import Counted, Message, Text, Trusted, first_sentence, quote, sentences
from docsbot.model.report import Report
from docsbot.render import markdown
from docsbot.render.causes import Group, causes, places, size
from docsbot.render.claims import Table, edit_table, grid_table, mapping_table, next_steps, notices, some
from docsbot.render.verdict import headline

DEFAULT_LIMIT = 60_000
READABLE_LENGTH = 7_500
"""In characters, the addresses of source lines aside. Lists are cut until a comment is no longer than this."""
# What is past these stays in the comment, but folded.
_ROWS_IN_VIEW = 10
_ITEMS_IN_VIEW = 10
_EXAMPLES = 3
_PLACES_PER_ITEM = 3
_LONGEST_SUGGESTION = 150

_NEXT_SYNC = Message(
    "Comment `/docsbot sync-versions` and docsbot writes the missing copies, or run `docsbot sync` yourself. "
    "If a version should stay as it is, comment `/docsbot skip-versions VERSION`.",
    "评论 `/docsbot sync-versions` 即可自动同步到其他版本，也可以在本地运行 `docsbot sync`。"
    "如果某个版本无需修改，请评论 `/docsbot skip-versions 版本号`。",
)
_AUTHOR = Message("**Author:**", "**请作者处理：**")
_INLINE = Counted(
    "See the {count} comments on the changed lines.",
    "请查看改动处的 {count} 条行内评论。",
    "See the comment on the changed line.",
)
_NEXT_FIX = Message(
    "Comment `/docsbot fix` to apply every suggestion at once.", "评论 `/docsbot fix` 可一键应用全部修改建议。"
)
_ABOUT = Message("{what}: {text}", "{what}：{text}")
_SUGGESTS = Message("Suggested: {text}", "建议改为：{text}")
_ALIKE = Message("{count} places have this, such as:", "同类问题共 {count} 处，例如：")
_LOSSES = Message(
    "The table shows that {apis} lost an entry or some support. Was that meant?",
    "上表中 {apis} 的条目被删除或支持范围缩小，请确认是有意修改。",
)
_DO_ONE = Message("To back {apis}, any one of these will do.", "请为 {apis} 补充测试依据，以下方式任选其一。")
_ONE_IS_ENOUGH = Message("One kind of hardware is enough.", "在一种硬件上测试即可。")
_REVIEWER = Message("**Reviewer:** {text}", "**供评审参考：** {text}")
_BLOCKS = Message("the check fails until the errors are fixed.", "错误修正后，本检查才会通过。")
_DOES_NOT_BLOCK = Message("this does not block merging.", "以上内容不影响合入。")
_NO_RESULTS = Message("No test result reached docsbot.", "docsbot 尚未收到测试结果。")
_SOME_PASSED = Message("Claims that passed a test: {passed} of {count}.", "{count} 个 API 中有 {passed} 个已通过测试。")
_MORE_ROWS = Counted("{count} more rows", "另外 {count} 行", "One more row")
_MORE_ITEMS = Counted("{count} more findings", "另外 {count} 处问题", "One more finding")
_NOTES = Counted("{count} notes", "{count} 条提示", "One note")
_GRID = Message("What was tested where", "各版本、各硬件的测试情况")
_PROOFS = Message("The tests that were found", "找到的测试")
_PREVIEWS = Counted("Preview {count} pages", "预览 {count} 个页面", "Preview the page")
_LEFT_OUT = Message(
    "… and {count} more, left out for length. `docsbot check` lists them all.",
    "……篇幅所限，其余 {count} 项未列出，可运行 `docsbot check` 查看。",
)
_TOO_LONG = Message(
    "The report is too long to show. `docsbot check` prints it.", "报告过长，无法显示，请运行 `docsbot check` 查看。"
)
_ERROR = Message("**Error:** ", "**错误：** ")


def render_comment(report: Report, *, limit: int = DEFAULT_LIMIT, posted_inline: Collection[Finding] = ()) -> str:
    """At most `limit` bytes. Lists are cut between items, and say how many they left out."""
    comment = _CommentDraft(report, frozenset(posted_inline))
    source_url = (report.file_url or "").partition("{path}")[0]
    for most in (50, 25, 15, 10, 6, 3, 1):
        text = comment.text(most)
        is_readable = len(text.replace(source_url, "")) <= READABLE_LENGTH or most == 1
        if is_readable and len(text.encode()) <= limit:
            return text
    return f"**{headline(report)}**\n\n{_TOO_LONG.format(report.language)}"


class _CommentDraft:
    def __init__(self, report: Report, inline: frozenset[Finding]) -> None:
        self._report = report
        self._inline = inline
        self._most = 0
        self._headline = headline(report)
        self._tables = [edit_table(report), mapping_table(report)]
        lagging = {edit.api for edit in report.edits if edit.lagging}
        listed = {edit.api for edit in report.edits}
        # The table says these, and the steps above and below it say what to do about them.
        left = [
            f for f in report.findings if not (f in inline or "untested" in f.tags or (f.syncs and f.api in lagging))
        ]
        self._losses = [f for f in left if "loss" in f.tags and f.api in listed and f.severity != "note"]
        told = set(self._losses)
        self._causes = causes(finding for finding in left if finding not in told)

    def text(self, most: int) -> str:
        """With at most so many items in each list."""
        self._most = most
        return markdown.paragraphs(*self._sections())

    def _sections(self) -> Iterator[str]:
        report = self._report
        yield f"**{self._headline}**"
        yield self._say(_NEXT_SYNC()) if report.can_sync else ""
        for table in self._tables:
            yield from self._table(table)
        yield self._bullets(notices(report))
        yield from self._for_author([cause for cause in self._causes if cause[0][0].severity != "note"])
        yield self._for_reviewer()
        yield self._tests()
        if notes := [cause for cause in self._causes if cause[0][0].severity == "note"]:
            fixes = any(found.suggestion is not None for cause in notes for group in cause for found in group)
            yield self._folded_items(_NOTES, notes, self._say(_NEXT_FIX()) if fixes and not self._asks_for_fix else "")
        yield self._previews()

    def _say(self, text: Text) -> Trusted:
        return text.render(self._report.language)

    def _bullets(self, items: Sequence[str], count: int | None = None) -> str:
        return "\n".join(f"- {item}" for item in [*items[: self._most], *self._left_out(count or len(items))])

    def _left_out(self, count: int) -> list[str]:
        return [self._say(_LEFT_OUT(count=count - self._most))] if count > self._most else []

    def _capped_table(self, header: list[str], rows: list[list[str]]) -> str:
        return "\n\n".join([markdown.table(header, rows[: self._most]), *self._left_out(len(rows))])

    def _table(self, table: Table) -> Iterator[str]:
        header, rows = table
        in_view = min(_ROWS_IN_VIEW, self._most)
        if rows:
            yield markdown.table(header, rows[:in_view])
        if rest := rows[in_view:]:
            yield markdown.folded(self._say(_MORE_ROWS.of(len(rest))), self._capped_table(header, rest))

    @property
    def _asks_for_fix(self) -> bool:
        return any(finding.suggestion is not None and finding.severity != "note" for finding in self._report.findings)

    def _for_author(self, found: Sequence[Sequence[Group]]) -> Iterator[str]:
        report, in_view = self._report, min(_ITEMS_IN_VIEW, self._most)
        items = [self._item(cause) for cause in found[:in_view]]
        if self._losses:
            apis = some(list(dict.fromkeys(loss.api or "" for loss in self._losses)), report.language)
            items.append(f"{self._mark(self._losses)}{self._say(_LOSSES(apis=apis))}<br>{self._where(self._losses)}")
        if self._inline:
            items.append(self._say(_INLINE.of(len(self._inline))))
        if self._asks_for_fix:
            items.append(self._say(_NEXT_FIX()))
        items += self._evidence_steps()
        if items:
            yield self._say(_AUTHOR())
            yield "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))
        if rest := found[in_view:]:
            yield self._folded_items(_MORE_ITEMS, rest)

    def _evidence_steps(self) -> Iterator[str]:
        report = self._report
        on_hardware = {claim.api for claim in report.claims if len({cell.hardware for cell in claim.cells}) > 1}
        for steps, apis in next_steps(report).items():
            named = some(apis, report.language)
            enough = _ONE_IS_ENOUGH() if on_hardware.intersection(apis) and not report.every_cell else None
            if len(steps) > 1:
                yield "\n    - ".join([self._say(sentences(_DO_ONE(apis=named), enough)), *steps])
            else:
                yield self._say(_ABOUT(what=named, text=Trusted(steps[0])))

    def _folded_items(self, title: Counted, found: Sequence[Sequence[Group]], ending: str = "") -> str:
        items = self._bullets([self._item(cause) for cause in found[: self._most]], len(found))
        return markdown.folded(self._say(title.of(sum(map(size, found)))), markdown.paragraphs(items, ending))

    def _item(self, cause: Sequence[Group]) -> str:
        if len(cause) == 1:
            return self._mark(cause[0]) + self._example(cause[0], in_full=True)
        # The first example says what to do, and that holds for the others too.
        shown = cause[: min(_EXAMPLES + (len(cause) == _EXAMPLES + 1), self._most)]
        examples = (self._example(group, in_full=group is shown[0]) for group in shown)
        return "\n    - ".join([self._mark(cause[0]) + self._say(_ALIKE(count=size(cause))), *examples])

    def _mark(self, findings: Sequence[Finding]) -> str:
        return self._say(_ERROR()) if any(finding.severity == "error" for finding in findings) else ""

    def _example(self, group: Group, *, in_full: bool) -> str:
        fix = "" if "quotes its fix" in group[0].tags else group[0].suggestion or ""
        is_short = len(places(group)) == 1 and "\n" not in fix and len(fix) < _LONGEST_SUGGESTION
        # An underline or an empty line shows nothing.
        suggested = _SUGGESTS(text=fix) if is_short and any(map(str.isalnum, fix)) else None
        message = sentences(group[0].message, suggested) if in_full else first_sentence(group[0].message)
        return f"{self._say(message)}<br>{self._where(group)}"

    def _where(self, findings: Sequence[Finding]) -> str:
        found = places(findings)
        links = [Trusted(self._place(*place)) for place in found[: _PLACES_PER_ITEM + 1]]
        return some([*links, *[""] * (len(found) - len(links))], self._report.language, _PLACES_PER_ITEM)

    def _place(self, path: str, line: int) -> str:
        template = self._report.file_url
        url = template and f"{template.replace('{path}', percent_encode(os.fsencode(path)))}?plain=1#L{line}"
        return markdown.link(quote(f"{_short(path)}:{line}"), url)

    def _for_reviewer(self) -> str:
        report = self._report
        on_hardware = any(claim.cells and claim.is_weighed for claim in report.claims)
        if all(finding.severity == "note" for finding in report.findings) and not on_hardware:
            return ""
        passed = sum(claim.verdict == "passed" for claim in report.claims)
        if passed or any(claim.verdict == "failed" for claim in report.claims):
            tests: Text | None = _SOME_PASSED(passed=passed, count=len(report.claims))
        else:
            tests = _NO_RESULTS() if any(claim.proofs for claim in report.claims) or on_hardware else None
        return self._say(_REVIEWER(text=sentences((_BLOCKS if report.failed else _DOES_NOT_BLOCK)(), tests)))

    def _tests(self) -> str:
        header, rows = grid_table(self._report)
        proofs = [
            self._say(_ABOUT(what=claim.api, text=Trusted(markdown.link(self._say(proof.description), proof.url))))
            for claim in self._report.claims
            for proof in claim.proofs
        ]
        parts = [self._capped_table(header, rows) if rows else "", self._bullets(proofs)]
        return (
            markdown.folded(self._say((_GRID if rows else _PROOFS)()), markdown.paragraphs(*parts))
            if any(parts)
            else ""
        )

    def _previews(self) -> str:
        report = self._report
        links = [markdown.link(quote(_short(preview.path)), preview.url) for preview in report.previews]
        body = markdown.paragraphs(
            self._say(report.preview_notice) if report.preview_notice else "", self._bullets(links)
        )
        return markdown.folded(self._say(_PREVIEWS.of(len(links))), body) if links else ""


def _short(path: str) -> str:
    """Enough of a path to tell versions apart: from its last numbered directory, else from its parent."""
    names = path.split("/")
    numbered = [index for index, name in enumerate(names[:-1]) if any(map(str.isdigit, name))]
    return "/".join(names[numbered[-1] if numbered else -2 :])
