import pytest

from docsbot.sync.merge.words import merge_words
from tests.helpers.sites import carried
from tests.helpers.support import VOCABULARY, changed_by_sync, found, sync

SETTINGS = "versions:\n  dirs: [docs/v*]\n"
OLD, NEW = "docs/v1.4/guide.md", "docs/v2.10/guide.md"


def propose(repo, base, head, target, suffix=".md"):
    old, new = OLD.replace(".md", suffix), NEW.replace(".md", suffix)
    repo.propose({".docsbot.yml": SETTINGS, new: base, old: target}, {new: head})
    return old


MERGES = {
    "neighbouring lines": (
        "- a one\n- b two\n",
        "- a one\n- b three\n",
        "- z nine\n- b two\n",
        "- z nine\n- b three\n",
    ),
    "words of one line": (
        "Set teh timeout, in seconds, before you start.\n",
        "Set the timeout, in seconds, before you start.\n",
        "Set teh timeout, in minutes, before you start.\n",
        "Set the timeout, in minutes, before you start.\n",
    ),
    "version in an address, not in a statement": (
        "Intro.\n",
        "Intro.\n\nAdded in 2.10: see [it](/docs/v2.10/a), /v2.100/ and [notes](/releases/tag/v2.10).\n",
        "Intro.\n",
        "Intro.\n\nAdded in 2.10: see [it](/docs/v1.4/a), /v2.100/ and [notes](/releases/tag/v2.10).\n",
    ),
    "front matter and fences": (
        "---\ntitle: Old\nweight: 3\n---\n\n```sh\n# install\nmake\n```\n",
        "---\ntitle: New\nweight: 3\n---\n\n```sh\n# install\nmake install\n```\n",
        "---\ntitle: Old\nweight: 7\n---\n\n```sh\n# install\nmake\n```",
        "---\ntitle: New\nweight: 7\n---\n\n```sh\n# install\nmake install\n```",
    ),
    "a paragraph after a longer list": (
        "- first item\n\nThe end.\n",
        "- first item\n\nA new remark.\n\nThe end.\n",
        "- first item\n- an old option\n\nThe end.\n",
        "- first item\n- an old option\n\nA new remark.\n\nThe end.\n",
    ),
    "a section that stands elsewhere": (
        "## Alpha\nAbout alpha.\n\n## Beta\nAbout beta.\nMore beta.\n",
        "## Beta\nAbout beta.\nMore beta.\n",
        "## Beta\nAbout beta.\nMore beta.\n\n## Alpha\nAbout alpha.\n",
        "## Beta\nAbout beta.\nMore beta.\n",
    ),
    "an edit to a line that the target lacks": (
        "One here.\n\nOnly new.\n",
        "One here.\n\nOnly newer.\n",
        "One here.\n",
        "One here.\n",
    ),
    "a line that is only wrapped": (
        "Old intro.\n\nPick a queue, then a worker for it.\n",
        "Old intro.\n\nPick a queue,\nthen a worker for it.\n",
        "Own intro.\n\nPick a queue, then a worker for it.\n",
        "Own intro.\n\nPick a queue,\nthen a worker for it.\n",
    ),
    "spacing": ("# Title\nText.  \n", "# Title\n\nText.\n", "# Title\nText.  \n", "# Title\n\nText.\n"),
}


@pytest.mark.parametrize("name", MERGES)
def test_prose_is_merged(repo, name):
    base, head, target, expected = MERGES[name]
    propose(repo, base, head, target)
    lags = expected.split() != target.split()
    assert found(repo.check()) == [("mirror/missing-prose", "warning", None)] * lags
    assert sync(repo).returncode == 0
    assert repo.read(OLD) == expected
    assert found(repo.check()) == []


@pytest.mark.parametrize("suffix", [".rst", ".mdx"])
def test_other_markup_is_merged_too(repo, suffix):
    page = "Usage\n~~~~~\n\n.. note::\n\n   {}\n\nLimits\n~~~~~~\n\n{}\n"
    old = propose(
        repo, page.format("Slow.", "Ten."), page.format("Slow at first.", "Ten."), page.format("Slow.", "Five."), suffix
    )
    sync(repo)
    assert repo.read(old) == page.format("Slow at first.", "Five.")


UNCLEAR = {
    "the same words changed": ("Wait 10 seconds now.\n", "Wait 20 seconds now.\n", "Wait 5 seconds now.\n"),
    "its own reading of opening words that are removed": (
        "For 10 nodes, start the server on teh spare machine.\n",
        "start the server on the spare machine.\n",
        "For 5 nodes, start the server on teh spare machine.\n",
    ),
    "several places": (
        "Start here.\n\nThe end.\n",
        "Start here.\n\nBrand new.\n\nThe end.\n",
        "Start here.\n\nOld talk.\n\nThe end.\n",
    ),
    "under a heading that it lacks": (
        "# Top\n\n## Proxy\n\n## Last\n",
        "# Top\n\n## Proxy\n\nSet a port.\n\n## Last\n",
        "# Top\n\n## Last\n",
    ),
    "under an underlined heading": (
        "Top\n\nProxy\n-----\n\nLast\n",
        "Top\n\nProxy\n-----\n\nSet a port.\n\nLast\n",
        "Top\n\nLast\n",
    ),
    "a patch release": ("Intro.\n", "Intro.\n\nGet tool-2.10.3.zip first.\n", "Intro.\n"),
    "its own sentence with the replaced value": (
        "# A\n\nIt needs k8s v1.25\n",
        "# A\n\nIt needs k8s v1.34\n",
        "# A\n\nThe server should report at least v1.25\n",
    ),
    "a removed passage with its own line inside": (
        "Top.\n\nStep one.\nStep two.\n",
        "Top.\n",
        "Top.\n\nStep one.\nA warning.\nStep two.\n",
    ),
}


@pytest.mark.parametrize("name", UNCLEAR)
def test_an_unclear_edit_is_reported_and_declined(repo, name):
    propose(repo, *UNCLEAR[name])
    assert found(repo.check()) == [("mirror/missing-prose", "warning", None)]
    assert (sync(repo).returncode, changed_by_sync(repo)) == (1, [])


def test_a_section_added_after_a_fence_does_not_land_inside_it(repo):
    first, second = "# A\n\n```js\nrun(a)\n```\n", "\n# Newer\n\n```js\nrun(b)\n```\n"
    added = "\n# Added\n\n```js\nrun(c)\n```\n"
    propose(repo, "New intro.\n" + first + second, "New intro.\n" + first + added + second, first)
    sync(repo)
    assert repo.read(OLD) == first + added


@pytest.mark.parametrize(
    ("theirs", "rules"),
    [
        ("Intro.\n\nRestart the\nserver after v2.10.1 starts.\n", []),
        ("Intro.\n\nRestart the server after v1.4.2 starts.\n", []),
        ("Intro.\n\nRestart the sever after v2.10.1 starts.\n", ["mirror/differs"]),
    ],
    ids=["wrapped", "its own version", "typo"],
)
def test_copies_made_by_hand_are_compared_by_their_words(repo, theirs, rules):
    repo.propose(
        {".docsbot.yml": SETTINGS, NEW: "Intro.\n", OLD: "Intro.\n"},
        {NEW: "Intro.\n\nRestart the server after v2.10.1 starts.\n", OLD: theirs},
    )
    assert [rule for rule, _, _ in found(repo.check())] == rules
    sync(repo)
    assert changed_by_sync(repo) == []


def test_a_copied_statement_about_the_version_is_pointed_out(repo):
    propose(repo, "Intro.\n", "Intro.\nNew in 2.10.\n", "Intro.\n")
    assert "names `2.10`" in sync(repo).stdout


TEXT = "# Guide\n\nFirst line.\n\nSecond line.\n\nThird line.\n"
INDEXES = {".docsbot.yml": SETTINGS, "docs/v1.4/index.md": "x\n", "docs/v2.10/index.md": "x\n"}


def test_a_renamed_page_keeps_its_own_text_and_gets_the_edit(repo):
    repo.propose(
        INDEXES | {NEW: TEXT, OLD: TEXT + "Old only.\n"},
        {NEW: None, "docs/v2.10/how/to.md": TEXT.replace("First", "1st")},
    )
    assert ("mirror/page", "warning", None) in found(repo.check())
    assert sync(repo).returncode == 0
    assert not (repo.path / OLD).exists()
    assert repo.read("docs/v1.4/how/to.md") == TEXT.replace("First", "1st") + "Old only.\n"
    assert found(repo.check()) == []


def test_a_deleted_page_is_deleted(repo):
    repo.propose(INDEXES | {NEW: TEXT, OLD: TEXT}, {NEW: None})
    assert found(repo.check()) == [("mirror/page", "warning", None)]
    sync(repo)
    assert not (repo.path / OLD).exists()


def test_images_are_copied_unless_the_version_has_its_own(repo):
    base = {f"docs/{version}/{name}.png": b"\x89old" for version in ("v1.4", "v2.10") for name in ("same", "own")}
    head = {f"docs/v2.10/{name}.png": b"\x89\r\nnew" for name in ("same", "own", "added")}
    repo.propose(INDEXES | base | {"docs/v1.4/own.png": b"\x89own"}, head)
    assert {finding["target"] for finding in repo.check()["findings"]} == {"docs/v1.4/same.png", "docs/v1.4/added.png"}
    sync(repo)
    images = {file.stem: file.read_bytes() for file in (repo.path / "docs/v1.4").glob("*.png")}
    assert images == {"same": b"\x89\r\nnew", "added": b"\x89\r\nnew", "own": b"\x89own"}


def test_an_insertion_that_the_target_has_is_not_made_twice():
    assert merge_words("a x-y z", "a x-n-y z w", "b x-n-y z w", VOCABULARY).state == "present"


def test_a_line_is_found_under_a_heading_that_moved_and_changed_its_level():
    goats, sheep = "Goats\n\nFeed teh goats.\n\n", "Sheep\n\nShear them.\n\nCount them.\n\nWash the wool.\n\n"
    source, target = f"## {goats}## {sheep}", f"## Animals\n\n### {sheep}### {goats}"
    assert carried(source, source.replace("teh", "the"), target) == target.replace("teh", "the")
