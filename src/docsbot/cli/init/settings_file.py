"""The text of a new `.docsbot.yml`, with a comment on each thing that a maintainer may want to change."""

from textwrap import indent

import yaml
from msgspec import Struct
from msgspec.structs import fields

from docsbot.cli.init.detect import Choice
from docsbot.model.messages import Message, Trusted
from docsbot.model.settings.loading import load_settings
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
    "docs": Message("The files of the docs, whose links are checked.", "文档文件，其中的链接会被检查。"),
    "support": Message(
        "Your support tables, and their words. Check that each status stands under the right key.",
        "支持情况表格及其用词。请核对各状态用词的归类是否正确。",
    ),
    "url": Message("Where a pull request's build shows a page.", "PR 预览站点中页面的地址。"),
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
        choice.docs and entry("docs", choice.docs),
        choice.versions and section("versions", choice.versions),
        choice.support and entry("support", _as_written(choice.support)),
        choice.preview_url and section("previews", {"url": choice.preview_url}),
        (choice.versions or load_settings(choice.preset and f"extends: {choice.preset}").versions.dirs)
        and _STRICTER.format(choice.language, rule=Trusted(MISSING_PROSE.id)),
        evidence_workflow and section("evidence", {"workflow": evidence_workflow}),
        section("bot", {"trial": trial}),
    ]
    return "\n".join(part for part in parts if part and isinstance(part, str))


def _as_written(value: object) -> object:
    """Settings as plain lists and mappings, without the keys that have their defaults."""
    if isinstance(value, Struct):
        given = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: _as_written(own) for field, own in given if own != field.default and own != {}}
    if isinstance(value, dict):
        return {key: _as_written(own) for key, own in value.items()}
    return list(map(_as_written, value)) if isinstance(value, tuple) else value
