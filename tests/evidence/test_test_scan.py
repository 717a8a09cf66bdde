import pytest

from docsbot.evidence.inputs import ChangedTest
from docsbot.evidence.test_scan import UsedNames

PATCH = """--- a/test/test_ops.py
+++ b/test/test_ops.py
@@ -10,4 +10,4 @@ class TestOps(TestCase):
-    @onlyCUDA
+    @onlyNPU
     def test_index_reduce_mean(self):
-        torch.erf(x.cuda())
+        torch.var(x.npu())
"""
DIFF_OF_PATCH = "@@ -0,0 +1,8 @@\n" + "".join(f"+{line}\n" for line in PATCH.splitlines())


@pytest.mark.parametrize(
    ("api", "code"),
    [
        ("torch.var", "torch.var(x).sum()"),
        ("torch.var", "from torch import (std,\n var as spread)\nspread(x)"),
        ("torch.nn.functional.relu", "import torch.nn.functional as F\nF.relu(x)"),
        ("torch.Tensor.add_", "make().add_(1)"),
        ("torch.onnx.ONNXProgram.model_proto", "onnx_program = export()\nonnx_program.model_proto"),
        ("torch.compiler.assume_constant_result", "import torch\n@torch._dynamo.assume_constant_result\ndef f(): 1"),
        ("torch.var", '@pytest.mark.docsbot(api="torch.var")\ndef test_it(): run()'),
        ("torch.var", '@pytest.mark.docsbot(dtype=("fp16",), api="torch.var")\ndef test_it(): run()'),
        ("torch.var", "from torch import (\n    std,  # old\n    var,\n)\nvar(x)"),
        ("torch.var", "note = 'it\\'s'; torch.var(x); name = 'x'"),
        ("torch.var", "@unittest.skip('later')\nclass Old:\n    def test_a(self): 1\ndef test_b():\n    torch.var(x)"),
    ],
)
def test_code_that_uses_an_api(api, code):
    assert UsedNames(ChangedTest("test/test_it.py", code), ["Tensor"]).uses(api)


@pytest.mark.parametrize(
    "code",
    [
        "torch.var_mean(x)",
        "x.var()",
        "var = 1",
        "# torch.var(x)",
        '"""Covers\ntorch.var(x)."""',
        'names = ["torch.var"]',
        "from torch import var",
        "@unittest.skip('later')\nclass TestIt:\n    def test_it(self):\n        torch.var(x)",
        "with self.assertRaisesRegex(\n    RuntimeError, 'no'\n):\n    torch.var(x)",
        "with torch.no_grad(), pytest.raises(RuntimeError):\n    torch.var(x)",
        "self.assertRaises(\n    RuntimeError, torch.var, x\n)",
        "def test_it(self):\n    with self.assertRaises(RuntimeError):\n        torch.var(x)\n    torch.std(x)",
        '@unittest.skip("later")\n@other\ndef test_it(self):\n    torch.var(x)',
    ],
)
def test_code_that_only_comes_near_it(code):
    assert not UsedNames(ChangedTest("test/test_it.py", code), ["Tensor"]).uses("torch.var")


def test_a_function_does_not_stand_for_the_method_of_its_name():
    usage = UsedNames(ChangedTest("test/test_it.py", "import torch\ntorch.index_add(x)\nx.index_copy()"), ["Tensor"])
    assert not usage.uses("torch.Tensor.index_add")
    assert not usage.uses("torch.index_copy")


@pytest.mark.parametrize("code", [PATCH, PATCH.replace("\n", "\r\n"), DIFF_OF_PATCH])
def test_a_patch_speaks_for_what_it_leaves_in_place(code):
    usage = UsedNames(ChangedTest("test_upstream/test_ops.py.patch", code), ["Tensor"])
    assert [usage.uses(f"torch.{name}") for name in ("var", "index_reduce", "erf")] == [True, True, False]
