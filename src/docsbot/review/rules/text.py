"""Rules for Chinese prose and for white space, on any page."""

import re
from collections.abc import Iterator

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.review.prose import HAN, HIDDEN, prose
from docsbot.review.rule import insert, rule, violation
from docsbot.review.styled_page import TextPage

NEEDS_SPACE = Message("Put a space between Chinese and Latin text: {text}.", "中文与英文、数字之间请加空格：{text}。")
HALF_WIDTH = Message("In Chinese text write {full}, not {half}.", "中文语句中请使用全角的 {full}，而不是 {half}。")
TRAILING_SPACE = Message("Remove the white space at the end of the line.", "请删除行尾的空白字符。")
HARD_BREAK = Message(
    "The spaces at the end of this line force a line break. Write {tag} if it is meant, or else remove them.",
    "行尾的空格会产生强制换行。如需换行请改用 {tag}，否则请删除。",
)
NO_FINAL_NEWLINE = Message("End the file with a line break.", "文件末尾缺少换行符。")

_FULL_WIDTH = {",": "，", ";": "；", "?": "？", ":": "：", ".": "。"}


@rule(
    "text/cjk-spacing",
    "note",
    TextPage,
    Message("Chinese touches a letter or a digit, with no space between.", "中文与英文、数字之间缺少空格。"),
    "prose",
    bad="默认值为2。\n",
    good="默认值为 2。\n",
)
def cjk_spacing(page: TextPage) -> Iterator[Violation]:
    for number, text in prose(page).items():
        for gap in re.finditer(f"(?<=[{HAN}])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[{HAN}])", text):
            at = gap.start()
            yield violation(
                number, NEEDS_SPACE, _unless_linked(page, insert(number, at, " ")), text=f"{text[at - 1]} {text[at]}"
            )


@rule(
    "text/punctuation",
    "note",
    TextPage,
    Message("A Chinese sentence has half-width punctuation.", "中文语句中使用了半角标点。"),
    "prose",
    bad="输入的形状, 不能为空。\n",
    good="输入的形状，不能为空。\n",
)
def punctuation(page: TextPage) -> Iterator[Violation]:
    # Two colons open a literal block, and a full stop before a letter or a digit is part of a name.
    ending = rf"(?::(?![:/`{HIDDEN}A-Za-z*])|\.(?=$|[{HAN}]| (?! *+\|)))"
    beside_chinese = rf"(?<=[{HAN}])(?:[,;?]|{ending}) *+|[,;] *+(?=[{HAN}])"
    for number, text in prose(page).items():
        for mark in re.finditer(beside_chinese, text):
            half, after = mark[0][0], text[mark.end() : mark.end() + 1]
            if half == ":" and text.lstrip(" -*>").startswith((":", "..")):
                continue  # It ends the name of a field or of a directive.
            # Markup and a table's next bar keep the space before them.
            end = mark.start() + 1 if after in ("", "|", "*", "_", HIDDEN) else mark.end()
            edit = _unless_linked(page, TextEdit(number, mark.start(), end, _FULL_WIDTH[half]))
            yield violation(number, HALF_WIDTH, edit, half=half, full=_FULL_WIDTH[half])


@rule(
    "text/trailing-space",
    "note",
    TextPage,
    Message("A line ends in white space.", "行尾有空白字符。"),
    "prose",
    bad="返回一个 Tensor。 \n",
    good="返回一个 Tensor。\n",
)
def trailing_space(page: TextPage) -> Iterator[Violation]:
    for number, line in page.own_lines.items():
        if (end := len(line.rstrip(" \t"))) < len(line):
            if line.endswith("  ") and number in page.hard_breaks:
                yield violation(number, HARD_BREAK, tag="<br>")
            elif number not in page.verbatim_lines:
                # After a backslash, the space is what keeps it from escaping the line break.
                edit = None if line.endswith("\\", 0, end) else TextEdit(number, end, len(line), "")
                yield violation(number, TRAILING_SPACE, edit)


@rule(
    "text/final-newline",
    "note",
    TextPage,
    Message("A file does not end with a line break.", "文件末尾缺少换行符。"),
    "prose",
    bad="返回一个 Tensor。",
    good="返回一个 Tensor。\n",
)
def final_newline(page: TextPage) -> Iterator[Violation]:
    if page.lines[-1].strip():
        yield violation(len(page.lines), NO_FINAL_NEWLINE, insert(len(page.lines), len(page.lines[-1]), "\n"))


def _unless_linked(page: TextPage, edit: TextEdit) -> TextEdit | None:
    """Respacing a heading changes its anchor, and so would break the links to it."""
    title = None if page.is_base else page.title_at(edit.line)
    return None if title and page.site.refers_to_title(title) else edit
