"""An audit as one HTML page that loads nothing. The page's script builds every element from JSON, as text."""

import base64
import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from html import escape
from pathlib import Path
from posixpath import dirname
from string import Template
from typing import Generic, TypeVar
from urllib.parse import quote

from docsbot.git.web import Provenance
from docsbot.model.messages import Trusted
from docsbot.model.settings import Settings
from docsbot.pages.vocabulary import ANY_HARDWARE, column_version
from docsbot.render.audit_notes import note_pieces
from docsbot.render.audit_words import WORDS
from docsbot.render.json import json_text
from docsbot.review.audit import Audit
from docsbot.review.audit.differences import LIKELY, Difference, gist
from docsbot.review.audit.matrix import Listing, Matrix, MatrixRow
from docsbot.site.placeholders import expand
from docsbot.site.versions import Version

_ASSETS = Path(__file__).parent / "audit_assets"
_SCRIPTS = ("model.js", "view.js", "page.js")

T = TypeVar("T", bound=Hashable)


def audit_html(audit: Audit, settings: Settings, source: Provenance) -> str:
    style, page, *scripts = ((_ASSETS / name).read_text("utf-8") for name in ("page.css", "page.html", *_SCRIPTS))
    script = "\n".join(scripts)
    return Template(page).substitute(
        language=audit.language,
        title=escape(WORDS["title"].format(audit.language, project=Trusted(source.project))),
        no_script=WORDS["noScript"].format(audit.language),
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        style=style,
        script=script,
        # Inside a script element, only `<` can end the data early.
        data=json_text(_PageData(audit, settings).written(source), audit.language).replace("<", "\\u003c"),
    )


class _Numbering(Generic[T]):
    """Thousands of cells share a few statuses, notes and paths, so each is written once and cells hold its number."""

    def __init__(self) -> None:
        self.values: dict[T, int] = {}

    def __call__(self, value: T) -> int:
        return self.values.setdefault(value, len(self.values))


class _PageData:
    def __init__(self, audit: Audit, settings: Settings) -> None:
        self._audit = audit
        self._short_names = {kind.name: min((kind.name, *kind.aliases), key=len) for kind in settings.support.hardware}
        self._paths = _Numbering[str]()
        self._statuses = _Numbering[tuple[tuple[str, str], ...]]()
        self._notes = _Numbering[tuple[str, tuple[str, ...], tuple[str, ...], int]]()
        self._gists = _Numbering[str]()
        self._unplaced: defaultdict[tuple[str, str | None], list[int]] = defaultdict(list)
        for index, difference in enumerate(audit.differences):
            self._unplaced[difference.path, difference.api].append(index)

    def written(self, source: Provenance) -> dict[str, object]:
        matrices = [self._matrix(matrix) for matrix in self._audit.matrices if matrix.rows]
        differences = list(map(self._difference, self._audit.differences))
        return {
            "words": {name: getattr(message, self._audit.language) for name, message in WORDS.items()},
            "source": {"commit": source.commit[:10], "date": source.date, "hasEdits": source.has_edits},
            "matrices": matrices,
            "differences": differences,
            "shortNames": self._short_names,
            "statuses": list(self._statuses.values),
            "notes": [
                {"items": note_pieces(text), "dtypes": claimed, "denied": denied, "gist": meaning}
                for text, claimed, denied, meaning in self._notes.values
            ],
            "paths": [
                [path, source.line_url.replace("{path}", quote(os.fsencode(path)))] for path in self._paths.values
            ],
        }

    def _matrix(self, matrix: Matrix) -> dict[str, object]:
        """A lone page that has a column for each version is shown by those versions."""
        labels, counts = matrix.hardware, Counter(row.api for row in matrix.rows)
        columns: list[tuple[Version, str | None]] = [(version, None) for version in matrix.versions]
        if len(columns) == 1 and labels and all(map(column_version, labels)):
            labels.sort(key=lambda label: [*map(int, re.findall(r"\d{1,9}", label))])
            columns = [(matrix.versions[0], label) for label in labels]
        return {
            "title": dirname(matrix.versions[0].directory),
            "versions": [label or version.label for version, label in columns],
            "rows": [self._row(row, columns, counts[row.api] > 1) for row in matrix.rows],
        }

    def _row(self, row: MatrixRow, columns: list[tuple[Version, str | None]], is_repeated: bool) -> list[object]:
        listings = list(row.listings.values())
        names = dict.fromkeys([row.api, *(name for each in listings for name in each.names)])
        newest = listings[-1]
        where = [newest.path.rpartition("/")[2], newest.page.table_title(newest.index)] if is_repeated else []
        cells = [
            self._cell(row, version, label, list(names)) if version in row.listings else None
            for version, label in columns
        ]
        places = {(each.path, name) for each in listings for name in (row.api, each.entry.name)}
        differences = sorted(index for place in places for index in self._unplaced.pop(place, ()))
        return [list(names), " · ".join(filter(None, where)), cells, differences]

    def _cell(self, row: MatrixRow, version: Version, label: str | None, names: list[str]) -> list[int]:
        listing = row.listings[version]
        entry = listing.entry
        status = tuple(
            (ANY_HARDWARE if label else name, _state(listing, name, row.tested.get((version.label, name))))
            for name in entry.support
            if label in (None, name)
        )
        # Dtypes from a column of their own are shown as a first note.
        is_in_notes = set(entry.dtypes).issubset(listing.page.vocabulary.dtypes(entry.notes).claimed)
        text = "<br>".join(filter(None, ["" if is_in_notes else ", ".join(entry.dtypes), entry.remarks, entry.notes]))
        notes = (
            expand(text, version),
            entry.dtypes,
            entry.denied_dtypes,
            self._gists(gist(text, listing.page.vocabulary)),
        )
        return [
            self._statuses(status),
            self._notes(notes),
            self._paths(listing.path),
            entry.line,
            names.index(entry.name),
        ]

    def _difference(self, difference: Difference) -> dict[str, object]:
        return {
            "message": difference.message,
            "isLikely": difference.likelihood >= LIKELY,
            "path": self._paths(difference.path),
            "line": difference.line,
            "hardware": difference.hardware,
            "versions": difference.versions,
            "texts": difference.texts,
        }


def _state(listing: Listing, hardware: str, verdict: str | None) -> str:
    """The status as the page's script names it, and after a space what a test made of it."""
    entry = listing.entry
    return f"{entry.limits.get(hardware) or ('yes' if entry.support[hardware] else 'no')} {verdict or ''}".strip()


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
