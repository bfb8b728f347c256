"""Dark glass with lit edges."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes.colors import WHITE, mixed
from anygame_sdk.looks.hud.canvas import Canvas, blurred, grown, unit
from anygame_sdk.looks.hud.colors import along, greyness, lightness, vivid
from anygame_sdk.looks.hud.skins.skin import Skin, Slab, Sort
from anygame_sdk.looks.hud.typeface import Pen

#: A grey's edge changes hue with its lightness, so that greys stay apart although their glass is all dark.
_TUBES = (132, 72, 255), (70, 104, 255), (20, 150, 255), (30, 226, 255), (214, 255, 255)
_PINK: Rgb = (255, 56, 190)


class Neon(Skin):
    dark, light, accent = (8, 4, 24), (226, 250, 255), (70, 236, 255)
    greys = (10, 7, 30), (28, 26, 74), (26, 50, 116), (14, 76, 146), (26, 110, 164)
    roundness = 9
    pen = Pen(0.15, 2.2, slant=0.16)
    glow = 6

    def fill(self, color: Rgb, sort: Sort) -> Rgb:
        if sort == "level":
            return color
        grey = along(self.greys, lightness(color) * (1 if sort == "button" else 0.35))
        return mixed(mixed(self.greys[0], color, 0.34), grey, greyness(color))

    def outline(self, x: Array, y: Array, radius: float) -> Array:
        return np.minimum(np.minimum(x, y), (x + y - radius * 0.8) * 0.707)

    def slab(self, canvas: Canvas, slab: Slab) -> None:
        scale, inside, source = self.scale, slab.within(0), slab.trim or slab.color
        tube = mixed(mixed(source, vivid(source), 0.7), along(_TUBES, lightness(source)), greyness(source))
        if slab.sort == "level":
            canvas.lay(slab.fill, unit(1 + slab.depth / min(slab.size[1] * 0.5, 4 * scale)) ** 2 * 0.35)
            canvas.lay(slab.fill, inside)
            canvas.lay(WHITE, inside * unit(1 - np.abs(slab.rise - 0.1) * 1.7) * 0.45)
            return
        if slab.sort == "track":
            canvas.lay(self.dark, slab.within(-slab.rim))
            canvas.lay(slab.fill, inside)
            canvas.lay(tube, slab.band(-slab.rim - 0.8 * (slab.size[1] > 7), -slab.rim + 0.5) * 0.85)
            return
        if slab.sort != "frame":
            canvas.lay(slab.fill, inside * slab.opacity)
            canvas.lay(tube, inside * ((slab.y // 2 % 2) * 0.025 + unit(slab.rise) * 0.08))
        if slab.sort == "plate":
            canvas.lay(tube, slab.band(0, scale) * (0.35 + 0.65 * unit(12 * scale - slab.x)))
            return
        half = slab.rim * 0.28
        away = np.abs(slab.depth - half)
        canvas.lay(tube, unit(1 - away / (8 * scale)) ** 2.5 * 0.5)
        canvas.lay(tube, unit(half + 0.6 - away))
        canvas.lay(WHITE, unit(half * 0.5 + 0.3 - away) * 0.45)
        if slab.sort == "panel" and min(slab.size) > 70 * scale:
            corners = (slab.x < 28 * scale) & (np.minimum(slab.y, slab.size[1] - slab.y) < 28 * scale)
            canvas.lay(_PINK, slab.band(5.5 * scale, 7.5 * scale) * corners)

    def text(self, canvas: Canvas, glyphs: Array, face: Rgb, edge: Rgb | None, height: int) -> None:
        if edge is not None:
            border = grown(unit(glyphs * 2.5), max(round(height / 20), 1))
            canvas.lay(
                mixed(face, _TUBES[2], greyness(face)), blurred(border, height / 7) * 0.6 * max(face) / 255
            )
            canvas.lay(edge, border)
        canvas.lay(face, glyphs)

    def title(self, canvas: Canvas, glyphs: Array, face: Rgb, height: int) -> None:
        border = grown(glyphs, max(round(height / 16), 2))
        halo = grown(border, max(round(height / 26), 1))
        outer = _PINK if face[2] > face[0] else mixed(face, _PINK, 0.5)
        canvas.lay(self.dark, unit(blurred(halo, height / 4) * 2) * 0.7)
        canvas.lay(outer, blurred(halo, height / 5) * 0.9)
        canvas.lay(mixed(outer, WHITE, 0.3), halo)
        canvas.lay(self.dark, border)
        canvas.lay(face, blurred(glyphs, height / 16) * 0.3)
        canvas.lay(face, glyphs)
        canvas.lay(WHITE, glyphs * unit(blurred(glyphs, height / 22) * 2.4 - 1.35) * 0.9)

    def line(self, canvas: Canvas, distance: Array, half: float, color: Rgb) -> None:
        tube = mixed(color, vivid(color), 0.6)
        canvas.lay(
            mixed(tube, _TUBES[3], greyness(color) * 0.6),
            unit(1 - (distance - half) / self.glow) ** 2.5 * 0.4,
        )
        canvas.lay(tube, unit(half + 0.6 - distance))
        canvas.lay(WHITE, unit(1 - distance / (half * 0.8)) * min(half * 0.5, 0.8))

    def cloud(self, canvas: Canvas, depth: Array, color: Rgb, is_lit: bool) -> None:
        if not is_lit:
            canvas.lay(_TUBES[0], unit(1 + depth / self.glow) ** 2 * 0.4)
            canvas.lay(mixed(_TUBES[0], color, 0.4), unit(depth + 1.5))
        canvas.lay(mixed(self.greys[1], color, 0.22 if is_lit else 0.08), unit(depth + 0.5))

    def spark(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        canvas.lay(color, unit(1 + depth / min(radius + 2, self.glow)) ** 2 * 0.45)
        canvas.lay(color, unit(depth + 0.6))
        canvas.lay(mixed(color, WHITE, 0.7), unit(depth / radius * 1.6 - 0.35))
