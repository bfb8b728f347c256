"""Trains the scenery network, and each material's features, on plates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import FEATURES, Look
from anygame_sdk.looks.scenery.network import BLOCKS, CHANNELS, STRIDE, WIDTH
from anygame_server.backend import Progress
from anygame_server.devices import best_device
from anygame_server.fitting.crops import (
    DISTANCE,
    MATERIAL,
    NO_MATERIAL,
    SCORED,
    TARGET,
    TEXTURE,
    TrainingCrops,
)
from anygame_server.fitting.plates import Plate
from anygame_server.muon import Muon

_LIGHTS = np.array([0.7, 0.8, 0.9, 1, 1, 1, 1, 1, 1, 1.1], np.float32)
_DYED = 0.1  # the share of crops in strange colours, as borrowed textures have
_RATE = 0.025
_BETA = 0.05
_TRIM = STRIDE * BLOCKS  # pixels at the edge of a crop that are only context


class SceneryModel(nn.Module):
    """`looks.scenery.network` in torch. Features and pictures run from 0 to 1, (batch, channel, y, x)."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(CHANNELS, WIDTH, STRIDE, STRIDE)
        self.blocks = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(BLOCKS))
        self.head = nn.Conv2d(WIDTH, 4 * STRIDE * STRIDE, 1)
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)  # so that it starts by showing the textures as they are

    def forward(self, features: Tensor) -> Tensor:
        return self.paint(self.stem(features - 0.5), features[:, :3])

    def paint(self, hidden: Tensor, texture: Tensor) -> Tensor:
        """Everything after the stem. A texture smaller than the stem's input is the middle of it."""
        hidden = hidden.relu()
        for block in self.blocks:
            assert isinstance(block, nn.Conv2d)
            trim = int(hidden.shape[-1] * STRIDE > texture.shape[-1])
            kept = hidden[..., 1:-1, 1:-1] if trim else hidden
            hidden = (kept + functional.conv2d(hidden, block.weight, block.bias, padding=1 - trim)).relu()
        paint, gain = functional.pixel_shuffle(self.head(hidden), STRIDE).split([3, 1], dim=1)
        return texture * (1 + gain) + paint


def train_network(look: Look, plates: Sequence[Plate], steps: int, progress: Progress) -> Look:
    """With no steps, or nothing to learn from, the network shows the textures as they are."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = SceneryModel()
        codes = 1.5 * torch.randn(len(look.materials), FEATURES)
    if steps and look.materials and any(plate.bare.any() for plate in plates):
        codes = _train(model, codes, TrainingCrops(look, plates), steps, progress)
    features_of = (codes.sigmoid() * 255).round().to(torch.uint8).numpy()
    materials = {
        m.name: replace(m, features=f) for m, f in zip(look.materials.values(), features_of, strict=True)
    }
    weights = {name: value.cpu().contiguous().numpy() for name, value in model.state_dict().items()}
    return replace(look, materials=materials, network=weights)


def _train(
    model: SceneryModel, codes: Tensor, crops: TrainingCrops, steps: int, progress: Progress
) -> Tensor:
    """Trains the model in place, and returns the materials' codes."""
    device, random = best_device(), np.random.default_rng(0)
    model.to(device)
    codes = nn.Parameter(codes.to(device))
    optimiser = Muon([*model.parameters(), codes])
    for step in range(steps):
        progress("", step / steps)
        _loss(model, codes, torch.from_numpy(_lit(crops.batch(), random)).to(device)).backward()
        optimiser.step(_RATE * min((step + 1) / 10, 1 - step / steps) * min(600 / steps, 1) ** 0.5)
    return codes.detach().cpu()


def _lit(crops: Array, random: np.random.Generator) -> Array:
    """Crops as float planes. Casting lightens and darkens materials, which the network must not undo."""
    planes = crops.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    light = random.choice(_LIGHTS, (len(crops), 1, 1, 1)) / 255
    light = light * np.where(
        random.random(light.shape) < _DYED, random.uniform(0.5, 1.3, (len(crops), 3, 1, 1)), 1
    )
    for colors in (planes[:, TEXTURE], planes[:, TARGET]):
        np.minimum(colors * light, 1, out=colors)
    return planes


def _loss(model: SceneryModel, codes: Tensor, planes: Tensor) -> Tensor:
    # The stem reads materials one-hot, with their codes folded into its weights: no pixel needs a gradient.
    table = functional.pad(codes.sigmoid(), (0, 0, 0, 1), value=1) - 0.5
    indices = torch.tensor([*range(len(codes)), NO_MATERIAL], device=planes.device)
    one_hot = (planes[:, MATERIAL, None] == indices[:, None, None]).float()
    inputs = torch.cat([planes[:, TEXTURE] - 0.5, one_hot, planes[:, DISTANCE, None] / 255 - 0.5], dim=1)
    color, features, distance = model.stem.weight.split([3, FEATURES, 1], dim=1)
    weight = torch.cat([color, torch.einsum("ofyx,mf->omyx", features, table), distance], dim=1)
    inner = planes[..., _TRIM:-_TRIM, _TRIM:-_TRIM]
    picture = model.paint(functional.conv2d(inputs, weight, model.stem.bias, STRIDE), inner[:, TEXTURE])
    scored = inner[:, SCORED, None]
    return functional.smooth_l1_loss(picture * scored, inner[:, TARGET] * scored, beta=_BETA)
