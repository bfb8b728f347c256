"""The shapes of a backdrop's layers, in hundredths of the window's height, down from a layer's top."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from random import Random

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.finishes.colors import darker, lighter, mixed

WIDTH = 224  # after which a layer repeats
Point = tuple[float, float]


class LayerPen:
    """Collects one layer's polygons. `lamp` is the colour of a lit window, and `snow` that of a summit."""

    def __init__(self, color: Rgb, lamp: Rgb, snow: Rgb, seed: int) -> None:
        self.color, self.lamp, self.snow = color, lamp, snow
        self.light, self.dark = lighter(color, 0.03 + max(color) / 2200), darker(color, 0.1)
        self.between = Random(seed).uniform
        self.polygons: list[tuple[Rgb, list[Point]]] = []

    def places(self, gap: float) -> Iterator[float]:
        count = max(round(WIDTH / gap), 1)
        return ((i + self.between(0.15, 0.85)) * WIDTH / count for i in range(count))

    def shape(self, color: Rgb, *points: Point) -> None:
        self.polygons.append((color, list(points)))

    def box(self, color: Rgb, x: float, y: float, width: float, height: float) -> None:
        self.shape(color, (x, y), (x + width, y), (x + width, y + height), (x, y + height))

    def oval(self, color: Rgb, x: float, y: float, across: float, down: float = 0) -> None:
        turns = (math.tau * i / 28 for i in range(28))
        self.shape(color, *((x + across * math.cos(a), y + (down or across) * math.sin(a)) for a in turns))

    def stem(self, color: Rgb, points: list[Point], width: float, tip: float = 0.15) -> None:
        """A band that narrows from its first point to its last."""
        halves = [width / 2 * (1 - (1 - tip) * i / (len(points) - 1)) for i in range(len(points))]
        sides = [
            [(x + side * half, y) for (x, y), half in zip(points, halves, strict=True)] for side in (-1, 1)
        ]
        self.shape(color, *sides[0], *sides[1][::-1])

    def ridge(
        self, top: float, rise: float, waves: int, color: Rgb | None = None
    ) -> Callable[[float], float]:
        """Rolling land, down to the window's bottom. Returns its height at any x."""
        terms = [
            (n, share, self.between(0, 7)) for n, share in ((waves, 0.6), (2 * waves + 1, 0.28), (1, 0.12))
        ]

        def level(x: float) -> float:
            return top + rise / 2 * (1 + sum(s * math.sin(math.tau * n * x / WIDTH + p) for n, s, p in terms))

        self.shape(
            color or self.color, *((x, level(x)) for x in range(WIDTH + 2)), (WIDTH + 1, 101), (0, 101)
        )
        return level


def _clouds(o: LayerPen) -> None:
    for x in o.places(42):
        size, y = o.between(2.6, 5), o.between(9, 24)
        puffs = ((-2.1, 0.55), (2.2, 0.5), (-1.1, 0.95), (1.25, 0.8), (0.05, 1.25))
        for color, lift in ((mixed(o.color, (150, 170, 224), 0.2), 0), (o.color, 0.22 * size)):
            o.box(color, x - 2.1 * size, y - 0.7 * size - lift, 4.3 * size, 0.7 * size)
            for along, radius in puffs:
                o.oval(color, x + along * size, y - radius * size - lift / 2, radius * size - lift / 2)


def _banks(o: LayerPen) -> None:
    level = o.ridge(7, 7, 3)
    for x in o.places(7):
        o.oval(o.color, x, level(x) + 1.5, radius := o.between(4, 8), 0.85 * radius)


def _hills(o: LayerPen) -> None:
    o.ridge(0, 13, 3, o.light)
    level = o.ridge(6, 11, 2)
    for x in o.places(13):
        o.oval(o.dark, x, level(x) + o.between(0, 5), 1.5, 1.9)


def _dunes(o: LayerPen) -> None:
    o.ridge(0, 9, 3, o.dark)
    o.ridge(2.5, 10, 2)


def _waves(o: LayerPen) -> None:
    for color, drop in ((lighter(o.color, 0.3), 0), (o.color, 0.8), (o.light, 6), (o.color, 6.6)):
        crests = (
            (x / 2, drop + 2.2 * abs(math.sin(math.pi * (x / 2 + drop // 3 * 3.5) / 14))) for x in range(450)
        )
        o.shape(color, *crests, (WIDTH + 1, 101), (0, 101))


def _isles(o: LayerPen) -> None:
    for x in o.places(70):
        for along, across, down in ((0, 13, o.between(7, 12)), (11, 10, 5), (-10, 9, 4)):
            o.oval(o.dark if along else o.color, x + along, 13, across, down)
    o.box(mixed(o.color, (110, 180, 236), 0.5 * max(o.color) / 200), 0, 12, WIDTH + 1, 90)


def _peaks(o: LayerPen, fiery: bool = False) -> None:
    for x in sorted(o.places(56 if fiery else 26), key=lambda _: o.between(0, 1)):
        y, slope, flat = o.between(0, 15), o.between(0.9, 1.25), 3.5 * fiery
        left, right = (
            [
                (x + side * (flat + slope * d + o.between(-1.2, 1.2) * (d > 0)), y + d)
                for d in (0, 7, 14, 23, 40)
            ]
            for side in (-1, 1)
        )
        o.shape(o.color, *left[::-1], *right)
        o.shape(o.light, *left[::-1], (x + 1.5, y + 8), (x - 2, y + 14), (x + 3, y + 24), (x - 3, y + 40))
        if fiery:
            o.stem(o.lamp, [(x + 1.4 * math.sin(d / 2.5 + x), y + d) for d in range(0, 22, 2)], 3)
            o.oval(o.lamp, x, y + 0.5, flat, 0.8)
        elif y < 10:
            hem = [(x + slope * along, y + 6 + 2.2 * (i % 2)) for i, along in enumerate((4, 2, 0, -2.2, -4))]
            o.shape(o.snow, left[1], left[0], right[1], *hem)
    o.ridge(28, 5, 4)


def _mesas(o: LayerPen) -> None:
    for x in o.places(44):
        half, y = o.between(4, 13), o.between(0, 12)
        side = [(half, y), (half + 1.5, y + 11), (half + 5, y + 14), (half + 17, y + 28)]
        o.shape(o.color, *((x - w, d) for w, d in side[::-1]), *((x + w, d) for w, d in side))
        o.shape(o.dark, (x + 0.5 * half, y), *((x + w, d) for w, d in side), (x + 0.7 * half, y + 28))
        for drop in (3, 7):
            o.box(o.light, x - half, y + drop, 1.5 * half, 0.8)
    o.ridge(23, 3, 3)


def _pines(o: LayerPen) -> None:
    for color, top, gap in ((o.light, 13, 6.5), (o.color, 19, 8)):
        level = o.ridge(top, 7, 2, color)
        for x in o.places(gap):
            size, foot = o.between(8, 13.5), level(x) + 1
            for tier in range(4):
                half, y = size * (0.33 - 0.06 * tier), foot - size * 0.2 * tier
                o.shape(color, (x - half, y), (x, y - 0.42 * size), (x + half, y))


def _trees(o: LayerPen) -> None:
    level = o.ridge(9, 6, 2)
    for x in o.places(11):
        size, foot = o.between(2, 3.6), level(x) + 1
        o.box(o.dark, x - 0.4, foot - 2 * size, 0.8, 2 * size)
        for along, up, radius in ((-0.7, 1.3, 0.75), (0.7, 1.3, 0.75), (0, 1.9, 0.95)):
            o.oval(o.color, x + along * size, foot - up * size, radius * size)
        o.oval(o.light, x - 0.25 * size, foot - 2.15 * size, 0.55 * size, 0.45 * size)


def _trunks(o: LayerPen) -> None:
    for x in o.places(30):
        lean, width = o.between(-3, 3), o.between(4, 7)
        spine = [(x + lean * i / 8 + 0.7 * math.sin(i + x), 101 - 12.7 * i) for i in range(9)]
        o.stem(o.color, spine, width, 0.55)
        o.stem(o.light, [(at - 0.2 * width, y) for at, y in spine], 0.25 * width, 0.55)
        reach = math.copysign(1, lean)
        o.stem(
            o.color, [(spine[6][0] + reach * d, spine[6][1] - d * d / 7 - d / 2) for d in range(0, 12, 2)], 3
        )
    for color, most in ((o.color, 11), (o.dark, 4)):
        for x in o.places(6):
            o.oval(color, x, o.between(-1, most), o.between(5, 8), o.between(3.5, 6))


def _skyline(o: LayerPen) -> None:
    for x in sorted(o.places(10), key=lambda _: o.between(0, 1)):
        width, y, color = o.between(8, 13), o.between(4, 22), o.dark if o.between(0, 1) < 0.4 else o.color
        o.box(color, x, y, width, 101)
        o.box(o.light, x, y, 0.8, 101)
        o.box(color, x + width / 4, y - 1.6, width / 2, 2)
        if y < 10:
            o.box(color, x + width / 2, y - 4.5, 0.4, 4)
        for floor in range(9):
            for bay in range(int(width / 2.6) - 1):
                glass = mixed(color, o.lamp, 0.5) if o.between(0, 1) < 0.25 else o.light
                o.box(glass, x + 2 + 2.6 * bay, y + 2 + 3.4 * floor, 1.2, 1.7)
    o.box(o.color, 0, 50, WIDTH + 1, 60)


def _spires(o: LayerPen, hanging: bool = False) -> None:
    first = len(o.polygons)
    for x in o.places(12 if hanging else 21):
        tall, lean = o.between(7, 24), o.between(-1.5, 1.5)
        spine = [(x + lean * i / 5 + o.between(-0.4, 0.4), 28 - (tall + 3) * i / 5) for i in range(6)]
        width, tip = (o.between(7, 13), 0.08) if hanging else (o.between(11, 19), 0.4)
        o.stem(o.color, spine, width, tip)  # those that stand are blunt, so as not to pass for spikes
        o.oval(o.color, *spine[-1], width * tip / 2, width * tip / 3)
        o.stem(
            o.light,
            [(at - width * (0.3 - 0.055 * (1 - tip) * i), y) for i, (at, y) in enumerate(spine)],
            0.25 * width,
        )
    o.ridge(21, 6, 5)
    if hanging:
        o.polygons[first:] = [
            (color, [(x, 2 - y) for x, y in points]) for color, points in o.polygons[first:]
        ]


def _reef(o: LayerPen) -> None:
    level = o.ridge(16, 7, 4)
    green, rose = mixed(o.color, (30, 170, 130), 0.2), mixed(o.color, (220, 110, 170), 0.18)
    for x in o.places(7.5):
        pick, foot = o.between(0, 1), level(x) + 1.5
        if pick < 0.45:
            for along in (-1.2, 0.9):
                tall = o.between(0.6, 1.1)
                sway = [(x + along + 0.9 * math.sin(0.8 * i + x + along), foot - tall * i) for i in range(16)]
                o.stem(green, sway, 1.7, 0.25)
        elif pick < 0.7:
            for lean in (-0.9, -0.4, 0.1, 0.55, 1):
                tall = o.between(5, 9) - 2 * abs(lean)
                arm = [(x + lean * 4.4 * math.sqrt(i / 5), foot - tall * i / 5) for i in range(6)]
                o.stem(rose, arm, 1.3, 0.8)
                o.oval(rose, *arm[-1], 0.7)
        else:
            o.oval(o.color, x, foot, across := o.between(3, 6), 0.75 * across)
            o.oval(o.light, x - 0.25 * across, foot - 0.4 * across, 0.45 * across, 0.2 * across)


def _arches(o: LayerPen) -> None:
    for x in range(0, WIDTH, 56):
        curve = [(x + 28 - 24.5 * math.cos(a := math.pi * i / 20), 30 - 22 * math.sin(a)) for i in range(21)]
        o.shape(o.light, (x, -1), (x, 30), *((px, py + 1.2) for px, py in curve), (x + 56, 30), (x + 56, -1))
        o.shape(o.color, (x, -1), (x, 29), *((px, py - 1) for px, py in curve), (x + 56, 29), (x + 56, -1))
    for x in range(0, WIDTH, 56):
        for color, left, width in ((o.color, -3.5, 7), (o.light, -3.5, 1.3), (o.dark, 1.8, 1.7)):
            o.box(color, x + left, 28, width, 73)
        for y in range(40, 100, 9):
            o.box(o.dark, x - 3.5, y, 7, 0.4)
        o.box(o.light, x - 4.8, 28.5, 9.6, 2.6)


def _room(o: LayerPen) -> None:
    for x in range(18, WIDTH, 112):
        o.box(o.color, x - 1.5, 20.5, 29, 33)
        for left, top in ((0, 22), (13.5, 22), (0, 37.5), (13.5, 37.5)):
            o.box(mixed(o.snow, (130, 190, 240), 0.4 * max(o.snow) / 255), x + left, top, 12.5, 14.5)
        o.box(o.light, x - 3, 53, 32, 2)
        o.box(o.dark, x + 60, 27, 19, 14)
        o.box(mixed(o.light, o.snow, 0.4), x + 61.2, 28.2, 16.6, 11.6)
        o.shape(o.color, (x + 61.2, 39.8), (x + 67, 32), (x + 71, 37), (x + 74, 34.5), (x + 77.8, 39.8))
    o.box(o.color, 0, 72, WIDTH + 1, 30)
    o.box(o.light, 0, 71, WIDTH + 1, 1.8)
    for x in range(0, WIDTH, 16):
        o.box(o.dark, x + 2, 76, 12, 18)
        o.box(o.color, x + 2.6, 76.6, 11.4, 17.4)


def _graves(o: LayerPen) -> None:
    level = o.ridge(15, 5, 3)
    for x in o.places(11):
        pick, foot = o.between(0, 1), level(x) + 1
        if pick < 0.2:
            trunk = [(x + math.sin(i + x), foot - 2.5 * i) for i in range(7)]
            o.stem(o.color, trunk, 2.4)
            for i, side in ((2, -1), (3, 1), (4, -1)):
                o.stem(
                    o.color,
                    [(trunk[i][0] + side * 2.8 * j**0.6, trunk[i][1] - 1.7 * j) for j in range(4)],
                    1.5,
                )
        elif pick < 0.5:
            o.box(o.color, x - 0.55, foot - 7, 1.1, 7)
            o.box(o.color, x - 2, foot - 5.6, 4, 1.1)
        else:
            o.box(o.color, x - 1.7, foot - 3.6, 3.4, 4)
            o.oval(o.color, x, foot - 3.6, 1.7)


def _farms(o: LayerPen) -> None:
    level = o.ridge(8, 6, 2)
    o.ridge(14, 7, 3, o.light)
    wall = mixed(o.color, (190, 70, 60), 0.6 * max(o.color) / 200)
    for x in o.places(100):
        y = level(x) + 2
        o.box(o.snow, x + 5, y - 8, 3, 8)
        o.oval(o.snow, x + 6.5, y - 8, 1.5)
        o.shape(
            wall,
            (x - 4.5, y),
            (x - 4.5, y - 4.5),
            (x - 3, y - 7),
            (x, y - 8),
            (x + 3, y - 7),
            (x + 4.5, y - 4.5),
            (x + 4.5, y),
        )
        o.box(darker(wall, 0.25), x - 1.5, y - 3.4, 3, 3.4)


def _fence(o: LayerPen) -> None:
    level, wood = o.ridge(4, 3, 2), darker(o.color, 0.25)
    for x in range(0, WIDTH, 4):
        o.box(wood, x - 0.3, level(x) - 3.6, 0.6, 4)
        for up in (1.3, 2.7):
            o.shape(
                wood, *((at, level(at) - up + dy) for at, dy in ((x, 0), (x + 4, 0), (x + 4, 0.4), (x, 0.4)))
            )


SILHOUETTES: dict[str, Callable[[LayerPen], None]] = {
    **{
        draw.__name__[1:]: draw
        for draw in (
            *(_clouds, _banks, _hills, _dunes, _waves, _isles, _peaks, _mesas, _pines, _trees),
            *(_trunks, _skyline, _spires, _reef, _arches, _room, _graves, _farms, _fence),
        )
    },
    "volcanoes": lambda outline: _peaks(outline, fiery=True),
    "stalactites": lambda outline: _spires(outline, hanging=True),
}
