"""Writing to the work tree is all or nothing, and reading it respects what git was told."""

import os
import signal
from itertools import count
from pathlib import Path

import pytest

from docsbot.git import Change, Repository, WorkTree
from docsbot.git.change import default_base
from docsbot.model.errors import DocsbotError

BEFORE = {"a.md": b"old", "gone.md": b"gone", "docs/b.md": b"b"}
PATCH = {"a.md": b"new", "gone.md": None, "docs/b.md": b"bb", "fresh/deep/c.md": b"c"}


def on_disk(repo):
    found = (path for path in repo.path.rglob("*") if ".git" not in path.relative_to(repo.path).parts)
    return {str(path.relative_to(repo.path)): path.is_file() and path.read_bytes() for path in found}


def fail():
    raise OSError(28, "No space left on device")


@pytest.mark.parametrize("mishap", [fail, lambda: os.kill(os.getpid(), signal.SIGTERM)], ids=["error", "signal"])
def test_a_mishap_at_each_step_in_turn_leaves_the_tree_as_it_was(repo, monkeypatch, mishap):
    repo.commit(BEFORE)
    (repo.path / "a.md").chmod(0o755)
    before, real = on_disk(repo), {name: getattr(Path, name) for name in ("open", "mkdir", "rename", "chmod")}
    for failing in count():
        calls = count()

        def step(name, failing=failing, calls=calls):
            return lambda *args, **options: (next(calls) == failing and mishap()) or real[name](*args, **options)

        with monkeypatch.context() as patched:
            for name in real:
                patched.setattr(Path, name, step(name))
            try:
                WorkTree(Repository(repo.path)).write(PATCH)
                break
            except (DocsbotError, KeyboardInterrupt):
                pass
        assert on_disk(repo) == before
    assert failing > 10
    assert {path: content for path, content in on_disk(repo).items() if content} == {
        path: content for path, content in PATCH.items() if content
    }
    assert (repo.path / "a.md").stat().st_mode & 0o100


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_what_git_overlooks_is_no_part_of_the_change_and_is_not_written(repo, flag):
    repo.propose({"a.md": "one", ".gitignore": "local*\n"}, {"a.md": "two"})
    repo.git("update-index", flag, "a.md")
    repo.write({"a.md": "private"})
    with Repository(repo.path) as repository:
        head = Change(repository, "main").head
        assert head.read("a.md") == b"two"
        assert head.unwatched(["a.md", "b.md", "local [1].md", ":odd.md"]) == {"a.md", "local [1].md"}


def test_the_base_is_read_through_the_same_filter_as_the_work_tree(repo):
    repo.git("config", "filter.store.clean", "base64")
    repo.git("config", "filter.store.smudge", "base64 -d")
    repo.propose({"docs/.gitattributes": "*.png filter=store\n", "docs/a.png": b"\0old", "docs/a.md": "a"}, {})
    with Repository(repo.path) as repository:
        base = Change(repository, "main").base
        assert (base.read("docs/a.png"), base.read("docs/a.md")) == (b"\0old", b"a")


def test_a_changed_data_file_is_compared_with_the_line_endings_of_the_checkout(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.propose({"a.json": "[1]\r\n"}, {"a.json": "[2]\r\n"})
    with Repository(repo.path) as repository:
        assert Change(repository, "main").base.read("a.json") == b"[1]\r\n"


@pytest.mark.parametrize(
    ("behind", "branch", "expected"),
    [
        ({"origin/main": 2, "upstream/main": 1}, "change", "upstream/main"),
        ({"origin/main": 1, "upstream/main": 1}, "change", "upstream/main"),
        ({"origin/main": 1, "upstream/main": 2}, "change", "origin/main"),
        ({"origin/main": 0, "upstream/main": 1}, "main", "upstream/main"),
        ({"origin/master": 2, "ascend/master": 1}, "change", "ascend/master"),
        ({"origin/main": 0}, "main", "origin/main"),
    ],
    ids=["stale fork", "equal", "stale upstream", "work on the fork's main", "another name", "one remote"],
)
def test_the_default_base_leaves_only_the_authors_commits(repo, behind, branch, expected):
    for _ in range(3):
        repo.commit()
    repo.git("checkout", "-q", "-B", branch)
    for name, commits in behind.items():
        repo.git("update-ref", f"refs/remotes/{name}", f"HEAD~{commits}")
    with Repository(repo.path) as repository:
        assert default_base(repository) == expected


def test_a_base_that_was_not_given_is_named(repo):
    repo.propose({"a.md": "one"}, {"a.md": "two"})
    assert "Comparing with `main`" in repo.docsbot("check").stderr
