"""`/docsbot skip-versions 2.7.1 [API...] [-- reason]`."""

import re
from collections.abc import Collection, Sequence

from docsbot.model.messages import Trusted, quote
from docsbot.model.report import Waiver
from docsbot.pages.slash_commands import command_lines, split_reason
from docsbot.site.versions import Version, called, split_version

COMMAND = "skip-versions"
_SEPARATORS = r"[\s,，、]+"


def parse_waivers(text: str) -> list[Waiver]:
    return [parse_waiver(arguments) for name, arguments in command_lines(text) if name == COMMAND]


def parse_waiver(arguments: str) -> Waiver:
    """The first word is a version, and so is each later one that looks like a number. The rest are APIs or pages."""
    names, reason = split_reason(arguments)
    words = [word.strip("`") for word in re.split(_SEPARATORS, names) if word]
    versions = [word for index, word in enumerate(words) if index == 0 or _looks_like_a_version(word)]
    return Waiver(tuple(versions), tuple(word for word in words if word not in versions), reason)


def waiver_line(versions: Sequence[Version], subjects: Sequence[str] = ()) -> Trusted:
    """The line to paste, as a code span."""
    names = dict.fromkeys(version.label for version in versions)
    # A name that the parser would split cannot be waived alone.
    named = [subject for subject in subjects if not re.search(_SEPARATORS, subject)]
    return quote(" ".join(["/docsbot", COMMAND, *names, *named]), limit=1000)


def resolved(waiver: Waiver, versions: Sequence[Version]) -> Waiver:
    """With its words sorted by what they name, which only the repository can tell: `docs` may be a version."""
    words = (*waiver.versions, *waiver.apis)
    named = tuple(word for word in words if called(word, versions))
    rest = tuple(word for word in words if word not in named and not _looks_like_a_version(word))
    return Waiver(named, rest, waiver.reason)


def covers(name: str, pages: Collection[str], api: str | None) -> bool:
    """Whether a waiver's name for an API or a page covers an edit. A class's name covers its members."""
    return name in pages or (api is not None and f"{api}.".startswith(f"{name}."))


def _looks_like_a_version(word: str) -> bool:
    before, version, after = split_version(word)
    return bool(version.number and not after.strip("._-x") and re.fullmatch("[A-Za-z]++[-_]|v?", before))
