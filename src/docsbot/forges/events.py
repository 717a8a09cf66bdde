"""What the forges' readers of webhooks and CI events share. An event only names its subject, which is then read."""

import hmac
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from docsbot.forges.transport import json_or_none
from docsbot.model.errors import DocsbotError

Headers = Mapping[str, str]
"""With lower-case names."""

PayloadNumber = Annotated[int, Meta(ge=1, lt=10**9)]
PayloadName = Annotated[str, Meta(pattern=r"\A[!-~]{1,200}\Z")]


class Trigger(Struct, frozen=True):
    """What a webhook asks for: the review of a pull request, of those that a workflow ran on, or of all."""

    kind: Literal["review", "run", "sweep"]
    number: int = 0
    head: tuple[str, str, str] | None = None
    """The owner, branch and commit of a workflow run."""
    comment: str = ""
    """What was written, by which the bot knows the echo of its own comments."""


class Webhook(Struct, frozen=True):
    id: str
    """Empty if the forge gave none."""
    repository: str
    trigger: Trigger | None
    """None for an event that changes no report."""


def same_secret(header: str, expected: bytes) -> bool:
    # WSGI hands over a header's bytes as Latin-1.
    return hmac.compare_digest(header.encode("latin-1", "replace"), expected)


def signs(signature: str, body: bytes, secret: bytes) -> bool:
    return same_secret(signature, b"sha256=" + hmac.new(secret, body, "sha256").hexdigest().encode())


def given_number(environment: Mapping[str, str]) -> int | None:
    text = environment.get("DOCSBOT_PULL_REQUEST", "").strip()
    if text and not (text.isdecimal() and len(text) < 10):
        raise DocsbotError(f"DOCSBOT_PULL_REQUEST must be a pull request's number, not {text!r}")
    return int(text) if text else None


def event_in(path: str | None) -> dict[str, Any]:
    event = json_or_none(Path(path).read_bytes()) if path else {}
    if not isinstance(event, dict):
        raise DocsbotError(f"{path} does not hold a JSON event")
    return event
