"""The entries on which two branches disagree about the same version."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from docsbot.model.cache import cache_scope
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.messages import Message, Text, Trusted, Value, sentences
from docsbot.model.paths import is_text
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.entries import Entry
from docsbot.pages.markup import plain
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.pages.vocabulary import Vocabulary
from docsbot.review.audit.differences import CERTAIN, LIKELY, Difference
from docsbot.site.entry_changes import find_moves
from docsbot.site.placeholders import expand
from docsbot.site.tree import UNVERSIONED, VersionedTree
from docsbot.site.versions import Version
from docsbot.sync.outdated.scope import settings_text, with_former_docs

_ONLY_HERE = Message("Listed here, but not on {other}: {apis}.", "本分支有、{other} 没有的条目：{apis}。")
_ONLY_THERE = Message("Listed on {other}, but not here: {apis}.", "{other} 有、本分支没有的条目：{apis}。")
_MANY = Message("{apis} and {count} more", "{apis} 及另外 {count} 个")
_SUPPORTED_HERE = Message(
    "{api} is supported on {hardware} here, but not on {other}.", "{api} 在本分支支持 {hardware}，在 {other} 不支持。"
)
_SUPPORTED_THERE = Message(
    "{api} is supported on {hardware} on {other}, but not here.", "{api} 在 {other} 支持 {hardware}，在本分支不支持。"
)
_DTYPES_HERE = Message("{api} has {dtypes} here, but not on {other}.", "{api} 在本分支支持 {dtypes}，{other} 未列出。")
_DTYPES_THERE = Message(
    "{api} has {dtypes} on {other}, but not here.", "{api} 在 {other} 支持 {dtypes}，本分支未列出。"
)
_NOTES_HERE = Message("{api} notes {notes} here, but not on {other}.", "{api} 在本分支注明了 {notes}，{other} 没有。")
_NOTES_THERE = Message("{api} notes {notes} on {other}, but not here.", "{api} 在 {other} 注明了 {notes}，本分支没有。")
_IN_FULL = Message("{hardware} without limits", "{hardware}（无限制）")
_IN = Message("Versions: {versions}.", "版本：{versions}。")
_UNREADABLE = Message("The page cannot be read: {reason}.", "无法读取该页面：{reason}。")

_LIKELIHOODS = {"unreadable": CERTAIN, "status": 95, "dtypes": 80, "notes": LIKELY, "presence": LIKELY - 1}
_MOST_NAMED = 5


class _PlacedEntry(Struct, frozen=True, gc=False):
    path: str
    entry: Entry


class Drift(Struct, frozen=True):
    other: str
    versions: list[str]
    """Those that both branches have."""
    compared: int
    """How many entries both list, counted once for each version."""
    differences: list[Difference]


@cache_scope()
def find_drift(here: Tree, there: Tree, other: str, settings: Settings) -> Drift:
    """`other` is the name of `there`. What differs alike in several versions is said once."""
    vocabulary, their_settings = Vocabulary(settings.support), with_former_docs(settings, settings_text(there), here)
    ours, theirs = VersionedTree(here, settings, vocabulary), VersionedTree(there, their_settings, vocabulary)
    shared = [
        (version, twin)
        for our_set, their_set in zip(ours.sets, theirs.sets, strict=True)
        for version in our_set
        for twin in their_set
        if twin.label == version.label and not version.frozen
    ]
    if not shared and (ours.versions or theirs.versions):
        raise DocsbotError(f"{other} has none of this branch's versions, so there is nothing to compare")
    found: defaultdict[tuple[str, str | None, Text], list[tuple[Version, str, int]]] = defaultdict(list)
    compared = 0
    for version, twin in shared or [(UNVERSIONED, UNVERSIONED)]:
        unreadable: dict[str, str] = {}
        pages = _pages(ours, version, settings, unreadable), _pages(theirs, twin, their_settings, unreadable)
        for path, reason in unreadable.items():
            found["unreadable", None, _UNREADABLE(reason=Trusted(reason))].append((version, path, 1))
        alone: defaultdict[tuple[Message, str], list[Entry]] = defaultdict(list)
        for our, their in _pairs(*pages):
            if our and their:
                compared += 1
                for kind, text in _disagreements(our.entry, their.entry, version, other):
                    found[kind, our.entry.name, text].append((version, our.path, our.entry.line))
            elif only := our or their:
                alone[_ONLY_HERE if our else _ONLY_THERE, only.path].append(only.entry)
        for (message, path), entries in alone.items():
            api, text = entries[0].name if len(entries) == 1 else None, message(other=other, apis=_named(entries))
            found["presence", api, text].append((version, path, entries[0].line))
    if not compared:
        raise DocsbotError(f"this branch and {other} have no support entries in common; `git diff` compares prose")
    differences = [_said_once(*key, places) for key, places in found.items()]
    labels = list(dict.fromkeys(version.label for version, _ in shared if version.directory))
    return Drift(other, labels, compared, sorted(differences, key=lambda each: -each.likelihood))


def _pages(
    tree: VersionedTree, version: Version, settings: Settings, unreadable: dict[str, str]
) -> dict[str, tuple[str, Page]]:
    """The path and the content of each page, by its name within the version."""
    docs = ((path, path) for path in tree.snapshot.files() if is_text(path) and settings.names_as_docs(path))
    pages = {}
    for name, path in tree.pages(version) if any(tree.sets) else docs:
        try:
            if page := tree.page(version, path):
                pages[name] = path, page
        except UnreadableFileError as error:
            unreadable[path] = error.reason
    return pages


def _pairs(
    ours: Mapping[str, tuple[str, Page]], theirs: Mapping[str, tuple[str, Page]]
) -> Iterator[tuple[_PlacedEntry | None, _PlacedEntry | None]]:
    """Entries pair within their page, and those that are left across pages."""
    left: list[_PlacedEntry] = []
    right: list[_PlacedEntry] = []
    for name in {**ours, **theirs}:
        a, b = _listings(ours.get(name)), _listings(theirs.get(name))
        paired = pair_blocks(ours[name][1], theirs[name][1], edited=False).forward if a and b else {}
        yield from ((a.pop(i), b.pop(j)) for i, j in paired.items() if i in a and j in b)
        left += a.values()
        right += b.values()
    moves = find_moves(*({n: each.entry for n, each in enumerate(side)} for side in (left, right)))
    yield from ((left[i], right[j]) for i, j in moves.items())
    our_names, their_names = (_names(page for _, page in side.values()) for side in (ours, theirs))
    # A second listing of an API that the other branch lists once is no disagreement.
    yield from ((each, None) for i, each in enumerate(left) if i not in moves and each.entry.name not in their_names)
    taken = set(moves.values())
    yield from ((None, each) for j, each in enumerate(right) if j not in taken and each.entry.name not in our_names)


def _listings(copy: tuple[str, Page] | None) -> dict[int, _PlacedEntry]:
    entries = ((index, copy[0], copy[1].entry(index)) for index in copy[1].entry_indexes) if copy else ()
    return {index: _PlacedEntry(path, entry) for index, path, entry in entries if entry.support}


def _names(pages: Iterable[Page]) -> set[str]:
    return {page.blocks[index].name for page in pages for index in page.entry_indexes}


def _named(entries: Sequence[Entry]) -> Value:
    names, more = [entry.name for entry in entries[:_MOST_NAMED]], len(entries) - _MOST_NAMED
    return _MANY(apis=names, count=more) if more > 0 else names


def _disagreements(ours: Entry, theirs: Entry, version: Version, other: str) -> Iterator[tuple[str, Text]]:
    """A layout that is silent about some hardware does not deny it."""
    about: dict[str, Value] = {"api": ours.name, "other": other}
    for a, b, (supported, typed, noted) in (
        (ours, theirs, (_SUPPORTED_HERE, _DTYPES_HERE, _NOTES_HERE)),
        (theirs, ours, (_SUPPORTED_THERE, _DTYPES_THERE, _NOTES_THERE)),
    ):
        if hardware := [name for name, yes in a.support.items() if yes and b.support.get(name) is False]:
            yield "status", supported(hardware=hardware, **about)
        if limited := [name for name in b.limits if a.support.get(name) and name not in a.limits]:
            yield "status", supported(hardware=_IN_FULL(hardware=limited), **about)
        if dtypes := [dtype for dtype in a.dtypes if dtype not in b.dtypes]:
            yield "dtypes", typed(dtypes=dtypes, **about)
        if a.notes != b.notes and (notes := _own_notes(a, b)):
            yield "notes", noted(notes=[expand(note, version) for note in notes], **about)


def _own_notes(entry: Entry, other: Entry) -> list[str]:
    """Dtypes are compared apart. Each branch has its own formatting, and links to its own release."""

    def words(text: str, of: Entry) -> str:
        return "".join(word for word in re.findall(r"[A-Za-z0-9_]+|\w", plain(text)) if word.lower() not in of.dtypes)

    theirs = words(other.notes, other)
    own = (plain(note) for note in entry.note_items if words(note, entry) not in theirs)
    return [note for note in own if not any(dtype in note and dtype not in other.dtypes for dtype in entry.dtypes)]


def _said_once(kind: str, api: str | None, text: Text, places: list[tuple[Version, str, int]]) -> Difference:
    labels = list(dict.fromkeys(version.label for version, _, _ in places if version.directory))
    _, path, line = places[-1]
    return Difference(
        kind, _LIKELIHOODS[kind], api, path, line, sentences(text, _IN(versions=labels) if labels else None)
    )
