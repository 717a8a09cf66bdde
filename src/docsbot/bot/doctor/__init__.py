"""What would keep the bot from working on a pull request, found by reading alone."""

from collections.abc import Iterator, Mapping
from functools import partial

from docsbot.bot.doctor import access, rules, server, workflows
from docsbot.bot.doctor.checkup import Checkup, guarded
from docsbot.bot.fetch import downloading
from docsbot.forges.inspection import WORKFLOWS
from docsbot.forges.protocol import Forge
from docsbot.git.clones import open_clone
from docsbot.model.diagnosis import Diagnosis
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message
from docsbot.model.settings import Settings


def diagnose(
    forge: Forge, number: int, environment: Mapping[str, str], settings: Settings | None = None
) -> tuple[list[Diagnosis], Settings]:
    """Also returns the settings that govern the pull request, or the defaults if they cannot be read."""
    found = list(access.machine())
    try:
        conversation = forge.conversation(number)
    except DocsbotError as error:
        return [*found, access.unreadable(error)], settings or Settings()
    with open_clone(forge.remote(forge.repository), None) as clone, downloading():
        checkup = Checkup(forge, conversation, clone, environment, settings)
        found += _checks(checkup)
    return found, checkup.settings


def _checks(checkup: Checkup) -> Iterator[Diagnosis]:
    yield from access.git(checkup)
    yield from guarded(access.IDENTITY, Message("the token's access", "令牌的权限"), partial(access.identity, checkup))
    yield from access.reads(checkup)
    yield from guarded(WORKFLOWS, Message("the workflow files", "工作流文件"), partial(workflows.check, checkup))
    yield from guarded(rules.MERGING, Message("the branch's rules", "分支规则"), partial(rules.check, checkup))
    yield from guarded(server.SERVER, Message("the webhooks", "仓库的 Webhook"), partial(server.check, checkup))
