"""Measures a look's scenery network, to run it in the quickest way that still paints the same picture."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import FEATURES, Calibration, Look
from anygame_sdk.looks.scenery.network import CHANNELS, MARGIN, SceneryNetwork
from anygame_sdk.looks.scenery.quantised import QuantisedNetwork, ranges

_TOLERANCE = 3.0  # levels of 255, root mean square, on a sample that is nearly all borders
_SKY_TOLERANCE = 0.5  # levels, on average
_SAMPLE_SIDE = 192
_PATCHES = 96


def open_network(look: Look) -> SceneryNetwork | QuantisedNetwork:
    """The look's network in integers, or in floats if integers cannot hold it."""
    calibration = look.calibration or calibrate(look)
    return (
        QuantisedNetwork(look.network, calibration) if calibration.accurate else SceneryNetwork(look.network)
    )


def calibrate(look: Look) -> Calibration:
    """Run the look's network on a patchwork of its art, in floats and in integers."""
    sample, exact = _sample(look), SceneryNetwork(look.network)
    found = replace(ranges(look.network, sample), spares_sky=_spares_sky(exact, look))
    apart = QuantisedNetwork(look.network, found)(sample).astype(np.float32) - exact(sample)
    error = np.sqrt(np.mean(apart[MARGIN:-MARGIN, MARGIN:-MARGIN, :3] ** 2))
    return replace(found, accurate=bool(error < _TOLERANCE))


def _spares_sky(network: SceneryNetwork, look: Look) -> bool:
    """Whether it paints next to nothing on open sky, as most do."""
    skies = [sky for sky in (look.sky, look.backdrop) if sky is not None]
    for sky in skies:
        features = np.full((_SAMPLE_SIDE // 2, _SAMPLE_SIDE // 2, CHANNELS), 255, np.uint8)
        features[..., :3] = np.asarray(
            Image.fromarray(sky).resize(features.shape[:2], Image.Resampling.NEAREST)
        )
        apart = network(features)[..., :3].astype(np.float32) - features[..., :3]
        if np.abs(apart[MARGIN:-MARGIN, MARGIN:-MARGIN]).mean() > _SKY_TOLERANCE:
            return False
    return bool(skies)


def _sample(look: Look) -> Array:
    """Features for a patchwork of the look's materials and sky, light and dark, near and far."""
    random, side = np.random.default_rng(0), _SAMPLE_SIDE
    seed_ys, seed_xs = np.divmod(random.choice(side * side, _PATCHES, replace=False), side)
    order, places = (
        np.lexsort((seed_ys, seed_xs)),
        np.arange(side)[:, None],
    )  # of two as near, the leftmost wins
    down, across = (np.square(places - seeds[order]).astype(np.int32) for seeds in (seed_ys, seed_xs))
    patches = order[(down[:, None] + across).argmin(axis=2)]
    arts = [(texture.tile, texture.features) for texture in look.materials.values()]
    if look.sky is not None:
        arts.append((look.sky, np.full(FEATURES, 255)))
    values = np.zeros((side, side, CHANNELS), np.uint8)
    for i in range(_PATCHES):
        (tile, features), (ys, xs) = arts[i % len(arts)], np.nonzero(patches == i)
        step = max(len(tile) // look.period, 1)
        colors = tile[ys * step % len(tile), xs * step % tile.shape[1]] * random.uniform(0.7, 1.2)
        values[ys, xs, :3], values[ys, xs, 3:-1] = colors.clip(0, 255), features
        values[ys, xs, -1] = 255 if tile is look.sky else np.where(ys < side // 2, 0, 64 + xs * 191 // side)
    if look.sky is not None:  # and a horizon
        sky = look.sky[np.linspace(0, len(look.sky) - 1, side // 8, dtype=int)][
            :, np.arange(side) % look.sky.shape[1]
        ]
        values[-len(sky) - 2 * MARGIN - 2 : -2 * MARGIN - 2] = np.dstack(
            [sky, np.full((*sky.shape[:2], 5), 255)]
        )
        values[-2 * MARGIN - 2 : -2 * MARGIN + 2, :, -1] = np.array([[254], [245], [235], [225]])
    return values
