"""Signatures, overloads, categories and examples, with and without the source."""

import pytest

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from tests.helpers.packages import tree_of
from tests.helpers.paddle_pages import API, API_PAGE, FULL_SITE, MAPPING, MAPPING_PAGE, after, edited
from tests.helpers.reports import in_words

SIGNATURE = "(x, y=(1, 2), name=None)"
FILED = MAPPING.replace("/torch/", "/torch_more_args/")
CODE = f"def hypot{SIGNATURE}: ...\ndef split(x, sections, axis=0): ...\ndef assign(x, output): ...\n"


def with_source(repo, files, code=CODE):
    repo.commit(FULL_SITE | {MAPPING: MAPPING_PAGE.replace("(x, y, name=None)", SIGNATURE)})
    repo.write(files)
    inputs = ReviewInputs(source=tree_of({"python/paddle/__init__.py": code}))
    with Repository(repo.path) as repository:
        report = check(Change(repository, "main"), load_settings(FULL_SITE[".docsbot.yml"]), inputs)
    return [finding for finding in in_words(report).findings if "evidence" not in finding.tags]


def mapping(old, new):
    return {MAPPING: edited(MAPPING_PAGE.replace("(x, y, name=None)", SIGNATURE), old, new)}


@pytest.mark.parametrize(
    ("written", "is_mended"),
    [
        ("((x, y=(1, 2), name=None)", True),
        ("(x, y=(1, 2), name=None))", True),
        ("(x, y=(1, 2), name=None", True),
        ("（x，y=(1, 2), name=None）", True),
        ("(x, y=(1, 2, name=None)", False),
        ("(x, *, y=(1, 2), *, name=None)", False),
        ("(x, y=(1, 2), y=3, name=None)", False),
    ],
)
def test_a_malformed_signature(repo, written, is_mended):
    (finding,) = after(repo, {API: edited(API_PAGE, SIGNATURE, written)})
    assert finding.rule == "api/signature"
    assert finding.suggestion == (f".. py:function:: paddle.hypot{SIGNATURE}" if is_mended else None)


def test_the_parameters_of_a_malformed_signature_are_still_checked(repo):
    findings = after(repo, {API: edited(API_PAGE, "(x, y", "((z, x, y")})
    assert sorted(finding.rule for finding in findings) == ["api/parameters", "api/signature"]


def test_each_overload_is_held_to_its_own_list(repo):
    overload = "\n.. py:function:: paddle.hypot(pair)\n\n参数\n::::\n\n    - **{}** (Tensor) - 两条边。\n"
    assert after(repo, {API: API_PAGE + overload.format("pair")}) == []
    assert {f.message for f in after(repo, {API: API_PAGE + overload.format("x")})} == {
        "`x` is not a parameter in the signature.",
        "The parameter list does not describe `pair`.",
    }


def test_overloads_may_share_one_list(repo):
    text = edited(API_PAGE, SIGNATURE, "(x)\n.. py:function:: paddle.hypot(y=(1, 2), name=None)")
    assert [finding for finding in after(repo, {API: text}) if finding.rule.startswith("api/")] == []


@pytest.mark.parametrize(
    ("words", "is_wrong"),
    [("默认值为 3。", True), ("默认：``'a'``。", True), ("默认值为 2.0。", False), ("默认为 1 / n。", False)],
)
def test_a_stated_default_is_held_to_the_signature_and_reported_once(repo, words, is_wrong):
    text = edited(edited(API_PAGE, "(1, 2)", "2"), "第 2 条边。", words)
    findings = with_source(repo, {API: text}, CODE.replace("(1, 2)", "2"))
    assert [finding.rule for finding in findings] == ["api/default"] * is_wrong


def test_prose_that_repeats_a_wrong_signature_is_held_to_the_source(repo):
    text = edited(edited(API_PAGE, "(1, 2)", "2"), "第 2 条边。", "默认值为 2。").replace("name", "label")
    rules = [finding.rule for finding in with_source(repo, {API: text})]
    assert rules == ["source/signature", "source/default", "source/parameters"]


def test_a_page_copied_from_a_sibling_gets_the_name_and_parameters_of_its_own_api(repo):
    findings = with_source(repo, {API: edited(API_PAGE, f"hypot{SIGNATURE}", "split(x, sections, axis=0)")})
    assert {f.suggestion for f in findings if f.suggestion} == {f".. py:function:: paddle.hypot{SIGNATURE}"}


@pytest.mark.parametrize(
    ("old", "new", "rule", "has_suggestion"),
    [
        ("y=(1, 2)", "y=3", "source/signature", True),
        ("name=None", "name='side'", "source/signature", False),
        ("y=b", "other=b", "source/keyword", False),
        ("paddle.assign(", "paddle.asign(", "source/name", False),
    ],
)
def test_the_paddle_side_of_a_mapping_page(repo, old, new, rule, has_suggestion):
    (finding,) = with_source(repo, mapping(old, new))
    assert (finding.rule, finding.suggestion is not None) == (rule, has_suggestion)


def test_a_keyword_that_only_the_source_knows_is_valid(repo):
    assert with_source(repo, mapping("y=b", "other=b"), f"@param_one_alias(['y', 'other'])\n{CODE}") == []


@pytest.mark.parametrize(
    "words",
    ["别名 ``other``。", "\n      ``别名: other``", "\n\n    别名支持：参数名 ``other`` 可替代 ``y``。"],
)
@pytest.mark.parametrize("review", [after, with_source])
def test_a_documented_alias_is_valid(repo, review, words):
    assert review(repo, mapping("y=b", "other=b") | {API: edited(API_PAGE, "2 条边。", f"2 条边。{words}")}) == []


def test_a_page_that_awaits_its_category(repo):
    assert after(repo, {MAPPING: edited(MAPPING_PAGE, "torch 参数更多", "暂未分类")}) == []


def test_a_retired_category_is_not_listed(repo):
    (finding,) = after(repo, {MAPPING: edited(MAPPING_PAGE, "torch 参数更多", "随便")})
    assert ("`组合替代实现`" in finding.message, "`参数完全一致`" in finding.message) == (True, False)


@pytest.mark.parametrize(("path", "suggestion"), [(MAPPING, "## [ 无参数 ]torch.hypot"), (FILED, None)])
def test_a_retired_category_is_suggested_only_in_the_layout_of_its_time(repo, path, suggestion):
    text = MAPPING_PAGE.partition("\n两者")[0].replace("input, other, *, out=None", "").replace("x, y, name=None", "")
    (finding,) = after(repo, {MAPPING: None, path: edited(text, "torch 参数更多", "随便")})
    assert finding.suggestion == suggestion


@pytest.mark.parametrize(
    ("code", "is_wrong"),
    [
        ("torch.split(a)\npaddle.hypot(a)", True),
        ("# torch.hypot\npaddle.split(a, 2)", True),
        ("a.hypot(b)", False),
        ("paddle.hypot(a, b)", False),
        ("reduction = 'mean' if size_average else 'sum'", False),
    ],
)
def test_an_example_of_another_api(repo, code, is_wrong):
    text = MAPPING_PAGE.partition("# PyTorch 写法")[0] + f"{code}\n```\n"
    assert [finding.rule for finding in after(repo, {MAPPING: text})] == ["mapping/example-api"] * is_wrong


@pytest.mark.parametrize(
    ("path", "old", "new", "fixed"),
    [
        (API, "(Tensor) - 第 1", "(Tensor)：-1", "(Tensor) - -1"),
        (API, "公式如下：", ".. code-block:: python\n\n    copy_from: paddle.Tensor", None),
        (MAPPING, "需要转写。", "需要转写 &#124;", "需要转写 &#124;。"),
        (MAPPING, "需要转写。", "需要转写 <code>out</code>", "<code>out</code>。"),
        (MAPPING, "需要转写。", "需要转写 \\!", "\\!。"),
        (MAPPING, "需要转写。", "需要转写 [说明](https://example.org)", "org)。"),
        (MAPPING, "需要转写。", "需要转写，见 https://example.org/a", None),
        (MAPPING, "PaddlePaddle |", "[Paddle](https://example.org) |", "[PaddlePaddle](https://example.org)"),
        (MAPPING, "y=b), c)", 'y=b), c)\ntext = """\na，b\n"""', None),
        (MAPPING, "[torch.hypot]", "[`torch.__add__`]", "[`torch.hypot`]"),
    ],
)
def test_a_fix_changes_no_code_address_or_entity(repo, path, old, new, fixed):
    suggestions = [f.suggestion for f in after(repo, {path: edited(FULL_SITE[path], old, new)}) if f.suggestion]
    assert [fixed in suggestion for suggestion in suggestions] == ([True] if fixed else [])
