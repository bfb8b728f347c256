"""The addon's rows as entities."""

from __future__ import annotations

import math

import numpy as np

from anygame_sdk.frame import MAX_ENTITIES, Array, Entity
from anygame_sdk.sources.godot.shots import Shot
from anygame_sdk.sources.godot.tracks import QUARTER, Kind, Track
from anygame_sdk.sources.motion import FORGET_SECONDS, MotionTracker
from anygame_sdk.sources.solids import CORNERS, Poses
from anygame_sdk.sources.states import StateTracker

_MARGIN_PIXELS = 64  # 2D: entities this near the window are listed
_MARGIN_SHARE = 0.25  # 3D: the same, as a share of the window
_STRIDE_SHARE = 0.15  # of its size: a smaller wobble is not travel
_FORWARD, _MODEL_FRONT = -1, 1  # quarter turns from x: Godot's nodes face -z, and imported models +z


class Entities:
    def __init__(self) -> None:
        self.kinds: dict[str, Kind] = {}
        self._tracks: dict[int, Track] = {}
        self._motion = MotionTracker()
        self._states = StateTracker()
        self._swept = 0.0

    def find(self, shot: Shot, time: float) -> tuple[Entity, ...]:
        """Those in or near the window, from back to front."""
        models = np.zeros((len(shot.rows), 4, 4))
        models[:, :3], models[:, 3, 3] = shot.rows["model"], 1
        bounds = np.sort(shot.rows["bounds"].astype(float), axis=1)
        boxes, order = (_layout_3d if shot.is_3d else _layout_2d)(shot, models, bounds)
        window = np.array(shot.header.size)
        margin = _MARGIN_SHARE * window if shot.is_3d else _MARGIN_PIXELS
        low, span = boxes[order, :2], boxes[order, 2:]
        order = order[((span > 0) & (low + span > -margin) & (low < window + margin)).all(axis=1)][
            -MAX_ENTITIES:
        ]
        rows, models = shot.rows[order], models[order]
        paints = np.rint(rows["paint"][:, :3].clip(0, 4) * 255).astype(int).tolist()
        entities: list[Entity] = []
        held = []
        columns = rows["id"].astype(int).tolist(), rows["kind"].astype(int).tolist(), boxes[order].tolist()
        for id, kind, box, own, paint, opacity in zip(
            *columns,
            bounds[order].reshape(-1, 6).tolist(),
            map(tuple, paints),
            rows["paint"][:, 3].clip(0, 1).tolist(),
            strict=True,
        ):
            name = shot.header.kinds[kind]
            if (track := self._tracks.get(id)) is None:
                track = self._tracks[id] = Track(self.kinds.setdefault(name, Kind()), own, paint, time)
            track.seen = time
            held.append(track.hold(own))
            color = (track.swatch if track.swatch.pixels else track.kind.swatch).color
            tint = track.tint(paint, time)
            entities.append(
                Entity(id, name, tuple(box), len(entities), color=color, tint=tint, opacity=opacity)
            )
        (self._pose_3d if shot.is_3d else self._pose_2d)(
            entities, shot, rows, models, np.reshape(held, (-1, 2, 3))
        )
        self._follow(entities, time)
        self._states.fill(entities, time, is_3d=shot.is_3d)
        return tuple(entities)

    def survey(self, entities: tuple[Entity, ...], shot: Shot, passes: dict[str, Array]) -> None:
        """Measure how much of each shows and, where `passes` allow, its colour."""
        instance, color = passes.get("instance"), passes.get("color")
        nearer = None if instance is None else _orders(entities, instance)
        across, down = shot.header.size
        for entity in entities:
            x, y, width, height = entity.box
            left, top, right, bottom = (
                max(x, 0),
                max(y, 0),
                max(min(x + width, across), 0),
                max(min(y + height, down), 0),
            )
            inside = max(right - left, 0) * max(bottom - top, 0)
            entity.visible = inside / (width * height)
            if nearer is None or not inside:
                continue
            box = np.s_[top:bottom, left:right]
            own = nearer[box] == entity.order + 1
            hidden = nearer[box] > entity.order + 1
            if not (pixels := int(np.count_nonzero(own))):
                entity.visible = 0.0
                continue
            if "scenery_depth" in passes and "depth" in passes:
                scenery = passes["scenery_depth"][box]
                hidden |= (scenery > 0) & (scenery < passes["depth"][box][own].min() - entity.size[1] / 2)
            entity.visible *= 1 - np.count_nonzero(hidden & ~own) / inside
            track = self._tracks[entity.id]
            if color is not None and track.swatch.wants(pixels) and not entity.tint[3]:
                track.swatch.measure(color[box][own])
                entity.color, track.kind.swatch = track.swatch.color, track.swatch

    def _pose_2d(self, entities: list[Entity], shot: Shot, rows: Array, models: Array, bounds: Array) -> None:
        axes = models[:, :2, :2]
        centres = (
            np.einsum("nij,nj->ni", axes, bounds.mean(axis=1)[:, :2]) + models[:, :2, 3] + shot.header.offset
        )
        sizes = np.ptp(bounds, axis=1)[:, :2] * np.linalg.norm(axes, axis=1)
        turns = np.arctan2(-axes[:, 0, 1], axes[:, 1, 1])  # of its y axis, which mirroring leaves alone
        flips = (np.linalg.det(axes) < 0) ^ (rows["rank"][:, 2] != 0)
        for entity, (x, y), (width, height), turn, flip in zip(
            entities, centres.tolist(), sizes.tolist(), turns.tolist(), flips.tolist(), strict=True
        ):
            entity.position, entity.size, entity.height, entity.flip = (
                (x, y, 0.0),
                (width, height, 0.0),
                height,
                flip,
            )
            stride = _STRIDE_SHARE * max(width, height)
            entity.heading = self._tracks[entity.id].heading((x, y), stride, turn, 0, QUARTER)

    def _pose_3d(self, entities: list[Entity], shot: Shot, rows: Array, models: Array, bounds: Array) -> None:
        poses = _poses(shot, models, bounds)
        columns = poses.positions, poses.sizes, poses.headings, poses.mirrored, poses.heights, poses.rotations
        for entity, (x, y, z), size, turn, flip, height, rotation, is_model in zip(
            entities, *(c.tolist() for c in columns), rows["rank"][:, 0].tolist(), strict=True
        ):
            track = self._tracks[entity.id]
            entity.position, entity.flip, entity.height = (x, y, z), flip, height
            front = _MODEL_FRONT if is_model else _FORWARD
            entity.heading = track.heading((x, z), _STRIDE_SHARE * max(size), turn, front, front * QUARTER)
            nose = round((entity.heading - turn) / QUARTER)  # a frame's entity faces along its own x axis
            entity.size = tuple(size[::-1] if nose % 2 else size)
            entity.rotation = _turned(rotation, -nose * QUARTER)

    def _follow(self, entities: list[Entity], time: float) -> None:
        for entity in entities:
            entity.velocity, entity.distance = self._motion.update(
                entity.id, entity.position, time, max(entity.size)
            )
        self._motion.sweep(time)
        if abs(time - self._swept) > 1:
            self._swept = time
            self._tracks = {
                id: track for id, track in self._tracks.items() if time - track.seen < FORGET_SECONDS
            }


def _layout_2d(shot: Shot, models: Array, bounds: Array) -> tuple[Array, Array]:
    """Each row's box, and the rows from back to front."""
    corners = bounds.mean(axis=1)[:, None] + CORNERS * np.ptp(bounds, axis=1)[:, None]
    pixels = (corners[..., :2] @ models[:, :2, :2].transpose(0, 2, 1) + models[:, None, :2, 3]).clip(
        -1e6, 1e6
    )
    low, high = np.floor(pixels.min(axis=1) + 0.01), np.ceil(pixels.max(axis=1) - 0.01)
    return np.hstack([low, high - low]).astype(int), np.lexsort(shot.rows["rank"][:, 1::-1].T)


def _layout_3d(shot: Shot, models: Array, bounds: Array) -> tuple[Array, Array]:
    poses = _poses(shot, models, bounds)
    return poses.boxes, np.argsort(-poses.depths, kind="stable")


def _poses(shot: Shot, models: Array, bounds: Array) -> Poses:
    view, projection = (
        np.array(matrix).reshape(4, 4) for matrix in (shot.header.view, shot.header.projection)
    )
    return Poses(models, bounds, view, projection, shot.header.size)


def _turned(rotation: list[float], angle: float) -> tuple[float, float, float, float]:
    """A quaternion, after a turn about its own y axis."""
    (x, y, z, w), sin, cos = rotation, math.sin(angle / 2), math.cos(angle / 2)
    return x * cos - z * sin, y * cos + w * sin, z * cos + x * sin, w * cos - y * sin


def _orders(entities: tuple[Entity, ...], instance: Array) -> Array:
    """Each pixel's entity's draw order, counting from 1."""
    orders = np.zeros(instance.shape, np.uint16)
    ids = np.array([entity.id for entity in entities], np.uint32)
    places, by_id = np.flatnonzero(instance != 0), np.argsort(ids)
    orders.ravel()[places] = by_id[np.searchsorted(ids[by_id], instance.ravel()[places])] + 1
    return orders
