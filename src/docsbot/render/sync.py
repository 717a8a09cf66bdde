"""What a sync did, for the terminal."""

from collections.abc import Sequence

from docsbot.model.messages import Language, Message, Text, Trusted, as_text
from docsbot.model.patch import Patch
from docsbot.render.terminal import printable

_NOTHING = Message("No version lacks an edit that it must have.", "没有必须同步的修改。")
_WROTE = Message("Wrote:", "已写入：")
_WOULD_WRITE = Message("Would write:", "将会写入：")
_DELETED = Message(" (deleted)", "（删除）")
UNTESTED = Message("Copied as supported, but not tested there:", "以下支持声明只是复制，尚未在这些版本上测试：")
LOOK = Message("Have a look:", "请留意：")
_BY_HAND = Message("Left to do by hand:", "需要手动处理：")


def render_sync(patch: Patch, language: Language, *, written: bool) -> str:
    files = [path + (_DELETED.format(language) if content is None else "") for path, content in patch.files.items()]
    sections: list[tuple[Message, Sequence[Text]]] = [
        (_WROTE if written else _WOULD_WRITE, [as_text(Trusted(file)) for file in files]),
        (UNTESTED, patch.untested),
        (LOOK, patch.cautions),
        (_BY_HAND, patch.declined),
    ]
    texts = [
        "\n".join([title.format(language), *(f"  {printable(item.render(language))}" for item in items)])
        for title, items in sections
        if items
    ]
    return "\n\n".join(texts) or _NOTHING.format(language)
