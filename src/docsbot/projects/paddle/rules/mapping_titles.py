"""Rules for the title of a mapping page and the category in it."""

import re
from collections.abc import Iterator

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.model.settings.review import ArgumentDifference, Category
from docsbot.projects.paddle.mapping_page import ApiPair, Title
from docsbot.projects.paddle.pages import MappingPage
from docsbot.projects.paddle.rules.mapping_tables import compared_parameters
from docsbot.review.rule import insert, replace, rule, violation

BAD_TITLE = Message("The page should start with {right}.", "页面的第一行应为 {right}。")
NO_CATEGORY = Message(
    "The title needs a category in square brackets before the API.", "标题中缺少分类，请在 API 名称前用方括号写明。"
)
MISSPELLED = Message("Write the category as {right}, not {written}.", "分类应写作 {right}，而不是 {written}。")
UNKNOWN = Message(
    "{written} is not one of the categories: {known}.", "{written} 不是有效的分类。可用的分类有：{known}。"
)
WRONG_FOLDER = Message(
    "A page in the category {category} belongs in {folder}.", "分类为 {category} 的页面应放在 {folder} 目录。"
)
DOUBTFUL = Message(
    "Going by the arguments, should the category be {derived} rather than {written}?",
    "从参数来看，分类是否应为 {derived}，而不是 {written}？",
)


@rule(
    "mapping/title",
    "error",
    MappingPage,
    Message(
        "The title is not `## [ category ]api`, or its category is unknown.",
        "标题不符合 `## [ 分类 ]API` 的格式，或分类无效。",
    ),
    bad="# [ 参数名不同 ]torch.hypot\n",
    good="## [ 仅参数名不一致 ]torch.hypot\n",
)
def title_format(page: MappingPage) -> Iterator[Violation]:
    title = page.mapping.title
    line, written = title.line, title.category
    if not title.name or not _is_title(page):
        yield violation(line, BAD_TITLE, right=f"## [ … ]{page.api}")
        return
    if edits := list(_mended_marks(title)):
        yield violation(line, BAD_TITLE, *edits, right=f"## [ … ]{page.api}")
    derived = _certain_category(page)
    if not written:
        is_bare = not title.opening.strip("# ")
        yield violation(
            line, NO_CATEGORY, insert(line, len(title.opening), f"[ {derived.name} ]") if derived and is_bare else None
        )
    elif page.spelled_category and (right := page.spelled_category[0]) != written.text:
        right = page.spelled_category[1].name if _has_current_layout(page) else right
        edit = replace(line, written.column, written.text, right)
        yield violation(line, MISSPELLED, edit, written=written.text, right=right)
    elif not page.category and page.style.categories:
        current = [category.name for category in page.style.categories if not category.retired]
        fix = replace(line, written.column, written.text, derived.name) if derived else None
        yield violation(line, UNKNOWN, fix, written=written.text, known=current)


@rule(
    "mapping/category",
    "note",
    MappingPage,
    Message(
        "The category does not fit the arguments. An error where it does not fit the page's folder.",
        "分类与参数差异不符。如果与页面所在的目录不符，级别升为错误。",
    ),
    bad="""
        ## [ 参数完全一致 ]torch.hypot
        ### [torch.hypot](https://example.org)

        | PyTorch | PaddlePaddle | 备注 |
        | --- | --- | --- |
        | input | x | 仅参数名不一致。 |
        """,
    good="""
        ## [ 仅参数名不一致 ]torch.hypot
        ### [torch.hypot](https://example.org)

        | PyTorch | PaddlePaddle | 备注 |
        | --- | --- | --- |
        | input | x | 仅参数名不一致。 |
        """,
)
def category_fit(page: MappingPage) -> Iterator[Violation]:
    category, title = page.category, page.mapping.title
    if not (category and title.category):
        return
    if _is_filed_by_category(page) and category.folder and category.folder != _folder(page):
        yield violation(title.line, WRONG_FOLDER, category=category.name, folder=category.folder, severity="error")
    derived = _likely_category(page)
    if category.difference and derived and derived != category:
        edit = replace(title.line, title.category.column, title.category.text, derived.name)
        sure = _certain_category(page) == derived
        yield violation(title.line, DOUBTFUL, edit if sure else None, derived=derived.name, written=category.name)


def _is_title(page: MappingPage) -> bool:
    """Whether the first line is meant as the title, and its words before the name as the category."""
    title = page.mapping.title
    if not title.category:
        return "#" in title.opening
    return bool(page.category or (title.opening.strip("# ") and title.closing.strip()))


def _mended_marks(title: Title) -> Iterator[TextEdit]:
    """Spaces inside the brackets are free."""
    if not re.fullmatch(r"## ++\[\s*+" if title.category else "## .*", title.opening):
        rest = title.opening.lstrip("# \t")
        if title.category and rest.rstrip() != "[":
            yield replace(title.line, 0, title.opening, "## [ ")
        else:
            yield replace(title.line, 0, title.opening.removesuffix(rest), "## ")
    if title.category and title.closing.strip() != "]":
        column = title.category.column + len(title.category.text)
        yield replace(title.line, column, title.closing.rstrip("`*"), " ]")


def _likely_category(page: MappingPage) -> Category | None:
    if len(page.mapping.comparisons) != 1:
        return None
    (comparison,) = page.mapping.comparisons
    difference = _by_table(comparison, page) if comparison.rows else _by_signatures(comparison, page)
    fitting = (category for category in page.style.categories if difference and category.difference == difference)
    return next((category for category in fitting if not (category.retired and _has_current_layout(page))), None)


def _certain_category(page: MappingPage) -> Category | None:
    """The category on which the table and the signatures agree, where changing to it asks for nothing more."""
    likely = _likely_category(page)
    if not likely or (_is_filed_by_category(page) and likely.folder != _folder(page)):
        return None
    (comparison,) = page.mapping.comparisons
    agreed = _by_signatures(comparison, page) == likely.difference and bool(comparison.rows) == likely.table
    return likely if agreed else None


def _by_table(comparison: ApiPair, page: MappingPage) -> ArgumentDifference | None:
    ignored = set(page.style.ignored_arguments)
    pairs = [(row.source, row.target) for row in comparison.rows if row.source or set(row.target) - ignored]
    needs_example = page.style.remarks.needs_example
    if any(phrase in row.remark for row in comparison.rows if row.target or not row.source for phrase in needs_example):
        return None  # The difference lies in more than names.
    if any(not target for _, target in pairs):
        return "more-in-source"
    if any(not source for source, _ in pairs):
        return "more-in-target"
    return "renamed" if any(source != target for source, target in pairs) else "none" if pairs else "no-arguments"


def _by_signatures(comparison: ApiPair, page: MappingPage) -> ArgumentDifference | None:
    if not (comparison.source.signature and comparison.target and comparison.target.signature):
        return None
    source, target = ([p.name for p in side] for side in compared_parameters(comparison, page))
    if len(source) != len(target):
        return "more-in-source" if len(source) > len(target) else "more-in-target"
    return "renamed" if set(source) != set(target) else "none" if source else "no-arguments"


def _has_current_layout(page: MappingPage) -> bool:
    """A release branch from before the pages were filed by category still uses the categories of its time."""
    folders = {folder for top in page.style.dirs for folder in page.site.files.children(top)}
    return any(category.folder in folders for category in page.style.categories)


def _folder(page: MappingPage) -> str:
    return page.path.split("/")[-2]


def _is_filed_by_category(page: MappingPage) -> bool:
    return any(category.folder == _folder(page) for category in page.style.categories)
