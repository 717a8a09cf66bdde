"""Rules for inline markup in reStructuredText."""

import re
from collections.abc import Iterator

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.rst_inline import Markup, may_follow, may_precede
from docsbot.review.prose import HIDDEN, outside_markup
from docsbot.review.rule import insert, replace, rule, violation
from docsbot.review.styled_page import Passage, RstPage

MISWRITTEN = Message(
    "{written} is not valid markup; write {right}.", "{written} 的写法有误，无法正常渲染，应写作 {right}。"
)
UNPAIRED = Message("The backticks from {written} on do not pair up.", "从 {written} 起反引号不配对，无法正常渲染。")
BROKEN_LINK = Message("This link is not rendered; its form is {form}.", "该链接无法正常渲染，正确的格式为 {form}。")
NO_BACKTICKS = Message("{role} needs backticks around its target.", "{role} 的内容需要用反引号括起来。")
NEEDS_SPACE = Message(
    "{markup} is not rendered unless a space separates it from the text beside it.",
    "{markup} 与相邻文字之间需要空格，否则无法正常渲染。",
)
SINGLE = Message("To show it as code, write {right}.", "如需显示为代码，请写作 {right}。")
MARKDOWN = Message(
    "{written} is Markdown; in this file write {right}.", "{written} 是 Markdown 写法，在 rst 中应写作 {right}。"
)


@rule(
    "rst/markup",
    "error",
    RstPage,
    Message("A role, literal or link has the wrong colons or backticks.", "行内标记或链接的冒号、反引号书写有误。"),
    bad="其中 :math: `x` 是输入。\n",
    good="其中 :math:`x` 是输入。\n",
)
def broken_markup(page: RstPage) -> Iterator[Violation]:
    for passage in page.passages:
        for markup in passage.markup:
            line, _ = passage.place(markup.start)
            written = passage.text[markup.start : markup.end]
            if markup.kind == "unpaired":
                yield violation(line, UNPAIRED, written=written[:30])
            elif edits := _repairs(passage, markup):
                right = markup.content.strip().join(markup.marks)
                edits += _link_slip(passage, markup) if markup.kind == "link" else []
                yield violation(line, MISWRITTEN, *edits, *_spaces(passage, markup), written=written, right=right)
            elif slip := _link_slip(passage, markup):
                yield violation(line, BROKEN_LINK, *slip, *_spaces(passage, markup), form="`text <address>`_")
        for bare in re.finditer(r"(?<!\0):(?:ref|doc|math|code|attr|func):(?! *+\0)", outside_markup(passage)):
            yield violation(passage.place(bare.start())[0], NO_BACKTICKS, role=bare[0])


@rule(
    "rst/markup-spacing",
    "error",
    RstPage,
    Message(
        "Inline markup touches the word beside it, and so is not rendered.", "行内标记紧贴相邻的文字，无法正常渲染。"
    ),
    bad="返回``Tensor``类型。\n",
    good="返回 ``Tensor`` 类型。\n",
)
def markup_spacing(page: RstPage) -> Iterator[Violation]:
    for passage in page.passages:
        for markup in passage.markup:
            written = passage.text[markup.start : markup.end]
            if markup.kind != "unpaired" and (edits := _spaces(passage, markup)) and not _repairs(passage, markup):
                yield violation(edits[0].line, NEEDS_SPACE, *edits, markup=written)


@rule(
    "rst/single-backticks",
    "note",
    RstPage,
    Message(
        "Code stands between single backticks, which show it in italics and not as code.",
        "代码用单个反引号括起，会显示为斜体而不是代码。",
    ),
    bad="输入 `x` 不能为空。\n",
    good="输入 ``x`` 不能为空。\n",
)
def single_backticks(page: RstPage) -> Iterator[Violation]:
    if page.site.has_default_role or ".. default-role::" in page.text:
        return
    for passage in page.passages:
        for markup in passage.markup:
            is_code = markup.kind == "interpreted" and re.fullmatch(r"[\w.*=()\[\],'\" -]++", markup.content, re.ASCII)
            # A role can follow its text too, and a title in italics is what the marks are for.
            is_meant = passage.text.startswith(":", markup.end) or re.search("[A-Za-z] [A-Za-z]", markup.content)
            if is_code and not (is_meant or _repairs(passage, markup) or passage.is_csv_row):
                # Some authors do want the italics, so this is not fixed for them.
                yield violation(passage.place(markup.start)[0], SINGLE, right=f"``{markup.content}``")


@rule(
    "rst/markdown",
    "warning",
    RstPage,
    Message(
        "A link, image, formula or code block is written as in Markdown.",
        "链接、图片、公式或代码块误用了 Markdown 写法。",
    ),
    bad="见 [指南](https://example.org/guide)。\n",
    good="见 `指南 <https://example.org/guide>`_。\n",
)
def markdown(page: RstPage) -> Iterator[Violation]:
    link = r"(?<!!)\[([^][\n\0]++)\]\(((?:https?://|\.{1,2}/)[^\s()\0]++)\)"
    formula = r"(?<![$\\\w])(\$\$?+)(?![\s({])([^$\n\0\u4e00-\u9fff]++)(?<!\s)\3(?![$\w])"
    for passage in page.passages:
        text = outside_markup(passage)
        for found in re.finditer(f"{link}|{formula}", text, re.ASCII):
            right = f"`{found[1]} <{found[2]}>`_" if found[1] else f":math:`{found[4].strip()}`"
            before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
            spaced = " " * (not may_precede(before) or before == ":") + right + " " * (not may_follow(after))
            line, column = passage.place(found.start())
            edit = None if HIDDEN in before + after else replace(line, column, found[0], spaced)
            yield violation(line, MARKDOWN, edit, written=found[0], right=right)
        for image in re.finditer(r"!\[[^][\n]*+\]\(([^\s()\0]++)\)", text):
            yield violation(passage.place(image.start())[0], MARKDOWN, written=image[0], right=f".. image:: {image[1]}")
    for number, text in page.own_lines.items():
        if fence := re.fullmatch(r"``` ?(\w+) *", text):
            yield violation(number, MARKDOWN, written=text, right=f".. code-block:: {fence[1]}")


def _repairs(passage: Passage, markup: Markup) -> list[TextEdit]:
    """Edits to the marks alone, which leave the content free for other rules to fix."""
    inner_start, inner_end = markup.inner
    opening, closing = passage.text[markup.start : inner_start], passage.text[inner_end : markup.end]
    underscores = closing[len(closing.rstrip("_")) :]
    return [
        replace(*passage.place(offset), written, right)
        for offset, written, right in (
            (markup.start, opening, markup.marks[0]),
            (inner_end, closing, markup.marks[1] + underscores),
        )
        if written != right
    ]


def _link_slip(passage: Passage, markup: Markup) -> list[TextEdit]:
    """The space before a link's address, and the underscore after it, are easily left out."""
    caption, _, address = markup.content.rpartition("<")
    if (
        markup.kind not in ("link", "interpreted")
        or caption.endswith("\\")
        or not re.fullmatch(r"https?://[^\s>]++>", address)
    ):
        return []
    edits = [insert(*passage.place(markup.content_start + len(caption)), " ")] if caption[-1:].strip() else []
    if markup.kind == "interpreted":
        stray = " _" if re.match(r" _(?![A-Za-z_`])", passage.text[markup.end : markup.end + 3]) else ""
        edits.append(replace(*passage.place(markup.end - 1), f"`{stray}", "`_"))
    return edits


def _spaces(passage: Passage, markup: Markup) -> list[TextEdit]:
    before, after = passage.text[markup.start - 1 : markup.start], passage.text[markup.end : markup.end + 1]
    gaps = ((markup.start, may_precede(before)), (markup.end, may_follow(after)))
    return [insert(*passage.place(offset), " ") for offset, is_fine in gaps if not is_fine]
