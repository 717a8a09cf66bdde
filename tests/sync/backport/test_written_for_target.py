"""Links, menus and release numbers in what is carried are the target branch's."""

import json

import pytest

from tests.helpers.branches import INSTALL, PAGES, UPGRADE, backport, guide, written


def linked(release, *names):
    return "# Links\n\n" + "".join(f"- [{name}](https://example.com/docs/{release}/{name})\n" for name in names)


def test_a_new_address_names_the_targets_release(repo):
    base, head = {INSTALL: linked("dev", "a", "b")}, {INSTALL: linked("dev", "a", "c")}
    done = backport(repo, base, head, {INSTALL: linked("v7.5", "a", "b")})
    assert written(repo) == {INSTALL: linked("v7.5", "a", "c")}
    assert "`example.com/docs/v7.5` was written for" in done.stdout


@pytest.mark.parametrize(("theirs", "expected"), [(["v7.5"] * 3, "v7.5"), (["v7.5", "v7.5", "dev"], "dev")])
def test_a_new_page_does_as_the_other_pages_do(repo, theirs, expected):
    base = {f"docs/{number}.md": linked("dev", "a") for number in range(3)}
    target = {path: linked(release, "a") for path, release in zip(base, theirs, strict=True)}
    backport(repo, base, {INSTALL: linked("dev", "b")}, target)
    assert written(repo) == {INSTALL: linked(expected, "b")}


def commands(release, *verbs):
    return "# Commands\n\n" + "".join(f"Run `tool {verb} --release {release}` to {verb} it.\n\n" for verb in verbs)


def test_a_number_is_the_targets_only_where_the_page_shows_that_it_is_the_release(repo):
    history = "Added in v8.5.0.\n"
    base, head = commands("v8.5.0", "get", "start"), commands("v8.5.0", "get", "start", "stop") + history
    backport(repo, {INSTALL: base}, {INSTALL: head}, {INSTALL: commands("v7.5.3", "get", "start")})
    assert written(repo) == {INSTALL: commands("v7.5.3", "get", "start", "stop") + history}


def test_the_sources_next_release_is_not_the_targets(repo):
    base, head, target = ({INSTALL: commands(release, "get", "start")} for release in ("v8.5.0", "v8.5.1", "v7.5.3"))
    assert (backport(repo, base, head, target).returncode, written(repo)) == (1, {})


def test_relative_links_lead_from_where_the_page_is_to_where_the_others_are(repo):
    text = "\nSee [upgrading]({}#upgrade) and ![it]({}).\n"
    head = {INSTALL: PAGES[INSTALL] + text.format("upgrade.md", "img/a.png")}
    moved = {"docs/start/install.md": PAGES[INSTALL], "docs/later/moving-on.md": PAGES[UPGRADE]}
    backport(repo, PAGES | {"docs/img/a.png": b"png"}, head, dict.fromkeys(PAGES) | moved)
    expected = PAGES[INSTALL] + text.format("../later/moving-on.md", "../img/a.png")
    assert written(repo) == {"docs/start/install.md": expected}


@pytest.mark.parametrize(
    ("head", "target"),
    [
        ({INSTALL: PAGES[INSTALL] + "\nSee [this](upgrade.md).\n"}, {UPGRADE: None}),
        ({UPGRADE: None}, {INSTALL: PAGES[INSTALL] + "\nSee [this](upgrade.md).\n"}),
    ],
    ids=["a new link", "a deleted page"],
)
def test_no_link_is_left_dead(repo, head, target):
    done = backport(repo, PAGES, head, target)
    assert (done.returncode, written(repo)) == (1, {})
    assert "`upgrade.md`" in done.stdout


def test_a_markdown_menu_keeps_its_own_entries(repo):
    def menu(*names):
        return "# Contents\n\n" + "".join(f"- [{name.title()}]({name}.md)\n" for name in names)

    base = PAGES | {"docs/TOC.md": menu("install", "upgrade")}
    head = {"docs/TOC.md": menu("install", "tune", "upgrade"), "docs/tune.md": guide("Tune")}
    backport(repo, base, head, {"docs/TOC.md": menu("legacy", "install", "upgrade"), "docs/legacy.md": guide("Legacy")})
    assert written(repo) == head | {"docs/TOC.md": menu("legacy", "install", "tune", "upgrade")}


@pytest.mark.parametrize("is_overlooked", [False, True])
def test_a_new_page_comes_with_its_entry_in_the_sidebar_or_not_at_all(repo, is_overlooked):
    def sidebar(*names):
        return {"sidebars.json": json.dumps({"docs": names}, indent=2) + "\n"}

    base = PAGES | sidebar("install", "upgrade") | {"docusaurus.config.js": "module.exports = {};\n"}
    head = sidebar("install", "tune", "upgrade") | {"docs/tune.md": guide("Tune")}
    target = sidebar("legacy", "install", "upgrade") | {"docs/legacy.md": guide("Legacy")}
    backport(repo, base, head, target, "--dry-run")
    repo.git("update-index", "--assume-unchanged" if is_overlooked else "--no-assume-unchanged", "sidebars.json")
    done = repo.docsbot("backport", "main")
    carried = head | sidebar("legacy", "install", "tune", "upgrade")
    assert (done.returncode, written(repo)) == ((1, {}) if is_overlooked else (0, carried))
    assert "got only its entries" not in done.stdout


@pytest.mark.parametrize(
    ("ours", "theirs", "line"),
    [
        ("Python 3.11", "Python 3.8", "The parser came with Python 3.11."),
        ("Tool v8.5", "Tool v7.5", "This flag was removed in Tool v8.5."),
        ("https://a.org/v8.5/", "https://a.org/v7.5/", "Go from https://a.org/v7.5/ to https://a.org/v8.5/ now."),
    ],
)
def test_a_number_that_may_be_a_fact_is_left_to_a_person(repo, ours, theirs, line):
    base, target = (f"# Install\n\nGet {name} first.\n\nThen try {name} out.\n" for name in (ours, theirs))
    done = backport(repo, {INSTALL: base}, {INSTALL: f"{base}\n{line}\n"}, {INSTALL: target})
    assert (done.returncode, written(repo), "may or may not" in done.stdout) == (1, {}, True)


def test_a_forks_branch_is_not_the_projects_release(repo):
    own, fork = "# Code\n\nSee https://a.org/us/tool/blob/{}/a.go\n", "\nOr https://a.org/them/tool/blob/main/b.go\n"
    backport(repo, {INSTALL: own.format("main")}, {INSTALL: own.format("main") + fork}, {INSTALL: own.format("v1.2")})
    assert written(repo) == {INSTALL: own.format("v1.2") + fork}
