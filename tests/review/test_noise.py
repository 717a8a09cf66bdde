"""Only what a change introduced is reported, once, and it can be silenced."""

import subprocess
import sys

import pytest

from tests.helpers.paddle_pages import (
    API,
    API_PAGE,
    FULL_SITE,
    MAPPING,
    MAPPING_PAGE,
    OVERVIEW,
    SITE,
    SPLIT,
    after,
    edited,
)

GUIDE = "docs/guides/start_cn.rst"
OLD_FAULTS = "见``x``与 y, 以及z。\n\n第二段。\n"


def rules(findings):
    return [(finding.rule, finding.line) for finding in findings]


def test_old_faults_are_not_reported_when_their_lines_move(repo):
    assert after(repo, {GUIDE: "新的开头。\n\n" + OLD_FAULTS}, SITE | {GUIDE: OLD_FAULTS}) == []


def test_old_faults_are_not_reported_when_their_page_moves(repo):
    repo.propose(SITE | {GUIDE: OLD_FAULTS}, {GUIDE: None, "docs/start_cn.rst": OLD_FAULTS})
    assert repo.check()["findings"] == []


def test_a_reworded_line_gets_its_notes_but_not_its_old_errors(repo):
    findings = after(repo, {GUIDE: OLD_FAULTS.replace("见", "参见")}, SITE | {GUIDE: OLD_FAULTS})
    assert rules(findings) == [("text/cjk-spacing", 1), ("text/punctuation", 1)]


def test_a_change_of_spacing_alone_brings_up_no_old_notes(repo):
    assert after(repo, {GUIDE: OLD_FAULTS.replace("及z", "及 z")}, SITE | {GUIDE: OLD_FAULTS}) == []


def test_a_second_fault_like_an_old_one_is_reported_at_the_new_line(repo):
    findings = after(repo, {GUIDE: "先看``x``。\n" + OLD_FAULTS}, SITE | {GUIDE: OLD_FAULTS})
    assert rules(findings) == [("rst/markup-spacing", 1)]


def test_a_copy_of_an_old_fault_is_new(repo):
    findings = after(
        repo, {GUIDE: "见``x``。\n\n甲。\n\n乙。\n\n见``x``。\n"}, SITE | {GUIDE: "甲。\n\n乙。\n\n见``x``。\n"}
    )
    assert rules(findings) == [("rst/markup-spacing", 1)]


def test_a_new_short_underline_does_not_bring_up_the_old_ones_that_look_like_it(repo):
    old = "first()\n::::\n\nsecond()\n::::\n"
    assert rules(after(repo, {GUIDE: old + "\nthird()\n::::\n"}, SITE | {GUIDE: old})) == [("rst/underline", 8)]


def test_an_edit_can_put_an_untouched_line_at_fault(repo):
    old = edited(API_PAGE, "条边，类型", "条边, 类型")
    findings = after(repo, {API: edited(old, "(x, ", "(x=0, ")}, FULL_SITE | {API: old})
    assert {finding.suggestion for finding in findings} == {"    - **x** (Tensor，可选) - 第 1 条边，类型为 float32。"}


def test_the_fixes_of_one_line_make_one_suggestion(repo):
    findings = after(repo, {GUIDE: "见:ref:`_cn_api_paddle_split`和``x``, 共2个。 \n"})
    assert len({finding.rule for finding in findings}) == 5
    assert {finding.suggestion for finding in findings} == {"见 :ref:`cn_api_paddle_split` 和 ``x``，共 2 个。"}


def test_the_fix_of_a_rule_that_is_off_does_not_ride_along(repo):
    settings = {".docsbot.yml": "extends: paddle\nrules: {text/cjk-spacing: off}\n"}
    (finding,) = after(repo, {GUIDE: "共2个, 都在。\n"}, SITE | settings)
    assert finding.suggestion == "共2个，都在。"


def test_renaming_a_label_breaks_the_references_elsewhere(repo):
    base = SITE | {GUIDE: ".. _start:\n\n开始\n----\n", "docs/faq.rst": "见 :ref:`入门 <Start>`，以及 start。\n"}
    (finding,) = after(repo, {GUIDE: ".. _begin:\n\n开始\n----\n"}, base)
    assert (finding.rule, finding.path) == ("rst/removed-label", "docs/faq.rst")
    assert finding.suggestion == "见 :ref:`入门 <begin>`，以及 start。"


def test_deleting_a_page_breaks_the_references_to_it(repo):
    findings = after(repo, {SPLIT: None})
    assert [(f.rule, f.path, f.line, f.suggestion) for f in findings] == [
        ("rst/removed-label", OVERVIEW, 3, None),
        ("rst/removed-label", API, 8, None),
    ]


def test_a_broken_reference_on_an_edited_line_is_reported_once(repo):
    findings = after(repo, {SPLIT: None, API: edited(API_PAGE, "求斜边", "算斜边")})
    assert [finding.line for finding in findings if finding.path == API] == [8]


def test_a_label_that_moves_to_another_page_is_not_removed(repo):
    assert after(repo, {SPLIT: None, GUIDE: ".. _cn_api_paddle_split:\n\n切分\n----\n"}) == []


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        ("docs/a.md", "共2个, 都在。<!-- docsbot: ignore -->\n共3个。\n", [("text/cjk-spacing", 2)]),
        ("docs/a.md", "共2个, 都在。<!-- docsbot: ignore text/cjk-spacing -->\n", [("text/punctuation", 1)]),
        ("docs/a.md", "<!-- docsbot: ignore -->\n共2个。\n共3个。\n", [("text/cjk-spacing", 3)]),
        ("docs/a.md", "共2个。<!-- dochooks: skip-line -->\n", []),
        (
            GUIDE,
            ".. docsbot: ignore rst/markup-spacing, text/punctuation\n\n见``x``, 共2个。\n",
            [("text/cjk-spacing", 3)],
        ),
    ],
)
def test_silencing(repo, path, text, left):
    assert rules(after(repo, {path: text})) == left


@pytest.mark.parametrize("path", [API, MAPPING])
def test_crlf_and_a_byte_order_mark_change_nothing(repo, path):
    text = {API: API_PAGE, MAPPING: MAPPING_PAGE}[path]
    assert after(repo, {path: "\ufeff" + text.replace("\n", "\r\n")}) == []


def test_a_page_that_cannot_be_read_is_a_finding(repo):
    (finding,) = after(repo, {API: API_PAGE.encode("gbk"), OVERVIEW: SITE[OVERVIEW]})
    assert (finding.rule, finding.severity) == ("text/unreadable", "error")
    assert "line 8 is not UTF-8" in finding.message


def test_lines_that_end_in_cr_alone_are_named_as_the_cause(repo):
    (finding,) = after(repo, {MAPPING: MAPPING_PAGE.replace("\n", "\r")})
    assert (finding.rule, "CR alone" in finding.message) == ("text/unreadable", True)


@pytest.mark.parametrize("path", [API, MAPPING])
def test_padding_at_the_ends_of_lines_raises_nothing_else(repo, path):
    findings = after(repo, {path: FULL_SITE[path].replace("\n", "  \n")})
    assert {finding.rule for finding in findings} == {"text/trailing-space"}


def test_a_page_with_a_conflict_gets_no_other_finding(repo):
    text = f"{'<' * 7} ours\n共2个很长很长的句子\n{'=' * 7}\n共 3 个\n{'>' * 7} theirs\n"
    assert rules(after(repo, {GUIDE: text})) == [("merge/conflict-marker", 1)]


def test_files_outside_the_pages_are_left_alone(repo):
    settings = {".docsbot.yml": "extends: paddle\nreview: {exclude: [docs/guides/*]}\n"}
    assert after(repo, {GUIDE: OLD_FAULTS, "README.md": OLD_FAULTS, "docs/a.py": OLD_FAULTS}, SITE | settings) == []


def test_another_project_neither_gets_nor_imports_the_rules(repo):
    repo.propose({GUIDE: "开始。\n"}, {GUIDE: OLD_FAULTS})
    script = "import sys; from docsbot.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, "check", "--repo", repo.path, "--base", "main", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert '"findings":[]' in "".join(done.stdout.split())
    assert not {"docsbot.review.rules.text", "docsbot.projects", "pyromark"} & set(done.stderr.split())
