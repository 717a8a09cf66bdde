"""A version's own number in links and file names, swapped for placeholders so that copies can be compared.

The placeholders are lone surrogates, which text decoded from UTF-8 never holds.
"""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename

from docsbot.model.cache import scoped_cache
from docsbot.pages.markup import LINK
from docsbot.site.versions import Version

_DIRECTORY, _X_Y_Z, _XYZ_DASHED, _X_Y, _XY_DASHED = map(chr, range(0xD800, 0xD805))
_NUMBER_FORMS = {_X_Y_Z: (3, "."), _XYZ_DASHED: (3, "-"), _X_Y: (2, "."), _XY_DASHED: (2, "-")}
ADDRESS = rf"[!-'*-;=?-Z\\^_a-~{_DIRECTORY}]++"
PLACEHOLDER = re.compile(f"[{_DIRECTORY}-{_XY_DASHED}]")
# A number is the version's only if it stands whole: 2.1 is not in 2.10, 12.1 or 2.1.5.
_WHOLE = r"(?<![0-9])(?<![0-9][.-])(?:{})(?![0-9]|[.-][0-9])"


def templatize(text: str, version: Version, links: Sequence[str]) -> str:
    """`text` with the version taken out of its links and paths. A statement such as "added in 2.10" keeps it.

    With `links`, only those addresses count; without, any address or path does.
    """
    forms = _forms(version)
    if _DIRECTORY in forms:
        text = text.replace(f"/{forms[_DIRECTORY]}/", f"/{_DIRECTORY}/")
    for placeholder, number in forms.items():
        for link in links:
            whole = link.replace("{version}", number)
            swapped = link.replace("{version}", placeholder)
            if link.endswith("}"):
                text = swapped.join(re.split(_WHOLE.format(re.escape(whole)), text))
            else:
                text = text.replace(whole, swapped)
    if links or not any(number in text for number in forms.values()):
        return text
    return re.sub(rf"{LINK.pattern}|{ADDRESS}", lambda found: _neutral_link(found, version), text)


def templatize_path(path: str, version: Version) -> str:
    """A page's path within its version directory, the same for all its copies."""
    placeholders = {number: placeholder for placeholder, number in _forms(version).items() if placeholder != _DIRECTORY}
    if not any(number in path for number in placeholders):
        return path
    return re.sub(_WHOLE.format("|".join(map(re.escape, placeholders))), lambda found: placeholders[found[0]], path)


def for_version(neutral: str, version: Version) -> str | None:
    """Neutral text as `version` would write it, or None if that needs a number that the version does not have."""
    forms = _forms(version)
    for placeholder in (_DIRECTORY, *_NUMBER_FORMS):
        if placeholder in neutral:
            if placeholder not in forms:
                return None
            neutral = neutral.replace(placeholder, forms[placeholder])
    return neutral


def expand(neutral: str, version: Version) -> str:
    """Neutral text that came from `version`, as it was written."""
    for placeholder in (_DIRECTORY, *_NUMBER_FORMS):
        neutral = neutral.replace(placeholder, _forms(version).get(placeholder, ""))
    return neutral


def own_number(version: Version, *, dotted: bool = False) -> str:
    """A regular expression for the version's number, or one of its patch releases, wherever it stands whole."""
    if len(version.number) == 1 and not dotted:
        # A single number is too common to mean anything but as a directory's name.
        return rf"(?:(?<=/)|(?<=/v)){version.number[0]}(?=(?:\.x)?/)"
    numbers = [_forms(version).get(form, "") for form in ((_X_Y,) if dotted else (_X_Y, _XY_DASHED))]
    patterns = [rf"{re.escape(number)}(?:[{number.strip('0123456789')}][0-9]++)?" for number in numbers if number]
    return rf"(?<![0-9])(?<![0-9]\.)(?:{'|'.join(patterns)})(?![0-9]|\.[0-9])" if patterns else "(?!)"


def placeholder_for(number: str, version: Version) -> str | None:
    """None for a patch release that the version's name does not have."""
    return next((placeholder for placeholder, form in _forms(version).items() if form == number), None)


def without_version(text: str, version: Version) -> str:
    """Neutral text less what each version rightly has its own of: its number, and the addresses that hold it."""
    unaddressed = re.sub(r"https?://[^\s)]++", lambda url: "" if PLACEHOLDER.search(url[0]) else url[0], text)
    return re.sub(own_number(version, dotted=True), _X_Y, unaddressed)


def other_version_links(
    neutral: str, version: Version, links: Sequence[str]
) -> Iterator[tuple[int, re.Match[str], str]]:
    """Each link to another version's docs: its line, its match with the number as a group, and the right number."""
    own = _forms(version).get(_X_Y)
    found_links: list[re.Match[str]] = []
    for link in links:
        start, _, end = map(re.escape, link.partition("{version}"))
        found_links += re.finditer(rf"{start}([0-9]++(?:\.[0-9]++)++){end}[^\s)>\"]*+", neutral)
    line, counted = 1, 0
    for found in sorted(found_links, key=re.Match.start):
        line, counted = line + neutral.count("\n", counted, found.start()), found.start()
        if own and not f"{found[1]}.".startswith(f"{own}."):
            yield line, found, own


def _neutral_link(found: re.Match[str], version: Version) -> str:
    # A link whose words name the release is a statement about it.
    if found[1] and "/" not in found[1] and re.search(own_number(version, dotted=True), found[1]):
        return found[0]
    return re.sub(ADDRESS, lambda run: _neutral_address(run[0], version), found[0])


def _neutral_address(run: str, version: Version) -> str:
    # A link to one release's notes or tag is about that release, whichever copy holds it.
    if ("/" not in run and "release-" not in run) or re.search("/tag/|/blog/|(?i:changelog)", run):
        return run
    placeholders = {number: placeholder for placeholder, number in _forms(version).items() if "." in number}
    # One that names a second release as well, as `2.9-to-2.10` does, is about both.
    releases = re.findall(rf"(?<![0-9.]){version.number[0]}\.[0-9]++", run) if placeholders else []
    if len(set(releases)) != 1:
        return run
    whole = _WHOLE.format("|".join(map(re.escape, placeholders)))
    return re.sub(rf"(?:(?<=[/_-])|(?<=[/_-]v)){whole}", lambda found: placeholders[found[0]], run)


@scoped_cache(256)
def _forms(version: Version) -> dict[str, str]:
    parts = re.findall("[0-9]+", version.label)[: len(version.number)]
    forms = {
        placeholder: joint.join(parts[:length])
        for placeholder, (length, joint) in _NUMBER_FORMS.items()
        if length <= len(parts)
    }
    name = basename(version.directory)
    if version.number and name not in forms.values():
        forms[_DIRECTORY] = name
    return forms
