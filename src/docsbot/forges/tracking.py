"""Triage's view of a forge."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct

from docsbot.forges.protocol import Comment, Conversation, PullRequest
from docsbot.forges.protocol import Event as Event
from docsbot.forges.protocol import EventKind as EventKind


class OpenPull(Struct, frozen=True):
    pull: PullRequest
    created_at: datetime
    updated_at: datetime


class History(Struct, frozen=True):
    listed: OpenPull
    login: str
    comments: tuple[Comment, ...]
    events: tuple[Event, ...]


def _history(found: Conversation) -> History:
    pull = found.pull
    return History(OpenPull(pull, pull.created_at, pull.updated_at), found.login, found.comments, found.events)


class Tracker:
    def __init__(self, forge: Any) -> None:
        self._forge, self.batch_size = forge, forge.batch_size
        self.add_label, self.remove_label = forge.add_label, forge.remove_label

    def open_pulls(self) -> list[OpenPull]:
        return [OpenPull(pull, pull.created_at, pull.updated_at) for pull in self._forge.open_pulls()]

    def histories(self, pulls: Sequence[OpenPull], thorough: Collection[int]) -> list[History]:
        return [_history(found) for found in self._forge.conversations([item.pull for item in pulls], thorough)]

    def refetch(self, number: int) -> History:
        return _history(self._forge.conversation(number, events=True))

    def close(self, listed: OpenPull) -> None:
        self._forge.close(listed.pull)
