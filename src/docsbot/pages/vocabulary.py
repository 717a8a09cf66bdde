"""Reading labels, statuses and dtype lists in the words that a project's settings give."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Literal

from msgspec import Struct, structs

from docsbot.model.settings.support import SupportSettings
from docsbot.pages.markup import (
    LINK,
    SUPERSCRIPT,
    decoded,
    is_delimiter_row,
    plain,
    row_texts,
    squeezed,
    without_comments,
)

ANY_HARDWARE = ""
"""The key of a status in a project that names no hardware."""

ANY_VERSION = "{version}"
"""Among the words for "supported", it stands for a version or a range of them."""
_VERSION_RANGE = r"(?i)(?:since |[>≥]=? ?)?v?\d[\d.x]*+(?: ?\+| ?[-–~] ?(?:v?\d[\d.x]*+|\*)?)?"

IMPLIED = {True: "\2", False: "\3"}
"""The statuses that no cell spells out, in a table that only lists APIs."""

_SPACE = r"(?u:[^\S\n]|\u200b|&nbsp;)"
# A list runs on over a line break only after a comma.
_COMMA = rf"{_SPACE}*+(?:,? ?and |(?-i:[，、,/和]))(?:{_SPACE}|\n|<br ?/?>)*+"
LIST_COMMA = f"(?:{_COMMA}| ++)"
CLAUSE_BREAK = r"(?i:<br ?/?>|[，,；;])"

Limit = Literal["partial", "experimental"]
Level = Literal["supported", "unsupported", "unknown"] | Limit
LEVELS: tuple[Level, ...] = ("supported", "unsupported", "partial", "experimental", "unknown")
"""Each is also the setting that lists its words."""


class SupportStatus(Struct, frozen=True):
    support: Mapping[str, bool]
    unknown_words: tuple[str, ...]
    remarks: str = ""
    """What stands beside the status: a footnote, a few words, or the prose around a table of hardware."""
    broken_rows: tuple[str, ...] = ()
    """The hardware whose row in the table is repeated, or is not just a name and a status."""
    limits: Mapping[str, Limit] = {}


class Dtypes(Struct, frozen=True):
    claimed: tuple[str, ...]
    denied: tuple[str, ...]
    unknown: tuple[str, ...]


class Vocabulary:
    def __init__(self, settings: SupportSettings, *, reads_any_table: bool = False) -> None:
        """With `reads_any_table`, every table gets columns, so that its words can be found out."""
        self.settings = settings
        self.reads_any_table = reads_any_table
        self._roles = {
            _folded(label).rstrip("?？"): role
            for role, labels in structs.asdict(settings.labels).items()
            for label in labels
        }
        self._levels: dict[str, Level] = {IMPLIED[True]: "supported", IMPLIED[False]: "unsupported"}
        self._levels |= {_folded(word): level for level in LEVELS for word in getattr(settings, level)}
        self._takes_versions = self._levels.pop(ANY_VERSION, None) == "supported"
        self._hardware = {_folded(name): kind.name for kind in settings.hardware for name in (kind.name, *kind.aliases)}
        self.dtype_names = {
            spelling.lower(): dtype for dtype, spellings in settings.dtypes.items() for spelling in (dtype, *spellings)
        }
        # Thousands of entries share a handful of statuses and dtype lists.
        self.role = cache(self._role)
        self.status = cache(self._status)
        self.dtypes = cache(self._dtypes)

    @property
    def reads_entries(self) -> bool:
        return bool(self._roles) or self.reads_any_table

    def _role(self, label: str) -> str | None:
        """The field that a column header or a bold label names. A column named for hardware holds its status."""
        folded = _folded(label)
        if folded in self._hardware:
            return f"status {self._hardware[folded]}"
        return self._roles.get(folded.rstrip("?？"))

    def _status(self, text: str, only_hardware: str | None = None) -> SupportStatus:
        """Read a status cell or line, such as "yes, but not on X", or a table with a row for each hardware."""
        levels: dict[str, Level] = {}
        unknown, broken_rows = [], []
        lines = _shown(text).split("\n")
        remarks = [squeezed("".join(line for line in lines if "|" not in line))] if "|" in text else []
        for hardware, wording, cells in self._clauses([line for line in lines if "|" in line] or lines):
            if cells and (cells != 2 or not wording or hardware[0] in levels):
                broken_rows += hardware
            level, remark = self._level(wording, loosely=bool(hardware) and not cells)
            # Outside brackets, "not on X" is an exception for hardware whose name is misspelt.
            is_exception = self.settings.hardware and not re.search("[(（]", text) and self.affirms(remark)
            if is_exception or (not level and wording not in ("", "-") and (hardware or not levels)):
                unknown.append(wording)
            elif remark not in ("", "-"):
                remarks.append(remark)
            if level:
                levels |= dict.fromkeys(hardware or [only_hardware or ANY_HARDWARE], level)
        implied = [kind.name for kind in self.settings.hardware if kind.implied]
        if implied and ANY_HARDWARE in levels:
            levels = dict.fromkeys(implied, levels.pop(ANY_HARDWARE)) | levels
        return SupportStatus(
            {name: level != "unsupported" for name, level in levels.items() if level != "unknown"},
            tuple(unknown),
            ", ".join(filter(None, remarks)),
            tuple(broken_rows),
            {name: level for name, level in levels.items() if level in ("partial", "experimental")},
        )

    def _clauses(self, lines: list[str]) -> Iterable[tuple[list[str], str, int]]:
        """The hardware that each clause names, its other words, and its number of cells if it is a row."""
        for line, below in zip(lines, [*lines[1:], ""], strict=True):
            if is_delimiter_row(line) or is_delimiter_row(below):
                continue
            cells = list(map(plain, row_texts(line)))
            if len(cells) > 1:
                yield [self._hardware.get(_folded(cells[0]), cells[0])], cells[1], len(cells)
            elif _folded(line) in self._levels:
                yield [], plain(line), 0
            else:
                for clause in re.split(CLAUSE_BREAK, self._bracketed_hardware.sub(",", LINK.sub(r"\1", decoded(line)))):
                    pieces = self._hardware_pattern.split(plain(clause))
                    hardware = [self._hardware[_folded(name)] for name in pieces[1::2]]
                    yield hardware, "".join(pieces[::2]).strip(" /、:：。." + ")）" * bool(hardware)), 0

    def _level(self, wording: str, loosely: bool) -> tuple[Level | None, str]:
        """The status that a clause gives, and the remark that follows it."""
        if level := self._levels.get(_folded(wording)):
            return level, ""
        if self._takes_versions and re.fullmatch(_VERSION_RANGE, wording):
            return "supported", wording
        if loosely and (level := self.affirms(wording)):
            return level, ""
        # A word ends at a space, a bracket or a footnote's sign, and a mark such as the tick ends anywhere.
        ends = re.finditer(
            r"(?=[\[*†‡¹²³⁰⁴-⁹])" if loosely else r"(?=[\s(（\[:：*†‡¹²³⁰⁴-⁹])|(?<=\W)(?!\ufe0f)", wording[:60]
        )
        for end in reversed([found.start() for found in ends]):
            if level := self._levels.get(_folded(wording[:end])):
                remark = wording[end:].strip()
                second = self._levels.get(_folded(remark.strip(" ()（）/:：")))
                if second and (
                    level == "unknown" or (second in ("partial", "experimental") and level != "unsupported")
                ):
                    return second, ""
                is_echo = second == level and _folded(remark) != _folded(wording[:end])
                return (level, "") if is_echo else (None, wording) if second else (level, remark)
        return None, wording

    def affirms(self, wording: str) -> Level | None:
        """What a sentence says by a phrase such as "does not support"."""
        folded = _folded(wording)
        if any(_folded(phrase) in folded for phrase in self.settings.negations):
            return "unsupported"
        return "supported" if any(_folded(phrase) in folded for phrase in self.settings.affirmations) else None

    def _dtypes(self, notes: str, column: str = "") -> Dtypes:
        """A dtype list is a claim where it follows "supports", and a restriction where it follows "does not".

        A list in a column of dtypes, or one that is all that the notes say, is a claim with no word before it.
        """
        claimed: dict[str, None] = {}
        denied: dict[str, None] = {}
        unknown = []
        seen, listed = (plain(re.sub("<br", "\n<br", text)) for text in (notes, re.sub(SUPERSCRIPT, "", column)))
        for found in [*self.dtype_lists(listed, in_column=True), *self.dtype_lists(seen)]:
            names = re.split(LIST_COMMA, found["list"])
            known = [self.dtype_names[name.lower()] for name in names if name.lower() in self.dtype_names]
            unknown += [
                name
                for name in names
                if name.lower() not in self.dtype_names and (known or _stem(name) in map(_stem, self.dtype_names))
            ]
            (denied if found["negation"] else claimed).update(dict.fromkeys(known))
        return Dtypes(tuple(claimed), tuple(denied), tuple(unknown))

    def with_sorted_dtypes(self, text: str) -> str:
        """The text with each dtype list in one order, so that two lists of the same dtypes compare equal."""
        return re.sub(f"(?i){self.dtype_list}", lambda found: ",".join(sorted(re.split(LIST_COMMA, found[0]))), text)

    def dtype_lists(self, text: str, in_column: bool = False) -> list[re.Match[str]]:
        """Each has the groups `list` and, if it denies the dtypes, `negation`."""
        if not text or not self.dtype_names:
            return []
        found = self._list_pattern.finditer(text)
        return [each for each in found if each["lead"] or in_column or each[0] == text.strip(" .。")]

    @cached_property
    def dtype_list(self) -> str:
        """A regular expression, to be used without regard to case, for a list of dtypes and misspelt ones."""
        if not self.dtype_names:
            return _any_of(())
        # Most names are letters and a number. Leaving those out keeps the pattern quick to compile.
        numbered = [name for name in self.dtype_names if re.fullmatch("[a-z]{1,8}[0-9]+", name)]
        others = _any_of(name for name in self.dtype_names if name not in numbered) + "(?![0-9a-z_])"
        # After a mere space, `v2` does not continue the list, and `int7` does.
        spaced = rf" ++(?:{others}|{_any_of(set(map(_stem, numbered)))}[0-9]++)"
        dtype = f"(?:{others}|[a-z]{{1,8}}[0-9]++)"
        return f"{dtype}(?:{_COMMA}{dtype}|{spaced})*+"

    @cached_property
    def _list_pattern(self) -> re.Pattern[str]:
        negation, affirmation = _any_of(self.settings.negations), _any_of(self.settings.affirmations)
        # A few words may come between, as in "supported data types:".
        words = rf"(?:(?:(?!{negation})[^,，;；.。:：\n<]){{1,16}}?(?:[:：]|为|有|包括))??"
        lead = rf"(?P<lead>(?:(?P<negation>{negation})|{affirmation}){words}(?:{_SPACE}|[:：])*+)"
        return re.compile(rf"(?:{lead}|\b)(?P<list>{self.dtype_list})", re.I | re.A)

    @cached_property
    def _hardware_pattern(self) -> re.Pattern[str]:
        names = _any_of(name for kind in self.settings.hardware for name in (kind.name, *kind.aliases))
        return re.compile("(" + names.replace(r"\ ", " ?") + ")", re.IGNORECASE | re.ASCII)

    @cached_property
    def _bracketed_hardware(self) -> re.Pattern[str]:
        """The bracket that opens a clause about some hardware."""
        return re.compile(rf"[(（](?=[^()（）]*?{self._hardware_pattern.pattern})", re.IGNORECASE | re.ASCII)


def column_version(label: str) -> str | None:
    """The version that a column such as "2.1" or "Release v2.1" stands for."""
    found = re.fullmatch(r"(?:[^\W\d]++ )?[vV]?(\d++(?:\.(?:\d++|x))++)|[vV](\d++)", label)
    return found and (found[1] or found[2])


def _shown(status: str) -> str:
    """A status without comments, with a picture's text in its place, and with its footnotes in brackets."""
    if "<" in status or "![" in status or "*" in status:
        status = re.sub(r"""<img\b[^<>]*?\balt=["']([^"']*+)[^<>]*+>|!(?=\[)""", r"\1", without_comments(status))
        status = re.sub(r"^\*([^*]++)\*", r"\1", re.sub(SUPERSCRIPT, r" [\1]", status))
    return status


def _any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True))) or '(?!)'})"


def _folded(text: str) -> str:
    # U+FE0F only asks for the emoji form of a mark such as the tick.
    return squeezed(plain(text)).replace("\ufe0f", "").casefold()


def _stem(dtype: str) -> str:
    return dtype.lower().rstrip("0123456789")
