"""Turning sightings into steady entities, with the help of the frames before and after."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.disk_arrays import DiskArrays

_BLOCK, _MARGIN = 192, 96  # frames that are smoothed at once, and those seen to either side
_MIN_SIGHTINGS = 3
_POSITION_SECONDS, _HEADING_SECONDS, _SIZE_SECONDS = 0.025, 0.07, 0.12  # sigmas of smoothing
_WOBBLE = 0.2  # a size that changes by less than this share stays as it is
_FACING_VIEWER = math.pi / 2

#: An entity in one frame, in world pixels.
STATE = np.dtype(
    [
        ("id", "i4"),
        ("label", "u1"),
        ("centre", "f4", 2),
        ("size", "f4", 2),
        ("velocity", "f4", 2),
        ("heading", "f4"),
        ("distance", "f4"),
        ("visible", "f4"),
    ]
)


@dataclass
class _Block:
    """The frames that are smoothed at once."""

    frames: range
    times: Array  # of the whole video
    fps: float
    last: dict[int, Array]  # each entity's state in the frame before them


def smoothed(sightings: DiskArrays, times: Array, bodies: Array) -> Iterator[Array]:
    """Each frame's states."""
    fps = 1 / float(np.median(np.diff(times))) if len(times) > 1 else 1.0
    last: dict[int, Array] = {}
    for start in range(0, len(times), _BLOCK):
        block = _Block(range(start, min(start + _BLOCK, len(times))), times, fps, last)
        frames, states = _block(sightings, block, bodies)
        order = np.argsort(frames, kind="stable")
        by_frame = np.split(states[order], np.searchsorted(frames[order], block.frames[1:]))
        last = {int(state["id"]): state for state in by_frame[-1]}
        yield from by_frame


def _block(sightings: DiskArrays, block: _Block, bodies: Array) -> tuple[Array, Array]:
    around = range(max(block.frames.start - _MARGIN, 0), min(block.frames.stop + _MARGIN, len(block.times)))
    each = [sightings[index] for index in around]
    seen, frames = np.concatenate(each), np.repeat(around, [len(one) for one in each])
    order = np.argsort(seen["id"], kind="stable")
    tracks = np.split(order, np.flatnonzero(np.diff(seen["id"][order])) + 1)
    tracks = [track for track in tracks if _is_real(seen[track], bodies, len(block.times))]
    fixtures = _fixtures([seen[track] for track in tracks], len(bodies))
    all_frames, all_states = [np.zeros(0, int)], [np.zeros(0, STATE)]
    for track in tracks:
        life, label = np.arange(frames[track[0]], frames[track[-1]] + 1), seen["label"][track[0]]
        inside = (life >= block.frames.start) & (life < block.frames.stop)
        if inside.any():
            states = _states(seen[track], frames[track], life, block, bodies[label], fixtures[label])
            all_states.append(_travelled(states[inside], block))
            all_frames.append(life[inside])
    return np.concatenate(all_frames), np.concatenate(all_states)


def _is_real(seen: Array, bodies: Array, frames: int) -> bool:
    """Not a flicker, nor a sliver along the window's edge or along something else."""
    if len(seen) < min(_MIN_SIGHTINGS, frames):
        return False
    return bool(seen["clear"].mean() > 0.5 or seen["area"].max() > 0.2 * bodies[seen["label"][0], 2])


def _fixtures(tracks: list[Array], labels: int) -> Array:
    """For each label, whether nearly all of its kind stand still."""
    still, total = np.zeros((2, labels))
    for seen in tracks:
        if len(centres := seen["centre"][seen["clear"]]):
            total[seen["label"][0]] += len(centres)
            still[seen["label"][0]] += len(centres) * (np.ptp(centres, axis=0).max() < 5)
    return still > 0.7 * total


def _states(seen: Array, frames: Array, life: Array, block: _Block, body: Array, fixture: bool) -> Array:
    """A track in every frame of its life, those where it was hidden included."""
    times, before = block.times[life], block.last.get(int(seen["id"][0]))
    states = np.zeros(len(life), STATE)
    states["id"], states["label"] = seen["id"][0], seen["label"][0]
    size = states["size"] = _sizes(seen, frames, life, body, before, block.fps)
    # At the window's edge, only the inner side was seen.
    centres = seen["centre"] + seen["cut"] * (seen["size"] - size[frames - life[0]]) / 2
    if (place := _standing(centres, seen["clear"], size[0], fixture)) is not None:
        stays = before is not None and np.abs(before["centre"] - place).max() < 3
        states["centre"] = before["centre"] if before is not None and stays else place
    else:
        path = _between(times, block.times[frames], centres)
        states["centre"] = _blurred(path, _POSITION_SECONDS * block.fps)
        if len(life) > 1 and (not fixture or _plainly_moves(centres[seen["clear"]], size[0])):
            velocity = np.gradient(_blurred(path, _HEADING_SECONDS * block.fps), times, axis=0)
            states["velocity"] = velocity * (np.hypot(*velocity.T) > 8)[:, None]
    fullness = body[2] / (body[0] * body[1])
    states["visible"][frames - life[0]] = np.where(
        seen["clear"], 1, (seen["area"] / (fullness * seen["size"].prod(axis=1))).clip(0, 1)
    )
    return states


def _sizes(seen: Array, frames: Array, life: Array, body: Array, before: Array | None, fps: float) -> Array:
    """One size for life, and its kind's if that is near, unless it plainly grows or shrinks."""
    clear = seen["clear"] if seen["clear"].sum() >= _MIN_SIGHTINGS else np.ones(len(seen), bool)
    sizes = seen["size"][clear]
    ranked = sizes[np.argsort(sizes.prod(axis=1))[np.array([1, 5, 9]) * len(sizes) // 10]]
    small, middle, large = np.sqrt(ranked.prod(axis=1))
    if large - small > 2 * _WOBBLE * middle + 2:
        return _blurred(_between(life, frames[clear], sizes), _SIZE_SECONDS * fps)
    size = ranked[1]
    for known in (body[:2],) if before is None else (before["size"], body[:2]):
        if (np.abs(size - known) <= _WOBBLE * known + 1).all():
            return np.tile(known, (len(life), 1))
    return np.tile(size, (len(life), 1))


def _standing(centres: Array, clear: Array, size: Array, fixture: bool) -> Array | None:
    """Where a track stands, or None if it moves."""
    trusted = centres[clear] if clear.sum() >= _MIN_SIGHTINGS else centres
    place = np.sort(trusted, axis=0)[len(trusted) // 2]
    away = np.abs(centres - place).max(axis=1)
    if fixture:
        return place if away.max() < max(size) + 3 and np.median(away) < 3 + max(size) / 4 else None
    return place if np.abs(trusted - place).max() <= 2 and away.max() < 2 + max(size) / 3 else None


def _plainly_moves(centres: Array, size: Array) -> bool:
    """One of a kind that stands still may seem to move when a passer-by hides it."""
    return len(centres) > 2 * _MIN_SIGHTINGS and np.ptp(centres, axis=0).max() > 3 * max(size)


def _travelled(states: Array, block: _Block) -> Array:
    """The states with their heading, which is the way that it last moved, and their distance."""
    before = block.last.get(int(states["id"][0]))
    moving = states["velocity"].any(axis=1)
    path = np.concatenate([states["centre"][:1] if before is None else [before["centre"]], states["centre"]])
    states["distance"] = np.cumsum(np.hypot(*np.diff(path, axis=0).T) * moving)
    states["distance"] += 0 if before is None else before["distance"]
    latest = np.maximum.accumulate(np.where(moving, np.arange(len(states)), -1))
    headings = np.arctan2(*states["velocity"].T[::-1])
    states["heading"] = np.append(headings, _FACING_VIEWER if before is None else before["heading"])[latest]
    return states


def _between(wanted: Array, known: Array, points: Array) -> Array:
    return np.column_stack([np.interp(wanted, known, values) for values in points.T])


def _blurred(points: Array, sigma: float) -> Array:
    """Mirrored about each end point, so that a steady movement keeps its speed to the last."""
    pad = math.ceil(3 * min(sigma, _MARGIN / 3))
    padded = np.pad(points, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    return ndimage.gaussian_filter1d(padded, min(sigma, pad / 3), axis=0, radius=pad)[pad:-pad]
