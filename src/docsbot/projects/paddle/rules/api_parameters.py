"""Rules for the parameter list of an API page."""

import re
from collections.abc import Iterator

from msgspec import Struct

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.rst import indent_of
from docsbot.projects.paddle.pages import ApiPage, after_comma
from docsbot.review.rule import insert, replace, rule, violation

UNDESCRIBED = Message("The parameter list does not describe {name}.", "签名中的 {name} 没有参数说明。")
NOT_IN_SIGNATURE = Message("{name} is not a parameter in the signature.", "签名中没有参数 {name}。")
DESCRIBED_TWICE = Message("{name} is described twice.", "参数 {name} 重复说明。")
OUT_OF_ORDER = Message(
    "The parameter list is not in the signature's order: {names}.", "参数说明的顺序与签名不一致，签名中为：{names}。"
)
NOT_OPTIONAL = Message("{name} has a default, so mark it {optional}.", "{name} 有默认值，请标注 {optional}。")
NO_DASH = Message(
    "Put a dash between the type of {name} and its description.", "{name} 的类型与说明之间请用短横线分隔。"
)

NOT_BOLD = Message("Write the parameter as {right}.", "参数名应写作 {right}。")

_ITEM = (
    r" *+(?:[-+]|\*(?= ))(?P<gap> *+)(?:\*\*(?P<name>[\\*]*+\w[^*]*+)\*\*|(?P<bare>`*+[A-Za-z_]\w*+`*+)(?= *+[(（]))"
    r"(?: *+[(（](?P<type>(?:[^()（）]++|[(（][^()（）]*+[)）])*+)[)）])?"
    r"(?P<separator>(?:[ ：]|:(?!\w++:`))*+(?:[-–—－]++ *+)?)"
)


class ListedParameter(Struct, frozen=True):
    """A top-level bullet of a parameter list."""

    line: int
    parts: re.Match[str]
    is_first_list: bool
    """The later lists belong to methods."""

    @property
    def names(self) -> list[str]:
        return re.findall(r"\w+", re.split("[(（]", self.parts["name"] or self.parts["bare"])[0].replace("\\", ""))


@rule(
    "api/parameters",
    "warning",
    ApiPage,
    Message("The parameter list differs from the signature.", "参数说明与签名不一致。"),
    bad=".. py:function:: paddle.hypot(x, y)\n\n参数\n::::\n- **x** (Tensor) - 底。\n- **b** (Tensor) - 高。\n",
    good=".. py:function:: paddle.hypot(x, y)\n\n参数\n::::\n- **x** (Tensor) - 底。\n- **y** (Tensor) - 高。\n",
)
def parameter_list(page: ApiPage) -> Iterator[Violation]:
    signature, items = page.signature, [item for item in _items(page) if item.is_first_list]
    if not (signature and signature.parameters is not None and items):
        return
    takes_any = any(parameter.stars for parameter in signature.parameters)
    known = set(signature.names)
    described: dict[str, None] = {}
    for item in items:
        for name in item.names:
            if name in described:
                yield violation(item.line, DESCRIBED_TWICE, name=name)
            elif name not in known and not takes_any:
                yield violation(item.line, NOT_IN_SIGNATURE, name=name)
            described[name] = None
    required = dict.fromkeys(p.name for p in signature.parameters if not p.stars and p.name != "self")
    for name in required:
        if name not in described:
            yield violation(signature.line, UNDESCRIBED, name=name)
    if [name for name in described if name in required] != [name for name in required if name in described]:
        yield violation(signature.line, OUT_OF_ORDER, names=list(required))


@rule(
    "api/optional",
    "note",
    ApiPage,
    Message("A parameter with a default is not marked as optional.", "有默认值的参数没有标注“可选”。"),
    bad=".. py:function:: paddle.hypot(x=0)\n\n参数\n::::\n- **x** (float) - 底。\n",
    good=".. py:function:: paddle.hypot(x=0)\n\n参数\n::::\n- **x** (float，可选) - 底。\n",
)
def optional_mark(page: ApiPage) -> Iterator[Violation]:
    if not (page.signature and (optional := page.style.optional)):
        return
    defaulted = {p.name for p in page.signature.parameters or () if p.default is not None}
    for item in _items(page):
        written = item.parts["type"]
        if item.is_first_list and written and optional not in written and defaulted.intersection(item.names):
            kept = written.rstrip().removesuffix("optional").removesuffix("Optional").rstrip(" ,，")
            mark = after_comma(optional) if kept else optional
            # Where the list says that it is required, the signature may be what is wrong.
            is_sure = not any(word.lower() in written.lower() for word in page.style.required)
            edit = TextEdit(item.line, item.parts.start("type") + len(kept), item.parts.end("type"), mark)
            yield violation(item.line, NOT_OPTIONAL, edit if is_sure else None, name=item.names[0], optional=optional)


@rule(
    "api/parameter-format",
    "note",
    ApiPage,
    Message(
        "A parameter is not written as `- **name** (type) - text`.",
        "参数说明不符合 `- **名称** (类型) - 说明` 的格式。",
    ),
    bad="参数\n::::\n- **x** (Tensor)：底。\n",
    good="参数\n::::\n- **x** (Tensor) - 底。\n",
)
def parameter_format(page: ApiPage) -> Iterator[Violation]:
    for item in _items(page):
        parts, name = item.parts, item.names[0]
        if not parts["gap"] or parts["bare"] == name:
            spaced = " " * bool(parts["bare"] and not parts.string.startswith(" ", parts.end("bare")))
            bold = (
                replace(item.line, parts.start("bare"), name, f"**{name}**{spaced}") if parts["bare"] == name else None
            )
            gap = None if parts["gap"] else insert(item.line, parts.start("gap"), " ")
            yield violation(item.line, NOT_BOLD, gap, bold, right=f"- **{name}**")
        separator, description = parts["separator"], parts.string[parts.end() :].strip()
        # With no type before it, only a colon shows that the description has begun.
        has_begun = parts["type"] is not None or (separator.strip() and not description.startswith(("(", "（")))
        if has_begun and description and not re.fullmatch(r" *+[-–—]++ *+", separator):
            # A role that touches the type gets its space from `rst/markup-spacing`.
            dash = " -" if not separator and description.startswith((":", "`")) else " - "
            yield violation(
                item.line, NO_DASH, replace(item.line, parts.start("separator"), separator, dash), name=name
            )


def _items(page: ApiPage) -> Iterator[ListedParameter]:
    headings = page.headings
    lists = dict(page.lines_under(lambda title: title in page.style.parameter_headings))
    # The page's own parameters come before its first method, and end where another kind of section begins.
    ends = (line for line in list(headings)[1:] if line not in lists)
    first = min(lists, default=0)
    end = next((line for line in ends if line > first or headings[line].isascii()), len(page.lines))
    declared = set(page.signature.names if page.signature else ())
    for start, lines in lists.items():
        top = None
        for number in lines:
            line = page.line(number)
            parts = re.match(_ITEM, line) if page.rst.kinds[number] == "text" else None
            if parts and (parts["name"] or parts["bare"].strip("`") in declared):
                top = indent_of(line) if top is None else top
                if indent_of(line) <= top + 1:
                    yield ListedParameter(number, parts, start < end)
