"""What a command is given, and what it gives back."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from docsbot.bot.backport.branches import Branches
from docsbot.bot.fetch import FetchedPull
from docsbot.bot.state import Accepted
from docsbot.bot.writer import Writer
from docsbot.forges.protocol import Comment, PullRequest
from docsbot.model.messages import Message, Trusted, Value
from docsbot.model.report import Report, Waiver
from docsbot.model.settings import Settings


class Invocation(Struct, frozen=True):
    """One `/docsbot` line."""

    comment: Comment
    index: int
    name: str
    arguments: str

    @property
    def key(self) -> tuple[int, int]:
        return self.comment.id, self.index


class CommandContext(Struct, frozen=True):
    """A pull request that is open and has been checked."""

    writer: Writer
    fetched: FetchedPull
    report: Report
    pushes: Mapping[str, str]
    """The parent of each commit that this run has pushed."""
    branches: Branches

    @property
    def pull(self) -> PullRequest:
        return self.writer.conversation.pull

    @property
    def settings(self) -> Settings:
        return self.fetched.settings

    def say(self, message: Message, /, **values: Value) -> Trusted:
        return message.format(self.settings.language, **values)


class Reply(Struct, frozen=True):
    text: str
    """Its first paragraph must make sense alone, for a forge that refuses the rest."""
    waivers: tuple[Waiver, ...] = ()
    accepted: Accepted | None = None
    snoozed_until: datetime | None = None
    backports: tuple[str, ...] = ()
    rechecks: bool = False
    pushed: str | None = None
    """The commit."""

    @property
    def changes_report(self) -> bool:
        return bool(self.waivers or self.accepted or self.pushed)
