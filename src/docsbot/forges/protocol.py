"""What docsbot needs from a forge, and the values that cross that line."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Literal, Protocol

from msgspec import Struct

from docsbot.forges.events import Headers, Webhook
from docsbot.forges.inspection import Inspector
from docsbot.git.remote import Remote
from docsbot.model.messages import Message

StatusState = Literal["success", "failure", "pending", "error"]
EventKind = Literal[
    "comment",
    "line comment",
    "approval",
    "change request",
    "review",
    "review request",
    "push",
    "edit",
    "opening",
    "label",
]
"""An `opening` reopens it or takes it out of draft. An `edit` is any other step, such as a new description."""


class PullRequest(Struct, frozen=True, kw_only=True):
    repository: str
    """The base repository's `owner/name`, as the forge spells it today."""
    number: int
    url: str
    state: Literal["open", "closed", "merged"]
    author: str
    created_at: datetime
    updated_at: datetime
    """Robots move it too, so it only tells that something may have changed."""
    title: str = ""
    description: str = ""
    draft: bool = False
    labels: tuple[str, ...] = ()
    base_branch: str
    base_sha: str = ""
    """A commit of the target branch, which need not be the merge base."""
    merge_commit: str | None = None
    """What a merge put on the target branch, be it a merge, a squash or the last of a rebase. GitCode may not tell."""
    head_sha: str
    head_branch: str
    head_repository: str | None
    """None for a fork that is deleted, or private and hidden from the token."""
    fork_push: Literal["allowed", "switched off", "organisation", "unsupported"] = "unsupported"
    """Whether the base repository's maintainers can push to the branch, when it is in a fork."""

    @property
    def from_fork(self) -> bool:
        return self.head_repository != self.repository


class Comment(Struct, frozen=True, kw_only=True):
    id: int
    author: str
    body: str
    created_at: datetime
    edited: bool = False
    """It may have been. `Forge.was_edited` is sure."""
    by_robot: bool = False
    """As far as the forge can tell. Robots with ordinary accounts are named in the settings."""


class Thread(Struct, frozen=True, kw_only=True):
    """A discussion on some lines of the diff."""

    id: str
    opening: Comment
    replies: int = 0
    resolved: bool = False
    outdated: bool = False


class Status(Struct, frozen=True):
    state: StatusState
    description: str = ""


class Event(Struct, frozen=True):
    kind: EventKind
    actor: str
    at: datetime
    text: str = ""
    """What was written, or the name of the label that was added."""
    by_member: bool = False
    path: str = ""
    """Of a line comment, where the forge tells."""
    thread: str = ""
    resolved: bool = False
    head: str = ""
    """The commit that a review was of."""


class Conversation(Struct, frozen=True, kw_only=True):
    """A pull request and all that has been said on it, oldest first."""

    pull: PullRequest
    login: str
    """Whom the token speaks as."""
    comments: tuple[Comment, ...] = ()
    """Those in threads too."""
    threads: tuple[Thread, ...] = ()
    status: Status | None = None
    """docsbot's own, on the current head. It may be left out when the events are asked for."""
    events: tuple[Event, ...] = ()
    """What was done on it, in any order, if that was asked for. Ordinary pushes are read from git."""


class InlineComment(Struct, frozen=True):
    path: str
    line: int
    end_line: int
    body: str


class WorkflowRun(Struct, frozen=True, kw_only=True):
    """The latest run of a workflow on one commit."""

    id: int
    url: str
    name: str
    running: bool
    held: bool = False
    """It will not start until a maintainer approves it."""


class Forge(Protocol):
    """One repository on a forge, for one job in one thread. Methods raise the errors of `docsbot.forges.transport`."""

    repository: str
    host_names: tuple[str, ...]
    """The hosts, with any port, by which people link to this forge."""
    comment_limit: int
    """In UTF-8 bytes."""
    fence: Literal["suggestion", "diff"]
    retry_seconds: float
    """The first pause after a failure that may pass."""
    status_access: Message
    """What a token needs to set a status."""
    batch_size: int
    """How many pull requests `conversations` can read for the price of one."""

    def pull_request(self, number: int) -> PullRequest: ...

    def open_pulls(self) -> list[PullRequest]:
        """Oldest first, at one request for each hundred. A page that cannot be read fails the whole list."""

    def unreviewed_pulls(self) -> list[PullRequest]:
        """The open ones whose heads are not known to have passed or failed. Those with no status at all come first."""

    def pulls_from(self, branch: str, base: str) -> list[PullRequest]:
        """Those from a branch of this repository, in any state and oldest first. Only the bot's are sure to come."""

    def open_pull(self, *, head: str, base: str, title: str, body: str, draft: bool) -> PullRequest:
        """From a branch of this repository. If there is one already, the outcome counts as unknown."""

    def commits(self, number: int) -> list[str]:
        """A pull request's own commits, in no order. They stay the same however it is merged."""

    def pulls_of_run(self, owner: str, branch: str) -> list[int]:
        """The open pull requests from the branch that a workflow ran on."""

    def conversation(self, number: int, *, events: bool = False) -> Conversation: ...

    def conversations(self, pulls: Sequence[PullRequest], thorough: Collection[int]) -> list[Conversation]:
        """With their events, or not at all. Events that cost a request of their own come only for the `thorough`."""

    def was_edited(self, comment: Comment) -> bool:
        """Whether its text changed after it was posted. This may cost a request."""

    def can_write(self, login: str) -> bool: ...

    def post_comment(self, number: int, body: str) -> None: ...

    def edit_comment(self, comment: Comment, body: str) -> None: ...

    def delete_comment(self, comment: Comment) -> None: ...

    def post_review(self, pull: PullRequest, body: str, comments: Sequence[InlineComment]) -> list[InlineComment]:
        """Returns the comments that the forge would not place."""

    def resolve_thread(self, pull: PullRequest, thread: Thread) -> None: ...

    def delete_thread(self, thread: Thread) -> None: ...

    def shows_status(self, conversation: Conversation, status: Status) -> bool:
        """Whether setting this status would change nothing."""

    def set_status(self, pull: PullRequest, status: Status) -> None: ...

    def add_label(self, number: int, label: str) -> None: ...

    def remove_label(self, number: int, label: str) -> None: ...

    def close(self, pull: PullRequest) -> None: ...

    def patches(self, number: int) -> dict[str, str]:
        """Diff hunks by path, for the first hundred files or more of a pull request that is not worth fetching."""

    def pulls_mentioning(self, pull: PullRequest, repository: str) -> list[int]:
        """The pull requests of another repository whose descriptions link to this one, newest first."""

    def workflow_run(self, pull: PullRequest, workflow: str) -> WorkflowRun | None:
        """The latest run of this workflow file on the pull request's current head."""

    def artifacts(self, run: WorkflowRun, name: str, limit: int) -> list[tuple[str, bytes]]:
        """Name and content of the run's artifacts that match the glob `name`, within `limit` bytes in all."""

    def sibling(self, repository: str) -> "Forge | None":
        """Another repository on this forge, unless it is private: what is read there gets quoted here."""

    def inspector(self, pull: PullRequest) -> Inspector: ...

    def remote(self, repository: str) -> Remote:
        """How git reaches a repository on this forge, with a token that is fresh now."""

    def head_ref(self, number: int) -> str:
        """Where the base repository keeps a pull request's head."""

    def file_url(self, pull: PullRequest) -> str:
        """The rendered file at the head commit, with `{path}` in it."""


class Host(Protocol):
    """A forge's address, credentials and pacing. Make one for each process and share it between threads."""

    origins: tuple[str, ...]
    """The web addresses under which its repositories are known."""

    def forge(self, repository: str) -> Forge: ...


class CiJob(Struct, frozen=True):
    forge: Forge
    numbers: list[int] | None
    """The open pull requests that it was started for, or None under an event that names none."""
    is_scheduled: bool = False
    may_be_read_only: bool = False
    """Under this event, a fork's pull request gets a token that cannot write."""


class Adapter(Struct, frozen=True):
    """All that a forge's folder offers besides its workflows."""

    connect: Callable[[Mapping[str, str]], Host]
    read_ci_event: Callable[[Mapping[str, str]], CiJob | None]
    """Gives None outside this forge's CI."""
    is_genuine: Callable[[Headers, bytes, bytes], bool]
    """Takes a webhook's raw body and the secret."""
    read_webhook: Callable[[Headers, bytes], Webhook]
    """Raises msgspec.DecodeError."""


def lacking_verdict(pulls: Iterable[tuple[PullRequest, Status | None]]) -> list[PullRequest]:
    """Those that have neither passed nor failed: first those with no status, and among equals the latest to change."""
    waiting = [(pull, status) for pull, status in pulls if not status or status.state in ("pending", "error")]
    waiting.sort(key=lambda found: (found[1] is None, found[0].updated_at), reverse=True)
    return [pull for pull, _ in waiting]
