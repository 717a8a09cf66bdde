"""Rules for directives and titles in reStructuredText."""

import posixpath
import re
from collections.abc import Iterator

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.markup import width
from docsbot.pages.rst import indent_of, is_bullet
from docsbot.review.rule import insert, replace, rule, violation
from docsbot.review.styled_page import RstPage

MALFORMED = Message(
    "This is not read as a directive; write {right} and a space.",
    "这一行不会被识别为指令，应写作 {right}，其后留一个空格。",
)
BLANK_ABOVE = Message("Leave a blank line above {directive}.", "{directive} 之前需要空一行。")
BLANK_BELOW = Message(
    "Leave a blank line below {directive}, or the code is taken for its arguments.",
    "{directive} 之后需要空一行，否则代码会被当成指令的参数。",
)
SHORT_UNDERLINE = Message("The line under {title} is shorter than the title.", "标题 {title} 的下划线比标题短。")
NO_IMAGE = Message("There is no image at {path}.", "找不到图片 {path}。")


@rule(
    "rst/directive",
    "error",
    RstPage,
    Message("A directive's dots, name or colons are mistyped.", "指令的点号、名称或冒号书写有误。"),
    bad=".. py:function: paddle.hypot(x, y)\n",
    good=".. py:function:: paddle.hypot(x, y)\n",
)
def malformed_directive(page: RstPage) -> Iterator[Violation]:
    for directive in page.rst.directives:
        if directive.is_mistyped and not is_bullet(page.line(directive.line)):
            line, right = page.line(directive.line), f".. {directive.name}::"
            end = directive.column if directive.argument else len(line.rstrip())
            edit = TextEdit(directive.line, indent_of(line), end, right + " " * bool(directive.argument))
            yield violation(directive.line, MALFORMED, edit, right=right)


@rule(
    "rst/blank-line",
    "warning",
    RstPage,
    Message(
        "A blank line is missing above a directive or a title, or before a directive's code.",
        "指令或标题之前、指令与其代码之间缺少空行。",
    ),
    bad="公式为：\n.. math::\n\n    x + y\n",
    good="公式为：\n\n.. math::\n\n    x + y\n",
)
def blank_line(page: RstPage) -> Iterator[Violation]:
    for directive in page.rst.directives:
        number, name = directive.line, f".. {directive.name}::"
        line, below = page.line(number), page.line(number + 1)
        above = page.line(number - 1)
        if is_bullet(line) or line.lstrip().startswith(":"):
            continue  # It is the start of a list's item.
        # Indented under a bold caption, it is that term's definition, which renders well.
        is_definition = above.rstrip().endswith("**") and indent_of(line) > indent_of(above)
        if page.rst.kinds.get(number - 1) == "text" and not is_definition:
            yield violation(number, BLANK_ABOVE, insert(number, 0, "\n"), directive=name)
        is_code = below.strip() and indent_of(below) > indent_of(line) and not below.lstrip().startswith(":")
        if directive.name in ("code", "code-block") and is_code:
            yield violation(number, BLANK_BELOW, insert(number, len(line), "\n"), directive=name, severity="error")
    for number, title in page.rst.titles.items():
        if page.rst.kinds.get(number - 1) == "text" and not indent_of(page.line(number - 1)):
            yield violation(number, BLANK_ABOVE, insert(number, 0, "\n"), directive=title)


@rule(
    "rst/underline",
    "note",
    RstPage,
    Message(
        "An underline is shorter than its title, in which a Chinese character counts as two.",
        "标题的下划线比标题短（一个汉字按两个字符计）。",
    ),
    bad="代码示例\n::::\n",
    good="代码示例\n::::::::\n",
)
def short_underline(page: RstPage) -> Iterator[Violation]:
    for number, title in page.rst.titles.items():
        underline = page.line(number + 1).rstrip()
        if (number in page.own_lines or number + 1 in page.own_lines) and len(underline) < width(title):
            both = [n for n in (number - 1, number + 1) if page.line(n).rstrip() == underline]
            edits = [TextEdit(n, 0, len(underline), underline[0] * width(title)) for n in both]
            yield violation(number + 1, SHORT_UNDERLINE, *edits, title=title)


@rule(
    "rst/image",
    "error",
    RstPage,
    Message("An image's path leads to no file.", "图片路径指向的文件不存在。"),
    bad=".. image:: ../images/hypot.png\n",
    good=".. image:: ../../images/hypot.png\n",
)
def missing_image(page: RstPage) -> Iterator[Violation]:
    folder, root = posixpath.dirname(page.path), page.settings.root
    for directive in page.rst.directives:
        written = directive.argument
        if directive.name not in ("image", "figure") or not written or re.search(r"^\w+:|^//|\*", written):
            continue
        path = posixpath.normpath(f"{root or '.'}{written}" if written[0] == "/" else posixpath.join(folder, written))
        if not page.site.files.kind(path):
            namesakes = page.site.paths_by_name.get(posixpath.basename(path), [])
            right = posixpath.relpath(f"/{namesakes[0]}", f"/{folder}") if len(namesakes) == 1 else None
            edit = replace(directive.line, directive.column, written, right) if right else None
            yield violation(directive.line, NO_IMAGE, edit, path=path)
