"""Small Python packages in memory, and what docsbot finds in them."""

from textwrap import dedent

from docsbot.evidence.source.definitions import MissingName
from docsbot.evidence.source.package import PackageSource
from docsbot.model.tree import PatchedTree
from docsbot.pages.signatures import write_parameters


def tree_of(files):
    return PatchedTree(None, {path: t if isinstance(t, bytes) else dedent(t).encode() for path, t in files.items()})


def source_of(files, conventions=None):
    return PackageSource(tree_of(files), ("src", ""), conventions)


def found(source, api):
    """The signatures with ` | ` between them, or else "missing" or "unknown"."""
    definition = source.find(api)
    if definition is None or isinstance(definition, MissingName):
        return "missing" if definition else "unknown"
    return " | ".join(f"({', '.join(write_parameters(overload))})" for overload in definition.overloads)
