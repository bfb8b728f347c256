import sys
from types import SimpleNamespace

import pytest

from anygame_sdk.errors import ServerError
from anygame_server.devices import best_device
from anygame_server.runner.failures import explain


@pytest.fixture
def gpus(monkeypatch):
    """The kinds of GPU that a stand-in for PyTorch finds."""
    found = set()
    torch = SimpleNamespace(
        __version__="2.9",
        device=lambda kind, index=None: kind,
        cuda=SimpleNamespace(is_available=lambda: "cuda" in found, device_count=lambda: int("cuda" in found)),
        backends=SimpleNamespace(mps=SimpleNamespace(is_available=lambda: "mps" in found)),
    )
    monkeypatch.setitem(sys.modules, "torch", torch)
    return found


@pytest.mark.parametrize(
    ("gpu", "asked", "chosen"),
    [("mps", "", "cpu"), ("mps", "mps", "mps"), ("cuda", "", "cuda"), ("cuda", "CPU ", "cpu")],
)
def test_apples_gpu_waits_to_be_asked_for_and_any_gpu_can_be_declined(gpus, monkeypatch, gpu, asked, chosen):
    gpus.add(gpu)
    monkeypatch.setenv("ANYGAME_DEVICE", asked)
    assert best_device() == chosen


@pytest.mark.parametrize(("asked", "words"), [("gpu", "cpu, cuda or mps"), ("mps", "no Apple GPU")])
def test_a_device_that_is_not_there_is_refused(gpus, monkeypatch, asked, words):
    monkeypatch.setenv("ANYGAME_DEVICE", asked)
    with pytest.raises(ServerError, match=words):
        best_device()


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (RuntimeError("CUDA error: no kernel image is available" + "." * 999), "ANYGAME_DEVICE=cpu"),
        (NotImplementedError("aten::x is not implemented for the MPS device"), "ANYGAME_DEVICE=cpu"),
        (ImportError("DLL load failed while importing _C"), "Visual C++ Redistributable"),
    ],
)
def test_a_failure_of_the_machine_names_the_way_out(error, words):
    assert words in explain(error)
