"""Reading a GitHub pull request. One GraphQL query gives what would take five REST requests."""

from datetime import datetime
from typing import Any

from docsbot.forges.protocol import Comment, PullRequest, Status, Thread

STATUS_CONTEXT = "docsbot"

PULL_FIELDS = """
fragment pull on PullRequest {
  number url state title body isDraft baseRefName headRefName headRefOid maintainerCanModify
  author { __typename login }
  repository { nameWithOwner }
  headRepository { nameWithOwner isInOrganization }
  labels(first: 100) { nodes { name } }
}"""

PULL_REQUEST = (
    """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { ...pull } }
}"""
    + PULL_FIELDS
)

# `viewer` answers for every kind of token, which `GET /user` does not.
CONVERSATION = (
    """
query($owner: String!, $name: String!, $number: Int!, $context: String!, $comments: String, $reviews: String,
      $reviewThreads: String) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      ...pull
      commits(last: 1) { nodes { commit { oid status { context(name: $context) { state description } } } } }
      comments(first: 100, after: $comments) {
        pageInfo { hasNextPage endCursor }
        nodes { fullDatabaseId body createdAt lastEditedAt author { __typename login } }
      }
      reviews(first: 100, after: $reviews) {
        pageInfo { hasNextPage endCursor }
        nodes { fullDatabaseId state body createdAt: submittedAt lastEditedAt author { __typename login } }
      }
      reviewThreads(first: 100, after: $reviewThreads) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id isResolved isOutdated viewerCanResolve
          comments(first: 100) {
            totalCount
            nodes { fullDatabaseId state body createdAt lastEditedAt author { __typename login } }
          }
        }
      }
    }
  }
}"""
    + PULL_FIELDS
)

RESOLVE_THREAD = "mutation($thread: ID!) { resolveReviewThread(input: {threadId: $thread}) { thread { id } } }"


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
        title=node["title"],
        description=node["body"],
        draft=node["isDraft"],
        labels=tuple(label["name"] for label in node["labels"]["nodes"]),
        base_branch=node["baseRefName"],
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


def comments_from(nodes: dict[str, list[Any]]) -> tuple[Comment, ...]:
    """From the conversation, the reviews and their threads. A token sees its own account's unsent review too."""
    in_threads = [node for thread in nodes["reviewThreads"] for node in thread["comments"]["nodes"]]
    sent = [node for node in (*nodes["reviews"], *in_threads) if node["body"] and node["state"] != "PENDING"]
    return tuple(sorted(map(comment_from, [*nodes["comments"], *sent]), key=lambda comment: comment.created_at))


def thread_from(node: dict[str, Any]) -> Thread:
    return Thread(
        id=node["id"],
        opening=comment_from(node["comments"]["nodes"][0]),
        replies=node["comments"]["totalCount"] - 1,
        resolved=node["isResolved"],
        outdated=node["isOutdated"],
        resolvable=node["viewerCanResolve"],
    )


def status_from(pull: dict[str, Any]) -> Status | None:
    for node in pull["commits"]["nodes"]:
        commit = node["commit"]
        if commit["oid"] == pull["headRefOid"] and (context := (commit["status"] or {}).get("context")):
            return Status(context["state"].lower(), context["description"] or "")
    return None
