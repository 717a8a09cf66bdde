"""Finding a project's support tables, and the settings that read them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from glob import escape
from unicodedata import category

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.paths import PAGE_SUFFIXES
from docsbot.model.settings.support import Hardware, Labels, SupportSettings
from docsbot.model.tree import Tree
from docsbot.pages.columns import holds_statuses
from docsbot.pages.markup import label_text
from docsbot.pages.page import Page
from docsbot.pages.rows import cell_values
from docsbot.pages.vocabulary import ANY_VERSION, LEVELS, Level, Vocabulary, column_version
from docsbot.site import support_words as words

_NOT_THE_MANUAL = r"(?i)(?:^|/)(?:node_modules|third[_-]?party|vendor|blog|\.github|tests?|rfcs?)/|change_?log|release"
_FEWEST_ROWS = 2
_FEWEST_LISTED = 3
_MANY_ROWS = 20


class FoundTable(Struct, frozen=True):
    path: str
    is_main: bool
    """It is large, or its page is about support."""
    labels: Mapping[str, str]
    """The header of the column that has each role. "hardware" is that of a lone column of statuses."""
    statuses: Sequence[str]
    dtypes: Sequence[str]
    legend: Mapping[str, Level]


def propose_support(tree: Tree, paths: Iterable[str], *, only_main: bool = False) -> SupportSettings | None:
    """The settings for the support tables among these files, or None if there are none.

    Small tables in pages about something else count only if there are no others, and never with `only_main`.
    """
    pages = [path for path in paths if path.lower().endswith(PAGE_SUFFIXES) and not re.search(_NOT_THE_MANUAL, path)]
    tree.prefetch(pages)
    found: list[FoundTable] = []
    for path in pages:
        text = tree.text_or_empty(path)
        if re.search(f"(?i){words.TOPIC}|implement", path + text) and re.search(r"(?i)\||<table|list-table", text):
            found += _tables(path, text)
    wanted = {table.path for table in found if table.is_main}
    tables = [table for table in found if table.path in wanted or not (wanted or only_main)]
    if not tables:
        return None
    meanings: dict[str, Level] = {}
    for word, level in (pair for table in tables for pair in table.legend.items()):
        meanings[word] = level if meanings.get(word, level) == level else "unknown"
    labels = {role: _distinct(table.labels.get(role) for table in tables) for role in Labels.__struct_fields__}
    proposal = SupportSettings(
        pages=_distinct(escape(table.path) for table in tables),
        labels=Labels(**labels),
        hardware=tuple(Hardware(name, implied=False) for name in _distinct(t.labels.get("hardware") for t in tables)),
        dtypes=_dtypes([cell for table in tables for cell in table.dtypes]),
    )
    return _with_words(proposal, _status_words([cell for table in tables for cell in table.statuses], meanings))


def count_entries(tree: Tree, paths: Iterable[str], settings: SupportSettings) -> dict[str, int]:
    """How many entries the settings read from each of these pages."""
    vocabulary = Vocabulary(settings)
    return {path: len(Page(tree.text_or_empty(path), vocabulary).entry_indexes) for path in paths}


def _tables(path: str, text: str) -> Iterator[FoundTable]:
    legend = dict(_legend(text))
    page = Page(text, Vocabulary(_with_words(words.USUAL, legend), reads_any_table=True))

    def is_on_topic(headings: Sequence[int], more: str = "") -> bool:
        return bool(re.search(f"(?i){words.TOPIC}", more + "".join(page.blocks[n].text for n in headings[:1])))

    is_about_support = is_on_topic(page.heading_indexes, path)
    for start in page.table_starts:
        rows = page.table_rows(start)
        cells = [dict(zip(row.columns, cell_values(row.text, row.syntax), strict=False)) for row in rows]
        roles = page.blocks[start].columns
        columns = {role.removeprefix("column "): [row.get(role, "") for row in cells] for role in roles}
        labels, marked = _roles(columns, is_about_support or is_on_topic(page.section(start)), page.vocabulary)
        if labels and len(rows) >= (_FEWEST_ROWS if marked else _FEWEST_LISTED):
            statuses = [cell for label in marked for cell in columns[label]]
            is_main = is_about_support or (bool(marked) and len(rows) >= _MANY_ROWS)
            yield FoundTable(path, is_main, labels, statuses, columns.get(labels["dtypes"] or "-", ()), legend)


def _roles(
    columns: Mapping[str, Sequence[str]], is_on_topic: bool, vocabulary: Vocabulary
) -> tuple[dict[str, str], list[str]]:
    """The header for each role, and those of the columns of statuses. Nothing if it is no support table.

    A column of yes and no is not enough: it may say that an option is required.
    """

    def named(pattern: str, labels: Iterable[str]) -> list[str]:
        return [label for label in labels if re.search(pattern, label, re.IGNORECASE)]

    def is_marked(label: str, cells: Sequence[str]) -> bool:
        # Versions are statuses only under a header that says so, as in "Supported since".
        reader = with_versions if named(words.STATUS_LABEL, [label]) else vocabulary
        return holds_statuses(cells, reader) and any(reader.status(cell).support for cell in cells)

    with_versions = Vocabulary(_with_words(vocabulary.settings, {ANY_VERSION: "supported"}))
    notes = named(words.NOTES_LABEL, list(columns)[1:])
    marked = [label for label, cells in columns.items() if label and label not in notes and is_marked(label, cells)]
    rest = [label for label in columns if label and label not in marked]
    typed = [label for label in rest[1:] if label not in notes and _holds_dtypes(columns[label], vocabulary)]
    apis = named(words.API_LABEL, rest[:2])
    # Several such headers, as in "Linux support" and "macOS support", are those of hardware.
    explicit = named(words.STATUS_LABEL, marked)
    status = explicit if len(explicit) == 1 else named(words.VAGUE_STATUS_LABEL, marked if is_on_topic else ())[:1]
    if not rest or not (explicit or status or (is_on_topic and (apis or len(marked) > 1))):
        return {}, []
    headers = {
        "api": apis or rest,
        "status": status,
        "hardware": marked if len(marked) == 1 and not status and not column_version(marked[0]) else [],
        "dtypes": [label for label in typed if not re.search("(?i)unsupported|not |不支持", label)],
        "notes": notes,
    }
    return {role: next(iter(labels), "") for role, labels in headers.items()}, status or marked


def _holds_dtypes(cells: Sequence[str], vocabulary: Vocabulary) -> bool:
    filled = [label_text(cell) for cell in cells if cell not in ("", "-")]
    lists = [found[0] for cell in filled if (found := vocabulary.dtype_lists(cell, in_column=True))]
    return 2 * sum(found.start() == 0 and bool(vocabulary.dtypes("", found[0]).claimed) for found in lists) > len(
        filled
    )


def _legend(text: str) -> Iterator[tuple[str, Level]]:
    """What the page says that its marks mean, as in "🟡 = Not tested" or "``D`` stands for ..."."""
    mark = r"(?:^[-* ]*+|[,;，；] *+)([^\w\s!-~，；：（）]\ufe0f?) *+(?:[=:：—-]|(?=\w))"
    letter = r"[`*]++([A-Z])[`*]++\s*+(?:[=:：]|stands\s+for|means)"
    for found in re.finditer(
        rf"(?m)(?:{mark}|{letter})(?=([^,;.(，；。`|\n]*+(?:(?<![^a-z ])\n[a-z][^,;.(`|\n]*+)?))", text
    ):
        word, meaning = (found[1] or found[2]).rstrip("\ufe0f"), " ".join(found[3].split())
        level = next((level for level, pattern in words.LEGEND if re.search(pattern, meaning, re.IGNORECASE)), None)
        if level and (found[2] or category(word) == "So"):
            yield word, level


def _status_words(cells: Sequence[str], legend: Mapping[str, Level]) -> dict[str, Level]:
    """The words in use, and the opposite that a next row may need. An odd word that recurs is taken to say nothing."""
    usual = _meanings(words.USUAL) | dict(legend)
    counts = Counter(map(label_text, cells))
    text = "\n".join(counts)
    used = {
        word: level
        for word, level in usual.items()
        if word in legend
        or re.search(rf"(?im)^(?:[^\w\n]++)?{re.escape(word)}(?![A-Za-z/])", text)
        or any(word == mark for mark in text if category(mark) == "So")
    }
    versions = Vocabulary(SupportSettings(supported=(ANY_VERSION,)))
    if sum(count for cell, count in counts.items() if versions.status(cell).support) > 1:
        used[ANY_VERSION] = "supported"
    for yes, no in map(str.split, words.OPPOSITES):
        if (yes in used or no in used) and not {"supported", "unsupported"}.issubset(used.values()):
            used |= {yes: usual[yes], no: usual[no]}
    vocabulary = Vocabulary(_with_words(SupportSettings(), used))
    odd = (cell for cell, count in counts.items() if count > 1 and re.fullmatch(r"\D{1,30}", cell))
    return used | {cell: "unknown" for cell in odd if vocabulary.status(cell).unknown_words}


def _dtypes(cells: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Every usual dtype, so that a later row can add one. Those in use come first, in the spelling of the pages."""
    if not cells:
        return {}
    vocabulary = Vocabulary(words.USUAL)
    spellings: dict[str, str] = {}
    for word in re.findall(r"\w+", " ".join(map(label_text, sorted(cells, key=len, reverse=True)))):
        spellings.setdefault(vocabulary.dtype_names.get(word.lower(), ""), word)
    return {
        spellings.get(name, name): tuple(
            other for other in (name, *words.USUAL.dtypes[name]) if other != spellings.get(name, name).lower()
        )
        for name in filter(None, {**spellings, **words.USUAL.dtypes})
    }


def _with_words(settings: SupportSettings, meanings: Mapping[str, Level]) -> SupportSettings:
    merged = _meanings(settings) | dict(meanings)
    return replace(settings, **{level: tuple(word for word in merged if merged[word] == level) for level in LEVELS})


def _meanings(settings: SupportSettings) -> dict[str, Level]:
    return {word: level for level in LEVELS for word in getattr(settings, level)}


def _distinct(values: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
