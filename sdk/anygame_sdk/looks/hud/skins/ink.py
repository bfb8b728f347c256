"""Paper, washes and a brush."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes.colors import mixed
from anygame_sdk.looks.finishes.masks import noise
from anygame_sdk.looks.hud.canvas import Canvas, grown, lowered, streaks, unit
from anygame_sdk.looks.hud.colors import greyness, lightness
from anygame_sdk.looks.hud.skins.skin import Skin, Slab, Sort
from anygame_sdk.looks.hud.typeface import Pen

_PAPER: Rgb = (244, 234, 208)
_STAIN: Rgb = (150, 116, 70)
_SEAL: Rgb = (196, 58, 42)


class Ink(Skin):
    dark, light, accent = (30, 26, 28), (250, 243, 224), (250, 243, 224)
    greys = (38, 36, 40), (92, 90, 92), (158, 148, 132), (222, 206, 172), (253, 248, 232)
    roundness = 4
    pen = Pen(0.17, 0.7, slant=0.1, swell=0.7)

    def fill(self, color: Rgb, sort: Sort) -> Rgb:
        if sort == "track" and greyness(color) > 0.5:
            return mixed(_PAPER, _STAIN, 0.35)
        if sort == "panel" and lightness(color) < 0.45:
            return mixed(
                super().fill(color, sort), mixed(_PAPER, _STAIN, lightness(color)), round(greyness(color))
            )
        return super().fill(color, sort)

    def outline(self, x: Array, y: Array, radius: float) -> Array:
        depth = super().outline(x, y, radius)
        return depth + (noise(depth.shape, 36) * 0.45 + noise(depth.shape, 4) * 0.16) * min(radius / 4, 1)

    def slab(self, canvas: Canvas, slab: Slab) -> None:
        scale, inside, shape = self.scale, slab.within(0), slab.depth.shape
        if slab.sort == "plate":
            ragged = unit((slab.x + streaks(shape) * 3 * scale) / (3 * scale))
            canvas.lay(slab.fill, inside * ragged * slab.opacity * unit(1 + streaks(shape) * 0.08))
            return
        if slab.sort in ("panel", "button"):
            canvas.lay(self.dark, unit(lowered(inside, round(3 * scale), round(2 * scale)) - inside) * 0.28)
        if slab.sort != "frame":
            wash = inside * slab.opacity
            pooled = unit(1 - slab.depth / min(14 * scale, min(slab.size) / 3)) ** 2 * 0.2
            canvas.lay(slab.fill, wash)
            grain = noise(shape, 22) * 0.022 + noise(shape, 3) * 0.025 - pooled
            canvas.light(wash * grain, self.light, mixed(mixed(slab.fill, self.dark, 0.5), _STAIN, 0.4))
        if slab.sort == "level":
            return
        pressure = unit(0.6 + noise(shape, 48)[::-1] * 0.25) + 0.4
        if slab.sort == "track":
            canvas.lay(self.dark, unit(slab.depth + 0.5 + slab.rim * pressure) - inside)
            return
        width = 2.1 * scale * pressure
        if slab.trim:
            canvas.lay(self.fill(slab.trim, "button"), slab.band(0, slab.rim + 1.6 * scale))
            width *= 0.7
        elif slab.sort == "panel" and min(slab.size) > 70 * scale:
            canvas.lay(_SEAL, slab.band(5 * scale, 6 * scale) * 0.7)
        canvas.lay(self.dark, slab.within(-0.5) - unit(slab.depth + 1 - width))

    def text(self, canvas: Canvas, glyphs: Array, face: Rgb, edge: Rgb | None, height: int) -> None:
        if edge is not None:
            canvas.lay(edge, grown(unit(glyphs * 2.5), max(round(height / 14), 1)))
        canvas.lay(face, glyphs)

    def title(self, canvas: Canvas, glyphs: Array, face: Rgb, height: int) -> None:
        """Pale letters on one sweep of a wide, drying brush."""
        rows, columns = shape = glyphs.shape
        x, y = np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32)[:, None]
        bristles = streaks(shape)
        middle = rows / 2 + (0.5 - x / columns) * height * 0.16 + np.sin(x * (7 / columns)) * height * 0.04
        across = (height * 0.78 - np.abs(y - middle)) / (height * 0.07) + bristles * 0.7
        ends = np.minimum(x / 0.5, columns - x) / (height * 0.3) - 1.1 - ((y - middle) / height) ** 2 * 2
        sweep = unit(across) * unit((ends + noise((rows, 1), 4) * 0.45 + bristles * 0.15) * 3)
        canvas.lay(_SEAL, lowered(sweep, max(round(height / 9), 2)) * 0.9)
        canvas.lay(self.dark, np.maximum(sweep * unit(1.06 + bristles * 0.05), grown(glyphs, 3)))
        canvas.lay(face, glyphs)
        canvas.lay(_STAIN, glyphs * unit(noise(shape, 3) * 0.07 + noise(shape, 20) * 0.07))

    def line(self, canvas: Canvas, distance: Array, half: float, color: Rgb) -> None:
        canvas.lay(self.dark, unit(half + 1.4 - distance) * 0.7)
        canvas.lay(color, unit(half + 0.5 - distance))

    def cloud(self, canvas: Canvas, depth: Array, color: Rgb, is_lit: bool) -> None:
        if not is_lit:
            canvas.lay(self.dark, unit(depth + 1.6 + noise(depth.shape, 20) * 0.4) * 0.7)
        canvas.lay(mixed(color, _PAPER if is_lit else _STAIN, 0.6 if is_lit else 0.35), unit(depth + 0.5))

    def spark(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        blot = depth + noise(depth.shape, 6) * min(radius * 0.12, 0.7)
        canvas.lay(mixed(color, self.dark, 0.75), unit(blot + 1.3) * (0.85 if radius > 2 else 0.5))
        canvas.lay(color, unit(blot + 0.5))
