"""What a change claims on mapping pages: a new page, or a changed mapping."""

from msgspec import Struct

from docsbot.git import Change
from docsbot.model.errors import UnreadableFileError
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.projects.paddle.mapping_page import ParsedMapping, parse_mapping

CanonicalForm = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]


class MappingClaim(Struct, frozen=True):
    api: str
    path: str
    page: ParsedMapping
    is_new: bool

    @property
    def canonical_form(self) -> CanonicalForm:
        return _canonical_form(self.page)


def find_mapping_claims(change: Change, settings: Settings) -> list[MappingClaim]:
    """Pages are known by their API, so one that moves to another folder claims nothing."""
    where = settings.review.mapping
    files = [(file, api) for file in change.files if where and (api := where.api_of(file.path))]
    before = {api: file.path for file, api in files if file.status != "added"}
    claims: dict[str, MappingClaim] = {}
    for file, api in files:
        page = _read(change.head, file.path)
        if page is None or _is_exempt(page, settings):
            continue
        # A renamed file keeps its title.
        old_path = file.old_path or before.get(api) or before.get(page.api or "")
        old = _read(change.base, old_path) if old_path else None
        if old is None or _is_exempt(old, settings) or _canonical_form(old) != _canonical_form(page):
            claims[api] = MappingClaim(api, file.path, page, is_new=old is None)
    return list(claims.values())


def _read(snapshot: Tree, path: str) -> ParsedMapping | None:
    try:
        text = snapshot.text(path)
    except UnreadableFileError:
        return None  # The page rules report it.
    return None if text is None else parse_mapping(text)


def _is_exempt(page: ParsedMapping, settings: Settings) -> bool:
    return page.category in settings.evidence.matchers.exempt


def _canonical_form(page: ParsedMapping) -> CanonicalForm:
    """Each target API with the arguments that it renames. Wording, order and examples are no part of a mapping."""
    mappings = set()
    for comparison in page.comparisons:
        renames = {(" ".join(row.source), " ".join(row.target)) for row in comparison.rows if row.source and row.target}
        target = comparison.target.name if comparison.target else ""
        mappings.add((target, tuple(sorted((old, new) for old, new in renames if old != new))))
    return tuple(sorted(mappings))
