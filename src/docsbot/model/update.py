"""What test results would change on the support pages."""

from collections.abc import Sequence

from msgspec import Struct

from docsbot.model.messages import Text
from docsbot.model.patch import Patch
from docsbot.model.report import Waiver


class ApiNote(Struct, frozen=True):
    """What there is to say about one API in one version."""

    api: str
    version: str
    text: Text
    dtype: str = ""


class Update(Struct, frozen=True, kw_only=True):
    patch: Patch
    written: Sequence[ApiNote]
    withheld: Sequence[ApiNote]
    """What passed but cannot be written."""
    failed: Sequence[ApiNote]
    """What the pages list as supported, and failed."""
    unused: Sequence[ApiNote]
    """Results that no entry speaks of, and failures of what none claims. Their `version` says where they ran."""
    waivers: Sequence[Waiver]
    """These excuse the versions in which an edit was not proved."""

    @property
    def needs_a_person(self) -> bool:
        return bool(self.patch.declined or self.withheld or self.failed)
