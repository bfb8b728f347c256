"""Turns one frame's declarations into a Frame."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from anygame_sdk.capture.motion import MotionTracker
from anygame_sdk.frame import Array, Camera, Entity, Frame, Material
from anygame_sdk.gl.bodies import Body, Part, Poses
from anygame_sdk.gl.gbuffer import GBuffer
from anygame_sdk.gl.roster import Roster, Swatch

MARGIN = 0.25  # of the window: entities this near its edge are listed, since their shadows may reach in
_SPARSE = np.s_[::4, ::4]  # enough pixels to measure a material's colour


@dataclass
class Declared:
    scenery: list[tuple[Part, str]] = field(default_factory=list)
    bodies: dict[Hashable, Body] = field(default_factory=dict)


class FrameMaker:
    def __init__(self) -> None:
        self.view: Array | None = None
        self.projection: Array = np.eye(4)
        self._roster = Roster()
        self._motion = MotionTracker()
        self._kinds: dict[str, None] = {}
        self._materials = {"sky": Swatch()}

    def make(
        self, index: int, time: float, declared: Declared, pictures: dict[str, Array], gbuffer: GBuffer
    ) -> Frame:
        """`pictures` holds color, and any effects and HUD."""
        assert self.view is not None
        listed = self._list(list(declared.bodies.values()), self.view, time, gbuffer.size)
        entities, bodies = [row[0] for row in listed], [row[1] for row in listed]
        for _, name in declared.scenery:
            self._materials.setdefault(name, Swatch())
        numbers = {name: number for number, name in enumerate(self._materials)}
        gbuffer.aim(self.view, self.projection)
        passes, slots = gbuffer.render([(part, numbers[name]) for part, name in declared.scenery], bodies)
        instance = passes["instance"] = np.array([0, *(e.id for e in entities)], np.uint32)[slots]

        shown = np.bincount(slots.ravel(), minlength=len(entities) + 1)[1:]
        areas = gbuffer.silhouette_areas(bodies, np.array([e.box for e in entities]).reshape(-1, 4))
        for (entity, _, swatch), pixels, area in zip(listed, shown.tolist(), areas.tolist(), strict=True):
            entity.visible = min(1.0, pixels / max(area, 1.0))
            if swatch.wants(pixels) and not entity.tint[3]:
                x, y, width, height = entity.box
                box = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
                swatch.measure(pictures["color"][box][instance[box] == entity.id])
            entity.color = swatch.color
            self._kinds.setdefault(entity.kind)
        self._measure_materials(pictures["color"], passes)
        view, projection = (tuple(matrix.ravel().tolist()) for matrix in (self.view, self.projection))
        return Frame(
            index,
            time,
            gbuffer.size,
            pictures | passes,
            tuple(entities),
            Camera(view=view, projection=projection),
            tuple(self._kinds),
            tuple(Material(name, swatch.color) for name, swatch in self._materials.items()),
        )

    def _list(
        self, bodies: list[Body], view: Array, time: float, window: tuple[int, int]
    ) -> list[tuple[Entity, Body, Swatch]]:
        """Follow every body, and return those in or near the window, the farthest first."""
        poses = Poses(bodies, view, self.projection, window)
        low, span, margin = poses.boxes[:, :2], poses.boxes[:, 2:], MARGIN * np.array(window)
        near = ((span > 0) & (low + span > -margin) & (low < margin + window)).all(axis=1)
        listed: list[tuple[Entity, Body, Swatch]] = []
        for row in np.argsort(-poses.depths, kind="stable").tolist():
            body, position = bodies[row], tuple(poses.positions[row].tolist())
            member = self._roster.member(body.owner, time)
            velocity, distance = self._motion.update(member.id, position, time)
            if near[row]:
                entity = Entity(
                    member.id,
                    body.kind,
                    tuple(poses.boxes[row].tolist()),
                    order=len(listed),
                    position=position,
                    size=tuple(poses.sizes[row].tolist()),
                    heading=float(poses.headings[row]),
                    flip=bool(poses.mirrored[row]),
                    height=float(poses.heights[row]),
                    velocity=velocity,
                    distance=distance,
                    tint=body.tint,
                    opacity=body.opacity,
                    rotation=tuple(poses.rotations[row].tolist()),
                )
                listed.append((entity, body, member.swatch))
        self._roster.sweep(time)
        self._motion.sweep(time)
        return listed

    def _measure_materials(self, color: Array, passes: dict[str, Array]) -> None:
        bare = passes["instance"][_SPARSE] == 0
        material = passes["material"][_SPARSE][bare]
        counts = np.bincount(material, minlength=len(self._materials))
        for number, swatch in enumerate(self._materials.values()):
            if swatch.wants(counts[number]):
                swatch.measure(color[_SPARSE][bare][material == number])
