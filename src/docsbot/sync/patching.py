"""From copies that were given edits to the patch that writes them."""

from collections.abc import Sequence

from msgspec.structs import replace

from docsbot.evidence.claims import find_claims
from docsbot.model.messages import Message
from docsbot.model.patch import Patch
from docsbot.model.tree import LargeFile, Tree
from docsbot.pages.endings import rewritten
from docsbot.pages.page import Page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.entry_changes import page_changes
from docsbot.site.placeholders import expand
from docsbot.sync.carry import Carried

_CLAIM = Message("{api} in {versions}", "{api}：{versions}")


def patch_of(carried: Sequence[Carried], tree: Tree, vocabulary: Vocabulary) -> Patch:
    """The writes to `tree` that give these copies, each saved the way that its file was."""
    files: dict[str, bytes | None] = {}
    for each in carried:
        before, after, content = each.before, each.after, each.after.new
        if after.path != before.path:
            files[before.path] = None
        if isinstance(content, Page):
            saved_like = tree.read(before.path) or tree.read(each.sources[0].path) or b""
            content = rewritten(saved_like, expand(content.text, after.version))
        if not isinstance(content, LargeFile) and content != tree.read_binary(after.path):
            files[after.path] = content
    copies = [replace(each.after, old_path=each.before.path, old=each.before.new) for each in carried]
    claims = find_claims(page_changes(copies, vocabulary))
    return Patch(
        files=files,
        renamed={each.after.path: each.before.path for each in carried if each.after.path != each.before.path},
        cautions=tuple(dict.fromkeys(caution for each in carried for caution in each.cautions)),
        untested=tuple(_CLAIM(api=claim.api, versions=claim.versions) for claim in claims),
    )
