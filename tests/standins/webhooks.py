"""The deliveries that each forge sends for what happens on a stand-in."""

import hmac
import json
from dataclasses import dataclass, field
from uuid import uuid4

SECRET = "the-webhook-secret"

_GITHUB_ACTIONS = {"pushed": "synchronize", "force-pushed": "synchronize", "described": "edited"}
_GITCODE_ACTIONS = {"opened": "open", "closed": "close", "reopened": "reopen"}


@dataclass
class Hook:
    forge: str
    event: str
    payload: object
    id: str = field(default_factory=lambda: str(uuid4()))

    @property
    def body(self):
        return self.payload if isinstance(self.payload, bytes) else json.dumps(self.payload).encode()

    def headers(self, secret=SECRET):
        """With no secret, no signature."""
        name, signature = ("GitHub", "Hub") if self.forge == "github" else ("GitCode", "GitCode")
        headers = {f"X-{name}-Event": self.event, f"X-{name}-Delivery": self.id, "Content-Type": "application/json"}
        if secret:
            digest = hmac.new(secret.encode(), self.body, "sha256").hexdigest()
            headers[f"X-{signature}-Signature-256"] = f"sha256={digest}"
        return headers


def hook_for(pull, event=None):
    """For the event, or else the pull request's latest."""
    return (_on_github if pull.forge.name == "github" else _on_gitcode)(pull, event or pull.events[-1])


def push_hook(forge, branch="main"):
    ref = f"refs/heads/{branch}"
    if forge.name == "github":
        return Hook("github", "push", {"ref": ref, "repository": {"full_name": forge.repository}})
    project = {"path_with_namespace": forge.repository}
    return Hook("gitcode", "Push Hook", {"object_kind": "push", "ref": ref, "project": project})


def run_hook(forge, run):
    payload = {"action": "completed", "workflow_run": run, "repository": {"full_name": forge.repository}}
    return Hook("github", "workflow_run", payload)


def _on_github(pull, event):
    clone_url = f"{pull.forge.url}/{pull.repository}.git"
    common = {"repository": {"full_name": pull.repository, "clone_url": clone_url}, "sender": {"login": event.actor}}
    if event.kind == "commented":
        issue = {"number": pull.number, "pull_request": {"url": pull.url}}
        comment = {"id": event.detail.id, "body": event.detail.body}
        return Hook("github", "issue_comment", {"action": "created", "issue": issue, "comment": comment, **common})
    about = {"number": pull.number, "url": pull.url, "head": {"sha": pull.head}, "merged": pull.state == "merged"}
    action = _GITHUB_ACTIONS.get(event.kind, event.kind)
    return Hook("github", "pull_request", {"action": action, "number": pull.number, "pull_request": about, **common})


def _on_gitcode(pull, event):
    project = {"path_with_namespace": pull.repository, "git_http_url": f"{pull.forge.url}/{pull.repository}.git"}
    about = {"id": 8_000_000 + pull.number, "iid": pull.number, "url": pull.url, "last_commit": {"id": pull.head}}
    common = {"project": project, "user": {"username": event.actor}, "merge_request": about}
    if event.kind == "commented":
        note = {"id": event.detail.id, "note": event.detail.body, "noteable_type": "MergeRequest", "system": False}
        return Hook("gitcode", "Note Hook", {"object_kind": "note", "object_attributes": note, **common})
    reason = "update label" if "label" in event.kind else "source update" if "push" in event.kind else ""
    # A merge often arrives as an update.
    action = "update" if pull.state == "merged" else _GITCODE_ACTIONS.get(event.kind, "update")
    about = {**about, "action": action, "state": pull.state.replace("open", "opened"), "update_reason": reason}
    return Hook("gitcode", "Merge Request Hook", {"object_kind": "merge_request", "object_attributes": about, **common})
