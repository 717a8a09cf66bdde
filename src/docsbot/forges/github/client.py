"""Signing in to GitHub and sending requests, through PyGithub."""

import threading
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from github import Auth, Github
from jwt import PyJWTError
from msgspec import Struct

from docsbot.forges.transport import (
    AccessError,
    NotFoundError,
    RateLimiter,
    Response,
    TemporaryError,
    Transport,
    UnauthorizedError,
    json_or_none,
    shaped,
)
from docsbot.model.errors import DocsbotError

API_VERSION = "2022-11-28"
# A git fetch that starts with a token must be able to end with it.
TOKEN_MARGIN = timedelta(minutes=15)

_GRAPHQL_STATUSES = {"NOT_FOUND": 404, "FORBIDDEN": 403, "INSUFFICIENT_SCOPES": 403, "UNPROCESSABLE": 422}


class GitHubClient:
    """For one thread, as PyGithub's connection is.

    It uses PyGithub's requester and not its objects, which take the 307 that answers a write to a renamed
    repository for a success, and fetch missing attributes one request at a time.
    """

    def __init__(
        self,
        api_url: str,
        token: Callable[[], str],
        transport: Transport,
        writes: RateLimiter | None,
        forget: Callable[[str], None] | None = None,
    ) -> None:
        """`forget` is told of a token that GitHub refuses, if another can be had."""
        self.token = token
        self.forget = forget
        self.transport = transport
        self._writes = writes
        # PyGithub's own retries would send a POST again, and its pauses are not shared between threads.
        self._requester = Github(
            base_url=api_url,
            user_agent="docsbot",
            api_version=API_VERSION,
            timeout=transport.timeout,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def get(self, path: str, **query: object) -> Any:
        return self._send("GET", path, query=query, write=False).data

    def response(self, path: str) -> Response:
        return self._send("GET", path, write=False)

    def write(self, verb: str, path: str, body: object = None) -> Any:
        return self._send(verb, path, body=body, write=True).data

    def graphql(self, query: str, **variables: object) -> Any:
        """All the data asked for. Partial data is a failure."""
        body = {"query": query, "variables": variables}
        write = query.lstrip().startswith("mutation")
        return self._send("POST", self._requester.graphql_url, body=body, write=write).data["data"]

    def _send(self, verb: str, path: str, *, write: bool, query: Any = None, body: object = None) -> Response:
        token = self.token()
        is_graphql = path == self._requester.graphql_url

        def request() -> Response:
            authorization = {"Authorization": f"Bearer {token}"}
            status, headers, text = self._requester.requestJson(verb, path, query, authorization, body)
            return _answer(status, headers, json_or_none(text), is_graphql)

        what, limiter = "a GraphQL request" if is_graphql else f"{verb} {path}", self._writes if write else None
        try:
            return self.transport.send(
                what, request, token=token, repeatable=not write or verb != "POST", limiter=limiter
            )
        except AccessError as error:
            if self.forget:
                self.forget(token)  # A token keeps the permissions that it was made with, even once they are mended.
                if isinstance(error, UnauthorizedError):
                    raise TemporaryError(
                        f"{error}; the App's token was revoked, and the next try gets a new one"
                    ) from None
            raise


def _answer(status: int, headers: Mapping[str, str], data: Any, is_graphql: bool) -> Response:
    fields = data if isinstance(data, dict) else {}
    problem, kind = str(fields.get("message", "")), None
    if is_graphql and status == 200 and (fields.get("errors") or not fields.get("data")):
        error = (fields.get("errors") or [{}])[0]
        problem, kind = error.get("message", "no data"), error.get("type")
        status = _GRAPHQL_STATUSES.get(kind, 502)
    elif status >= 400 and isinstance(errors := fields.get("errors"), list):
        # The message of a 422 says only that it is one.
        problem += f" ({'; '.join(map(_detail, errors))})"
    elif status == 302:
        status = 200
    spent = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0" or "rate limit" in problem.lower()
    limited = status == 429 or (status == 403 and spent) or kind in ("RATE_LIMITED", "RATE_LIMIT")
    return Response(status, headers, data, problem, limited or "submitted too quickly" in problem)


def _detail(error: object) -> str:
    if not isinstance(error, dict):
        return str(error)
    return str(error.get("message") or f"{error.get('field')} is {error.get('code')}")


class Grant(Struct):
    token: str
    expires_at: datetime
    permissions: dict[str, str] = {}


class AppTokens:
    """A GitHub App's tokens, each good for one repository and renewed before it runs out."""

    def __init__(self, app_id: str, key_file: str, api_url: str, transport: Transport) -> None:
        if not key_file:
            raise DocsbotError("GITHUB_APP_ID is set, so GITHUB_APP_KEY_FILE must name the App's private key")
        try:
            app = Auth.AppAuth(app_id, Path(key_file).read_text(encoding="utf-8").strip() or "empty")
            app.create_jwt()
        except (OSError, ValueError, TypeError, AttributeError, PyJWTError):
            # The value is left out in case it is the key itself.
            raise DocsbotError("GITHUB_APP_KEY_FILE must name a readable RSA private key in PEM form") from None
        self.client = GitHubClient(api_url, app.create_jwt, transport, None)
        self._grants: dict[str, Grant] = {}
        self._lock = threading.Lock()

    def token(self, repository: str) -> str:
        return self.grant(repository).token

    def grant(self, repository: str) -> Grant:
        with self._lock:
            grant = self._grants.get(repository)
            if grant is None or grant.expires_at - TOKEN_MARGIN < datetime.now(UTC):
                grant = self._grants[repository] = self._request(repository)
            return grant

    def forget(self, token: str) -> None:
        with self._lock:
            self._grants = {name: grant for name, grant in self._grants.items() if grant.token != token}

    def _request(self, repository: str) -> Grant:
        try:
            installation = self.client.get(f"/repos/{repository}/installation")["id"]
        except NotFoundError:
            raise NotFoundError(f"the GitHub App is not installed on {repository}") from None
        narrowed = {"repositories": [repository.partition("/")[2]]}
        return shaped(self.client.write("POST", f"/app/installations/{installation}/access_tokens", narrowed), Grant)
