"""A file on its way from one version or branch to another, and which files correspond between the two."""

from collections.abc import Callable
from posixpath import dirname

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.paths import join
from docsbot.model.tree import Tree
from docsbot.site.generators.base import below
from docsbot.site.placeholders import for_version, templatize_path
from docsbot.site.site import Site
from docsbot.site.versions import Version


class Location(Struct, frozen=True):
    """Where a file is, or would be."""

    tree: Tree
    path: str
    version: Version | None = None
    find: Callable[[str], str | None] | None = None
    """In a target: looks for a file of the source that is not at the corresponding path."""

    @property
    def exists(self) -> bool:
        return self.tree.kind(self.path) == "file"


class Transfer(Struct, frozen=True):
    source_before: Location
    source_after: Location
    target_before: Location
    target_path: str

    @property
    def target_after(self) -> Location:
        """Its path after the patch, in the tree as it is before."""
        return replace(self.target_before, path=self.target_path)


def mapped(path: str, source: Location, target: Location) -> str | None:
    """The path that is to `target` what `path` is to `source`. None for a file outside the source's version."""
    if source.version and target.version:
        inside = below(source.version.directory, path)
        name = inside and for_version(templatize_path(inside, source.version), target.version)
        return name and join(target.version.directory, name)
    here, there = dirname(source.path).split("/"), dirname(target.path).split("/")
    while here and there and here[-1] == there[-1]:
        here, there = here[:-1], there[:-1]
    inside = below("/".join(here), path)
    return inside and join("/".join(there), inside)


def counterpart(path: str, source: Location, target: Location, site: Site) -> str | None:
    """The file in the target's `site` that stands for one of the source's. A shared file stands for itself."""
    twin = mapped(path, source, target)
    if twin and source.version and target.version and not site.same_page(twin):
        # A number in a name need not be the copy's own, as with release notes.
        twin = join(target.version.directory, below(source.version.directory, path) or "")
    found = site.same_page(twin or path)
    if found or not target.find:
        return found
    return target.find(path) or (None if source.version else site.same_page(path))
