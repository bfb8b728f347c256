"""Glossy enamel in wooden frames, and bold outlined letters."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes.colors import WHITE, mixed
from anygame_sdk.looks.hud.canvas import Canvas, blurred, facing, grown, lowered, streaks, unit
from anygame_sdk.looks.hud.colors import along, greyness, lightness, mellowed
from anygame_sdk.looks.hud.skins.skin import Skin, Slab
from anygame_sdk.looks.hud.typeface import Pen

_WOOD = (92, 56, 38), (132, 88, 54), (214, 170, 116), (255, 246, 224)  # for grey borders
_OAK: Rgb = (176, 116, 62)
_SUN: Rgb = (255, 250, 222)


class Storybook(Skin):
    dark, light, accent = (34, 20, 38), (255, 248, 230), (255, 204, 56)
    greys = (26, 24, 54), (50, 66, 132), (112, 146, 214), (240, 208, 150), (255, 250, 232)
    roundness, rays, glow = 11, 0.16, 4
    pen = Pen(0.21)

    def hue(self, color: Rgb) -> Rgb:
        return mellowed(color)

    def slab(self, canvas: Canvas, slab: Slab) -> None:
        scale, inside, height = self.scale, slab.within(0), slab.size[1]
        shade = mixed(slab.fill, self.dark, 0.7)
        if slab.sort == "plate":
            canvas.lay(slab.fill, inside * slab.opacity)
            canvas.lay(self.light, slab.band(0, scale) * 0.4)
        elif slab.sort == "level" and height <= 7:  # shading would leave little of its colour
            canvas.lay(slab.fill, inside)
            canvas.lay(_SUN, inside * unit(slab.rise) * 0.4)
        elif slab.sort == "level":
            canvas.lay(slab.fill, inside)
            canvas.light(inside * slab.rise * np.where(slab.rise > 0, 0.12, 0.3), _SUN, shade)
            canvas.lay(WHITE, slab.within(height * 0.12) * unit(height * 0.42 - slab.y) * 0.4)
        elif slab.sort == "track":
            canvas.lay(self.dark, slab.within(-slab.rim))
            if height > 7:
                rim = self._trim(slab.trim) if slab.trim else _WOOD[2]
                canvas.lay(self.dark, slab.within(-slab.rim - 1.2))
                canvas.lay(rim, slab.band(-slab.rim, -0.7))
            canvas.lay(slab.fill, inside)
            canvas.lay(self.dark, inside * unit(slab.rise) * 0.4)
        else:
            self._board(canvas, slab, shade)

    def _board(self, canvas: Canvas, slab: Slab, shade: Rgb) -> None:
        scale, edge, height = self.scale, 1.4 * self.scale, slab.size[1]
        inside, lit = slab.within(0), facing(slab.depth)
        canvas.lay(
            self.dark, unit(lowered(unit(slab.depth / (5 * scale) + 0.6), round(3 * scale)) - inside) * 0.4
        )
        if slab.sort != "frame":
            canvas.lay(slab.fill, inside * slab.opacity)
            canvas.light(inside * slab.rise * (0.1 * slab.opacity), _SUN, shade)
        rim = 0.0 if slab.sort == "button" and not slab.trim else slab.rim
        if slab.sort == "button":
            face = slab.within(edge + rim)
            lip = face * (1 - np.roll(face, -round(min(height / 9, 5 * scale)), axis=0))
            gloss = slab.within(edge + rim + 1.5 * scale) * unit(1 - slab.y / min(height * 0.6, 34 * scale))
            canvas.lay(WHITE, gloss * 0.3)
            canvas.lay(shade, lip * 0.5)
            canvas.lay(_SUN, slab.band(edge + rim, edge + rim + 1.5 * scale) * unit(lit) * 0.55)
        elif slab.sort == "panel":
            canvas.lay(shade, inside * unit(1 - (slab.depth - rim) / (12 * scale)) ** 2 * 0.5 * slab.opacity)
        if rim:
            border, color = slab.band(0, edge + rim), self._trim(slab.trim) if slab.trim else _OAK
            canvas.lay(self.dark, slab.band(0, edge + rim + scale))
            canvas.lay(color, border)
            curve = lit * (edge + rim / 2 - slab.depth) * (0.9 / rim)
            grain = 0 if slab.trim else streaks(border.shape) * 0.07
            canvas.light(border * (curve + grain), _SUN, mixed(color, self.dark, 0.75))
        canvas.lay(self.dark, slab.band(-0.4, edge))
        if slab.sort == "panel" and min(slab.size) > 70 * scale:
            ends = np.minimum(slab.y, height - slab.y)
            away = np.hypot(slab.x - 3.4 * scale - rim / 2, ends - 3.4 * scale - rim / 2)
            canvas.lay(self.dark, unit(4.8 * scale - away))
            canvas.lay((232, 176, 64), unit(3.7 * scale - away))
            canvas.light(unit(3.7 * scale - away) * facing(-away) * 0.7, _SUN, _WOOD[0])

    def _trim(self, color: Rgb) -> Rgb:
        return mixed(color, along(_WOOD, lightness(color)), greyness(color))

    def text(self, canvas: Canvas, glyphs: Array, face: Rgb, edge: Rgb | None, height: int) -> None:
        if edge == self.dark:
            border = grown(unit(glyphs * 2.5), round(max(height / 15, 1), 1))
            border = np.maximum(border, lowered(border, max(height // 15, 1)))
            canvas.lay(edge, np.maximum(border, lowered(border, max(height // 18, 1)) * 0.25))
        elif edge:
            canvas.lay(edge, grown(unit(glyphs * 2.5), max(round(height / 30), 1)))
        canvas.lay(face, glyphs)

    def title(self, canvas: Canvas, glyphs: Array, face: Rgb, height: int) -> None:
        line, drop = max(round(height / 11), 2), max(round(height / 9), 2)
        side = glyphs
        for _ in range(drop):
            side = np.maximum(side, lowered(side, 1))
        border = grown(side, line)
        rim = grown(border, max(round(height / 22), 1))
        canvas.lay(self.dark, blurred(lowered(rim, drop), height / 10) * 0.6)
        canvas.lay(self.light, rim)
        canvas.lay(self.dark, border)
        canvas.lay(mixed(face, (96, 24, 40), 0.68), side)
        canvas.lay(face, glyphs)
        rise = ((len(glyphs) / 2 - np.arange(len(glyphs), dtype=np.float32)) / height)[:, None]
        canvas.light(glyphs * rise * 1.1, _SUN, mixed(face, (240, 100, 30), 0.6))
        relief = facing(blurred(glyphs, height / 34)) * (height / 11)
        canvas.light(glyphs * np.clip(relief, -0.35, 0.8), WHITE, mixed(face, self.dark, 0.6))

    def line(self, canvas: Canvas, distance: Array, half: float, color: Rgb) -> None:
        edge = 0.6 if half >= 1 or min(color) > 170 else 0.25  # a pale hairline would be lost on a pale sky
        canvas.lay(mixed(color, self.dark, 0.72), unit(half + 1.5 - distance) * edge)
        canvas.lay(color, unit(half + 0.6 - distance))
        if half >= 1.5:
            canvas.lay(WHITE, unit(1 - distance / (half * 0.7)) * 0.6)

    def ember(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        """Light, with no outline or gloss that would make it a bead to pick up."""
        canvas.lay(mixed(color, self.dark, 0.12), unit(1 + depth / (min(radius, self.glow) + 0.5)) ** 2 * 0.7)
        canvas.lay(color, unit(depth + 0.5))
        canvas.lay(_SUN, unit((depth / radius - 0.2) * 1.4) * min(radius / 7, 0.7))  # or it loses its hue

    def spark(self, canvas: Canvas, depth: Array, radius: float, color: Rgb) -> None:
        body = unit(depth + 0.7)
        canvas.lay(mixed(color, self.dark, 0.6), unit(depth + 1.5) * (0.75 if radius > 2 else 0.4))
        canvas.lay(color, body)
        relief = facing(depth) * unit(1.25 - depth / radius)
        canvas.light(body * np.clip(relief, -0.3, 0.6), _SUN, mixed(color, self.dark, 0.7))
