"""Keeping links, images, imports and menus whole when pages are carried to another version or branch."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from posixpath import basename, dirname, relpath
from urllib.parse import unquote

from docsbot.git import FileChange
from docsbot.model.messages import Message, Text
from docsbot.model.paths import IMAGE_SUFFIXES, glob_prefix
from docsbot.model.settings import Settings
from docsbot.model.tree import PatchedTree, Tree
from docsbot.pages.hypertext import Reference, with_addresses
from docsbot.site.breaks import DeadReference, SiteChange, dead_reference
from docsbot.site.generators.base import resolved, without_suffix
from docsbot.site.site import LINKING_SUFFIXES, open_site, split_address
from docsbot.site.spelling import respelled
from docsbot.site.suspects import PageScope
from docsbot.sync.menus import carry_menus
from docsbot.sync.references_transfer import Location, Transfer, counterpart, mapped

__all__ = ["Location", "Transfer", "keep_whole", "retarget"]

_RELATIVE = r"""\.\./|\]\((?!https?:|#)|\]: ++(?!https?:)|["']\./|:doc:|\{\{[<%] *+(?:rel)?ref"""
_IMAGE = "(?i)" + "|".join(map(re.escape, IMAGE_SUFFIXES))
_ANOTHER_PICTURE = Message("{address} is another picture there.", "{address} 在该处是另一张图片。")
_WOULD_BE_DEAD = Message("{address} would lead nowhere there.", "{address} 在该页面中会失效。")
_IN_USE = Message("{page} still uses it, as {address}.", "{page} 仍通过 {address} 引用该文件。")


def retarget(text: str, source: Location, target: Location, settings: Settings, arriving: Container[str] = ()) -> str:
    """The source's text, with each relative address that would be dead in the target written for its depth and names.

    `arriving` are the source's files that the change adds or renames. The target is about to get them too.
    """
    if not source.path.endswith(LINKING_SUFFIXES) or not re.search(_RELATIVE, text):
        return text
    # The placeholders for a version's number are no text to a parser.
    generator = open_site(source.tree, settings).generator(source.path)
    page = generator.read(source.path, re.sub("[\ud800-\udfff]", "{", text))
    addresses = [(found, _retargeted(found, source, target, settings, arriving)) for found in page.references]
    changed = [(reference, new) for reference, new in addresses if new and new != reference.address]
    return with_addresses(text, changed) if changed else text


def _retargeted(
    reference: Reference, source: Location, target: Location, settings: Settings, arriving: Container[str]
) -> str | None:
    address = unquote(split_address(reference)[0])
    is_relative = address and not re.match(r"[/@]|\w++:", address)
    if not is_relative or not (path := open_site(source.tree, settings).leads_to(reference, source.path)):
        return None
    site, twin = open_site(target.tree, settings), mapped(path, source, target)
    if path in arriving and target.find and not target.version:
        twin = target.find(path)
    if twin and path in arriving:
        if relpath(twin, dirname(target.path) or ".") == relpath(path, dirname(source.path) or "."):
            return None
        site = open_site(PatchedTree(target.tree, {twin: source.tree.read(path)}), settings)
    # A translation falls back on its original, which is in another version but is no shared file.
    elif twin or target.find or path.startswith(resolved(dirname(source.path), address)):
        twin = counterpart(path, source, target, site)
    return respelled(site, target.path, reference, twin) if twin and not site.leads_to(reference, target.path) else None


def keep_whole(
    transfers: Sequence[Transfer], files: Mapping[str, bytes | None], settings: Settings
) -> tuple[dict[str, bytes], dict[str, Text]]:
    """The menus to write along with `files`, and by target path why a transfer has to be left out.

    Leaving one out can break a reference in another, so ask again until none is declined.
    """
    if not transfers:
        return {}, {}
    tree = transfers[0].target_before.tree
    menus, declined = carry_menus(transfers, files, settings)
    patched = PatchedTree(tree, {**files, **menus})
    changes = [*_file_changes(transfers, patched), *(FileChange(path, "modified", path) for path in menus)]
    change = SiteChange(open_site(tree, settings), open_site(patched, settings), changes, {})
    by_path = {path: transfer for transfer in transfers for path in (transfer.target_before.path, transfer.target_path)}
    tops = ("".join(path.partition("/")[:2]) if "/" in path else "" for path in by_path)
    scope = PageScope(tuple({*tops, *map(glob_prefix, settings.docs)}))
    for dead in change.broken(scope):
        blamed = (by_path.get(path or "") for path in (dead.led_to, dead.page, dead.destination.path))
        if (transfer := next(filter(None, blamed), None)) and _is_worse_than_source(dead, transfer, settings):
            message = _WOULD_BE_DEAD if transfer.target_path == dead.page else _IN_USE
            declined.setdefault(transfer.target_path, message(page=dead.page, address=dead.reference.address))
    for transfer in transfers:
        if address := _another_picture(transfer, patched, settings):
            declined.setdefault(transfer.target_path, _ANOTHER_PICTURE(address=address))
    return menus, declined


def _another_picture(transfer: Transfer, patched: Tree, settings: Settings) -> str | None:
    """The address of an image that the source has just gained, where the target has long had its own of that name."""
    source, before = transfer.source_after, transfer.source_before.tree
    if not source.path.endswith(LINKING_SUFFIXES) or not re.search(_IMAGE, source.tree.text_or_empty(source.path)):
        return None
    ours, theirs = open_site(source.tree, settings), open_site(patched, settings)
    shown = (ours.leads_to(found, source.path) for found in ours.hypertext(source.path).references)
    new = {basename(path): path for path in shown if path and re.search(_IMAGE, path) and not before.kind(path)}
    for reference in theirs.hypertext(transfer.target_path).references if new else ():
        path = theirs.leads_to(reference, transfer.target_path)
        if not path or basename(path) not in new:
            continue
        # A picture that the same change gives the target is that version's own, and is meant.
        is_older = before.kind(path) or source.tree is not transfer.target_before.tree
        if is_older and patched.read_binary(path) != source.tree.read_binary(new[basename(path)]):
            return reference.address
    return None


def _file_changes(transfers: Sequence[Transfer], patched: Tree) -> Iterator[FileChange]:
    for transfer in transfers:
        old, path = transfer.target_before, transfer.target_path
        if not old.exists:
            yield FileChange(path, "added", None)
        elif not patched.kind(path):
            yield FileChange(old.path, "deleted", old.path)
        else:
            yield FileChange(path, "modified" if path == old.path else "renamed", old.path)


def _is_worse_than_source(dead: DeadReference, transfer: Transfer, settings: Settings) -> bool:
    """What is dead in the source too is for the check to report. What is sound there has to be in the tree."""
    source = transfer.source_after
    site = open_site(source.tree, settings)
    is_own = dead.page == transfer.target_path
    page = source.path if is_own else counterpart(dead.page, transfer.target_after, source, site)
    is_shared = not is_own and page == dead.page and source.tree is transfer.target_before.tree
    if not page or is_shared or dead.reference.kind == "entry":
        return dead.is_certain
    references, (name, fragment) = site.hypertext(page).references, _name(dead.reference)
    alike = [reference for reference in references if _name(reference) == (name, fragment)]
    # A link that finds its page again is no worse for an anchor that it never found.
    lost = [
        each
        for each in references
        if dead.lacks_anchor and _name(each)[1] == fragment and not site.leads_to(each, page)
    ]
    if any(dead_reference(site, page, reference) for reference in (*alike, *lost)):
        return False
    return dead.is_certain or (not dead.lacks_anchor and any(site.leads_to(reference, page) for reference in alike))


def _name(reference: Reference) -> tuple[str, str]:
    """What stays of an address in another version, whose number and depth it may hold."""
    address, fragment = split_address(reference)
    return re.sub(r"\d", "", without_suffix(basename(address.rstrip("/")))), fragment
