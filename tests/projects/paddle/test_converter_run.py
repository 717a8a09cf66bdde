import pytest

from docsbot.evidence.junit import read_results
from tests.helpers.converter import SETTINGS, case, cases_file, converter, mapping_page
from tests.helpers.repos import Repo


@pytest.fixture
def probe(repo, tmp_path):
    """Probes a new page for torch.dsplit with these test files; gives the process, the results and the verdict."""

    def run(tests, seconds=60):
        settings = {".docsbot.yml": SETTINGS[".docsbot.yml"] + f"evidence: {{probe: {{timeout: {seconds}}}}}"}
        repo.propose(settings, mapping_page())
        checkout = Repo(tmp_path / "the converter")
        checkout.commit(converter(tests=tests))
        options = ["--matchers", checkout.path, "--junit", tmp_path / "out" / "junit.xml"]
        done = repo.docsbot("probe", "--base", "main", *options)
        assert not checkout.git("status", "--porcelain")
        (claim,) = repo.check(*options)["claims"]
        return done, read_results(options[-1].read_bytes(), "junit.xml"), claim["verdict"]

    return run


def test_only_the_live_cases_of_the_claimed_api_are_run(probe):
    cases = [case(), case("test_case_2", "unsupport=True", "dsplit"), case("test_case_3", "check_value=False")]
    other = cases_file(case(code="1 / 0"), api="torch.vsplit")
    done, results, verdict = probe({"more/test_dsplit.py": cases_file(*cases), "test_vsplit.py": other})
    assert (done.returncode, verdict) == (0, "passed")
    assert [(result.test, result.outcome, result.detail) for result in results] == [
        ("tests/more/test_dsplit.py::test_case_1", "passed", ""),
        ("tests/more/test_dsplit.py::test_case_3", "passed", "values not compared"),
    ]
    assert "passed   torch.dsplit" in done.stdout


@pytest.mark.parametrize(
    ("cases", "status", "verdict"),
    [
        ([case(), case("test_case_2", code="1 / 0")], 1, "failed"),
        ([case(code="import os; os._exit(3)")], 1, "failed"),
        ([case(options="unsupport=True")], 0, "unverified"),
        ([case(decorator="@pytest.mark.skipif(1 + 1, reason='no GPU')")], 0, "linked"),
        ([case(code="import no_such_framework")], 0, "linked"),
        (["import no_such_framework", case()], 0, "linked"),
    ],
    ids=["failure", "crash", "refusal", "skip", "package", "package at import"],
)
def test_runs_that_do_not_pass(probe, cases, status, verdict):
    done, _, found = probe({"test_dsplit.py": cases_file(*cases)})
    assert (done.returncode, found) == (status, verdict)


def test_the_tests_are_not_given_the_forge_token(probe, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "made-up")
    code = "import os; assert 'GITHUB_TOKEN' not in os.environ"
    assert probe({"test_dsplit.py": cases_file(case(code=code))})[2] == "passed"


def test_a_hanging_test_is_stopped(probe):
    _, (result,), verdict = probe({"test_dsplit.py": cases_file(case(code="import time; time.sleep(600)"))}, seconds=1)
    assert (result.detail, verdict) == ("the tests did not finish within 1 s", "failed")
    # The names that pytest would have given the cases are not known.
    assert result.test == "tests/test_dsplit.py"


def test_mapping_pages_cannot_be_probed_without_the_converter(repo, tmp_path):
    repo.propose(SETTINGS, mapping_page())
    done = repo.docsbot("probe", "--base", "main", "--junit", tmp_path / "junit.xml")
    assert done.returncode == 2
    assert "--matchers DIR" in done.stderr


def test_a_change_without_claims_leaves_an_empty_file_and_loads_no_framework(repo, tmp_path):
    repo.propose(SETTINGS, {"README.md": "Hello\n"})
    done = repo.docsbot("probe", "--base", "main", "--junit", tmp_path / "junit.xml")
    assert (done.returncode, done.stdout) == (0, "Nothing to probe: no support is claimed.\n")
    assert read_results((tmp_path / "junit.xml").read_bytes(), "junit.xml") == ()
