"""A pull request's commits and the settings that govern it, fetched through git."""

from msgspec import Struct

from docsbot.forges.protocol import Forge, PullRequest
from docsbot.forges.transport import OutcomeUnknownError
from docsbot.git import Change, Commit
from docsbot.git.remote import Clone
from docsbot.git.repository import GitError
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings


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
    try:
        clone.fetch(forge.remote(pull.repository), refs, meeting=(head, target))
        if not clone.find_commit(pull.head_sha) and pull.head_repository:
            # The forge's copy of the head can lag behind the branch.
            branch = {head: f"refs/heads/{pull.head_branch}"}
            clone.fetch(forge.remote(pull.head_repository), branch, meeting=(head, target))
    except GitError as error:
        raise OutcomeUnknownError(f"cannot fetch the pull request: {error}") from None
    if not clone.find_commit(pull.head_sha):
        raise OutcomeUnknownError(f"the pull request's head {pull.head_sha[:12]} is not on its branch any more")
    change = Change(clone, target, pull.head_sha)
    default_tip = Commit(clone, default)
    if settings is None:
        settings = load_settings(governing_text(change.tip, default_tip))
    return FetchedPull(clone, change, settings, default_tip)


def governing_text(target: Commit, default: Commit) -> str | None:
    """The settings of a target branch, which borrows the default branch's if it has none."""
    return (target if target.kind(SETTINGS_FILE) else default).text(SETTINGS_FILE)
