"""Hard edges and flat bands of colour, on a grid."""

from __future__ import annotations

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.colors import WHITE, mixed
from anygame_sdk.looks.hud.canvas import Canvas, facing, grown, lowered, resized, unit
from anygame_sdk.looks.hud.colors import along, greyness, lightness
from anygame_sdk.looks.hud.skins.skin import Skin, Slab
from anygame_sdk.looks.hud.typeface import Pen

_STEEL = (58, 68, 102), (110, 128, 164), (176, 192, 216), WHITE  # for grey borders


class Pixel(Skin):
    dark, light, accent = (22, 16, 36), (250, 250, 240), (255, 214, 64)
    greys = (28, 32, 72), (58, 80, 148), (118, 140, 184), (190, 204, 224), (250, 250, 244)
    roundness, rays = 6, 0.14
    pen = Pen(0.2, 4)

    def __init__(self, finish: Finish, scale: float) -> None:
        super().__init__(finish, scale)
        self.block = round(2 * scale)

    def outline(self, x: Array, y: Array, radius: float) -> Array:
        block = self.block if radius > 2 else 1
        across, down = x // block, y // block
        steps = np.minimum(np.minimum(across, down), across + down - int(radius / block * 0.7))
        return (steps + 0.5) * block

    def slab(self, canvas: Canvas, slab: Slab) -> None:
        block = self.block if slab.size[1] > 7 else 1
        inside, shade = slab.depth > 0, mixed(slab.fill, self.dark, 0.45)

        def ring(step: int) -> Array:
            return slab.depth // block == step

        trim = (
            mixed(slab.trim, along(_STEEL, lightness(slab.trim)), greyness(slab.trim)) if slab.trim else None
        )
        if slab.sort != "frame":
            canvas.lay(slab.fill, inside * np.float32(slab.opacity))
        if slab.sort == "plate":
            canvas.lay(_STEEL[2], ring(0) * np.float32(0.6))
        elif slab.sort == "level":
            band = max(slab.size[1] // 4, 1) * (slab.size[1] > 2)
            canvas.lay(mixed(slab.fill, WHITE, 0.45), inside & (slab.y < band))
            canvas.lay(mixed(slab.fill, self.dark, 0.28), inside & (slab.y > slab.size[1] - band))
        elif slab.sort == "track":
            canvas.lay(self.dark, ring(-1))
            if block > 1:
                canvas.lay(trim or _STEEL[2], ring(-2))
        else:
            canvas.lay(self.dark, (lowered(inside, block, block) & ~inside) * np.float32(0.5))
            canvas.lay(self.dark, ring(0))
            lit, border = (
                facing(slab.depth) + slab.rise * 0.01 > 0,
                trim or (slab.sort == "panel" and _STEEL[2]),
            )
            if border:
                canvas.lay(border, ring(1))
            if slab.sort == "button":
                bevel = ring(2 if border else 1)
                canvas.lay(mixed(slab.fill, WHITE, 0.45), bevel & lit)
                canvas.lay(
                    shade, (slab.depth > block * (1 + bool(border))) & (slab.y > slab.size[1] - 3 * block)
                )
                canvas.lay(shade, bevel & ~lit)
            elif border and min(slab.size) > 14 * block:
                canvas.lay(mixed(border, self.dark, 0.5), ring(2))
                canvas.lay(self.dark, ring(3) * np.float32(0.6))

    def text(self, canvas: Canvas, glyphs: Array, face: Rgb, edge: Rgb | None, height: int) -> None:
        if edge is not None:
            line = max(round(height / 18), 1)
            border = grown((glyphs > 0.12).astype(np.float32), line)
            canvas.lay(self.dark, lowered(border, line, line) * (edge == self.dark))
            canvas.lay(edge, border)
        canvas.lay(face, unit(glyphs * 2 - 0.45) if height > 19 else glyphs)

    def title(self, canvas: Canvas, glyphs: Array, face: Rgb, height: int) -> None:
        block = _coarsest(glyphs, max(round(height / 15), 1))
        letters = _in_blocks(glyphs, block)
        side = np.maximum(lowered(letters, 1), lowered(letters, 2))
        border = grown(np.maximum(letters, side), 1)
        rise = ((len(letters) / 2 - np.arange(len(letters))) * block / height)[:, None]
        small = Canvas(letters.shape)
        small.lay(self.dark, lowered(grown(border, 1), 1, 1) * 0.45)
        small.lay(self.dark, border)
        small.lay(mixed(face, (110, 20, 60), 0.68), side)
        small.lay(face, letters)
        small.lay(mixed(face, WHITE, 0.5), letters * (rise > 0.14))
        small.lay(mixed(face, (236, 96, 48), 0.35), letters * (rise < -0.18))
        small.lay(WHITE, letters * (1 - lowered(letters, 1)) * (rise > 0))
        canvas.planes = small.planes.repeat(block, 1).repeat(block, 2)

    def line(self, canvas: Canvas, distance: Array, half: float, color: Rgb) -> None:
        half = max(half, self.block * 0.55)
        canvas.lay(self.dark, (distance < half + self.block * 0.7) * np.float32(0.4))
        canvas.lay(color, distance < half)
        canvas.lay(mixed(color, WHITE, 0.6), distance < half - self.block)

    def spark(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        body = depth > -0.3
        canvas.lay(mixed(color, self.dark, 0.65), lowered(body, 1, 1))
        canvas.lay(color, body)
        if radius > 2:
            canvas.lay(mixed(color, WHITE, 0.55), body & ~lowered(body, self.block, self.block))


def _in_blocks(glyphs: Array, block: int) -> Array:
    rows, columns = (side // block for side in glyphs.shape)
    whole = glyphs[: rows * block, : columns * block]
    return (resized(whole, (columns, rows), Image.Resampling.BOX) > 0.42).astype(np.float32)


def _coarsest(glyphs: Array, block: int) -> int:
    """The largest block, up to this one, at which the letters keep their shapes."""
    for size in range(block, 1, -1):
        coarse = _in_blocks(glyphs, size).repeat(size, 0).repeat(size, 1)
        if np.abs(coarse - glyphs[: len(coarse), : coarse.shape[1]]).sum() < 0.3 * glyphs.sum():
            return size
    return 1
