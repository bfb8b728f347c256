"""Turns one frame's declarations into a Frame."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field

import numpy as np

from anygame_sdk.frame import Array, Camera, Entity, Frame, Material
from anygame_sdk.sources.gl.bodies import Body, Part
from anygame_sdk.sources.gl.gbuffer import GBuffer
from anygame_sdk.sources.gl.roster import Member, Roster
from anygame_sdk.sources.motion import SURVEY_FRAMES, MotionTracker
from anygame_sdk.sources.solids import Poses
from anygame_sdk.sources.states import StateTracker
from anygame_sdk.sources.swatch import Swatch

MARGIN = 0.25  # of the window: entities this near its edge are listed, since their shadows may reach in
_SPARSE = np.s_[::4, ::4]  # enough pixels to measure a material's colour

Listed = list[tuple[Entity, Body, Member]]


@dataclass
class Declared:
    scenery: list[tuple[Part, str]] = field(default_factory=list)
    bodies: dict[Hashable, Body] = field(default_factory=dict)


class SceneFrameMaker:
    def __init__(self) -> None:
        self.view: Array | None = None
        self.projection: Array = np.eye(4)
        self._roster = Roster()
        self._motion = MotionTracker()
        self._states = StateTracker()
        self._kinds: dict[str, Swatch] = {}  # with the latest measured, which stands in for a newcomer's
        self._scenery: dict[str, Array] = {}
        self._materials = {"sky": Swatch()}

    def make(
        self, index: int, time: float, declared: Declared, color: Callable[[], Array], gbuffer: GBuffer,
        wanted: Collection[str],
    ) -> Frame:  # fmt: skip
        """`color` reads the game's picture. Passes that are not `wanted` may be left out."""
        assert self.view is not None
        known = len(self._kinds) + len(self._materials)
        listed = self._list(list(declared.bodies.values()), self.view, time, gbuffer.size)
        for _, name in declared.scenery:
            self._materials.setdefault(name, Swatch())
        numbers = {name: number for number, name in enumerate(self._materials)}
        gbuffer.aim(self.view, self.projection)
        whole = any(name in wanted for name in ("instance", "depth", "normal"))
        passes = gbuffer.render_scenery([(part, numbers[name]) for part, name in declared.scenery], whole)
        passes = self._unchanged(passes)
        if whole or index % SURVEY_FRAMES == 0 or len(self._kinds) + len(self._materials) > known:
            slots = gbuffer.render_bodies([body for _, body, _ in listed], whole)
            self._survey(listed, slots, color, gbuffer)
            self._measure_materials(color, passes["material"], slots)
        if whole:
            passes["instance"] = np.array([0, *(e.id for e, _, _ in listed)], np.uint32).take(slots)
            passes |= gbuffer.read_surfaces()
        else:
            for entity, _, member in listed:
                entity.color = (member.swatch if member.swatch.pixels else self._kinds[entity.kind]).color
        if "color" in wanted:
            passes["color"] = color()
        view, projection = (tuple(matrix.ravel().tolist()) for matrix in (self.view, self.projection))
        return Frame(
            index,
            time,
            gbuffer.size,
            passes,
            tuple(entity for entity, _, _ in listed),
            Camera(view=view, projection=projection),
            tuple(self._kinds),
            tuple(Material(name, swatch.color) for name, swatch in self._materials.items()),
        )

    def _unchanged(self, passes: dict[str, Array]) -> dict[str, Array]:
        """Still scenery gets the very arrays of the last frame, which need no painting or sending again."""
        for name, array in passes.items():
            array.flags.writeable = False
            last = self._scenery.get(name)
            if last is None or not (np.array_equal(last[::8], array[::8]) and np.array_equal(last, array)):
                self._scenery[name] = array
        return dict(self._scenery)

    def _list(self, bodies: list[Body], view: Array, time: float, window: tuple[int, int]) -> Listed:
        """Follow every body, and return those in or near the window, the farthest first."""
        models = np.array([body.parts[0][1] for body in bodies]).reshape(-1, 4, 4)
        bounds = np.array([body.bounds() for body in bodies]).reshape(-1, 2, 3)
        poses = Poses(models, bounds, view, self.projection, window)
        low, span, margin = poses.boxes[:, :2], poses.boxes[:, 2:], MARGIN * np.array(window)
        near = ((span > 0) & (low + span > -margin) & (low < margin + window)).all(axis=1).tolist()
        positions, boxes, sizes, rotations = (
            list(map(tuple, rows.tolist()))
            for rows in (poses.positions, poses.boxes, poses.sizes, poses.rotations)
        )
        headings, flips, heights = poses.headings.tolist(), poses.mirrored.tolist(), poses.heights.tolist()
        listed: Listed = []
        for row in np.argsort(-poses.depths, kind="stable").tolist():
            body = bodies[row]
            member = self._roster.member(body.owner, time)
            velocity, distance = self._motion.update(member.id, positions[row], time)
            if near[row]:
                self._kinds.setdefault(body.kind, member.swatch)
                entity = Entity(
                    member.id, body.kind, boxes[row], len(listed), positions[row], sizes[row], headings[row],
                    flips[row], heights[row], velocity, distance, member.visible,
                    member.swatch.color, body.tint, body.opacity, rotations[row],
                )  # fmt: skip
                listed.append((entity, body, member))
        hints = {entity.id: body.state for entity, body, _ in listed if body.state}
        self._states.fill([entity for entity, _, _ in listed], time, hints, is_3d=True)
        self._roster.sweep(time)
        self._motion.sweep(time)
        return listed

    def _survey(self, listed: Listed, slots: Array, color: Callable[[], Array], gbuffer: GBuffer) -> None:
        """Measure how much of each entity shows, and its colour."""
        shown = np.bincount(slots[slots != 0], minlength=len(listed) + 1)[1:]
        boxes = np.array([entity.box for entity, _, _ in listed]).reshape(-1, 4)
        areas = gbuffer.silhouette_areas([body for _, body, _ in listed], boxes)
        for (entity, _, member), pixels, area in zip(listed, shown.tolist(), areas.tolist(), strict=True):
            entity.visible = member.visible = min(1.0, pixels / max(area, 1.0))
            swatch = member.swatch
            if swatch.wants(pixels) and not entity.tint[3]:
                x, y, width, height = entity.box
                box = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
                swatch.measure(color()[box][slots[box] == entity.order + 1])
                entity.color, self._kinds[entity.kind] = swatch.color, swatch

    def _measure_materials(self, color: Callable[[], Array], material: Array, slots: Array) -> None:
        bare = slots[_SPARSE] == 0
        material = material[_SPARSE][bare]
        counts = np.bincount(material, minlength=len(self._materials))
        for number, swatch in enumerate(self._materials.values()):
            if swatch.wants(counts[number]):
                swatch.measure(color()[_SPARSE][bare][material == number])
