"""What a command means to write. Planning a patch changes nothing; the work tree or the bot applies it whole."""

from collections.abc import Mapping

from msgspec import Struct

from docsbot.model.findings import Finding
from docsbot.model.messages import Text


class Patch(Struct, frozen=True, kw_only=True):
    files: Mapping[str, bytes | None] = {}
    """The new content of each file, or None to delete it."""
    declined: tuple[Text, ...] = ()
    """What a person has to do by hand, and why."""
    cautions: tuple[Text, ...] = ()
    """What is written but deserves a look."""
    untested: tuple[Text, ...] = ()
    """The support that these writes claim where nobody has tested it."""
    fixed: tuple[Finding, ...] = ()
    """The findings that it cures."""
