"""Rules for `:ref:` targets."""

from collections.abc import Iterator

from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.model.paths import matches
from docsbot.pages.typos import is_one_edit_away
from docsbot.review.rule import replace, rule, violation
from docsbot.review.styled_page import RstPage
from docsbot.site.docs_tree import DocsTree

UNDERSCORE = Message(
    "Refer to {label} without the leading underscore, which only its definition has.",
    "引用 {label} 时不要带开头的下划线，下划线只在定义标签时使用。",
)
UNKNOWN = Message("No page defines the label {label}.", "没有页面定义标签 {label}。")
UNKNOWN_BUT_NEAR = Message(
    "No page defines the label {label}; did you mean {near}?", "没有页面定义标签 {label}，是否想写 {near}？"
)
_SHORTEST_DISTINCT_NAME = 6


@rule(
    "rst/reference-underscore",
    "error",
    RstPage,
    Message("A `:ref:` keeps the underscore that only defines its label.", "`:ref:` 引用标签时多写了开头的下划线。"),
    bad="请参考 :ref:`_cn_api_paddle_split`。\n",
    good="请参考 :ref:`cn_api_paddle_split`。\n",
)
def leading_underscore(page: RstPage) -> Iterator[Violation]:
    for target, line, column, _ in references(page):
        if _has_stray_underscore(target, page.site):
            yield violation(line, UNDERSCORE, replace(line, column, "_", ""), label=target[1:])


@rule(
    "rst/reference",
    "error",
    RstPage,
    Message("A `:ref:` names a label that no page defines.", "`:ref:` 引用的标签不存在。"),
    bad="请参考 :ref:`cn_api_paddle_spit`。\n",
    good="请参考 :ref:`cn_api_paddle_split`。\n",
)
def unknown_reference(page: RstPage) -> Iterator[Violation]:
    site = page.site
    for target, line, column, caption in references(page):
        if _has_stray_underscore(target, site):
            target, column = target[1:], column + 1
        if matches(target.lower(), page.settings.generated_labels) or site.defines(target):
            continue
        named = _label_of(caption or target, site)
        if near := named or _meant(target, site):
            is_sure = (named or _is_typo(target.lower(), near.lower())) and page.line(line).startswith(target, column)
            edit = replace(line, column, target, near) if is_sure else None
            yield violation(line, UNKNOWN_BUT_NEAR, edit, label=target, near=near)
        else:
            # Sphinx can also make a label of a section's title, and take `project:label` from another site.
            is_label = target.isascii() and " " not in target and ":" not in target
            yield violation(line, UNKNOWN, label=target, severity=None if is_label else "warning")


def references(page: RstPage) -> Iterator[tuple[str, int, int, str]]:
    """The label that each `:ref:` names, with its line, its column and the caption."""
    for passage in page.passages:
        for markup in passage.markup:
            if markup.role == "ref":
                content = markup.content.rstrip()
                start = content.rfind("<") + 1 if content.endswith(">") else 0
                target, caption = (content[start:-1], content[: start - 1]) if start else (content, "")
                offset = markup.content_start + start + len(target) - len(target.lstrip())
                yield " ".join(target.split()), *passage.place(offset), caption.strip()


def _has_stray_underscore(target: str, site: DocsTree) -> bool:
    return target.startswith("_") and not target.startswith("__") and not site.defines(target)


def _label_of(api: str, site: DocsTree) -> str | None:
    """The first label on the page of that API, if the text is the full name of one."""
    path = site.api_page(api.replace("\\", "")) if "." in api else None
    return next(iter(site.labels_on(path).values()), None) if path else None


def _meant(label: str, site: DocsTree) -> str | None:
    """The one label that is a slip away, or that has one module more or less before the name."""
    wanted = label.lower().lstrip("_").replace(".", "_")
    if wanted in site.labels:
        return site.labels[wanted]
    name, words = "_" + wanted.rpartition("_")[2], wanted.split("_")
    near = [known for known in site.labels if is_one_edit_away(known, wanted)] or [
        known for known in site.labels if known.endswith(name) and is_one_edit_away(known.split("_"), words)
    ]
    return site.labels[near[0]] if len(near) == 1 else None


def _is_typo(written: str, known: str) -> bool:
    """`sin`, `sinh` and `sin_` are a character apart too, as `sparse.sum` and `sum` are a module apart."""
    name, known_name = written.rpartition("_")[2], known.rpartition("_")[2]
    is_same_api = name == known_name or min(len(name), len(known_name)) >= _SHORTEST_DISTINCT_NAME
    return written.replace(".", "_") == known or (is_one_edit_away(written, known) and is_same_api)
