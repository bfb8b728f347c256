"""Body plans: how each sort of limb moves in each action, as data."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from anygame_sdk.frame import Array
from anygame_sdk.looks.finishes.contours import Contour, bounds
from anygame_sdk.looks.library.svg import Artwork

#: The pictures in each action. Those of `idle` and `move` loop, and the others hold their last.
BEATS: Mapping[str, int] = {"idle": 6, "move": 6, "jump": 2, "attack": 4, "hurt": 3, "die": 4}


class Move(NamedTuple):
    """What is done to a limb, about its pivot."""

    turn: float = 0.0  # radians clockwise
    slide: float = 0.0  # forward, as a share of the drawing's length
    long: float = 1.0  # its scale across the picture
    tall: float = 1.0


#: A `Move` for each of a drawing's limbs.
Pose = tuple[Move, ...]
#: For each action, a limb's moves in turn. It is at rest in an action that is left out.
Motion = Mapping[str, tuple[Move, ...]]


def _swing(field: str, size: float, middle: float = 0.0) -> tuple[Move, ...]:
    """One cycle, in which beats half a cycle apart are opposite."""
    return tuple(
        Move()._replace(**{field: middle + size * wave}) for wave in (0, 0.85, 0.85, 0, -0.85, -0.85)
    )


def _each(field: str, *values: float) -> tuple[Move, ...]:
    return tuple(Move()._replace(**{field: value}) for value in values)


def _always(moves: tuple[Move, ...], **others: tuple[Move, ...]) -> Motion:
    return {"idle": moves, "move": moves, "jump": moves[1:], "attack": moves, "hurt": moves[:1]} | others


_ROLL = _each("turn", *(math.tau * beat / 12 for beat in range(6)))
_RECOIL: Motion = {"attack": _each("slide", -0.09, -0.06, -0.03, 0)}
_STRIKE: Motion = {
    "move": _swing("turn", 0.14),
    "attack": _each("turn", 0.5, 1.25, 1.05, 0.6),
    "die": _each("turn", -0.12),
}
_WAVE = _always(_swing("turn", 0.16), move=_swing("turn", 0.26))

_USUAL: Mapping[str, Motion] = {
    "leg": {"move": _swing("turn", 0.62), "jump": _each("turn", 0.55), "attack": _each("turn", 0.3)},
    "arm": {
        "move": _swing("turn", -0.5),
        "jump": _each("turn", -0.6),
        "attack": _each("turn", -0.5, -0.9, -0.6, -0.2),
    },
    "wing": _always(_swing("turn", 0.42)),
    "tail": _WAVE,
    "fin": _WAVE,
    "wheel": {"move": _ROLL, "jump": _ROLL},
    "rotor": _always(_ROLL),
    "head": {
        "move": _swing("turn", 0.04),
        "attack": _each("turn", 0.1, 0.18, 0.1, 0),
        "hurt": _each("turn", -0.2),
    },
    "flame": _always(tuple(Move(long=1 + wave, tall=1 - wave / 2) for wave in (0, 0.16, -0.12) * 2)),
    "weapon": _RECOIL,
}
_FROM_ABOVE: Mapping[str, Motion] = {
    "leg": {"move": _swing("slide", 0.16)},
    "wing": _always(_swing("tall", 0.26, 0.78)),
    "arm": {"move": _swing("slide", -0.05), "attack": _each("slide", 0.05, 0.12, 0.08, 0)},
    "wheel": {},
}
#: Where a plan differs from those, in both views.
PLANS: Mapping[str, Mapping[str, Motion]] = {
    "biped": {},
    "quadruped": {},
    "flyer": {"leg": {}},
    "swimmer": {"leg": _WAVE, "arm": _WAVE, "wing": _WAVE},
    "crawler": {"leg": {"move": _swing("turn", 0.26)}, "arm": _WAVE},
    "blob": {"leg": _WAVE, "arm": _WAVE},
    "wheeled": {"leg": {"move": _swing("turn", 0.2)}, "arm": {}, "wing": {}, "fin": {}},
    "craft": {"wing": {}, "fin": {}, "tail": {}},
    "turret": {"leg": {}, "arm": _RECOIL},
    "spinner": {},
    "ball": {},
    "still": {"leg": {}, "arm": {}},
}
_OPPOSED = ("leg", "arm", "wing", "tail", "fin")  # every other one of these moves the opposite way


def pose_of(art: Artwork, view: str, action: str, beat: int) -> Pose:
    moves = []
    for limb, motion in zip(art.limbs, _motions(art, view), strict=True):
        cycle = motion.get(action) or (Move(),)
        move = cycle[beat % len(cycle)]
        if limb.rank % 2 and limb.name in _OPPOSED:
            move = move._replace(turn=-move.turn, slide=-move.slide)
        moves.append(move)
    return tuple(moves)


def posed(art: Artwork, contours: list[Contour], pose: Pose) -> Iterator[Contour]:
    """`contours`, which are those of `art` in any colours, with their limbs moved."""
    for contour in contours:
        if contour.limb is None or (move := pose[contour.limb]) == Move():
            yield contour
            continue

        def moved(points: Array, pivot: complex = art.limbs[contour.limb].pivot, move: Move = move) -> Array:
            local = points - pivot
            local = (local.real * move.long + 1j * move.tall * local.imag) * cmath.rect(1, move.turn)
            return local + pivot + move.slide * art.size.real

        yield contour.moved(moved)


@lru_cache(maxsize=256)
def _motions(art: Artwork, view: str) -> list[Motion]:
    table = {**_USUAL, **(_FROM_ABOVE if view == "top" else {}), **PLANS[art.plan]}
    motions = []
    for index, limb in enumerate(art.limbs):
        low, high = bounds(contour for contour in art.contours if contour.limb == index)
        width, height, motion = (high - low).real, (high - low).imag, table[limb.name]
        is_blade = (
            height > 1.15 * width and limb.pivot.imag > low.imag + 0.58 * height
        )  # upright, and held low
        if limb.name == "weapon" and art.plan in ("biped", "flyer") and view == "side" and is_blade:
            motion = _STRIKE
        elif limb.name == "rotor" and view == "side" and max(width / height, height / width) > 1.8:  # edge on
            motion = _always(_each("long" if width > height else "tall", 1, 0.7, 0.3, 1, 0.7, 0.3))
        motions.append(motion)
    return motions
