"""The working part of the pytest plugin: from markers and recorded calls to JUnit properties."""

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

import pytest

from docsbot.evidence.claims import dotted_name, find_claims
from docsbot.evidence.dtypes import listed_name
from docsbot.git import Change, Repository
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import decode
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import changed_pages

if TYPE_CHECKING:
    from docsbot.projects.pytorch.recorder import RecordedCall, Recorder

_MARKER_KEYS = ("api", "dtype", "version", "hardware")


class _Use(NamedTuple):
    api: str
    dtype: str
    hardware: str


class EvidenceWriter:
    def __init__(self, config: pytest.Config) -> None:
        self._option = config.getoption
        self._undo = ExitStack()
        self._calls: dict[str, set[RecordedCall]] = {}
        self._not_passed: set[str] = set()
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

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            for marker in item.iter_markers("docsbot"):
                if not (marker.args or marker.kwargs.get("api")) or not set(marker.kwargs) <= set(_MARKER_KEYS):
                    raise pytest.UsageError(
                        f"{item.nodeid}: the docsbot marker needs api=, and may have dtype=, version= and hardware="
                    )

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, None]:
        with ExitStack() as recording:
            if self._recorder:
                self._calls[item.nodeid] = recording.enter_context(self._recorder.recording())
            yield

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            self._not_passed.add(report.nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        """The JUnit file takes a case's properties from its last report, by when its outcome is known."""
        if call.when != "teardown":
            return
        calls = self._calls.pop(item.nodeid, set())
        uses = list(self._marked_uses(item))
        # That a failing test called an API does not show that the API was at fault.
        if item.nodeid not in self._not_passed and call.excinfo is None:
            uses += sorted(
                _Use(api, listed_name(dtype, self._vocabulary), self._hardware(device or self._device))
                for api, dtype, device in calls
            )
        if uses:
            item.user_properties += _properties(list(dict.fromkeys(uses)), self._version(item))

    def _marked_uses(self, item: pytest.Item) -> Iterator[_Use]:
        for marker in item.iter_markers("docsbot"):
            hardware = marker.kwargs.get("hardware") or self._hardware(self._device)
            for api in _strings([*marker.args, marker.kwargs.get("api")]):
                for dtype in list(_strings(marker.kwargs.get("dtype"))) or [""]:
                    yield _Use(api, listed_name(dtype, self._vocabulary), hardware)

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
    return settings, list(dict.fromkeys(names + [entry.device_name for entry in entries if entry.device_name]))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        for item in value:
            yield from _strings(item)
    elif value is not None:
        yield str(value)


def _properties(uses: list[_Use], version: str) -> list[tuple[str, object]]:
    apis, dtypes, hardware = (list(dict.fromkeys(column)) for column in zip(*uses, strict=True))
    values = {"api": apis, "dtype": dtypes, "version": [version], "hardware": hardware}
    # The plain properties say that every API ran in every dtype. Where that is more than is true, the calls follow.
    if len(hardware) > 1 or len(uses) != len(apis) * len(dtypes):
        values["call"] = ["|".join(use) for use in uses]
    return [(f"docsbot.{key}", value) for key, listed in values.items() for value in listed if value]
