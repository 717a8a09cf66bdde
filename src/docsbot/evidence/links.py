"""The pull requests that a description links to."""

import re

from msgspec import Struct

from docsbot.model.settings.evidence import EvidenceSettings
from docsbot.pages.markup import without_comments

MAX_LINKS = 12
"""A test often takes one pull request for each release branch. Each link costs the bot requests."""

_REPOSITORY = r"(?P<repository>\w[\w.-]{0,99}/\w[\w.-]{0,99})"
_NUMBER = r"(?P<number>[1-9]\d{0,8})(?!\w)"
_URL = rf"https?://(?:www\.)?(?P<host>[\w.:-]{{1,100}})/{_REPOSITORY}/(?:-/)?(?:pulls?|merge_requests)/{_NUMBER}"
_SHORT = rf"(?<![\w/&#.-]){_REPOSITORY}?[#!]{_NUMBER}"
_CLOSED_ISSUE = r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|issue):? {0,3}[\w./-]{0,200}#\d+"


class Link(Struct, frozen=True):
    number: int
    """It may turn out to be an issue's."""
    repository: str | None = None
    """`owner/name`, or None for the repository of the description."""
    host: str | None = None
    """None for the description's own forge. It is a stranger's text: compare it, never connect to it."""


def find_links(description: str, settings: EvidenceSettings) -> list[Link]:
    """Finds up to MAX_LINKS links, and puts those that surely name a pull request first."""
    # Templates keep their examples in comments.
    text = without_comments(description)
    links = [
        Link(int(url["number"]), url["repository"], url["host"].lower()) for url in re.finditer(_URL, text, re.ASCII)
    ]
    for key, repository in settings.link_keys.items():
        keyed = re.finditer(rf"\b{re.escape(key)} ?= ?{_NUMBER}", text, re.ASCII)
        links += [Link(int(match["number"]), repository) for match in keyed]
    # The text of a Markdown link, as in [#12](…/pull/12), says nothing that its address does not.
    prose = re.sub(r"\[[^][\n]{0,300}\]\(http|https?://[!-~]+", " ", text)
    for match in re.finditer(_SHORT, re.sub(_CLOSED_ISSUE, " ", prose, flags=re.ASCII), re.ASCII):
        links.append(Link(int(match["number"]), match["repository"]))
    unique: dict[tuple[str, int], Link] = {}
    for link in links:
        unique.setdefault(((link.repository or "").lower(), link.number), link)
    return list(unique.values())[:MAX_LINKS]
