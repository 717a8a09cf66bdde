"""Planning a backport: each page that a change edits is carried whole, or left alone with the reason."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from docsbot.git import Change, Commit
from docsbot.model.errors import UnreadableFileError
from docsbot.model.messages import Message, Text, Trusted
from docsbot.model.patch import LEFT_ALONE, Patch
from docsbot.model.paths import is_text
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree, decode
from docsbot.pages.endings import rewritten
from docsbot.sync.backport.page import PageCarrier, PageOutcome
from docsbot.sync.backport.routes import Route, Routes
from docsbot.sync.backport.search import PageSearch
from docsbot.sync.carry import Carried
from docsbot.sync.declining import DeclinedError
from docsbot.sync.moves import entry_moves
from docsbot.sync.objections import UNSAFE_MOVE
from docsbot.sync.patching import patch_of
from docsbot.sync.plan import UNREADABLE, HarmFinder
from docsbot.sync.references import keep_whole

_ONLY_ENTRIES = Message(
    "{path} got only its entries for the carried pages. Check whether the change did more there.",
    "{path} 只更新了与所回合页面对应的条目，请确认原变更是否还有其他修改。",
)
_ON_ITS_WAY = Message("its edits also go to {path}, but {reason}", "它的修改还涉及 {path}：{reason}")


class Backport(Struct, frozen=True):
    patch: Patch
    left: tuple[str, ...]
    """The change's files whose edits a person has to make."""
    passed_over: tuple[Text, ...]
    """The edits to pages, entries and versions that the target does not have."""
    other_files: tuple[str, ...]
    """The changed files that are not docs."""


def plan_backport(change: Change, target: Tree, committed: Commit, settings: Settings, proof: HarmFinder) -> Backport:
    """`target` is `committed`, or a work tree that began as it. The settings must name the docs of both sides."""
    return _BackportPlanner(change, target, committed, settings).plan(proof)


class _BackportPlanner:
    def __init__(self, change: Change, target: Tree, committed: Commit, settings: Settings) -> None:
        self._settings, self._target = settings, target
        self._routes = Routes(change, target, committed, settings)
        self._source = source = self._routes.source
        search = PageSearch(source.base, self._routes.target, (change.base, committed))
        self._carrier = PageCarrier(source, search, self._routes.committed, settings)
        self._declined: dict[Route, Text] = {}

    def plan(self, proof: HarmFinder) -> Backport:
        """Leaving one page alone can make another unsafe to write, so this goes round until nothing more is refused."""
        while True:
            outcomes = self._carry_all()
            written = [each for each in _merged(outcomes.values()) if each.after != each.before]
            patch = patch_of(written, self._target, self._source.vocabulary)
            patch = replace(patch, files={**patch.files, **dict(self._saved_like_source(written, patch))})
            menus, dead = keep_whole(list(map(self._carrier.transfer, written)), patch.files, self._settings)
            whole = replace(patch, files={**patch.files, **menus})
            refused = dict(self._unsafe_moves(outcomes)) or _blamed(
                dead or proof(whole, self._target, self._settings), outcomes
            )
            if not refused:
                return self._result(patch, menus, outcomes)
            self._declined |= refused

    def _carry_all(self) -> dict[Route, PageOutcome]:
        outcomes, planned = {}, dict[str, Carried]()
        for route in (route for route in self._routes.all if route not in self._declined):
            try:
                outcomes[route] = self._carrier.carry(route.source, route.version, planned)
                planned |= {each.before.path: each for each in outcomes[route].carried}
            except DeclinedError as declined:
                self._declined[route] = declined.reason
            except UnreadableFileError as error:
                self._declined[route] = UNREADABLE(reason=Trusted(error.reason))
        return outcomes

    def _saved_like_source(self, written: Iterable[Carried], patch: Patch) -> Iterator[tuple[str, bytes]]:
        """A new page has no line endings of its own to keep."""
        for each in written:
            if each.before.new is None and is_text(path := each.after.path) and (content := patch.files.get(path)):
                yield path, rewritten(self._source.change.head.read(each.sources[0].path) or b"", decode(content, path))

    def _unsafe_moves(self, outcomes: Mapping[Route, PageOutcome]) -> Iterator[tuple[Route, Text]]:
        """An entry that moves between pages must not be lost, doubled or given the source's facts on the way."""
        for move in entry_moves(self._source):
            routes = [
                route
                for route in outcomes
                if route.page in (move.origin, move.destination) and route.source.version == move.made_in
            ]
            for version in {route.version for route in routes}:
                both = [route for route in routes if route.version == version]
                files = _merged(outcomes[route] for route in both)
                before, after = [each.before.new for each in files], [each.after.new for each in files]
                if not move.is_safe(before, after, self._source.vocabulary):
                    yield from ((route, UNSAFE_MOVE(api=move.api)) for route in both)

    def _result(self, patch: Patch, menus: Mapping[str, bytes], outcomes: Mapping[Route, PageOutcome]) -> Backport:
        names = {route: self._carrier.name(route.source, route.version) for route in self._declined}
        # A menu that is a page is carried whole or not at all. One that is data can only ever get its entries.
        menus = {path: content for path, content in menus.items() if not (is_text(path) and path in names.values())}
        left = {route: why for route, why in self._declined.items() if names[route] not in menus}
        paths = [file.path for file in self._source.change.files]
        unreadable = {path: why for path, why in self._source.unreadable.items() if self._routes.is_docs(path)}
        declined = [
            *(LEFT_ALONE(path=names[route], reason=why) for route, why in left.items()),
            *(LEFT_ALONE(path=path, reason=UNREADABLE(reason=Trusted(why))) for path, why in unreadable.items()),
            *self._routes.whole_versions(),
        ]
        cautions = [*patch.cautions, *(text for each in outcomes.values() for text in each.cautions)]
        passed_over = [*self._routes.passed_over(), *(text for each in outcomes.values() for text in each.passed_over)]
        partial = (path for path in menus if path in paths and path not in patch.files)
        cautions += (_ONLY_ENTRIES(path=path) for path in partial if not self._has_whole_edit(path, menus[path]))
        return Backport(
            replace(patch, files={**patch.files, **menus}, declined=_once(declined), cautions=_once(cautions)),
            tuple(dict.fromkeys(route.source.path for route in left)),
            _once(passed_over),
            tuple(path for path in paths if not self._routes.is_docs(path) and path not in menus),
        )

    def _has_whole_edit(self, menu: str, content: bytes) -> bool:
        change = self._source.change
        old, new, before = (
            Counter(tree.text_or_empty(menu).split()) for tree in (change.base, change.head, self._target)
        )
        return old + Counter(decode(content, menu).split()) == new + before


def _blamed(reasons: Mapping[str, Text], outcomes: Mapping[Route, PageOutcome]) -> dict[Route, Text]:
    """A page whose edits go to several files is left alone in all of them if one is refused."""
    written = [(route, each) for route in outcomes for each in outcomes[route].carried if each.after != each.before]
    blamed = {
        route: reason if len(outcomes[route].carried) == 1 else _ON_ITS_WAY(path=each.after.path, reason=reason)
        for route, each in written
        if (reason := reasons.get(each.before.path) or reasons.get(each.after.path))
    }
    if blamed or not reasons:
        return blamed
    # What is refused is a menu, which pages that come, go or change their name cannot do without.
    menu, reason = next(iter(reasons.items()))
    listed = [route for route, each in written if each.needs_menu] or [route for route, _ in written]
    return dict.fromkeys(listed, _ON_ITS_WAY(path=menu, reason=reason))


def _merged(outcomes: Iterable[PageOutcome]) -> list[Carried]:
    """Each target file from its first state to its last, however many pages gave it something."""
    files: dict[str, Carried] = {}
    for each in (each for outcome in outcomes for each in outcome.carried):
        first = files.get(each.before.path)
        files[each.before.path] = (
            Carried(first.before, each.after, first.sources, [*first.cautions, *each.cautions]) if first else each
        )
    return list(files.values())


def _once(texts: Sequence[Text]) -> tuple[Text, ...]:
    return tuple(dict.fromkeys(texts))
