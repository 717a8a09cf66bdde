"""Running the page rules over a change. The rules are imported only when it touches a page of theirs."""

from docsbot.git import Change
from docsbot.model.findings import Finding, Rule
from docsbot.model.settings import Settings


def all_rules() -> list[Rule]:
    from docsbot.review.runner import RULES

    return RULES


def reviewed_paths(change: Change, settings: Settings) -> list[str]:
    """The changed files, deleted ones included, that the page rules count as docs."""
    return [file.path for file in change.files if settings.review.covers(file.path)] if settings.review.pages else []


def review_pages(change: Change, settings: Settings) -> list[Finding]:
    """What the change introduced on those pages."""
    if not reviewed_paths(change, settings):
        return []
    from docsbot.review.runner import review_files

    covers = settings.review.covers
    files = [file for file in change.files_with_renames if covers(file.path) or covers(file.old_path or "")]
    return review_files(files, change, settings)
