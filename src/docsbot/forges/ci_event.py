"""Which pull requests a CI job was started for. The event only names them; all else is read from the forge."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from docsbot.forges.gitcode.forge import GitCodeHost
from docsbot.forges.github.forge import GitHubHost
from docsbot.forges.protocol import Forge
from docsbot.forges.transport import json_or_none
from docsbot.model.errors import DocsbotError


def pull_requests_of_event(environment: Mapping[str, str]) -> tuple[Forge, list[int]]:
    # GitCode's runners set some of GitHub's variables too.
    if environment.get("ATOMGIT_REPOSITORY"):
        return _on_gitcode(environment)
    if environment.get("GITHUB_REPOSITORY"):
        return _on_github(environment)
    raise DocsbotError("this is not a GitHub or GitCode Actions job; elsewhere, run `docsbot review PR_URL`")


def _on_github(environment: Mapping[str, str]) -> tuple[Forge, list[int]]:
    forge = GitHubHost(environment).forge(environment["GITHUB_REPOSITORY"])
    if given := _given_number(environment):
        return forge, [given]
    event = _event(environment.get("GITHUB_EVENT_PATH"))
    if run := event.get("workflow_run"):
        # A fork's run lists no pull requests, and a number from its artifacts could be anybody's.
        owner = (run.get("head_repository") or {}).get("full_name", "").partition("/")[0]
        return forge, forge.pulls_from(owner, run["head_branch"], run["head_sha"]) if owner else []
    if pull := event.get("pull_request"):
        return forge, [int(pull["number"])]
    if issue := event.get("issue"):
        return forge, [int(issue["number"])] if "pull_request" in issue else []
    raise DocsbotError("this event names no pull request; set DOCSBOT_PULL_REQUEST to its number")


def _on_gitcode(environment: Mapping[str, str]) -> tuple[Forge, list[int]]:
    names = ("API_URL", "SERVER_URL", "TOKEN")
    own = {f"GITCODE_{name}": environment.get(f"GITCODE_{name}", "") for name in names}
    if not own["GITCODE_API_URL"]:
        own["GITCODE_API_URL"] = environment.get("ATOMGIT_API_URL", "")
    own["GITCODE_TOKEN"] = own["GITCODE_TOKEN"] or environment.get("ATOMGIT_TOKEN", "")
    forge = GitCodeHost({**environment, **own}).forge(environment["ATOMGIT_REPOSITORY"])
    number = _given_number(environment)
    # Some runners have no event file.
    if not number and Path(path := environment.get("ATOMGIT_EVENT_PATH", "")).is_file():
        number = (_event(path).get("pull_request") or {}).get("number")
    if not number and (run := environment.get("ATOMGIT_RUN_ID")):
        number = forge.pull_of_run(run)
    if not number:
        raise DocsbotError("this run names no pull request; set DOCSBOT_PULL_REQUEST to its number")
    return forge, [int(number)]


def _given_number(environment: Mapping[str, str]) -> int | None:
    text = environment.get("DOCSBOT_PULL_REQUEST", "").strip()
    if text and not (text.isdecimal() and len(text) < 10):
        raise DocsbotError(f"DOCSBOT_PULL_REQUEST must be a pull request's number, not {text!r}")
    return int(text) if text else None


def _event(path: str | None) -> dict[str, Any]:
    event = json_or_none(Path(path).read_bytes()) if path else {}
    if not isinstance(event, dict):
        raise DocsbotError(f"{path} does not hold a JSON event")
    return event
