"""What the doctor's checks share. Each stands alone, so that one failure hides no other."""

from collections.abc import Callable, Iterator, Mapping

from docsbot.bot.fetch import FetchedPull
from docsbot.forges.inspection import Workflow
from docsbot.forges.protocol import Conversation, Forge, PullRequest
from docsbot.forges.transport import ForbiddenError, NotFoundError
from docsbot.git.remote import Clone
from docsbot.model.diagnosis import Diagnosis
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Trusted, quote
from docsbot.model.settings import Settings

UNEXPECTED = (DocsbotError, LookupError, TypeError, ValueError, AttributeError)
"""A refusal, or what reading an answer of another shape raises."""

NOT_READ = Message("Could not read {what}: {reason}", "无法读取{what}：{reason}")
HIDDEN = Message("This token may not read {what}.", "此令牌无权读取{what}。")
ASK_ADMIN = Message("Run this with an administrator's token to see.", "可改用管理员的令牌运行本命令。")


class Checkup:
    """The later fields are filled in by the earlier checks."""

    def __init__(
        self,
        forge: Forge,
        conversation: Conversation,
        clone: Clone,
        environment: Mapping[str, str],
        given_settings: Settings | None,
    ) -> None:
        self.forge, self.clone, self.environment = forge, clone, environment
        self.settings, self.has_own_settings = given_settings or Settings(), given_settings is not None
        self.pull, self.login = conversation.pull, conversation.login
        self.inspector = forge.inspector(self.pull)
        self.fetched: FetchedPull | None = None
        self.open_pulls: list[PullRequest] = []
        self.workflows: dict[str, Workflow] = {}
        self.has_workflows: bool | None = None
        """Whether any workflow mentions docsbot, or None if they could not be read."""


def guarded(topic: Message, what: Message, check: Callable[[], Iterator[Diagnosis]]) -> Iterator[Diagnosis]:
    """For what the bot itself never reads, so that a failure to read it leaves a question open and is no fault."""
    try:
        yield from check()
    except (ForbiddenError, NotFoundError):
        yield Diagnosis(topic, "unknown", HIDDEN(what=what), ASK_ADMIN())
    except UNEXPECTED as error:
        yield Diagnosis(topic, "unknown", NOT_READ(what=what, reason=reason_of(error)))


def reason_of(error: Exception) -> Trusted:
    return quote(str(error) if isinstance(error, DocsbotError) else f"unexpected content ({error!r})", 400)
