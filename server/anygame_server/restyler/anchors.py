"""The picture that shows a model what the video should look like."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.frame import Array
from anygame_sdk.frame.passes import over
from anygame_sdk.video.pictures import read_picture
from anygame_server.restyler.canvas import ModelCanvas, Size

Role = Literal["first_frame", "style"]

_SHORT_EDGES = (64, 2048)
_WIDEST = 3


@dataclass(frozen=True)
class Anchor:
    picture: Array  # RGB; a first frame is on the canvas
    role: Role


def read_anchor(path: Path) -> Array:
    """RGB, on white where the picture is transparent."""
    picture = read_picture(path, name="The anchor picture")
    return over(np.full_like(picture[..., :3], 255), picture)


def place_anchor(picture: Array, role: Role, size: Size, canvas: ModelCanvas) -> Anchor:
    """`size` is the first frame's. A picture of a shape that does not suit its role loses its ends."""
    image = Image.fromarray(picture)
    if role == "first_frame":
        scale = max(canvas.width / size[0], canvas.height / size[1], 1)
        return Anchor(canvas.put(_fitted(image, size[0] * scale, size[1] * scale)), role)
    short = min(image.size)
    width, height = np.minimum(image.size, _WIDEST * short) * np.clip(short, *_SHORT_EDGES) / short
    return Anchor(_fitted(image, width, height), role)


def _fitted(image: Image.Image, width: float, height: float) -> Array:
    return np.array(ImageOps.fit(image, (round(width), round(height)), Image.Resampling.LANCZOS))
