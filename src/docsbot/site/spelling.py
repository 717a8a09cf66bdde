"""Writing an address that leads to a given file, in the manner of another address."""

import re
from collections.abc import Iterator
from posixpath import dirname, relpath, splitext
from urllib.parse import quote, unquote

from msgspec.structs import replace

from docsbot.model.paths import PAGE_SUFFIXES
from docsbot.pages.hypertext import Reference
from docsbot.site.generators.base import Destination
from docsbot.site.site import Site, split_address


def respelled(site: Site, page: str, like: Reference, target: str) -> str | None:
    """The address, with the query and fragment of `like`, by which `page` reaches `target`. Each is tried out."""
    from difflib import SequenceMatcher

    old = split_address(like)[0]
    addresses = dict.fromkeys(_styled(address, old, like.kind) for address in _addresses(site, page, like, target))
    ranked = sorted(
        addresses,
        key=lambda new: (
            _start(new) != _start(old),
            _names_file(new) != _names_file(old),
            -SequenceMatcher(None, old, new).ratio(),
        ),
    )
    sound = (new for new in ranked if site.follow(replace(like, address=new), page) == Destination(target, "found"))
    return next((new + like.address[len(old) :] for new in sound), None)


def _addresses(site: Site, page: str, like: Reference, target: str) -> Iterator[str]:
    old = split_address(like)[0]
    if like.kind == "entry" and (names := site.generator(target).names(target)):
        # Docusaurus 2 wants the version before an id, and Docusaurus 3 refuses it.
        yield from (re.sub(r"^(version-[^/]++/)?.*", r"\1", old) + name for name in names)
        return
    route, own_route = site.route(target), site.route(page)
    paths = [_relative(target, dirname(page))]
    tails = ["/".join(target.split("/")[depth:]) for depth in range(target.count("/") + 1)]
    paths += (
        start + tail
        for tail in tails
        for start in dict.fromkeys(["/", "", _start(old)])
        if start != "//" and (start or old[:1] != ".")
    )
    yield from paths
    yield from (splitext(path)[0] for path in paths if not _names_file(old))
    yield from (re.sub(r"/index\.\w+$", "", path) for path in paths if not _names_file(old))
    if route is None:
        return
    if own_route is not None:
        yield _relative(route, dirname(own_route))
    # What stands before the route, be it a host or a base path, is found by trying each start of the old address.
    for end in (slash.end() for slash in re.finditer("/", old) if _start(old)):
        yield from (old[:end] + "/".join(route.split("/")[depth:]) for depth in (0, 1))


def _relative(path: str, directory: str) -> str:
    return relpath(f"/{path}", f"/{directory}") + "/" * path.endswith("/")


def _styled(address: str, old: str, kind: str) -> str:
    needs_dot = old.startswith("./") or (old.startswith(".") and kind == "include")
    if needs_dot and not _start(address) and not address.startswith("."):
        address = f"./{address}"
    if not splitext(address)[1] and address.strip("./"):
        address = address.rstrip("/") + "/" * old.endswith("/")
    if unquote(old) != old and old.isascii():
        return quote(address, safe="/:@")
    is_url = kind in ("link", "image", "html") and " " not in old
    return re.sub(r"[ ()#?]", lambda mark: quote(mark[0]), address) if is_url else address


def _start(address: str) -> str:
    if re.match(r"(?:\w++:)?//", address):
        return "//"
    return next((start for start in ("/", "@site/") if address.startswith(start)), "")


def _names_file(address: str) -> bool:
    return bool(re.search(r"\.[A-Za-z]\w{0,4}$", address)) or address.endswith(PAGE_SUFFIXES)
