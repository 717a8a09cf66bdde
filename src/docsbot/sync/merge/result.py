"""What the merge says of an edit that a target lacks, or has made differently."""

from typing import Literal

from msgspec import Struct

from docsbot.pages.edits import AddEntry, Edit, EditProse, FileEdit, RemoveEntry, SetField
from docsbot.pages.page import Page
from docsbot.site.change import Copy
from docsbot.site.versions import Version
from docsbot.sync.merge.steps import Step

Weight = Literal["cosmetic", "markup", "wording"]
"""Cosmetic edits, such as spacing and order, are carried by sync and never reported by check."""

_NO_COPY = Copy(Version("", "", ()), "", "", None, None)


class MergeResult(Struct, frozen=True):
    """An edit that the target has too, or that does not apply to it, gives no result."""

    edit: Edit
    """The fields of an entry are merged together, and this is the gravest of their edits."""
    state: Literal["clean", "conflict", "diverged"]
    """It is known what to write; the place or the wording is unclear; or the target made another edit there."""
    source_block: int = 0
    """The edited block of the source's head. For a removal, it is the block that follows."""
    target_block: int = 0
    weight: Weight = "wording"
    certain: bool = True
    """False when the copies already read differently here, so the edit may not concern the target."""
    text: str | None = None
    """The target's field or block with the edit made."""
    steps: tuple[Step, ...] = ()
    """What gives the target's page the edit."""
    readings: tuple[str, str] = ("", "")
    """How the source and the target read where they diverge."""
    tied_to: tuple[str, ...] = ()
    """The APIs that must follow for this edit to make sense: a new member's class, a removed class's members."""
    serves: tuple[str, ...] = ()
    """The new entries or pages without which this new prose has no point."""
    source: Copy = _NO_COPY
    target: Copy = _NO_COPY
    """`merge_copies` fills in both. Below it, one merge serves all copies that have the same text."""

    @property
    def api(self) -> str | None:
        return None if isinstance(self.edit, EditProse | FileEdit) else self.edit.api

    @property
    def verb(self) -> str:
        match self.edit:
            case AddEntry() | EditProse(before=""):
                return "added"
            case RemoveEntry() | EditProse(after=""):
                return "removed"
            case SetField(role="name"):
                return "renamed"
        return self.edit.action if isinstance(self.edit, FileEdit) else "changed"

    @property
    def line(self) -> int:
        page = self.source.new
        return page.line(self.source_block) if isinstance(page, Page) and not isinstance(self.edit, FileEdit) else 1

    @property
    def where(self) -> str:
        return f"{self.source.path}:{self.line}"

    @property
    def is_cosmetic(self) -> bool:
        return self.weight == "cosmetic"
