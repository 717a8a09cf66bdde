"""Reporting copies that the change edited differently, against the one most likely to be wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from docsbot.model.findings import Violation
from docsbot.model.messages import Message, sentences
from docsbot.pages.edits import meaning
from docsbot.pages.markup import without_punctuation
from docsbot.review.excerpts import excerpts
from docsbot.site.placeholders import expand
from docsbot.sync.merge.result import MergeResult
from docsbot.sync.waivers import waiver_line

_READS = Message(
    "{what} reads {here} in {version} but {there} in {others}.",
    "{what} 在 {version} 中是 {here}，在 {others} 中却是 {there}。",
)
_EDITED = Message(
    "{what} is edited differently in {version} than in {others}.", "{what} 在 {version} 中的修改与 {others} 不一致。"
)
_ONLY_THERE = Message(
    "{version} lacks {there}, which {others} has in {what}.", "{others} 的 {what} 中有 {there}，{version} 中却没有。"
)
_ONLY_HERE = Message(
    "{version} has {here} in {what}, which {others} lacks.", "{version} 的 {what} 中有 {here}，{others} 中却没有。"
)
_REMOVED = Message(
    "{what} is removed in {version} but kept in {others}.", "{what} 在 {version} 中被删除，在 {others} 中却仍保留。"
)
_KEPT = Message(
    "{what} is kept in {version} but removed in {others}.", "{what} 在 {version} 中仍保留，在 {others} 中却被删除。"
)
_WORDING = {(True, True): _READS, (True, False): _ONLY_HERE, (False, True): _ONLY_THERE, (False, False): _EDITED}
IF_MEANT = Message(
    "If that is meant, add {waiver} to the description.", "如果是有意为之，请在 PR 描述中加一行 {waiver}。"
)

_Spot = tuple[str, int]
"""A page's path and a line in it."""


def disagreement_findings(results: Sequence[MergeResult]) -> Iterator[tuple[Violation, MergeResult]]:
    """The copies that disagree with the fewest others are taken to be right; of equals, the newest."""
    rivals: defaultdict[_Spot, dict[str, MergeResult]] = defaultdict(dict)
    for result in [*results, *map(_reversed, results)]:
        rivals[_spot(result)].setdefault(result.target.path, result)

    def loses(result: MergeResult) -> bool:
        ours, theirs = len(rivals[_spot(result)]), len(rivals[_spot(_reversed(result))])
        return (ours, result.target.version.order) > (theirs, result.source.version.order)

    winners = {spot for spot, against in rivals.items() if not any(map(loses, against.values()))}
    # A page's prose gets one finding however often it differs, and so does each API.
    odd_ones: dict[tuple[str, str | None], list[MergeResult]] = {}
    for _, against in sorted(rivals.items()):
        ordered = sorted(against.values(), key=lambda result: result.target.version.order)
        if any(loses(result) and _spot(_reversed(result)) in winners for result in ordered):
            odd_ones.setdefault((ordered[0].source.path, ordered[0].api), ordered)
    camps: defaultdict[object, list[list[MergeResult]]] = defaultdict(list)
    for ordered in odd_ones.values():
        last = ordered[-1]
        camps[last.api, _spot(_reversed(last)), last.readings].append(ordered)
    for camp in camps.values():
        yield from _findings(sorted(camp, key=lambda against: against[0].source.version.order))


def _spot(result: MergeResult) -> _Spot:
    return result.source.path, result.line


def _reversed(result: MergeResult) -> MergeResult:
    turned = replace(result, source=result.target, target=result.source, readings=result.readings[::-1])
    return replace(turned, source_block=result.target_block, target_block=result.source_block)


def _findings(camp: Sequence[Sequence[MergeResult]]) -> Iterator[tuple[Violation, MergeResult]]:
    """`camp` holds the copies that read alike, each with its results against the others."""
    result = camp[0][-1]
    others = [other.target.version for other in camp[0] if other.readings[1] == result.readings[1]]
    odd = [against[0].source.version for against in camp]
    what = result.api or result.source.page
    here, there = excerpts(
        expand(result.readings[0], result.source.version), expand(result.readings[1], result.target.version)
    )
    wording = _WORDING[bool(here), bool(there)]
    if result.api and result.verb == "removed":
        wording = _KEPT if here else _REMOVED
    message = sentences(
        wording(
            what=what,
            here=here,
            there=there,
            version=[version.label for version in odd],
            others=[version.label for version in others],
        ),
        IF_MEANT(waiver=waiver_line(odd, [what])),
    )
    is_sure = result.api and not _differ_in_punctuation(*result.readings) and all(other.certain for other in camp[0])
    for *_, last in camp:
        finding = Violation(
            last.line,
            message,
            path=last.source.path,
            api=last.api,
            target=last.target.path,
            severity=None if is_sure else "warning",
        )
        yield finding, last


def _differ_in_punctuation(a: str, b: str) -> bool:
    return meaning(a) != meaning(b) and without_punctuation(meaning(a)) == without_punctuation(meaning(b))
