"""Settings for what the bot does on a pull request."""

from typing import Annotated

from msgspec import Meta

from docsbot.model.settings.section import Section


class BotSettings(Section, frozen=True):
    trial: bool = False
    """Post the summary, but never fail a pull request. Triage writes nothing."""
    comment: bool = True
    """Without it the bot only sets the status and answers commands."""
    status: bool = True
    max_inline: Annotated[int, Meta(ge=0, le=30)] | None = None
    """The most comments on lines that stand for one head: 15, or none on trial. The rest go to the summary."""
    push: bool = True
    """Without it, commands give a patch even where the bot could push."""
    backport_label: str = "backport "
    """The start of a label that asks for a backport, such as `backport release-1.2`. Empty switches labels off."""
    robots: tuple[str, ...] = ()
    """Logins of robots that use ordinary accounts. What they write is never a command or a person's move."""

    @property
    def inline_limit(self) -> int:
        # Where every thread must be resolved before a merge, a trial's threads would block it.
        return (0 if self.trial else 15) if self.max_inline is None else self.max_inline

    def is_robot(self, login: str) -> bool:
        return login.endswith("[bot]") or login.lower() in map(str.lower, self.robots)
