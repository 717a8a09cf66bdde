import subprocess

import pytest

from tests.helpers.repos import DOCSBOT


@pytest.mark.parametrize(("language", "verdict"), [("en", "Changes needed"), ("zh", "需要修改")])
def test_the_demo_works_on_a_real_repository_and_fits_two_screens(tmp_path, language, verdict):
    kept = tmp_path / "example"
    done = subprocess.run([*DOCSBOT, "demo", "--language", language, "--keep", kept], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.index("[mirror/missing]") < done.stdout.index(verdict)
    assert (
        "2.11/generated/torch.erf.html)|Yes|Supports bf16, fp32|" in (kept / "docs/pytorch_2-11-0/torch.md").read_text()
    )

    assert "#install-the-driver" in (kept / "docs/faq.md").read_text()
    assert "fftshift.html)|是" in done.stdout
    assert done.stdout.count("\n") <= 70
