"""Rules for the code examples of an API page, which the build copies from the English docstring."""

import re
from collections.abc import Iterator

from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.pages.typos import is_one_edit_away
from docsbot.projects.paddle.example_code import uses_api
from docsbot.projects.paddle.pages import ApiPage
from docsbot.review.rule import replace, rule, violation

MALFORMED = Message(
    "The build only recognises {right} followed by the API.", "请写成 {right} 后接 API 名称，其他写法在构建时无法识别。"
)
INLINE = Message(
    "Consider {marker} in place of this code, so that the example is the tested one from the docstring.",
    "建议用 {marker} 代替这段代码，直接引用英文文档中经过测试的示例。",
)
OTHER_API = Message(
    "The example never uses {api}. Was it copied from another page?", "代码示例没有用到 {api}，是否复制自其他页面？"
)
_MARKER_AND_API = re.compile(
    r" *+(?P<marker>(?P<words>[A-Za-z]++[-_ ]?[A-Za-z]*+) *+[:：]*+ *+)(?P<api>[\w.]++)(?![^\0-~])", re.ASCII
)


def copy_markers(page: ApiPage) -> Iterator[tuple[int, re.Match[str]]]:
    """Each line that is meant as a `COPY-FROM`, with the groups `marker` and `api`."""
    if not (marker := page.style.example_marker):
        return
    right = re.sub("[-_ ]", "", marker).lower()
    for number, line in enumerate(page.lines, 1):
        if (found := _MARKER_AND_API.match(line)) and ("." in found["api"] or ":" in found["marker"]):
            written = re.sub("[-_ ]", "", found["words"]).lower()
            # In code, `copy_from: paddle.Tensor` is an annotation.
            is_code = page.rst.kinds[number] == "verbatim" and not found["words"].isupper()
            if (written == right or is_one_edit_away(written, right)) and not is_code:
                yield number, found


@rule(
    "api/copy-from",
    "error",
    ApiPage,
    Message("A `COPY-FROM` line is not written as the build expects.", "`COPY-FROM` 的写法有误，构建时无法识别。"),
    bad="COPY-FROM paddle.hypot\n",
    good="COPY-FROM: paddle.hypot\n",
)
def malformed_copy(page: ApiPage) -> Iterator[Violation]:
    right = f"{page.style.example_marker}:"
    for line, found in copy_markers(page):
        if found["marker"].rstrip() != right:
            yield violation(
                line, MALFORMED, replace(line, found.start("marker"), found["marker"], f"{right} "), right=right
            )


@rule(
    "api/inline-example",
    "note",
    ApiPage,
    Message("An example is written out, not copied from the docstring.", "代码示例直接写在页面里，没有引用英文文档。"),
    bad="代码示例\n::::::::\n\n.. code-block:: python\n\n    paddle.hypot(x, y)\n",
    good="代码示例\n::::::::\n\nCOPY-FROM: paddle.hypot\n",
)
def inline_example(page: ApiPage) -> Iterator[Violation]:
    if marker := page.style.example_marker:
        yield from (violation(line, INLINE, marker=marker) for line in _written_examples(page))


@rule(
    "api/example-api",
    "warning",
    ApiPage,
    Message("The example never uses the page's own API.", "代码示例没有用到本页的 API。"),
    bad="代码示例\n::::::::\n\n.. code-block:: python\n\n    paddle.split(x, 2)\n",
    good="代码示例\n::::::::\n\n.. code-block:: python\n\n    paddle.hypot(x, y)\n",
)
def example_of_another_api(page: ApiPage) -> Iterator[Violation]:
    """One use on the page is enough, since the examples of a class's methods may build on each other."""
    starts = list(_written_examples(page))
    code = "\n".join(line for start in starts for line in _block(page, start))
    is_copied = any(copy_markers(page))
    if starts and not is_copied and not any(uses_api(code, api) for api in (page.api, *list(page.overloads)[:1])):
        yield violation(starts[0], OTHER_API, api=page.api)


def _written_examples(page: ApiPage) -> Iterator[int]:
    """The first lines of the Python blocks in the sections of examples."""
    heading = page.style.example_heading
    python = {d.line for d in page.rst.directives if d.name.startswith("code") and d.argument in ("python", "pycon")}
    for _, lines in page.lines_under(lambda title: title.startswith(heading)) if heading else ():
        yield from sorted(python.intersection(lines))


def _block(page: ApiPage, start: int) -> Iterator[str]:
    while page.rst.kinds.get(start := start + 1) in ("blank", "verbatim"):
        yield page.line(start)
