"""Turns plain backdrop pictures, and routes that are only a line, into strokes that can be finished."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Blit, Box, Rgb, Shape
from anygame_sdk.frame.picture import Picture
from anygame_sdk.looks.arrays import islands
from anygame_sdk.looks.scenery.finished.strokes import THIN, Stroke, plain_colors

_NOISE = 22  # a pixel that differs from its band by no more than this is only its grain
_BLOTCH = 3.0  # grain that does not even out to this is painting
_MARKED = 0.08  # the most of a plain picture that is not its bands
_MAX_BANDS, _MAX_MARKS, _MAX_KEPT = 9, 500, 16
_SPECK = 12  # pixels; a thicker mark must be a simple shape
_WAY, _MAX_SEARCHED = 30, 300  # pixels across a widened line, and strokes that are searched for one
_RESTLESS = 3  # frames in a row with a new picture; such a game paints its own canvas


class _Trace(NamedTuple):
    fill: Picture  # one pixel wide
    marks: list[tuple[Box, Rgb | Picture]]  # back to front


class Tracer:
    """For one game. It gives up on one whose pictures change in every frame."""

    def __init__(self) -> None:
        self._traces: dict[str, _Trace | None] = {}
        self._mended: dict[str, Picture | None] = {}
        self._restless, self._is_new = 0, False

    def end_frame(self) -> None:
        if self._restless < _RESTLESS:
            self._restless, self._is_new = (self._restless + 1) * self._is_new, False

    def traced(self, strokes: Sequence[Stroke], size: tuple[int, int]) -> Sequence[Stroke]:
        """`strokes`, without the plain pictures at their start that cover a surface of `size`."""
        found = [(i, s) for i, s in enumerate(strokes[:6]) if type(s) is Blit and _is_backdrop(s, size)]
        if not found or found[-1][0] - found[0][0] >= len(found) or not _cover([s for _, s in found], size):
            return strokes
        if found[0][0] == 0:  # nothing is behind them
            found = [(i, replace(blit, picture=self._whole(blit.picture))) for i, blit in found]
            strokes = [*(blit for _, blit in found), *strokes[len(found) :]]
        traces = [trace for _, blit in found if (trace := self._trace(blit.picture))]
        if len(traces) < len(found):
            return strokes
        new: list[Stroke] = [
            replace(found[0][1], box=(0, 0, *size), clip=None, material=None, picture=traces[0].fill)
        ]
        for (_, blit), trace in zip(found, traces, strict=True):
            new += [_placed(blit, box, paint) for box, paint in trace.marks]
        return [*new, *strokes[found[-1][0] + 1 :]]

    def _whole(self, picture: Picture) -> Picture:
        if picture.hash not in self._mended and self._restless < _RESTLESS:
            if len(self._mended) >= _MAX_KEPT:
                del self._mended[next(iter(self._mended))]
            self._mended[picture.hash], self._is_new = _without_holes(picture), True
        return self._mended.get(picture.hash) or picture

    def _trace(self, picture: Picture) -> _Trace | None:
        if picture.hash not in self._traces and self._restless < _RESTLESS:
            if len(self._traces) >= _MAX_KEPT:
                del self._traces[next(iter(self._traces))]
            self._traces[picture.hash], self._is_new = _trace(picture), True
        return self._traces.get(picture.hash)


def _without_holes(picture: Picture) -> Picture | None:
    """A clip leaves out the pixels that never showed. An opaque picture gets them from above or below."""
    alpha = picture.pixels[..., 3]
    if alpha.min() == 255 or (known := alpha == 255).mean() < 0.6 or alpha[~known].any():
        return None
    rows = np.where(known, np.arange(len(alpha))[:, None], known.argmax(axis=0))
    pixels = np.take_along_axis(picture.pixels, np.maximum.accumulate(rows, axis=0)[..., None], axis=0)
    seen = np.flatnonzero(known.any(axis=0))  # columns
    return Picture.of(
        pixels[:, seen[np.searchsorted(seen, np.arange(alpha.shape[1])).clip(max=len(seen) - 1)]].copy()
    )


def widened(strokes: Sequence[Stroke], size: tuple[int, int]) -> Sequence[Stroke]:
    """`strokes`, in which a thin line that winds in from the edge and across the surface is a broad way."""
    runs: list[list[tuple[int, Shape]]] = []
    for index, stroke in enumerate(strokes if len(strokes) <= _MAX_SEARCHED else ()):
        if type(stroke) is Shape and stroke.form == "line" and stroke.width < THIN and stroke.alpha == 255:
            if not runs or runs[-1][-1][1].points[-1] != stroke.points[0]:
                runs.append([])
            runs[-1].append((index, stroke))
    for run in runs:
        points = (run[0][1].points[0], *(point for _, line in run for point in line.points[1:]))
        if _is_way(points, size):
            (left, top), (right, bottom) = (
                np.min(points, axis=0) - _WAY // 2,
                np.max(points, axis=0) + _WAY // 2,
            )
            box = int(left), int(top), int(right - left) + 1, int(bottom - top) + 1
            way = replace(run[0][1], material=None, box=box, points=points, width=_WAY)
            parts = {index for index, _ in run[1:]}
            return [way if i == run[0][0] else s for i, s in enumerate(strokes) if i not in parts]
    return strokes


def _is_way(points: Sequence[tuple[float, float]], size: tuple[int, int]) -> bool:
    if not 5 <= len(points) <= 120 or min(math.dist(*leg) for leg in pairwise(points)) < _WAY:
        return False
    from_edge = [min(x, y, size[0] - x, size[1] - y) for x, y in points]
    return from_edge[0] <= 60 < max(from_edge) and math.dist(points[0], points[-1]) > 0.5 * min(size)


def _is_backdrop(blit: Blit, size: tuple[int, int]) -> bool:
    is_large = 2 * blit.box[2] * blit.box[3] >= size[0] * size[1]
    return is_large and blit.alpha == 255 and blit.blend == "normal"


def _cover(blits: Sequence[Blit], size: tuple[int, int]) -> bool:
    """To within the few pixels by which a scrolling backdrop may slip."""
    return all(
        min(box[i] for box in boxes) <= 16 and max(box[i] + box[i + 2] for box in boxes) >= size[i] - 16
        for boxes in ([blit.box for blit in blits], [blit.clip or blit.box for blit in blits])
        for i in (0, 1)
    )


def _placed(blit: Blit, box: Box, paint: Rgb | Picture) -> Stroke:
    across, down = (blit.box[2 + i] / blit.picture.size[i] for i in (0, 1))
    x, y = blit.box[0] + round(box[0] * across), blit.box[1] + round(box[1] * down)
    box = x, y, max(round(box[2] * across), 1), max(round(box[3] * down), 1)
    if isinstance(paint, Picture):
        return replace(blit, box=box, material=None, picture=paint)
    corners = (x, y), (x + box[2], y + box[3])
    return Shape(
        "scenery", None, None, box, blit.clip, 255, "normal", "rect", paint, corners, 0, (), (), False, (1, 1)
    )


def _trace(picture: Picture) -> _Trace | None:
    """A plain picture is bands, across it or down it, with a few simple marks on them."""
    pixels = picture.pixels
    sample = pixels[:: len(pixels) // 96 + 1, :: pixels.shape[1] // 96 + 1].astype(np.int16)
    if min(sample.shape[:2]) < 24 or sample[..., 3].min() < 255:
        return None
    axis = min((1, 0), key=lambda axis: round(20 * float((_misfit(sample, axis) > _NOISE).mean())))
    if not _is_banded(sample, axis):
        return None
    rows = pixels if axis else pixels.swapaxes(0, 1)
    profile = np.median(rows[:, :: rows.shape[1] // 33 + 1], axis=1).astype(np.uint8)
    cuts = np.flatnonzero(np.abs(np.diff(profile.astype(np.int16), axis=0)).max(axis=1) > _NOISE) + 1
    spans = [(a, b) for a, b in pairwise([0, *cuts.tolist(), len(profile)]) if b - a > _SPECK]
    if not 0 < len(spans) <= _MAX_BANDS:
        return None
    ends = [0, *(start for start, _ in spans[1:]), len(profile)]
    for (start, stop), (first, last) in zip(spans, pairwise(ends), strict=True):  # thin bands are marks
        profile[first:start], profile[stop:last] = profile[start], profile[stop - 1]
    marks = _marks(pixels, profile[:, None] if axis else profile[None])
    if marks is None:
        return None
    colors = [tuple(profile[(start + stop) // 2, :3].tolist()) for start, stop in pairwise(ends)]
    fill = np.linspace(profile[0], profile[ends[1] - 1], 64).astype(np.uint8)[:, None]
    bands: list[tuple[Box, Rgb | Picture]] = [
        ((0, a, picture.size[0], b - a) if axis else (a, 0, b - a, picture.size[1]), color)
        for (a, b), color in zip(pairwise(ends), colors, strict=True)
        if np.abs(np.subtract(color, colors[0])).max() > _NOISE
    ]
    plain = Picture.of(fill if axis else fill[32:33])
    return _Trace(plain, bands + marks) if plain_colors(plain) else None


def _misfit(sample: Array, axis: int) -> Array:
    return np.abs(sample - np.median(sample, axis=axis, keepdims=True)).max(axis=2)


def _is_banded(sample: Array, axis: int) -> bool:
    is_mark = _misfit(sample, axis) > _NOISE
    grain = (sample - np.median(sample, axis=axis, keepdims=True)) * ~is_mark[..., None]
    height, width = (side // 6 for side in is_mark.shape)
    blotches = grain[: 6 * height, : 6 * width].reshape(height, 6, width, 6, 4).mean(axis=(1, 3))
    return bool(is_mark.mean() < _MARKED and (np.abs(blotches).max(axis=2) > _BLOTCH).mean() < 0.03)


def _is_daub(inks: Array, width: int, whole: int) -> bool:
    """Whether a mark is a patch of up to three flat colours, and not a skyline across the `whole` width."""
    counts = np.unique(inks[:: len(inks) // 500 + 1], axis=0, return_counts=True)[1]
    return bool(width < 0.6 * whole and np.sort(counts)[-3:].sum() > 0.85 * counts.sum())


@lru_cache(maxsize=256)
def unbacked(picture: Picture, under: Rgb) -> Picture:
    """A small picture without the box of the game's `under` colour that it was drawn on, if it has one."""
    pixels = picture.pixels
    is_backing = np.abs(pixels - np.array((*under, 255), np.int16)).max(axis=2) <= 12
    rim = np.concatenate([is_backing[0], is_backing[-1], is_backing[:, 0], is_backing[:, -1]])
    return (
        Picture.of(pixels * ~is_backing[..., None])
        if rim.mean() > 0.6 and 0.4 < is_backing.mean() < 1
        else picture
    )


def _marks(pixels: Array, bands: Array) -> list[tuple[Box, Rgb | Picture]] | None:
    """What is drawn on the bands, or None if that is art."""
    differs = np.maximum(pixels, bands) - np.minimum(pixels, bands) > _NOISE
    mask = differs.view(np.uint32)[..., 0] != 0
    if not mask.any():
        return []
    boxes, areas = islands(mask, diagonal=True)
    if len(boxes) > _MAX_MARKS:
        return None
    marks: list[tuple[Box, Rgb | Picture]] = []
    for (left, top, right, bottom), area in zip(boxes.tolist(), areas.tolist(), strict=True):
        part, shown = pixels[top:bottom, left:right], mask[top:bottom, left:right]
        inks = part[shown].astype(np.int16)
        color = np.sort(inks[:: area // 64 + 1], axis=0)[len(inks[:: area // 64 + 1]) // 2]
        is_flat = (np.abs(inks - color).max(axis=1) <= _NOISE).mean() > 0.9
        if min(shown.shape) > _SPECK and not (is_flat or _is_daub(inks, right - left, len(mask[0]))):
            return None
        box, is_rect = (left, top, right - left, bottom - top), is_flat and area > 0.97 * shown.size
        marks.append((box, tuple(color[:3].tolist()) if is_rect else Picture.of(part * shown[..., None])))
    return marks
