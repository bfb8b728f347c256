"""Learns a whole sky panorama from the parts that 3D plates show."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.frame.passes.camera import unproject
from anygame_sdk.looks.scenery.terrain import sky_angles, sky_texel
from anygame_server.fitting.plates import Plate, enlarged
from anygame_server.fitting.repeats import weighted_sums
from anygame_server.fitting.smoothing import as_bytes, local_mean

_SHAPE = (400, 2512)
_NARROW = 121  # texels: a hole up to this wide, as behind a tree, is bridged from its two sides
_JOIN = 48
_OFFERS = 24
_WARP = 2.0  # levels of difference that moving a row by one is worth
_FADE = 5  # rows over which clouds melt into the plain sky beyond what was seen


def fit_sky(plates: Sequence[Plate]) -> Array | None:
    sums = np.zeros((*_SHAPE, 4), np.float32)
    for plate in (plate for plate in plates if plate.frame.camera.is_3d):
        sums += _gathered(plate).reshape(sums.shape)
    if not sums[..., 3].any():
        return None
    # A window's pixels can lie further apart than texels do.
    around = ndimage.uniform_filter(sums, (3, 3, 0), mode=("constant", "wrap", "constant"))
    sums = np.where(sums[..., 3:] > 0, sums, around * (around[..., 3:] > 1e-5))
    counts = (sums[..., 3] > 0).sum(axis=1)
    top = np.flatnonzero(counts >= 0.3 * counts.max())[0]
    bottom = np.flatnonzero(counts >= 0.1 * counts.max())[-1] + 1
    band = sums[top:bottom]
    picture = _all_round(as_bytes(band[..., :3] / np.maximum(band[..., 3:], 1e-9)), band[..., 3] > 0)
    return np.vstack([_beyond(picture[::-1], top)[::-1], picture, _beyond(picture, _SHAPE[0] - bottom)])


def _gathered(plate: Plate) -> Array:
    empty = ndimage.minimum_filter(plate.frame.passes["scenery_depth"] == 0, 3)
    mask = enlarged(plate.bare & empty, plate.scale)
    world = unproject(plate.frame.camera, np.full(mask.shape, 1e4, np.float32))
    rows, columns = sky_texel(_SHAPE, *sky_angles(plate.frame, world, mask))
    trust = np.where(enlarged(plate.seen, plate.scale)[mask], 1, 1e-3)
    return weighted_sums(rows * _SHAPE[1] + columns, plate.picture[mask], trust, math.prod(_SHAPE))


def _all_round(picture: Array, known: Array) -> Array:
    """A band of sky with its holes bridged, and its unseen bearings filled with stretches of the seen."""
    turn = int(known.sum(axis=0).argmax())
    columns = (np.arange(known.shape[1] + 1) + turn) % known.shape[1]  # a seen column at both ends
    picture, known = _plain_fill(picture[:, columns], known[:, columns]), known[:, columns]
    narrow = ~known & ndimage.grey_closing(known, (1, _NARROW))
    holes = ndimage.label(narrow)[0]
    for number, (rows, across) in enumerate(ndimage.find_objects(holes), 1):
        box = np.s_[max(rows.start - 4, 0) : rows.stop + 4, max(across.start - 1, 0) : across.stop + 1]
        part = picture[box]
        np.copyto(
            part, _bridge(part[:, 0], part[:, -1], part.shape[1]), where=(holes[box] == number)[..., None]
        )
    shares = (known | narrow).mean(axis=0)
    seen = shares > 0.6 * shares[0]
    stretches = [np.dstack([picture, known])[:, span] for span in _runs(seen)]
    random, usual = np.random.default_rng(0), np.median(picture[:, seen], axis=1, keepdims=True)
    for gap in _runs(~seen):
        most = min(_JOIN, (gap.stop - gap.start) // 3)
        left = _closed(picture[:, : gap.start][:, ::-1][:, : most + 1], usual)
        right = _closed(picture[:, gap.stop :][:, : most + 1], usual)[:, ::-1]
        width = gap.stop - gap.start + 2 - left.shape[1] - right.shape[1]
        middle = _patchwork(left[:, -1], right[:, 0], width, stretches, random)
        picture[:, gap] = np.hstack([left[:, 1:], middle, right[:, :-1]])
    return np.roll(as_bytes(picture[:, :-1]), turn, axis=1)


def _runs(flags: Array) -> list[slice]:
    return [span for (span,) in ndimage.find_objects(ndimage.label(flags)[0])]


def _plain_fill(picture: Array, known: Array) -> Array:
    """What is unknown as each row's usual colour, into which the known part fades."""
    rows = np.flatnonzero(known.any(axis=1))
    medians = np.array([np.median(picture[row, known[row]], axis=0) for row in rows])
    usual = np.stack([np.interp(np.arange(len(known)), rows, channel) for channel in medians.T], -1)[:, None]
    fade = np.exp(-ndimage.distance_transform_edt(~known, (2, 1)) / (2 * _FADE))[..., None]
    return np.where(known[..., None], picture, usual + fade * local_mean(picture - usual, known, 1))


def _closed(reflection: Array, usual: Array) -> Array:
    """Enough of an edge's reflection to finish the clouds that the edge cut."""
    oddness = np.abs(reflection - usual).mean(axis=(0, 2))
    return reflection[:, : int(np.argmax(oddness <= 1.15 * oddness.min())) + 1]


def _patchwork(
    left: Array, right: Array, width: int, stretches: list[Array], random: np.random.Generator
) -> Array:
    """Sky to go between two columns: stretches that start much as the last one ended, joined by bridges."""
    parts, lengths = [], np.array([stretch.shape[1] for stretch in stretches])
    while width > 2 * _JOIN + 8:
        offers = []
        for index in random.choice(len(stretches), _OFFERS, p=lengths / lengths.sum()):
            length = min(random.integers(3 * _JOIN, 10 * _JOIN), lengths[index], width - 2 * _JOIN)
            start = random.integers(lengths[index] - length + 1)
            offers.append(stretches[index][:, start : start + length][:, :: random.choice([-1, 1])])
        best = min(offers, key=lambda offer: _misfit(offer, left))[..., :3]
        parts += [_bridge(left, best[:, 0], _JOIN), best]
        left, width = best[:, -1], width - _JOIN - best.shape[1]
    return np.hstack([*parts, _bridge(left, right, width)])


def _misfit(stretch: Array, left: Array) -> float:
    """Worse for a start unlike `left`, an end that cuts a cloud, and made-up clouds; better for real ones."""
    colors, known = stretch[:, ::-4, :3], stretch[:, ::-4, 3]
    oddness = np.abs(colors - np.median(colors, axis=1, keepdims=True)).mean(axis=-1)
    ends = np.abs(stretch[:, 0, :3] - left).mean() + oddness[:, 0].mean()
    return float(ends + (oddness * np.where(known > 0, -0.7, 4)).mean())


def _bridge(left: Array, right: Array, width: int) -> Array:
    """One column morphed into another, so that a ridge on the left rises or falls to meet its like."""
    lefts, rights = _matched_rows(left, right)
    shares = np.linspace(0, 1, width)
    columns = []
    for share in (shares + shares**2 * (3 - 2 * shares)) / 2:
        at, colors = (1 - share) * lefts + share * rights, (1 - share) * left[lefts] + share * right[rights]
        columns.append([np.interp(np.arange(len(left)), at, channel) for channel in colors.T])
    return np.transpose(columns, (2, 0, 1))


def _matched_rows(left: Array, right: Array) -> Array:
    """Dynamic time warping: (2, n) pairs of rows, in order, that differ least in all."""
    costs = np.abs(left[:, None] - right).mean(axis=-1)
    totals = np.full((len(left) + 1,) * 2, np.inf)
    totals[0, 0] = 0
    for i, row in enumerate(costs):
        entering = np.minimum(totals[i, :-1], totals[i, 1:] + _WARP) + row
        along = np.cumsum(row + _WARP)
        totals[i + 1, 1:] = np.minimum.accumulate(entering - along) + along
    path = [(len(left), len(left))]
    while path[-1] != (1, 1):
        i, j = path[-1]
        steps = {(i - 1, j - 1): 0, (i - 1, j): _WARP, (i, j - 1): _WARP}
        path.append(min(steps, key=lambda step: totals[step] + steps[step]))
    return np.array(path[::-1]).T - 1


def _beyond(band: Array, rows: int) -> Array:
    """Rows that carry on from the band's last: its gradient levels off, and its clouds melt away."""
    medians = np.median(band[-_FADE * 6 :], axis=1)
    slope = np.median(np.diff(medians[::2], axis=0), axis=0) / 2 if len(medians) > 2 else 0
    edge = band[-1] - medians[-1]
    lines = [
        medians[-1]
        + slope * 8 * _FADE * -math.expm1(-away / (8 * _FADE))
        + ndimage.uniform_filter1d(edge, 1 + 4 * away, axis=0, mode="wrap") * math.exp(-away / _FADE)
        for away in range(1, rows + 1)
    ]
    return as_bytes(np.reshape(lines, (rows, *edge.shape)))
