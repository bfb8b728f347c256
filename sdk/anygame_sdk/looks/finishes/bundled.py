"""The five finishes, each in the manner of its look's modelled art."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes.colors import WHITE, darker, from_hsv, hsv, lighter, luma, mixed, multiplied
from anygame_sdk.looks.finishes.finish import Finish, Lighting, Part, Steps, laid_under, over, ramp
from anygame_sdk.looks.finishes.masks import as_image, blurred, faded, grown, noise


class Storybook(Finish):
    """Glossy paint, with cool shade and a dark line."""

    name = "storybook"
    outline, light, shade = (38, 24, 44), (255, 250, 232), (44, 30, 84)
    _inner_line, _occlusion = 0.45, 0.3

    def _line_color(self, color: Rgb) -> Rgb:
        return mixed(darker(color, 0.6), self.outline, 0.3)

    def tone(self, color: Rgb) -> Rgb:
        hue, saturation, value = hsv(color)
        return from_hsv(hue, min(saturation, 0.86), min(max(value, 0.13), 0.99))

    def _coats(self, lighting: Lighting) -> list[Array]:
        diffuse, gloss, steepness, right, down = lighting
        bounce = ramp(steepness, 0.72, 1.0) * ramp(0.5 * right + 0.85 * down, 0.3, 0.9)
        shine = 0.72 * ramp(gloss, 0.978, 0.994)
        return [ramp(diffuse, -0.25, 0.52), ramp(diffuse, 0.66, 1.0), 0.4 * bounce, shine]

    def _paints(self, color: Rgb) -> list[Rgb]:
        gloss = mixed(lighter(color, 0.6), self.light, 0.35 + 0.6 * hsv(color)[2])
        return [darker(color, 0.38), color, lighter(color, 0.32), mixed(color, (170, 200, 255), 0.2), gloss]


class Clay(Finish):
    """Soft, thumbed lumps with deep creases and no drawn line."""

    name = "clay"
    outline, light, shade = (66, 34, 40), (255, 246, 230), (74, 34, 44)
    _inner_line, _outer_line, _occlusion = 0.0, 0.8, 0.62

    def tone(self, color: Rgb) -> Rgb:
        hue, saturation, value = hsv(color)
        return multiplied(from_hsv(hue, min(saturation, 0.8), 0.15 + 0.85 * value), (255, 252, 246))

    def _rim(self, cover: Array, width: float) -> Array:
        return faded(grown(cover, width), 0.72)

    def _slope_index(self, across: Array, down: Array, line: float) -> Array:
        wavelength = max(round(2.5 * line) * 2, 6)
        across += 0.05 * noise(across.shape, wavelength, 1)
        down += 0.05 * noise(down.shape, wavelength, 2)
        return super()._slope_index(across, down, line)

    def _coats(self, lighting: Lighting) -> list[Array]:
        diffuse, gloss, steepness, _, _ = lighting
        crease, sheen = 0.4 * ramp(steepness, 0.7, 1.05), 0.36 * ramp(gloss, 0.93, 1.0)
        return [ramp(diffuse, -0.4, 0.58), ramp(diffuse, 0.55, 1.05), crease, sheen]

    def _paints(self, color: Rgb) -> list[Rgb]:
        deep = multiplied(darker(color, 0.42), (255, 232, 214))
        return [deep, color, lighter(color, 0.24), deep, mixed(color, self.light, 0.75)]


class Neon(Finish):
    """Deep bodies with lit edges, in their own glow."""

    name = "neon"
    outline, light, shade = (14, 4, 34), (235, 250, 255), (20, 4, 52)
    shadow = 0.42
    _inner_line, _outer_line, _occlusion = 0.8, 0.6, 0.5

    def tone(self, color: Rgb) -> Rgb:
        hue, saturation, value = hsv(color)
        if saturation < 0.25 and value < 0.8:  # grey is steel under violet light
            return mixed(color, multiplied(lighter(color, 0.25), (190, 185, 255)), 0.8)
        is_dim = 0.58 < hue < 0.78  # pure blue and violet give too little light
        return from_hsv(hue, min(1.15 * saturation, 0.76 if is_dim else 0.92), value**0.6)

    def reach(self, line: float) -> int:
        return round(5.5 * line) + 1

    def _edged(self, picture: Image.Image, scale: int, line: float) -> Array:
        small = picture.reduce(scale)
        halo = np.asarray(blurred(small, 2.4 * line)).astype(np.float32)
        blue, green, red = halo[..., 0], halo[..., 1], halo[..., 2]
        peak, grey = np.maximum(np.maximum(blue, green), red), np.minimum(np.minimum(blue, green), red)
        red -= 0.55 * grey  # white glows blue, and colours glow more purely
        green -= 0.35 * grey
        halo[..., 3] = peak  # as bright as its hue can be, and as strong as it was bright
        halo *= (np.minimum(1.3 * peak, 140) / np.maximum(peak, 1))[..., None]
        return over(np.asarray(small), halo.astype(np.uint8))

    def _line_color(self, color: Rgb) -> Rgb:
        hue, saturation, value = hsv(color)
        if saturation < 0.3:  # the edge of a pale or grey thing is an icy tube
            return mixed((90, 200, 255), color, 0.55 * value)
        return from_hsv(hue, 0.66 * saturation, 0.55 + 0.8 * value)

    def _coats(self, lighting: Lighting) -> list[Array]:
        diffuse, gloss, steepness, right, _ = lighting
        rim = ramp(steepness, 0.62, 1.0)
        return [
            ramp(diffuse, 0.2, 1.0),
            0.8 * rim,
            0.3 * rim * ramp(right, 0.3, 0.9),
            0.5 * ramp(gloss, 0.98, 0.997),
        ]

    def _paints(self, color: Rgb) -> list[Rgb]:
        _, saturation, value = hsv(color)
        depth = (
            1
            - 0.72 * value * (1 - saturation) ** 1.3
            - 0.55 * saturation * luma(color)
            - 0.2 * luma(color) ** 2
        )  # white stays white
        deep, body = mixed(darker(color, 0.5 * depth), self.shade, 0.5 * depth), darker(color, 0.17 * depth)
        return [deep, body, color, mixed(color, (255, 90, 230), 0.5), mixed(color, self.light, 0.8)]


class Ink(Finish):
    """A woodblock print: two flat tones on warm paper, inside a brushed black line."""

    name = "ink"
    outline, light, shade = (28, 22, 24), (250, 243, 224), (52, 40, 46)
    shadow = 0.3
    _inner_line, _outer_line, _occlusion = 0.55, 0.9, 0.12

    def tone(self, color: Rgb) -> Rgb:
        hue, saturation, value = hsv(color)
        warm = abs((hue + 0.45) % 1 - 0.5) < 0.12  # vermilion and ochre are the strong pigments
        pigment = from_hsv(
            hue,
            min(saturation, 0.8 if warm else 0.7),
            0.1 + (0.88 if warm else 0.9 - 0.08 * saturation) * value,
        )
        return multiplied(pigment, (255, 249, 232))

    def _rim(self, cover: Array, width: float) -> Array:
        """The brush presses harder below and to the right, and unevenly."""
        thin, step = grown(cover, 0.75 * width), max(round(0.4 * width), 1)
        pressure = (noise(cover.shape, max(round(2 * width) * 4, 8)) * 1.2 + 0.7).clip(0, 1)
        heavy = (grown(thin, 0.3 * width) * pressure).astype(np.uint8)
        np.maximum(thin[step:, step:], heavy[:-step, :-step], out=thin[step:, step:])
        return thin

    def _slope_index(self, across: Array, down: Array, line: float) -> Array:
        down += 0.035 * noise(down.shape, 4, 3)
        return super()._slope_index(across, down, line)

    def _line_color(self, color: Rgb) -> Rgb:
        return self.outline

    def _coats(self, lighting: Lighting) -> list[Array]:
        diffuse = lighting.diffuse
        return [
            0.85 * ramp(diffuse, 0.14, 0.24) + 0.15 * ramp(diffuse, 0.24, 0.6),
            0.9 * ramp(diffuse, 0.7, 1.1),
        ]

    def _paints(self, color: Rgb) -> list[Rgb]:
        return [multiplied(darker(color, 0.22), (255, 244, 224)), color, mixed(color, self.light, 0.3)]


class Pixel(Finish):
    """Pixel art: a coarse grid, four tones to a colour, and a line one pixel wide."""

    name = "pixel"
    outline, light, shade = (26, 20, 44), (255, 250, 230), (40, 30, 80)
    grain = 2
    shadow = 0.32
    _inner_line, _occlusion = 0.0, 0.0
    _SMALLEST = 27  # a thing smaller than this would be a blot on the coarse grid

    def tone(self, color: Rgb) -> Rgb:
        hue, saturation, value = hsv(color)
        return from_hsv(hue, min(1.05 * saturation, 0.86), max(value, 0.16))

    def line(self, size: tuple[float, float]) -> float:
        """It is the grid's pitch too."""
        return self.grain if max(size) >= self._SMALLEST else 1

    def bold(self, line: float) -> float:
        return line

    def reach(self, line: float) -> int:
        return self.grain + 1

    def lit(
        self, parts: Iterable[Part], size: tuple[int, int], scale: int, line: float
    ) -> Steps[Image.Image]:
        pitch = max(round(line), 1)
        cells = -(-size[0] // pitch), -(-size[1] // pitch)
        small = yield from super().lit((_snapped(part, pitch * scale) for part in parts), cells, 1, 1)
        area = 0, 0, size[0] / pitch, size[1] / pitch
        return small.resize((size[0] * scale, size[1] * scale), Image.Resampling.NEAREST, area)

    def edged(self, picture: Image.Image, scale: int, line: float, *, bare: bool = False) -> Array:
        pitch, width, height = max(round(line), 1), picture.width // scale, picture.height // scale
        step = pitch * scale
        cells = np.asarray(picture.crop((0, 0, picture.width + step, picture.height + step)))
        cells = cells[(step - 1) // 2 :: step, (step - 1) // 2 :: step]
        if not bare:
            cells = laid_under(cells, grown((cells[..., 3] > 150) * np.uint8(255), 1), self.outline)
        return np.ascontiguousarray(cells.repeat(pitch, 0).repeat(pitch, 1)[:height, :width])

    def _lay(self, part: Part, colors: Image.Image, cover: Image.Image, line: float, is_first: bool) -> None:
        if not (is_first or part.flat or part.glow) and min(part.mask.shape) > 4:
            stencil = as_image(faded(part.mask, 0.42 * part.opacity))  # a hard shadow parts it from the rest
            colors.paste((*self.shade[::-1], 0), (part.corner[0], part.corner[1] + 1), stencil)
        if part.glow:
            part = replace(part, glow=False, flat=True, color=lighter(part.color, 0.15))
        super()._lay(
            replace(part, flat=True) if min(part.mask.shape) < 5 else part, colors, cover, line, True
        )

    def _coats(self, lighting: Lighting) -> list[Array]:
        diffuse, gloss = lighting.diffuse, lighting.gloss
        return [(coat * 1.0) for coat in (diffuse > 0.28, diffuse > 0.84, gloss > 0.992)]

    def _paints(self, color: Rgb) -> list[Rgb]:
        return [darker(color, 0.32), color, lighter(color, 0.3), mixed(lighter(color, 0.5), WHITE, 0.35)]


def _snapped(part: Part, pitch: int) -> Part:
    """On a grid of `pitch`, where a cell is covered or not. A dark speck, such as a pupil, keeps a cell."""
    (x, left), (y, top) = divmod(part.corner[0], pitch), divmod(part.corner[1], pitch)
    height, width = part.mask.shape
    area = -left, -top, width + -(width + left) % pitch, height + -(height + top) % pitch
    shares = np.asarray(as_image(part.mask).crop(area).reduce(pitch))
    is_glint = part.flat and luma(part.color) > 0.9 and max(height, width) < 2 * pitch
    covered = shares >= (
        250 if is_glint else max(min(140 if part.flat else 120, 0.8 * int(shares.max())), 50)
    )
    bevel = part.bevel and max(part.bevel / pitch, 1.2)
    return replace(part, mask=covered * np.uint8(255), corner=(x, y), bevel=bevel)


FINISHES: Mapping[str, Finish] = MappingProxyType(
    {finish.name: finish for finish in (Storybook(), Clay(), Neon(), Ink(), Pixel())}
)
