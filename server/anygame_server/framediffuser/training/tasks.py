"""The losses: denoising for the three stages, and matching a ten-step teacher for distillation."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import torch
from diffusers import DDPMScheduler
from torch import Tensor, nn
from torch.nn import functional

from anygame_server.framediffuser.model import FrameDiffuser
from anygame_server.framediffuser.training.frames import Frames
from anygame_server.framediffuser.training.history import Cue, History
from anygame_server.framediffuser.training.recipes import Conditioning
from anygame_server.framediffuser.training.validation import compared
from anygame_server.training import Draw, Task, TrainingStage, Validation

_KEPT_LATENTS = 4096  # 0.5 GB at 512x512
_POOL_PIXELS = 4 * 512 * 512  # rendered at a time


def prediction_target(schedule: DDPMScheduler, clean: Tensor, noise: Tensor, timesteps: Tensor) -> Tensor:
    """What a UNet on this schedule should predict."""
    velocity = schedule.get_velocity(clean, noise, timesteps)
    return {"epsilon": noise, "sample": clean, "v_prediction": velocity}[schedule.config.prediction_type]


class Denoising(Task):
    def __init__(
        self,
        model: FrameDiffuser,
        frames: Frames,
        held_out: Frames,
        conditioning: Conditioning,
        stage: TrainingStage,
    ) -> None:
        self.model, self._diffuser = model, model
        self._frames, self._held_out, self._conditioning, self._stage = frames, held_out, conditioning, stage
        self._history = History(model, frames, conditioning)
        self._schedule = DDPMScheduler.from_config(dict(model.schedule))
        self._posterior = lru_cache(_KEPT_LATENTS)(self._encode_target)

    def groups(self) -> Mapping[str, Iterable[nn.Parameter]]:
        return {
            "base": self._diffuser.unet.parameters(),
            "controlnet": self._diffuser.controlnet_parameters().values(),
            "lora": self._diffuser.lora_parameters().values(),
        }

    def settings(self) -> Mapping[str, object]:
        card = self._diffuser.card.model_dump(include={"base", "size", "prompt", "conventions"})
        data = {"frames": len(self._frames), "data": self._frames.digest}
        return {**card, **data, **self._conditioning.model_dump()}

    def loss(self, draws: Sequence[Draw]) -> Tensor:
        model, schedule = self._diffuser, self._schedule
        cues = [self._history.cue(draw) for draw in draws]
        with torch.no_grad():
            control, previous = self._history.inputs(cues, self._noise(draws))
            posteriors = torch.stack([self._posterior(cue.index) for cue in cues], dim=1)
            mean, deviation = posteriors.to(control.device)
        clean, noise = mean + deviation * self._noise(draws), self._noise(draws)
        timesteps = torch.tensor([draw.rng.integers(len(schedule)) for draw in draws], device=clean.device)
        noisy = schedule.add_noise(clean, noise, timesteps)
        predicted = model.predict(noisy, timesteps, model.embedding(control), previous)
        return functional.mse_loss(predicted.float(), prediction_target(schedule, clean, noise, timesteps))

    def validate(self) -> Validation:
        """A rollout from a cold start, as a game would get it."""
        frames, draw = self._held_out, Draw(0, "validation", 0)
        history, pictures = History(self._diffuser, frames, self._conditioning), list[Tensor]()
        for index in range(len(frames)):
            follows = self._conditioning.cold < 1 and frames.together(index, index - 1)
            cue = Cue(index, index - 1, pictures[-1]) if follows else Cue(index)
            pictures.append(history.render([cue], draw, self._diffuser.card.steps))
        every = range(len(frames))
        return compared(torch.cat(pictures), frames.pictures(every), frames.gbuffers(every)[:, :3] / 255)

    def refresh(self, draw: Draw) -> None:
        stage, card = self._stage, self._diffuser.card
        size = min(self._conditioning.pool, stage.refresh_every * stage.batch)  # no more than can be used
        steps = card.steps if card.distilled else self._conditioning.pool_steps
        self._history.refresh(draw, size, steps, max(_POOL_PIXELS // math.prod(card.size), 1))

    def state(self) -> Mapping[str, Tensor]:
        return self._history.pool

    def restore(self, state: Mapping[str, Tensor]) -> None:
        self._history.pool = state

    def _encode_target(self, index: int) -> Tensor:
        picture = self._frames.pictures([index]).to(self._diffuser.text.device)
        return torch.cat(self._diffuser.posterior(picture)).float().cpu()

    def _noise(self, draws: Sequence[Draw]) -> Tensor:
        model = self._diffuser
        return torch.stack([draw.noise(model.latent_shape) for draw in draws]).to(model.text.device)


class Distilling(Denoising):
    """From the same noise and inputs, the student's few steps must end where the teacher's many do."""

    def __init__(
        self,
        teacher: FrameDiffuser,
        steps: int,
        frames: Frames,
        held_out: Frames,
        conditioning: Conditioning,
        stage: TrainingStage,
    ) -> None:
        own = map(id, (*teacher.controlnet_parameters().values(), *teacher.lora_parameters().values()))
        shared = {id(parameter): parameter for parameter in teacher.parameters()}
        for key in own:
            del shared[key]
        self.student = copy.deepcopy(teacher, shared)
        self.student.card = teacher.card.model_copy(update={"steps": steps, "distilled": True})
        super().__init__(self.student, frames, held_out, conditioning, stage)
        self._teacher = teacher
        self.model = nn.ModuleDict({"student": self.student, "teacher": teacher})

    def loss(self, draws: Sequence[Draw]) -> Tensor:
        noise = self._noise(draws)
        with torch.no_grad():
            inputs = self._history.inputs([self._history.cue(draw) for draw in draws], self._noise(draws))
            wanted = self._teacher.denoise(noise, *inputs, self._teacher.card.steps)
        return functional.mse_loss(self.student.denoise(noise, *inputs, self.student.card.steps), wanted)
