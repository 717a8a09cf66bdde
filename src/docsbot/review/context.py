"""Everything that a rule can ask about the change under review."""

from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec import Struct

from docsbot.evidence.inputs import Evidence, EvidenceRequest
from docsbot.git import Change, FileChange
from docsbot.git.history import DefaultBranch
from docsbot.model.report import Waiver
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.site.change import VersionedChange
from docsbot.site.docs_tree import DocsTree
from docsbot.site.entry_changes import PageChange, changed_pages


class ReviewInputs(Struct, frozen=True, kw_only=True):
    """What a review knows beyond the change and the settings."""

    description: str = ""
    waivers: Sequence[Waiver] = ()
    """Those given outside the description."""
    evidence: Callable[[EvidenceRequest], Evidence] | None = None
    """Called once, and only if the change claims something."""
    source: Tree | None = None
    """The source of the package that the pages describe."""
    pull_request: int | None = None
    file_url: str | None = None
    """The forge's address of a file at the head commit, with `{path}` in it."""
    default_branch: DefaultBranch | None = None
    """With it, pages that moved there from the target branch are found too."""
    all_pages: bool = False
    """Review every page as if it were new."""


class Review:
    """An analysis that several rules share is a function of this, under `scoped_cache`."""

    def __init__(self, site: VersionedChange, inputs: ReviewInputs | None = None) -> None:
        self.site = site
        self.change: Change = site.change
        self.settings: Settings = site.settings
        self.inputs = inputs or ReviewInputs()
        self.base = DocsTree(self.change.base, self.settings)
        self.head = DocsTree(self.change.head, self.settings)

    @cached_property
    def page_changes(self) -> list[PageChange]:
        """What the change does to the entries of each versioned page."""
        return changed_pages(self.site)

    @cached_property
    def files(self) -> list[FileChange]:
        """The changed files that `docs` or `review.pages` names, with renames found."""
        names = self.settings.names_as_docs
        if not any(names(file.path) for file in self.change.files):
            return []
        return [file for file in self.change.files_with_renames if names(file.path) or names(file.old_path or "")]

    @cached_property
    def paths(self) -> list[str]:
        """The docs files under review: those that the change touches, deleted ones included, or else all."""
        if not self.inputs.all_pages:
            return self.site.docs_paths
        files = self.change.head.files()
        return [path for path in files if self.settings.names_as_docs(path) or self.site.head.place(path)]
