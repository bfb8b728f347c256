"""Linking detections into tracks, by place, size and kind alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import around, sizes, touching
from anygame_server.evaluation.detection import SURE, Detections

_MEMORY = 0.25  # seconds that a track survives unseen, and that a sure detection vouches for it
_FASTEST = 400.0  # pixels a second that a track may stray from its course, beyond its own size
_LARGEST_TABLE = 250_000  # pairs; past this, only those worth something are held


@dataclass(slots=True)
class _Track:
    number: int
    time: float
    place: Array
    size: float
    kind: str
    velocity: Array | None = None

    def expected(self, time: float) -> Array:
        return self.place if self.velocity is None else self.place + self.velocity * (time - self.time)

    def follow(self, time: float, place: Array, size: float, kind: str) -> None:
        velocity = (place - self.place) / max(time - self.time, 1e-3)
        self.velocity = velocity if self.velocity is None else 0.6 * self.velocity + 0.4 * velocity
        self.time, self.place, self.size, self.kind = time, place, size, kind


def best_pairs(rows: Array, columns: Array, worth: Array, shape: tuple[int, int]) -> Array:
    """Which of these pairs, given in order, make the one-to-one pairing of most total worth.

    `shape` counts the rows and columns. A pair that is worth nothing is never chosen.
    """
    useful = np.flatnonzero(worth > 0)
    rows, columns, worth, (height, width) = rows[useful], columns[useful], worth[useful], shape
    partners = np.full(height, -1)
    if height * width <= _LARGEST_TABLE:
        table = np.zeros(shape)
        table[rows, columns] = worth
        paired, chosen = linear_sum_assignment(table, maximize=True)
    else:
        # Each row has a spare column that is worth nothing, since this solver pairs every row. It can
        # loop for ever on fractions, and takes 0 for no pair.
        spare = np.arange(height)
        weights = np.append(np.rint(worth.astype(float) * 1e6), np.zeros(height)) + 1
        places = np.append(rows, spare), np.append(columns, width + spare)
        graph = csr_matrix((weights, places), (height, width + height))
        paired, chosen = min_weight_full_bipartite_matching(graph, maximize=True)
    partners[paired] = chosen
    return useful[partners[rows] == columns]


def link(times: Sequence[float], found: Sequence[Detections]) -> list[Array]:
    """Each detection's track, or -1 for an unsure one that no sure one vouches for. No gap is filled in."""
    live: list[_Track] = []
    numbers, count = [], 0
    for index, (time, detections) in enumerate(zip(times, found, strict=True)):
        step = time - times[max(index - 1, 0)]
        live = [track for track in live if time - step - track.time <= _MEMORY]
        rows, columns = _continuations(live, detections, time, step)
        continued = {column: live[row] for row, column in zip(rows.tolist(), columns.tolist(), strict=True)}
        states = zip(detections.centroids, sizes(detections.boxes).tolist(), detections.kinds, strict=True)
        for column, state in enumerate(states):
            if column in continued:
                continued[column].follow(time, *state)
            else:
                live.append(continued.setdefault(column, _Track(count, time, *state)))
                count += 1
        numbers.append(np.array([continued[column].number for column in range(len(detections))], np.int32))
    return _vouched(times, found, numbers, count)


def _continuations(
    live: list[_Track], detections: Detections, time: float, step: float
) -> tuple[Array, Array]:
    """The tracks that go on, and the detection that each goes on with."""
    places = np.array([track.expected(time) for track in live]).reshape(-1, 2)
    size = np.array([track.size for track in live]).clip(1)
    stray = np.array([_FASTEST * (3 if track.velocity is None else 1) for track in live])
    reach = 0.6 * size + stray * min(step, 0.1)
    rows, columns = touching(around(places, reach[:, None]), around(detections.centroids))
    distance = np.linalg.norm(places[rows] - detections.centroids[columns], axis=-1) / reach[rows]
    growth = np.abs(np.log2(sizes(detections.boxes).clip(1)[columns] / size[rows]))
    unlike = np.array([track.kind for track in live], object)[rows] != detections.kinds[columns]
    stale = np.array([time - step - track.time for track in live])[rows] / _MEMORY
    worth = (1 - distance - 0.4 * growth - 0.2 * unlike).clip(0)
    worth = worth * (1 - 0.3 * stale) * (0.5 + detections.scores.clip(0, SURE)[columns])
    best = best_pairs(rows, columns, worth, (len(live), len(detections)))
    return rows[best], columns[best]


def _vouched(
    times: Sequence[float], found: Sequence[Detections], numbers: list[Array], count: int
) -> list[Array]:
    kept = [np.zeros(len(each), bool) for each in numbers]
    for order in (range(len(times)), range(len(times))[::-1]):
        sure_at = np.full(count, np.inf)
        for index in order:
            sure_at[numbers[index][found[index].scores >= SURE]] = times[index]
            kept[index] |= np.abs(sure_at[numbers[index]] - times[index]) <= _MEMORY
    return [np.where(keep, each, -1) for keep, each in zip(kept, numbers, strict=True)]
