import pytest

from tests.helpers.sites import NEW, OLD, around, propose_prose
from tests.helpers.support import changed_by_sync, found, sync

PAGE, EDITED = "Run teh tool.\n", "Run the tool.\n"


def edit(repo, settings, directories, edited):
    repo.propose(
        {".docsbot.yml": settings} | {f"{name}/a.md": PAGE for name in directories}, {f"{edited}/a.md": EDITED}
    )


def lagging(repo):
    return {finding["target"].removesuffix("/a.md"): finding["severity"] for finding in repo.check()["findings"]}


def written(repo, *arguments):
    sync(repo, *arguments)
    return [name.removesuffix("/a.md") for name in changed_by_sync(repo)]


@pytest.mark.parametrize(
    "names",
    [["v9.2", "v24.1", "v24.10"], ["version-25.x", "version-29.7", "version-30.0"], ["1.9.2", "1.12.0", "1.12.10"]],
)
def test_versions_are_ordered_as_numbers_and_unnumbered_neighbours_are_none(repo, names):
    directories = [f"docs/{name}" for name in names]
    edit(repo, "versions: {dirs: [docs/*], policy: forward}", [*directories, "docs/faq"], directories[1])
    assert lagging(repo) == {directories[0]: "note", directories[2]: "warning"}
    assert written(repo) == [directories[2]]


def test_docusaurus_takes_docs_for_the_newest_and_offers_older_versions(repo):
    older = ["versioned_docs/version-1.0", "versioned_docs/version-2.0"]
    edit(repo, "extends: docusaurus", ["docs", *older], "docs")
    assert lagging(repo) == dict.fromkeys(older, "note")
    assert written(repo) == []
    assert written(repo, "--to", "2.0") == [older[1]]


def test_only_the_newest_few_are_kept_in_step(repo):
    edit(repo, "versions: {dirs: [v*], newest: 3}", ["v1", "v2", "v3", "v4"], "v3")
    assert lagging(repo) == {"v2": "warning", "v4": "warning"}
    assert written(repo) == ["v2", "v4"]


def test_a_version_directory_may_hold_the_others(repo):
    edit(repo, "versions: {dirs: [docs, docs/v*]}", ["docs", "docs/v1", "docs/v2"], "docs/v1")
    assert written(repo) == ["docs", "docs/v2"]


def test_sets_are_independent(repo):
    directories = [f"{language}/{number}" for language in ("en", "zh") for number in ("1.0", "2.0")]
    edit(repo, "versions: {dirs: [en/*], other_sets: [[zh/*]]}", directories, "zh/2.0")
    assert written(repo) == ["zh/1.0"]


def test_excluded_pages_are_passed_over(repo):
    edit(repo, "versions: {dirs: [v*], exclude: ['a.*']}", ["v1", "v2"], "v2")
    assert (lagging(repo), written(repo)) == ({}, [])


def test_a_numbered_link_is_not_guessed_for_an_unnumbered_version(repo):
    base = {".docsbot.yml": "extends: docusaurus", "docs/a.md": PAGE, "versioned_docs/version-1.2/a.md": PAGE}
    repo.propose(base, {"versioned_docs/version-1.2/a.md": PAGE + "See /docs/1.2/tool.\n"})
    assert "cannot be derived" in sync(repo).stdout
    assert changed_by_sync(repo) == []


@pytest.mark.parametrize("settings", ["", "versions:\n  dirs: [doc/*]\n"])
def test_sync_without_versions_does_not_say_that_all_is_well(repo, settings):
    repo.propose({".docsbot.yml": settings, OLD: around(), NEW: around()}, {NEW: around("More words.\n\n")})
    assert repo.docsbot("sync", "--base", "main").returncode == 2


def test_a_sparse_checkout_is_no_silent_pass(repo):
    propose_prose(repo, around(), around(), around("More words.\n\n"))
    repo.git("sparse-checkout", "set", "docs/2.10")
    assert "Nothing to change" not in repo.docsbot("check", "--base", "main").stdout


def test_a_path_that_matches_nothing_is_named(repo):
    settings, named = "versions: {dirs: [docs/2.9, docs/2.100]}", "`docs/2.100`"
    repo.propose({".docsbot.yml": settings, OLD: around(), NEW: around()}, {NEW: around("More words.\n\n")})
    done = repo.docsbot("check", "--base", "main")
    assert named in done.stdout + done.stderr


def test_a_version_number_needs_no_quotes_in_the_settings(repo):
    repo.propose(
        {".docsbot.yml": "versions:\n  dirs: [docs/*]\n  frozen: [2.10]\n", OLD: around(), NEW: around()},
        {OLD: around("More words.\n\n")},
    )
    assert found(repo.check()) == []


def test_a_release_is_newer_than_its_betas(repo):
    names = [f"versioned_docs/version-{name}/a.md" for name in ("2.0.0-beta.1", "2.0.0-beta.2", "2.0.0")]
    repo.propose(
        {".docsbot.yml": "extends: docusaurus\n", **dict.fromkeys(names, around())},
        {names[0]: around("More words.\n\n")},
    )
    sync(repo)
    assert changed_by_sync(repo) == sorted(names[1:])


def test_the_preset_does_not_take_a_second_docs_directory_for_a_version(repo):
    base = {
        "docs/README.md": "# For developers\n",
        "website/docs/a.md": around(),
        "website/versioned_docs/version-1.0/a.md": around(),
    }
    repo.propose(
        {".docsbot.yml": "extends: docusaurus\n", **base}, {"website/versioned_docs/version-1.0/new.md": "# New\n"}
    )
    sync(repo)
    assert changed_by_sync(repo) == ["website/docs/new.md"]
