"""Each entity's history in the video, read from the matches: when it shows, how well, and when it goes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from anygame_sdk.frame import Array
from anygame_server.evaluation.matching import Matches

#: The benchmark's frame counts are at this rate. They are applied as game time.
RATE = 24
_SHORT_LIVED = 12
_TOLERANCE = 4


class Clock:
    """Turns counts of frames at 24 fps into this clip's frames, however uneven."""

    def __init__(self, times: Array) -> None:
        steps = np.diff(times)
        self._usual = float(np.median(steps)) if len(steps) else 1 / RATE
        self.times = times
        self.durations = np.append(steps, self._usual)

    def within(self, seconds: float, count: int) -> bool:
        """Whether `seconds` is at most `count` frames at 24 fps, to the clip's nearest frame."""
        return seconds < count / RATE + 0.49 * self._usual

    def reaches(self, seconds: float, count: int) -> bool:
        return seconds > count / RATE - 0.49 * self._usual


@dataclass(frozen=True)
class EntityHistory:
    id: int
    kind: str
    rows: Array  # all its entity-frames
    judged: Array  # those that are owed and scored
    lasting: bool  # it is owed for 12 frames or more
    arrival: int  # the first frame in which it is owed
    onset: int | None  # the first frame from which the video shows it
    on_time: bool
    overstay: Array  # scored frames, before its entry or after its exit, in which its track is there alone
    lingers: bool | None  # None if the clip does not show it leave
    swapped: bool

    @property
    def matched(self) -> Array:
        return self.judged[self.judged["track"] >= 0]

    @property
    def temporal_match(self) -> float:
        return len(self.matched) / (len(self.judged) + len(self.overstay))

    @property
    def size(self) -> float:
        """The usual length of its box's longer side."""
        return float(np.median((self.judged["box"][:, 2:] - self.judged["box"][:, :2]).max(1)))


def read_histories(matches: Matches) -> list[EntityHistory]:
    """One for each entity that is owed in some scored frame."""
    clock = Clock(matches.times)
    tracks = dict(_grouped(matches.detections, "track"))
    holders = dict(_grouped(matches.entities[["frame", "id", "track", "owed"]], "track"))
    histories = []
    for id, rows in _grouped(matches.entities, "id"):
        owed = rows[rows["owed"]]
        judged = owed[matches.scored[owed["frame"]]]
        if not len(judged):
            continue
        early, late = (_overstay(rows, tracks, clock, side) for side in (-1, 1))
        onset = _onset(rows, judged, matches.scored)
        delay = None if onset is None else clock.times[onset] - clock.times[judged["frame"][0]]
        overstay = np.concatenate([early[::-1], late])
        left = not clock.within(clock.durations[rows["frame"][-1] + 1 :].sum(), _TOLERANCE)
        histories.append(
            EntityHistory(
                id,
                rows["kind"][0],
                rows,
                judged,
                lasting=clock.reaches(clock.durations[owed["frame"]].sum(), _SHORT_LIVED),
                arrival=int(owed["frame"][0]),
                onset=onset,
                on_time=delay is not None
                and clock.within(max(delay, clock.durations[early].sum()), _TOLERANCE),
                overstay=overstay[matches.scored[overstay]],
                lingers=not clock.within(clock.durations[late].sum(), _TOLERANCE) if left else None,
                swapped=_swapped(judged[judged["track"] >= 0], holders, clock),
            )
        )
    return histories


def _grouped(rows: Array, field: str) -> Iterator[tuple[int, Array]]:
    rows = rows[np.argsort(rows[field], kind="stable")]
    values, starts = np.unique(rows[field], return_index=True)
    return zip(values.tolist(), np.split(rows, starts)[1:], strict=True)


def _onset(rows: Array, judged: Array, scored: Array) -> int | None:
    """The first scored frame since its arrival in which it is matched, as it is in the next."""
    rows = rows[scored[rows["frame"]] & (rows["frame"] >= judged["frame"][0])]
    matched = rows["track"] >= 0
    starts = np.flatnonzero(matched[:-1] & matched[1:] if len(rows) > 1 else matched)
    return int(rows["frame"][starts[0]]) if len(starts) else None


def _overstay(rows: Array, tracks: dict[int, Array], clock: Clock, side: int) -> Array:
    """The frames, outwards from its entry (-1) or exit (1), in which its track goes on without an entity."""
    matched, edge = rows[rows["track"] >= 0][::side], rows["frame"][::side][-1]
    if not len(matched) or not clock.within(
        abs(clock.times[edge] - clock.times[matched["frame"][-1]]), _TOLERANCE
    ):
        return np.zeros(0, np.int32)
    track = tracks[int(matched["track"][-1])][::side]
    beyond = track[side * track["frame"] > side * edge]
    return beyond["frame"][~np.logical_or.accumulate(beyond["matched"])]


def _swapped(matched: Array, holders: dict[int, Array], clock: Clock) -> bool:
    """Whether it settles as another kind, or on a track that had settled on another entity."""
    if len(set(_settled(matched, "seen_as", clock, _SHORT_LIVED))) > 1:
        return True
    for track in _settled(matched, "track", clock)[1:]:
        held = holders[track]
        earlier = held[held["owed"] & (held["frame"] < matched["frame"][matched["track"] == track][0])]
        if _settled(earlier, "id", clock):
            return True
    return False


def _settled(rows: Array, field: str, clock: Clock, count: int = _TOLERANCE) -> list:
    """The values that a field keeps for more than `count` frames on end, in order."""
    runs = groupby(
        zip(rows[field].tolist(), clock.durations[rows["frame"]].tolist(), strict=True), lambda row: row[0]
    )
    return [value for value, run in runs if not clock.within(sum(time for _, time in run), count)]
