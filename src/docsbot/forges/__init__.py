"""The forges. To add one, write its `Host`, `Forge` and `Tracker`, and name the host in HOSTS.

That serves `review`, commands and `triage`. Its own CI service and webhooks each need a reader for their events.
"""

import re
from collections.abc import Callable, Mapping

from docsbot.forges.gitcode.forge import GitCodeHost
from docsbot.forges.github.forge import GitHubHost
from docsbot.forges.protocol import Forge, Host
from docsbot.model.errors import DocsbotError

HOSTS: dict[str, Callable[[Mapping[str, str]], Host]] = {
    "github": GitHubHost,
    "gitcode": GitCodeHost,
}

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
    for connect in HOSTS.values():
        if origin in (host := connect(environment)).origins:
            return host.forge(address["repository"]), int(address["number"]) if address["number"] else None
    raise DocsbotError(f"{origin} is not a configured forge; set GITHUB_API_URL or GITCODE_API_URL to its API")
