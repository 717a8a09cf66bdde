"""Where whole versions differ, ranked by how much each difference looks like a mistake."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import groupby
from posixpath import basename

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.messages import Message, Text, Trusted
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.edits import meaning
from docsbot.pages.entries import note_items
from docsbot.pages.markup import without_punctuation
from docsbot.pages.vocabulary import Vocabulary
from docsbot.review.audit.matrix import Listing, Matrix, MatrixRow, PageCopy
from docsbot.review.page import DocsPage
from docsbot.review.rules.links_versions import wrong_version
from docsbot.review.rules.support import duplicate
from docsbot.review.rules.support_tables import unread_page
from docsbot.site.docs_tree import DocsTree
from docsbot.site.placeholders import expand
from docsbot.site.site import open_site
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
_PUNCTUATION = Message(
    "The notes of {api} in {odd} differ from those in {rest} only in punctuation or order.",
    "{api} 在 {odd} 中的说明与 {rest} 仅标点或顺序不同。",
)
_DTYPES = Message(
    "The dtypes of {api} in {odd} differ from those in {rest}: {dtypes}.",
    "{api} 在 {odd} 中支持的数据类型与 {rest} 不同：{dtypes}。",
)


class Difference(Struct, frozen=True):
    kind: str
    likelihood: int
    api: str | None
    path: str
    line: int
    message: Text
    hardware: Sequence[str] = ()
    """If it concerns only some."""
    versions: Sequence[str] = ()
    """If it is a fault of one version's page."""
    texts: Sequence[tuple[str, str]] = ()
    """The version and the text that are at fault, and then those to compare them with."""


def find_differences(matrix: Matrix, snapshot: Tree, settings: Settings) -> Iterator[Difference]:
    site = open_site(snapshot, settings)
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
            if lacking := [basename(menu) for menu in site.menus_lacking(version.directory, copy.path)]:
                message = _UNLISTED(page=basename(copy.path), version=version.label, menus=lacking)
                yield Difference("menu", 70, None, copy.path, 1, message, versions=[version.label])
    absences = Counter((row.page, tuple(row.listings)) for row in matrix.rows)
    for row in matrix.rows:
        yield from _presence(row, matrix, absences[row.page, tuple(row.listings)] < _MANY_GONE_FROM_A_PAGE)
        for version in (version for version, listing in row.listings.items() if "\\" in listing.entry.link):
            found = _at(row, [version], "link", 90, _BROKEN_LINK(api=row.api), "link")
            yield replace(found, versions=[version.label])
        yield from _status(row)
        yield from _names(row)
        yield from _notes(row)


def _faults(version: Version, copy: PageCopy, docs: DocsTree) -> Iterator[Difference]:
    """What the check's own rules find in a page that has no earlier state."""
    link_likelihood, own_end = CERTAIN, "/".join(version.directory.split("/")[-2:])
    if not docs.version_links and version.label in own_end:
        # Without the addresses in the settings, a link that spells another version's directory is only a suspect.
        link_likelihood, docs.version_links = 55, (own_end.replace(version.label, "{version}", 1) + "/",)
    page = DocsPage(copy.path, copy.page.text, docs, copy.page, version)
    for kind, likelihood, rule in (("link", link_likelihood, wrong_version), ("duplicate", 90, duplicate)):
        for found in rule.check(page):
            texts = [(version.label, expand(page.line(found.line), version))]
            yield Difference(
                kind, likelihood, found.api, copy.path, found.line, found.message, (), [version.label], texts
            )
    for found in unread_page(copy.path, copy.page):
        yield Difference("no-entries", 10 if found.severity else CERTAIN, None, copy.path, found.line, found.message)


def _presence(row: MatrixRow, matrix: Matrix, is_alone: bool) -> Iterator[Difference]:
    """A version that lacks the whole page has one difference for that."""
    versions = [version for version in matrix.versions if version in row.listings or version in matrix.pages[row.page]]
    if lacks := [version for version in versions if version not in row.listings]:
        newest = [*row.listings][-1]
        vanishes = 30 + 25 * bool(row.listings[newest].entry.is_supported) + (10 if is_alone else -10)
        likelihood = _by_shape(versions, row.listings, gap=85, vanishes=vanishes, appears=15)
        message = _PRESENCE(api=row.api, has=_labels(row.listings), lacks=_labels(lacks))
        yield _at(row, [newest], "presence", likelihood, message)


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
            compared = [versions[-1] for versions in sorted((has, lacks), key=len)]
            yield replace(_at(row, compared, "status", likelihood, message, "status", names[0]), hardware=names)


def _names(row: MatrixRow) -> Iterator[Difference]:
    # Names and dtypes change with upstream, so the oldest version standing alone is no surprise.
    odd, rest = _odd_ones(row, lambda listing: listing.entry.name)
    if odd:
        name = row.listings[odd[-1]].entry.name
        is_clipped = any(listing.entry.name.endswith(f".{name}") for listing in row.listings.values())
        likelihood = 80 if is_clipped else _by_shape([*row.listings], odd, gap=60, vanishes=10, appears=30)
        texts = [(version.label, row.listings[version].entry.name) for version in (odd[-1], rest[-1])]
        message = _NAME(api=row.api, name=name, odd=_labels(odd))
        yield replace(_at(row, odd[-1:], "name", likelihood, message, "link"), texts=texts)


def _notes(row: MatrixRow) -> Iterator[Difference]:
    if not _odd_ones(row, lambda listing: (listing.entry.notes, listing.entry.dtypes))[0]:
        return
    traits: dict[Message, Callable[[Listing], Hashable]] = {
        _DTYPES: lambda listing: frozenset(listing.entry.dtypes),
        _NOTES: lambda listing: gist(listing.entry.notes, listing.page.vocabulary),
        _PUNCTUATION: lambda listing: meaning(listing.entry.notes),
    }
    for sentence, trait in traits.items():
        odd, rest = _odd_ones(row, trait)
        if odd:
            ours, theirs = (row.listings[versions[-1]].entry for versions in (odd, rest))
            dtypes = [
                dtype for dtype in (*theirs.dtypes, *ours.dtypes) if (dtype in ours.dtypes) != (dtype in theirs.dtypes)
            ]
            message = sentence(api=row.api, odd=_labels(odd), rest=_labels(rest), dtypes=dtypes)
            likelihood = (
                5 if sentence is _PUNCTUATION else _by_shape([*row.listings], odd, gap=60, vanishes=10, appears=50)
            )
            own = next((item for item in ours.note_items if item not in theirs.note_items), "")
            found = _at(row, odd[-1:], "notes", likelihood, message, "notes", own.partition("\n")[0])
            pairs = zip((odd[-1], rest[-1]), (ours, theirs), strict=True)
            texts = [(v.label, expand("\n".join(entry.note_items), v) or ", ".join(entry.dtypes)) for v, entry in pairs]
            yield replace(found, texts=texts)
            return


def gist(notes: str, vocabulary: Vocabulary) -> str:
    """What notes say, without their formatting, their punctuation and the order of their dtypes."""
    return notes and without_punctuation(meaning(vocabulary.with_sorted_dtypes("\n".join(note_items(notes)))))


def _at(
    row: MatrixRow,
    compared: Sequence[Version],
    kind: str,
    likelihood: int,
    message: Text,
    role: str = "",
    holding: str = "",
) -> Difference:
    """A difference at the line of a field in the first of the compared versions, with that line of each as its text."""
    sources = [row.listings[version].source(role, holding) for version in compared]
    texts = [(version.label, expand(text, version)) for version, (_, text) in zip(compared, sources, strict=True)]
    return Difference(
        kind, likelihood, row.api, row.listings[compared[0]].path, sources[0][0], message, texts=texts if role else ()
    )


def _by_shape(versions: Sequence[Version], has: Collection[Version], *, gap: int, vanishes: int, appears: int) -> int:
    runs = [present for present, _ in groupby(version in has for version in versions)]
    return gap if len(runs) > 2 else vanishes if runs[0] else appears


def _odd_ones(row: MatrixRow, trait: Callable[[Listing], Hashable]) -> tuple[list[Version], list[Version]]:
    """The versions that differ from the most usual value, and the rest. Of two equally usual, the newer counts."""
    values = {version: trait(listing) for version, listing in row.listings.items()}
    usual = max(reversed(values.values()), key=[*values.values()].count)
    return [each for each in values if values[each] != usual], [each for each in values if values[each] == usual]


def _labels(versions: Collection[Version]) -> list[str]:
    return [version.label for version in versions]
