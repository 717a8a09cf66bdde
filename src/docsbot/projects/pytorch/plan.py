"""From claims, or from a whole version's entries, to the tasks that test them."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from docsbot.evidence.claims import SupportClaim, allows, dotted_name
from docsbot.evidence.matching import version_of_column
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings
from docsbot.pages.entries import Entry
from docsbot.pages.markup import squeezed
from docsbot.projects.pytorch.protocol import Platform, Task
from docsbot.site.entry_changes import PageChange
from docsbot.site.tree import VersionedTree


def new_headings(pages: Sequence[PageChange]) -> list[Entry]:
    """Added entries that state no support, such as a class above its members. Only their names can be wrong."""
    return [edit.new for page in pages for edit in page.entries if edit.new and not edit.old and not edit.new.support]


def tasks_for_change(
    claims: Sequence[SupportClaim], headings: Iterable[Entry], platform: Platform, settings: Settings
) -> list[Task]:
    tasks = [task for entry in headings for task in _tasks(entry, (), platform, settings)]
    for claim in claims:
        installed = [each for each in claim.statements if each.version.has_release(platform.version)]
        # A run on another version proves nothing, but still tells the author whether the name and dtypes work.
        for statement in installed or [claim.newest]:
            dtypes = (*statement.entry.dtypes, *statement.dtypes) if statement.new_hardware else statement.dtypes
            tasks += _tasks(statement.entry, dtypes, platform, settings)
    return _in_order(tasks)


def tasks_for_version(tree: VersionedTree, platform: Platform, settings: Settings, *, discover: bool) -> list[Task]:
    """Every entry of the version that is installed, and with `discover` also what the entries do not claim."""
    versions = [version for versions in tree.sets for version in versions]
    installed = [version for version in versions if version.has_release(platform.version)]
    if not installed:
        labels = ", ".join(dict.fromkeys(version.label for version in versions)) or "no version"
        raise DocsbotError(f"version {platform.version} is installed, but the pages describe {labels}")
    pages = (tree.page(version, path) for version in installed for _, path in tree.pages(version))
    tasks: list[Task] = []
    for entry in (entry for page in pages if page for entry in page.entries()):
        is_supported = _is_supported(entry, platform, settings)
        if is_supported or not (discover and entry.support):
            tasks += _tasks(entry, entry.dtypes, platform, settings)
        if discover and entry.support:
            unsupported = () if is_supported else entry.dtypes or [""]
            left_out = [dtype for dtype in settings.support.dtypes if not allows(entry, dtype)]
            # A fallback would pass in every dtype that the CPU has, and `update` would list them all.
            tasks += (
                replace(_task(entry, dtype, settings), is_claimed=False, may_fall_back=False)
                for dtype in (*unsupported, *left_out)
            )
    return _in_order(tasks)


def _tasks(entry: Entry, dtypes: Sequence[str], platform: Platform, settings: Settings) -> list[Task]:
    if not _is_supported(entry, platform, settings):
        return [Task(dotted_name(entry, settings.evidence.probe.packages), name_only=True)]
    return [_task(entry, dtype, settings) for dtype in dtypes or [""]]


def _is_supported(entry: Entry, platform: Platform, settings: Settings) -> bool:
    """On hardware that the entry does not name, such as a CPU, whatever it claims for any is worth a try."""
    for column, is_supported in entry.support.items():
        if (version := version_of_column(column)) and version.has_release(platform.version):
            return is_supported
    return entry.support.get(settings.evidence.probe.hardware(platform.chip), any(entry.support.values()))


def _task(entry: Entry, dtype: str, settings: Settings) -> Task:
    probe, notes = settings.evidence.probe, squeezed(entry.notes).casefold()
    return Task(
        dotted_name(entry, probe.packages),
        dtype,
        entry.device_name or None,
        denied_dtypes=entry.denied_dtypes,
        may_fall_back=any(squeezed(words).casefold() in notes for words in probe.fallback_notes),
    )


def _in_order(tasks: Iterable[Task]) -> list[Task]:
    """Each once. Those that may fall back need a worker of their own, so they come together."""
    return sorted(dict.fromkeys(tasks), key=lambda task: task.may_fall_back)
