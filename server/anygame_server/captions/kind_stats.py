"""What a run of frames shows of each kind: how many, how large, how lively, and in what shape."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Entity, Frame

_MOVING = 0.1  # body sizes a second
_FEW = 4  # entities that may come or go in one frame of any scene
_NEAR = 0.08  # of the window's height. Anything smaller in 3D may be crossing the draw distance
_MIN_SHAPE_PIXELS = 80
#: A solid outline's area over that of the ellipse with its spread is 1 for any ellipse, 0.955 for any
#: parallelogram and 0.827 for any triangle.
_ROUND, _SQUARE = 0.985, 0.93


@dataclass
class KindStats:
    """A group of entities over the frames in which any is in view."""

    first: Entity
    frames: int = 0
    fewest: int = 0  # at once, counting the frames with none
    most: int = 0
    area: float = 0.0  # shares of the window, summed over frames
    top_speed: float = 0.0  # in body sizes a second
    turns: bool = False
    spawns: bool = False  # one came into being, or ceased to be, in plain sight
    off_centre: float = 0.0  # in window sizes, summed over frames
    clearest: tuple[float, int, int] = (-1.0, 0, 0)  # how clear, the frame's place, the entity's id

    @property
    def moves(self) -> bool:
        return self.top_speed > _MOVING

    @property
    def is_lively(self) -> bool:
        return self.moves or self.turns or self.spawns

    def add(self, entities: list[Entity], frame: Frame, place: int, headings: dict[int, float]) -> None:
        self.fewest = min(self.fewest, len(entities)) if self.frames else len(entities)
        self.frames, self.most = self.frames + 1, max(self.most, len(entities))
        for entity in entities:
            _, _, width, height = entity.box
            self.area += entity.visible * width * height / math.prod(frame.size)
            self.top_speed = max(
                self.top_speed, math.hypot(*entity.velocity) / (max(entity.size) or max(width, 1))
            )
            self.turns |= abs(headings.get(entity.id, entity.heading) - entity.heading) > 0.01
            self.clearest = max(self.clearest, (width * height * entity.visible**16, place, entity.id))
        x, y, width, height = entities[0].box
        self.off_centre += math.dist(
            ((x + width / 2) / frame.size[0], (y + height / 2) / frame.size[1]), (0.5, 0.5)
        )


def gather_stats(
    frames: Sequence[Frame],
    group: Callable[[str], str],
    on_share: Callable[[float], None] = lambda share: None,
) -> dict[str, KindStats]:
    """Statistics for each group of kinds that comes into view."""
    all_stats: dict[str, KindStats] = {}
    headings: dict[int, float] = {}
    before: dict[int, Entity] = {}  # those that were in plain sight
    for place, frame in enumerate(frames):
        on_share(place / len(frames))
        groups = defaultdict(list)
        for entity in frame.entities:
            if entity.visible > 0 and _is_on_screen(entity, frame):
                groups[group(entity.kind)].append(entity)
        for name, entities in groups.items():
            all_stats.setdefault(name, KindStats(entities[0])).add(entities, frame, place, headings)
        earlier, headings = headings, {entity.id: entity.heading for entity in frame.entities}
        now = {e.id: e for entities in groups.values() for e in entities if _is_in_plain_sight(e, frame)}
        if place and len(earlier.keys() ^ headings.keys()) <= max(len(headings), _FEW):  # or it is a cut
            came = [entity for entity in now.values() if entity.id not in earlier]
            for entity in (*came, *(entity for entity in before.values() if entity.id not in headings)):
                all_stats[group(entity.kind)].spawns = True
        before = now
    for stats in all_stats.values():
        stats.fewest *= stats.frames == len(frames)
    return all_stats


def _is_on_screen(entity: Entity, frame: Frame) -> bool:
    x, y, width, height = entity.box
    return x < frame.size[0] and y < frame.size[1] and x + width > 0 and y + height > 0


def _is_in_plain_sight(entity: Entity, frame: Frame) -> bool:
    x, y, width, height = entity.box
    if frame.camera.is_3d and height < _NEAR * frame.size[1]:
        return False
    return width < x < frame.size[0] - 2 * width and height < y < frame.size[1] - 2 * height


def shape_of(frame: Frame, entity_id: int) -> str:
    """The solid most like an entity, from its outline and, in 3D, from how its surface bends."""
    ys, xs = np.nonzero(frame.passes["instance"] == entity_id)
    if len(ys) < _MIN_SHAPE_PIXELS:
        return "box"
    spread = np.cov(xs, ys, bias=True) + np.eye(2) / 12  # a pixel has a spread of its own
    fullness = len(ys) / (4 * math.pi * math.sqrt(np.linalg.det(spread)))
    if fullness >= _SQUARE and "normal" in frame.stored:
        normals = frame.stored["normal"][ys, xs]
        faces = np.sort(np.unique(normals // 8, axis=0, return_counts=True)[1])
        if faces[-3:].sum() > 0.95 * len(ys):
            return "box"
        upward = np.abs(normals[:, 1] / 127.5 - 1)
        if np.mean((upward < 0.1) | (upward > 0.99)) > 0.9:
            return "cylinder"
    return "sphere" if fullness > _ROUND else "box"
