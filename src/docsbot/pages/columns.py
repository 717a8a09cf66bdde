"""What the columns of a table hold, told by its header and, where that does not say, by its cells."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from docsbot.pages.markup import label_text
from docsbot.pages.vocabulary import IMPLIED, Vocabulary, column_version

_NEGATION = r"(?i)\bun(?:supported|implemented)|\bnot (?:yet |currently )?(?:supported|implemented)|[不未]支持"


class Columns(Struct, frozen=True):
    """With no roles, the table is no support table."""

    roles: tuple[str, ...] = ()
    given: tuple[tuple[str, str], ...] = ()
    """The status that a table without a status column gives each row by listing it."""
    is_unreadable: bool = False
    """It looks like a support table, but its API or status column cannot be told."""


def column_role(labels: Sequence[str], vocabulary: Vocabulary) -> str:
    """The role of the column under these header cells, top first. The first line of a cell may be enough."""
    tried = (label_text(text) for label in reversed(labels) for text in (label, label.partition("<br")[0]))
    return next(filter(None, map(vocabulary.role, tried)), None) or f"column {label_text(labels[-1])}"


def is_labelled(roles: Sequence[str]) -> bool:
    return "api" in roles and any(role.startswith("status") for role in roles)


def known_roles(roles: Sequence[str]) -> int:
    return len({"api", "status", "dtypes", "notes"}.intersection(roles))


def read_columns(roles: Sequence[str], rows: Iterable[Sequence[str]], above: str, vocabulary: Vocabulary) -> Columns:
    """`rows` are the table's cells, and `above` is the text before it. They count only if the header leaves doubt."""
    if vocabulary.reads_any_table or {"api", "status"}.issubset(roles):
        return Columns(tuple(roles))
    if "api" not in roles:
        return Columns(is_unreadable=known_roles(roles) > 1)
    body = list(rows)
    unnamed = {
        index: role.removeprefix("column ")
        for index, role in enumerate(roles)
        if role.startswith("column ") and holds_statuses([row[index] for row in body if index < len(row)], vocabulary)
    }
    # A lone column of statuses under an unknown header may be a misspelt status column, and no kind of hardware.
    if is_labelled(roles) or len(unnamed) > 1 or any(map(column_version, unnamed.values())):
        return Columns(tuple(f"status {unnamed[i]}" if unnamed.get(i) else role for i, role in enumerate(roles)))
    settings, has_more = vocabulary.settings, known_roles(roles) > 1
    if not unnamed and (settings.pages or (has_more and not settings.hardware)):
        return Columns(tuple(roles), (("status", IMPLIED[not _lists_the_unsupported(above)]),))
    return Columns(is_unreadable=has_more or bool(unnamed))


def holds_statuses(cells: Sequence[str], vocabulary: Vocabulary) -> bool:
    filled = [cell for cell in cells if cell not in ("", "-")]
    known = sum(not vocabulary.status(cell).unknown_words for cell in filled)
    return bool(filled) and 2 * known >= len(filled)


def _lists_the_unsupported(above: str) -> bool:
    """Whether the table's heading, its caption or the line that leads to it speaks only of what is not supported."""
    headings = re.findall(r"(?mi)^(?:#+ .*|.*<h[1-6].*|.+(?=\n[-=~^]{3}))", above)
    lines = [line for line in above.split("\n") if re.search(r"\w", re.sub(r"<[^<>]*+>|^\s*:.*", "", line))]
    has_caption = bool(lines) and bool(re.search("list-table|<caption", lines[-1]))
    return any(
        re.search(_NEGATION, text) and not re.search("(?i)support|支持", re.sub(_NEGATION, "", text))
        for text in headings[-1:] + lines[-1 - has_caption :]
    )
