"""Rules for the code examples of a mapping page. The code is parsed, never run."""

import ast
import re
from collections.abc import Iterator

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.python import dotted_name
from docsbot.projects.paddle.example_code import LONGEST_EXAMPLE, has_stray_comma
from docsbot.projects.paddle.pages import MapPage
from docsbot.review.rule import rule, violation

ROW_NEEDS_EXAMPLE = Message(
    "This row says {phrase}, but the page has no example of how.", "这一行写了 {phrase}，但页面中没有转写示例。"
)
CATEGORY_NEEDS_EXAMPLE = Message(
    "A page in the category {category} needs an example.", "分类为 {category} 的页面需要转写示例。"
)
NOT_PYTHON = Message("This example is not valid Python: {problem}.", "示例代码有语法错误：{problem}。")
FULL_WIDTH_COMMA = Message("Python needs a half-width comma here.", "示例代码中误用了全角逗号。")
UNKNOWN_KEYWORD = Message(
    "{api} has no parameter {keyword}. Its page lists {parameters}.",
    "{api} 没有参数 {keyword}，其文档中的参数为 {parameters}。",
)
TOO_LONG = Message(
    "This example was not checked: it is longer than {limit} characters.", "示例超过 {limit} 个字符，未做检查。"
)


@rule(
    "mapping/example",
    "warning",
    MapPage,
    Message("A page asks for a rewrite but shows none.", "页面需要转写，却没有转写示例。"),
    bad="## [ 组合替代实现 ]torch.hypot\n",
    good="## [ 组合替代实现 ]torch.hypot\n### 转写示例\n```python\n(x * x + y * y).sqrt()\n```\n",
)
def missing_example(page: MapPage) -> Iterator[Violation]:
    if page.mapping.examples:
        return
    rows = page.mapping.rows
    asking = ((row, phrase) for row in rows for phrase in page.style.remarks.needs_example if phrase in row.remark)
    if first := next(asking, None):
        yield violation(first[0].line, ROW_NEEDS_EXAMPLE, phrase=first[1])
    elif page.category and page.category.example:
        yield violation(page.mapping.title.line, CATEGORY_NEEDS_EXAMPLE, category=page.category.name)


@rule(
    "mapping/example-syntax",
    "warning",
    MapPage,
    Message("An example is not valid Python.", "转写示例有语法错误。"),
    bad="```python\npaddle.split(x，2)\n```\n",
    good="```python\npaddle.split(x, 2)\n```\n",
)
def example_syntax(page: MapPage) -> Iterator[Violation]:
    for example in page.mapping.examples:
        if len(example.code) > LONGEST_EXAMPLE:
            yield violation(example.line, TOO_LONG, limit=LONGEST_EXAMPLE, severity="note")
    for example, parsed in page.parsed_examples:
        for number, code in enumerate(example.code.split("\n")[:-1], example.line):
            if has_stray_comma(code):
                commas = re.finditer("， *+(?=(.?))", page.line(number))
                edits = (TextEdit(number, *comma.span(), ", " if comma[1] else ",") for comma in commas)
                yield violation(number, FULL_WIDTH_COMMA, *edits)
        if isinstance(parsed, SyntaxError):
            line = example.line + min(parsed.lineno or 1, max(example.code.count("\n"), 1)) - 1
            yield violation(line, NOT_PYTHON, problem=re.sub(r" (?:on|\(detected at) line \d+\)?", "", parsed.msg))


@rule(
    "mapping/example-keyword",
    "warning",
    MapPage,
    Message(
        "An example passes an argument that the API's own page does not list.", "示例使用了该 API 文档中没有的参数。"
    ),
    bad="```python\npaddle.split(x, 2, dim=1)\n```\n",
    good="```python\npaddle.split(x, 2, axis=1)\n```\n",
)
def example_keyword(page: MapPage) -> Iterator[Violation]:
    """Each wrong keyword is reported once, however many examples repeat it."""
    seen = set()
    for line, api, keyword in sorted(_keywords(page)):
        signature = page.site.signature(api)
        if not signature or not signature.parameters or signature.takes_any_keyword or (api, keyword) in seen:
            continue
        seen.add((api, keyword))
        if keyword not in (*signature.names, *page.style.ignored_arguments):
            yield violation(line, UNKNOWN_KEYWORD, api=api, keyword=keyword, parameters=signature.names)


def _keywords(page: MapPage) -> Iterator[tuple[int, str, str]]:
    """The line, the function and the name of each keyword argument."""
    for example, parsed in page.parsed_examples:
        nodes = ast.walk(parsed) if isinstance(parsed, ast.Module) else ()
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            yield from ((example.line + k.lineno - 1, dotted_name(call.func), k.arg) for k in call.keywords if k.arg)
