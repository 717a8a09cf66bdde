"""Planned writes as the lines that they would change."""

from collections.abc import Iterator

from docsbot.model.errors import UnreadableFileError
from docsbot.model.patch import Patch
from docsbot.model.paths import IMAGE_SUFFIXES
from docsbot.model.tree import Tree, decode
from docsbot.pages.align import align, gaps
from docsbot.render.terminal import printable


def changed_lines(patch: Patch, before: Tree) -> Iterator[str]:
    """A renamed file shows only what differs from its old self. A file that is not text shows nothing."""
    old_names = set(patch.renamed.values())
    for path, content in patch.files.items():
        if path.lower().endswith(IMAGE_SUFFIXES) or (content is None and path in old_names):
            continue
        try:
            sides = (before.read(patch.renamed.get(path, path)), content)
            old, new = (decode(side, path).split("\n") if side else [] for side in sides)
        except UnreadableFileError:
            continue
        for removed, added in gaps(align(old, new), len(old), len(new)):
            lines = [f"{path}:{removed.start + 1}", *(f"-{old[i]}" for i in removed), *(f"+{new[j]}" for j in added)]
            yield "".join(f"{printable(line)}\n" for line in lines)
