"""Workflow runs, and the files that they leave. `path` is the repository's in the REST API."""

from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import requests

from docsbot.forges.github.client import GitHubClient
from docsbot.forges.github.values import TESTING_EVENTS
from docsbot.forges.protocol import PullRequest, WorkflowRun
from docsbot.forges.transport import RejectedError, Response

MAX_ARTIFACTS = 30


def latest_run(client: GitHubClient, path: str, pull: PullRequest, workflow: str) -> WorkflowRun | None:
    found = client.get(f"{path}/actions/runs", head_sha=pull.head_sha, per_page=100)["workflow_runs"]
    runs = [
        run
        for run in found
        if run["path"].partition("@")[0] in (workflow, f".github/workflows/{workflow}")
        and run["event"] in TESTING_EVENTS
        # The token may not see a private fork, and then the commit alone has to do.
        and pull.head_repository in (None, (run["head_repository"] or {}).get("full_name"))
    ]
    if not (run := max(runs, key=lambda run: int(run["id"]), default=None)):
        return None
    return WorkflowRun(
        id=run["id"],
        url=run["html_url"],
        name=f"{workflow} #{run['run_number']}",
        running=run["status"] not in ("completed", "action_required"),
        held=is_held(run),
    )


def is_held(run: dict[str, Any]) -> bool:
    return "action_required" in (run["status"], run.get("conclusion"))


def artifacts(client: GitHubClient, path: str, run: WorkflowRun, name: str, limit: int) -> list[tuple[str, bytes]]:
    listed = client.get(f"{path}/actions/runs/{run.id}/artifacts", per_page=100)
    # A job that is run again uploads under the same name, and the later upload stands.
    latest = {item["name"]: item for item in sorted(listed["artifacts"], key=lambda item: int(item["id"]))}
    wanted = [item for item in latest.values() if fnmatchcase(item["name"], name) and not item["expired"]]
    if len(wanted) > MAX_ARTIFACTS or listed["total_count"] > len(listed["artifacts"]):
        raise RejectedError(f"the run has more artifacts than the limit of {MAX_ARTIFACTS} results in 100")
    if sum(item["size_in_bytes"] for item in wanted) > limit:
        raise RejectedError(f"the run's results are larger than the limit of {limit:,} bytes")
    files = []
    for item in wanted:
        address = client.response(f"{path}/actions/artifacts/{item['id']}/zip").headers.get("location", "")
        request = partial(_download, address, limit, client.transport.timeout)
        content = client.transport.send("an artifact's download", request, token=address, repeatable=True).data
        files.append((item["name"], content))
        limit -= len(content)
    return files


def _download(address: str, limit: int, timeout: int) -> Response:
    """The address is signed, and its host must not be sent the token."""
    content = bytearray()
    with requests.get(address, stream=True, timeout=timeout, allow_redirects=False) as response:
        for chunk in response.iter_content(1 << 16):
            content += chunk
            if len(content) > limit:
                raise RejectedError(f"the run's results are larger than the limit of {limit:,} bytes")
    return Response(response.status_code, {}, bytes(content))
