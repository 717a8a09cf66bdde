"""Opening the pages under review, each beside the page that it is compared with."""

from collections.abc import Iterator, Sequence

from docsbot.model.cache import scoped_cache
from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import PAGE_SUFFIXES, is_text
from docsbot.pages.page import Page
from docsbot.review.catalog import active_rules
from docsbot.review.context import Review
from docsbot.review.page import DocsPage, most_specific
from docsbot.site.change import Copy
from docsbot.site.docs_tree import DocsTree
from docsbot.site.placeholders import expand
from docsbot.site.tree import PageLocation
from docsbot.site.versions import Version

Kinds = Sequence[type[DocsPage]]


@scoped_cache(1)
def open_pages(review: Review) -> list[DocsPage]:
    """Each is of the most specific kind that takes it. One that cannot be read is noted and passed over."""
    pages = list(_open_pages(review, page_kinds(review)))
    for page in pages:
        page.review = (page.other or page).review = review
    return pages


def page_kinds(review: Review) -> Kinds:
    return list({rule.scope for rule in active_rules(review) if issubclass(rule.scope, DocsPage)})


def _open_pages(review: Review, kinds: Kinds) -> Iterator[DocsPage]:
    site, all_pages = review.site, review.inputs.all_pages
    copies = [] if all_pages else [site.copy(page, version) for page in site.subjects for version in page.touched_in]
    opened = {copy.path: page for copy in copies if copy and (page := open_versioned(review, kinds, copy))}
    yield from opened.values()
    rest = [path for path in review.paths if path not in opened and is_text(path) and review.change.head.kind(path)]
    review.change.head.prefetch(rest)
    old_paths = {file.path: file.old_path for file in review.files} if rest and not all_pages else {}
    for path in rest:
        try:
            if page := _open_other(review, kinds, path, old_paths.get(path)):
                yield page
        except UnreadableFileError as error:
            site.unreadable[error.path] = error.reason


def open_versioned(review: Review, kinds: Kinds, copy: Copy) -> DocsPage | None:
    if not isinstance(copy.new, Page):
        return None
    page = _parsed(kinds, copy.path, review.head, copy.new, copy.version)
    if isinstance(copy.old, Page):
        page.compare_with(_parsed(kinds, copy.old_path, review.base, copy.old, copy.version))
    return page


def _open_other(review: Review, kinds: Kinds, path: str, old_path: str | None) -> DocsPage | None:
    tree = review.site.head
    place = tree.place(path)
    if place and not place.version.frozen:
        if review.inputs.all_pages:
            return _parsed(kinds, path, review.head, tree.page(place.version, path), place.version)
        if not review.site.base.find(place.set_index, place.version):
            return _open_in_new_version(review, kinds, path, place)
    is_skipped = place and not review.settings.review.covers(path)
    if is_skipped or not path.lower().endswith(PAGE_SUFFIXES):
        return None
    page = most_specific(kinds, path, review.head)(path, review.change.head.text(path) or "", review.head)
    if old_path:
        page.compare_with(
            most_specific(kinds, old_path, review.base)(old_path, review.base.text(old_path), review.base)
        )
    return page


def _open_in_new_version(review: Review, kinds: Kinds, path: str, place: PageLocation) -> DocsPage:
    """A new version starts as a copy of a neighbour, whose faults are not this change's."""
    head, base = review.site.head, review.site.base
    page = _parsed(kinds, path, review.head, head.page(place.version, path), place.version)
    versions = base.sets[place.set_index]
    older = [version for version in versions if version.order < place.version.order]
    # Sites that write the next version in a directory of its own make each release from that.
    for version in [*(version for version in versions if not version.number), *older[-1:], *versions[:1]]:
        if (origin := base.path(version, place.name)) and (parsed := base.page(version, origin)):
            page.compare_with(_parsed(kinds, origin, review.base, parsed, version))
            break
    return page


def _parsed(kinds: Kinds, path: str, docs: DocsTree, parsed: Page | None, version: Version) -> DocsPage:
    text = expand(parsed.text, version) if parsed else ""
    return most_specific(kinds, path, docs)(path, text, docs, parsed, version)
