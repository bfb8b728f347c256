"""What every finish does: round each part, light it, line it, and edge the whole."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.arrays import product
from anygame_sdk.looks.finishes.colors import WHITE, darker, lighter, mixed
from anygame_sdk.looks.finishes.masks import as_image, as_picture, blurred, faded, grown, padded, thickness

Result = TypeVar("Result")
#: Work that can be done a little at a time: it yields wherever it may be paused.
Steps = Generator[None, None, Result]

_SLOPES = 96  # along each side of a table of colours by slope
_SOLID = ((np.arange(256) - 120) * 2).clip(0, 255).astype(np.uint8)  # by alpha: glass and glow get no line
_LIGHT = np.array([-0.42, -0.66, 0.62])  # toward the lamp: right, down and out of the picture


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """One flat shape of a drawing."""

    mask: Array  # uint8 coverage, (height, width)
    corner: tuple[int, int]  # of the mask in the picture, in the mask's pixels. It may lie outside
    color: Rgb
    flat: bool = False  # it is only painted on, with no relief, line or shadow
    glow: bool = False  # it gives light
    opacity: float = 1.0
    bevel: float | None = None  # it is level but for this many mask pixels at its edge; by default, round


class Lighting(NamedTuple):
    """For each slope that a surface may have."""

    diffuse: Array  # the cosine to the lamp
    gloss: Array  # the cosine to where the lamp is mirrored
    steepness: Array  # 0 facing the viewer, 1 edge on
    right: Array
    down: Array


def finished(steps: Steps[Result]) -> Result:
    """Do all of `steps` now."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def ramp(values: Array, low: float, high: float) -> Array:
    """Smoothly from 0 at `low` to 1 at `high`."""
    t = np.clip((values - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


class Finish:
    """A look's manner. Pictures are premultiplied BGRA."""

    name: ClassVar[str]
    outline: ClassVar[Rgb]  # its palette, for what is drawn without `apply`
    light: ClassVar[Rgb]
    shade: ClassVar[Rgb]
    grain: ClassVar[int] = 1  # window pixels to a pixel of its art
    shadow: ClassVar[float] = 0.36  # the opacity of a shadow on the floor

    _inner_line: ClassVar[float] = 0.5  # around each part, as a share of the line around the whole
    _outer_line: ClassVar[float] = 1.0
    _occlusion: ClassVar[float] = 0.4  # how much a part darkens what is just beneath it

    def tone(self, color: Rgb) -> Rgb:
        """A game's colour as this finish would mix it. Its hue is kept."""
        return color

    def line(self, size: tuple[float, float]) -> float:
        """The width of the line around a thing of `size`, in window pixels."""
        return min(max(0.5 + math.sqrt(size[0] * size[1]) / 70, 0.75), 2.2)

    def bold(self, line: float) -> float:
        """The line round a figure, which parts it from the ground and from others in a crowd."""
        return max(line, min(1.55 * line, 1.9))

    def margin(self, size: tuple[float, float]) -> int:
        """The window pixels to leave around the parts, for line and glow."""
        return self.reach(self.line(size)) + 1

    def reach(self, line: float) -> int:
        """How far `edged` spreads beyond a picture, in window pixels."""
        return math.ceil(1.5 * line)

    def apply(
        self, parts: Iterable[Part], size: tuple[int, int], scale: int = 1, *, line: float | None = None
    ) -> Array:
        """`parts`, back to front, as a uint8 picture of `size`: (height, width, 4).

        The masks have `scale` pixels to one of the picture's. `line` is in the picture's pixels.
        """
        line = self.line(size) if line is None else line
        return self.edged(finished(self.lit(parts, size, scale, line)), scale, line)

    def lit(
        self, parts: Iterable[Part], size: tuple[int, int], scale: int, line: float
    ) -> Steps[Image.Image]:
        """The first half of `apply`: a picture at the masks' scale, which may be turned before `edged`."""
        whole = size[0] * scale, size[1] * scale
        colors, cover = Image.new("RGBX", whole), Image.new("L", whole)
        for index, part in enumerate(parts):
            self._lay(part, colors, cover, line * scale, index == 0)
            yield
        pixels = np.array(colors)
        pixels[..., 3] = cover
        np.minimum(pixels, pixels[..., 3:], out=pixels)
        return as_picture(pixels)

    def turned(self, picture: Image.Image, right: complex, down: complex) -> Image.Image:
        """A picture from `lit`, once its axes have been turned to `right` and `down`."""
        return picture

    def edged(self, picture: Image.Image, scale: int, line: float, *, bare: bool = False) -> Array:
        """The second half of `apply`: the picture at its final size, with a line around it unless `bare`."""
        return np.asarray(picture.reduce(scale)) if bare else self._edged(picture, scale, line)

    def _edged(self, picture: Image.Image, scale: int, line: float) -> Array:
        rim = self._rim(_SOLID.take(np.asarray(picture.getchannel(3))), line * scale * self._outer_line)
        edge = np.asarray(as_image(rim).reduce(scale))
        return laid_under(np.asarray(picture.reduce(scale)), edge, self.outline)

    def _rim(self, cover: Array, width: float) -> Array:
        return grown(cover, width)

    def _lay(self, part: Part, colors: Image.Image, cover: Image.Image, line: float, is_first: bool) -> None:
        color, (x, y) = self.tone(part.color), part.corner

        def paint(source: Rgb | Image.Image, mask: Array, at: tuple[int, int], share: float = 1.0) -> None:
            stencil = as_image(faded(mask, share * part.opacity))
            colors.paste(source if isinstance(source, Image.Image) else (*source[::-1], 0), at, stencil)
            cover.paste(255, at, stencil)

        if part.flat and not part.glow:
            paint(color, part.mask, part.corner)
            return
        radius = thickness(part.mask)
        relief = min(part.bevel or radius, radius)
        room = math.ceil(max(1.2 * relief, 3 * line)) + 2
        mask, around = padded(part.mask, room), (x - room, y - room)
        wide = np.asarray(blurred(as_image(mask), 0.6 * relief))
        near = np.asarray(blurred(as_image(mask), max(min(0.2 * relief, 2 * line), 0.7)))
        if part.glow:
            paint(lighter(color, 0.15), wide if relief < 4 * line else near, around, 0.42)
        elif not is_first:
            drop = round(min(0.9 * line, 0.5 * radius))
            stencil = as_image(faded(near, self._occlusion * part.opacity))
            colors.paste((*self.shade[::-1], 0), (around[0] + drop // 2, around[1] + drop), stencil)
        if self._inner_line and not part.glow:
            width = min(self._inner_line * line, 0.3 * radius)
            paint(self._line_color(color), grown(mask, width), around)
        across, down = slopes(wide, near, room, relief)
        table = self._glow_table(color) if part.glow else self._table(color)
        texels = table.take(self._slope_index(across, down, line))
        paint(
            Image.frombuffer("RGBX", texels.shape[::-1], texels, "raw", "RGBX", 0, 1), part.mask, part.corner
        )

    def _slope_index(self, across: Array, down: Array, line: float) -> Array:
        half = np.float32(_SLOPES / 2)
        column = (across * half + half).clip(0, _SLOPES - 1).astype(np.intp)
        return (down * half + half).clip(0, _SLOPES - 1).astype(np.intp) * _SLOPES + column

    def _line_color(self, color: Rgb) -> Rgb:
        return mixed(darker(color, 0.7), self.outline, 0.45)

    def _coats(self, lighting: Lighting) -> list[Array]:
        """For each of `_paints` after the first, how much of it covers those before."""
        raise NotImplementedError

    def _paints(self, color: Rgb) -> list[Rgb]:
        raise NotImplementedError

    @cached_property
    def _weights(self) -> Array:
        return _weights(self._coats(_lighting()))

    @cached_property
    def _glow_weights(self) -> Array:
        steepness = _lighting().steepness
        return _weights([ramp(steepness, 0.95, 0.4), 0.8 * ramp(steepness, 0.55, 0.05)])

    @lru_cache(maxsize=256)  # noqa: B019  (finishes last as long as the process)
    def _table(self, color: Rgb) -> Array:
        return _table(self._weights, self._paints(color))

    @lru_cache(maxsize=64)  # noqa: B019
    def _glow_table(self, color: Rgb) -> Array:
        return _table(
            self._glow_weights, [color, lighter(color, 0.25), mixed(lighter(color, 0.5), WHITE, 0.3)]
        )


def laid_under(pixels: Array, mask: Array, color: Rgb) -> Array:
    """A picture over `color`, which covers as much as `mask` says."""
    words = np.ascontiguousarray(pixels).view(np.uint32)[..., 0]
    shows = (~words >> 24) * mask // 255
    return (words + _shades(color).take(shows)).view(np.uint8).reshape(pixels.shape)


@lru_cache(maxsize=64)
def _shades(color: Rgb) -> Array:
    """`color` as a premultiplied word at each alpha."""
    return (np.outer(np.arange(256), (*color[::-1], 255)) // 255).astype(np.uint8).view(np.uint32)[:, 0]


def over(top: Array, bottom: Array) -> Array:
    """One picture on another of the same size."""
    clear = ((~np.ascontiguousarray(top).view(np.uint32) >> 24) * np.uint32(0x01010101)).view(np.uint8)
    return top + ((bottom * clear.astype(np.uint16) + bottom) >> 8).astype(np.uint8)


def slopes(wide: Array, near: Array, room: int, relief: float) -> tuple[Array, Array]:
    """A surface's normal, right and down, from two blurs of its mask that have `room` around them."""
    height, width = wide.shape[0] - 2 * room, wide.shape[1] - 2 * room
    across, down = np.zeros((2, height, width), np.float32)
    for blur, share, gain in ((wide, 0.3, 1.36), (near, 0.1, 0.16)):
        step = max(round(share * relief), 1)
        levels = blur[room - step : room + height + step, room - step : room + width + step]
        levels = levels * np.float32(gain * max(relief, 1.5) / (2 * step) / 255)
        across += levels[step:-step, : -2 * step] - levels[step:-step, 2 * step :]
        down += levels[: -2 * step, step:-step] - levels[2 * step :, step:-step]
    return across, down


@lru_cache(maxsize=1)
def _lighting() -> Lighting:
    down, right = ((np.indices((_SLOPES, _SLOPES)) + 0.5) * 2 / _SLOPES - 1).reshape(2, -1)
    steepness = np.minimum(np.hypot(right, down), 1)
    normals = np.stack([right, down, np.sqrt(1 - steepness**2)])
    normals /= np.linalg.norm(normals, axis=0)
    halfway = _LIGHT + np.array([0, 0, 1])
    diffuse, gloss = ((v[:, None] * normals).sum(axis=0) / math.hypot(*v) for v in (_LIGHT, halfway))
    return Lighting(diffuse, gloss, steepness, right, down)


def _weights(coats: list[Array]) -> Array:
    """(paints, slopes): each paint's share of what shows."""
    shares = [np.ones_like(coats[0])]
    for coat in coats:
        shares = [*(share * (1 - coat) for share in shares), coat]
    return np.array(shares, np.float32)


def _table(weights: Array, paints: list[Rgb]) -> Array:
    """A BGRX word for each slope."""
    levels = product(np.array([(*paint[::-1], 0) for paint in paints], np.float32).T, weights)
    return np.ascontiguousarray((levels + 0.5).astype(np.uint8).T).view(np.uint32)[:, 0]
