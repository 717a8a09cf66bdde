"""The differences between two branches, as text."""

from docsbot.model.messages import Language, Message
from docsbot.render.markdown import paragraphs
from docsbot.render.terminal import printable
from docsbot.review.audit.differences import LIKELY
from docsbot.review.drift import Drift

_DISAGREE = Message("Entries on which the branches disagree", "两个分支说法不一致的条目")
_ONE_SIDED = Message("Entries that only one branch lists", "只在一个分支中列出的条目")
_VERSIONS = Message("Versions that {other} has too: {versions}. ", "与 {other} 共有的版本：{versions}。")
_SUMMARY = Message(
    "Entries compared: {compared}. APIs that differ: {apis}.", "已比对条目：{compared} 个。不一致的 API：{apis} 个。"
)


def drift_text(drift: Drift, language: Language) -> str:
    sections = []
    for title, likely in ((_DISAGREE, True), (_ONE_SIDED, False)):
        found = [each for each in drift.differences if (each.likelihood >= LIKELY) == likely]
        lines = [printable(f"{each.path}:{each.line}: {each.message.render(language)} [{each.kind}]") for each in found]
        sections += ["\n".join([f"{title.format(language)} ({len(lines)})", *lines])] * bool(lines)
    apis = len({each.api for each in drift.differences if each.api and each.likelihood >= LIKELY})
    versions = _VERSIONS.format(language, other=drift.other, versions=drift.versions) if drift.versions else ""
    return paragraphs(*sections, versions + _SUMMARY.format(language, compared=drift.compared, apis=apis))
