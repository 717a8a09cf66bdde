"""GitCode's answers as docsbot's values."""

import re
from datetime import datetime, timedelta
from typing import Any

from docsbot.forges.protocol import Comment, PullRequest, Thread


def pull_from(data: dict[str, Any], repository: str, web_url: str) -> PullRequest:
    repository = _full_name(data["base"].get("repo")) or repository
    is_open = data["state"] in ("open", "opened", "locked")
    return PullRequest(
        repository=repository,
        number=int(data["number"]),
        url=f"{web_url}/{repository}/merge_requests/{data['number']}",
        state="merged" if data["state"] == "merged" or data.get("merged_at") else "open" if is_open else "closed",
        author=login_of(data),
        title=data.get("title") or "",
        description=data.get("body") or "",
        draft=bool(data.get("draft")),
        labels=tuple(label["name"] for label in data.get("labels") or ()),
        base_branch=data["base"]["ref"],
        head_sha=data["head"]["sha"],
        head_branch=data["head"]["ref"],
        head_repository=_full_name(data["head"].get("repo")),
    )


def comment_from(note: dict[str, Any]) -> Comment:
    created = datetime.fromisoformat(note["created_at"])
    updated = datetime.fromisoformat(note.get("updated_at") or note["created_at"])
    body = note.get("body") or ""
    return Comment(
        id=int(note["id"]),
        author=login_of(note),
        body=body,
        created_at=created,
        edited=updated - created > timedelta(seconds=1),
        # GitCode writes this reply itself, under the name of whoever pushed.
        by_robot=bool(re.match(r"changed this line on \[", body)),
    )


def thread_from(note: dict[str, Any]) -> Thread:
    replies = sum(not comment_from(reply).by_robot for reply in note.get("reply") or ())
    resolved = bool(note.get("resolved"))
    return Thread(id=note["discussion_id"], opening=comment_from(note), replies=replies, resolved=resolved)


def login_of(item: dict[str, Any]) -> str:
    return (item.get("user") or {}).get("login") or "ghost"


def _full_name(repository: dict[str, Any] | None) -> str | None:
    """Its `name` is only for display."""
    found = repository or {}
    owner = (found.get("namespace") or {}).get("path")
    return found.get("full_name") or (f"{owner}/{found['path']}" if owner else None)
