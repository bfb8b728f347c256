"""Comparing small pictures of entities, which places them more finely than `contrast` can."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import centres, sides

_BOX, _VIEW, _SIDE = 12, 14, 24  # pixels of a patch: across the box, the part compared, and the whole
_REACH = (_SIDE - _VIEW) // 2
_STEPS = np.arange(-_REACH, _REACH + 1) / _BOX
_SHIFTS = np.stack(np.meshgrid(_STEPS, _STEPS), -1).reshape(-1, 2)  # in boxes
_UNSHIFTED = len(_SHIFTS) // 2
_RADII = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _VIEW)] * 2))
_FOCUS = np.exp(-((_RADII / 0.8) ** 4))[..., None].astype(np.float32)
_PEERS = 48


def patch_around(picture: Image.Image, box: Array) -> Array:
    """The box and as much again around it: (_SIDE, _SIDE, 3)."""
    low, high = (centres(box) + sign * sides(box).clip(2) for sign in (-1, 1))
    corner = np.floor(low)
    region = picture.crop((*corner.astype(int).tolist(), *np.ceil(high).astype(int).tolist()))
    exact = (*(low - corner).tolist(), *(high - corner).tolist())
    return np.asarray(region.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, exact), np.float32)


def offsets_from_peers(patches: Array, ids: Array) -> Array:
    """How far each patch of one kind is drawn from where the others have it, in boxes. Most are 0."""
    patterns = _patterns(patches[:, _REACH:-_REACH, _REACH:-_REACH])
    offsets = np.zeros((len(ids), 2), np.float32)
    for id in np.unique(ids):
        own = ids == id
        peers = patterns[np.flatnonzero(~own)[:: len(ids) // _PEERS + 1]]
        if len(peers):
            fits = (_patterns(_views(patches[own])) @ peers.T).max(-1)
            alone, always = _clear_best(fits, 0.25), _clear_best(fits.mean(0, keepdims=True), 0.15)
            offsets[own] = np.where(alone.any(1, keepdims=True), alone, always)
    return offsets


def _clear_best(fits: Array, gain: float) -> Array:
    """For each row of correlations, the best shift if it is good, not slight, and `gain` better than none."""
    best, shifts = fits.max(1), _SHIFTS[fits.argmax(1)]
    clear = (best > 0.6) & (best > fits[:, _UNSHIFTED] + gain) & (np.abs(shifts).max(1) > 0.1)
    return shifts * clear[:, None]


def symmetries(patches: Array, shifts: Array) -> Array:
    """How like its mirror image the mean patch is, about axes that are `shifts` boxes to the right."""
    mean = patches.mean(0)[None]
    views = _views(mean)[0, _UNSHIFTED - _REACH : _UNSHIFTED + _REACH + 1]
    return np.interp(shifts, _STEPS, (_patterns(views) * _patterns(views[:, :, ::-1])).sum(-1), 0, 0)


class KnownFigures:
    """The figures in some patches, to tell whether another repeats one of them on any ground."""

    def __init__(self, patches: Array) -> None:
        figures = patches[:, _REACH:-_REACH, _REACH:-_REACH]
        weights = figure_mask(figures, ground_color(patches)[:, None, None])[..., None] * _FOCUS + 1e-4
        weights /= weights.sum((1, 2), keepdims=True)
        self._weights, self._weighted = (
            each.reshape(len(each), -1).T for each in (weights, weights * figures)
        )
        self._power = (weights * np.square(figures)).sum((1, 2, 3))
        self._detail = self._power - np.square((weights * figures).sum((1, 2))).sum(1)

    def resemblance(self, one: Array) -> float:
        """1 for an exact copy, give or take a small shift. Scenery seldom passes 0.6."""
        views = _views(one[None])[0, np.abs(_SHIFTS).max(1) < 0.2].reshape(-1, _VIEW**2, 3)
        errors = np.square(views).sum(-1) @ self._weights - 2 * views.reshape(len(views), -1) @ self._weighted
        contrast = np.square(views - ground_color(one)).sum(-1) @ self._weights
        return float(1 - ((errors + self._power) / (np.minimum(2 * self._detail + 2000, contrast) + 1)).min())


def ground_color(pictures: Array) -> Array:
    """The usual colour along the edges of (..., y, x, 3)."""
    edges = pictures[..., 0, :, :], pictures[..., -1, :, :], pictures[..., 0, :], pictures[..., -1, :]
    ranked = np.sort(np.concatenate(edges, -2), axis=-2)  # for so few, far quicker than np.median
    count = ranked.shape[-2]
    return (ranked[..., (count - 1) // 2, :] + ranked[..., count // 2, :]) / 2


def figure_mask(colors: Array, ground: Array) -> Array:
    """From 0 to 1: how surely each colour is not the ground."""
    apart = np.abs(colors - ground)
    return ((apart[..., 0] + apart[..., 1] + apart[..., 2]) / 40 - 1).clip(0, 1)


def _views(patches: Array) -> Array:
    """(patches, shifts, _VIEW, _VIEW, 3)"""
    return sliding_window_view(patches, (_VIEW, _VIEW, 3), (1, 2, 3)).reshape(
        len(patches), -1, _VIEW, _VIEW, 3
    )


def _centred(views: Array) -> Array:
    """Each view as a vector, less its mean colour, with the corners faded."""
    focus = np.repeat(_FOCUS.ravel(), 3)
    colors = np.tile(np.eye(3, dtype=np.float32), _VIEW**2) * focus
    vectors = views.reshape(*views.shape[:-3], -1) * focus
    return vectors - vectors @ colors.T @ colors / np.square(_FOCUS).sum()


def _patterns(views: Array) -> Array:
    vectors = _centred(views)
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1)
