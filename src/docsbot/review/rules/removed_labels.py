"""References, anywhere in the docs, that a change broke by removing their label."""

from collections.abc import Iterator, Sequence

from docsbot.git import FileChange
from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Language, Message
from docsbot.review.page import RstPage
from docsbot.review.rule import Violation, replace, violation
from docsbot.review.rules.rst_references import references
from docsbot.review.silencing import is_silenced
from docsbot.review.suggestions import Suggestions
from docsbot.site.docs_tree import DocsTree

REMOVED_LABEL = Rule(
    "rst/removed-label",
    "error",
    Message("A label was removed or renamed, but is still referred to.", "标签已删除或改名，却仍被引用。"),
)
REMOVED = Message(
    "This change removes the label {label} from {page}, but this line still refers to it.",
    "本次改动删除了 {page} 中的标签 {label}，但这一行仍在引用它。",
)


def broken_references(
    files: Sequence[FileChange], base: DocsTree, head: DocsTree, language: Language
) -> Iterator[Finding]:
    """Those that the change itself wrote are left to `rst/reference`."""
    removed = {label: fate for file in files for label, fate in _removed(file, base, head)}
    paths = {path for label in removed for path in head.mentions.get(label, ())}
    old_paths = {file.path: file.old_path for file in files}
    for path in sorted(filter(head.settings.covers, paths)):
        page = RstPage(path, head.text(path), head)
        old_text = base.text(old_paths.get(path, path) or "").lower()
        faults = [found for label, found in _references(page, removed) if label in old_text]
        # A page that the change edits may have other suggestions for the same lines.
        suggestions = Suggestions(page, [] if path in old_paths else faults)
        for found in faults:
            if not is_silenced(REMOVED_LABEL.id, page.lines, found.line, ()):
                line = found.line
                first, last, text = suggestions.around(line) if suggestions.cures(found) else (line, line, None)
                message = found.message.format(language, **found.values)
                yield REMOVED_LABEL.finding(message, path, first, last, suggestion=text)


def _removed(file: FileChange, base: DocsTree, head: DocsTree) -> Iterator[tuple[str, tuple[str, str | None]]]:
    """Each label that is gone from the docs, with its page and the label that took its place."""
    if not (file.old_path and file.old_path.endswith(".rst")):
        return
    before, after = base.labels_on(file.old_path), head.labels_on(file.path)
    gone, new = before.keys() - after.keys(), after.keys() - before.keys()
    successor = after[min(new)] if len(gone) == len(new) == 1 else None
    # `api/name` asks for the right label back, so references must not follow a wrong one.
    right = head.settings.api and head.settings.api.label_of(file.path)
    for label in gone:
        if label not in head.labels:
            yield label, (file.old_path, successor if not right or successor == right else None)


def _references(page: RstPage, removed: dict[str, tuple[str, str | None]]) -> Iterator[tuple[str, Violation]]:
    for target, line, column, _ in references(page):
        if target.lower() in removed:
            source, successor = removed[target.lower()]
            edit = replace(line, column, target, successor) if successor else None
            yield target.lower(), violation(line, REMOVED, edit, label=target, page=source)
