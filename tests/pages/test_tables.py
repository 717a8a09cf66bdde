import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from docsbot.pages.entries import join_fields, split_fields
from docsbot.pages.layouts import write_entry
from docsbot.pages.rows import cell_values, is_aligned
from tests.helpers.tables import HEADER, SHAPES, VOCABULARY, grid, html, listed, parse, pipe, tabbed

every_shape = pytest.mark.parametrize("shape", SHAPES)
seeded = settings(max_examples=40)


def said(text):
    return [(entry.name, dict(entry.support)) for entry in parse(text).entries()]


@every_shape
def test_every_shape_gives_the_same_entries(shape):
    table = shape(("Op", "Status", "Types", "Notes"), ("moo", "✅", "FP16, float32", "2D only"), ("baa", "❌", "", ""))
    entries = parse(f"Ops\n------\n\nSome | prose.\n\n{table}\nMore prose.\n").entries()
    assert [(entry.name, entry.support, entry.dtypes, entry.notes) for entry in entries] == [
        ("moo", {"": True}, ("fp16", "fp32"), "2D only"),
        ("baa", {"": False}, (), ""),
    ]


@every_shape
@seeded
@given(
    name=st.sampled_from(["moo", "oink", "nn.quack"]),
    status=st.sampled_from([({"": True}, {}), ({"": False}, {}), ({"": True}, {"": "partial"})]),
    dtypes=st.lists(st.sampled_from(["fp16", "fp32", "int8"]), unique=True, min_size=1),
    notes=st.sampled_from(["", "2D only", "仅限二维", "Longer than one line of a grid table's cell can hold"]),
)
def test_what_was_written_is_read_again_in_every_shape(shape, name, status, dtypes, notes):
    text = shape(("Op", "Status", "Types", "Notes"), ("baa", "❌", "", ""), ("moo", "✅", "FP16", "2D only"))
    page = parse(text)
    old, like = page.entry(page.entry_indexes[-1]), page.blocks[page.entry_indexes[-1]]
    entry = replace(old, name=name, support=status[0], limits=status[1], dtypes=tuple(dtypes), notes=notes)
    written = parse(text.replace(like.text, write_entry(entry, like, VOCABULARY)))
    assert [each.content for each in written.entries()] == [page.entry(page.entry_indexes[0]).content, entry.content]
    assert write_entry(old, like, VOCABULARY) == like.text == join_fields(like, split_fields(like, VOCABULARY).values())


@every_shape
def test_a_new_status_or_dtype_changes_only_its_cell(shape):
    def table(status, dtypes):
        return shape(("Op", "Status", "Types", "Notes"), ("moo", status, dtypes, "2D only"))

    page = parse(table("❌", "FP16, INT8"))
    (index,) = page.entry_indexes
    entry = replace(page.entry(index), support={"": True}, dtypes=("fp16", "fp32", "int8"))
    written = write_entry(entry, page.blocks[index], VOCABULARY)
    assert page.text.replace(page.blocks[index].text, written) == table("✅", "FP16, FP32, INT8")


@pytest.mark.parametrize(
    ("cell", "supported", "limit", "remarks"),
    [
        ("✅<sup>2</sup>", True, None, "[2]"),
        ("✅[^a]", True, None, "[^a]"),
        ("Yes*", True, None, "*"),
        ("**No**¹", False, None, "¹"),
        ("*Yes*", True, None, ""),
        ("✅ Yes <!-- checked -->", True, None, ""),
        ("Yes (since 2.1, CPU only)", True, None, "(since 2.1, CPU only)"),
        ("❌<br>see [the issue](https://example.org)", False, None, "see the issue"),
        ('<img src="a.svg" alt="yes">', True, None, ""),
        ("🟠<sup>1</sup>", True, "partial", "[1]"),
        ("Yes (partial)", True, "partial", ""),
        ("🧪", True, "experimental", ""),
        ("❔", None, None, ""),
    ],
)
def test_a_status_may_have_words_beside_it(cell, supported, limit, remarks):
    (entry,) = parse(pipe(HEADER, ("moo", cell, ""))).entries()
    assert (entry.is_supported, entry.limits.get(""), entry.remarks) == (supported, limit, remarks)
    assert not VOCABULARY.status(cell).unknown_words


@pytest.mark.parametrize("cell", ["Nope", "Yesterday", "✅/❌", "✅ No", "Yes Yes", "maybe ✅"])
def test_a_status_is_not_guessed(cell):
    status = VOCABULARY.status(cell)
    assert (status.support, status.unknown_words) == ({}, (cell,))


def test_a_status_with_a_remark_is_left_for_a_person_to_change():
    page = parse(pipe(HEADER, ("moo", "❌ (needs a driver)", "")))
    assert write_entry(replace(page.entry(2), support={"": True}), page.blocks[2], VOCABULARY) is None


@every_shape
def test_columns_of_statuses_need_no_label(shape):
    assert said(shape(("Op", "v1.0", "Since"), ("moo", "❌", "1.1"))) == [("moo", {"v1.0": False})]
    assert said(shape(("Op", "CPU", "GPU"), ("moo", "✅", ""), ("baa", "❌", "✅"))) == [
        ("moo", {"CPU": True}),
        ("baa", {"CPU": False, "GPU": True}),
    ]


@pytest.mark.parametrize(
    ("above", "answer"),
    [
        ("## Operators", True),
        ("## Unsupported operators", False),
        ("## Supported and unsupported operators", True),
        ("These are not yet supported:", False),
        ("Not supported\n-------------", False),
    ],
)
@pytest.mark.parametrize("shape", [pipe, html, listed])
def test_a_table_without_a_status_lists_what_its_heading_says(shape, above, answer):
    assert said(f"{above}\n\n{shape(('Op', 'Notes'), ('moo', '2D only'))}") == [("moo", {"": answer})]


def test_a_misspelt_status_column_does_not_make_everything_supported():
    assert said(pipe(("Op", "Statsu"), ("moo", "❌"))) == []


def test_html_cells_may_span_rows_and_columns():
    text = """<table>
    <tr><th rowspan="2">Kind</th><th rowspan="2">Op</th><th colspan="2">Devices</th></tr>
    <tr><th>CPU</th><th>GPU</th></tr>
    <tr><td colspan="4">Arithmetic</td></tr>
    <tr><td rowspan="2">Unary</td><td><a href="https://example.org/moo"><code>moo</code></a></td>
        <td rowspan="2">✅</td><td>❌</td></tr>
    <!-- <tr><td>gone</td><td>✅</td></tr> -->
    <tr><td>baa</td><td>✅</td></tr>
    <tr><td><table><tr><td>inner</td></tr></table></td><td>oink</td><td colspan="2">❌</td></tr>
    </table>"""
    assert said(text) == [
        ("moo", {"CPU": True, "GPU": False}),
        ("baa", {"CPU": True, "GPU": True}),
        ("oink", {"CPU": False, "GPU": False}),
    ]
    assert next(parse(text).entries()).link == "https://example.org/moo"


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("``moo_``", "moo_"),
        ("`moo`_", "moo"),
        ("`moo <https://a.b>`__", "moo"),
        (":func:`~nn.moo`", "nn.moo"),
        ("``moo`` [1]_", "moo"),
        ("``moo`` /\n``baa``", "moo / baa"),
        ("Moo-2.5 Large", "Moo-2.5 Large"),
    ],
)
def test_a_name_in_restructuredtext_is_read_without_its_markup(cell, name):
    assert said(grid(HEADER, (cell, "Yes", ""))) == [(name, {"": True})]


@pytest.mark.parametrize("opener", ["Example::", ".. code-block:: rst", "..", ".. old table"])
@pytest.mark.parametrize("shape", [grid, listed])
def test_an_example_in_restructuredtext_holds_no_entries(opener, shape):
    indented = "".join(f"   {line}\n" for line in shape(HEADER, ("moo", "✅", "")).splitlines())
    assert said(f"{opener}\n\n{indented}") == []
    assert said(f".. tab:: Board\n\n{indented}") == [("moo", {"": True})]


def test_a_title_underlined_with_tildes_starts_no_fence():
    assert said("Ops\n~~~~\n\n" + grid(HEADER, ("moo", "✅", ""))) == [("moo", {"": True})]


@every_shape
def test_a_table_in_a_fence_is_an_example_and_one_after_it_is_not(shape):
    example, real = (shape(HEADER, (name, "✅", "")) for name in ("baa", "moo"))
    assert said(f"````\n{example}````\n\n{real}") == [("moo", {"": True})]


def test_a_row_knows_the_tab_that_it_is_in():
    page = parse("## Ops\n\n" + "\n".join(shape(HEADER, ("moo", "✅", "")) for shape in (pipe, tabbed)))
    assert [page.table_title(index) for index in page.entry_indexes] == ["Ops", "Board"]


def rendered_rows(text):
    tree = publish_doctree(text, settings_overrides={"report_level": 5})
    return [[" ".join(cell.astext().split()) for cell in row] for row in tree.findall(nodes.row)]


@pytest.mark.parametrize("shape", [grid, listed])
@seeded
@given(
    st.lists(st.tuples(*[st.sampled_from(["a", "", "✅", "两个 字", "x | y", "a - b"])] * 3), min_size=1, max_size=4)
)
def test_cells_are_those_of_docutils(shape, rows):
    text = shape(HEADER, *rows)
    assert [cell_values(block.text, block.syntax) for block in parse(text).blocks if block.columns] == rendered_rows(
        text
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("moo", "moo"), ("moo", "mooo"), ("moo ", "moo"), ("two ", "两 "), ("two ", "两个"), ("two   ", "two|  ")],
)
def test_a_grid_row_is_aligned_where_docutils_renders_it(old, new):
    text = grid(HEADER, ("moo", "✅", "one\ntwo")).replace(old, new)
    assert is_aligned(parse(text).blocks[-1].text) == bool(rendered_rows(text))


PIECES = [
    *(
        "",
        "text",
        "# T",
        "```",
        "<table>",
        "</table>",
        "<tr><th>Op<th>Status",
        "<tr><td rowspan=2>a</td>",
        "<td>✅</tr>",
    ),
    *(
        "+--+------+",
        "|Op|Status|",
        "+==+======+",
        "|a |Yes   |",
        "|  +------+",
        "|--|--|",
        "> |a|✅|",
        "|",
        "+",
        "<tr>",
    ),
    *(".. list-table::", "   * - Op", "     - Status", "   * - a", "     -", "   *", "<!--", "-->"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *(shape(HEADER, ("a", "✅", "")).strip() for shape in SHAPES)]), max_size=12))
def test_blocks_give_back_every_byte_of_any_table(lines):
    page = parse("\n".join(lines))
    assert "".join(map(str.__add__, page.gaps, [*(block.text for block in page.blocks), ""])) == page.text
    assert not "".join(page.gaps).strip()
    assert all(entry.name for entry in page.entries())
