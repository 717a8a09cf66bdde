import shlex
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from docsbot.git import Repository, WorkTree
from docsbot.model.findings import Finding
from docsbot.model.settings.loading import load_settings
from docsbot.review.fix import apply_suggestions, plan_fix, unfixed
from tests.helpers.paddle_pages import API, API_PAGE, FULL_SITE, MAPPING, MAPPING_PAGE, edited, review
from tests.helpers.repos import DOCSBOT, Repo
from tests.review.rules.test_page_rules import SLIPS

GUIDE = "docs/guides/start_cn.rst"
WORDS = [
    "中",
    "文",
    "a",
    "2",
    " ",
    ",",
    "。",
    "（",
    "``x``",
    "``y`",
    ":math:`z`",
    ":math: `z`",
    "`w`",
    "**粗a**",
    "$v$",
]
WORDS += [":ref:`_cn_api_paddle_split`", ":ref:`见a <cn_api_paddle_spit>`", "[看a](https://example.org)"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("site"))
    repo.commit(FULL_SITE)
    return repo


def apply(repo, findings):
    with Repository(repo.path) as repository:
        tree = WorkTree(repository)
        plan = apply_suggestions(tree, findings)
        tree.write(plan.files)
    return plan


def assert_each_suggestion_cures(repo, files):
    repo.git("clean", "-fdq")
    repo.write(FULL_SITE | files)
    before = review(repo)
    for place in {(f.path, f.line) for f in before if f.suggestion is not None}:
        repo.write(FULL_SITE | files)
        plan = apply(repo, [f for f in before if (f.path, f.line) == place])
        expected = Counter(f.rule for f in before) - Counter(f.rule for f in plan.fixed)
        assert Counter(f.rule for f in review(repo)) <= expected


@settings(max_examples=40)
@given(st.lists(st.sampled_from(SLIPS), min_size=2, max_size=6))
def test_a_suggestion_cures_its_finding_and_raises_no_new_one(site, slips):
    files = {API: API_PAGE, MAPPING: MAPPING_PAGE}
    for path, right, wrong, *_ in slips:
        files[path] = files[path].replace(right, wrong, 1)
    assert_each_suggestion_cures(site, files)


@settings(max_examples=100)
@given(st.sampled_from([GUIDE, "docs/start.md"]), st.lists(st.sampled_from(WORDS), max_size=8))
def test_so_does_a_suggestion_on_any_line_of_prose(site, path, words):
    assert_each_suggestion_cures(site, {path: f"见{''.join(words)}\n"})


def test_fix_applies_notes_too_and_keeps_every_other_byte(repo):
    def saved(text):
        return ("\ufeff" + text.replace("\n", "\r\n", 12)).encode()

    broken = edited(edited(API_PAGE, "公式如下：\n\n", "公式如下：\n"), "第 1 条", "第1条")
    repo.propose(FULL_SITE, {API: ("\ufeff" + broken.replace("\n", "\r\n", 11)).encode()})
    done = repo.docsbot("fix", "--base", "main")
    assert (done.returncode, done.stdout) == (0, f"`{API}`: 2 fixed\n")
    assert (repo.path / API).read_bytes() == saved(API_PAGE)
    assert repo.docsbot("fix", "--base", "main").stdout == "There is no suggestion to apply.\n"


def test_fix_fails_while_errors_are_left(repo):
    repo.propose(FULL_SITE, {GUIDE: "共2个，见 :ref:`nowhere`。\n"})
    done = repo.docsbot("fix", "--base", "main")
    assert (done.returncode, repo.read(GUIDE)) == (1, "共 2 个，见 :ref:`nowhere`。\n")
    assert "Findings left: 1." in done.stdout


def test_references_do_not_follow_a_label_that_was_miscopied(repo):
    repo.propose(FULL_SITE, {API: edited(API_PAGE, "_cn_api_paddle_hypot:", "_cn_api_paddle_split:")})
    repo.docsbot("fix", "--base", "main")
    assert repo.git("diff", "main") == ""


def test_a_dry_run_writes_nothing(repo):
    repo.propose(FULL_SITE, {GUIDE: "共2个。\n"})
    assert "1 would be fixed" in repo.docsbot("fix", "--base", "main", "--dry-run").stdout
    assert repo.read(GUIDE) == "共2个。\n"


def test_fix_does_not_write_through_a_link(repo, tmp_path):
    outside = tmp_path / "outside.rst"
    outside.write_text("共2个。\n")
    repo.commit(FULL_SITE)
    (repo.path / "docs/link.rst").symlink_to(outside)
    assert repo.docsbot("fix", "--base", "main").returncode == 1
    assert outside.read_text() == "共2个。\n"


def test_of_two_overlapping_suggestions_the_first_is_applied(repo):
    repo.commit({"a.md": "1\n2\n3\n"})
    first, second, third = (
        Finding(rule="a/b", severity="error", path="a.md", line=line, end_line=end, suggestion=text, message="")
        for line, end, text in ((1, 2, "one"), (2, 2, "two"), (3, 3, "three\nfour"))
    )
    plan = apply(repo, [first, second, third])
    assert (repo.read("a.md"), plan.fixed, unfixed([first, second, third], plan)) == (
        "one\nthree\nfour\n",
        (first, third),
        [second],
    )


def test_the_pre_commit_hooks_run_as_written(repo):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    commands = {hook["id"]: [*DOCSBOT, *shlex.split(hook["entry"])[1:]] for hook in hooks}
    assert not any(hook["pass_filenames"] for hook in hooks)
    repo.propose(FULL_SITE, {})
    repo.write({GUIDE: "见``x``。\n"})
    repo.git("add", "-A")
    order = ("docsbot-check", "docsbot-fix", "docsbot-check")
    assert [subprocess.run(commands[hook], cwd=repo.path, capture_output=True).returncode for hook in order] == [
        1,
        0,
        0,
    ]


def test_a_suggestion_that_would_break_its_page_is_not_written(repo):
    repo.commit(FULL_SITE | {GUIDE: "见 ``x``。\n"})
    finding = Finding(rule="a/b", severity="note", path=GUIDE, line=1, end_line=1, suggestion="见``x``。", message="")
    with Repository(repo.path) as repository:
        patch = plan_fix(WorkTree(repository), [finding], load_settings(repo.read(".docsbot.yml")))
    assert (patch.files, patch.fixed) == ({}, ())
    assert "would gain an error on line 1" in patch.declined[0].render("en")
