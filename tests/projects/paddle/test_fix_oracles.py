"""The fixes of Paddle's own rules, held to docutils and to a CommonMark parser."""

import re

from docutils import nodes
from hypothesis import example, given, settings
from hypothesis import strategies as st

from docsbot.model.cache import cache_scope
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.projects.paddle.pages import ApiPage, MappingPage
from docsbot.review.catalog import all_rules
from docsbot.review.fix import apply_suggestions
from docsbot.review.runner import check_page
from docsbot.site.docs_tree import DocsTree
from tests.helpers.oracles import MARKDOWN, rst_tree
from tests.helpers.paddle_pages import API, API_PAGE, MAPPING, MAPPING_PAGE, SITE, edited

SETTINGS = load_settings(SITE[".docsbot.yml"])


def fixed(kind, path, text):
    tree = PatchedTree(None, {path: text.encode()})
    with cache_scope():
        rules = [rule for rule in all_rules() if rule.scope is kind]
        findings = check_page(kind(path, text, DocsTree(tree, SETTINGS)), rules, SETTINGS)
    return PatchedTree(tree, apply_suggestions(tree, findings).files).text(path)


def joined(*choices):
    return st.tuples(*map(st.sampled_from, choices)).map("".join)


def words(text, *added):
    """The letters, digits and signs of a text, without the phrases that a fix is meant to add or remove."""
    return re.findall(r"-(?=\d)|\w|\.\.\.", re.sub("|".join(added), "", text))


PARAMETERS = joined(
    ["- ", "+ ", "* "],
    ["**y**", "y", "``y``"],
    [" ", ""],
    ["(int)", "（int）", "(int, optional)", "(``int``)", "(:class:`int`)", "(list[int]|tuple(int))", "(*int*)", ""],
    [" - ", "：", ": ", " ", "", "-", " -- ", "－", "—"],
    [
        "边长。",
        "``-1`` 表示自动。",
        "-1 表示自动。",
        ":math:`y_1` 的值。",
        "**必须** 为正。",
        "`指南 <https://a.org>`_",
        "",
    ],
    ["", "\n      第二行。", "\n\n      - 嵌套。"],
)


def seen_by_docutils(text):
    tree = rst_tree(text.replace(":class:", ":code:"))
    lists = list(tree.findall(nodes.bullet_list))
    problems = [node["level"] for node in tree.findall(nodes.system_message)]
    kinds = nodes.literal | nodes.math | nodes.reference | nodes.emphasis | nodes.list_item
    inline = [
        (node.tagname, node.get("refuri"), words(node.astext(), "可选", "optional"))
        for node in tree.findall(lambda node: isinstance(node, kinds))
    ]
    return problems, len(lists), inline


@settings(max_examples=200)
@given(PARAMETERS)
def test_docutils_sees_the_same_parameter_after_a_fix(parameter):
    opening = API_PAGE.partition("由两条")[0]
    text = f"{opening}参数\n::::\n\n    {parameter}\n"
    after = fixed(ApiPage, API, text)
    (problems, *before), (problems_after, *rest) = seen_by_docutils(text), seen_by_docutils(after)
    assert len(problems_after) <= len(problems), after
    # Markup that touched its neighbours was text before, and may have become what it was meant as.
    if not problems and not re.search(r"[`*]", rst_tree(parameter).astext()):
        assert rest == before, after


REMARKS = joined(
    ["", "第 1 条边", "<b>第 1 条边</b>，"],
    [
        *(
            "",
            "`a.b.`",
            "`x，`",
            "**重要**",
            "**重要。**",
            "*注*",
            "~~旧~~",
            "[指南](https://a.org/b.)",
            "<https://a.org>",
        ),
        *(
            "![图](a.png)",
            "<code>x;</code>",
            "&#124;",
            "a\\|b",
            "等等...",
            "\\",
            "<!-- 注。 -->",
            "$x$",
            "`参数名不同`",
        ),
    ],
    ["", "。", ".", "，", "！", "<br>", " </font>"],
)


def seen_by_commonmark(text):
    def seen(tokens):
        for token in tokens:
            if token.type == "text":
                yield from words(token.content, "仅参数名不一致")
            elif token.children is None:
                yield token.type, token.attrs, token.content
            else:
                yield from seen(token.children)

    return list(seen(MARKDOWN.parse(text[text.index("### 参数映射") :])))


@settings(max_examples=200)
@example("&#124;。", " |", "\n")
@example("等等...，", " |", "\n")
@example("**重要。**", " |", "\n")
@given(REMARKS, st.sampled_from([" |", "|", ""]), st.sampled_from(["\n\n", "\n"]))
def test_commonmark_sees_the_same_table_after_a_fix(remark, end, gap):
    text = edited(MAPPING_PAGE, "第 1 条边，仅参数名不一致。 |", remark + end)
    text = edited(text, "### 参数映射\n\n", f"### 参数映射{gap}")
    after = fixed(MappingPage, MAPPING, text)
    assert seen_by_commonmark(after) == seen_by_commonmark(text), after
    assert fixed(MappingPage, MAPPING, after) == after
