"""Settings for the tests behind support claims."""

import re
from fnmatch import fnmatchcase
from typing import Annotated

from msgspec import Meta

from docsbot.model.paths import matches
from docsbot.model.settings.section import Section


class MatcherSettings(Section, frozen=True):
    """A converter laid out as PaConvert is, whose Matchers and tests stand behind mapping pages."""

    repository: str | None = None
    """`owner/name`, on the same forge."""
    revision: str | None = None
    """A branch or tag; the default branch when left out."""
    required_for: tuple[str, ...] = ()
    """The categories of new page for which a missing Matcher is an error."""
    exempt: tuple[str, ...] = ()
    """The categories of page that promise no conversion."""


class ProbeSettings(Section, frozen=True):
    packages: Annotated[tuple[str, ...], Meta(min_length=1)] = ("torch",)
    """Names from a page are looked up only under these. The first one's version is the version tested."""
    device_modules: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default
    """For each kind of device, the module to import before using it."""
    chips: dict[str, str] = {}  # noqa: RUF012
    """From a glob over the name that a device reports to the hardware's name on the pages."""
    environment: dict[str, str] = {}  # noqa: RUF012
    fallback_notes: tuple[str, ...] = ()
    """Words with which an entry's notes say that it may run on the CPU. A fallback then does not fail it."""
    timeout: Annotated[float, Meta(gt=0)] = 120
    """Seconds for one API in one dtype."""

    def __post_init__(self) -> None:
        for module in (*self.packages, *self.device_modules.values()):
            if not all(part.isidentifier() for part in module.split(".")):
                raise ValueError(f"{module!r} is not the name of a Python module")

    def hardware(self, chip: str) -> str:
        """What the pages call this chip. An unknown chip keeps its own name, and so backs no claim."""
        return next((name for glob, name in self.chips.items() if fnmatchcase(chip, glob)), chip)


class EvidenceSettings(Section, frozen=True):
    workflow: str | None = None
    """The file name of the GitHub workflow whose artifacts hold results."""
    artifact: str = "docsbot-results*"
    """A glob over the names of those artifacts."""
    harness: tuple[str, ...] = ()
    """Globs of further files that decide what the run does. Editing one, a change cannot vouch for itself."""
    every_cell: bool = False
    tests: tuple[str, ...] = ("test/*.py", "tests/*.py", "test_*.py", "*/test_*.py", "*_test.py")
    implicit_classes: tuple[str, ...] = ()
    """Classes whose instances a test uses without naming the class, such as `Tensor`."""
    data_arguments: tuple[str, ...] = ()
    """The arguments whose dtype is the one that a test ran in. `update` extends no other argument's list of dtypes."""
    link_keys: dict[str, str] = {}  # noqa: RUF012
    """For a `KEY=123` line in a description, the repository whose pull request it names."""
    matchers: MatcherSettings = MatcherSettings()
    probe: ProbeSettings = ProbeSettings()

    def __post_init__(self) -> None:
        if self.workflow is not None and not re.fullmatch(r"(\.github/workflows/)?[\w.-]+\.ya?ml", self.workflow):
            raise ValueError(f"the workflow {self.workflow!r} is not a file name such as docsbot-probe.yml")
        for repository in filter(None, [self.matchers.repository, *self.link_keys.values()]):
            if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repository):
                raise ValueError(f"the repository {repository!r} is not written as owner/name")

    @property
    def workflow_path(self) -> str | None:
        return self.workflow and f".github/workflows/{self.workflow.rpartition('/')[2]}"

    def is_test(self, path: str) -> bool:
        return matches(path, self.tests)
