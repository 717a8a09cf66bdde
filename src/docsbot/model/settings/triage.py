"""Settings for the scheduled triage of open pull requests."""

import re
from typing import Annotated

from msgspec import Meta

from docsbot.model.settings.section import Section

Days = Annotated[int, Meta(ge=1, le=3650)]


class TriageSettings(Section, frozen=True):
    enabled: bool | None = None
    """Unset, `docsbot triage` acts, and the server only logs what it would do."""
    remind_after_days: Days = 14
    """Of silence on the author's turn. Each later period starts with the step before it."""
    stale_after_days: Days = 14
    close_after_days: Days | None = None
    stale_label: str = "docsbot-stale"
    exempt_labels: tuple[str, ...] = ()
    drafts: bool = False
    """Whether drafts are triaged. They always wait on their authors."""
    approvals: tuple[str, ...] = ("lgtm", "/lgtm", "/approve")
    """A comment with a line that starts with one of these approves."""
    robot_commands: tuple[str, ...] = ()
    """Lines that are meant for other robots, besides those that start with a slash."""
    max_writes: Annotated[int, Meta(ge=0, le=500)] = 20

    def __post_init__(self) -> None:
        # GitCode takes no longer name, and reads a comma as two labels.
        if not re.fullmatch(r"\w[\w/-]{1,19}", self.stale_label):
            raise ValueError("stale_label must be 2 to 20 letters, digits, hyphens or slashes")
        if not all(map(str.strip, self.approvals)):
            raise ValueError("approvals cannot hold an empty phrase")
