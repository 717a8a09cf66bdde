"""A pytest plugin that says, in the JUnit XML, which claims a project's own tests speak for.

pytest loads it wherever docsbot is installed, so until a marker or an option asks for it, it imports nothing.
"""

import pytest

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
    if any(map(config.getoption, _OPTIONS)):
        _switch_on(config)


def pytest_itemcollected(item: pytest.Item) -> None:
    if item.get_closest_marker("docsbot"):
        _switch_on(item.config)


def _switch_on(config: pytest.Config) -> None:
    from docsbot.model.errors import DocsbotError
    from docsbot.projects.pytorch.pytest_evidence import EvidenceWriter

    if not config.pluginmanager.has_plugin("docsbot-evidence"):
        try:
            config.pluginmanager.register(EvidenceWriter(config), "docsbot-evidence")
        except DocsbotError as error:
            raise pytest.UsageError(f"docsbot: {error}") from None
