"""Slips that must not pass in silence."""

import pytest

from tests.helpers.sites import ABS, BMM, CAT, NEW, OLD, TWINS, around, indexed, noted, propose_site, propose_support
from tests.helpers.support import (
    NEWEST,
    OLDEST,
    at,
    copies,
    found,
    member,
    path,
    propose,
    row,
    section,
    sections,
    sync,
    table,
)


@pytest.mark.parametrize(
    "edited",
    [
        sections(section(ABS), section(BMM).removesuffix("\n\n</div>"), section(CAT)),
        sections(section(ABS).replace("950DT", "950TD"), section(CAT)),
        sections(section(ABS), section(BMM, "✔✔✘").replace("✘", ""), section(CAT)),
    ],
    ids=["unclosed-div", "misspelt-hardware", "empty-mark"],
)
def test_a_broken_section_is_reported(repo, edited):
    propose(repo, sections(section(ABS, "✔✔✘"), section(CAT)), copies(edited))
    assert found(repo.check(), "support/")


@pytest.mark.parametrize(("right", "wrong"), [("### torch.bmm", "### torch.bm"), ("torch.bmm.html", "torch.abs.html")])
def test_a_slip_in_one_copys_heading_or_link_is_reported(repo, right, wrong):
    good = sections(section(ABS), section(BMM))
    propose(repo, sections(section(ABS)), {**copies(good), **copies(good.replace(right, wrong), OLDEST)})
    assert found(repo.check())


def test_a_new_supported_entry_that_another_version_lists_as_unsupported(repo):
    propose_support(repo, table(row(ABS), row(BMM, "否")), table(row(ABS)), table(row(ABS), row(BMM)))
    assert found(repo.check(), "mirror/")


@pytest.mark.parametrize(
    ("name", "template"),
    [("_category_.json", '{{\n"label": "{}",\n"position": {}\n}}\n'), ("example.yaml", "name: {}\nreplicas: {}\n")],
)
def test_an_edit_to_another_kind_of_text_file_is_no_silent_pass(repo, name, template):
    propose_site(
        repo,
        {f"docs/2.9/{name}": template.format("Gide", 2), f"docs/2.10/{name}": template.format("Gide", 3)},
        {f"docs/2.10/{name}": template.format("Guide", 3)},
    )
    assert found(repo.check(), "mirror/")


def test_a_rename_onto_a_page_that_the_target_has_is_no_silent_pass(repo):
    propose_site(
        repo, {OLD: around(), NEW: around(), "docs/2.9/b.md": "# Other\n"}, {NEW: None, "docs/2.10/b.md": around()}
    )
    assert found(repo.check(), "mirror/")


def test_the_order_of_words_counts(repo):
    before, older = "Copy from source to target now.\n", "Copy from source to target today.\n"
    propose_site(repo, {OLD: before, NEW: before}, {OLD: older, NEW: "Copy from target to source today.\n"})
    assert found(repo.check(), "mirror/")


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (TWINS.format(1, "", 9092, ""), TWINS.format(9092, "", 1, "")),
        (
            TWINS.format(1, "- timeout in seconds\n", 1, ""),
            TWINS.format(1, "- timeout in seconds\n", 1, "- timeout in seconds\n"),
        ),
    ],
    ids=["under-the-wrong-heading", "one-of-two-places"],
)
def test_the_same_words_in_another_place_are_not_the_edit(repo, older, newer):
    before = TWINS.format(1, "", 1, "")
    propose_site(repo, {OLD: before, NEW: before}, {OLD: older, NEW: newer})
    assert found(repo.check(), "mirror/")


@pytest.mark.parametrize(
    "edited",
    [
        table(row(ABS), row(BMM).replace("|", "｜")),
        sections(section(ABS), section(BMM).replace("### ", "###")),
        sections(section(ABS), section(BMM).replace("### torch.bmm\n\n", "")),
        sections(section(ABS), section(BMM).replace("**", "")),
        sections(section(ABS), section(BMM).replace("| ---- | :----: |\n", "")),
        sections(section(ABS), section(BMM, "✔✘✔").replace("A3", "A2")),
        sections(section(ABS), member("torch.abs.extra")),
    ],
    ids=[
        "full-width-pipes",
        "no-space-in-heading",
        "no-heading",
        "plain-labels",
        "no-delimiter-row",
        "hardware-twice",
        "member-after-its-class",
    ],
)
def test_a_mistyped_new_entry_is_no_silent_pass(repo, edited):
    propose(repo, table(row(ABS)) if "API名称" in edited else sections(section(ABS)), copies(edited))
    assert found(repo.check(), "support/")


def test_a_member_in_the_wrong_class_of_one_copy(repo):
    def page(first, second):
        return sections(
            *(
                section(name, members=[member(f"{name}.a"), *extra])
                for name, extra in (("torch.K", first), ("torch.L", second))
            )
        )

    new = [member("torch.K.b")]
    propose(repo, page([], []), {**copies(page(new, [])), **copies(page([], new), OLDEST)})
    assert found(repo.check())


def test_dtypes_that_become_a_restriction_are_withdrawn(repo):
    propose(repo, noted("支持fp16，fp32"), copies(noted("不支持fp16，fp32")))
    assert found(repo.check()) == [("support/withdrawn", "warning", ABS)]


def test_the_order_of_dtypes_is_no_error(repo):
    def page(notes):
        return sections(section(ABS), section(BMM, notes=notes))

    propose(repo, sections(section(ABS)), {**copies(page("支持fp16，fp32")), **copies(page("支持fp32，fp16"), OLDEST)})
    assert "error" not in {severity for _, severity, _ in found(repo.check())}


def test_two_pages_with_one_file_name_are_told_apart(repo):
    propose_site(
        repo,
        {f"docs/{version}/{page}/index.md": around() for version in ("2.9", "2.10") for page in "ab"},
        {f"docs/2.10/{page}/index.md": around(f"More on {page}.\n\n") for page in "ab"},
    )
    assert len({finding["message"] for finding in repo.check()["findings"]}) == 2


def test_a_page_that_the_target_branch_gave_another_version_lags(repo):
    propose_site(repo, {"docs/2.9/b.md": "# B\n", NEW: around()}, {NEW: around("More words.\n\n")})
    repo.git("checkout", "-q", "main")
    repo.commit({OLD: around()})
    repo.git("checkout", "-q", "change")
    assert found(repo.check(), "mirror/")


def test_a_remark_after_a_hardware_row_is_no_silent_pass(repo):
    before = sections(section(ABS))
    propose_support(repo, before, before, before.replace("DT</term> | ✔ |", "DT</term> | ✔ | 仅支持fp16"))
    assert found(repo.check())


def test_a_renamed_page_that_the_index_lists_under_its_old_name(repo):
    both, page = (OLDEST, NEWEST), table(row(ABS))
    propose(
        repo,
        {**copies(page, both), **indexed("torch.md")},
        {**copies(None, both), **copies(page, both, "torch-core.md")},
    )
    assert found(repo.check(), "links/")


def test_a_remark_below_a_hardware_table_is_an_edit_and_no_fault(repo):
    before = sections(section(ABS))
    after = before.replace("\n\n</div>", "\n\n> 需要较新的驱动。\n\n</div>")
    propose_support(repo, before, before, after)
    assert found(repo.check()) == [("mirror/missing", "error", ABS)]
    sync(repo)
    assert repo.read(path(OLDEST)) == at(OLDEST, after)
