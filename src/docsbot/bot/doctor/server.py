"""Whether the forge's webhooks reach a healthy docsbot server."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import urlsplit

import requests

from docsbot.bot.doctor.checkup import Checkup
from docsbot.forges.inspection import WebhookSetup
from docsbot.forges.transport import ForbiddenError, NotFoundError
from docsbot.model.diagnosis import Diagnosis, DiagnosisTemplate
from docsbot.model.messages import Message

HEALTH_SECONDS = 10

SERVER = Message("Server", "服务")

_ok, _warning, _problem = (partial(DiagnosisTemplate, SERVER, state) for state in ("ok", "warning", "problem"))
SET_UP = Message(
    "Run `docsbot init` for workflows, or point a webhook at `docsbot serve`.",
    "请运行 `docsbot init` 生成工作流，或把 Webhook 指向 `docsbot serve`。",
)
NOTHING_RUNS = _problem(
    Message("No workflow and no webhook starts docsbot.", "没有任何工作流或 Webhook 会启动 docsbot。"), SET_UP
)
NOTHING_SEEN = _warning(
    Message(
        "No workflow starts docsbot, and this token may not read the webhooks.",
        "没有工作流会启动 docsbot，且此令牌无权读取 Webhook。",
    ),
    SET_UP,
)
NO_SERVER = _ok(Message("No webhook of this repository leads to one.", "本仓库没有指向 docsbot 服务的 Webhook。"))
BOTH = _warning(
    Message("Both a server and workflows serve this repository.", "本仓库同时使用了服务和工作流。"),
    Message("Keep one, or each command may be answered twice.", "请只保留一种，否则命令可能被回复两次。"),
)
INACTIVE = _problem(
    Message("The webhook to {url} is switched off.", "指向 {url} 的 Webhook 已停用。"),
    Message("Make it active.", "请启用该 Webhook。"),
)
MISSING_EVENTS = _problem(
    Message("The webhook to {url} does not send {events}.", "指向 {url} 的 Webhook 未订阅 {events}。"),
    Message("Add those events to it.", "请订阅这些事件。"),
)
REFUSED = Message(
    "The latest delivery to {url} was answered with {status}.", "最近一次向 {url} 投递时，返回的状态码为 {status}。"
)
REMEDIES = {
    401: Message(
        "Give the webhook the server's `DOCSBOT_WEBHOOK_SECRET`.",
        "请把 Webhook 的密钥设为服务的 `DOCSBOT_WEBHOOK_SECRET`。",
    ),
    403: Message("Add this repository to the server's `DOCSBOT_REPOS`.", "请把本仓库加入服务的 `DOCSBOT_REPOS`。"),
}
READ_LOG = Message("Read the server's log.", "请查看服务日志。")
HOOKED = _ok(
    Message("The webhook to {url} sends every event that is needed.", "指向 {url} 的 Webhook 已订阅所需的全部事件。")
)
HEALTHY = _ok(Message("{url} says that it is healthy.", "{url} 显示服务正常。"))
UNHEALTHY = _problem(Message("{url} answered with {status}.", "{url} 返回了 {status}。"), READ_LOG)
SILENT = _warning(
    Message("{url} cannot be reached from here.", "在此处无法访问 {url}。"),
    Message(
        "Start the server, unless only the forge may reach it.",
        "请确认服务已启动。如果服务只允许平台访问，可忽略此项。",
    ),
)


def check(checkup: Checkup) -> Iterator[Diagnosis]:
    path = f"/webhooks/{checkup.inspector.name}"
    try:
        hooks = [hook for hook in checkup.inspector.webhooks() if urlsplit(hook.url).path.endswith(path)]
    except (ForbiddenError, NotFoundError):
        if checkup.has_workflows is not False:
            raise
        yield NOTHING_SEEN()
        return
    if not hooks:
        yield NOTHING_RUNS() if checkup.has_workflows is False else NO_SERVER()
    elif checkup.workflows:
        yield BOTH()
    for hook in hooks:
        parts = urlsplit(hook.url)
        # A webhook's address may hold a password, before the host or in the query.
        server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.removesuffix(path)}"
        yield from list(_faults(hook, server + path)) or [HOOKED(url=server + path)]
        yield _health(f"{server}/healthz")


def _faults(hook: WebhookSetup, url: str) -> Iterator[Diagnosis]:
    if not hook.active:
        yield INACTIVE(url=url)
    if hook.missing_events:
        yield MISSING_EVENTS(url=url, events=hook.missing_events)
    if (status := hook.last_answer) is not None and not 200 <= status < 300:
        yield _problem(REFUSED, REMEDIES.get(status, READ_LOG))(url=url, status=status)


def _health(url: str) -> Diagnosis:
    try:
        with requests.get(url, timeout=HEALTH_SECONDS, allow_redirects=False, stream=True) as answer:
            return HEALTHY(url=url) if answer.status_code == 200 else UNHEALTHY(url=url, status=answer.status_code)
    except requests.RequestException:
        return SILENT(url=url)
