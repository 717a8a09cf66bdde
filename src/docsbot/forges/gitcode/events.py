"""What GitCode's webhooks and Actions events ask for."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from docsbot.forges.events import (
    Headers,
    PayloadName,
    PayloadNumber,
    Trigger,
    Webhook,
    event_in,
    given_number,
    same_secret,
    signs,
)
from docsbot.forges.gitcode.forge import GitCodeHost
from docsbot.forges.protocol import Adapter, CiJob


class _Project(Struct):
    path_with_namespace: PayloadName


class _Attributes(Struct):
    iid: PayloadNumber | None = None
    state: str | None = None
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


def _is_genuine(headers: Headers, body: bytes, secret: bytes) -> bool:
    if "x-gitcode-signature-256" in headers:
        return signs(headers["x-gitcode-signature-256"], body, secret)
    return same_secret(headers.get("x-gitcode-token", ""), secret)


def _read_webhook(headers: Headers, payload: bytes) -> Webhook:
    # GitCode sends some numbers as strings, and booleans as numbers.
    event = msgspec.json.decode(payload, type=_GitCodeEvent, strict=False)
    repository = event.project.path_with_namespace if event.project else ""
    kind = event.object_kind or headers.get("x-gitcode-event", "").lower().removesuffix(" hook").replace(" ", "_")
    return Webhook(headers.get("x-gitcode-delivery") or event.uuid or "", repository, _trigger(kind, event))


def _trigger(kind: str, event: _GitCodeEvent) -> Trigger | None:
    about = event.object_attributes or _Attributes()
    # Its actions are poorly documented, so every one counts but a change of labels, which the bot itself makes.
    # After the merge it makes none, and a label can ask for a backport.
    if (
        kind == "merge_request"
        and about.iid
        and (about.state == "merged" or "label" not in (about.update_reason or ""))
    ):
        return Trigger("review", about.iid)
    if kind == "note" and about.noteable_type == "MergeRequest" and event.merge_request and event.merge_request.iid:
        return None if about.system else Trigger("review", event.merge_request.iid, comment=about.note or "")
    return Trigger("sweep") if kind == "push" else None


def _read_ci_event(environment: Mapping[str, str]) -> CiJob | None:
    if not environment.get("ATOMGIT_REPOSITORY"):
        return None
    own = {
        f"GITCODE_{name}": environment.get(f"GITCODE_{name}") or environment.get(f"ATOMGIT_{name}", "")
        for name in ("API_URL", "TOKEN")
    }
    forge = GitCodeHost({**environment, **own}).forge(environment["ATOMGIT_REPOSITORY"])
    if (name := environment.get("ATOMGIT_EVENT_NAME", "").lower()) == "schedule":
        return CiJob(forge, None, is_scheduled=True)
    # Under an event that lacks the number, GitCode may leave the workflow's expression as it is.
    number = None if "${{" in environment.get("DOCSBOT_PULL_REQUEST", "") else given_number(environment)
    # Some runners have no event file.
    event = event_in(path) if Path(path := environment.get("ATOMGIT_EVENT_PATH", "")).is_file() else {}
    number = number or (event.get("pull_request") or {}).get("number")
    if not number and (run := environment.get("ATOMGIT_RUN_ID")):
        number = forge.pull_of_run(run)
    # Issues have numbers of their own, so only this event's `issue` is a pull request.
    if not number and name == "pull_request_comment":
        number = (event.get("issue") or {}).get("number")
    return CiJob(forge, [int(number)] if number else None, may_be_read_only=name == "pull_request")


GITCODE = Adapter(GitCodeHost, _read_ci_event, _is_genuine, _read_webhook)
