"""Rules about which API a page is for, and whether readers can find it."""

import posixpath
import re
from collections.abc import Iterator

from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.pages.rst import indent_of
from docsbot.projects.paddle.pages import ApiPage
from docsbot.projects.paddle.rules.api_examples import copy_markers
from docsbot.review.rule import insert, replace, rule, violation

WRONG_FILE = Message(
    "The page describes {written}, but its path says {api}. Rename the file, or correct the page.",
    "页面描述的是 {written}，文件路径对应的却是 {api}。请重命名文件，或改正页面内容。",
)
WRONG_LABEL = Message(
    "The label of this page should be {right}, not {written}.", "本页的标签应为 {right}，而不是 {written}。"
)
NO_LABEL = Message("The page should start with the label {right}.", "页面开头缺少标签 {right}。")
NO_TITLE = Message(
    "The title {name} and its underline should stand above the signature.", "签名上方缺少标题 {name} 及其下划线。"
)
WRONG_TITLE = Message(
    "The title is {written}, but this is the page of {api}.", "标题是 {written}，但本页对应的 API 是 {api}。"
)
WRONG_SIGNATURE = Message(
    "The signature names {written}, but this is the page of {api}.", "签名写的是 {written}，但本页对应的 API 是 {api}。"
)
WRONG_EXAMPLE = Message(
    "The example is copied from {written}; did you mean {right}?", "示例代码取自 {written}，是否应为 {right}？"
)
NOT_LISTED = Message("Consider listing {api} in {overview}.", "建议把 {api} 加入 {overview}。")


@rule(
    "api/name",
    "error",
    ApiPage,
    Message(
        "A page's path, label, title, signature and `COPY-FROM` do not name the same API.",
        "页面的路径、标签、标题、签名和 `COPY-FROM` 指向的 API 不一致。",
    ),
    bad=".. _cn_api_paddle_hypot:\n\nsplit\n-----\n\n.. py:function:: x.hypot(y)\n",
    good=".. _cn_api_paddle_hypot:\n\nhypot\n-----\n\n.. py:function:: paddle.hypot(x, y)\n",
)
def api_name(page: ApiPage) -> Iterator[Violation]:
    name, signature = page.api.rpartition(".")[2], page.signature
    title_line, title = next(iter(page.rst.titles.items()), (0, ""))
    if (signature and title_line > signature.line) or title in page.style.section_headings:
        title_line, title = 0, ""  # It heads a section of the page.
    named = title.replace("\\", "").strip("`*")
    title_is_right = f".{page.api}".endswith(f".{named}")
    agree = signature and signature.name.endswith(f".{named}")
    # A page copied from a sibling also agrees with itself, but then the sibling exists.
    if signature and agree and page.has_new_path and not title_is_right and not page.site.api_page(signature.name):
        yield violation(signature.line, WRONG_FILE, written=signature.name, api=page.api)
        return
    yield from _label(page, title_line)
    if signature and not title:
        yield violation(signature.line, NO_TITLE, name=name, severity="warning")
    if title and not title_is_right:
        edit = replace(title_line, indent_of(page.line(title_line)), title, re.sub(r"_$", r"\\_", name))
        yield violation(title_line, WRONG_TITLE, edit, written=title, api=page.api)
    modules = [f"{d.argument}." for d in page.rst.directives if d.name in ("py:module", "py:currentmodule")]
    names = [page.api.removeprefix(module) for module in ("", *modules)]
    if signature and (written := signature.keyword + signature.name) not in names:
        edit = replace(signature.line, signature.column - len(signature.keyword), written, page.api)
        yield violation(signature.line, WRONG_SIGNATURE, edit, written=written, api=page.api)
    yield from _examples(page, name)


@rule(
    "api/overview",
    "note",
    ApiPage,
    Message("A new page is missing from its module's overview.", "新增的页面没有列入所在模块的 Overview。"),
    bad=".. The overview, after hypot_cn.rst is added:\n\n:ref:`cn_api_paddle_split`\n",
    good=".. The overview, after hypot_cn.rst is added:\n\n:ref:`cn_api_paddle_split`\n:ref:`cn_api_paddle_hypot`\n",
)
def overview_entry(page: ApiPage) -> Iterator[Violation]:
    if page.other or not page.style.overview:
        return
    folders = [page.path[: slash.start()] for slash in re.finditer("/", page.path)]
    paths = [posixpath.join(folder, page.style.overview) for folder in reversed(folders)]
    overviews = [path for path in paths if page.site.files.kind(path)]
    right, written = page.style.label_of(page.path) or "", next(iter(page.rst.labels.values()), "")
    text = "\n".join(map(page.site.text, overviews)).lower()
    listed = [label for label in (right, written) if label and any(label.lower() + end in text for end in ">`")]
    # A label that is wrong, but not copied from another page, lists this one all the same.
    if overviews and not (right in listed or (listed and page.site.depends_on(written))):
        yield violation(1, NOT_LISTED, api=page.api, overview=overviews[0])


def _label(page: ApiPage, title_line: int) -> Iterator[Violation]:
    right = page.style.label_of(page.path) or ""
    end = title_line or (page.signature.line if page.signature else min(page.rst.titles, default=len(page.lines)))
    labels = {line: label for line, label in page.rst.labels.items() if line < end}
    if right in labels.values():
        return
    for line, label in labels.items():
        edit = replace(line, page.line(line).index(label, page.line(line).index("_") + 1), label, right)
        # A one-click fix must not break the references that use the wrong label. Finding them is slow.
        may_be_reported = line in page.own_lines or page.has_new_path
        is_safe = label.lower() == right.lower() or (may_be_reported and not page.site.depends_on(label))
        yield violation(line, WRONG_LABEL, edit if is_safe else None, written=label, right=right)
        return
    opening = {line: text for line in range(1, title_line) if (text := page.line(line).strip())}
    slipped = next((line for line, text in opening.items() if text.strip(".:：_ ") == right.strip("_")), None)
    if slipped:
        yield violation(
            slipped, NO_LABEL, replace(slipped, 0, page.line(slipped).rstrip(), f".. _{right}:"), right=right
        )
    elif title_line:
        yield violation(1, NO_LABEL, None if opening else insert(1, 0, f".. _{right}:\n\n"), right=right)


def _examples(page: ApiPage, name: str) -> Iterator[Violation]:
    """An example may come from a method, or from the inner module that defines the API, so its path may differ."""
    methods = {re.split(r"[(（]", title)[0].replace("\\", "").strip() for title in list(page.rst.titles.values())[1:]}
    for line, marker in copy_markers(page):
        written = marker["api"]
        *modules, last = written.split(".")
        is_method = last in methods
        is_named = name in (*modules, last) and modules[:1] == page.api.split(".")[:1]
        has_own_page = written != page.api and page.site.api_page(written)
        # A namesake with a page of its own, such as `sparse.sum` beside `sum`, is another API.
        if (not is_named or (last == name and has_own_page)) and not (is_method and has_own_page):
            right = f"{page.api}.{last}" if is_method else page.api
            edit = replace(line, marker.start("api"), written, right)
            yield violation(line, WRONG_EXAMPLE, edit, written=written, right=right, severity="warning")
