"""Which few windows of a clip show the most of its kinds and materials."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from anygame_sdk.frame import Frame

_PLAIN = 0.5  # the share of an entity that must be visible for it to count
_MATERIAL_EVERY = 4  # ticks; only materials need a frame's pixels
_NEW_KIND, _NEW_MATERIAL = 1e6, 1e3  # the worth of a first sight, beside that of seeing more
_TIME = ("time", "")  # seen in every tick, so that a stretch overlaps no other without a reason


def choose_windows(ticks: Iterable[Frame], length: int, count: int) -> tuple[list[range], list[str]]:
    """Up to `count` runs of `length` ticks in order, and the kinds that none of them shows plainly."""
    views = [_view(frame, tick % _MATERIAL_EVERY == 0) for tick, frame in enumerate(ticks)]
    things = sorted({_TIME}.union(*views))
    unused = np.array([[view.get(thing, 0.0) for thing in things] for view in views])  # [ticks, things]
    first_sight = np.array([_NEW_KIND if sort == "kind" else _NEW_MATERIAL for sort, _ in things])
    length, seen = min(length, len(views)), np.zeros(len(things))
    starts: list[int] = []
    while len(starts) < count and unused.any():
        totals = np.vstack([0 * seen, unused.cumsum(axis=0)])
        after = seen + totals[length:] - totals[:-length]  # [starts, things]
        start = int(np.argmax((after > 0) @ first_sight + np.log1p(after).sum(axis=1)))
        starts.append(start)
        seen, unused[start : start + length] = after[start], 0
    left = [name for (sort, name), amount in zip(things, seen, strict=True) if sort == "kind" and not amount]
    return [range(start, start + length) for start in sorted(starts)], left


def _view(frame: Frame, with_materials: bool) -> dict[tuple[str, str], float]:
    plain = Counter(e.kind for e in frame.entities if e.visible * e.opacity >= _PLAIN)
    view = {("kind", e.kind): float(min(plain[e.kind], 4)) for e in frame.entities if e.visible > 0}
    if with_materials:
        used = np.flatnonzero(np.bincount(frame.passes["material"][::4, ::4].ravel()))
        view |= {("material", frame.materials[index].name): 1.0 for index in used}
    return view | {_TIME: 1.0}
