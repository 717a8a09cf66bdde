"""What a waiver covers, and what it says when it covers nothing."""

import pytest

from tests.helpers.sites import (
    ABS,
    BMM,
    NEW,
    OLD,
    around,
    assert_printed_waiver_works,
    assert_writes_nothing,
    indexed,
    propose_site,
    propose_support,
)
from tests.helpers.support import NEWEST, OLDEST, copies, found, path, propose, row, section, sections, table


def test_a_waived_entry_takes_its_heading_and_contents_line_with_it(repo, tmp_path):
    before = sections("## 目录\n\n- [Math](#math)", "## Math", section(ABS))
    after = sections(
        "## 目录\n\n- [Math](#math)\n- [Batches](#batches)", "## Math", section(ABS), "## Batches", section(BMM)
    )
    propose_support(repo, before, before, after)
    (waiver := tmp_path / "description").write_text("/docsbot skip-versions 2.7.1 torch.bmm")
    assert found(repo.check("--description", waiver)) == []
    assert_writes_nothing(repo, "--description", waiver)


def test_the_printed_waiver_waives_an_unnumbered_version(repo, tmp_path):
    names = ["versioned_docs/version-1.0/a.md", "versioned_docs/version-2.0/a.md", "docs/a.md"]
    repo.propose(
        {".docsbot.yml": "extends: docusaurus\n", **dict.fromkeys(names, around())},
        {names[0]: around("More words.\n\n")},
    )
    assert_printed_waiver_works(repo, tmp_path)


def test_the_printed_waiver_waives_a_page_with_a_number_in_its_name(repo, tmp_path):
    propose_site(
        repo,
        {OLD: around(), NEW: around()},
        {"docs/2.10/upgrade-2.md": "# New\n", "docs/2.10/new-in-2.10.md": "# Newer\n"},
    )
    assert_printed_waiver_works(repo, tmp_path)


@pytest.mark.parametrize("words", ["2.7.1 torch.abss", "2.7.1 该版本不支持"])
def test_a_waiver_that_covers_nothing_says_so(repo, tmp_path, words):
    propose_support(repo, table(row(ABS, "否")), table(row(ABS, "否")), table(row(ABS)))
    (waiver := tmp_path / "description").write_text(f"/docsbot skip-versions {words}")
    assert "does nothing" in repo.docsbot("check", "--base", "main", "--description", waiver).stdout


def test_a_waiver_with_the_api_first_is_not_a_waiver_of_everything(repo, tmp_path):
    before = table(row(ABS, "否"), row(BMM, "否"))
    propose_support(repo, before, before, table(row(ABS), row(BMM)))
    (waiver := tmp_path / "description").write_text("/docsbot skip-versions torch.abs 2.7.1")
    assert ("mirror/missing", "error", BMM) in found(repo.check("--description", waiver))


def test_the_printed_waiver_waives_the_index_page(repo, tmp_path):
    def index(version):
        return path(version, f"PyTorch-{version.replace('.', '-')}.md")

    propose(repo, {index(OLDEST): around(), index(NEWEST): around()}, {index(NEWEST): around("More words.\n\n")})
    assert_printed_waiver_works(repo, tmp_path)


def test_a_waived_page_gets_no_line_in_the_index(repo, tmp_path):
    index = path(NEWEST, "PyTorch-index.md")
    propose(
        repo,
        {**copies(table(row(ABS)), (OLDEST, NEWEST)), **indexed("torch.md")},
        {**copies(table(row(BMM)), NEWEST, "new.md"), index: indexed("torch.md", "new.md")[index]},
    )
    (waiver := tmp_path / "description").write_text("/docsbot skip-versions 2.7.1 new.md")
    assert_writes_nothing(repo, "--description", waiver)


def test_a_waiver_does_not_cover_a_longer_name(repo, tmp_path):
    before, after = (table(row("torch.add", status), row("torch.addmm", status)) for status in "否是")
    propose_support(repo, before, before, after)
    (waiver := tmp_path / "description").write_text("/docsbot skip-versions 2.7.1 torch.add")
    assert found(repo.check("--description", waiver)) == [("mirror/missing", "error", "torch.addmm")]
