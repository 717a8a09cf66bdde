"""GitHub and GitHub Enterprise Server."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal
from urllib.parse import quote

from docsbot.forges.github import queries, runs
from docsbot.forges.github.client import AppTokens, GitHubClient
from docsbot.forges.github.inspector import GitHubInspector
from docsbot.forges.github.values import STATUS_CONTEXT, conversation_from, pull_from, status_from
from docsbot.forges.protocol import (
    Comment,
    Conversation,
    InlineComment,
    PullRequest,
    Status,
    Thread,
    WorkflowRun,
    lacking_verdict,
)
from docsbot.forges.transport import (
    MAX_PAGES,
    ForbiddenError,
    ForgeError,
    NotFoundError,
    OutcomeUnknownError,
    RateLimiter,
    RejectedError,
    TemporaryError,
    Transport,
    address_from,
    number_from,
    repository_name,
    token_from,
    web_address,
)
from docsbot.git.remote import Remote
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, shortened

LONGEST_STATUS = 140
MAX_COMMITS = 250
SMALL_PAGE = 25


class GitHubHost:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.api_url = address_from(environment, "GITHUB_API_URL", "https://api.github.com")
        self.web_url = address_from(environment, "GITHUB_SERVER_URL", web_address(self.api_url))
        # Any other shape of address is a gateway to github.com.
        own_site = self.api_url.endswith("/api/v3") or "://api." in self.api_url
        self.origins: tuple[str, ...] = (self.web_url.lower(), *([] if own_site else ["https://github.com"]))
        self.transport = Transport("GitHub", environment)
        self.writes = RateLimiter(1, 60 / number_from(environment, "DOCSBOT_GITHUB_WRITES_PER_MINUTE", 60))
        self._token = token_from(environment, "GITHUB_TOKEN")
        app_id, key_file = environment.get("GITHUB_APP_ID", "").strip(), environment.get("GITHUB_APP_KEY_FILE", "")
        self.app = AppTokens(app_id, key_file, self.api_url, self.transport) if app_id else None

    def forge(self, repository: str) -> "GitHub":
        if not (self.app or self._token):
            raise DocsbotError("set GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_APP_KEY_FILE, to reach GitHub")
        return GitHub(self, repository, partial(self.app.token, repository) if self.app else lambda: self._token)


class GitHub:
    batch_size = 10
    status_access = Message("write access with “Commit statuses: write”", "仓库写权限和 “Commit statuses: write” 权限")
    comment_limit = 65_000
    fence: Literal["suggestion", "diff"] = "suggestion"

    def __init__(self, host: GitHubHost, repository: str, token: Callable[[], str]) -> None:
        self.repository = repository_name(repository)
        self.web_url = host.web_url
        self.host_names = tuple(origin.partition("://")[2] for origin in host.origins)
        self.retry_seconds = host.transport.retry_seconds
        self.client = GitHubClient(
            host.api_url, token, host.transport, host.writes, host.app.forget if host.app else None
        )
        self._host = host

    @property
    def path(self) -> str:
        return f"/repos/{self.repository}"

    def pull_request(self, number: int) -> PullRequest:
        return pull_from(self._query(queries.PULL_REQUEST, number=number)["repository"]["pullRequest"])

    def open_pulls(self) -> list[PullRequest]:
        return list(map(pull_from, self._open_pulls(status=False)))

    def unreviewed_pulls(self) -> list[PullRequest]:
        return lacking_verdict((pull_from(node), status_from(node)) for node in self._open_pulls(status=True))

    def _open_pulls(self, *, status: bool) -> list[Any]:
        pulls: list[Any] = []
        size, after = 100, None
        while len(pulls) < MAX_PAGES * 100:
            try:
                found = self._query(queries.OPEN_PULLS, size=size, after=after, status=status)["repository"]
            except TemporaryError:
                if size == SMALL_PAGE:
                    raise
                size = SMALL_PAGE  # GitHub gives up on a query after ten seconds.
                continue
            page = found["pullRequests"]
            pulls += page["nodes"]
            after = page["pageInfo"]["endCursor"]
            if not page["pageInfo"]["hasNextPage"]:
                return pulls
        raise ForgeError(f"{self.repository} has more open pull requests than the limit of {MAX_PAGES * 100:,}")

    def pulls_of_run(self, owner: str, branch: str) -> list[int]:
        # Looking up by commit would miss those from forks.
        pulls = self.client.get(f"{self.path}/pulls", head=f"{owner}:{branch}", state="open", per_page=100)
        return [pull["number"] for pull in pulls]

    def pulls_from(self, branch: str, base: str) -> list[PullRequest]:
        nodes = self._query(queries.PULLS_FROM, head=branch, base=base)["repository"]["pullRequests"]["nodes"]
        return [pull for pull in map(pull_from, nodes) if not pull.from_fork]

    def open_pull(self, *, head: str, base: str, title: str, body: str, draft: bool) -> PullRequest:
        fields = {"head": head, "base": base, "title": title, "body": body, "draft": draft}
        try:
            return self.pull_request(self.client.write("POST", f"{self.path}/pulls", fields)["number"])
        except RejectedError as error:
            raise OutcomeUnknownError(str(error)) if "already exists" in str(error) else error from None

    def commits(self, number: int) -> list[str]:
        found: list[str] = []
        for page in (1, 2, 3):
            listed = self.client.get(f"{self.path}/pulls/{number}/commits", per_page=100, page=page)
            found += [commit["sha"] for commit in listed]
            if len(listed) < 100:
                break
        if len(found) >= MAX_COMMITS:
            raise ForgeError(f"the pull request has {MAX_COMMITS} commits or more, and GitHub lists no more than that")
        return found

    def conversation(self, number: int, *, events: bool = False) -> Conversation:
        return self._conversations([number], events)[0]

    def conversations(self, pulls: Sequence[PullRequest], thorough: Collection[int]) -> list[Conversation]:
        return self._conversations([pull.number for pull in pulls], events=True)

    def _conversations(self, numbers: Sequence[int], events: bool) -> list[Conversation]:
        def read(numbers: Sequence[int], **cursors: str | None) -> Any:
            pulls = " ".join(f"p{number}: pullRequest(number: {number}) {{ ...conversation }}" for number in numbers)
            query = queries.CONVERSATIONS.replace("PULLS", pulls)
            return self._query(query, events=events, **cursors)

        def completed(number: int) -> Any:
            node = page = first["repository"][f"p{number}"]
            cursors = dict.fromkeys(name for name in queries.PAGED_LISTS if name in node)
            for _ in range(MAX_PAGES):
                if not any(page[name]["pageInfo"]["hasNextPage"] for name in cursors):
                    return node
                cursors = {name: page[name]["pageInfo"]["endCursor"] or last for name, last in cursors.items()}
                page = read([number], **cursors)["repository"][f"p{number}"]
                for name in cursors:
                    node[name]["nodes"] += page[name]["nodes"]
            raise ForgeError(f"the pull request's conversation is longer than the limit of {MAX_PAGES} pages")

        first = read(numbers)
        return [conversation_from(completed(number), first["viewer"]["login"]) for number in numbers]

    def _query(self, query: str, **variables: object) -> Any:
        owner, name = self.repository.split("/")
        data = self.client.graphql(query, owner=owner, name=name, **variables)
        # Reads follow a renamed repository, but writes do not.
        self.repository = repository_name(data["repository"]["nameWithOwner"])
        return data

    def was_edited(self, comment: Comment) -> bool:
        return comment.edited

    def can_write(self, login: str) -> bool:
        with suppress(NotFoundError):
            answer = self.client.get(f"{self.path}/collaborators/{quote(login, safe='')}/permission")
            return answer["permission"] in ("admin", "write")
        return False

    def post_comment(self, number: int, body: str) -> None:
        self._create(number, f"issues/{number}/comments", {"body": body})

    def _create(self, number: int, path: str, body: object, head: str | None = None) -> None:
        """GitHub refuses a personal token that lacks write access with a 404, as if something had gone meanwhile."""
        try:
            self.client.write("POST", f"{self.path}/{path}", body)
        except NotFoundError as error:
            if head is None or self.pull_request(number).head_sha == head:
                raise ForbiddenError(f"{error}; the token needs write access") from None
            raise

    def edit_comment(self, comment: Comment, body: str) -> None:
        self.client.write("PATCH", f"{self.path}/issues/comments/{comment.id}", {"body": body})

    def delete_comment(self, comment: Comment) -> None:
        self.client.write("DELETE", f"{self.path}/issues/comments/{comment.id}")

    def post_review(self, pull: PullRequest, body: str, comments: Sequence[InlineComment]) -> list[InlineComment]:
        review = {"commit_id": pull.head_sha, "event": "COMMENT", "body": body, "comments": [*map(_anchored, comments)]}
        try:
            self._create(pull.number, f"pulls/{pull.number}/reviews", review, pull.head_sha)
        except RejectedError:
            # One bad anchor fails them all, and the answer does not say which.
            return list(comments)
        return []

    def resolve_thread(self, pull: PullRequest, thread: Thread) -> None:
        self.client.graphql(queries.RESOLVE_THREAD, thread=thread.id)

    def delete_thread(self, thread: Thread) -> None:
        self.client.write("DELETE", f"{self.path}/pulls/comments/{thread.opening.id}")

    def shows_status(self, conversation: Conversation, status: Status) -> bool:
        return conversation.status == Status(status.state, _status_text(status))

    def set_status(self, pull: PullRequest, status: Status) -> None:
        body = {"state": status.state, "description": _status_text(status), "target_url": pull.url}
        self._create(pull.number, f"statuses/{pull.head_sha}", {"context": STATUS_CONTEXT, **body}, pull.head_sha)

    def add_label(self, number: int, label: str) -> None:
        self._create(number, f"issues/{number}/labels", {"labels": [label]})

    def remove_label(self, number: int, label: str) -> None:
        with suppress(NotFoundError):
            self.client.write("DELETE", f"{self.path}/issues/{number}/labels/{quote(label, safe='')}")

    def close(self, pull: PullRequest) -> None:
        self.client.write("PATCH", f"{self.path}/pulls/{pull.number}", {"state": "closed"})

    def patches(self, number: int) -> dict[str, str]:
        files = self.client.get(f"{self.path}/pulls/{number}/files", per_page=100)
        return {file["filename"]: file.get("patch") or "" for file in files if file["status"] != "removed"}

    def pulls_mentioning(self, pull: PullRequest, repository: str) -> list[int]:
        address = f"{pull.repository}/pull/{pull.number}"
        query = f'repo:{repository} is:pr in:body "{address}"'
        found = self.client.get("/search/issues", q=query, sort="created", order="desc", per_page=20)["items"]
        # Search ignores punctuation and matches parts of words.
        link = rf"(?i)/{re.escape(address)}(?!\d)"
        return [item["number"] for item in found if re.search(link, item.get("body") or "")]

    def workflow_run(self, pull: PullRequest, workflow: str) -> WorkflowRun | None:
        return runs.latest_run(self.client, self.path, pull, workflow)

    def artifacts(self, run: WorkflowRun, name: str, limit: int) -> list[tuple[str, bytes]]:
        return runs.artifacts(self.client, self.path, run, name, limit)

    def sibling(self, repository: str) -> "GitHub | None":
        if repository.lower() == self.repository.lower():
            return self
        other = GitHub(self._host, repository, self.client.token)
        found = self.client.get(other.path)
        other.repository = repository_name(found["full_name"])
        return None if found["private"] else other

    def inspector(self, pull: PullRequest) -> GitHubInspector:
        return GitHubInspector(self.client, self._host.app, pull)

    def remote(self, repository: str) -> Remote:
        return Remote(f"{self.web_url}/{repository_name(repository)}.git", "x-access-token", self.client.token())

    def head_ref(self, number: int) -> str:
        return f"refs/pull/{number}/head"

    def file_url(self, pull: PullRequest) -> str:
        return f"{self.web_url}/{pull.repository}/blob/{pull.head_sha}/{{path}}"


def _status_text(status: Status) -> str:
    # GitHub refuses characters of four bytes here.
    text = "".join(character for character in status.description if ord(character) < 0x10000).strip()
    return shortened(text, LONGEST_STATUS)


def _anchored(comment: InlineComment) -> dict[str, object]:
    start = {"start_line": comment.line, "start_side": "RIGHT"} if comment.line < comment.end_line else {}
    return {"path": comment.path, "body": comment.body, "line": comment.end_line, "side": "RIGHT", **start}
