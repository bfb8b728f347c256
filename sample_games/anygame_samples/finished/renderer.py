"""The finished pass: scenery first, then entities."""

from __future__ import annotations

from typing import Self

import numpy as np
from PIL import Image

from anygame_samples.finished.figures import Figures
from anygame_samples.finished.gpu import FinishedPassError, Target, open_context
from anygame_samples.finished.ground import Ground
from anygame_sdk.frame import MAX_SIDE, Array, Frame


class FinishedPass:
    """Renders frames at `scale` times their size. Use it on the thread that made it."""

    def __init__(self, scale: int = 1) -> None:
        if scale < 1:
            raise FinishedPassError(f"The scale must be 1 or more, not {scale}.")
        self._scale = scale
        self._context = open_context()
        self._context.blend_func = self._context.ONE, self._context.ONE_MINUS_SRC_ALPHA
        self._ground = Ground(self._context)
        self._figures = Figures(self._context, scale)
        self._picture = Target(self._context, (1, 1))

    def render(self, frame: Frame) -> Array:
        """The frame in finished art, without effects or HUD, as uint8 RGB."""
        size = (frame.size[0] * self._scale, frame.size[1] * self._scale)
        if max(size) > MAX_SIDE:
            raise FinishedPassError(
                f"A picture of {size[0]}x{size[1]} is over {MAX_SIDE} pixels a side. Use a smaller scale."
            )
        with self._context:
            if self._picture.size != size:
                self._picture.release()
                self._picture = Target(self._context, size)
            self._picture.begin()
            self._ground.draw(frame)
            self._figures.draw(frame, self._picture)
            pixels = self._picture.buffer.read(components=4)
        return np.array(Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1))

    def close(self) -> None:
        self._context.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
