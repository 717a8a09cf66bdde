"""The forges. Each is one folder, with its client, event readers and workflows, and one line in FORGES."""

import re
from collections.abc import Mapping

from docsbot.forges.gitcode.events import GITCODE
from docsbot.forges.github.events import GITHUB
from docsbot.forges.protocol import CiJob, Forge
from docsbot.model.errors import DocsbotError

FORGES = {"github": GITHUB, "gitcode": GITCODE}

_ADDRESS = (
    r"(?i)(?P<origin>https?://[^/@]+)/(?P<repository>[^/]+/[^/?#]+?)(?:\.git)?"
    r"(?:/(?:pulls?|merge_requests)/(?P<number>[1-9][0-9]{0,8})(?:/[^?#]*)?)?/?(?:[?#].*)?"
)


def locate(url: str, environment: Mapping[str, str]) -> tuple[Forge, int | None]:
    """The repository that a web address names, and the pull request's number if it has one.

    The address only chooses among the configured forges, so a token never goes where an address says.
    """
    address = re.fullmatch(_ADDRESS, url.strip())
    if not address:
        raise DocsbotError("expected an address such as https://github.com/OWNER/NAME/pull/1")
    origin = address["origin"].lower().replace("://www.", "://")
    for adapter in FORGES.values():
        if origin in (host := adapter.connect(environment)).origins:
            return host.forge(address["repository"]), int(address["number"]) if address["number"] else None
    raise DocsbotError(f"{origin} is not a configured forge; set GITHUB_API_URL or GITCODE_API_URL to its API")


def ci_job(environment: Mapping[str, str]) -> CiJob:
    # Other forges' runners set some of GitHub's variables too, so GitHub is asked last.
    for adapter in reversed(FORGES.values()):
        if found := adapter.read_ci_event(environment):
            return found
    raise DocsbotError("this is not a GitHub or GitCode Actions job; elsewhere, run `docsbot review PR_URL`")
