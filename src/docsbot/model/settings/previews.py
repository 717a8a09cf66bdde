"""Settings for the preview links."""

import re

from docsbot.model.paths import PAGE_SUFFIXES
from docsbot.model.settings.section import Section


class PreviewSettings(Section, frozen=True):
    url: str | None = None
    root: str = ""
    pages: tuple[str, ...] = tuple(f"*{suffix}" for suffix in (*PAGE_SUFFIXES, ".ipynb"))
    exclude: tuple[str, ...] = ()
    languages: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default
    default_language: str = ""
    build: str | None = None
    """The pipeline that has to finish before the links work."""

    def __post_init__(self) -> None:
        if self.url is None:
            return
        if not re.fullmatch(r"https?://[^\s<>()]+", self.url):
            raise ValueError(f"the preview url {self.url!r} must start with http(s):// and hold no space or bracket")
        if re.search("[{}]", re.sub(r"\{(pr|route|path|page|language)\}", "", self.url)):
            known = "{pr}, {route}, {path}, {page} and {language}"
            raise ValueError(f"the preview url {self.url!r} may only use {known}")
