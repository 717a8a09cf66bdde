"""Proving a patch before it is written or pushed: the patched tree is read again, and may be no worse than before."""

from collections.abc import Callable, Iterator

from docsbot.git import WorkTree
from docsbot.git.change import PatchChange
from docsbot.model.cache import cache_scope
from docsbot.model.findings import Finding
from docsbot.model.messages import Message, Text
from docsbot.model.patch import Patch
from docsbot.model.paths import is_text
from docsbot.model.settings import Settings
from docsbot.model.tree import PatchedTree, Tree
from docsbot.pages.examples import broken_fence
from docsbot.review.catalog import active_rules
from docsbot.review.context import Review
from docsbot.review.runner import run_rules
from docsbot.site.change import VersionedChange
from docsbot.sync.references import Location, Transfer, keep_whole

Excuse = Callable[[Finding], bool]

_UNWATCHED = Message(
    "git is told to ignore or overlook it, so an edit there would never be committed.",
    "该文件已被 git 忽略，即使修改也不会提交。",
)
_NEW_ERROR = Message("it would gain an error on line {line}. {error}", "修改后第 {line} 行会出现错误：{error}")
_BROKEN_CODE = Message(
    "the {language} code on line {line} would no longer parse. Make the edit by hand.",
    "修改后第 {line} 行起的 {language} 代码将无法解析，请手动修改。",
)


@cache_scope()
def prove(patch: Patch, tree: Tree, settings: Settings, excused: Excuse | None = None) -> Patch:
    """The patch less each file that it would harm. Leaving one out can harm another, so the rest is proved again."""
    while harm := find_harm(patch, tree, settings, excused) or _dead_references(patch, tree, settings):
        patch = patch.without(harm)
    return patch


@cache_scope()
def find_harm(patch: Patch, tree: Tree, settings: Settings, excused: Excuse | None = None) -> dict[str, Text]:
    """Why each file that must not be written must not. `excused` passes errors that are not the patch's doing."""
    return dict(_new_errors(patch, tree, settings, excused)) | find_damage(patch, tree, settings)


def find_damage(patch: Patch, tree: Tree, _: Settings) -> dict[str, Text]:
    """The part of the proof that runs no rule, and is cheap enough for every check."""
    damage, patched = {}, PatchedTree(tree, patch.files)
    for path in filter(is_text, patch.files):
        if fence := broken_fence(tree.text_or_empty(patch.renamed.get(path, path)), patched.text_or_empty(path)):
            damage[path] = _BROKEN_CODE(language=fence.language, line=fence.lines.start)
    unwatched = tree.unwatched(patch.files) if patch.files and isinstance(tree, WorkTree) else ()
    return damage | dict.fromkeys(sorted(unwatched), _UNWATCHED())


def _dead_references(patch: Patch, tree: Tree, settings: Settings) -> dict[str, Text]:
    """A planner that copies pages asks this itself, since it knows their sources. Here each page is its own source."""
    paths = (path for path in patch.files if path not in patch.renamed.values())
    pages = {path: Location(tree, patch.renamed.get(path, path)) for path in paths}
    return keep_whole([Transfer(page, page, page, path) for path, page in pages.items()], patch.files, settings)[1]


def _new_errors(patch: Patch, tree: Tree, settings: Settings, excused: Excuse | None) -> Iterator[tuple[str, Text]]:
    if not patch.files:
        return
    review = Review(VersionedChange(PatchChange(tree, patch), settings))
    # The rules about a whole change ask whether it is complete and tested, which a patch need not be.
    for finding in run_rules(review, [rule for rule in active_rules(review) if rule.scope is not Review]):
        if finding.severity == "error" and finding.path in patch.files and not (excused and excused(finding)):
            yield finding.path, _NEW_ERROR(line=finding.line, error=finding.message)
