"""Backports between branches that each have version directories of support pages."""

import pytest

from tests.helpers.branches import backport, written
from tests.helpers.support import SETTINGS, VERSIONS, copies, row, section, sections, table

ABS, BMM, CAT = "torch.abs", "torch.bmm", "torch.cat"
OLDEST, MIDDLE, NEWEST = VERSIONS
BEFORE, AFTER = (table(row(ABS), row(BMM, status), row(CAT)) for status in "否是")
GONE = copies(None)


def carry(repo, head, target, settings="", base=BEFORE):
    base = copies(base) if isinstance(base, str) else base
    return backport(repo, base, head, target, settings=SETTINGS + settings)


def test_each_version_gets_its_own_edit_and_those_that_the_target_lacks_are_passed_over(repo):
    head = copies(AFTER, [OLDEST, NEWEST]) | copies(BEFORE.replace("否|-", "是|支持fp32"), MIDDLE)
    done = carry(repo, head, copies(None, NEWEST))
    assert (done.returncode, written(repo)) == (0, {path: head[path] for path in copies("", [OLDEST, MIDDLE])})
    assert "The edits to `2.10.0`: this branch has no such version." in done.stdout
    assert "not tested there:\n  `torch.bmm` in `2.7.1`, `2.9.0`" in done.stdout


@pytest.mark.parametrize(
    ("edited", "settings", "reached"),
    [
        (VERSIONS, "", ["2.6.0", *VERSIONS, "2.11.0"]),
        (VERSIONS, "  policy: forward\n", [*VERSIONS, "2.11.0"]),
        (VERSIONS, "  frozen: [2.6.0, 2.7.1]\n", [MIDDLE, NEWEST, "2.11.0"]),
        (VERSIONS, "  exclude: [torch.md]\n", VERSIONS),
        ([NEWEST], "", [NEWEST, "2.11.0"]),
    ],
    ids=["all", "forward", "frozen", "excluded", "not past a version that was left alone"],
)
def test_versions_that_only_the_target_has_follow_the_policy_with_their_own_links(repo, edited, settings, reached):
    after = BEFORE + row("torch.dot") + "\n"
    carry(repo, copies(after, edited), copies(BEFORE, ["2.6.0", "2.11.0"]), settings)
    assert written(repo) == copies(after, reached)


def test_an_edit_reaches_another_directory_and_layout(repo):
    def moved(status):
        pages = copies(sections(section(ABS), section(BMM, status), section(CAT)))
        return {path.replace("docs/", "docs/api/"): text for path, text in pages.items()}

    settings = {".docsbot.yml": SETTINGS.replace("docs/", "docs/api/")}
    carry(repo, copies(AFTER), GONE | moved("✘✘✔") | settings)
    assert written(repo) == moved("✔✔✔")


def test_an_entrys_own_link_follows_within_its_version(repo):
    after = BEFORE.replace("generated/torch.bmm", "torch.html#torch.bmm")
    carry(repo, copies(after, NEWEST), {})
    assert written(repo) == copies(after, NEWEST)


def test_entries_are_edited_on_the_pages_that_list_them(repo):
    head = table(row(ABS, notes="支持fp32"), row(BMM), row("torch.bmv"), row(CAT))
    target = copies(table(row(ABS))) | copies(table(row(BMM, "否"), row(CAT)), page="blas.md")
    carry(repo, copies(head), target)
    blas = table(row(BMM), row("torch.bmv"), row(CAT))
    assert written(repo) == copies(table(row(ABS, notes="支持fp32"))) | copies(blas, page="blas.md")


def test_an_entry_that_the_version_does_not_list_is_passed_over(repo):
    done = carry(repo, copies(AFTER, NEWEST), copies(table(row(ABS), row(CAT))))
    assert (done.returncode, written(repo)) == (0, {})
    assert "it does not list `torch.bmm`" in done.stdout


def test_a_listing_that_both_branches_have_elsewhere_is_not_the_edited_one(repo):
    base = copies(BEFORE) | copies(table(row(BMM, "否")), page="blas.md")
    target = copies(table(row(ABS), row(CAT))) | copies(table(row(BMM, "否"), intro="另一段。"), page="blas.md")
    carry(repo, copies(AFTER), target, base=base)
    assert written(repo) == {}


def test_a_translation_is_not_the_page(repo):
    base, head = {"docs/en/torch.md": BEFORE}, {"docs/en/torch.md": AFTER}
    carry(repo, head, {"docs/en/torch.md": None, "docs/zh/torch.md": BEFORE}, base=base)
    assert written(repo) == {}


@pytest.mark.parametrize(("own", "is_carried"), [("-", True), ("仅限单卡", False)])
def test_an_entry_moves_only_if_it_keeps_what_the_target_says(repo, own, is_carried):
    base = copies(BEFORE) | copies(table(row("torch.mm")), page="blas.md")
    head = copies(table(row(ABS), row(CAT)), NEWEST) | copies(table(row("torch.mm"), row(BMM, "否")), NEWEST, "blas.md")
    done = carry(repo, head, copies(BEFORE.replace("否|-", f"否|{own}")), base=base)
    assert (done.returncode, written(repo)) == ((0, head) if is_carried else (1, {}))


def test_a_page_without_a_version_is_not_given_to_a_guessed_one(repo):
    base, head = {"docs/torch.md": BEFORE}, {"docs/torch.md": AFTER}
    done = carry(repo, head, {"docs/torch.md": None, **copies(BEFORE)}, base=base)
    assert (done.returncode, written(repo)) == (1, {})


def test_a_versions_edit_reaches_a_branch_without_versions(repo):
    before, after = (text.replace("<V>", "2.6") for text in (BEFORE, BEFORE + row("torch.dot") + "\n"))
    carry(repo, copies(BEFORE + row("torch.dot") + "\n"), GONE | {"docs/torch.md": before})
    assert written(repo) == {"docs/torch.md": after}


def test_a_whole_new_version_is_left_to_git(repo):
    done = carry(repo, copies(BEFORE, "2.11.0"), {})
    assert (done.returncode, written(repo)) == (1, {})
    assert "`2.11.0` as a whole" in done.stdout


def test_a_second_run_accepts_the_numbers_that_the_first_kept_or_changed(repo):
    def page(number, more=""):
        return {f"docs/v{number}/a.md": f"# A\n\nGet it at https://a.org/docs/v{number}/get now.\n{more}"}

    head = page("2.0", "\nThen see https://a.org/docs/v2.0/next about HTTP/2.0.\n")
    backport(repo, page("2.0"), head, page("3.0"), settings="versions: {dirs: [docs/v*]}\n")
    assert "/v3.0/next about HTTP/2.0" in repo.read("docs/v3.0/a.md")
    again = repo.docsbot("backport", "main")
    assert (again.returncode, again.stdout) == (0, "There is nothing to carry to this branch.\n")


def test_a_branch_without_versions_is_told_of_the_edit_that_it_does_not_get(repo):
    text = "# A\n\nThe first words.\n\nThe last words.\n"
    base = {f"docs/v{number}/a.md": text for number in ("1.0", "2.0")}
    head = {path: f"{text}\nOnly for {name}.\n" for path, name in zip(base, ("old", "new"), strict=True)}
    settings = "docs: [docs/*]\nversions: {dirs: [docs/v*]}\n"
    done = backport(repo, base, head, dict.fromkeys(base) | {"docs/a.md": text}, settings=settings)
    assert written(repo) == {"docs/a.md": f"{text}\nOnly for new.\n"}
    assert "The edits to `1.0`" in done.stdout
