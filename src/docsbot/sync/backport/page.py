"""Carrying one file's edits to wherever one version of the target keeps what they change."""

from collections.abc import Mapping
from contextlib import suppress
from posixpath import basename, dirname, splitext

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.messages import Message, Text
from docsbot.model.paths import is_text, join
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.conflicts import conflict_lines
from docsbot.pages.page import Page, parse_page
from docsbot.site.change import Content, Copy, VersionedChange
from docsbot.site.placeholders import expand
from docsbot.site.tree import UNVERSIONED, VersionedTree
from docsbot.site.versions import Version
from docsbot.sync.backport.made import has_edits, is_made, is_made_in
from docsbot.sync.backport.release_names import doubtful_name, target_names, with_names
from docsbot.sync.backport.search import PageSearch, read_page, same_title, version_of
from docsbot.sync.backport.split import AMBIGUOUS, Split, split_edits
from docsbot.sync.carry import CONFLICTED, Carried, carry_edits
from docsbot.sync.copies import same_content, text_of
from docsbot.sync.declining import DeclinedError
from docsbot.sync.numbers import Renumberer
from docsbot.sync.references import Location, Transfer, retarget

_MAY_BE = Message(
    "this branch has no such page, but {page} may have taken its place. Make the edit there by hand.",
    "本分支没有该页面，但 {page} 可能已取代它，请在那里手动修改。",
)
_NOT_CHECKED_OUT = Message("it is missing from the work tree. Restore it first.", "工作区中缺少该文件，请先恢复。")
_UNCOMMITTED = Message(
    "the edit would replace something that is not committed. Commit that first.",
    "修改会覆盖其中尚未提交的内容，请先提交。",
)
_UNRESOLVED = Message(
    "it holds conflict markers. Resolve them, or undo the cherry-pick or merge with its `--abort` and run this again.",
    "该页面含有冲突标记。请先解决冲突，或者用 `--abort` 撤销 cherry-pick 或合并后重新运行。",
)
_TAKEN = Message(
    "the change adds {source}, and this branch has its own. Merge the two by hand.",
    "本次变更新增了 {source}，而本分支已有自己的版本，请手动合并。",
)
_OWN_FILE = Message(
    "it differs from what {source} was before the change. Make the change by hand, if it applies.",
    "该文件与变更前的 {source} 不同。如果这项修改也适用，请手动处理。",
)
_OTHER_MARKUP = Message(
    "it is written in another markup than {source}. Make the edit by hand.",
    "该页面与 {source} 的标记语言不同，请手动修改。",
)
_HAD_OWN_TEXT = Message(
    "{path} differs from the page that the change deletes. Check that nothing in it is needed.",
    "{path} 与原变更删除的页面不完全相同，请确认其中没有需要保留的内容。",
)
_NO_SUCH_TEXT = Message(
    "it has none of the text that is edited at {source}. Make that edit by hand, if it applies.",
    "该页面没有 {source} 所改的文字。如果这项修改也适用，请手动处理。",
)
_LACKS_TEXT = Message(
    "{path} lacks the text that is edited at {source}, and got only the other edits.",
    "{path} 没有 {source} 所修改的文字，因此只应用了其余修改。",
)
_RENAMED_RELEASE = Message(
    "In {path}, {theirs} was written for {ours}, as this branch does elsewhere.",
    "{path} 中的 {ours} 已按本分支的写法改为 {theirs}。",
)
_MAY_BE_RELEASE = Message(
    "the edit to {source} holds {name}, which may or may not stand for the branch's own release. Make it by hand.",
    "{source} 的修改中含有 {name}，无法判断它是否指分支自身的版本，请手动修改。",
)
_NO_PAGE = Message("{source}: this branch has no such page.", "{source}：本分支没有该页面。")
_NO_ENTRIES = Message("{path}: it does not list {apis}.", "{path}：该页面未列出 {apis}。")
_MOST_NAMED = 5


class PageOutcome(Struct):
    carried: list[Carried] = []
    """Each target file that was looked at, even if it needs nothing."""
    cautions: list[Text] = []
    passed_over: list[Text] = []


class PageCarrier:
    """The search's target is what gets written, and `committed` is the same without a person's uncommitted work."""

    def __init__(
        self, source: VersionedChange, search: PageSearch, committed: VersionedTree, settings: Settings
    ) -> None:
        self._source, self._search, self._target, self._committed = source, search, search.target, committed
        self._settings = settings
        self._arriving = {file.path for file in source.change.files if file.status == "added"}

    def carry(self, source: Copy, version: Version, planned: Mapping[str, Carried]) -> PageOutcome:
        """`planned` is what other pages have given the target's files. Raises DeclinedError unless all of it fits."""
        if not version.directory:
            before, after = (expand(text_of(page), source.version) for page in (source.old, source.new))
            source = replace(self._rewritten(source, before, after), version=version)
        outcome, path = PageOutcome(), self._find(source, version)
        target = self._open(path, source, version, planned) if path else None
        if not isinstance(source.old, Page) or not isinstance(source.new, Page):
            if target:
                outcome.carried.append(self._whole_file(source, target, outcome))
            elif source.new is not None:
                outcome.passed_over.append(_NO_PAGE(source=source.path))
            return outcome
        own = target.new if target and isinstance(target.new, Page) else None
        split = split_edits(source.old, source.new, own, self._search, source.old_path, version)
        for other, edited in split.elsewhere.items():
            part = replace(source, old_path=source.path, new=edited)
            outcome.carried.append(self._merge(part, self._open(other, part, version, planned), outcome))
        if target:
            outcome.carried.append(self._merge(replace(source, old=split.rest), target, outcome))
        self._account_for_the_rest(source, version, target, split, outcome)
        return outcome

    def name(self, source: Copy, version: Version) -> str:
        """What to call a file that is left alone."""
        with suppress(DeclinedError):
            if path := self._find(source, version):
                return path
        return self._same_name(source.path, version) or source.path

    def location(self, path: str, version: Version) -> Location:
        """A place in the target, from which links lead to wherever it keeps the source's files."""
        return replace(_location(self._target.snapshot, path, version), find=self._linked)

    def transfer(self, carried: Carried) -> Transfer:
        source, change = carried.sources[0], self._source.change
        return Transfer(
            _location(change.base, source.old_path, source.version),
            _location(change.head, source.path, source.version),
            self.location(carried.before.path, carried.before.version),
            carried.after.path,
        )

    def _linked(self, path: str) -> str | None:
        if path in self._arriving:
            return self._new_place(path, UNVERSIONED)
        found = self._search.copies(path, path)
        return found[0] if len(found) == 1 else None

    def _find(self, source: Copy, version: Version) -> str | None:
        """The target's file. For a new one, where it belongs."""
        if source.old is None:
            place = self._new_place(source.path, version)
            may_be_there = place and not version.directory and not self._target.snapshot.kind(place)
            twin = (
                self._search.arrived(source.new, source.path) if may_be_there and isinstance(source.new, Page) else None
            )
            return twin or place
        expected = self._same_name(source.old_path, version)
        if not expected:
            return None
        if self._committed.snapshot.kind(expected) and not self._target.snapshot.kind(expected):
            if source.new is not None and source.old_path == source.path:
                raise DeclinedError(_NOT_CHECKED_OUT())
            return self._new_place(source.path, version) if source.new is not None else None
        found = self._search.copies(source.old_path, expected, version if version.directory else None)
        # A page that had no version says nothing of which versions its edit is for.
        if len(found) > 1 or any(version_of(self._target, path) != version for path in found):
            raise DeclinedError(AMBIGUOUS(pages=found[:_MOST_NAMED]) if found[1:] else _MAY_BE(page=found[0]))
        if found and found != [expected] and self._is_retitled(source, found[0]):
            raise DeclinedError(_MAY_BE(page=found[0]))
        return next(iter(found), None)

    def _is_retitled(self, source: Copy, path: str) -> bool:
        theirs, ours = (
            read_page(self._target, path),
            [page for page in (source.old, source.new) if isinstance(page, Page)],
        )
        return theirs is not None and not any(same_title(page, theirs) for page in ours)

    def _same_name(self, path: str, version: Version) -> str | None:
        place = self._source.head.place(path) or self._source.base.place(path)
        return self._target.path(version, place.name) if place and version.directory else path

    def _new_place(self, path: str, version: Version) -> str | None:
        if version.directory or self._target.snapshot.kind(path):
            return self._same_name(path, version)
        return join(self._search.directory(dirname(path)), basename(path))

    def _open(self, path: str, source: Copy, version: Version, planned: Mapping[str, Carried]) -> Copy:
        now = planned[path].after.new if path in planned else _read(self._target, version, path)
        if conflict_lines(text_of(now)) and not conflict_lines(text_of(_read(self._committed, version, path))):
            raise DeclinedError(_UNRESOLVED())
        copy = Copy(version, path, path, now, now)
        if source.old_path == source.path:
            return copy
        stays = dirname(source.old_path) == dirname(source.path) and not version.directory
        name = join(dirname(path), basename(source.path)) if stays else self._new_place(source.path, version)
        if not name or name == path:
            return copy
        return replace(copy, new_name=name, new_name_is_taken=bool(self._target.snapshot.kind(name)))

    def _whole_file(self, source: Copy, target: Copy, outcome: PageOutcome) -> Carried:
        """Between versions a file that differs is that version's own. Here someone asked for it, and must be told."""
        is_own = not any(same_content(target.new, each) for each in (source.old, source.new))
        if is_own and not is_text(target.path) and source.old is not None and source.old != source.new:
            raise DeclinedError(_OWN_FILE(source=source.path))
        carried = self._merge(source, target, outcome)
        if source.new is None and is_own and carried.after.new is None:
            outcome.cautions.append(_HAD_OWN_TEXT(path=target.path))
        is_there = same_content(target.new, carried.sources[0].new) or same_content(source.old, source.new)
        if carried.after.new is target.new and not is_there:
            raise DeclinedError((_TAKEN if source.old is None else _OWN_FILE)(source=source.path))
        return carried

    def _merge(self, source: Copy, target: Copy, outcome: PageOutcome) -> Carried:
        if isinstance(source.new, Page):
            if _markup(source.old_path) != _markup(target.path):
                raise DeclinedError(_OTHER_MARKUP(source=source.path))
            source = self._as_target_writes(source, target, outcome)
        try:
            merged = carry_edits(source, target)
        except DeclinedError:
            # Lines that were reordered can look like a conflict with themselves, once they are there.
            if target.new_name or not is_made_in(source, target):
                raise
            merged = target
        if len(conflict_lines(text_of(merged.new))) > len(conflict_lines(text_of(target.new))):
            raise DeclinedError(CONFLICTED(source=source.path))
        if merged.new is not target.new and self._loses_uncommitted_work(merged):
            raise DeclinedError(_UNCOMMITTED())
        if not target.version.directory:
            return Carried(target, merged, [source])
        merged, cautions = Renumberer(self._settings.versions.links).renumber(source, target, merged)
        return Carried(target, merged, [source], cautions)

    def _loses_uncommitted_work(self, merged: Copy) -> bool:
        saved, now = (_read(tree, merged.version, merged.old_path) for tree in (self._committed, self._target))
        if not isinstance(now, Page):
            return now not in (saved, None)
        saved_lines, kept = (set(text_of(page).split("\n")) for page in (saved, merged.new))
        return not (saved_lines | kept).issuperset(now.text.split("\n"))

    def _as_target_writes(self, source: Copy, target: Copy, outcome: PageOutcome) -> Copy:
        """The source's page before and after, with the target's paths and its name for the release."""
        change, there = self._source.change, self.location(target.path, target.version)
        before, after = (
            retarget(text_of(page), _location(tree, path, source.version), there, self._settings, self._arriving)
            for page, tree, path in ((source.old, change.base, source.old_path), (source.new, change.head, source.path))
        )
        trees = change.base, self._target.snapshot
        names = {} if target.version.directory else target_names(before, after, text_of(target.new), *trees)
        if doubtful := doubtful_name(before, after, names):
            raise DeclinedError(_MAY_BE_RELEASE(source=source.path, name=doubtful.context + doubtful.name))
        outcome.cautions += [
            _RENAMED_RELEASE(path=target.path, ours=mention.context + mention.name, theirs=mention.context + name)
            for mention, name in names.items()
            if any(mention.context + mention.name in line for line in set(after.split("\n")) - set(before.split("\n")))
        ]
        return self._rewritten(source, with_names(before, names), with_names(after, names))

    def _rewritten(self, source: Copy, before: str, after: str) -> Copy:
        old, new = (
            parse_page(text, self._source.vocabulary) if isinstance(page, Page) and page.text != text else page
            for page, text in ((source.old, before), (source.new, after))
        )
        return replace(source, old=old, new=new)

    def _account_for_the_rest(
        self, source: Copy, version: Version, target: Copy | None, split: Split, outcome: PageOutcome
    ) -> None:
        """The merge is silent about an edit to something that the target lacks. A backport drops none unsaid."""
        lost = [f"{source.path}:{line}" for line in split.lost_lines[:_MOST_NAMED]]
        if not target:
            if lead := split.lead or (not split.elsewhere and self._search.namesake(source.old_path, version)):
                if is_made(source, read_page(self._target, lead)):
                    return
                raise DeclinedError(_MAY_BE(page=lead))
            if not split.elsewhere:
                outcome.passed_over.append(_NO_PAGE(source=source.path))
                return
        if split.edits_prose and not any(map(has_edits, outcome.carried)):
            raise DeclinedError(_NO_SUCH_TEXT(source=lost or source.path))
        path = target.path if target else list(split.elsewhere)
        if lost:
            outcome.cautions.append(_LACKS_TEXT(path=path, source=lost))
        if split.lost_entries:
            outcome.passed_over.append(_NO_ENTRIES(path=path, apis=split.lost_entries[:_MOST_NAMED]))


def _markup(path: str) -> str:
    suffix = splitext(path)[1].lower()
    return ".md" if suffix in (".mdx", ".markdown") else suffix


def _location(tree: Tree, path: str, version: Version) -> Location:
    return Location(tree, path, version if version.directory else None)


def _read(tree: VersionedTree, version: Version, path: str) -> Content | None:
    return tree.page(version, path) if is_text(path) else tree.snapshot.read_binary(path)
