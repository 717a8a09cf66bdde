"""Rules for the table of arguments on a mapping page."""

import re
from collections.abc import Iterator, Sequence

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.markup import plain
from docsbot.pages.signatures import Parameter
from docsbot.projects.paddle.mapping_page import Api, ApiPair, ArgumentRow
from docsbot.projects.paddle.pages import MappingPage, after_comma
from docsbot.review.rule import insert, replace, rule, violation

NO_TABLE = Message(
    "A page in the category {category} needs a table of arguments, and none can be read here.",
    "分类为 {category} 的页面需要参数映射表，但没有找到格式正确的表格。",
)
NO_ROW = Message("The table has no row for {name} of {api}.", "参数映射表缺少 {api} 的参数 {name}。")
NO_PARAMETER = Message("The signature of {api} has no {name}.", "{api} 的签名中没有参数 {name}。")
WRONG_COLUMN = Message("This column is called {right}, not {written}.", "表头应为 {right}，而不是 {written}。")
COLUMN_COUNT = Message("The table's columns are {columns}.", "表格的列应为 {columns}。")
NO_BLANK = Message(
    "Leave a blank line above the table, or the site may not render it.", "请在表格前空一行，否则官网可能无法渲染。"
)
SAY_RENAMED = Message(
    "If {source} and {target} differ only in name, say {phrase}.",
    "如果 {source} 与 {target} 只是名称不同，请在备注中注明 {phrase}。",
)
SAY_WHAT_TO_DO = Message(
    "Only one side has {name}, so say what to do about it, such as {phrases}.",
    "参数 {name} 在另一个框架中没有对应项，请在备注中说明如何处理，例如 {phrases}。",
)
NO_END = Message("End the remark on {name} with {end}", "{name} 的备注请以 {end} 结尾。")
_LONGEST_TAIL = 40
_MARKS = "。.，,；;：:！! "


def _example(*rows: str, header: str = "| PyTorch | PaddlePaddle | 备注 |", above: str = "") -> str:
    lines = ["### [torch.hypot](https://example.org)", "```python", "torch.hypot(input)", "```", "### 参数映射"]
    return "\n".join([*lines, above + header, "| --- | --- | --- |", *rows, ""])


@rule(
    "mapping/table",
    "warning",
    MappingPage,
    Message("The table's arguments differ from those of the signatures.", "参数映射表与签名不一致。"),
    bad=_example("| other | y | 仅参数名不一致。 |", above="\n"),
    good=_example("| input | x | 仅参数名不一致。 |", above="\n"),
)
def table_rows(page: MappingPage) -> Iterator[Violation]:
    comparisons = page.mapping.comparisons
    has_arguments = any(any(compared_parameters(comparison, page)) for comparison in comparisons)
    if page.category and page.category.table and has_arguments and not any(c.header for c in comparisons):
        yield violation(page.mapping.title.line, NO_TABLE, category=page.category.name)
    for comparison in comparisons:
        if comparison.header:
            source, target = compared_parameters(comparison, page)
            yield from _side(comparison.source, source, {row.line: row.source for row in comparison.rows}, page)
            yield from _side(comparison.target, target, {row.line: row.target for row in comparison.rows}, page)


@rule(
    "mapping/table-header",
    "error",
    MappingPage,
    Message("The table does not have the standard columns.", "参数映射表的表头不符合规范。"),
    bad=_example(header="| PyTorch | Paddle | 备注 |", above="\n"),
    good=_example(above="\n"),
)
def table_header(page: MappingPage) -> Iterator[Violation]:
    columns = page.style.columns
    for header in (comparison.header for comparison in page.mapping.comparisons if comparison.header and columns):
        if len(header.cells) != len(columns):
            yield violation(header.line, COLUMN_COUNT, columns=columns)
            continue
        # The page of another library may put that library's name first.
        skipped = 0 if page.api.partition(".")[0] == page.style.source_package else 1
        for cell, right in list(zip(header.cells, columns, strict=True))[skipped:]:
            if (written := plain(cell.text)) != right:
                # Only the words are replaced, so that a link or a tag around them stays.
                is_plain = written not in columns and (cell.text.count(written) == 1 or not cell.text)
                edit = replace(header.line, cell.column + cell.text.find(written), written, right) if is_plain else None
                yield violation(header.line, WRONG_COLUMN, edit, written=written, right=right)


@rule(
    "mapping/blank-before-table",
    "warning",
    MappingPage,
    Message("The table has no blank line above it.", "表格之前缺少空行。"),
    bad=_example(),
    good=_example(above="\n"),
)
def blank_before_table(page: MappingPage) -> Iterator[Violation]:
    for comparison in page.mapping.comparisons:
        if comparison.header and (above := page.line(line := comparison.header.line - 1)).strip():
            # A blank line would end a block quote.
            yield violation(line, NO_BLANK, None if above.lstrip().startswith(">") else insert(line, len(above), "\n"))


@rule(
    "mapping/remark",
    "note",
    MappingPage,
    Message(
        "A remark does not say, in the standard words, how the two arguments differ.",
        "备注没有用规定的措辞说明参数差异。",
    ),
    bad=_example("| input | x | 输入的 Tensor。 |", above="\n"),
    good=_example("| input | x | 输入的 Tensor，仅参数名不一致。 |", above="\n"),
)
def remark_phrase(page: MappingPage) -> Iterator[Violation]:
    remarks = page.style.remarks
    for row in _rows(page):
        if bool(row.source) != bool(row.target):
            phrases = remarks.source_only if row.source else remarks.target_only
            name = (row.source or row.target)[0]
            if phrases and name not in page.style.ignored_arguments and not _says(row, phrases):
                yield violation(row.line, SAY_WHAT_TO_DO, name=name, phrases=phrases[: 3 if row.source else 1])
        elif row.source != row.target and remarks.renamed:
            slip = next((slip for slip in remarks.renamed_slips if slip in row.cells[2].text), None)
            # One argument that becomes two differs in more than its name.
            if slip or not (len(row.source) != len(row.target) or _says(row, (remarks.renamed, *remarks.differs))):
                edit = _say_renamed(row, slip, page)
                yield violation(
                    row.line, SAY_RENAMED, edit, source=row.source, target=row.target, phrase=remarks.renamed
                )


@rule(
    "mapping/full-stop",
    "note",
    MappingPage,
    Message("A remark does not end with a full stop.", "备注没有以句号结尾。"),
    bad=_example("| input | input | 输入的 Tensor |", above="\n"),
    good=_example("| input | input | 输入的 Tensor。 |", above="\n"),
)
def remark_full_stop(page: MappingPage) -> Iterator[Violation]:
    end = page.style.remarks.end
    for row in _rows(page):
        if row.remark.strip("-") and not row.remark.endswith(end):
            edit = TextEdit(row.line, *marks, end) if (marks := _closing_marks(row)) else None
            yield violation(row.line, NO_END, edit, name=(*row.source, *row.target, row.cells[0].text)[0], end=end)


def compared_parameters(comparison: ApiPair, page: MappingPage) -> tuple[list[Parameter], list[Parameter]]:
    """The parameters that the table should list. When a method becomes a function, its object is not one of them."""
    source, target = (
        list(api.signature.parameters or ()) if api and api.signature else []
        for api in (comparison.source, comparison.target)
    )
    if comparison.target and _is_method(page.api) and not _is_method(comparison.target.name):
        listed = any(target and row.source and target[0].name in row.target for row in comparison.rows)
        target = target if listed else target[1:]
    shared = {parameter.name for parameter in source} - {"self"}
    ignored = set(page.style.ignored_arguments) - shared
    return [p for p in source if p.name != "self"], [p for p in target if p.name not in ignored]


def _is_method(api: str) -> bool:
    return api.rpartition(".")[0].rpartition(".")[2][:1].isupper()


def _side(
    api: Api | None, parameters: Sequence[Parameter], rows: dict[int, tuple[str, ...]], page: MappingPage
) -> Iterator[Violation]:
    if not (api and api.signature and api.signature.parameters is not None):
        return
    listed = {name for names in rows.values() for name in names}
    for parameter in parameters:
        if parameter.name not in listed and not parameter.stars:
            yield violation(parameter.line, NO_ROW, name=parameter.name, api=api.name)
    if not api.signature.is_open:
        known = {*api.signature.names, *page.style.ignored_arguments}
        for line, names in rows.items():
            if names and known.isdisjoint(names):
                yield violation(line, NO_PARAMETER, name=names[0], api=api.name)


def _rows(page: MappingPage) -> list[ArgumentRow]:
    return [row for row in page.mapping.rows if len(row.cells) == 3]


def _says(row: ArgumentRow, phrases: Sequence[str]) -> bool:
    return any(phrase in row.remark for phrase in phrases)


def _say_renamed(row: ArgumentRow, slip: str | None, page: MappingPage) -> TextEdit | None:
    cell, phrase = row.cells[2], page.style.remarks.renamed
    if slip:
        return replace(row.line, cell.column + cell.text.index(slip), slip, phrase)
    # In the other categories, the two arguments may well differ in more than their names.
    is_by_names = page.category and page.category.difference
    only_names_differ = is_by_names and row.remark.strip("-") and not _says(row, page.style.remarks.compares)
    marks = _closing_marks(row)
    return insert(row.line, marks[0], after_comma(phrase)) if only_names_differ and marks else None


def _closing_marks(row: ArgumentRow) -> tuple[int, int] | None:
    """Finds the columns of the punctuation that ends the remark, inside any closing tag that only styles it."""
    cell = row.cells[2]
    tail = re.search(r"(?:</(?:font|span|b|strong|p)>|</?br ?/?>|&nbsp;|\s)*+$", cell.text[-_LONGEST_TAIL:])
    text = cell.text.removesuffix(tail[0] if tail else "")
    if re.match(r"[^(<]*?(?:://|www\.)", text.rpartition(" ")[2]):
        return None  # Whatever follows a bare address becomes part of it.
    if re.search(rf"(?:[{_MARKS.strip()}][*_~]++|\\)$", text[-_LONGEST_TAIL:]):
        return None  # The remark ends inside its emphasis, or a backslash escapes what follows.
    end = len(text.rstrip(_MARKS))
    # An ellipsis, an entity and an escaped mark are part of the words.
    for word in re.compile(r"\.\.\.|&#?\w++;|\\[!-~]").finditer(text, max(0, end - _LONGEST_TAIL)):
        end = max(end, word.end())
    return cell.column + end, cell.column + len(text)
