"""Which way art faces, where that is not the way that its entity last moved."""

from __future__ import annotations

import cmath
from collections.abc import Sequence

from anygame_sdk.frame import Entity, Frame
from anygame_sdk.looks.cast import Cast, KindArt
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.library import LIBRARY

_FRESH = 0.6  # game seconds for which a shooter faces its shot
_MOST = 12  # of the newest shots, which are traced back
_UPRIGHT = ("biped", "turret")


def aims_in(frame: Frame, cast: Cast) -> dict[int, float]:
    """Headings by id, for runners, for shooters, and for shots that have yet to move."""
    kinds = cast.kinds
    armed = {kind for kind, art in kinds.items() if _is_armed(art)}
    fired = {kind for kind, art in kinds.items() if art.role == "shot" and read_name(kind).part == "shot"}
    figures = [each for each in frame.entities if each.kind in armed] if armed else []
    shots = [each for each in frame.entities if each.kind in fired and each.age < _FRESH] if fired else []
    shots = sorted(shots, key=lambda each: -each.age)[-_MOST:]
    aims = _runners(frame, figures) if figures and cast.view == "side" else {}
    for shot in shots:
        if way := complex(*shot.velocity[:2]):
            muzzle = _place(shot, shot.age)
            shooter = min(figures, key=lambda each: abs(_place(each, shot.age) - muzzle), default=None)
            if shooter and abs(_place(shooter, shot.age) - muzzle) < 1.5 * max(shooter.box[2:]):
                aims[shooter.id] = cmath.phase(way)
        elif kinds[shot.kind].source != "game" and not shot.distance:
            others = (each for each in frame.entities if each.kind not in fired)
            if shooter := min(others, key=lambda each: abs(_place(each) - _place(shot)), default=None):
                aims[shot.id] = _leaving(shot, shooter)
    return aims


def _is_armed(art: KindArt) -> bool:
    if art.source != "library":
        return False
    return "tank" in art.art or (art.role in ("hero", "tower") and LIBRARY[art.art].plan in _UPRIGHT)


def _runners(frame: Frame, figures: Sequence[Entity]) -> dict[int, float]:
    """One that keeps its place faces the obstacles that come at it."""
    speeds = [each.velocity[0] for each in frame.entities if read_name(each.kind).part == "obstacle"]
    is_running = bool(speeds) and min(speeds) < 0 and max(speeds) <= 0
    return {each.id: 0.0 for each in figures if is_running and not each.velocity[0]}


def _leaving(shot: Entity, shooter: Entity) -> float:
    """Away from its shooter, and along its own length if it has one."""
    away, (width, height) = _place(shot) - _place(shooter), shot.box[2:]
    return cmath.phase(
        1j * away.imag if height > 1.5 * width else away.real if width > 1.5 * height else away
    )


def _place(entity: Entity, ago: float = 0.0) -> complex:
    return complex(*entity.position[:2]) - ago * complex(*entity.velocity[:2])
