"""Reading results from JUnit XML, which may come from a stranger's fork."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from docsbot.evidence.inputs import Outcome, Result
from docsbot.model.errors import DocsbotError

MAX_BYTES = 20_000_000
"""For one XML file, for an archive, and for all the XML files in an archive together."""
MAX_ARCHIVE_FILES = 1_000
MAX_TAGS = 1_000_000
"""Counted before parsing, which takes about a second for so many."""
MAX_RESULTS = 200_000
LONGEST_TEXT = 300

_KEYS = ("api", "dtype", "version", "hardware", "call", "note")
_MOST_DTYPES = 100
_OUTCOMES: dict[str, Outcome] = {"failure": "failed", "error": "failed", "skipped": "skipped"}
# GoogleTest, CTest and others may give a case's outcome in an attribute alone.
_STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(("fail", "failed", "failure", "error"), "failed"),
    **dict.fromkeys(("notrun", "disabled", "skip", "skipped", "ignored", "suppressed"), "skipped"),
}

Properties = dict[str, list[str]]


def read_results(content: bytes, name: str, api: str | None = None) -> tuple[Result, ...]:
    """The results in a JUnit XML file, or in all those of a zip archive. `name` is for error messages.

    A case that names no API is taken to be about `api`, or else left out.
    """
    if len(content) > MAX_BYTES:
        raise DocsbotError(f"{name} is larger than the limit of {MAX_BYTES:,} bytes")
    results = []
    for root in _archived_reports(content, name) if content.startswith(b"PK") else [_report(content, name)]:
        for case, properties in _cases(root, {"api": [api]} if api else {}):
            for result in _results(case, properties):
                results.append(result)
                if len(results) > MAX_RESULTS:
                    raise DocsbotError(f"{name} holds more than the limit of {MAX_RESULTS:,} results")
    return tuple(results)


def _archived_reports(content: bytes, name: str) -> Iterator[Element]:
    has_report, members = False, list(_unpack(content, name))
    _require_few_tags([xml for _, xml in members], name)
    for member, xml in members:
        root = _parse(xml, f"{member} in {name}")
        # An artifact may hold other XML too, such as a coverage report.
        if _is_junit(root):
            has_report = True
            yield root
    if not has_report:
        raise DocsbotError(f"{name} holds no JUnit XML file")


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


def _is_junit(root: Element) -> bool:
    return root.tag in ("testsuites", "testsuite")


def _report(content: bytes, name: str) -> Element:
    _require_few_tags([content], name)
    root = _parse(content, name)
    if not _is_junit(root):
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
    """Each test case with its properties. The innermost element that gives a property decides it."""
    waiting: list[tuple[Element, Properties]] = [(root, defaults)]
    while waiting:
        element, inherited = waiting.pop()
        properties = inherited | _own_properties(element)
        if element.tag == "testcase":
            yield element, properties
        else:
            waiting += [(child, properties) for child in reversed(element) if child.tag in ("testsuite", "testcase")]


def _own_properties(element: Element) -> Properties:
    properties: Properties = {}
    for item in element.iterfind("properties/property"):
        prefix, _, key = item.get("name", "").strip().lower().partition(".")
        value = (item.get("value") or item.text or "").strip()
        if prefix == "docsbot" and value and key in _KEYS:
            values = value.replace("，", ",").split(",")[:_MOST_DTYPES] if key == "dtype" else [value]
            properties.setdefault(key, []).extend(each.strip()[:LONGEST_TEXT] for each in values if each.strip())
    # Once here, and not again for each case that inherits them.
    return {key: list(dict.fromkeys(values)) for key, values in properties.items() if values}


def _results(case: Element, properties: Properties) -> Iterator[Result]:
    outcome, detail = _outcome(case)
    detail = detail or properties.get("note", [""])[-1]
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


def _outcome(case: Element) -> tuple[Outcome, str]:
    for tag, outcome in _OUTCOMES.items():
        if (element := case.find(tag)) is not None:
            return outcome, (element.get("message") or element.text or "").strip()[:LONGEST_TEXT]
    stated = (_STATUSES.get(case.get(attribute, "").strip().lower()) for attribute in ("status", "result"))
    return next(filter(None, stated), "passed"), ""
