"""Checking, on one device, what the probe takes for granted."""

from collections.abc import Iterator

from docsbot.model.diagnosis import Diagnosis
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message
from docsbot.model.settings import Settings
from docsbot.projects.pytorch.npu import FALLBACK_SWITCH
from docsbot.projects.pytorch.protocol import Platform, Setup, Task
from docsbot.projects.pytorch.supervisor import Supervisor

_DEVICE = Message("device", "设备")
_NOT_STARTED = Message("The probe cannot start: {reason}", "探测无法启动：{reason}")
_INSTALL = Message(
    "Run docsbot in the Python that has the framework, the device's package, numpy and expecttest.",
    "请在装有框架、设备扩展包、numpy 和 expecttest 的 Python 环境中运行 docsbot。",
)
_CHIP = Message("The chip is {chip}, which counts as {hardware}.", "芯片为 {chip}，对应硬件 {hardware}。")
_ADD_CHIP = Message(
    "`support.hardware` has no such hardware. Name the chip in `evidence.probe.chips`, or its results back no claim.",
    "`support.hardware` 中没有该硬件。请在 `evidence.probe.chips` 中登记该芯片，否则其结果不能佐证任何声明。",
)
_HAS_SWITCH = Message("This build of torch_npu has {switch}.", "当前 torch_npu 支持 {switch}。")
_LACKS_SWITCH = Message(
    "This build of torch_npu lacks {switch}, so only its warnings show a fallback to the CPU.",
    "当前 torch_npu 不支持 {switch}，只能通过告警发现回退至 CPU 的算子。",
)
_UPGRADE = Message("Use a build that has it, if there is one.", "如有条件，请改用支持该变量的版本。")
_PASSED = Message("{api} passes.", "{api} 通过。")
_NOT_PASSED = Message("{api} does not pass: {reason}", "{api} 未通过：{reason}")
_FALSE_FAILURES = Message(
    "The probe would fail true claims here. Check the device's driver and libraries.",
    "在此设备上，探测会把正确的声明判为失败。请检查设备的驱动和依赖库。",
)
_FALSE_PASSES = Message(
    "It runs on the CPU, so the probe would pass false claims here. Please report this.",
    "该算子实际在 CPU 上运行，说明探测在此设备上会放过错误的声明。请向 docsbot 反馈。",
)


def check_device(device: str, settings: Settings) -> Iterator[Diagnosis]:
    """Runs the framework in a process of its own, which is given none of docsbot's tokens."""
    try:
        with Supervisor(Setup(settings.evidence.probe, {"float32": ()}, device)) as supervisor:
            yield from _check_platform(supervisor.platform, settings)
            yield _check_operator(supervisor, "torch.add", should_pass=True)
            yield _check_operator(supervisor, "torch.nn.functional.conv2d", should_pass=True)
            if device.startswith("npu"):
                yield _check_operator(supervisor, "torch.scatter_reduce", should_pass=False)
    except DocsbotError as error:
        yield Diagnosis(_DEVICE, "problem", _NOT_STARTED(reason=str(error)), _INSTALL())


def _check_platform(platform: Platform, settings: Settings) -> Iterator[Diagnosis]:
    hardware = settings.evidence.probe.hardware(platform.chip)
    listed = [name for kind in settings.support.hardware for name in (kind.name, *kind.aliases)]
    chip = _CHIP(chip=platform.chip, hardware=hardware)
    is_known = hardware in listed or not listed
    yield Diagnosis(_DEVICE, "ok", chip) if is_known else Diagnosis(_DEVICE, "problem", chip, _ADD_CHIP())
    if platform.has_fallback_switch:
        yield Diagnosis(_DEVICE, "ok", _HAS_SWITCH(switch=FALLBACK_SWITCH))
    elif platform.has_fallback_switch is not None:
        yield Diagnosis(_DEVICE, "warning", _LACKS_SWITCH(switch=FALLBACK_SWITCH), _UPGRADE())


def _check_operator(supervisor: Supervisor, api: str, *, should_pass: bool) -> Diagnosis:
    result = supervisor.run(Task(api, "float32"))
    has_passed = result.outcome == "passed"
    text = _PASSED(api=api) if has_passed else _NOT_PASSED(api=api, reason=result.detail)
    if has_passed == should_pass:
        return Diagnosis(_DEVICE, "ok", text)
    return Diagnosis(_DEVICE, "problem", text, _FALSE_PASSES() if has_passed else _FALSE_FAILURES())
