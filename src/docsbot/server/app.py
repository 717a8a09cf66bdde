"""The HTTP side: check a delivery, store its job, answer."""

import logging
from urllib.parse import unquote_to_bytes
from uuid import uuid4

import msgspec
from flask import Flask, Response, abort, request
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException

from docsbot.bot.state import MARKER_START
from docsbot.forges import FORGES
from docsbot.forges.events import Webhook
from docsbot.server.database import Database, problem_of
from docsbot.server.health import HealthCheck
from docsbot.server.jobs import Job
from docsbot.server.queue import JobQueue
from docsbot.server.settings import ServerSettings

# GitHub sends nothing larger.
MAX_BODY_BYTES = 25 * 2**20

log = logging.getLogger("docsbot")


def create_app(settings: ServerSettings, database: Database, queue: JobQueue) -> Flask:
    app, health = Flask(__name__, static_folder=None), HealthCheck(database)

    @app.post("/webhooks/<forge>")
    def receive(forge: str) -> Response:
        delivery = _read_delivery(forge, settings.secret)
        served = settings.find(forge, delivery.repository)
        if delivery.repository and not served:
            abort(403, f"this server is not set to serve {forge}:{delivery.repository}")
        trigger = delivery.trigger
        if not (served and trigger) or trigger.comment.startswith(MARKER_START):
            return _answer(200, "nothing to do")
        job = Job(trigger.kind, forge, served.repository, trigger.number, trigger.head)
        database.ping()  # The queue would wait for a lost database, for longer than a forge waits for its answer.
        is_new = queue.add(job, delivery.id or uuid4().hex, again_if_failed=True)
        outcome = "stored" if is_new else "already stored"
        log.info("%s: delivery %.80r %s", job, delivery.id, outcome)
        return _answer(202, outcome)

    @app.get("/healthz")
    def healthz() -> Response:
        health.check()
        return _answer(200, "ok")

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        if request.url_rule:
            log.warning("answered %.80r with %s: %s", request.path, error.code, error.description)
        return _answer(error.code or 500, error.description or "")

    @app.errorhandler(SQLAlchemyError)
    def unavailable(error: SQLAlchemyError) -> Response:
        health.doubt()
        log.error("the database cannot be used: %s", problem_of(error))
        return _answer(503, "the database cannot be used")

    return app


def _read_delivery(forge: str, secret: bytes) -> Webhook:
    adapter = FORGES.get(forge) or abort(404, f"webhooks go to /webhooks/{' or /webhooks/'.join(FORGES)}")
    headers, body = {name.lower(): value for name, value in request.headers}, request.get_data()
    if not adapter.is_genuine(headers, body, secret):
        abort(401, "the signature is missing, or not made with DOCSBOT_WEBHOOK_SECRET")
    if body.startswith(b"payload="):  # A form is the default in GitHub's webhook settings.
        body = unquote_to_bytes(body.removeprefix(b"payload=").replace(b"+", b" "))
    try:
        return adapter.read_webhook(headers, body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        abort(400, f"the body is not a {forge} event: {error}")


def _answer(status: int, text: str) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")
