"""GitHub's answers as docsbot's values."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from docsbot.forges.protocol import Comment, Conversation, Event, EventKind, PullRequest, Status, Thread
from docsbot.forges.transport import ForgeError

STATUS_CONTEXT = "docsbot"
# Under other events, such as a comment, a run's `head_sha` is not what was tested.
TESTING_EVENTS = ("pull_request", "push", "workflow_dispatch")

_ITEMS: dict[str, EventKind] = {
    "HeadRefForcePushedEvent": "push",
    "LabeledEvent": "label",
    "ReadyForReviewEvent": "opening",
    "ReopenedEvent": "opening",
    "ReviewRequestedEvent": "review request",
}
_REVIEWS: dict[str, EventKind] = {"APPROVED": "approval", "CHANGES_REQUESTED": "change request"}


def login_of(actor: dict[str, str] | None) -> str:
    """As `viewer` and REST spell it. GraphQL drops `[bot]`, and a person may own the bare name."""
    if actor is None:
        return "ghost"
    return actor["login"] + "[bot]" * (actor["__typename"] == "Bot")


def pull_from(node: dict[str, Any]) -> PullRequest:
    fork = node["headRepository"] or {}
    return PullRequest(
        repository=node["repository"]["nameWithOwner"],
        number=node["number"],
        url=node["url"],
        state=node["state"].lower(),
        author=login_of(node["author"]),
        created_at=datetime.fromisoformat(node["createdAt"]),
        updated_at=datetime.fromisoformat(node["updatedAt"]),
        title=node["title"],
        description=node["body"],
        draft=node["isDraft"],
        labels=tuple(label["name"] for label in node["labels"]["nodes"]),
        base_branch=node["baseRefName"],
        base_sha=node["baseRefOid"],
        merge_commit=(node["mergeCommit"] or {}).get("oid"),
        head_sha=node["headRefOid"],
        head_branch=node["headRefName"],
        head_repository=fork.get("nameWithOwner"),
        fork_push="organisation"
        if fork.get("isInOrganization")
        else ("allowed" if node["maintainerCanModify"] else "switched off"),
    )


def comment_from(node: dict[str, Any]) -> Comment:
    author = login_of(node["author"])
    return Comment(
        id=int(node["fullDatabaseId"]),
        author=author,
        body=node["body"],
        created_at=datetime.fromisoformat(node["createdAt"]),
        edited=node["lastEditedAt"] is not None,
        by_robot=author.endswith("[bot]"),
    )


def conversation_from(node: dict[str, Any], login: str) -> Conversation:
    threads = [thread for thread in node["reviewThreads"]["nodes"] if thread["comments"]["nodes"]]
    in_reviews = node["reviews"]["nodes"] + [item for thread in threads for item in thread["comments"]["nodes"]]
    # A token sees its own account's unsent review too.
    said = node["comments"]["nodes"] + [item for item in in_reviews if item["body"] and item["state"] != "PENDING"]
    return Conversation(
        pull=pull_from(node),
        login=login,
        comments=tuple(sorted(map(comment_from, said), key=lambda comment: comment.created_at)),
        threads=tuple(map(_thread_from, threads)),
        status=status_from(node) if "commits" in node else None,
        events=tuple(_events(node)) if "timelineItems" in node else (),
    )


def _thread_from(node: dict[str, Any]) -> Thread:
    return Thread(
        id=node["id"],
        opening=comment_from(node["comments"]["nodes"][0]),
        replies=node["comments"]["totalCount"] - 1,
        resolved=node["isResolved"],
        outdated=node["isOutdated"],
    )


def status_from(pull: dict[str, Any]) -> Status | None:
    for node in pull["commits"]["nodes"]:
        commit = node["commit"]
        if commit["oid"] == pull["headRefOid"] and (context := (commit["status"] or {}).get("context")):
            return Status(context["state"].lower(), context["description"] or "")
    return None


def _events(node: dict[str, Any]) -> Iterator[Event]:
    for comment in node["comments"]["nodes"]:
        yield _said("comment", comment, comment["createdAt"])
    for review in node["reviews"]["nodes"]:
        if review["createdAt"]:
            # The text of a dismissed review asks for nothing any more.
            review = review | {"body": ""} if review["state"] == "DISMISSED" else review
            head = (review["commit"] or {}).get("oid", "")
            yield _said(_REVIEWS.get(review["state"], "review"), review, review["createdAt"], head=head)
    for thread in node["reviewThreads"]["nodes"]:
        if thread["comments"]["totalCount"] > len(thread["comments"]["nodes"]):
            raise ForgeError("a thread has more comments than the limit of 100")
        place = {"thread": thread["id"], "path": thread["path"], "resolved": thread["isResolved"]}
        for comment in thread["comments"]["nodes"]:
            # A line comment is written some time before its review shows it to the author.
            yield _said("line comment", comment, comment["publishedAt"] or comment["createdAt"], **place)
    for item in node["timelineItems"]["nodes"]:
        kind, at = _ITEMS[item["__typename"]], datetime.fromisoformat(item["createdAt"])
        yield Event(kind, login_of(item["actor"]), at, item["label"]["name"] if kind == "label" else "")
    if node["lastEditedAt"]:
        yield Event("edit", login_of(node["editor"]), datetime.fromisoformat(node["lastEditedAt"]))


def _said(kind: EventKind, node: dict[str, Any], at: str, **more: Any) -> Event:
    by_member = node["authorAssociation"] in ("OWNER", "MEMBER", "COLLABORATOR")
    return Event(kind, login_of(node["author"]), datetime.fromisoformat(at), node["body"], by_member, **more)
