"""Boxes over time: joined into tracks, and read at any moment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.optimize import linear_sum_assignment

from anygame_sdk.frame import Array

LONGEST_GAP = 0.75  # seconds for which a thing may go unseen
_SURE = 0.9  # the score that a track must reach once
_GATE = 1.0
_OTHER_KIND = 0.3


@dataclass(frozen=True)
class BoxSighting:
    frame: int  # of the video
    kind: str
    #: Left, top, right and bottom in pixels; or x, y, z, length, height, width, yaw and focal length.
    values: tuple[float, ...]
    id: str | None = None
    score: float = 1.0


@dataclass(frozen=True)
class BoxTrack:
    kind: str
    times: Array  # (n,) rising
    values: Array  # (n, 4 or 8)

    @classmethod
    def of(cls, sightings: Sequence[BoxSighting], times: Sequence[float]) -> BoxTrack:
        kind = Counter(each.kind for each in sightings).most_common(1)[0][0]
        values = np.array([each.values for each in sightings], float)
        values[:, 6:7] = np.unwrap(values[:, 6:7], axis=0)
        return cls(kind, np.array([times[each.frame] for each in sightings]), values)

    def at(self, time: float, margin: float) -> Array | None:
        """Its values, or None when it is away. It counts as there for `margin` seconds around a sighting."""
        after = int(np.searchsorted(self.times, time))
        bridged = 0 < after < len(self.times) and self.times[after] - self.times[after - 1] <= max(
            LONGEST_GAP, 3 * margin
        )
        if not bridged and np.abs(self.times - time).min() > margin:
            return None
        if not bridged:
            return self.values[np.abs(self.times - time).argmin()]
        return np.array([np.interp(time, self.times, column) for column in self.values.T])

    def steadied(self) -> BoxTrack:
        """With a detector's jitter halved. Even motion is left as it is."""
        values, gaps = self.values.copy(), np.diff(self.times)[:, None]
        before, after = gaps[:-1], gaps[1:]
        between = (self.values[:-2] * after + self.values[2:] * before) / (before + after)
        values[1:-1] = (values[1:-1] + between) / 2
        return BoxTrack(self.kind, self.times, values)


def tracks_of(sightings: Iterable[BoxSighting], times: Sequence[float]) -> list[BoxTrack]:
    """Sightings with ids are joined by them, and others by where they are."""
    named: dict[str, list[BoxSighting]] = {}
    runs: list[list[BoxSighting]] = []
    for frame, group in groupby(sorted(sightings, key=lambda each: each.frame), lambda each: each.frame):
        loose: list[BoxSighting] = []
        for each in group:
            (loose if each.id is None else named.setdefault(each.id, [])).append(each)
        alive = [run for run in runs if times[frame] - times[run[-1].frame] <= LONGEST_GAP]
        runs += [[each] for each in _extend(alive, loose, times)]
    sure = [run for run in runs if any(each.score >= _SURE for each in run)]
    return [BoxTrack.of(run, times) for run in (*named.values(), *sure)]


def _extend(
    runs: list[list[BoxSighting]], fresh: list[BoxSighting], times: Sequence[float]
) -> list[BoxSighting]:
    """Give each run the sighting that suits it best, and return those that are left over."""
    if not (runs and fresh):
        return fresh
    expected = np.array([_expected(run, times[fresh[0].frame], times) for run in runs])[:, None]
    boxes = np.array([each.values for each in fresh])[None]
    sizes = np.sqrt((boxes[..., 2:] - boxes[..., :2]).prod(-1))
    costs = np.linalg.norm(expected - boxes, axis=-1) / sizes / np.sqrt(2)
    costs += _OTHER_KIND * np.array([[run[-1].kind != each.kind for each in fresh] for run in runs])
    taken = set()
    for row, column in zip(*linear_sum_assignment(np.minimum(costs, _GATE)), strict=True):
        if costs[row, column] < _GATE:
            runs[row].append(fresh[column])
            taken.add(column)
    return [each for column, each in enumerate(fresh) if column not in taken]


def _expected(run: list[BoxSighting], time: float, times: Sequence[float]) -> Array:
    """Its last box, moved on at the pace of its last few."""
    earlier, last = run[-4:][0], run[-1]
    shift = np.subtract(last.values, earlier.values).reshape(2, 2).mean(axis=0)
    span = times[last.frame] - times[earlier.frame]
    return last.values + np.tile(shift, 2) * (time - times[last.frame]) / (span or 1)
