import pytest

from docsbot.review.catalog import all_rules
from docsbot.review.styled_page import TextPage
from tests.helpers.paddle_pages import (
    API,
    API_PAGE,
    CONVERT,
    FULL_SITE,
    INDEX,
    MAPPING,
    MAPPING_PAGE,
    OVERVIEW,
    SITE,
    after,
    edited,
    review,
)


@pytest.mark.parametrize(
    "rule", [rule for rule in all_rules() if issubclass(rule.scope, TextPage)], ids=lambda rule: rule.id
)
def test_the_bad_example_fires_and_the_good_one_does_not(repo, rule):
    path = OVERVIEW if rule.id == "api/overview" else MAPPING if rule.id.startswith("mapping/") else API
    assert rule.id in {finding.rule for finding in after(repo, {API: API_PAGE, path: rule.bad}, SITE)}
    repo.write({path: rule.good})
    assert rule.id not in {finding.rule for finding in review(repo)}


def test_sound_new_pages_raise_nothing(repo):
    assert after(repo, FULL_SITE, SITE) == []


# What is right, how it was mistyped, and the finding. Its suggestion must give back what is right.
API_SLIPS = [
    ("_cn_api_paddle_hypot:", "_cn_api_paddle_split:", "api/name", "error"),
    ("hypot\n---", "hpyot\n---", "api/name", "error"),
    ("paddle.hypot(x", "x.hypot(x", "api/name", "error"),
    (":: paddle.hypot(x", ":: class paddle.hypot(x", "api/name", "error"),
    ("COPY-FROM: paddle.hypot", "COPY-FROM: paddle.split", "api/name", "warning"),
    ("COPY-FROM: ", "COPY_FROM：", "api/copy-from", "error"),
    ("(Tensor，可选)", "(Tensor)", "api/optional", "note"),
    ("(Tensor) - 第", "(Tensor)：第", "api/parameter-format", "note"),
    ("`cn_api_paddle_split`", "`_cn_api_paddle_split`", "rst/reference-underscore", "error"),
    ("`cn_api_paddle_split`", "`n_api_paddle_split`", "rst/reference", "error"),
    (":math:`y`", ":math: `y`", "rst/markup", "error"),
    (" :math:`y`", "：math:`y`", "rst/markup", "error"),
    ("``x``", "``x```", "rst/markup", "error"),
    ("``x``", "``x ``", "rst/markup", "error"),
    (" ``x`` ", "``x``", "rst/markup-spacing", "error"),
    ("**x** (Tensor)", "**x**(Tensor)", "rst/markup-spacing", "error"),
    (":math:`y`", "$y$", "rst/markdown", "warning"),
    ("`指南 <https://example.org/a>`_", "[指南](https://example.org/a)", "rst/markdown", "warning"),
    (".. image:: ", "..image::", "rst/directive", "error"),
    (".. py:function::", ".. py:function:", "rst/directive", "error"),
    ("公式如下：\n\n", "公式如下：\n", "rst/blank-line", "warning"),
    ("代码示例\n::::::::", "代码示例\n:::::", "rst/underline", "note"),
    ("../../images", "../images", "rst/image", "error"),
    ("第 1 条", "第1条", "text/cjk-spacing", "note"),
    ("条边，类型", "条边, 类型", "text/punctuation", "note"),
    ("第 2 条边。", "第 2 条边。 \t", "text/trailing-space", "note"),
    ("FROM: paddle.hypot\n", "FROM: paddle.hypot", "text/final-newline", "note"),
    (".. _cn_api_paddle_hypot:", ".._cn_api_paddle_hypot:", "api/name", "error"),
    (".. _cn_api_paddle_hypot:", ".. cn_api_paddle_hypot：", "api/name", "error"),
    ("COPY-FROM: paddle.", "COPY-FROM: padle.", "api/name", "warning"),
    ("COPY-FROM: paddle.", "COPY-FROM: ", "api/name", "warning"),
    ("COPY-FROM: ", "COPY-FORM: ", "api/copy-from", "error"),
    ("- **x** (", "- x(", "api/parameter-format", "note"),
    ("- **x** (", "-**x** (", "api/parameter-format", "note"),
    ("(Tensor) - 第", "(Tensor)－第", "api/parameter-format", "note"),
    ("`cn_api_paddle_split`", "`paddle.split`", "rst/reference", "error"),
    ("`cn_api_paddle_split`", "`cn_api_paddle.split`", "rst/reference", "error"),
    ("`cn_api_paddle_split`", "`cn_api_padlde_split`", "rst/reference", "error"),
    ("指南 <", "指南<", "rst/markup", "error"),
    (">`_", ">`", "rst/markup", "error"),
    (">`_", ">` _", "rst/markup", "error"),
    (":math:`y`", "$$y$$", "rst/markdown", "warning"),
    (".. py:function::", ".. py:funtion::", "rst/directive", "error"),
    (".. py:function::", ".. py::function::", "rst/directive", "error"),
    (".. py:function::", ".. py: function:", "rst/directive", "error"),
    (".. py:function::", ".. py:function", "rst/directive", "error"),
    (".. py:function::", "py:function::", "rst/directive", "error"),
]
MAPPING_SLIPS = [
    ("## [", "### [", "mapping/title", "error"),
    ("[ torch 参数更多 ]", "", "mapping/title", "error"),
    ("torch 参数更多", "Torch 参数更多", "mapping/title", "error"),
    ("torch 参数更多", "仅参数名不一致", "mapping/category", "note"),
    ("]torch.hypot", "]torch.split", "mapping/name", "error"),
    ("[torch.hypot]", "[torch.split]", "mapping/name", "error"),
    ("torch.hypot(input", "hypot(input", "mapping/name", "error"),
    ("[paddle.hypot]", "[paddle.split]", "mapping/name", "error"),
    ("paddle.hypot(x", "paddle.split(x", "mapping/name", "error"),
    ("hypot_cn.html", "split_cn.html", "mapping/name", "warning"),
    ("(https://www.paddle", "(www.paddle", "mapping/link", "error"),
    ("docs/stable/", "docs/1.13/", "mapping/pinned-link", "note"),
    ("PaddlePaddle |", "Paddle |", "mapping/table-header", "error"),
    ("### 参数映射\n\n", "### 参数映射\n", "mapping/blank-before-table", "warning"),
    ("第 2 条边，仅参数名不一致", "第 2 条边", "mapping/remark", "note"),
    ("第 1 条边，仅参数名不一致", "第 1 条边，仅参数名不同", "mapping/remark", "note"),
    ("需要转写。", "需要转写.", "mapping/full-stop", "note"),
    ("(a, b,", "(a，b,", "mapping/example-syntax", "warning"),
    ("# Paddle 写法", "# Paddle写法", "text/cjk-spacing", "note"),
    ("[ torch 参数更多 ]", "torch 参数更多 ", "mapping/title", "error"),
    ("[ torch 参数更多 ]", "【torch 参数更多】", "mapping/title", "error"),
    ("参数更多 ]", "参数更多 ", "mapping/title", "error"),
    ("[paddle.hypot]", "[torch.hypot]", "mapping/name", "error"),
    ("[torch.hypot]", "[paddle.hypot]", "mapping/name", "error"),
    ("需要转写。", "需要转写！", "mapping/full-stop", "note"),
]
SLIPS = [(API, *slip) for slip in API_SLIPS] + [(MAPPING, *slip) for slip in MAPPING_SLIPS]


@pytest.mark.parametrize(("path", "right", "wrong", "rule", "severity"), SLIPS, ids=[s[3] for s in SLIPS])
def test_a_slip_gets_one_finding_whose_suggestion_undoes_it(repo, path, right, wrong, rule, severity):
    text = edited(FULL_SITE[path], right, wrong)
    (finding,) = [f for f in after(repo, {path: text}) if f.rule != "rst/removed-label"]
    lines = text.split("\n")
    lines[finding.line - 1 : finding.end_line] = [finding.suggestion]
    assert (finding.rule, finding.severity, "\n".join(lines)) == (rule, severity, FULL_SITE[path])


@pytest.mark.parametrize(
    ("path", "right", "wrong", "rule", "words"),
    [
        (API, "(x, y=", "(x, z, y=", "api/parameters", "does not describe `z`"),
        (API, "(x, y=(1, 2), name=None)", "(x, name=None, y=1)", "api/parameters", "order"),
        (
            API,
            "    - **name**",
            "    - **x** (int) - 又一次。\n    - **name**",
            "api/parameters",
            "`x` is described twice",
        ),
        (API, "``x`` 和", "``x 和", "rst/markup", "do not pair up"),
        (API, "``x`` 和", "`\t`x`` 和", "rst/markup", "do not pair up"),
        (API, ":ref:`api_guide_Name`", ":ref:api_guide_Name", "rst/markup", "needs backticks"),
        (API, "hypot.png", "other.png", "rst/image", "docs/images/other.png"),
        (API, "`cn_api_paddle_split`", "`cn_api_paddle_cut`", "rst/reference", "No page defines"),
        (API, "`cn_api_paddle_split`", "`cn_api_paddle_sparse_split`", "rst/reference", "did you mean"),
        (API, "`cn_api_paddle_split`", "`cn_api_paddle_split_`", "rst/reference", "did you mean"),
        (MAPPING, "out=None)", "out=None, pad=0)", "mapping/table", "no row for `pad`"),
        (MAPPING, "| ------- | ------------ | ---- |\n", "", "mapping/table", "none can be read"),
        (MAPPING, "(https://pytorch.org", "(ci.example.org", "mapping/link", "not a web address"),
        (MAPPING, "hypot.html#torch.hypot", "sin.html#torch.sin", "mapping/name", "lead to `torch.sin`"),
        (MAPPING, "[torch.hypot]", "[torch.的 hypot]", "mapping/name", "page of `torch.hypot`"),
        (MAPPING, "y=b", "other=b", "mapping/example-keyword", "no parameter `other`"),
        (MAPPING, "(a, b,", "(a, , b,", "mapping/example-syntax", "not valid Python"),
        (MAPPING, "，需要转写。", "。", "mapping/remark", "say what to do"),
        (MAPPING, "2 条边，仅参数名不一致", "2 条边，两者类型不同", "mapping/remark", "differ only in name"),
        (MAPPING, "]torch.hypot", "]", "mapping/title", "should start with"),
        (MAPPING, "## [ torch 参数更多 ]torch.hypot\n", "", "mapping/title", "should start with"),
        (MAPPING, "[ torch 参数更多 ]", "关于 ", "mapping/title", "should start with"),
        (API, "hypot\n-----\n\n", "", "api/name", "should stand above the signature"),
        (API, "(Tensor，可选)", "(Tensor，必选)", "api/optional", "has a default"),
        (API, "公式如下：", "![图](a.png)", "rst/markdown", ".. image:: a.png"),
    ],
)
def test_a_fault_whose_fix_cannot_be_derived_gets_no_suggestion(repo, path, right, wrong, rule, words):
    (finding,) = after(repo, {path: edited(FULL_SITE[path], right, wrong)})
    assert (finding.rule, finding.suggestion) == (rule, None)
    assert words in finding.message


def api_page(name, label=None, title=None, rest=""):
    title = title or name
    return f".. _cn_api_paddle_{label or name}:\n\n{title}\n{'-' * 20}\n\n.. py:function:: paddle.{name}(x)\n{rest}"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("clamp__cn.rst", api_page("clamp_", title="clamp\\_")),
        ("Norm__upper_cn.rst", api_page("Norm", label="Norm__upper")),
        ("alias_cn.rst", api_page("alias", rest="\n请参考 :ref:`CN_API_PADDLE_SPLIT`。\n")),
        ("frexp_cn.rst", api_page("frexp", rest="\nCOPY-FROM: paddle.tensor.math.frexp:second-example\n")),
        ("index_cn.rst", "目录\n----\n"),
        ("f_cn.rst", api_page("f", rest="\nrun(k=1)\n::::::::\n\n**参数**\n\n- **k** (int) - 方法的参数。\n")),
        ("f_cn.rst", api_page("f", rest='\n见 ``{"a": 中文,\n"b": 1}``，以及 ``a `b` c``。（``x``）\n')),
        ("f_cn.rst", api_page("f", rest="\n.. code-block:: text\n\n    中文a,``b\n\n如下::\n\n    中文a,``b\n")),
        ("f_cn.rst", api_page("f", rest="\n见 https://example.org/中文a,b 与 :math:`中,a`，传入 2**3 或 **kwargs。\n")),
        ("f_cn.rst", api_page("f", rest="\n+-------+\n| 中文a |\n+-------+\n\n.. 注释a,``b\n")),
        (
            "f_cn.rst",
            api_page("f", rest='\n.. csv-table::\n    :header: "名称", "功能"\n\n    "甲", "乙"\n    丙,丁\n'),
        ),
    ],
)
def test_api_pages_that_only_look_wrong(repo, path, text):
    assert [f for f in after(repo, {f"docs/api/paddle/{path}": text}) if f.rule != "api/overview"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[ torch 参数更多 ]", "[torch 参数更多] "),
        ("torch 参数更多", "参数不一致"),
        ("]torch.hypot", "]torch.hypot（两个输入）"),
        ("| input   |", "| <font color='red'> input </font> |"),
        ("generated/torch.hypot.html#", "torch.html#"),
        ("需要转写。 |\n", "需要转写。 |\n| 返回值 | 返回值 | 都是 Tensor。 |\n"),
        ("# Paddle 写法\n", "flag=True 时，写成：\n"),
        ("y=b), c)", "y=b), c)\nprint('甲，乙', '，')"),
        ("差异如下：", "差异见 `中文a,b` 与 [说明](https://example.org/中文a.md)："),
    ],
)
def test_mapping_pages_that_only_look_wrong(repo, old, new):
    assert after(repo, {MAPPING: edited(MAPPING_PAGE, old, new)}) == []


def test_a_method_mapped_to_a_function_needs_no_row_for_its_object(repo):
    text = edited(MAPPING_PAGE.replace("torch.hypot", "torch.Tensor.hypot"), "(input, ", "(")
    text = edited(text, "| input   | x            | 第 1 条边，仅参数名不一致。 |\n", "")
    assert after(repo, {MAPPING.replace("torch.hypot", "torch.Tensor.hypot"): text}) == []


def test_the_format_guide_is_not_a_mapping_page(repo):
    assert after(repo, {f"{CONVERT}/pytorch_api_mapping_format_cn.md": "### [ 无参数 ] torch.t\n"}) == []


def test_a_page_that_agrees_with_itself_has_the_wrong_file_name(repo):
    files = {API.replace("hypot", "hpyot"): API_PAGE, MAPPING.replace("hypot", "hpyot"): MAPPING_PAGE}
    errors = [f for f in after(repo, files, SITE) if f.severity == "error" and f.rule != "links/dead"]
    assert [(f.rule, f.suggestion, "Rename the file" in f.message) for f in errors] == [
        ("api/name", None, True),
        ("mapping/name", None, True),
    ]


def test_a_page_copied_from_a_sibling_is_corrected_in_every_place(repo):
    findings = after(repo, {API.replace("hypot", "hypot_"): API_PAGE})
    assert [f.suggestion for f in findings if f.rule == "api/name"] == [
        ".. _cn_api_paddle_hypot_:",
        "hypot\\_\n-------",
        ".. py:function:: paddle.hypot_(x, y=(1, 2), name=None)",
        "COPY-FROM: paddle.hypot_",
    ]


def test_an_example_copied_from_a_namesake_in_another_module(repo):
    text = api_page("sparse.split", label="sparse_split", title="split", rest="\nCOPY-FROM: paddle.split\n")
    findings = after(repo, {"docs/api/paddle/sparse/split_cn.rst": text})
    assert [f.suggestion for f in findings if f.rule == "api/name"] == ["COPY-FROM: paddle.sparse.split"]


def test_a_mistyped_directive_is_still_checked(repo):
    findings = after(repo, {API: edited(API_PAGE, ".. image:: ../../images", "..image::images")})
    assert {(f.rule, f.suggestion) for f in findings} == {
        (rule, ".. image:: ../../images/hypot.png") for rule in ("rst/directive", "rst/image")
    }


def test_a_wrong_label_that_is_in_use_gets_no_suggestion(repo):
    text = api_page("f", label="g", rest="\n见 :ref:`cn_api_paddle_g`。\n")
    findings = after(repo, {"docs/api/paddle/f_cn.rst": text})
    assert [(f.rule, f.suggestion) for f in findings if f.severity == "error"] == [("api/name", None)]


def test_in_the_layout_by_category_the_folder_must_agree(repo):
    (finding,) = after(repo, {MAPPING: None, MAPPING.replace("/torch/", "/args_name_diff/"): MAPPING_PAGE})
    assert (finding.severity, "`torch_more_args`" in finding.message) == ("error", True)


def test_stale_index_rows_make_one_finding(repo):
    rows = "".join(f"| IN-DEVELOPMENT-PATTERN(`torch.{name}`, url) |\n" for name in ("hypot_", "hypot", "cut"))
    files = {MAPPING: MAPPING_PAGE, MAPPING.replace("hypot", "cut"): MAPPING_PAGE.replace("torch.hypot", "torch.cut")}
    (finding,) = after(repo, files, SITE | {INDEX: rows, API: API_PAGE})
    assert (finding.rule, finding.path, finding.line) == ("mapping/index", INDEX, 2)
    assert finding.message.endswith("`torch.hypot` (line 2), `torch.cut` (line 3).")
