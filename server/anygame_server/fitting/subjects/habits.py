"""Decides how a kind's art answers to its entity: fixed, mirrored, turned like an arrow, or with facings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from anygame_sdk.frame import Array
from anygame_server.fitting.subjects.cutouts import Cutouts
from anygame_server.fitting.subjects.evidence import Evidence
from anygame_server.fitting.subjects.poses import Kernel
from anygame_server.fitting.subjects.sightings import LONERS, Kind
from anygame_server.fitting.subjects.thumbnails import compare

_JUDGES = 120  # the clearest sightings decide
_FAINT = 0.02  # a miss too small to choose between habits
_FREEHAND = 0.08  # a miss from which a blend of the sightings is a blur


@dataclass(frozen=True)
class Habit:
    kernel: Kernel = field(default_factory=Kernel)
    turns: bool = False
    mirrors: bool = False  # when the game mirrors its own picture
    miss: float | None = None  # how badly a sighting is foretold by the rest, as a share of the picture
    freehand: bool = False  # no two sightings are alike, so the best are copied and not blended

    def stance(self, kind: Kind, part: slice = slice(None)) -> tuple[Array, Array | None]:
        """Whether each sighting is mirrored, and how far it is turned."""
        return kind.flips[part] & self.mirrors, kind.poses.facing[part] if self.turns else None


def assumed_habit(game_turns: bool) -> Habit:
    """Where the pictures cannot say, art turns only if the game's own drawing does."""
    return Habit(turns=game_turns, mirrors=not game_turns)


def find_habit(kind: Kind, cutouts: Cutouts, game_turns: bool) -> Habit:
    judges = slice(_JUDGES)
    poses = kind.poses[judges]
    if len(poses.facing) == 1:
        return assumed_habit(game_turns)

    def judged(handicap: float, habit: Habit, *, faces: bool = False) -> tuple[float, Habit]:
        evidence = Evidence(poses, *compare(cutouts[judges], *habit.stance(kind, judges)))
        kernel = evidence.choose(faces=faces, walks=not kind.in_3d and (game_turns or not habit.turns))
        miss = evidence.miss(kernel)
        return handicap * (miss + _FAINT), replace(habit, kernel=kernel, miss=miss)

    varied = abs(np.exp(1j * poses.facing).mean()) < 0.995
    options = [judged(1.0, Habit(mirrors=True))] if kind.flips.any() or not varied else []
    if varied:
        score, habit = judged(1.05, Habit(), faces=True)
        if habit.kernel.faces or not options:
            options.append((score, replace(habit, mirrors=not habit.kernel.faces)))
    if not kind.in_3d and (varied or game_turns):
        options.append(judged(0.8 if game_turns or kind.traits.role == "shot" else 1.3, Habit(turns=True)))
    best = min(options, key=lambda option: option[0])[1]
    return _finer(best) if len(kind.sightings) > _JUDGES else best


def _finer(habit: Habit) -> Habit:
    """Hundreds of sightings can place details, such as eyes, that the judges' thumbnails could not."""
    kernel = habit.kernel
    finer = replace(
        kernel,
        facing_width=min(kernel.facing_width, 0.7),
        phase_width=min(kernel.phase_width, 1.5),
        by_both=kernel.by_both and max(kernel.by_both, 2 * kernel.by_phase),
        noise=min(kernel.noise, max((habit.miss or 0) / 3, 0.005)),
    )
    return replace(habit, kernel=finer)


def with_freehand(habits: Mapping[str, Habit], kinds: Mapping[str, Kind]) -> dict[str, Habit]:
    """A walker may only have been caught in mid-stride, so a painter is judged by the steadiest kinds."""
    misses = [habit.miss for habit in habits.values() if habit.miss is not None]
    loose = bool(misses) and float(np.quantile(misses, 0.2)) > _FREEHAND

    def freehand(habit: Habit, kind: Kind) -> bool:
        if kind.in_3d and habit.kernel.faces and len(kind.sightings) > LONERS:
            return False  # it is the camera's height and the body's lean that make these differ
        if habit.miss is None:
            return loose
        return habit.miss > _FREEHAND and not habit.kernel.stride and (loose or not habit.kernel.faces)

    return {name: replace(habit, freehand=freehand(habit, kinds[name])) for name, habit in habits.items()}
