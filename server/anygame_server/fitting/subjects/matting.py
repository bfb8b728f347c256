"""A first guess at each sighting's alpha, for where the scenery behind a subject never changes.

Unchanged scenery is clear and evenly darkened scenery is shadow. What differs in another way is solid if it
joins the body, and so is whatever that encloses. "Unchanged" is judged by how well the scenery was predicted
in the cell's corners, which is exactly for a repeating ground and loosely for a hand-painted one.
"""

from __future__ import annotations

import itertools
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from anygame_sdk.frame import Array
from anygame_server.fitting.subjects.cutouts import Cutouts
from anygame_server.fitting.subjects.outlines import cut_out
from anygame_server.fitting.subjects.sightings import LONERS

_CROSS = np.zeros((3, 3, 3), bool)
_CROSS[1] = ndimage.generate_binary_structure(2, 1)
_EXACT = 0.025  # the scenery's error up to which it counts as predicted exactly
_ALIKE = 0.03  # a colour this near one of the scenery's
_BOLD = 0.22  # an oddness that makes even a thin line part of a subject
_MENDED = 0.004  # the trust in a pixel that no sighting shows, and that is filled in from around it


def matted(cutouts: Cutouts, *, outlined: bool) -> Cutouts:
    """The cut-outs with their alpha, and with nothing but scenery where the subject is not.

    `outlined` cuts the most isolated sightings along their edges, as does badly predicted ground.
    """
    trusted, radius = cutouts.trust[:, 0] > 0.03, cutouts.radius
    corners = (cutouts.trust[:LONERS, 0] > 0.3) & (radius[:LONERS] > 0.85)
    misses = _length(cutouts.target[:LONERS] - cutouts.behind[:LONERS])[corners]
    noise = float(np.quantile(misses, 0.6)) if len(misses) else 0.0
    if is_few := len(radius) <= LONERS:  # among more, a scrap or a lost line is outvoted
        cutouts = _without_scenery(cutouts)
    target, alpha = _by_difference(cutouts, trusted, radius, noise)
    if outlined or noise > _EXACT:
        best = slice(LONERS)
        target[best], alpha[best] = _by_outline(cutouts[best], trusted[best], noise, is_few)
    painted = cutouts.alpha >= 0
    target = np.where(painted, cutouts.target, target)
    alpha = np.where(painted, cutouts.alpha, alpha[:, None])
    return _mended(replace(cutouts, target=target, alpha=alpha), radius)


def _without_scenery(cutouts: Cutouts) -> Cutouts:
    """What an entity hid is only guessed at. Pixels of the scenery's colours that lead out are scenery."""
    is_known = np.zeros(cutouts.radius.shape, bool)
    for known, target, behind in zip(is_known, cutouts.target, cutouts.behind, strict=True):
        colors = np.unique((behind.reshape(3, -1).T * 128).round(), axis=0) / 128
        known[:] = KDTree(colors).query(np.moveaxis(target, 0, -1), distance_upper_bound=_ALIKE)[0] < _ALIKE
    is_scenery = ndimage.binary_propagation(is_known & (cutouts.radius > 0.85), _CROSS, is_known)
    is_scenery &= (cutouts.alpha[:, 0] < 0) & (cutouts.radius > 0.25)
    return replace(cutouts, behind=np.where(is_scenery[:, None], cutouts.target, cutouts.behind))


def _by_difference(cutouts: Cutouts, trusted: Array, radius: Array, noise: float) -> tuple[Array, Array]:
    target, behind, reach = cutouts.target, cutouts.behind, max(round(radius.shape[-1] / 40), 1)
    change, odd = _length(target - behind) * trusted, _unshaded(target, behind)[1] * trusted
    seeds = _joined((odd > 0.11 + 2 * noise) | (~trusted & (radius < 0.6)), radius)
    steep = (_grown(change, 1) + _grown(-change, 1) > 0.15 + 3 * noise) & (change > 0.15 + 2 * noise)
    outline = _joined(seeds | (steep & (radius < 0.8)), radius)
    enclosed = (
        _filled(~_grown(~_grown(outline, reach), reach) | outline) | _flanked(outline) | (radius < 0.25)
    )
    shadow, differs = (_soft(odd) < 0.05) & (radius > 0.55), _soft(change)
    solid = seeds | (enclosed & ~shadow & (differs > 0.03))
    least = _least_alpha(target, behind)
    alpha = np.where(_grown(~solid, 1), np.where(solid, np.maximum(1.3 * least, odd / 0.35), least), 1)
    there = _grown(_joined((differs > 0.012 + 2.5 * noise) | solid, radius), 1)
    return np.where(there[:, None], target, behind), alpha.clip(0, 1) * there


def _by_outline(cutouts: Cutouts, trusted: Array, noise: float, keeps_lines: bool) -> tuple[Array, Array]:
    target, behind, radius = cutouts.target, cutouts.behind, cutouts.radius
    light, odd = _unshaded(target, behind)
    odd = np.minimum(odd, _length(target - _likest(target, behind)) + 0.02)
    belief = np.sqrt(cutouts.trust[:, 0]).clip(0, 1) * (((odd - noise) / 0.04) - 1.3).clip(-0.5, 2.5)
    odds = belief + (3 * (0.6 - radius)).clip(-2, 1)
    solid = np.stack([cut_out(*pair) for pair in zip(target, odds, strict=True)])
    thin = (odd > _BOLD + 2 * noise) & (cutouts.trust[:, 0] > 0.3)  # not worth its outline to the cut
    solid = _joined(solid | (thin & keeps_lines), radius, 0.3)
    rim = _grown(solid, 1) & (light < 0.75)  # the cut may fall on either side of a dark outline
    alpha = (_soft((solid | rim).astype(np.float32)) * 1.6 - 0.3).clip(0, 1)
    # Of what is faint, only a broad shadow at its feet can be told from the painter's ground.
    shade = ndimage.uniform_filter((1 - light) * ~solid * trusted * (odd < 0.1), (1, 5, 5))
    shade = (2 * shade - 0.14).clip(0, shade) * ((1 - radius) / 0.25).clip(0, 1)
    below = (cutouts.centres[:, 1, :, None] / 0.2).clip(0, 1)
    shade *= _soft(1.0 * _joined(solid | (shade > 0.1), radius)) * below
    ground = behind * (1 - shade[:, None])
    return ground + alpha[:, None] * (target - ground), alpha + (1 - alpha) * shade


def _unshaded(target: Array, behind: Array) -> tuple[Array, Array]:
    """The light on the scenery that best explains each pixel, and how far off that still is."""
    light = ((target * behind).sum(1) / ((behind**2).sum(1) + 1e-4)).clip(0.55, 1)
    return light, _length(target - light[:, None] * behind)


def _likest(target: Array, behind: Array) -> Array:
    """The scenery nearby that is most like each pixel: a painter's edges stray from the game's."""
    step = max(round(target.shape[-1] / 48), 1)
    best, least = behind, _length(target - behind)
    for shift in itertools.product((-2 * step, 0, 2 * step), repeat=2):
        moved = np.roll(behind, shift, axis=(2, 3))
        miss = _length(target - moved)
        better = miss < least
        best, least = np.where(better[:, None], moved, best), np.where(better, miss, least)
    return best


def _soft(planes: Array) -> Array:
    return ndimage.uniform_filter(planes, (1, 3, 3))


def _flanked(mask: Array) -> Array:
    """Where the mask lies on all four sides."""
    sides = [np.logical_or.accumulate(mask, axis) for axis in (1, 2)]
    sides += [np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis) for axis in (1, 2)]
    return np.logical_and.reduce(sides)


def _mended(cutouts: Cutouts, radius: Array) -> Cutouts:
    """What is hidden in a few sightings may be hidden in them all, and must not become a hole."""
    trust, alpha, behind = cutouts.trust, cutouts.alpha, cutouts.behind
    if len(trust) > 6:
        return cutouts
    planes = np.concatenate([cutouts.target - (1 - alpha) * behind, alpha, np.ones_like(alpha)], axis=1)
    widths = np.array([0, 0, 1, 1]) * trust.shape[-1]
    near, far = (ndimage.gaussian_filter(planes * trust, widths / parts) for parts in (30, 8))
    sums = near + 0.01 * far
    around = sums[:, :4] / (sums[:, 4:] + 1e-9) * ((0.85 - radius[:, None]) / 0.3).clip(0, 1)
    share = _MENDED / (trust + _MENDED)
    target = cutouts.target + share * (around[:, :3] + (1 - around[:, 3:]) * behind - cutouts.target)
    return replace(
        cutouts, target=target, trust=trust + _MENDED, alpha=alpha + share * (around[:, 3:] - alpha)
    )


def _length(colors: Array) -> Array:
    return np.sqrt(np.einsum("ncyx,ncyx->nyx", colors, colors))


def _grown(planes: Array, steps: int) -> Array:
    """The greatest value within `steps` pixels."""
    for axis in (1, 2) * steps:
        before, planes = planes.swapaxes(1, axis), planes.copy()
        after = planes.swapaxes(1, axis)
        np.maximum(after[:, 1:], before[:, :-1], out=after[:, 1:])
        np.maximum(after[:, :-1], before[:, 1:], out=after[:, :-1])
    return planes


def _joined(mask: Array, radius: Array, body: float = 0.5) -> Array:
    """The pieces of each mask that reach the body."""
    labels, count = ndimage.label(_grown(mask, 1), _CROSS)
    kept = np.zeros(count + 1, bool)
    kept[labels[radius < body]] = True
    return kept[labels] & mask


def _filled(mask: Array) -> Array:
    labels, count = ndimage.label(~mask, _CROSS)
    outside = np.zeros(count + 1, bool)
    outside[labels[:, [0, -1]]] = outside[labels[:, :, [0, -1]]] = True
    return mask | ~outside[labels]


def _least_alpha(target: Array, behind: Array) -> Array:
    """The alpha below which no paint between black and white could make this target."""
    darker = (behind - target - 0.01) / (behind + 0.02)
    lighter = (target - behind - 0.01) / (1.02 - behind)
    return np.maximum(darker, lighter).max(axis=1).clip(0, 1)
