from pathlib import Path

import pytest


@pytest.fixture
def npu(monkeypatch):
    """Puts the stand-in for torch_npu within reach of child processes; call it to give the device faults."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "pytorch/stand_in"))

    def with_faults(**faults):
        monkeypatch.setenv("STAND_IN_FAULTS", ",".join(f"{name}={fault}" for name, fault in faults.items()))

    return with_faults
