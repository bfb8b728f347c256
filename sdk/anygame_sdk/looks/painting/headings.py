"""Turns entities the way that their subjects should face, where that is not the way that they travel."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace

from anygame_sdk.frame import Entity, Frame
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.look import Look

_UP = -math.pi / 2
#: A heading with less than this sideways share is a jump or a fall.
_SIDEWAYS = 0.15
#: Frames of turning on the spot or of drifting after which a kind is known to be steered.
_STEERED = 6


class Headings:
    """In a side view, walkers face left or right. A ship points up, unless the game itself turns it."""

    def __init__(self, look: Look) -> None:
        self._subjects = look.subjects
        self._sides: dict[int, float] = {}
        self._ships: dict[int, Entity] = {}
        self._steering: Counter[str] = Counter()

    def turn(self, frame: Frame, cast: Cast) -> Frame:
        """`frame` with the headings that its entities are drawn in."""
        subjects = {kind: self._subjects[art.art] for kind, art in cast.kinds.items()}
        side_on = cast.view == "side"
        ships = {kind for kind, subject in subjects.items() if subject.turns and "points_up" in subject.tags}
        if frame.camera.is_3d or not (side_on or ships):
            return frame
        sides, self._sides = self._sides, {}
        earlier, self._ships = self._ships, {}
        entities = []
        for entity in frame.entities:
            subject = subjects[entity.kind]
            if entity.kind in ships:
                entity = self._flown(entity, earlier.get(entity.id, entity))
            elif side_on and len(subject.sheet) > 1 and subject.role in ("hero", "enemy", "vehicle"):
                entity = self._in_profile(entity, sides.get(entity.id, math.pi * entity.flip))
            entities.append(entity)
        return replace(frame, entities=tuple(entities))

    def _in_profile(self, entity: Entity, side: float) -> Entity:
        across = math.cos(entity.heading)
        speed_x, speed_y, _ = entity.velocity
        # A flapping bird is tilted, not turned round, and it does not move across the window.
        if abs(across) > _SIDEWAYS and (speed_x or not speed_y):
            side = 0.0 if across > 0 else math.pi
        self._sides[entity.id] = side
        return replace(entity, heading=side)

    def _flown(self, ship: Entity, earlier: Entity) -> Entity:
        self._ships[ship.id] = ship
        if self._steering[ship.kind] < _STEERED:
            (x, y, _), (old_x, old_y, _) = ship.position, earlier.position
            if (x, y) == (old_x, old_y):
                self._steering[ship.kind] += ship.heading != earlier.heading
            elif math.cos(ship.heading - math.atan2(y - old_y, x - old_x)) > 0.9:
                self._steering[ship.kind] = 0
            elif ship.heading != earlier.heading and math.dist((x, y), (old_x, old_y)) > 2:
                self._steering[ship.kind] += 1
        return ship if self._steering[ship.kind] >= _STEERED else replace(ship, heading=_UP)
