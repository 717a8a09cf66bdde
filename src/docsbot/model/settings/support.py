"""The vocabulary of a project's support pages."""

import re

from docsbot.model.settings.section import Section


class Labels(Section, frozen=True):
    """What each field is called, as a table's column header or as a bold label in a section."""

    api: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    device_name: tuple[str, ...] = ()
    status: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Hardware(Section, frozen=True):
    name: str
    aliases: tuple[str, ...] = ()
    implied: bool = True
    """Whether a plain "supported" covers this hardware."""


class SupportSettings(Section, frozen=True):
    pages: tuple[str, ...] = ()
    """Support pages outside the version directories, as paths or globs."""
    labels: Labels = Labels()
    supported: tuple[str, ...] = ()
    unsupported: tuple[str, ...] = ()
    partial: tuple[str, ...] = ()
    experimental: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """Statuses that say neither yes nor no, such as "not tested"."""
    hardware: tuple[Hardware, ...] = ()
    dtypes: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 - msgspec copies an empty default
    """Each dtype's name, and its other spellings."""
    affirmations: tuple[str, ...] = ()
    negations: tuple[str, ...] = ()
    member: str | None = None
    """A regular expression for the line that starts a member of a class; its group is the member's label."""

    def __post_init__(self) -> None:
        try:
            groups = re.compile(self.member).groups if self.member else 1
        except re.error as error:
            raise ValueError(f"`member` is not a regular expression ({error})") from None
        if groups != 1:
            raise ValueError("`member` needs exactly one group, for the member's label")
