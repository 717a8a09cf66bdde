"""The shape of `.docsbot.yml`. Every key is optional."""

from typing import Literal

from docsbot.model.findings import Severity
from docsbot.model.messages import Language
from docsbot.model.paths import matches
from docsbot.model.settings.bot import BotSettings
from docsbot.model.settings.evidence import EvidenceSettings
from docsbot.model.settings.previews import PreviewSettings
from docsbot.model.settings.review import ReviewSettings
from docsbot.model.settings.section import Section
from docsbot.model.settings.site import SiteSettings
from docsbot.model.settings.support import SupportSettings
from docsbot.model.settings.triage import TriageSettings
from docsbot.model.settings.versions import VersionSettings

SETTINGS_FILE = ".docsbot.yml"
SECRET_VARIABLES = ("GITHUB_TOKEN", "GITCODE_TOKEN", "DOCSBOT_WEBHOOK_SECRET", "DOCSBOT_DATABASE_URL")
"""Kept out of the server's log, and out of the processes that run a framework."""


class Settings(Section, frozen=True):
    extends: str | None = None
    language: Language = "en"
    docs: tuple[str, ...] = ()
    """Globs of further docs files, outside the version directories too."""
    versions: VersionSettings = VersionSettings()
    support: SupportSettings = SupportSettings()
    review: ReviewSettings = ReviewSettings()
    rules: dict[str, Literal[Severity, "off"]] = {}  # noqa: RUF012 - msgspec copies an empty default
    evidence: EvidenceSettings = EvidenceSettings()
    site: SiteSettings = SiteSettings()
    previews: PreviewSettings = PreviewSettings()
    bot: BotSettings = BotSettings()
    triage: TriageSettings = TriageSettings()

    @property
    def has_docs(self) -> bool:
        return bool(self.docs or self.versions.dirs or self.versions.other_sets or self.review.pages)

    def names_as_docs(self, path: str) -> bool:
        """Whether a glob of `docs` or of `review.pages` takes the file. A version directory needs neither."""
        return matches(path, self.docs) or self.review.covers(path)
