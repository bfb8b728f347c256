"""Choosing each sample's previous frame, and turning it into the model's inputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from anygame_server.framediffuser.model import FrameDiffuser
from anygame_server.framediffuser.packing import irradiance, pack, warp
from anygame_server.framediffuser.training.frames import Frames
from anygame_server.framediffuser.training.recipes import Conditioning
from anygame_server.training import Draw

#: The weight of each offset between a frame and its previous one, when that is real or generated.
REAL_OFFSETS = {-2: 1.0, -1: 4.0, 0: 0.5, 1: 4.0, 2: 1.0}
GENERATED_OFFSETS = {**REAL_OFFSETS, 0: 8.0}
_SAME_FRAME = 0.2  # how often a generated frame may stand before itself
_OTHER_OFFSETS = {**GENERATED_OFFSETS, 0: 1e-9}  # 0 remains for a frame that has no neighbour


@dataclass(frozen=True)
class Cue:
    """A frame to render, and what came before it. Without a picture it starts cold."""

    index: int
    before: int = 0
    picture: Tensor | None = None  # of frame `before`, (1, 3, height, width) on the CPU
    warped: bool = False


class History:
    def __init__(self, model: FrameDiffuser, frames: Frames, conditioning: Conditioning) -> None:
        self._model, self._frames, self._conditioning = model, frames, conditioning
        self.pool: Mapping[str, Tensor] = {}  # the model's own frames: "indices", and uint8 "pictures"

    def cue(self, draw: Draw) -> Cue:
        rng, index = draw.rng, draw.pick(len(self._frames))
        cold, generated, warped = self._chances(rng)
        if cold:
            return Cue(index)
        if self.pool and generated:
            before, picture = self._pooled(int(rng.integers(len(self.pool["indices"]))))
            offsets = GENERATED_OFFSETS if rng.random() < _SAME_FRAME else _OTHER_OFFSETS
            return Cue(self._neighbour(before, offsets, rng), before, picture, warped)
        before = self._neighbour(index, REAL_OFFSETS, rng)
        picture = self._frames.pictures([before])
        noisy = picture + rng.uniform(0, self._conditioning.noise) * draw.noise(picture.shape)
        return Cue(index, before, noisy.clamp(0, 1), warped)

    def inputs(self, cues: Sequence[Cue], noise: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The ten channels and the previous latent. `noise` samples that latent's posterior."""
        model, device = self._model, self._model.text.device
        gbuffers = self._frames.gbuffers([cue.index for cue in cues]).to(device)
        light = torch.zeros_like(gbuffers[:, :1], dtype=torch.float32)
        latents = torch.zeros(len(cues), *model.latent_shape, device=device)
        if warm := [place for place, cue in enumerate(cues) if cue.picture is not None]:
            lit = self._lit([cues[place] for place in warm], device)
            latents[warm] = model.encode(lit[:, :3], None if noise is None else noise[warm]).float()
            light[warm] = lit[:, 3:] * self._conditioning.irradiance
        return pack(gbuffers, light), latents

    def render(self, cues: Sequence[Cue], draw: Draw, steps: int) -> Tensor:
        """Pictures on the CPU."""
        model = self._model
        noise = draw.noise((len(cues), *model.latent_shape)).to(model.text.device)
        return model.decode(model.denoise(noise, *self.inputs(cues), steps)).float().cpu()

    def refresh(self, draw: Draw, size: int, steps: int, batch: int) -> None:
        """Replace the pool. Up to half of the new one continues the old by a frame."""
        rng, cues = draw.rng, list[Cue]()
        for slot in rng.permutation(len(self.pool.get("indices", ()))):
            before, picture = self._pooled(int(slot))
            if len(cues) < size // 2 and self._frames.together(before, before + 1):
                cues.append(Cue(before + 1, before, picture, self._chances(rng)[2]))
        for index in rng.integers(len(self._frames), size=size - len(cues)).tolist():
            cold, _, warped = self._chances(rng)
            before = self._neighbour(index, REAL_OFFSETS, rng)
            cues.append(Cue(index) if cold else Cue(index, before, self._frames.pictures([before]), warped))
        batches = (self.render(cues[start : start + batch], draw, steps) for start in range(0, size, batch))
        pictures = torch.cat([(rendered * 255).round().byte() for rendered in batches])
        self.pool = {"indices": torch.tensor([cue.index for cue in cues]), "pictures": pictures}

    def _chances(self, rng: np.random.Generator) -> list[bool]:
        """Whether a sample is cold, generated and warped."""
        shares = self._conditioning
        return list(rng.random(3) < (shares.cold, shares.generated, shares.warp))

    def _pooled(self, slot: int) -> tuple[int, Tensor]:
        return int(self.pool["indices"][slot]), self.pool["pictures"][slot : slot + 1] / 255

    def _neighbour(self, index: int, offsets: Mapping[int, float], rng: np.random.Generator) -> int:
        near = [offset for offset in offsets if self._frames.together(index, index + offset)]
        weights = np.array([offsets[offset] for offset in near])
        return index + int(rng.choice(near, p=weights / weights.sum()))

    def _lit(self, cues: Sequence[Cue], device: torch.device) -> Tensor:
        """The previous pictures, with their irradiance as a fourth channel."""
        pictures = torch.cat([cue.picture for cue in cues if cue.picture is not None]).to(device)
        gbuffers = self._frames.gbuffers([cue.before for cue in cues]).to(device)
        lit = torch.cat([pictures, irradiance(pictures, gbuffers)], dim=1)
        if warped := [place for place, cue in enumerate(cues) if cue.warped]:
            shifts = torch.cat(
                [self._frames.shift(cues[place].index, cues[place].before) for place in warped]
            )
            lit[warped] = warp(lit[warped], shifts.to(device))
        return lit
