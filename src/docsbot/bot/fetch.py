"""A pull request's commits and the settings that govern it, fetched through git."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from docsbot.forges.protocol import Forge, PullRequest
from docsbot.forges.transport import ForbiddenError, OutcomeUnknownError
from docsbot.git import Change, Commit
from docsbot.git.downloads import DownloadError
from docsbot.git.remote import Clone, TransferError
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.site.change import VersionedChange


class FetchedPull(Struct, frozen=True):
    clone: Clone
    change: Change
    settings: Settings
    default: Commit
    """The tip of the default branch."""


def fetch_pull(forge: Forge, pull: PullRequest, clone: Clone, settings: Settings | None = None) -> FetchedPull:
    """Unless given, settings come from the target branch, else the default branch, and never from the change."""
    # Each pull request has refs of its own, so that several can be fetched into one clone side by side.
    head, target, default = (f"refs/pulls/{pull.number}/{name}" for name in ("head", "target", "default"))
    refs = {head: forge.head_ref(pull.number), target: f"refs/heads/{pull.base_branch}", default: "HEAD"}
    with fetching(pull.repository):
        clone.fetch(forge.remote(pull.repository), refs, meeting=(head, target))
    if not clone.find_commit(pull.head_sha) and pull.head_repository:
        # The forge's copy of the head can lag behind the branch. If the fork cannot be read, it may yet catch up.
        with suppress(TransferError):
            branch = {head: f"refs/heads/{pull.head_branch}"}
            clone.fetch(forge.remote(pull.head_repository), branch, meeting=(head, target))
    if not clone.find_commit(pull.head_sha):
        raise OutcomeUnknownError(f"the pull request's head {pull.head_sha[:12]} is not on its branch any more")
    change = Change(clone, target, pull.head_sha)
    default_tip = Commit(clone, default)
    for side in (change.base, change.head, change.tip, default_tip):
        side.prefetch([SETTINGS_FILE])
    if settings is None:
        settings = load_settings(governing_text(change.tip, default_tip))
    if clone.downloads:
        with suppress(DocsbotError):  # The review meets it again, and then knows the settings for saying so.
            VersionedChange(change, settings).prefetch()
    return FetchedPull(clone, change, settings, default_tip)


@contextmanager
def fetching(repository: str) -> Iterator[None]:
    """A refusal is final. Any other failure is worth another try, as is a ref that the forge has not made yet."""
    try:
        yield
    except TransferError as error:
        is_final = error.is_refusal and "couldn't find remote ref" not in str(error)
        raise (ForbiddenError if is_final else OutcomeUnknownError)(f"cannot fetch {repository}: {error}") from None


@contextmanager
def downloading() -> Iterator[None]:
    """Wraps all that reads from a clone, any of which may have to download a file."""
    try:
        yield
    except DownloadError as error:
        raise OutcomeUnknownError(str(error)) from None


def governing_text(target: Commit, default: Commit) -> str | None:
    """The settings of a target branch, which borrows the default branch's if it has none."""
    return (target if target.kind(SETTINGS_FILE) else default).text(SETTINGS_FILE)
