import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from docsbot.model.findings import Finding
from docsbot.model.messages import Message
from docsbot.model.report import EditSummary, Preview, Report, Waiver
from docsbot.render.annotations import render_annotations
from docsbot.render.comment import READABLE_LENGTH, render_comment
from docsbot.render.terminal import render_terminal
from tests.helpers.support import NEWEST, SETTINGS, copies, path, propose, row, table

PAGE, FLIPPED = table(row("torch.abs", "否")), table(row("torch.abs"))
MARKDOWN = MarkdownIt().enable("table")


def shown(repo, output_format, *arguments):
    return repo.docsbot("check", "--base", "main", "--format", output_format, *arguments).stdout


def test_one_edit_in_every_version_is_one_row_and_one_request(repo):
    propose(repo, PAGE, copies(FLIPPED))
    comment = shown(repo, "markdown")
    assert comment.startswith("**All 3 versions are in step. One claim still needs a passing test.**\n")
    assert "| `torch.abs` | unsupported → supported | all 3 | none found |" in comment
    assert "untested" not in comment
    assert comment.count("any one of these") == 1
    assert "**Reviewer:** this does not block merging." in comment


def test_a_lagging_change_opens_with_the_verdict_and_the_next_step(repo):
    propose(repo, PAGE, FLIPPED)
    verdict, next_step = shown(repo, "markdown").split("\n\n")[:2]
    assert verdict == "**Changes needed: one edit is missing in other versions.**"
    assert next_step.startswith("Comment `/docsbot sync-versions`")


def test_the_terminal_asks_once_for_the_tests_of_many_claims(repo):
    names = ["torch.abs", "torch.cos", "torch.sin"]
    propose(repo, table(*(row(name, "否") for name in names)), copies(table(*map(row, names))))
    text = shown(repo, "text")
    assert text.count("[evidence/unverified]") == 1
    assert "(torch.cos)" in text
    assert "(torch.sin)" in text


def test_no_space_parts_two_chinese_words():
    ask = Message("Test {what} please.", "请为 {what} 补充测试。")
    assert ask.format("zh", what=Message("them", "`a` 等 5 项")) == "请为 `a` 等 5 项补充测试。"
    assert ask.format("zh", what="项") == "请为 `项` 补充测试。"


def test_a_links_new_address_is_said_once(repo):
    pages = {".docsbot.yml": "docs: ['docs/*']\n", "docs/a.md": "## Steps\n", "docs/b.md": "# B\n"}
    repo.propose(pages, {"docs/b.md": "# B\n\nSee [this](a.md#step).\n"})
    assert shown(repo, "markdown").count("a.md#steps") == 1


def test_the_comment_shows_each_waiver(repo, tmp_path):
    propose(repo, PAGE, FLIPPED)
    (tmp_path / "text").write_text("/docsbot skip-versions 2.7.1 2.9.0 torch.abs -- no kernel there")
    comment = shown(repo, "markdown", "--description", tmp_path / "text")
    assert "- Waived in `2.7.1`, `2.9.0`: `torch.abs`, because `no kernel there`" in comment


def test_the_chinese_comment_renders_with_no_stray_marks(repo):
    propose(repo, PAGE, table(row("torch.abs"), row("torch.abs")), SETTINGS.replace("language: en", "language: zh"))
    html = MARKDOWN.render(shown(repo, "markdown"))
    assert "<strong>需要修改：" in html
    assert "**" not in html
    assert "`" not in html


def test_the_terminal_names_path_and_line_and_colours_only_when_asked(repo, monkeypatch):
    propose(repo, PAGE, FLIPPED)
    assert f"\n{path(NEWEST)}:7: error: This edit to `torch.abs`" in shown(repo, "text")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;31merror\x1b[0m" in shown(repo, "text")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shown(repo, "text")


def test_one_annotation_stands_for_all_lagging_versions(repo):
    propose(repo, PAGE, FLIPPED)
    assert shown(repo, "github").count(f"::error file={path(NEWEST)},line=7,endLine=7,title=mirror/missing::") == 1


def test_chinese_output_survives_an_ascii_locale(repo, monkeypatch):
    propose(repo, PAGE, FLIPPED, SETTINGS.replace("language: en", "language: zh"))
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "需要修改" in shown(repo, "text")


def quoting(text, count=1):
    message = Message("{text} is wrong, {number}.", "")
    findings = tuple(
        Finding(
            rule=f"a/b{n or ''}",
            severity="error",
            path=text,
            line=n + 1,
            end_line=n + 1,
            suggestion=text,
            message=message(text=text, number=n),
        )
        for n in range(count)
    )
    return Report(
        pages=(text,),
        findings=findings,
        edits=(EditSummary(text, Message("notes", "")(), (text,)),) * count,
        waivers=(Waiver((text,), (text,), text),),
        previews=(Preview(text, f"https://example.org/{text}"),) * count,
        file_url="https://example.org/{path}",
    )


HOSTILE = st.lists(
    st.sampled_from(
        [
            "@team",
            "`",
            "```",
            "|",
            "\\",
            "\n",
            "\r",
            "\n/lgtm\n",
            "<!-- docsbot",
            "</details>",
            "](x)",
            ")",
            " ",
            "\x1b[2J",
            "::",
            "**",
        ]
    ),
    min_size=1,
    max_size=8,
).map("".join)


@given(HOSTILE)
def test_quoted_text_stays_text_in_a_comment(text):
    comment = render_comment(quoting(text))
    html = MARKDOWN.render(comment)
    outside_code = re.sub(r"<code>.*?</code>", "", html)
    assert not re.search("@team|`|<!--", outside_code)
    assert not re.search(r"(?m)^\s*/|<!--", comment)
    assert html.count("<td>") == 3
    assert "<td>notes</td>" in html
    assert html.count("<details>") == html.count("</details>") == 1


@given(HOSTILE)
def test_quoted_text_cannot_drive_a_terminal_or_a_workflow(text):
    assert "\x1b" not in render_terminal(quoting(text), colour=False)
    annotation, _ = render_annotations(quoting(text)).splitlines()
    assert re.fullmatch(r"::error file=[^:,]*,line=1,endLine=1,title=a/b::.*", annotation)


@pytest.mark.parametrize("limit", [60_000, 30_000, 6_000])
def test_a_long_comment_is_cut_between_findings_and_says_so(limit):
    comment = render_comment(quoting("很长的名字" * 8, count=2000), limit=limit)
    assert len(comment.encode()) <= limit
    assert comment.count("<details>") == comment.count("</details>")
    listed = comment.count("is wrong")
    assert f"and {2000 - listed} more, left out for length" in comment


def test_a_report_that_cannot_be_cut_to_fit_keeps_its_verdict():
    assert render_comment(quoting("x", count=3), limit=100).startswith(
        "**Changes needed: 3 errors.**\n\nThe report is too"
    )


def test_findings_of_one_cause_are_one_item_with_their_true_count(repo):
    propose(repo, PAGE, copies(table(*(row(f"torch.op{number}", "可以") for number in range(300)))))
    comment = shown(repo, "markdown")
    assert comment.startswith("**Changes needed: 900 errors.**")
    assert "900 places have this, such as:" in comment
    assert comment.count("is none of") == 3


def test_edits_that_say_the_same_share_a_row(repo):
    before, after = (table(*(row(f"torch.op{number}", status) for number in range(40))) for status in "否是")
    propose(repo, before, copies(after))
    assert "`torch.op2` and 37 more | unsupported → supported | all 3 | none found |" in shown(repo, "markdown")


def test_versions_are_named_and_never_given_as_a_range(repo):
    versions = ["2.7.1", "2.9.0", "2.10.0", "2.13.0"]
    propose(repo, copies(PAGE, versions), copies(FLIPPED, "2.13.0"))
    assert "| 2.13.0; **missing in 2.7.1, 2.9.0, 2.10.0** |" in shown(repo, "markdown")


def test_fix_is_a_step_only_when_it_cures_something_that_is_asked_for(repo):
    repo.propose({".docsbot.yml": "review: {pages: ['docs/*']}\n"}, {"docs/a.rst": "共2个，见 :ref:`nowhere`。\n"})
    steps, _, notes = shown(repo, "markdown").partition("<details>")
    assert ("/docsbot fix" in steps, "/docsbot fix" in notes) == (False, True)
    repo.write({"docs/a.rst": "共2个，见``x``。\n"})
    steps, _, notes = shown(repo, "markdown").partition("<details>")
    assert ("/docsbot fix" in steps, "/docsbot fix" in notes) == (True, False)


def test_a_comment_stays_short_enough_to_read():
    assert (
        len(render_comment(quoting("很长的名字" * 8, count=2000)).replace("https://example.org/", ""))
        <= READABLE_LENGTH
    )
