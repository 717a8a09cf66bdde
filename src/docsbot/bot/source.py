"""Finding the source that a pull request's pages describe. It is read as data, and only as far as needed."""

from contextlib import ExitStack, suppress

from msgspec import Struct

from docsbot.evidence.links import find_links
from docsbot.evidence.source.modules import ModuleFinder
from docsbot.forges.protocol import Forge, PullRequest
from docsbot.forges.transport import ForgeError, NotFoundError, OutcomeUnknownError, TemporaryError
from docsbot.git import Change, Commit
from docsbot.git.clones import open_clone
from docsbot.git.remote import TransferError
from docsbot.model.messages import Message, Text
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.declarations import find_declarations
from docsbot.pages.rst import parse_rst

_REF = "refs/source"

_COMPARED = Message(
    "Signatures were compared with {origin} at {commit}.", "已对照 {origin}（{commit}）的源码检查签名。"
)
_BRANCH = Message("the branch {branch} of {repository}", "{repository} 的 {branch} 分支")
_NOT_COMPARED = Message("Signatures were not compared with the source: {reason}.", "未对照源码检查签名：{reason}。")
_UNREADABLE = Message("{origin} could not be read ({error})", "无法读取 {origin}（{error}）")
_NO_PACKAGE = Message("{origin} has no Python package in {roots}", "{origin} 的 {roots} 目录中没有 Python 包")


class FoundSource(Struct, frozen=True):
    tree: Tree | None = None
    notices: tuple[Text, ...] = ()
    """Which revision it is, or why there is none."""


def find_source(
    forge: Forge, pull: PullRequest, change: Change, settings: Settings, resources: ExitStack
) -> FoundSource:
    """The tree can be read until `resources` is closed."""
    repository = settings.review.source.repository
    if not (repository and any(_may_declare(file.path, change, settings) for file in change.files)):
        return FoundSource()
    if repository.lower() == pull.repository.lower():
        return _checked(change.head, f"{repository}#{pull.number}", pull.head_sha, settings)
    origin: Text | str = repository
    try:
        linked = _linked_pull(forge, pull, repository, settings)
        branch = settings.review.source.branches.get(pull.base_branch, pull.base_branch)
        origin = f"{repository}#{linked.number}" if linked else _BRANCH(branch=branch, repository=repository)
        remote = forge.remote(repository)
        # A cached clone has every file of every commit. A framework is large, and few of its files are read.
        clone = resources.enter_context(open_clone(remote, cache=None))
        clone.fetch(remote, {_REF: forge.head_ref(linked.number) if linked else f"refs/heads/{branch}"})
    except TemporaryError:
        raise
    except (ForgeError, TransferError) as error:
        if isinstance(error, TransferError) and not error.is_refusal:
            raise OutcomeUnknownError(f"cannot fetch {repository}: {error}") from None
        return FoundSource(None, (_NOT_COMPARED(reason=_UNREADABLE(origin=origin, error=str(error))),))
    commit = Commit(clone, _REF)
    return _checked(commit, origin, commit.id, settings)


def _may_declare(path: str, change: Change, settings: Settings) -> bool:
    if not (settings.names_as_docs(path) and change.head.kind(path)):
        return False
    mapping = settings.review.mapping
    return bool(mapping and mapping.api_of(path)) or (path.endswith(".rst") and _declares(change.head, path))


def _declares(tree: Tree, path: str) -> bool:
    lines = tree.text_or_empty(path).split("\n")
    return bool(find_declarations(parse_rst(lines), lines))


def _linked_pull(forge: Forge, pull: PullRequest, repository: str, settings: Settings) -> PullRequest | None:
    """Finds the first linked pull request that is open. What a merged one added is on the branch by now."""
    numbers = [
        link.number
        for link in find_links(pull.description, settings.evidence)
        if (link.repository or "").lower() == repository.lower() and (not link.host or link.host in forge.host_names)
    ]
    if numbers and (sibling := forge.sibling(repository)):
        for number in numbers:
            with suppress(NotFoundError):  # An issue's number, most often.
                if (linked := sibling.pull_request(number)).state == "open":
                    return linked
    return None


def _checked(tree: Tree, origin: Text | str, commit: str, settings: Settings) -> FoundSource:
    roots = settings.review.source.roots
    if not ModuleFinder(tree, roots).packages():
        return FoundSource(None, (_NOT_COMPARED(reason=_NO_PACKAGE(origin=origin, roots=roots)),))
    return FoundSource(tree, (_COMPARED(origin=origin, commit=commit[:10]),))
