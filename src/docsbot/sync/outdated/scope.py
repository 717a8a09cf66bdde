"""Which files are docs, also for a change that began before the docs moved."""

from collections.abc import Sequence

from msgspec.structs import replace

from docsbot.model.errors import DocsbotError
from docsbot.model.paths import glob_prefix
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import Tree


def may_be_docs(path: str, settings: Settings) -> bool:
    """Judged by the name alone, so that most pull requests need no closer look."""
    sets = (settings.versions.dirs, *settings.versions.other_sets)
    return settings.names_as_docs(path) or any(path.startswith(glob_prefix(glob)) for globs in sets for glob in globs)


def settings_text(snapshot: Tree) -> str | None:
    """None also for a file that cannot be read."""
    try:
        return snapshot.text(SETTINGS_FILE)
    except DocsbotError:
        return None


def with_former_docs(settings: Settings, former_text: str | None, tip: Tree) -> Settings:
    """Add the places that the settings at the merge base name and that the target branch no longer has.

    Whoever moves the docs changes the settings too, and the pull requests left behind would stop counting as docs.
    The merge base is the target branch's own history, so this takes nothing from the change.
    """
    if former_text is None:
        return settings
    try:
        former = load_settings(former_text)
    except DocsbotError:
        return settings
    dirs = [glob for glob in former.versions.dirs if not tip.glob(glob, "directory")]
    return replace(
        settings,
        docs=_with_lost(settings.docs, former.docs, tip),
        versions=replace(settings.versions, dirs=tuple(dict.fromkeys([*settings.versions.dirs, *dirs]))),
        support=replace(settings.support, pages=_with_lost(settings.support.pages, former.support.pages, tip)),
        review=replace(settings.review, pages=_with_lost(settings.review.pages, former.review.pages, tip)),
    )


def _with_lost(globs: Sequence[str], former: Sequence[str], tip: Tree) -> tuple[str, ...]:
    lost = (glob for glob in former if not tip.kind(glob_prefix(glob).rpartition("/")[0]))
    return tuple(dict.fromkeys([*globs, *lost]))
