"""Choosing the preset and the settings that suit a repository."""

import glob
import re
from collections.abc import Sequence
from contextlib import suppress
from posixpath import join
from typing import Any

import msgspec
from msgspec import Struct

from docsbot.cli.init.layout import DocsLayout, VersionSet, find_layout, release_notes
from docsbot.git import Commit
from docsbot.git.history import all_paths
from docsbot.model.errors import DocsbotError, UnreadableFileError
from docsbot.model.messages import Language
from docsbot.model.paths import PAGE_SUFFIXES
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.model.settings.versions import VersionSettings
from docsbot.pages.page import parse_page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.versions import find_sets

SAMPLE_PAGES = 20


class Choice(Struct, frozen=True, kw_only=True):
    preset: str | None = None
    language: Language
    versions: dict[str, Any] = {}
    """What the preset does not say already."""
    support: dict[str, Any] = {}
    archives: tuple[str, ...] = ()


def choose(snapshot: Commit) -> Choice:
    paths = [path for path in all_paths(snapshot) if path.isprintable()]
    if _is_paddle(paths):
        return Choice(preset="paddle", language=_preset("paddle").language)
    layout = find_layout(paths)
    if not layout.sets:
        raise DocsbotError(
            "found no committed directories that hold versions of the same pages, such as docs/1.0 and docs/2.0; "
            f"list yours under `versions: dirs:` in {SETTINGS_FILE}, and run this again"
        )
    ascend = _preset("ascend")
    # Its English twin may have more pages.
    known = _directories(snapshot, ascend.versions.dirs)
    sets = sorted(layout.sets, key=lambda found: known.isdisjoint(found.directories))
    sample = _sample(snapshot, sets[0].directories[-1])
    has_tables = _has_support_tables(sample, ascend)
    preset = _preset_for(sets[0], has_tables)
    versions = _versions(snapshot, DocsLayout(tuple(sets), layout.archives), paths, _preset(preset).versions)
    if not preset:
        versions["policy"] = "all" if has_tables else "forward"
    words = {key: getattr(ascend.support, key) for key in ("labels", "supported", "unsupported")}
    return Choice(
        preset=preset,
        language=_language(sample),
        versions=versions,
        support=msgspec.to_builtins(words) if has_tables and not preset else {},
        archives=layout.archives,
    )


def _preset(name: str | None) -> Settings:
    return load_settings(name and f"extends: {name}")


def _is_paddle(paths: Sequence[str]) -> bool:
    review = _preset("paddle").review
    assert review.api
    assert review.mapping
    return any((review.api.api_of(path) or "").startswith("paddle.") or review.mapping.api_of(path) for path in paths)


def _preset_for(main: VersionSet, has_tables: bool) -> str | None:
    if has_tables:
        return "ascend" if main.prefix == "pytorch_" else None
    return "docusaurus" if main.parent.endswith("versioned_docs") else None


def _versions(snapshot: Commit, layout: DocsLayout, paths: Sequence[str], preset: VersionSettings) -> dict[str, Any]:
    main, *others = map(_patterns, layout.sets)
    wanted = {directory for found in layout.sets for directory in found.directories}
    caught = _directories(snapshot, [pattern for patterns in (main, *others) for pattern in patterns])
    around = tuple(f"{directory}/" for found in layout.sets for directory in found.unnumbered)
    versions = {
        "dirs": main if _directories(snapshot, preset.dirs) != set(layout.sets[0].directories) else [],
        "order": layout.sets[0].order,
        "other_sets": others,
        "frozen": sorted(caught - wanted),
        "exclude": [f"{glob.escape(archive)}/*" for archive in layout.archives if archive.startswith(around)]
        + release_notes(paths, layout.sets),
    }
    return {key: value for key, value in versions.items() if value}


def _patterns(found: VersionSet) -> list[str]:
    """A glob, so that the next release needs no change to the settings."""
    return [glob.escape(join(found.parent, found.prefix)) + "[0-9]*", *map(glob.escape, found.unnumbered)]


def _directories(snapshot: Commit, patterns: Sequence[str]) -> set[str]:
    return {version.directory for version in find_sets(snapshot, VersionSettings(dirs=tuple(patterns)))[0]}


def _sample(snapshot: Commit, directory: str) -> list[str]:
    """The texts of pages from all over a version."""
    pages = [path for path in snapshot.files(directory) if path.lower().endswith(PAGE_SUFFIXES)]
    texts = []
    for path in pages[:: len(pages) // SAMPLE_PAGES + 1]:
        with suppress(UnreadableFileError):
            texts.append(snapshot.text(path) or "")
    return texts


def _has_support_tables(sample: Sequence[str], settings: Settings) -> bool:
    """One such table does not make a site of prose a support matrix."""
    vocabulary = Vocabulary(settings.support)
    with_entries = sum(any(entry.support for entry in parse_page(text, vocabulary).entries()) for text in sample)
    return with_entries > 0 and with_entries * 3 >= len(sample)


def _language(sample: Sequence[str]) -> Language:
    # Japanese shares the characters, and has kana besides.
    chinese = sum(
        bool(re.search("[\u4e00-\u9fff]{2}", text)) and not re.search("[\u3040-\u30ff]", text) for text in sample
    )
    return "zh" if chinese * 2 > len(sample) else "en"
