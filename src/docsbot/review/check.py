"""A change, its settings and its evidence in; a Report out. No network and no writes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from docsbot.evidence.inputs import Evidence
from docsbot.git import Change
from docsbot.model.cache import cache_scope
from docsbot.model.findings import Finding
from docsbot.model.messages import Message
from docsbot.model.report import Report, Waiver
from docsbot.model.settings import Settings
from docsbot.review.catalog import adjusted, settings_findings
from docsbot.review.claims import review_claims
from docsbot.review.mirroring import review_mirroring
from docsbot.review.rules.files import unreadable_finding
from docsbot.review.rules.review import review_pages, reviewed_paths
from docsbot.review.rules.support import review_support
from docsbot.review.summary import summarise_edits
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import changed_pages
from docsbot.site.previews import previews
from docsbot.sync.waivers import parse_waivers

if TYPE_CHECKING:
    from docsbot.sync.outdated.moves import DefaultBranch

_NO_DOCS_CONFIGURED = Message(
    "The settings name no docs, so nothing was checked. `docsbot init` writes them.",
    "配置中没有指定文档，因此未做任何检查。可运行 `docsbot init` 生成配置。",
)


@cache_scope()
def check(
    change: Change,
    settings: Settings,
    *,
    description: str = "",
    waivers: Sequence[Waiver] = (),
    evidence: Evidence | None = None,
    pull_request: int | None = None,
    file_url: str | None = None,
    default_branch: "DefaultBranch | None" = None,
) -> Report:
    """`waivers` are those given outside the description; `file_url` is described in `previews`.

    With `default_branch`, pages that moved there from the target branch are found too.
    """
    language = settings.language
    site = VersionedChange(change, settings)
    pages = changed_pages(site)
    mirroring = review_mirroring(site, pages, list(dict.fromkeys([*parse_waivers(description), *waivers])))
    claims = review_claims(change, settings, pages, evidence or Evidence(), description)
    edits, rewrites = summarise_edits(pages, mirroring.lagging, language)
    outdated = adjusted(_outdated(site, default_branch), settings)
    has_moved = any(finding.rule == "mirror/moved" for finding in outdated)
    findings = [
        *outdated,
        *(unreadable_finding(path, reason, language) for path, reason in site.unreadable.items()),
        *settings_findings(change, language),
        *review_support(pages, change.head, settings),
        *mirroring.findings,
        *review_pages(change, settings),
        *claims.findings,
    ]
    paths = list(dict.fromkeys([*site.touched_paths, *reviewed_paths(change, settings)]))
    links, notice = previews([path for path in paths if change.head.kind(path)], settings, pull_request, file_url)
    return Report(
        language=language,
        pages=tuple(paths or (finding.path for finding in outdated)),
        versions=tuple(dict.fromkeys(version.label for version in site.compared_versions)),
        findings=tuple(adjusted(dict.fromkeys(findings), settings)),
        edits=tuple(edits),
        claims=claims.claims,
        waivers=tuple(mirroring.waivers),
        previews=tuple(links),
        preview_notice=notice,
        remarks=(
            *_unconfigured(settings),
            *site.remarks(has_moved=has_moved),
            *rewrites,
            *mirroring.remarks,
            *claims.remarks,
        ),
        can_sync=mirroring.can_sync,
        every_cell=settings.evidence.every_cell,
        file_url=file_url,
    )


def _unconfigured(settings: Settings) -> list[str]:
    return [] if settings.has_docs else [_NO_DOCS_CONFIGURED.format(settings.language)]


def _outdated(site: VersionedChange, default_branch: "DefaultBranch | None") -> list[Finding]:
    if site.tip is site.base and default_branch is None:
        return []
    from docsbot.review.rules.outdated import review_outdated

    return list(filter(None, [review_outdated(site, default_branch)]))
