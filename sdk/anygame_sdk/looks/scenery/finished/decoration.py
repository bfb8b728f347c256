"""The small things that are scattered on a floor. They lie flat, in its own colours and with no outline,
so that none is taken for an entity."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes.colors import darker, lighter, luma, mixed
from anygame_sdk.looks.scenery.finished.figures import shrunk
from anygame_sdk.looks.scenery.finished.manners import SceneryManner

SIDE = 44  # of a decoration's picture, in a pattern's units


class _Pen:
    """Draws about the middle of a picture."""

    def __init__(self, image: Image.Image, ground: Rgb, seed: int) -> None:
        self._draw, self._scale, self.ground = ImageDraw.Draw(image), image.width / SIDE, ground
        self.between = Random(seed).uniform
        self.dark, self.deep = darker(ground, 0.2), darker(ground, 0.38)
        self.light = lighter(ground, 0.07 + 0.2 * luma(ground))

    def toward(self, color: Rgb, share: float) -> Rgb:
        """The ground with some of `color`, and less of it in the dark."""
        return mixed(self.ground, color, share * min(0.25 + 1.5 * luma(self.ground), 1))

    def around(self, count: int, reach: float) -> list[complex]:
        start = self.between(0, math.tau)
        return [_ray(start + 2.4 * i, reach * math.sqrt((i + 0.2) / count)) for i in range(count)]

    def oval(self, at: complex, across: float, down: float, color: Rgb) -> None:
        self._draw.ellipse(
            self._points(at - complex(across, down), at + complex(across, down)), (*color, 255)
        )

    def shape(self, color: Rgb, *points: complex) -> None:
        self._draw.polygon(self._points(*points), (*color, 255))

    def line(self, color: Rgb, width: float, *points: complex) -> None:
        self._draw.line(self._points(*points), (*color, 255), max(round(width * self._scale), 1))

    def leaf(self, root: complex, reach: complex, width: float, color: Rgb) -> None:
        side = reach / abs(reach) * 1j * width
        near, far = root + 0.3 * reach, root + 0.65 * reach
        self.shape(color, root, near + side, far + 0.85 * side, root + reach, far - 0.85 * side, near - side)

    def _points(self, *points: complex) -> list[tuple[float, float]]:
        return [((p.real + SIDE / 2) * self._scale, (p.imag + SIDE / 2) * self._scale) for p in points]


def _ray(angle: float, length: float) -> complex:
    return complex(math.cos(angle), math.sin(angle)) * length


def _tuft(pen: _Pen) -> None:
    for root in pen.around(2, 10):
        pen.oval(root + 4j, 7, 2, pen.dark)
        for i in (-2, 2, -1, 1, 0):
            reach = _ray(-math.pi / 2 + 0.36 * i + pen.between(-0.1, 0.1), pen.between(10, 13) - 1.5 * abs(i))
            pen.leaf(root + 4j + 1.2 * i, reach, 1.3, pen.light if i % 2 else pen.deep)


def _flowers(pen: _Pen) -> None:
    petal = pen.toward(((255, 255, 250), (255, 236, 150), (255, 214, 232))[int(pen.between(0, 3))], 0.75)
    for at in pen.around(4, 15):
        pen.leaf(at + 2j, 4 + 2j, 1.2, pen.deep)
        pen.leaf(at + 2j, -4 + 2j, 1.2, pen.dark)
        for i in range(5):
            pen.oval(at + _ray(1.26 * i, 1.6), 1.1, 1.1, petal)
        pen.oval(at, 0.8, 0.8, pen.toward((240, 170, 40), 0.9))


def _clover(pen: _Pen) -> None:
    for at in pen.around(6, 14):
        for drop, color in ((1j, pen.dark), (0, pen.light)):
            for i in range(3):
                pen.oval(at + drop + _ray(2.1 * i + at.real, 1.9), 1.7, 1.6, color)


def _pebbles(pen: _Pen) -> None:
    stone = pen.toward((170, 164, 160), 0.5)
    for i, at in enumerate(pen.around(4, 12)):
        size = 4 - 0.75 * i
        pen.oval(at + 0.7 + 1.2j, 1.1 * size, 0.75 * size, pen.deep)
        pen.oval(at, size, 0.72 * size, stone)
        pen.oval(at - size * (0.2 + 0.22j), 0.55 * size, 0.34 * size, lighter(stone, 0.1))


def _fern(pen: _Pen) -> None:
    for i in range(6):
        reach = _ray(1.05 * i + pen.between(0, 0.5), pen.between(12, 17))
        for drop, color in (
            (1 + 1.5j, pen.dark),
            (0, pen.light if i % 2 else pen.toward((120, 190, 90), 0.3)),
        ):
            for along in (0.25, 0.45, 0.65, 0.82):
                for turn in (0.6 + 0.8j, 0.6 - 0.8j):
                    pen.leaf(drop + along * reach, reach * turn * 0.42 * (1.1 - along), 1.1, color)


def _leaves(pen: _Pen) -> None:
    for i, at in enumerate(pen.around(5, 15)):
        reach = _ray(pen.between(0, math.tau), 6)
        pen.leaf(at + 1j, reach, 1.8, pen.dark)
        pen.leaf(at, reach, 1.8, pen.toward((206, 130 + 14 * i, 60), 0.42))


def _twig(pen: _Pen) -> None:
    reach = _ray(pen.between(0, math.pi), 11)
    for drop, color in ((1.2j, pen.dark), (0, pen.toward((120, 84, 56), 0.7))):
        pen.line(color, 1.7, drop - reach, drop + 0.12j * reach, drop + reach)
        pen.line(color, 1.2, drop + 0.12j * reach, drop + reach * (0.55 + 0.55j))


def _moss(pen: _Pen) -> None:
    for share, count, reach, size in ((0.24, 16, 14, 3.8), (0.42, 12, 11, 1.7)):
        for at in pen.around(count, reach):
            across = size * pen.between(0.5, 1.2)
            pen.oval(complex(at.real, 0.7 * at.imag), across, 0.8 * across, pen.toward((96, 156, 76), share))


def _crack(pen: _Pen) -> None:
    for i in range(3):
        angle, points = 2.1 * i + pen.between(0, 1), [0j]
        for _ in range(4):
            points.append(points[-1] + _ray(angle + pen.between(-0.8, 0.8), pen.between(2.5, 5)))
        pen.line(pen.light, 0.8, *(point + 1j for point in points))
        pen.line(pen.deep, 1.0, *points)


def _puddle(pen: _Pen) -> None:
    places = [complex(at.real, 0.5 * at.imag) for at in pen.around(3, 10)]
    for more, color in ((1.3, pen.dark), (0, mixed(pen.dark, pen.toward((120, 170, 220), 0.6), 0.6))):
        for at in places:
            pen.oval(at, 8 + more, 4.4 + more, color)
    pen.line(pen.light, 0.9, places[0] - 4 - 1j, places[0] + 2 - 1j)


def _slab(pen: _Pen) -> None:
    for at in pen.around(3, 13):
        corners = [at + _ray(1.57 * i + at.real, pen.between(5, 7.5)) for i in range(4)]
        pen.shape(pen.dark, *(corner + 1.3j for corner in corners))
        pen.shape(pen.toward((160, 160, 176), 0.3), *corners)


def _grate(pen: _Pen) -> None:
    pen.oval(0.8j, 9.5, 9.5, pen.light)
    pen.oval(0j, 9.5, 9.5, pen.dark)
    for x in (-5, -1.7, 1.7, 5):
        pen.line(pen.deep, 1.7, complex(x, 0.5 * abs(x) - 7.5), complex(x, 7.5 - 0.5 * abs(x)))


def _straw(pen: _Pen) -> None:
    for i in range(7):
        reach = _ray(-math.pi / 2 + 0.33 * (i - 3), pen.between(6, 11))
        pen.leaf(4j + 0.7 * i - 2, reach, 0.7, pen.toward((150, 124, 70) if i % 2 else (214, 190, 110), 0.6))


def _drift(pen: _Pen) -> None:
    for at in pen.around(2, 9):
        pen.oval(at + 1 + 1.6j, 11, 4.2, darker(pen.ground, 0.09))
        pen.oval(at, 10.5, 4.2, lighter(pen.ground, 0.1))


def _weed(pen: _Pen) -> None:
    for i in range(4):
        points = [complex(3 * i - 5 + 1.6 * math.sin(i + j), 9 - j * (2.2 + i % 2)) for j in range(7)]
        pen.line(pen.toward((60, 170, 120), 0.5) if i % 2 else pen.dark, 1.8, *points)


def _shrub(pen: _Pen) -> None:
    places = pen.around(7, 10)
    for drop, size, color in ((2 + 3j, 6.5, pen.deep), (0, 6, pen.dark), (-1 - 1.6j, 3.6, pen.ground)):
        for at in places:
            pen.oval(at + drop, size, size, color)


def _sprig(pen: _Pen) -> None:
    for count, length, color in ((9, 19, pen.dark), (7, 15, pen.ground), (5, 10, pen.light)):
        start = pen.between(0, 1)
        for i in range(count):
            reach = _ray(start + math.tau * i / count, length * pen.between(0.85, 1))
            pen.leaf(0.6 + 1.2j, 1.04 * reach, 0.25 * length, pen.deep)
            pen.leaf(0j, reach, 0.22 * length, color)


def _blossom(pen: _Pen) -> None:
    _sprig(pen)
    petal = pen.toward(((255, 250, 240), (255, 190, 214))[int(pen.between(0, 2))], 0.9)
    for at in pen.around(3, 13):
        for i in range(5):
            pen.oval(at + _ray(1.26 * i, 1.7), 1.3, 1.3, petal)
        pen.oval(at, 0.9, 0.9, pen.toward((250, 190, 60), 0.9))


def _grave(pen: _Pen) -> None:
    up, stone = _ray(-math.pi / 2 + pen.between(-0.3, 0.3), 1), pen.toward((176, 180, 200), 0.3)
    outline = [
        up * complex(along, side * half)
        for side in (1, -1)
        for along, half in ((-16, 6), (8, 10), (16, 6))[::side]
    ]
    pen.shape(pen.deep, *(corner + 0.6 + 2j for corner in outline))
    pen.shape(stone, *outline)
    for ends in ((-8, 11), (5 - 5j, 5 + 5j)):
        pen.line(pen.dark, 2, *(up * end for end in ends))


def _bones(pen: _Pen) -> None:
    for at in pen.around(2, 7):
        reach = _ray(pen.between(0, math.pi), 6)
        for drop, color in ((1.2j, pen.dark), (0, pen.toward((226, 220, 200), 0.36))):
            pen.line(color, 1.8, at + drop - reach, at + drop + reach)
            for end in (1 + 0.2j, 1 - 0.2j, -1 + 0.2j, -1 - 0.2j):
                pen.oval(at + drop + end * reach, 1.4, 1.4, color)


def _crater(pen: _Pen) -> None:
    size = pen.between(10, 14)
    for at in pen.around(14, 20)[6:]:
        pen.oval(at, 1.3, 1, pen.dark)
    pen.oval(0.8 + 1.2j, size + 3.5, 0.8 * size + 3.2, darker(pen.ground, 0.1))
    pen.oval(0j, size + 3, 0.8 * size + 2.6, pen.light)
    pen.oval(0j, size, 0.8 * size, darker(pen.ground, 0.27))
    pen.oval(1 + 1.8j, size - 1.8, 0.8 * size - 2, darker(pen.ground, 0.13))


def _tracks(pen: _Pen) -> None:
    along = _ray(pen.between(0, math.pi), 1)
    for i in range(-5, 6):
        for side in (-6, 6):
            at = along * complex(3.4 * i, side + 0.05 * i * i)
            pen.line(darker(pen.ground, 0.22 - 0.025 * abs(i)), 1.8, at - 2.4j * along, at + 2.4j * along)


DECORATIONS: dict[str, Callable[[_Pen], None]] = {
    draw.__name__[1:]: draw
    for draw in (
        *(_tuft, _flowers, _clover, _pebbles, _fern, _leaves, _twig, _moss),
        *(
            _crack,
            _puddle,
            _slab,
            _grate,
            _straw,
            _drift,
            _weed,
            _shrub,
            _sprig,
            _blossom,
            _grave,
            _bones,
            _crater,
            _tracks,
        ),
    )
}


@lru_cache(maxsize=192)
def decoration(name: str, variant: int, ground: Rgb, side: int, manner: SceneryManner) -> Array:
    """Premultiplied planes (4, side, side), with alpha from 0 to 1."""
    fine = 3 if manner.grain == 1 else 1
    image = Image.new("RGBA", (side * fine,) * 2)
    pen = _Pen(image, ground, variant)
    if manner.paper:  # in a print, they are strokes of ink
        pen.deep, pen.light = (mixed(ground, manner.finish.outline, share) for share in (0.6, 0.3))
    DECORATIONS[name](pen)
    planes = shrunk(image, fine).transpose(2, 0, 1).astype(np.float32)
    planes[3] /= 255
    return planes
