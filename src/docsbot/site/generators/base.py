"""What every generator is asked, and the answers that most of them share."""

import posixpath
from collections.abc import Hashable, Iterable, Sequence
from typing import ClassVar, Literal

from msgspec import Struct

from docsbot.model.paths import join
from docsbot.model.tree import Tree
from docsbot.pages.hypertext import Hypertext, ReferenceKind
from docsbot.pages.slugs import github_slug, heading_anchors
from docsbot.site.menus.items import MenuSyntax

MARKDOWN_SUFFIXES = (".md", ".mdx", ".markdown")


class Destination(Struct, frozen=True):
    path: str
    """The file, or where it was looked for."""
    state: Literal["found", "missing", "unsure"]
    """`unsure` is missing from the tree, at a place that the build may fill."""
    route: str | None = None
    """The address that it was looked for at, where a redirect would do as well as a page."""


class Generator:
    """One site in a tree. A route is an address below the site's own, with no slash before it."""

    ignores_anchor_case: ClassVar[bool] = False
    has_labels: ClassVar[bool] = False
    is_stopped_by_dead_entries: ClassVar[bool] = False

    def __init__(self, tree: Tree, root: str, configuration: str | None) -> None:
        """`root` is the directory that the generator runs in."""
        self.tree, self.root, self.configuration = tree, root, configuration
        self.is_near_a_site = True
        """False where no address with a host can lead back into the tree."""
        self._routes: dict[str, dict[str, str]] = {}

    @property
    def url(self) -> str:
        """Where the site is published, if its configuration says so."""
        return ""

    @property
    def layout(self) -> Hashable:
        """What in the configuration bears on where references lead."""
        return None

    def builds(self, path: str) -> bool:
        """Whether the file is among the site's sources."""
        raise NotImplementedError

    def read(self, path: str, text: str) -> Hypertext:
        raise NotImplementedError

    def follow(self, kind: ReferenceKind, address: str, page: str) -> Destination | None:
        """Where an address without its fragment leads from a page. None if only the build could tell."""
        raise NotImplementedError

    def route(self, path: str) -> str | None:
        """None for a file that is no page, or whose address cannot be known."""
        return None

    def is_partial(self, path: str) -> bool:
        """Whether the file is only shown within other pages."""
        return False

    def at(self, route: str) -> Destination | None:
        """What the site serves there."""
        return None

    def anchors(self, page: Hypertext) -> list[str]:
        return [*heading_anchors(page.headings, github_slug, has_explicit_ids=False), *page.ids]

    def other_spellings(self, path: str, page: Hypertext) -> list[str]:
        """What a link may write for the page's anchors, although the built page has no such id."""
        return []

    def has_anchor_elsewhere(self, anchor: str, page: str) -> bool:
        """Whether a link from `page` works although its destination lacks the anchor."""
        return False

    def identity(self, path: str) -> str:
        """What is the same for all the names that a page's file may have."""
        return path

    def original(self, path: str) -> str | None:
        """The page that is shown when this translation is not there."""
        return None

    def names(self, path: str) -> list[str]:
        """What a reference can call the page, besides its file and its route."""
        return []

    def menus(self, path: str) -> list[str]:
        """The generator's own menus that could list the page."""
        return []

    def menu_syntax(self, path: str) -> MenuSyntax | None:
        return None

    def file(self, *paths: str) -> Destination | None:
        """The first of the files that is there. What lies beyond a link or a submodule cannot be known."""
        for path in paths:
            if self.tree.kind(path) == "file":
                return Destination(path, "found")
        if not paths or any(map(self._is_out_of_sight, paths)):
            return None
        return Destination(paths[0], "missing")

    def page_at(self, route: str, directory: str, guesses: Iterable[str]) -> str | None:
        """The page below `directory` with that route. A right guess at its file saves looking at all the others."""
        wanted = bare_route(route)
        for path in guesses:
            if self.tree.kind(path) == "file" and (own := self.route(path)) is not None and bare_route(own) == wanted:
                return path
        if directory not in self._routes:
            self._routes[directory] = {bare_route(own): path for own, path in self.all_routes(directory)}
        return self._routes[directory].get(wanted)

    def all_routes(self, directory: str) -> Iterable[tuple[str, str]]:
        """Each route that a page below `directory` answers at, with the page."""
        return ((route, path) for path in self.tree.files(directory) if (route := self.route(path)) is not None)

    def pages_setting(self, keys: Sequence[str], directory: str) -> set[str]:
        """The pages that may have one of these keys in their front matter. One search saves reading all the rest."""
        globs = [join(directory, f"*{suffix}") for suffix in MARKDOWN_SUFFIXES]
        found = {path for path, _, _ in self.tree.grep(f"^[\"']?({'|'.join(keys)})[\"']? *[:=]", *globs)}
        self.tree.prefetch(found)
        return found

    def _is_out_of_sight(self, path: str) -> bool:
        while path and not self.tree.kind(path):
            path = posixpath.dirname(path)
        return self.tree.kind(path) in ("symbolic link", "submodule")


def resolved(directory: str, address: str) -> str:
    """The path that `address` gives from `directory`. It starts with `..` if it leaves the repository."""
    path = posixpath.normpath(join(directory, address.lstrip("/")))
    return "" if path == "." else path


def resolved_route(route: str, address: str) -> str:
    """The route that a browser makes of a link on the page at `route`."""
    start = "" if address.startswith("/") else posixpath.dirname(route)
    return posixpath.normpath(f"/{start}/{address}").strip("/")


def bare_route(route: str) -> str:
    """Servers answer alike with and without a closing slash, `index.html` and `.html`."""
    return f"/{route}".removesuffix("/index.html").removesuffix(".html").strip("/")


def below(directory: str, path: str) -> str | None:
    """The rest of `path`, if it is in `directory` or is that directory."""
    if not directory:
        return path
    return path[len(directory) + 1 :] if f"{path}/".startswith(f"{directory}/") else None


def without_suffix(path: str) -> str:
    return posixpath.splitext(path)[0]
