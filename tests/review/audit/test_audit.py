import csv
import io
import json

import pytest

from tests.helpers import tables
from tests.helpers.sites import ABS, BMM, NEW, OLD, around, propose_site
from tests.helpers.support import (
    A2,
    MIDDLE,
    NEWEST,
    OLDEST,
    SETTINGS,
    at,
    copies,
    path,
    propose,
    row,
    section,
    sections,
    table,
)

KEPT = row("torch.abs")
MENU = "docs/_menu_pt_native_apis.md"


def audit(repo, output_format, *arguments):
    done = repo.docsbot("audit", "--format", output_format, *arguments)
    assert done.returncode in (0, 1), done.stderr
    return done


def commit(repo, oldest, middle, newest, **more):
    pages = {OLDEST: oldest, MIDDLE: middle, NEWEST: newest}
    repo.commit({".docsbot.yml": SETTINGS} | {path(v): at(v, table(KEPT, *rows)) for v, rows in pages.items()} | more)


def differences(repo, *arguments):
    found = json.loads(audit(repo, "json", *arguments).stdout)["differences"]
    return [(each["kind"], each["api"], each["likely_mistake"]) for each in found]


YES, NO = row("torch.nn.add"), row("torch.nn.add", "否")


def noted(*notes):
    return [[row("torch.nn.add", notes=text)] for text in notes]


@pytest.mark.parametrize(
    ("versions", "kind", "likely"),
    [
        (([YES], [NO], [NO]), "status", True),
        (([YES], [], [YES]), "presence", True),
        (([YES], [], []), "presence", True),
        (([NO], [], []), "presence", False),
        (([], [YES], [YES]), "presence", False),
        (([YES], [at(OLDEST, YES)], [YES]), "link", True),
        (([YES], [YES.replace(".html", r"\_.html")], [YES]), "link", True),
        (([YES], [YES], [YES.replace("[torch.", "[")]), "name", True),
        (([row("torch.nn.old.add")], [YES], [YES]), "name", False),
        (([YES], [row("torch.nn.add", notes="仅支持2维")], [YES]), "notes", True),
        (([row("torch.nn.add", notes="支持fp32")], [YES], [YES]), "notes", False),
        (noted("仅限单卡，二维", "仅限单卡, 二维。", "仅限单卡，二维"), "notes", False),
        (noted("支持fp16，fp32", "支持fp32、fp16", "支持fp16，fp32"), "notes", False),
        (noted("误差1.5", "误差15", "误差1.5"), "notes", True),
    ],
)
def test_each_difference_is_found_once_and_judged(repo, versions, kind, likely):
    commit(repo, *versions)
    assert differences(repo, "--head", "main") == [(kind, "torch.nn.add", likely)]
    assert audit(repo, "text").returncode == likely


def test_likely_mistakes_come_first(repo):
    commit(repo, [YES], [row("torch.new"), NO], [row("torch.new"), NO])
    text = audit(repo, "text").stdout
    assert text.index("Likely mistakes (1)") < text.index(f"{path(OLDEST)}:8:") < text.index("`torch.new`")


@pytest.mark.parametrize(
    ("odd", "faulty", "words"),
    [
        (section(ABS, "✔✔✘", "\n\n- 支持fp16\n- 仅限单卡"), "| <term>Ascend 950DT</term> | ✘ |", "on `Ascend 950DT`"),
        (section(ABS, "✔✔✔", "\n\n- 支持fp16\n- 仅限多卡"), "- 仅限多卡", "The notes of"),
        (section(ABS, "✔✔✔", "\n\n- 支持fp16，int8\n- 仅限单卡"), "- 支持fp16，int8", ": `int8`."),
    ],
)
def test_a_difference_stands_at_its_faulty_line(repo, odd, faulty, words):
    usual = sections(section(ABS, "✔✔✔", "\n\n- 支持fp16\n- 仅限单卡"))
    repo.commit({".docsbot.yml": SETTINGS} | copies(usual) | copies(sections(odd), MIDDLE))
    (found,) = json.loads(audit(repo, "json").stdout)["differences"]
    assert (found["path"], sections(odd).split("\n")[found["line"] - 1]) == (path(MIDDLE), faulty)
    assert words in found["message"]


def test_pages_outside_versions_are_audited(repo):
    pages = {"docs/a.md": tables.pipe(tables.HEADER, *[("moo", "🟠", "")] * 2), "docs/b.md": tables.pipe(("A", "B"))}
    repo.commit({".docsbot.yml": tables.SETTINGS} | pages)
    assert differences(repo) == [("no-entries", None, True), ("duplicate", "moo", True)]


def test_a_missing_page_is_one_difference_and_a_moved_entry_none(repo):
    pages = copies(table(row("torch.jit.a"), row("torch.jit.b")), OLDEST, "jit.md") | copies(
        table(YES), NEWEST, "nn.md"
    )
    commit(repo, [YES], [YES], [], **pages)
    assert differences(repo) == [("page", None, False)] * 2


def test_pages_missing_from_the_menu_and_unreadable_ones(repo):
    listed = "".join(f"- [torch]({path(version).removeprefix('docs/')})\n" for version in (OLDEST, MIDDLE))
    commit(repo, [], [], [], **{MENU: listed, path(OLDEST, "bad.md"): b"\xff"})
    assert differences(repo) == [("unreadable", None, True), ("menu", None, True)]


def test_results_mark_only_the_cell_that_was_tested(repo, tmp_path):
    commit(repo, [], [], [])
    properties = {"api": "torch.abs", "version": NEWEST, "hardware": "A2"}
    listed = "".join(f'<property name="docsbot.{name}" value="{value}"/>' for name, value in properties.items())
    (tmp_path / "r.xml").write_text(
        f'<testsuite><testcase name="t"><properties>{listed}</properties></testcase></testsuite>'
    )
    (only,) = json.loads(audit(repo, "json", "--junit", tmp_path / "r.xml").stdout)["matrix"]
    assert {label: each["tested"] for label, each in only["versions"].items()} == {
        OLDEST: {},
        MIDDLE: {},
        NEWEST: {A2: "passed"},
    }


def test_a_spreadsheet_gets_no_formula(repo):
    commit(repo, ["|=HYPERLINK(1)|是|-|", '|@cmd, "x"|是|-|'], [], [])
    output = audit(repo, "csv").stdout
    assert output.startswith("\ufeffrank,")
    rows = list(csv.reader(io.StringIO(output)))[1:]
    assert [cells[3] for cells in rows] == ["'=HYPERLINK(1)", '\'@cmd, "x"']
    assert not any(cell.startswith(("=", "@")) for cells in rows for cell in cells)


@pytest.mark.parametrize("remote", ["https://user:secret@forge.example/team/docs.git", "git@forge.example:team/docs"])
def test_the_page_links_to_the_forge_without_its_credentials(repo, remote):
    commit(repo, [], [], [])
    repo.git("remote", "add", "origin", remote)
    page = audit(repo, "html").stdout
    assert f"https://forge.example/team/docs/blob/{repo.git('rev-parse', 'HEAD')}/{path(OLDEST)}" in page
    assert "secret" not in page


def test_no_versions_is_an_error(repo):
    repo.commit({".docsbot.yml": SETTINGS})
    assert "no version directories to compare (versions.dirs: docs/pytorch_*)" in repo.docsbot("audit").stderr


def test_support_pages_that_are_not_there_are_an_error(repo):
    repo.commit({".docsbot.yml": tables.SETTINGS})
    assert "no page matches support.pages (docs/*)" in repo.docsbot("audit").stderr


def test_audit_finds_a_link_to_another_version_without_link_settings(repo):
    propose_site(repo, {OLD: around(), NEW: around("See [the guide](/docs/2.9/guide).\n\n")}, {})
    assert "[link]" in repo.docsbot("audit").stdout


def test_audit_does_not_call_silence_unsupported(repo):
    extra = sections(section(ABS)).replace(
        "DT</term> | ✔ |", "DT</term> | ✔ |\n| <term>Atlas 训练系列产品</term> | ✔ |"
    )
    propose(repo, {**copies(extra, OLDEST), **copies(sections(section(ABS)), NEWEST)}, {})
    assert "is supported on" not in repo.docsbot("audit").stdout


def test_audit_finds_an_entry_listed_twice(repo):
    propose(repo, table(row(ABS), row(BMM), row(ABS, "否")), {})
    assert ABS in repo.docsbot("audit").stdout
