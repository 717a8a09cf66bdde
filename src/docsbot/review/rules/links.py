"""Links, anchors and menu entries that a change broke, in the pages that it touched and in all others."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from posixpath import basename
from urllib.parse import unquote

from docsbot.model.cache import scoped_cache
from docsbot.model.findings import Severity, Violation
from docsbot.model.messages import Message, Text, sentences
from docsbot.model.paths import glob_prefix, matches
from docsbot.pages.hypertext import Reference
from docsbot.review.context import Review
from docsbot.review.rule import replace, rule
from docsbot.site.breaks import DeadReference, SiteChange, all_dead_references
from docsbot.site.mending import Mender
from docsbot.site.site import Site, open_site, split_address
from docsbot.site.suspects import PageScope
from docsbot.site.versions import Version

_NO_FILE = Message("{address} leads to no page or file.", "{address} 指向的页面或文件不存在。")
_FILE_LOST = Message(
    "{address} led to {path}, and after this change leads nowhere.", "{address} 原本指向 {path}，本次变更后已失效。"
)
_NO_ANCHOR = Message("{page} has no heading or anchor {anchor}.", "{page} 中没有 {anchor} 这个标题或锚点。")
_ANCHOR_LOST = Message(
    "This change takes {anchor} out of {page}, but this line still links to it.",
    "本次变更后 {page} 中已没有 {anchor}，但这一行仍链接到它。",
)
_NO_PAGE_FOR_ENTRY = Message(
    "The menu lists {address}, but there is no such page.", "目录中列有 {address}，但该页面不存在。"
)
_WRITE = Message("Write {address}.", "请改为 {address}。")
_REPEATED = Message("This page has that link {count} times.", "本页共有 {count} 处该链接。")
_UNLISTED = Message("Add the new page {page} to {menus}.", "请把新页面 {page} 加入 {menus}。")


@rule(
    "links/dead",
    "error",
    Review,
    Message("A link, image or import leads to no page or file.", "链接、图片或导入指向的页面或文件不存在。"),
    "general",
    "quotes its fix",
    bad="See [the guide](./instal.md).",
    good="See [the guide](./install.md).",
)
def dead_link(review: Review) -> list[Violation]:
    return _violations(review)["dead"]


@rule(
    "links/anchor",
    "error",
    Review,
    Message("A link names a heading or an anchor that its page lacks.", "链接中的标题或锚点在目标页面中不存在。"),
    "general",
    "quotes its fix",
    bad="See [the steps](./install.md#step).",
    good="See [the steps](./install.md#steps).",
)
def dead_anchor(review: Review) -> list[Violation]:
    return _violations(review)["anchor"]


@rule(
    "links/menu",
    "warning",
    Review,
    Message(
        "A menu lists a page that is not there, or lacks a new one. Where that stops the build, an error.",
        "目录中列有不存在的页面，或缺少新页面。若会导致构建失败，则为错误。",
    ),
)
def stale_menu(review: Review) -> Iterator[Violation]:
    yield from _violations(review)["menu"]
    site = open_site(review.change.head, review.settings)
    for page in review.page_changes if review.settings.versions.menus else ():
        is_new = page.new.text and (not page.old.text or page.former_path)
        if is_new and (lacking := site.menus_lacking(page.version.directory, page.path)):
            yield Violation(1, _UNLISTED(page=basename(page.path), menus=[*map(basename, lacking)]), path=page.path)


@scoped_cache(1)
def _violations(review: Review) -> dict[str, list[Violation]]:
    change, scope = review.change, _scope(review)
    before, after = open_site(change.base, review.settings), open_site(change.head, review.settings)
    files = change.files_with_renames if scope.prefixes else []
    if review.inputs.all_pages:
        found = all_dead_references(after, scope)
    else:
        found = SiteChange(before, after, files, _copied_from(review)).broken(scope)
    mender, touched = Mender(before, after, files), {file.path for file in files}
    by_cause: defaultdict[Hashable, list[DeadReference]] = defaultdict(list)
    for dead in found:
        if dead.is_certain:
            by_cause[dead.page, dead.reference.kind, dead.reference.address].append(dead)
    violations: dict[str, list[Violation]] = defaultdict(list)
    for first, *repeats in by_cause.values():
        is_entry = first.reference.kind == "entry" or after.is_menu_page(first.page)
        address = mender.address(first)
        advice = _WRITE(address=address) if address else _REPEATED(count=len(repeats) + 1) if repeats else None
        # Each line needs its own suggestion. Without one, saying it once is enough.
        for reference in (dead.reference for dead in (first, *(repeats if address else ()))):
            violations["anchor" if first.lacks_anchor else "menu" if is_entry else "dead"].append(
                Violation(
                    reference.line,
                    sentences(_problem(first, is_entry), advice),
                    (replace(reference.line, reference.column, reference.written, address),) if address else (),
                    _severity(first, after),
                    path=first.page,
                    target=None if first.page in touched or review.inputs.all_pages else first.page,
                )
            )
    return violations


def _severity(dead: DeadReference, site: Site) -> Severity | None:
    if dead.reference.kind == "entry" and site.generator(dead.page).is_stopped_by_dead_entries:
        return "error"
    # The published site may have redirects that the tree does not show.
    return "warning" if "://" in dead.reference.address else None


def _problem(dead: DeadReference, is_entry: bool) -> Text:
    address = dead.reference.address
    if dead.lacks_anchor:
        anchor = unquote(split_address(dead.reference)[1])
        return (_ANCHOR_LOST if dead.led_to else _NO_ANCHOR)(page=basename(dead.destination.path), anchor=anchor)
    if is_entry:
        return _NO_PAGE_FOR_ENTRY(address=address)
    return _FILE_LOST(address=address, path=dead.led_to) if dead.led_to else _NO_FILE(address=address)


def _scope(review: Review) -> PageScope:
    settings, versions = review.settings, review.site.head

    def version_of(path: str) -> Version | None:
        return place.version if (place := versions.place(path)) else None

    def covers(path: str) -> bool:
        is_named = not version.frozen if (version := version_of(path)) else settings.names_as_docs(path)
        return is_named and not matches(path, settings.site.generated)

    def checks(page: str, reference: Reference) -> bool:
        """The `rst/` rules know more about labels."""
        return reference.kind != "label" or not (page.endswith(".rst") and settings.review.covers(page))

    directories = [
        f"{version.directory}/".lstrip("/") for found in versions.sets for version in found if not version.frozen
    ]
    return PageScope(
        (*directories, *map(glob_prefix, (*settings.docs, *settings.review.pages))), covers, checks, version_of
    )


def _copied_from(review: Review) -> dict[str, list[str]]:
    """For each page of a new version directory, its copies in the versions that were there, which it may stem from."""
    base, head = review.site.base, review.site.head
    copies = {}
    for file in review.change.files:
        if (
            file.status == "added"
            and (place := head.place(file.path))
            and not base.find(place.set_index, place.version)
        ):
            versions = base.sets[place.set_index]
            older = [version for version in versions if version.order < place.version.order]
            paths = (base.path(version, place.name) for version in (*older[-1:], *versions[len(older) :][:1]))
            copies[file.path] = [path for path in paths if path]
    return copies
