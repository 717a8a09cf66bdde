"""Fixes held to a CommonMark parser and to docutils."""

import pytest
from docutils import nodes
from hypothesis import given, settings
from hypothesis import strategies as st

from docsbot.model.cache import cache_scope
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.review.catalog import all_rules
from docsbot.review.fix import apply_suggestions
from docsbot.review.runner import check_page
from docsbot.review.styled_page import RstPage, TextPage
from docsbot.site.docs_tree import DocsTree
from tests.helpers.oracles import markdown_structure, rst_structure, rst_tree

SETTINGS = load_settings("review: {pages: ['*']}")
PROSE_RULES = [rule for rule in all_rules() if "prose" in rule.tags]
MARKUP_RULES = [rule for rule in all_rules() if rule.scope is RstPage and not rule.id.startswith("rst/reference")]
PROSE = ["共2个", "先求和, 再取整", "见下表:", "完毕.", "为什么?", " ", "Tensor", "的"]
MARKDOWN = [
    "`a,中b`",
    "**粗1,**",
    "_斜a_",
    "[文a](图1.md#节2)",
    "![图1]",
    "&#124;",
    "&nbsp;",
    '<a id="节2"></a>',
    "\\,",
    "  ",
]
MARKDOWN_BLOCKS = [
    "{}",
    "- {}\n  {}",
    "> {}",
    "## {}",
    "| 甲 | 乙 |\n| - | - |\n| {} | {} |",
    "    {}",
    "```text\n# {}\n```",
]
RST = ["``a,中b``", ":math:`x_中1`", "**粗1**", "`文a <https://example.org/图1>`__", "``:sub:`中2```", "_`靶1`", "\\ "]
RST_BLOCKS = [
    "{}",
    "- {}\n  {}",
    "示例::\n\n    {}",
    "- .. code:: text\n\n     {}",
    ":名称1: {}",
    ".. note:: {}",
    ">>> {}",
]


def reviewed(path, text, rules, **others):
    """The findings, and the text after their fixes."""
    tree = PatchedTree(None, {name: content.encode() for name, content in {path: text, **others}.items()})
    with cache_scope():
        page = (RstPage if path.endswith(".rst") else TextPage)(path, text, DocsTree(tree, SETTINGS))
        findings = check_page(page, rules, SETTINGS)
    return findings, PatchedTree(tree, apply_suggestions(tree, findings).files).text(path)


def pages(blocks, pieces, joint):
    line = st.lists(st.sampled_from(PROSE + pieces), min_size=1, max_size=5).map(lambda words: "文" + joint.join(words))
    block = st.builds(str.format, st.sampled_from(blocks), line, line)
    return st.lists(block, min_size=1, max_size=3).map(lambda found: "\n\n".join(found) + "\n")


@settings(max_examples=300)
@given(pages(MARKDOWN_BLOCKS, MARKDOWN, ""))
def test_commonmark_sees_the_same_page_after_a_fix(text):
    text += "\n[图1]: a.png\n"
    assert markdown_structure(reviewed("a.md", text, PROSE_RULES)[1]) == markdown_structure(text)


@settings(max_examples=100)
@given(pages(RST_BLOCKS, [f" {piece} " for piece in RST], ""))
def test_docutils_sees_the_same_page_after_a_fix(text):
    assert rst_structure(reviewed("a.rst", text, PROSE_RULES)[1]) == rst_structure(text)


@pytest.mark.parametrize(
    "text",
    [
        "写作 ``:func:`sum``` 或 ```sum`_``。",
        "单个 ````` 也可以，[`] 同样。",
        "这里有 _`锚点`，后文见 `锚点`_。",
        "前缀 :literal:`key:\\ ` 带空格。",
        "转义的 \\`名字` 是文字。",
        "**``x``** 是粗体。",
        "- .. code:: text\n\n     a`b",
    ],
)
def test_valid_restructuredtext_draws_no_error(text):
    assert not list(rst_tree(text).findall(nodes.system_message))
    findings, fixed = reviewed("a.rst", f"{text}\n", MARKUP_RULES)
    assert ([finding for finding in findings if finding.severity != "note"], fixed) == ([], f"{text}\n")


@pytest.mark.parametrize(
    "text",
    [
        "打开 日志v2.txt。",
        "位于 /数据1/原始 下。",
        "位于 out/结果2 下。",
        "{{< 图 名称1 >}}",
        "见 [[页面1]]。",
        "写给 张3@example.org",
    ],
)
def test_a_name_is_not_respaced(text):
    assert reviewed("a.md", f"{text}\n", PROSE_RULES) == ([], f"{text}\n")


@pytest.mark.parametrize(
    ("path", "heading", "link"),
    [
        ("a.md", "## 安装GPU版\n", "[见此](a.md#安装gpu版)"),
        ("a.md", "安装GPU版\n---\n", "[见此](a.html#%E5%AE%89%E8%A3%85gpu%E7%89%88-1)"),
        ("a.rst", "安装GPU版\n===========\n", "见 `安装GPU版`_"),
    ],
)
def test_a_heading_is_respaced_only_if_nothing_links_to_it(path, heading, link):
    assert "安装 GPU 版" in reviewed(path, heading, PROSE_RULES)[1]
    findings, fixed = reviewed(path, heading, PROSE_RULES, **{"docs/b.md": link})
    assert ([finding.rule for finding in findings], fixed) == (["text/cjk-spacing"], heading)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("结果如下:", "结果如下："),
        ("已经完成. 请继续", "已经完成。请继续"),
        ("版本 1.0 或 a.b", None),
        ("示例::", None),
        ("等等...", None),
    ],
)
def test_a_half_width_colon_or_full_stop_after_chinese(text, right):
    assert reviewed("a.rst", f"{text}\n", PROSE_RULES)[1] == f"{right or text}\n"
