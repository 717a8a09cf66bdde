"""`docsbot backport` on a site with a branch for each version, and nothing set but `docs`."""

from subprocess import CalledProcessError

import pytest

from tests.helpers.branches import EDITS, INSTALL, OWN_WORDS, PAGES, UPGRADE, backport, guide, written

EDIT = {INSTALL: EDITS[INSTALL]}
CHECKS = "Step 2 of the install guide checks part 2."


def test_an_edit_is_merged_into_a_line_on_which_git_would_conflict(repo):
    own = "Step 2 of the install guide fetches part 2, on old systems too."
    done = backport(repo, PAGES, EDIT, {INSTALL: guide("Install", step2=own)})
    assert (done.returncode, written(repo)) == (0, {INSTALL: guide("Install", step2=own.replace("fetches", "checks"))})
    assert repo.git("log", "-1", "--format=%s") == "Go another way"


def test_a_page_is_carried_whole_or_left_with_the_reason_and_the_edit(repo):
    both = guide("Upgrade", step1="Step 1 is new.", step4="Step 4 of the upgrade guide checks part 4.")
    done = backport(repo, PAGES, EDIT | {UPGRADE: both, "src/main.py": "x\n"}, OWN_WORDS)
    assert (done.returncode, written(repo)) == (1, EDIT)
    assert f"`{UPGRADE}` was left alone: it reads differently where `{UPGRADE}:9`" in done.stdout
    assert "+Step 1 is new." in done.stdout
    assert "left to git:\n  `src/main.py`" in done.stdout


def test_a_dry_run_shows_the_edit_and_a_second_run_finds_nothing_to_do(repo):
    head = {INSTALL: guide("Install", step2=CHECKS, step5=None) + "\nDone.\n", "docs/new.md": "# New\n", UPGRADE: None}
    assert f"+{CHECKS}" in backport(repo, PAGES, head, {}, "--dry-run").stdout
    assert written(repo) == {}
    repo.docsbot("backport", "main")
    for _ in ("before the commit", "after it"):
        again = repo.docsbot("backport", "main")
        assert (again.returncode, again.stdout) == (0, "There is nothing to carry to this branch.\n")
        assert all(text is None or repo.read(path) == text for path, text in head.items())
        repo.commit()


def test_a_sorted_and_extended_list_that_is_there_already_is_no_conflict(repo):
    def options(*names, own=""):
        return {INSTALL: f"# Options\n\n{own}" + "".join(f"- `{name}` counts the {name} parts.\n" for name in names)}

    after = ("down", "empty", "extra", "learner", "missing", "offline", "pending")
    before = ("missing", "extra", "empty", "pending", "down", "offline")
    done = backport(repo, options(*before), options(*after), options(*after, own="For old systems.\n\n"))
    assert (done.returncode, written(repo)) == (0, {})


def test_a_range_and_a_merge_commit(repo):
    backport(repo, PAGES, EDIT, {}, "--dry-run")
    repo.git("checkout", "-q", "-b", "topic", "main")
    repo.commit({UPGRADE: EDITS[UPGRADE]})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "topic")
    for commits, expected in (("main", [UPGRADE]), ("release..main", [*EDITS]), ("main~2...topic", [*EDITS])):
        repo.git("checkout", "-qf", "release")
        repo.docsbot("backport", commits)
        assert list(written(repo)) == expected


@pytest.mark.parametrize(
    ("commits", "cause"),
    [("nowhere", "no commit 'nowhere'"), ("main..main^", "holds no commits"), ("main^", "no parent")],
)
def test_bad_commits_are_named(repo, commits, cause):
    backport(repo, PAGES, EDIT, {}, "--dry-run")
    done = repo.docsbot("backport", commits)
    assert (done.returncode, cause in done.stderr, written(repo)) == (2, True, {})


def test_a_branch_older_than_the_settings_borrows_them(repo):
    backport(repo, PAGES, EDIT, {".docsbot.yml": None})
    assert written(repo) == EDIT


def test_with_no_docs_set_the_setting_is_named(repo):
    done = backport(repo, PAGES, EDIT, {}, settings="language: en\n")
    assert (done.returncode, "set `docs`" in done.stderr) == (2, True)


@pytest.mark.parametrize("path", ["docs/start/install.md", "docs/setting-up.md", "manual/install.mdx"])
def test_a_page_is_found_under_another_path(repo, path):
    backport(repo, PAGES, EDIT, {INSTALL: None, path: guide("Install", step6="An old step.")})
    assert written(repo) == {path: guide("Install", step2=CHECKS, step6="An old step.")}


def test_a_name_that_passed_to_another_page(repo):
    backport(repo, PAGES, EDIT, {INSTALL: guide("Plugins"), "docs/basics.md": PAGES[INSTALL]})
    assert written(repo) == {"docs/basics.md": EDITS[INSTALL]}


@pytest.mark.parametrize(
    "target",
    [
        {"docs/a/install.md": PAGES[INSTALL], "docs/b/install.md": PAGES[INSTALL]},
        {"docs/old/install.md": PAGES[INSTALL].replace("guide", "manual")},
        {"docs/plugins.md": guide("Plugins", step2="Step 2 of the install guide fetches part 2.")},
    ],
    ids=["two copies", "rewritten", "one line in another page"],
)
def test_where_the_page_is_in_doubt_nothing_is_written_and_the_likely_one_is_named(repo, target):
    done = backport(repo, PAGES, EDIT, {INSTALL: None, **target})
    assert (done.returncode, written(repo)) == (1, {})
    assert all(f"`{path}`" in done.stdout for path in target)


def test_a_page_from_the_same_template_is_another_page(repo):
    def option(name):
        shared = "## Use\n\nSet it before the start.\n\n## Hardware\n\nIt works on all.\n\n## Default"
        return f"# {name}\n\n{shared}\n\n{name} is 0.\n"

    base, head = {"docs/a.md": option("A")}, {"docs/a.md": option("A").replace("on all", "on some")}
    backport(repo, base, head, {"docs/a.md": None, "docs/b.md": option("B")})
    assert written(repo) == {}


def test_a_page_that_the_branch_never_had_is_passed_over(repo):
    done = backport(repo, PAGES, EDITS, {UPGRADE: None})
    assert (done.returncode, written(repo)) == (0, EDIT)
    assert f"Passed over:\n  `{UPGRADE}`" in done.stdout


def test_an_edit_to_text_that_the_branch_lacks_is_never_dropped_unsaid(repo):
    head = {INSTALL: guide("Install", step2=CHECKS, step5="Step 5 is quick."), UPGRADE: EDITS[UPGRADE]}
    done = backport(repo, PAGES, head, {INSTALL: guide("Install", step2=None), UPGRADE: guide("Upgrade", step4=None)})
    assert (done.returncode, written(repo)) == (1, {INSTALL: guide("Install", step2=None, step5="Step 5 is quick.")})
    assert f"lacks the text that is edited at `{INSTALL}:5`" in done.stdout
    assert f"`{UPGRADE}` was left alone: it has none of the text" in done.stdout


def test_edits_follow_a_page_that_was_split_or_joined(repo):
    def joined(pages):
        return pages[INSTALL] + "\n" + pages[UPGRADE]

    backport(repo, {"docs/all.md": joined(PAGES)}, {"docs/all.md": joined(EDITS)}, {"docs/all.md": None, **PAGES})
    assert written(repo) == EDITS


def test_two_pages_edits_reach_the_one_page_that_holds_both(repo):
    backport(repo, PAGES, EDITS, {UPGRADE: None, INSTALL: "\n".join(PAGES.values())})
    assert written(repo) == {INSTALL: "\n".join(EDITS.values())}


def test_new_renamed_and_deleted_files_follow_their_directory(repo):
    base = {f"docs/guide/{name}.md": guide(name) for name in ("Alpha", "Beta", "Gamma")}
    head = {"docs/guide/Beta.md": None, "docs/guide/Gamma.md": None, "docs/guide/Delta.md": guide("Gamma")}
    head |= {"docs/guide/new/page.md": "# New\n", "docs/guide/logo.png": b"png"}
    backport(repo, base, head, dict.fromkeys(base) | {path.replace("guide", "old"): base[path] for path in base})
    expected = {path.replace("guide", "old"): "png" if text == b"png" else text for path, text in head.items()}
    assert written(repo) == expected


@pytest.mark.parametrize(
    ("head", "target"),
    [
        ({"docs/new.md": "# Ours\n"}, {"docs/new.md": "# Theirs\n"}),
        ({"docs/logo.png": b"new"}, {"docs/logo.png": b"own"}),
        ({INSTALL: None}, {INSTALL: guide("Plugins")}),
        ({INSTALL: PAGES[INSTALL] + "\n<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> topic\n"}, {}),
        (EDIT, {INSTALL: PAGES[INSTALL].encode("utf-16")}),
    ],
    ids=["both add a page", "own image", "own page", "conflict markers", "unreadable"],
)
def test_what_is_the_branchs_own_or_would_harm_it_is_left(repo, head, target):
    done = backport(repo, PAGES | {"docs/logo.png": b"old"}, head, target)
    assert (done.returncode, written(repo)) == (1, {})
    assert f"`{next(iter(head))}` was left alone" in done.stdout


@pytest.mark.parametrize(
    ("head", "uncommitted", "expected"),
    [
        (EDIT, guide("Install", step5="Mine."), guide("Install", step2=CHECKS, step5="Mine.")),
        (EDIT, guide("Install", step2="Step 2 of the install guide skips part 2."), None),
        (
            {INSTALL: guide("Install", step5=None)},
            guide("Install", step5="Step 5 of the install guide fetches mine."),
            None,
        ),
        ({INSTALL: None}, guide("Install", step5="Mine."), None),
        (EDIT, None, None),
    ],
    ids=["another line", "the same line", "a removed line", "a deleted page", "deleted by hand"],
)
def test_uncommitted_work_is_never_lost(repo, head, uncommitted, expected):
    backport(repo, PAGES, head, {}, "--dry-run")
    repo.write({INSTALL: uncommitted})
    done = repo.docsbot("backport", "main")
    assert (done.returncode, written(repo)) == (int(not expected), {INSTALL: expected or uncommitted})


def test_each_file_keeps_the_way_it_was_saved(repo):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    new = {"docs/new.md": saved("# New\n")}
    backport(repo, PAGES, EDIT | new, {INSTALL: saved(PAGES[INSTALL])})
    assert written(repo) == {INSTALL: saved(EDITS[INSTALL]), **new}


@pytest.mark.parametrize("title", ["# {}\n", "---\ntitle: {}\n---\n"])
@pytest.mark.parametrize("path", ["docs/gcp.md", "docs/gcp/aws.md"])
@pytest.mark.parametrize("deletes", [False, True])
def test_the_same_text_under_another_title_is_only_named(repo, title, path, deletes):
    aws, gcp = (PAGES[INSTALL].replace("# Install\n", title.format(name)) for name in ("On AWS", "On GCP"))
    head = {"docs/aws.md": None if deletes else aws.replace("part 2", "part two")}
    done = backport(repo, {"docs/aws.md": aws, UPGRADE: PAGES[UPGRADE]}, head, {"docs/aws.md": None, path: gcp})
    assert (done.returncode, written(repo)) == (1, {})
    assert f"`{path}` may have taken its place" in done.stdout


def test_a_page_that_shares_a_section_is_not_a_part_of_this_one(repo):
    def cloud(name):
        return f"# {name}\n\nGet a key from {name}.\n\nPay {name}.\n\n#{PAGES[INSTALL]}"

    head = {"docs/aws.md": cloud("AWS").replace("part 2", "part two")}
    backport(repo, {"docs/aws.md": cloud("AWS")}, head, {"docs/aws.md": None, "docs/gcp.md": cloud("GCP")})
    assert written(repo) == {}


def test_markdown_is_not_written_into_restructured_text(repo):
    target = {INSTALL: None, "docs/install.rst": PAGES[INSTALL].replace("# Install", "Install\n=======")}
    done = backport(repo, PAGES, {INSTALL: PAGES[INSTALL] + "\n## More\n\nRead on.\n"}, target)
    assert (done.returncode, written(repo), "another markup" in done.stdout) == (1, {}, True)


def test_a_new_page_that_the_branch_already_has_elsewhere_is_not_added_again(repo):
    done = backport(repo, PAGES, {"docs/tune.md": guide("Tune")}, {"docs/guides/tune.md": guide("Tune")})
    assert (done.returncode, written(repo)) == (0, {})


@pytest.mark.parametrize("own", ["", "\nOld systems need a restart.\n"])
def test_deleting_a_page_with_text_of_the_branchs_own_is_said(repo, own):
    done = backport(repo, PAGES, {UPGRADE: None}, {UPGRADE: PAGES[UPGRADE] + own})
    assert (written(repo), "nothing in it is needed" in done.stdout) == ({UPGRADE: None}, bool(own))


def test_a_cherry_pick_that_stopped_at_a_conflict_is_not_taken_for_done(repo):
    own = guide("Install", step2="Step 2 of the install guide fetches part 2, on old systems too.")
    backport(repo, PAGES, EDIT, {INSTALL: own}, "--dry-run")
    with pytest.raises(CalledProcessError):
        repo.git("cherry-pick", "main")
    done = repo.docsbot("backport", "main")
    assert (done.returncode, "`--abort`" in done.stdout) == (1, True)
    repo.git("cherry-pick", "--abort")
    assert repo.docsbot("backport", "main").returncode == 0


def test_a_file_behind_a_filter_is_written_as_a_checkout_would(repo):
    for direction in ("clean", "smudge"):
        repo.git("config", f"filter.rotate.{direction}", "tr a-z n-za-m")
    base = PAGES | {".gitattributes": "*.png filter=rotate\n", "docs/a.png": "old"}
    head = {"docs/a.png": "new", "docs/b.png": "more"}
    backport(repo, base, head, {})
    assert written(repo) == head
