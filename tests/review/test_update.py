"""`docsbot update`: from results to edits of the support pages."""

import random

import pytest

from docsbot.cli import main
from tests.helpers.claims import SETTINGS, pages, review, run_of
from tests.helpers.junit import case, junit

OLD, NEW = "docs/pytorch_2-7-1/torch.md", "docs/pytorch_2-12-0/torch.md"
ALL = ("A2", "A3", "950DT")
SECTION = """# torch

### torch.abs

**支持情况**：

| 硬件 | 是否支持 |
| ---- | :----: |
| <term>Atlas A2 训练系列产品</term> | ✔ |

### torch.var

**支持情况**：

| 硬件 | 是否支持 |
| ---- | :----: |
| <term>Atlas A2 训练系列产品</term> | ✘ |
| <term>Atlas A3 训练系列产品</term> | ✘ |
"""


@pytest.fixture
def update(repo, tmp_path, capsys):
    """Commits the files, runs the command on results of version 2.12.0, and gives its status and output."""

    def run(files, *cases, settings=SETTINGS, options=()):
        repo.commit({".docsbot.yml": settings} | files)
        (tmp_path / "results.xml").write_bytes(junit(*cases, version="2.12.0", hardware="A2"))
        status = main(["update", "--repo", str(repo.path), "--junit", str(tmp_path / "results.xml"), *options])
        return status, capsys.readouterr().out

    return run


def var(outcome="passed", on=("A2",), **values):
    return "".join(case("torch.var", outcome, f"test_{outcome}", hardware=name, **values) for name in on)


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "crlf"])
def test_one_result_changes_one_cell(repo, update, saved):
    status, said = update({OLD: SECTION, NEW: saved(SECTION).encode()}, var(on=["A3"]))
    assert (repo.read(OLD), status) == (SECTION, 0)
    assert repo.read(NEW) == saved(SECTION.replace("A3 训练系列产品</term> | ✘", "A3 训练系列产品</term> | ✔"))
    assert "- `torch.var` in `2.12.0`: supported on `Atlas A3 训练系列产品`" in said


@pytest.mark.parametrize(
    ("before", "results", "after"),
    [
        ("否|-", var(on=ALL), "是|-"),
        ("是<br>暂不支持Ascend 950DT|支持fp16", var(on=["950DT"], dtype="float16"), "是|支持fp16"),
        ("是|支持fp16，fp32", var(on=ALL, dtype="torch.bfloat16"), "是|支持bf16，fp16，fp32"),
        ("是|输入数据类型仅支持fp16", var(on=ALL, dtype="bf16"), "是|输入数据类型仅支持bf16，fp16"),
        ("否|不支持`dtype`参数", var(on=ALL), "是|不支持`dtype`参数"),
        ("否|支持fp16", var(on=ALL, dtype=["fp16", "int8"]) + var("failed", dtype="bool"), "是|支持fp16，int8"),
    ],
    ids=["status", "last hardware", "dtype", "dtype of the input", "restricted", "both"],
)
def test_what_passed_is_written(repo, update, before, results, after):
    status, _ = update(pages(f"torch.var|{before}"), results)
    assert (repo.read(NEW), status) == (pages(f"torch.var|{after}")[NEW], 0)


@pytest.mark.parametrize(
    ("row", "results", "status", "why"),
    [
        ("否|-", var(on=["cpu"]), 0, "`torch.var` in `2.12.0 cpu`: no entry speaks"),
        ("否|-", var(version="2.12.1"), 0, "no entry speaks"),
        ("否|-", var("skipped"), 0, "prove nothing"),
        ("否|-", var("failed"), 0, "failed, where the pages claim no support"),
        ("是|-", var(on=ALL, dtype="bf16"), 0, "prove nothing"),
        ("是|支持fp16", var("failed", dtype="fp16"), 1, "`test_failed` failed"),
        ("否|-", var() + var("failed"), 1, "another test of it failed"),
        ("否|支持fp16，fp32", var(dtype="fp16"), 1, "not every dtype in the entry's list"),
        ("是|支持fp16", var(on=["A2", "A3"], dtype="bf16"), 1, "also speaks for `Ascend 950DT`"),
        ("是|支持fp16", var(on=ALL, dtype="bf16") + var("failed", dtype="bf16"), 1, "another test of it failed"),
        ("是|不支持bf16", var(on=ALL, dtype="bf16"), 1, "rule the dtype out"),
        ("是|支持fp16", var(on=ALL, dtype="fp4"), 1, "does not name the dtype"),
        ("是|-", var(on=["Ascend910B"]), 1, "says nothing of `Atlas 训练系列产品`"),
        ("否|暂不支持", var(on=ALL), 1, "notes also say that it is not supported"),
        ("否|This API is not supported yet.", var(on=ALL), 1, "notes also say that it is not supported"),
        ("是|权重仅支持int8", var(on=ALL, dtype="bf16"), 1, "only about `权重`"),
        ("是|反向仅支持fp32", var(on=ALL, dtype="bf16"), 1, "only about `反向`"),
        ("是|The index supports int64", var(on=ALL, dtype="bf16"), 1, "only about `index`"),
        ("是|`dtype`仅支持int64", var(on=ALL, dtype="bf16"), 1, "only about `dtype`"),
        ("是|`indices`仅支持int64", var(on=ALL, dtype="bf16"), 1, "only about `indices`"),
        ("是|需要连续；参数lr仅支持fp32", var(on=ALL, dtype="bf16"), 1, "only about `lr`"),
        ("是|支持fp16<br>输入支持int8", var(on=ALL, dtype="bf16"), 1, "cannot edit safely"),
        ("否|-|\n|torch.var|否|-", var(on=ALL), 1, "more than once"),
    ],
)
def test_what_is_not_proved_stays_and_is_listed(repo, update, row, results, status, why):
    files = pages(f"torch.var|{row}")
    ended, said = update(files, results)
    assert ({path: repo.read(path) for path in files}, ended) == (files, status)
    assert why in said


def test_a_table_outside_the_versions_with_a_column_for_each(repo, update):
    settings = "support: {pages: [ops.md], labels: {api: [Op]}, supported: [✅], unsupported: [❌]}"
    page = "| Op   | 2.11 | 2.12 |\n|------|------|------|\n| moo  | ❌   | ❌   |\n"
    status, said = update({"ops.md": page}, case("moo"), settings=settings)
    assert (repo.read("ops.md"), status) == (page.replace("❌   |\n", "✅   |\n"), 0)
    assert "skip-versions" not in said


BOARD = "| Op | Status |\n|-|-|\n| moo | ❌ |\n"


@pytest.mark.parametrize(
    "files", [{"a.md": BOARD, "b.md": BOARD}, {"a.md": f"## A\n\n{BOARD}\n## B\n\n{BOARD}"}], ids=["pages", "tables"]
)
def test_a_result_is_not_written_into_the_table_of_every_board(repo, update, files):
    settings = "support: {pages: ['*.md'], labels: {api: [Op], status: [Status]}, supported: [✅], unsupported: [❌]}"
    status, said = update(files, case("moo"), settings=settings)
    assert ({path: repo.read(path) for path in files}, status) == (files, 1)
    assert "more than once" in said


def test_a_page_that_git_overlooks_is_left_alone(repo, update):
    repo.commit({NEW: SECTION})
    repo.git("update-index", "--assume-unchanged", NEW)
    status, said = update({}, var())
    assert (repo.read(NEW), status) == (SECTION, 1)
    assert (NEW in said, "Wrote" in said) == (True, False)


def test_the_list_of_an_argument_that_holds_the_data_is_extended(repo, update):
    settings = SETTINGS + "evidence: {data_arguments: [x]}"
    update(pages("torch.var|是|`dim`不能为负，`x`仅支持fp32"), var(on=ALL, dtype="bf16"), settings=settings)
    assert "`x`仅支持bf16，fp32" in repo.read(NEW)


def test_a_frozen_version_is_left_alone(repo, update):
    status, said = update({OLD: SECTION, NEW: SECTION}, var(), settings=SETTINGS + "  frozen: [2.12.0]\n")
    assert (repo.read(NEW), status) == (SECTION, 1)
    assert "the version is frozen" in said


def test_a_dry_run_shows_the_lines_and_writes_nothing(repo, update):
    _, said = update({NEW: SECTION}, var(), options=["--dry-run"])
    assert repo.read(NEW) == SECTION
    assert "+| <term>Atlas A2 训练系列产品</term> | ✔ |" in said


def test_settings_without_support_pages_are_an_error(update):
    assert update({NEW: SECTION}, var(), settings="language: en")[0] == 2


def test_with_its_summary_as_the_description_the_change_passes_the_check(repo, update, tmp_path):
    files = pages("torch.var|否|-", "torch.std|否|-", versions=["2-7-1", "2-11-0", "2-12-0"])
    std = "".join(case("torch.std", hardware=name, version=version) for name in ALL for version in ("2.11.0", "2.12.0"))
    _, said = update(files, var(on=ALL), std)
    (tmp_path / "description").write_text(said)
    options = ["--junit", tmp_path / "results.xml"]
    assert "mirror/missing" in {finding["rule"] for finding in repo.check(*options)["findings"]}
    report = repo.check(*options, "--description", tmp_path / "description")
    assert (report["findings"], [claim["verdict"] for claim in report["claims"]]) == ([], ["passed", "passed"])


def test_a_summary_of_thousands_fits_a_description(update):
    names = [f"torch.function_{number}" for number in range(1500)]
    _, said = update(pages(*(f"{name}|是|-" for name in names)), *(case(name, "failed", name) for name in names))
    assert len(said) < 20_000
    assert "more lines" in said


def test_whatever_is_written_passes_and_nothing_is_withdrawn(repo, update):
    rng, dtypes = random.Random(16), ["bf16", "fp16", "fp32"]
    statuses, notes = ["是", "否", "是<br>暂不支持Ascend 950DT"], ["-", "支持fp16", "支持fp16，fp32", "不支持bf16"]
    names = [f"torch.f{number}" for number in range(120)]
    cases = [
        case(name, rng.choices(["passed", "failed", "skipped"], [12, 1, 1])[0], hardware=hardware, dtype=dtype)
        for name in names
        for hardware in ALL
        for dtype in dtypes
    ]
    update(
        pages(*(f"{name}|{rng.choice(statuses)}|{rng.choice(notes)}" for name in names), versions=["2-12-0"]), *cases
    )
    repo.git("checkout", "-qb", "update")
    repo.commit({})
    claims = review(repo, runs=(run_of(*cases),)).claims
    assert len(claims) > 40
    assert {cell.verdict for claim in claims for cell in claim.cells} == {"passed"}
    assert not [finding for finding in repo.check()["findings"] if finding["rule"].startswith("support/")]
    written = repo.read(NEW)
    update({}, *cases)
    assert repo.read(NEW) == written
