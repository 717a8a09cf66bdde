"""What the planner decides with several pages or versions in view."""

import pytest

from tests.helpers.sites import ABS, BMM, planned
from tests.helpers.support import MIDDLE, NEWEST, OLDEST, SETTINGS, at, copies, found, path, propose, row, table

DOCUSAURUS = "extends: docusaurus\n"
V1, V2, V3 = (f"versioned_docs/version-{number}.0" for number in (1, 2, 3))
PAGE = "# Set up\n\nRun teh tool.\n\nThen wait.\n"


def test_an_entry_is_not_added_to_an_older_version_while_a_newer_one_is_declined(repo):
    old, own = table(row(ABS, notes="dim至多为7")), table(row(ABS, notes="dim至多为6"))
    propose(repo, copies(old) | copies(own, MIDDLE), table(row(ABS, notes="dim至多为8"), row(BMM)))
    patch = planned(repo, SETTINGS)
    assert not patch.files
    assert "while the newer `2.9.0` does not" in patch.declined[-1].render("en")


def test_a_new_address_is_carried_only_to_a_version_between_two_that_have_it(repo):
    old = table(row(ABS))
    new = old.replace("generated/", "generated/math/")
    propose(repo, old, new)
    assert found(repo.check()) == []
    repo.commit(copies(new, OLDEST))
    assert found(repo.check()) == [("mirror/maybe-missing", "warning", ABS)]
    assert planned(repo, SETTINGS).files == {path(MIDDLE): at(MIDDLE, new).encode()}


@pytest.mark.parametrize("name", [".env", ".cache/a.md", "guide/.secret.md"])
def test_a_hidden_file_is_not_copied(repo, name):
    repo.propose({"docs/v1/a.md": PAGE, "docs/v2/a.md": PAGE}, {f"docs/v2/{name}": "TOKEN=made-up\n"})
    assert not planned(repo).files


def test_an_edit_reaches_the_same_page_under_its_other_names(repo):
    names = [f"{V1}/02-setup.md", f"{V2}/03-setup.md", f"{V3}/setup.mdx"]
    fixed, longer = PAGE.replace("teh", "the"), PAGE + "\nThen rest.\n"
    repo.propose(dict.fromkeys(names, PAGE), {names[0]: fixed, names[1]: longer})
    both = (fixed + "\nThen rest.\n").encode()
    assert planned(repo, DOCUSAURUS).files == dict.fromkeys(names[1:], both)


def test_a_renamed_page_keeps_the_targets_extension(repo):
    repo.propose({f"{V1}/a.md": PAGE, f"{V2}/a.mdx": PAGE}, {f"{V1}/a.md": None, f"{V1}/b.md": PAGE})
    assert planned(repo, DOCUSAURUS).files == {f"{V2}/a.mdx": None, f"{V2}/b.mdx": PAGE.encode()}


def test_the_one_copy_with_a_further_edit_is_the_one_addressed(repo):
    old, new = (table(row(ABS, status), row(BMM, notes="支持fp16")) for status in "否是")
    propose(repo, old, copies(new) | copies(new.replace("fp16", "fp16，fp32"), OLDEST))
    findings = [each for each in repo.check()["findings"] if each["rule"] == "mirror/missing"]
    assert {each["target"] for each in findings} == {path(MIDDLE), path(NEWEST)}
    assert findings[0]["message"].startswith(
        "Only `2.7.1` also has this edit to `torch.bmm`: `支持fp16` → `支持fp16，fp32`."
    )


def test_a_missing_edit_to_prose_is_quoted(repo):
    base = {".docsbot.yml": "versions: {dirs: [docs/v*]}", "docs/v1/a.md": PAGE, "docs/v2/a.md": PAGE}
    repo.propose(base, {"docs/v2/a.md": PAGE.replace("teh", "the")})
    assert "missing in `1`: `Run teh tool.` → `Run the tool.`" in repo.check()["findings"][0]["message"]


@pytest.mark.parametrize(("other", "severity"), [("输入须连续。", "warning"), ("输入不可连续", "error")])
def test_copies_that_differ_only_in_punctuation_are_a_warning(repo, other, severity):
    page = table(row(ABS, notes="暂无"))
    propose(repo, page, copies(page.replace("暂无", "输入须连续")) | copies(page.replace("暂无", other), OLDEST))
    assert found(repo.check(), "mirror/") == [("mirror/differs", severity, ABS)]


def test_a_new_entry_is_compared_with_one_that_has_no_status(repo):
    propose(
        repo,
        copies(table(row(ABS))) | copies(table(row(ABS), row(BMM, "")), OLDEST),
        copies(table(row(ABS), row(BMM)), (MIDDLE, NEWEST)),
    )
    assert found(repo.check(), "mirror/") == [("mirror/maybe-missing", "warning", BMM)]


def test_a_page_is_added_with_its_menu_entry_or_not_at_all(repo):
    old, new = (f"versioned_sidebars/version-{number}.0-sidebars.json" for number in (1, 2))
    base = {f"{V1}/a.md": PAGE, f"{V2}/a.md": PAGE, **dict.fromkeys((old, new), '{"docs": ["a"]}\n')}
    repo.propose(base, {f"{V1}/b.md": "# B\n", old: '{"docs": ["a", "b"]}\n'})
    assert planned(repo, DOCUSAURUS).files == {f"{V2}/b.md": b"# B\n", new: b'{"docs": ["a", "b"]}\n'}
    repo.git("update-index", "--assume-unchanged", new)
    patch = planned(repo, DOCUSAURUS)
    assert (patch.files, len(patch.declined)) == ({}, 2)
