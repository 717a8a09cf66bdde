"""Rules for the parameter list of an API page."""

import re
from collections.abc import Iterator

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.parameter_lists import ListedParameter
from docsbot.pages.signatures import Signature
from docsbot.projects.paddle.pages import ApiPage, after_comma
from docsbot.review.rule import insert, replace, rule, violation

UNDESCRIBED = Message("The parameter list does not describe {name}.", "签名中的 {name} 没有参数说明。")
NOT_IN_SIGNATURE = Message("{name} is not a parameter in the signature.", "签名中没有参数 {name}。")
DESCRIBED_TWICE = Message("{name} is described twice.", "参数 {name} 的说明重复了。")
OUT_OF_ORDER = Message(
    "The parameter list is not in the signature's order: {names}.", "参数说明的顺序与签名不一致，签名中为：{names}。"
)
NOT_OPTIONAL = Message("{name} has a default, so mark it {optional}.", "{name} 有默认值，请标注 {optional}。")
NO_DASH = Message(
    "Put a dash between the type of {name} and its description.", "{name} 的类型与说明之间请用短横线分隔。"
)
OTHER_DEFAULT = Message(
    "The default of {name} is {stated} here, but {signed} in the signature.",
    "参数说明中 {name} 的默认值为 {stated}，与签名中的 {signed} 不一致。",
)
NOT_BOLD = Message("Write the parameter as {right}.", "参数名应写作 {right}。")


@rule(
    "api/parameters",
    "warning",
    ApiPage,
    Message("The parameter list differs from the signature.", "参数说明与签名不一致。"),
    bad=".. py:function:: paddle.hypot(x, y)\n\n参数\n::::\n- **x** (Tensor) - 底。\n- **b** (Tensor) - 高。\n",
    good=".. py:function:: paddle.hypot(x, y)\n\n参数\n::::\n- **x** (Tensor) - 底。\n- **y** (Tensor) - 高。\n",
)
def parameter_list(page: ApiPage) -> Iterator[Violation]:
    for signature, items, sharing in _described_signatures(page):
        forms = [signature, *sharing]
        takes_any = any(form.is_open for form in forms)
        known = {name for form in forms for name in form.names}
        described: dict[str, None] = {}
        for item in items:
            for name in item.names:
                if name in described:
                    yield violation(item.line, DESCRIBED_TWICE, name=name)
                elif name not in known and not takes_any:
                    yield violation(item.line, NOT_IN_SIGNATURE, name=name)
                described[name] = None
        required = dict.fromkeys(p.name for p in signature.parameters or () if not p.stars and p.name != "self")
        for name in required:
            if name not in described:
                yield violation(signature.line, UNDESCRIBED, name=name)
        if not sharing and [n for n in described if n in required] != [n for n in required if n in described]:
            yield violation(signature.line, OUT_OF_ORDER, names=list(required))


@rule(
    "api/default",
    "warning",
    ApiPage,
    Message("A description states another default than the signature.", "参数说明中的默认值与签名不一致。"),
    bad=".. py:function:: paddle.hypot(x=0)\n\n参数\n::::\n- **x** (float，可选) - 底。默认值为 1。\n",
    good=".. py:function:: paddle.hypot(x=0)\n\n参数\n::::\n- **x** (float，可选) - 底。默认值为 0。\n",
)
def stated_default(page: ApiPage) -> Iterator[Violation]:
    for signature, items, _ in _described_signatures(page):
        defaults = {parameter.name: parameter.default or "" for parameter in signature.parameters or ()}
        for item in items:
            if item.contradicts(signed := defaults.get(name := item.names[0], "")):
                yield violation(item.line, OTHER_DEFAULT, name=name, stated=item.stated_default or "", signed=signed)


@rule(
    "api/optional",
    "note",
    ApiPage,
    Message("A parameter with a default is not marked as optional.", "有默认值的参数没有标注“可选”。"),
    bad=".. py:function:: paddle.hypot(x=0)\n\n参数\n::::\n- **x** (float) - 底。\n",
    good=".. py:function:: paddle.hypot(x=0)\n\n参数\n::::\n- **x** (float，可选) - 底。\n",
)
def optional_mark(page: ApiPage) -> Iterator[Violation]:
    if not (optional := page.style.optional):
        return
    for signature, items, _ in _described_signatures(page):
        defaulted = {p.name for p in signature.parameters or () if p.default is not None}
        for item in items:
            written = item.parts.groupdict().get("type")
            if not written or written.count("`") % 2 or optional in written or defaulted.isdisjoint(item.names):
                continue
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
    for item in (item for items in page.parameter_lists.values() for item in items):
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


def _described_signatures(page: ApiPage) -> Iterator[tuple[Signature, list[ListedParameter], list[Signature]]]:
    """Each signature that has a parameter list, with that list, and with the overloads that have none and share it."""
    for declarations in page.overloads.values():
        lists = [(each.signature, page.listed(each)) for each in declarations if each.signature.parameters is not None]
        sharing = [signature for signature, items in lists if not items]
        yield from ((signature, items, sharing) for signature, items in lists if items)
