"""Finishes that paint a pass in place of lit colour.

Normals are painted twice, as colours on opposite sides of mid-grey. Whatever no finish shades, such as a
line, a bitmap or a wash, is the same both times. So the difference holds the normals, and is zero elsewhere.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes import FINISHES, Finish, Part
from anygame_sdk.looks.finishes.finish import Lighting
from anygame_sdk.looks.finishes.masks import as_picture

#: How rough each finish's things are, of 255.
ROUGHNESS = {"storybook": 110, "clay": 200, "neon": 80, "ink": 240, "pixel": 170}


class _Unlit(Finish):
    """Goes before a bundled finish, which still mixes the colours and draws the lines."""

    shadow, _occlusion = 0.0, 0.0

    def _coats(self, lighting: Lighting) -> list[Array]:
        return [np.zeros_like(lighting.diffuse)]

    def _paints(self, color: Rgb) -> list[Rgb]:
        return [color, color]

    def _glow_table(self, color: Rgb) -> Array:  # type: ignore[override]
        return self._table(color)


class _Normals(_Unlit):
    """Red is `sign` times a normal's part to the right, and green its part downward."""

    sign: int
    _inner_line = 0.0

    def _coats(self, lighting: Lighting) -> list[Array]:
        red, green = ((1 + self.sign * slope) / 4 for slope in (lighting.right, lighting.down))
        return [red / (1 - green), green]

    def _paints(self, color: Rgb) -> list[Rgb]:
        """Each coat shows by at most a half, so these are twice as bright as can be."""
        return [(0, 0, 0), (510, 0, 0), (0, 510, 0)]

    def turned(self, picture: Image.Image, right: complex, down: complex) -> Image.Image:
        pixels = np.array(picture)
        half = pixels[..., 3] / np.float32(2)
        normals = (pixels[..., 2] - half) * (right / abs(right)) + (pixels[..., 1] - half) * (
            down / abs(down)
        )
        for channel, values in ((2, normals.real), (1, normals.imag)):
            pixels[..., channel] = np.rint(half + values.clip(-half, half))
        return as_picture(pixels)

    def _edged(self, picture: Image.Image, scale: int, line: float) -> Array:
        return Finish._edged(self, picture, scale, line)  # a glow would spread the normals

    def _lay(self, part: Part, colors: Image.Image, cover: Image.Image, line: float, is_first: bool) -> None:
        if part.flat:  # paint takes the relief of what it is on
            (x, y), (height, width) = part.corner, part.mask.shape
            part = replace(
                part, mask=np.minimum(part.mask, ~np.asarray(cover.crop((x, y, x + width, y + height))))
            )
        super()._lay(part, colors, cover, line, True)


@cache
def unlit(name: str) -> Finish:
    return type("Unlit", (_Unlit, type(FINISHES[name])), {})()


@cache
def normals(name: str, sign: int) -> Finish:
    return type("Normals", (_Normals, type(FINISHES[name])), {"sign": sign})()
