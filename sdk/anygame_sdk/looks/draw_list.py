"""The draw list: finished pictures and where they go. A painter only blits it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array


@dataclass(slots=True, eq=False)
class Bitmap:
    """Pixels that never change, so that a painter may keep what it makes of them."""

    pixels: Array  # contiguous uint8 (height, width, 4): premultiplied BGRA, with no colour above its alpha
    blend: str = "normal"  # or add, subtract, multiply, min or max, for which its alpha is 255
    surface: Any = field(default=None, init=False, repr=False)  # pygame's view of them, once it has one

    def rgb(self) -> Array:
        """Its colours as uint8 (height, width, 3)."""
        height, width, _ = self.pixels.shape
        image = Image.frombuffer("RGBA", (width, height), self.pixels, "raw", "RGBA", 0, 1)  # no copy
        return np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(height, width, 3)


#: A picture, and the window pixel at its top left. It may reach outside the window.
Blit = tuple[Bitmap, tuple[int, int]]


@dataclass(frozen=True)
class DrawList:
    """One frame in a look. It stays whole while later frames are composed."""

    scenery: Bitmap  # opaque and of the frame's size; the same object for as long as the scenery is still
    sprites: list[Blit]  # back to front
    has_hud: bool = False  # the effects and the HUD are among the sprites, and so are not to be laid on top
    pending: bool = False  # some art is plainer for want of time, so composing the frame again improves it
    scenic: int = 0  # how many of the first sprites are scenery, such as clouds
