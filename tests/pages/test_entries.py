import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from docsbot.pages.entries import split_fields
from docsbot.pages.layouts import write_entry
from docsbot.pages.markup import cell_text, masked, row_texts, split_row
from tests.helpers.support import A2, A3, DT, VOCABULARY, member, parse, row, section, sections, table


def only_entry(text):
    (entry,) = parse(text).entries()
    return entry


def names(text):
    return [entry.name for entry in parse(text).entries()]


@pytest.mark.parametrize(
    "text",
    [
        table(row("torch.abs", "是<br>暂不支持<term>Ascend 950DT</term>", "支持fp16，fp32")),
        sections(section("torch.abs", "是，暂不支持<term>Ascend 950DT</term>", " 支持fp16，fp32")),
        sections(section("torch.abs", "✔✔✘", "\n\n- `input`仅支持fp16、fp32\n- 可能回退至CPU执行")),
        sections(section("torch.abs", "✔✔✘", "支持fp16, fp32")).replace("✔", "&#10004;").replace("✘", "&#10007;"),
        "API Name | Supported | Restrictions and Notes\n-|-|-\n"
        "torch.abs | yes<br>Not supported on 950DT | Supports FP16, float32\n",
    ],
    ids=["table", "status line", "status table", "entities", "english without outer pipes"],
)
def test_every_layout_gives_the_same_entry(text):
    entry = only_entry(text)
    assert (entry.name, entry.dtypes) == ("torch.abs", ("fp16", "fp32"))
    assert entry.support == {A2: True, A3: True, DT: False}


def test_columns_are_found_by_their_header():
    entry = only_entry(
        "|API名称|NPU形式名称|是否支持|限制与说明|\n|--|--|--|--|\n|torch.cuda.init|torch.npu.init|否|-|"
    )
    assert (entry.device_name, entry.notes, entry.line) == ("torch.npu.init", "", 3)
    assert not any(entry.support.values())


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        (r"[torch.\_foreach\_neg\_](https://example.org/a_(b).html)", "torch._foreach_neg_"),
        ("  `torch.abs`  ", "torch.abs"),
        ("torch.&#95;dim", "torch._dim"),
        ("[torch.abs](u)<br>仅供试用", "torch.abs"),
        ("torch.abs该接口仅供试用", "torch.abs"),
        ("Streaming reads", "Streaming reads"),
    ],
)
def test_a_name_is_read_without_its_markup(cell, name):
    assert names(table(f"|{cell}|是|-|")) == [name]


@pytest.mark.parametrize(
    ("status", "support"),
    [
        (f"<term>{A2}</term>/<term>{A3}</term>：是", {A2: True, A3: True}),
        (f"{A2}：是<br>{A3}：否", {A2: True, A3: False}),
        (f"仅支持<term>{DT}</term>", {DT: True}),
        (f"-<br>暂不支持<term>{DT}</term>", {DT: False}),
        (f"是（暂不支持{DT}）", {A2: True, A3: True, DT: False}),
        ("✔\ufe0f", {A2: True, A3: True, DT: True}),
    ],
)
def test_a_status_can_differ_by_product(status, support):
    assert only_entry(table(row("torch.abs", status))).support == support


@pytest.mark.parametrize(
    ("notes", "dtypes"),
    [
        ("支持fp32，不支持double，complex64", ("fp32",)),
        ("带dim场景不支持int64", ()),
        ("输入为fp16时精度较低", ()),
        ("支持fp32<br>int64不支持广播", ("fp32",)),
        ("does not support bool", ()),
        ("支持bf16、fp16和fp32", ("bf16", "fp16", "fp32")),
        *((f"支持fp32，{gap}bf16", ("fp32", "bf16")) for gap in ("\u00a0", "\u3000", "  ", "<br>", "&nbsp;", "\u200b")),
        ("支持\u3000fp32 ，bf16", ("fp32", "bf16")),
        ("支持fp32 bf16", ("fp32", "bf16")),
        ("支持fp32 v2", ("fp32",)),
        ("支持的数据类型为fp32、bf16", ("fp32", "bf16")),
        ("支持fp16，不支持的类型：fp32", ("fp16",)),
        ("Supported data types: fp32, bf16", ("fp32", "bf16")),
        ("fp32, bf16", ("fp32", "bf16")),
        ("Supports bf16, fp16, and fp32", ("bf16", "fp16", "fp32")),
    ],
)
def test_only_an_affirmed_dtype_is_claimed(notes, dtypes):
    assert only_entry(table(row("torch.abs", notes=notes))).dtypes == dtypes


def test_members_without_links_are_named_after_their_class_past_a_fenced_comment():
    fenced = member("Optimizer.step", notes="\n\n```python\n# 示例\n</div>\n```")
    text = sections(section("torch.optim.SGD", members=[fenced, member("Optimizer.zero_grad")]))
    assert [entry.qualified_name for entry in parse(text).entries()][1:] == [
        "torch.optim.SGD.step",
        "torch.optim.SGD.zero_grad",
    ]
    unlinked = "\n".join(line for line in text.split("\n") if "原生文档" not in line)
    assert names(unlinked) == ["torch.optim.SGD", "torch.optim.SGD.step", "torch.optim.SGD.zero_grad"]


def test_a_class_that_only_holds_members_still_names_them():
    body = '> <font size="3">run()</font>\n\n**是否支持**：是'
    page = parse(sections("### _`class`_ torch.A", "<div>", body, "</div>", "### _`class`_ torch.B", body))
    assert [entry.name for entry in page.entries() if entry.support] == ["torch.A.run", "torch.B.run"]


def test_a_page_can_mix_layouts_and_each_entry_knows_its_lines():
    text = table(row("torch.abs")) + "\n" + section("torch.add", "否") + "\n\n" + section("torch.all") + "\n"
    lines = text.split("\n")
    entries = list(parse(text).entries())
    assert [entry.layout for entry in entries] == ["table", "status line", "status table"]
    assert all(entry.name in lines[entry.line - 1] for entry in entries)
    assert lines[entries[1].end_line - 1] == "**是否支持**：否"


def test_examples_comments_and_other_tables_hold_no_entries():
    example = table(row("torch.example"))
    text = (
        f"````\n{example}```\n````\n\n<!--\n{example}-->\n\n{table(row('torch.abs'))}\n|名词|含义|\n|-|-|\n|a.b|是|\n"
    )
    assert names(text) == ["torch.abs"]


PIECES = [
    *("", "", " ", "\t", "text", "# Title", "### torch.abs", "<div>", "</div>", "```", "~~~", "````", "<!--", "-->"),
    *(
        "**是否支持**：是",
        "**原生文档**：",
        "**限制与说明**：",
        "- item",
        '> <font size="3">f()</font>',
        "|",
        "||",
        "|--|--|",
    ),
    *("|API名称|是否支持|", "|torch.abs|是|", "torch.add|否", "|a|b|c|d", "\\|", "\u3000", "\x0c", "\r"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("\n".join))
def test_blocks_and_fields_give_back_every_byte(text):
    page = parse(text)
    assert "".join(gap + block.text for gap, block in zip(page.gaps, page.blocks, strict=False)) + page.gaps[-1] == text
    for index in page.entry_indexes:
        fields = split_fields(page.blocks[index], VOCABULARY).values()
        assert "".join(field.prefix + field.value for field in fields) == page.blocks[index].text
        assert write_entry(page.entry(index), page.blocks[index], VOCABULARY) == page.blocks[index].text
        assert text.split("\n")[page.entry(index).line - 1] == page.blocks[index].text.split("\n")[0]


@given(st.lists(st.sampled_from(["", "text", "# h", "```", "```py", "````", "~~~", "``` a`b", "  ```"]), max_size=14))
def test_fences_hide_the_same_headings_as_in_markdown_it(lines):
    text = "\n".join(lines)
    expected = [token.map[0] for token in MarkdownIt().parse(text) if token.type == "heading_open"]
    assert [number for number, line in enumerate(masked(text).split("\n")) if line == "# h"] == expected


def test_a_fence_ends_with_the_quotation_that_holds_it():
    assert names(f"> ```\n> x = 1\n\n{table(row('torch.abs'))}") == ["torch.abs"]


@given(st.lists(st.sampled_from(["a", " b ", "", r"x\|y", "`c`"]), min_size=2, max_size=5))
def test_rows_split_as_in_markdown_it(cells):
    line = f"|{'|'.join(cells)}|"
    tokens = MarkdownIt().enable("table").parse(f"{line}\n{'|-' * len(cells)}|")
    expected = [token.content for token in tokens if token.type == "inline"]
    assert [cell_text(cell).replace("\\|", "|") for cell in split_row(line)[0]] == expected
    assert [text.replace("\\|", "|") for text in row_texts(line)] == expected
