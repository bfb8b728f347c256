"""Soft slabs and letters, pressed by hand."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes.colors import mixed
from anygame_sdk.looks.finishes.masks import noise
from anygame_sdk.looks.hud.canvas import Canvas, blurred, facing, grown, lowered, unit
from anygame_sdk.looks.hud.colors import along, greyness, lightness
from anygame_sdk.looks.hud.skins.skin import Skin, Slab
from anygame_sdk.looks.hud.typeface import Pen

_CREAM: Rgb = (255, 246, 228)
_TERRACOTTA: Rgb = (214, 130, 92)
_SHADE: Rgb = (52, 28, 44)
_COILS = (104, 62, 58), (150, 96, 82), (236, 196, 160), _CREAM  # for grey borders


class Clay(Skin):
    dark, light, accent = (54, 30, 36), _CREAM, (255, 190, 92)
    greys = (50, 36, 50), (106, 74, 88), (196, 146, 126), (238, 204, 168), (255, 248, 232)
    roundness, rays = 16, 0.12
    pen = Pen(0.2, 0.68)

    def outline(self, x: Array, y: Array, radius: float) -> Array:
        depth = super().outline(x, y, radius)
        return depth + noise(depth.shape, 31) * min(radius / 22, 0.7)

    def slab(self, canvas: Canvas, slab: Slab) -> None:
        scale, thickness = self.scale, min(slab.size) / 2
        if slab.sort == "plate":
            self._press(canvas, slab.depth, min(thickness, 5 * scale), slab.fill, slab.opacity)
            return
        if slab.sort == "level":
            self._press(canvas, slab.depth, thickness, slab.fill)
            return
        outer = slab.depth + (slab.rim + 0.5) * (slab.sort == "track")
        if thickness > 3:
            shadow = lowered(unit(outer / (6 * scale) + 0.55), round(3 * scale), round(1.5 * scale))
            canvas.lay(_SHADE, shadow * unit(0.5 - outer) * 0.5)
        coil = (
            mixed(self.tone(slab.trim), along(_COILS, lightness(slab.trim)), greyness(slab.trim))
            if slab.trim
            else None
        )
        if slab.sort == "track":
            self._press(canvas, outer, slab.rim + 1, coil or (_COILS[2] if thickness > 3.5 else self.dark))
            canvas.lay(slab.fill, slab.within(0))
            canvas.lay(_SHADE, slab.within(0) * unit(slab.rise) * 0.45)
            return
        if slab.sort != "frame":
            self._press(canvas, slab.depth, min(thickness * 0.6, 12 * scale), slab.fill, slab.opacity)
        if coil or slab.sort == "panel":
            half = slab.rim * 0.5 + 0.9 * scale
            rope = half - np.abs(slab.depth - half)
            canvas.lay(_SHADE, lowered(unit(rope / (3 * scale) + 0.8), 1, 1) * slab.within(half) * 0.4)
            self._press(canvas, rope, half, coil or _TERRACOTTA)

    def _press(self, canvas: Canvas, depth: Array, curve: float, color: Rgb, opacity: float = 1.0) -> None:
        """A lump whose edge rounds off over `curve` pixels."""
        body = unit(depth + 0.5) * opacity
        relief = facing(depth) * unit(1 - depth / max(curve, 1)) * 0.55
        relief += facing(noise(depth.shape, 13)) * 0.075 + noise(depth.shape, 3) * 0.012
        canvas.lay(color, body)
        canvas.light(body * relief, mixed(color, _CREAM, 0.8), mixed(color, _SHADE, 0.85))

    def text(self, canvas: Canvas, glyphs: Array, face: Rgb, edge: Rgb | None, height: int) -> None:
        if edge is None:
            canvas.lay(_CREAM, lowered(glyphs, 1) * 0.6)  # the lit lip of a dent
        else:
            border = grown(unit(glyphs * 2.5), max(round(height / 12), 1))
            canvas.lay(_SHADE, blurred(lowered(border, max(height // 12, 1), 1), height / 16) * 0.6)
            canvas.lay(edge, border)
        canvas.lay(face, glyphs)

    def title(self, canvas: Canvas, glyphs: Array, face: Rgb, height: int) -> None:
        bumps = noise(glyphs.shape, 14)
        letters = unit((blurred(glyphs, height / 34) - 0.34 + bumps * 0.025) * (height / 9) + 0.5)
        letters = np.maximum(letters, glyphs)
        slab = unit((blurred(grown(letters, round(height / 6)), height / 7) - 0.36) * (height / 3) + 0.5)
        canvas.lay(_SHADE, blurred(lowered(slab, round(height / 9), round(height / 20)), height / 14) * 0.55)
        canvas.lay(mixed(self.dark, _TERRACOTTA, 0.14), slab)
        relief = facing(blurred(slab, height / 14)) * (height / 8) + facing(bumps) * 0.12
        canvas.light(slab * relief, _TERRACOTTA, (24, 12, 20))
        canvas.lay((24, 12, 20), blurred(lowered(letters, max(round(height / 16), 1), 1), height / 26) * 0.85)
        canvas.lay(face, letters)
        relief = facing(blurred(letters, height / 18)) * (height / 6.5) + facing(bumps) * 0.16
        canvas.light(letters * np.clip(relief, -0.6, 0.7), _CREAM, mixed(face, (120, 44, 40), 0.7))

    def line(self, canvas: Canvas, distance: Array, half: float, color: Rgb) -> None:
        half += 0.4
        canvas.lay(_SHADE, unit((half + 2 - distance) / 2) * 0.45)
        canvas.lay(mixed(color, _SHADE, 0.22), unit(half + 0.5 - distance))
        canvas.lay(mixed(color, _CREAM, 0.15), unit(1.2 - (distance / half) ** 2))

    def spark(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        canvas.lay(_SHADE, lowered(unit(depth / 1.5 + 0.7), 1, 1) * 0.35)
        self._press(canvas, depth + 0.3, radius * 1.4, color)
