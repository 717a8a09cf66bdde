"""What a patch writes and leaves, for the terminal and for a comment."""

from collections.abc import Sequence

from docsbot.model.messages import Language, Message, Text, Trusted, as_text
from docsbot.model.patch import Patch
from docsbot.render.markdown import paragraphs
from docsbot.render.terminal import printable

_NOTHING = Message("No version lacks an edit that it must have.", "没有必须同步的修改。")
_WROTE = Message("Wrote:", "已写入：")
_WOULD_WRITE = Message("Would write:", "将会写入：")
_DELETED = Message(" (deleted)", "（删除）")
UNTESTED = Message("Copied as supported, but not tested there:", "以下支持声明只是复制，尚未在这些版本上测试：")
LOOK = Message("Have a look:", "请留意：")
BY_HAND = Message("Left to do by hand:", "需要手动处理：")
_MORE = Message("and {count} more", "另有 {count} 项")


def render_sync(patch: Patch, language: Language, *, written: bool) -> str:
    return paragraphs(*patch_sections(patch, language, written=written)) or _NOTHING.format(language)


def patch_sections(patch: Patch, language: Language, *, written: bool) -> list[str]:
    files = [path + (_DELETED.format(language) if content is None else "") for path, content in patch.files.items()]
    sections: list[tuple[Message, Sequence[Text]]] = [
        (_WROTE if written else _WOULD_WRITE, [as_text(Trusted(file)) for file in files]),
        (UNTESTED, patch.untested),
        (LOOK, patch.cautions),
        (BY_HAND, patch.declined),
    ]
    return [plain_list(title, items, language) for title, items in sections if items]


def plain_list(title: Message, items: Sequence[Text], language: Language) -> str:
    lines = [f"  {printable(item.render(language))}" for item in items]
    return "\n".join([title.format(language), *lines]) if items else ""


def listed(title: Message, items: Sequence[Text], language: Language, most: int) -> str:
    """The same in Markdown, cut after `most` items."""
    more = [_MORE(count=len(items) - most)] if len(items) > most else []
    bullets = "\n".join(f"- {item.render(language)}" for item in [*items[:most], *more])
    return paragraphs(title.format(language), bullets) if items else ""
