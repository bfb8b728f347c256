"""Training the compact preset's autoencoder on crops of the finished pictures."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from anygame_server.framediffuser.autoencoder import SmallAutoencoder
from anygame_server.framediffuser.training.validation import compared
from anygame_server.training import Draw, Task, Validation

_CROP = 64
# Against the posterior's fixed spread, a price on latents' power makes their errors weigh as pixels' do.
_POWER_PRICE = 2e-3


class TrainingPictures(Protocol):
    digest: int

    def __len__(self) -> int: ...

    def pictures(self, indices: Sequence[int]) -> Tensor: ...


class AutoencoderTask(Task):
    model: SmallAutoencoder

    def __init__(self, model: SmallAutoencoder, frames: TrainingPictures, held_out: TrainingPictures) -> None:
        self.model, self._frames, self._held_out = model, frames, held_out

    def groups(self) -> Mapping[str, Iterable[nn.Parameter]]:
        return {"autoencoder": self.model.parameters()}

    def settings(self) -> Mapping[str, object]:
        return {"frames": len(self._frames), "data": self._frames.digest}

    def loss(self, draws: Sequence[Draw]) -> Tensor:
        crops = self._signed(torch.stack([self._crop(draw) for draw in draws]))
        found = self.model.encode(crops).latent_dist
        noise = torch.stack([draw.noise(found.mean.shape[1:]) for draw in draws]).to(crops.device)
        decoded = self.model.decode(found.mean + found.std * noise).sample
        return functional.mse_loss(decoded.float(), crops) + _POWER_PRICE * found.mean.float().square().mean()

    def validate(self) -> Validation:
        truth = self._held_out.pictures(range(len(self._held_out)))
        decoded = self.model.decode(self.model.encode(self._signed(truth)).latent_dist.mean).sample
        return compared((decoded / 2 + 0.5).clamp(0, 1), truth)

    @torch.no_grad()
    def calibrate(self) -> None:
        """Set the scaling factor, so that latents have the power of the noise that diffusion adds."""
        spread = np.linspace(0, len(self._frames) - 1, 32).astype(int).tolist()
        latents = self.model.encode(self._signed(self._frames.pictures(spread))).latent_dist.mean
        self.model.register_to_config(scaling_factor=round(latents.square().mean().rsqrt().item(), 3))

    def _signed(self, pictures: Tensor) -> Tensor:
        return (pictures * 2 - 1).to(self.model.device, memory_format=torch.channels_last)

    def _crop(self, draw: Draw) -> Tensor:
        """The busier of two, since most of a game's picture is plain."""
        picture = self._frames.pictures([draw.pick(len(self._frames))])[0]
        corners = draw.rng.integers([max(side - _CROP, 0) + 1 for side in picture.shape[1:]], size=(2, 2))
        crops = [picture[:, top : top + _CROP, left : left + _CROP] for top, left in corners]
        return max(crops, key=lambda crop: crop.diff().abs().sum().item())
