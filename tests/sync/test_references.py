"""Sync keeps links, images and imports whole."""

import pytest

from tests.helpers.branches import INSTALL, PAGES, backport
from tests.helpers.sample_sites import in_each

NEXT, OLD = "docs", "versioned_docs/version-1.0"
GUIDE = "# Guide\n\nFirst paragraph.\n\nLast paragraph.\n"
SITE = {
    ".docsbot.yml": "extends: docusaurus\n",
    "versions.json": '["1.0"]\n',
    "static/a.png": "image",
    "src/Box.js": "export default 1;\n",
    **in_each((NEXT, OLD), {"guide.md": GUIDE, "other.md": "# Other\n\nSome text.\n\n## Part\n"}),
}


def guide(line):
    return GUIDE.replace("Last", f"{line}\n\nLast")


def sync(repo, base, change):
    repo.propose(SITE | base, change)
    return repo.docsbot("sync", "--base", "main", "--to", "1.0")


@pytest.mark.parametrize(
    ("base", "written", "expected"),
    [
        ({}, "![a](../static/a.png)", "![a](../../static/a.png)"),
        ({}, "import Box from '../src/Box';", "import Box from '../../src/Box';"),
        ({}, "<img src={require('../static/a.png').default} />", "<img src={require('../../static/a.png').default} />"),
        ({}, "```js\nimport Box from '../src/Box';\n```", None),
        ({}, "[a](./other.md#part) ![a](/a.png) [b](other)", None),
        ({f"{NEXT}/02-a.md": "## B\n", f"{OLD}/03-a.mdx": "## B\n"}, "[a](./02-a.md#b)", "[a](./03-a.mdx#b)"),
        ({}, "[a](./dead-in-the-source.md)", None),
    ],
)
def test_an_address_is_written_for_the_target_and_is_then_in_step(repo, base, written, expected):
    assert sync(repo, base, {f"{NEXT}/guide.md": guide(written)}).returncode == 0
    assert repo.read(f"{OLD}/guide.md") == guide(expected or written)
    assert [finding for finding in repo.check()["findings"] if finding["rule"].startswith("mirror/")] == []


def test_an_edit_reaches_a_page_that_has_another_name_there(repo):
    base = {f"{NEXT}/02-a.md": GUIDE, f"{OLD}/03-a.mdx": GUIDE}
    assert sync(repo, base, {f"{NEXT}/02-a.md": guide("More.")}).returncode == 0
    assert repo.read(f"{OLD}/03-a.mdx") == guide("More.")


def test_a_link_follows_a_page_that_the_same_change_renames(repo):
    base = in_each((NEXT, OLD), {"guide.md": guide("[a](./other.md)")})
    renamed = {f"{NEXT}/other.md": None, f"{NEXT}/other.mdx": SITE[f"{NEXT}/other.md"]}
    assert sync(repo, base, renamed | {f"{NEXT}/guide.md": guide("[a](./other.mdx)")}).returncode == 0
    assert repo.read(f"{OLD}/guide.md") == guide("[a](./other.mdx)")


@pytest.mark.parametrize(
    ("base", "change", "named"),
    [
        ({f"{NEXT}/only.md": ""}, {"guide.md": guide("[a](only)")}, "`only`"),
        ({f"{NEXT}/only.png": ""}, {"guide.md": guide("![a](only.png)")}, "only.png"),
        ({f"{NEXT}/_only.md": ""}, {"guide.md": guide("import A from './_only.md';")}, "_only.md"),
        ({f"{OLD}/other.md": "# Other\n"}, {"guide.md": guide("[a](other#part)")}, "other#part"),
        ({f"{OLD}/user.md": "[a](other)\n"}, {"other.md": None}, "user.md"),
        ({f"{OLD}/user.md": "[a](other#part)\n"}, {"other.md": "# Other\n\nSome text.\n\n## Piece\n"}, "user.md"),
        ({f"{NEXT}/only.md": ""}, {"new.md": "[a](only)\n", "guide.md": guide("[a](new)")}, "`new`"),
    ],
)
def test_a_page_that_would_leave_a_reference_dead_is_declined(repo, base, change, named):
    done = sync(repo, base, in_each([NEXT], change))
    assert (done.returncode, repo.git("status", "--porcelain")) == (1, "")
    assert named in done.stdout + done.stderr


@pytest.mark.parametrize("is_new_there", [False, True])
def test_a_page_does_not_show_an_older_picture_of_the_same_name(repo, is_new_there):
    own, change = (
        {f"{OLD}/chart.png": "theirs"},
        {f"{NEXT}/chart.png": "ours", f"{NEXT}/guide.md": guide("![a](chart.png)")},
    )
    done = sync(repo, {}, change | own) if is_new_there else sync(repo, own, change)
    assert ("is another picture there" in done.stdout) != is_new_there
    assert repo.read(f"{OLD}/guide.md") == (guide("![a](chart.png)") if is_new_there else GUIDE)


def test_a_backported_image_is_linked_from_where_the_target_keeps_the_page(repo):
    moved, page = "docs/guide/start/install.md", PAGES[INSTALL]
    change = {INSTALL: page + "\n![b](img/b.png)\n", "docs/img/b.png": b"\0b"}
    assert backport(repo, PAGES, change, {INSTALL: None, moved: page}).returncode == 0
    assert repo.read(moved) == page + "\n![b](../../img/b.png)\n"
