"""Fills a mural's holes: exactly where the ground repeats, and plausibly elsewhere."""

from __future__ import annotations

import numpy as np
from scipy import fft, ndimage

from anygame_sdk.frame import Array
from anygame_server.fitting.quilting import QuiltSource, mirrored, quilt
from anygame_server.fitting.smoothing import as_bytes, local_mean, mean_by_label, near_border
from anygame_server.fitting.synthesis import PATCH, without_landmarks

_EXACT = 3.5  # levels of mean error that compression and resampling leave between equal pictures
_ECHO = 5
_LIGHTING = 24
_SHIFTS = 10
_NEAREST = 12  # shorter shifts match because the picture is smooth, not because it repeats


def take_prediction(canvas: QuiltSource, seen: Array, wanted: Array, prediction: Array) -> QuiltSource:
    """Fill holes with the tiles' own picture, where it matches the ground around them."""
    picture, known, labels = canvas
    errors = np.abs(picture.astype(np.int16) - prediction).mean(axis=-1, dtype=np.float32)
    detail = _detail(picture)
    classes = 2 * labels.astype(np.int32) + near_border(labels, 5)
    tested = np.bincount(classes[seen], minlength=classes.max() + 1) > 30
    error, scale = np.moveaxis(mean_by_label(np.dstack([errors, detail]), seen, classes, 16), -1, 0)
    taken = wanted & ~known & tested[classes] & (error < _tolerance(scale))
    return QuiltSource(np.where(taken[..., None], prediction, picture), known | taken, labels)


def copy_repeats(canvas: QuiltSource, wanted: Array) -> QuiltSource:
    """Fill holes from known pixels at the commonest shifts (He and Sun, 2012), where those match."""
    picture, known, labels = canvas.picture.copy(), canvas.known.copy(), canvas.labels
    seen, grey = canvas.known, picture.mean(axis=-1, dtype=np.float32)
    tolerance = _tolerance(local_mean(_detail(picture)[..., None], seen, 16)[..., 0])
    for dy, dx in _shifts(grey, seen) if (wanted & ~known).any() else ():
        for sign in (1, -1):
            here = _overlap(known.shape, sign * dy, sign * dx)
            there = _overlap(known.shape, -sign * dy, -sign * dx)
            taken = wanted[here] & ~known[here] & seen[there]
            if taken.any():
                errors = np.abs(grey[here] - grey[there])[..., None]
                same = ndimage.minimum_filter(labels[here] == labels[there], 11)
                taken &= same & (
                    local_mean(errors, same & seen[here] & seen[there], 12)[..., 0] < tolerance[here]
                )
                np.copyto(picture[here], picture[there], where=taken[..., None])
                known[here] |= taken
    return QuiltSource(picture, known, labels)


def invent(canvas: QuiltSource, wanted: Array, painted: Array) -> Array:
    """Quilt what is left from the painted part. A short reflection hides each hole's edge."""
    picture, known, labels = canvas
    holes = wanted & ~known
    if not holes.any():
        return picture
    usable = without_landmarks(picture, known & painted, labels)
    # Patches bring only detail. The light is carried smoothly across a hole, wherever they came from.
    light = (
        mean_by_label(picture, np.where(usable, 1, 1e-3 * known), labels.astype(np.int32), _LIGHTING) - 128
    )
    even = as_bytes(picture - light)
    quilted = quilt(QuiltSource(even, known, labels), holes, QuiltSource(even, usable, labels), PATCH) + light
    quilted = np.where(holes[..., None], quilted, picture)
    echo = mirrored(np.dstack([picture, labels]), known)[0]
    share = (1 - ndimage.distance_transform_cdt(~known) / _ECHO).clip(0) * holes * ~near_border(labels, 3)
    return as_bytes(quilted + (share * (echo[..., 3] == labels))[..., None] * (echo[..., :3] - quilted))


def _detail(picture: Array) -> Array:
    """How much each pixel differs from one a little way off: the error of a plausible guess."""
    grey = picture.mean(axis=-1, dtype=np.float32)
    return np.minimum(np.abs(grey - np.roll(grey, (3, 3), (0, 1))), 30)


def _tolerance(detail: Array) -> Array:
    return (0.6 * detail).clip(1.5, 2 * _EXACT)


def _overlap(shape: tuple[int, ...], dy: int, dx: int) -> tuple[slice, slice]:
    return np.s_[max(-dy, 0) : shape[0] - max(dy, 0), max(-dx, 0) : shape[1] - max(dx, 0)]


def _shifts(grey: Array, seen: Array) -> list[tuple[int, int]]:
    """The strongest peaks in the autocorrelation of the picture's fine detail, one of each opposite pair."""
    fine = (grey - local_mean(grey[..., None], seen, 4)[..., 0]).clip(-12, 12) * seen
    shape = [fft.next_fast_len(side + min(side, 640), real=True) for side in grey.shape]
    power, counts = (
        fft.irfft2(np.abs(fft.rfft2(plane, shape)) ** 2, shape) for plane in (fine, seen.astype(np.float32))
    )
    match = power / np.maximum(counts, 0.04 * seen.sum() + 1) / (power[0, 0] / counts[0, 0] + 1e-6)
    ys, xs = np.nonzero((match > 0.4) & (match == ndimage.maximum_filter(match, 7, mode="wrap")))
    dys, dxs = ((at + side // 2) % side - side // 2 for at, side in zip((ys, xs), shape, strict=True))
    peaks = [(int(dys[i]), int(dxs[i])) for i in np.argsort(-match[ys, xs] * counts[ys, xs] ** 0.1)[:400]]
    return [peak for peak in peaks if peak > (0, 0) and max(map(abs, peak)) > _NEAREST][:_SHIFTS]
