"""`docsbot init` on each layout: the settings that it writes, and that they work."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsbot.cli.init.layout import find_layout
from tests.cli.init.sites import CHINESE, EDITED, TEXT, init, pages, sets_of, settings_of, under
from tests.helpers.tables import grid, pipe
from tests.standins.project import GUIDE, LABELLED, SUPPORTED, faulty, guide, page

NUMBERS = under("content/docs", "1.5", "2.9", "2.10")
PATCHES = under("content/docs", "1.9.2", "1.10.0", "1.10.1")
SNAPSHOTS = [*under("website/versioned_docs", "version-25.x", "version-29.7", "version-30.0"), "docs"]
ZEROS = [*under("website/versioned_docs", "version-0.9", "version-0.85"), "docs"]
SOURCES, INCLUDES, IMAGES = (under(f"src/current{part}", "v23.2", "v24.1") for part in ("", "/_includes", "/images"))
ENGLISH, TWIN = (under(f"content/{language}/docs", "9.0", "21.0") for language in ("en", "zh"))
TRANSLATED = under("i18n/zh/docusaurus-plugin-content-docs", "version-1.0", "current")
AROUND = ["docs/v1", "docs/v2", "docs"]

# The preset, the sets that must be found, and the other files.
LAYOUTS = {
    "bare numbers beside a faq": (None, [NUMBERS], pages("content/docs/faq", "content/docs/k8s-notes")),
    "patch numbers and archives": (None, [PATCHES], pages(*under("content/docs/archives", "0.8.0", "1.0.0"))),
    "docusaurus with a wildcard": (
        "docusaurus",
        [SNAPSHOTS],
        pages("website/blog/2021-05-25", "website/blog/2022-04-25") | {"website/versions.json": "[]"},
    ),
    "docusaurus below one": (
        "docusaurus",
        [ZEROS],
        pages(*(f"{top}/upgrading/{old}" for top in ZEROS for old in ("0.1", "0.2")), "website/contributing"),
    ),
    "includes and images": (
        None,
        [SOURCES, INCLUDES, IMAGES],
        pages("src/current/cloud", *under("src/current/_includes/releases", "v23.2", "v24.1"), names=["index.md"]),
    ),
    "a language twin and an archive": (
        None,
        [ENGLISH, TWIN],
        pages("content/en/docs/archive/8.0", "content/en/docs/faq"),
    ),
    "docusaurus with a larger translation": (
        "docusaurus",
        [["versioned_docs/version-1.0", "docs"], TRANSLATED],
        pages(*TRANSLATED, text=CHINESE, names=["install.md", "extra.md"]),
    ),
    "docusaurus in another directory": (
        "docusaurus",
        [["site/versioned_docs/version-2", "site/docs"]],
        pages("docs", names=["design.md"]),
    ),
    "the newest around the others": (None, [AROUND], pages("docs/archive/v0")),
    "the newest beside the others": (None, [under("manual", "release-1.0", "release-1.1", "next")], {}),
    "a rolling version after the current one": (None, [under("content", "2.9", "2.18", "docs", "2-edge")], {}),
    "a released and an unreleased directory": (None, [under("manual", "v1.0", "v1.1-rc1", "latest", "next")], {}),
    "a neighbour that starts with a digit": (None, [under("my [docs]", "1.0", "2.0")], pages("my [docs]/2023-survey")),
}


@pytest.mark.parametrize(("preset", "sets", "others"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_is_recognised_and_its_settings_catch_a_lagging_copy(repo, preset, sets, others):
    for directories in sets:
        repo.write(pages(*directories, names=["diagram.png"]) if directories is IMAGES else pages(*directories))
    repo.commit(others)
    init(repo)
    settings = settings_of(repo)
    assert (settings.extends, settings.versions.policy, settings.language) == (preset, "forward", "en")
    assert sets_of(repo) == sets

    oldest, *newer = sets[0]
    repo.propose({}, {f"{oldest}/install.md": EDITED})
    lagging = [finding["target"] for finding in repo.check()["findings"] if finding["severity"] != "note"]
    assert sorted(lagging) == sorted(f"{directory}/install.md" for directory in newer)


def test_the_next_release_needs_no_new_settings(repo):
    repo.commit(pages(*NUMBERS))
    init(repo)
    repo.commit(pages("content/docs/3.0"))
    assert sets_of(repo) == [[*NUMBERS, "content/docs/3.0"]]


def test_an_archive_inside_the_newest_version_is_not_part_of_it(repo):
    repo.commit(pages(*AROUND, "docs/archive/v0"))
    assert "Left out as archives: `docs/archive`." in init(repo)
    repo.propose({}, {"docs/archive/v0/install.md": EDITED})
    assert "touches no docs" in repo.docsbot("check", "--base", "main").stdout


@pytest.mark.parametrize("parent", ["docs/zh/native_apis", "docs/zh/api/native_api", "moved/again"])
def test_ascend_gets_its_preset_wherever_the_pages_are(repo, parent):
    main, twin = (under(top, "pytorch_2-7-1", "pytorch_2-10-0") for top in (parent, "other/en"))
    repo.commit(pages(*main, text=page(), names=["torch.md"]) | pages(*twin, names=["torch.md"]))
    init(repo)
    settings = settings_of(repo)
    assert (settings.extends, settings.versions.policy, settings.language) == ("ascend", "all", "zh")
    assert (sets_of(repo), "dirs" in repo.read(".docsbot.yml")) == ([main, twin], parent == "moved/again")


def test_another_projects_support_tables_must_agree_in_every_version(repo):
    repo.commit(pages("api/1.0", "api/2.0", text=page(), names=["ops.md"]))
    init(repo)
    assert settings_of(repo).extends is None
    repo.propose({}, {"api/2.0/ops.md": SUPPORTED})
    (error,) = (finding for finding in repo.check()["findings"] if finding["severity"] == "error")
    assert (error["api"], error["target"]) == ("torch.var", "api/1.0/ops.md")


def test_one_support_table_among_prose_changes_nothing(repo):
    repo.commit(pages(*NUMBERS) | pages(*NUMBERS, text=page(), names=["ops.md"]))
    init(repo)
    assert settings_of(repo).versions.policy == "forward"


OPS = ("Operator", "Supported"), ("moo", "Y"), ("baa", "N")


def test_support_tables_are_enough_and_their_history_is_looked_at(repo):
    repo.commit({"manual/ops.rst": grid(*OPS), "README.md": TEXT})
    repo.commit({"manual/ops.rst": grid(*OPS, ("moo", "N"))}, "List it again")
    printed = init(repo)
    assert "Support entries read from `manual/ops.rst`: 3." in printed
    assert "`moo` is listed twice in this table." in printed
    assert "rules:" not in repo.read(".docsbot.yml")


def test_settings_that_read_nothing_are_said_to(repo):
    repo.commit({"ops.md": pipe(*OPS), ".docsbot.yml": "support: {pages: [ops.md, gone.md]}"})
    assert "read from `ops.md`: 0.\nNo committed page matches `gone.md`." in init(repo)


def test_tables_in_versions_get_their_words_and_need_no_naming(repo):
    repo.commit(pages(*NUMBERS) | pages(*NUMBERS, text=pipe(*OPS), names=["supported-ops.md"]))
    assert "read from `content/docs/2.10`: 2." in init(repo)
    assert (settings_of(repo).support.pages, settings_of(repo).support.supported) == ((), ("Y",))


@pytest.mark.parametrize(
    ("files", "docs"),
    [
        (pages("manual") | {"mkdocs.yml": "docs_dir: manual\n"}, ("manual/*",)),
        (pages("doc/source") | {"doc/source/conf.py": "project = 'a'\n", "README.md": TEXT}, ("doc/source/*",)),
        (pages("content/1.0", "content/2.0") | {"hugo.toml": ""}, ("content/*",)),
    ],
)
def test_a_generators_sources_are_named_as_docs(repo, files, docs):
    repo.commit(files)
    init(repo)
    assert settings_of(repo).docs == docs


def test_a_hosted_site_gets_its_preview_address(repo):
    hosting = {"netlify.toml": "", "README.md": "https://app.netlify.com/sites/my-manual/deploys\n"}
    repo.commit(pages(*NUMBERS) | hosting)
    init(repo)
    assert settings_of(repo).previews.url == "https://deploy-preview-{pr}--my-manual.netlify.app/{route}"


@pytest.mark.parametrize(
    ("files", "docs"),
    [
        (pages("docs"), ("docs/*",)),
        ({f"page{n}.md": TEXT for n in range(10)} | {"media/a.png": "", "build.sh": ""}, ("*.md", "media/*")),
    ],
)
def test_a_branch_for_each_version_is_told_of_backports(repo, files, docs):
    repo.commit(files)
    for branch in ("release-7.10", "release-7.9", "bump/tool-1.2"):
        repo.git("branch", branch)
    assert "branches: `release-7.9`, `release-7.10`. Comment `/docsbot backport" in init(repo)
    assert settings_of(repo).docs == docs


def test_paddle_gets_its_preset(repo):
    repo.commit({"docs/api/paddle/abs_cn.rst": "abs\n---\n", GUIDE: guide(), **LABELLED})
    repo.commit({GUIDE: guide(faulty(1))}, "Add a step")
    printed = init(repo)
    assert (settings_of(repo).extends, settings_of(repo).language) == ("paddle", "zh")
    assert f"{GUIDE}:4" in printed


@pytest.mark.parametrize(
    "files",
    [
        pages("manual", "manual/guide"),
        pages("manual/1.0"),
        pages("course/step1", "course/step2", "notes/2023", "notes/2024", "talks/2024-01-05", "talks/2024-02-09"),
        pages("course/lesson1.1", "course/lesson1.2", "releases/1.0", "releases/1.1", names=["index.md"]),
        pages("manual/1.0", names=["a.md"]) | pages("manual/2.0", names=["b.md"]),
        pages("migration/v2", text="# To 2\n\nRename the keys.\n") | pages("migration/v3", text="# To 3\n\nDrop it.\n"),
        pages("api/v1", "api/v2", names=["types.go", "logo.png"]),
        pages(*under("node_modules/tool/docs", "1.0", "2.0"), *under("tests/data", "1.0", "2.0")),
    ],
)
def test_numbered_directories_that_are_no_copies_are_not_guessed_at(repo, files):
    repo.commit(files)
    assert "versions: dirs:" in init(repo, expect=2)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("files", "docs"),
    [
        (pages("docs", "docs/guide"), ["docs/*"]),
        (pages("apps/web/docs") | {"apps/web/docusaurus.config.js": ""}, ["apps/web/docs/*"]),
        (
            pages("doc/en", "doc/zh", "tests/site")
            | {f"{top}/conf.py": "project = 1" for top in ("doc/en", "doc/zh", "tests/site")},
            ["doc/en/*", "doc/zh/*"],
        ),
    ],
    ids=["no generator", "a site among other packages", "a site for each language"],
)
def test_docs_without_versions_are_found(repo, files, docs):
    repo.commit(files)
    init(repo, "--no-workflows")
    assert list(settings_of(repo).docs) == docs


def test_pages_that_cannot_be_read_and_odd_names_stop_nothing(repo):
    repo.commit(pages(*NUMBERS) | {f"{NUMBERS[-1]}/a.md": b"\xff", f"{NUMBERS[-1]}/line\nbreak.md": TEXT})
    init(repo)
    assert sets_of(repo) == [NUMBERS]


NAMES = st.sampled_from(["docs", "1.0", "2.0", "v1", "v2", "next", "archive", "versioned_docs", "version-1.x", "i18n"])


@given(st.lists(st.tuples(st.lists(NAMES, max_size=3), st.sampled_from(["a.md", "index.md", "b.png"])), max_size=30))
def test_any_tree_gives_sets_of_real_directories_that_share_none(entries):
    paths = ["/".join([*parts, name]) for parts, name in entries]
    sets = find_layout(paths).sets
    directories = [directory for found in sets for directory in found.directories]
    assert len(directories) == len(set(directories))
    assert all(len(found.directories) > 1 for found in sets)
    assert all(any(path.startswith(f"{directory}/") for path in paths) for directory in directories)


@pytest.mark.parametrize("page", ["CHANGELOG.md", "about/release-notes/index.md", "09-whats-new.mdx"])
def test_each_versions_release_notes_stay_its_own(repo, page):
    repo.commit(pages("docs/v1", "docs/v2", names=["install.md", "usage.md", page]))
    init(repo, "--no-workflows")
    repo.propose({}, pages("docs/v1", text=EDITED, names=["install.md", page]))
    repo.docsbot("sync", "--base", "main")
    assert (repo.read("docs/v2/install.md"), repo.read(f"docs/v2/{page}")) == (EDITED, TEXT)
