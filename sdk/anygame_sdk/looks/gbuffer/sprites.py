"""What a sprite puts in each pass, and whose it is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Entity
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.finishes.finish import slopes
from anygame_sdk.looks.finishes.masks import as_image, blurred, padded, thickness

_SOLID = 160  # the alpha from which a pixel is a thing's own, and not its shadow or glow
_DARK = 90
_COMPARED = 256  # sprites at a time, each against every entity


class Relief(NamedTuple):
    mask: Array
    normals: Array  # uint8 (height, width, 3): right, up and toward the viewer


def shadowless(bitmap: Bitmap) -> Bitmap:
    """Modelled art brings a shadow, which is dark and half clear."""
    pixels = bitmap.pixels
    alpha = pixels[..., 3]
    if bitmap.blend != "normal" or alpha.max(initial=0) < _SOLID:
        return bitmap
    brightest = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    kept = (alpha >= _SOLID) | (brightest > alpha * np.float32(_DARK / 255))
    return Bitmap((pixels.view(np.uint32) * kept[..., None]).view(np.uint8))


def relief_of(paintings: tuple[Bitmap, Bitmap]) -> Relief:
    """From a sprite's two paintings of its normals. If no finish shaded it, its outline is rounded."""
    plus, minus = (bitmap.pixels for bitmap in paintings)
    mask = (plus[..., 3] >= _SOLID) & (paintings[0].blend == "normal")
    if not mask.any():
        return Relief(mask, plus[..., :3])
    if plus is not minus and not np.array_equal(plus, minus):
        return Relief(mask, unit_normals(*slopes_between(plus, minus)[:2]))
    cover = mask * np.uint8(255)
    radius = thickness(cover)
    room = math.ceil(1.2 * radius) + 2
    image = as_image(padded(cover, room))
    wide, near = (np.asarray(blurred(image, sigma)) for sigma in (0.6 * radius, max(0.2 * radius, 0.7)))
    return Relief(mask, unit_normals(*slopes(wide, near, room, radius)))


def slopes_between(plus: Array, minus: Array) -> list[Array]:
    """The difference of two BGRA paintings in red, green and blue, each from -1 to 1."""
    return [(plus[..., channel] - minus[..., channel].astype(np.float32)) / 255 for channel in (2, 1, 0)]


def unit_normals(right: Array, down: Array) -> Array:
    steepness = right * right + down * down
    scale = 127.5 / np.sqrt(np.maximum(steepness, 1))
    normals = np.empty((*right.shape, 3), np.uint8)
    normals[..., 0], normals[..., 1] = 128 + right * scale, 128 - down * scale
    normals[..., 2] = 128 + 127.5 * np.sqrt(np.maximum(1 - steepness, 0))
    return normals


def owners(sprites: Sequence[Blit], entities: Sequence[Entity]) -> list[Entity | None]:
    """For each sprite, the entity whose box is most like its own, if any touches it."""
    if not entities:
        return [None] * len(sprites)
    x, y, width, height = np.array([entity.box for entity in entities], np.float32).T
    boxes = np.array([(*at, *bitmap.pixels.shape[1::-1]) for bitmap, at in sprites], np.float32)
    found: list[Entity | None] = []
    for start in range(0, len(boxes), _COMPARED):
        left, top, across, down = boxes[start : start + _COMPARED].T[..., None]
        shared = (np.minimum(left + across, x + width) - np.maximum(left, x)).clip(0)
        shared *= (np.minimum(top + down, y + height) - np.maximum(top, y)).clip(0)
        likeness = shared / (across * down + width * height - shared + 1)
        found += [entities[row.argmax()] if row.any() else None for row in likeness]
    return found
