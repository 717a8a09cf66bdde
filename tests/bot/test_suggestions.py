"""Comments on the lines of the diff."""

import re

import pytest

from tests.standins.project import (
    GUIDE,
    NEWEST,
    assert_settled,
    command,
    cured,
    faulty,
    guide,
    page,
    start,
    start_guides,
    update,
)


def test_suggestions_are_posted_once_and_can_be_applied(forge):
    start_guides(forge)
    pull = forge.open_pull({GUIDE: guide(faulty(1), faulty(2))})
    update(pull)
    assert [(thread.path, thread.line) for thread in pull.threads] == [(GUIDE, 4), (GUIDE, 6)]
    if forge.name == "github":
        assert [review["commit"] for review in pull.reviews] == [pull.head]
        assert pull.threads[0].body.endswith(f"```suggestion\n{cured(1)}\n```")
    else:
        assert pull.threads[0].body.endswith(f"```diff\n-{faulty(1)}\n+{cured(1)}\n```")
    assert_settled(pull)


def test_a_later_push_adds_only_what_is_new_and_resolves_what_is_cured(forge):
    start_guides(forge)
    pull = forge.open_pull({GUIDE: guide(faulty(1), faulty(2), faulty(3))})
    update(pull)
    pull.reply(pull.threads[2], "Why is that?")
    pull.push({GUIDE: guide("新的一段。", faulty(1), cured(2), cured(3), faulty(4))})
    update(pull)
    assert [re.search(r"第 (\d)", thread.body)[1] for thread in pull.threads] == ["1", "2", "3", "4"]
    assert [thread.resolved for thread in pull.threads] == [False, True, False, False]
    assert_settled(pull)


def test_equal_lines_each_get_their_suggestion(forge):
    start_guides(forge)
    pull = forge.open_pull({GUIDE: guide(faulty(1), faulty(1))})
    update(pull)
    assert [thread.line for thread in pull.threads] == [4, 6]
    assert_settled(pull)


def test_past_the_cap_findings_stay_in_the_summary_on_every_run(forge):
    start_guides(forge, "bot:\n  max_inline: 2\n")
    pull = forge.open_pull({GUIDE: guide(*map(faulty, range(4)))})
    update(pull)
    assert len(pull.threads) == 2
    assert "tour_cn.rst:10" in pull.summary.body
    assert_settled(pull)


def test_a_finding_outside_the_diff_goes_to_the_summary(forge):
    start_guides(forge)
    forge.commit({GUIDE: guide(cured(1))})
    pull = forge.open_pull({"docs/guides/start_cn.rst": "开始\n====\n\n正文。\n"})
    outcome = update(pull)
    assert outcome.report.failed
    assert all(thread.path != GUIDE for thread in pull.threads)
    assert all(request.status < 400 for request in forge.writes)


def test_refused_anchors_fall_back_to_the_summary_and_are_not_tried_again(forge):
    start_guides(forge)
    pull = forge.open_pull({GUIDE: guide(faulty(1))})
    forge.fail("POST", r"/pulls/1/(reviews|comments)$", 422)
    update(pull)
    assert pull.threads == []
    assert "tour_cn.rst:4" in pull.summary.body
    assert_settled(pull)


def test_a_repeated_suggestion_is_deleted_unless_someone_answered_it(forge):
    start_guides(forge)
    pull = forge.open_pull({GUIDE: guide(faulty(1))})
    update(pull)
    (first,) = pull.threads
    _, answered = (pull.comment(first.body, forge.bot, path=GUIDE, line=4) for _ in range(2))
    pull.reply(answered, "Agreed.")
    update(pull)
    assert pull.threads == [first, answered]


def test_an_outdated_comment_that_it_may_not_resolve_is_deleted_unless_it_has_a_reply(github):
    start_guides(github)
    github.can_push = False
    pull = github.open_pull({GUIDE: guide(faulty(1), faulty(2))})
    update(pull)
    pull.reply(answered := pull.threads[1], "Why?")
    pull.push({GUIDE: guide(cured(1), cured(2))})
    assert update(pull).forbidden == ()
    assert (pull.threads, pull.status) == ([answered], "success")
    assert_settled(pull)


@pytest.mark.parametrize(("setting", "threads"), [("", 0), ("  max_inline: 15\n", 1)])
def test_a_trial_opens_no_thread_unless_told_to(forge, setting, threads):
    start_guides(forge, "bot:\n  trial: true\n" + setting)
    update(pull := forge.open_pull({GUIDE: guide(faulty(1))}))
    assert len(pull.threads) == threads
    assert threads or GUIDE in pull.summary.body


@pytest.mark.parametrize("status", [400, 404])
def test_a_thread_that_will_not_resolve_does_not_fail_the_review(gitcode, status):
    start_guides(gitcode)
    pull = gitcode.open_pull({GUIDE: guide(faulty(1))})
    update(pull)
    pull.push({GUIDE: guide(cured(1))})
    gitcode.fail("PUT", "/comments/", status, times=99)
    update(pull)
    assert pull.status == "success"


def test_a_suggestion_cannot_command_another_robot(forge):
    start_guides(forge)
    pull = forge.open_pull({GUIDE: guide(f"/lgtm {faulty(1)}")})
    update(pull)
    assert len(pull.threads) == 1
    for note in pull.threads + pull.comments:
        assert not re.search(r"(?m)^\s*/lgtm", note.body)


def test_fix_pushes_every_suggestion(forge):
    start_guides(forge)
    pull = forge.open_pull({GUIDE: guide(faulty(1), faulty(2))}, author="maintainer", fork=False)
    update(pull)
    assert "Pushed" in command(pull, "/docsbot fix")
    assert (pull.read(GUIDE), pull.status) == (guide(cured(1), cured(2)), "success")
    assert all(thread.resolved for thread in pull.threads)


def test_a_remark_without_a_fix_is_not_repeated_when_its_line_is_reworded(forge):
    start(forge)
    pull = forge.open_pull({NEWEST: page(var="也许|-")})
    update(pull)
    pull.push({NEWEST: page(var="也许|另见说明")})
    update(pull)
    assert [("也许" in thread.body, thread.resolved) for thread in pull.threads] == [(True, False)]
