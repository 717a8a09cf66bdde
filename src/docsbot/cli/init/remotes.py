"""Which forge a repository is on, and where its workflows can install docsbot from."""

import json
import re
from importlib.metadata import distribution

from docsbot.forges.workflows import is_source
from docsbot.git import Repository
from docsbot.git.history import remote_url

_FORGES_BY_HOST = {"gitcode": "gitcode", "atomgit": "gitcode", "github": "github"}


def guess_forge(repository: Repository) -> str | None:
    """A fork's `upstream` says more than its `origin`, which may be a mirror elsewhere."""
    for remote in ("upstream", "origin"):
        url = remote_url(repository, remote).lower()
        host = re.match(r"(?:[\w+]+://)?(?:[^/]*@)?([^/:]*)", url)
        if forge := next((forge for word, forge in _FORGES_BY_HOST.items() if host and word in host[1]), None):
            return forge
    return next((forge for forge in ("gitcode", "github") if (repository.path / f".{forge}").is_dir()), None)


def own_source() -> str | None:
    """The very commit that this docsbot was installed from, if a CI job can fetch it too. pip records it (PEP 610)."""
    record = json.loads(distribution("docsbot").read_text("direct_url.json") or "{}")
    checkout = record.get("vcs_info", {})
    source = f"{checkout.get('vcs')}+{record.get('url')}@{checkout.get('commit_id')}"
    return source if source.startswith("git+https://") and is_source(source) else None
