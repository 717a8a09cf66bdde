"""HTTP on loopback, with faults that a test can order."""

import json
import re
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes
    actor: str | None = None
    route: str | None = None
    """The pattern that matched."""
    status: int | None = None
    answer: object = None

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def is_git(self):
        return ".git/" in self.path

    @property
    def is_write(self):
        if self.path.endswith("/graphql"):
            return self.json["query"].lstrip().startswith("mutation")
        return self.path.endswith("/git-receive-pack") if self.is_git else self.method != "GET"

    def __repr__(self):
        return f"{self.method} {self.path} -> {self.status}"


@dataclass
class Fault:
    method: str
    pattern: str
    status: int | None = None
    """None lets the request through, after `before` has run."""
    stored: bool = False
    """Whether the request takes effect all the same."""
    body: object = field(default_factory=lambda: {"message": "trouble"})
    headers: dict = field(default_factory=dict)
    delay: float = 0
    """Seconds to hold the answer back, to make the client time out."""
    before: object = None
    times: int = 1
    skip: int = 0
    """Matching requests to let by first."""


class HttpError(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


class Server:
    def __init__(self):
        self.lock = threading.RLock()
        self.traffic = []
        self.faults = []
        self.crashes = []
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        assert not self.crashes, self.crashes[0]

    @property
    def requests(self):
        """To the API, which is what rate limits count."""
        return [request for request in self.traffic if not request.is_git]

    @property
    def writes(self):
        """Attempts too, and pushes."""
        return [request for request in self.traffic if request.is_write]

    @property
    def downloaded(self):
        """The bytes that git was sent."""
        return sum(len(answer) for answer in self._git_answers())

    @property
    def fetches(self):
        """How many packs git was sent."""
        return sum(b"PACK" in answer for answer in self._git_answers())

    def _git_answers(self):
        return [request.answer for request in self.traffic if request.is_git and isinstance(request.answer, bytes)]

    def fail(self, method, pattern, status=None, **how):
        """Order a Fault for the next request in which both patterns are found."""
        self.faults.append(fault := Fault(method, pattern, status, **how))
        return fault

    def answer(self, request):
        """Status, body and headers."""
        raise NotImplementedError

    def handle(self, request):
        with self.lock:
            self.traffic.append(request)
            fault = self._fault_for(request)
        if fault and fault.before:
            fault.before()
        if not fault or not fault.status:
            return self.answer(request)
        if fault.stored:
            self.answer(request)
        time.sleep(fault.delay)
        return fault.status, fault.body, fault.headers

    def _fault_for(self, request):
        for fault in self.faults:
            if fault.times and re.search(fault.method, request.method) and re.search(fault.pattern, request.path):
                if not fault.skip:
                    fault.times -= 1
                    return fault
                fault.skip -= 1
        return None


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """Clients are killed and time out on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        address = urlsplit(self.path)
        request = Request(self.command, address.path, dict(parse_qsl(address.query)), self.headers, self._body())
        try:
            status, body, headers = self.server.owner.handle(request)
        except Exception:
            self.server.owner.crashes.append(traceback.format_exc())
            status, body, headers = 500, b"", {}
        request.status, request.answer = status, body
        if not isinstance(body, bytes):
            body, headers = json.dumps(body).encode(), {"Content-Type": "application/json; charset=utf-8", **headers}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve  # noqa: N815

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            size = int(self.headers.get("Content-Length", 0))
            if len(body := self.rfile.read(size)) < size:
                raise ConnectionError
            return body
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return body

    def log_message(self, *_):
        pass
