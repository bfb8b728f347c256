"""Fits the small VAE to scenes in random colours.

Gradient descent through 3D convolutions is too slow here, so the encoder is solved instead: it becomes the
principal components of 4x4 patches. The decoder is trained.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import mse_loss, pixel_unshuffle

from anygame_server.restyler.h3.pipeline import Pipeline
from anygame_server.restyler.training.compact.scenes import PRIMITIVE, ShapeScene, random_style
from anygame_server.training import Draw, Task, Validation

#: What `VaeTask` needs of a VAE with two levels, each wider than its latents.
CONFIG = {
    "layers_per_block": 0,
    "norm_num_groups": 1,
    "norm_eps": 1e8,  # so large that the norm divides by a constant
    "decoder_num_attention_heads": 1,
    "decoder_attention_head_dim": 96,
    "decoder_ffn_mult": 2,
}
_MEASURED_CLIPS = 64
_LINEAR = 20.0  # SiLU is a straight line this far from zero
_BALLAST = 40.0
_LOG_VARIANCE = -12.0


class VaeTask(Task):
    def __init__(self, pipeline: Pipeline) -> None:
        self.model = self._vae = pipeline.vae
        self._mean, self._std = np.float32(pipeline.pixel_mean), np.float32(pipeline.pixel_std)
        frames = self._pixels([Draw(0, "patches", n) for n in range(_MEASURED_CLIPS)])[:, :, 0]
        _solve_encoder(self._vae, frames)
        _start_decoder(self._vae)

    def groups(self) -> Mapping[str, Iterable[torch.nn.Parameter]]:
        return {"decoder": self._vae.decoder.parameters()}

    def loss(self, draws: Sequence[Draw]) -> torch.Tensor:
        pixels = self._pixels(draws)
        return mse_loss(self._vae(pixels).sample, pixels)

    def validate(self) -> Validation:
        return Validation({"loss": self.loss([Draw(0, "validation", n) for n in range(8)]).item()})

    def _pixels(self, draws: Sequence[Draw]) -> torch.Tensor:
        """[B, 3, T, H, W], scaled as H3 scales them."""
        videos = [
            ShapeScene(d.rng).draw(PRIMITIVE if d.rng.random() < 0.1 else random_style(d.rng)) for d in draws
        ]
        scaled = (np.stack(videos) / np.float32(255) - self._mean) / self._std
        return torch.from_numpy(scaled).permute(0, 4, 1, 2, 3).to(self._vae.device)


@torch.no_grad()
def _solve_encoder(vae: Any, frames: torch.Tensor) -> None:
    """Each latent becomes one component of a patch of the newest frame, with mean 0 and spread 1."""
    count, encoder = vae.config.latent_channels, vae.encoder
    patches = pixel_unshuffle(pixel_unshuffle(frames, 2), 2).movedim(1, -1).flatten(0, 2)  # [patches, 48]
    variances, directions = torch.linalg.eigh(patches.T.cov())
    directions *= directions[0].sign()  # libraries differ in the signs, and a resume may use another
    components = (directions / variances.sqrt()).T[-count:]
    for parameter in (*encoder.parameters(), *vae.quant_conv.parameters()):
        parameter.zero_()
    first, second = (block.downsamplers[0].conv for block in encoder.down_blocks)
    encoder.conv_in.weight[:3, :, -1, 1, 1] = torch.eye(3)
    first.weight[:12, :3, -1, :2, :2] = torch.eye(12).view(12, 3, 2, 2)
    second.weight[:count, :12, -1, :2, :2] = components.view(count, 12, 2, 2)
    second.bias[:count] = -components @ patches.mean(0)
    encoder.norm_out.weight.fill_(vae.config.norm_eps**0.5)
    encoder.norm_out.bias.fill_(_LINEAR)
    encoder.conv_out.weight[:count, :count, -1, 1, 1] = torch.eye(count)
    encoder.conv_out.weight[:count, -1, -1, 1, 1] = -1  # the empty last channel holds just the norm's shift
    vae.quant_conv.weight[:count, :count, 0, 0, 0] = torch.eye(count)
    vae.quant_conv.bias[count:] = _LOG_VARIANCE


@torch.no_grad()
def _start_decoder(vae: Any) -> None:
    """Two large constant channels steady the norms, which would otherwise discard each patch's brightness."""
    decoder = vae.decoder
    torch.nn.init.dirac_(vae.post_quant_conv.weight)
    decoder.proj_in.bias[:2] = torch.tensor([_BALLAST, -_BALLAST])
    decoder.proj_out.weight.zero_()
    for name, gains in decoder.named_parameters():
        if "norm" in name and name.endswith("weight"):
            gains.fill_(_BALLAST * (2 / len(gains)) ** 0.5)
            gains[:2] = 0
        elif "scale" in name:
            gains.fill_(1)
