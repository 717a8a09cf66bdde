"""A backport, planned and then proved."""

import shlex
from copy import copy

from docsbot.git import Change, Commit
from docsbot.git.history import head_name
from docsbot.model.cache import cache_scope
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.review.proof import find_harm
from docsbot.sync.backport.plan import Backport, plan_backport
from docsbot.sync.outdated.scope import settings_text, with_former_docs


def backport_command(change: Change) -> str:
    head = head_name(change)
    return shlex.join(
        ["docsbot", "backport", f"{change.base.id[:12]}..{head[:12] if isinstance(change.head, Commit) else head}"]
    )


@cache_scope()
def backport(change: Change, target: Tree, committed: Commit, settings: Settings) -> Backport:
    """`target` is `committed`, or a work tree that began as it. `settings` are the target's."""
    if (former := settings_text(change.base)) != settings_text(target):
        settings = with_former_docs(settings, former, committed)
    if not settings.has_docs:
        raise DocsbotError("the settings name no docs to carry; set `docs`, or run `docsbot init`")
    # How the change's own target branch has moved on is nothing to this one.
    alone = copy(change)
    alone.tip = change.base
    return plan_backport(alone, target, committed, settings, find_harm)
