"""What the inverse models learn from, and the loss of one specialist."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import torch
from diffusers import DDPMScheduler
from torch import Tensor, nn
from torch.nn import functional

from anygame_server.framediffuser.gbuffer import TARGET
from anygame_server.framediffuser.inverse.model import Inverter
from anygame_server.framediffuser.training.frames import Frames
from anygame_server.framediffuser.training.tasks import prediction_target
from anygame_server.framediffuser.training.validation import compared
from anygame_server.training import Draw, Task, Validation

#: Where each pass lies in a G-buffer array, as three channels. This base colour is the one with a black sky.
_CHANNELS = {
    "BaseColor": [9, 10, 11],
    "Normals": [3, 4, 5],
    "Depth": [6] * 3,
    "Roughness": [7] * 3,
    "Metallic": [8] * 3,
}
_KEPT_LATENTS = 8192  # 0.5 GB at 512x512


def layer(frames: Frames, name: str, indices: Sequence[int]) -> Tensor:
    """A pass, or the finished picture, as (batch, 3, height, width) from 0 to 1."""
    return frames.pictures(indices) if name == TARGET else frames.gbuffers(indices)[:, _CHANNELS[name]] / 255


def constants(frames: Frames) -> dict[str, tuple[int, ...]]:
    """The passes that have one value throughout, with that value."""
    first = frames.gbuffers([0])[0, :, :1, :1]
    varies = torch.zeros(len(first), dtype=torch.bool)
    for index in range(len(frames)):
        varies |= (frames.gbuffers([index])[0] != first).flatten(1).any(dim=1)
        if varies.all():
            break
    return {
        name: tuple(first[at].flatten().tolist()) for name, at in _CHANNELS.items() if not varies[at].any()
    }


class PassPictures:
    """The finished pictures and the named passes in one run, for the autoencoder that serves them all."""

    def __init__(self, frames: Frames, names: Sequence[str]) -> None:
        self._frames, self._names, self.digest = frames, [TARGET, *names], frames.digest

    def __len__(self) -> int:
        return len(self._frames) * len(self._names)

    def pictures(self, indices: Sequence[int]) -> Tensor:
        places = (divmod(index, len(self._frames)) for index in indices)
        return torch.cat([layer(self._frames, self._names[which], [index]) for which, index in places])


class Specialising(Task):
    """Denoises the latent of the pass called `name`, which the trainer changes between stages."""

    model: Inverter
    name: str

    def __init__(self, model: Inverter, frames: Frames, held_out: Frames, first_timestep: int) -> None:
        self.model, self._frames, self._held_out = model, frames, held_out
        self._first_timestep = first_timestep
        self._schedule = DDPMScheduler.from_config(dict(model.schedule))
        self._latent = lru_cache(_KEPT_LATENTS)(self._encode)

    def groups(self) -> Mapping[str, Iterable[nn.Parameter]]:
        return {"specialist": self.model.specialised().values()}

    def settings(self) -> Mapping[str, object]:
        card = self.model.card.model_dump(include={"base", "size", "conventions"})
        return {**card, "frames": len(self._frames), "data": self._frames.digest}

    def loss(self, draws: Sequence[Draw]) -> Tensor:
        schedule, device = self._schedule, self.model.text.device
        indices = [draw.pick(len(self._frames)) for draw in draws]
        seen, clean = (
            torch.cat([self._latent(name, index) for index in indices]).to(device)
            for name in (TARGET, self.name)
        )
        noise = torch.stack([draw.noise(clean.shape[1:]) for draw in draws]).to(device)
        drawn = [draw.rng.integers(self._first_timestep, len(schedule)) for draw in draws]
        timesteps = torch.tensor(drawn, device=device)
        predicted = self.model.predict(schedule.add_noise(clean, noise, timesteps), timesteps, seen)
        return functional.mse_loss(predicted, prediction_target(schedule, clean, noise, timesteps))

    def validate(self) -> Validation:
        pictures, truth = (
            layer(self._held_out, name, range(len(self._held_out))) for name in (TARGET, self.name)
        )
        found = torch.cat([self.model.sample(self.model.encode(picture[None])) for picture in pictures])
        return compared(found, truth, pictures)

    @torch.no_grad()
    def _encode(self, name: str, index: int) -> Tensor:
        return self.model.encode(layer(self._frames, name, [index])).cpu()
