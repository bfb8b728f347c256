"""Chooses the appearances of each kind that are worth learning from."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.casting.traits import Traits, by_kind
from anygame_sdk.looks.look import MAX_REACH, REACH
from anygame_sdk.looks.placement import Placement, place
from anygame_server.fitting.bare import overhang
from anygame_server.fitting.selections import FrameSelection
from anygame_server.fitting.subjects.poses import SightedPoses

#: This many sightings that stand most alone come first.
LONERS = 12
_POSED_DENSITY = 1.35  # texels to a pixel
_MAX_SIDE = 320
_MAX_SIGHTINGS = 1500
_FEW = 80  # sightings enough for one picture
_LONG = 1.5  # a body longer than this may not fit in a square cell
_TEXELS_PER_KIND = 4 << 20
_TEXELS_IN_ALL = 60 << 20
_SHOTS, _PIXELS = 320, 160 << 20  # of all the finished videos together; they are held in memory


class Sighting(NamedTuple):
    selection: int
    shot: int
    spot: Placement
    merit: float  # 1 for a large entity that nothing hides
    solitude: float  # 1 when no other is near


@dataclass(frozen=True)
class SightedKind:
    """What is known of a kind before its art is looked at."""

    traits: Traits
    side: int  # of its cell, in texels
    stretched: bool  # its cell follows a long body's shape
    sightings: list[Sighting]
    reach: float  # bodies across its cell

    @property
    def in_3d(self) -> bool:
        return self.sightings[0].spot.in_3d

    @cached_property
    def poses(self) -> SightedPoses:
        return SightedPoses(*np.array([(s.spot.facing, s.spot.travel) for s in self.sightings]).T)

    @property
    def aspect(self) -> float:
        """Of its cell, as it usually is."""
        return float(np.median([s.spot.aspect for s in self.sightings])) if self.stretched else 1.0

    @cached_property
    def flips(self) -> Array:
        return np.array([s.spot.entity.flip for s in self.sightings])

    def span(self, spot: Placement) -> tuple[float, float]:
        """The width and height of its cell in window pixels."""
        stretch = math.sqrt(spot.aspect) if self.stretched else 1.0
        return self.reach * spot.body * stretch, self.reach * spot.body / stretch


def choose_sightings(selections: Sequence[FrameSelection]) -> dict[str, SightedKind]:
    traits: dict[str, Traits] = {}
    found: dict[str, dict[object, Sighting]] = defaultdict(dict)
    pixels = [math.prod(shot.size) * each.scale**2 for each in selections for shot in each.shots]
    every = math.ceil(max(len(pixels) / _SHOTS, sum(pixels) / _PIXELS))
    for r, selection in enumerate(selections):
        for s, shot in list(enumerate(selection.shots))[:: 1 if selection.painted else every]:
            for kind, entities in by_kind(shot).items():
                traits.setdefault(kind, Traits(kind, shot.time, entities[0].color)).watch(entities, shot)
            for spot, merit, solitude in _rated(shot):
                # Something that stands still teaches nothing new until its neighbours move off.
                view = selection.scenes[s], round(spot.x * 4), round(spot.y * 4), *_pose(spot, 64, 32)
                views = found[spot.entity.kind]
                if view not in views or merit > views[view].merit:
                    views[view] = Sighting(r, s, spot, merit, solitude)
    allowance = min(_TEXELS_PER_KIND, _TEXELS_IN_ALL // max(len(found), 1))
    return {
        kind: _shortlist(traits[kind], list(views.values()), selections[0].scale, allowance)
        for kind, views in found.items()
    }


def _pose(spot: Placement, facings: int, steps: int) -> tuple[int, int]:
    return round(spot.facing / math.tau * facings) % facings, round(spot.travel * steps)


def _rated(frame: Frame) -> Iterator[tuple[Placement, float, float]]:
    """Each entity in view, with its `merit` and `solitude` before its size is counted."""
    spots = place(frame)
    if not spots:
        return
    centres, bodies = np.array([(s.x, s.y) for s in spots]), np.array([s.body for s in spots])
    distances, nearest = KDTree(centres).query(centres, list(range(1, min(len(spots), 7) + 1)))
    gaps, own = distances / (bodies[:, None] + bodies[nearest]), np.arange(len(spots))[:, None]
    in_front, any_side = (np.where(which, gaps, 1).min(axis=1) for which in (nearest > own, nearest != own))
    margins = np.minimum(centres, frame.size - centres).min(axis=1) / bodies
    for spot, front, gap, margin in zip(spots, in_front, any_side, margins, strict=True):
        if margin > 0:
            usual = spot.entity.tint[3] <= 12 and spot.entity.opacity > 0.9 and spot.entity.state != "die"
            merit = min(max(min(1.5 * front, 2.5 * gap, margin + 0.3), 0.05), 1) * (1 if usual else 0.01)
            yield spot, float(merit), float(min(gap, 1))


def _shortlist(traits: Traits, sightings: list[Sighting], scale: int, allowance: int) -> SightedKind:
    sightings = [s for s in sightings if s.merit > 0.01] or sightings  # a flash is better than nothing
    clear = 0.6 * max(s.merit for s in sightings)
    sizes = [s.spot.body for s in sightings if s.merit >= clear]
    body = float(np.quantile(sizes, 0.98 if sightings[0].spot.in_3d else 0.9, method="higher"))
    if sightings[0].spot.in_3d:  # a far one is small, and pale with haze
        sightings = [s for s in sightings if s.spot.body > 0.55 * body]
    sightings = [s._replace(merit=s.merit * min(s.spot.body / body, 1) ** 2) for s in sightings]
    aspect = float(np.median([s.spot.aspect for s in sightings]))
    length = max(aspect, 1 / aspect)
    stretched = length > _LONG and (traits.role != "shot" or length > 3)
    reach = min(float(np.quantile([overhang(s.spot) for s in sightings], 0.5, method="lower")) + 1, MAX_REACH)
    span = reach * body * (math.sqrt(length) if stretched else 1)
    facings = len({_pose(s.spot, 16, 0)[0] for s in sightings})
    posed = traits.role != "shot" and (facings > 2 or max(s.spot.travel for s in sightings) > 1)
    # Two texels to a pixel keep every edge wherever it falls. Among many poses, fewer are as good.
    density: float = max(2, scale)
    if posed and facings > 2 and len(sightings) > _FEW:
        density = scale if _on_the_grid(sightings, span) else max(_POSED_DENSITY, scale)
    side = min(max(2 * round(span * density / 2), 16), _MAX_SIDE)
    most = min(max(allowance // side**2, LONERS), _MAX_SIGHTINGS if posed else _FEW)
    return SightedKind(traits, side, stretched, _ranked(sightings)[:most], reach)


def _on_the_grid(sightings: list[Sighting], span: float) -> bool:
    """Whether every cell is the same square of whole pixels, as in a game that draws at whole numbers."""
    return all(
        REACH * s.spot.body == span and s.spot.x % 1 == s.spot.y % 1 == span % 2 == 0 for s in sightings
    )


def _ranked(sightings: list[Sighting]) -> list[Sighting]:
    """The loners, then the clearest of each facing, then the second clearest of each, and so on.

    What lies behind a sighting is no fault in the rest: its alpha is learned from backgrounds that differ.
    """
    by_solitude = sorted(sightings, key=lambda s: -s.merit * s.solitude)
    random, turn, places = np.random.default_rng(0), Counter[int](), []
    rest = sorted(by_solitude[LONERS:], key=lambda s: -s.merit * random.uniform(0.6, 1))
    for sighting in rest:
        facing = _pose(sighting.spot, 32, 0)[0]
        turn[facing] += 1
        places.append(turn[facing] / sighting.merit**2)
    return by_solitude[:LONERS] + [rest[index] for index in np.argsort(places)]
