"""Moved and superseded, from git snapshots alone."""

import re
import subprocess
import sys

import pytest

from docsbot.git import Change, Commit, Repository
from docsbot.git.history import DefaultBranch
from docsbot.model.settings.loading import load_settings
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from tests.bot.triage.pages import ASCEND, FLIP, GONE, NEW, NOW, OLD, TABLES, THEN, copies, sections
from tests.helpers.reports import in_words
from tests.standins.project import page

GUIDES = "review:\n  pages: ['docs/*.md']\n"
STEPS = "# Install\n\n" + "".join(f"Step {number} downloads one more part of it.\n\n" for number in range(9))


def review(repo, base, head, target, default=None, settings=ASCEND):
    """The report on `head`, after the target branch, and the default branch if it is another, have moved on."""
    repo.propose({".docsbot.yml": settings, **base}, head)
    if default:
        repo.git("checkout", "-q", "-b", "trunk", "main")
        repo.commit(default)
    repo.git("checkout", "-q", "main")
    repo.commit(target, "Move on")
    with Repository(repo.path) as repository:
        change = Change(repository, "main", "change")
        today = load_settings(change.tip.text(".docsbot.yml"))
        name = "trunk" if default else "main"
        return in_words(
            check(change, today, ReviewInputs(default_branch=DefaultBranch(Commit(repository, name), lambda: name)))
        )


def said(*arguments, **more):
    findings = review(*arguments, **more).findings
    return {
        f.rule.removeprefix("mirror/"): f.message for f in findings if f.rule in ("mirror/moved", "mirror/superseded")
    }


def test_a_move_to_another_branch_path_and_layout_names_the_place_and_todays_versions(repo):
    report = review(repo, TABLES, FLIP, GONE, GONE | copies(NEW, NOW, sections()))
    assert report.findings[0].message.startswith(
        f"`torch.md` moved to `{NEW}/pytorch_2-13-0/torch.md` on the branch `trunk`. "
        "Its entries have another layout there. Today's versions: `2.7.1`, `2.12.0`, `2.13.0`. "
    )
    assert not report.failed
    assert not any("drop those edits" in remark for remark in report.notices)


def test_a_move_shows_the_edit_in_todays_pages_and_the_command_that_makes_it(repo):
    moved = GONE | copies(NEW, NOW, sections())
    message = said(repo, TABLES, FLIP, GONE, moved)["moved"]
    command = re.search("`docsbot (backport [^`]+)`", message)[1]
    repo.git("checkout", "-q", "trunk")
    assert repo.docsbot(*command.split()).returncode == 0
    gained = {line[1:] for line in repo.git("diff", "-U0").splitlines() if line.startswith("+") and line[:2] != "++"}
    assert gained
    assert all(f"`{line}`" in message for line in gained)
    assert len(repo.git("diff", "--name-only").split()) == len(NOW)


def test_an_edit_that_cannot_be_made_there_gets_no_command(repo):
    old, edited = "docs/install.md", STEPS.replace("Step 3", "Stage 3")
    target = {old: None, "docs/start/install.md": STEPS.replace("Step 3", "Phase 3")}
    message = said(repo, {old: STEPS}, {old: edited}, target, settings=GUIDES)["moved"]
    assert message.endswith("redo the edits that are still missing there.")


def test_a_move_within_the_branch(repo):
    message = said(repo, TABLES, FLIP, GONE | copies(NEW, NOW, page()))["moved"]
    assert message.startswith(f"`torch.md` moved to `{NEW}/pytorch_2-13-0/torch.md`. Today's")


def test_the_settings_adjust_these_rules(repo):
    assert review(repo, TABLES, FLIP, FLIP, settings=ASCEND + "rules: {mirror/superseded: error}\n").failed


def test_a_local_check_says_it_and_loads_none_of_it_while_the_target_stands_still(repo):
    def run():
        command = [sys.executable, "-X", "importtime", "-m", "docsbot", "check", "--base", "main", "--head", "change"]
        return subprocess.run(command, cwd=repo.path, capture_output=True, text=True)

    repo.propose({".docsbot.yml": ASCEND, **TABLES}, FLIP)
    imported = run().stderr
    assert "docsbot.sync" in imported
    assert "docsbot.sync.outdated" not in imported
    repo.git("checkout", "-q", "main")
    repo.commit(FLIP, "The same edit")
    assert "already has every edit" in run().stdout


def test_a_new_page_follows_its_directory(repo):
    added = copies(OLD, THEN, "# fft\n", "fft.md")
    assert f"{NEW}/pytorch_2-13-0/fft.md" in said(repo, TABLES, added, GONE | copies(NEW, NOW, page()))["moved"]


def test_a_move_that_the_settings_followed(repo):
    target = GONE | copies("site", NOW, page()) | {".docsbot.yml": ASCEND + "versions: {dirs: [site/pytorch_*]}"}
    assert "`site/pytorch_2-13-0/torch.md`" in said(repo, TABLES, FLIP, target)["moved"]


def test_an_entry_that_left_for_another_page(repo):
    split = copies(OLD, THEN, page().replace("|torch.var|否|-|\n", "")) | copies(
        OLD, THEN, sections(var=False), "stats.md"
    )
    assert said(repo, TABLES, FLIP, split)["moved"].startswith(f"`torch.var` moved to `{OLD}/pytorch_2-10-0/stats.md`.")


def test_a_page_rewritten_where_it_stands(repo):
    assert "rewritten in another layout" in said(repo, TABLES, FLIP, copies(OLD, THEN, sections()))["moved"]


def test_a_versioned_page_of_prose_under_a_new_name(repo):
    old, edited = (copies(OLD, THEN, text, "setup.md") for text in (STEPS, STEPS + "Done.\n"))
    target = dict.fromkeys(old) | copies(OLD, THEN, STEPS, "install.md")
    assert f"`{OLD}/pytorch_2-10-0/install.md`" in said(repo, old, edited, target)["moved"]


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("docs/start/setup.md", STEPS, True),
        ("docs/start/install.rst", STEPS.replace("downloads", "gets"), True),
        ("docs/plugins/install.md", "# Plugins\n\nNothing like the other page.\n", False),
    ],
)
def test_a_page_without_versions(repo, path, text, found):
    old = "docs/install.md"
    messages = said(repo, {old: STEPS}, {old: STEPS + "Done.\n"}, {old: None, path: text}, settings=GUIDES)
    assert (f"`{path}`" in messages["moved"]) if found else not messages


def test_a_dropped_version_is_said_once_and_is_no_move(repo):
    one = copies(OLD, ["2-9-0"], page(var="是|-"))
    report = review(repo, TABLES, one, dict.fromkeys(one) | copies(OLD, ["2-13-0"], page()))
    (finding,) = (finding for finding in report.findings if finding.rule == "mirror/moved")
    assert finding.message.startswith("The target branch does not keep `2.9.0` here")
    assert not any("no longer has" in notice for notice in report.notices)


@pytest.mark.parametrize("edited", [THEN, THEN[-1:]])
def test_a_page_deleted_from_one_version_has_not_moved_to_the_others(repo, edited):
    base = TABLES | copies(OLD, THEN, "# Index\n", "index.md")
    assert not said(repo, base, copies(OLD, edited, page(var="是|-")), copies(OLD, THEN[-1:], None))


def test_a_release_branch_with_its_own_copy_has_not_moved(repo):
    assert not said(repo, TABLES, FLIP, {"README.md": "x"}, GONE | copies(NEW, NOW, sections()))


@pytest.mark.parametrize(
    "target",
    [
        FLIP,
        copies(OLD, THEN, page(var="是|-", mean="否|-")),
        copies(OLD, THEN, "\ufeff" + page(var="是|支持fp32").replace("\n", "\r\n")),
        copies(OLD, THEN, sections(abs=True, mean=True, sum=True, var=True)),
        FLIP | copies(OLD, ["2-9-0"], None),
    ],
    ids=[
        "the same",
        "among other edits",
        "with a note, a BOM and CRLF",
        "in another layout",
        "in the versions that remain",
    ],
)
def test_superseded(repo, target):
    assert list(said(repo, TABLES, FLIP, target)) == ["superseded"]


@pytest.mark.parametrize(
    ("head", "target"),
    [
        (FLIP, copies(OLD, THEN[1:], page(var="是|-"))),
        (FLIP, copies(OLD, THEN, page().replace("|torch.var|否|-|\n", ""))),
        (FLIP, GONE),
        (FLIP | {"test/test_var.py": "pass\n"}, FLIP),
        (copies(OLD, THEN, page(var="是|支持fp16")), FLIP),
        (copies(OLD, THEN, page() + "|torch.std|是|-|\n"), copies(OLD, THEN, page() + "|torch.std|否|-|\n")),
        (copies(OLD, THEN, page().replace("\n", "\r\n")), FLIP),
    ],
    ids=["one copy lacks it", "entry deleted", "pages deleted", "test", "note", "other status", "line endings"],
)
def test_an_edit_that_is_missing_or_does_not_apply_is_not_superseded(repo, head, target):
    assert "superseded" not in said(repo, TABLES, head, target)


@pytest.mark.parametrize(
    ("target", "superseded"),
    [
        (STEPS.replace("Step 3", "Stage 3") + "Done.\n", True),
        (STEPS.replace("Step 3 downloads one more part of it.\n\n", ""), False),
        (STEPS.replace("Step 3", "Phase 3"), False),
    ],
)
def test_prose(repo, target, superseded):
    base, head, target = ({"docs/install.md": text} for text in (STEPS, STEPS.replace("Step 3", "Stage 3"), target))
    assert bool(said(repo, base, head, target, settings=GUIDES)) == superseded
