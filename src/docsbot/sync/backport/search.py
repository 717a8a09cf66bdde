"""Finding a page, an entry or a passage where another commit keeps it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain
from posixpath import basename, dirname, splitext

from docsbot.git import Commit
from docsbot.git.history import differing_files
from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import is_text, join
from docsbot.pages.blocks import Block, entry_key
from docsbot.pages.entries import Entry
from docsbot.pages.flaws import front_matter_lines
from docsbot.pages.markup import plain
from docsbot.pages.page import Page
from docsbot.pages.pairing import likeness
from docsbot.site.renames import are_alike, page_likeness
from docsbot.site.tree import UNVERSIONED, VersionedTree
from docsbot.site.versions import Version
from docsbot.sync.merge.hunks import is_filler

# Pages made from one template are much alike, so only a near copy counts. The same name or title makes up for some.
_SAME_PAGE, _SAME_NAME = 0.8, 0.2
_TIE = 0.02
_SAME_WORDS = 0.5
_SAME_PASSAGE, _FEWEST_LINES = 0.6, 3
_SAMPLE = 16
_TELLING = 20
"""A shorter line may stand in any page."""
_LANGUAGE = re.compile(r"(?i)[/_.](en|zh|cn|ja|ko|fr|de|es|pt|ru)(?:[-_][a-z]{2,4})?(?:/|\.\w+$)")


class PageSearch:
    """Looks in `target` for what `source` has. The commits are those that the trees hold, or a work tree began as."""

    def __init__(self, source: VersionedTree, target: VersionedTree, commits: tuple[Commit, Commit]) -> None:
        self._source, self.target, self._commits = source, target, commits
        self._text = cache(target.snapshot.text_or_empty)
        self.copies = cache(self._copies)

    def _copies(self, path: str, expected: str, version: Version | None = None) -> list[str]:
        """The target's copy of a file, at `expected` if nothing moved, or several if they cannot be told apart.

        With a `version`, only its own pages count.
        """
        is_there = self.target.snapshot.kind(expected) == "file"
        page, there = read_page(self._source, path), read_page(self.target, expected)
        if is_there and not (page and there and not are_alike(page, there)):
            return [expected]
        found = self._alike(path, page, version) if page else self._same_files(path, version)
        # A name can pass to another page. Failing a better one, it is the same page in other words.
        return found or [expected] * is_there

    def successor(self, path: str) -> str | None:
        """Where a page most likely is, for a person to look."""
        return max(self.copies(path, path), default=None) or self.namesake(path)

    def namesake(self, path: str, version: Version | None = None) -> str | None:
        """A new page of the same name and much the same words: a good guess at a rewritten page, but no more."""
        text = self._source.snapshot.text_or_empty(path)
        others = filter(is_text, self._candidates(path, version, same_name=True))
        scored = [(likeness(text, self._text(other)), other) for other in others if self._is_new(other)]
        return max(scored)[1] if text and scored and max(scored)[0] >= _SAME_WORDS else None

    def arrived(self, page: Page, path: str) -> str | None:
        """Where the target already has a page that the change adds at `path`."""
        others = filter(self._is_new, self._candidates(path, UNVERSIONED, same_name=True))
        pages = ((other, read_page(self.target, other)) for other in others)
        twins = (other for other, theirs in pages if theirs and are_alike(page, theirs) and same_title(page, theirs))
        return next(twins, None)

    def directory(self, directory: str) -> str:
        """Where the files of a directory went, which is where a new one belongs."""
        if self._commits[1].kind(directory):
            return directory
        files = [name for name, kind in self._source.snapshot.children(directory).items() if kind == "file"]
        paths = (join(directory, name) for name in files[:_SAMPLE])
        homes = Counter(dirname(found[0]) for path in paths if len(found := self.copies(path, path)) == 1)
        return homes.most_common(1)[0][0] if homes else join(self.directory(dirname(directory)), basename(directory))

    def entries(self, apis: Collection[str], origin: str, version: Version) -> dict[str, list[Entry]]:
        """The pages of a version that have gained any of these entries of the page at `origin`, with the entries."""
        # Pages escape some marks in names, so they are sifted by a plain part of each.
        parts = {max(re.split(r"[\W_]", api.rpartition(".")[2]), key=len) for api in apis}
        gained: dict[str, list[Entry]] = {}
        for path, page in self._holding(parts, self._candidates(origin, version)) if apis else ():
            own = self._counterpart(path, origin)
            keys = [key for key in map(entry_key, apis) if key in page.keys and not (own and key in own.keys)]
            gained |= {path: [page.entry(page.named[key][0]) for key in keys]} if keys else {}
        return gained

    def passage(self, page: Page, index: int, origin: str, version: Version) -> tuple[str, Page] | None:
        """The one page that has gained this line of prose, with most of the section around it."""
        section = (page.blocks[n] for n in page.section(index) or page.passage(index))
        lines = [block for block in section if block.kind != "heading" and not is_filler(block)]
        if len(lines) < _FEWEST_LINES:
            return None
        holders = [
            (path, other)
            for path, other in self._holding([page.blocks[index].text.strip()], self._candidates(origin, version))
            if _share(lines, other) >= _SAME_PASSAGE
        ]
        # What the source has in two places is boilerplate.
        own = self._counterpart(holders[0][0], origin) if len(holders) == 1 else None
        return holders[0] if len(holders) == 1 and not (own and _share(lines, own) >= _SAME_PASSAGE) else None

    def new_page_with(self, line: str, origin: str, version: Version) -> str | None:
        """A page that only the target has, and that holds this line of the page at `origin`."""
        holders = self._holding([line.strip()], self._candidates(origin, version) if len(line) >= _TELLING else ())
        return next((path for path, _ in holders if not self._counterpart(path, origin)), None)

    @cached_property
    def _differing(self) -> list[str]:
        paths = differing_files(*self._commits)
        self.target.snapshot.prefetch(filter(is_text, paths))
        return paths

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._differing:
            paths[_stem(path)].append(path)
        return paths

    def _candidates(self, origin: str, version: Version | None, *, same_name: bool = False) -> Iterator[str]:
        """A file that is the same on both sides has gained nothing. A translation lists the same entries as a copy."""
        ours = _language(origin)
        for path in self._by_stem.get(_stem(origin), ()) if same_name else self._differing:
            is_in_version = version is None or version == version_of(self.target, path)
            if is_in_version and (not ours or _language(path) in ("", ours)):
                yield path

    def _counterpart(self, path: str, origin: str) -> Page | None:
        """The source's page of the same name as the target's at `path`, in the version of `origin`."""
        place, version = self.target.place(path), version_of(self._source, origin)
        own = self._source.path(version, place.name) if place and version.directory else path
        return read_page(self._source, own) if own else None

    def _holding(self, texts: Collection[str], paths: Iterable[str]) -> Iterator[tuple[str, Page]]:
        for path in filter(is_text, paths):
            if any(text in self._text(path) for text in texts) and (page := read_page(self.target, path)):
                yield path, page

    def _alike(self, path: str, page: Page, version: Version | None) -> list[str]:
        scores = self._scores(path, page, self._candidates(path, version, same_name=True))
        # No page of another name could do better, which saves reading them all when a directory has moved.
        if max(scores.values(), default=0) < 1 + _SAME_NAME:
            sample, others = _sample(page.blocks), filter(is_text, self._candidates(path, version))
            likely = (other for other in others if 3 * sum(map(self._text(other).__contains__, sample)) > len(sample))
            scores |= self._scores(path, page, likely)
        return [other for other, score in scores.items() if score >= max(scores.values()) - _TIE]

    def _scores(self, path: str, page: Page, others: Iterable[str]) -> dict[str, float]:
        """For the pages that could be this one, unless they are more like the source's own page of their name."""
        scores = {}
        for other in others:
            if other != path and (theirs := read_page(self.target, other)):
                alike = page_likeness(page, theirs)
                score = alike + _SAME_NAME * (
                    (_stem(other) == _stem(path)) + (_title(page) == _title(theirs) != frozenset())
                )
                own = self._counterpart(other, path) if score >= _SAME_PAGE else None
                if score >= _SAME_PAGE and not (own and page_likeness(own, theirs) >= alike):
                    scores[other] = score
        return scores

    def _same_files(self, path: str, version: Version | None) -> list[str]:
        """For an image and the like: the new files of its name, and among several those with its content."""
        named = [
            other for other in self._candidates(path, version, same_name=True) if basename(other) == basename(path)
        ]
        named = list(filter(self._is_new, named))
        with suppress(UnreadableFileError):
            content = self._source.snapshot.read_binary(path)
            return [other for other in named if self.target.snapshot.read_binary(other) == content] or named
        return []

    def _is_new(self, path: str) -> bool:
        return not self._source.snapshot.kind(path)


def version_of(tree: VersionedTree, path: str) -> Version:
    place = tree.place(path)
    return place.version if place and place.version.directory else UNVERSIONED


def read_page(tree: VersionedTree, path: str) -> Page | None:
    """None also for a file that is no page, or cannot be read."""
    with suppress(UnreadableFileError):
        return tree.page(version_of(tree, path), path) if is_text(path) else None
    return None


def is_part(one: Page, other: Page) -> bool:
    """Whether one page was cut from the other, which then has its title as a heading."""
    return any(
        _share(part.blocks, whole) >= _SAME_PASSAGE and (same_title(part, whole) or _title(part) in _headings(whole))
        for part, whole in ((one, other), (other, one))
    )


def same_title(one: Page, other: Page) -> bool:
    """Pages on two subjects can share all of their text but that. A title may gain or lose words."""
    return _title(one) <= _title(other) or _title(other) <= _title(one)


def _share(blocks: Sequence[Block], page: Page) -> float:
    return sum(block.key in page.keys for block in blocks) / (len(blocks) or 1)


def _sample(blocks: Sequence[Block]) -> list[str]:
    """A few texts that a copy of these blocks would mostly hold, in any layout."""
    texts = [block.name.rpartition(".")[2] or block.text.strip() for block in blocks if not is_filler(block)]
    return texts[:: len(texts) // _SAMPLE + 1]


def _language(path: str) -> str:
    found = _LANGUAGE.search(f"/{path}")
    return found[1].lower().replace("cn", "zh") if found else ""


def _stem(path: str) -> str:
    return splitext(basename(path))[0]


def _title(page: Page) -> frozenset[str]:
    return next(_headings(page), frozenset())


def _headings(page: Page) -> Iterator[frozenset[str]]:
    """The words of the title in the front matter, and then of each heading. In Chinese, each character is one."""
    titles = re.findall(r"(?m)^title *+[:=](.*)", "\n".join(front_matter_lines(page.text)))
    headings = chain(titles, (page.blocks[index].text for index in page.heading_indexes))
    return (frozenset(re.findall(r"[a-z0-9]+|[^\W_]", plain(heading).casefold())) for heading in headings)
