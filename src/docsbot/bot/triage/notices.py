"""Triage's memory: the record at the top of each comment that it posts."""

from datetime import datetime
from typing import Literal

from docsbot.bot.state import Record
from docsbot.model.digest import Obstacle


class Notice(Record, frozen=True):
    kind = "triage"
    step: Literal["explain", "remind", "warn", "close"]
    head: str
    said: tuple[str, ...] = ()
    """The topics of the obstacles that the comment names."""
    closes_at: datetime | None = None
    """What a warning promised. Shortening the period in the settings does not bring it forward."""


def topics(obstacle: Obstacle) -> tuple[str, ...]:
    """Each is said once."""
    return tuple(f"{obstacle.kind}:{number}" for number in obstacle.pulls) or (obstacle.kind,)
