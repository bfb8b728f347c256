"""Works out how a kind's picture depends on its facing and its travel, and learns each pose."""

from __future__ import annotations

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from anygame_server.looks.fitting.matting import guess_alpha, matte, split
from anygame_server.looks.fitting.sightings import Sightings
from anygame_server.looks.look import Subject

_THUMBNAIL = 24
_BINS = 16
_PHASES = 6
_STRIDES = (0.6, 6.0)  # the shortest and longest cycles looked for, in body lengths
_PER_POSE = 24


def fit_subject(kind: str, seen: Sightings) -> Subject:
    cutouts = torch.from_numpy(np.stack(seen.cutouts))
    facing = torch.tensor([spot.facing for spot in seen.spots], dtype=torch.float32)
    travel = torch.tensor([spot.travel for spot in seen.spots], dtype=torch.float32)
    in_3d = seen.spots[0].in_3d
    thumbnails = torch.cat([_thumbnails(part) for part in cutouts.split(64)])
    bins = (facing / math.tau * _BINS).round().long() % _BINS
    as_one = torch.zeros_like(bins)

    plain, by_facing = _variance(thumbnails, as_one), _variance(thumbnails, bins)
    upright = _unturned(thumbnails, facing)
    enough = 0.9 * plain if seen.traits.role == "shot" else min(0.5 * plain, 2 * by_facing + 0.1 * plain)
    turns = not (in_3d or seen.stretched) and _variance(upright, as_one) < enough
    stride = (
        0.0 if in_3d else _find_stride(upright if turns else thumbnails, as_one if turns else bins, travel)
    )
    if stride:  # a hop changes a picture far more than a face does, so take the cycle out before judging
        average = thumbnails.mean(0)
        for mask, rows in _residuals(thumbnails, (travel / stride % 1 * _BINS).long()):
            thumbnails[mask] = average + rows.view(-1, *average.shape)
    # Props that stand one way in one clip and another way in the next differ by clip, not by facing.
    can_face = seen.traits.pace > 0 or len(bins.unique()) > 2
    faces = can_face and not turns and _variance(thumbnails, bins) < 0.9 * _variance(thumbnails, as_one)
    facings = 1 if not faces else 32 if in_3d else 8 if stride else 16
    phases = _PHASES if stride else 1

    doubt = 1 - torch.tensor(seen.merits) / max(seen.merits)  # among equals, the clearer sighting wins
    sheet = torch.zeros(facings, phases, 4, seen.side, seen.side)
    for f in range(facings):
        for p in range(phases):
            # How far each sighting is from this pose, in steps between poses.
            apart = 0.01 * doubt
            if faces:
                apart += (1.5 * facings * _wrapped(facing / math.tau - f / facings)) ** 2
            if stride:
                apart += (phases * _wrapped(travel / stride - p / phases)) ** 2
            sheet[f, p] = _learn_pose(cutouts, apart, facing if turns else None)
    pixels = (sheet * 255).round().clamp(0, 255).to(torch.uint8).permute(0, 1, 3, 4, 2).numpy()
    return Subject(kind, seen.traits.role, seen.traits.bulk, pixels, stride, turns, in_3d, seen.stretched)


def _learn_pose(cutouts: Tensor, apart: Tensor, headings: Tensor | None) -> Tensor:
    nearest = apart.argsort()[:_PER_POSE]
    excess = apart[nearest] - apart[nearest[0]]
    width = excess[: _PER_POSE // 4].max().clamp(0.005, 0.25)  # narrow where sightings are plenty
    weights = (-excess / width).exp()
    nearest, weights = nearest[weights > 0.02], weights[weights > 0.02]
    planes = split(cutouts[nearest])
    target, scenery, trust = planes if headings is None else (_unturned(x, headings[nearest]) for x in planes)
    return matte(target, scenery, trust.clamp(0, 1) * (weights / weights.sum())[:, None, None, None])


def _thumbnails(cutouts: Tensor) -> Tensor:
    """Small pictures of the subject alone, good enough to tell poses apart."""
    target, scenery, trust = split(cutouts)
    solid = (guess_alpha(target, scenery) * 2 - 1).clamp(0, 1) * trust
    return functional.adaptive_avg_pool2d(torch.cat([target * solid, solid], dim=1), _THUMBNAIL)


def _unturned(pictures: Tensor, headings: Tensor) -> Tensor:
    cos, sin, zero = headings.cos(), headings.sin(), torch.zeros_like(headings)
    matrices = torch.stack([cos, -sin, zero, sin, cos, zero], dim=1).view(-1, 2, 3)
    grid = functional.affine_grid(matrices, list(pictures.shape), align_corners=False)
    return functional.grid_sample(pictures, grid, "bicubic", "border", align_corners=False)


def _residuals(thumbnails: Tensor, bins: Tensor) -> list[tuple[Tensor, Tensor]]:
    """For each bin, which thumbnails it holds and how they differ from its mean."""
    members = [bins == value for value in bins.unique()]
    return [(mask, (thumbnails[mask] - thumbnails[mask].mean(0)).flatten(1)) for mask in members]


def _variance(thumbnails: Tensor, bins: Tensor) -> float:
    """The variance left within bins, plus a floor that keeps faint noise from deciding anything."""
    groups = _residuals(thumbnails, bins)
    left = sum(float((rows**2).sum()) for _, rows in groups) / max(len(bins) - len(groups), 1)
    return left + 0.01 * float((thumbnails**2).sum()) / len(bins)


def _find_stride(thumbnails: Tensor, bins: Tensor, travel: Tensor) -> float:
    """The travel over which the picture repeats, from a periodogram; 0 when it does not."""
    span = float(travel.max() - travel.min())
    if min(span, float(travel.median())) < _STRIDES[0] or len(travel) < 4 * _PHASES:
        return 0.0
    rates = torch.linspace(1 / _STRIDES[1], 1 / _STRIDES[0], min(max(int(span * 40), 400), 8000))
    explained = torch.zeros(len(rates))
    for mask, rows in _residuals(thumbnails, bins):
        gram = rows @ rows.T
        for harmonic, weight in ((1, 1.0), (2, 0.9)):  # a walk bobs twice in each cycle
            angles = math.tau * harmonic * rates[:, None] * travel[mask]
            for wave in (angles.cos(), angles.sin()):
                explained += weight * 2 * ((wave @ gram) * wave).sum(1) / len(rows)
    gain = float(explained.max() - explained.median()) / (len(bins) * _variance(thumbnails, bins))
    return 1 / float(rates[explained.argmax()]) if gain > 0.12 + 2 / math.sqrt(len(bins)) else 0.0


def _wrapped(laps: Tensor) -> Tensor:
    return laps - laps.round()
