"""What later strokes hide of earlier ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from pygame import Rect

from anygame_sdk.frame import Array
from anygame_sdk.sources.pygame import native, pool
from anygame_sdk.sources.pygame.passes import replay
from anygame_sdk.sources.pygame.passes.tables import bitmap_of
from anygame_sdk.sources.pygame.strokes import Stroke

#: From this alpha on, what lies beneath changes a pixel by at most 3 levels, and counts as hidden.
HIDING = 252
_MAX_PAIRS = 1 << 20  # of strokes that are compared by their boxes
_FEW = 256  # areas, for which it pays to look for the strokes that touch them


def covers(
    strokes: Sequence[Stroke], areas: Mapping[int, Rect], size: tuple[int, int]
) -> Iterator[tuple[int, Array]]:
    """For some strokes by index, front to back: the alpha of all later strokes together, within an area.

    The areas lie within `size`. Each array is good only until the next is asked for.
    """
    if not areas:
        return
    first, rects = min(areas), list(areas.values())
    bounds = rects[0].unionall(rects)
    pixels = pool.pixels(size, 4)
    canvas, alpha = native.frombuffer(pixels, size, "BGRA"), pixels[..., 3]
    matter = set(range(first, len(strokes)))
    if len(areas) <= _FEW:
        boxes = [stroke.rect for stroke in strokes]
        near = (area.inflate(replay.OVERHANG, replay.OVERHANG).collidelistall(boxes) for area in rects)
        matter.intersection_update(chain(areas, *near))
    for area in rects if len(areas) <= _FEW else [bounds]:
        native.fill(canvas, 0, area)
    for index in sorted(matter, reverse=True):
        if index in areas:
            yield index, alpha[window_of(areas[index])]
        if index > first:
            stroke = strokes[index]
            whole = stroke.shape is not None or stroke.scaled  # cut short, these would fall on other pixels
            canvas.set_clip(stroke.clip if whole else bounds.clip(stroke.clip or bounds))
            replay.lay(canvas, stroke)


def maybe_hidden(strokes: Sequence[Stroke], window: Rect) -> list[Stroke]:
    """Those with two opposite corners under the boxes of later, solid ones among them. A quick first test."""
    solid = [
        n for n, s in enumerate(strokes) if n and s.filled and s.alpha >= HIDING and (s.shape or _may_hide(s))
    ]
    if not solid:
        return []
    rects = [(s.rect if s.clip is None else s.shown).clip(window) for s in strokes]
    x, y, width, height = np.fromiter(chain.from_iterable(rects), np.int32).reshape(-1, 4).T
    right, bottom, later = x + width, y + height, np.array(solid)
    if len(later) * len(rects) > _MAX_PAIRS:
        later = later[np.argsort(-(width * height)[later], kind="stable")[: _MAX_PAIRS // len(rects)]]
    found = np.arange(len(rects))
    for xs, ys in ((x, y), (right - 1, bottom - 1)):
        across, down = xs[found, None], ys[found, None]
        inside = (across >= x[later]) & (across < right[later]) & (down >= y[later]) & (down < bottom[later])
        found = found[(inside & (later > found[:, None])).any(axis=1)]
    return [strokes[index] for index in found.tolist()]


def _may_hide(stroke: Stroke) -> bool:
    flat = None if stroke.picture is None else bitmap_of(stroke).flat
    return flat is None or flat[3] >= HIDING


def window_of(area: Rect) -> tuple[slice, slice]:
    return slice(area.top, area.bottom), slice(area.left, area.right)


def texels_of(rect: Rect, size: tuple[int, int], area: Rect) -> tuple[slice, slice] | tuple[Array, Array]:
    """What indexes a picture of `size`, stretched over `rect`, to give the pixels of `area`."""
    rows, columns = window_of(area.move(-rect.x, -rect.y))
    if rect.size == size:
        return rows, columns
    return _sampled(size[1], rect.h)[rows, None], _sampled(size[0], rect.w)[None, columns]


@lru_cache(256)
def _sampled(texels: int, pixels: int) -> Array:
    """Which texel each pixel of a row takes. pygame and pygame-ce round differently, so this asks them."""
    ramp = native.from_words(np.arange(texels, dtype=np.uint32)[None])
    return native.words(native.scale(ramp, (pixels, 1)))[0].astype(np.intp)


def fill_gaps(values: Array, gaps: Array) -> None:
    """In contiguous `values`, give each gap the one before it in its row, or else the one after.

    A row that is all gap copies another.
    """
    empty = np.asarray(gaps.all(axis=1))
    rows = np.flatnonzero(gaps.any(axis=1) & ~empty)
    if rows.size:
        width, band = gaps.shape[1], slice(rows[0], rows[-1] + 1)
        places = np.flatnonzero(gaps[band] & ~empty[band, None]) + rows[0] * width
        starts = np.flatnonzero((np.diff(places, prepend=-2) != 1) | (places % width == 0))
        lengths, first = np.diff(starts, append=places.size), places[starts]
        pixels = values.reshape(gaps.size, -1).view(f"V{values[0, 0].nbytes}")[:, 0]
        pixels[places] = np.repeat(pixels[np.where(first % width > 0, first - 1, first + lengths)], lengths)
    if empty.all():
        values[:] = 0
    elif empty.any():
        known, lost = np.flatnonzero(~empty), np.flatnonzero(empty)
        values[lost] = values[known[np.maximum(known.searchsorted(lost) - 1, 0)]]
