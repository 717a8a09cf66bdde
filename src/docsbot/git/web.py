"""Which project and commit some pages come from, and where they can be seen in a browser."""

import re

from msgspec import Struct

from docsbot.git.history import remote_url
from docsbot.git.repository import Repository

# Only the host and the path are kept, because a remote's address may hold a token.
_REMOTE = (
    r"(?:https?://(?:.*@)?(?P<web>[\w.-]+(?::\d+)?)/|(?:ssh://)?\w+@(?P<ssh>[\w.-]+)(?::\d+/|[:/]))"
    r"(?P<name>[\w./-]+?)(?:\.git)?/?"
)


class Provenance(Struct, frozen=True):
    project: str
    line_url: str = "./{path}"
    """An address with `{path}` and perhaps `{line}`. By default it is relative to the repository's top."""
    commit: str = ""
    date: str = ""
    """The commit's, so that one commit always gives the same page."""
    has_edits: bool = False
    """The pages are those of a work tree that differs from the commit."""


def provenance(repository: Repository, revision: str | None) -> Provenance:
    """Without a revision, that of the work tree. The project and the addresses are those of `origin`."""
    remote = re.fullmatch(_REMOTE, remote_url(repository, "origin"))
    project = remote["name"] if remote else repository.path.resolve().name
    if not (commit := repository.find_commit(revision or "HEAD")):
        return Provenance(project)
    date = repository.run("rev-list", "-1", "--format=%cs", commit).decode().split()[-1]
    has_edits = not revision and bool(repository.run("status", "--porcelain", "--untracked-files=no"))
    address = remote and f"https://{remote['web'] or remote['ssh']}/{project}/blob/{commit}/{{path}}?plain=1#L{{line}}"
    return Provenance(project, address or "./{path}", commit, date, has_edits)
