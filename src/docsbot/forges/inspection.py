"""What `docsbot doctor` asks a forge about a repository's set-up. Nothing here writes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from docsbot.model.diagnosis import Diagnosis, DiagnosisTemplate
from docsbot.model.messages import Message

WORKFLOWS = Message("Workflows", "工作流")
RUN_FAILED = DiagnosisTemplate(
    WORKFLOWS,
    "problem",
    Message("The latest run of {name} failed.", "{name} 最近一次运行失败。"),
    Message("Read its log at {url}.", "请查看日志：{url}。"),
)

WorkflowCheck = Callable[[], Iterator[Diagnosis]]


class Workflow(Struct, frozen=True):
    """One of docsbot's workflow files, as the default branch has it."""

    triggers: Mapping[str, Any]
    jobs: Sequence[Mapping[str, Any]]
    """Each has the permissions of the workflow, unless it has its own."""


class Account(Struct, frozen=True, kw_only=True):
    kind: str
    """The kind of token with its scopes or role, in the forge's own words."""
    may_set_status: bool | None
    """None where only a write would tell."""
    requests_left: int | None = None


class MergeRules(Struct, frozen=True, kw_only=True):
    """What a pull request's target branch demands."""

    resolved_threads: bool
    signed_commits: bool = False
    merge_queue: bool = False
    required_status: bool | None = None
    """None where a robot, and not the forge, would require it."""
    comments_after_merge: bool = True


class WebhookSetup(Struct, frozen=True, kw_only=True):
    url: str
    active: bool = True
    missing_events: tuple[str, ...]
    last_answer: int | None
    """The HTTP status of the latest delivery, if there was one."""


class Inspector(Protocol):
    """For one pull request. What only an administrator may read raises ForbiddenError or NotFoundError."""

    name: str
    """The forge's key in FORGES."""
    essential_workflows: tuple[str, ...]
    """The files without which a push gets no review."""
    trigger_workflow: str | None
    """The file that each target branch must have a copy of."""

    def account(self) -> Account: ...

    def merge_rules(self) -> MergeRules: ...

    def webhooks(self) -> list[WebhookSetup]: ...

    def variable(self, name: str) -> str | None:
        """An Actions variable: empty if it is not set, and None if that cannot be told."""

    def workflow_checks(self, workflows: Mapping[str, Workflow]) -> Mapping[Message, WorkflowCheck]:
        """The checks that are particular to this forge's CI, by what they read. `workflows` is by file name."""
