"""Text that a fix would damage is left alone, and a fix changes no more than its fault."""

import pytest

from tests.helpers.paddle_pages import API, API_PAGE, MAPPING, MAPPING_PAGE, SITE, after, edited
from tests.review.rules.test_page_rules import api_page


@pytest.mark.parametrize(
    "text",
    [
        "注意：data ``x`` 不能为空，类型：class ``Foo``。",
        "公式 `x`:math: 很短。",
        "见 :ref:`genindex`。",
        ".. figure:: https://example.org/a.png\n    :name: shape\n\n见 :ref:`图 <shape>`。",
        "=====  =====\n甲     乙\n=====  =====\n中a    丙\n\n中b    丁\n=====  =====",
        "见 |图标a| 与 [#注a]_。\n\n.. |图标a| replace:: x\n.. [#注a] 说明",
        ".. testcode::\n\n    x = '中a'\n\n.. mermaid::\n\n    a[中b]",
        "读取 ./数据集1/a.txt 或 C:\\数据a\\b.txt。",
        ".. note::\t注意。",
        ".. note::\u2028",
    ],
)
def test_restructured_text_that_is_no_prose(repo, text):
    assert after(repo, {"docs/guide.rst": text + "\n"}) == []


@pytest.mark.parametrize(
    "text",
    [
        "$$\n\\text{中文a},b\n$$",
        "---\ntags: [甲,乙]\n---",
        "见 [文档][链接a] 与 [链接a]。\n\n[链接a]: https://example.org",
        '<img\n  src="图片1.png">',
        "<pre>\nx = '中a'\n</pre>\n\n见 <code>中a,b</code>。",
        "![图](图片(1)a中.png)",
        "跨行的 `a\n中b,c` 代码。",
        "(标签a)=",
    ],
)
def test_markdown_that_is_no_prose(repo, text):
    images = {"docs/图片1.png": "1", "docs/图片(1)a中.png": "2"}
    (finding,) = after(repo, images | {"docs/guide.md": f"{text}\n\n共2个。\n"})
    assert finding.suggestion == "共 2 个。"


def test_the_spaces_of_a_forced_line_break_are_not_removed(repo):
    findings = after(repo, {"docs/guide.md": "第一行  \n第二行  \n"})
    assert [(f.rule, f.suggestion) for f in findings] == [
        ("text/trailing-space", None),
        ("text/trailing-space", "第二行"),
    ]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (API, "hypot\n-----", "-------\n hypot\n-------"),
        (API, "hypot\n-----", "``hypot``\n---------"),
        (API, ".. py:function:: paddle.", ".. py:currentmodule:: paddle\n\n.. py:function:: "),
        (API, ".. py:function:: paddle.hypot(x, y=(1, 2), name=None)", ".. py:method:: forward(x)"),
        (API, "- **x**", "+ **x**"),
        (MAPPING, "[ torch", "[\t torch"),
        (MAPPING, "## [ torch", "<!--\nCopyright the authors\n-->\n## [ torch"),
        (MAPPING, "[torch.hypot]", "[`torch.hypot`]"),
        (MAPPING, "hypot_cn.html)", "hypot_cn.html) 或 [paddle.split](https://example.org/api/split_cn.html)"),
        (MAPPING, "torch.hypot(input", "import torch\ntorch.hypot(input"),
        (MAPPING, "paddle.hypot(x", "out = paddle.hypot(x"),
        (MAPPING, "### 转写示例\n", "### 转写示例\n#### [out](#out)\n"),
        (MAPPING, "| -            |", "| None |"),
        (MAPPING, "需要转写。", "**需要转写。**"),
    ],
)
def test_unusual_but_sound_pages(repo, path, old, new):
    assert after(repo, {path: edited({API: API_PAGE, MAPPING: MAPPING_PAGE}[path], old, new)}) == []


def test_a_title_of_two_letters_needs_only_two_marks(repo):
    text = api_page("eq", rest="\n参数\n::::\n\n- **x** (int) - 输入。\n").replace("-" * 20, "--")
    assert [finding.rule for finding in after(repo, {"docs/api/paddle/eq_cn.rst": text})] == ["api/overview"]


@pytest.mark.parametrize(
    ("path", "old", "new", "fixed"),
    [
        (API, "(Tensor，可选)", "(optional)", "**y** (可选) - "),
        (API, "(Tensor) - 第", "：第", "**x** - 第"),
        (API, "可选) - 见 :ref:", "可选):ref:", " - :ref:`api_guide_Name`"),
        (API, "\n参数\n", "\n见下。\n参数\n", "\n参数"),
        (API, "`cn_api_paddle_split`", "`paddle.split <cn_api_old_cut>`", "`paddle.split <cn_api_paddle_split>`"),
        (API, "`指南 <", "` 指南<", "`指南 <https://example.org/a>`_"),
        (MAPPING, "需要转写。", "需要转写，如 1, 2, ...", "如 1, 2, ...。 |"),
        (MAPPING, "需要转写。", "需要转写&nbsp;", "需要转写。&nbsp; |"),
        (MAPPING, "需要转写。", "需要转写<br>", "需要转写。<br> |"),
    ],
)
def test_what_a_fix_writes(repo, path, old, new, fixed):
    findings = after(repo, {path: edited({API: API_PAGE, MAPPING: MAPPING_PAGE}[path], old, new)})
    (suggestion,) = {finding.suggestion for finding in findings}
    assert fixed in suggestion


@pytest.mark.parametrize("target", ["paddle.hypot", "paddle.Tensor.hypot"])
@pytest.mark.parametrize("source_follows", [False, True])
def test_the_targets_section_is_not_renamed_when_it_comes_first(repo, target, source_follows):
    title, source, own, *rest = MAPPING_PAGE.replace("paddle.hypot", target).split("### ")
    findings = after(repo, {MAPPING: "### ".join([title, own, *[source] * source_follows, *rest])})
    assert [(f.suggestion, "first heading" in f.message) for f in findings if f.rule == "mapping/name"] == [
        (None, True)
    ]


def test_an_edited_row_of_a_long_table_is_still_read_as_a_row(repo):
    table = "| 甲 | 乙 |\n| - | - |\n" + "| `a | 共2个 |\n" * 3
    (finding,) = after(repo, {"docs/a.md": table + "| `b | 新 |\n| 共3个 | `中a` |\n"}, SITE | {"docs/a.md": table})
    assert finding.suggestion == "| 共 3 个 | `中a` |"


def test_a_heading_that_is_about_to_change_gets_no_link(repo):
    heading = next(line for line in MAPPING_PAGE.split("\n") if line.startswith("### [paddle"))
    findings = after(repo, {MAPPING: edited(MAPPING_PAGE, heading, "### [paddle.split](x/api/hypot_cn.html)")})
    assert not any("split_cn.html" in (finding.suggestion or "") for finding in findings)
    assert {finding.rule for finding in findings} == {"mapping/name", "mapping/link"}


def test_a_reference_to_an_api_page_does_not_search_the_other_pages(repo, monkeypatch):
    monkeypatch.setattr("docsbot.git.Snapshot.grep", lambda *_: pytest.fail("every page was searched"))
    page = {"docs/api/paddle/nn_ext/top_k_cn.rst": ".. _cn_api_paddle_nn_ext_top_k:\n"}
    findings = after(repo, page | {"docs/guide.rst": "见 :ref:`cn_api_paddle_nn_ext_top_k`。\n"})
    assert [finding.rule for finding in findings] == ["api/overview"]
