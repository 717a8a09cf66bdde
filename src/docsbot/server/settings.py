"""What the environment tells the server. Hosts and repositories come from here, and never from a payload."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from docsbot.forges import FORGES
from docsbot.forges.protocol import Host
from docsbot.forges.transport import number_from, repository_name
from docsbot.model.errors import DocsbotError


class Served(Struct, frozen=True):
    forge: str
    repository: str
    certain: bool
    """False for a bare name when there are two forges. On one of them the name may be a stranger's."""


class ServerSettings(Struct, frozen=True, kw_only=True):
    secret: bytes
    hosts: Mapping[str, Host]
    """The forges that there are credentials for."""
    served: tuple[Served, ...]
    data: Path
    database_url: str
    """Empty for SQLite in `data`."""
    jobs_at_once: int
    cache_bytes: int
    retry_seconds: float
    sweep_seconds: float
    takeover_seconds: float
    triage_hour: int | None

    def __repr__(self) -> str:
        return "ServerSettings(...)"

    def find(self, forge: str, repository: str) -> Served | None:
        wanted = (forge, repository.lower())
        return next((item for item in self.served if (item.forge, item.repository.lower()) == wanted), None)


def read_settings(environment: Mapping[str, str]) -> ServerSettings:
    secret = environment.get("DOCSBOT_WEBHOOK_SECRET", "").strip()
    if not secret:
        raise DocsbotError("set DOCSBOT_WEBHOOK_SECRET to the secret that the forge signs its webhooks with")
    hosts = _signed_in_hosts(environment)
    state = environment.get("XDG_STATE_HOME") or "~/.local/state"
    return ServerSettings(
        secret=secret.encode(errors="surrogateescape"),
        hosts=hosts,
        served=_served(environment.get("DOCSBOT_REPOS", ""), list(hosts)),
        data=Path(environment.get("DOCSBOT_DATA_DIR") or f"{state}/docsbot").expanduser().absolute(),
        database_url=environment.get("DOCSBOT_DATABASE_URL", "").strip(),
        jobs_at_once=math.ceil(number_from(environment, "DOCSBOT_JOBS", 4)),
        cache_bytes=int(number_from(environment, "DOCSBOT_CACHE_MB", 10_000) * 1e6),
        retry_seconds=number_from(environment, "DOCSBOT_RETRY_SECONDS", 1),
        sweep_seconds=number_from(environment, "DOCSBOT_SWEEP_SECONDS", 600),
        takeover_seconds=number_from(environment, "DOCSBOT_TAKEOVER_SECONDS", 60),
        triage_hour=_hour(environment.get("DOCSBOT_TRIAGE_HOUR", "").strip().lower() or "2"),
    )


def _signed_in_hosts(environment: Mapping[str, str]) -> dict[str, Host]:
    hosts = {}
    for name, adapter in FORGES.items():
        host = adapter.connect(environment)
        with suppress(DocsbotError):
            host.forge("owner/name")  # Sends nothing, and refuses without credentials.
            hosts[name] = host
    if not hosts:
        raise DocsbotError("set GITHUB_TOKEN, GITCODE_TOKEN, or GITHUB_APP_ID and GITHUB_APP_KEY_FILE")
    return hosts


def _served(text: str, forges: list[str]) -> tuple[Served, ...]:
    served = {}
    for entry in re.findall(r"[^\s,，]+", text):
        prefix, _, name = entry.rpartition(":")
        prefix = prefix.lower()
        if prefix and prefix not in FORGES:
            raise DocsbotError(f"DOCSBOT_REPOS takes owner/name, with one of {':, '.join(FORGES)}: before it at most")
        if prefix and prefix not in forges:
            raise DocsbotError(f"DOCSBOT_REPOS names {entry}, but {prefix.upper()}_TOKEN is not set")
        try:
            repository_name(name)
        except DocsbotError as error:
            raise DocsbotError(f"DOCSBOT_REPOS: {error}") from None
        for forge in [prefix] if prefix else forges:
            served[forge, name.lower()] = Served(forge, name, certain=bool(prefix) or len(forges) == 1)
    if not served:
        raise DocsbotError("set DOCSBOT_REPOS to the repositories to serve, as owner/name with commas between them")
    return tuple(served.values())


def _hour(text: str) -> int | None:
    if text != "off" and text.zfill(2) not in (f"{hour:02}" for hour in range(24)):
        raise DocsbotError(f"DOCSBOT_TRIAGE_HOUR must be an hour from 0 to 23, or off, not {text!r}")
    return None if text == "off" else int(text)
