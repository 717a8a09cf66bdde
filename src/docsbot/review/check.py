"""A change, its settings and its evidence in; a Report out. No network and no writes."""

from docsbot.git import Change
from docsbot.model.cache import cache_scope
from docsbot.model.messages import Message
from docsbot.model.report import Report
from docsbot.model.settings import Settings
from docsbot.review.catalog import active_rules
from docsbot.review.claims import review_claims
from docsbot.review.context import Review, ReviewInputs
from docsbot.review.mirroring import review_mirroring
from docsbot.review.runner import run_rules
from docsbot.review.summary import summarise_edits
from docsbot.site.change import VersionedChange
from docsbot.site.previews import previews

_NO_DOCS_CONFIGURED = Message(
    "The settings name no docs, so nothing was checked. `docsbot init` writes them.",
    "配置中没有指定文档，因此未做任何检查。可运行 `docsbot init` 生成配置。",
)


@cache_scope()
def check(change: Change, settings: Settings, inputs: ReviewInputs | None = None) -> Report:
    review = Review(VersionedChange(change, settings), inputs)
    site, inputs = review.site, review.inputs
    mirroring, claims = review_mirroring(review), review_claims(review)
    findings = run_rules(review, active_rules(review))
    edits, rewrites = summarise_edits(review.page_changes, mirroring.lagging)
    shown = [path for path in site.docs_paths if change.head.kind(path)]
    links, preview_notice = previews(shown, change.head, settings, inputs.pull_request, inputs.file_url)
    left_behind = [finding for finding in findings if "moved" in finding.tags or "superseded" in finding.tags]
    return Report(
        language=settings.language,
        pages=tuple(review.paths or (finding.path for finding in left_behind)),
        versions=tuple(dict.fromkeys(version.label for version in site.compared_versions)),
        in_step=not (any(mirroring.violations.values()) or left_behind),
        findings=tuple(findings),
        edits=tuple(edits),
        claims=claims.claims,
        waivers=tuple(mirroring.waivers),
        previews=tuple(links),
        preview_notice=preview_notice,
        notices=(
            *([] if settings.has_docs else [_NO_DOCS_CONFIGURED()]),
            *site.notices(has_moved=any("moved" in finding.tags for finding in left_behind)),
            *rewrites,
            *mirroring.notices,
            *claims.notices,
        ),
        can_sync=mirroring.can_sync,
        every_cell=settings.evidence.every_cell,
        file_url=inputs.file_url,
    )
