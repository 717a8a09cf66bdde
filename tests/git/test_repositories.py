"""Repositories, file names and git settings as people really have them."""

import subprocess

import pytest

from docsbot.git import Change, Repository, WorkTree
from docsbot.git.repository import MAX_FILE_BYTES
from docsbot.model.errors import DocsbotError
from tests.helpers.repos import DOCSBOT, Repo
from tests.helpers.support import MIDDLE, NEWEST, OLDEST, SETTINGS, at, copies, found, path, propose, row, sync, table

PAGE, FLIPPED = table(row("torch.abs", "否")), table(row("torch.abs"))
LAGGING = [("mirror/missing", "error", "torch.abs")]


def refusal(repo, *arguments):
    done = repo.docsbot("check", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    return done.stderr


@pytest.mark.parametrize(
    "name", ["a b/c.md", "-rf.md", "中\"文'.md", "*.md", ":(top)x.md", "tab\tand\nbreak.md", "é.MD"]
)
@pytest.mark.parametrize("head", [(), ("--head", "change")])
def test_odd_file_names(repo, name, head):
    propose(repo, copies(PAGE, page=name), copies(FLIPPED, NEWEST, name))
    assert [f["target"] for f in repo.check(*head)["findings"] if f["target"]] == [
        path(OLDEST, name),
        path(MIDDLE, name),
    ]
    with Repository(repo.path) as repository:
        change = Change(repository, "main", "change")
        assert [hunk.added for hunk in change.hunks(change.files[0])] == [{7}]
    sync(repo)
    assert repo.read(path(OLDEST, name)) == at(OLDEST, FLIPPED)


@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "github"])
def test_a_file_name_that_is_not_utf8(repo, output_format):
    propose(repo, copies(PAGE, page="\udcff.md"), copies(FLIPPED, NEWEST, "\udcff.md"))
    done = repo.docsbot("check", "--base", "main", "--format", output_format)
    assert (done.returncode, done.stderr) == (1, "")


def test_a_users_git_settings_change_nothing(repo):
    propose(repo, PAGE, copies(FLIPPED, NEWEST) | {".gitattributes": "*.md -diff diff=broken\n"})
    settings = {"diff.noprefix": "true", "diff.external": "false", "diff.context": "0", "diff.relative": "true"}
    for key, value in (
        settings | {"color.ui": "always", "core.autocrlf": "true", "diff.broken.textconv": "false"}
    ).items():
        repo.git("config", key, value)
    repo.write(copies(None))
    repo.git("checkout", "--", ".")
    assert "\r\n" in repo.read(path(OLDEST))
    assert found(repo.check()) == LAGGING
    with Repository(repo.path) as repository:
        change = Change(repository, "main")
        assert [hunk.shown for hunk in change.hunks(change.files[-1])] == [range(4, 8)]
    sync(repo)
    assert repo.read(path(OLDEST)) == at(OLDEST, FLIPPED).replace("\n", "\r\n")


def test_it_runs_from_a_subdirectory_against_the_remotes_default_branch(repo, tmp_path):
    propose(repo, PAGE, FLIPPED)
    repo.git("branch", "-m", "main", "trunk")
    repo.git("checkout", "-q", "trunk")
    repo.git("clone", "-q", ".", tmp_path / "clone")
    subprocess.run(["git", "checkout", "-q", "change"], cwd=tmp_path / "clone", check=True)
    done = subprocess.run([*DOCSBOT, "check"], cwd=tmp_path / "clone/docs", capture_output=True, text=True)
    assert f"{path(NEWEST)}:7: error" in done.stdout


def test_a_branch_older_than_the_settings_uses_the_targets(repo):
    repo.propose(copies(PAGE), copies(FLIPPED, NEWEST))
    repo.git("checkout", "-q", "main")
    repo.commit({".docsbot.yml": SETTINGS})
    repo.git("checkout", "-q", "change")
    assert found(repo.check()) == LAGGING


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (at(NEWEST, FLIPPED).encode("gbk"), "line 3 is not UTF-8"),
        (b"a" * (MAX_FILE_BYTES + 1), "larger than the limit"),
    ],
    ids=["gbk", "huge"],
)
@pytest.mark.parametrize("head", [(), ("--head", "change")])
def test_a_page_that_cannot_be_read_is_a_finding_and_the_rest_is_checked(repo, content, reason, head):
    propose(repo, copies(PAGE) | copies(PAGE, page="a.md"), copies(FLIPPED, NEWEST) | {path(NEWEST, "a.md"): content})
    report = repo.check(*head)
    assert found(report) == [*LAGGING, ("text/unreadable", "error", None)]
    assert any(reason in finding["message"] for finding in report["findings"])


def test_links_and_submodules_are_neither_followed_nor_written(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "torch.md").write_text(at(OLDEST, PAGE))
    repo.write(copies(PAGE, (OLDEST, MIDDLE), "index.md"))
    (repo.path / path(OLDEST)).symlink_to(outside / "torch.md")
    (repo.path / path(OLDEST, "sub")).symlink_to(outside)
    Repo(repo.path / path(MIDDLE, "sub")).commit({"readme": "x"})
    propose(repo, copies(PAGE, (MIDDLE, NEWEST)), copies(FLIPPED, NEWEST) | copies(PAGE, NEWEST, "sub/new.md"))
    unreadable = [f["message"] for f in repo.check("--head", "change")["findings"] if f["rule"] == "text/unreadable"]
    assert any("symbolic link" in message for message in unreadable)
    assert sync(repo).returncode == 1
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"torch.md": at(OLDEST, PAGE)}
    assert not (repo.path / path(MIDDLE, "sub/new.md")).exists()
    assert repo.read(path(MIDDLE)) == at(MIDDLE, FLIPPED)


@pytest.mark.parametrize("name", ["../escaped.md", ".git/config", "link/page.md"])
def test_nothing_is_written_if_one_path_leaves_the_work_tree(repo, tmp_path, name):
    (repo.path / "link").symlink_to(tmp_path)
    with pytest.raises(DocsbotError, match="refusing to write"):
        WorkTree(Repository(repo.path)).write({"fine.md": b"x", name: b"x"})
    assert not (repo.path / "fine.md").exists()


def test_a_glob_that_matches_nothing_is_no_silent_pass(repo):
    propose(repo, PAGE, FLIPPED, SETTINGS.replace("docs/", "doc/"))
    assert repo.check()["remarks"] == ["No version directory matches `doc/pytorch_*`, so nothing there was compared."]


def test_an_empty_repository(repo):
    assert "has no commits yet" in refusal(repo)


def test_not_a_repository(tmp_path):
    done = subprocess.run([*DOCSBOT, "check", "--repo", tmp_path], capture_output=True, text=True)
    assert (done.returncode, "as a git repository" in done.stderr) == (2, True)


@pytest.mark.parametrize("revision", ["nowhere", "--output=x", "main@{9}", "@{u}", "main:docs"])
def test_an_unknown_revision(repo, revision):
    propose(repo, PAGE, FLIPPED)
    assert f"there is no commit {revision!r}" in refusal(repo, f"--base={revision}")


def test_no_merge_base(repo):
    repo.commit({"a": "a"})
    repo.git("checkout", "-q", "--orphan", "other")
    repo.commit({"b": "b"})
    assert "share no history" in refusal(repo, "--base", "main")


def test_a_shallow_clone(repo, tmp_path):
    propose(repo, PAGE, FLIPPED)
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.path.as_uri(), tmp_path / "clone")
    assert "git fetch --unshallow" in refusal(repo, "--repo", tmp_path / "clone", "--base", "origin/main")


def test_a_missing_description_file(repo):
    propose(repo, PAGE, FLIPPED)
    assert "absent.md" in refusal(repo, "--base", "main", "--description", "absent.md")
