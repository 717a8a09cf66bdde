"""Support tables of a project without version directories."""

import pytest

from tests.helpers.support import found
from tests.helpers.tables import HEADER, SETTINGS, SHAPES, grid, html, listed, pipe, quoted, tabbed

PAGE = "docs/ops.md"
MOO, BAA, OINK = ("moo", "✅", "2D only"), ("baa", "❌", "-"), ("oink", "❌", "-")
TABLE = pipe(HEADER, MOO, BAA)


def check(repo, before, after, settings=SETTINGS):
    repo.propose({".docsbot.yml": settings, PAGE: before}, {PAGE: after})
    return repo.check()


@pytest.mark.parametrize("shape", SHAPES)
def test_claims_losses_and_faults_are_found_in_every_shape(repo, shape):
    after = shape(HEADER, ("moo", "🟠", ""), ("new", "✅", ""), ("odd", "maybe", ""), ("new", "❌", ""))
    report = check(repo, shape(HEADER, MOO, BAA), after)
    assert [claim["api"] for claim in report["claims"]] == ["new"]
    assert found(report) == [
        ("support/duplicate", "error", "new"),
        ("support/removed", "warning", "baa"),
        ("support/unknown-status", "error", "odd"),
        ("support/withdrawn", "warning", "moo"),
    ]


@pytest.mark.parametrize(
    "after",
    [
        pytest.param(f"{TABLE}\n{tabbed(HEADER, BAA)}\n{quoted(HEADER, BAA)}", id="in several tables"),
        pytest.param(pipe(HEADER, MOO, BAA, ("f(x)", "❌"), ("f(x, y)", "❌")), id="overloads, both short"),
        pytest.param(pipe(HEADER, MOO, BAA, ("a", "", ""), ("b", "", "")), id="blanks"),
        pytest.param(pipe(HEADER, ("**Animals**",), MOO, BAA), id="a title row"),
        pytest.param(TABLE + "| oink | ❌ | - | <!-- checked -->\n<!-- end -->\n", id="comments"),
        pytest.param(TABLE + "{% if edge %}\n| oink | ❌ | - |\n{% endif %}\n", id="a template"),
        pytest.param(TABLE.replace("Status", "Status<br>(nightly)").replace("Op", "[Op](#op)[^1]"), id="header"),
        pytest.param(TABLE + "\n" + pipe(("Op", "Opset", "Status"), ("a", "1", "❌"), ("a", "2", "❌")), id="two keys"),
        pytest.param("\ufeff" + html(HEADER, MOO, BAA).replace("\n", "\r\n"), id="rewritten as HTML"),
    ],
)
def test_what_renders_as_meant_draws_no_finding(repo, after):
    assert found(check(repo, TABLE, after)) == []


@pytest.mark.parametrize(
    ("shape", "old", "new", "severity", "words"),
    [
        (pipe, "| baa", "<!-- unsure -->\n| baa", "error", "stands between the row of `baa`"),
        (quoted, "> | baa", ">\n> | baa", "error", "A blank line cuts"),
        (quoted, "> | baa", "| baa", "error", "falls out of the table"),
        (tabbed, "    | oink", "| oink", "error", "falls out of the table"),
        (grid, "baa", "baaa", "error", "not in line"),
        (listed, "     - 2D only\n", "", "error", "has 2 cells"),
        (html, "<td>2D only</td>", "<td></td><td>2D only</td>", "error", "has 4 cells"),
        (pipe, " 2D only |", "", "warning", "has 2 cells"),
        (pipe, "2D only |", "2D only", "note", "closing"),
    ],
)
def test_a_broken_table_is_reported_once(repo, shape, old, new, severity, words):
    before = shape(HEADER, MOO, BAA, OINK)
    (finding,) = (each for each in check(repo, before, before.replace(old, new))["findings"] if "row" in each["rule"])
    assert (finding["rule"], finding["severity"]) == ("support/broken-row", severity)
    assert words in finding["message"]


@pytest.mark.parametrize("shape", [pipe, grid, html])
def test_a_misspelt_header_is_one_finding_and_no_loss(repo, shape):
    other = "\n" + shape(HEADER, OINK)
    before = shape(HEADER, MOO, BAA)
    report = check(repo, before + other, before.replace("Status", "Statsu") + other)
    assert (found(report), report["claims"]) == ([("support/broken-header", "warning", None)], [])


@pytest.mark.parametrize("shape", SHAPES)
def test_sync_carries_a_status_a_note_and_a_new_row_in_every_shape(repo, shape):
    own = ("moo", "❌", "Only in 1.0")
    edited = ("baa", "✅", "3D only"), ("new", "🟠", "")
    settings = SETTINGS.replace('  pages: ["docs/*"]\n', "") + "versions: {dirs: [v*]}"
    base = {".docsbot.yml": settings, "v1/ops.md": shape(HEADER, own, BAA), "v2/ops.md": shape(HEADER, MOO, BAA)}
    repo.propose(base, {"v2/ops.md": shape(HEADER, MOO, *edited)})
    repo.docsbot("sync", "--base", "main")
    assert repo.read("v1/ops.md") == shape(HEADER, own, *edited)


def test_a_dropped_column_is_one_warning(repo):
    rows = [("Op", "1.0", "2.0"), ("moo", "✅", "✅"), ("baa", "✅", "❌")]
    (finding,) = check(repo, pipe(*rows), pipe(*(row[::2] for row in rows)))["findings"]
    assert (finding["severity"], finding["message"]) == ("warning", "The column of `1.0` is gone. Was that meant?")


@pytest.mark.parametrize(
    ("named", "text", "severity", "words"),
    [
        ("docs/*", pipe(("Kernel", "Works"), ("moo", "✅")), "warning", "`Kernel`, `Works`"),
        (PAGE, "Prose.\n", "warning", "no support table"),
        ("docs/*", "Prose.\n", "note", "no support table"),
    ],
)
def test_a_named_page_without_entries_is_a_finding(repo, named, text, severity, words):
    (finding,) = check(repo, text, text + "\nMore.\n", SETTINGS.replace("docs/*", named))["findings"]
    assert (finding["rule"], finding["severity"]) == ("support/no-entries", severity)
    assert words in finding["message"]
