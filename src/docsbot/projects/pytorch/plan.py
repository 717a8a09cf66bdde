"""From claims, or from a whole version's entries, to the tasks that test them."""

from collections.abc import Iterable, Iterator, Sequence

from docsbot.evidence.claims import SupportClaim, dotted_name
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings
from docsbot.pages.entries import Entry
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
            dtypes = statement.dtypes if statement.only_adds_dtypes else statement.entry.dtypes
            tasks += _tasks(statement.entry, dtypes, platform, settings)
    return list(dict.fromkeys(tasks))


def tasks_for_version(tree: VersionedTree, platform: Platform, settings: Settings) -> list[Task]:
    """Every entry of the version that is installed."""
    versions = [version for versions in tree.sets for version in versions]
    installed = [version for version in versions if version.has_release(platform.version)]
    if not installed:
        labels = ", ".join(dict.fromkeys(version.label for version in versions)) or "no version"
        raise DocsbotError(f"version {platform.version} is installed, but the pages describe {labels}")
    pages = (tree.page(version, path) for version in installed for _, path in tree.pages(version))
    entries = (entry for page in pages if page for entry in page.entries())
    return list(dict.fromkeys(task for entry in entries for task in _tasks(entry, entry.dtypes, platform, settings)))


def _tasks(entry: Entry, dtypes: Sequence[str], platform: Platform, settings: Settings) -> Iterator[Task]:
    api = dotted_name(entry, settings.evidence.probe.packages)
    hardware = settings.evidence.probe.hardware(platform.chip)
    if not entry.support.get(hardware, any(entry.support.values())):
        yield Task(api, name_only=True)
        return
    for dtype in dtypes or [""]:
        yield Task(api, dtype, entry.device_name or None)
