"""Plain footage as frames, with the passes that inverse models find in it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Camera, Frame
from anygame_sdk.frame.passes.geometry import GROUND_DEPTH
from anygame_sdk.video.reading import Pictures
from anygame_server.backend import Progress
from anygame_server.framediffuser.gbuffer import PASSES, stretched
from anygame_server.framediffuser.hardware import choose_device, is_large, require_memory
from anygame_server.framediffuser.inverse.card import InverseCard
from anygame_server.framediffuser.inverse.model import Inverter, load_inverter

_FOLDER_FPS = 30
_SKY = 48  # of 255. Sky is black in base colour and depth, which the models find only roughly
_NEAREST = 1e-3


def open_inverter(folder: Path, card: InverseCard, wanted_device: str) -> Inverter:
    large = is_large(card.base)
    device = choose_device(wanted_device, large=large, cpu_flag="--device cpu")
    if large:
        require_memory(device, half=False)
    return load_inverter(folder, card, device)


def write_clip(path: Path, model: Inverter, pictures: Pictures, game: str, report: Progress) -> None:
    with ClipWriter(path, config=Config(), game=game) as writer:
        for frame in footage_frames(model, pictures):
            writer.write(frame)
            report("Finding passes", (frame.index + 1) / len(pictures))


def footage_frames(model: Inverter, pictures: Pictures) -> Iterator[Frame]:
    times = pictures.times or [index / _FOLDER_FPS for index in range(len(pictures))]
    for index, (picture, time) in enumerate(zip(pictures, times, strict=True)):
        yield as_frame(index, time, picture, found_passes(model, picture), model.card)


def found_passes(model: Inverter, picture: Array) -> dict[str, Array]:
    """`PASSES` at the picture's size, uint8 (height, width, channels)."""
    pixels = stretched(picture, model.card.size, Image.Resampling.LANCZOS).copy()
    seen = torch.from_numpy(pixels).permute(2, 0, 1) / 255
    with torch.autocast("cuda", enabled=model.text.is_cuda):
        found = model.invert(seen[None])
    passes = {}
    for name, channels in PASSES.items():
        planes = found[name][0] if channels == 3 else found[name][0].mean(0, keepdim=True)
        values = (planes * 255).round().byte().permute(1, 2, 0).numpy()
        passes[name] = stretched(values, (picture.shape[1], picture.shape[0]))
    return passes


def as_frame(
    index: int, time: float, picture: Array, passes: Mapping[str, Array], card: InverseCard
) -> Frame:
    """The frame from which `frame_passes` would make `passes`. Its camera stands still at the origin."""
    stored = {
        "color": picture,
        "target": picture,
        "basecolor": passes["BaseColor"],
        "normal": _normals(passes["Normals"], card),
        "depth": _depth(passes, card).astype(np.float32),
        "roughness": passes["Roughness"],
        "metallic": passes["Metallic"],
    }
    return Frame(index, time, (picture.shape[1], picture.shape[0]), stored, camera=_camera(card.lens))


def _normals(colors: Array, card: InverseCard) -> Array:
    vectors = colors - np.float32(127.5)
    if card.conventions.normals == "z-up" and card.lens:
        vectors = vectors[..., [0, 2, 1]]
    return np.rint(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True) * 127.5 + 127.5).astype(np.uint8)


def _depth(passes: Mapping[str, Array], card: InverseCard) -> Array:
    levels = passes["Depth"][..., 0]
    grey = levels.clip(1, 254) / np.float32(255)
    if card.lens is None:
        return np.minimum(GROUND_DEPTH + 30 * np.log((1 - grey) / 0.8), GROUND_DEPTH)
    match card.conventions.depth:
        case "inverse":
            distance = 1 / grey - 1
        case "linear":
            distance = 2 * grey
        case "log":
            distance = (256**grey - 1) / 15
    sky = (levels < _SKY) & (passes["BaseColor"] < _SKY).all(axis=-1)
    return np.where(sky, 0, distance * card.conventions.depth_scale)


def _camera(lens: tuple[float, float] | None) -> Camera:
    if lens is None:
        return Camera()
    projection = [[lens[0], 0, 0, 0], [0, lens[1], 0, 0], [0, 0, -1, -2 * _NEAREST], [0, 0, -1, 0]]
    return Camera(view=tuple(np.eye(4).flat), projection=tuple(np.array(projection, float).flat))
