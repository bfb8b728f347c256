"""Shapes as outlines, which can be moved freely and then rasterised into parts.

A point is a complex number: right is real and down is imaginary.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame import Array, Blit, Rgb, Shape
from anygame_sdk.looks.finishes.finish import Part

_FINE_AREA = 1 << 18  # a mask is drawn finer for smooth edges, as far as this many pixels allow
_MAX_SIDE = 4096


@dataclass(frozen=True, slots=True, eq=False)
class Contour:
    """One flat shape. The fields from `flat` to `bevel` are a `Part`'s."""

    paths: tuple[Array, ...]  # complex points. Where a path winds against the first, it cuts a hole
    color: Rgb
    width: float = 0.0  # of a line along the paths, with round ends; 0 fills them
    flat: bool = False
    glow: bool = False
    opacity: float = 1.0
    bevel: float | None = None
    dye: str = ""  # "team" or "tint", if it takes the game's colour
    limb: int | None = None  # an index of its drawing's limbs

    def moved(self, move: Callable[[Array], Array], zoom: float = 1.0) -> Contour:
        """With `move` applied to its points, which enlarges it by about `zoom`."""
        bevel = self.bevel and self.bevel * zoom
        return replace(self, paths=tuple(map(move, self.paths)), width=self.width * zoom, bevel=bevel)


def bounds(contours: Iterable[Contour]) -> tuple[complex, complex]:
    """The top-left and bottom-right corners of the box around some contours."""
    points = np.concatenate(
        [path + side * c.width * (0.5 + 0.5j) for c in contours for path in c.paths for side in (-1, 1)]
    )
    return complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())


def ellipse(centre: complex, across: float, down: float, start: float = 0.0, stop: float = math.tau) -> Array:
    """Points along an ellipse, between angles that go clockwise from the right."""
    count = math.ceil(abs(stop - start) * (3 + math.sqrt(max(across, down, 0)))) + 1
    angles = np.linspace(start, stop, min(count, 256))
    return centre + across * np.cos(angles) + 1j * down * np.sin(angles)


def rectangle(low: complex, high: complex, radii: tuple[float, ...] = (0, 0, 0, 0)) -> Array:
    """A closed path. `radii` are of its top left, top right, bottom left and bottom right corners."""
    most = max(min((high - low).real, (high - low).imag) / 2, 0)
    corners = (low, complex(high.real, low.imag), high, complex(low.real, high.imag))
    arcs = []
    for i, (corner, inward) in enumerate(zip(corners, (1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j), strict=True)):
        radius, start = min(max(radii[(0, 1, 3, 2)[i]], 0), most), (i + 2) * math.pi / 2
        arcs.append(
            ellipse(corner + radius * inward, radius, radius, start, start + math.pi / 2)
            if radius
            else [corner]
        )
    return np.concatenate([*arcs, arcs[0][:1]])


def contours_of(strokes: Iterable[Shape | Blit]) -> list[Contour]:
    """A frame's shapes, in window pixels. Pictures are left out, and so is clipping."""
    return [_contour(stroke) for stroke in strokes if isinstance(stroke, Shape) and stroke.points]


def parts_of(strokes: Iterable[Shape | Blit], corner: tuple[float, float], scale: int = 1) -> list[Part]:
    """A frame's shapes, for a picture whose top left is at `corner` of the window. Pictures are left out."""
    return list(rasterised(contours_of(strokes), complex(*corner), scale))


def rasterised(
    contours: Iterable[Contour],
    corner: complex = 0j,
    scale: float = 1,
    *,
    finest: int = 4,
    within: tuple[int, int] | None = None,
) -> Iterator[Part]:
    """Parts for a picture whose top left is at `corner`, with `scale` mask pixels to a unit.

    Edges are smoothed by drawing up to `finest` times larger. Masks are cut to a picture of size `within`.
    """
    least, most = (0, within) if within else (-_MAX_SIDE, (_MAX_SIDE, _MAX_SIDE))
    for contour in contours:
        paths, reach = [(path - corner) * scale for path in contour.paths], contour.width * scale / 2
        points = np.concatenate(paths)
        left, top = (max(math.floor(axis.min() - reach), least) for axis in (points.real, points.imag))
        right, bottom = (
            min(math.ceil(points.real.max() + reach), most[0]),
            min(math.ceil(points.imag.max() + reach), most[1]),
        )
        size = max(right - left, 1), max(bottom - top, 1)
        fine = min(max(math.isqrt(_FINE_AREA // (size[0] * size[1])), 1), finest)
        placed = [(path - complex(left, top)) * fine for path in paths]
        mask = np.asarray(_drawn(placed, reach * fine, (size[0] * fine, size[1] * fine)).reduce(fine))
        bevel = contour.bevel and contour.bevel * scale
        yield Part(mask, (left, top), contour.color, contour.flat, contour.glow, contour.opacity, bevel)


def signed_area(path: Array) -> float:
    """Positive if it goes clockwise."""
    return float((np.roll(path, 1).conj() * path).imag.sum()) / 2


def _drawn(paths: list[Array], reach: float, size: tuple[int, int]) -> Image.Image:
    image = Image.new("L", size)
    draw = ImageDraw.Draw(image)
    lists = [path.view(np.float64).clip(-1 << 20, 1 << 20).tolist() for path in paths]
    if reach:
        for points in lists:
            draw.line(points, 255, max(round(2 * reach), 1))
            for x, y in zip(points[::2], points[1::2], strict=True) if reach > 1 else ():
                draw.ellipse((x - reach + 0.5, y - reach + 0.5, x + reach - 0.5, y + reach - 0.5), 255)
    elif len(lists) == 1:
        draw.polygon(lists[0] * (1 + (len(lists[0]) < 4)), 255)
    else:  # by the non-zero rule
        winding = np.zeros(size[::-1], np.int8)
        for path, points in zip(paths, lists, strict=True):
            image.paste(0, (0, 0, *size))
            draw.polygon(points * (1 + (len(points) < 4)), 1)
            winding += np.asarray(image).view(np.int8) * np.int8(1 if signed_area(path) > 0 else -1)
        return Image.fromarray((winding != 0) * np.uint8(255))
    return image


def _contour(shape: Shape) -> Contour:
    points = np.array(shape.points, np.float64).view(np.complex128)[:, 0]
    width, low, high = shape.width, complex(points[0]), complex(points[-1])
    half = complex(*shape.radii) if shape.form == "circle" else (high - low) / 2
    centre = (low + high) / 2
    if shape.form in ("polygon", "line"):
        closed = np.append(points, low) if shape.form == "polygon" else points
        paths, width = [closed + (0.5 + 0.5j)], max(width, shape.form == "line")
    elif shape.form == "arc":
        start, stop = shape.angles
        stop, width = min(stop + math.tau * (stop < start), start + math.tau), max(width, 1)
        paths = [ellipse(centre, half.real - width / 2, half.imag - width / 2, -start, -stop)]
    else:
        width *= width < min(half.real, half.imag)
        half -= width * (0.5 + 0.5j)  # pygame draws these outlines inward
        radii = tuple(radius - width / 2 for radius in shape.radii)
        is_rect = shape.form == "rect"
        paths = [
            rectangle(centre - half, centre + half, radii)
            if is_rect
            else ellipse(centre, half.real, half.imag)
        ]
    return Contour(tuple(paths), shape.color, width, glow=shape.blend == "add", opacity=shape.alpha / 255)
