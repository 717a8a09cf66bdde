"""Building commits and reaching remotes with no work tree."""

import pytest

from docsbot.git import Commit
from docsbot.git.clones import open_clone
from docsbot.git.remote import Remote, TransferError
from docsbot.git.repository import GitError


def test_a_commit_changes_only_what_it_is_given(repo):
    repo.write({"run.md": "a\n", "gone.md": "b\n", "kept.md": "c\n", ".gitattributes": "* text eol=lf\n"})
    (repo.path / "run.md").chmod(0o755)
    parent = repo.commit()
    writes = {"run.md": b"\xef\xbb\xbfa\r\n", "gone.md": None, '新 "版"/*.md': b""}
    remote = Remote(repo.path.as_uri(), "user", "unused-token")
    with open_clone(remote, None) as clone:
        clone.fetch(remote, {"refs/tip": "HEAD"})
        commit = clone.commit(parent, writes, "Edit\n")
        assert {path: Commit(clone, commit).read(path) for path in writes} == writes
        assert clone.run("diff", "--name-only", "-z", parent, commit).count(b"\0") == 3
        assert clone.run("ls-tree", commit, "run.md").startswith(b"100755")
    assert not clone.path.exists()


def test_a_token_that_git_refuses_is_named_as_the_cause(github):
    remote = Remote(f"{github.repository_url}.git", "user", "another-token")
    with open_clone(remote, None) as clone, pytest.raises(TransferError, match="token must be allowed") as raised:
        clone.fetch(remote, {"refs/tip": "HEAD"})
    assert raised.value.is_refusal


def test_a_redirect_is_not_followed_with_the_token(github, gitcode):
    github.commit({"page.md": ""})
    elsewhere = f"{gitcode.repository_url}.git/info/refs?service=git-upload-pack"
    github.fail("GET", "info/refs", 302, headers={"Location": elsewhere})
    remote = Remote(f"{github.repository_url}.git", "user", github.token)
    with open_clone(remote, None) as clone, pytest.raises(GitError, match="302"):
        clone.fetch(remote, {"refs/tip": "HEAD"})
    assert gitcode.traffic == []
    assert github.token not in repr(remote)
