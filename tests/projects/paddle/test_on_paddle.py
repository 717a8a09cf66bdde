"""A converter's tests run with real Paddle beside real PyTorch."""

import pytest

from tests.helpers.converter import SETTINGS, SPLIT, case, cases_file, converter, mapping_page
from tests.helpers.repos import Repo

pytestmark = pytest.mark.slow

COMPARISON = """
import paddle, torch
expected = torch.{name}(torch.arange(16.0).reshape(2, 2, 4), 2)[0].tolist()
assert paddle.dsplit(paddle.arange(16.0).reshape([2, 2, 4]), 2)[0].tolist() == expected
"""


def test_a_right_mapping_passes_and_a_wrong_one_fails(repo, tmp_path):
    names = ["dsplit", "vsplit"]
    tests = {f"test_{n}.py": cases_file(case(code=COMPARISON.format(name=n)), api=f"torch.{n}") for n in names}
    checkout = Repo(tmp_path / "converter")
    checkout.commit(converter({f"torch.{name}": SPLIT for name in names}, tests))
    repo.propose(SETTINGS, mapping_page("torch.dsplit") | mapping_page("torch.vsplit"))
    options = ["--matchers", checkout.path, "--junit", tmp_path / "junit.xml"]
    assert "paddlepaddle 3.3.1, torch 2.13.0" in repo.docsbot("probe", "--base", "main", *options).stdout
    verdicts = {claim["api"]: claim["verdict"] for claim in repo.check(*options)["claims"]}
    assert verdicts == {"torch.dsplit": "passed", "torch.vsplit": "failed"}
