"""Telling which entities a picture has left in flat colour."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import kind_color
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_server.evaluation.presence import Presence, overlaid
from anygame_server.evaluation.shadows import RING, sample

#: A difference in RGB as luma and two chromas, each over what a video codec may change it by.
_TOLERANCES = np.array([[0.299, -0.169, 0.5], [0.587, -0.331, -0.419], [0.114, 0.5, -0.081]], np.float32)
_TOLERANCES /= (12, 20, 20)
_SAMPLES = 150  # pixels of an entity, at least, before some are skipped
_LEAST_INNER = 6
_LEAST_PLAIN = 60  # inner pixels; smaller art is often of one colour


class FlatTest:
    """Takes frames in order. A hit flash is flat in any art, so an entity keeps its verdict through one."""

    def __init__(self) -> None:
        self._flat: set[int] = set()

    def __call__(self, frame: Frame, coverage: Coverage, present: Presence, picture: Array) -> Array:
        flashing = np.array([frame.entities[row].tint[3] > 127 for row in present.rows], bool)
        before = np.isin(present.ids, list(self._flat))
        flat = np.where(flashing, before, _left_flat(frame, coverage, present, picture))
        self._flat = set(present.ids[flat].tolist())
        return flat


def _left_flat(frame: Frame, coverage: Coverage, present: Presence, picture: Array) -> Array:
    """Whether each of `present` shows the game's own drawing, its proxy colour, or any plain colour."""
    ys, xs, rows, inner = _pixels(frame, coverage)
    counts = np.bincount(rows, minlength=len(frame.entities)).clip(1)
    seen = picture[ys, xs].astype(np.float32)

    def mean(values: Array) -> Array:
        return np.bincount(rows, values, len(counts)) / counts

    numbers = {kind: number for number, kind in enumerate(frame.kinds)}
    proxies = np.array([kind_color(numbers.get(e.kind, 0)) for e in frame.entities], np.float32).reshape(
        -1, 3
    )
    flat = (mean(_close(seen, frame.passes["color"][ys, xs])) > 0.75) | (
        mean(_close(seen, proxies[rows])) > 0.75
    )
    usual = np.stack([mean(channel) for channel in seen.T], 1)
    plain = (mean(_close(seen, usual[rows], 0.5)) > 0.9) & (inner >= _LEAST_PLAIN)
    plain &= (usual.max(1) > 60) & (np.ptp(usual, axis=1) > 0.4 * usual.max(1))
    flat, plain, usual = (each[present.rows] for each in (flat, plain, usual))
    bare_ground = _close(sample(picture, present.boxes, RING), usual[:, None]).sum(1) >= 2
    return flat | (plain & ~bare_ground)


def _pixels(frame: Frame, coverage: Coverage) -> tuple[Array, Array, Array, Array]:
    """The pixels to test and the entity of each, and how many of each entity's are away from its outline."""
    totals = np.bincount(coverage.rows, minlength=len(frame.entities))
    steps = np.sqrt(totals / _SAMPLES).astype(int).clip(1)[coverage.rows]
    kept = (
        (coverage.xs % steps == 0)
        & (coverage.ys % steps == 0)
        & ~overlaid(frame, 16)[coverage.ys, coverage.xs]
    )
    ys, xs, rows = coverage.ys[kept], coverage.xs[kept], coverage.rows[kept]
    ids = np.pad(frame.passes["instance"], 1, mode="edge")
    inside = np.all(
        [ids[ys + y, xs + x] == ids[ys + 1, xs + 1] for y, x in ((0, 1), (2, 1), (1, 0), (1, 2))], 0
    )
    inner = np.bincount(rows[inside], minlength=len(totals))
    kept = inside | (inner < _LEAST_INNER)[rows]
    return ys[kept], xs[kept], rows[kept], inner


def _close(colors: Array, others: Array, slack: float = 1) -> Array:
    return (np.abs((colors - others) @ _TOLERANCES) < slack).all(-1)
