"""Two pull requests followed day by day: one whose pages move away, and one that its author abandons."""

from datetime import timedelta

from docsbot.bot.triage.decision import day
from tests.bot.triage.days import CLOSING, STALE, actions, diary, notices, triage, wait
from tests.bot.triage.pages import FLIP, GONE, MAPPINGS, NEW, NOW, TABLES, copies, sections
from tests.standins.project import GUIDE_SETTINGS, update


def start_on_a_release_branch(forge):
    root = forge.commit({".docsbot.yml": "extends: ascend\n", "setup.py": ""})
    forge.commit(TABLES, "v2.7.1", onto=root)
    return forge.open_pull(FLIP, base="v2.7.1")


def test_the_pages_move_to_another_branch_while_nobody_reviews(forge):
    pull = start_on_a_release_branch(forge)
    update(pull)
    happenings = {
        1: lambda: pull.comment("Docs pipeline passed.", by="ascend-robot"),
        5: lambda: forge.commit(copies(NEW, NOW, sections())),
        13: lambda: forge.commit(GONE, "v2.7.1"),
    }
    assert diary(forge, 15, happenings) == {5: ["explain"]}
    (notice,) = notices(pull)
    assert notice.startswith(
        f"@contributor 此 PR 创建之后，`torch.md` 已另行收录于 `main` 分支的 `{NEW}/pytorch_2-13-0/torch.md`。"
        "条目格式也已改变。现有版本：`2.7.1`、`2.12.0`、`2.13.0`。目标分支上的旧页面仍在，请与维护者确认应修改哪一处。"
    )
    wait(forge, 100)
    (item,) = triage(forge).pulls
    assert (item.turn, item.days, item.actions, pull.state) == ("reviewers", 115, (), "open")
    assert "已迁移到 `main` 分支的" in item.stuck[0].message
    assert STALE not in pull.labels


def test_the_ordinary_review_says_so_too_and_triage_does_not_repeat_it(forge):
    pull = start_on_a_release_branch(forge)
    forge.commit(copies(NEW, NOW, sections()))
    forge.commit(GONE, "v2.7.1")
    update(pull)
    assert f"`{NEW}/pytorch_2-13-0/torch.md`" in pull.summary.body
    assert "去掉对其的修改" not in pull.summary.body
    assert actions(forge, after=1) == {}


def test_a_pull_request_opened_beside_the_new_pages_is_meant_for_its_branch(forge):
    start_on_a_release_branch(forge).close()
    forge.commit(copies(NEW, NOW, sections()))
    wait(forge, 1)
    forge.open_pull(FLIP, base="v2.7.1")
    assert actions(forge, after=1) == {}


def test_the_author_answers_one_review_and_never_the_second(forge):
    def mapping(note):
        return f"## [ 功能缺失 ]torch.cuda.pick_device\n\n{note}\n"

    path = f"{MAPPINGS}/cuda/torch.cuda.pick_device.md"
    forge.commit({".docsbot.yml": GUIDE_SETTINGS + CLOSING, "docs/index.md": "# 文档\n"})
    pull, opened = forge.open_pull({path: mapping("暂无对应。")}), forge.now
    happenings = {
        2: lambda: pull.comment("Please give the signature.", by="maintainer", path=path, line=3),
        4: lambda: (pull.reply(pull.threads[0], "Done."), pull.push({path: mapping("尚无对应的接口。")})),
        7: lambda: pull.comment("This also needs a converter and its test.", by="maintainer", path=path, line=1),
        15: lambda: pull.comment("The preview is ready.", by="preview[bot]"),
        30: lambda: pull.label("contributor", by="maintainer"),
    }
    assert diary(forge, 43, happenings) == {21: ["remind"], 35: ["label", "warn"], 42: ["close"]}
    reminder, warning, farewell = notices(pull)
    assert reminder.startswith("@contributor This pull request is waiting for you, and has been quiet for 14 days.")
    assert "\n- Review threads with no reply: 1" in reminder
    assert f"on or after {day(opened + timedelta(days=42))}" in warning
    assert farewell.startswith("Closed")
    assert (pull.state, STALE in pull.labels) == ("closed", True)
