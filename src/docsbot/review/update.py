"""Planning the patch that writes what test results prove into the support pages. It never withdraws support."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from docsbot.evidence.inputs import Run
from docsbot.evidence.matching import ResultIndex, is_hardware, names_of
from docsbot.evidence.proven import WithheldEdit, entry_update
from docsbot.evidence.verdicts import describe_result
from docsbot.model.cache import cache_scope
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Text
from docsbot.model.patch import Patch
from docsbot.model.report import Waiver
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.model.update import ApiNote, Update
from docsbot.pages.edits import SetDtypes, SetStatus, write_edits
from docsbot.pages.endings import rewritten
from docsbot.pages.page import Page, parse_page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.review.proof import prove
from docsbot.site.tree import UNVERSIONED, VersionedTree
from docsbot.site.versions import Version
from docsbot.sync.merge.steps import Replace, apply_steps

_SUPPORTED = Message("supported", "支持")
_SUPPORTED_ON = Message("supported on {hardware}", "支持 {hardware}")
_ADDS = Message("adds {dtypes}", "新增 {dtypes}")
_FROZEN = Message("the version is frozen", "该版本已冻结")
_REPEATED = Message("the name is listed more than once", "文档中有多个同名条目")
_NO_LAYOUT = Message(
    "the entry is written in a way that docsbot cannot edit safely", "该条目的写法较特殊，docsbot 无法安全地修改"
)
_NOT_CLAIMED = Message("failed, where the pages claim no support", "测试未通过，文档也未将其列为支持")
_NO_ENTRY = Message(
    "no entry speaks of that API on that version and hardware", "文档中没有对应该 API、版本和硬件的条目"
)


@cache_scope()
def plan_update(tree: Tree, settings: Settings, runs: Sequence[Run]) -> Update:
    vocabulary = Vocabulary(settings.support)
    site = VersionedTree(tree, settings, vocabulary)
    versions = [version for versions in site.sets for version in versions]
    if not (versions and vocabulary.reads_entries):
        raise DocsbotError("the settings name no support pages to update; `docsbot init` finds them")
    planner = _UpdatePlanner(tree, settings, vocabulary, runs)
    for version in versions:
        planner.add_version(version, [path for _, path in site.pages(version)])
    patch = prove(Patch(files=planner.files), tree, settings)
    unversioned = {path for _, path in site.pages(UNVERSIONED)}
    in_versions = [note for path in patch.files if path not in unversioned for note in planner.written[path]]
    return Update(
        patch=patch,
        written=[note for path in patch.files for note in planner.written[path]],
        withheld=planner.withheld,
        failed=planner.failed,
        unused=list(planner.unused()),
        waivers=_waivers(in_versions, site.versions),
    )


class _UpdatePlanner:
    def __init__(self, tree: Tree, settings: Settings, vocabulary: Vocabulary, runs: Sequence[Run]) -> None:
        self._tree, self._settings, self._vocabulary, self._runs = tree, settings, vocabulary, runs
        self._index = ResultIndex(runs, settings)
        self._considered: set[int] = set()
        self._reported: set[int] = set()
        self.files: dict[str, bytes] = {}
        self.written: defaultdict[str, list[ApiNote]] = defaultdict(list)
        self.withheld: list[ApiNote] = []
        self.failed: list[ApiNote] = []

    def add_version(self, version: Version, paths: Sequence[str]) -> None:
        pages = {path: parse_page(self._tree.text(path) or "", self._vocabulary) for path in paths}
        in_version = Counter(entry.name for page in pages.values() for entry in page.entries())
        for path, page in pages.items():
            in_page, steps = Counter(entry.name for entry in page.entries()), []
            for index, entry in zip(page.entry_indexes, page.entries(), strict=True):
                # A tab or a page for each board may be all that says which hardware a status is about.
                names_hardware = any(is_hardware(column, self._settings.support) for column in entry.support)
                is_repeated = (in_page if names_hardware else in_version)[entry.name] > 1
                if step := self._step(version, path, page, index, is_repeated):
                    steps.append(step)
            if steps:
                self.files[path] = rewritten(self._tree.read(path) or b"", apply_steps(page, steps))

    def unused(self) -> Iterator[ApiNote]:
        for result in (result for run in self._runs for result in run.results if result.outcome != "skipped"):
            place = f"{result.version or '?'} {result.hardware}".strip()
            if id(result) not in self._considered:
                yield ApiNote(result.api, place, _NO_ENTRY())
            elif result.outcome == "failed" and id(result) not in self._reported:
                yield ApiNote(result.api, place, _NOT_CLAIMED(), " ".join(result.dtypes))

    def _step(self, version: Version, path: str, page: Page, index: int, is_repeated: bool) -> Replace | None:
        entry = page.entry(index)
        results = self._index.of(names_of([entry], self._settings.evidence.probe.packages))
        if not (results and entry.support):
            return None
        outcome = entry_update(entry, version, results, self._index, self._settings)
        self._considered.update(id(each.result) for each in outcome.considered)
        self._reported.update(id(each.result) for each in outcome.failures)
        self.failed += (ApiNote(entry.name, version.label, describe_result(each)) for each in outcome.failures[:1])
        withheld, edits, text = list(outcome.withheld), list(outcome.edits), None
        obstacle = _FROZEN if version.frozen else _REPEATED if is_repeated else None
        # A status may be written though the list of dtypes cannot.
        while edits and (obstacle or (text := write_edits(page.blocks[index], edits, self._vocabulary)) is None):
            edit = edits.pop()
            dtypes = edit.added if isinstance(edit, SetDtypes) else [""]
            withheld += (WithheldEdit((obstacle or _NO_LAYOUT)(), dtype) for dtype in dtypes)
        self.withheld += (ApiNote(entry.name, version.label, each.reason, each.dtype) for each in withheld)
        self.written[path] += (ApiNote(entry.name, version.label, _described(edit)) for edit in edits)
        return None if text is None else Replace(index, text)


def _described(edit: SetStatus | SetDtypes) -> Text:
    if isinstance(edit, SetDtypes):
        return _ADDS(dtypes=edit.added)
    hardware = list(filter(None, edit.support))
    return _SUPPORTED_ON(hardware=hardware) if hardware else _SUPPORTED()


def _waivers(written: Sequence[ApiNote], versions: Sequence[Version]) -> list[Waiver]:
    """The check would ask for each edit in the other versions too, where nothing has proved it."""
    edits = {(note.api, note.text): None for note in written}
    by_apis: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for label in dict.fromkeys(version.label for version in versions if not version.frozen):
        own = {(note.api, note.text) for note in written if note.version == label}
        if lacking := dict.fromkeys(api for api, text in edits if (api, text) not in own):
            by_apis[tuple(lacking) if own else ()].append(label)
    return [Waiver(tuple(labels), apis, "") for apis, labels in by_apis.items()]
