"""Probing the claims of a change, or every entry of a version."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from docsbot.evidence.claims import find_claims
from docsbot.evidence.dtypes import spellings
from docsbot.evidence.inputs import Result, Run
from docsbot.evidence.matching import ResultIndex
from docsbot.model.messages import Message, Text, Trusted, sentences
from docsbot.model.settings import Settings
from docsbot.projects.pytorch.npu import FALLBACK_SWITCH
from docsbot.projects.pytorch.plan import new_headings, tasks_for_change, tasks_for_version
from docsbot.projects.pytorch.protocol import Setup, Task
from docsbot.projects.pytorch.supervisor import Supervisor
from docsbot.site.entry_changes import PageChange
from docsbot.site.tree import VersionedTree

Progress = Callable[[int, int, str], None]
"""Takes how many steps are done, how many there are, and what the next is about."""

_COVERAGE = Message(
    "Samples ran for {ran} of the {total} claimed (API, dtype) pairs ({percent}%).",
    "共声明 {total} 个（API，dtype）组合，其中 {ran} 个（{percent}%）运行了样例。",
)
_DISCOVERED = Message(
    "Of {total} probes of what the pages do not list as supported, {passed} passed.",
    "另探测了文档未列为支持的 {total} 项，其中 {passed} 项通过。",
)
_UPDATE = Message(
    "`docsbot update --junit FILE` writes what they prove.",
    "可用 `docsbot update --junit FILE` 将已证实的支持写入文档。",
)
_ELSEWHERE = Message(
    "This run, on {version} and {hardware}, is no evidence for {count} of the APIs: the change claims other versions "
    "or hardware for them, such as {claimed}.",
    "本次运行环境为 {version}、{hardware}，不能佐证其中 {count} 个 API："
    "本次修改声明支持的是其他版本或硬件，例如 {claimed}。",
)
_ADD_A_TEST = Message(
    "Where the probe was skipped, write a test, mark it {marker}, and run it with "
    "`pytest --docsbot-device {device} --junitxml=results.xml`.",
    "对于被跳过的 API，请编写测试并标注 {marker}，"
    "再用 `pytest --docsbot-device {device} --junitxml=results.xml` 运行。",
)


class ProbeRun(Struct):
    results: list[Result] = []
    platform: dict[str, str] = {}
    """The chip, and the version of each package."""
    advice: list[Text] = []
    discovered: list[Result] = []
    """Results for what the pages do not claim. A failure among them is no fault."""


def probe_change(pages: Sequence[PageChange], settings: Settings, device: str | None, progress: Progress) -> ProbeRun:
    claims, headings = find_claims(pages), new_headings(pages)
    if not claims and not headings:
        return ProbeRun()
    with Supervisor(Setup(settings.evidence.probe, spellings(settings.support.dtypes), device)) as supervisor:
        tasks = tasks_for_change(claims, headings, supervisor.platform, settings)
        run, _ = _run_tasks(supervisor, tasks, settings, progress)
    index = ResultIndex([Run("", tuple(run.results))], settings)
    elsewhere = [
        claim for claim in claims if any(other.result.outcome != "skipped" for other in index.test(claim).others)
    ]
    if elsewhere:
        first, claimed = run.results[0], f"{elsewhere[0].versions[-1]} {elsewhere[0].hardware[0]}"
        run.advice.append(
            _ELSEWHERE(version=first.version, hardware=first.hardware, count=len(elsewhere), claimed=claimed)
        )
    skipped = (task for task, result in zip(tasks, run.results, strict=True) if result.outcome == "skipped")
    if task := next((task for task in skipped if not task.name_only), None):
        dtype = f', dtype="{task.dtype}"' if task.dtype else ""
        marker = f'@pytest.mark.docsbot(api="{task.api}"{dtype})'
        run.advice.append(_ADD_A_TEST(marker=marker, device=Trusted(supervisor.platform.device)))
    return run


def probe_version(
    tree: VersionedTree, settings: Settings, device: str | None, progress: Progress, *, discover: bool
) -> ProbeRun:
    with Supervisor(Setup(settings.evidence.probe, spellings(settings.support.dtypes), device)) as supervisor:
        tasks = tasks_for_version(tree, supervisor.platform, settings, discover=discover)
        run, sampled = _run_tasks(supervisor, tasks, settings, progress)
    if pairs := {task for task in tasks if task.dtype and task.is_claimed}:
        ran = len(pairs & sampled)
        run.advice.append(_COVERAGE(ran=ran, total=len(pairs), percent=100 * ran // len(pairs)))
    if discover:
        passed = sum(result.outcome == "passed" for result in run.discovered)
        run.advice.append(
            sentences(_DISCOVERED(passed=passed, total=len(run.discovered)), _UPDATE() if passed else None)
        )
    return run


def _run_tasks(
    supervisor: Supervisor, tasks: Sequence[Task], settings: Settings, progress: Progress
) -> tuple[ProbeRun, set[Task]]:
    """A result for each task, and the tasks for which samples ran."""
    platform = supervisor.platform
    hardware = settings.evidence.probe.hardware(platform.chip)
    chip = hardware if hardware == platform.chip else f"{platform.chip} ({hardware})"
    run, sampled = ProbeRun(platform={"chip": chip} | platform.versions), set()
    if platform.has_fallback_switch is not None:
        run.platform[FALLBACK_SWITCH] = "available" if platform.has_fallback_switch else "unavailable"
    for done, task in enumerate(tasks):
        progress(done, len(tasks), f"{task.api} {task.dtype}".strip())
        result = supervisor.run(task)
        dtypes = (task.dtype,) if task.dtype else ()
        test = f"probe::{task.api}{f'[{task.dtype}]' if task.dtype else ''}"
        results = run.results if task.is_claimed else run.discovered
        results.append(Result(task.api, result.outcome, test, dtypes, platform.version, hardware, result.detail))
        if result.samples:
            sampled.add(task)
    progress(len(tasks), len(tasks), "")
    return run, sampled
