"""One run of `docsbot probe`: its results, what it ran on, and what to tell whoever ran it."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import structs

from docsbot.evidence.claims import find_claims
from docsbot.evidence.inputs import Result, Run
from docsbot.evidence.matching import ResultIndex
from docsbot.git import Snapshot
from docsbot.model.messages import Message, Trusted, Value
from docsbot.model.settings import Settings
from docsbot.projects.paddle.converter import Converter
from docsbot.projects.paddle.converter_run import converter_versions, run_converter_tests
from docsbot.projects.pytorch.plan import new_headings, tasks_for_change, tasks_for_version
from docsbot.projects.pytorch.protocol import Setup, Task
from docsbot.projects.pytorch.supervisor import Supervisor
from docsbot.site.entry_changes import PageChange
from docsbot.site.tree import VersionedTree

Progress = Callable[[int, int, str], None]
"""Takes how many steps are done, how many there are, and what the next is about."""

_NOTHING = Message("Nothing to probe: no support is claimed.", "没有支持声明，无需探测。")
_COVERAGE = Message(
    "Samples ran for {ran} of the {total} claimed (API, dtype) pairs ({percent}%).",
    "共声明 {total} 个（API，dtype）组合，其中 {ran} 个（{percent}%）运行了样例。",
)
_ELSEWHERE = Message(
    "This run, on {version} and {hardware}, is no evidence for {count} of the APIs: the change claims other versions "
    "or hardware for them, such as {claimed}.",
    "本次运行环境为 {version}、{hardware}，不能佐证其中 {count} 个 API：变更声明的是其他版本或硬件，例如 {claimed}。",
)
_ADD_A_TEST = Message(
    "Where the probe was skipped, write a test, mark it {marker}, and run it with "
    "`pytest --docsbot-device {device} --junitxml=results.xml`.",
    "对于被跳过的 API，请编写测试并标注 {marker}，"
    "再用 `pytest --docsbot-device {device} --junitxml=results.xml` 运行。",
)


class Session:
    def __init__(self, settings: Settings, device: str | None, progress: Progress) -> None:
        self._settings = settings
        self._language = settings.language
        self._setup = Setup(settings.evidence.probe, device)
        self._progress = progress
        self._advice: list[str] = []
        self.results: list[Result] = []
        self.platform: dict[str, str] = {}

    def advice(self) -> list[str]:
        return self._advice if self.results else [_NOTHING.format(self._language)]

    def probe_change(self, pages: Sequence[PageChange]) -> None:
        claims, headings = find_claims(pages), new_headings(pages)
        if not claims and not headings:
            return
        with Supervisor(self._setup) as supervisor:
            tasks = tasks_for_change(claims, headings, supervisor.platform, self._settings)
            probed = list(self._run(supervisor, tasks))
        results = ResultIndex([Run("", tuple(result for _, result, _ in probed))], self._settings)
        tested = [(claim, results.test(claim)) for claim in claims]
        elsewhere = [claim for claim, found in tested if any(w.result.outcome != "skipped" for w in found.others)]
        if elsewhere:
            here, claim = probed[0][1], elsewhere[0]
            claimed = f"{claim.versions[-1]} {claim.hardware[0]}"
            self._tell(_ELSEWHERE, version=here.version, hardware=here.hardware, count=len(elsewhere), claimed=claimed)
        if task := next(
            (task for task, result, _ in probed if result.outcome == "skipped" and not task.name_only), None
        ):
            dtype = f', dtype="{task.dtype}"' if task.dtype else ""
            device = Trusted(supervisor.platform.device)
            self._tell(_ADD_A_TEST, marker=f'@pytest.mark.docsbot(api="{task.api}"{dtype})', device=device)

    def probe_version(self, tree: VersionedTree) -> None:
        with Supervisor(self._setup) as supervisor:
            tasks = tasks_for_version(tree, supervisor.platform, self._settings)
            pairs = [samples for task, _, samples in self._run(supervisor, tasks) if task.dtype]
        if pairs:
            ran = sum(map(bool, pairs))
            self._tell(_COVERAGE, ran=ran, total=len(pairs), percent=100 * ran // len(pairs))

    def run_matcher_tests(self, apis: Sequence[str], checkout: Snapshot) -> None:
        converter, directory = Converter(checkout), checkout.repository.path
        versions = converter_versions(directory)
        self.platform |= versions
        stamp = ", ".join(f"{name} {version}" for name, version in versions.items())
        for done, api in enumerate(apis):
            self._progress(done, len(apis), api)
            results = run_converter_tests(api, converter, directory, self._setup.settings.timeout)
            self.results += (structs.replace(result, version=stamp) for result in results)
        self._progress(len(apis), len(apis), "")

    def _run(self, supervisor: Supervisor, tasks: Sequence[Task]) -> Iterator[tuple[Task, Result, int]]:
        """Each task with its result and the number of samples behind it."""
        platform = supervisor.platform
        hardware = self._setup.settings.hardware(platform.chip)
        self.platform |= {"chip": hardware if hardware == platform.chip else f"{platform.chip} ({hardware})"}
        self.platform |= platform.versions
        for done, task in enumerate(tasks):
            self._progress(done, len(tasks), f"{task.api} {task.dtype}".strip())
            answer = supervisor.run(task)
            dtypes = (task.dtype,) if task.dtype else ()
            test = f"probe::{task.api}{f'[{task.dtype}]' if task.dtype else ''}"
            self.results.append(
                Result(task.api, answer.outcome, test, dtypes, platform.version, hardware, answer.detail)
            )
            yield task, self.results[-1], answer.samples
        self._progress(len(tasks), len(tasks), "")

    def _tell(self, message: Message, **values: Value) -> None:
        self._advice.append(message.format(self._language, **values))
