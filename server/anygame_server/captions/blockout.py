"""Draws a frame as the published LoRA knows games: pale shaded scenery, and a flat solid for each subject."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from anygame_sdk.frame import Array, Entity, Frame, Rgb
from anygame_sdk.frame.passes.camera import unproject
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_server import solids
from anygame_server.captions.scene import SHAPE_WORDS

_GREYS = np.array([212, 184, 232, 170, 222, 198], np.float32)  # by material
_PROP, _SKY = 226, 240
_SUN_3D, _SUN_2D = np.array([0.46, 0.87, 0.18]), np.array([-0.4, 0.5, 0.77])
_SHADE = 0.58  # the light on a face that is turned from the sun
_RIM = 0.74  # and on the edge of a prop
_SEAM = 0.86  # and where two materials meet, whose greys may be near
_TURNS = np.radians(np.arange(0, 90, 3))
_TIGHTER = 0.8  # a turned rectangle must be this much smaller than the upright one
_LARGE, _SPARSE = 0.02, 0.3  # of the window, and of the solid: past both, a body keeps its outline

_Area = tuple[slice, slice]


class _Seen(NamedTuple):
    """An entity, and the pixels that show it."""

    entity: Entity
    ys: Array
    xs: Array


def draw_blockout(frame: Frame, colors: Mapping[str, Rgb], shape: str, ground: Array | None = None) -> Array:
    """Uint8 RGB. Kinds without a colour are scenery. A `ground` picture replaces the materials' greys."""
    covered = Coverage.of(frame)
    is_subject = np.array([entity.kind in colors for entity in frame.entities], bool)
    subjects, props = np.zeros((2, *frame.size[::-1]), bool)
    subjects[covered.ys, covered.xs] = is_subject[covered.rows]
    props[covered.ys, covered.xs] = ~is_subject[covered.rows]
    picture = _scenery(frame, subjects, props, ground)
    draw = _Solids3D if frame.camera.is_3d else _Solids2D
    canvas = draw(frame, shape, subjects, props)
    order = np.argsort(covered.rows, kind="stable")
    ends = np.searchsorted(covered.rows[order], np.arange(len(frame.entities) + 1))
    for row in np.flatnonzero(is_subject & (np.diff(ends) > 0)):  # one that is wholly hidden stays so
        own = order[ends[row] : ends[row + 1]]
        seen = _Seen(frame.entities[row], covered.ys[own], covered.xs[own])
        if found := canvas.cover(seen):
            picture[found[0]][found[1]] = colors[seen.entity.kind]
        else:
            picture[seen.ys, seen.xs] = colors[seen.entity.kind]
    return picture


def _scenery(frame: Frame, subjects: Array, props: Array, ground: Array | None) -> Array:
    greys = _GREYS[frame.passes["material"] % len(_GREYS)]
    light = np.ones(greys.shape, np.float32)
    if not frame.camera.is_3d:
        light[props] = _lit(frame.passes["normal"][props] / 127.5 - 1, _SUN_2D)
    elif "depth" in frame.stored:
        is_sky = (frame.passes["scenery_depth"] <= 0) & ~props
        light = np.where(is_sky, 1, _lit(_normals(frame, subjects), _SUN_3D))
        greys[is_sky] = _SKY
    rims = props & _edges(frame.passes["instance"])
    light[rims] = np.minimum(_SEAM * light[rims], _RIM)
    light[_edges(frame.passes["material"], np.greater) & ~props] *= _SEAM
    base = np.where(props[..., None], _PROP, greys[..., None].repeat(3, -1) if ground is None else ground)
    return np.rint(base * light[..., None]).astype(np.uint8)


def _edges(plane: Array, differs: Callable[[Array, Array], Array] = np.not_equal) -> Array:
    """The pixels that differ from one beside them."""
    padded = np.pad(plane, 1, mode="edge")
    sides = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    return np.any([differs(plane, side) for side in sides], axis=0)


def _lit(normals: Array, sun: Array) -> Array:
    """Light wraps right round, so that no two faces in shade are alike."""
    return _SHADE + (1 - _SHADE) * (0.5 + 0.5 * normals @ sun).clip(0, 1) ** 1.5


def _normals(frame: Frame, subjects: Array) -> Array:
    """The scenery's. Behind subjects, and with no normal pass, they come from the slope of its depth."""
    stored = frame.stored.get("normal")
    depth = frame.passes["depth" if stored is None else "scenery_depth"]
    points = unproject(frame.camera, np.where(subjects, frame.passes["scenery_depth"], depth))
    if min(frame.size) < 2:
        return np.zeros((*depth.shape, 3))
    slopes = np.cross(np.gradient(points, axis=1), np.gradient(points, axis=2), axis=0)
    found = np.moveaxis(slopes / np.linalg.norm(slopes, axis=0).clip(1e-20), 0, -1)
    return found if stored is None else np.where(subjects[..., None], found, stored / 127.5 - 1)


class _Solids3D:
    def __init__(self, frame: Frame, shape: str, subjects: Array, props: Array) -> None:
        self._frame, self._shape = frame, SHAPE_WORDS[shape]
        depth = frame.stored.get("depth", np.zeros(subjects.shape))
        self._nearest = np.where(subjects | (depth <= 0), np.inf, depth)

    def cover(self, seen: _Seen) -> tuple[_Area, Array] | None:
        """The pixels in which its solid is foremost so far, or None if its size does not make one."""
        entity, camera, size = seen.entity, self._frame.camera, self._frame.size
        if not any(entity.size):
            return None
        turn = Rotation.from_quat(entity.rotation).as_matrix() if any(entity.rotation or ()) else None
        sides = np.maximum(entity.size, max(entity.size) / 50)  # a card has no thickness
        solid = solids.Solid(np.array(entity.position), sides, entity.heading, turn)
        if not (box := solids.bounds(solid, self._shape, camera, size)):
            return None
        area = np.s_[box[1] : box[1] + box[3], box[0] : box[0] + box[2]]
        depth = solids.distances(solid, self._shape, camera, size, box)
        if np.isinf(depth).all():  # it is smaller than a pixel, or the camera is inside it
            return None
        foremost = depth < self._nearest[area]
        self._nearest[area][foremost] = depth[foremost]
        return area, foremost


class _Solids2D:
    """A box is a rectangle, and a cylinder or an ellipsoid an ellipse. They are drawn in the game's order."""

    def __init__(self, frame: Frame, shape: str, subjects: Array, props: Array) -> None:
        self._frame, self._shape, self._props = frame, shape, props
        self._orders = Coverage.of(frame).paint(np.zeros(props.shape, np.float32), lambda e: e.order)

    def cover(self, seen: _Seen) -> tuple[_Area, Array] | None:
        """The pixels of its solid that no scenery hides, or None if a solid would misplace it."""
        centre, half, turn = _rectangle(self._body(seen))
        window, pixels = math.prod(self._frame.size), 4 * half.prod()
        if pixels > _LARGE * window and len(seen.ys) < _SPARSE * pixels * seen.entity.visible:
            return None  # a ring or a snake, whose solid would hide the play
        area = self._area(seen, centre, np.abs(turn.T) @ half)
        ys, xs = np.mgrid[area]
        along = np.abs((np.stack([xs, ys], axis=-1) + 0.5 - centre) @ turn.T)
        if self._shape in ("cylinder", "sphere"):
            inside = ((along / half) ** 2).sum(axis=-1) <= 1
        else:
            inside = (along <= half).all(axis=-1)
        if self._shape == "wire":
            inside &= (half - along < max(solids.WIRE * self._frame.size[1], 1.5)).any(axis=-1)
        if not inside.any():
            return None
        return area, inside & ~(self._props[area] & (self._orders[area] > seen.entity.order))

    def _body(self, seen: _Seen) -> Array:
        """Points (n, 2) that reach its edge, whatever hides it."""
        if self._frame.has_strokes("entities") and (outline := self._frame.drawing.of(seen.entity).outline):
            return np.concatenate(outline)
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
        if seen.entity.visible == 1:
            return (np.stack([seen.xs, seen.ys], axis=-1)[:, None] + corners).reshape(-1, 2)
        return seen.entity.box[:2] + corners * seen.entity.box[2:]

    def _area(self, seen: _Seen, centre: Array, reach: Array) -> _Area:
        """Round its solid. Where scenery hides one end of it, the solid ends there too."""
        low, high = np.floor(centre - reach), np.ceil(centre + reach)
        if seen.entity.visible == 1:  # so no entity is in the way
            box = np.array(seen.entity.box)
            first, last = np.array([(each.min(), each.max() + 1) for each in (seen.xs, seen.ys)]).T
            low = np.where(first > box[:2] + 1, np.maximum(low, first), low)
            high = np.where(last < box[:2] + box[2:] - 1, np.minimum(high, last), high)
        (left, top), (right, bottom) = np.clip([low, np.maximum(low, high)], 0, self._frame.size).astype(int)
        return np.s_[top:bottom, left:right]


def _rectangle(points: Array) -> tuple[Array, Array, Array]:
    """The centre, half sides and axes (as rows) of a rectangle round `points`. It is upright if that fits."""
    cos, sin = np.cos(_TURNS), np.sin(_TURNS)
    turns = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1)
    along = turns @ points.T
    low, high = along.min(axis=2), along.max(axis=2)
    areas = (high - low).prod(axis=1)
    best = areas.argmin() if areas.min() < _TIGHTER * areas[0] else 0
    return (low[best] + high[best]) / 2 @ turns[best], ((high[best] - low[best]) / 2).clip(0.75), turns[best]
