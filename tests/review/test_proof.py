"""A patch is read again before it is written."""

import pytest

from docsbot.git import Repository, WorkTree
from docsbot.model.patch import Patch
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.review.proof import prove
from tests.helpers.support import NEWEST, SETTINGS, at, path, row, table

A, B, C = (path(NEWEST, name) for name in ("a.md", "b.md", "c.md"))
SOUND, TWICE = (at(NEWEST, table(*[row("torch.abs")] * times)).encode() for times in (1, 2))


def proved(before, excused=None, **patch):
    return prove(Patch(**patch), PatchedTree(None, before), load_settings(SETTINGS), excused)


def test_a_page_that_gains_an_error_is_declined_and_one_that_had_it_is_not():
    patch = proved({A: SOUND, B: TWICE}, files={A: TWICE, B: TWICE + b"\nMore.\n"})
    assert list(patch.files) == [B]
    assert "listed twice" in patch.declined[0].render("en")
    assert proved({A: SOUND}, lambda finding: finding.api == "torch.abs", files={A: TWICE}).files


def test_files_that_go_together_are_declined_together():
    renamed = proved({A: SOUND, C: b"c"}, files={A: None, B: TWICE, C: b"cc"}, renamed={B: A})
    assert list(renamed.files) == [C]
    tied = proved({A: SOUND, C: b"c"}, files={A: TWICE, C: b"cc"}, together=(frozenset([A, C]),))
    assert (tied.files, len(tied.declined)) == ({}, 2)


@pytest.mark.parametrize(
    ("language", "sound", "broken"),
    [
        ("python", "if a:\n    b()", "if a:\nb()"),
        ("yaml", "a:\n  b: 1", "a:\n    b: 1\n  c: 2"),
        ("json", "[1]", "[1,]"),
    ],
)
@pytest.mark.parametrize("indent", ["", "   "])
def test_code_that_parsed_must_still_parse(language, sound, broken, indent):
    def page(*codes):
        text = "".join(f"\n```{language} title=x\n{code}\n```\n" for code in codes)
        return f"1. Run this:\n{text}".replace("\n", f"\n{indent}").encode()

    assert not proved({A: page(sound)}, files={A: page(broken)}).files
    assert proved({A: page(broken)}, files={A: page(broken + " # x")}).files
    assert proved({A: page(sound)}, files={A: page(broken, sound)}).files


def test_a_heading_that_another_page_refers_to_is_not_changed_alone():
    before = {A: b"# Set up\n", B: b"See [it](a.md#set-up).\n"}
    assert not proved(before, files={A: b"# Setup\n"}).files
    assert len(proved(before, files={A: b"# Setup\n", B: b"See [it](a.md#setup).\n"}).files) == 2


def test_a_file_that_git_ignores_is_not_written(repo):
    repo.commit({".gitignore": "b.md\n", A: SOUND, B: "Only here.\n"})
    with Repository(repo.path) as repository:
        patch = prove(Patch(files={A: None, B: None}), WorkTree(repository), load_settings(SETTINGS))
    assert list(patch.files) == [A]
