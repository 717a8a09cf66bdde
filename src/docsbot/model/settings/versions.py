"""Settings that say where the copies are and which of them an edit must reach."""

from typing import Annotated, Literal

from msgspec import Meta

from docsbot.model.settings.section import Section


class VersionSettings(Section, frozen=True):
    dirs: tuple[str, ...] = ()
    other_sets: tuple[tuple[str, ...], ...] = ()
    order: tuple[str, ...] = ()
    """Directories, oldest first, where their names do not tell."""
    frozen: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    policy: Literal["all", "forward"] = "all"
    newest: Annotated[int, Meta(ge=1)] | None = None
    links: tuple[str, ...] = ()
    menus: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for link in self.links:
            if link.count("{version}") != 1 or link.startswith("{version}"):
                raise ValueError(f"the link {link!r} needs one {{version}} after its start")
