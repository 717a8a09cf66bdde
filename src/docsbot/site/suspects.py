"""Narrowing down, without parsing a page, which references a change can have broken."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from urllib.parse import quote, unquote

from docsbot.model.tree import Tree
from docsbot.site.site import LINKING_SUFFIXES

_LOCAL_REFERENCE = r"""\]\((?!https?:)|\]:|(?:href|src)\s*+=(?!["']?https?:)|import\s|require\(|\{\{[<%]|\{[\w:-]++\}"""
_DEFINES_ANCHOR = r"(?m)^[ \t>*+-]*+#|(?:id|name) *+=|\{[^{}\n]*?#|^[-=]{2}|\)=$|:name:|import\s|\{\{[<%]|\{include"
_HIDES_LINES = r"(?m)```|~~~|\{/\*|\*/\}|<!--(?!.*-->)|^(?!.*<!--).*-->"
_LINE_WITH_REFERENCE = r"\][(:]|=|import|require|ref|::|`"
_LINE_WITH_FRAGMENT = "#[^ #]"
_MOST_ALTERNATIVES = 24


class LineChange:
    """The lines that an edit took from a Markdown page, and those that it put in."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        before, after = Counter(old.split("\n")), Counter(new.split("\n"))
        changed = {line for line, _ in before.items() ^ after.items()}
        self._removed = {line for line in changed if before[line] > after[line]}
        self.added = "\n".join(changed - self._removed)
        self._gone = "\n".join(self._removed)

    def may_add_references(self) -> bool:
        """Apart from those with a host in their address."""
        may_use_definition = "[" in self.added and "]:" in self._new
        return bool(
            may_use_definition
            or re.search(_LOCAL_REFERENCE, self.added)
            or "{toctree}" in self._new
            or (self._hides_lines() and re.search(_LOCAL_REFERENCE, self._new))
        )

    def may_lose_anchors(self) -> bool:
        underlined = re.findall(r"(?m)^(.++)\n[-=]{2}", self._old) if "\n==" in self._old or "\n--" in self._old else ()
        return bool(
            self._hides_lines() or re.search(_DEFINES_ANCHOR, self._gone) or self._removed.intersection(underlined)
        )

    def _hides_lines(self) -> bool:
        changed = f"{self.added}\n{self._gone}"
        return any(mark in changed for mark in ("```", "~~~", "/*", "*/", "<!--", "-->")) and bool(
            re.search(_HIDES_LINES, changed)
        )


def words(text: str) -> set[str]:
    return set(re.findall(r"[\w-]++", unquote(text).lower()))


def keyword(name: str) -> str:
    """The word that every reference to a file or an anchor of that name has to hold."""
    return max(re.findall(r"[\w-]++", name), key=len, default="")


def pages_naming(tree: Tree, prefixes: Sequence[str], names: Collection[str], anchors: Collection[str]) -> set[str]:
    """The pages whose paths start with a prefix, and that hold one of these keywords where a reference could."""
    globs = [f"{prefix}*{suffix}" for prefix in prefixes for suffix in LINKING_SUFFIXES]
    patterns = [_LINE_WITH_FRAGMENT] if anchors else []
    if names:
        patterns += _spellings(names) if len(names) <= _MOST_ALTERNATIVES else [_LINE_WITH_REFERENCE]
    if not patterns or not globs:
        return set()
    wanted, verdicts, pages = {word.lower() for word in (*names, *anchors)}, dict[str, bool](), set()
    for path, _, line in tree.grep("|".join(patterns), *globs):
        if line not in verdicts:
            # A link within its own page is no concern of the pages that were changed.
            verdicts[line] = not wanted.isdisjoint(words(re.sub(r"\]\(#[^()]*+\)", "", line)))
        if verdicts[line]:
            pages.add(path)
    return pages


def _spellings(names: Iterable[str]) -> list[str]:
    return sorted({spelling for name in names for spelling in (name, name.lower(), quote(name), quote(name).lower())})
