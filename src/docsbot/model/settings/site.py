"""Settings that say how the docs become a site, where the tree does not tell."""

import re
from typing import Literal

from docsbot.model.settings.section import Section

GeneratorName = Literal["docusaurus", "hugo", "mkdocs", "sphinx", "markdown"]


class SiteSettings(Section, frozen=True):
    generator: GeneratorName | None = None
    root: str = ""
    """The directory that would hold the generator's configuration file, when there is none to find."""
    url: str | None = None
    generated: tuple[str, ...] = ()
    """Globs for the files that a build or a script makes. Links to them and in them are not checked."""

    def __post_init__(self) -> None:
        if self.url is not None and not re.fullmatch(r"https?://[^\s<>(){}#?]+", self.url):
            raise ValueError(f"the site url {self.url!r} must be a plain address that starts with http(s)://")
