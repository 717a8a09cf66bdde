"""Pacing, bounded waits and retries that never send a write twice, for any forge."""

import math
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests
from msgspec import Struct

from docsbot.model.errors import DocsbotError

ATTEMPTS = 4
LONGEST_WAIT = 150
MAX_PAGES = 200

_Shape = TypeVar("_Shape")


class ForgeError(DocsbotError):
    """The forge said no, and would say it again."""


class NotFoundError(ForgeError):
    """It is not there, or the token may not see it."""


class AccessError(ForgeError):
    """The forge does not accept the token, until someone mends that."""


class UnauthorizedError(AccessError):
    """The token is unknown, or has expired or been revoked."""


class ForbiddenError(AccessError):
    """The token may not do this."""


class RejectedError(ForgeError):
    """The forge will not take this content."""


class TemporaryError(DocsbotError):
    """Trying again later may work."""


class OutcomeUnknownError(TemporaryError):
    """What was read may be out of date, or a write may have been stored. Read again before writing."""


class Response(Struct, frozen=True):
    status: int
    headers: Mapping[str, str]
    """With lower-case names."""
    data: Any
    problem: str = ""
    limited: bool = False


class RateLimiter:
    """At most `count` turns in any `seconds`, over all threads."""

    def __init__(self, count: int, seconds: float) -> None:
        self._seconds = seconds
        self._turns: deque[float] = deque(maxlen=count)
        self._lock = threading.Lock()

    def wait(self) -> None:
        with self._lock:
            if len(self._turns) == self._turns.maxlen:
                time.sleep(max(0, self._turns[0] + self._seconds - time.monotonic()))
            self._turns.append(time.monotonic())


class Transport:
    """Shared by all threads that use one forge, so that a rate limit met by one holds the others back too."""

    def __init__(self, name: str, environment: Mapping[str, str]) -> None:
        self.name = name
        self.timeout = math.ceil(number_from(environment, "DOCSBOT_HTTP_TIMEOUT", 30))
        self.retry_seconds = number_from(environment, "DOCSBOT_RETRY_SECONDS", 1)
        self._held_until = 0.0

    def send(
        self,
        what: str,
        request: Callable[[], Response],
        *,
        token: str,
        repeatable: bool,
        limiter: RateLimiter | None = None,
    ) -> Response:
        """A request that is not `repeatable` is sent again only after a rate limit, which stores nothing."""
        for attempt in range(ATTEMPTS):
            self._wait_out_limit()
            if limiter:
                limiter.wait()
            answer = _attempt(request)
            if answer.status < 300 and not answer.limited:
                return answer
            problem = " ".join(answer.problem.replace(token, "***").split())[:300]
            sentence = f"{self.name} answered {what} with {answer.status}{problem and ': '}{problem}"
            pause = self.retry_seconds * 2**attempt
            if answer.limited:
                self._held_until = time.monotonic() + _limit_seconds(answer.headers, 60 * pause)
            elif answer.status < 500:
                raise _refusal(answer.status)(sentence)
            elif not repeatable:
                raise OutcomeUnknownError(sentence)
            elif attempt + 1 < ATTEMPTS:
                time.sleep(pause)
        raise TemporaryError(sentence)

    def _wait_out_limit(self) -> None:
        wait = self._held_until - time.monotonic()
        if wait > LONGEST_WAIT:
            raise TemporaryError(f"{self.name}'s rate limit is used up for the next {math.ceil(wait / 60)} minutes")
        time.sleep(max(0, wait))


def shaped(data: object, shape: type[_Shape]) -> _Shape:
    """A response as the type that docsbot expects of it. Forges send some numbers as strings."""
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise ForgeError(f"the forge's answer is not what docsbot expects: {error}") from None


def json_or_none(text: str | bytes) -> Any:
    """Proxies answer in HTML, and some successes are empty."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return None


def number_from(environment: Mapping[str, str], name: str, default: float) -> float:
    text = environment.get(name, "").strip()
    if text and not (re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text) and float(text)):
        raise DocsbotError(f"{name} must be a number above zero, not {text!r}")
    return float(text or default)


def token_from(environment: Mapping[str, str], name: str) -> str:
    token = environment.get(name, "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise DocsbotError(f"{name} holds spaces or other characters that no token has")
    return token


def address_from(environment: Mapping[str, str], name: str, default: str) -> str:
    address = environment.get(name, "").strip().rstrip("/") or default
    if not re.fullmatch(r"https?://([\w.-]+|\[[\w:]+\])(:\d{1,5})?(/[\w./-]*)?", address):
        raise DocsbotError(f"{name} must be an http or https address with no user name or query in it")
    return address


def web_address(api_url: str) -> str:
    """Where the pages and git repositories of the forge with this API are."""
    parts = urlsplit(api_url)
    return f"{parts.scheme}://{parts.netloc.removeprefix('api.')}"


def repository_name(name: str) -> str:
    """`name`, once it is known to be safe inside a URL or a path."""
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", name, re.ASCII) or any(not part.strip(".") for part in name.split("/")):
        raise DocsbotError(f"{name!r} is not a repository's owner/name")
    return name


def _attempt(request: Callable[[], Response]) -> Response:
    try:
        return request()
    except requests.Timeout:
        return Response(504, {}, None, "no answer in time")
    except requests.RequestException as error:
        # Its text can quote headers.
        return Response(503, {}, None, f"the connection failed ({type(error).__name__})")


def _limit_seconds(headers: Mapping[str, str], default: float) -> float:
    if (after := headers.get("retry-after", "")).isdecimal():
        return int(after)
    if headers.get("x-ratelimit-remaining") == "0" and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return int(reset) + 1 - time.time()
    return default


def _refusal(status: int) -> type[DocsbotError]:
    if status < 400:
        # The repository was renamed meanwhile, and the next read gives its new name.
        return OutcomeUnknownError
    return {401: UnauthorizedError, 403: ForbiddenError, 404: NotFoundError, 410: NotFoundError}.get(
        status, RejectedError
    )
