"""Where each entity's art goes and which pose it shows. Fitting and playback both ask here."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Entity, Frame
from anygame_sdk.frame.passes.camera import matrices, project

#: A 3D body counts as this share of its box's diagonal, which no view of the box can outgrow by much.
_BODY_OF_DIAGONAL = 0.7
#: A size below this counts as none, which keeps quotients finite.
SPECK = 1e-9


class Placement(NamedTuple):
    entity: Entity
    x: float  # the body's centre in window pixels
    y: float
    body: float  # its size in window pixels
    aspect: float  # width over height; 1 in 3D
    facing: float  # its heading as the camera sees it: 0 is right, pi/2 is toward the viewer
    travel: float  # body lengths travelled
    nearest: float | None = None  # 3D: scenery nearer than this depth hides it

    @property
    def in_3d(self) -> bool:
        return self.nearest is not None


def place(frame: Frame) -> list[Placement]:
    """The frame's entities from back to front, without those behind the camera."""
    if not frame.entities:
        return []
    return _place_3d(frame) if frame.camera.is_3d else _place_2d(frame)


def girth(entity: Entity) -> float:
    """The widest that a 3D entity can look, as a share of its body, to a sixteenth."""
    length, up, width = entity.size
    return round(16 * math.hypot(length, width) / math.hypot(length, up, width) / _BODY_OF_DIAGONAL) / 16


def _place_2d(frame: Frame) -> list[Placement]:
    left, top = frame.camera.offset
    placements = []
    for entity in frame.entities:
        width, height, _ = entity.size
        x, y = entity.position[0] - left, entity.position[1] - top
        if width < SPECK or height < SPECK:  # only its box is known
            x, y, width, height = entity.box
            x, y, width, height = x + width / 2, y + height / 2, max(width, 1), max(height, 1)
        body = math.sqrt(width * height)
        fields = entity, x, y, body, width / height, entity.heading, entity.distance / body, None
        placements.append(tuple.__new__(Placement, fields))  # half the time of calling the class
    return placements


def _place_3d(frame: Frame) -> list[Placement]:
    positions = np.array([entity.position for entity in frame.entities])
    pixels, depths = project(frame.camera, frame.size, positions)
    view, lens = matrices(frame.camera)
    # The way that is to the right, for a viewer who turns to each entity and keeps the camera's own up.
    seen = positions @ view[:3, :3].T + view[:3, 3] if lens[3, 2] else np.array([[0, 0, -1]] * len(positions))
    rights = np.outer(seen[:, 0], view[2, :3]) - np.outer(seen[:, 2], view[0, :3])
    bearings = np.arctan2(rights[:, 2], rights[:, 0])
    scales = abs(lens[1, 1]) * frame.size[1] / 2 / np.maximum(lens[3, 3] - lens[3, 2] * depths, 1e-6)
    placements = []
    for i in np.argsort(-depths, kind="stable").tolist():
        entity = frame.entities[i]
        body = _BODY_OF_DIAGONAL * math.hypot(*entity.size)
        if body >= SPECK and depths[i] > 0.4 * body:
            x, y = pixels[i].tolist()
            facing = entity.heading - float(bearings[i])
            on_screen, nearest = body * float(scales[i]), float(depths[i]) - body
            placements.append(
                Placement(entity, x, y, on_screen, 1.0, facing, entity.distance / body, nearest)
            )
    return placements
