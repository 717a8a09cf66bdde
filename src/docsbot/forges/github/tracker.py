"""GitHub's open pull requests, and their histories at ten to a query."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from docsbot.forges.github.queries import PULL_FIELDS, comment_from, login_of, pull_from
from docsbot.forges.tracking import Event, EventKind, History, OpenPull, dated
from docsbot.forges.transport import MAX_PAGES, ForgeError, NotFoundError, TemporaryError, repository_name

if TYPE_CHECKING:
    from docsbot.forges.github.forge import GitHub

MAX_HISTORY_PAGES = 20
MAX_OPEN_PULLS = MAX_PAGES * 100
_SMALL_PAGE = 25

_LISTING = """
query($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    nameWithOwner
    pullRequests(states: [OPEN], first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC}) {
      pageInfo { hasNextPage endCursor }
      nodes { ...pull createdAt updatedAt }
    }
  }
}"""

_LISTS = ("comments", "reviews", "reviewThreads", "timelineItems")
_QUERY = """
query($owner: String!, $name: String!, $comments: String, $reviews: String, $reviewThreads: String,
      $timelineItems: String) {
  viewer { login }
  repository(owner: $owner, name: $name) { PULLS }
}
fragment history on PullRequest {
  ...pull createdAt updatedAt lastEditedAt
  editor { __typename login }
  comments(first: 100, after: $comments) {
    pageInfo { hasNextPage endCursor }
    nodes { fullDatabaseId body createdAt lastEditedAt authorAssociation author { __typename login } }
  }
  reviews(first: 100, after: $reviews) {
    pageInfo { hasNextPage endCursor }
    nodes { state body submittedAt authorAssociation author { __typename login } commit { oid } }
  }
  reviewThreads(first: 50, after: $reviewThreads) {
    pageInfo { hasNextPage endCursor }
    nodes {
      id isResolved path
      comments(first: 100) {
        pageInfo { hasNextPage }
        nodes { body createdAt publishedAt authorAssociation author { __typename login } }
      }
    }
  }
  timelineItems(first: 100, after: $timelineItems, itemTypes: [
    HEAD_REF_FORCE_PUSHED_EVENT, LABELED_EVENT, READY_FOR_REVIEW_EVENT, REOPENED_EVENT, REVIEW_REQUESTED_EVENT
  ]) {
    pageInfo { hasNextPage endCursor }
    nodes {
      __typename
      ... on HeadRefForcePushedEvent { createdAt actor { __typename login } }
      ... on LabeledEvent { createdAt actor { __typename login } label { name } }
      ... on ReadyForReviewEvent { createdAt actor { __typename login } }
      ... on ReopenedEvent { createdAt actor { __typename login } }
      ... on ReviewRequestedEvent { createdAt actor { __typename login } }
    }
  }
}"""

_ITEMS: dict[str, EventKind] = {
    "HeadRefForcePushedEvent": "push",
    "LabeledEvent": "label",
    "ReadyForReviewEvent": "opening",
    "ReopenedEvent": "opening",
}
_REVIEWS: dict[str, EventKind] = {"APPROVED": "approval", "CHANGES_REQUESTED": "change request"}


class GitHubTracker:
    batch_size = 10

    def __init__(self, forge: "GitHub") -> None:
        self._forge = forge

    def open_pulls(self) -> list[OpenPull]:
        forge = self._forge
        owner, name = forge.repository.split("/")
        query = _LISTING + PULL_FIELDS
        nodes: list[Any] = []
        size, after = 100, None
        while len(nodes) < MAX_OPEN_PULLS:
            try:
                repository = forge.client.graphql(query, owner=owner, name=name, size=size, after=after)["repository"]
            except TemporaryError:
                if size == _SMALL_PAGE:
                    raise
                size = _SMALL_PAGE  # GitHub gives up on a query after ten seconds.
                continue
            forge.repository = repository_name(repository["nameWithOwner"])
            page = repository["pullRequests"]
            nodes += page["nodes"]
            after = page["pageInfo"]["endCursor"]
            if not page["pageInfo"]["hasNextPage"]:
                return [dated(pull_from(node), node["createdAt"], node["updatedAt"]) for node in nodes]
        raise ForgeError(f"{forge.repository} has more open pull requests than the limit of {MAX_OPEN_PULLS:,}")

    def histories(self, pulls: Sequence[OpenPull], thorough: Collection[int]) -> list[History]:
        return self._read([listed.pull.number for listed in pulls])

    def refetch(self, number: int) -> History:
        return self._read([number])[0]

    def add_label(self, number: int, label: str) -> None:
        self._forge.client.write("POST", f"{self._forge.path}/issues/{number}/labels", {"labels": [label]})

    def remove_label(self, number: int, label: str) -> None:
        with suppress(NotFoundError):
            self._forge.client.write("DELETE", f"{self._forge.path}/issues/{number}/labels/{quote(label, safe='')}")

    def close(self, listed: OpenPull) -> None:
        self._forge.client.write("PATCH", f"{self._forge.path}/pulls/{listed.pull.number}", {"state": "closed"})

    def _read(self, numbers: Sequence[int]) -> list[History]:
        data = self._query(numbers)
        return [_history(self._completed(node), data["viewer"]["login"]) for node in data["repository"].values()]

    def _query(self, numbers: Sequence[int], **cursors: str | None) -> Any:
        owner, name = self._forge.repository.split("/")
        pulls = " ".join(f"p{number}: pullRequest(number: {number}) {{ ...history }}" for number in numbers)
        return self._forge.client.graphql(
            _QUERY.replace("PULLS", pulls) + PULL_FIELDS, owner=owner, name=name, **cursors
        )

    def _completed(self, node: dict[str, Any]) -> dict[str, Any]:
        """The node with the later pages of its lists."""
        page, cursors = node, dict.fromkeys(_LISTS)
        for _ in range(MAX_HISTORY_PAGES):
            if not any(page[name]["pageInfo"]["hasNextPage"] for name in _LISTS):
                return node
            cursors = {name: page[name]["pageInfo"]["endCursor"] or cursors[name] for name in _LISTS}
            (page,) = self._query([node["number"]], **cursors)["repository"].values()
            for name in _LISTS:
                node[name]["nodes"] += page[name]["nodes"]
        raise ForgeError(f"the pull request's history is longer than the limit of {MAX_HISTORY_PAGES} pages")


def _history(node: dict[str, Any], login: str) -> History:
    listed = dated(pull_from(node), node["createdAt"], node["updatedAt"])
    return History(listed, login, tuple(map(comment_from, node["comments"]["nodes"])), tuple(_events(node)))


def _events(node: dict[str, Any]) -> Iterator[Event]:
    for comment in node["comments"]["nodes"]:
        yield _said("comment", comment, comment["createdAt"])
    for review in node["reviews"]["nodes"]:
        if review["submittedAt"]:
            # The text of a dismissed review asks for nothing any more.
            review = review | {"body": ""} if review["state"] == "DISMISSED" else review
            head = (review["commit"] or {}).get("oid", "")
            yield _said(_REVIEWS.get(review["state"], "review"), review, review["submittedAt"], head=head)
    for thread in node["reviewThreads"]["nodes"]:
        if thread["comments"]["pageInfo"]["hasNextPage"]:
            raise ForgeError("a thread has more comments than the limit of 100")
        place = {"thread": thread["id"], "path": thread["path"], "resolved": thread["isResolved"]}
        for comment in thread["comments"]["nodes"]:
            # A line comment is written some time before its review shows it to the author.
            yield _said("line comment", comment, comment["publishedAt"] or comment["createdAt"], **place)
    for item in node["timelineItems"]["nodes"]:
        kind, at = _ITEMS.get(item["__typename"], "edit"), datetime.fromisoformat(item["createdAt"])
        yield Event(kind, login_of(item["actor"]), at, item["label"]["name"] if kind == "label" else "")
    if node["lastEditedAt"]:
        yield Event("edit", login_of(node["editor"]), datetime.fromisoformat(node["lastEditedAt"]))


def _said(kind: EventKind, node: dict[str, Any], at: str, **more: Any) -> Event:
    by_member = node["authorAssociation"] in ("OWNER", "MEMBER", "COLLABORATOR")
    return Event(kind, login_of(node["author"]), datetime.fromisoformat(at), node["body"], by_member, **more)
