import subprocess

import pytest

from tests.helpers.repos import DOCSBOT


@pytest.mark.parametrize(("language", "verdict"), [("en", "All 3 versions are in step."), ("zh", "3 个版本均已同步。")])
def test_the_demo_checks_and_syncs_a_real_repository(tmp_path, language, verdict):
    kept = tmp_path / "example"
    done = subprocess.run([*DOCSBOT, "demo", "--language", language, "--keep", kept], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.index("[mirror/missing]") < done.stdout.index(verdict)
    assert (
        "2.11/generated/torch.erf.html)|Yes|Supports bf16, fp32|" in (kept / "docs/pytorch_2-11-0/torch.md").read_text()
    )
