"""What the converter's common Matchers do, and its tests that are driven by a table."""

import pytest

from docsbot.evidence.inputs import Evidence
from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.projects.paddle.converter import Converter
from docsbot.projects.paddle.converter_run import run_converter_tests
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from tests.helpers.converter import SETTINGS, SPLIT, converter, mapping_page
from tests.helpers.packages import tree_of
from tests.helpers.reports import in_words
from tests.helpers.repos import Repo

PREFIX = {"Matcher": "ChangePrefixMatcher"}
NAME = {"Matcher": "ChangeAPIMatcher", "paddle_api": "paddle.dsplit"}
DELEGATING = """
class SplitMatcher(BaseMatcher):
    def generate_code(self, kwargs):
        kwargs["size"] = kwargs.pop("{}")
        return GenericMatcher.generate_code(self, kwargs)
"""


def problems(repo, page, files, base=None):
    repo.propose(SETTINGS | (base or {}), page)
    inputs = ReviewInputs(evidence=lambda _: Evidence(matchers=tree_of(files)))
    with Repository(repo.path) as repository:
        reviewed = in_words(check(Change(repository, "main"), load_settings(SETTINGS[".docsbot.yml"]), inputs))
    wanted = ("evidence/mapping-differs", "mapping/identical")
    return reviewed.claims[0].verdict, [(f.rule, f.message) for f in reviewed.findings if f.rule in wanted]


def test_a_page_for_an_identical_api_should_go(repo):
    verdict, [(rule, message)] = problems(repo, mapping_page(), converter({"torch.dsplit": PREFIX}))
    assert (verdict, rule, "remove this one" in message) == ("linked", "mapping/identical", True)


def test_a_prefix_matcher_keeps_the_name(repo):
    verdict, [(rule, message)] = problems(repo, mapping_page(target="paddle.cut"), converter({"torch.dsplit": PREFIX}))
    assert (verdict, rule) == ("unverified", "evidence/mapping-differs")
    assert "to `paddle.dsplit`; the two are identical, so the page should go" in message


def test_the_converters_own_table_says_which_prefix(repo):
    files = converter({"audio.load": PREFIX}, api_alias_mapping={"audio.read": "audio.load"})
    files["paconvert/global_var.py"] = 'TORCH_PACKAGE_MAPPING = {\n"torch": "paddle",\n"audio": "speech",\n}'
    _, [(_, message)] = problems(repo, mapping_page("audio.read", target="paddle.read"), files)
    assert "to `speech.load`" in message


@pytest.mark.parametrize(("renamed", "alias", "count"), [("input", "", 0), ("x", "", 1), ("x", "别名 ``input``。", 0)])
def test_a_matcher_that_changes_only_the_name_passes_keywords_on(repo, renamed, alias, count):
    page = f".. py:function:: paddle.dsplit(x)\n\n参数\n::::\n\n- **x** (Tensor) - 输入。{alias}\n"
    base = {"docs/api/paddle/dsplit_cn.rst": page}
    assert len(problems(repo, mapping_page(renamed=renamed), converter({"torch.dsplit": NAME}), base)[1]) == count


@pytest.mark.parametrize(("handled", "count"), [("indices", 1), ("input", 0)])
def test_a_matcher_that_leaves_arguments_to_the_generic_one_is_held_to_its_table(repo, handled, count):
    files = converter({"torch.dsplit": SPLIT | {"Matcher": "SplitMatcher"}})
    files["paconvert/api_matcher.py"] = DELEGATING.format(handled)
    assert len(problems(repo, mapping_page(renamed="data"), files)[1]) == count


TABLE = 'import pytest\nfrom apibase import APIBase\nAPIS = {"torch.dsplit": "1", "torch.dsplit_": "1 / 0"}\n'
PARAMETRIZED = '@pytest.mark.parametrize("api", {})\ndef test_all(api):\n    APIBase(api).run(APIS[api], ["result"])\n'
LOOP = "def test_all():\n    for api, code in APIS.items():\n        obj = APIBase(api)\n        obj.run(code)\n"
FACTORY = """
def make(api):
    def case():
        obj = APIBase(api)
        obj.run(APIS[api], ["result"])
    return case
for api in APIS:
    globals()["test_case_" + api.replace(".", "_")] = make(api)
"""


@pytest.mark.parametrize(
    ("test", "live"),
    [
        (PARAMETRIZED.format("APIS"), [True]),
        (PARAMETRIZED.format('["torch.dsplit"]'), [True]),
        (LOOP, [True]),
        (FACTORY, [True]),
        ('def test_one():\n    obj = APIBase("torch.dsplit")\n    obj.run("1")\n', [True]),
        (FACTORY.replace('["result"]', "unsupport=True"), [False]),
        ("@pytest.mark.skip\n" + PARAMETRIZED.format("APIS"), [False]),
        (PARAMETRIZED.format('[pytest.param("torch.dsplit", marks=pytest.mark.skip)]'), []),
        (PARAMETRIZED.format('["torch.other"]'), []),
        (FACTORY.partition("for api")[0], []),
    ],
)
def test_the_rows_of_a_table_are_cases(test, live):
    cases = Converter(tree_of(converter(tests={"test_table.py": TABLE + test}))).cases("torch.dsplit")
    assert [case.live for case in cases] == live


@pytest.mark.parametrize(
    ("test", "outcome"), [(PARAMETRIZED.format("APIS"), "passed"), (FACTORY, "passed"), (LOOP, "skipped")]
)
def test_only_an_apis_own_row_speaks_for_it(tmp_path, test, outcome):
    files = converter(tests={"test_table.py": TABLE + test})
    Repo(tmp_path / "converter").write(files)
    results = run_converter_tests("torch.dsplit", Converter(tree_of(files)), tmp_path / "converter", 60)
    assert [result.outcome for result in results] == [outcome]
