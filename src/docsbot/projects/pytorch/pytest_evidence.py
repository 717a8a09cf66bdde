"""The working part of the pytest plugin: from markers and recorded calls to JUnit properties."""

import sys
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

import pytest

from docsbot.evidence.claims import dotted_name, find_claims
from docsbot.evidence.dtypes import listed_name
from docsbot.git import Change, Repository
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import decode
from docsbot.pages.vocabulary import Vocabulary
from docsbot.projects.pytorch.pytest_markers import Use, marked_uses, require_valid_markers
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import changed_pages

if TYPE_CHECKING:
    from docsbot.projects.pytorch.recorder import RecordedCall, Recorder

UserProperties = list[tuple[str, object]]

_FAILED_BEFORE = "it failed, and its retry did not pass"
_NOT_CLEAN = "it did not run to its end, or was expected to fail"


class EvidenceWriter:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._option = config.getoption
        self._undo = ExitStack()
        self._calls: dict[str, set[RecordedCall]] = {}
        self._items: dict[str, pytest.Item] = {}
        self._marked: dict[str, tuple[Use, ...]] = {}
        self._groups: dict[str, list[str]] = {}
        self._reports: defaultdict[str, list[pytest.TestReport]] = defaultdict(list)
        self._retried: set[str] = set()
        self._recorder: Recorder | None = None
        settings, claimed = _read_project(config)
        self._settings = settings.evidence.probe
        self._vocabulary = Vocabulary(settings.support)
        self._device = "cpu"
        if self._option("docsbot_device"):
            from docsbot.projects.pytorch.devices import open_device

            self._device = open_device(self._option("docsbot_device"), self._settings).device
        if self._option("docsbot_record") or self._option("docsbot_base"):
            from docsbot.projects.pytorch import recorder

            # Now, before any test module binds the names that get wrapped.
            names = [*(self._option("docsbot_record") or ()), *claimed]
            self._recorder = self._undo.enter_context(recorder.Recorder(names, self._settings.packages))

    def pytest_unconfigure(self) -> None:
        self._undo.close()

    def pytest_report_header(self) -> list[str]:
        problems = self._recorder.problems if self._recorder else {}
        return [f"docsbot: cannot record {name}: {problem}" for name, problem in problems.items()]

    def add_marked(self, items: Iterable[pytest.Item]) -> None:
        """Takes a module's or a class's marked cases before any is deselected."""
        functions = defaultdict(list)
        for item in items:
            functions[getattr(item, "originalname", item.name)].append(item)
        for cases in functions.values():
            # Nothing tells which part of a marker each of these cases runs, so only all of them together prove it.
            groups = defaultdict(list)
            for nodeid, uses in marked_uses(cases, self._vocabulary).items():
                groups[uses].append(nodeid)
                self._marked[nodeid], self._groups[nodeid] = uses, groups[uses]

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            require_valid_markers(item)
            self._items[item.nodeid] = item

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logstart(self, nodeid: str, location: tuple[str, int | None, str]) -> None:
        # A worker of pytest-xdist that crashes says no more, so it tells its controller beforehand what is at stake.
        if hasattr(self._config, "workerinput") and (uses := self._marked.get(nodeid)):
            report = pytest.TestReport(
                nodeid, location, {}, "passed", None, "setup", docsbot=self._properties(nodeid, uses)
            )
            self._config.hook.pytest_runtest_logreport(report=report)
        self._reports.pop(nodeid, None)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, None]:
        with ExitStack() as recording:
            if self._recorder:
                self._calls[item.nodeid] = recording.enter_context(self._recorder.recording())
            yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """The JUnit file takes a case's properties from its last report, by when its outcome is known."""
        nodeid = report.nodeid
        self._reports[nodeid].append(report)
        if report.outcome not in ("passed", "failed", "skipped"):
            self._retried.add(nodeid)
        if report.when != "teardown":
            return
        reports, calls = self._reports.pop(nodeid), self._calls.pop(nodeid, set())
        uses = list(self._marked.get(nodeid, ()))
        is_clean = _is_clean_pass(reports)
        # That a failing test called an API does not show that the API was at fault.
        if is_clean:
            uses += sorted(
                Use(api, listed_name(dtype, self._vocabulary), self._hardware(device or self._device))
                for api, dtype, device in calls
            )
        if uses:
            report.user_properties += self._properties(nodeid, uses)
        if uses and not is_clean:
            report.user_properties += self._correction(nodeid, reports)

    def _correction(self, nodeid: str, reports: Sequence[pytest.TestReport]) -> UserProperties:
        """The outcome of a case that did not pass, where the JUnit file would show a better one."""
        if any(report.failed for report in reports):
            return []
        if not any(report.skipped for report in reports):
            return [("docsbot.outcome", "skipped"), ("docsbot.note", _NOT_CLEAN)]
        return [("docsbot.outcome", "failed"), ("docsbot.note", _FAILED_BEFORE)] if nodeid in self._retried else []

    def _properties(self, nodeid: str, uses: Iterable[Use]) -> UserProperties:
        placed = dict.fromkeys(use._replace(hardware=use.hardware or self._hardware(self._device)) for use in uses)
        apis, dtypes, hardware = (list(dict.fromkeys(column)) for column in zip(*placed, strict=True))
        values = {"api": apis, "dtype": dtypes, "version": [self._version(self._items[nodeid])], "hardware": hardware}
        # The plain properties say that every API ran in every dtype. Where that is more than is true, the calls follow.
        if len(hardware) > 1 or len(placed) != len(apis) * len(dtypes):
            values["call"] = ["|".join(use) for use in placed]
        if self._marked.get(nodeid) and len(group := self._groups[nodeid]) > 1:
            values["group"] = [f"{len(group)}|{group[0]}"]
        return [(f"docsbot.{key}", value) for key, listed in values.items() for value in listed if value]

    def _hardware(self, device: str) -> str:
        is_tested_device = device.partition(":")[0] == self._device.partition(":")[0]
        if is_tested_device and self._option("docsbot_hardware"):
            return str(self._option("docsbot_hardware"))
        if device == "cpu":
            return device
        from docsbot.projects.pytorch.devices import chip_name

        return self._settings.hardware(chip_name(device))

    def _version(self, item: pytest.Item) -> str:
        marked = (marker.kwargs.get("version") for marker in item.iter_markers("docsbot"))
        own = getattr(sys.modules.get(self._settings.packages[0]), "__version__", "").partition("+")[0]
        return str(next(filter(None, marked), None) or self._option("docsbot_version") or own)


def _read_project(config: pytest.Config) -> tuple[Settings, list[str]]:
    """The nearest settings above the tests, and the APIs claimed since `--docsbot-base`."""
    files = (directory / SETTINGS_FILE for directory in (config.rootpath, *config.rootpath.parents))
    file = next((file for file in files if file.is_file()), None)
    settings = load_settings(decode(file.read_bytes(), str(file)) if file else None)
    if not (base := config.getoption("docsbot_base")):
        return settings, []
    if file is None:
        raise DocsbotError(f"--docsbot-base needs a {SETTINGS_FILE} to find the pages; or use --docsbot-record API")
    with Repository.containing(file.parent) as repository:
        claims = find_claims(changed_pages(VersionedChange(Change(repository, base), settings)))
    entries = [statement.entry for claim in claims for statement in claim.statements]
    names = [dotted_name(entry, settings.evidence.probe.packages) for entry in entries]
    return settings, list(dict.fromkeys(names + [name for claim in claims for name in claim.device_names]))


def _is_clean_pass(reports: Sequence[pytest.TestReport]) -> bool:
    ran = any(report.when == "call" for report in reports)
    return ran and all(report.passed and not hasattr(report, "wasxfail") for report in reports)
