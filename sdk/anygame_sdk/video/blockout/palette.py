"""Deciding what each flat colour is: a material, a kind, a shade of one, or a detail on one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from anygame_sdk.frame import Array, Material, Rgb
from anygame_sdk.video.blockout.blobs import find_blobs
from anygame_sdk.video.blockout.labels import NOTHING, STRAY, Labeller
from anygame_sdk.video.blockout.masks import edges, grown, shifted, shrunk
from anygame_sdk.video.blockout.names import hsv, is_grey, names_of
from anygame_sdk.video.blockout.scrolling import Scrolling

_LARGE = 0.3  # of the window's shorter side: a region this long may be scenery
_LARGE_PIXELS = 64  # and at least this long
_BACKDROP = 0.15  # of the picture: a colour this common is scenery
_MIN_AREA = 18  # pixels
_SAME_HUE = 12  # degrees


@dataclass(frozen=True)
class Palette:
    """Labels count through the materials, and then through the kinds."""

    materials: tuple[Material, ...]
    kinds: dict[str, Rgb]
    label: Labeller
    bodies: Array  # the width, height and area of each label's usual region


def sort_colors(colors: Array, pairs: Sequence[tuple[Array, Array]], hidden: Array) -> Palette:
    """`pairs` are the `cells` of frames a moment apart, from all through the video."""
    every = Labeller(colors, range(len(colors)), 0, colors[:0])
    maps = [_seen(every(first), hidden) for first, _ in pairs]
    groups = _shades(colors, _contacts(maps, len(colors)))
    count = int(groups.max()) + 1
    regroup = np.append(groups, [NOTHING] * (NOTHING + 1 - len(groups))).astype(np.uint8)
    maps = [regroup.take(labels) for labels in maps]
    mains = np.array([max(colors[groups == group], key=max) for group in range(count)])  # the lit face
    blobs = np.concatenate([find_blobs(labels, 0)[0] for labels in maps])
    shares = np.bincount(blobs["label"], blobs["area"], count) / (len(maps) * (~hidden).sum())
    shorter = min((~hidden).any(axis=axis).sum() for axis in (0, 1))
    large = _large(blobs, count, max(_LARGE * shorter, _LARGE_PIXELS))
    scenery = _plainly_scenery(mains, shares, large)
    if (large & ~scenery).any():
        later = [regroup.take(_seen(every(second), hidden)) for _, second in pairs[::2]]
        scenery |= large & ~_moving(maps[::2], later, scenery)
    bodies = np.array([_body(blobs[blobs["label"] == group]) for group in range(count)])
    is_bar = (bodies[:, 0] > 2.5 * bodies[:, 1]) & (bodies[:, 1] < 10) & (mains.max(axis=1) < 64)
    solid = ~scenery & ~is_bar & (bodies[:, 2] >= _MIN_AREA)
    trim = solid & _is_trim(_contacts(maps, count), solid, bodies[:, 2])
    grounds = sorted(np.flatnonzero(scenery).tolist(), key=lambda group: -shares[group])
    order = [*grounds, *sorted(np.flatnonzero(solid & ~trim).tolist(), key=lambda g: hsv(mains[g]))]
    kept = np.isin(groups, order)
    owners = [order.index(group) for group in groups[kept]]
    rgbs: list[Rgb] = [(round(r), round(g), round(b)) for r, g, b in mains[order].tolist()]
    of_ground, of_kinds = rgbs[: len(grounds)], rgbs[len(grounds) :]
    return Palette(
        tuple(map(Material, names_of(of_ground), of_ground)),
        dict(zip(names_of(of_kinds), of_kinds, strict=True)),
        Labeller(colors[kept], owners, len(grounds), colors[trim[groups]]),
        bodies[order],
    )


def _seen(labels: Array, hidden: Array) -> Array:
    return np.where(hidden | (labels >= STRAY), np.uint8(NOTHING), labels)


def _contacts(maps: Sequence[Array], count: int) -> Array:
    """The share of each label's outline that lies against each other label."""
    side = NOTHING + 1
    lengths = np.zeros(side * side)
    for labels in maps:
        for one, other in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
            differs = one != other
            lengths += np.bincount(one[differs].astype(int) * side + other[differs], minlength=side * side)
    contacts = lengths.reshape(side, side)[:count, :count]
    contacts = contacts + contacts.T
    return contacts / np.maximum(contacts.sum(axis=1, keepdims=True), 1)


def _shades(colors: Array, contacts: Array) -> Array:
    """A group for each colour. Those of one hue that keep together are the faces of one lit solid."""
    hues, saturations, _ = np.array([hsv(color) for color in colors]).T
    vivid = np.array([not is_grey(color) for color in colors])
    kin = (np.abs((hues[:, None] - hues + 180) % 360 - 180) < _SAME_HUE) & vivid & vivid[:, None]
    kin &= np.abs(saturations[:, None] - saturations) < 0.35
    kin[0] = kin[:, 0] = False  # everything touches the backdrop
    together = (contacts * kin).sum(axis=1, keepdims=True) > 0.22
    return connected_components(kin & together & (contacts > 0.1), directed=False)[1]


def _large(blobs: Array, count: int, length: float) -> Array:
    """For each label, whether much of it lies in long regions."""
    is_long = (blobs["high"] - blobs["low"]).max(axis=1) > length
    areas = np.bincount(blobs["label"], blobs["area"], count)
    return np.bincount(blobs["label"], blobs["area"] * is_long, count) > 0.4 * areas


def _plainly_scenery(colors: Array, shares: Array, large: Array) -> Array:
    """The backdrop, and every grey of a blockout whose world is grey."""
    scenery = (large & (shares > _BACKDROP)) | (shares == shares.max())
    greys = np.array([is_grey(color) and 40 < color.max() < 244 for color in colors])
    if shares[greys].sum() > 0.5:
        return greys | (scenery & (shares > 2 * _BACKDROP))
    return scenery


def _moving(firsts: Sequence[Array], seconds: Sequence[Array], scenery: Array) -> Array:
    """For each label, whether its outline moves against the scenery."""
    moved, outline = np.zeros(NOTHING + 1), np.zeros(NOTHING + 1)
    is_scenery = np.append(scenery, [False] * (NOTHING + 1 - len(scenery)))
    for first, second in zip(firsts, seconds, strict=True):
        scrolling = Scrolling(is_scenery)
        scrolling.follow(first)
        earlier = shifted(first, *scrolling.follow(second), second.shape, NOTHING)
        arrived = shrunk((earlier != second) & is_scenery.take(earlier), 1)
        moved += np.bincount(second[grown(arrived, 1)], minlength=NOTHING + 1)
        outline += np.bincount(second[edges(second)], minlength=NOTHING + 1)
    return (moved > 0.4 * outline)[: len(scenery)]


def _body(blobs: Array) -> tuple[float, float, float]:
    """The width, height and area of a lone, whole one of these regions."""
    blobs = blobs[blobs["area"] >= _MIN_AREA]
    whole = blobs[~blobs["cut"].any(axis=(1, 2))]
    blobs = whole if len(whole) else blobs
    if not len(blobs):
        return 0, 0, 0
    steps = np.round(np.log(blobs["area"]) * 10).astype(int)
    usual = ndimage.gaussian_filter1d(
        np.bincount(steps, np.sqrt(blobs["area"])), 1.5, mode="constant"
    ).argmax()
    alike = blobs[np.abs(steps - usual) <= np.abs(steps - usual).min() + 1]
    width, height = np.median(alike["high"] - alike["low"], axis=0)
    return width, height, float(np.median(alike["area"]))


def _is_trim(contacts: Array, solid: Array, areas: Array) -> Array:
    """For each label, whether it is seldom seen but on a larger entity, as eyes and outlines are."""
    return (contacts * (solid & (areas > areas[:, None]))).sum(axis=1) > 0.55
