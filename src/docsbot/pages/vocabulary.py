"""Reading labels, statuses and dtype lists in the words that a project's settings give."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from msgspec import Struct, structs

from docsbot.model.settings.support import SupportSettings
from docsbot.pages.markup import cell_text, decoded, is_delimiter_row, plain, split_row, squeezed

ANY_HARDWARE = ""
"""The key of a status in a project that names no hardware."""

LIST_COMMA = r" ?(?:[，、,/和]|,? ?and ) ?"
CLAUSE_BREAK = r"(?i:<br ?/?>|[，,；;])"


class SupportStatus(Struct, frozen=True):
    support: Mapping[str, bool]
    unknown_words: tuple[str, ...]
    remarks: str = ""
    """What stands beside a table of hardware, without its spacing."""
    broken_rows: tuple[str, ...] = ()
    """The hardware whose row in the table is repeated, or is not just a name and a status."""


class Dtypes(Struct, frozen=True):
    claimed: tuple[str, ...]
    denied: tuple[str, ...]
    unknown: tuple[str, ...]


class Vocabulary:
    def __init__(self, settings: SupportSettings) -> None:
        self.settings = settings
        self._roles = {
            _folded(label): role for role, labels in structs.asdict(settings.labels).items() for label in labels
        }
        self._answers = dict.fromkeys(map(_folded, settings.supported), True)
        self._answers |= dict.fromkeys(map(_folded, settings.unsupported), False)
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
        return bool(self._roles)

    def _role(self, label: str) -> str | None:
        """The field that a column header or a bold label names. A column named for hardware holds its status."""
        folded = _folded(label)
        if folded in self._hardware:
            return f"status {self._hardware[folded]}"
        return self._roles.get(folded)

    def _status(self, text: str, only_hardware: str | None = None) -> SupportStatus:
        """Read a status cell or line, such as "yes, but not on X", or a table with a row for each hardware."""
        stated: dict[str, bool] = {}
        unknown, broken_rows = [], []
        lines = text.split("\n")
        remarks = [line for line in lines if "|" not in line] if "|" in text else []
        for hardware, wording, cells in self._clauses([line for line in lines if "|" in line] or lines):
            if cells and (cells != 2 or not wording or hardware[0] in stated):
                broken_rows += hardware
            answer = self._answer(wording, loosely=bool(hardware) and not cells)
            if answer is not None:
                stated |= dict.fromkeys(hardware or [only_hardware or ANY_HARDWARE], answer)
            elif wording not in ("", "-"):
                unknown.append(wording)
        if self.settings.hardware and ANY_HARDWARE in stated:
            implied = [kind.name for kind in self.settings.hardware if kind.implied]
            stated = dict.fromkeys(implied, stated.pop(ANY_HARDWARE)) | stated
        return SupportStatus(stated, tuple(unknown), squeezed("".join(remarks)), tuple(broken_rows))

    def _clauses(self, lines: list[str]) -> Iterable[tuple[list[str], str, int]]:
        """The hardware that each clause names, its other words, and its number of cells if it is a row."""
        for line, below in zip(lines, [*lines[1:], ""], strict=True):
            if is_delimiter_row(line) or is_delimiter_row(below):
                continue
            cells = [plain(cell_text(cell)) for cell in split_row(line)[0]]
            if len(cells) > 1:
                yield [self._hardware.get(_folded(cells[0]), cells[0])], cells[1], len(cells)
                continue
            for clause in re.split(CLAUSE_BREAK, decoded(line)):
                pieces = self._hardware_pattern.split(plain(clause))
                hardware = [self._hardware[_folded(name)] for name in pieces[1::2]]
                yield hardware, "".join(pieces[::2]).strip(" /、:：。."), 0

    def _answer(self, wording: str, loosely: bool) -> bool | None:
        folded = _folded(wording)
        if folded in self._answers or not loosely:
            return self._answers.get(folded)
        for phrases, answer in ((self.settings.negations, False), (self.settings.affirmations, True)):
            if any(_folded(phrase) in folded for phrase in phrases):
                return answer
        return None

    def _dtypes(self, notes: str) -> Dtypes:
        """A dtype list is a claim where it follows "supports", and a restriction where it follows "does not"."""
        claimed: dict[str, None] = {}
        denied: dict[str, None] = {}
        unknown = []
        for found in self.claim_pattern.finditer(plain(re.sub("<br", "\n<br", notes))):
            names = re.split(LIST_COMMA, found["list"])
            known = [self.dtype_names[name.lower()] for name in names if name.lower() in self.dtype_names]
            unknown += [
                name
                for name in names
                if name.lower() not in self.dtype_names and (known or _stem(name) in map(_stem, self.dtype_names))
            ]
            (denied if found["negation"] else claimed).update(dict.fromkeys(known))
        return Dtypes(tuple(claimed), tuple(denied), tuple(unknown))

    @cached_property
    def dtype_list(self) -> str:
        """A regular expression, to be used without regard to case, for a list of dtypes and misspelt ones."""
        if not self.dtype_names:
            return _any_of(())
        dtype = rf"(?:{_any_of(self.dtype_names)}(?![0-9])|[a-z]{{1,8}}[0-9]++)"
        return f"{dtype}(?:{LIST_COMMA}{dtype})*+"

    @cached_property
    def claim_pattern(self) -> re.Pattern[str]:
        negation, affirmation = _any_of(self.settings.negations), _any_of(self.settings.affirmations)
        return re.compile(
            rf"(?:(?P<negation>{negation})|{affirmation})[ :：]*+(?P<list>{self.dtype_list})", re.I | re.A
        )

    @cached_property
    def _hardware_pattern(self) -> re.Pattern[str]:
        names = _any_of(name for kind in self.settings.hardware for name in (kind.name, *kind.aliases))
        return re.compile("(" + names.replace(r"\ ", " ?") + ")", re.IGNORECASE | re.ASCII)


def _any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True))) or '(?!)'})"


def _folded(text: str) -> str:
    # U+FE0F only asks for the emoji form of a mark such as the tick.
    return squeezed(plain(text)).replace("\ufe0f", "").casefold()


def _stem(dtype: str) -> str:
    return dtype.lower().rstrip("0123456789")
