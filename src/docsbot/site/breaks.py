"""The references that are dead after a change and were not before it, in any page."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from posixpath import basename, dirname
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from docsbot.git import FileChange
from docsbot.pages.data import FRONT_MATTER
from docsbot.pages.hypertext import Reference
from docsbot.site.generators import may_configure
from docsbot.site.generators.base import Destination, bare_route, resolved, without_suffix
from docsbot.site.site import LINKING_SUFFIXES, Site, split_address
from docsbot.site.suspects import LineChange, Losses, PageScope, is_index


class DeadReference(Struct, frozen=True):
    page: str
    reference: Reference
    destination: Destination
    """If it was found, then it is the anchor that is missing."""
    is_certain: bool
    """False where the build may yet make what the tree lacks."""
    led_to: str | None = None
    """The file that it led to before the change, if it was there."""

    @property
    def lacks_anchor(self) -> bool:
        return self.destination.state == "found"


def dead_reference(site: Site, page: str, reference: Reference) -> DeadReference | None:
    found = site.follow(reference, page)
    if found and found.state != "found":
        return DeadReference(page, reference, found, found.state == "missing")
    if found and site.lacks_anchor(reference, page, found.path):
        return DeadReference(page, reference, found, not site.anchors(found.path).macros)
    return None


def all_dead_references(site: Site, scope: PageScope) -> Iterator[DeadReference]:
    for page in _with_menus(site, scope.pages(site.tree)):
        references = (found for found in site.hypertext(page).references if scope.checks(page, found))
        yield from filter(None, (dead_reference(site, page, reference) for reference in references))


class SiteChange:
    """`copied_from` names, for an added page, the pages before the change whose dead references it may inherit."""

    def __init__(
        self, before: Site, after: Site, files: Sequence[FileChange], copied_from: Mapping[str, Sequence[str]]
    ) -> None:
        self.before, self.after = before, after
        self._files = {file.path: file for file in files}
        self._copied_from = copied_from
        self._edited: set[str] = set()
        """Pages and menus that may have gained a reference."""
        self._moved: set[str] = set()
        """Pages from which every reference may lead elsewhere."""
        self._old_wordings = cache(lambda page: set(map(_wording, before.hypertext(page).references)))
        self._losses = Losses()

    def broken(self, scope: PageScope) -> Iterator[DeadReference]:
        files = self._files.values()
        self.after.tree.prefetch(file.path for file in files if file.status != "deleted" and _is_page(file.path))
        self.before.tree.prefetch(file.old_path for file in files if file.old_path and _is_page(file.old_path))
        for file in files:
            self._study(file, scope)
        if any(map(self._moves_pages, self._files)):
            self._moved.update(_with_menus(self.after, scope.pages(self.after.tree)))
        holders = {*self._edited, *self._moved, *self._bystanders(scope)}
        holders = {page for page in holders if not _is_page(page) or scope.covers(page)}
        self.after.tree.prefetch(holders)
        for page in sorted(holders):
            yield from self._broken_in(page, scope)

    def _study(self, file: FileChange, scope: PageScope) -> None:
        path, old_path = file.path, file.old_path
        self._losses.urls.update(_urls(self.after, path), _urls(self.before, old_path or path))
        if old_path and file.status != "modified":
            self._vacate(old_path)
        if file.status == "deleted":
            return
        if not _is_page(path):
            if re.search(r"(?i)sidebar[^/]*+$|mkdocs\.ya?ml$", path) and self.after.generator(path).menu_syntax(path):
                self._edited.add(path)
            return
        if file.status != "modified":
            self._moved.add(path)
            shown_before = old_path or (self.after.generator(path).original(path) if scope.covers(path) else None)
            if shown_before:
                self._compare_anchors(shown_before, path)
            return
        old, new = self.before.tree.text_or_empty(path), self.after.tree.text_or_empty(path)
        lines = None if path.endswith(".rst") else LineChange(old, new)
        if not lines or lines.may_add_references() or any(url in lines.added for url in _urls(self.after, path)):
            self._edited.add(path)
        if not lines or lines.may_lose_anchors():
            self._compare_anchors(path, path)
        if _front_matter(old) != _front_matter(new):
            self._vacate(path)
            self._moved.add(path)

    def _vacate(self, path: str) -> None:
        self._losses.vacated.add(path)
        self._losses.add_names(self._names(path))
        while (path := dirname(path)) and not self.after.tree.kind(path):
            self._losses.add_names([path])

    def _names(self, path: str) -> Iterator[str]:
        """What an address for the file could end in, before the change."""
        yield without_suffix(path)
        if _is_page(path):
            yield from self.before.generator(path).names(path)
            yield bare_route(self.before.route(path) or "")
            yield from re.findall(r"/[\w/.-]++", _front_matter(self.before.tree.text_or_empty(path)))
        if is_index(path):
            yield dirname(path)

    def _compare_anchors(self, old_path: str, path: str) -> None:
        def lost() -> set[str]:
            return set(self.before.anchors(old_path).names).difference(self.after.anchors(path).names)

        self._losses.add_anchors(path, self._names(old_path), lost)
        # Sphinx refers to a label by its name alone.
        if self.after.generator(path).has_labels:
            self._losses.add_names(set(self.before.hypertext(old_path).ids).difference(self.after.hypertext(path).ids))

    def _moves_pages(self, path: str) -> bool:
        if not may_configure(path):
            return False
        old, new = ([each.layout for each in site.generators_around(path)] for site in (self.before, self.after))
        return old != new

    def _bystanders(self, scope: PageScope) -> Iterator[str]:
        """The other pages and menus that may refer to something lost."""
        self._follow_partials(scope)
        yield from self._losses.reshaped
        yield from self._losses.mentioning(self.after.tree, scope)
        for path in filter(_is_page, self._losses.vacated):
            yield from self.before.generator(path).menus(path)
            if is_index(path):
                yield from filter(_is_page, self.after.tree.files(dirname(path)))

    def _follow_partials(self, scope: PageScope) -> None:
        """A page shows the headings of a partial as its own, and so loses them with it."""
        reshaped = dict(self._losses.reshaped)
        partials = [path for path, lost in reshaped.items() if self.after.generator(path).is_partial(path) and lost()]
        includes = Losses()
        includes.vacated.update(partials)
        includes.add_names(map(without_suffix, partials))
        for page in includes.mentioning(self.after.tree, scope):
            for partial in set(partials).intersection(self.after.included(page)):
                self._losses.add_anchors(page, self._names(page), reshaped[partial])

    def _broken_in(self, page: str, scope: PageScope) -> Iterator[DeadReference]:
        old_page = self._files[page].old_path if page in self._files else page
        references = [found for found in self.after.hypertext(page).references if scope.checks(page, found)]
        if page not in self._moved:
            references = [reference for reference in references if self._is_suspect(reference, old_page)]
        self.after.tree.prefetch(_likely_pages(page, references))
        found = [dead for reference in references if (dead := dead_reference(self.after, page, reference))]
        inherited = self._dead_before(found, filter(None, [old_page, *self._copied_from.get(page, ())]))
        for dead in found:
            if inherited.isdisjoint(_traits(dead)):
                if old_page and _wording(dead.reference) in self._old_wordings(old_page):
                    dead = replace(dead, led_to=self.before.leads_to(dead.reference, old_page))
                yield replace(dead, is_certain=dead.is_certain or self._is_lost_for_good(dead))

    def _is_suspect(self, reference: Reference, old_page: str | None) -> bool:
        """Most links within a page or to another site are followed sooner than the old page is parsed."""
        if not old_page or reference.address.startswith(("#", "http")) or self._losses.may_concern(reference.address):
            return True
        return old_page in self._files and _wording(reference) not in self._old_wordings(old_page)

    def _dead_before(self, now: Sequence[DeadReference], old_pages: Iterable[str]) -> set[Hashable]:
        """The traits of the old pages' dead references, as far as they resemble those that are dead now."""
        endings = {basename(dead.reference.address) for dead in now}
        found = (
            dead_reference(self.before, page, reference)
            for page in (old_pages if now else ())
            for reference in self.before.hypertext(page).references
            if basename(reference.address) in endings
        )
        return {trait for dead in found if dead for trait in _traits(dead)}

    def _is_lost_for_good(self, dead: DeadReference) -> bool:
        """The tree had it, so the build did not make it, and nothing was added that might make it now."""
        if not dead.led_to:
            return False
        return (
            not dead.lacks_anchor
            or self.after.anchors(dead.destination.path).macros <= self.before.anchors(dead.led_to).macros
        )


def _urls(site: Site, path: str) -> list[str]:
    """What every published address of the file holds."""
    return [url.rpartition("//")[2].removeprefix("www.") for url in map(site.url, site.generators_around(path)) if url]


def _with_menus(site: Site, pages: Sequence[str]) -> list[str]:
    site.tree.prefetch(pages)
    menus = {menu for page in pages for menu in site.generator(page).menus(page)}
    return [*pages, *sorted(menu for menu in menus if not _is_page(menu))]


def _likely_pages(page: str, references: Iterable[Reference]) -> Iterator[str]:
    """What following the references will read, near enough to fetch it at once."""
    for reference in references:
        path = resolved(dirname(page), unquote(split_address(reference)[0]))
        yield from [path] if _is_page(path) else (path + suffix for suffix in LINKING_SUFFIXES)


def _traits(dead: DeadReference) -> tuple[Hashable, Hashable]:
    """A dead reference is an old one if it has the same address, or an adjusted one that misses the same thing."""
    return (dead.reference.address, dead.lacks_anchor), (dead.destination, split_address(dead.reference)[1])


def _wording(reference: Reference) -> tuple[str, str]:
    return reference.kind, reference.address


def _front_matter(text: str) -> str:
    """The front matter, if it may say where the page is."""
    found = re.match(FRONT_MATTER, text)
    return found[0] if found and re.search(r"(?im)^\W?(?:id|slug|url|aliases|headless|_?build)\b", found[0]) else ""


def _is_page(path: str) -> bool:
    return path.endswith(LINKING_SUFFIXES)
