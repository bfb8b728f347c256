"""The connected regions of one colour in a frame."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.labels import NOTHING

BLOB = np.dtype(
    [
        ("label", "u1"),
        ("area", "f4"),
        ("low", "f4", 2),  # x and y of its box's top left
        ("high", "f4", 2),
        ("cut", "?", (2, 2)),  # whether the window's edge cuts it: at low x, y and at high x, y
        ("touching", "?"),  # another kind may hide some of it
    ]
)


class Pixels(NamedTuple):
    """The pixels of all of a frame's blobs."""

    numbers: Array  # a picture of each pixel's blob, counting from 1
    blob: Array  # for each pixel, counting from 0
    x: Array
    y: Array


def find_blobs(labels: Array, first: int, rows: tuple[int, int] | None = None) -> tuple[Array, Pixels]:
    """The regions of labels from `first` up. `rows` are those between the HUD's panels."""
    height, width = labels.shape
    mask = (labels >= first) & (labels < NOTHING)
    across = (labels[:, 1:] != labels[:, :-1]) & mask[:, 1:] & mask[:, :-1]
    down = (labels[1:] != labels[:-1]) & mask[1:] & mask[:-1]
    mask[:, 1:] &= ~across  # a seam keeps kinds apart, so that one pass labels them all
    mask[1:] &= ~down
    numbers, count = ndimage.label(mask)
    where = np.flatnonzero(mask)
    y = where // width
    x = where - y * width
    pixels = Pixels(numbers, numbers.ravel().take(where) - np.intp(1), x, y)
    blobs = np.zeros(count, BLOB)
    breaks = (np.diff(where, prepend=-2, append=-2) != 1) | np.append(x == 0, True)
    starts, ends = np.flatnonzero(breaks[:-1]), np.flatnonzero(breaks[1:])  # of runs along a row
    blobs["label"][pixels.blob[starts]] = labels.take(where[starts])
    blobs["area"] = np.bincount(pixels.blob[starts], ends - starts + 1, count)
    tips = np.concatenate([starts, ends])
    _, blobs["low"], blobs["high"] = extents(pixels.blob[tips], x[tips], y[tips], count)
    top, bottom = rows or (0, height)
    blobs["cut"] = np.stack([blobs["low"] <= (1, top + 1), blobs["high"] >= (width - 1, bottom - 1)], axis=1)
    touching = np.zeros(count + 1, bool)
    for seam, step in ((across, 1), (down, width)):
        row, column = np.divmod(np.flatnonzero(seam), seam.shape[1])
        before = row * width + column
        touching[numbers.take([before, before + 2 * step], mode="clip")] = True
    blobs["touching"] = touching[1:]
    return blobs, pixels


def extents(groups: Array, x: Array, y: Array, count: int) -> tuple[Array, Array, Array]:
    """The area of each group of pixels, and its box's corners."""
    low, high = np.full((2, count), 1 << 20, x.dtype), np.zeros((2, count), x.dtype)
    for axis, values in enumerate((x, y)):
        np.minimum.at(low[axis], groups, values)
        np.maximum.at(high[axis], groups, values)
    return np.bincount(groups, minlength=count), low.T, high.T + 1
