"""Running just the converter's tests that speak for some mapping claims."""

import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from docsbot.evidence.inputs import Result
from docsbot.evidence.junit import read_results
from docsbot.git import Repository
from docsbot.git.repository import GitError
from docsbot.model.errors import DocsbotError
from docsbot.projects.paddle.converter import TESTS, Converter
from docsbot.projects.paddle.converter_cases import Case
from docsbot.projects.processes import last_line, python_process

_FRAMEWORKS = ("paddlepaddle", "paddlepaddle-gpu", "torch")
_LEAVE_NO_TRACE = {"PYTHONDONTWRITEBYTECODE": "1"}
_MISSING_PACKAGE = r"No module named '\w+'"


def converter_versions(checkout: Path) -> dict[str, str]:
    """Whether a test passes depends on all of these: equal version numbers of converter and framework may not fit."""
    if not _installed("pytest"):
        raise DocsbotError("running the converter's tests needs the package pytest, which is not installed")
    versions = {name: found for name in _FRAMEWORKS if (found := _installed(name))}
    try:
        return versions | {"converter": Repository(checkout).run("describe", "--tags", "--always").decode().strip()}
    except GitError:
        return versions


def run_converter_tests(api: str, converter: Converter, checkout: Path, seconds: float) -> Iterator[Result]:
    """`seconds` is the time limit for each test file."""
    live = [case for case in converter.cases(api) if case.live]
    if not converter.entry(api):
        yield Result(api, "skipped", "matcher", detail="the converter has no Matcher for it")
    elif not live:
        yield Result(api, "skipped", "matcher", detail="the converter has no live test for it")
    else:
        for path in dict.fromkeys(case.path for case in live):
            yield from _run_file(api, [case for case in live if case.path == path], checkout, seconds)


def _run_file(api: str, cases: Sequence[Case], checkout: Path, seconds: float) -> Iterator[Result]:
    path = cases[0].path
    # The tests write to a fixed folder below the working directory, so each run gets its own.
    with TemporaryDirectory(prefix="docsbot-probe-") as scratch, Path(scratch, "output").open("wb") as log:
        report = Path(scratch, "junit.xml")
        arguments = ["-m", "pytest", "-p", "no:cacheprovider", f"--junitxml={report}"]
        arguments += [f"{checkout / path}::{case.name}" for case in cases]
        # Tests in subfolders import the shared base from the folder above.
        arguments += ["-o", f"pythonpath={shlex.quote(str(checkout / TESTS))}"]
        with python_process(*arguments, directory=Path(scratch), log=log, environment=_LEAVE_NO_TRACE) as process:
            try:
                status = process.wait(seconds)
            except subprocess.TimeoutExpired:
                yield Result(api, "failed", path, detail=f"the tests did not finish within {seconds:g} s")
                return
        if status not in (0, 1) or not report.exists():
            yield _not_run(api, path, status, Path(log.name).read_text(errors="replace"))
            return
        results = read_results(report.read_bytes(), path, api=api)
    compares_values = {case.name: case.compares_values for case in cases}
    for result in results:
        name = result.test.partition("::")[2]
        weak = result.outcome == "passed" and not compares_values.get(name.partition("[")[0])
        result = structs.replace(
            result, test=f"{path}::{name}", detail="values not compared" if weak else result.detail
        )
        # A package that this machine lacks says nothing about the mapping. A submodule that it lacks may.
        yield structs.replace(result, outcome="skipped") if re.search(_MISSING_PACKAGE, result.detail) else result


def _not_run(api: str, path: str, status: int, output: str) -> Result:
    if missing := re.search(_MISSING_PACKAGE, output):
        return Result(api, "skipped", path, detail=missing[0])
    return Result(api, "failed", path, detail=f"pytest ended with status {status}: {last_line(output)}")


def _installed(distribution: str) -> str | None:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return None
