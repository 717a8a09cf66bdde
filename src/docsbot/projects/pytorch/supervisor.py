"""Keeping a worker process at its tasks, through crashes, hangs and silent fallbacks to the CPU."""

from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Self

import msgspec
from msgspec import structs

from docsbot.model.errors import DocsbotError
from docsbot.projects.processes import last_line, python_process
from docsbot.projects.pytorch import npu
from docsbot.projects.pytorch.protocol import Platform, Setup, Task, TaskResult

START_SECONDS = 300
WORKER = "docsbot.projects.pytorch.worker"

_DECLARED_FALLBACK = "ran on the CPU, as the page says that it may"


class _WorkerLostError(Exception):
    pass


class Supervisor:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._resources: ExitStack | None = None
        self._allows_fallback = False
        self.platform = self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def run(self, task: Task) -> TaskResult:
        if task.may_fall_back != self._allows_fallback:
            # torch_npu reads its switch only once.
            self._stop()
            self._allows_fallback = task.may_fall_back
        if self._resources is None:
            self._start()
        try:
            result = msgspec.json.decode(self._send(task, self._setup.settings.timeout), type=TaskResult)
        except _WorkerLostError as error:
            return TaskResult("failed", f"the probe {error}", samples=1)
        fallback = npu.fallen_back(self._new_output())
        if fallback or result.device_broken:
            # The warning comes once for each operator and process, so this process would let the next dtype pass.
            self._stop()
        if fallback and not task.may_fall_back:
            return TaskResult("failed", f"{fallback} fell back to the CPU", result.samples)
        if result.outcome != "passed" or not (fallback or npu.runs_on_cpu_silently(task.api, self.platform.device)):
            return result
        if task.may_fall_back:
            return TaskResult("passed", _DECLARED_FALLBACK, result.samples)
        return TaskResult("skipped", "torch_npu is known to run it on the CPU without a warning", result.samples)

    def _start(self) -> Platform:
        self._resources = resources = ExitStack()
        try:
            directory = Path(resources.enter_context(TemporaryDirectory(prefix="docsbot-probe-")))
            log = resources.enter_context((directory / "output").open("ab"))
            self._output = resources.enter_context((directory / "output").open(errors="replace"))
            unset = [*npu.SILENCERS, npu.FALLBACK_SWITCH] if self._allows_fallback else npu.SILENCERS
            environment = {**self._setup.settings.environment, **dict.fromkeys(unset)}
            self._process = resources.enter_context(
                python_process("-m", WORKER, directory=directory, log=log, environment=environment, piped=True)
            )
            self._lines: SimpleQueue[bytes] = SimpleQueue()
            Thread(target=_forward, args=(self._process.stdout, self._lines), daemon=True).start()
            platform: Platform | str = msgspec.json.decode(self._send(self._setup, START_SECONDS), type=Platform | str)
        except _WorkerLostError as error:
            platform = f"while loading the framework, the probe {error}"
        except BaseException:
            self._stop()
            raise
        if isinstance(platform, str):
            self._stop()
            raise DocsbotError(platform)
        # A later worker must not settle on the CPU because the device has gone.
        self._setup = structs.replace(self._setup, device=platform.device)
        self._new_output()
        return platform

    def _send(self, request: Setup | Task, seconds: float) -> bytes:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(msgspec.json.encode(request) + b"\n")
        try:
            if line := self._lines.get(timeout=seconds):
                return line
        except Empty:
            self._stop()
            raise _WorkerLostError(f"did not finish within {seconds:g} s") from None
        last_output = last_line(self._new_output())
        self._stop()
        raise _WorkerLostError(f"crashed with exit status {self._process.returncode}: {last_output}".rstrip(": "))

    def _new_output(self) -> str:
        return self._output.read()

    def _stop(self) -> None:
        if self._resources:
            self._resources.close()
            self._resources = None


def _forward(pipe: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    """A pipe cannot be read with a time limit on every system, but a queue can. An empty line marks the end."""
    with suppress(OSError, ValueError):
        for line in pipe:
            lines.put(line)
    lines.put(b"")
