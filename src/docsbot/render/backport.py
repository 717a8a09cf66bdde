"""What a backport did, for the terminal and for a pull request."""

from collections.abc import Sequence

from docsbot.git import Change
from docsbot.model.messages import Language, Message, Text, as_text, shortened
from docsbot.model.patch import Patch
from docsbot.model.paths import is_text
from docsbot.render.markdown import fenced, folded, paragraphs
from docsbot.render.sync import BY_HAND, LOOK, UNTESTED, listed, patch_sections, plain_list
from docsbot.render.writes import changed_lines
from docsbot.sync.backport.plan import Backport

_NOTHING = Message("There is nothing to carry to this branch.", "没有需要回合到本分支的内容。")
_FILES = Message("Pages that get the edits:", "将修改的页面：")
_PASSED_OVER = Message("Passed over:", "已跳过：")
_NOT_DOCS = Message("Not docs, so left to git:", "以下文件不是文档，请用 git 处理：")
_THE_EDITS = Message("The edits to make by hand, as the change made them:", "需要手动完成的修改（按原变更显示）：")
_CUT = Message("… and {count} more lines, which the change itself shows.", "…… 另有 {count} 行，请查看原变更。")

_MOST_LINES, _LONGEST_LINE = 200, 1000


def render_backport(plan: Backport, change: Change, language: Language, *, written: bool) -> str:
    sections = patch_sections(plan.patch, language, written=written) or [_NOTHING.format(language)]
    if edits := _edits_left(plan, change, language, _MOST_LINES):
        sections.append(f"{_THE_EDITS.format(language)}\n{edits}")
    return paragraphs(*sections, *(plain_list(title, items, language) for title, items in _omissions(plan)))


def backport_details(plan: Backport, change: Change, language: Language, limit: int, *, files: bool = False) -> str:
    """Markdown of at most `limit` bytes, with shorter lists if need be."""
    patch = plan.patch
    paths = [as_text(path) for path in patch.files] if files else []
    for most in (50, 15, 3, 1):
        edits = _edits_left(plan, change, language, 4 * most)
        text = paragraphs(
            listed(_FILES, paths, language, most),
            listed(BY_HAND, patch.declined, language, most),
            folded(_THE_EDITS.format(language), fenced(edits, "diff")) if edits and most > 1 else "",
            *(
                listed(title, items, language, most)
                for title, items in ((UNTESTED, patch.untested), (LOOK, patch.cautions), *_omissions(plan))
            ),
        )
        if len(text.encode()) <= limit:
            return text
    return ""


def _omissions(plan: Backport) -> list[tuple[Message, Sequence[Text]]]:
    return [(_PASSED_OVER, plan.passed_over), (_NOT_DOCS, [as_text(path) for path in plan.other_files])]


def _edits_left(plan: Backport, change: Change, language: Language, most: int) -> str:
    """The source's own edits to the pages that are left. A page that it adds, renames or deletes speaks for itself."""
    edited = (path for path in plan.left if is_text(path) and change.base.kind(path) and change.head.kind(path))
    edits = Patch(files={path: change.head.read(path) for path in edited})
    lines = "".join(changed_lines(edits, change.base)).splitlines()
    rest = [_CUT.format(language, count=len(lines) - most)] if len(lines) > most else []
    return "\n".join([*(shortened(line, _LONGEST_LINE) for line in lines[:most]), *rest])
