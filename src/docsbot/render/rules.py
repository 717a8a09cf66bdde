"""The rules as a list in the terminal, and as the page in the docs."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import indent

from docsbot.model.messages import Language, Message
from docsbot.render.markdown import fenced
from docsbot.review.rule import Rule

INTRODUCTION = Message(
    "# Rules\n\n"
    "An error fails the check, a warning is shown on its line, and a note appears only in the summary. The tables\n"
    "give each rule's default; a rule may give one of its faults another severity.\n"
    "[Page review](page-review.md) says how to change a severity, switch a rule off or silence one line.\n\n"
    "This page is the output of `docsbot rules --format markdown`.",
    "# 规则\n\n"
    "error 会使检查失败，warning 显示在对应的行上，note 只出现在汇总评论中。表中是各规则的默认级别，\n"
    "个别问题可能以其他级别报告。调整级别、关闭规则或忽略某一行的方法见[页面检查](page-review.md)。\n\n"
    "本页由 `docsbot rules --format markdown --language zh` 生成。",
)
COLUMNS = Message("| Rule | Severity | About |", "| 规则 | 级别 | 说明 |")
BAD = Message("Reported:", "会报告：")
GOOD = Message("Accepted:", "正确写法：")


def rule_list(rules: Sequence[Rule], language: Language) -> str:
    width = max(len(rule.id) for rule in rules)
    return "\n".join(f"{rule.id:{width}}  {rule.severity:7}  {_about(rule, language)}" for rule in rules)


def rule_details(rules: Sequence[Rule], language: Language) -> str:
    parts = []
    for rule in rules:
        parts.append(f"{rule.id} ({rule.severity})\n{_about(rule, language)}")
        parts += [f"{caption}\n{indent(text, '    ')}" for caption, text in _examples(rule, language)]
    return "\n\n".join(parts)


def rules_page(rules: Sequence[Rule], language: Language) -> str:
    parts = [str(INTRODUCTION.format(language))]
    for family, members in groupby(rules, lambda rule: rule.id.partition("/")[0]):
        rows, examples = [COLUMNS.format(language), "|---|---|---|"], []
        for rule in members:
            about = _about(rule, language).replace("|", "\\|")
            rows.append(f"| `{rule.id}` | {rule.severity} | {about} |")
            if blocks := [f"{caption}\n\n{fenced(text, 'text')}" for caption, text in _examples(rule, language)]:
                examples += [f"<details><summary><code>{rule.id}</code></summary>", *blocks, "</details>"]
        parts += [f"## {family}", "\n".join(rows), *examples]
    return "\n\n".join(parts)


def _about(rule: Rule, language: Language) -> str:
    return rule.about.format(language)


def _examples(rule: Rule, language: Language) -> list[tuple[str, str]]:
    pairs = ((BAD, rule.bad), (GOOD, rule.good))
    return [(caption.format(language), _with_visible_ends(text, rule)) for caption, text in pairs if text]


def _with_visible_ends(text: str, rule: Rule) -> str:
    """Where the two examples differ only in the white space at their ends, that is drawn."""
    if rule.bad.rstrip() == rule.good.rstrip():
        return text.rstrip() + text[len(text.rstrip()) :].replace(" ", "␣").replace("\n", "↵")
    return text.rstrip("\n")
