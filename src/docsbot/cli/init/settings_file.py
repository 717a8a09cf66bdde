"""The text of a new `.docsbot.yml`, with a comment on each thing that a maintainer may want to change."""

from textwrap import indent

import yaml

from docsbot.cli.init.detect import Choice
from docsbot.model.messages import Message, Trusted
from docsbot.review.rules.mirror import MISSING_PROSE

_ABOUT = {
    "extends": Message("A preset. What follows overrides it.", "预设配置，下面的设置会覆盖它。"),
    "language": Message("Of the bot's comments: en or zh.", "机器人评论所用的语言：zh 或 en。"),
    "dirs": Message(
        "One directory for each version. One with no number is the newest.", "每个版本一个目录，不带版本号的视为最新。"
    ),
    "order": Message("These follow the numbered releases, oldest first.", "以下目录排在带编号的版本之后，由旧到新。"),
    "other_sets": Message("Each of these is compared only within itself.", "以下每组目录只在组内互相比较。"),
    "frozen": Message("Never checked, never written.", "既不检查，也不写入。"),
    "exclude": Message("Files that are not copied between versions.", "不在版本间同步的文件。"),
    "policy": Message(
        "forward: an edit must reach every newer version. all: every version.",
        "forward：修改须同步到所有更新的版本；all：须同步到全部版本。",
    ),
    "support": Message("The words of your support tables.", "支持情况表格中的用词。"),
    "workflow": Message("The workflow whose results back support claims.", "为支持声明提供测试结果的工作流。"),
    "trial": Message(
        "With true, docsbot comments but never fails a pull request.", "设为 true 时只评论，不会让 PR 检查失败。"
    ),
}
_STRICTER = Message(
    "# Prose that another version lacks is a warning. To make it fail the check:\n# rules:\n#   {rule}: error\n",
    "# 正文修改未同步时只给警告。如需让检查失败：\n# rules:\n#   {rule}: error\n",
)


def settings_text(choice: Choice, *, trial: bool, evidence_workflow: str | None) -> str:
    def entry(key: str, value: object, depth: int = 0) -> str:
        # Short lists read best on one line, but a mapping of plain values does not.
        style = None if isinstance(value, list | dict) else False
        text = yaml.safe_dump({key: value}, allow_unicode=True, sort_keys=False, default_flow_style=style, width=110)
        return indent(f"# {_ABOUT[key].format(choice.language)}\n{text}", "  " * depth)

    def section(name: str, entries: dict[str, object]) -> str:
        return f"{name}:\n" + "".join(entry(key, value, 1) for key, value in entries.items())

    parts = [
        choice.preset and entry("extends", choice.preset),
        entry("language", choice.language),
        choice.versions and section("versions", choice.versions),
        choice.support and entry("support", choice.support),
        choice.preset != "paddle" and _STRICTER.format(choice.language, rule=Trusted(MISSING_PROSE.id)),
        evidence_workflow and section("evidence", {"workflow": evidence_workflow}),
        section("bot", {"trial": trial}),
    ]
    return "\n".join(part for part in parts if part and isinstance(part, str))
