"""A piece of work, as the queue stores it. It names what to look at, and holds nothing that can go out of date."""

import hashlib
from typing import Any, Literal

import msgspec
from msgspec import Struct

from docsbot.model.errors import DocsbotError

FORMAT = 1


class Job(Struct, frozen=True, omit_defaults=True):
    """A later format may add kinds, and fields that have a default, but not change these."""

    kind: Literal["review", "run", "sweep", "triage"]
    forge: str
    repository: str
    number: int = 0
    """Of the pull request to review."""
    head: tuple[str, str, str] | None = None
    """The owner, branch and commit of a workflow run, whose pull requests are to be reviewed."""
    attempt: int = 0

    @property
    def subject(self) -> str:
        """Jobs with one subject run one at a time, and any of them does the work of those that wait."""
        detail = digest(self.head) if self.head else self.number
        return f"{self.forge}/{self.repository.lower()}/{self.kind}/{detail}/"

    def __str__(self) -> str:
        return f"{self.kind} of {self.forge}:{self.repository}" + (f"#{self.number}" if self.number else "")


def stored(job: Job) -> dict[str, Any]:
    return {"format": FORMAT, **msgspec.to_builtins(job)}


def restored(fields: dict[str, Any]) -> Job:
    try:
        return msgspec.convert(fields, Job)
    except msgspec.ValidationError as error:
        raise DocsbotError(f"this release cannot run a job of format {fields.get('format')}: {error}") from None


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:24]
