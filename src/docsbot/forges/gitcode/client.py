"""Sending requests to GitCode, and reading its lists page by page."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import requests

from docsbot.forges.transport import MAX_PAGES, ForgeError, RateLimiter, Response, Transport, json_or_none

PAGE_SIZE = 100


class GitCodeClient:
    """For one thread, as a session is."""

    def __init__(self, api_url: str, token: str, transport: Transport, limiter: RateLimiter) -> None:
        self._api_url, self._token, self._transport, self._limiter = api_url, token, transport, limiter
        self._session = requests.Session()
        self._session.auth = self._sign

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers.update({"Authorization": f"Bearer {self._token}", "User-Agent": "docsbot"})
        return request

    def get(self, path: str, **query: object) -> Any:
        return self._send("GET", path, params=query).data

    def pages(self, path: str, **query: object) -> Iterator[Any]:
        """Each item of a list once, even if the list shifts meanwhile or the endpoint ignores paging."""
        seen: set[object] = set()
        for page in range(1, MAX_PAGES + 1):
            answer = self._send("GET", path, params={**query, "page": page, "per_page": PAGE_SIZE})
            if not isinstance(answer.data, list):
                raise ForgeError(f"GitCode answered GET {path} with no list")
            new = {key: item for item in answer.data if (key := item.get("id") or repr(item)) not in seen}
            seen |= new.keys()
            yield from new.values()
            last = answer.headers.get("total_page", "")
            if page >= int(last) if last.isdecimal() else len(answer.data) < PAGE_SIZE or not new:
                return
        raise ForgeError(f"{path} has more items than the limit of {MAX_PAGES * PAGE_SIZE:,}")

    def write(self, verb: str, path: str, body: object = None, *, form: Mapping[str, str] | None = None) -> Any:
        return self._send(verb, path, json=body, data=form).data

    def _send(self, verb: str, path: str, **options: Any) -> Response:
        # Only workflow runs are in another version of the API.
        url = (
            self._api_url.replace("/v5", "/v8") + path
            if re.match(r"/repos/[^/]+/[^/]+/actions/runs", path)
            else self._api_url + path
        )

        def request() -> Response:
            response = self._session.request(
                verb, url, timeout=self._transport.timeout, allow_redirects=False, **options
            )
            status, data = response.status_code, json_or_none(response.content)
            fields = data if isinstance(data, dict) else {}
            if status < 300 and ("error_message" in fields or (verb == "GET" and data is None)):
                status = 502  # An error inside a success: nobody knows what was stored.
            problem = str(fields.get("error_message") or fields.get("message") or "")
            return Response(status, dict(response.headers.lower_items()), data, problem, limited=status == 429)

        what = f"{verb} {path}"
        return self._transport.send(what, request, token=self._token, repeatable=verb != "POST", limiter=self._limiter)
