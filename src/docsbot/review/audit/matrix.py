"""Every API of a set of versions, with each version's entry for it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile

from msgspec import Struct

from docsbot.evidence.claims import Statement, SupportClaim
from docsbot.evidence.inputs import Run
from docsbot.evidence.matching import ResultIndex
from docsbot.model.claims import Verdict
from docsbot.model.errors import UnreadableFileError
from docsbot.model.settings import Settings
from docsbot.pages.entries import Entry, split_fields
from docsbot.pages.page import Page
from docsbot.pages.pairing import pair_blocks
from docsbot.site.tree import VersionedTree
from docsbot.site.versions import Version


class PageCopy(Struct, frozen=True):
    path: str
    page: Page


class Listing(Struct, frozen=True, gc=False):
    path: str
    entry: Entry
    page: Page
    index: int
    """Of the entry's block."""

    @property
    def names(self) -> list[str]:
        """All that the API is called: in the entry, by its headings, on the device, and in its link."""
        entry = self.entry
        linked = re.search(r"[/#]([\w.]+?)(?:\.html)?$", entry.link.replace("\\", ""))
        full_name = linked[1] if linked and linked[1].endswith(f".{entry.name}") else ""
        return [name for name in (entry.name, entry.qualified_name, entry.device_name, full_name) if name]

    def source(self, role: str, holding: str = "") -> tuple[int, str]:
        """The number and text of a field's first line, or of the first that holds some words."""
        block = self.page.blocks[self.index]
        fields = split_fields(block, self.page.vocabulary)
        if block.kind == "row" or role not in fields:
            return self.entry.line, block.text.partition("\n")[0]
        above = "".join(fields[each].prefix + fields[each].value for each in takewhile(role.__ne__, fields))
        lines = list(enumerate(block.text.split("\n"), self.entry.line))[above.count("\n") + bool(above) :]
        filled = [(number, line) for number, line in lines if line.strip()]
        return next((found for found in filled if holding in found[1]), filled[0])


class MatrixRow(Struct):
    page: str
    """The name of the page that the oldest version lists it on."""
    listings: dict[Version, Listing]
    tested: Mapping[tuple[str, str], Verdict] = {}
    """By version label and hardware, where a result counts."""

    @property
    def api(self) -> str:
        """The name that most versions use."""
        names = [listing.entry.name for listing in self.listings.values()]
        return max(reversed(names), key=names.count)


class Matrix(Struct, frozen=True):
    versions: Sequence[Version]
    pages: Mapping[str, Mapping[Version, PageCopy]]
    rows: Sequence[MatrixRow]
    unreadable: Mapping[str, str]

    @property
    def hardware(self) -> list[str]:
        return list(
            dict.fromkeys(name for row in self.rows for each in row.listings.values() for name in each.entry.support)
        )


def build_matrix(tree: VersionedTree, versions: Sequence[Version], settings: Settings, runs: Sequence[Run]) -> Matrix:
    pages: defaultdict[str, dict[Version, PageCopy]] = defaultdict(dict)
    unreadable = {}
    found = [(name, version, path) for version in versions for name, path in tree.pages(version)]
    # Copies of a page are read one after another, while the entries that they share are still cached.
    for name, version, path in sorted(found, key=lambda each: each[0]):
        try:
            if page := tree.page(version, path):
                pages[name][version] = PageCopy(path, page)
        except UnreadableFileError as error:
            unreadable[path] = error.reason
    rows = _join_across_pages([row for name, copies in pages.items() for row in _rows(name, copies)], versions)
    if runs:
        results = ResultIndex(runs, settings)
        for row in rows:
            row.tested = _tested(row, results)
    return Matrix(versions, pages, rows, unreadable)


def _rows(name: str, copies: Mapping[Version, PageCopy]) -> list[MatrixRow]:
    """Follow each entry from one version's copy to the next, so that a renamed API keeps its row."""
    rows: list[MatrixRow] = []
    by_name: dict[str, MatrixRow] = {}
    earlier: tuple[Page, dict[int, MatrixRow]] | None = None
    for version, copy in copies.items():
        page, here = copy.page, {}
        was = pair_blocks(earlier[0], page, edited=False).backward if earlier and page.entry_indexes else {}
        for index in page.entry_indexes:
            entry = page.entry(index)
            if not entry.support and entry.layout != "table":
                continue
            row = (earlier[1].get(was.get(index, -1)) if earlier else None) or by_name.get(entry.name)
            if row is None or version in row.listings:
                rows.append(row := MatrixRow(name, {}))
            row.listings[version] = Listing(copy.path, entry, page, index)
            by_name[entry.name] = here[index] = row
        earlier = page, here
    return rows


def _join_across_pages(rows: Sequence[MatrixRow], versions: Sequence[Version]) -> list[MatrixRow]:
    """An API that versions list on different pages is one row."""
    joined = []
    incomplete: dict[str, MatrixRow] = {}
    for row in rows:
        other = incomplete.setdefault(row.api, row) if len(row.listings) < len(versions) else row
        if other is row or not other.listings.keys().isdisjoint(row.listings):
            joined.append(row)
        else:
            listings = other.listings | row.listings
            other.listings = {version: listings[version] for version in versions if version in listings}
    return joined


def _tested(row: MatrixRow, results: ResultIndex) -> dict[tuple[str, str], Verdict]:
    statements = tuple(
        Statement(version, each.path, each.entry, tuple(name for name, yes in each.entry.support.items() if yes), ())
        for version, each in row.listings.items()
    )
    cells = results.test(SupportClaim(statements)).cells
    return {(cell.version, cell.hardware): cell.verdict for cell in cells if cell.verdict != "unverified"}
