"""A clone that downloads files only as they are read."""

import random
from contextlib import contextmanager

import pytest

from docsbot.git import Change, Commit
from docsbot.git.clones import open_clone
from docsbot.git.downloads import MAX_SINGLE_DOWNLOADS, DownloadError
from docsbot.git.remote import Remote

IMAGE = random.Random(1).randbytes(300_000)
PAGES = {f"docs/页 {number}.md": f"Page {number}.\n" * 5 for number in range(20)}
CODE = {f"src/module{number}.py": f"value = {number}\n" for number in range(20)}


def remote_of(forge, repository=None):
    return Remote(f"{forge.url}/{repository or forge.repository}.git", "user", forge.token)


@contextmanager
def fetched(forge):
    """The tip of a site with an image, with the stand-in's counts starting after its first fetch."""
    forge.commit({**PAGES, **CODE, "docs/figure.png": IMAGE})
    with open_clone(remote_of(forge), None) as clone:
        clone.fetch(remote_of(forge), {"refs/tip": "HEAD"})
        assert forge.downloaded < len(IMAGE) / 10
        forge.traffic.clear()
        yield Commit(clone, "refs/tip")


def test_announced_files_come_in_one_download_and_only_once_one_is_read(github):
    with fetched(github) as tip:
        tip.prefetch([*CODE, "docs/figure.png", "no/such/file", "docs"])
        assert github.fetches == 0
        assert {path: tip.text(path) for path in CODE} == CODE
        assert github.fetches == 1
        assert github.downloaded < len(IMAGE) / 10
        assert tip.read("docs/figure.png") == IMAGE


@pytest.mark.parametrize(("files", "fetches"), [(PAGES, 1), (CODE, MAX_SINGLE_DOWNLOADS + 1)], ids=["pages", "code"])
def test_reads_that_nobody_announced_take_a_bounded_number_of_downloads(github, files, fetches):
    with fetched(github) as tip:
        assert {path: tip.text(path) for path in files} == files
        assert github.fetches == fetches
        assert github.downloaded < len(IMAGE) / 10


def test_grep_downloads_what_it_searches_at_once(github):
    with fetched(github) as tip:
        assert [len(tip.grep("Page 1[0-9]", "./docs/*.md")) for _ in range(2)] == [50, 50]
        assert github.fetches == 1
        assert github.downloaded < len(IMAGE) / 10


def test_a_diff_gets_its_files_with_a_token_that_is_stored_nowhere(github):
    with fetched(github) as tip:
        clone, old = tip.repository, next(iter(PAGES))
        github.commit({old: None, "docs/new.md": PAGES[old] + "More.\n"}, "topic", onto=tip.id)
        clone.fetch(remote_of(github), {"refs/topic": "refs/heads/topic"}, meeting=("refs/tip", "refs/topic"))
        (file,) = Change(clone, "refs/tip", "refs/topic").files_with_renames
        assert (file.status, file.old_path) == ("renamed", old)
        credentials = github.traffic[-1].headers["Authorization"].split()[1]
        stored = b"".join(path.read_bytes() for path in clone.path.rglob("*") if path.is_file())
        assert not any(secret.encode() in stored for secret in (github.token, credentials))


def test_a_commit_is_built_and_pushed_without_the_other_files(github):
    with fetched(github) as tip:
        commit = tip.repository.commit(tip.id, {"docs/new.md": b"New.\n"}, "Add a page\n")
        tip.repository.push(remote_of(github), commit, "main", expected=tip.id)
        assert github.fetches == 0
    assert github.store.git(github.repository, "show", "main:docs/figure.png", "main:docs/new.md") == IMAGE + b"New.\n"


def test_a_forks_files_come_from_the_fork(github):
    with fetched(github) as tip:
        head = github.commit({"docs/new.md": "New.\n"}, "topic", "author/docs", onto=tip.id)
        refs = {"refs/topic": "refs/heads/topic"}
        tip.repository.fetch(remote_of(github, "author/docs"), refs, meeting=("refs/tip", "refs/topic"))
        github.traffic.clear()
        assert (Commit(tip.repository, head).text("docs/new.md"), github.traffic) == ("New.\n", [])


@pytest.mark.parametrize(
    "read", [lambda tip: tip.text("src/module1.py"), lambda tip: tip.repository.run("show", tip.id)]
)
def test_a_failed_download_is_never_taken_for_a_fault_of_the_file(github, read):
    with fetched(github) as tip:
        github.fail("POST", "git-upload-pack", 502)
        with pytest.raises(DownloadError, match="502"):
            read(tip)
        assert read(tip)


@pytest.mark.parametrize(
    ("config", "protocol"),
    [
        ({}, 2),
        ({"uploadpack.allowFilter": "true", "uploadpackfilter.allow": "false"}, 2),
        ({"uploadpack.allowFilter": "true"}, 0),
    ],
    ids=["knows no filters", "bans the filter", "sends no file by its id"],
)
@pytest.mark.parametrize(
    "read",
    [lambda tip: tip.read("a.md"), lambda tip: tip.repository.run("show", f"{tip.id}:a.md")],
    ids=["read", "git"],
)
def test_a_remote_that_offers_no_partial_fetch_sends_everything(repo, monkeypatch, config, protocol, read):
    repo.write({"a.md": "Text.\n"})
    repo.commit()
    for key, value in config.items():
        repo.git("config", key, value)
    for name, value in {"COUNT": 1, "KEY_0": "protocol.version", "VALUE_0": protocol}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", str(value))
    remote = Remote(repo.path.as_uri(), "user", "unused-token")
    with open_clone(remote, None) as clone:
        clone.fetch(remote, {"refs/tip": "HEAD"})
        assert read(Commit(clone, "refs/tip")) == b"Text.\n"
