"""What a probe leaves behind: JUnit XML for docsbot, and a summary for people."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from xml.etree import ElementTree

from docsbot.evidence.inputs import Outcome, Result
from docsbot.evidence.log_scan import SUMMARY_HEADING

_TAGS: dict[Outcome, str] = {"failed": "failure", "skipped": "skipped"}
# XML cannot hold these, and a terminal would obey some of them.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"


def junit_xml(results: Sequence[Result], platform: Mapping[str, str]) -> bytes:
    counts = Counter(result.outcome for result in results)
    totals = {"tests": len(results), "failures": counts["failed"], "errors": 0, "skipped": counts["skipped"]}
    root = ElementTree.Element("testsuites")
    suite = _element(root, "testsuite", name="docsbot probe", **{key: str(total) for key, total in totals.items()})
    _properties(suite, platform.items())
    for result in results:
        group, _, name = result.test.rpartition("::")
        case = _element(suite, "testcase", classname=group, name=name)
        values = [("api", result.api), *(("dtype", dtype) for dtype in result.dtypes)]
        values += [("version", result.version), ("hardware", result.hardware)]
        values += [("note", result.detail)] if result.outcome == "passed" else []
        _properties(case, ((f"docsbot.{key}", value) for key, value in values if value))
        if result.outcome in _TAGS:
            _element(case, _TAGS[result.outcome], message=result.detail)
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def summary(results: Sequence[Result], shown: Iterable[Result], platform: Mapping[str, str]) -> Iterator[str]:
    """Lines to paste into a pull request. They read the same in every language, since docsbot reads them back."""
    yield "```text"
    yield _printable(f"{SUMMARY_HEADING} {', '.join(f'{key} {value}' for key, value in platform.items())}")
    alike: defaultdict[tuple[str, Outcome, str], list[Result]] = defaultdict(list)
    for result in shown:
        alike[result.api, result.outcome, result.detail].append(result)
    for (api, outcome, detail), group in alike.items():
        dtypes = ", ".join(dtype for result in group for dtype in result.dtypes)
        scope = dtypes or (f"{len(group)} cases" if len(group) > 1 else "")
        yield _printable(f"{outcome:8} {api}{f'  {scope}' if scope else ''}{f': {detail}' if detail else ''}")
    counts = Counter(result.outcome for result in results)
    yield f"{counts['passed']:,} passed, {counts['failed']:,} failed, {counts['skipped']:,} skipped"
    yield "```"


def _properties(parent: ElementTree.Element, values: Iterable[tuple[str, str]]) -> None:
    properties = _element(parent, "properties")
    for name, value in values:
        _element(properties, "property", name=name, value=value)


def _element(parent: ElementTree.Element, tag: str, /, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {key: _printable(value) for key, value in attributes.items()})


def _printable(text: str) -> str:
    return re.sub(_UNPRINTABLE, " ", text)
