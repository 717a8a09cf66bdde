"""Narrowing down, without parsing a page, which references a change can have broken."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from posixpath import basename, dirname
from urllib.parse import quote, unquote

from msgspec import Struct

from docsbot.model.tree import Tree
from docsbot.pages.hypertext import Reference
from docsbot.site.generators.base import without_suffix
from docsbot.site.site import LINKING_SUFFIXES
from docsbot.site.versions import Version

_LOCAL_REFERENCE = r"""\]\((?!https?:)|\]:|(?:href|src)\s*+=(?!["']?https?:)|import\s|require\(|\{\{[<%]|\{[\w:-]++\}"""
_DEFINES_ANCHOR = r"(?m)^[ \t>*+-]*+#|(?:id|name) *+=|\{[^{}\n]*?#|^[-=]{2}|\)=$|:name:|import\s|\{\{[<%]|\{include"
_HIDES_LINES = r"(?m)```|~~~|\{/\*|\*/\}|<!--(?!.*-->)|^(?!.*<!--).*-->"
_HIDING_MARKS = ("```", "~~~", "/*", "*/", "<!--", "-->")
_LINE_WITH_REFERENCE = r"\][(:]|=|import|require|ref|::|`"
_LINE_WITH_FRAGMENT = "[^ (#]#[^ #]"
_MOST_ALTERNATIVES = 24

LostAnchors = Callable[[], set[str]]
"""Says which anchors a page lost. That takes parsing it twice, so it is asked only when the answer matters."""


class LineChange:
    """The lines that an edit took from a Markdown page, and those that it put in."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        before, after = set(old.split("\n")), set(new.split("\n"))
        self._removed = before - after
        self.added, self._gone = "\n".join(after - before), "\n".join(self._removed)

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
        old, new = self._old, self._new
        # Of two equal headings one may go, and then no line is missing.
        if old.count("#") > new.count("#") or self._hides_lines() or re.search(_DEFINES_ANCHOR, self._gone):
            return True
        underlined = re.findall(r"(?m)^(.++)\n[-=]{2}", old) if "\n==" in old or "\n--" in old else ()
        return not self._removed.isdisjoint(underlined)

    def _hides_lines(self) -> bool:
        """Whether a fence or a comment may have come or gone around other lines."""
        if "```" in self._new and self._old.count("```") != self._new.count("```"):
            return True
        changed = f"{self.added}\n{self._gone}"
        return any(mark in changed for mark in _HIDING_MARKS) and bool(re.search(_HIDES_LINES, changed))


class PageScope(Struct, frozen=True):
    """The pages whose references are looked after."""

    prefixes: tuple[str, ...]
    """Each of their paths starts with one of these."""
    covers: Callable[[str], bool] = lambda _: True
    checks: Callable[[str, Reference], bool] = lambda *_: True
    version_of: Callable[[str], Version | None] = lambda _: None

    def pages(self, tree: Tree) -> list[str]:
        paths = (path for top in {dirname(prefix) for prefix in self._shortest()} for path in tree.files(top))
        return sorted({path for path in paths if path.endswith(LINKING_SUFFIXES) and self.covers(path)})

    def grep(self, tree: Tree, pattern: str) -> list[tuple[str, int, str]]:
        globs = [f"{prefix}*{suffix}" for prefix in self._shortest() for suffix in LINKING_SUFFIXES]
        return tree.grep(pattern, *globs) if globs else []

    def _shortest(self) -> set[str]:
        return {
            own for own in self.prefixes if not any(own != other and own.startswith(other) for other in self.prefixes)
        }


class Losses:
    """What a change took away, as the words that any reference to it has to hold."""

    def __init__(self) -> None:
        self.vacated: set[str] = set()
        """Files that no longer answer to some name or route."""
        self.reshaped: dict[str, LostAnchors] = {}
        """Pages that may have lost an anchor."""
        self.urls: set[str] = set()
        """Where those files are published, without the scheme."""
        self._names: set[str] = set()
        self._page_names: dict[str, set[str]] = {}
        self._pages_named: defaultdict[str, set[str]] = defaultdict(set)
        self._anchor_words = cache(lambda page: set(map(str.lower, _keywords(self.reshaped[page]()))))

    def add_names(self, names: Iterable[str]) -> None:
        for name in _keywords(names):
            self._names.update((name, name.lower()))

    def add_anchors(self, page: str, names: Iterable[str], lost: LostAnchors) -> None:
        """`names` are those of the page."""
        earlier = self.reshaped.get(page)
        self.reshaped[page] = (lambda: earlier() | lost()) if earlier else lost
        self._page_names.setdefault(page, set()).update(_keywords(names))
        for name in (*self._page_names[page], *[""] * is_index(page)):
            self._pages_named[name.lower()].add(page)

    def may_concern(self, address: str) -> bool:
        if "://" in address and not any(url in address for url in self.urls):
            return False
        path, _, fragment = address.partition("#")
        # An index page can be reached by dots and slashes alone.
        words = _words(path) or {""}
        if self._names and ("" in words or not words.isdisjoint(self._names)):
            return True
        pages = (page for word in self._pages_named.keys() & words for page in self._pages_named[word])
        return bool(fragment) and any(not self._anchor_words(page).isdisjoint(_words(fragment)) for page in pages)

    def mentioning(self, tree: Tree, scope: PageScope) -> set[str]:
        """The pages that may refer to any of it. One search finds them, so that no other page is read."""
        # Parsing a few pages is cheaper than the search. Of many, only those that something links to are parsed.
        is_few = len(self.reshaped) <= _MOST_ALTERNATIVES
        reshaped = [page for page, lost in self.reshaped.items() if not is_few or lost()]
        if not self._names and not reshaped:
            return set()
        versions = {scope.version_of(path) for path in (*self.vacated, *reshaped)}
        numbers = {version.number if version else None for version in versions}
        ways_in = [f"/{basename(version.directory)}/" for version in versions if version]
        addresses: dict[str, list[str]] = {}
        pages = set()
        for path, _, line in scope.grep(tree, self._pattern(reshaped)):
            if line not in addresses:
                found = re.findall(r"""[^\s()<>\[\]"'`=]++""", line) if self._names or "#" in line else []
                addresses[line] = [address for address in found if address.strip(".") and self.may_concern(address)]
            if addresses[line] and path not in pages:
                # Other versions have pages of the same names, and their links mean those unless they lead out.
                version = scope.version_of(path)
                is_near = not version or None in numbers or version.number in numbers
                if is_near or any(_leads_out(address, ways_in) for address in addresses[line]):
                    pages.add(path)
        return pages

    def _pattern(self, reshaped: Sequence[str]) -> str:
        if len(self._names) > _MOST_ALTERNATIVES:
            return _LINE_WITH_REFERENCE
        names = self._names.union(*(self._page_names[page] for page in reshaped))
        if len(names) > _MOST_ALTERNATIVES:
            return "|".join([*_spellings(self._names), _LINE_WITH_FRAGMENT])
        # Git finds a plain word much faster than any expression, so the `#` is looked for afterwards.
        by_dots = [r"\./?#"] if any(map(is_index, reshaped)) else []
        return "|".join([*_spellings(names), *by_dots])


def is_index(path: str) -> bool:
    """Whether the page may be the one that stands for its directory."""
    name = without_suffix(basename(path)).lower()
    return path.endswith(LINKING_SUFFIXES) and name in ("index", "_index", "readme", basename(dirname(path)).lower())


def _leads_out(address: str, ways_in: Sequence[str]) -> bool:
    return address.startswith(("/", "@", "http")) or any(way in f"/{address}" for way in ways_in)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w-]++", unquote(text).lower()))


def _keywords(names: Iterable[str]) -> Iterator[str]:
    """The longest word in the last part of each name."""
    found = (re.findall(r"[\w-]++", basename(name.rstrip("/"))) for name in names)
    return (max(words, key=len) for words in found if words)


def _spellings(names: Iterable[str]) -> list[str]:
    return sorted({spelling for name in names for spelling in (name, name.lower(), quote(name), quote(name).lower())})
