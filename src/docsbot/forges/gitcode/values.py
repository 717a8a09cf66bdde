"""GitCode's answers as docsbot's values."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from docsbot.forges.protocol import Comment, Conversation, Event, EventKind, PullRequest, Status, StatusState, Thread

STATUS_LABELS: dict[StatusState, tuple[str, str]] = {
    "success": ("docsbot-passed", "#1a7f37"),
    "failure": ("docsbot-failed", "#cf222e"),
    "pending": ("docsbot-pending", "#bf8700"),
    "error": ("docsbot-error", "#6e7781"),
}


def pull_from(data: dict[str, Any], repository: str, web_url: str) -> PullRequest:
    repository = _full_name(data["base"].get("repo")) or repository
    is_open = data["state"] in ("open", "opened", "locked")
    is_merged = data["state"] == "merged" or bool(data.get("merged_at"))
    return PullRequest(
        repository=repository,
        number=int(data["number"]),
        url=f"{web_url}/{repository}/merge_requests/{data['number']}",
        state="merged" if is_merged else "open" if is_open else "closed",
        author=login_of(data),
        created_at=datetime.fromisoformat(data["created_at"]),
        updated_at=datetime.fromisoformat(data.get("updated_at") or data["created_at"]),
        title=data.get("title") or "",
        description=data.get("body") or "",
        draft=bool(data.get("draft")),
        labels=tuple(label["name"] for label in data.get("labels") or ()),
        base_branch=data["base"]["ref"],
        base_sha=data["base"].get("sha") or "",
        merge_commit=(data.get("merge_commit_sha") or None) if is_merged else None,
        head_sha=data["head"]["sha"],
        head_branch=data["head"]["ref"],
        head_repository=_full_name(data["head"].get("repo")),
    )


def conversation_from(pull: PullRequest, login: str, notes: Sequence[Any]) -> Conversation:
    notes = sorted(notes, key=lambda note: int(note["id"]))
    return Conversation(
        pull=pull,
        login=login,
        comments=tuple(sorted((item for note in notes for item in _comments_in(note)), key=lambda item: item.id)),
        threads=tuple(_thread_from(note) for note in notes if note.get("comment_type") == "diff_comment"),
        status=status_from(pull),
    )


def status_from(pull: PullRequest) -> Status | None:
    states = [state for state, (label, _) in STATUS_LABELS.items() if label in pull.labels]
    return Status(states[0]) if len(states) == 1 else None


def events_in_notes(notes: Sequence[Any], members: Collection[str]) -> Iterator[Event]:
    for note in notes:
        kind: EventKind = "line comment" if note.get("comment_type") == "diff_comment" else "comment"
        place: dict[str, Any] = {"thread": note["discussion_id"], "resolved": bool(note.get("resolved"))}
        for item in _comments_in(note):
            if item.by_robot:  # The one reply that GitCode writes itself tells who pushed, and when.
                yield Event("push", item.author, item.created_at)
            else:
                yield Event(kind, item.author, item.created_at, item.body, item.author.lower() in members, **place)


def events_in_log(entries: Sequence[Any]) -> Iterator[Event]:
    """How a push is logged is not documented, so whatever is not known counts as a step by whoever took it."""
    for entry in entries:
        actor, at = login_of(entry), datetime.fromisoformat(entry["created_at"])
        action = entry.get("action") or ""
        if "label" not in action:
            yield Event("opening" if action == "opened" else "edit", actor, at)
        elif added := re.fullmatch(r"add label (.+)", entry.get("content") or ""):
            yield from (Event("label", actor, at, name.strip()) for name in added[1].split(","))


def _comments_in(note: dict[str, Any]) -> list[Comment]:
    return [_comment_from(item) for item in (note, *(note.get("reply") or ()))]


def _comment_from(note: dict[str, Any]) -> Comment:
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


def _thread_from(note: dict[str, Any]) -> Thread:
    opening, *replies = _comments_in(note)
    answers = sum(not reply.by_robot for reply in replies)
    return Thread(id=note["discussion_id"], opening=opening, replies=answers, resolved=bool(note.get("resolved")))


def login_of(item: dict[str, Any]) -> str:
    return (item.get("user") or {}).get("login") or "ghost"


def _full_name(repository: dict[str, Any] | None) -> str | None:
    """Its `name` is only for display."""
    found = repository or {}
    owner = (found.get("namespace") or {}).get("path")
    return found.get("full_name") or (f"{owner}/{found['path']}" if owner else None)
