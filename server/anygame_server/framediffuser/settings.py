"""The backend's switches. The defaults are the paper's, or what the checkpoint was trained for."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from anygame_server.backend import Settings
from anygame_server.devices import DeviceName


class DiffuserSettings(Settings):
    # What is loaded. Streams that agree in these share one model.
    weights: str = ""  # a checkpoint's folder or hub id, or a published scene
    base: str = ""  # in place of the one on the checkpoint's card
    device: DeviceName = "auto"
    half: bool | None = None  # float16; by default on a GPU
    fuse: bool = True  # add the ControlLoRA into the UNet's weights
    tiny_autoencoder: bool = False
    tiny_weights: str = "madebyollin/taesd"
    compile: bool = False
    cuda_graphs: bool = False

    # How one stream is rendered.
    steps: int | None = Field(None, ge=1, le=100)
    history: bool | None = None  # these three are on by default if the checkpoint was trained with them
    irradiance: bool | None = None
    warp: bool | None = None
    keep_latent: bool = False
    sky: bool = True
    seed: int = Field(42, ge=0, lt=2**63)
    fixed_noise: bool = False
    normals: Literal["world", "view", "z-up"] | None = None  # these three replace the card's conventions
    depth: Literal["inverse", "linear", "log"] | None = None
    depth_scale: float | None = Field(None, gt=0)
    clip_normals: bool = False  # these two are what an engine's own export may have done to a model's data
    srgb: bool = False


CONVENTIONS = frozenset({"normals", "depth", "depth_scale"})
