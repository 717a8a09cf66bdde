"""What each branch calls its own release, as in `/tidb/dev/` and `/tidb/v7.5/`. The pages themselves tell.

Two lines that differ only in such a name show how the target writes it after those same words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from docsbot.model.paths import PAGE_SUFFIXES
from docsbot.model.tree import Tree
from docsbot.sync.numbers import HISTORY

# A word such as `main` is a release's name only as a part of an address.
_NAME = re.compile(
    r"(?<![\w.])(?:release-|v)?\d+(?:[.-]v?\d+|\.x)*\.(?:\d+|x)(?![\w]|\.\d)"
    r"|(?<=/)(?:dev|master|main|latest|stable|next|nightly|current)(?![\w.-])",
    re.ASCII,
)
_CONTEXT = re.compile(r"(?:(?<!/)/)?[\w.-]++(?:/[\w.-]++)*+/$|(?:[\w-]+|\S{1,2})\W{0,2}$", re.ASCII)
_LONGEST_CONTEXT = 80
_FEWEST_PAGES = 3
_USUAL = 0.8
"""A branch has the odd link to another release on purpose, or by a slip."""


class ReleaseName(NamedTuple):
    context: str
    """The words, or the part of an address, just before the name."""
    name: str

    @property
    def is_address(self) -> bool:
        return self.context.endswith("/")


def target_names(before: str, after: str, theirs: str, source: Tree, target: Tree) -> dict[ReleaseName, str]:
    """How the target writes the names in the lines that an edit touches, where it has one other way to write them.

    `before` and `after` are the source's page, and `theirs` is the target's.
    """
    old, new = (Counter(text.split("\n")) for text in (before, after))
    dropped, written = (Counter(_mentions(lines.elements())) for lines in (old - new, new - old))
    if not dropped and not written:
        return {}
    readings = _readings(before, theirs)
    pairs = Counter((mention.name, name) for mention, names in readings.items() for name in names)
    # To replace one release's name with another's is an edit about the source's branch.
    renamed = {mention.context for mention in dropped - written} & {mention.context for mention in written - dropped}
    mentions = {mention for mention in dropped | written if mention.context not in renamed}
    # A number in a sentence may be any fact, so it takes two lines to show that it is the release.
    known = {
        mention: readings[mention]
        for mention in mentions & readings.keys()
        if mention.is_address or pairs[mention.name, readings[mention][0]] > 1
    }
    unseen = [mention for mention in (mentions & written.keys()) - readings.keys() if mention.is_address]
    known |= _readings_elsewhere(unseen, source, target) if unseen else {}
    usual = {mention: name for mention, names in known.items() if (name := _usual(names))}
    return {mention: name for mention, name in usual.items() if name != mention.name}


def doubtful_name(before: str, after: str, names: Mapping[ReleaseName, str]) -> ReleaseName | None:
    """One of `names` that the edit writes anew, and that may there mean just what it says.

    That is so where the line tells what happened in a release or has the target's name too. It is also so for a bare
    number, as in `Python 3.11`, unless an address shows that it is the release.
    """
    old, new = (Counter(text.split("\n")) for text in (before, after))
    added = Counter(_mentions((new - old).elements())) - Counter(_mentions((old - new).elements()))
    in_addresses = {mention.name.lstrip("v") for mention in names if mention.is_address}
    for line in new - old:
        mentions = list(_mentions([line]))
        for mention in (each for each in mentions if each in names and each in added):
            is_bare = re.fullmatch(r"\d+\.\d+", mention.name) and mention.name not in in_addresses
            is_a_fact = not mention.is_address and (is_bare or re.search(HISTORY, line))
            if is_a_fact or any(each.name == names[mention] for each in mentions):
                return mention
    return None


def with_names(text: str, names: Mapping[ReleaseName, str]) -> str:
    return _NAME.sub(lambda found: names.get(_mention(found), found[0]), text) if names else text


def _usual(names: list[str]) -> str | None:
    name, count = Counter(names).most_common(1)[0]
    return name if count >= _USUAL * len(names) else None


def _readings_elsewhere(mentions: list[ReleaseName], source: Tree, target: Tree) -> dict[ReleaseName, list[str]]:
    """For addresses that are new to a page, what the other pages that have them show."""
    pattern = "|".join(re.escape(mention.context + mention.name) for mention in mentions)
    lines = defaultdict(list)
    for path, _, line in source.grep(pattern, *(f"*{suffix}" for suffix in PAGE_SUFFIXES)):
        lines[path].append(line)
    target.prefetch(lines)
    pages = [_readings("\n".join(found), target.text_or_empty(path)) for path, found in lines.items()]
    return {
        mention: [name for page in pages for name in page.get(mention, ())]
        for mention in mentions
        if sum(mention in page for page in pages) >= _FEWEST_PAGES
    }


def _readings(ours: str, theirs: str) -> dict[ReleaseName, list[str]]:
    """For each mention in our lines, what stands in its place in each of theirs that is otherwise the same."""
    our_lines, their_lines = _by_wording(ours), _by_wording(theirs)
    readings = defaultdict(list)
    for wording in our_lines.keys() & their_lines.keys():
        if len(our_lines[wording]) == len(their_lines[wording]):
            for mention, other in zip(_mentions(our_lines[wording]), _mentions(their_lines[wording]), strict=False):
                readings[mention].append(other.name)
    return readings


def _by_wording(text: str) -> dict[str, list[str]]:
    lines = defaultdict(list)
    for line in text.split("\n"):
        if (wording := _NAME.sub("\0", line)) != line:
            lines[wording.strip()].append(line)
    return lines


def _mentions(lines: Iterable[str]) -> Iterator[ReleaseName]:
    return (_mention(found) for line in lines for found in _NAME.finditer(line))


def _mention(found: re.Match[str]) -> ReleaseName:
    line = found.string[max(found.start() - _LONGEST_CONTEXT, 0) : found.start()].rpartition("\n")[2]
    context = _CONTEXT.search(line)
    return ReleaseName(context[0] if context else "", found[0])
