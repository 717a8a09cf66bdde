"""What a dead reference was most likely meant to be. An address is offered only where one answer stands out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonpath
from posixpath import basename, dirname
from urllib.parse import quote, unquote

from docsbot.git import FileChange
from docsbot.model.paths import join
from docsbot.pages.align import align
from docsbot.pages.typos import is_one_edit_away
from docsbot.site.breaks import DeadReference
from docsbot.site.generators.base import resolved, without_suffix
from docsbot.site.site import LINKING_SUFFIXES, Site, split_address
from docsbot.site.spelling import respelled

_HOST = r"(?:www\.[\w.-]++|(?:[a-z0-9-]++\.)++(?:com|org|net|io|cn|dev))(?:/|$)"


class Mender:
    def __init__(self, before: Site, after: Site, files: Sequence[FileChange]) -> None:
        self._before, self._after = before, after
        self._renamed = {file.old_path: file.path for file in files if file.status == "renamed"}
        self._arrived: defaultdict[str, list[str]] = defaultdict(list)
        for file in files:
            if file.status in ("added", "renamed"):
                self._arrived[basename(file.path)].append(file.path)
        self._namesakes: dict[str, dict[str, list[str]]] = {}

    def address(self, dead: DeadReference) -> str | None:
        reference = dead.reference
        if dead.lacks_anchor:
            anchor, written = self._anchor(dead), split_address(reference)[1]
            return anchor and f"{reference.address.removesuffix(written)}#{quote(anchor) if '%' in written else anchor}"
        if re.match(_HOST, reference.address):
            return f"https://{reference.address}"
        target = self._successor(dead.led_to) if dead.led_to else self._meant(dead)
        # A guess at the page is a poor one if the page lacks the anchor.
        if not target or (not dead.led_to and self._after.lacks_anchor(reference, dead.page, target)):
            return None
        return respelled(self._after, dead.page, reference, target)

    def _successor(self, path: str) -> str | None:
        """Where a file is now. It may not have moved at all, if it is the page that refers to it that did."""
        if same := self._after.same_page(path):
            return same
        if path not in self._renamed and (path.endswith(LINKING_SUFFIXES) or not self._before.tree.kind(path)):
            return None
        # Git may pair a page with the twin of its successor in another version, and other files it does not pair.
        twins = self._arrived[basename(self._renamed.get(path, path))]
        return max(twins, key=lambda twin: len(commonpath([dirname(twin), dirname(path)])), default=None)

    def _meant(self, dead: DeadReference) -> str | None:
        missing = dead.destination.path
        as_file = resolved(dirname(dead.page), unquote(split_address(dead.reference)[0]))
        for path in (missing, as_file, f"{missing}.md", f"{as_file}.md"):
            if (found := self._successor(path)) and self._after.tree.kind(found) == "file" and found != dead.page:
                return found
        if self._before.tree.kind(missing):
            return None
        name, siblings = _stem(missing), self._after.tree.children(dirname(missing))
        near = [sibling for sibling, kind in siblings.items() if kind == "file" and _is_slip(name, _stem(sibling))]
        return join(dirname(missing), near[0]) if len(near) == 1 else self._namesake(dead)

    def _namesake(self, dead: DeadReference) -> str | None:
        """The one file of that name near the page. Further away lie other versions and languages."""
        directory, name = dirname(dead.page), _stem(dead.destination.path)
        for _ in range(3):
            if name in ("index", "_index", "README") or not directory:
                break
            if directory not in self._namesakes:
                self._namesakes[directory] = {}
                for path in self._after.tree.files(directory):
                    self._namesakes[directory].setdefault(_stem(path), []).append(path)
            suffix = basename(dead.destination.path).removeprefix(name)
            if found := [path for path in self._namesakes[directory].get(name, ()) if path.endswith(suffix)]:
                return _only(path for path in found if path != dead.page)
            if re.search(r"\d|^(?:current|next|latest|docs|[a-z]{2}(?:[-_][A-Za-z]{2,4})?)$", basename(directory)):
                break
            directory = dirname(directory)
        return None

    def _anchor(self, dead: DeadReference) -> str | None:
        anchor, names = unquote(split_address(dead.reference)[1][1:]), self._after.anchors(dead.destination.path).names
        old = self._before.anchors(dead.led_to).names if dead.led_to else ()
        place = next((index for index, name in enumerate(old) if name.lower() == anchor.lower()), None)
        if place is None:
            return _only(name for name in names if _is_slip(anchor, name))
        # A heading was reworded if as many stand between the same neighbours as before.
        kept = [(-1, -1), *align(old, names), (len(old), len(names))]
        above, below = max(pair for pair in kept if pair[0] < place), min(pair for pair in kept if pair[0] > place)
        if below[0] - above[0] == below[1] - above[1] and (new := names[above[1] + place - above[0]]) not in old:
            return new
        return _only(name for name in names if name not in old and _letters(name) == _letters(anchor))


def _stem(path: str) -> str:
    name = basename(path)
    return without_suffix(name) if re.search(r"\.[A-Za-z]\w*+$", name) else name


def _is_slip(written: str, meant: str) -> bool:
    """Another number is no slip, and short words are too close to each other to tell."""
    if re.findall(r"\d++", written) != re.findall(r"\d++", meant):
        return False
    a, b = _letters(written), _letters(meant)
    return bool(a) and (a == b or (len(b) > 4 and is_one_edit_away(a, b)))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _only(candidates: Iterable[str]) -> str | None:
    found = list(candidates)
    return found[0] if len(found) == 1 else None
