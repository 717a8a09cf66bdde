"""A GitCode repository's set-up, for `docsbot doctor`."""

from collections.abc import Iterator, Mapping
from functools import partial

from docsbot.forges.gitcode.client import GitCodeClient
from docsbot.forges.inspection import RUN_FAILED, WORKFLOWS, Account, MergeRules, WebhookSetup, Workflow, WorkflowCheck
from docsbot.forges.protocol import PullRequest
from docsbot.model.diagnosis import Diagnosis, DiagnosisTemplate
from docsbot.model.messages import Message

WEBHOOK_EVENTS = ("merge_requests_events", "note_events", "push_events")

NO_BRANCHES = DiagnosisTemplate(
    WORKFLOWS,
    "problem",
    Message(
        "GitCode rejects {name}, because its trigger {event} has `types` and no `branches`.",
        "{name} 的触发器 {event} 只有 `types` 而没有 `branches`，GitCode 会拒绝该工作流。",
    ),
    Message('Add `branches: ["**"]` to it.', '请为其加上 `branches: ["**"]`。'),
)
NO_RUN = DiagnosisTemplate(
    WORKFLOWS,
    "warning",
    Message("No run of docsbot has started for this pull request.", "此 PR 还没有触发过 docsbot 的运行。"),
    Message(
        "Comment `/docsbot recheck`, and look on the Actions page for a rejected file.",
        "请评论 `/docsbot recheck`，并在 Action 页面查看工作流文件是否校验失败。",
    ),
)
RUNS_WELL = DiagnosisTemplate(
    WORKFLOWS, "ok", Message("The latest run for this pull request did not fail.", "此 PR 最近一次运行没有失败。")
)


class GitCodeInspector:
    name = "gitcode"
    trigger_workflow: str | None = None
    essential_workflows: tuple[str, ...] = ("docsbot.yml",)

    def __init__(self, client: GitCodeClient, pull: PullRequest) -> None:
        self._client, self._pull, self._path = client, pull, f"/repos/{pull.repository}"

    def account(self) -> Account:
        found = self._client.get(f"{self._path}/collaborators/self-permission")
        allowed = {
            (tree["scope"], item["action"])
            for tree in found["resource_trees"]
            for item in tree["actions"]
            if item["selected"]
        }
        return Account(kind=found["role_info"]["name"], may_set_status=("pr", "update") in allowed)

    def merge_rules(self) -> MergeRules:
        """A pull request shows these settings of its repository to anyone."""
        pull = self._client.get(f"{self._path}/pulls/{self._pull.number}")
        switches = pull["mergeable_state"]["merge_request_switch"]
        return MergeRules(
            resolved_threads=bool(switches["only_allow_merge_if_all_discussions_are_resolved"]),
            comments_after_merge=bool(switches["add_notes_after_merged"]),
        )

    def webhooks(self) -> list[WebhookSetup]:
        return [
            WebhookSetup(
                url=hook["url"],
                missing_events=tuple(event for event in WEBHOOK_EVENTS if not hook[event]),
                last_answer=int(hook.get("result_code") or 0) or None,
            )
            for hook in self._client.pages(f"{self._path}/hooks")
        ]

    def variable(self, name: str) -> str | None:
        """GitCode documents no way to read one."""
        return None

    def workflow_checks(self, workflows: Mapping[str, Workflow]) -> Mapping[Message, WorkflowCheck]:
        return {
            Message("their triggers", "工作流的触发器"): partial(_triggers, workflows),
            Message("their runs", "工作流的运行记录"): self._runs,
        }

    def _runs(self) -> Iterator[Diagnosis]:
        runs = self._client.get(f"{self._path}/actions/runs", pull_request_id=self._pull.number)["workflow_runs"]
        own = [run for run in runs or () if run["workflow_name"] == "docsbot"]
        if not (latest := max(own, key=lambda run: int(run["run_number"]), default=None)):
            yield NO_RUN()
        else:
            yield RUN_FAILED(name="docsbot.yml", url=self._pull.url) if latest["status"] == "FAILED" else RUNS_WELL()


def _triggers(workflows: Mapping[str, Workflow]) -> Iterator[Diagnosis]:
    for name, workflow in workflows.items():
        for event in ("pull_request", "pull_request_target"):
            filters = workflow.triggers.get(event) or {}
            if "types" in filters and not (filters.get("branches") or filters.get("branches-ignore")):
                yield NO_BRANCHES(name=name, event=event)
