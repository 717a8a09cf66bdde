"""Whether docsbot's workflows are in place, can install it, and will start."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import requests
import yaml

from docsbot.bot.doctor.checkup import Checkup, guarded, reason_of
from docsbot.forges.inspection import WORKFLOWS, Workflow, WorkflowCheck
from docsbot.forges.workflows import (
    FRAMEWORK_WORKFLOWS,
    SOURCE_VARIABLE,
    UNREVIEWED_WORKFLOW,
    is_source,
    workflow_files,
)
from docsbot.git import Commit
from docsbot.git.machine import reach_anonymously
from docsbot.git.repository import GitError
from docsbot.model.diagnosis import Diagnosis, DiagnosisTemplate
from docsbot.model.messages import Message

REACH_SECONDS = 30
# The manual tells people to delete these if they do not want them.
OPTIONAL = (*FRAMEWORK_WORKFLOWS, "docsbot-triage.yml")

_ok, _warning = partial(DiagnosisTemplate, WORKFLOWS, "ok"), partial(DiagnosisTemplate, WORKFLOWS, "warning")
_problem, _unknown = partial(DiagnosisTemplate, WORKFLOWS, "problem"), partial(DiagnosisTemplate, WORKFLOWS, "unknown")

RUN_INIT = Message(
    "Run `docsbot init`, and commit what it writes to the default branch.",
    "请运行 `docsbot init`，并把生成的文件提交到默认分支。",
)
LACKS = Message("The default branch lacks {names}.", "默认分支缺少 {names}。")
LACKS_ESSENTIAL, LACKS_OTHER = _problem(LACKS, RUN_INIT), _warning(LACKS, RUN_INIT)
PRESENT = _ok(Message("The default branch has {names}.", "默认分支已有 {names}。"))
OWN_FILES = _unknown(
    Message(
        "{names} mention docsbot, but are not files that it knows.",
        "{names} 提到了 docsbot，但不是 `docsbot init` 生成的文件。",
    )
)
INVALID = _problem(
    Message("{name} is not a valid workflow.", "{name} 不是有效的工作流。"),
    Message("Correct it, or delete it and run `docsbot init`.", "请改正，或删除后运行 `docsbot init`。"),
)
NO_PROBE = _problem(
    Message(
        "`evidence.workflow` names {name}, which the default branch lacks.",
        "`evidence.workflow` 指定的 {name} 不在默认分支上。",
    ),
    Message("Add the file, or correct the setting.", "请添加该文件，或修改配置。"),
)
COPY_TRIGGER = Message("Copy docsbot's workflows to those branches.", "请把 docsbot 的工作流复制到这些分支。")
OLD_BRANCHES = _problem(
    Message(
        "Pull requests into {branches} are never reviewed, for lack of {name}.",
        "{branches} 缺少 {name}，提交到这些分支的 PR 不会被评审。",
    ),
    COPY_TRIGGER,
)
SLOW_BRANCHES = _warning(
    Message(
        "Pull requests into {branches} wait for the scheduled review, for lack of {name}.",
        "{branches} 缺少 {name}，提交到这些分支的 PR 要等到定时任务才会被评审。",
    ),
    COPY_TRIGGER,
)
ALL_BRANCHES = _ok(Message("Every open pull request's target has {name}.", "所有未关闭 PR 的目标分支都有 {name}。"))

SET_SOURCE = Message(
    "Set {name} to a public address such as `git+https://HOST/OWNER/docsbot@COMMIT`.",
    "请把 {name} 设为公开地址，例如 `git+https://HOST/OWNER/docsbot@COMMIT`。",
)
NO_SOURCE = _problem(Message("The Actions variable {name} is not set.", "未设置 Actions 变量 {name}。"), SET_SOURCE)
BAD_SOURCE = _problem(
    Message("{name} is not a plain address with no password in it.", "{name} 的值不是有效的地址，或其中含有密码。"),
    SET_SOURCE,
)
HIDDEN_SOURCE = _unknown(
    Message("The Actions variable {name} cannot be read from here.", "在此处无法读取 Actions 变量 {name}。"),
    Message("Run the workflow `docsbot doctor`.", "请运行 `docsbot doctor` 工作流。"),
)
UNREACHABLE = _problem(
    Message("{source} cannot be fetched without a password: {reason}", "无法免密获取 {source}：{reason}"), SET_SOURCE
)
REACHABLE = _ok(Message("{source} can be fetched without a password.", "可以免密获取 {source}。"))


def check(checkup: Checkup) -> Iterator[Diagnosis]:
    if not checkup.fetched:
        return
    inspector, default = checkup.inspector, checkup.fetched.default
    folder = f".{inspector.name}/workflows"
    texts = {
        name: default.text(f"{folder}/{name}") or ""
        for name, kind in default.children(folder).items()
        if kind == "file"
    }
    known = [path.rpartition("/")[2] for path in workflow_files(inspector.name, None, probe=True, update=True)]
    # Those that run the framework also serve a repository that has a server.
    mentioning = [name for name, text in texts.items() if "docsbot" in name + text and name not in FRAMEWORK_WORKFLOWS]
    if (probe := checkup.settings.evidence.workflow_path) and not default.kind(probe):
        yield NO_PROBE(name=probe)
    checkup.has_workflows = bool(mentioning)
    if not (present := [name for name in known if name in mentioning]):
        yield from [OWN_FILES(names=mentioning)] if mentioning else []
        return
    missing = [name for name in known if name not in texts and name not in OPTIONAL]
    is_essential = not set(missing).isdisjoint(inspector.essential_workflows)
    yield (LACKS_ESSENTIAL if is_essential else LACKS_OTHER)(names=missing) if missing else PRESENT(names=present)
    for name in texts.keys() & known:
        if workflow := _parsed(texts[name]):
            checkup.workflows[name] = workflow
        else:
            yield INVALID(name=name)
    checkup.workflows = dict(sorted(checkup.workflows.items()))
    checks: dict[Message, WorkflowCheck] = {
        Message("the source", "安装来源"): partial(_sources, checkup),
        Message("the target branches", "目标分支"): partial(_targets, checkup, folder),
        **inspector.workflow_checks(checkup.workflows),
    }
    for what, one in checks.items():
        yield from guarded(WORKFLOWS, what, one)


def _parsed(text: str) -> Workflow | None:
    try:
        document = yaml.safe_load(text)
        # YAML reads the key `on` as true.
        triggers = document.get("on") or document[True]
        jobs = [{"permissions": document.get("permissions"), "steps": [], **job} for job in document["jobs"].values()]
        named = [triggers] if isinstance(triggers, str) else triggers
        return Workflow(named if isinstance(named, dict) else dict.fromkeys(named), jobs)
    except (yaml.YAMLError, LookupError, TypeError, AttributeError):
        return None


def _targets(checkup: Checkup, folder: str) -> Iterator[Diagnosis]:
    """GitHub runs a `pull_request` workflow only if the target branch has the file."""
    if not (name := checkup.inspector.trigger_workflow):
        return
    branches = sorted({pull.base_branch for pull in (checkup.pull, *checkup.open_pulls)})
    refs = {f"refs/targets/{branch}": f"refs/heads/{branch}" for branch in branches}
    checkup.clone.fetch(checkup.forge.remote(checkup.pull.repository), refs)
    lacking = [
        branch
        for branch, ref in zip(branches, refs, strict=True)
        if not Commit(checkup.clone, ref).kind(f"{folder}/{name}")
    ]
    template = SLOW_BRANCHES if UNREVIEWED_WORKFLOW in checkup.workflows else OLD_BRANCHES
    yield template(branches=lacking, name=name) if lacking else ALL_BRANCHES(name=name)


def _sources(checkup: Checkup) -> Iterator[Diagnosis]:
    steps: list[Mapping[str, Any]] = [
        step for workflow in checkup.workflows.values() for job in workflow.jobs for step in job["steps"]
    ]
    for written in dict.fromkeys(filter(None, ((step.get("env") or {}).get(SOURCE_VARIABLE) for step in steps))):
        source = written
        if "${{" in written:
            source = checkup.environment.get(SOURCE_VARIABLE) or checkup.inspector.variable(SOURCE_VARIABLE)
        if source and is_source(source):
            reason = _unreachable(source)
            yield (
                UNREACHABLE(source=source, reason=reason, name=SOURCE_VARIABLE) if reason else REACHABLE(source=source)
            )
        else:
            # A value that is no plain address may hold a password, so it is not shown.
            yield (HIDDEN_SOURCE if source is None else BAD_SOURCE if source else NO_SOURCE)(name=SOURCE_VARIABLE)


def _unreachable(source: str) -> str:
    """Why a job could not fetch it, if it could not."""
    try:
        if source.startswith("git+"):
            reach_anonymously(re.sub(r"(://[^/]*/[^@#]*).*", r"\1", source.removeprefix("git+")), REACH_SECONDS)
        else:
            with requests.get(source, stream=True, timeout=REACH_SECONDS) as answer:
                return "" if answer.ok else f"HTTP {answer.status_code}"
    except GitError as error:
        return reason_of(error)
    except requests.RequestException as error:
        return type(error).__name__
    return ""
