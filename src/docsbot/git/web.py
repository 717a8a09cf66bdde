"""Where a repository's files can be seen in a browser."""

import re

from docsbot.git.history import remote_url
from docsbot.git.repository import Repository


def line_url(repository: Repository, revision: str) -> str:
    """An address with `{path}` and `{line}`: on the forge of `origin`, else relative to the repository's top."""
    origin = remote_url(repository, "origin")
    # Only the host and the path are kept, because a remote's address may hold a token.
    remote = re.fullmatch(
        r"(?:https?://(?:.*@)?(?P<web>[\w.-]+(?::\d+)?)/|(?:ssh://)?\w+@(?P<ssh>[\w.-]+)(?::\d+/|[:/]))(?P<name>[\w./-]+?)(?:\.git)?/?",
        origin,
    )
    commit = repository.find_commit(revision)
    if not remote or not commit:
        return "./{path}"
    return f"https://{remote['web'] or remote['ssh']}/{remote['name']}/blob/{commit}/{{path}}?plain=1#L{{line}}"
