import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsbot.evidence.codec import pack_results, unpack_results
from docsbot.evidence.inputs import Result
from docsbot.evidence.junit import MAX_BYTES, MAX_RESULTS, MAX_TAGS, read_results
from docsbot.model.errors import DocsbotError
from tests.helpers.junit import case, junit, properties

VAR = junit(case("torch.var", dtype=["bf16", "fp16"]), version="2.12.0", hardware="A2")
COVERAGE = '<?xml version="1.0"?><!DOCTYPE coverage SYSTEM "c.dtd"><!-- <testsuite> --><coverage/>'
VAR_RESULT = Result("torch.var", "passed", "test_it", ("bf16", "fp16"), "2.12.0", "A2")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_a_case_takes_its_suites_properties_unless_it_has_its_own():
    xml = junit(case("a"), case("b", hardware="cpu"), hardware="A2")
    assert [(result.api, result.hardware) for result in read_results(xml, "r.xml")] == [("a", "A2"), ("b", "cpu")]


@pytest.mark.parametrize(
    ("inside", "outcome"),
    [("><error/>", "failed"), ("><skipped/><failure/>", "failed"), ("><skipped/>", "skipped"),
     (' status="notrun">', "skipped"), ("><system-out>failure</system-out>", "passed"),
     ("><Failure/>", "failed"), ('><failure xmlns="urn:a"/>', "failed"), (' status="FAILED">', "failed"),
     (' status="run" result="suppressed">', "skipped"),
     (' status="untested">', "skipped"), (' status="timeout">', "failed"), (' result="completed">', "passed"),
     (' status="failed"><skipped/>', "failed"), (f">{properties(outcome='failed')}<skipped/>", "failed"),
     (f">{properties(outcome='passed')}<failure/>", "failed")],
)  # fmt: skip
def test_outcomes(inside, outcome):
    (result,) = read_results(junit(f'<testcase name="a"{inside}</testcase>', api="a"), "r.xml")
    assert result.outcome == outcome


def outcomes(content):
    return [result.outcome for result in read_results(content, "r")]


def test_a_case_without_a_name_never_finished():
    assert outcomes(junit('<testcase time="0.1"/>', api="a")) == ["skipped"]


@pytest.mark.parametrize("wrapper", ["testsuites", "group"])
def test_a_failure_is_found_under_any_element(wrapper):
    assert outcomes(junit(case("a"), f"<{wrapper}>{case('b', 'failed')}</{wrapper}>")) == ["passed", "failed"]


def test_an_error_outside_the_cases_is_a_failure_of_the_suites_api():
    assert outcomes(junit('<testcase name="a"/><error message="segfault"/>', api="a")) == ["failed", "passed"]


def test_an_attempt_that_was_retried_and_then_skipped_is_no_pass():
    assert outcomes(junit(case("a"), case("a", "skipped"))) == ["skipped", "skipped"]
    assert outcomes(zipped({"1.xml": junit(case("a")), "2.xml": junit(case("a", "skipped"))})) == ["passed", "skipped"]


def test_the_cases_of_a_group_pass_only_together_and_in_one_place():
    first, second = (case("a", name=name, group="2|test") for name in ("test[1]", "test[2]"))
    assert outcomes(junit(first, first)) == ["skipped", "skipped"]
    assert outcomes(zipped({"1.xml": junit(first), "2.xml": junit(second)})) == ["passed", "passed"]
    apart = {"1.xml": junit(first, hardware="A2"), "2.xml": junit(second, hardware="A3")}
    assert outcomes(zipped(apart)) == ["skipped", "skipped"]


def test_recorded_calls_are_not_crossed_with_each_other():
    xml = junit(case(["a", "b"], dtype=["fp16", "fp32"], hardware="A2", call=["a|fp16|A2", "b|fp32|cpu"]))
    found = [(result.api, result.dtypes, result.hardware) for result in read_results(xml, "r.xml")]
    assert found == [("a", ("fp16",), "A2"), ("b", ("fp32",), "cpu")]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + VAR,
        b'\r\n<?xml version="1.0"?>\r\n' + VAR.replace(b"><", b">\r\n  <"),
        VAR.decode().encode("utf-16"),
        VAR.replace(b'"docsbot.api" value="torch.var"/>', b'"Docsbot.API"> torch.var </property>'),
        zipped(
            {
                "out/junit.xml": VAR,
                "coverage.xml": COVERAGE,
                "empty.xml": "\n",
                "log.txt": "<",
                "__MACOSX/._junit.xml": "\0",
            }
        ),
        VAR.replace(b"<testsuites>", b'<testsuites xmlns="urn:junit">'),
        junit(case("torch.var", dtype="bf16, fp16"), version="2.12.0", hardware="A2"),
        junit(case("torch.var", dtype="bf16\u3000fp16、"), version="2.12.0", hardware="A2"),
    ],
    ids=["bom", "crlf", "utf-16", "text value", "archive", "namespace", "list of dtypes", "spaced"],
)
def test_files_as_tools_save_them(content):
    assert read_results(content, "r") == (VAR_RESULT,)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is not valid XML"),
        (VAR[:-5], "is not valid XML"),
        (b"<coverage/>", "starts with <coverage>"),
        (b'<!DOCTYPE t [<!ENTITY a "b">]><testsuite/>', "has a DOCTYPE"),
        (b" " * (MAX_BYTES + 1), "larger than the limit"),
        (b"<" * (MAX_TAGS + 1), "XML tags"),
        (zipped(dict.fromkeys(["a.xml", "b.xml"], b"<testcase" * (MAX_RESULTS // 2 + 1))), "200,000 results"),
        (zipped({"a.xml": b" " * (MAX_BYTES + 1)}), "unpacks to more than the limit"),
        (zipped({"a.xml": VAR, "b.xml": VAR[:-5]}), "b.xml in r is not valid XML"),
        (zipped({"a.xml": VAR, "b.xml": VAR[:8]}), "b.xml in r is not valid XML"),
        (zipped({"a.txt": "x"}), "holds no JUnit XML"),
        (zipped({"a.xml": VAR})[:-9], "not a readable zip"),
        (zipped({"a.xml": VAR}, zipfile.ZIP_BZIP2), "not compressed with deflate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_results_name_the_cause(content, complaint):
    with pytest.raises(DocsbotError, match=complaint):
        read_results(content, "r")


def test_deeply_nested_suites_are_read():
    xml = "<testsuite>" * 5000 + case("a") + "</testsuite>" * 5000
    assert len(read_results(xml.encode(), "r")) == 1


results = st.builds(Result, st.text(), st.sampled_from(["passed", "failed"]), st.text(), detail=st.text())


@given(st.lists(results, unique_by=lambda result: result.api, max_size=5))
def test_stored_results_come_back_and_cannot_end_a_comment(stored):
    packed = pack_results(stored)
    assert unpack_results(packed) == tuple(stored)
    assert not set(packed) & set("-<>\n")


def test_results_stored_in_format_1_still_open():
    stored = "1:eNqLjlYqyS9KztArSyxS0lEqSCwuTk0BMkpSi0viM0uUdKKVktIMzYAiaQVAKlZHyUjP0EjPACjgaAQklGJjAcM4EpA="
    assert unpack_results(stored) == (VAR_RESULT,)


@pytest.mark.parametrize("packed", ["", "1:", "1:é", "1:AAAA", "2:AAAA"])
def test_damaged_stored_results_are_refused(packed):
    with pytest.raises(DocsbotError):
        unpack_results(packed)


def test_results_that_do_not_fit_a_comment_are_refused():
    many = [Result(f"torch.f{number * 2654435761 % 2**32:x}", "passed", "t") for number in range(20_000)]
    with pytest.raises(DocsbotError, match="20,000 results do not fit"):
        pack_results(many)
