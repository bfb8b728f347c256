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
_AT_ONCE = 16_384  # colours to a product; BLAS would start threads for more, and be slower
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
    places = ys * frame.size[0] + xs
    seen, drawn = (each.reshape(-1, 3).take(places, axis=0) for each in (picture, frame.passes["color"]))
    seen = seen.astype(np.float32)

    def mean(values: Array) -> Array:
        return np.bincount(rows, values, len(counts)) / counts

    numbers = {kind: number for number, kind in enumerate(frame.kinds)}
    colors = np.array([kind_color(number) for number in range(len(frame.kinds) + 1)], np.float32)
    proxies = colors[[numbers.get(entity.kind, 0) for entity in frame.entities]]
    flat = (mean(_close(seen, drawn)) > 0.75) | (mean(_close(seen, proxies.take(rows, axis=0))) > 0.75)
    usual = np.stack([mean(channel) for channel in seen.T], 1)
    plain = (mean(_close(seen, usual.take(rows, axis=0), 0.5)) > 0.9) & (inner >= _LEAST_PLAIN)
    plain &= (usual.max(1) > 60) & (np.ptp(usual, axis=1) > 0.4 * usual.max(1))
    flat, plain, usual = (each[present.rows] for each in (flat, plain, usual))
    bare_ground = _close(sample(picture, present.boxes, RING), usual[:, None]).sum(1) >= 2
    return flat | (plain & ~bare_ground)


def _pixels(frame: Frame, coverage: Coverage) -> tuple[Array, Array, Array, Array]:
    """The pixels to test and the entity of each, and how many of each entity's are away from its outline."""
    totals = np.bincount(coverage.rows, minlength=len(frame.entities))
    steps = np.sqrt(totals / _SAMPLES).astype(np.uint16).clip(1)[coverage.rows]
    kept = (coverage.xs.astype(np.uint16) % steps == 0) & (coverage.ys.astype(np.uint16) % steps == 0)
    ys, xs, rows = coverage.ys[kept], coverage.xs[kept], coverage.rows[kept]
    clear = ~overlaid(frame, 16).take(ys * frame.size[0] + xs)
    ys, xs, rows = ys[clear], xs[clear], rows[clear]
    ids = np.pad(frame.passes["instance"], 1, mode="edge")
    own = ids[1:-1, 1:-1]
    inside = (
        (ids[:-2, 1:-1] == own) & (ids[2:, 1:-1] == own) & (ids[1:-1, :-2] == own) & (ids[1:-1, 2:] == own)
    )
    inside = inside.take(ys * frame.size[0] + xs)
    inner = np.bincount(rows[inside], minlength=len(totals))
    kept = inside | (inner < _LEAST_INNER)[rows]
    return ys[kept], xs[kept], rows[kept], inner


def _close(colors: Array, others: Array, slack: float = 1) -> Array:
    changes = colors - others
    parts = np.array_split(changes, len(changes) // _AT_ONCE + 1)
    near = np.concatenate([np.abs(part @ _TOLERANCES) < slack for part in parts])
    return near[..., 0] & near[..., 1] & near[..., 2]
