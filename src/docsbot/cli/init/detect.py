"""Choosing the preset and the settings that suit a repository."""

import glob
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, pairwise
from posixpath import commonpath, dirname, join, splitext
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from docsbot.cli.init.layout import DocsLayout, VersionSet, find_layout, is_foreign, release_notes
from docsbot.git import Commit
from docsbot.git.history import all_paths
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Language
from docsbot.model.paths import PAGE_SUFFIXES, matches
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings, preset_names, preset_signs
from docsbot.model.settings.support import SupportSettings
from docsbot.model.settings.versions import VersionSettings
from docsbot.pages.page import parse_page
from docsbot.pages.vocabulary import Vocabulary
from docsbot.site.generators import configurations, may_configure, open_generator
from docsbot.site.hosts import preview_url
from docsbot.site.support_discovery import propose_support
from docsbot.site.versions import find_sets

SAMPLE_PAGES = 20
_ALIKE = 0.5
_DOCS_DIRECTORIES = ("docs", "doc")
_SITE_ROOTS = ("", "docs", "doc", "docs/source", "doc/source", "website", "site")


class Choice(Struct, frozen=True, kw_only=True):
    preset: str | None = None
    language: Language
    docs: Sequence[str] = ()
    versions: dict[str, Any] = {}
    """What the preset does not say already."""
    support: SupportSettings | None = None
    preview_url: str | None = None
    archives: tuple[str, ...] = ()


def choose(snapshot: Commit, branch_docs: Sequence[str]) -> Choice:
    """`branch_docs` are the globs of the pages that release branches have too."""
    paths = [path for path in all_paths(snapshot) if path.isprintable()]
    presets = {name: _preset(name) for name, signs in preset_signs().items() if any(matches(p, signs) for p in paths)}
    if whole := next((name for name, preset in presets.items() if not preset.versions.dirs), None):
        return Choice(preset=whole, language=presets[whole].language)
    layout = find_layout(paths)
    layout = replace(layout, sets=tuple(found for found in layout.sets if _holds_copies(snapshot, found)))
    choice = _for_versions(snapshot, layout, paths, presets) if layout.sets else Choice(language="en")
    preset = _preset(choice.preset)
    docs = [] if choice.preset else _site_sources(snapshot, paths) or (() if layout.sets else branch_docs)
    support = choice.support or (None if preset.support.labels.api else _own_tables(snapshot, layout, paths))
    if not (layout.sets or docs or support):
        docs = [f"{top}/*" for top in _DOCS_DIRECTORIES if any(matches(page, [f"{top}/*"]) for page in _pages(paths))]
    if not (layout.sets or docs or support):
        raise DocsbotError(
            "found no committed version directories (such as docs/1.0 and docs/2.0), site or support tables; "
            f"list yours under `versions: dirs:`, `docs:` or `support: pages:` in {SETTINGS_FILE}, and run this again"
        )
    if not layout.sets:
        named = [path for path in paths if matches(path, (*docs, *(support.pages if support else ())))]
        choice = replace(choice, language=_language(_sample(snapshot, named)))
    return replace(
        choice, docs=docs, support=support, preview_url=None if preset.previews.url else preview_url(snapshot)
    )


def _holds_copies(snapshot: Commit, found: VersionSet) -> bool:
    """Lessons and migration guides are numbered too, and have the same file names but not the same text."""
    if found.unnumbered or not found.pages:
        return True
    twins = (
        (path, older + path.removeprefix(newer))
        for newer, older in pairwise(reversed(found.numbered))
        for path in _pages(snapshot.files(newer))
    )
    shared = list(islice(((path, twin) for path, twin in twins if snapshot.kind(twin) == "file"), SAMPLE_PAGES))
    lines = ([set(filter(str.strip, snapshot.text_or_empty(path).split("\n"))) for path in pair] for pair in shared)
    return not shared or any(len(new & old) >= _ALIKE * min(len(new), len(old)) for new, old in lines)


def _for_versions(
    snapshot: Commit, layout: DocsLayout, paths: Sequence[str], presets: Mapping[str, Settings]
) -> Choice:
    """`presets` are those whose files the project has."""
    # A set that a preset names is the main one, though its translation may have more pages.
    known = _directories(snapshot, [pattern for preset in presets.values() for pattern in preset.versions.dirs])
    sets = sorted(layout.sets, key=lambda found: known.isdisjoint(found.directories))
    sample = _sample(snapshot, snapshot.files(sets[0].directories[-1]))
    words = next((found for name in preset_names() if _reads(sample, found := _preset(name).support)), None)
    signs, numbered = preset_signs(), list(snapshot.files(sets[0].numbered[-1]))
    # A preset with a vocabulary suits only pages in its words, and such pages suit no other.
    fitting = (name for name, preset in presets.items() if preset.support == (words or SupportSettings()))
    preset = next((name for name in fitting if any(matches(path, signs[name]) for path in numbered)), None)
    versions = _versions(snapshot, DocsLayout(tuple(sets), layout.archives), paths, _preset(preset).versions)
    if not preset:
        versions["policy"] = "all" if words else "forward"
    borrowed = words and SupportSettings(labels=words.labels, supported=words.supported, unsupported=words.unsupported)
    return Choice(
        preset=preset,
        language=_language(sample),
        versions=versions,
        support=None if preset else borrowed,
        archives=layout.archives,
    )


def _site_sources(snapshot: Commit, paths: Sequence[str]) -> list[str]:
    """The globs of what a generator builds from a usual place, or else of all sites, such as one for each language."""
    pages = [path for path in _pages(paths) if not path.startswith(".")]
    usual = next(filter(None, (_built_from(snapshot, root, pages) for root in _SITE_ROOTS)), None)
    roots = sorted({dirname(path) for path in paths if may_configure(path) and not is_foreign(path)})
    return usual or list(dict.fromkeys(each for root in roots for each in _built_from(snapshot, root, pages)))


def _built_from(snapshot: Commit, root: str, pages: Sequence[str]) -> list[str]:
    for name, configuration in configurations(snapshot, root):
        if built := list(filter(open_generator(name, snapshot, root, configuration).builds, pages)):
            # Pages at the top of a repository stand among its scripts, so they are told by their endings.
            folder = commonpath(list(map(dirname, built)))
            return [f"{glob.escape(folder)}/*"] if folder else sorted({f"*{splitext(path)[1]}" for path in built})
    return []


def _pages(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path.lower().endswith(PAGE_SUFFIXES)]


def _own_tables(snapshot: Commit, layout: DocsLayout, paths: Sequence[str]) -> SupportSettings | None:
    """The newest version speaks for the others. Pages in versions are read without being named."""
    versions = tuple(f"{directory}/" for found in layout.sets for directory in found.directories)
    newest = f"{layout.sets[0].directories[-1]}/" if layout.sets else ""
    others = tuple(top for top in (*versions, *(f"{archive}/" for archive in layout.archives)) if top != newest)
    proposal = propose_support(snapshot, [p for p in paths if not p.startswith(others)], only_main=bool(layout.sets))
    return proposal and replace(proposal, pages=tuple(page for page in proposal.pages if not page.startswith(versions)))


def _preset(name: str | None) -> Settings:
    return load_settings(name and f"extends: {name}")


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


def _sample(snapshot: Commit, paths: Iterable[str]) -> list[str]:
    """The texts of pages from all over these files."""
    pages = _pages(paths)
    return list(map(snapshot.text_or_empty, pages[:: len(pages) // SAMPLE_PAGES + 1]))


def _reads(sample: Sequence[str], words: SupportSettings) -> bool:
    """Whether these are support pages in those words. One table does not make a site of prose a support matrix."""
    vocabulary = Vocabulary(words)
    with_entries = sum(any(entry.support for entry in parse_page(text, vocabulary).entries()) for text in sample)
    return with_entries > 0 and with_entries * 3 >= len(sample)


def _language(sample: Sequence[str]) -> Language:
    # Japanese shares the characters, and has kana besides.
    chinese = sum(
        bool(re.search("[\u4e00-\u9fff]{2}", text)) and not re.search("[\u3040-\u30ff]", text) for text in sample
    )
    return "zh" if chinese * 2 > len(sample) else "en"
