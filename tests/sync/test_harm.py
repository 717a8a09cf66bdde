"""Edits that sync could turn into a wrong write."""

import pytest

from tests.helpers.sites import (
    ABS,
    BMM,
    BUILD,
    CAT,
    NEW,
    OLD,
    SHIP,
    TEST,
    around,
    assert_writes_nothing,
    noted,
    propose_prose,
    propose_site,
    propose_support,
)
from tests.helpers.support import (
    NEWEST,
    OLDEST,
    at,
    changed_by_sync,
    found,
    path,
    propose,
    row,
    section,
    sections,
    sync,
    table,
)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("```js\nstart(1);\n```\n\n", "```js\nstart(1);\nfinish(2);\n```\n\n"),
        (
            "|Option|Meaning|\n|--|--|\n|fast|Skips checks|\n\n",
            "|Option|Meaning|\n|--|--|\n|fast|Skips checks|\n|quiet|Prints less|\n\n",
        ),
        (
            "Streaming is\nnew here and works with every driver.\n\n",
            "Streaming is\nnew here and works\nwith every driver.\n\n",
        ),
    ],
    ids=["fence", "table", "paragraph"],
)
def test_a_line_added_inside_a_passage_that_the_target_lacks_is_not_written(repo, before, after):
    propose_prose(repo, around(), around(before), around(after))
    assert_writes_nothing(repo)


@pytest.mark.parametrize(
    "edited",
    [
        table(row(ABS), row(BMM).replace("<V>", "2.9")),
        table(row(ABS, "是的")),
        table(row(ABS, notes="支持fp16，fp3")),
        table(row(ABS), row(ABS, "否")),
        table(row(ABS), row(BMM) + "a"),
    ],
    ids=["wrong-link", "status", "dtype", "duplicate", "broken-row"],
)
def test_sync_spreads_no_fault_that_check_reports(repo, edited):
    propose_support(repo, table(row(ABS)), table(row(ABS)), edited)
    assert_writes_nothing(repo)


def test_apis_that_share_only_their_last_name_are_not_one(repo):
    propose_support(
        repo,
        table(row(ABS), row("torch.linalg.norm", "否"), row(CAT)),
        table(row(ABS), row("torch.norm", "否"), row(CAT)),
        table(row(ABS), row("torch.norm"), row(CAT)),
    )
    assert_writes_nothing(repo)


def test_a_new_api_is_not_hidden_by_a_namesake(repo):
    propose_support(
        repo,
        table(row(ABS), row("torch.linalg.norm"), row(CAT)),
        table(row(ABS), row(CAT)),
        table(row(ABS), row("torch.norm"), row(CAT)),
    )
    assert found(repo.check()) == [("mirror/new-entry", "warning", "torch.norm")]


@pytest.mark.parametrize(
    ("older", "newer", "edited"),
    [
        (table(row(ABS, "否")), table(row(ABS)), table(row(ABS, notes="支持fp16，fp32"))),
        (sections(section(ABS, "✘✘✘")), sections(section(ABS, "✔✔✘")), sections(section(ABS, "✔✔✔"))),
        (
            table(row(ABS, notes="不支持fp16，bf16")),
            table(row(ABS, notes="支持fp16，bf16")),
            table(row(ABS, notes="支持fp16，bf16，fp32")),
        ),
        (
            table(row(ABS, notes="支持fp16<br>不支持fp32")),
            table(row(ABS, notes="支持fp16")),
            table(row(ABS, notes="支持fp16，fp32")),
        ),
    ],
    ids=["dtypes-on-unsupported", "950-on-unsupported", "negated-list", "excluded-dtype"],
)
def test_an_edit_that_the_target_contradicts_is_left_to_a_person(repo, older, newer, edited):
    propose_support(repo, older, newer, edited)
    assert_writes_nothing(repo)


def test_a_page_about_one_release_is_no_copy_of_the_page_about_another(repo):
    nine, ten = "# Fixes\n\n- Bug one\n", "# Fixes\n\n- Bug two\n"
    propose_site(
        repo,
        {"docs/2.9/releases/2.9.md": nine, "docs/2.10/releases/2.9.md": nine, "docs/2.10/releases/2.10.md": ten},
        {"docs/2.10/releases/2.10.md": ten + "- A late fix\n"},
    )
    assert_writes_nothing(repo)


def test_an_edit_to_an_upgrade_guide_reaches_the_same_guide(repo):
    text = "# Upgrade\n\nRun teh tool.\n"
    names = ["docs/2.9/upgrade-to-2.9.md", "docs/2.10/upgrade-to-2.9.md", "docs/2.10/upgrade-to-2.10.md"]
    propose_site(repo, dict.fromkeys(names, text), {names[0]: text.replace("teh", "the")})
    sync(repo)
    assert changed_by_sync(repo) == [names[1]]


@pytest.mark.parametrize(
    ("line", "wrong"),
    [
        ("See [the guide](../migrate-from-2.9-to-2.10.md).", "2.9-to-2.9"),
        ("Works with v2.9/v2.10 only.", "v2.9/v2.9"),
        ("See [Upgrading to 2.10](/docs/2.10/upgrade).", "[Upgrading to 2.10](/docs/2.9/"),
    ],
)
def test_a_number_in_a_statement_is_not_swapped(repo, line, wrong):
    propose_prose(repo, around(), around(), around(line + "\n\n"))
    sync(repo)
    assert wrong not in repo.read(OLD)


def test_half_of_a_pair_of_markers_is_not_removed(repo):
    propose_prose(
        repo,
        around(":::tip\n\nMind the gap.\n\n:::\n\n"),
        around(":::caution Read this first\n\nMind the gap.\n\n:::\n\n"),
        around("Mind the gap.\n\n"),
    )
    sync(repo)
    assert repo.read(OLD).count(":::") in (0, 2)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (
            "# Scalers\n\n- `minReplicas`: the default value is 10.\n",
            "# Scalers\n\n- `maxReplicas`: the default value is 10.\n",
        ),
        ("# Scalers\n\n## Redis\n\nThe default value is 10.\n", "# Scalers\n\n## Kafka\n\nThe default value is 10.\n"),
    ],
    ids=["other-option", "other-heading"],
)
def test_a_line_about_something_else_is_not_edited(repo, older, newer):
    propose_prose(repo, older, newer, newer.replace("10", "100"))
    assert_writes_nothing(repo)


def test_a_page_renamed_to_mdx_and_edited_keeps_the_targets_own_text(repo):
    propose_site(
        repo,
        {
            OLD: "# Title\n\nOnly the old release does this.\n\nShared words.\n",
            NEW: "# Title\n\nStreaming is new.\n\nShared words.\n",
        },
        {
            NEW: None,
            NEW
            + "x": "---\ntitle: Title\n---\n\nimport Tabs from '@theme/Tabs';\n\nStreaming is new.\n\nShared words.\n",
        },
    )
    sync(repo)
    assert "Only the old release does this." in "".join(file.read_text() for file in (repo.path / "docs/2.9").iterdir())


def test_an_image_that_the_target_still_shows_is_not_deleted(repo):
    propose_site(
        repo,
        {
            OLD: around("![](chart.svg)\n\n"),
            NEW: around(),
            "docs/2.9/chart.svg": "<svg/>",
            "docs/2.10/chart.svg": "<svg/>",
        },
        {"docs/2.10/chart.svg": None},
    )
    assert_writes_nothing(repo)


def test_moving_a_section_that_the_target_lacks_does_not_give_it_the_section(repo):
    top, own, rest = (
        "# Title\n\nAn introduction.\n",
        "\n## Streaming\n\nOnly the new release streams.\n",
        "\n## Build\n\nRun make.\n\n## Test\n\nRun the suite.\n",
    )
    propose_prose(repo, top + rest, top + own + rest, top + rest + own)
    assert found(repo.check()) == []
    assert_writes_nothing(repo)


@pytest.mark.parametrize(
    ("older", "newer", "edited"),
    [
        (
            "|Option|Meaning|\n|--|--|\n|fast|Skips checks|\n|legacy|Old parser|\n",
            "|Option|Meaning|\n|--|--|\n|fast|Skips checks|\n",
            "|Option|Type|Meaning|\n|--|--|--|\n|fast|bool|Skips checks|\n",
        ),
        (
            "|Option|Meaning|\n|--|--|\n|fast|Skips checks|\n",
            "|Option|Type|Meaning|\n|--|--|--|\n|fast|bool|Skips checks|\n",
            "|Option|Type|Meaning|\n|--|--|--|\n|fast|bool|Skips checks|\n|jobs|int|Workers|\n",
        ),
        (
            "---\nid: a\ntitle: Hello\ndescription: Old words\n---\n",
            "---\nid: a\ntitle: Hello\n---\n",
            "---\nid: a\ndescription: Something fresh\ntitle: Hello\n---\n",
        ),
    ],
    ids=["column", "row", "front-matter-key-twice"],
)
def test_sync_breaks_no_table_or_front_matter(repo, older, newer, edited):
    propose_prose(repo, older, newer, edited)
    assert_writes_nothing(repo)


def test_a_new_note_keeps_its_code_fence(repo):
    shared = "\n- 示例：\n\n  ```python\n  f()\n  ```"
    newer = "\n\n- `input`仅支持fp32" + shared
    propose_support(
        repo,
        noted(newer.replace("fp32", "fp16")),
        noted(newer),
        noted(newer + "\n\n- 另一种写法：\n\n  ```python\n  other(1)\n  ```"),
    )
    sync(repo)
    assert "other(1)" not in repo.read(path(OLDEST)) or repo.read(path(OLDEST)).count("```") == 4


def test_a_dtype_is_not_given_to_another_parameter(repo):
    propose_support(repo, noted(" `index`仅支持int64"), noted(" `input`仅支持fp16"), noted(" `input`仅支持fp16，fp32"))
    assert_writes_nothing(repo)


def test_two_notes_of_a_section_are_bullets(repo):
    propose_support(repo, noted(" 不支持稀疏张量"), noted(""), noted(" 可能回退至CPU执行"))
    sync(repo)
    assert "<br>" not in repo.read(path(OLDEST))


def test_a_page_with_its_own_text_is_not_deleted(repo):
    names = {
        "docs/a.md": "# Rewritten\n\nAll new, and much longer.\n",
        "docs/b.md": "# B\n",
        "versioned_docs/version-1.0/b.md": "# B\n",
    }
    repo.propose(
        {".docsbot.yml": "extends: docusaurus\n", **names, "versioned_docs/version-1.0/a.md": around()},
        {"versioned_docs/version-1.0/a.md": None},
    )
    assert_writes_nothing(repo)


@pytest.mark.parametrize(
    ("older", "newer", "edited", "once"),
    [
        (
            "import Tabs from '@theme/Tabs';\nimport Foo from 'foo';\n\n# T\n",
            "import Foo from 'foo';\n\n# T\n",
            "import Foo from 'foo';\nimport Tabs from '@theme/Tabs';\n\n# T\n",
            "import Tabs",
        ),
        (
            "## Build\n\nRun make.\n\n## Test\n\nRun the suite.\n\n## Install\n\nUse pip.\n",
            "## Build\n\nRun make.\n\n## Test\n\nRun the suite.\n",
            "## Build\n\nRun make.\n\n## Install\n\nUse pip or uv.\n\n## Test\n\nRun the suite.\n",
            "## Install",
        ),
    ],
)
def test_what_the_target_has_elsewhere_is_not_written_twice(repo, older, newer, edited, once):
    propose_prose(repo, older, newer, edited)
    sync(repo)
    assert repo.read(OLD).count(once) == 1


def test_sync_during_a_merge_copies_nothing_of_the_target_branch(repo):
    propose_prose(repo, around(), around(), around("More words.\n\n"))
    repo.git("checkout", "-q", "main")
    repo.commit({"docs/2.10/streaming.md": "# Streaming\n"})
    repo.git("checkout", "-q", "change")
    repo.git("merge", "--no-commit", "main")
    repo.docsbot("sync", "--base", "main")
    assert not (repo.path / "docs/2.9/streaming.md").exists()


def test_an_editors_leftovers_are_not_copied(repo):
    propose_prose(repo, around(), around(), around("More words.\n\n"))
    repo.write({"docs/2.10/.a.md.swp": b"\0", "docs/2.10/a.md.orig": "x", "docs/2.10/.DS_Store": b"\0"})
    sync(repo)
    assert [file.name for file in (repo.path / "docs/2.9").iterdir()] == ["a.md"]


def test_a_longer_rst_title_gets_a_longer_underline(repo):
    def page(title):
        return f"{title}\n{'=' * len(title)}\n\nSome text.\n"

    propose_site(
        repo,
        {"docs/2.9/a.rst": page("Setup of tool"), "docs/2.10/a.rst": page("Setup of the tool")},
        {"docs/2.10/a.rst": page("Setup of the tool on Linux")},
    )
    sync(repo)
    title, underline, *_ = repo.read("docs/2.9/a.rst").split("\n")
    assert len(underline) >= len(title)


def test_a_moved_section_is_moved_not_deleted(repo):
    before, after = around(BUILD + TEST + SHIP), around(SHIP + BUILD + TEST)
    propose_prose(repo, before, before, after)
    sync(repo)
    assert repo.read(OLD) == after


def test_moving_an_entry_deletes_no_heading(repo):
    before = sections("## Math", section(ABS), "## Batches", section(BMM), section(CAT))
    after = sections("## Math", section(BMM), section(ABS), "## Batches", section(CAT))
    propose_support(repo, before, before, after)
    sync(repo)
    assert repo.read(path(OLDEST)) == at(OLDEST, after)


def test_a_page_emptied_in_one_version_is_not_emptied_in_the_others(repo):
    propose(repo, sections(section(ABS), section(BMM), section(CAT)), {path(NEWEST): ""})
    assert_writes_nothing(repo)


def test_entries_lost_in_one_version_do_not_lead_with_sync(repo):
    propose(repo, sections(section(ABS), section(BMM), section(CAT)), {path(NEWEST): ""})
    assert "sync-versions" not in repo.docsbot("check", "--base", "main", "--format", "markdown").stdout


@pytest.mark.parametrize(
    "top", ["---\nsidebar_position: 2\n---\n\n", "A banner about this page.\n\n"], ids=["front-matter", "paragraph"]
)
def test_text_added_at_the_top_starts_on_the_first_line(repo, top):
    propose_prose(repo, around("Own words.\n\n"), around(), top + around())
    sync(repo)
    assert repo.read(OLD) == top + around("Own words.\n\n")


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (
            around("|Option|Meaning|\n|--|--|\n|fast|Skips checks|\n|legacy|Old parser|\n\n"),
            around("|Option|Meaning|\n|--|--|\n|fast|Skips checks|\n\n"),
        ),
        (
            around("## Build\n\nRun make.\n\nOld releases need autoconf.\n\n## End\n\n"),
            around("## Build\n\nRun make.\n\n## End\n\n"),
        ),
    ],
    ids=["table", "section"],
)
def test_a_removal_leaves_no_orphans(repo, older, newer):
    propose_prose(repo, older, newer, around("## End\n\n" * ("## End" in newer)))
    assert_writes_nothing(repo)


def test_a_support_table_keeps_its_header_while_it_has_rows(repo):
    propose_support(repo, table(row(ABS), row(BMM)), table(row(ABS)), "# torch\n\n以下接口已经过验证。\n")
    sync(repo)
    assert "API名称" in repo.read(path(OLDEST))


def test_removing_a_first_item_keeps_the_list_whole(repo):
    propose_prose(
        repo,
        "Intro.\n\n- one item\n- old thing\n- two item\n",
        "Intro.\n\n- one item\n- two item\n",
        "Intro.\n\n- two item\n",
    )
    sync(repo)
    assert repo.read(OLD) == "Intro.\n\n- old thing\n- two item\n"


def test_a_page_that_the_target_still_links_to_is_not_renamed(repo):
    base = {OLD: around(), NEW: around(), "docs/2.9/old/only.md": "See [this](../a.md#title).\n"}
    propose_site(repo, base, {NEW: None, "docs/2.10/b.md": around()})
    assert "`docs/2.9/old/only.md` still uses it" in sync(repo).stdout
    assert changed_by_sync(repo) == []
