"""Each forge's webhooks: whether a delivery is genuine, and what work it asks for. The bot's own comments ask none."""

import hmac
from collections.abc import Callable, Mapping
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from docsbot.bot.state import MARKER_START
from docsbot.forges.github.forge import TESTING_EVENTS
from docsbot.server.jobs import Job

Headers = Mapping[str, str]
"""With lower-case names."""

_Number = Annotated[int, Meta(ge=1, lt=10**9)]
_Name = Annotated[str, Meta(pattern=r"\A[!-~]{1,200}\Z")]
_Ref = Annotated[str, Meta(max_length=1000)]

_REVIEW_EVENTS = (("pull_request_review", "submitted"), ("pull_request_review_comment", "created"))
_PULL_ACTIONS = ("opened", "reopened", "synchronize", "edited", "ready_for_review", "closed")


class Delivery(Struct, frozen=True):
    id: str
    """Empty if the forge gave none."""
    repository: str
    job: Job | None
    """None for an event that changes no report."""


class WebhookParser(Struct, frozen=True):
    is_genuine: Callable[[Headers, bytes, bytes], bool]
    """Takes the raw body and the secret."""
    read: Callable[[Headers, bytes], Delivery]
    """Raises msgspec.DecodeError."""


def _same(given: str, expected: bytes) -> bool:
    # WSGI hands over a header's bytes as Latin-1.
    return hmac.compare_digest(given.encode("latin-1", "replace"), expected)


def _signs(signature: str, body: bytes, secret: bytes) -> bool:
    return _same(signature, b"sha256=" + hmac.new(secret, body, "sha256").hexdigest().encode())


class _Repository(Struct):
    full_name: _Name


class _Pull(Struct):
    number: _Number
    pull_request: object = None
    """What tells a pull request from a plain issue."""


class _CommentPayload(Struct):
    body: str | None = None


class _RunPayload(Struct):
    head_sha: _Name
    head_branch: _Ref | None = None
    head_repository: _Repository | None = None
    event: str = "pull_request"


class _GitHubEvent(Struct):
    action: str = ""
    repository: _Repository | None = None
    pull_request: _Pull | None = None
    issue: _Pull | None = None
    comment: _CommentPayload = field(default_factory=_CommentPayload)
    review: _CommentPayload = field(default_factory=_CommentPayload)
    workflow_run: _RunPayload | None = None
    ref: str | None = None


def _github_is_genuine(headers: Headers, body: bytes, secret: bytes) -> bool:
    return _signs(headers.get("x-hub-signature-256", ""), body, secret)


def _read_github(headers: Headers, payload: bytes) -> Delivery:
    event = msgspec.json.decode(payload, type=_GitHubEvent)
    repository = event.repository.full_name if event.repository else ""
    job = _github_job(headers.get("x-github-event", ""), event, repository) if repository else None
    return Delivery(headers.get("x-github-delivery", ""), repository, job)


def _github_job(name: str, event: _GitHubEvent, repository: str) -> Job | None:
    if name == "pull_request" and event.pull_request and event.action in _PULL_ACTIONS:
        return Job("review", "github", repository, event.pull_request.number)
    if (name, event.action) in _REVIEW_EVENTS and event.pull_request:
        body = event.comment.body or event.review.body or ""
        has_command = "/docsbot" in body.lower() and not body.startswith(MARKER_START)
        return Job("review", "github", repository, event.pull_request.number) if has_command else None
    if name == "issue_comment" and event.issue and event.issue.pull_request is not None:
        is_echo = event.action != "deleted" and (event.comment.body or "").startswith(MARKER_START)
        return None if is_echo else Job("review", "github", repository, event.issue.number)
    if name == "workflow_run" and (run := event.workflow_run) and event.action in ("requested", "completed"):
        # A fork's run lists no pull requests, so they are looked up by its branch.
        if run.head_repository and run.head_branch and run.event in TESTING_EVENTS:
            owner = run.head_repository.full_name.partition("/")[0]
            return Job("run", "github", repository, head=(owner, run.head_branch, run.head_sha))
    elif name == "push" and (event.ref or "").startswith("refs/heads/"):
        return Job("sweep", "github", repository)
    return None


class _Project(Struct):
    path_with_namespace: _Name


class _Attributes(Struct):
    iid: _Number | None = None
    update_reason: str | None = None
    note: str | None = None
    noteable_type: str | None = None
    system: bool | None = None


class _GitCodeEvent(Struct):
    object_kind: str = ""
    uuid: str | None = None
    project: _Project | None = None
    object_attributes: _Attributes | None = None
    merge_request: _Attributes | None = None


def _gitcode_is_genuine(headers: Headers, body: bytes, secret: bytes) -> bool:
    if "x-gitcode-signature-256" in headers:
        return _signs(headers["x-gitcode-signature-256"], body, secret)
    return _same(headers.get("x-gitcode-token", ""), secret)


def _read_gitcode(headers: Headers, payload: bytes) -> Delivery:
    # GitCode sends some numbers as strings, and booleans as numbers.
    event = msgspec.json.decode(payload, type=_GitCodeEvent, strict=False)
    repository = event.project.path_with_namespace if event.project else ""
    kind = event.object_kind or headers.get("x-gitcode-event", "").lower().removesuffix(" hook").replace(" ", "_")
    job = _gitcode_job(kind, event, repository) if repository else None
    return Delivery(headers.get("x-gitcode-delivery") or event.uuid or "", repository, job)


def _gitcode_job(kind: str, event: _GitCodeEvent, repository: str) -> Job | None:
    about, number = event.object_attributes or _Attributes(), None
    if kind == "push":
        return Job("sweep", "gitcode", repository)
    # Its actions are poorly documented, so every one counts but a change of labels, which the bot itself makes.
    if kind == "merge_request" and "label" not in (about.update_reason or ""):
        number = about.iid
    if kind == "note" and about.noteable_type == "MergeRequest" and event.merge_request:
        number = None if about.system or (about.note or "").startswith(MARKER_START) else event.merge_request.iid
    return Job("review", "gitcode", repository, number) if number else None


PARSERS = {
    "github": WebhookParser(_github_is_genuine, _read_github),
    "gitcode": WebhookParser(_gitcode_is_genuine, _read_gitcode),
}
