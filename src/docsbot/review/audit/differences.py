"""Where whole versions differ, ranked by how much each difference looks like a mistake."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from posixpath import basename

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.messages import Message, Text, Trusted, Value
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.entries import Entry
from docsbot.review.audit.matrix import Listing, Matrix, MatrixRow, PageCopy
from docsbot.site.menus import Menus
from docsbot.site.placeholders import other_version_links
from docsbot.site.versions import Version
from docsbot.sync.merge.text import meaning

LIKELY = 50
"""From this likelihood up, a difference is more often a slip than a decision."""
CERTAIN = 100

# Upstream drops a module at a time, and a slip loses one entry.
_MANY_GONE_FROM_A_PAGE = 5


class Difference(Struct, frozen=True):
    kind: str
    likelihood: int
    api: str | None
    path: str
    line: int
    message: Text


class _Kind(Struct, frozen=True):
    name: str
    likelihood: int
    message: Message


def _kind(name: str, likelihood: int, en: str, zh: str) -> _Kind:
    return _Kind(name, likelihood, Message(en, zh))


_UNREADABLE = _kind("unreadable", CERTAIN, "The page cannot be read: {reason}.", "无法读取该页面：{reason}。")
_WRONG_LINK = _kind(
    "link",
    CERTAIN,
    "In {version}, {api} links to the docs of {found}.",
    "{version} 中 {api} 的链接指向了 {found} 的文档。",
)
_BROKEN_LINK = _kind(
    "link", 90, "In {version}, the link of {api} holds a backslash.", "{version} 中 {api} 的链接含有反斜杠。"
)
_DUPLICATE = _kind("duplicate", 90, "In {version}, {api} is listed twice.", "{version} 中 {api} 重复出现。")
_STATUS = Message(
    "{api} is supported on {hardware} in {has}, but not in {lacks}.",
    "{api} 在 {has} 中支持 {hardware}，在 {lacks} 中不支持。",
)
_STATUS_ALL = Message(
    "{api} is supported in {has}, but not in {lacks}.", "{api} 在 {has} 中支持，在 {lacks} 中不支持。"
)
_PRESENCE = Message("{api} is listed in {has}, but not in {lacks}.", "{api} 出现在 {has} 中，{lacks} 中却没有。")
_PAGE = Message("{page} is in {has}, but not in {lacks}.", "{page} 存在于 {has}，{lacks} 中却没有。")
_UNLISTED = _kind("menu", 70, "{page} of {version} is not in {menus}.", "{version} 的 {page} 未列入 {menus}。")
_NAME = Message("{api} is called {name} in {odd}.", "{api} 在 {odd} 中写作 {name}。")
_NOTES = Message("The notes of {api} in {odd} differ from those in {rest}.", "{api} 在 {odd} 中的说明与 {rest} 不同。")
_DTYPES = Message(
    "The dtypes of {api} in {odd} differ from those in {rest}.", "{api} 在 {odd} 中支持的数据类型与 {rest} 不同。"
)


def find_differences(matrix: Matrix, snapshot: Tree, settings: Settings) -> Iterator[Difference]:
    finder = _Finder(matrix, settings)
    menus = Menus(snapshot, settings.versions.menus)
    for path, reason in matrix.unreadable.items():
        yield finder.at(_UNREADABLE, path, 1, None, reason=Trusted(reason))
    for copies in matrix.pages.values():
        yield from finder.page_presence(list(copies), [*copies.values()][-1].path)
        for version, copy in copies.items():
            yield from finder.wrong_links(version, copy)
            yield from finder.duplicates(version, copy)
            if lacking := [basename(menu) for menu in menus.lacking(version, copy.path)]:
                yield finder.at(
                    _UNLISTED, copy.path, 1, None, page=basename(copy.path), version=version.label, menus=lacking
                )
    for row in matrix.rows:
        yield from finder.entry_presence(row)
        yield from finder.broken_links(row)
        yield from finder.status(row)
        yield from finder.wording(row)


class _Finder:
    def __init__(self, matrix: Matrix, settings: Settings) -> None:
        self._matrix = matrix
        self._settings = settings
        self._absences = Counter((row.page, tuple(row.listings)) for row in matrix.rows)

    def at(self, kind: _Kind, path: str, line: int, name: str | None, /, **values: Value) -> Difference:
        message = kind.message(api=name or basename(path), **values)
        return Difference(kind.name, kind.likelihood, name, path, line, message)

    def _on(self, kind: _Kind, row: MatrixRow, listing: Listing, /, **values: Value) -> Difference:
        return self.at(kind, listing.path, listing.entry.line, row.api, **values)

    def page_presence(self, has: Sequence[Version], path: str) -> Iterator[Difference]:
        if lacks := [version for version in self._matrix.versions if version not in has]:
            likelihood = _by_shape(self._matrix.versions, has, gap=85, vanishes=35, appears=10)
            kind = _Kind("page", likelihood, _PAGE)
            yield self.at(kind, path, 1, None, page=basename(path), has=_labels(has), lacks=_labels(lacks))

    def wrong_links(self, version: Version, copy: PageCopy) -> Iterator[Difference]:
        # Without the addresses in the settings, a link that spells another version's directory is only a suspect.
        declared, own_end = self._settings.versions.links, "/".join(version.directory.split("/")[-2:])
        guessed = [own_end.replace(version.label, "{version}", 1) + "/"] if version.label in own_end else []
        kind = _WRONG_LINK if declared else replace(_WRONG_LINK, likelihood=55)
        for line, found, _ in other_version_links(copy.page.text, version, declared or guessed):
            api = copy.page.name_at(line) or None
            yield self.at(kind, copy.path, line, api, version=version.label, found=found[1])

    def duplicates(self, version: Version, copy: PageCopy) -> Iterator[Difference]:
        for index in sorted(copy.page.named[key][1] for key in copy.page.repeated_keys):
            if (block := copy.page.blocks[index]).is_entry:
                yield self.at(_DUPLICATE, copy.path, copy.page.line(index), block.name, version=version.label)

    def broken_links(self, row: MatrixRow) -> Iterator[Difference]:
        for version, listing in row.listings.items():
            if "\\" in listing.entry.link:
                yield self._on(_BROKEN_LINK, row, listing, version=version.label)

    def entry_presence(self, row: MatrixRow) -> Iterator[Difference]:
        """A version that lacks the whole page has one difference for that."""
        if len(row.listings) == len(self._matrix.versions):
            return
        versions = [
            version
            for version in self._matrix.versions
            if version in row.listings or version in self._matrix.pages[row.page]
        ]
        if lacks := [version for version in versions if version not in row.listings]:
            newest = next(reversed(row.listings.values()))
            alone = self._absences[row.page, tuple(row.listings)] < _MANY_GONE_FROM_A_PAGE
            vanishes = 30 + 25 * any(newest.entry.support.values()) + (10 if alone else -10)
            kind = _Kind(
                "presence", _by_shape(versions, row.listings, gap=85, vanishes=vanishes, appears=15), _PRESENCE
            )
            yield self._on(kind, row, newest, has=_labels(row.listings), lacks=_labels(lacks))

    def status(self, row: MatrixRow) -> Iterator[Difference]:
        supports = [listing.entry.support for listing in row.listings.values()]
        if all(support == supports[0] for support in supports):
            return
        hardware = list(dict.fromkeys(name for support in supports for name in support))
        by_answers: dict[tuple[bool | None, ...], list[str]] = {}
        for name in hardware:
            by_answers.setdefault(tuple(support.get(name) for support in supports), []).append(name)
        for answers, names in by_answers.items():
            # A version that is silent about some hardware does not deny it.
            stated = {version: yes for version, yes in zip(row.listings, answers, strict=True) if yes is not None}
            has, lacks = ([version for version, yes in stated.items() if yes == wanted] for wanted in (True, False))
            if has and lacks:
                likelihood = _by_shape(list(stated), has, gap=95, vanishes=95, appears=75)
                kind = _Kind("status", likelihood, _STATUS_ALL if names == hardware else _STATUS)
                odd = (has if len(has) <= len(lacks) else lacks)[-1]
                yield self._on(kind, row, row.listings[odd], hardware=names, has=_labels(has), lacks=_labels(lacks))

    def wording(self, row: MatrixRow) -> Iterator[Difference]:
        # Names and dtypes change with upstream, so the oldest version standing alone is no surprise.
        if odd := _odd_ones(row, lambda entry: entry.name):
            name = row.listings[odd[-1]].entry.name
            is_clipped = any(listing.entry.name.endswith(f".{name}") for listing in row.listings.values())
            kind = _Kind("name", 80 if is_clipped else _by_odd_ones(row, odd, middle=60, newest=30), _NAME)
            yield self._on(kind, row, row.listings[odd[-1]], name=name, odd=_labels(odd))
        if _odd_ones(row, lambda entry: entry.notes) and (odd := _odd_ones(row, lambda entry: meaning(entry.notes))):
            message = _DTYPES if _odd_ones(row, lambda entry: frozenset(entry.dtypes)) else _NOTES
            kind = _Kind("notes", _by_odd_ones(row, odd, middle=60, newest=50), message)
            rest = [version for version in row.listings if version not in odd]
            yield self._on(kind, row, row.listings[odd[-1]], odd=_labels(odd), rest=_labels(rest))


def _by_shape(versions: Sequence[Version], has: Collection[Version], *, gap: int, vanishes: int, appears: int) -> int:
    runs = [present for present, _ in groupby(version in has for version in versions)]
    if len(runs) > 2:
        return gap
    return vanishes if runs[0] else appears


def _odd_ones(row: MatrixRow, trait: Callable[[Entry], Hashable]) -> list[Version]:
    """The versions that differ from the most usual value; of two equally usual, from the newer."""
    values = [trait(listing.entry) for listing in row.listings.values()]
    if all(a == b for a, b in pairwise(values)):
        return []
    usual = max(reversed(values), key=values.count)
    return [version for version, value in zip(row.listings, values, strict=True) if value != usual]


def _by_odd_ones(row: MatrixRow, odd: Collection[Version], *, middle: int, newest: int) -> int:
    return _by_shape(list(row.listings), odd, gap=middle, vanishes=10, appears=newest)


def _labels(versions: Collection[Version]) -> list[str]:
    return [version.label for version in versions]
