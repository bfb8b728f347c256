"""Finds where a frame lies in its painting, from the borders of its materials and entities."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import numpy as np
from PIL import Image, ImageChops
from scipy import fft, ndimage, optimize

from anygame_sdk.frame import Array, Frame
from anygame_sdk.sizes import same_shape
from anygame_server.fitting.edges import Borders, borders_of, edges_of, grown, resampled

#: Left, top, width and height.
Box = tuple[float, float, float, float]

SHAPE_TOLERANCE = 0.01
MAX_SHIFT = 0.06  # of the frame's sides
_ZOOMS = np.linspace(0.9, 1.1, 11)
_SQUEEZES = (0.96, 0.98, 1.0, 1.02, 1.04)
_COARSE_SIDE, FINE_SIDE = 192, 800  # pixels, at most
_MAX_FRAMES = 300
_MAX_POINTS = 1500
_FEW_POINTS = 300
#: Steps for a box, in pixels: right, down, larger and taller.
_MOVES = np.array([[2, 0, 0, 0], [0, 2, 0, 0], [-5, -3, 10, 6], [0, -2, 0, 4]])


@dataclass(frozen=True)
class Alignment:
    layout: str  # how the painting's shape was made from the frame's
    rest: Box  # where that alone puts the frame, in the painting's pixels
    box: Box  # where the frame is
    certainty: float  # how far the match stands above chance, in standard deviations


def align(frame: Frame, painting: Image.Image) -> Alignment:
    """`painting` is RGBA."""
    layouts = _layouts(painting, frame.size)
    found, view = _best_view(frame, painting, layouts)
    size = shrunk(frame.size, FINE_SIDE)
    fine = _FineAligner(_guides(frame, size), _edges_in(painting, view, size))
    rests = {name: _relative(box, view) for name, box in layouts.items()}
    name = max(rests, key=lambda name: fine.score(rests[name]))
    if moved := fine.correct(rests[name], [box for _, box in found]):
        name = min(rests, key=lambda name: math.dist(rests[name], moved))
    return Alignment(name, layouts[name], _inside(moved, view) if moved else layouts[name], found[0][0])


def certainty_of(frame: Frame, painting: Image.Image) -> float:
    """As `align` would give, at a fraction of the cost."""
    found, _ = _best_view(frame, painting, _layouts(painting, frame.size))
    return found[0][0]


def likest_frame(
    frames: Sequence[Frame], among: range, painting: Image.Image, box: Box, size: tuple[int, int]
) -> int:
    """The frame whose borders best follow that part of the painting. A long range is sampled."""
    edges = {side: _edges_in(painting, box, shrunk(size, side)) for side in (_COARSE_SIDE, FINE_SIDE)}

    @cache
    def likeness(index: int, side: int = _COARSE_SIDE) -> float:
        guides = _guides(frames[index], shrunk(size, side))
        return sum((g.read(edges[side]) @ g.directions.conj()).real / math.sqrt(len(g) + 1) for g in guides)

    def around(indices: list[int], step: int) -> set[int]:
        return {near for index in indices for near in (index - step, index, index + step) if near in among}

    step = math.ceil(len(among) / _MAX_FRAMES)
    best = sorted(among[::step], key=likeness)[-3:]
    while step > 1:
        step = math.ceil(step / 2)
        best = sorted(around(best, step), key=likeness)[-3:]
    return max(around(best, 1), key=lambda index: likeness(index, FINE_SIDE))


def shrunk(size: tuple[int, int], side: int) -> tuple[int, int]:
    factor = max(max(size) / side, 1)
    return math.ceil(size[0] / factor), math.ceil(size[1] / factor)


def cut(painting: Image.Image, box: Box, size: tuple[int, int]) -> Image.Image:
    """That part of the painting at that size. Beyond the painting, its rim is repeated."""
    left, top, width, height = box
    beyond = (-top, top + height - painting.height), (-left, left + width - painting.width), (0, 0)
    margins = np.ceil(beyond).clip(0).astype(int)
    padded = Image.fromarray(np.pad(np.asarray(painting), margins, "edge")) if margins.any() else painting
    left, top = left + margins[1, 0], top + margins[0, 0]
    right, bottom = min(left + width, padded.width), min(top + height, padded.height)
    return padded.resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom))


def _best_view(
    frame: Frame, painting: Image.Image, layouts: dict[str, Box]
) -> tuple[list[tuple[float, Box]], Box]:
    size = shrunk(frame.size, _COARSE_SIDE)
    searches = [(_search(frame, _edges_in(painting, box, size)), box) for box in layouts.values()]
    return max(searches, key=lambda search: search[0][0][0])


def _edges_in(painting: Image.Image, box: Box, size: tuple[int, int]) -> Array:
    rgba = np.asarray(cut(painting, box, size).convert("RGBa"))
    return edges_of(rgba if rgba[..., 3].min() < 255 else rgba[..., :3])


def _guides(frame: Frame, size: tuple[int, int]) -> tuple[Borders, Borders]:
    """The borders between materials, where no entity is in the way, and the outlines of entities."""
    material, instance = (resampled(frame.passes[name], size) for name in ("material", "instance"))
    return borders_of(material).where(~grown(instance > 0, max(size) // 160)), borders_of(instance)


def _layouts(painting: Image.Image, size: tuple[int, int]) -> dict[str, Box]:
    layouts: dict[str, Box] = {"stretched": (0, 0, *painting.size)}
    ratios = painting.width / size[0], painting.height / size[1]
    if abs(ratios[0] - ratios[1]) * max(size) > 2:
        for name, ratio in (("padded", min(ratios)), ("cropped", max(ratios))):
            width, height = size[0] * ratio, size[1] * ratio
            layouts[name] = ((painting.width - width) / 2, (painting.height - height) / 2, width, height)
    rgb = painting.convert("RGB")
    mount = ImageChops.difference(rgb, Image.new("RGB", rgb.size, rgb.getpixel((0, 0))))
    left, top, right, bottom = mount.convert("L").point(lambda level: level > 16).getbbox() or (0, 0, 1, 1)
    width, height = right - left, bottom - top
    share = width * height / (painting.width * painting.height)
    if same_shape((width, height), size, SHAPE_TOLERANCE) and 0.2 < share < 0.9:
        layouts["mounted"] = (left, top, width, height)
    return layouts


def _search(frame: Frame, edges: Array) -> list[tuple[float, Box]]:
    """At several scales, the best shift and how far it stands above the others. The best come first."""
    height, width = edges.shape
    spectrum = fft.fft2(edges)
    down, across = np.meshgrid(fft.fftfreq(height), fft.fftfreq(width), indexing="ij")
    near = np.maximum(abs(across), abs(down)) <= MAX_SHIFT
    found = []
    for scale, template in _templates(frame, (width, height)):
        matches = fft.ifft2(spectrum * template).real
        peak = np.argmax(matches[near])
        certainty = float((matches[near][peak] - matches.mean()) / (matches.std() + 1e-6))
        left, top = (1 - scale) / 2 + (across[near][peak], down[near][peak])
        found.append((certainty, (left, top, *scale)))
    return sorted(found, reverse=True)


@lru_cache(maxsize=1)  # every layout and turn of a painting is tried against the same frame
def _templates(frame: Frame, size: tuple[int, int]) -> list[tuple[Array, Array]]:
    """Each scale, and the conjugate spectrum of the frame's borders at it."""
    guides = _guides(frame, size)
    scales = [np.array([zoom, zoom * squeeze]) for zoom, squeeze in product(_ZOOMS, _SQUEEZES)]
    return [(s, fft.fft2(sum(_drawn(guide, s, size[::-1]) for guide in guides)).conj()) for s in scales]


def _drawn(guide: Borders, scale: Array, shape: tuple[int, ...]) -> Array:
    """The borders, scaled about the centre, as a picture of unit energy."""
    x, y = ((((guide.points - 0.5) * scale + 0.5) * shape[::-1]) - 0.5).T
    plane = np.zeros(shape, np.complex64)
    for right, down in product((0, 1), repeat=2):
        column, row = np.floor(x).astype(int) + right, np.floor(y).astype(int) + down
        inside = (column >= 0) & (column < shape[1]) & (row >= 0) & (row < shape[0])
        share = (1 - abs(x - column)) * (1 - abs(y - row)) * guide.directions
        np.add.at(plane.ravel(), (row * shape[1] + column)[inside], share[inside].astype(np.complex64))
    return plane / (np.linalg.norm(plane) + 1e-6)


class _FineAligner:
    """Sub-pixel alignment. Boxes are in shares of the edge picture's sides."""

    def __init__(self, guides: tuple[Borders, Borders], edges: Array) -> None:
        self._scenery, self._entities = (guide[:: len(guide) // _MAX_POINTS + 1] for guide in guides)
        self._size = np.array(edges.shape[::-1])
        self._edges = ndimage.gaussian_filter(edges, 0.8, mode="nearest")

    def score(self, box: Box) -> float:
        """Entities count for less, because art need not keep to their outlines."""
        return self._along(self._scenery, box) + 0.3 * self._along(self._entities, box)

    def correct(self, rest: Box, starts: list[Box]) -> Box | None:
        """A better box than `rest`, if the evidence is clear. Of boxes about as good, the simplest."""
        left, top, width, height = starts[0]
        centred = (left + (width - rest[2]) / 2, top + (height - rest[3]) / 2, *rest[2:])
        shifted = self._climb(centred, _MOVES[:2])
        # In perspective, borders run towards one point and fit roughly at every zoom. So try each.
        zooms = {box[2]: box for box in reversed(starts)}.values()
        likely = sorted((self._climb(box, _MOVES[:2], 16) for box in zooms), key=self.score)[-2:]
        scaled = max((self._climb(box, _MOVES) for box in (shifted, *likely)), key=self.score)
        boxes = [(shifted[0], *rest[1:]), (rest[0], *shifted[1:]), shifted, scaled]
        best = max(map(self.score, boxes))
        box = next(box for box in boxes if self.score(box) >= best - 0.025 * abs(best))
        (before, after), (outlined_before, outlined) = (
            [self._along(guide, each) for each in (rest, box)] for guide in (self._scenery, self._entities)
        )
        by_scenery = after > 1.08 * before + 0.2 and outlined > 0.8 * outlined_before - 0.1
        by_entities = outlined > 1.6 * max(outlined_before, 0) + 0.6 and after > 0.95 * before - 0.1
        return box if by_scenery or by_entities else None

    def _along(self, guide: Borders, box: Box) -> float:
        """The mean strength of the edges along the borders. A few short borders count for less."""
        x, y = ((guide.points * box[2:] + box[:2]) * self._size - 0.5).T
        # Linear interpolation would favour whole pixels.
        found = ndimage.map_coordinates(self._edges, (y, x), order=2, prefilter=False)
        return float((found * guide.directions.conj()).real.sum() / max(len(guide), _FEW_POINTS))

    def _climb(self, start: Box, moves: Array, tries: int = 120) -> Box:
        def box(steps: Array) -> Box:
            return tuple(start + steps @ moves / np.tile(self._size, 2))

        simplex = np.vstack([np.zeros(len(moves)), np.eye(len(moves))])
        options = {"initial_simplex": simplex, "xatol": 0.03, "fatol": 0.01, "maxfev": tries}
        found = optimize.minimize(
            lambda steps: -self.score(box(steps)), simplex[0], method="Nelder-Mead", options=options
        )
        return box(found.x)


def _relative(box: Box, view: Box) -> Box:
    return (box[0] - view[0]) / view[2], (box[1] - view[1]) / view[3], box[2] / view[2], box[3] / view[3]


def _inside(box: Box, view: Box) -> Box:
    return view[0] + box[0] * view[2], view[1] + box[1] * view[3], box[2] * view[2], box[3] * view[3]
