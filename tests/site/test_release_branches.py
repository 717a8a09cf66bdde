"""Sites with a branch for each version."""

import pytest

from docsbot.git import Commit, Repository
from docsbot.site.release_branches import ReleaseBranches, find_release_branches

IN_A_DIRECTORY = {"README.md": "", "docs/a.md": "", "docs/b/c.rst": "", "src/main.py": ""}
AT_THE_TOP = {"README.md": "", "a.md": "", "sql/b.md": "", "tools/c.md": "", "media/a.png": "", ".github/x.md": ""}


def find(repo, files, *refs):
    commit = repo.commit(files)
    for ref in refs:
        repo.git("update-ref", f"refs/{ref}", commit)
    with Repository(repo.path) as repository:
        return find_release_branches(Commit(repository, "HEAD"))


@pytest.mark.parametrize(("files", "docs"), [(IN_A_DIRECTORY, ["docs/*"]), (AT_THE_TOP, ["*.md", "media/*"])])
def test_release_branches_here_or_on_a_remote(repo, files, docs):
    refs = ("remotes/origin/release-7.10", "remotes/origin/release/7.5", "heads/release-7.10", "heads/v8", "heads/6.x")
    assert find(repo, files, *refs) == ReleaseBranches(["6.x", "release/7.5", "release-7.10", "v8"], docs)


def test_other_numbered_branches_and_tags_are_no_releases(repo):
    refs = ("heads/dependabot/pip/sphinx-7.2", "heads/upgrade-to-2.1", "heads/1234-fix-typo", "tags/v1.0")
    assert find(repo, IN_A_DIRECTORY, *refs) is None


def test_a_release_branch_without_the_pages_holds_no_version_of_them(repo):
    repo.git("update-ref", "refs/heads/release-1.0", repo.commit({"README.md": ""}))
    assert find(repo, IN_A_DIRECTORY) is None
