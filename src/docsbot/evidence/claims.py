"""What a change claims on support pages: a new supported entry, a flip to supported, or a further dtype."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename

from msgspec import Struct

from docsbot.pages.entries import Entry
from docsbot.pages.pairing import same_api
from docsbot.site.entry_changes import PageChange
from docsbot.site.versions import Version


class Statement(Struct, frozen=True):
    """What one version's entry newly says."""

    version: Version
    path: str
    entry: Entry
    hardware: tuple[str, ...]
    """This is the newly supported hardware or, if a dtype is added, all the hardware that is supported."""
    dtypes: tuple[str, ...]
    """These dtypes are added to the list, or no longer ruled out."""
    new_hardware: tuple[str, ...] = ()


class SupportClaim(Struct, frozen=True):
    """The statements about one API, oldest version first."""

    statements: tuple[Statement, ...]

    @property
    def newest(self) -> Statement:
        return self.statements[-1]

    @property
    def api(self) -> str:
        return self.newest.entry.name

    @property
    def versions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(statement.version.label for statement in self.statements))

    @property
    def hardware(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for statement in self.statements for name in statement.hardware))

    @property
    def dtypes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(dtype for statement in self.statements for dtype in statement.dtypes))

    @property
    def device_names(self) -> list[str]:
        return [statement.entry.device_name for statement in self.statements if statement.entry.device_name]


def find_claims(pages: Sequence[PageChange]) -> list[SupportClaim]:
    """Makes one claim for each API, however many versions make it."""
    groups: list[list[Statement]] = []
    by_name: dict[str, list[Statement]] = {}
    by_ending: defaultdict[tuple[str, str], list[list[Statement]]] = defaultdict(list)
    for statement in sorted(_statements(pages), key=lambda statement: statement.version.order):
        name = statement.entry.name
        if name not in by_name:
            # Versions may give one API different module paths. On another page, the like name is another API.
            alike = by_ending[basename(statement.path), name.rpartition(".")[2]]
            by_name[name] = next((group for group in alike if _continues(group, statement)), [])
            if not by_name[name]:
                alike.append(by_name[name])
                groups.append(by_name[name])
        by_name[name].append(statement)
    return [SupportClaim(tuple(group)) for group in groups]


def allows(entry: Entry, dtype: str) -> bool:
    """An entry rules a dtype out by leaving it out of its list or, if it has none, by saying so."""
    return dtype in entry.dtypes if entry.dtypes else dtype not in entry.denied_dtypes


def dotted_name(entry: Entry, packages: Sequence[str]) -> str:
    """Gives the name that code would use. A table that says `Optimizer.step` has the rest only in its link."""
    anchor = entry.link.partition("#")[2].replace("\\", "")
    is_short = entry.qualified_name.partition(".")[0] not in packages
    return anchor if is_short and anchor.endswith(f".{entry.qualified_name}") else entry.qualified_name


def _statements(pages: Sequence[PageChange]) -> Iterator[Statement]:
    # Two copies of an entry that are merged into one pair with nothing, yet say nothing new.
    removed = {
        (page.version, edit.old.name): edit.old for page in pages for edit in page.entries if edit.old and not edit.new
    }
    for page in pages:
        for edit in page.entries:
            if edit.new and (
                statement := _statement(page, edit.old or removed.get((page.version, edit.new.name)), edit.new)
            ):
                yield statement


def _statement(page: PageChange, old: Entry | None, new: Entry) -> Statement | None:
    supported = tuple(hardware for hardware, is_supported in new.support.items() if is_supported)
    gained = tuple(hardware for hardware in supported if old is None or _was_lacking(hardware, old, new))
    dtypes = tuple(dtype for dtype in new.dtypes if old is None or dtype not in old.dtypes)
    dtypes += tuple(
        dtype
        for dtype in (old.denied_dtypes if old else ())
        if dtype not in (*dtypes, *new.denied_dtypes) and allows(new, dtype)
    )
    hardware = supported if dtypes else gained
    return Statement(page.version, page.path, new, hardware, dtypes, gained) if hardware else None


def _was_lacking(hardware: str, old: Entry, new: Entry) -> bool:
    if hardware in old.limits and hardware not in new.limits:
        return True  # Support that was partial or experimental is now said to be full.
    # A new layout spells out hardware that the old one had no place for.
    return not old.support.get(hardware, old.layout != new.layout and any(old.support.values()))


def _continues(group: Sequence[Statement], statement: Statement) -> bool:
    return group[-1].version != statement.version and same_api(group[-1].entry.name, statement.entry.name)
