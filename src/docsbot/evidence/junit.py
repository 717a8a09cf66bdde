"""Reading results from JUnit XML, which may come from a stranger's fork."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring
from msgspec.structs import replace

from docsbot.evidence.inputs import Outcome, Result
from docsbot.model.errors import DocsbotError

MAX_BYTES = 20_000_000
"""This limit holds for one XML file, for an archive, and for all the XML files in an archive together."""
MAX_ARCHIVE_FILES = 1_000
MAX_TAGS = 1_000_000
"""Tags are counted before parsing, because parsing this many takes about a second."""
MAX_RESULTS = 200_000
LONGEST_TEXT = 300

_KEYS = ("api", "dtype", "version", "hardware", "call", "note", "outcome", "group")
_MOST_DTYPES = 100
_OUTCOMES: dict[str, Outcome] = {"failure": "failed", "error": "failed", "skipped": "skipped"}
# GoogleTest, CTest and others may give a case's outcome in an attribute alone. Any other word there is no pass.
_PASSED = {"", "run", "completed", "ok", "pass", "passed", "success", "succeeded", "successful"}
_FAILED = ("fail", "error", "crash", "abort", "timeout", "timed", "broken", "killed")
_FIRST_TAG = re.compile(rb"(?s)(?:[^<]++|<!--.*?-->|<[?!][^>]*+>)*+<(?:[\w.-]++:)?([\w.-]++)(?=[\s/>])")

Properties = dict[str, list[str]]


class NoReportError(DocsbotError):
    """An archive holds other things only."""


def read_results(
    content: bytes, name: str, api: str | None = None, on_damage: Callable[[DocsbotError], None] | None = None
) -> tuple[Result, ...]:
    """Reads a JUnit XML file, or all those in a zip archive. `name` is for error messages.

    A case that names no API is taken to be about `api`, or else left out.
    With `on_damage`, a damaged file in an archive is reported there, and the other files are still read.
    """
    if len(content) > MAX_BYTES:
        raise DocsbotError(f"{name} is larger than the limit of {MAX_BYTES:,} bytes")
    results: list[Result] = []
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for root in _archived_reports(content, name, on_damage) if content.startswith(b"PK") else [_report(content, name)]:
        start = len(results)
        for case, properties in _cases(root, {"api": [api]} if api else {}):
            for result in _results(case, properties):
                if len(results) == MAX_RESULTS:
                    raise DocsbotError(f"{name} holds more than the limit of {MAX_RESULTS:,} results")
                if "group" in properties:
                    groups[properties["group"][-1]].append(len(results))
                results.append(result)
        results[start:] = _without_abandoned_attempts(results[start:])
    for group, indexes in groups.items():
        _require_whole_group(group.partition("|")[0], indexes, results)
    return tuple(results)


def _without_abandoned_attempts(results: Sequence[Result]) -> list[Result]:
    """A runner that retries a case may write the attempt that failed as a plain case, just before the last one."""
    last = {result.identity: result for result in results}
    return [
        last[result.identity] if result.outcome == "passed" and last[result.identity].outcome == "skipped" else result
        for result in results
    ]


def _require_whole_group(size: str, indexes: Sequence[int], results: list[Result]) -> None:
    passes = [index for index in indexes if results[index].outcome == "passed"]
    # One file may hold the runs of several machines, and each has to be whole.
    tests: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for result in (results[index] for index in passes):
        tests[result.version, result.hardware].add(result.test)
    for index in passes:
        count = len(tests[results[index].version, results[index].hardware])
        if str(count) != size:
            detail = f"only {count} of the {size} cases of this test passed"
            results[index] = replace(results[index], outcome="skipped", detail=detail)


def _archived_reports(content: bytes, name: str, on_damage: Callable[[DocsbotError], None] | None) -> Iterator[Element]:
    members = [(member, xml) for member, xml in _unpack(content, name) if _may_be_junit(xml)]
    if not members:
        raise NoReportError(f"{name} holds no JUnit XML file")
    _require_few_tags([xml for _, xml in members], name)
    for member, xml in members:
        try:
            yield _report(xml, f"{member} in {name}")
        except DocsbotError as error:
            if on_damage is None:
                raise
            on_damage(error)


def _may_be_junit(xml: bytes) -> bool:
    """An artifact may also hold empty files, and other XML such as a coverage report with its DOCTYPE."""
    start = xml[:10_000].replace(b"\0", b"")  # UTF-16 is then as good as ASCII.
    first = _FIRST_TAG.match(start)
    return first[1].lower() in (b"testsuites", b"testsuite") if first else b"<" in start


def _unpack(content: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if _is_xml_file(member.filename)]
            if len(members) > MAX_ARCHIVE_FILES:
                raise DocsbotError(f"{name} holds more than the limit of {MAX_ARCHIVE_FILES:,} XML files")
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise DocsbotError(f"{name} unpacks to more than the limit of {MAX_BYTES:,} bytes")
            for member in members:
                # zipfile bounds what it unpacks in one step only for deflate, and only when given a size.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise DocsbotError(f"{name} is not compressed with deflate, the only method that docsbot reads")
                with archive.open(member) as file:
                    yield member.filename, file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise DocsbotError(f"{name} is not a readable zip archive: {error}") from None


def _is_xml_file(path: str) -> bool:
    return path.lower().endswith(".xml") and not path.startswith("__MACOSX/")


def _report(content: bytes, name: str) -> Element:
    _require_few_tags([content], name)
    root = _parse(content, name)
    if root.tag not in ("testsuites", "testsuite"):
        raise DocsbotError(f"{name} is not JUnit XML: it starts with <{root.tag[:40]}> instead of <testsuites>")
    return root


def _require_few_tags(documents: Sequence[bytes], name: str) -> None:
    if sum(xml.count(b"<") for xml in documents) > MAX_TAGS:
        raise DocsbotError(f"{name} holds more than the limit of {MAX_TAGS:,} XML tags")
    if sum(xml.count(b"<testcase") for xml in documents) > MAX_RESULTS:
        raise DocsbotError(f"{name} holds more than the limit of {MAX_RESULTS:,} results")


def _parse(content: bytes, name: str) -> Element:
    try:
        root: Element = fromstring(content.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise DocsbotError(f"{name} has a DOCTYPE, which docsbot does not read; remove it") from None
    except (ParseError, ValueError, LookupError) as error:
        raise DocsbotError(f"{name} is not valid XML: {error}") from None
    # A failure that went unseen for its spelling would be a pass.
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def _cases(root: Element, defaults: Properties) -> Iterator[tuple[Element, Properties]]:
    """Yields each test case with its properties. The innermost element that gives a property decides it."""
    waiting: list[tuple[Element, Properties]] = [(root, defaults)]
    while waiting:
        element, inherited = waiting.pop()
        properties = inherited | _own_properties(element)
        # A suite that crashed outside its cases may hold the error itself.
        if element.tag == "testcase" or any(_OUTCOMES.get(child.tag) == "failed" for child in element):
            yield element, properties
        if element.tag != "testcase":
            waiting += [(child, properties) for child in reversed(element) if child.tag != "properties"]


def _own_properties(element: Element) -> Properties:
    properties: Properties = {}
    for item in element.iterfind("properties/property"):
        prefix, _, key = item.get("name", "").strip().lower().partition(".")
        value = (item.get("value") or item.text or "").strip()
        if prefix == "docsbot" and value and key in _KEYS:
            values = re.split(r"[\s,，、;]+", value)[:_MOST_DTYPES] if key == "dtype" else [value]
            properties.setdefault(key, []).extend(each.strip()[:LONGEST_TEXT] for each in values if each.strip())
    # Once here, and not again for each case that inherits them.
    return {key: list(dict.fromkeys(values)) for key, values in properties.items() if values}


def _results(case: Element, properties: Properties) -> Iterator[Result]:
    outcome, detail = _outcome(case, properties)
    test = "::".join(filter(None, [case.get("classname"), case.get("name")]))[:LONGEST_TEXT]
    version = properties.get("version", [""])[-1]
    hardware = properties.get("hardware", [""])[-1]
    # A test that calls one API in fp16 on a device and another in fp32 on the CPU proves only those two things.
    for call in properties.get("call", []):
        api, dtype, device, *_ = [*(field.strip() for field in call.split("|")), "", ""]
        yield Result(api, outcome, test, (dtype,) if dtype else (), version, device or hardware, detail)
    if "call" not in properties and "api" in properties:
        dtypes = tuple(properties.get("dtype", [])[:_MOST_DTYPES])
        for api in properties["api"]:
            yield Result(api, outcome, test, dtypes, version, hardware, detail)


def _outcome(case: Element, properties: Properties) -> tuple[Outcome, str]:
    """Gives the worst outcome that the case's elements, attributes and properties state, with its reason."""
    note = properties.get("note", [""])[-1]
    stated: list[tuple[Outcome, str]] = [
        (outcome, (element.get("message") or element.text or "").strip()[:LONGEST_TEXT] or note)
        for tag, outcome in _OUTCOMES.items()
        if (element := case.find(tag)) is not None
    ]
    for word in (case.get("status", ""), case.get("result", ""), *properties.get("outcome", [])):
        if (status := word.strip().lower()) not in _PASSED:
            stated.append(("failed" if status.startswith(_FAILED) else "skipped", note))
    # pytest writes the case that was running when it was interrupted with no name and no outcome.
    stated.append(("passed", note) if case.get("name") else ("skipped", "the run was interrupted"))
    return min(stated, key=lambda each: ("failed", "skipped", "passed").index(each[0]))
