"""The files that result from applying a review's suggestions. Nothing is written here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from docsbot.model.findings import Finding
from docsbot.model.patch import Patch
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree, decode
from docsbot.pages.endings import rewritten
from docsbot.review.proof import prove


def plan_fix(head: Tree, findings: Sequence[Finding], settings: Settings) -> Patch:
    """The suggestions, less those for a page that they would leave with a new error."""
    patch = apply_suggestions(head, findings)
    # An error that stays may read differently once its line has been tidied.
    staying = {(finding.path, finding.rule) for finding in unfixed(findings, patch) if finding.severity == "error"}
    return prove(patch, head, settings, excused=lambda error: (error.path, error.rule) in staying)


def apply_suggestions(head: Tree, findings: Iterable[Finding]) -> Patch:
    """Apply the suggestions among `findings`, which `check` returned for `head`. Every other byte is kept."""
    by_path: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_path[finding.path].append(finding)
    contents: dict[str, bytes] = {}
    applied: list[Finding] = []
    for path, on_page in by_path.items():
        chosen = _compatible(on_page)
        applied += (finding for finding in on_page if _replacement(finding) in chosen)
        if chosen and (original := head.read(path)) is not None:
            lines = decode(original, path).split("\n")
            for first, last, text in sorted(chosen, reverse=True):
                lines[first - 1 : last] = [text]
            contents[path] = rewritten(original, "\n".join(lines))
    return Patch(files=contents, fixed=tuple(applied))


def unfixed(findings: Iterable[Finding], patch: Patch) -> list[Finding]:
    """The errors and warnings that have no suggestion, or one that the patch leaves out."""
    fixed = set(patch.fixed)
    return [finding for finding in findings if finding.severity != "note" and finding not in fixed]


def _replacement(finding: Finding) -> tuple[int, int, str] | None:
    return None if finding.suggestion is None else (finding.line, finding.end_line, finding.suggestion)


def _compatible(findings: Sequence[Finding]) -> set[tuple[int, int, str]]:
    """Replacements of which no two touch the same line. The findings of one line usually share one."""
    chosen, taken = set(), set[int]()
    for first, last, text in filter(None, map(_replacement, findings)):
        if taken.isdisjoint(range(first, last + 1)):
            taken.update(range(first, last + 1))
            chosen.add((first, last, text))
    return chosen
