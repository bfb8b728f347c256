"""What can be told about a kind by watching it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from anygame_sdk.frame import Entity, Frame, Rgb
from anygame_sdk.looks.casting.names import role_named
from anygame_sdk.looks.look import PIXELS_PER_METRE, Role
from anygame_sdk.looks.placement import SPECK

#: Casting needs no more of a kind's entities than this, but in a frame that brings a new kind or material.
WATCHED = 8


@dataclass
class Traits:
    name: str
    since: float  # game time of the first sighting
    color: Rgb
    bulk: float = 0.0  # body size as a share of the window's height
    pace: float = 0.0  # top speed in body lengths a second
    crowd: int = 0  # the most at once

    def watch(self, entities: list[Entity], frame: Frame) -> None:
        self.crowd = max(self.crowd, len(entities))
        for entity in entities[:WATCHED]:
            sides = [side for side in entity.size if side >= SPECK] or [
                max(side, 1) for side in entity.box[2:]
            ]
            body = math.prod(sides) ** (1 / len(sides))
            self.pace = max(self.pace, math.hypot(*entity.velocity) / body)
            self.bulk = max(self.bulk, body * (PIXELS_PER_METRE if frame.camera.is_3d else 1) / frame.size[1])

    @property
    def role(self) -> Role:
        if named := role_named(self.name):
            return named
        if self.pace < 0.1:
            return "pickup" if self.bulk < 0.04 else "prop"
        if self.pace > 10 and self.bulk < 0.04:
            return "shot"
        return "hero" if self.crowd == 1 and self.since < 0.5 else "enemy"


def by_kind(frame: Frame) -> dict[str, list[Entity]]:
    groups: dict[str, list[Entity]] = {}
    for entity in frame.entities:
        groups.setdefault(entity.kind, []).append(entity)
    return groups
