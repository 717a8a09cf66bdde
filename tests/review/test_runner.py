"""Which pages the rules see, and what counts as the change's doing."""

import gc

import pytest

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.pages.page import Page
from docsbot.review.check import check
from tests.helpers.paddle_pages import after
from tests.helpers.support import MIDDLE, NEWEST, OLDEST, SETTINGS, at, copies, found, path, propose, row, table

CONFLICT = "<<<<<<< HEAD\nOne way.\n=======\nAnother.\n>>>>>>> topic\n"
PAGE = table(row("torch.abs", "否"))


@pytest.mark.parametrize(
    ("names", "left"),
    [
        ("", set()),
        ("-- this is how upstream spells it", set()),
        ("because of the upstream spelling", set()),
        ("cjk-spacing", {"rst/reference"}),
        ("text", {"rst/reference"}),
        ("rst/reference", {"text/cjk-spacing"}),
        ("cjk-spaceing", {"rst/reference", "text/cjk-spacing"}),
    ],
)
def test_a_comment_silences_only_the_rules_that_it_names(repo, names, left):
    findings = after(repo, {"docs/a.rst": f".. docsbot: ignore {names}\n\n共2个，见 :ref:`nowhere`。\n"})
    assert {finding.rule for finding in findings} == left


def test_a_comment_silences_neither_mirroring_nor_evidence(repo):
    propose(
        repo, PAGE, table(row("torch.abs", notes="<!-- docsbot: ignore -->")), SETTINGS + "evidence: {workflow: a.yml}"
    )
    assert {finding["rule"] for finding in repo.check()["findings"]} == {"mirror/missing", "evidence/unverified"}


def test_versions_are_not_called_in_step_because_a_rule_is_off(repo):
    propose(repo, PAGE, table(row("torch.abs", "否", "仅限单卡")), SETTINGS + "rules: {mirror/missing: off}\n")
    shown = repo.docsbot("check", "--base", "main").stdout
    assert "missing in" in shown
    assert "in step" not in shown


def test_a_check_keeps_no_page_once_it_is_over(repo):
    propose(repo, PAGE, table(row("torch.abs", notes="只此一份")))
    with Repository(repo.path) as repository:
        assert check(Change(repository, "main"), load_settings(SETTINGS)).failed
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is Page and "只此一份" in each.text]


def test_docs_outside_the_versions_are_reviewed(repo):
    repo.propose({".docsbot.yml": 'docs: ["manual/*"]\n'}, {"manual/a/b.md": CONFLICT, "src/c.md": CONFLICT})
    assert [(each["rule"], each["path"]) for each in repo.check()["findings"]] == [
        ("merge/conflict-marker", "manual/a/b.md")
    ]


def test_a_new_version_answers_for_what_copying_left_behind_and_not_for_old_faults(repo):
    twice = table(row("torch.abs"), row("torch.abs"))
    propose(repo, copies(twice, [OLDEST, MIDDLE]), {path(NEWEST): at(MIDDLE, twice)})
    assert found(repo.check()) == [("links/wrong-version", "error", "torch.abs")]
    repo.docsbot("fix", "--base", "main")
    assert repo.read(path(NEWEST)) == at(NEWEST, twice)


def test_all_reviews_and_fixes_the_pages_that_no_change_touches(repo):
    repo.commit(
        {".docsbot.yml": SETTINGS, **copies(PAGE, OLDEST), path(NEWEST): at(OLDEST, PAGE), "docs/a.md": CONFLICT}
    )
    repo.git("branch", "-m", "trunk")
    assert repo.docsbot("check", "--all").stdout.count("error:") == 2
    assert repo.docsbot("fix", "--all").returncode == 1
    assert repo.read(path(NEWEST)) == at(NEWEST, PAGE)
