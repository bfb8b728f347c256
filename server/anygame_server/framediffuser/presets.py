"""The shapes of the two presets. `training.recipes` says how each is trained."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from diffusers import AutoencoderKL, UNet2DConditionModel
from torch import nn

from anygame_server.framediffuser.autoencoder import SmallAutoencoder
from anygame_server.framediffuser.card import OWN_BASE, Card
from anygame_server.framediffuser.checkpoint import promptless_base
from anygame_server.framediffuser.gbuffer import Conventions
from anygame_server.framediffuser.model import Base, FrameDiffuser


@dataclass(frozen=True)
class Preset:
    card: Card
    unet: Mapping[str, Any]
    vae: Mapping[str, Any]
    schedule: Mapping[str, Any]
    widths: tuple[int, int, int, int]  # of the ControlNet's embedding
    rank: int

    def random_model(self, card: Card | None = None) -> FrameDiffuser:
        """Random weights throughout, and no ControlLoRA yet."""
        unet = UNet2DConditionModel(**self.unet)
        if self.card.base != OWN_BASE:
            text = torch.randn(1, 77, self.unet["cross_attention_dim"])
            base = Base(unet, AutoencoderKL(**self.vae), self.schedule, text)
            return FrameDiffuser.untrained(base, self.widths, card or self.card, copy=False)
        base = promptless_base(unet, SmallAutoencoder(**self.vae), self.schedule)
        model = FrameDiffuser.untrained(base, self.widths, card or self.card, copy=False)
        _open_controlnet(model)
        return model


def _open_controlnet(model: FrameDiffuser) -> None:
    """Zero layers protect a trained base. With none to protect, they only hold the G-buffer back."""
    for layer in (each for each in model.embedding if isinstance(each, nn.Conv2d)):
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.zeros_(layer.get_parameter("bias"))
    for layer in (*model.controlnet.controlnet_down_blocks, model.controlnet.controlnet_mid_block):
        nn.init.dirac_(layer.weight)


PRESETS: Mapping[str, Preset] = {
    "sd15": Preset(
        Card(),
        unet={"sample_size": 64, "cross_attention_dim": 768},
        vae={
            "down_block_types": ("DownEncoderBlock2D",) * 4,
            "up_block_types": ("UpDecoderBlock2D",) * 4,
            "block_out_channels": (128, 256, 512, 512),
            "layers_per_block": 2,
            "sample_size": 512,
        },
        schedule={
            "beta_schedule": "scaled_linear",
            "beta_start": 0.00085,
            "beta_end": 0.012,
            "steps_offset": 1,
        },
        widths=(16, 32, 96, 256),
        rank=64,
    ),
    "compact": Preset(
        Card(base=OWN_BASE, size=(256, 144), prompt="", conventions=Conventions(normals="view")),
        unet={
            "in_channels": 16,
            "out_channels": 16,
            "block_out_channels": (48, 64),
            "down_block_types": ("DownBlock2D",) * 2,
            "mid_block_type": "UNetMidBlock2D",
            "up_block_types": ("UpBlock2D",) * 2,
            "layers_per_block": 1,
            "norm_num_groups": 8,
            "cross_attention_dim": 8,
        },
        vae={"latent_channels": 16, "width": 32},
        # From scratch, a network that predicts the noise learns the picture far too slowly.
        schedule={"beta_schedule": "linear", "prediction_type": "sample", "timestep_spacing": "trailing"},
        widths=(8, 16, 48, 64),
        rank=16,
    ),
}
