"""Cuts sightings out of the finished pictures, and peels off what other entities add to them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.casting.setting import backdrop
from anygame_sdk.looks.look import REACH, Look
from anygame_sdk.looks.painting.sampling import coverage
from anygame_sdk.looks.placement import Placement, place
from anygame_sdk.looks.scenery.painter import SceneryPainter
from anygame_server.fitting.backdrops import is_side_view
from anygame_server.fitting.crops import own_grounds
from anygame_server.fitting.paintings import LAYER
from anygame_server.fitting.plates import Plate, enlarged
from anygame_server.fitting.selections import FrameSelection
from anygame_server.fitting.smoothing import as_bytes
from anygame_server.fitting.subjects.sightings import SightedKind

#: The squared error of a pixel that is well explained. A neighbour's doubt is weighed against it.
_NOISE = 0.003
_LIMBS = 0.56  # the radius that the rest of an entity's box counts as
_UNKNOWN = 0.1  # the doubt over an entity whose art is not known

#: An entity's cell as learned so far: float32 (5, side, side) of premultiplied RGBA, then squared error.
Cells = Callable[[Placement], Array]


@dataclass(frozen=True)
class Cutouts:
    """One kind's sightings as float32 (n, channel, y, x), with what stands in front of each removed."""

    target: Array  # RGB from 0 to 1
    behind: Array  # the scenery, and the entities behind it
    trust: Array  # one channel
    alpha: Array  # one channel; until it is guessed, -1 where the painting has no alpha of its own
    centres: Array  # (n, 2, pixels): the x and y of each pixel, from -1 to 1 across the cell
    radius: Array  # (n, y, x): from the body's centre, in bodies. What the game drew beyond it counts as near

    @classmethod
    def blank(cls, count: int, size: int) -> Cutouts:
        shapes = [(3, size, size), (3, size, size), (1, size, size), (1, size, size), (2, size), (size, size)]
        return cls(*(np.zeros((count, *shape), np.float32) for shape in shapes))

    def __getitem__(self, part: slice) -> Cutouts:
        return Cutouts(*(array[part] for array in vars(self).values()))


class _CutFrame(NamedTuple):
    """A frame, as uint8 (channel, y, x) at the targets' scale."""

    spots: list[Placement]
    target: Array
    scenery: Array
    clear: Array
    alpha: Array  # float32: see Cutouts
    wanted: dict[int, int]  # each sighting's place among its kind's, by entity id


class _Layer(NamedTuple):
    window: tuple[slice, slice, slice]
    planes: Array


class Cutter:
    def __init__(
        self,
        selections: Sequence[FrameSelection],
        plates: Sequence[Plate],
        look: Look,
        kinds: Mapping[str, SightedKind],
        tick: Callable[[float], None],
    ) -> None:
        self._kinds, self._scale = kinds, selections[0].scale
        wanted: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        for kind in kinds.values():
            for index, sighting in enumerate(kind.sightings):
                wanted[sighting.selection, sighting.shot][sighting.spot.entity.id] = index
        painter, plate_of = SceneryPainter(look), {plate.scene: plate for plate in plates}
        self._views = []
        for done, ((r, shot), indices) in enumerate(sorted(wanted.items())):
            tick(done / len(wanted))
            frame, target, clear = selections[r].read(selections[r].shots[shot].index)
            scenery = _scenery(painter, frame, plate_of.get(selections[r].scenes[shot]), self._scale)
            painted = selections[r].painted.get(selections[r].shots[shot].index)
            clear, alpha = enlarged(clear, self._scale), np.broadcast_to(np.float32(-1), target.shape[:2])
            if painted and painted.alpha.mean() < LAYER:
                alpha = painted.alpha * np.float32(1 / 255)
                target = as_bytes(scenery + alpha[..., None] * (target - scenery.astype("f4")))
                clear |= painted.alpha < 255
            elif painted and is_side_view(frame):
                target = np.where(enlarged(_underfoot(frame), self._scale)[..., None], scenery, target)
            target, scenery = (picture.transpose(2, 0, 1).copy() for picture in (target, scenery))
            self._views.append(_CutFrame(place(frame), target, scenery, clear[None], alpha[None], indices))

    def cut(self, cells: Mapping[str, Cells], tick: Callable[[], None]) -> dict[str, Cutouts]:
        cutouts = {name: Cutouts.blank(len(k.sightings), self._size(k)) for name, k in self._kinds.items()}
        for view in self._views:
            tick()
            self._cut_view(view, cells, cutouts)
        return cutouts

    def _size(self, kind: SightedKind) -> int:
        longest = max(max(kind.span(sighting.spot)) for sighting in kind.sightings)
        return min(math.ceil(longest * self._scale), kind.side) + 2

    def _cut_view(self, view: _CutFrame, cells: Mapping[str, Cells], cutouts: Mapping[str, Cutouts]) -> None:
        """Lays every entity on the scenery, then walks back through them from the front."""
        spots = _near_wanted(view, self._kinds)
        layers = [self._layer(spot, cells.get(spot.entity.kind), view.target.shape) for spot in spots]
        canvas = view.scenery * np.float32(1 / 255)
        doubt = np.zeros(view.clear.shape, np.float32)
        behind = {}
        for spot, (window, planes) in zip(spots, layers, strict=True):
            if spot.entity.id in view.wanted:
                behind[spot.entity.id] = canvas[window].copy(), doubt[window].copy()
            canvas[window] = planes[:3] + (1 - planes[3]) * canvas[window]
            doubt[window] = planes[4] + (1 - planes[3]) ** 2 * doubt[window]
        rest, through = view.target * np.float32(1 / 255), view.clear.astype(np.float32)
        doubt[:] = _NOISE
        for spot, (window, planes) in zip(spots[::-1], layers[::-1], strict=True):
            seen = through[window]
            if spot.entity.id in behind:
                back, back_doubt = behind[spot.entity.id]
                trust = seen**2 * _NOISE / (doubt[window] + (seen * (1 - planes[3])) ** 2 * back_doubt)
                own = (rest[window] / np.maximum(seen, 0.05)).clip(0, 1)
                if spot.in_3d:
                    own = np.where(_round_box(spot, window, self._scale), own, back)
                stack = np.concatenate([own, back, trust, view.alpha[window]])
                self._keep(stack, window, spot, cutouts[spot.entity.kind], view.wanted[spot.entity.id])
            rest[window] -= seen * planes[:3]
            doubt[window] += seen**2 * planes[4]
            seen *= 1 - planes[3]

    def _span(self, spot: Placement) -> tuple[float, float]:
        kind = self._kinds.get(spot.entity.kind)
        stretch = math.sqrt(spot.aspect)
        span = kind.span(spot) if kind else (REACH * spot.body * stretch, REACH * spot.body / stretch)
        return span[0] * self._scale, span[1] * self._scale

    def _layer(self, spot: Placement, cells: Cells | None, shape: tuple[int, ...]) -> _Layer:
        cell = cells(spot) if cells else _blob()
        edges, weights = [], []
        for centre, span, limit in zip((spot.x, spot.y), self._span(spot), shape[:0:-1], strict=True):
            centre *= self._scale
            low = min(max(math.floor(centre - span / 2), 0), limit)
            high = min(max(math.ceil(centre + span / 2), low), limit)
            edges.append(slice(low, high))
            weights.append(_weights(low - centre, high - low, span, cell.shape[-1]))
        planes = weights[1] @ (cell @ weights[0].T)
        if spot.entity.tint[3] > 12 or spot.entity.opacity < 0.9:
            planes[4] += _UNKNOWN * planes[3]
        return _Layer((slice(None), edges[1], edges[0]), planes)

    def _keep(self, stack: Array, window: tuple, spot: Placement, into: Cutouts, index: int) -> None:
        """A sighting that is larger than its kind's cut-outs is reduced by a whole factor."""
        size = into.trust.shape[-1]
        step = math.ceil(max(stack.shape[1:]) / size)
        height, width = (side // step for side in stack.shape[1:])
        if step > 1:
            blocks = stack[:, : height * step, : width * step].reshape(8, height, step, width, step)
            stack = blocks.mean(axis=(2, 4))
        arrays = into.target, into.behind, into.trust, into.alpha
        for array, planes in zip(arrays, np.split(stack, [3, 6, 7]), strict=True):
            array[index, :, :height, :width] = planes
        start = np.array([window[2].start - spot.x * self._scale, window[1].start - spot.y * self._scale])
        into.centres[index] = (
            (start[:, None] + (np.arange(size) + 0.5) * step) / np.array(self._span(spot))[:, None] * 2
        )
        kind = self._kinds[spot.entity.kind]
        into.radius[index] = _radius(kind, spot, into.centres[index])


def _radius(kind: SightedKind, spot: Placement, centres: Array) -> Array:
    radius = np.hypot(centres[0], centres[1, :, None]) * kind.reach / REACH
    if kind.reach == REACH:
        return radius
    corner, sides = np.reshape(spot.entity.box, (2, 2, 1))
    pixels = centres * np.array(kind.span(spot))[:, None] / 2 + [[spot.x], [spot.y]]
    across, down = (np.abs(pixels - corner - sides / 2) - sides / 2).clip(0) / spot.body
    return np.minimum(radius, _LIMBS + np.hypot(across, down[:, None]))


@lru_cache(512)
def _weights(start: float, pixels: int, span: float, texels: int) -> Array:
    return coverage(np.arange(pixels) + (start + 0.5), span, texels)


def _scenery(painter: SceneryPainter, frame: Frame, plate: Plate | None, scale: int) -> Array:
    size = frame.size[0] * scale, frame.size[1] * scale
    picture = Image.fromarray(painter.paint(frame, own_grounds(frame)).rgb())
    picture = picture.resize(size, Image.Resampling.BICUBIC)
    if plate:
        picture.paste(Image.fromarray(plate.picture), mask=Image.fromarray(enlarged(plate.seen, scale)))
    return np.asarray(picture)


def _underfoot(frame: Frame) -> Array:
    """In a side view, the ground that entities stand on. A shadow or turf there must not jump with them."""
    ground = ~np.isin(frame.passes["material"], backdrop(frame))
    below, inside = np.zeros((2, *ground.shape), bool)
    for entity in frame.entities:
        x, y, width, height = entity.box
        columns = slice(max(x - width, 0), max(x + 2 * width, 0))
        below[max(y + height, 0) : max(y + 2 * height, 0), columns] = True
        inside[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = True
    return ground & below & ~inside


def _round_box(spot: Placement, window: tuple, scale: int) -> Array:
    """A 3D cell has room for any view of the body. This view's art and shadow lie close to its box."""
    x, y, width, height = np.multiply(spot.entity.box, scale)
    rows, columns = np.ogrid[window[1:]]
    return (np.abs(columns - x - width / 2) < 0.72 * width + 2) & (
        np.abs(rows - y - 0.55 * height) < 0.7 * height + 2
    )


def _near_wanted(view: _CutFrame, kinds: Mapping[str, SightedKind]) -> list[Placement]:
    """The sightings and whatever may overlap them, from back to front."""
    reaches = [kinds[s.entity.kind].reach if s.entity.kind in kinds else REACH for s in view.spots]
    circles = np.array([(s.x, s.y, s.body / 2 * max(s.aspect, 1 / s.aspect) ** 0.5) for s in view.spots])
    circles[:, 2] *= reaches
    wanted = circles[[spot.entity.id in view.wanted for spot in view.spots]]
    apart = np.abs(circles[:, None, :2] - wanted[:, :2]).max(axis=2)
    near = (apart < 0.9 * (circles[:, 2:] + wanted[:, 2])).any(axis=1)
    return [spot for spot, keep in zip(view.spots, near, strict=True) if keep]


@cache
def _blob() -> Array:
    """The cell of an entity whose art is not known: nothing but doubt, fading away from its body."""
    steps = np.linspace(-1, 1, 16, dtype=np.float32)
    cell = np.zeros((5, 16, 16), np.float32)
    cell[4] = _UNKNOWN * ((1 - np.hypot(steps[:, None], steps)) / 0.5).clip(0, 1) ** 3
    return cell
