"""Files past the size limit that are no pages."""

from docsbot.git import Commit, Repository, WorkTree
from docsbot.git.repository import MAX_FILE_BYTES

LARGE = bytes(MAX_FILE_BYTES + 1)


def test_they_can_be_compared_between_a_commit_and_the_work_tree(repo):
    repo.write({"a.gif": LARGE, "small.gif": b"GIF"})
    repo.commit()
    repo.write({"same.gif": LARGE, "other.gif": LARGE + b"!"})
    with Repository(repo.path) as repository:
        commit, files = Commit(repository, "HEAD"), WorkTree(repository)
        assert commit.read_binary("a.gif") == files.read_binary("same.gif") != files.read_binary("other.gif")
        assert (commit.read_binary("small.gif"), commit.read_binary("same.gif")) == (b"GIF", None)
