"""The backports that writers have asked for, by command or by label, and those that have had their answer."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from docsbot.bot import state
from docsbot.forges.protocol import Conversation, Forge
from docsbot.model.settings import Settings

BY_LABEL = "label"


class BackportRequest(Struct, frozen=True):
    origin: str
    """The comment and the index of the command, or else `BY_LABEL`. Asking again is a new request."""
    branch: str


class BackportAnswer(state.Record, frozen=True):
    """A comment that says what became of these requests. Without it, the branch and its pull request still tell."""

    kind = "backport"
    settled: tuple[BackportRequest, ...] = ()
    previewed: tuple[BackportRequest, ...] = ()


def may_be_asked(conversation: Conversation) -> bool:
    """Judged without the settings, so that most merges fetch nothing."""
    return bool(conversation.pull.labels) or any("backport" in each.body.lower() for each in conversation.comments)


def by_command(replies: Iterable[state.CommandReply]) -> list[BackportRequest]:
    return [BackportRequest(f"{each.comment}/{each.index}", branch) for each in replies for branch in each.backports]


def by_label(conversation: Conversation, settings: Settings) -> list[BackportRequest]:
    return [BackportRequest(BY_LABEL, branch) for _, branch in _labels(conversation.pull.labels, settings)]


def settled(conversation: Conversation) -> set[BackportRequest]:
    return {request for _, answer in state.records(conversation, BackportAnswer) for request in answer.settled}


def previewed(conversation: Conversation) -> set[BackportRequest]:
    return {request for _, answer in state.records(conversation, BackportAnswer) for request in answer.previewed}


def labelled_by_writers(forge: Forge, number: int, settings: Settings) -> set[str]:
    """The branches whose label was last put on by someone with write access. Triagers and robots can label too."""
    events = sorted(forge.conversation(number, events=True).events, key=lambda event: event.at)
    actors = {event.text: event.actor for event in events if event.kind == "label"}
    labels = dict(_labels(actors, settings))
    writers = {actor for actor in {actors[label] for label in labels} if forge.can_write(actor)}
    return {branch for label, branch in labels.items() if actors[label] in writers}


def _labels(labels: Iterable[str], settings: Settings) -> Iterator[tuple[str, str]]:
    prefix = settings.bot.backport_label.lower()
    for label in labels if prefix else ():
        if label.lower().startswith(prefix) and (branch := label[len(prefix) :].strip()):
            yield label, branch
