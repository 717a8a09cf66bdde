"""From the faults on both sides of a change to findings: only the new ones, each with its line's suggestion."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from docsbot.git import Change, FileChange
from docsbot.model.errors import UnreadableFileError
from docsbot.model.findings import GRAVEST_FIRST, Finding, Rule
from docsbot.model.messages import Language, run_together
from docsbot.model.settings import Settings
from docsbot.projects.paddle.rules.mapping_index import STALE_INDEX, stale_index_rows
from docsbot.review.page import ApiPage, MapPage, TextPage, open_page
from docsbot.review.rule import PageRule, Violation
from docsbot.review.rules.files import UNREADABLE, conflict_findings, unreadable_finding
from docsbot.review.rules.registry import PAGE_RULES
from docsbot.review.rules.removed_labels import REMOVED_LABEL, broken_references
from docsbot.review.rules.rst_references import unknown_reference
from docsbot.review.silencing import is_silenced
from docsbot.review.suggestions import Suggestions
from docsbot.site.docs_tree import DocsTree

RULES = [*(page_rule.rule for page_rule in PAGE_RULES), REMOVED_LABEL, STALE_INDEX, UNREADABLE]
MOST_SENTENCES = 3

Faults = dict[tuple[Rule, int], list[Violation]]
"""By rule and line."""


def review_files(files: Sequence[FileChange], change: Change, settings: Settings) -> list[Finding]:
    head, base = DocsTree(change.head, settings.review), DocsTree(change.base, settings.review)
    rules = [page_rule for page_rule in PAGE_RULES if settings.rules.get(page_rule.rule.id) != "off"]
    pages = [file for file in files if file.path.endswith((".rst", ".md")) and settings.review.covers(file.path)]
    findings = [
        finding
        for file in pages
        if file.status != "deleted"
        for finding in _review_file(file, base, head, rules, settings.language)
    ]
    reported = {(finding.path, finding.line) for finding in findings if finding.rule == unknown_reference.rule.id}
    broken = broken_references(files, base, head, settings.language)
    findings += (finding for finding in broken if (finding.path, finding.line) not in reported)
    findings += stale_index_rows(files, head, settings.language)
    return findings


def _review_file(
    file: FileChange, base: DocsTree, head: DocsTree, rules: Sequence[PageRule], language: Language
) -> list[Finding]:
    try:
        page = open_page(file.path, head.files.text(file.path) or "", head)
    except UnreadableFileError as error:
        return [unreadable_finding(file.path, error.reason, language)]
    if file.old_path:
        page.compare_with(open_page(file.old_path, base.text(file.old_path), base))
    conflicts = conflict_findings(file.path, page.other.text if page.other else "", page.text, language)
    if any(conflict.severity == "error" for conflict in conflicts):
        return conflicts  # The rules would read the markers as markup, and "fix" them.
    return [*conflicts, *review_page(page, rules, language)]


def review_page(page: TextPage, rules: Sequence[PageRule], language: Language) -> list[Finding]:
    faults = _faults(page, rules)
    edited = {edit.line for alike in faults.values() for found in alike for edit in found.edits}
    if page.other and not edited <= page.reworded:
        # Applying a suggestion rewords its line, so the line's other notes have to be in that suggestion already.
        page = page.with_reworded(edited)
        faults = _faults(page, rules)
    suggestions = Suggestions(page, [found for alike in faults.values() for found in alike])
    findings = []
    for (rule, line), alike in faults.items():
        if cured := [found for found in alike if suggestions.cures(found)]:
            findings.append(_finding(rule, cured, page, language, *suggestions.around(line)))
        if left := [found for found in alike if not suggestions.cures(found)]:
            findings.append(_finding(rule, left, page, language, line, line, None))
    return sorted(findings, key=lambda finding: finding.line)


def _faults(page: TextPage, rules: Sequence[PageRule]) -> Faults:
    faults: Faults = defaultdict(list)
    for page_rule in rules:
        for found in _introduced(page_rule, page):
            faults[page_rule.rule, found.line].append(found)
    markers = page.settings.skip_markers
    return {key: alike for key, alike in faults.items() if not is_silenced(key[0].id, page.lines, key[1], markers)}


def _introduced(page_rule: PageRule, page: TextPage) -> Iterator[Violation]:
    """The faults that the page did not have before, and the notes on lines that the change reworded."""
    faults = list(page_rule.find(page)) if isinstance(page, page_rule.kind) else []
    if not (faults and isinstance(page.other, page_rule.kind)):
        yield from faults
        return
    old = Counter(map(_identity, page_rule.find(page.other)))
    # Of several alike, those on untouched lines are the old ones.
    for found in sorted(faults, key=lambda found: found.line in page.own_lines):
        old[_identity(found)] -= 1
        is_note = (found.severity or page_rule.rule.severity) == "note"
        if old[_identity(found)] < 0 or (is_note and found.line in page.reworded):
            yield found


def _identity(found: Violation) -> Hashable:
    return found.message, repr(found.values)


def _finding(
    rule: Rule,
    faults: Sequence[Violation],
    page: TextPage,
    language: Language,
    first: int,
    last: int,
    suggestion: str | None,
) -> Finding:
    distinct = islice({_identity(found): found for found in faults}.values(), MOST_SENTENCES)
    return rule.finding(
        run_together((found.message.format(language, **found.values) for found in distinct), language),
        page.path,
        first,
        last,
        api=page.api if isinstance(page, ApiPage | MapPage) else None,
        suggestion=suggestion,
        severity=min((found.severity or rule.severity for found in faults), key=GRAVEST_FIRST.index),
    )
