"""The failures that docsbot expects and can explain."""

from collections.abc import Iterable
from difflib import get_close_matches


class DocsbotError(Exception):
    """docsbot could not run. The message is one plain sentence that names the cause."""


class UnreadableFileError(DocsbotError):
    """One file cannot be read as a page. A review reports it and carries on."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"cannot read {path}: {reason}")
        self.path = path
        self.reason = reason


def nearest(word: str, known: Iterable[str], likeness: float = 0) -> str | None:
    """The known word that `word` was most likely meant to be."""
    return next(iter(get_close_matches(word, list(known), n=1, cutoff=likeness)), None)
