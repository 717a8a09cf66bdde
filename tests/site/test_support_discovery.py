import pytest
from msgspec.structs import replace

from docsbot.model.settings.support import Labels
from docsbot.pages.layouts import write_entry
from docsbot.pages.page import Page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.support_discovery import count_entries, propose_support
from tests.helpers.tables import SHAPES, pipe

ROWS = [("moo", "Y"), ("baa", "N"), ("oink", "Y")]


class Files(dict):
    def prefetch(self, paths):
        pass

    text_or_empty = dict.get


def propose(**pages):
    files = Files({f"docs/{name}.md": text for name, text in pages.items()})
    settings = propose_support(files, files)
    return settings, settings and sum(count_entries(files, settings.pages, settings).values())


@pytest.mark.parametrize("shape", SHAPES)
def test_the_proposal_reads_the_table_that_it_came_from(shape):
    header = ("Kernel", "Supported?", "Types", "Known limitations")
    settings, count = propose(ops=shape(header, ("moo", "✅", "FP16, FP32", ""), ("baa", "Partial", "FP32", "2D")))
    assert (settings.pages, count) == (("docs/ops.md",), 2)
    assert settings.labels == Labels(api=header[:1], status=header[1:2], dtypes=header[2:3], notes=header[3:])
    assert (settings.supported, settings.unsupported, settings.partial) == (("✅",), ("❌",), ("Partial",))
    assert list(settings.dtypes)[:2] == ["FP16", "FP32"]


@pytest.mark.parametrize(
    "table",
    [
        pipe(("Operator", "NPU"), *ROWS),
        pipe(("Operator", "v1.0"), *ROWS),
        pipe(("Name", "Linux support", "macOS support"), *((*row, "N") for row in ROWS)),
        pipe(("Operator", "Notes"), *((name, "2D only") for name, _ in ROWS)),
        pipe(("算子", "状态"), ("moo", "支持"), ("baa", "不支持"), ("oink", "部分支持")),
    ],
    ids=["hardware", "version", "matrix", "list", "chinese"],
)
def test_tables_without_a_plain_status_column_are_found(table):
    assert propose(ops=f"# Supported operators\n\n{table}")[1] == 3


def test_versions_under_a_header_about_support_are_statuses():
    text = pipe(("Op", "Supported opsets"), ("**moo**", "6 - *"), ("**baa**", "none"), ("**oink**", "9, 11+"))
    settings, _ = propose(ops=text)
    assert (settings.supported, settings.unsupported) == (("{version}",), ("None",))
    page = Page(text, Vocabulary(settings))
    assert [(entry.is_supported, entry.remarks) for entry in page.entries()] == [
        (True, "6 - *"),
        (False, ""),
        (True, "9, 11+"),
    ]
    assert write_entry(replace(page.entry(3), support={"": True}), page.blocks[3], page.vocabulary, page.blocks) is None


def test_a_legend_says_what_marks_mean_and_an_odd_word_is_not_guessed():
    legend = "- 🟡 = Not tested\n- 🔵: experimental support\n\n``F`` stands for\nfalls back to the CPU.\n\n"
    rows = [(f"op{n}", mark) for n, mark in enumerate(["Y", "Y", "🟡", "🔵", "F", "soon", "soon", "Yse"])]
    settings, _ = propose(ops=legend + pipe(("Op", "Supported"), *rows))
    assert (settings.unknown, settings.experimental, settings.partial) == (("🟡", "soon"), ("🔵",), ("F",))


def test_other_tables_of_yes_and_no_are_left_alone():
    options = "We support these.\n\n" + pipe(("Option", "Required"), *ROWS)
    assert propose(options=options, changelog=pipe(("Op", "Supported"), *ROWS)) == (None, None)


def test_a_small_table_counts_only_where_no_page_is_about_support():
    table = pipe(("Op", "Supported"), *ROWS)
    assert propose(tutorial=table, supported_ops=table)[0].pages == ("docs/supported_ops.md",)
