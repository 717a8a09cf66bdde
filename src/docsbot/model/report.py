"""What a review found. Every output, from JSON to the comment, is rendered from one Report."""

from msgspec import Struct

from docsbot.model.claims import Claim
from docsbot.model.findings import Finding
from docsbot.model.messages import Language, Text


class Preview(Struct, frozen=True):
    path: str
    url: str


class Waiver(Struct, frozen=True):
    """Leave these versions out of the mirror check: for these APIs, or for everything when there are none."""

    versions: tuple[str, ...]
    apis: tuple[str, ...] = ()
    reason: str = ""


class EditSummary(Struct, frozen=True):
    """One edit to one API, however many versions it was made in."""

    api: str
    change: Text
    versions: tuple[str, ...]
    lagging: tuple[str, ...] = ()


class Report(Struct, frozen=True, kw_only=True):
    language: Language = "en"
    pages: tuple[str, ...] = ()
    """The docs files that the change touches. With none, the change is not docsbot's business."""
    versions: tuple[str, ...] = ()
    in_step: bool = False
    """Whether no version lacks an edit, whichever rules are switched off."""
    findings: tuple[Finding, ...] = ()
    edits: tuple[EditSummary, ...] = ()
    claims: tuple[Claim, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    previews: tuple[Preview, ...] = ()
    preview_notice: Text | None = None
    notices: tuple[Text, ...] = ()
    """Sentences about the change as a whole, such as what was not checked."""

    can_sync: bool = False
    """Whether sync could write at least one of the missing edits."""
    every_cell: bool = False
    """Whether a claim needs a test on each version and hardware, and not on just one."""
    file_url: str | None = None
    """The forge's address of a file at the head commit, with `{path}` in it."""

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)
