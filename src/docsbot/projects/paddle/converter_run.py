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
from docsbot.git.machine import described_head
from docsbot.git.repository import GitError
from docsbot.model.errors import DocsbotError
from docsbot.projects.paddle.converter import TESTS, Converter
from docsbot.projects.paddle.converter_cases import Case
from docsbot.projects.processes import last_line, python_process

_FRAMEWORKS = ("paddlepaddle", "paddlepaddle-gpu", "torch")
_LEAVE_NO_TRACE = {"PYTHONDONTWRITEBYTECODE": "1"}
_NO_TESTS_COLLECTED = 5
_MISSING_PACKAGE = r"No module named '\w+'"


def converter_versions(checkout: Path) -> dict[str, str]:
    """Whether a test passes depends on all of these: equal version numbers of converter and framework may not fit."""
    if not _installed("pytest"):
        raise DocsbotError("running the converter's tests needs the package pytest, which is not installed")
    versions = {name: found for name in _FRAMEWORKS if (found := _installed(name))}
    try:
        return versions | {"converter": described_head(Repository(checkout))}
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
            for is_table in (False, True):
                if cases := [case for case in live if (case.path, case.is_table) == (path, is_table)]:
                    yield from _run_file(api, cases, checkout, seconds)


def _run_file(api: str, cases: Sequence[Case], checkout: Path, seconds: float) -> Iterator[Result]:
    path, is_table = cases[0].path, cases[0].is_table
    # pytest names the row of a table after the API: `test_all[torch.abs]`, or `test_case_torch_abs`.
    spellings = (api, api.replace(".", "_"))

    # The tests write to a fixed folder below the working directory, so each run gets its own.
    with TemporaryDirectory(prefix="docsbot-probe-") as scratch, Path(scratch, "output").open("wb") as log:
        report = Path(scratch, "junit.xml")
        arguments = ["-m", "pytest", "-p", "no:cacheprovider", f"--junitxml={report}"]
        rows = [str(checkout / path), "-k", " or ".join(spellings)]
        arguments += rows if is_table else [f"{checkout / path}::{case.name}" for case in cases]
        # Tests in subfolders import the shared base from the folder above.
        arguments += ["-o", f"pythonpath={shlex.quote(str(checkout / TESTS))}"]
        with python_process(*arguments, directory=Path(scratch), log=log, environment=_LEAVE_NO_TRACE) as process:
            try:
                status = process.wait(seconds)
            except subprocess.TimeoutExpired:
                yield Result(api, "failed", path, detail=f"the tests did not finish within {seconds:g} s")
                return
        if status not in (0, 1, *[_NO_TESTS_COLLECTED] * is_table) or not report.exists():
            output = Path(log.name).read_text(errors="replace")
            if missing := re.search(_MISSING_PACKAGE, output):
                yield Result(api, "skipped", path, detail=missing[0])
            else:
                yield Result(api, "failed", path, detail=f"pytest ended with status {status}: {last_line(output)}")
            return
        results = read_results(report.read_bytes(), path, api=api)
    if is_table:
        own_row = rf"(?:[\[-]{re.escape(api)}[]-]|_{re.escape(spellings[1])}$)"
        results = tuple(result for result in results if re.search(own_row, result.test))
        if not results:
            yield Result(api, "skipped", path, detail="no test of its table is named after it")
    compares_values = {case.name: case.compares_values for case in cases}
    for result in results:
        name = result.test.partition("::")[2]
        # A generated test has another name than the function that made it.
        is_strong = compares_values.get(name.partition("[")[0], all(compares_values.values()))
        weak = result.outcome == "passed" and not is_strong
        result = structs.replace(
            result, test=f"{path}::{name}", detail="values not compared" if weak else result.detail
        )
        # A package that this machine lacks says nothing about the mapping. A submodule that it lacks may.
        yield structs.replace(result, outcome="skipped") if re.search(_MISSING_PACKAGE, result.detail) else result


def _installed(distribution: str) -> str | None:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return None
