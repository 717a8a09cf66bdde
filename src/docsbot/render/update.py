"""What an update did, as Markdown that reads well in a terminal and can be pasted into a pull request."""

from collections.abc import Iterable, Sequence

from docsbot.model.messages import Language, Message, Text, quote
from docsbot.model.report import Waiver
from docsbot.model.update import ApiNote, Update
from docsbot.render.markdown import paragraphs

MOST_CHARACTERS = 12_000
"""For each of the lists. Together they must fit a pull request's description."""
_MOST_APIS_IN_A_LINE = 20

_NOTHING = Message("The results prove nothing that the pages lack.", "测试结果没有证实新的支持项，文档无需更新。")
_WROTE = Message("Wrote what the tests prove:", "已根据测试结果写入：")
_WOULD_WRITE = Message("Would write what the tests prove:", "将根据测试结果写入：")
_FAILED = Message("Listed as supported, but failed. Nothing was withdrawn:", "文档列为支持，但测试未通过（未作修改）：")
_WITHHELD = Message("Passed, but left for a person to write:", "测试通过，但需要人工确认后再写入文档：")
_UNUSED = Message("Not used:", "未采用的结果：")
_LINE = Message("{apis} in {versions}: {text}", "{apis}（{versions}）：{text}")
_MORE_LINES = Message("and {count} more lines", "另有 {count} 行")
_WAIVER_REASON = Message("not proved there", "未在这些版本上验证")


def render_update(update: Update, language: Language, *, written: bool) -> str:
    lists = [
        (_WROTE if written else _WOULD_WRITE, _lines(update.written)),
        (_FAILED, _lines(update.failed)),
        (_WITHHELD, [*_lines(update.withheld), *update.patch.declined]),
        (_UNUSED, _lines(update.unused)),
    ]
    return paragraphs(
        "" if update.written or update.withheld or update.patch.declined else _NOTHING.format(language),
        *(f"{title.format(language)}\n\n{_listed(lines, language)}" for title, lines in lists if lines),
        *(_waiver_line(waiver, language) for waiver in update.waivers),
    )


def _lines(notes: Iterable[ApiNote]) -> list[Text]:
    """APIs share a line if the same is said of them in the same versions."""
    dtypes: dict[tuple[str, str, Text], dict[str, None]] = {}
    for note in notes:
        dtypes.setdefault((note.api, note.version, note.text), {})[note.dtype] = None
    versions: dict[tuple[str, Text], list[str]] = {}
    for (api, version, text), names in dtypes.items():
        versions.setdefault((f"{api} {' '.join(names)}".strip(), text), []).append(version)
    apis: dict[tuple[tuple[str, ...], Text], list[str]] = {}
    for (api, text), labels in versions.items():
        apis.setdefault((tuple(labels), text), []).append(api)
    # The rarer things come first, so that they are not the ones cut off.
    return [
        _LINE(apis=names[start : start + _MOST_APIS_IN_A_LINE], versions=labels, text=text)
        for (labels, text), names in sorted(apis.items(), key=lambda group: len(group[1]))
        for start in range(0, len(names), _MOST_APIS_IN_A_LINE)
    ]


def _listed(lines: Sequence[Text], language: Language) -> str:
    listed = ""
    for number, line in enumerate(lines):
        item = f"- {line.render(language)}\n"
        if len(listed) + len(item) > MOST_CHARACTERS:
            return f"{listed}- {_MORE_LINES.format(language, count=len(lines) - number)}"
        listed += item
    return listed.rstrip()


def _waiver_line(waiver: Waiver, language: Language) -> str:
    names = [*waiver.versions, *map(quote, waiver.apis)]
    return f"/docsbot skip-versions {' '.join(names)} -- {_WAIVER_REASON.format(language)}"
