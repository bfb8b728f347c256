"""The passes that say where each pixel is: depth, normal, world, local and motion."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from anygame_sdk.frame.passes.camera import matrices, over_pixels, rays, unproject
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_sdk.frame.values import Array, Camera, Entity

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame

#: How far a 2D game's flat ground lies from its overhead camera, in pixels.
GROUND_DEPTH = 1000.0
#: How far a 3D sky is taken to be, for its motion.
SKY_DEPTH = 1e5


def scenery_depth(frame: Frame) -> Array:
    if frame.camera.is_3d and "depth" in frame.stored:
        return frame.stored["depth"]
    return np.full(frame.size[::-1], GROUND_DEPTH, np.float32)


def depth(frame: Frame) -> Array:
    depths = entity_depths(frame)
    return Coverage.of(frame).paint(frame.passes["scenery_depth"].copy(), lambda entity: depths[entity.id])


def entity_depths(frame: Frame) -> dict[int, float]:
    """By id, in 2D: each entity is raised by its height, and by up to one pixel more for its draw order."""
    ranked = enumerate(frame.entities, 1)
    return {e.id: max(GROUND_DEPTH - e.height - rank / len(frame.entities), 1.0) for rank, e in ranked}


def normal(frame: Frame) -> Array:
    """2D normals, x right, y up and z to the viewer: flat ground, and a dome over each entity's box."""
    width, height = frame.size
    normals = np.tile(np.array([128, 128, 255], np.uint8), width)[None].repeat(height, axis=0)
    normals, covered = normals.reshape(height, width, 3), Coverage.of(frame)
    if len(covered.rows):
        boxes = np.array([entity.box for entity in frame.entities], np.float32).T.astype(float)
        (lefts, tops), (widths, heights), rows = boxes[:2], boxes[2:].clip(1), covered.rows
        right = ((covered.xs + 0.5 - lefts[rows]) / widths[rows] * 2 - 1).clip(-1, 1) * 0.7
        up = ((covered.ys + 0.5 - tops[rows]) / heights[rows] * 2 - 1).clip(-1, 1) * -0.7
        levels = np.empty((len(right), 3), np.uint8)
        for axis, values in enumerate((right, up, np.sqrt(1 - (right**2 + up**2)))):
            levels[:, axis] = np.rint(values.astype(np.float32) * 127.5 + 127.5)
        covered.put(normals, levels)
    return normals


def world(frame: Frame) -> Array:
    """Each pixel's world position. In 2D the third value is its height; sky is zero."""
    depths = frame.passes["depth"]
    if frame.camera.is_3d:
        return np.moveaxis(unproject(frame.camera, depths), 0, -1) * (depths > 0)[..., None]
    places = np.empty((*depths.shape, 3), np.float32)
    xs, ys = (np.arange(side, dtype=np.float32) + 0.5 for side in depths.shape[::-1])
    left, top = frame.camera.offset
    places[..., 0], places[..., 1], places[..., 2] = xs + left, ys[:, None] + top, GROUND_DEPTH - depths
    return places


def local(frame: Frame) -> Array:
    """Each pixel's place in its entity's body, -1 to 1 with x along the heading. Scenery is zero."""
    coordinates = np.zeros((frame.size[1], frame.size[0], 3), np.float32)
    covered = Coverage.of(frame)
    if len(covered.rows):
        offsets = frame.passes["world"][covered.ys, covered.xs] - covered.values(lambda e: e.position)
        axes = covered.values(lambda entity: _axes(entity, frame.camera.is_3d))
        half = covered.values(lambda entity: entity.size) / 2
        along = np.einsum("nij,ni->nj", axes, offsets)
        coordinates[covered.ys, covered.xs] = np.divide(along, half, out=np.zeros_like(along), where=half > 0)
    return coordinates


def motion(frame: Frame) -> Array:
    """How fast what each pixel shows crosses the window, in pixels a second, x right and y down."""
    camera, covered = frame.camera, Coverage.of(frame)
    velocities = covered.values(lambda entity: entity.velocity).reshape(-1, 3)
    if camera.is_3d:
        return _motion_3d(frame, covered, velocities)
    speeds = np.tile(-np.array(camera.velocity, np.float32), (1, frame.size[0], 1)).repeat(frame.size[1], 0)
    speeds[covered.ys, covered.xs] += velocities[:, :2]
    return speeds


def clip_rates(camera: Camera, size: tuple[int, int]) -> tuple[Array, Array, Array]:
    """Three 3x3 matrices. The clip coordinates x, y and w of what the pixel p = (column, row, 1) shows
    change by `origins @ p + depth * directions @ p + by_velocity @ its velocity` a second.
    """
    view, lens = matrices(camera)
    to_clip = lens[[0, 1, 3]]
    by_camera = to_clip @ np.reshape(camera.view_rate or np.zeros(16), (4, 4))
    origins, directions = (by_camera[:, :3] @ terms for terms in rays(camera, size))
    origins[:, 2] += by_camera[:, 3]
    return origins, directions, to_clip @ view[:, :3]


def _motion_3d(frame: Frame, covered: Coverage, velocities: Array) -> Array:
    """The derivative of the projection: that of x / w is (x' - w' * x / w) / w, in clip coordinates."""
    camera, (width, height) = frame.camera, frame.size
    columns, rows, lens = np.arange(width), np.arange(height), matrices(camera)[1]
    origins, directions, by_velocity = clip_rates(camera, frame.size)
    depths = np.where(frame.passes["depth"] > 0, frame.passes["depth"], np.float32(SKY_DEPTH))
    rates = over_pixels(origins, columns, rows) + depths * over_pixels(directions, columns, rows)
    rates[:, covered.ys, covered.xs] += by_velocity @ velocities.T
    xs, ys = (columns + 0.5 - width / 2).astype(np.float32), (rows + 0.5 - height / 2).astype(np.float32)
    ws = np.maximum(float(lens[3, 3]) - float(lens[3, 2]) * depths, 1e-6)
    across, down = rates[0] * (width / 2) - rates[2] * xs, rates[1] * (-height / 2) - rates[2] * ys[:, None]
    return np.stack([across / ws, down / ws], axis=-1)


def _axes(entity: Entity, is_3d: bool) -> list[list[float]]:
    """A matrix whose columns are the entity's own axes in the world."""
    cos, sin = math.cos(entity.heading), math.sin(entity.heading)
    if not is_3d:
        return [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]
    if entity.rotation is None:
        return [[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]
    x, y, z, w = entity.rotation
    return [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
