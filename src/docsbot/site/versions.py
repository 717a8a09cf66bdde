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

_NUMBER = re.compile(r"\d{1,9}(?:[._-]\d{1,9})*")


class Version(Struct, frozen=True):
    directory: str
    label: str
    """As people say it: `2.7.1` for `pytorch_2-7-1`, and the directory's own name when it has no number."""
    number: tuple[int, ...]
    frozen: bool = False
    prerelease: tuple[str, int] | None = None
    """Such as `("beta", 2)`."""

    @property
    def order(self) -> tuple[bool, tuple[int, ...], tuple[str, int]]:
        """Oldest first. A directory with no number holds the version being written, so it is the newest."""
        return not self.number, self.number, self.prerelease or ("release", 0)

    def is_called(self, name: str) -> bool:
        """People write 2.9 for 2.9.0 and 2.7 for 2.7.1, with or without a `v`, or give the directory."""
        name = name.strip("/").lower()
        if name in (self.label.lower(), self.directory.lower(), basename(self.directory).lower()):
            return True
        digits = _NUMBER.fullmatch(name.removeprefix("v"))
        number = _parts(digits[0]) if digits else ()
        return bool(self.number) and len(number) >= min(2, len(self.number)) and _starts_with(self.number, number)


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
    for pattern in patterns:
        for directory in snapshot.glob(pattern, "directory"):
            version = _version(directory, pattern)
            # A glob also catches neighbours such as `faq`. A directory without a number has to be named in full.
            if version.number or not is_glob(pattern):
                frozen = any(version.is_called(name) or _matches(directory, name) for name in settings.frozen)
                found[directory] = replace(version, frozen=frozen)
    # Only one version can be the one being written. A preset lists the places where it may be, the likeliest last.
    unnumbered = [version for version in found.values() if not version.number]
    return sorted(
        [*(version for version in found.values() if version.number), *unnumbered[-1:]],
        key=lambda version: version.order,
    )


def _version(directory: str, pattern: str) -> Version:
    names = directory.split("/")
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    # The number is in the name that the glob varies, else in the last one.
    name = next((name for name, part in zip(names[::-1], parts[::-1], strict=False) if is_glob(part)), names[-1])
    digits = max(_NUMBER.findall(name), key=len, default="")
    if not digits:
        return Version(directory, name or ".", ())
    suffix = re.match(r"\.x|[-.]?(alpha|beta|rc)[-.]?([0-9]{0,9})|", name.partition(digits)[2])
    assert suffix
    prerelease = (suffix[1], int(suffix[2] or 0)) if suffix[1] else None
    return Version(directory, re.sub("[_-]", ".", digits) + suffix[0], _parts(digits), prerelease=prerelease)


def _parts(digits: str) -> tuple[int, ...]:
    return tuple(map(int, re.split("[._-]", digits)))


def _starts_with(number: tuple[int, ...], start: tuple[int, ...]) -> bool:
    return (*number, 0, 0)[: len(start)] == start


def _matches(directory: str, pattern: str) -> bool:
    return is_glob(pattern) and (fnmatchcase(directory, pattern) or fnmatchcase(basename(directory), pattern))
