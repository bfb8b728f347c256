"""Retrains the scenery network, so that borders, foam and haze come out in the new colours."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from torch import Tensor

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import FEATURES, SKY, Look
from anygame_sdk.looks.scenery.network import MARGIN
from anygame_server.fitting.colors import Grade, regraded
from anygame_server.fitting.network import SceneryModel
from anygame_server.fitting.survey import flat_sky

_SIDE = 2 * MARGIN + 24
_SCENES_A_STEP = 2
_BATCH = 24
_NUDGE = 0.1


def retrain_network(
    old: Look, new: Look, grade: Grade, used: Sequence[str], steps: int, tick: Callable[[float], None]
) -> Look:
    """The old network's picture is regraded, and the new paint shows through as far as the old paint did."""
    model = SceneryModel()
    model.load_state_dict({name: torch.tensor(weight) for name, weight in old.network.items()})
    before, after = _scenes(old, new, used, max(steps * _SCENES_A_STEP, _BATCH))
    with torch.no_grad():
        picture = model(before)
        nudged = before.clone()
        nudged[:, :3] -= _NUDGE
        through = ((picture - model(nudged)).mean(1, keepdim=True) / _NUDGE).clamp(0, 1)
        target = _regraded(picture, grade) + through * (after[:, :3] - _regraded(before[:, :3], grade))
        if old.sky is not None and new.sky is not None:  # haze leads to the new sky
            change = _horizon(new.sky) - _horizon(regraded(old.sky, grade))
            target += (1 - through) * (before[:, -1:] > 0) * change
    optimizer = torch.optim.Adam(model.parameters(), 2e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    random = np.random.default_rng(0)
    for step in range(steps):
        tick(step / steps)
        batch = torch.from_numpy(random.integers(len(after), size=_BATCH))
        error = (model(after[batch]) - target[batch])[..., MARGIN:-MARGIN, MARGIN:-MARGIN]
        optimizer.zero_grad()
        (error**2 + 1e-4).sqrt().mean().backward()
        optimizer.step()
        schedule.step()
    return replace(new, network={name: weight.numpy() for name, weight in model.state_dict().items()})


def _scenes(old: Look, new: Look, used: Sequence[str], count: int) -> tuple[Tensor, Tensor]:
    """The network's input, in each look, for small scenes where two materials meet."""
    random = np.random.default_rng(0)
    names = list(dict.fromkeys(old.material_names))
    odds = np.array([6.0 if name in used else 1.0 for name in names])
    planes = [{name: _plane(look, name, new.period) for name in names} for look in (old, new)]
    scenes: list[list[Array]] = [[], []]
    for _ in range(count):
        pair = random.choice(names, 2, p=odds / odds.sum())
        field = ndimage.gaussian_filter(random.normal(size=(_SIDE, _SIDE)), 12, mode="nearest", truncate=2)
        first = (field > np.quantile(field, random.uniform(0.2, 0.8)))[..., None]
        at = np.ix_(*((np.arange(_SIDE) + start) % new.period for start in random.integers(512, size=2)))
        far = np.linspace(random.uniform(0, 30), 0, _SIDE)[:, None, None] + random.uniform(70, 225)
        distance = far * (old.sky is not None and random.random() < 0.4)
        shade = random.choice([0.75, 0.9, 1, 1, 1, 1, 1.1])
        for of_look, found in zip(planes, scenes, strict=True):
            scene = np.where(first, of_look[pair[0]][at], of_look[pair[1]][at]).astype(np.float32)
            scene[..., :3] *= shade
            scene[..., -1:] = np.maximum(scene[..., -1:], distance)
            found.append(scene.clip(0, 255))
    before, after = (torch.from_numpy(np.stack(found)).permute(0, 3, 1, 2) / 255 for found in scenes)
    return before, after


def _plane(look: Look, name: str, side: int) -> Array:
    """A material as the network reads it, on a square of world pixels."""
    plane = np.full((side, side, 3 + FEATURES + 1), 255, np.uint8)
    if name == SKY and (sky := flat_sky(look)) is not None:
        plane[..., :3] = np.asarray(Image.fromarray(sky[:, : len(sky)]).resize((side, side)))
        return plane
    texture, repeats = look.materials[name], side // look.period
    tile = Image.fromarray(texture.tile).resize((look.period,) * 2, Image.Resampling.BOX)
    plane[..., :3], plane[..., 3:] = np.tile(np.asarray(tile), (repeats, repeats, 1)), [*texture.features, 0]
    return plane


def _horizon(sky: Array) -> Tensor:
    band = sky[len(sky) * 3 // 4 :]
    return torch.tensor(band.mean(axis=(0, 1)) / 255, dtype=torch.float32)[:, None, None]


def _regraded(pictures: Tensor, grade: Grade) -> Tensor:
    pixels = (pictures.clamp(0, 1) * 255).round().to(torch.uint8).permute(0, 2, 3, 1).numpy()
    return torch.from_numpy(regraded(pixels, grade)).permute(0, 3, 1, 2) / 255
