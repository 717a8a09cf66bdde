"""Recognising a site that keeps each version on a branch of its own."""

import glob
import re
from collections import Counter
from collections.abc import Sequence
from posixpath import splitext

from msgspec import Struct

from docsbot.git import Commit
from docsbot.git.history import all_paths, branch_tips
from docsbot.model.paths import IMAGE_SUFFIXES, PAGE_SUFFIXES
from docsbot.site.versions import split_version

# `upgrade-to-2.1` and `dependabot/pip/sphinx-7.2` hold numbers too.
_RELEASE = r"(?i)(?:(?:releases?|rel|stable|branch|version|docs|maint\w*|support|lts)[-_/]?)?[vr]?"
_MOST_READ = 3
_MOST_PAGES = 0.8


class ReleaseBranches(Struct, frozen=True):
    names: list[str]
    """Oldest first."""
    docs: list[str]
    """The globs for the `docs` setting."""


def find_release_branches(head: Commit) -> ReleaseBranches | None:
    """None unless some branch is named for a release and has many of the same pages."""
    paths = [path for path in all_paths(head) if path.isprintable() and not path.startswith(".")]
    pages = {path for path in paths if path.lower().endswith(PAGE_SUFFIXES)}
    tips = branch_tips(head.repository)
    names = sorted(filter(_names_a_release, tips), key=lambda name: split_version(name)[1].order)
    shared = (pages.intersection(all_paths(Commit(head.repository, tips[name]))) for name in names[-_MOST_READ:])
    if len(pages) < 2 or not any(2 * len(found) >= len(pages) for found in shared):
        return None
    return ReleaseBranches(names, _docs_globs(pages, paths))


def _names_a_release(branch: str) -> bool:
    before, version, _ = split_version(branch)
    return bool(version.number and re.fullmatch(_RELEASE, before) and (before or "." in branch))


def _docs_globs(pages: set[str], paths: Sequence[str]) -> list[str]:
    """One directory if it holds nearly all the pages, and otherwise every page, with the directories of images."""
    top, count = Counter(path.partition("/")[0] for path in pages).most_common(1)[0]
    # A project's README and the like stand beside its docs.
    outside = sum("/" not in path and splitext(path)[0].isupper() for path in pages)
    if top not in pages and count >= _MOST_PAGES * (len(pages) - outside):
        return [f"{glob.escape(top)}/*"]
    images = {path.partition("/")[0] for path in paths if "/" in path and path.lower().endswith(IMAGE_SUFFIXES)}
    return [
        *sorted({f"*{splitext(path)[1]}" for path in pages}),
        *(f"{glob.escape(name)}/*" for name in sorted(images)),
    ]
