"""Giving each pixel a colour of the palette, in spite of noise and blurred edges."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.masks import edges, grown

MAX_COLORS = 48
NOTHING = 63  # the label of a pixel that is like no colour near it
STRAY = 128  # added to the label of a pixel that is drawn over the scene, as text is
TOLERANCE = 42.0  # the RGB distance within which a pixel is plainly of a colour
_STRAY_DISTANCE = 62
_REACH = 3  # pixels that a colour may spread from where it is plain

#: The colour at the middle of each of the cells that `cells` sorts pixels into.
CELL_COLORS = (np.arange(1 << 15)[:, None] >> np.array([0, 5, 10]) & 31).astype(np.float32) * 8 + 3.5


def cells(picture: Array) -> Array:
    """Each RGBX pixel as five bits a channel."""
    words = picture.view("<u4")[..., 0]
    return ((words >> 3 & 0x1F) | (words >> 6 & 0x3E0) | (words >> 9 & 0x7C00)).astype(np.uint16)


def distances(colors: Array, palette: Array) -> Array:
    """From each colour to each of the palette's. Brightness counts for more, as video keeps it better."""
    weigh = np.array([[0.3, 0.59, 0.11]] * 3, np.float32).T * 0.5 + np.eye(3, dtype=np.float32) * 0.8
    one, other = colors @ weigh, palette @ weigh
    squares = (one**2).sum(1)[:, None] + (other**2).sum(1) - 2 * one @ other.T
    return np.sqrt(np.maximum(squares, 0))


class Labeller:
    """A pixel is plain when it and its neighbours are near one colour. Others choose among the plain
    colours around them, so a fringe between two colours never becomes a third."""

    def __init__(self, shades: Array, owners: Sequence[int], materials: int, trims: Array) -> None:
        """`owners[i]` is the label of `shades[i]`; those under `materials` are scenery. `trims` are
        colours of details on entities, such as eyes."""
        count = max(owners) + 1
        to_shade = distances(CELL_COLORS, shades)
        apart = np.stack([to_shade[:, np.equal(owners, n)].min(axis=1) for n in range(count)], axis=1)
        plain = apart.min(axis=1) < TOLERANCE
        self._apart = apart.clip(0, 254).astype(np.uint8)
        if len(trims):
            is_trim = distances(CELL_COLORS, trims).min(axis=1) < apart.min(axis=1)
            self._apart[is_trim, materials:] = 0
            plain &= ~is_trim
        self._plain = np.where(plain, apart.argmin(axis=1), NOTHING).astype(np.uint8)
        self._bits = np.zeros(NOTHING + 1, np.min_scalar_type(1 << count - 1))
        self._bits[:count] = [1 << label for label in range(count)]
        self._ranks = np.argsort(self._apart, axis=1, kind="stable").astype(np.uint8).T.copy()
        self._materials = materials

    def __call__(self, picture_cells: Array) -> Array:
        labels = self._plain.take(picture_cells, mode="wrap")
        unsure = edges(labels) | (labels == NOTHING)
        around = grown((~unsure).astype(self._bits.dtype) << labels, _REACH)
        where = np.flatnonzero(unsure)
        colors, choices = picture_cells.ravel().take(where), around.ravel().take(where)
        chosen = self._nearest(colors, choices)
        alone = (choices & (choices - 1) == 0) & (chosen < self._materials)
        far = self._apart[colors, chosen * alone] > _STRAY_DISTANCE
        labels.ravel()[where] = chosen + np.uint8(STRAY) * ((alone & far) | (chosen == NOTHING))
        return labels

    def _nearest(self, colors: Array, choices: Array) -> Array:
        """Each colour's nearest label among those whose bits are set in its `choices`."""
        chosen = np.full(len(colors), NOTHING, np.uint8)
        left = np.flatnonzero(choices)
        for rank in self._ranks:
            labels = rank.take(colors.take(left))
            chosen[left] = labels
            left = left[self._bits.take(labels) & choices.take(left) == 0]
            if not left.size:
                break
        return chosen
