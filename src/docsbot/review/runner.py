"""Running rules: from their violations to findings, only the new ones, each with its line's suggestion."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from docsbot.model.cache import scoped_cache
from docsbot.model.findings import GRAVEST_FIRST, Finding, Violation
from docsbot.model.messages import sentences
from docsbot.model.settings import Settings
from docsbot.review.catalog import active_rules
from docsbot.review.context import Review
from docsbot.review.opening import open_pages, open_versioned, page_kinds
from docsbot.review.page import DocsPage, most_specific
from docsbot.review.rule import Rule
from docsbot.review.silencing import is_silenced
from docsbot.review.suggestions import Suggestions
from docsbot.site.change import Copy, VersionedChange

MOST_SENTENCES = 3

Found = tuple[Rule, Violation]


def run_rules(review: Review, rules: Sequence[Rule]) -> list[Finding]:
    kinds, pages = page_kinds(review), {page.path: page for page in open_pages(review)}
    by_path: defaultdict[str, list[Found]] = defaultdict(list)
    for rule in rules:
        for found in rule.check(review) if rule.scope is Review else ():
            by_path[found.path].append((rule, found))
    findings = []
    for path in dict.fromkeys([*pages, *by_path]):
        if page := pages.pop(path, None):
            page, found_here = _page_violations(page, rules, review.settings)
        else:
            page = most_specific(kinds, path, review.head)(path, review.head.text(path), review.head)
            found_here = []
        findings += _findings(page, found_here + _audible(by_path[path], page, review.settings), review.settings)
    return findings


def sync_blocker(site: VersionedChange, copy: Copy) -> Finding | None:
    """A fault that the change put into a copy, and that carrying its edits would spread."""
    review, rules = _blocking_rules(site)
    page = open_versioned(review, [], copy)
    return next(iter(check_page(page, rules, site.settings)), None) if page else None


@scoped_cache(1)
def _blocking_rules(site: VersionedChange) -> tuple[Review, list[Rule]]:
    review = Review(site)
    return review, [rule for rule in active_rules(review) if "blocks sync" in rule.tags]


def check_page(page: DocsPage, rules: Sequence[Rule], settings: Settings) -> list[Finding]:
    return _findings(*_page_violations(page, rules, settings), settings)


def _page_violations(page: DocsPage, rules: Sequence[Rule], settings: Settings) -> tuple[DocsPage, list[Found]]:
    def run(chosen: Iterable[Rule]) -> list[Found]:
        applying = (rule for rule in chosen if isinstance(page, rule.scope))
        return _audible([(rule, found) for rule in applying for found in _introduced(rule, page)], page, settings)

    fatal = run(rule for rule in rules if "fatal" in rule.tags)
    if any((found.severity or rule.severity) == "error" for rule, found in fatal):
        return page, fatal
    rest = [rule for rule in rules if "fatal" not in rule.tags]
    violations = run(rest)
    edited = {edit.line for _, found in violations for edit in found.edits}
    has_notes = any(rule.severity == "note" and isinstance(page, rule.scope) for rule in rest)
    if page.other and has_notes and edited and not edited <= page.reworded:
        # Applying a suggestion rewords its line, so the line's other notes have to be in that suggestion already.
        page = page.with_reworded(edited)
        violations = run(rest)
    return page, fatal + violations


def _introduced(rule: Rule, page: DocsPage) -> Iterator[Violation]:
    """The violations that the page did not have before, and the notes on lines that the change reworded."""
    violations = list(rule.check(page))
    old = Counter(map(_identity, rule.check(page.other) if violations and isinstance(page.other, rule.scope) else ()))
    if any(0 < old[identity] < count for identity, count in Counter(map(_identity, violations)).items()):
        # Of several alike, those on untouched lines are the old ones.
        violations.sort(key=lambda found: found.line in page.own_lines)
    for found in violations:
        old[_identity(found)] -= 1
        if old[_identity(found)] < 0 or ((found.severity or rule.severity) == "note" and found.line in page.reworded):
            yield found


def _identity(found: Violation) -> Hashable:
    return found.key or (found.api, found.message)


def _audible(violations: Iterable[Found], page: DocsPage, settings: Settings) -> list[Found]:
    markers = settings.review.skip_markers
    return [(rule, found) for rule, found in violations if not is_silenced(rule, page, found.line, markers)]


def _findings(page: DocsPage, violations: Sequence[Found], settings: Settings) -> list[Finding]:
    """One for each rule and line, or two where the suggestion cures only some of its violations."""
    specific = [(rule, found) for rule, found in violations if "general" not in rule.tags]
    explained = {found.line for rule, found in specific if (found.severity or rule.severity) == "error"}
    violations = [
        (rule, found) for rule, found in violations if "general" not in rule.tags or found.line not in explained
    ]
    suggestions = Suggestions(page, [found for _, found in violations])
    groups: defaultdict[Hashable, list[Found]] = defaultdict(list)
    for rule, found in sorted(violations, key=lambda each: each[1].line):
        groups[rule.id, found.line, found.api, found.target, suggestions.cures(found)].append((rule, found))
    findings = []
    for group in groups.values():
        rule, first = group[0]
        line, end_line, text = (
            suggestions.around(first.line) if suggestions.cures(first) else (first.line,) * 2 + (None,)
        )
        messages = list(dict.fromkeys(found.message for _, found in group))[:MOST_SENTENCES]
        gravest = min((found.severity or rule.severity for _, found in group), key=GRAVEST_FIRST.index)
        severity = settings.rules.get(rule.id, gravest)
        assert severity != "off"
        findings.append(
            Finding(
                rule=rule.id,
                severity=severity,
                path=page.path,
                line=line,
                end_line=end_line,
                api=first.api or page.api or None,
                target=first.target,
                suggestion=text,
                message=sentences(*messages),
                syncs=all(found.syncs for _, found in group),
                tags=rule.tags,
            )
        )
    return findings
