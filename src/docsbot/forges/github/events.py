"""What GitHub's webhooks and Actions events ask for."""

from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from docsbot.forges.events import Headers, PayloadName, PayloadNumber, Trigger, Webhook, event_in, given_number, signs
from docsbot.forges.github.forge import GitHubHost
from docsbot.forges.github.values import TESTING_EVENTS
from docsbot.forges.protocol import Adapter, CiJob
from docsbot.forges.transport import shaped

_REVIEW_EVENTS = (("pull_request_review", "submitted"), ("pull_request_review_comment", "created"))
_PULL_ACTIONS = ("opened", "reopened", "synchronize", "edited", "ready_for_review", "closed")


class _RepositoryPayload(Struct):
    full_name: PayloadName


class _PullPayload(Struct):
    number: PayloadNumber
    pull_request: object = None
    """What tells a pull request from a plain issue."""
    merged: bool | None = None


class _CommentPayload(Struct):
    body: str | None = None


class _RunPayload(Struct):
    head_sha: PayloadName
    head_branch: Annotated[str, Meta(max_length=1000)] | None = None
    head_repository: _RepositoryPayload | None = None
    event: str = "pull_request"


class _GitHubEvent(Struct):
    action: str = ""
    repository: _RepositoryPayload | None = None
    pull_request: _PullPayload | None = None
    issue: _PullPayload | None = None
    comment: _CommentPayload = field(default_factory=_CommentPayload)
    review: _CommentPayload = field(default_factory=_CommentPayload)
    workflow_run: _RunPayload | None = None
    ref: str | None = None
    schedule: str | None = None


def _is_genuine(headers: Headers, body: bytes, secret: bytes) -> bool:
    return signs(headers.get("x-hub-signature-256", ""), body, secret)


def _read_webhook(headers: Headers, payload: bytes) -> Webhook:
    event = msgspec.json.decode(payload, type=_GitHubEvent)
    repository = event.repository.full_name if event.repository else ""
    return Webhook(headers.get("x-github-delivery", ""), repository, _trigger(headers.get("x-github-event", ""), event))


def _trigger(name: str, event: _GitHubEvent) -> Trigger | None:
    said = "" if event.action == "deleted" else event.comment.body or event.review.body or ""
    if name == "pull_request" and (pull := event.pull_request):
        # A label can ask for a backport, which waits for the merge.
        counts = event.action in _PULL_ACTIONS or (event.action == "labeled" and pull.merged)
        return Trigger("review", pull.number) if counts else None
    if (name, event.action) in _REVIEW_EVENTS and event.pull_request and "/docsbot" in said.lower():
        return Trigger("review", event.pull_request.number, comment=said)
    if name == "issue_comment" and event.issue and event.issue.pull_request is not None:
        return Trigger("review", event.issue.number, comment=said)
    if name == "workflow_run" and (run := event.workflow_run) and event.action in ("requested", "completed"):
        head = _head_of(run)
        return Trigger("run", head=head) if head and run.event in TESTING_EVENTS else None
    return Trigger("sweep") if name == "push" and (event.ref or "").startswith("refs/heads/") else None


def _head_of(run: _RunPayload) -> tuple[str, str, str] | None:
    """A fork's run lists no pull requests, and a number from its artifacts could be anybody's."""
    if not (run.head_repository and run.head_branch):
        return None
    return run.head_repository.full_name.partition("/")[0], run.head_branch, run.head_sha


def _read_ci_event(environment: Mapping[str, str]) -> CiJob | None:
    if not environment.get("GITHUB_REPOSITORY"):
        return None
    forge = GitHubHost(environment).forge(environment["GITHUB_REPOSITORY"])
    event = shaped(event_in(environment.get("GITHUB_EVENT_PATH")), _GitHubEvent)
    if number := given_number(environment) or (event.pull_request and event.pull_request.number):
        return CiJob(forge, [number], may_be_read_only=event.pull_request is not None)
    if event.workflow_run:
        head = _head_of(event.workflow_run)
        return CiJob(forge, forge.pulls_of_run(*head[:2]) if head else [])
    if event.issue:
        return CiJob(forge, [] if event.issue.pull_request is None else [event.issue.number])
    return CiJob(forge, None, is_scheduled=event.schedule is not None)


GITHUB = Adapter(GitHubHost, _read_ci_event, _is_genuine, _read_webhook)
