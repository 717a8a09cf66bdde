"""A clone that is kept between runs."""

import shutil

import pytest

from docsbot.git import Change, Commit
from docsbot.git.clones import open_clone
from docsbot.git.remote import Remote, TransferError

REFS = {"refs/pulls/1/target": "refs/heads/main", "refs/pulls/1/head": "refs/heads/change"}


@pytest.fixture
def remote(repo):
    repo.propose({"docs/a.md": "Old.\n", "docs/b.md": "A label.\n" * 9}, {"docs/a.md": "New.\n"})
    return Remote(repo.path.as_uri(), "user", "unused-token")


@pytest.fixture
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def review(remote, cache):
    with open_clone(remote, cache) as clone:
        clone.fetch(remote, REFS)
        change = Change(clone, *REFS)
        assert len(change.head.grep("label", "*.md")) == 9
        assert [file.path for file in change.files] == ["docs/a.md"]
        assert [side.text("docs/a.md") for side in (change.base, change.head)] == ["Old.\n", "New.\n"]
        return clone


def cut(file, share):
    content = file.read_bytes()
    file.unlink()
    file.write_bytes(content[: int(len(content) * share)])


@pytest.mark.parametrize("share", [0, 0.6], ids=["empty", "cut short"])
@pytest.mark.parametrize("packed", [False, True])
def test_whichever_file_is_damaged_the_same_run_gets_its_answers(remote, cache, tmp_path_factory, packed, share):
    clone = review(remote, cache)
    if packed:
        clone.run("gc", "--quiet")
    sound = shutil.copytree(clone.path, tmp_path_factory.mktemp("sound") / "clone")
    files = [file.relative_to(sound) for file in sound.rglob("*") if file.is_file()]
    assert len(files) >= 5
    for file in files:
        cut(clone.path / file, share)
        review(remote, cache)
        shutil.rmtree(clone.path)
        shutil.copytree(sound, clone.path)
    assert [path.name for path in clone.path.parent.iterdir()] == [clone.path.name]


def test_a_job_carries_on_when_another_has_replaced_the_clone_under_it(remote, cache):
    with open_clone(remote, cache) as clone:
        clone.fetch(remote, {"refs/pulls/2/head": "refs/heads/change"})
        cut(clone.path / "HEAD", 0)
        review(remote, cache)
        assert Commit(clone, "refs/pulls/2/head").text("docs/a.md") == "New.\n"


def test_an_outage_or_a_missing_branch_costs_no_sound_clone(github, cache):
    github.commit({"a.md": "Text.\n"})
    remote = Remote(f"{github.repository_url}.git", "user", github.token)
    with open_clone(remote, cache) as clone:
        clone.fetch(remote, {"refs/tip": "HEAD"})
        (clone.path / "witness").touch()
        github.fail("GET", "info/refs", 502)
        for ref in ("HEAD", "refs/heads/gone"):
            with pytest.raises(TransferError):
                clone.fetch(remote, {"refs/other": ref})
        assert clone.find_commit("refs/other") is None
        assert (clone.path / "witness").exists()
