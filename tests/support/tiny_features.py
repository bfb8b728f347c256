"""Narrow random weights in the layout of the model behind `anygame_server.features`."""

import numpy as np
import safetensors.numpy

from anygame_server import features


def save_features(folder):
    random, tensors = np.random.default_rng(0), {}
    for name, norm in features.LAYERS.items():
        shape = (4, 3, 7, 7) if name == "conv1" else (4, 4, 1, 1) if "down" in name else (4, 4, 3, 3)
        tensors[f"{name}.weight"] = random.normal(0, 0.2, shape).astype("f4")
        for part, value in {"weight": 1, "bias": 0.1, "running_mean": 0, "running_var": 1}.items():
            tensors[f"{norm}.{part}"] = np.full(4, value, "f4")
    safetensors.numpy.save_file(tensors, folder / "model.safetensors")
