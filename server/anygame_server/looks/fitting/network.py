"""Trains the scenery network, and each material's features, on plates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Progress
from anygame_server.looks.casting import Ground
from anygame_server.looks.fitting.plates import Plate
from anygame_server.looks.look import FEATURES, Look
from anygame_server.looks.network import BLOCKS, CHANNELS, MARGIN, STRIDE, WIDTH
from anygame_server.looks.scenery import SceneryReader

_CROP = 32  # pixels scored in each training crop, which has a margin around them
_BATCH = 24
_LIGHTS = np.array([0.7, 0.8, 0.9, 1, 1, 1, 1, 1.1], np.float32)
_NO_MATERIAL = 255  # the features that the reader gives the sky


class SceneryModel(nn.Module):
    """The torch twin of `looks.network`. Features and pictures run from 0 to 1, (batch, channel, y, x)."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(CHANNELS, WIDTH, STRIDE, STRIDE)
        self.blocks = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(BLOCKS))
        self.head = nn.Conv2d(WIDTH, 4 * STRIDE * STRIDE, 1)
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)  # so that it starts by showing the textures as they are

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.stem(features - 0.5).relu()
        for block in self.blocks:
            hidden = (hidden + block(hidden)).relu()
        layer = functional.pixel_shuffle(self.head(hidden), STRIDE)
        return features[:, :3] * (1 + layer[:, 3:]) + layer[:, :3]


def own_grounds(frame: Frame) -> list[Ground]:
    """Each material played by the one learned from it."""
    return [Ground(material.name) for material in frame.materials]


def train_network(look: Look, plates: Sequence[Plate], steps: int, progress: Progress) -> Look:
    crops = _Crops(look, plates)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = SceneryModel()
        codes = nn.Parameter(1.5 * torch.randn(len(look.materials), FEATURES))
    optimizer = torch.optim.AdamW([*model.parameters(), codes], weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        progress("", step / steps)
        features, target, seen = crops.batch()
        table = torch.cat([codes.sigmoid(), torch.ones(_NO_MATERIAL + 1 - len(codes), FEATURES)])
        learned = functional.embedding(features[:, 3].long(), table).permute(0, 3, 1, 2)
        picture = model(torch.cat([features[:, :3] / 255, learned, features[:, -1:] / 255], dim=1))
        error = picture[..., MARGIN:-MARGIN, MARGIN:-MARGIN] - target
        loss = ((error**2 + 1e-4).sqrt() * seen).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    features_of = (codes.detach().sigmoid() * 255).round().to(torch.uint8).numpy()
    materials = {
        m.name: replace(m, features=f) for m, f in zip(look.materials.values(), features_of, strict=True)
    }
    return replace(look, materials=materials, network={k: v.numpy() for k, v in model.state_dict().items()})


class _Crops:
    """Random training crops, most of them on a border, read by the same code that plays a look."""

    def __init__(self, look: Look, plates: Sequence[Plate]) -> None:
        numbered = {
            m.name: replace(m, features=np.full(FEATURES, i, np.uint8))
            for i, m in enumerate(look.materials.values())
        }
        reader = SceneryReader(replace(look, materials=numbered))
        self._random = np.random.default_rng(0)
        self._stacks: list[Array] = []  # features, then target and seen
        places = []
        for plate in (plate for plate in plates if plate.seen.any()):
            features = reader.read(plate.frame, own_grounds(plate.frame))
            truth = np.zeros((*features.values.shape[:2], 4), np.uint8)
            truth[features.window] = np.dstack([plate.at_frame_size(), plate.seen])
            material = features.values[..., 3]
            border = ndimage.maximum_filter(material, 5) != ndimage.minimum_filter(material, 5)
            ys, xs = np.nonzero(truth[..., 3])
            odds = np.where(border[ys, xs], 20.0, 1.0)
            picks = self._random.choice(len(ys), 4000, p=odds / odds.sum())
            places.append(np.stack([np.full(len(picks), len(self._stacks)), ys[picks], xs[picks]], axis=1))
            self._stacks.append(
                np.pad(np.dstack([features.values, truth]), [(0, _CROP), (0, _CROP), (0, 0)], "edge")
            )
        self._places = np.concatenate(places)

    def batch(self) -> tuple[Tensor, Tensor, Tensor]:
        side = _CROP + 2 * MARGIN
        crops = []
        for stack, y, x in self._places[self._random.integers(len(self._places), size=_BATCH)]:
            top, left = max(y - side // 2, 0), max(x - side // 2, 0)
            crops.append(self._stacks[stack][top : top + side, left : left + side])
        batch = torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2).float()
        scored = batch[:, CHANNELS:, MARGIN:-MARGIN, MARGIN:-MARGIN]
        # Casting lightens and darkens materials, and the network must not try to undo that.
        light = torch.from_numpy(self._random.choice(_LIGHTS, (_BATCH, 1, 1, 1)))
        for colors in (batch[:, :3], scored[:, :3]):
            colors.mul_(light).clamp_(max=255)
        return batch[:, :CHANNELS], scored[:, :3] / 255, scored[:, 3:]
