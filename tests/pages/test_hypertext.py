"""Reading references and anchors: held to markdown-it, and safe on any input."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from docsbot.pages.data import front_matter, mapping
from docsbot.pages.dialects import read_hugo, read_mdx, read_myst, read_python_markdown
from docsbot.pages.hypertext import with_addresses
from docsbot.pages.javascript import exported
from docsbot.pages.markdown_links import read_markdown
from docsbot.pages.rst_links import read_rst

COMMON = [
    *("[a](x.md)", "![图](中/a.png)", "[b](<y z.md> 't')", r"[c](a\_b.md#c)", "[![i](i.png)](o.md)", "[d](f(1).md)"),
    *("`[e](code.md)`", "\n```\n", "\n\n", "\n", "\n\n- ", "\n\n> ", "\n\n## ", "文字 😀 ", " ", "\n\n    "),
    *("\n\nplain\n\n", "\n\n- plain\n\n", "\n\n|a|\n|-|\n\n", "\n\n<div>\n\n", "\n\n<pre>\n\n", "\n\nend</pre>\n\n"),
]
DIALECTS = [
    *(
        '<a href="h.md" id="x">',
        "<div>",
        "<!--",
        "-->",
        "{/*",
        "*/}",
        "\n[r]: r.md\n",
        "[r]",
        "\n---\n",
        "\n!!! note\n",
    ),
    *('{{< ref "r" >}}', "{{% x ", "%}}", "\nimport A from './a.md';\n", "\n```mdx-code-block\n", " {#id}", " -- "),
    *("\n```{image} a.png\n", "{doc}`a <b>`", ":doc:`a`", "`a <b.html>`_", "\n.. image:: a.png\n", "\t", "\r", "\0"),
]
READERS = [read_markdown, read_mdx, read_hugo, read_python_markdown, read_myst, read_rst]


def pages(pieces):
    return st.lists(st.sampled_from(pieces), max_size=14).map("".join)


@given(pages(COMMON))
def test_the_links_are_those_that_markdown_it_finds(text):
    parser = MarkdownIt()
    parser.normalizeLink = str
    tokens = [token for block in parser.parse(text) for token in block.children or ()]
    theirs = [token.attrs.get("href") or token.attrs["src"] for token in tokens if token.type in ("link_open", "image")]
    assert sorted(reference.address for reference in read_markdown(text).references) == sorted(theirs)


@given(pages([*COMMON, "\n\nsee [a](https://x.org/a)\n\n", "[![i](i.png)](https://x.org)", "## [h](https://x.org)"]))
def test_leaving_out_links_to_other_hosts_loses_nothing_else(text):
    whole, local = read_markdown(text), read_markdown(text, needs_urls=False)
    assert local.headings == whole.headings
    assert all("://" in reference.address for reference in set(whole.references) ^ set(local.references))


@pytest.mark.parametrize("read", READERS)
@given(text=pages(COMMON + DIALECTS))
def test_each_address_stands_where_it_is_said_to(read, text):
    lines = text.split("\n")
    for reference in read(text).references:
        assert lines[reference.line - 1].startswith(reference.written, reference.column)


def test_indented_prose_is_told_from_indented_code_by_its_fence():
    text = "# A\n\n    a[i](code)\n\n# B\n\n    ```py\n    b[i](code)\n    ```\n\n    See [it](prose.md).\n"
    assert [(found.address, found.line, found.column) for found in read_markdown(text).references] == [
        ("prose.md", 11, 13)
    ]


def test_several_addresses_on_one_line_are_replaced_together():
    text = "中 [a](a.md) [b](<b c.md>)\n"
    new = [(reference, f"../{reference.address}") for reference in read_markdown(text).references]
    assert with_addresses(text, new) == "中 [a](../a.md) [b](<../b c.md>)\n"


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("module.exports = {a: 'x', 'b': [true, `y`]}", {"a": "x", "b": [True, "y"]}),
        ("const d = {a: 'x'}; const c: T = {...d, d} satisfies T; export default c", {"a": "x", "d": {"a": "x"}}),
        ("const l = ['b']; export default {a: ['😀', /* c */ ...l, ...f()]}", {"a": ["😀", "b", None]}),
        ("export default async function f() { const a = 'x'; return {a}; }", {"a": "x"}),
        (r"export default () => ({a: require.resolve('./s'), b: '\u4e2d\''})", {"a": "./s", "b": "中'"}),
        ("let v = 'x'; export default {a: v, b: env.X ?? '/', c: `${v}`}", dict.fromkeys("abc")),
    ],
)
def test_what_a_script_exports_without_being_run(text, data):
    assert exported(text).data() == data


DOUBLING = "const a0 = ['x'];" + "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(60)) + "export default a60"


@pytest.mark.parametrize("text", ["", "// only", "export default {a: [}", "const a = a; export default a", DOUBLING])
def test_a_script_that_cannot_be_read_exports_nothing(text):
    assert exported(text) is None
    assert exported(text, is_json=True) is None


@pytest.mark.parametrize("text", ["a: [", "[" * 100_000, "- a", "a: *missing", "a: \0"], ids=lambda text: text[:5])
def test_data_that_cannot_be_read_says_nothing(text):
    assert mapping(text, "a.yml") == mapping(text, "a.toml") == front_matter(f"---\n{text}\n---\n") == {}
