"""Finding the version directories, and deciding which of them an edit must reach."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from posixpath import basename

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.errors import DocsbotError
from docsbot.model.paths import is_glob
from docsbot.model.settings.versions import VersionSettings
from docsbot.model.tree import Tree

_STAGES = ("dev", "nightly", "snapshot", "edge", "next", "canary", "alpha", "a", "beta", "b", "preview", "pre", "rc")
"""The kinds of prerelease, in the order in which they come before a release."""
_PRERELEASE = rf"[._-]?(?P<stage>{'|'.join(_STAGES)})(?![a-z])(?:[._-]?(?P<serial>[0-9]{{1,9}}))?"
_NUMBER = rf"(?i)(?P<digits>[0-9]{{1,9}}(?:[._-][0-9]{{1,9}})*)(?P<suffix>\.x|{_PRERELEASE}|)"


class Version(Struct, frozen=True):
    directory: str
    label: str
    """As people say it: `2.7.1` for `pytorch_2-7-1`, and the directory's own name when it has no number."""
    number: tuple[int, ...]
    frozen: bool = False
    stage: tuple[int, int] = (len(_STAGES), 0)
    """Orders the prereleases of one number, and puts the release after them."""
    rank: int = 0
    """Its place in `versions.order`, or else that of the listed version that it follows."""

    @property
    def order(self) -> tuple[int, bool, tuple[int, ...], tuple[int, int]]:
        """Oldest first. A directory with no number holds the version being written, so it is the newest."""
        return self.rank, not self.number, self.number, self.stage

    @property
    def is_prerelease(self) -> bool:
        return self.stage[0] < len(_STAGES)

    def is_called(self, name: str) -> bool:
        """People write 2.9 for 2.9.0 and 2.7 for 2.7.1, with or without a `v`, or give the directory."""
        name = name.strip("/").lower()
        if name in (self.label.lower(), self.directory.lower(), basename(self.directory).lower()):
            return True
        before, named, after = split_version(name)
        is_number = before in ("", "v") and not after and named.label[-1:].isdigit() and not named.is_prerelease
        is_precise = len(named.number) >= min(2, len(self.number))
        return bool(self.number) and is_number and is_precise and _starts_with(self.number, named.number)

    def has_release(self, release: str) -> bool:
        """`2.12.0+cpu` is a build of 2.12.0 and of 2.12, and 2.12.1 is a release only of the latter."""
        if not self.number:
            return release.lower() == self.label.lower()
        before, named, _ = split_version(release.partition("+")[0])
        return before in ("", "v", "V") and bool(named.number) and _starts_with(named.number, self.number)


def split_version(name: str) -> tuple[str, Version, str]:
    """The version that a name spells, and the text around it: `pytorch_`, 2.7.1 and nothing for `pytorch_2-7-1`."""
    found = max(re.finditer(_NUMBER, name), key=lambda each: len(each["digits"]), default=None)
    if not found:
        return "", Version(name, name or ".", ()), ""
    parts = re.split("[._-]", found["digits"])
    stage = _STAGES.index(found["stage"].lower()) if found["stage"] else len(_STAGES), int(found["serial"] or 0)
    version = Version(name, ".".join(parts) + found["suffix"], tuple(map(int, parts)), stage=stage)
    return name[: found.start()], version, name[found.end() :]


def find_sets(snapshot: Tree, settings: VersionSettings) -> list[list[Version]]:
    """Each independent set of copies, oldest version first."""
    return [_find_set(snapshot, patterns, settings) for patterns in (settings.dirs, *settings.other_sets)]


def no_versions(settings: VersionSettings) -> DocsbotError:
    where = ", ".join(settings.dirs) or "not set; `docsbot init` finds them"
    return DocsbotError(f"there are no version directories to compare (versions.dirs: {where})")


def called(name: str, versions: Sequence[Version]) -> list[Version]:
    """The version that `name` means in each set. A name that fits two versions of a set means the closer fit."""
    fitting = [version for version in versions if version.is_called(name)]
    exact = [version for version in fitting if version.label == name.removeprefix("v")]
    return exact or fitting


def must_reach(source: Version, target: Version, versions: Sequence[Version], settings: VersionSettings) -> bool:
    """Whether the policy demands an edit to `source` in `target` too, and does not merely offer it."""
    return is_maintained(target, versions, settings) and (settings.policy == "all" or target.order > source.order)


def is_maintained(version: Version, versions: Sequence[Version], settings: VersionSettings) -> bool:
    return not settings.newest or version in versions[-settings.newest :]


def _find_set(snapshot: Tree, patterns: Sequence[str], settings: VersionSettings) -> list[Version]:
    found = {}
    listed = [_version(directory.strip("/"), directory) for directory in settings.order]
    for pattern in patterns:
        for directory in snapshot.glob(pattern, "directory"):
            version = _version(directory, pattern)
            # A glob also catches neighbours such as `faq`. A directory without a number has to be named in full.
            if version.number or not is_glob(pattern) or _listed_at(version, listed) is not None:
                frozen = any(version.is_called(name) or _matches(directory, name) for name in settings.frozen)
                found[directory] = replace(version, frozen=frozen, rank=_rank(version, listed))
    # Only one version can be the one being written. A preset lists the places where it may be, the likeliest last.
    unnumbered = [version for version in found.values() if not version.number and _listed_at(version, listed) is None]
    return sorted(
        (version for version in found.values() if version not in unnumbered[:-1]), key=lambda each: each.order
    )


def _listed_at(version: Version, listed: Sequence[Version]) -> int | None:
    """Another set, such as a translation, has the same versions in other directories."""
    same = (n for n, each in enumerate(listed) if each.directory == version.directory)
    return next(same, next((n for n, each in enumerate(listed) if each.label == version.label), None))


def _rank(version: Version, listed: Sequence[Version]) -> int:
    """A release that is not listed follows the one before it by number, so the list need not grow with each."""
    if (place := _listed_at(version, listed)) is not None:
        return place
    releases = [
        n for n, each in enumerate(listed) if each.number and not each.is_prerelease and each.order < version.order
    ]
    return max(releases, default=-bool(listed)) if version.number else len(listed)


def _version(directory: str, pattern: str) -> Version:
    names = directory.split("/")
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    # The number is in the name that the glob varies, else in the last one.
    name = next((name for name, part in zip(names[::-1], parts[::-1], strict=False) if is_glob(part)), names[-1])
    return replace(split_version(name)[1], directory=directory)


def _starts_with(number: tuple[int, ...], start: tuple[int, ...]) -> bool:
    return (*number, 0, 0)[: len(start)] == start


def _matches(directory: str, pattern: str) -> bool:
    return is_glob(pattern) and (fnmatchcase(directory, pattern) or fnmatchcase(basename(directory), pattern))
