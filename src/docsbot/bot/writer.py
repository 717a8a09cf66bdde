"""Every write to a pull request goes through here."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from docsbot.bot.state import is_own
from docsbot.forges.protocol import Conversation, Forge
from docsbot.forges.transport import ForbiddenError, ForgeError, NotFoundError, OutcomeUnknownError

log = logging.getLogger("docsbot")


class OutdatedError(OutcomeUnknownError):
    """The pull request changed while it was being checked."""


class Writer:
    """Writes what was decided from one reading of a pull request, if that reading still holds."""

    def __init__(self, forge: Forge, conversation: Conversation, *, dry_run: bool = False) -> None:
        self.forge = forge
        self.conversation = conversation
        self.dry_run = dry_run
        self.done: list[str] = []
        self.forbidden: list[str] = []
        self._confirmed = dry_run

    def confirm(self) -> None:
        """Read the pull request again, once, so that nothing is said of a head or a description that has gone."""
        if not self._confirmed:
            fresh = self.forge.conversation(self.conversation.pull.number)
            if _essence(fresh) != _essence(self.conversation):
                raise OutdatedError("the pull request kept changing while it was checked")
            self.conversation, self._confirmed = fresh, True

    def read_again(self) -> None:
        """See what this run has written."""
        fresh = self.forge.conversation(self.conversation.pull.number)
        self.conversation = replace(self.conversation, comments=fresh.comments)

    def write(self, what: str, action: Callable[[], object], *, optional: bool = False, needs: str = "") -> bool:
        """Returns whether the token was allowed to write, so that one refusal does not stop the other writes.

        An `optional` write only tidies up, so no refusal of it stops the run. `needs` names the access that it takes.
        """
        self.confirm()
        try:
            if not self.dry_run:
                action()
                log.info("%s: %s", self.conversation.pull.url, what)
        except ForgeError as error:
            if optional:
                log.info("%s: could not %s: %s", self.conversation.pull.url, what, error)
            elif isinstance(error, ForbiddenError):
                log.info("%s: may not %s: %s", self.conversation.pull.url, what, error)
                self.forbidden.append(f"{what} (which needs {needs})" if needs else what)
            elif isinstance(error, NotFoundError):
                raise OutdatedError(str(error)) from None
            else:
                raise
            return False
        self.done.append(what)
        return True


def _essence(conversation: Conversation) -> object:
    pull = conversation.pull
    own = [(comment.id, comment.body) for comment in conversation.comments if is_own(comment, conversation.login)]
    return pull.head_sha, pull.base_branch, pull.state, pull.description, own
