from contextlib import ExitStack

import pytest

from docsbot.evidence.inputs import LinkedPullRequest
from docsbot.git import Commit, Repository
from tests.helpers import junit
from tests.helpers.claims import outcome, review, run_of
from tests.helpers.converter import SETTINGS, SPLIT, case, cases_file, converter, mapping_page
from tests.helpers.repos import Repo

COMPOSITE = mapping_page(category="组合替代实现", target=None)
PASS = (run_of(junit.case("torch.dsplit")),)


@pytest.fixture
def snapshot(tmp_path):
    """Makes a commit of some files, as the bot would have fetched it."""
    with ExitStack() as stack:

        def make(files, name="converter"):
            made = Repo(tmp_path / name)
            made.commit(files)
            return Commit(stack.enter_context(Repository(made.path)), "HEAD")

        yield make


def judge(repo, head, base=None, **evidence):
    repo.propose(SETTINGS | (base or {}), head)
    return review(repo, settings=SETTINGS[".docsbot.yml"], **evidence)


def test_a_matcher_with_a_live_test_is_linked_until_the_test_has_run(repo, snapshot):
    reviewed = judge(repo, mapping_page(), matchers=snapshot(converter()))
    assert outcome(reviewed) == ("linked", "note")
    assert reviewed.claims[0].matcher == "`GenericMatcher`"
    assert reviewed.claims[0].proofs[0].description == "`tests/test_dsplit.py` in PaConvert tests it"


@pytest.mark.parametrize(("name", "verdict"), [("test_case_1", "passed"), ("test_case_2", "linked")])
def test_the_pass_of_a_refused_conversion_does_not_count_beside_a_live_case(repo, snapshot, name, verdict):
    files = converter(tests={"test_dsplit.py": cases_file(case(), case("test_case_2", "unsupport=True"))})
    run = run_of(junit.case("torch.dsplit", name=f"tests.test_dsplit::{name}"))
    assert outcome(judge(repo, mapping_page(), matchers=snapshot(files), runs=(run,)))[0] == verdict


def test_results_that_name_no_api_are_said_to(repo):
    reviewed = judge(repo, mapping_page(), runs=(run_of('<testcase name="test_case_1"/>'),))
    assert reviewed.notices[0].startswith("No test case in `nightly` speaks for these APIs.")


def test_it_passes_with_a_result(repo, snapshot):
    assert outcome(judge(repo, mapping_page(), matchers=snapshot(converter()), runs=PASS)) == ("passed", None)


@pytest.mark.parametrize(
    ("base", "head", "severity"),
    [({}, COMPOSITE, "error"), ({}, mapping_page(), "warning"), (mapping_page(), COMPOSITE, "warning")],
    ids=["new composite", "other category", "old page"],
)
def test_a_missing_matcher_is_not_made_up_for_by_a_result(repo, snapshot, base, head, severity):
    matchers = snapshot(converter({"torch.dsplit": {"min_input_args": 1}}, tests={}))
    reviewed = judge(repo, head, base, matchers=matchers, runs=PASS)
    assert outcome(reviewed) == ("unverified", severity)
    assert (reviewed.findings[0].rule, reviewed.claims[0].matcher) == ("evidence/no-matcher", "none")
    assert "with the Matchers and their tests" in reviewed.claims[0].next_steps[0]


@pytest.mark.parametrize(
    "tests",
    [
        {"test_dsplit.py": cases_file(case(options="unsupport=True, reason='later'"))},
        {"test_dsplit.py": cases_file(case(options="unsupport=REFUSED"))},
        {"test_dsplit.py": cases_file(case(options="**OPTIONS"))},
        {"test_dsplit.py": cases_file(case("_test_case_1"))},
        {"test_dsplit.py": cases_file(case(decorator="@pytest.mark.skip(reason='slow')"))},
        {"test_dsplit.py": cases_file(case(decorator="@pytest.mark.skipif(condition=True, reason='slow')"))},
        {"test_dsplit.py": cases_file("pytestmark = [pytest.mark.skip]\n", case())},
        {"test_dsplit.py": cases_file(case(), case(options="unsupport=True"))},
        {"_test_dsplit.py": cases_file(case())},
        {"test_dsplit.py": cases_file(case().replace("():", "():\n    'Why.'\n    pytest.skip()"))},
    ],
    ids=["refused", "variable", "stars", "disabled", "skip", "skipif", "file mark", "redefined", "file", "body"],
)
def test_cases_that_prove_no_conversion(repo, snapshot, tests):
    reviewed = judge(repo, mapping_page(), matchers=snapshot(converter(tests=tests)), runs=PASS)
    assert outcome(reviewed) == ("unverified", "error")
    assert reviewed.claims[0].summary == "no live case"


@pytest.mark.parametrize(
    "files",
    [
        converter(tests={"vision/test_old_name.py": cases_file(case())}),
        converter(tests={"test_dsplit.py": cases_file(case(), api="torch.vsplit")}),
        converter(tests={"test_dsplit.py": cases_file(case(decorator="@pytest.mark.skipif(not cuda(), reason='')"))}),
        converter(tests={"test_dsplit.py": "\ufeff" + cases_file(case()).replace("\n", "\r\n"), "test_a.py": b"\xff"}),
        converter(
            {"torch.depth_split": SPLIT},
            {"test_depth_split.py": cases_file(case(), api="torch.depth_split")},
            api_alias_mapping={"torch.dsplit": "torch.depth_split"},
        ),
        converter({}, attribute_mapping={"torch.dsplit": SPLIT}),
        converter({}, api_wildcard_mapping={"torch.*": {"Matcher": "ChangePrefixMatcher"}}),
    ],
    ids=["declared", "misdeclared", "needs a gpu", "crlf", "alias", "attribute", "wildcard"],
)
def test_where_matchers_and_tests_are_found(repo, snapshot, files):
    assert outcome(judge(repo, mapping_page(), matchers=snapshot(files)))[0] == "linked"


@pytest.mark.parametrize(
    ("page", "line", "complaint"),
    [
        (mapping_page(target="paddle.vsplit"), 9, "to `paddle.vsplit`, but PaConvert converts it to `paddle.dsplit`"),
        (mapping_page(renamed="data"), 19, "maps `input` to `data`, but PaConvert converts it to `x`"),
    ],
    ids=["api", "argument"],
)
def test_a_page_that_disagrees_with_the_converter_does_not_pass(repo, snapshot, page, line, complaint):
    (finding,) = judge(repo, page, matchers=snapshot(converter()), runs=PASS).findings
    assert (finding.rule, finding.severity, finding.line) == ("evidence/mapping-differs", "error", line)
    assert complaint in finding.message


def test_renames_are_not_compared_with_a_matcher_that_has_its_own_code(repo, snapshot):
    matchers = snapshot(converter({"torch.dsplit": SPLIT | {"Matcher": "SplitMatcher"}}))
    assert outcome(judge(repo, mapping_page(renamed="data"), matchers=matchers))[0] == "linked"


def test_an_open_pull_request_supplies_the_mapping_and_tests(repo, snapshot):
    def linked(number, files):
        head = snapshot(files, f"head-{number}")
        return LinkedPullRequest(reference=f"a/b#{number}", url=f"u{number}", branch="m", state="open", matchers=head)

    links = (linked(1, converter() | {"paconvert/api_mapping.json": "{"}), linked(2, converter()))
    reviewed = judge(repo, COMPOSITE, matchers=snapshot(converter({}, {})), linked=links)
    assert outcome(reviewed) == ("linked", "note")
    assert [proof.url for proof in reviewed.claims[0].proofs] == ["u2"]
    assert reviewed.notices[0].startswith("`a/b#1` could not be read")


def reworded(page):
    return {path: text.replace("切分位置", "切分的位置") for path, text in page.items()}


@pytest.mark.parametrize(
    ("base", "head", "claims"),
    [
        (mapping_page(), mapping_page(renamed="data"), 1),
        (mapping_page(), mapping_page(target="paddle.vsplit"), 1),
        (mapping_page(category="功能缺失"), mapping_page(), 1),
        (mapping_page(), reworded(mapping_page(category="paddle 参数更多")), 0),
        (mapping_page(), dict.fromkeys(mapping_page()) | mapping_page(folder="args_name_diff"), 0),
        (mapping_page(), dict.fromkeys(mapping_page()), 0),
        ({}, mapping_page(category="功能缺失"), 0),
    ],
    ids=["argument", "target", "now exists", "wording", "moved", "deleted", "exempt"],
)
def test_what_is_a_mapping_claim(repo, base, head, claims):
    assert len(judge(repo, head, base).claims) == claims


def test_without_matchers_a_check_says_so_and_carries_on(repo):
    reviewed = judge(repo, COMPOSITE)
    assert outcome(reviewed) == ("unverified", "note")
    assert "`--matchers DIR`" in reviewed.notices[0]


def test_a_fingerprint_stored_by_an_earlier_release_still_fits(repo):
    assert judge(repo, mapping_page()).claims[0].fingerprint == "178b155ec7c9f321"
