import subprocess
import sys

import pytest

from docsbot.evidence.junit import read_results
from tests.helpers.claims import SETTINGS, pages

MARKED = """
import unittest
import pytest

@pytest.mark.docsbot(api="torch.var", dtype=["bf16", "torch.float16"])
class TestVar(unittest.TestCase):
    def test_passes(self):
        pass

    def test_fails(self):
        self.fail()

    @unittest.skip("later")
    def test_skipped(self):
        pass

@pytest.mark.docsbot("torch.abs", dtype="int8", hardware="A3")
@pytest.mark.docsbot(api="torch.neg")
def test_two():
    pass

def test_unmarked():
    pass
"""

RECORDED = """
import unittest
import torch
from torch import var
from torch.compiler import assume_constant_result

def scriptable(x):
    return torch.nn.init.zeros_(x)

class TestOps(unittest.TestCase):
    def test_calls(self):
        var(torch.ones(3, dtype=torch.bfloat16))
        (torch.ones(2, 2, dtype=torch.int32) + 1).T

    def test_module(self):
        torch.nn.Linear(2, 2).double()(torch.ones(2, dtype=torch.float64))

    def test_compiled(self):
        @assume_constant_result
        def two():
            return 2
        double = torch.compile(lambda x: x * two(), backend="eager", fullgraph=True)
        self.assertEqual(double(torch.ones(1)).item(), 2)

    def test_scripted(self):
        self.assertEqual(torch.jit.script(torch.nn.Linear(2, 3))(torch.ones(2)).shape, (3,))
        self.assertEqual(torch.jit.script(scriptable)(torch.ones(2)).shape, (2,))

    def test_mentions(self):
        self.assertTrue(callable(torch.var) and torch.nn.Linear(1, 1))

    def test_expects_an_error(self):
        with self.assertRaises(RuntimeError):
            torch.var(torch.ones(3, dtype=torch.bool))

    def test_without_data(self):
        torch.var(torch.ones(3, device="meta"))

    def test_fails(self):
        self.assertEqual(torch.var(torch.ones(3)).item(), 1)

    def test_fails_in_part(self):
        for wanted in (1, 0):
            with self.subTest(wanted):
                self.assertEqual(torch.var(torch.ones(3)).item(), wanted)
"""

ON_TWO_DEVICES = """
import torch

def test_ops():
    torch.var(torch.ones(3, dtype=torch.float16).to("npu"))
    torch.std(torch.ones(3, dtype=torch.float16))
"""


def run_pytest(directory, source, *options):
    (directory / ".docsbot.yml").write_text(SETTINGS)
    (directory / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "--strict-markers", "-rf", "--junitxml=junit.xml", *options]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True)


def results(directory):
    found = read_results((directory / "junit.xml").read_bytes(), "junit.xml")
    return {(r.test.rpartition("::")[2], r.outcome, r.api, r.dtypes, r.version, r.hardware) for r in found}


def test_markers_become_properties(tmp_path):
    run_pytest(tmp_path, MARKED, "--docsbot-version=2.12.0", "--docsbot-hardware=A2")
    var = ("torch.var", ("bf16", "fp16"), "2.12.0", "A2")
    assert results(tmp_path) == {
        ("test_passes", "passed", *var),
        ("test_fails", "failed", *var),
        ("test_skipped", "skipped", *var),
        ("test_two", "passed", "torch.abs", ("int8",), "2.12.0", "A3"),
        ("test_two", "passed", "torch.neg", (), "2.12.0", "A2"),
    }


BOTH = '@pytest.mark.docsbot(api="torch.var", dtype=["bf16", "fp16"])\n'
BY_DTYPE = BOTH + '@pytest.mark.parametrize("dtype", ["bf16", "float16"])\n'
BY_SIZE = BOTH + '@pytest.mark.parametrize("size", [1, 2])\n'
XFAIL = BOTH + '@pytest.mark.parametrize("x", [{}, pytest.param({}, marks=pytest.mark.xfail)])\n'
DTYPE_CLASS = "class dtype:\n    def __init__(self, name): self.name = name\n    def __str__(self): return self.name\n"
RETRIED = BOTH + "def test_var(tries=[]):\n    tries.append(1)\n    assert len(tries) > 1\n"
CRASHING = "@pytest.fixture\ndef device(): os._exit(139)\n"
WORKER = ["-n1"]


@pytest.mark.parametrize(
    ("source", "options", "passed", "failed"),
    [
        (BY_DTYPE + "def test_var(dtype): pass", [], "bf16 fp16", ""),
        (BY_SIZE + "def test_var(size): pass", WORKER, "bf16 fp16", ""),
        (BY_DTYPE + "def test_var(dtype): assert dtype == 'bf16'", [], "bf16", "fp16"),
        (BY_DTYPE + "def test_var(dtype): pass", ["-k", "bf16"], "bf16", ""),
        (BY_SIZE + "def test_var(size): pass", ["test_it.py::test_var[1]"], "", ""),
        (BY_SIZE + "def test_var(size): size > 1 and pytest.skip()", [], "", ""),
        (BY_SIZE + "def test_var(size):\n    if size > 1: raise KeyboardInterrupt", [], "", ""),
        (BY_DTYPE + "def test_var(dtype): pass", ["--setup-only"], "", ""),
        (XFAIL.format("'fp16'", "'bf16'") + "def test_var(x): pass", [], "fp16", ""),
        (XFAIL.format("('fp16', 1)", "('bf16', 2)") + "def test_var(x): assert x[1] == 1", [], "", ""),
        (DTYPE_CLASS + XFAIL.format("dtype('torch.float16')", "dtype('torch.bfloat16')") + "def test_var(x): pass",
         [], "fp16", ""),
        (BOTH + '@pytest.mark.parametrize("x", ["fp16", "fp32"])\ndef test_var(x): pass', [], "fp16", ""),
        (BOTH + "class TestIt:\n    def test_fp16(self): pass\n    def test_bf16(self): pytest.skip()", [], "fp16", ""),
        (RETRIED, ["--reruns=1"], "bf16 fp16", ""),
        (RETRIED + "    pytest.skip()", ["--reruns=1"], "", "bf16 fp16"),
        (BY_DTYPE + "def test_var(dtype): dtype == 'bf16' and os._exit(139)", WORKER, "fp16", "bf16"),
        (CRASHING + BOTH + "def test_var(device): pass", [*WORKER, "--max-worker-restart=0"], "", "bf16 fp16"),
        (BOTH + "def test_var(): os._exit(139)", [*WORKER, "--reruns=1"], "", "bf16 fp16"),
    ],
    ids=["by dtype", "by size", "one dtype fails", "deselected", "picked by id", "one size skips", "interrupted",
         "setup only", "passes unexpectedly", "hidden dtype is expected to fail", "dtype objects", "dtype never given",
         "class", "retry passes", "retry skips", "crash", "crash in a fixture", "crash on each retry"],
)  # fmt: skip
def test_only_what_ran_cleanly_passes(tmp_path, source, options, passed, failed):
    run_pytest(tmp_path, f"import os\nimport pytest\n{source}\n", *options)
    for wanted, expected in (("passed", passed), ("failed", failed)):
        dtypes = {dtype for _, outcome, _, dtypes, _, _ in results(tmp_path) if outcome == wanted for dtype in dtypes}
        assert dtypes == set(expected.split())


def test_it_is_inert_unless_asked_for(tmp_path):
    source = (
        "import sys\ndef test_it():\n    assert not {'torch', 'yaml', 'docsbot.model.settings'} & set(sys.modules)\n"
    )
    assert run_pytest(tmp_path, source).returncode == 0
    assert "docsbot." not in (tmp_path / "junit.xml").read_text()


def test_a_mistyped_marker_is_refused(tmp_path):
    done = run_pytest(tmp_path, MARKED.replace("dtype=[", "dtypes=["))
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "the docsbot marker needs api=" in done.stderr


@pytest.mark.slow
def test_only_real_calls_in_passing_tests_are_recorded(tmp_path):
    apis = ["torch.var", "Tensor.add", "torch.Tensor.T", "torch.nn.Linear", "torch.compiler.assume_constant_result"]
    done = run_pytest(
        tmp_path, RECORDED, *(f"--docsbot-record={api}" for api in [*apis, "torch.nn.init.zeros_", "torch.var_typo"])
    )
    assert {(test, api, *dtypes) for test, _, api, dtypes, _, _ in results(tmp_path)} == {
        ("test_calls", "torch.var", "bf16"),
        ("test_calls", "Tensor.add", "int32"),
        ("test_calls", "torch.Tensor.T", "int32"),
        ("test_module", "torch.nn.Linear", "fp64"),
        ("test_compiled", "torch.compiler.assume_constant_result"),
    }
    assert {(outcome, *place) for _, outcome, _, _, *place in results(tmp_path)} == {("passed", "2.13.0", "cpu")}
    assert all("test_fails" in line for line in done.stdout.splitlines() if line.startswith("FAILED")), done.stdout
    assert "cannot record torch.var_typo" in done.stdout


@pytest.mark.slow
def test_a_mask_is_not_the_data_of_a_call(tmp_path):
    source = "import torch\ndef test_it():\n    x = torch.ones(2).int()\n    torch.where(x > 0, x, x)\n"
    run_pytest(tmp_path, source, "--docsbot-record=torch.where")
    assert [dtypes for _, _, _, dtypes, _, _ in results(tmp_path)] == [("int32",)]


@pytest.mark.slow
def test_a_changes_claims_are_recorded_with_the_device_of_each_call(repo, npu):
    base = {".docsbot.yml": SETTINGS} | pages(versions=["2-13-0"])
    repo.propose(base, pages("torch.var|是|支持fp16", "torch.std|是|支持fp16", versions=["2-13-0"]))
    done = run_pytest(repo.path, ON_TWO_DEVICES, "--docsbot-base=main", "--docsbot-device=npu")
    assert done.returncode == 0, done.stdout + done.stderr
    claims = repo.check("--junit", repo.path / "junit.xml")["claims"]
    assert {claim["api"]: claim["verdict"] for claim in claims} == {"torch.var": "passed", "torch.std": "unverified"}
