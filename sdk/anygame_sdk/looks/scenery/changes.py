"""Finds the parts of the scenery that must be painted again."""

from __future__ import annotations

from collections.abc import Set

import numpy as np

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.arrays import Box, islands
from anygame_sdk.looks.scenery.murals import INFLUENCE, grown
from anygame_sdk.looks.scenery.network import MARGIN
from anygame_sdk.looks.scenery.textures import corner

_REACH = max(MARGIN, INFLUENCE)  # how far one pixel's material alters the picture
_TILE = 32
_BOX_COST = 6000  # starting on a box takes as long as painting this many pixels


def changes(last: Frame, frame: Frame, sky: Set[int]) -> tuple[tuple[int, int], list[Box]] | None:
    """How far the scenery scrolled and the boxes that are new, or None when it is quicker to paint it all."""
    if _view(last) != _view(frame) or last.materials != frame.materials[: len(last.materials)]:
        return None
    old, new = last.passes["material"], frame.passes["material"]
    if frame.camera.is_3d:
        depths = last.passes["scenery_depth"], frame.passes["scenery_depth"]
        return ((0, 0), []) if np.array_equal(old, new) and np.array_equal(*depths) else None
    (old_x, old_y), (x, y), (width, height) = corner(last), corner(frame), frame.size
    dx, dy = x - old_x, y - old_y
    if 2 * abs(dx) >= width or 2 * abs(dy) >= height:
        return None
    if old is new and not dx and not dy:
        return (0, 0), []
    left, top, right, bottom = max(-dx, 0), max(-dy, 0), width - max(dx, 0), height - max(dy, 0)
    shared = new[top:bottom, left:right]
    changed = shared != old[top + dy : bottom + dy, left + dx : right + dx]
    for material in sky if dx or dy else ():  # the sky has parallax
        changed |= shared == material
    boxes = [(x0 + left, y0 + top, x1 + left, y1 + top) for x0, y0, x1, y1 in _patches(changed)]
    if dx:
        boxes.append((right, 0, width, height) if dx > 0 else (0, 0, left, height))
    if dy:
        boxes.append((0, bottom, width, height) if dy > 0 else (0, 0, width, top))
    boxes = [grown(box, _REACH, frame.size) for box in boxes]
    cost = sum((x1 - x0) * (y1 - y0) + _BOX_COST for x0, y0, x1, y1 in boxes)
    return ((dx, dy), boxes) if cost < width * height + _BOX_COST else None


def _view(frame: Frame) -> tuple[object, ...]:
    return frame.size, frame.camera.view, frame.camera.projection


def _patches(changed: Array) -> list[Box]:
    """A box around each group of tiles in which something changed."""
    if not changed.any():
        return []
    rows = np.array([changed[top : top + _TILE].any(axis=0) for top in range(0, len(changed), _TILE)])
    tiles = np.logical_or.reduceat(rows, np.arange(0, rows.shape[1], _TILE), 1)
    return [tuple(box) for box in (islands(tiles, diagonal=True)[0] * _TILE).tolist()]
