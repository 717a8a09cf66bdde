"""Rules for the code examples of a mapping page. The code is parsed, never run."""

import re
from collections.abc import Iterator

from docsbot.evidence.source.definitions import Definition
from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.python import first_keywords
from docsbot.projects.paddle.example_code import LONGEST_EXAMPLE, stray_commas, uses_api
from docsbot.projects.paddle.pages import MappingPage, api_page
from docsbot.review.rule import rule, violation
from docsbot.review.source import look_up

ROW_NEEDS_EXAMPLE = Message(
    "This row says {phrase}, but the page has no example of how.", "这一行的备注写了 {phrase}，但页面中没有转写示例。"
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
OTHER_API = Message(
    "This example never uses {api}. Was it copied from another page?", "这段示例没有用到 {api}，是否复制自其他页面？"
)
TOO_LONG = Message(
    "This example was not checked: it is longer than {limit} characters.", "示例超过 {limit} 个字符，未做检查。"
)


@rule(
    "mapping/example",
    "warning",
    MappingPage,
    Message("A page asks for a rewrite but shows none.", "页面需要转写，却没有转写示例。"),
    bad="## [ 组合替代实现 ]torch.hypot\n",
    good="## [ 组合替代实现 ]torch.hypot\n### 转写示例\n```python\n(x * x + y * y).sqrt()\n```\n",
)
def missing_example(page: MappingPage) -> Iterator[Violation]:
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
    MappingPage,
    Message("An example is not valid Python.", "转写示例有语法错误。"),
    bad="```python\npaddle.split(x，2)\n```\n",
    good="```python\npaddle.split(x, 2)\n```\n",
)
def example_syntax(page: MappingPage) -> Iterator[Violation]:
    for example in page.mapping.examples:
        if len(example.code) > LONGEST_EXAMPLE:
            yield violation(example.line, TOO_LONG, limit=LONGEST_EXAMPLE, severity="note")
    for example, parsed in page.parsed_examples:
        for number in (example.line + index for index in stray_commas(example.code)):
            commas = re.finditer("， *+(?=(.?))", page.line(number))
            edits = (TextEdit(number, *comma.span(), ", " if comma[1] else ",") for comma in commas)
            yield violation(number, FULL_WIDTH_COMMA, *edits)
        if isinstance(parsed, SyntaxError):
            line = example.line + min(parsed.lineno or 1, max(example.code.count("\n"), 1)) - 1
            yield violation(line, NOT_PYTHON, problem=re.sub(r" (?:on|\(detected at) line \d+\)?", "", parsed.msg))


@rule(
    "mapping/example-api",
    "warning",
    MappingPage,
    Message("An example never uses the page's own API.", "转写示例没有用到本页的 API。"),
    bad="```python\n# PyTorch 写法\ntorch.split(x, 2)\n```\n",
    good="```python\n# PyTorch 写法\ntorch.hypot(x, y)\n```\n",
)
def example_of_another_api(page: MappingPage) -> Iterator[Violation]:
    """A block that shows only the target's side need not name the API, and nor need one that calls nothing."""
    package = re.escape(page.api.partition(".")[0])
    targets = "|".join(re.escape(each.api.partition(".")[0]) for each in page.declarations)
    examples = [example for example, _ in page.parsed_examples]
    # The target may have an API of the same name.
    wrong = [
        example
        for example in examples
        if re.search(rf"(?m)^[^#\n]*?\b{package}\.", example.code)
        and not uses_api(re.sub(rf"\b(?:{targets})\.[\w.]*", "", example.code) if targets else example.code, page.api)
    ]
    is_unused = page.calls and not any(uses_api(example.code, page.api) for example in examples)
    has_own_call = any(call.name in page.overloads for call in page.calls)
    for example in wrong or (examples[:1] if is_unused and not has_own_call else ()):
        yield violation(example.line, OTHER_API, api=page.api)


@rule(
    "mapping/example-keyword",
    "warning",
    MappingPage,
    Message(
        "An example passes an argument that the API's own page does not list.", "示例使用了该 API 文档中没有的参数。"
    ),
    bad="```python\npaddle.split(x, 2, dim=1)\n```\n",
    good="```python\npaddle.split(x, 2, axis=1)\n```\n",
)
def example_keyword(page: MappingPage) -> Iterator[Violation]:
    for (api, keyword), line in first_keywords(page.calls).items():
        documented = api_page(page.site, api)
        own = documented.overloads[documented.own_declaration.api] if documented and documented.own_declaration else []
        names = list(dict.fromkeys(name for each in own for name in each.signature.names))
        if not names or any(each.signature.takes_any_keyword for each in own):
            continue
        if keyword in (*names, *page.style.ignored_arguments, *page.aliases(api)):
            continue
        # The docs can lag behind the code, so the source has the last word where it has one.
        definition = look_up(page, api)[1]
        if not isinstance(definition, Definition) or definition.takes_keyword(keyword) is None:
            yield violation(line, UNKNOWN_KEYWORD, api=api, keyword=keyword, parameters=names)
