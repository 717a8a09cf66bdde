"""Where whole versions differ, ranked by how much each difference looks like a mistake."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import groupby
from posixpath import basename

from msgspec import Struct

from docsbot.model.messages import Message, Text, Trusted
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.edits import meaning
from docsbot.pages.entries import Entry
from docsbot.review.audit.matrix import Matrix, MatrixRow, PageCopy
from docsbot.review.page import DocsPage
from docsbot.review.rules.links_versions import wrong_version
from docsbot.review.rules.support import duplicate
from docsbot.site.docs_tree import DocsTree
from docsbot.site.menus import Menus
from docsbot.site.versions import Version

LIKELY = 50
"""From this likelihood up, a difference is more often a slip than a decision."""
CERTAIN = 100

# Upstream drops a module at a time, and a slip loses one entry.
_MANY_GONE_FROM_A_PAGE = 5

_UNREADABLE = Message("The page cannot be read: {reason}.", "无法读取该页面：{reason}。")
_BROKEN_LINK = Message("The link of {api} holds a backslash.", "{api} 的链接含有反斜杠。")
_UNLISTED = Message("{page} of {version} is not in {menus}.", "{version} 的 {page} 未列入 {menus}。")
_STATUS = Message(
    "{api} is supported on {hardware} in {has}, but not in {lacks}.",
    "{api} 在 {has} 中支持 {hardware}，在 {lacks} 中不支持。",
)
_STATUS_ALL = Message(
    "{api} is supported in {has}, but not in {lacks}.", "{api} 在 {has} 中支持，在 {lacks} 中不支持。"
)
_PRESENCE = Message("{api} is listed in {has}, but not in {lacks}.", "{api} 出现在 {has} 中，{lacks} 中却没有。")
_PAGE = Message("{page} is in {has}, but not in {lacks}.", "{page} 存在于 {has}，{lacks} 中却没有。")
_NAME = Message("{api} is called {name} in {odd}.", "{api} 在 {odd} 中写作 {name}。")
_NOTES = Message("The notes of {api} in {odd} differ from those in {rest}.", "{api} 在 {odd} 中的说明与 {rest} 不同。")
_DTYPES = Message(
    "The dtypes of {api} in {odd} differ from those in {rest}.", "{api} 在 {odd} 中支持的数据类型与 {rest} 不同。"
)


class Difference(Struct, frozen=True):
    kind: str
    likelihood: int
    api: str | None
    path: str
    line: int
    message: Text


def find_differences(matrix: Matrix, snapshot: Tree, settings: Settings) -> Iterator[Difference]:
    menus = Menus(snapshot, settings.versions.menus)
    for path, reason in matrix.unreadable.items():
        yield Difference("unreadable", CERTAIN, None, path, 1, _UNREADABLE(reason=Trusted(reason)))
    for copies in matrix.pages.values():
        if lacks := [version for version in matrix.versions if version not in copies]:
            path = [*copies.values()][-1].path
            likelihood = _by_shape(matrix.versions, copies, gap=85, vanishes=35, appears=10)
            message = _PAGE(page=basename(path), has=_labels(copies), lacks=_labels(lacks))
            yield Difference("page", likelihood, None, path, 1, message)
        for version, copy in copies.items():
            yield from _faults(version, copy, DocsTree(snapshot, settings))
            if lacking := [basename(menu) for menu in menus.lacking(version, copy.path)]:
                message = _UNLISTED(page=basename(copy.path), version=version.label, menus=lacking)
                yield Difference("menu", 70, None, copy.path, 1, message)
    absences = Counter((row.page, tuple(row.listings)) for row in matrix.rows)
    for row in matrix.rows:
        yield from _presence(row, matrix, absences[row.page, tuple(row.listings)] < _MANY_GONE_FROM_A_PAGE)
        broken = (version for version, listing in row.listings.items() if "\\" in listing.entry.link)
        yield from (_at(row, version, "link", 90, _BROKEN_LINK(api=row.api)) for version in broken)
        yield from _status(row)
        yield from _wording(row)


def _faults(version: Version, copy: PageCopy, docs: DocsTree) -> Iterator[Difference]:
    """What the check's own rules find in a page that has no earlier state."""
    link_likelihood, own_end = CERTAIN, "/".join(version.directory.split("/")[-2:])
    if not docs.version_links and version.label in own_end:
        # Without the addresses in the settings, a link that spells another version's directory is only a suspect.
        link_likelihood, docs.version_links = 55, (own_end.replace(version.label, "{version}", 1) + "/",)
    page = DocsPage(copy.path, copy.page.text, docs, copy.page, version)
    for kind, likelihood, rule in (("link", link_likelihood, wrong_version), ("duplicate", 90, duplicate)):
        for found in rule.check(page):
            yield Difference(kind, likelihood, found.api, copy.path, found.line, found.message)


def _presence(row: MatrixRow, matrix: Matrix, is_alone: bool) -> Iterator[Difference]:
    """A version that lacks the whole page has one difference for that."""
    versions = [version for version in matrix.versions if version in row.listings or version in matrix.pages[row.page]]
    if lacks := [version for version in versions if version not in row.listings]:
        newest = [*row.listings][-1]
        vanishes = 30 + 25 * bool(row.listings[newest].entry.is_supported) + (10 if is_alone else -10)
        likelihood = _by_shape(versions, row.listings, gap=85, vanishes=vanishes, appears=15)
        message = _PRESENCE(api=row.api, has=_labels(row.listings), lacks=_labels(lacks))
        yield _at(row, newest, "presence", likelihood, message)


def _status(row: MatrixRow) -> Iterator[Difference]:
    supports = [listing.entry.support for listing in row.listings.values()]
    if all(support == supports[0] for support in supports):
        return
    by_answers: dict[tuple[bool | None, ...], list[str]] = {}
    for name in dict.fromkeys(name for support in supports for name in support):
        by_answers.setdefault(tuple(support.get(name) for support in supports), []).append(name)
    for answers, names in by_answers.items():
        # A version that is silent about some hardware does not deny it.
        stated = {version: yes for version, yes in zip(row.listings, answers, strict=True) if yes is not None}
        has, lacks = ([version for version, yes in stated.items() if yes == wanted] for wanted in (True, False))
        if has and lacks:
            likelihood = _by_shape(list(stated), has, gap=95, vanishes=95, appears=75)
            sentence = _STATUS_ALL if len(by_answers) == 1 else _STATUS
            message = sentence(api=row.api, hardware=names, has=_labels(has), lacks=_labels(lacks))
            yield _at(row, min(has, lacks, key=len)[-1], "status", likelihood, message)


def _wording(row: MatrixRow) -> Iterator[Difference]:
    # Names and dtypes change with upstream, so the oldest version standing alone is no surprise.
    versions = list(row.listings)
    if odd := _odd_ones(row, lambda entry: entry.name):
        name = row.listings[odd[-1]].entry.name
        is_clipped = any(listing.entry.name.endswith(f".{name}") for listing in row.listings.values())
        likelihood = 80 if is_clipped else _by_shape(versions, odd, gap=60, vanishes=10, appears=30)
        yield _at(row, odd[-1], "name", likelihood, _NAME(api=row.api, name=name, odd=_labels(odd)))
    if _odd_ones(row, lambda entry: entry.notes) and (odd := _odd_ones(row, lambda entry: meaning(entry.notes))):
        sentence = _DTYPES if _odd_ones(row, lambda entry: frozenset(entry.dtypes)) else _NOTES
        message = sentence(api=row.api, odd=_labels(odd), rest=_labels([each for each in versions if each not in odd]))
        yield _at(row, odd[-1], "notes", _by_shape(versions, odd, gap=60, vanishes=10, appears=50), message)


def _at(row: MatrixRow, version: Version, kind: str, likelihood: int, message: Text) -> Difference:
    listing = row.listings[version]
    return Difference(kind, likelihood, row.api, listing.path, listing.entry.line, message)


def _by_shape(versions: Sequence[Version], has: Collection[Version], *, gap: int, vanishes: int, appears: int) -> int:
    runs = [present for present, _ in groupby(version in has for version in versions)]
    return gap if len(runs) > 2 else vanishes if runs[0] else appears


def _odd_ones(row: MatrixRow, trait: Callable[[Entry], Hashable]) -> list[Version]:
    """The versions that differ from the most usual value; of two equally usual, from the newer."""
    values = [trait(listing.entry) for listing in row.listings.values()]
    usual = max(reversed(values), key=values.count)
    return [version for version, value in zip(row.listings, values, strict=True) if value != usual]


def _labels(versions: Collection[Version]) -> list[str]:
    return [version.label for version in versions]
