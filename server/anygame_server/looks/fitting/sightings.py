"""Cuts each kind's clearest appearances out of the targets, with the scenery that lay behind them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Progress
from anygame_server.looks.casting.traits import Traits, by_kind
from anygame_server.looks.fitting.network import own_grounds
from anygame_server.looks.fitting.plates import Plate, enlarged
from anygame_server.looks.fitting.reels import Reel
from anygame_server.looks.look import REACH, Look
from anygame_server.looks.painter import Painter
from anygame_server.looks.placement import Placement, place

_MAX_SIDE = 256
_MAX_SIGHTINGS = 1000
_LONG = 1.6  # a body longer than this may not fit in a square cut-out
_CLEAREST = 24  # this many of a kind's best sightings set the standard for the rest
_PIXELS_PER_KIND = 16 << 20
_PIXELS_IN_ALL = 320 << 20  # at seven bytes each


@dataclass
class Sightings:
    """One kind's cut-outs, all of one size and centred on the entity."""

    traits: Traits
    side: int
    stretched: bool  # the cut-outs follow a long body's shape, and are squeezed square
    spots: list[Placement] = field(default_factory=list)
    merits: list[float] = field(default_factory=list)
    cutouts: list[Array] = field(default_factory=list)  # uint8: target RGB, scenery RGB, trust


class _Candidate(NamedTuple):
    merit: float
    reel: int
    shot: int
    spot: Placement
    neighbours: list[Placement]


def collect_sightings(
    reels: Sequence[Reel], plates: Sequence[Plate], look: Look, progress: Progress
) -> dict[str, Sightings]:
    sightings, wanted = _choose(reels)
    plate_of = {plate.scene: plate for plate in plates}
    painter = Painter(look)
    for done, ((reel_index, shot), candidates) in enumerate(sorted(wanted.items())):
        progress("", done / len(wanted))
        reel = reels[reel_index]
        frame, target, clear = reel.read(reel.shots[shot].index)
        size = (target.shape[1], target.shape[0])
        behind = painter.scenery(frame, own_grounds(frame)).resize(size, Image.Resampling.BICUBIC)
        if plate := plate_of.get(reel.scenes[shot]):
            behind.paste(
                Image.fromarray(plate.picture), mask=Image.fromarray(enlarged(plate.seen, reel.scale))
            )
        layers = [Image.fromarray(target), behind, Image.fromarray(enlarged(clear, reel.scale)).convert("L")]
        for candidate in candidates:
            seen = sightings[candidate.spot.entity.kind]
            seen.spots.append(candidate.spot)
            seen.merits.append(candidate.merit)
            seen.cutouts.append(_cut(layers, candidate, seen, reel.scale))
    return sightings


def _choose(reels: Sequence[Reel]) -> tuple[dict[str, Sightings], dict[tuple[int, int], list[_Candidate]]]:
    random = np.random.default_rng(0)
    traits: dict[str, Traits] = {}
    source: dict[str, int] = {}
    found: dict[str, dict[object, _Candidate]] = defaultdict(dict)
    for r, reel in enumerate(reels):
        for s, shot in enumerate(reel.shots):
            for kind, entities in by_kind(shot).items():
                if source.setdefault(kind, r) == r:  # a kind's size is as its first clip had it
                    traits.setdefault(kind, Traits(kind, shot.time, entities[0].color)).watch(entities, shot)
            for merit, spot, neighbours in _rated(shot):
                # Something that stands still teaches nothing new after its first frame.
                view = (
                    reel.scenes[s],
                    spot.x // 2,
                    spot.y // 2,
                    round(spot.facing * 8),
                    round(spot.travel * 8),
                )
                found[spot.entity.kind][view] = _Candidate(
                    merit * random.uniform(0.8, 1), r, s, spot, neighbours
                )
    sightings, wanted = {}, defaultdict(list)
    for kind, candidates in found.items():
        best = sorted(candidates.values(), key=lambda candidate: -candidate.merit)[:_MAX_SIGHTINGS]
        body = float(np.median([candidate.spot.body for candidate in best[:_CLEAREST]]))
        least = 0.4 * best[:_CLEAREST][-1].merit
        best = [
            candidate for candidate in best if candidate.merit > least and candidate.spot.body > 0.7 * body
        ]
        side = min(max(2 * round(body * REACH * reels[0].scale / 2), 16), _MAX_SIDE)
        aspect = float(np.median([candidate.spot.aspect for candidate in best]))
        stretched = max(aspect, 1 / aspect) > _LONG and traits[kind].role != "shot"
        sightings[kind] = Sightings(traits[kind], min(2 * side, _MAX_SIDE) if stretched else side, stretched)
        for candidate in best[
            : min(_PIXELS_PER_KIND, _PIXELS_IN_ALL // len(found)) // sightings[kind].side ** 2
        ]:
            wanted[candidate.reel, candidate.shot].append(candidate)
    return sightings, wanted


def _rated(frame: Frame) -> Iterator[tuple[float, Placement, list[Placement]]]:
    """Each entity in plain view, rated by how large it is and how far it stands from others."""
    spots = place(frame)
    if not spots:
        return
    centres = np.array([(spot.x, spot.y) for spot in spots])
    distances, nearest = KDTree(centres).query(centres, list(range(1, min(len(spots), 7) + 1)))
    for i, spot in enumerate(spots):
        margin = min(spot.x, spot.y, frame.size[0] - spot.x, frame.size[1] - spot.y) / spot.body
        if margin < 0.3 or spot.entity.tint[3] > 12 or spot.entity.opacity < 0.9:
            continue
        gaps = {
            j: d / (spot.body + spots[j].body)
            for j, d in zip(nearest[i], distances[i], strict=True)
            if j != i
        }
        room = min(1.0, margin, *gaps.values())
        if room > 0.15:
            yield room**2 * spot.body, spot, [spots[j] for j, gap in gaps.items() if gap < 1.4]


def _cut(layers: list[Image.Image], candidate: _Candidate, seen: Sightings, scale: int) -> Array:
    spot, side = candidate.spot, seen.side
    stretch = math.sqrt(spot.aspect) if seen.stretched else 1.0
    wide, tall = spot.body * REACH / 2 * stretch, spot.body * REACH / 2 / stretch
    left, top, right, bottom = (
        v * scale for v in (spot.x - wide, spot.y - tall, spot.x + wide, spot.y + tall)
    )
    around = (math.floor(left) - 3, math.floor(top) - 3, math.ceil(right) + 3, math.ceil(bottom) + 3)
    box = (left - around[0], top - around[1], right - around[0], bottom - around[1])
    cutout = np.dstack(
        [
            np.asarray(layer.crop(around).resize((side, side), Image.Resampling.LANCZOS, box))
            for layer in layers
        ]
    )
    ys, xs = ((np.indices((side, side)) + 0.5) / side * 2 - 1) * np.array([tall, wide])[:, None, None]
    trust = (cutout[..., -1] > 250) * 255.0
    for other in candidate.neighbours:
        apart = np.hypot(xs + spot.x - other.x, ys + spot.y - other.y) / other.body
        trust *= ((apart - 0.6) / 0.5).clip(0.02, 1)
    cutout[..., -1] = trust
    return cutout
