import numpy as np

from anygame_sdk.looks.scenery import runtime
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
