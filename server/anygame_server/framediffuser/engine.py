"""A loaded model, arranged for speed. It keeps nothing of any stream, so many can share it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from anygame_server.framediffuser.graphs import Function, Graphed
from anygame_server.framediffuser.hardware import Tuning
from anygame_server.framediffuser.model import FrameDiffuser
from anygame_server.framediffuser.packing import irradiance, pack, warp

_KEPT_STEP_COUNTS = 4  # the graph of each holds its own working memory


class Past(NamedTuple):
    """A finished frame, as batches of one on the engine's device."""

    picture: Tensor  # uint8
    gbuffer: Tensor
    latent: Tensor  # float32


class Cues(NamedTuple):
    """What a frame is told of the one before."""

    latent: Tensor
    light: Tensor


class DiffuserEngine:
    """Takes `model` over. `tiny` is an `AutoencoderTiny` to use in place of the model's own."""

    def __init__(self, model: FrameDiffuser, tuning: Tuning, tiny: Any = None) -> None:
        self.card, self.latent_shape, self.takes_prompt = model.card, model.latent_shape, model.takes_prompt
        self.device, self.text = tuning.device, model.text.clone()
        self._dtype = torch.float16 if tuning.half else torch.float32
        if tuning.fuse:  # before the weights are rounded
            model.unet.fuse_lora()
            model.unet.unload_lora()
        if tiny is not None:
            model.vae = tiny
        model.eval().requires_grad_(False).to(self.device, self._dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
        parts: tuple[Callable[..., Tensor], ...] = (
            model.embedding,
            model.predict,
            model.encode if tiny is None else partial(_encode_tiny, tiny),
            model.decode,
        )
        compiled = (torch.compile(part, dynamic=False) if tuning.compile else part for part in parts)
        self._embed, self._predict, self._encode, self._decode = compiled
        self._model, self._graphs = model, tuning.cuda_graphs
        self._lock = threading.Lock()
        self._recallers = lru_cache(self._recaller)
        self._painters = lru_cache(_KEPT_STEP_COUNTS)(self._painter)

    @torch.inference_mode()
    def remember(self, picture: Tensor, gbuffer: Tensor) -> Past:
        """A uint8 picture that the model did not paint, as if it had."""
        no_noise = torch.zeros(1, *self.latent_shape, device=self.device)
        with self._lock:
            latent = self._encode(_dense(picture / 255), _dense(no_noise))
        return Past(picture, gbuffer, latent.float())

    @torch.inference_mode()
    def recall(self, past: Past, noise: Tensor, shift: Tensor | None, *, keep_latent: bool) -> Cues:
        """`noise` samples the autoencoder's posterior. `shift` is as for `warp`, or None for no warp."""
        inputs = (*past, noise) if shift is None else (*past, noise, shift)
        with self._lock:
            return Cues(*self._recallers(keep_latent, len(inputs))(*inputs))

    @torch.inference_mode()
    def paint(self, gbuffer: Tensor, cues: Cues, noise: Tensor, text: Tensor, steps: int) -> Past:
        with self._lock:
            self._model.text.copy_(text)  # in place, where a graph will find it
            picture, latent = self._painters(steps)(gbuffer, *cues, noise)
        return Past(picture, gbuffer, latent)

    def _recaller(self, keep_latent: bool, _inputs: int) -> Function:
        """A graph takes a fixed number of inputs, so that is part of the key."""
        return self._launcher(partial(self._recall, keep_latent))

    def _painter(self, steps: int) -> Function:
        scheduler = self._model.scheduler()
        scheduler.set_timesteps(steps)
        return self._launcher(partial(self._paint, scheduler, scheduler.timesteps.to(self.device)))

    def _launcher(self, function: Function) -> Function:
        return Graphed(function, self.device) if self._graphs else function

    def _recall(
        self,
        keep_latent: bool,
        picture: Tensor,
        gbuffer: Tensor,
        latent: Tensor,
        noise: Tensor,
        shift: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        def moved(values: Tensor) -> Tensor:
            return values if shift is None else warp(values, shift)

        picture = picture / 255
        latent = moved(latent) if keep_latent else self._encode(_dense(moved(picture)), _dense(noise)).float()
        return latent, moved(irradiance(picture, gbuffer))

    def _paint(
        self,
        scheduler: Any,
        timesteps: Tensor,
        gbuffer: Tensor,
        previous: Tensor,
        light: Tensor,
        noise: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """`FrameDiffuser.denoise` and `decode`, without ever waiting for the GPU. The solver is float32."""
        scheduler.set_timesteps(len(timesteps))
        scheduler.set_begin_index(0)  # or it looks each timestep up
        hint = self._embed(_dense(pack(gbuffer, light), self._dtype))
        latent, previous = noise, _dense(previous, self._dtype)
        for timestep in timesteps:
            prediction = self._predict(_dense(latent, self._dtype), timestep, hint, previous)
            latent = scheduler.step(prediction.float(), timestep, latent).prev_sample
        latent = latent.nan_to_num(0, 0, 0)  # or one overflow in float16 would spoil every later frame
        return (self._decode(_dense(latent)).float() * 255).round().byte(), latent


def _encode_tiny(tiny: Any, picture: Tensor, noise: Tensor) -> Tensor:
    """It has no posterior to sample, and its latents are already scaled."""
    latent: Tensor = tiny.encode((picture * 2 - 1).to(tiny.dtype)).latents
    return latent


def _dense(tensor: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """Always one layout: convolutions are quickest in it, and another would be compiled again."""
    return tensor.to(dtype, memory_format=torch.channels_last, copy=True)
