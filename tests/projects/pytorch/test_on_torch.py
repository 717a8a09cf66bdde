"""`docsbot probe` on real PyTorch: on the CPU, and on a stand-in device."""

import os
import shutil

import pytest

from docsbot.evidence.junit import read_results
from docsbot.model.settings.loading import load_settings
from docsbot.projects.pytorch.doctor import check_device
from tests.helpers.claims import SETTINGS

pytestmark = pytest.mark.slow

PAGE = "docs/pytorch_2-13-0/torch.md"
A2 = "Atlas A2 训练系列产品"


def section(api, dtypes="", hardware="cpu", npu_name="", mark="✔"):
    parts = [f"### {api}", npu_name and f"**NPU 形式名称**：{npu_name}", "**支持情况**："]
    parts += [f"| 硬件 | 是否支持 |\n| -- | -- |\n| {hardware} | {mark} |", dtypes and f"**限制与说明**：支持{dtypes}"]
    return "\n\n".join(filter(None, parts)) + "\n\n"


class Probe:
    def __init__(self, repo, *sections, options=(), settings="", page=PAGE):
        junit = repo.path.parent / "junit.xml"
        repo.propose(
            {".docsbot.yml": SETTINGS + settings, page: "# torch\n\n"}, {page: "# torch\n\n" + "".join(sections)}
        )
        self.done = repo.docsbot("probe", "--base", "main", "--junit", junit, *options)
        if self.done.returncode != 2:
            self.results = read_results(junit.read_bytes(), "junit.xml")
            self.verdicts = {claim["api"]: claim["verdict"] for claim in repo.check("--junit", junit)["claims"]}
            self.details = {result.api: result.detail for result in self.results}


def test_claims_go_from_probe_to_verdict(repo, tmp_path):
    repo.write({"torch/__init__.py": "raise SystemExit('the checkout was imported')"})
    probe = Probe(
        repo,
        section("torch.var", "bf16"),
        section("torch.abs", "fp32，bool"),
        section("torch.var_typo"),
        section("torch.std", "fp32", A2),
        section("torch.compiler.assume_constant_result"),
        section("torch.utils.tensorboard.SummaryWriter"),
        section("Tensor.absolute_", "int32"),
        section("torch.nn.Linear", "fp16"),
        section("torch.optim.Adam", "fp32"),
        section("torch.bitwise_and"),
        "### <code><i>class</i></code> torch.autograd.NoSuchContext\n\n",
        section("save", mark="✘").replace("### save", '> <font size="3">save()</font>'),
        section("torch.allclose", "int32"),
        section("torch.mean", "int32"),
    )
    assert probe.verdicts == {
        "torch.var": "passed",
        "torch.abs": "failed",
        "torch.var_typo": "failed",
        "torch.std": "unverified",
        "torch.compiler.assume_constant_result": "unverified",
        "torch.utils.tensorboard.SummaryWriter": "unverified",
        "Tensor.absolute_": "passed",
        "torch.nn.Linear": "passed",
        "torch.optim.Adam": "passed",
        "torch.bitwise_and": "passed",
        "torch.allclose": "unverified",
        "torch.mean": "failed",
    }
    assert probe.done.returncode == 1
    assert {(result.version, result.hardware) for result in probe.results} == {("2.13.0", "cpu")}
    assert probe.details["torch.utils.tensorboard.SummaryWriter"] == "needs the package tensorboard"
    assert probe.details["torch.autograd.NoSuchContext"].endswith("does not exist")
    assert "is no evidence for 1 of the APIs" in probe.done.stdout
    assert '@pytest.mark.docsbot(api="torch.compiler.assume_constant_result")' in probe.done.stdout
    assert "probing 1/" in probe.done.stderr

    (tmp_path / "description").write_text(probe.done.stdout)
    pasted = {
        claim["api"]: claim["verdict"] for claim in repo.check("--description", tmp_path / "description")["claims"]
    }
    assert (pasted["torch.var"], pasted["torch.abs"]) == ("reported", "unverified")
    assert pasted["torch.compiler.assume_constant_result"] == "unverified"


def test_a_sound_device_passes_under_its_own_name(repo, npu):
    apis = ["torch.var", "torch.as_strided", "torch.arange", "torch.empty", "torch.tensor_split", "torch.Tensor.add_"]
    apis += ["torch.nn.functional.dropout", "torch.nn.LazyConv1d", "torch.optim.SGD"]
    probe = Probe(repo, *(section(api, "fp32", A2) for api in apis), section("torch.std", "fp32", "Ascend 950DT"))
    assert probe.verdicts == dict.fromkeys(apis, "passed") | {"torch.std": "unverified"}
    assert f"chip Ascend910B3 ({A2}), torch 2.13.0" in probe.done.stdout
    assert "torch_npu 2.13.0.post1" in probe.done.stdout
    assert (probe.details["torch.var"], probe.details["torch.empty"]) == ("", "ran, values not compared")


def test_a_faulty_device_does_not(repo, npu):
    npu(sin="fallback", cos="wrong", tan="raise", sinh="narrowed", fp64="narrowed")
    names = ["sin", "cos", "tan", "sinh"]
    probe = Probe(
        repo,
        *(section(f"torch.{name}", "fp32，bf16", A2) for name in names),
        section("torch.neg", "fp64", A2),
        options=["--device", "npu:0"],
    )
    assert {result.outcome for result in probe.results} == {"failed"}
    assert probe.details["torch.sin"] == "aten::sin fell back to the CPU"
    assert "differs from the CPU's" in probe.details["torch.cos"]
    assert "no kernel for tan" in probe.details["torch.tan"]
    assert "torch.float16" in probe.details["torch.sinh"]
    assert "torch.float64 became torch.float32" in probe.details["torch.neg"]


def test_no_wording_or_variable_hides_a_fallback(repo, npu, monkeypatch):
    npu(logit="kernel-fallback", sinc="cpu-kernel")
    monkeypatch.setenv("TORCH_NPU_DISABLED_WARNING", "1")
    names = ["logit", "sinc", "scatter_reduce", "Tensor.scatter_reduce_"]
    settings = "evidence: {probe: {environment: {TORCH_NPU_WARNING_DISABLE: '1'}}}"
    probe = Probe(repo, *(section(f"torch.{name}", "fp16", A2) for name in names), settings=settings)
    assert list(probe.verdicts.values()) == ["failed", "failed", "unverified", "unverified"]
    assert probe.details["torch.sinc"] == "sinc fell back to the CPU"
    assert "TORCH_NPU_FALLBACK_CPU_DISABLE unavailable" in probe.done.stdout


def test_true_claims_pass_despite_the_habits_of_an_npu(repo, npu):
    apis = ["torch.nn.functional.conv2d", "torch.nn.functional.conv_transpose2d", "torch.Tensor.half"]
    probe = Probe(repo, *(section(api, "fp32", A2) for api in apis))
    assert probe.verdicts == dict.fromkeys(apis, "passed")


def test_a_fallback_that_the_page_declares_is_no_failure(repo, npu, tmp_path, monkeypatch):
    build = shutil.copytree(os.environ["PYTHONPATH"], tmp_path / "build")
    (build / "torch_npu/lib").mkdir()
    (build / "torch_npu/lib/libtorch_npu.so").write_bytes(b"\0TORCH_NPU_FALLBACK_CPU_DISABLE\0")
    monkeypatch.setenv("PYTHONPATH", str(build))
    npu(sin="fallback", cos="fallback", tan="wrong")
    declared = (section(f"torch.{name}", "fp32，可能回退至 CPU 执行", A2) for name in ("sin", "tan", "scatter_reduce"))
    settings = "evidence: {probe: {fallback_notes: [回退至CPU执行]}}"
    probe = Probe(repo, *declared, section("torch.cos", "fp32", A2), settings=settings)
    assert list(probe.verdicts.values()) == ["passed", "failed", "passed", "failed"]
    assert probe.details["torch.sin"] == "ran on the CPU, as the page says that it may"
    assert "may not leave the device" in probe.details["torch.cos"]
    assert "TORCH_NPU_FALLBACK_CPU_DISABLE available" in probe.done.stdout


def test_nothing_is_discovered_on_the_cpu_where_a_page_allows_a_fallback(repo, npu, tmp_path):
    npu(sin="fallback", cos="fallback")
    note = "fp32，可能回退至 CPU 执行"
    page = section("torch.sin", note, A2) + section("torch.cos", note, A2, mark="✘")
    repo.propose({".docsbot.yml": SETTINGS + "evidence: {probe: {fallback_notes: [回退至CPU执行]}}", PAGE: page}, {})
    junit = tmp_path / "junit.xml"
    assert repo.docsbot("probe", "--discover", "--device", "npu", "--junit", junit).returncode == 0
    assert (repo.docsbot("update", "--junit", junit).returncode, repo.read(PAGE)) == (0, page)


def test_a_dtype_that_the_page_rules_out_is_not_the_one_tried(repo, npu):
    npu(fp32="raise")
    probe = Probe(repo, section("torch.sin", "", A2) + "**限制与说明**：不支持fp32\n\n", section("torch.cos", "", A2))
    assert list(probe.verdicts.values()) == ["passed", "failed"]


def test_the_doctor_names_what_would_mislead_the_probe(npu, monkeypatch):
    def troubles(device):
        return [
            check.text.render("en")
            for check in check_device(device, load_settings(SETTINGS))
            if check.state == "problem"
        ]

    assert troubles("npu") == []
    assert troubles("tpu") == ["The probe cannot start: `torch finds no 'tpu' device here`"]
    npu(convolution="wrong")
    monkeypatch.setenv("STAND_IN_CHIP", "Ascend310")
    chip, convolution = troubles("npu")
    assert "`Ascend310`" in chip
    assert "conv2d` does not pass" in convolution


def test_the_pages_device_name_is_what_gets_called(repo, npu):
    probe = Probe(
        repo,
        section("torch.tanh", "fp32", A2, "torch_npu.tanh"),
        section("torch.erf", "fp32", A2, "torch_npu.erf"),
        section("torch.exp", "fp32", A2, "torch.save"),
        section("torch.cuda.empty_cache", "", A2, "torch_npu.npu.empty_cache"),
        section("torch.cuda.ipc_collect", "", A2, "torch_npu.npu.ipc_collect"),
    )
    assert list(probe.verdicts.values()) == ["passed", "failed", "unverified", "unverified", "failed"]


def test_the_probe_outlives_a_crash_and_a_hang(repo, npu):
    npu(sin="crash", cos="hang")
    sections = (section(f"torch.{name}", "fp32", A2) for name in ("sin", "cos", "tan"))
    probe = Probe(repo, *sections, settings="evidence: {probe: {timeout: 10}}")
    assert list(probe.verdicts.values()) == ["failed", "failed", "passed"]
    assert "crashed with exit status -9" in probe.details["torch.sin"]
    assert "did not finish within 10 s" in probe.details["torch.cos"]


def test_all_probes_the_installed_version(repo):
    repo.write({"docs/pytorch_2-12-0/torch.md": section("torch.only_in_the_old_one")})
    sections = [section("torch.var", "fp16，fp32"), section("torch.numel", "fp32"), section("torch.gone", mark="✘")]
    probe = Probe(repo, *sections, options=["--all"])
    assert [result.outcome for result in probe.results] == ["passed", "passed", "skipped", "failed"]
    assert "Samples ran for 2 of the 3 claimed (API, dtype) pairs (66%)." in probe.done.stdout


def test_what_is_discovered_is_written_and_then_passes(repo, tmp_path):
    junit = tmp_path / "junit.xml"
    page = section("torch.cumsum", mark="✘") + section("torch.var", "fp32") + section("torch.gone", mark="✘")
    repo.propose({".docsbot.yml": SETTINGS, PAGE: page}, {})
    done = repo.docsbot("probe", "--discover", "--junit", junit)
    assert (done.returncode, "passed   torch.cumsum" in done.stdout, "torch.gone" in done.stdout) == (0, True, False)
    assert repo.docsbot("update", "--junit", junit).returncode == 0
    assert repo.read(PAGE).startswith(
        section("torch.cumsum") + section("torch.var", "bf16，fp16，fp32，fp64，complex32，complex64，complex128")
    )
    verdicts = {claim["api"]: claim["verdict"] for claim in repo.check("--junit", junit)["claims"]}
    assert verdicts == {"torch.cumsum": "passed", "torch.var": "passed"}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--all"], "version 2.13.0 is installed, but the pages describe 2.7.1"),
        (["--device", "npu"], "needs the package torch_npu"),
        (["--device", "tpu"], "torch finds no 'tpu' device"),
    ],
)
def test_a_probe_that_cannot_run_says_why(repo, options, complaint):
    done = Probe(repo, section("torch.var"), options=options, page="docs/pytorch_2-7-1/torch.md").done
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert complaint in done.stderr
