import numpy as np
import pytest

from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.scenery import runtime
from anygame_sdk.looks.scenery.calibration import _sample, open_network
from anygame_sdk.looks.scenery.network import SHAPES, SceneryNetwork


def test_the_network_runs_on_the_cpu_whatever_else_is_installed(monkeypatch):
    """A GPU provider would stall a frame while it starts, and compete with the game."""
    library, asked = runtime._runtime(), []
    monkeypatch.setattr(library, "get_available_providers", lambda: ["CoreMLExecutionProvider"])
    monkeypatch.setattr(
        library, "InferenceSession", lambda model, options, providers: asked.append(providers)
    )
    SceneryNetwork({name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()})
    assert asked == [["CPUExecutionProvider"]]


@pytest.mark.parametrize(
    "network, levels", [(open_network, 0), (lambda look: SceneryNetwork(look.network), 1)]
)
def test_numpy_alone_paints_what_onnx_runtime_does(monkeypatch, network, levels):
    look = open_look("clay")
    features = _sample(look)[:64, :100].copy()
    expected = network(look)(features)
    monkeypatch.setattr(runtime, "find_spec", lambda name: None)
    monkeypatch.setattr(runtime, "_runtime", None)
    assert np.abs(network(look)(features).astype(int) - expected).max() <= levels
