"""References, anywhere in the docs, that a change broke by removing their label."""

from collections.abc import Iterator

from docsbot.git import FileChange
from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.review.context import Review
from docsbot.review.rule import replace, rule
from docsbot.review.rules.rst_references import references
from docsbot.review.styled_page import RstPage
from docsbot.site.docs_tree import DocsTree

REMOVED = Message(
    "This change removes the label {label} from {page}, but this line still refers to it.",
    "本次改动删除了 {page} 中的标签 {label}，但这一行仍在引用它。",
)


@rule(
    "rst/removed-label",
    "error",
    Review,
    Message("A label was removed or renamed, but is still referred to.", "标签已删除或改名，却仍被引用。"),
)
def broken_references(review: Review) -> Iterator[Violation]:
    """Those in a paragraph that the change edits are left to `rst/reference`."""
    base, head = review.base, review.head
    removed = {label: fate for file in review.files for label, fate in _removed(file, base, head)}
    old_paths = {file.path: file.old_path for file in review.files}
    for path in sorted(
        filter(head.settings.covers, {path for label in removed for path in head.mentions.get(label, ())})
    ):
        page, edited = (RstPage(path, head.text(path), head) for _ in range(2))
        edited.compare_with(RstPage(path, base.text(old_paths.get(path, path) or ""), base))
        for target, line, column, _ in sorted(set(references(page)).difference(references(edited))):
            if target.lower() in removed:
                source, successor = removed[target.lower()]
                edits = (replace(line, column, target, successor),) if successor else ()
                yield Violation(line, REMOVED(label=target, page=source), edits, path=path)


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
