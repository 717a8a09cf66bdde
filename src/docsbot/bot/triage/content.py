"""What git says of each docs pull request: its commits, its errors and why it is stuck."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import permutations
from posixpath import basename

from docsbot.bot import state
from docsbot.bot.triage.decision import PullContent
from docsbot.bot.triage.scanner import Candidate, PullRequestScanner
from docsbot.forges.protocol import Conversation
from docsbot.git import Change
from docsbot.git.graph import conflicting_paths, revisions, tip_at
from docsbot.git.history import DefaultBranch
from docsbot.model.cache import cache_scope
from docsbot.model.digest import Obstacle
from docsbot.model.messages import Message, Trusted, listing
from docsbot.model.report import Report
from docsbot.render.causes import grouped
from docsbot.render.claims import some
from docsbot.render.markdown import link
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import changed_pages

MAX_ENTRIES_OF_A_DUPLICATE = 50
"""A sweep over a whole site meets every other pull request, and duplicates none."""
MAX_DUPLICATES = 5
_MOST_NAMED = 8

_CONFLICTS = Message(
    "This pull request conflicts with the target branch in {pages}. Update your branch to resolve that.",
    "此 PR 与目标分支在 {pages} 中存在冲突，请更新分支并解决冲突。",
)
_DUPLICATE = Message(
    "{apis}: also changed by {pulls}. Agree on one pull request, or on an order.",
    "{pulls} 也修改了 {apis}。请协商保留其中一个，或确定合入顺序。",
)
_PLACED = Message("{path}: {message}", "{path}：{message}")


@cache_scope()
def read_content(candidate: Candidate, conversation: Conversation, scanner: PullRequestScanner) -> PullContent:
    pull, repository = conversation.pull, scanner.default.repository
    change = Change(repository, candidate.tip, pull.head_sha)
    site = VersionedChange(change, candidate.settings)
    inputs = ReviewInputs(
        description=pull.description,
        waivers=state.waivers(conversation),
        default_branch=_default_branch(candidate, scanner),
    )
    report = check(change, candidate.settings, inputs)
    outdated = tuple(_outdated(report))
    obstacles = outdated or tuple(_conflicts(site, pull.head_sha))
    # Errors in pages that have been left behind are not worth anyone's time.
    errors = () if outdated else fixable_errors(report)
    entries = frozenset(() if outdated else _entries(site))
    commits = revisions(repository, candidate.tip, pull.head_sha)
    return PullContent(revisions=commits, errors=errors, obstacles=obstacles, entries=entries)


def duplicates(candidates: Mapping[int, Candidate], contents: Mapping[int, PullContent]) -> dict[int, Obstacle]:
    """The same edit for another branch is a backport, and a pull request built on another repeats it on purpose."""
    editors: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)
    for number, content in contents.items():
        if len({api for _, api in content.entries}) <= MAX_ENTRIES_OF_A_DUPLICATE:
            for entry in sorted(content.entries):
                editors[candidates[number].pull.base_branch, *entry].append(number)
    below = {number: {revision.id for revision in found.revisions[1:]} for number, found in contents.items()}
    shared: defaultdict[int, defaultdict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (_, _, api), numbers in editors.items():
        for one, other in permutations(numbers, 2):
            ours, theirs = (candidates[number].pull.head_sha for number in (one, other))
            if ours not in below[other] and theirs not in below[one]:
                shared[one][other].append(api)
    obstacles = {}
    for number, others in shared.items():
        language, named = candidates[number].settings.language, sorted(others)[:MAX_DUPLICATES]
        apis = some(list(dict.fromkeys(api for other in named for api in others[other])), language, _MOST_NAMED)
        links = listing([Trusted(link(f"#{other}", candidates[other].pull.url)) for other in named], language)
        obstacles[number] = Obstacle("duplicate", _DUPLICATE.format(language, apis=apis, pulls=links), tuple(named))
    return obstacles


def _default_branch(candidate: Candidate, scanner: PullRequestScanner) -> DefaultBranch | None:
    if candidate.pull.base_branch == scanner.default_branch:
        return None
    at_opening = tip_at(scanner.default, candidate.pull.created_at)
    return DefaultBranch(scanner.default, lambda: scanner.default_branch, at_opening)


def _outdated(report: Report) -> Iterator[Obstacle]:
    for finding in report.findings:
        for kind in ("moved", "superseded"):
            if kind in finding.tags:
                yield Obstacle(kind, finding.message.render(report.language))


def _conflicts(site: VersionedChange, head: str) -> Iterator[Obstacle]:
    change, language = site.change, site.settings.language
    if change.tip is not change.base and (paths := conflicting_paths(change.tip, head)):
        docs = set(site.docs_paths)
        pages = some(sorted(paths, key=lambda path: path not in docs), language, _MOST_NAMED)
        yield Obstacle("conflicts", _CONFLICTS.format(language, pages=pages))


def fixable_errors(report: Report) -> tuple[str, ...]:
    """Evidence is left out: gathering it costs requests, and the summary's record has the outcome."""
    return tuple(
        _PLACED.format(report.language, path=f"{basename(first.path)}:{first.line}", message=first.message)
        for first, *_ in grouped(report.findings)
        if first.severity == "error" and "evidence" not in first.tags
    )


def _entries(site: VersionedChange) -> Iterator[tuple[str, str]]:
    for page in changed_pages(site):
        yield from ((page.path, entry.name) for edit in page.entries for entry in (edit.old, edit.new) if entry)
    review = site.settings.review
    for path in site.docs_paths:
        yield from (("", api) for kind in (review.api, review.mapping) if kind and (api := kind.api_of(path)))
