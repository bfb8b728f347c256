"""An actor is one piece of art at one size and in one colour. It knows which stamp an entity needs."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from anygame_sdk.frame import Entity
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.library.plans import BEATS
from anygame_sdk.looks.painting.masters import MIRROR, NO_TRIM, Master, Transform, Trim, rotation
from anygame_sdk.looks.painting.stamps import OPAQUE, Stamp, Wash
from anygame_sdk.looks.painting.stances import ENTRANCE, FALL, GAITS, Stance

#: A heading with less than this sideways share is a jump or a fall, and turns nothing round.
SIDEWAYS = 0.15
ENTRANCE_SECONDS = 0.15
_BEATS_A_SECOND = {"idle": 5.0, "move": 12.0, "jump": 7.0, "attack": 16.0, "hurt": 14.0, "die": 16.0}
#: The strongest washes, of white and of a colour. A colour may last, so the art has to show through it.
_FLASH, _TINT = 0xA0, 0x40
_LOOPED = ("idle", "move")

#: `fixed` art ignores the heading, `mirrored` art faces left or right, and `turned` art points along it.
#: `tilted` art points along it too, but is never upside down. `modelled` art has a picture for each way.
Facing = Literal["fixed", "mirrored", "turned", "tilted", "modelled"]


class Art(NamedTuple):
    """Where an actor's masters come from. Actors that differ only in their stances share them."""

    key: Hashable
    pose: Callable[
        [str, int, int], Hashable
    ]  # from an action, its beat and a direction: equal ones look alike
    master: Callable[..., Steps[Master]]  # from a pose
    animated: bool = False  # its poses differ


#: An actor, its action, beat and direction, and then for a few its step of an entrance and its wash.
Request = tuple["Actor", str, int, int, int, Wash | None]


@dataclass(slots=True, eq=False)
class Actor:
    art: Art
    family: Hashable  # a stamp of its family may stand in while its own is made
    size: complex = 0j  # of its figure, in window pixels
    gait: str = "keeps still"
    trim: Trim = NO_TRIM
    facing: Facing = "fixed"
    directions: int = 1  # in a whole turn
    zoom: float = 1.0
    heading: float | None = None  # the one that it always has
    axis: float | None = None  # it points only this way or the opposite, as its body lies
    stride: float = 0.0  # pixels travelled in a beat, if its feet must keep pace
    cycle: int = BEATS["move"]
    feet: float = 0.0  # how far below its anchor it stands, if it is upright
    falls: bool = False  # it dies by falling over
    fallen: bool = False  # its entity lies as a corpse does, whatever its state
    enters: bool = False
    washed: bool = False  # it takes its entity's tint and opacity
    opacity: int = OPAQUE
    leftward: bool = False  # it faces left until its entity first goes sideways
    spun: bool = False  # the game spins its body, so only its motion says which side it faces
    plain: Callable[[], Stamp] | None = None  # quickly, the game's own flat shapes
    _counts: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        least = (
            {**BEATS, "idle": self.cycle, "move": self.cycle}
            if self.art.animated
            else dict.fromkeys(BEATS, 1)
        )
        self._counts = {action: max(least[action], len(GAITS[self.gait].get(action, ()))) for action in BEATS}

    def request(self, entity: Entity, time: float, sides: dict[int, int], step: int) -> Request:
        """The stamp that `entity` needs. A crowd's cost is here.

        `sides` remembers who last faced left. A loop's beats and a turn's directions are taken `step` apart.
        """
        action, beat, direction = "die" if self.fallen else entity.state, 0, 0
        if (count := self._counts[action]) > 1:
            if self.stride and action in _LOOPED:
                beat = int(entity.distance / self.stride) % count // step * step
            elif action in _LOOPED:
                beat = int(time * _BEATS_A_SECOND[action] + entity.id * 2.39) % count // step * step
            elif action == entity.state:
                beat = min(int(entity.state_age * _BEATS_A_SECOND[action]), count - 1)
            else:
                beat = count - 1
        if (facing := self.facing) != "fixed":
            heading = entity.heading if self.heading is None else self.heading
            if facing == "mirrored":
                across = entity.velocity[0] if self.spun else math.cos(heading)
                if across > SIDEWAYS or across < -SIDEWAYS:
                    direction = sides[entity.id] = across < 0
                else:
                    direction = sides.get(entity.id, self.leftward or entity.flip)
            else:
                if self.axis is not None:
                    heading = self.axis + math.pi * (math.cos(heading - self.axis) < -0.6)
                step = step if self.directions > 16 and self.heading is None else 1
                direction = round(heading * self.directions / math.tau / step) * step % self.directions
        entrance = 0
        # Nothing enters as the game starts. With no appearance, an age of 0 may be one that is not known.
        if (
            (age := entity.age) < ENTRANCE_SECONDS
            and self.enters
            and age + 0.05 < time
            and (age or entity.appearance)
        ):
            entrance = 1 + int(max(age, 0) / ENTRANCE_SECONDS * len(ENTRANCE))
        if self.washed and (entity.tint[3] or entity.opacity < 1.0):
            red, green, blue, strength = entity.tint
            tint = (
                red & 0xF8,
                green & 0xF8,
                blue & 0xF8,
                min(strength & 0xF0, _FLASH if min(red, green, blue) > 240 else _TINT),
            )
            return (
                self,
                action,
                beat,
                direction,
                entrance,
                (tint, round(max(entity.opacity, 0) * 16) * OPAQUE // 16),
            )
        return self, action, beat, direction, entrance, None

    def staging(self, request: Request) -> tuple[Transform, Trim, list[Wash]]:
        """What is to be done to the master for a stamp."""
        _, action, beat, direction, entrance, wash = request
        is_falling = action == "die" and self.falls
        stances = FALL if is_falling else GAITS[self.gait].get(action) or (Stance(),)
        squash, lean, lift, lunge, zoom, flash = stances[beat % len(stances)]
        zoom *= self.zoom * (ENTRANCE[entrance - 1] if entrance else 1)
        if self.facing in ("turned", "tilted") and action == "die":
            squash, zoom = 0, zoom * (1 - squash / 3)
        feet, span, trim = 1j * self.feet, abs(self.size) * 0.7, self.trim
        moved = Transform(shift=-feet).then(Transform(zoom * (1 + squash), zoom * 1j / (1 + squash)))
        shift = feet + complex(round(lunge * span), -round(lift * span))
        if is_falling:  # it comes to lie where it stood, on the floor
            shift += math.sin(-lean) * complex(self.size.imag / 2, -0.42 * self.size.real)
        moved = moved.then(rotation(lean)._replace(shift=shift)).then(self._turn(direction))
        if trim.pool and (action == "jump" or is_falling):
            trim = trim._replace(pool=None)
        if wash and wash[0][3] >= _TINT:
            trim = trim._replace(outline=wash[0][:3])
        washes = [wash] if wash else []
        if flash and not (wash and wash[0][3]):
            level = 255 * (flash > 0)
            washes.append(((level, level, level, round(255 * abs(flash))), OPAQUE))
        if self.opacity < OPAQUE:
            washes.append(((0, 0, 0, 0), self.opacity))
        return moved, trim, washes

    def _turn(self, direction: int) -> Transform:
        angle = math.tau * direction / self.directions
        if self.facing == "mirrored" and direction:
            return MIRROR
        if self.facing == "tilted" and math.cos(angle) < -1e-6:
            return MIRROR.then(rotation(angle - math.pi))
        return rotation(angle) if self.facing in ("turned", "tilted") else Transform()


#: An actor, and its anchor from the corner of its entity's box.
Placed = tuple[Actor, int, int]
