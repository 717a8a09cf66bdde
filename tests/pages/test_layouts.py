import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from docsbot.pages.layouts import with_notes, write_entry
from tests.helpers.support import A2, A3, DT, HARDWARE, VOCABULARY, member, parse, row, section, sections, table

NOT_ON_DT = f"是<br>暂不支持<term>{DT}</term>"
PAGES = {
    "table": table(row("torch.abs", NOT_ON_DT, "支持fp16，fp32")),
    "padded table": "| API Name    | Supported | Restrictions and Notes |\n|-|-|-|\n| `torch.abs` | Yes       | - |\n",
    "hardware columns": "API名称|A2|A3|950DT|限制与说明\n-|-|-|-|-\ntorch.abs|✔|✘|&#10004;|-\n",
    "status line": sections(section("torch.abs", "是", " 支持fp16")),
    "status table": sections(section("torch.abs", "✔✔✘", "\n\n* 支持fp16、fp32\n* 仅限单卡")),
    "loose list": sections(section("torch.abs", "✔✔✘", "\n\n- `input`仅支持fp16，fp32\n\n- 仅限单卡")),
    "bare section": "## `torch.abs`\n\n这是邻居的说明。\n\n**Supported:** No\n",
    "member": sections(section("torch.Tensor", members=[member("torch.Tensor.abs", "✘✘✘")])),
}
NOTES = ["支持bf16，int8", "不支持bool", "`a|b`须连续", "最多2<sup>24</sup>个元素", "See [this](https://example.org)"]


def last_entry(text):
    page = parse(text)
    return page.entry(page.entry_indexes[-1]), page.blocks[page.entry_indexes[-1]]


def edited(text, **changes):
    entry, block = last_entry(text)
    written = write_entry(replace(entry, **changes), block, VOCABULARY, parse(text).blocks)
    return written and text.replace(block.text, written)


@pytest.mark.parametrize("layout", PAGES)
@settings(max_examples=60)
@given(
    name=st.sampled_from(["abs", "add_", "__init__", "font", "size"]),
    answers=st.tuples(*[st.booleans()] * len(HARDWARE)),
    notes=st.lists(st.sampled_from(NOTES), unique=True, max_size=3),
)
def test_what_was_written_is_read_as_the_same_entry_and_written_as_the_same_bytes(layout, name, answers, notes):
    old, like = last_entry(PAGES[layout])
    name, support = old.name.replace("abs", name), dict(zip(HARDWARE, answers, strict=True))
    entry = with_notes(replace(old, name=name, qualified_name=name, support=support), "<br>".join(notes), VOCABULARY)
    read, block = last_entry(PAGES[layout].replace(like.text, write_entry(entry, like, VOCABULARY)))
    assert (read.name, read.qualified_name, read.support, read.note_items) == (name, name, support, tuple(notes))
    assert (read.layout, read.link, read.dtypes) == (old.layout, old.link, entry.dtypes)
    assert write_entry(read, block, VOCABULARY) == block.text
    assert write_entry(old, like, VOCABULARY) == like.text


def test_an_entry_goes_from_a_table_to_a_section_and_back():
    as_row = row("torch.add", NOT_ON_DT, "支持fp16<br>仅限单卡")
    as_section = section("torch.add", "✔✔✘", "\n\n- 支持fp16\n- 仅限单卡").removesuffix("\n\n</div>")
    neighbour = parse(section("torch.Stream", "✘✘✘", members=[member("torch.Stream.query")])).blocks[0]
    assert write_entry(last_entry(table(as_row))[0], neighbour, VOCABULARY) == as_section
    assert write_entry(last_entry(as_section)[0], last_entry(PAGES["table"])[1], VOCABULARY) == as_row


@pytest.mark.parametrize(
    ("layout", "changes", "before", "after"),
    [
        ("status table", {"support": {A2: True, A3: True, DT: True}}, "✘", "✔"),
        ("hardware columns", {"support": {A2: True, A3: True, DT: True}}, "✘", "✔"),
        ("table", {"support": {A2: True, A3: True, DT: True}}, NOT_ON_DT, "是"),
        ("padded table", {"support": {A2: False, A3: False, DT: False}}, "Yes", "No "),
        ("table", {"dtypes": ("fp16", "fp32", "bf16", "bool")}, "fp16，fp32", "bf16，fp16，fp32，bool"),
        ("status table", {"dtypes": ("fp16", "fp32", "int8")}, "fp32", "fp32、int8"),
        ("loose list", {"dtypes": ("fp16",)}, "fp16，fp32", "fp16"),
    ],
)
def test_an_edit_changes_nothing_else(layout, changes, before, after):
    assert edited(PAGES[layout], **changes) == PAGES[layout].replace(before, after)


def test_a_status_is_worded_as_a_neighbour_words_it():
    text = table(row("torch.abs", NOT_ON_DT), row("torch.add", "否"))
    assert edited(text, support={A2: True, A3: True, DT: False}) == text.replace("|否|", f"|{NOT_ON_DT}|")


@pytest.mark.parametrize(
    ("layout", "changes"),
    [
        ("table", {"notes": "支持fp16，fp32\n\n```\nx\n```"}),
        ("table", {"device_name": "torch.npu.abs"}),
        ("hardware columns", {"support": {A2: True, A3: True, DT: True, "Atlas 训练系列产品": True}}),
        ("padded table", {"dtypes": ("fp16",)}),
    ],
)
def test_what_a_layout_has_no_place_for_is_declined(layout, changes):
    assert edited(PAGES[layout], **changes) is None
