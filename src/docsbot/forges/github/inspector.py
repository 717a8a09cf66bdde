"""A GitHub repository's set-up, for `docsbot doctor`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import quote

from docsbot.forges.github import queries
from docsbot.forges.github.client import AppTokens, GitHubClient
from docsbot.forges.github.runs import is_held
from docsbot.forges.github.values import STATUS_CONTEXT
from docsbot.forges.inspection import RUN_FAILED, WORKFLOWS, Account, MergeRules, WebhookSetup, Workflow, WorkflowCheck
from docsbot.forges.protocol import PullRequest
from docsbot.forges.transport import ForbiddenError, NotFoundError
from docsbot.forges.workflows import DOCTOR_WORKFLOW, PROBE_WORKFLOW
from docsbot.model.diagnosis import Diagnosis, DiagnosisTemplate
from docsbot.model.messages import Message

WEBHOOK_EVENTS = (
    "pull_request", "pull_request_review", "pull_request_review_comment", "issue_comment", "push", "workflow_run",
)  # fmt: skip

_ok, _warning, _problem = (partial(DiagnosisTemplate, WORKFLOWS, state) for state in ("ok", "warning", "problem"))
LACKS_PERMISSION = _problem(
    Message("The job in {name} may not write {permissions}.", "{name} 中的任务没有 {permissions} 的写权限。"),
    Message("Add that to its `permissions`.", "请在其 `permissions` 中补上。"),
)
DISABLED = _problem(
    Message("{name} is switched off ({state}).", "{name} 已停用（{state}）。"),
    Message("Enable it on the Actions tab.", "请在 Actions 页面启用。"),
)
HELD = _warning(
    Message("A run of {name} waits for approval.", "{name} 有一次运行在等待批准。"),
    Message("Approve it at {url}, or comment `/docsbot recheck`.", "请前往 {url} 批准，或评论 `/docsbot recheck`。"),
)
RUNS_WELL = _ok(Message("None is switched off, and none failed last time.", "均已启用，最近一次运行均未失败。"))
BLOCKED = _problem(
    Message("The Actions policy {policy} does not allow {events}.", "Actions 策略 {policy} 不允许 {events} 事件。"),
    Message(
        "Add those events to it, or exempt docsbot's workflows.", "请把这些事件加入策略，或豁免 docsbot 的工作流。"
    ),
)
MAY_BE_BLOCKED = _warning(
    Message(
        "The Actions policy {policy} does not allow {events} in some workflows.",
        "Actions 策略 {policy} 在部分工作流中不允许 {events} 事件。",
    ),
    Message("Make sure that docsbot's are not among them.", "请确认其中不含 docsbot 的工作流。"),
)
ALLOWED = _ok(Message("No Actions policy blocks their events.", "工作流所需的事件均未被 Actions 策略拦截。"))
OPENS_PULLS = _ok(Message("They may open pull requests, for backports.", "工作流有权创建回合所需的 PR。"))
OPENS_NO_PULLS = _warning(
    Message(
        "They may not open pull requests, so backports will fail.", "工作流无权创建 PR，因此无法把修改回合到其他分支。"
    ),
    Message(
        "Turn on “Allow GitHub Actions to create and approve pull requests”.",
        "请开启 “Allow GitHub Actions to create and approve pull requests”。",
    ),
)


class GitHubInspector:
    name = "github"
    trigger_workflow: str | None = "docsbot-trigger.yml"
    essential_workflows: tuple[str, ...] = ("docsbot-trigger.yml", "docsbot-review.yml")

    def __init__(self, client: GitHubClient, app: AppTokens | None, pull: PullRequest) -> None:
        self._client, self._app, self._pull, self._path = client, app, pull, f"/repos/{pull.repository}"

    def account(self) -> Account:
        answer = self._client.response(self._path)
        left, scopes = answer.headers.get("x-ratelimit-remaining", ""), answer.headers.get("x-oauth-scopes")
        account = partial(Account, requests_left=int(left) if left.isdecimal() else None)
        if self._app:
            granted = self._app.grant(self._pull.repository).permissions
            kind = f"GitHub App ({', '.join(f'{name}: {level}' for name, level in granted.items())})"
            return account(kind=kind, may_set_status=granted.get("statuses") == "write")
        if self._client.token().startswith("ghs_"):
            return account(kind="workflow or installation token", may_set_status=None)
        # These are the account's permissions, of which the token may have only some.
        can_push = answer.data["permissions"]["push"]
        if scopes is None:
            return account(kind="fine-grained token", may_set_status=None if can_push else False)
        enough = {"repo", "repo:status"} if answer.data["private"] else {"repo", "repo:status", "public_repo"}
        has_scope = not enough.isdisjoint(scopes.replace(",", " ").split())
        return account(kind=f"classic token ({scopes or 'no scopes'})", may_set_status=can_push and has_scope)

    def merge_rules(self) -> MergeRules:
        """Those of a branch protection rule and of rulesets together, as any reader may see them."""
        owner, name = self._pull.repository.split("/")
        data = self._client.graphql(queries.MERGE_RULES, owner=owner, name=name, number=self._pull.number)
        pull = data["repository"]["pullRequest"]
        protection = (pull["baseRef"] or {}).get("refUpdateRule") or {}
        rules = self._client.get(f"{self._path}/rules/branches/{quote(self._pull.base_branch, safe='')}", per_page=100)
        parameters = [rule.get("parameters") or {} for rule in rules]
        contexts = [check["context"] for found in parameters for check in found.get("required_status_checks", ())]
        contexts += protection.get("requiredStatusCheckContexts") or ()
        return MergeRules(
            resolved_threads=protection.get("requiresConversationResolution", False)
            or any(found.get("required_review_thread_resolution") for found in parameters),
            signed_commits=protection.get("requiresSignatures", False)
            or any(rule["type"] == "required_signatures" for rule in rules),
            merge_queue=pull["isMergeQueueEnabled"],
            required_status=STATUS_CONTEXT in map(str.lower, contexts),
        )

    def webhooks(self) -> list[WebhookSetup]:
        if self._app and (events := self._app.client.get("/app")["events"]):
            latest = self._app.client.get("/app/hook/deliveries", per_page=1)
            url = self._app.client.get("/app/hook/config")["url"]
            return [_webhook(url, events, latest[0]["status_code"] if latest else None)]
        return [
            _webhook(hook["config"]["url"], hook["events"], (hook["last_response"] or {}).get("code"), hook["active"])
            for hook in self._client.get(f"{self._path}/hooks", per_page=100)
        ]

    def variable(self, name: str) -> str | None:
        # A 404 would not tell a variable that is not set from one that the token may not see.
        with suppress(ForbiddenError, NotFoundError):
            for kind in ("variables", "organization-variables"):
                listed = self._client.get(f"{self._path}/actions/{kind}", per_page=30)
                if found := [str(item["value"]) for item in listed["variables"] if item["name"] == name]:
                    return found[0]
                if listed["total_count"] > len(listed["variables"]):
                    return None
            return ""
        return None

    def workflow_checks(self, workflows: Mapping[str, Workflow]) -> Mapping[Message, WorkflowCheck]:
        return {
            Message("their permissions", "工作流的权限"): partial(_permissions, workflows),
            Message("their runs", "工作流的运行记录"): partial(self._runs, workflows),
            Message("the Actions policies", "仓库的 Actions 策略"): partial(self._policies, workflows),
            Message("the setting that lets them open pull requests", "工作流创建 PR 的设置"): self._opening,
        }

    def _runs(self, workflows: Mapping[str, Workflow]) -> Iterator[Diagnosis]:
        found = []
        for workflow in self._client.get(f"{self._path}/actions/workflows", per_page=100)["workflows"]:
            if (name := workflow["path"].rpartition("/")[2]) not in workflows.keys() - {DOCTOR_WORKFLOW}:
                continue
            if workflow["state"] != "active":
                found.append(DISABLED(name=name, state=workflow["state"]))
                continue
            runs = self._client.get(f"{self._path}/actions/workflows/{workflow['id']}/runs", per_page=20)
            found += [HELD(name=name, url=run["html_url"]) for run in runs["workflow_runs"] if is_held(run)][:1]
            ended = (run for run in runs["workflow_runs"] if run["conclusion"] in _ENDINGS)
            # The probe fails whenever a claim does.
            if name != PROBE_WORKFLOW and (last := next(ended, None)) and last["conclusion"] != "success":
                found.append(RUN_FAILED(name=name, url=last["html_url"]))
        yield from found or [RUNS_WELL()]

    def _policies(self, workflows: Mapping[str, Workflow]) -> Iterator[Diagnosis]:
        needed, found = {event for workflow in workflows.values() for event in workflow.triggers}, []
        for listed in self._client.get(f"{self._path}/actions/policies", per_page=100)["policies"]:
            if listed["enforcement"] != "active":
                continue
            policy = self._client.get(f"{self._path}/actions/policies/{listed['id']}")
            paths = (policy.get("conditions") or {}).get("workflow_path") or {"include": ["~ALL"]}
            template = BLOCKED if "~ALL" in paths["include"] and not paths.get("exclude") else MAY_BE_BLOCKED
            for rule in policy.get("rules", ()):
                is_list = rule["type"] == "restrict_action_events"
                if is_list and (events := needed - set(rule["parameters"]["allowed_events"])):
                    found.append(template(policy=policy["name"], events=sorted(events)))
        yield from found or [ALLOWED()]

    def _opening(self) -> Iterator[Diagnosis]:
        allowed = self._client.get(f"{self._path}/actions/permissions/workflow")["can_approve_pull_request_reviews"]
        yield OPENS_PULLS() if allowed else OPENS_NO_PULLS()


_ENDINGS = ("success", "failure", "timed_out", "startup_failure")


def _permissions(workflows: Mapping[str, Workflow]) -> Iterator[Diagnosis]:
    """GitHub does not tell a workflow's token what it may do, so the files are all that there is to go by."""
    for name, workflow in workflows.items():
        for job in workflow.jobs:
            granted: Any = job.get("permissions")
            if isinstance(granted, dict) and any("docsbot action" in step.get("run", "") for step in job["steps"]):
                missing = [key for key in ("pull-requests", "statuses") if granted.get(key) != "write"]
                yield from [LACKS_PERMISSION(name=name, permissions=missing)] * bool(missing)


def _webhook(url: str, events: list[str], last_answer: int | None, active: bool = True) -> WebhookSetup:
    missing = () if "*" in events else tuple(event for event in WEBHOOK_EVENTS if event not in events)
    return WebhookSetup(url=url, active=active, missing_events=missing, last_answer=last_answer)
