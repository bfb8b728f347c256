"""The ControlNet's ten channels, irradiance and the warp. None of these waits for the GPU.

Pictures are float (batch, 3, height, width) from 0 to 1. G-buffers are batches of `gbuffer`'s uint8 arrays.
"""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

CONTROL_CHANNELS = 10


def irradiance(previous: Tensor, previous_gbuffer: Tensor) -> Tensor:
    """How brightly the previous picture was lit: (batch, 1, height, width), from 0 to 1 in 8-bit steps."""
    base = _luma(previous_gbuffer[:, 9:].float() / 255)
    ratio = torch.where(base > 0.01, _luma(previous.float()) / (base + 1e-6), 2.0)
    return (ratio.clamp(0, 2) / 2 * 255).floor() / 255


def as_exported(gbuffer: Tensor, *, clip_normals: bool, srgb: bool) -> Tensor:
    """G-buffers as an engine writes them when told nothing more.

    With `clip_normals`, 0 to 1 fills the range and what is below 0 is lost. With `srgb`, the passes that
    are not colours get the sRGB curve too.
    """
    if not (clip_normals or srgb):
        return gbuffer
    values = gbuffer[:, 3:9] / 255
    if clip_normals:
        values[:, :3] = ((gbuffer[:, 3:6] - 128.0) / 127).clamp(min=0)
    if srgb:
        values = torch.where(values > 0.0031308, 1.055 * values ** (1 / 2.4) - 0.055, 12.92 * values)
    return torch.cat([gbuffer[:, :3], (values * 255).round().byte(), gbuffer[:, 9:]], dim=1)


def pack(gbuffer: Tensor, light: Tensor | None = None) -> Tensor:
    """The ten channels from -1 to 1. `light` is the irradiance, or None for black."""
    surface = gbuffer[:, :9].float() / 255
    return torch.cat([surface, torch.zeros_like(surface[:, :1]) if light is None else light], dim=1) * 2 - 1


def warp(previous: Tensor, shift: Tensor) -> Tensor:
    """A picture, irradiance or latent, moved to where its content is now.

    `shift` (batch, 2, any height, any width) is the current frame's `frame_motion` times the seconds since.
    """
    height, width = previous.shape[-2:]
    if shift.shape[-2:] != previous.shape[-2:]:
        shift = functional.interpolate(shift, (height, width), mode="area")
    xs, ys = ((torch.arange(side, device=shift.device) + 0.5) / side for side in (width, height))
    grid = torch.stack([xs - shift[:, 0], ys[:, None] - shift[:, 1]], dim=-1) * 2 - 1
    moved = functional.grid_sample(previous.float(), grid, padding_mode="border", align_corners=False)
    return moved.to(previous.dtype)


def _luma(picture: Tensor) -> Tensor:
    return 0.299 * picture[:, :1] + 0.587 * picture[:, 1:2] + 0.114 * picture[:, 2:]
