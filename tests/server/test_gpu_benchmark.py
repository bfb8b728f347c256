"""The benchmark of every CUDA path keeps up with the product, so that it runs when a GPU is at hand."""

from importlib import import_module
from pathlib import Path

import pytest


def test_every_case_runs_on_a_cpu(monkeypatch, capsys):
    pytest.importorskip("diffusers")
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    failed = import_module("gpu").main(["--device", "cpu", "--tiny"])
    printed = capsys.readouterr().out
    assert not failed, printed
    assert "h3-offload: ok" in printed and " fps: " in printed
