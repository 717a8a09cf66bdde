"""Deciding whether a number in copied text is the docs' own version, which each copy has its own of.

It is so where the settings say so, or where the existing copies show that it varies with the directory.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from posixpath import basename, dirname
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.messages import Message, Text
from docsbot.model.paths import IMAGE_SUFFIXES, PAGE_SUFFIXES
from docsbot.pages.page import Page, parse_page
from docsbot.site.change import Copy
from docsbot.site.placeholders import ADDRESS, PLACEHOLDER, expand, for_version, own_number, placeholder_for
from docsbot.site.versions import Version
from docsbot.sync.copies import text_of
from docsbot.sync.declining import DeclinedError

_RENUMBERED = Message("{old} was renumbered to {new}.", "已将 {old} 改为 {new}。")
_AS_IT_IS = Message(
    "The text copied to {path} names {version}. Check that it holds there.",
    "复制到 {path} 的内容提到了 {version}，请确认是否适用。",
)
_NO_NUMBER = Message(
    "the edit to {source} holds {number}, and that number cannot be derived for it. Copy the edit by hand.",
    "{source} 的修改中含有 {number}，无法推导出本版本对应的版本号，请手动修改。",
)
_EITHER = Message(
    "the edit to {source} holds {number}, which may or may not be the docs' own version. Copy the edit by hand.",
    "{source} 的修改中含有 {number}，无法判断它是否指文档自身的版本，请手动修改。",
)

_LEAD = re.compile(rf"(?:{ADDRESS}|[^\x00-\x7f]{{1,2}})? ?[vV]?\Z")
_LONGEST_LEAD = 200
# "Added in 2.10" and "since PyTorch 2.10" are about that release, whichever copy says so.
_PREPOSITION = r"(?i)(?:^(?:in|since|from|before|after|until|of|to|than) |[自从在于到至] ?)v?\Z"
HISTORY = (
    r"(?i)\b(?:since|added|new in|introduced|deprecated|removed|starting|as of|later|earlier|above|below|newer|older"
    r"|higher|lower|before|after|until|at least|requires?)\b|[0-9]\+|>="
    r"|[自从起]|开始|新增|引入|以[上下前后]|之[前后]|及更|[废弃]"
)
_SENTENCE_END = r"[。；！？|]|[.;!?] "
_FILE_SUFFIXES = (*PAGE_SUFFIXES, *IMAGE_SUFFIXES)
_MARK = "\0"

_NumberKind = Literal["own", "other", "either"]
Line = tuple[Version, str, str]
"""A version, the name of one of its pages, and a line of that page."""


class _OwnNumber(Struct, frozen=True):
    """A place where a line has its own version's number."""

    start: int
    number: str
    lead: str
    """The word or the part of an address before it. Here and in `setting`, the version's numbers are marks."""
    setting: str
    """The address that it is in, or else the line."""


class Renumberer(Struct, frozen=True):
    links: Sequence[str] = ()
    """The addresses in which the settings place the version."""
    search: Callable[[str], Iterable[Line]] = lambda _: ()
    """Finds the existing lines, in all versions, where a digit follows this text."""
    site_url: Callable[[str], str] = lambda _: ""
    """Where the site that holds this page is published."""

    def renumber(self, source: Copy, target: Copy, merged: Copy) -> tuple[Copy, list[Text]]:
        """`merged` with each number that came from the source settled, and what to say of them."""
        if not isinstance(merged.new, Page) or source.version.label == target.version.label:
            return merged, []
        old, lines = text_of(target.new), merged.new.text.split("\n")
        old_lines, said = set(old.split("\n")), list[Text]()
        pattern = f"{PLACEHOLDER.pattern}|{own_number(source.version, dotted=True)}"
        for index, line in enumerate(lines):
            for found in reversed(list(re.finditer(pattern, line))) if line not in old_lines else ():
                if _address_at(line, found.start()) not in old or not _was_there(line, found, old):
                    text, caution = self._settle(line, found, source, replace(target, path=merged.path))
                    lines[index] = lines[index][: found.start()] + text + lines[index][found.end() :]
                    said.append(caution)
        return replace(merged, new=parse_page("\n".join(lines), merged.new.vocabulary)), said[::-1]

    def _settle(self, line: str, found: re.Match[str], source: Copy, target: Copy) -> tuple[str, Text]:
        """What the target gets for one number or placeholder of the source."""
        version, is_placeholder = source.version, bool(PLACEHOLDER.fullmatch(found[0]))
        before, written, after = (
            expand(part, version) for part in (line[: found.start()], found[0], line[found.end() :])
        )
        mentions = _mentions(before + written + after, version)
        mention = next((each for each in mentions if len(before) <= each.start < len(before + written)), None)
        shown = _lead(before) + written
        verdict: _NumberKind = "either" if is_placeholder else "other"
        twin = None
        if is_placeholder and self._is_configured(before, written, after, source):
            verdict = "own"
        elif mention:
            verdict, twin = self._judge(mention, before + written + after, is_placeholder, source, target)
        if verdict == "either":
            raise DeclinedError(_EITHER(source=source.path, number=shown))
        neutral = found[0] if is_placeholder else placeholder_for(written, version)
        if verdict == "other" and (is_placeholder or written.count(".") < len(version.number)):
            return written, _AS_IT_IS(path=target.path, version=written)
        # Each release line has its own patch numbers, which only the target's copy can tell.
        number = (for_version(neutral, target.version) if neutral else twin) if verdict == "own" else None
        if number is None:
            raise DeclinedError(_NO_NUMBER(source=source.path, number=shown))
        return found[0] if is_placeholder else number, _RENUMBERED(old=shown, new=_lead(before) + number)

    def _is_configured(self, before: str, written: str, after: str, source: Copy) -> bool:
        """Whether this is one of `links`, or a path on the site itself that leads into the version's directory."""
        around = (link.partition("{version}") for link in self.links)
        if any(before.endswith(start) and after.startswith(end) for start, _, end in around):
            return True
        lead = _lead(before)
        if "//" in lead and (url := self.site_url(source.path)):
            lead = lead.replace(url, "/docs" if lead.endswith((f"{url}/", f"{url}/v")) else "")
        # A name such as `version-2.0` can only be the directory's, and so can a `v2.0` that holds a page or an image.
        names_a_file = re.match(rf"/(?:{ADDRESS})", after) and _address_at(after, 0).strip("'").endswith(_FILE_SUFFIXES)
        is_directory = written == basename(source.version.directory) and (
            re.search("[a-z]{2}", written) or names_a_file
        )
        return "//" not in lead and bool(is_directory or _leads_to_versions(lead, source.version))

    def _judge(
        self, mention: _OwnNumber, line: str, is_placeholder: bool, source: Copy, target: Copy
    ) -> tuple[_NumberKind, str | None]:
        """What the existing copies show, and the target's number in the same place if they have one."""
        is_address = mention.setting != _marked(line, source.version) or "/" in mention.lead
        is_patch = not is_placeholder and not placeholder_for(mention.number, source.version)
        if re.search(_PREPOSITION, mention.lead) or (is_address and not is_placeholder and not is_patch):
            return "other", None
        own_lines = [
            (copy.version, "", each)
            for copy in (source, target)
            for each in expand(text_of(copy.old), copy.version).split("\n")
        ]
        varying, fixed = _evidence(mention, source.version, own_lines)
        if not (varying or fixed) and (needle := mention.lead.rpartition(_MARK)[2]).strip(" vV"):
            varying, fixed = _evidence(mention, source.version, chain(own_lines, self.search(needle)))
        if not varying:
            return "other" if fixed else _without_evidence(mention, source), None
        start, end = re.split(_SENTENCE_END, line[: mention.start]), re.split(_SENTENCE_END, line[mention.start :])
        sentence = start[-1] + end[0]
        is_dated = re.search(HISTORY, sentence) or re.search(r"[0-9]\.[0-9]", _marked(sentence, source.version))
        if fixed >= len(varying) or (is_dated and not is_address):
            return "either", None
        twins = {each.get(target.version) for each in varying if each.get(source.version) == mention.number}
        return "own", twins.pop() if len(twins) == 1 else None


def _without_evidence(mention: _OwnNumber, source: Copy) -> _NumberKind:
    """A number that is a whole part of a path, or names a release branch, is often the docs' own, and often not."""
    host = re.search("//[^/]++/", mention.lead)
    if host and host[0] in text_of(source.old) and _leads_to_versions(mention.lead, source.version):
        return "own"  # The address spells the version's directory, on a host that the page links to already.
    name = re.escape(_marked(basename(source.version.directory), source.version))
    is_part = re.search(rf"/(?:v?{_MARK}(?:\.x)?|{name})/|(?:^[/.]|//).*/v?{_MARK}$|release-{_MARK}", mention.setting)
    return "either" if is_part else "other"


def _leads_to_versions(lead: str, version: Version) -> bool:
    """Whether an address has come to where the version directories lie."""
    parent = re.escape(basename(dirname(version.directory)) or "docs")
    return bool(re.search(rf"(?:(?:^|/)(?:{parent}|docs)|\.\.)/v?\Z", lead))


def _evidence(mention: _OwnNumber, source: Version, lines: Iterable[Line]) -> tuple[list[dict[Version, str]], int]:
    """The places with this lead where copies each have their own number, and how many pages keep the source's."""
    places: defaultdict[tuple[str, str], dict[Version, str]] = defaultdict(dict)
    fixed, needle = set(), mention.lead.rpartition(_MARK)[2]
    for version, name, line in lines:
        if needle not in line:
            continue
        for each in _mentions(line, version):
            if each.lead == mention.lead:
                places[name, each.setting][version] = each.number
        if version.number[:2] != source.number[:2] and any(
            each.lead == mention.lead for each in _mentions(line, source)
        ):
            fixed.add(name)
    return [numbers for numbers in places.values() if len(set(numbers.values())) > 1], len(fixed)


def _mentions(line: str, version: Version) -> Iterator[_OwnNumber]:
    for found in re.finditer(own_number(version), line):
        address = _address_at(line, found.start())
        setting = _marked(address if "/" in address or "release-" in address else line, version)
        yield _OwnNumber(found.start(), found[0], _marked(_lead(line[: found.start()]), version), setting)


def _was_there(line: str, found: re.Match[str], old: str) -> bool:
    """Whether the number is the target's own, in a line that the merge changed elsewhere."""
    return bool(PLACEHOLDER.fullmatch(found[0])) or _lead(line[: found.start()]) + found[0] in old


def _address_at(line: str, index: int) -> str:
    start = max(index - _LONGEST_LEAD, 0)
    runs = re.finditer(rf"(?:{ADDRESS}|{PLACEHOLDER.pattern})++", line[start : index + _LONGEST_LEAD])
    return next(run[0] for run in runs if run.end() > index - start).rstrip(".,;:")


def _lead(before: str) -> str:
    found = _LEAD.search(before[-_LONGEST_LEAD:])
    return found[0] if found else ""


def _marked(text: str, version: Version) -> str:
    return re.sub(own_number(version), _MARK, text)
