"""Planned writes as the lines that they would change."""

from collections.abc import Iterator, Mapping

from docsbot.model.paths import is_text
from docsbot.model.tree import Tree, decode
from docsbot.pages.align import align, gaps
from docsbot.render.terminal import printable


def changed_lines(writes: Mapping[str, bytes | None], before: Tree) -> Iterator[str]:
    for path in filter(is_text, writes):
        old, new = (decode(side, path).split("\n") if side else [] for side in (before.read(path), writes[path]))
        for removed, added in gaps(align(old, new), len(old), len(new)):
            lines = [f"{path}:{removed.start + 1}", *(f"-{old[i]}" for i in removed), *(f"+{new[j]}" for j in added)]
            yield "".join(f"{printable(line)}\n" for line in lines)
