"""The flat colours of a whole video."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.labels import CELL_COLORS, MAX_COLORS, TOLERANCE, cells, distances
from anygame_sdk.video.blockout.masks import grown, shrunk
from anygame_sdk.video.blockout.names import hsv, is_grey

_FLAT = 10  # the most that a channel may change from a flat pixel to the next
_EVEN, _EDGE = 1.3, 12  # how far brightness strays from an even slope with no texture, and with no edge
_APART = 36.0  # colours nearer than this are one
_APART_WIDE = 17.0  # the same, for two that both cover much of the picture
_WIDE = 0.01
_MIN_PIXELS = 6  # flat ones, in one frame
_MIN_FRAMES = 2
_APART_SMALL = 58.0  # a small thing's colour wanders further
_FRINGE = 6  # pixels around a known colour in which a new one is only its blur
_SPOT_PIXELS = 4  # inside one
_MIN_SPOTS, _MAX_SPOTS = 5, 40  # of one colour in all the frames, and of all colours in one


class ColorCensus:
    """Counts the pixels that are inside flat areas, by colour."""

    def __init__(self) -> None:
        self._counts = np.zeros(len(CELL_COLORS))
        self._frames = np.zeros(len(CELL_COLORS), np.int32)
        self._evens: list[float] = []

    def add(self, picture: Array, hidden: Array) -> None:
        flat = shrunk(_change(picture) <= _FLAT, 1) & ~hidden
        colors = cells(picture)[flat]
        counts = np.bincount(colors, minlength=len(CELL_COLORS))
        self._counts += counts
        self._frames += _with_neighbours(counts) >= _MIN_PIXELS
        self._evens.append(_evenness(picture))

    @property
    def evenness(self) -> float:
        """In a usual frame, the share of what lies between edges that has no texture."""
        return float(np.median(self._evens))

    def palette(self) -> tuple[Array, float]:
        """The peaks among the counts, commonest first, and the share of flat pixels that lie on them."""
        seen = self._frames >= min(_MIN_FRAMES, len(self._evens))
        used = np.flatnonzero(seen & (self._counts > 0))
        colors, counts = CELL_COLORS[used], self._counts[used]
        density, wide = _with_neighbours(self._counts)[used], _WIDE * counts.sum()
        free, peaks, on_peaks = np.ones(len(used), bool), list[Array](), 0.0
        while free.any() and len(peaks) < MAX_COLORS:
            best = np.flatnonzero(free)[(density + counts)[free].argmax()]
            apart = distances(colors, colors[best, None])[:, 0]
            near = apart < _APART_WIDE
            if density[best] >= 0.5 * density[apart < _APART].max() or counts[best] > wide:
                peak = np.average(colors[near], axis=0, weights=counts[near])
                if all(np.linalg.norm(peak - other) > _APART_WIDE for other in peaks):
                    peaks.append(peak)
                on_peaks += counts[near & free].sum()
                free &= (apart >= _APART) | (counts > wide)
            free &= ~near
        return np.array(peaks, np.float32).reshape(-1, 3), on_peaks / max(self._counts.sum(), 1)


def with_small_colors(palette: Array, frames: Sequence[Array], hidden: Array) -> Array:
    """The palette and the colours of things too small to be flat in a compressed video, such as shots."""
    apart = distances(CELL_COLORS, palette)
    strange = apart.min(axis=1) > TOLERANCE
    fringed = [index for index, color in enumerate(palette) if index and not is_grey(color)]
    is_fringed = (apart[:, fringed] < _APART).any(axis=1)
    spots = []
    for frame in frames:
        inner = shrunk(strange.take(frame) & ~hidden, 1)
        inner &= ~grown(shrunk(is_fringed.take(frame), 1), _FRINGE)
        numbers = ndimage.label(inner)[0][inner] - 1
        areas = np.bincount(numbers)
        sums = np.column_stack([np.bincount(numbers, channel) for channel in CELL_COLORS[frame[inner]].T])
        spots.append((sums / areas[:, None])[areas >= _SPOT_PIXELS][:_MAX_SPOTS])
    colors, known = np.concatenate(spots).astype(np.float32), len(palette)
    while len(palette) < MAX_COLORS:
        colors = colors[distances(colors, palette).min(axis=1) > _APART_SMALL]
        near = distances(colors, colors) < _APART
        if near.sum(axis=1).max(initial=0) < _MIN_SPOTS:
            break
        alike = near[near.sum(axis=1).argmax()]
        palette, colors = np.vstack([palette, np.median(colors[alike], axis=0)]), colors[~alike]
    return palette[[n < known or not _is_washed_out(color, palette) for n, color in enumerate(palette)]]


def _is_washed_out(color: Array, palette: Array) -> bool:
    """Whether it is another of the colours, blurred into the ground."""
    hue, saturation, _ = hsv(color.tolist())
    others = map(hsv, palette)
    return any(abs((hue - h + 180) % 360 - 180) < 20 and saturation < s - 0.18 for h, s, _ in others)


def _evenness(picture: Array) -> float:
    """Judged on a small copy, in which noise has averaged out and texture has not."""
    light = np.asarray(Image.fromarray(picture).convert("L").reduce(3), np.float32)
    bumps = ndimage.maximum_filter(np.abs(light - ndimage.uniform_filter(light, 3)), 3)
    return float((bumps <= _EVEN).sum() / max((bumps <= _EDGE).sum(), bumps.size / 4))


def _with_neighbours(counts: Array) -> Array:
    """Each cell's count together with those of the 26 around it."""
    cube = counts.reshape(32, 32, 32)
    for _ in range(3):
        source, cube = cube, cube.copy()
        cube[1:] += source[:-1]
        cube[:-1] += source[1:]
        cube = cube.transpose(1, 2, 0)
    return cube.ravel()


def _change(picture: Array) -> Array:
    """The most that any channel changes toward the next pixel across or down."""
    change = np.zeros(picture.shape, np.uint8)
    for one, other, out in (
        (picture[1:], picture[:-1], change[:-1]),
        (picture[:, 1:], picture[:, :-1], change[:, :-1]),
    ):
        np.maximum(out, np.maximum(one, other) - np.minimum(one, other), out=out)
    return np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
