"""What `docsbot probe` and its worker process say to each other, one line of JSON at a time."""

from msgspec import Struct

from docsbot.evidence.inputs import Outcome
from docsbot.model.settings.evidence import ProbeSettings


class Setup(Struct, frozen=True):
    settings: ProbeSettings
    dtypes: dict[str, tuple[str, ...]]
    """The other spellings of each dtype that the pages name. PyTorch has to know one of them."""
    device: str | None
    """None for the first configured device that is present, or else the CPU."""


class Platform(Struct, frozen=True):
    """What the worker really runs on."""

    device: str
    chip: str
    versions: dict[str, str]
    """Of each package, the one under test first."""
    has_fallback_switch: bool | None = None
    """None for a device that is no NPU."""

    @property
    def version(self) -> str:
        return next(iter(self.versions.values())).partition("+")[0]


class Task(Struct, frozen=True):
    api: str
    dtype: str = ""
    """As the page spells it. Empty for one that the API's samples are known to work in."""
    device_name: str | None = None
    """What the page says to call in place of `api` on the device."""
    name_only: bool = False
    denied_dtypes: tuple[str, ...] = ()
    """Those that the page rules out, and that must not be chosen for an empty `dtype`."""
    may_fall_back: bool = False
    """Whether the page says that the API may run on the CPU."""
    is_claimed: bool = True
    """False for what is tried only to find out whether it works."""


class TaskResult(Struct, frozen=True):
    outcome: Outcome
    detail: str = ""
    samples: int = 0
    """How many samples were run."""
    device_broken: bool = False
    """Some faults leave a device failing every later call of that process."""


def describe(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"[:300]
