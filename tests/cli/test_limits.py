"""Input that is large: what is refused by its size, and what is no error."""

import pytest

from docsbot.git.repository import MAX_FILE_BYTES
from tests.helpers.sites import propose_site

LARGE = bytes(MAX_FILE_BYTES + 1)
PAGES = {"docs/2.9/a.md": "# A\n", "docs/2.10/a.md": "# A\n"}
OLDER, NEWER = "docs/2.9/demo.gif", "docs/2.10/demo.gif"


@pytest.mark.parametrize("option", ["--config", "--description"])
@pytest.mark.parametrize("command", ["check", "sync"])
def test_an_oversized_file_is_refused_by_its_size(repo, tmp_path_factory, command, option):
    propose_site(repo, PAGES, {})
    with (file := tmp_path_factory.mktemp("input") / "huge").open("wb") as stream:
        stream.write(b"\xff")  # Whoever reads before measuring complains of this instead.
        stream.truncate(2**28)
    done = repo.docsbot(command, "--base", "main", option, file)
    assert (done.returncode, f"{file} is larger than the limit" in done.stderr) == (2, True)


@pytest.mark.parametrize("head", [(), ("--head", "change")])
@pytest.mark.parametrize(
    ("before", "after"), [(None, LARGE), (LARGE, LARGE + b"!"), (LARGE, None)], ids=["added", "replaced", "deleted"]
)
def test_a_large_image_in_every_version_is_no_error(repo, before, after, head):
    propose_site(repo, PAGES | dict.fromkeys([OLDER, NEWER] if before else [], before), {OLDER: after, NEWER: after})
    assert repo.check(*head)["findings"] == []


def test_one_that_a_version_lacks_is_missing_there_and_is_left_to_a_person(repo):
    propose_site(repo, PAGES, {NEWER: LARGE})
    assert [(found["rule"], found["target"]) for found in repo.check()["findings"]] == [("mirror/page", OLDER)]
    done = repo.docsbot("sync", "--base", "main")
    assert (done.returncode, "too large" in done.stdout, (repo.path / OLDER).exists()) == (1, True, False)
