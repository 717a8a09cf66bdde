"""A pytest plugin that says, in the JUnit XML, which claims a project's own tests speak for.

pytest loads it wherever docsbot is installed, so until a marker or an option asks for it, it imports nothing.
"""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from docsbot.projects.pytorch.pytest_evidence import EvidenceWriter

MARKER = "docsbot(api, dtype=(), version=None, hardware=None): this test is evidence that these APIs work"
_OPTIONS = ("docsbot_device", "docsbot_record", "docsbot_base")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("docsbot", "evidence for docsbot").addoption
    add("--docsbot-device", metavar="NAME", help="the device that marked tests run on, such as npu (default: cpu)")
    add("--docsbot-hardware", metavar="NAME", help="what the pages call it (default: ask the device)")
    add("--docsbot-version", metavar="X.Y.Z", help="the version under test (default: the framework's own)")
    add("--docsbot-record", metavar="API", action="append", help="record which passing tests call this API")
    add("--docsbot-base", metavar="REV", help="record every API that the work tree claims since this revision")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", MARKER)
    config.pluginmanager.register(_CrashReporter(config), "docsbot-crashes")
    if any(map(config.getoption, _OPTIONS)):
        _switch_on(config)


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    """Only this hook sees the cases that a node id on the command line or `--last-failed` leaves out."""
    # The session lists again, at the end, only those that were picked.
    children = (node for node in (yield).get_result().result if node.parent is collector)
    if marked := [node for node in children if isinstance(node, pytest.Item) and node.get_closest_marker("docsbot")]:
        _switch_on(collector.config).add_marked(marked)


def _switch_on(config: pytest.Config) -> "EvidenceWriter":
    from docsbot.model.errors import DocsbotError
    from docsbot.projects.pytorch.pytest_evidence import EvidenceWriter

    if not isinstance(writer := config.pluginmanager.get_plugin("docsbot-evidence"), EvidenceWriter):
        try:
            writer = EvidenceWriter(config)
        except DocsbotError as error:
            raise pytest.UsageError(f"docsbot: {error}") from None
        config.pluginmanager.register(writer, "docsbot-evidence")
    return writer


class _CrashReporter:
    """Gives a case that killed its pytest-xdist worker the properties that the worker announced for it."""

    def __init__(self, config: pytest.Config) -> None:
        self._log = config.hook.pytest_runtest_logreport
        self._announced: dict[str, list[tuple[str, object]]] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "docsbot"):
            self._announced[report.nodeid] = report.docsbot
        elif report.failed and report.when not in ("setup", "call", "teardown") and report.nodeid in self._announced:
            # The JUnit file takes properties only from the report of a teardown, which a crash never reaches.
            extra: Any = {"user_properties": self._announced[report.nodeid], "node": getattr(report, "node", None)}
            self._log(report=pytest.TestReport(report.nodeid, report.location, {}, "passed", None, "teardown", **extra))
