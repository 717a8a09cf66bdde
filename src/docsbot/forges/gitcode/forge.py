"""GitCode, also known as AtomGit. It has labels in place of statuses, and no reviews or suggestion blocks."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, Literal
from urllib.parse import quote, urlsplit

from msgspec.structs import replace

from docsbot.forges.gitcode.client import GitCodeClient
from docsbot.forges.gitcode.inspector import GitCodeInspector
from docsbot.forges.gitcode.values import (
    STATUS_LABELS,
    conversation_from,
    events_in_log,
    events_in_notes,
    pull_from,
    status_from,
)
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
    ForbiddenError,
    ForgeError,
    NotFoundError,
    OutcomeUnknownError,
    RateLimiter,
    RejectedError,
    Transport,
    address_from,
    number_from,
    repository_name,
    token_from,
    web_address,
)
from docsbot.git.remote import Remote
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message

DEVELOPER = 30
# Longer than the time between two scheduled runs.
LABEL_DOUBT = timedelta(days=1)


class GitCodeHost:
    def __init__(self, environment: Mapping[str, str]) -> None:
        api_url = address_from(environment, "GITCODE_API_URL", "https://api.gitcode.com")
        # GitCode's own CI gives the address without its version.
        self.api_url = api_url if urlsplit(api_url).path else f"{api_url}/api/v5"
        self.web_url = address_from(environment, "GITCODE_SERVER_URL", web_address(api_url))
        self.origins: tuple[str, ...] = (self.web_url.lower(), "https://gitcode.com", "https://atomgit.com")
        self.transport = Transport("GitCode", environment)
        self.limiter = RateLimiter(math.ceil(number_from(environment, "DOCSBOT_GITCODE_REQUESTS_PER_MINUTE", 40)), 60)
        self.token = token_from(environment, "GITCODE_TOKEN")
        self.configured_login = environment.get("GITCODE_LOGIN", "").strip()
        self.login = ""
        self.known_labels: set[tuple[str, str]] = set()

    def forge(self, repository: str) -> "GitCode":
        if not self.token:
            raise DocsbotError("set GITCODE_TOKEN to reach GitCode")
        return GitCode(self, repository)


class GitCode:
    batch_size = 1
    status_access = Message(
        "the role Maintainer, or one with “Pull Request: update” and “Label: create”",
        "具备 Maintainer 角色，或“Pull Request：更新”和“标签：创建”权限",
    )
    comment_limit = 30_000
    fence: Literal["suggestion", "diff"] = "diff"

    def __init__(self, host: GitCodeHost, repository: str) -> None:
        self.repository = repository_name(repository)
        self.web_url = host.web_url
        self.host_names = tuple(origin.partition("://")[2] for origin in host.origins)
        self.retry_seconds = host.transport.retry_seconds
        self.client = GitCodeClient(host.api_url, host.token, host.transport, host.limiter)
        self.path = f"/repos/{repository}"
        self._host = host

    def login(self) -> str:
        if not self._host.login:
            try:
                self._host.login = self.client.get("/user")["login"]
            except ForgeError as error:
                if not self._host.configured_login:
                    raise ForbiddenError(f"{error}; give the token the read_user scope, or set GITCODE_LOGIN") from None
                self._host.login = self._host.configured_login
        return self._host.login

    def pull_request(self, number: int) -> PullRequest:
        return pull_from(self.client.get(f"{self.path}/pulls/{number}"), self.repository, self.web_url)

    def open_pulls(self) -> list[PullRequest]:
        return self._pulls(state="open")

    def unreviewed_pulls(self) -> list[PullRequest]:
        """A label may be left from an earlier head, so it counts only where nothing has happened lately."""
        lately = datetime.now(UTC) - LABEL_DOUBT
        return lacking_verdict(
            (pull, Status("pending") if status_from(pull) and pull.updated_at > lately else status_from(pull))
            for pull in self.open_pulls()
        )

    def pulls_from(self, branch: str, base: str) -> list[PullRequest]:
        """The list cannot be filtered by head, so it is kept short by the author."""
        pulls = self._pulls(state="all", base=base, author=self.login())
        return [pull for pull in pulls if (pull.head_branch, pull.base_branch) == (branch, base) and not pull.from_fork]

    def _pulls(self, **filters: str) -> list[PullRequest]:
        # In this order a pull request that is opened meanwhile shifts no page.
        listed = self.client.pages(f"{self.path}/pulls", sort="created", direction="asc", **filters)
        return [pull_from(data, self.repository, self.web_url) for data in listed]

    def open_pull(self, *, head: str, base: str, title: str, body: str, draft: bool) -> PullRequest:
        fields = {"head": head, "base": base, "title": title, "body": body, "draft": draft}
        try:
            created = self.client.write("POST", f"{self.path}/pulls", fields) or {}
        except RejectedError as error:
            # How GitCode words the refusal of a second one is not documented.
            if any(pull.state == "open" for pull in self.pulls_from(head, base)):
                raise OutcomeUnknownError(str(error)) from None
            raise
        if not (number := created.get("number") or created.get("iid")):
            raise OutcomeUnknownError("GitCode did not give the new pull request's number")
        return self.pull_request(int(number))

    def commits(self, number: int) -> list[str]:
        return [commit["sha"] for commit in self._list(number, "commits")]

    def pulls_of_run(self, owner: str, branch: str) -> list[int]:
        """GitCode sends no event for a workflow run."""
        return []

    def conversation(self, number: int, *, events: bool = False) -> Conversation:
        notes = self._list(number, "comments")
        found = conversation_from(self.pull_request(number), self.login(), notes)
        return self._with_events(found, notes, thorough=True) if events else found

    def conversations(self, pulls: Sequence[PullRequest], thorough: Collection[int]) -> list[Conversation]:
        """Requests are scarce here, so most cost one."""
        return [
            self._with_events(conversation_from(pull, self.login(), notes), notes, pull.number in thorough)
            for pull in pulls
            for notes in [self._list(pull.number, "comments")]
        ]

    def _with_events(self, conversation: Conversation, notes: Sequence[Any], thorough: bool) -> Conversation:
        log = self._list(conversation.pull.number, "operate_logs") if thorough else []
        return replace(conversation, events=(*events_in_notes(notes, self._members), *events_in_log(log)))

    def _list(self, number: int, what: str) -> list[Any]:
        return list(self.client.pages(f"{self.path}/pulls/{number}/{what}"))

    @cached_property
    def _members(self) -> frozenset[str]:
        try:
            return frozenset(member["login"].lower() for member in self.client.pages(f"{self.path}/collaborators"))
        except ForbiddenError:
            return frozenset()  # Then only line comments hand the turn to an author.

    def pull_of_run(self, run: str) -> int | None:
        found = self.client.get(f"{self.path}/actions/runs/{quote(run, safe='')}").get("pull_request_id")
        return int(found) if found else None

    def was_edited(self, comment: Comment) -> bool:
        """Resolving a thread moves its `updated_at` too, so the comment's own history decides."""
        if comment.edited:
            with suppress(ForgeError):
                history = self.client.get(f"{self.path}/pulls/comment/{comment.id}/modify_history")
                return not all(entry["created"] for entry in history)
        return comment.edited

    def can_write(self, login: str) -> bool:
        """`permission` calls a Reporter a writer, so only the access level or `admin` counts."""
        member: dict[str, Any] = {}
        try:
            member = self.client.get(f"{self.path}/collaborators/{quote(login, safe='')}/permission")
        except NotFoundError:
            return False
        except ForbiddenError:
            pass
        if not member.get("access_level"):
            with suppress(ForbiddenError):
                members = self.client.pages(f"{self.path}/collaborators")
                member = next((found for found in members if found["login"].lower() == login.lower()), member)
        level = member.get("access_level")
        return int(level) >= DEVELOPER if level else member.get("permission") == "admin"

    def post_comment(self, number: int, body: str) -> None:
        self.client.write("POST", f"{self.path}/pulls/{number}/comments", {"body": body})

    def edit_comment(self, comment: Comment, body: str) -> None:
        self.client.write("PATCH", f"{self.path}/pulls/comments/{comment.id}", {"body": body})

    def delete_comment(self, comment: Comment) -> None:
        self.client.write("DELETE", f"{self.path}/pulls/comments/{comment.id}")

    def post_review(self, pull: PullRequest, body: str, comments: Sequence[InlineComment]) -> list[InlineComment]:
        refused = []
        for comment in comments:
            # Positions are line numbers in the new file, not offsets into the diff.
            start = {"start_position": comment.line} if comment.line < comment.end_line else {}
            note = {"body": comment.body, "path": comment.path, "position": comment.end_line, **start}
            try:
                self.client.write("POST", f"{self.path}/pulls/{pull.number}/comments", note)
            except (RejectedError, NotFoundError):
                refused.append(comment)
        return refused

    def resolve_thread(self, pull: PullRequest, thread: Thread) -> None:
        self.client.write("PUT", f"{self.path}/pulls/{pull.number}/comments/{thread.id}", {"resolved": True})

    def delete_thread(self, thread: Thread) -> None:
        self.delete_comment(thread.opening)

    def shows_status(self, conversation: Conversation, status: Status) -> bool:
        return conversation.status == Status(status.state)

    def set_status(self, pull: PullRequest, status: Status) -> None:
        wanted, colour = STATUS_LABELS[status.state]
        stale = [label for label, _ in STATUS_LABELS.values() if label in pull.labels and label != wanted]
        # The old label goes first, so that a failure half-way never leaves a pass behind.
        for label in stale:
            self.remove_label(pull.number, label)
        if wanted not in pull.labels:
            self.add_label(pull.number, wanted, colour)

    def add_label(self, number: int, label: str, colour: str = "#6e7781") -> None:
        if (self.repository, label) not in self._host.known_labels:
            with suppress(ForgeError):  # It usually exists already.
                self.client.write("POST", f"{self.path}/labels", form={"name": label, "color": colour})
            self._host.known_labels.add((self.repository, label))
        self.client.write("POST", f"{self.path}/pulls/{number}/labels", [label])

    def remove_label(self, number: int, label: str) -> None:
        with suppress(NotFoundError):
            self.client.write("DELETE", f"{self.path}/pulls/{number}/labels/{quote(label, safe='')}")

    def close(self, pull: PullRequest) -> None:
        # Some clients report that the title is required, and that a close can succeed without closing.
        self.client.write("PATCH", f"{self.path}/pulls/{pull.number}", {"state": "closed", "title": pull.title})
        if self.pull_request(pull.number).state == "open":
            raise OutcomeUnknownError("GitCode accepted the request to close, but the pull request is still open")

    def patches(self, number: int) -> dict[str, str]:
        files = {
            file["filename"]: file.get("patch") or {} for file in self.client.get(f"{self.path}/pulls/{number}/files")
        }
        return {path: patch.get("diff") or "" for path, patch in files.items() if not patch.get("deleted_file")}

    def pulls_mentioning(self, pull: PullRequest, repository: str) -> list[int]:
        """GitCode documents no search of descriptions."""
        return []

    def workflow_run(self, pull: PullRequest, workflow: str) -> WorkflowRun | None:
        """GitCode documents no way to fetch a run's files, so results are handed over with `review --junit`."""
        return None

    def artifacts(self, run: WorkflowRun, name: str, limit: int) -> list[tuple[str, bytes]]:
        return []

    def sibling(self, repository: str) -> "GitCode | None":
        if repository.lower() == self.repository.lower():
            return self
        other = GitCode(self._host, repository)
        return other if self.client.get(other.path).get("private") in (False, 0) else None

    def inspector(self, pull: PullRequest) -> GitCodeInspector:
        return GitCodeInspector(self.client, pull)

    def remote(self, repository: str) -> Remote:
        url = f"{self.web_url}/{repository_name(repository)}.git"
        return Remote(url, self._host.login or "oauth2", self._host.token)

    def head_ref(self, number: int) -> str:
        return f"refs/merge-requests/{number}/head"

    def file_url(self, pull: PullRequest) -> str:
        return f"{self.web_url}/{pull.repository}/blob/{pull.head_sha}/{{path}}"
