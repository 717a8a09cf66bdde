"""Finding a module's file in a tree, as Python's import system would."""

from collections.abc import Collection, Sequence

from docsbot.evidence.source.scopes import SourceModule
from docsbot.model.errors import UnreadableFileError
from docsbot.model.paths import join
from docsbot.model.tree import Tree

_COMPILED = (".so", ".pyd", ".pyx", ".pyc")


class NotFetchedError(Exception):
    """Interrupts a look-up that needs this file, so that the files of many look-ups can be fetched together."""

    def __init__(self, path: str) -> None:
        self.path = path


class ModuleFinder:
    def __init__(self, tree: Tree, roots: Sequence[str]) -> None:
        self.tree = tree
        self.fetched: Collection[str] | None = None
        """While this is set, reading any other file raises NotFetchedError."""
        self._roots = [root.strip("/").removeprefix("./").removesuffix(".") for root in roots]
        self._modules: dict[str, SourceModule | None] = {}

    def packages(self) -> set[str]:
        """The names that can be imported from the roots. A tree that is itself a package has none at its top."""
        roots = (root for root in self._roots if root or not self.tree.kind("__init__.py"))
        names = {name.partition(".")[0] for root in roots for name in self.tree.children(root)}
        return {name for name in names if name.isidentifier() and self._root_of(name) is not None}

    def get(self, name: str) -> SourceModule | None:
        """None when the tree has no such module."""
        if name not in self._modules:
            path, folder = self._locate(name)
            self._modules[name] = (
                SourceModule(name, path, "" if path == folder else self.text(path), folder) if path else None
            )
        return self._modules[name]

    def exists(self, name: str) -> bool:
        """Unlike `get`, this reads no file."""
        return bool(self._locate(name)[0])

    def _root_of(self, package: str) -> str | None:
        """A folder of that name is not enough: Paddle keeps its C++ in `paddle/`, beside `python/paddle/`."""
        return next((root for root in self._roots if self._source_file(join(root, package))), None)

    def _source_file(self, stem: str) -> str | None:
        paths = (f"{stem}/__init__.py", f"{stem}.py", f"{stem}/__init__.pyi", f"{stem}.pyi")
        return next((path for path in paths if self.tree.kind(path)), None)

    def _locate(self, name: str) -> tuple[str | None, str | None]:
        """The module's file, and its folder if it is a package."""
        root = self._root_of(name.partition(".")[0])
        if root is None:
            return None, None
        stem = join(root, name.replace(".", "/"))
        if path := self._source_file(stem):
            return path, stem if path.startswith(f"{stem}/") else None
        parent, _, last = stem.rpartition("/")
        for sibling in self.tree.children(parent):
            if sibling.startswith(f"{last}.") and sibling.endswith(_COMPILED):
                return join(parent, sibling), None
        # A folder without `__init__.py` is a package too. A link or a submodule may be one.
        kind = self.tree.kind(stem)
        return (stem, stem if kind == "directory" else None) if kind not in (None, "file") else (None, None)

    def text(self, path: str) -> str | None:
        """None for anything but a readable file of Python."""
        if not path.endswith((".py", ".pyi")) or self.tree.kind(path) != "file":
            return None
        if self.fetched is not None and path not in self.fetched:
            raise NotFetchedError(path)
        try:
            return self.tree.text(path)
        except UnreadableFileError:
            return None
