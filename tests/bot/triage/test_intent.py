"""What a reviewer's words ask of the author."""

import pytest

from docsbot.bot.triage.intent import approves, intent_of

PHRASES = ("lgtm", "/lgtm", "/approve")


@pytest.mark.parametrize(
    "words",
    [
        "I will review this next week.",
        "I’ll take a look tomorrow",
        "Thanks for the PR! Will get to it after the release.",
        "Sorry for the delay, I need more time.",
        "Thanks for fixing the table. I'll check it on Monday.",
        "Thanks for adding the missing example!",
        "On my list.",
        "Please bear with us, the release comes first.",
        "I think I can get to this soon.",
        "Needs a second review.",
        "Could someone from the docs team review this?",
        "PTAL",
        "Can anyone take a look?",
        "Requesting a fresh review, please.",
        "CI is broken on main, I will fix it.",
        "Need to discuss this with the team first.",
        "The CI failure is unrelated.",
        "You don't need to do anything.",
        "需要等 2.13 发布后再合入",
        "LGTM once CI passes",
        "Nice work 🎉",
        "👍",
        "我下周看一下",
        "收到，下周评审。",
        "最近比较忙，请稍等。",
        "请各位帮忙看看",
        "麻烦重新检视一下",
        "感谢修改，我们会尽快处理。",
    ],
)
def test_a_promise_a_call_for_review_and_thanks_ask_nothing(words):
    assert intent_of(words.lower()) == intent_of(words.lower(), on_a_line=True) == "nothing"


@pytest.mark.parametrize(
    "words",
    [
        "Please reword this.",
        "Thanks! Could you add an example?",
        "Why was this row removed?",
        "The link in the second row is broken.",
        "This also needs a converter and its test.",
        "Rebase on main first.",
        "I will review this once you fix the table.",
        "Please address the review comments.",
        "Please add a test, and I will merge it.",
        "I think the old title was clearer.",
        "LGTM once you fix the table",
        "Please resolve the merge conflicts.",
        "Please update the table before we merge.",
        "Can we drop this paragraph?",
        "请参考我的评论修改",
        "请补充测试",
        "感谢贡献，参数说明有误。",
        "修改表格后我再评审",
        "请处理检视意见",
        "我觉得这里用表格更好",
    ],
)
def test_a_question_an_instruction_and_a_named_fault_are_work(words):
    assert intent_of(words.lower()) == "work"


@pytest.mark.parametrize("words", ["Not yet.", "The other version has a table here.", "另一个版本是表格"])
def test_any_other_statement_is_concrete_only_on_a_line_of_the_diff(words):
    assert (intent_of(words.lower()), intent_of(words.lower(), on_a_line=True)) == ("unclear", "work")


@pytest.mark.parametrize(
    "line",
    [
        "LGTM",
        "LGTM, thanks for helping with this!",
        "/lgtm 👍",
        "LGTM，辛苦了",
        "LGTM，没有问题",
        "LGTM, I will merge it after the release",
    ],
)
def test_approvals(line):
    assert approves(line.lower(), PHRASES)


@pytest.mark.parametrize(
    "line",
    [
        "LGTM once you fix the table",
        "LGTM once the table is fixed, then I will merge",
        "LGTM, but the title is long",
        "LGTM if CI passes",
        "LGTM. Please squash first.",
        "LGTM?",
        "LGTM，表格改完后即可",
        "/lgtm cancel",
        "not LGTM",
    ],
)
def test_a_condition_is_no_approval(line):
    assert not approves(line.lower(), PHRASES)
